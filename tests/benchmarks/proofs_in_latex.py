"""Textbook lemmas as a paper states them. The provers are tuned on them."""

from lemmalab import from_latex

_XY = r"Let $x, y \in \mathbb{R}^d$. "
_PD = r"Let $A, B \in \mathbb{R}^{d \times d}$ be positive definite and $x \in \mathbb{R}^d$. "
_SYM = r"Let $A, B \in \mathbb{R}^{d \times d}$ be symmetric. "
_PLUS = r"Let $a_1, \dots, a_n > 0$ and $b_1, \dots, b_n > 0$. "
_P = r"Let $p_1, \dots, p_n > 0$ with $\sum_{i=1}^n p_i = 1$, and $x_1, \dots, x_n \in [0, 1]$. "
_N = r"Let $n \ge 1$ be an integer. "
_F = r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be convex and $L$-smooth. " + _XY
TEXTS = {
    "unit vectors": _XY
    + r"Suppose that $\|x\| \ge 1$ and $\|y\| \ge 1$. Then $\|x / \|x\| - y / \|y\|\| "
    r"\le \|x - y\|$.",
    "cubes": _XY + r"Then $\|x + y\|^3 \le 4 (\|x\|^3 + \|y\|^3)$.",
    "squares of lengths": _XY + r"Then $|\|x\|^2 - \|y\|^2| \le \|x - y\| \|x + y\|$.",
    "bounded image": _PD + r"Then $\lambda_{\min}(A) \|x\| \le \|A x\|$.",
    "solution": _PD + r"Then $\|A^{-1} x\| \le \|x\| / \lambda_{\min}(A)$.",
    "forms": _PD + r"Then $\|x\|^4 \le (x^\top A x) (x^\top A^{-1} x)$.",
    "least of a sum": _SYM
    + r"Then $\lambda_{\min}(A) + \lambda_{\min}(B) \le \lambda_{\min}(A + B)$.",
    "trace below": _PD + r"Then $\lambda_{\min}(A) \mathrm{tr}(B) \le \mathrm{tr}(A B)$.",
    "traces": _SYM + r"Then $(\mathrm{tr}(A))^2 \le d \, \mathrm{tr}(A^2)$.",
    "ridge": _PD + r"Let $t > 0$. Then $\|(A + t I)^{-1}\|_{\mathrm{op}} \le 1 / t$.",
    "trace of an inverse": _PD + r"Then $\mathrm{tr}(A^{-1}) \le d / \lambda_{\min}(A)$.",
    "products": _PD + r"Then $\|A B x\| \le \|A\|_{\mathrm{op}} \|B\|_{\mathrm{op}} \|x\|$.",
    "determinant lemma": _PD + r"Then $\det(I + x x^\top) = 1 + \|x\|^2$.",
    "root of a sum": _PLUS + r"Then $\sqrt{\sum_{i=1}^n a_i} \le \sum_{i=1}^n \sqrt{a_i}$.",
    "ratio of sums": _PLUS
    + r"Then $\frac{\sum_{i=1}^n a_i}{\sum_{i=1}^n b_i} \le \max_{i \le n} \frac{a_i}{b_i}$.",
    "product below": _PLUS + r"Then $\prod_{i=1}^n (1 + a_i) \le \exp(\sum_{i=1}^n a_i)$.",
    "product above": _PLUS + r"Then $1 + \sum_{i=1}^n a_i \le \prod_{i=1}^n (1 + a_i)$.",
    "mean cube": _PLUS
    + r"Then $(\frac{1}{n} \sum_{i=1}^n a_i)^3 \le \frac{1}{n} \sum_{i=1}^n a_i^3$.",
    "soft maximum": _PLUS + r"Then $\log \sum_{i=1}^n e^{a_i} \le \max_{i \le n} a_i + \log n$.",
    "entropy": _P + r"Then $-\sum_{i=1}^n p_i \log p_i \le \log n$.",
    "variance": _P + r"Then $\sum_{i=1}^n p_i x_i^2 - (\sum_{i=1}^n p_i x_i)^2 \le 1/4$.",
    "exponential weights": _P
    + r"Then $\log \sum_{i=1}^n p_i e^{-x_i} \le -\sum_{i=1}^n p_i x_i + \sum_{i=1}^n p_i x_i^2$.",
    "collisions": _P + r"Then $1 / n \le \sum_{i=1}^n p_i^2$.",
    "geometric": _N + r"Let $q \in (0, 1)$. Then $\sum_{k=1}^n q^k \le \frac{1}{1 - q}$.",
    "harmonic": _N + r"Then $\log(n + 1) \le \sum_{k=1}^n \frac{1}{k}$.",
    "sum of roots": _N + r"Then $\frac{2}{3} n \sqrt{n} \le \sum_{k=1}^n \sqrt{k}$.",
    "cubes of integers": _N + r"Then $\sum_{k=1}^n k^3 = n^2 (n + 1)^2 / 4$.",
    "series": _N + r"Then $\sum_{k=1}^n \frac{1}{k^3} \le 2$.",
    "Bregman": _F + r"Then $\|\nabla f(x) - \nabla f(y)\|^2 "
    r"\le 2 L (f(x) - f(y) - \langle \nabla f(y), x - y \rangle)$.",
    "gradients shrink": _F + r"Then $\|\nabla f(x - \nabla f(x) / L)\| \le \|\nabla f(x)\|$.",
}
globals().update(
    {name: from_latex(text, name=name.replace(" ", "-")) for name, text in TEXTS.items()}
)
