"""A paper of any length on stochastic optimisation, with its proofs in an appendix.

Each section has its own numbers, so no two links are the same. `python long_paper.py FOLDER`
writes the usual size, which pdflatex sets on about 40 pages.
"""

import random
import re
import sys
from pathlib import Path

SECTIONS = 9
WRONG = "% wrong"

PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{amsmath,amssymb,amsthm}
\usepackage[margin=30mm]{geometry}
\newtheorem{theorem}{Theorem}[section]
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{assumption}[theorem]{Assumption}
\newtheorem{remark}[theorem]{Remark}
\newcommand{\R}{\mathbb{R}}
\newcommand{\E}[1]{\mathbb{E}\left[#1\right]}
\newcommand{\norm}[1]{\left\lVert#1\right\rVert}
\newcommand{\ip}[2]{\left\langle #1, #2 \right\rangle}
\DeclareMathOperator{\tr}{tr}
\title{Step sizes for stochastic gradient methods}
\author{lemmalab}
\begin{document}
\maketitle
Throughout, $\norm{\cdot}$ is the Euclidean norm.
"""

PROSE = [
    r"The cost of one pass grows with the number $N_{<k>}$ of samples, which makes a full gradient "
    r"too dear in most of the applications that we have in mind~\cite{ref<k>}.",
    "Earlier analyses treat the noise and the curvature apart, and pay for that with a factor "
    "that depends on the dimension, although no such factor is seen in experiments.",
    r"We write $\mathcal{F}_{t}$ for all that is known after $t$ rounds, and refer to "
    r"Lemma~\ref{split<k>} whenever a sum has to be taken apart.",
    "It is natural to ask whether the same holds without averaging, and the next results give a "
    "partial answer that is enough for our purposes.",
    r"A batch of size $B = <c>0$ was used in every run, with a budget of $10^{<a>}$ evaluations.",
    "The argument has three parts: a bound for a single step, a bound on the error that the noise "
    "leaves behind, and a way to add these up over the whole run.",
    r"The condition number $\kappa_{<k>} := L_{<k>} / \mu_{<k>}$ governs the first phase, after "
    "which the variance takes over and the progress slows down.",
    "None of the constants has been optimised, since the order of the terms is what matters when "
    "the methods are compared with one another.",
]

RESULTS = {
    "split": (
        "lemma",
        r"""Let $x, y \in \R^d$. Then
\[ \norm{x + <a> y}^2 \le
<1+c> \norm{x}^2 + <a*a> \left(1 + \frac{1}{<c>}\right) \norm{y}^2 . \]""",
        r"""We expand the square, and use the inequalities of Cauchy--Schwarz and Young:
\begin{align*}
\norm{x + <a> y}^2 &= \norm{x}^2 + <2*a> \ip{x}{y} + <a*a> \norm{y}^2 \\
&\le \norm{x}^2 + <2*a> \norm{x} \norm{y} + <a*a> \norm{y}^2 \\
&\le \norm{x}^2 + <c> \norm{x}^2 + \frac{<a*a>}{<c>} \norm{y}^2 + <a*a> \norm{y}^2 \\
&= <1+c> \norm{x}^2 + <a*a> \left(1 + \frac{1}{<c>}\right) \norm{y}^2 .
\end{align*}""",
    ),
    "descent": (
        "lemma",
        r"""Let $f : \R^d \to \R$ be $L$-smooth, let $x \in \R^d$ and
$0 < \eta \le \frac{1}{<c> L}$, and let $z = x - \eta \nabla f(x)$. Then
\begin{equation}\label{eq:descent<k>}
f(z) \le f(x) - \frac{<2*c-1>}{<2*c>} \eta \norm{\nabla f(x)}^2 . \end{equation}""",
        r"""By smoothness,
\begin{align*}
f(z) &\le f(x) + \ip{\nabla f(x)}{z - x} + \frac{L}{2} \norm{z - x}^2 \\
&= f(x) - \eta \norm{\nabla f(x)}^2 + \frac{<c> L \eta^2}{<2*c>} \norm{\nabla f(x)}^2 \\
&= f(x) - \eta \left(1 - \frac{<c> L \eta}{<2*c>}\right) \norm{\nabla f(x)}^2 \\
&\overset{(a)}{\le} f(x) - \frac{<2*c-1>}{<2*c>} \eta \norm{\nabla f(x)}^2 ,
\end{align*}
where (a) uses the bound on the step size.""",
    ),
    "ratio": (
        "lemma",
        r"""For all $u, v > 0$ we have $\frac{<a> u v}{u + <c> v} \le \frac{<a>}{<4*c>} (u + <c> v)$
and $\log(1 + <c> u) \le <c> u$.""",
        r"""We have
\begin{align*}
<4*c> u v &= (u + <c> v)^2 - (u - <c> v)^2 \\
&\le (u + <c> v)^2 .
\end{align*}
Moreover,
\begin{align*}
1 + <c> u &\le 1 + <c> u + \frac{<c*c> u^2}{2} \\
&\le \exp(<c> u) .
\end{align*}
Taking logarithms ends the proof.""",
    ),
    "sums": (
        "lemma",
        r"""Let $a_1, \dots, a_n$ be real numbers. Then
\[ \Big(\sum_{i=1}^n (a_i + <c>)\Big)^2 \le 2 n \sum_{i=1}^n a_i^2 + <2*c*c> n^2 . \]""",
        r"""By the inequality of Cauchy--Schwarz,
\begin{align*}
\Big(\sum_{i=1}^n (a_i + <c>)\Big)^2 &\le n \sum_{i=1}^n (a_i + <c>)^2 \\
&= n \sum_{i=1}^n (a_i^2 + <2*c> a_i + <c*c>) \\
&\le n \sum_{i=1}^n (a_i^2 + <2*c*c>) \\ % wrong
&\le 2 n \sum_{i=1}^n a_i^2 + <2*c*c> n^2 .
\end{align*}""",
    ),
    "trace": (
        "lemma",
        r"""Let $A \in \R^{d \times d}$ be positive semidefinite and let $w \in \R^d$. Then
$w^\top (A + <c> I) w \le (\tr(A) + <c>) \norm{w}^2$.""",
        r"""No eigenvalue exceeds the trace, so
\begin{align*}
w^\top (A + <c> I) w &= w^\top A w + <c> \norm{w}^2 \\
&\le \lambda_{\max}(A) \norm{w}^2 + <c> \norm{w}^2 \\
&\le (\tr(A) + <c>) \norm{w}^2 .
\end{align*}""",
    ),
    "noise": (
        "assumption",
        r"""The estimate $g_t$ is unbiased, and $\E{\norm{g_t}^2} \le <c> G^2$ for every $t$.""",
        "",
    ),
    "rate": (
        "theorem",
        r"""Suppose that Assumption~\ref{noise<k>} holds and that $h$ is convex with minimiser
$\theta^*$. Let $\theta_{t+1} = \theta_t - <a> \gamma g_t$ with $\gamma > 0$. Then the averaged
iterate satisfies
\[ \E{h(\bar\theta_T)} - h(\theta^*)
\le \frac{\norm{\theta_1 - \theta^*}^2}{<2*a> \gamma T} + \frac{<a*c> \gamma G^2}{2} . \]""",
        r"""By the update rule,
\begin{align}
\norm{\theta_{t+1} - \theta^*}^2 &= \norm{\theta_t - <a> \gamma g_t - \theta^*}^2 \nonumber \\
&= \norm{\theta_t - \theta^*}^2 - <2*a> \gamma \ip{g_t}{\theta_t - \theta^*}
 + <a*a> \gamma^2 \norm{g_t}^2 . \label{eq:step<k>}
\end{align}
Write $r_t := \norm{\theta_t - \theta^*}^2$. Rearranging \eqref{eq:step<k>} gives
\[ \ip{g_t}{\theta_t - \theta^*}
= \frac{r_t - r_{t+1}}{<2*a> \gamma} + \frac{<a> \gamma}{2} \norm{g_t}^2 . \]
We take expectations and use convexity:
\begin{align*}
\E{h(\theta_t)} - h(\theta^*) &\le \E{\ip{\nabla h(\theta_t)}{\theta_t - \theta^*}} \\
&= \E{\ip{g_t}{\theta_t - \theta^*}} \\
&\le \frac{\E{r_t} - \E{r_{t+1}}}{<2*a> \gamma} + \frac{<a*c> \gamma G^2}{2} .
\end{align*}
Summing over $t$, and by Lemma~\ref{split<k>} and Lemma~\ref{sums<k>},
\begin{align*}
\sum_{t=1}^T \frac{r_t - r_{t+1}}{<2*a> \gamma} &= \frac{r_1 - r_{T+1}}{<2*a> \gamma} \\
&\le \frac{r_1}{<2*a> \gamma} .
\end{align*}
Jensen's inequality now gives
\begin{align*}
\E{h(\bar\theta_T)} - h(\theta^*) &\le \frac1T \sum_{t=1}^T \E{h(\theta_t) - h(\theta^*)} \\
&\le \frac{r_1}{<2*a> \gamma T} + \frac{<a*c> \gamma G^2}{2} .
\end{align*}""",
    ),
    "tuned": (
        "lemma",
        r"""Let $D, M > 0$, let $K \ge 1$ be an integer and let $s := \frac{D}{<c> M \sqrt{K}}$.
Then $\frac{D^2}{s K} + <c*c> s M^2 \le \frac{<2*c+1> D M}{\sqrt{K}}$.""",
        r"""Putting in the value of $s$,
\begin{align*}
\frac{D^2}{s K} + <c*c> s M^2 &= \frac{<c> D M \sqrt{K}}{K} + \frac{<c> D M}{\sqrt{K}} \\
&= \frac{<2*c> D M}{\sqrt{K}} \\
&\le \frac{<2*c+1> D M}{\sqrt{K}} .
\end{align*}""",
    ),
    "aside": ("remark", r"Theorem~\ref{rate<k>} cannot be improved by more than a constant.", ""),
}


def files(sections=SECTIONS):
    """The text of each file. The steps that are false end in the comment WRONG."""
    rng, found = random.Random(0), {}
    for k in range(1, sections + 1):
        text, proofs = [rf"\section{{Method {k}}}"], [rf"\section{{Proofs for method {k}}}"]
        for name, (kind, statement, proof) in RESULTS.items():
            text.append("\n".join(rng.sample(PROSE, 5)))
            text.append(f"\\begin{{{kind}}}\\label{{{name}{k}}}\n{statement}\n\\end{{{kind}}}")
            heading = f"[Proof of {kind.title()}~\\ref{{{name}{k}}}]"
            proofs += [f"\\begin{{proof}}{heading}\n{proof}\n\\end{{proof}}"] * bool(proof)
        for name, parts in (("section", text), ("proofs", proofs)):
            found[f"{name}{k}.tex"] = _with_numbers("\n\n".join(parts), k) + "\n"
    body, appendix = (
        "".join(f"\\input{{{name}{k}}}\n" for k in range(1, sections + 1))
        for name in ("section", "proofs")
    )
    return found | {"long.tex": f"{PREAMBLE}{body}\\appendix\n{appendix}\\end{{document}}\n"}


def _with_numbers(text, k):
    numbers = {"k": k, "a": k + 1, "c": k + 2}
    return re.sub(r"<([kac\d*+-]+)>", lambda found: str(eval(found[1], numbers)), text)


def write(folder, sections=SECTIONS):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files(sections).items():
        (folder / name).write_text(text)
    return folder / "long.tex"


if __name__ == "__main__":
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
