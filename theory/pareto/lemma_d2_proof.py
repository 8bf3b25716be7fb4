"""Lemma D.2 as printed, for every dimension and every number of vectors.

Each covariance is the identity plus a matrix of rank two, so its determinant is 1 + a - b, where a
is the vector's part along beta and b the square of the rest. What remains is about numbers.
"""

from functools import partial

from lemmalab import from_latex
from theory.pareto.lemma_d2 import CLAIM, LOWER, UPPER

SETTING = r"""Let $\beta \in \mathbb{R}^d$, with $\|\beta\|_2^2 = 1$. Let $t \in (0, 1/4]$ and
$v_1, \dots, v_M \in \mathbb{R}^d$, with $\|v_j\|_2^2 \le t^2$ for all $j$. Let
$\sigma \in [-1, 1]$ and $S_j = I_d + \sigma (v_j \beta^\top + \beta v_j^\top -
\langle v_j, \beta \rangle \beta \beta^\top)$. """
GAP = r"\log \det(\frac{1}{M} \sum_{j=1}^M S_j) - \frac{1}{M} \sum_{j=1}^M \log \det(S_j)"
EXAMPLE = {"d": 2, "M": 2, r"\beta": [1, 0], "t": 0.25, "v": [[0, 0.25], [0, -0.25]], r"\sigma": 1}

whole = partial(from_latex, claim=CLAIM, covers="whole", example=EXAMPLE)

_DETERMINANTS = [
    r"""Let $a_j = \sigma \langle v_j, \beta \rangle$, $w_j = \sigma v_j - a_j \beta$,
    $b_j = \|w_j\|_2^2$, $D_j = \det(S_j)$, $m = \frac{1}{M} \sum_{j=1}^M w_j$ and
    $E = \det(\frac{1}{M} \sum_{j=1}^M S_j)$.""",
    r"$E = 1 + \frac{1}{M} \sum_{j=1}^M a_j - \|m\|_2^2$",
]

lower = whole(
    SETTING + f"Then $0 \\le {GAP}$.",
    name="lower-bound-in-general",
    part=LOWER,
    summary="The signs σ = ±1 give the lemma's two families.",
    steps=[
        *_DETERMINANTS,
        r"$D_j \le 1 + a_j - \|w_j\|_2^2$ for all $j \le M$",
        r"$0 \le \sum_{j=1}^M \|w_j - m\|_2^2$",
        r"$0 \le \sum_{j=1}^M (1 + a_j - \|w_j\|_2^2 - D_j)$",
        from_latex(
            r"""Let $D_1, \dots, D_M > 0$ and $E > 0$, with $\sum_{j=1}^M D_j \le M E$. Then
            $\frac{1}{M} \sum_{j=1}^M \log D_j \le \log E$.""",
            name="jensen",
            steps=[r"$0 \le \sum_{j=1}^M (D_j / E - 1 + \log E - \log D_j)$"],
        ),
    ],
)

upper = whole(
    SETTING + f"Then ${GAP} \\le \\bound{{gap}}$.",
    name="upper-bound-in-general",
    part=UPPER,
    summary="The signs σ = ±1 give the lemma's two families.",
    steps=[
        *_DETERMINANTS,
        r"Let $c = \|m\|_2^2$.",
        r"$\sigma^2 \|v_j\|_2^2 \le t^2$ for all $j \le M$",
        r"$a_j^2 + b_j \le t^2$ for all $j \le M$",
        r"$1 + a_j - b_j \le D_j$ for all $j \le M$",
        from_latex(
            r"""Let $t \in (0, 1/4]$, $a_1, \dots, a_M \in \mathbb{R}$, $b_1, \dots, b_M \ge 0$,
            $D_1, \dots, D_M > 0$, $c \ge 0$ and $E > 0$. Suppose that $a_j^2 + b_j \le t^2$ and
            $1 + a_j - b_j \le D_j$ for all $j$, and that
            $E \le 1 + \frac{1}{M} \sum_{j=1}^M a_j - c$. Then
            $\log E - \frac{1}{M} \sum_{j=1}^M \log D_j \le 4 t^2$.""",
            name="logarithms",
            steps=[
                r"$1 \le (1 - a_j + 4 t^2) (1 + a_j - b_j)$ for all $j \le M$",
                r"$1 \le (1 - a_j + 4 t^2) D_j$ for all $j \le M$",
                r"$0 \le \sum_{j=1}^M (\log D_j - a_j + 4 t^2)$",
            ],
        ),
    ],
)

defined = from_latex(
    r"""Let $\beta, v \in \mathbb{R}^d$, with $\|\beta\|_2^2 = 1$ and $\|v\|_2^2 \le 1/16$. Then
    $1/2 \le \det(I_d + v \beta^\top + \beta v^\top -
    \langle v, \beta \rangle \beta \beta^\top)$.""",
    claim=CLAIM,
    name="determinants-are-positive",
    role="step",
    summary="The mean of the covariances has this form too, so every logarithm is defined.",
    example=EXAMPLE | {"v": [0, 0.25]},
    steps=[r"$0 \le \|4 v + \beta\|_2^2$"],
)
