"""Fact 5 of Appendix A for semidefinite matrices, singular ones too, at every size.

The first two checks show that M x = b on the printed set, where `fact-5-expansion` then gives a
minimum. The third shows that there is no other. A semidefinite matrix is written as R'R.
"""

from functools import partial

from lemmalab import from_latex
from theory.pareto.appendix_a import CLAIM

SETTING = r"""Let $R_1, \dots, R_K \in \mathbb{R}^{m \times d}$, $y_1, \dots, y_K \in \mathbb{R}^d$
and $\lambda_1, \dots, \lambda_K \ge 0$. Let $M = \sum_{j=1}^K \lambda_j R_j^\top R_j$ and
$b = \sum_{j=1}^K \lambda_j R_j^\top R_j y_j$. """
EXAMPLE = {
    **{"K": 1, "m": 1, "d": 2, "R": [[[1, 0]]], "y": [[1, 1]], r"\lambda": [1], "b": [1, 0]},
    **{"M": [[1, 0], [0, 0]], "P": [[1, 0], [0, 0]], "x": [1, 2], "z": [1, 0], "h": [0, 1]},
}
repair = partial(from_latex, claim=CLAIM, part="fact 5", role="repair", covers="case")


def _objective(point: str) -> str:
    return rf"\sum_{{j=1}}^K \lambda_j \|R_j ({point} - y_j)\|_2^2"


def _orthogonal(null: str, other: str) -> list[str]:
    """Cauchy-Schwarz with weights, where the vectors `null` have a weighted sum of squares 0."""
    return [
        rf"""Let $c = \sum_{{j=1}}^K \lambda_j \langle {null}, {other} \rangle$ and
        $t = 1 + \sum_{{j=1}}^K \lambda_j \|{other}\|_2^2$.""",
        rf"$\sum_{{j=1}}^K \lambda_j \|{null}\|_2^2 \le 0$",
        rf"$0 \le \sum_{{j=1}}^K \lambda_j \|{other}\|_2^2$",
        rf"$0 \le \sum_{{j=1}}^K \lambda_j \|t {null} - c {other}\|_2^2$",
        r"$c^2 \le 0$",
    ]


residual = repair(
    r"""Let $M, P \in \mathbb{R}^{d \times d}$ and $b, h, z \in \mathbb{R}^d$. Suppose that
    $M M P = M$ and $M h = 0$. Then $\langle z, M (M (P b + h) - b) \rangle = 0$.""",
    name="fact-5-residual",
    summary="The pseudo-inverse of a symmetric M is such a P, so on fact 5's set Mx - b is in the "
    "kernel of M.",
    example=EXAMPLE,
)

solves = repair(
    SETTING
    + r"Let $x, h \in \mathbb{R}^d$, with $M h = 0$. Then $\langle h, M x - b \rangle^2 \le 0$.",
    name="fact-5-solves",
    summary="So Mx - b is orthogonal to the kernel of M, and vanishes if it lies in it.",
    example=EXAMPLE,
    steps=_orthogonal("R_j h", "R_j (x - y_j)"),
)

no_others = repair(
    SETTING
    + rf"""Let $x, z, h \in \mathbb{{R}}^d$, with $M z = b$. Suppose that
    ${_objective("x")} \le {_objective("z")}$. Then $\langle h, M (x - z) \rangle^2 \le 0$.""",
    name="fact-5-no-others",
    summary="So any minimiser differs from fact 5's point by a vector in the kernel of M.",
    example=EXAMPLE,
    steps=_orthogonal("R_j (x - z)", "R_j h"),
)
