"""The words in which the theorems are stated, for readers and for the checker alike.

All tasks are stacked, so that a feature has one block of columns and one vector of coefficients.
An assumption about all arrays is stated for the one array at which it is used.

That makes each statement stronger, so `--bound` does not apply to these checks: a sharper bound may
fail for them and still be true of the group lasso. They leave out the event's probability, and
a mean of exactly 2 tau in Theorem 4.2.
"""

from functools import partial
from typing import Any

from lemmalab import from_latex

EXAMPLE: dict[str, Any] = {
    **{"M": 2, "N": 2, "n": 2, "T": 1, "s": 1, "X": [[[1], [1]], [[1], [-1]]], "W": [-1, -1]},
    **{r"\beta^{*}": [[10], [0]], r"\beta": [[10], [0]], r"\hat{\beta}": [[7], [0]], "y": [9, 9]},
    **{r"\lambda": 2, r"\kappa": 0.875, r"\phi": 1.25, r"\alpha": 2, r"\theta": 0},
    **{"z": [1, 0], "w": [1, 0], "v": [1, 1], "r": [3, 0], "P": 9, "c": 8},
}
"""A solved problem with an orthogonal design and opposing noise. Random draws are never solved."""

# The texts assume less of the estimate than the theorems do, so sharper bounds may fail for them.
step = partial(from_latex, role="step", as_written=True, effort=0.02)
stated = partial(step, role="reconstructed", covers="whole", example=EXAMPLE)

NOTATION = r"""Stack the $T$ tasks, so that $N = nT$. Column $t$ of $X_j$ holds feature $j$ of task
$t$, and $\beta_j$ is row $j$ of an array $\beta$. A set of rows is written as a vector of zeros and
ones. """

DESIGN = r"Let $T \ge 1$, $n > 0$ and $X_1, \dots, X_M \in \mathbb{R}^{N \times T}$. "

ON_EVENT = (
    DESIGN
    + r"""Let $\beta^*_1, \dots, \beta^*_M \in \mathbb{R}^T$, $\hat\beta_1, \dots, \hat\beta_M \in
\mathbb{R}^T$, $W \in \mathbb{R}^N$ and $\lambda > 0$. Let $y = \sum_{j=1}^M X_j \beta^*_j + W$,
$u = \lambda \sqrt{T} / 2$, $\Delta_j = \hat\beta_j - \beta^*_j$ and
$P = \|\sum_{j=1}^M X_j \Delta_j\|_2^2 / (nT)$. Suppose that $\|X_j^\top W\|_2 \le nT \lambda / 2$
for all $j$. """
)

OPTIMAL = r"""Suppose that $\|X_j^\top (y - \sum_{k=1}^M X_k \hat\beta_k)\|_2 \le nT \lambda$ for
all $j$. """
"""What (2.3) and (2.4) say of every row."""

SELECTED = r"""Let $w_1, \dots, w_M \in \{0, 1\}$, with
$w_j nT \lambda \le \|X_j^\top (y - \sum_{k=1}^M X_k \hat\beta_k)\|_2$ for all $j$. Let $\phi > 0$,
with $\sum_{j=1}^M \|X_j^\top \sum_{k=1}^M X_k \Delta_k\|_2^2 \le n^2 T \phi P$. """
"""By (2.3) the non-zero rows of the estimate are such a set w. The eigenvalues give such a phi."""

ROWS = r"Let $z_1, \dots, z_M \in \{0, 1\}$. "
FEW = r"Let $s \ge 1$, with $\sum_{j=1}^M z_j \le s$. "

COHERENT = r"""Let $\alpha > 1$ and $E \in \mathbb{R}^{M \times M}$. Let $E = I_M$, with
$E_{j,k} \in \mathbb{R}$. Let $B_{j,k} = X_j^\top X_k - n E_{j,k} I_T$. Suppose that
$\max_{j \le M} \max_{k \le M} \|B_{j,k}\|_{\mathrm{op}} \le n / (7 \alpha s)$. """
"""Off the diagonal, a block holds n times two features' correlations in each task. On it, 0."""


def objective(array: str) -> str:
    loss = rf"\frac{{\|\sum_{{j=1}}^M X_j {array}_j - y\|_2^2}}{{nT}}"
    return rf"{loss} + 2 \lambda \sum_{{j=1}}^M \|{array}_j\|_2"


LEAST = objective(r"\hat\beta")


def beats(array: str) -> str:
    """This array vanishes outside the rows z, and its objective is no less than the estimate's."""
    outside = rf"$(1 - z_j) \|{array}_j\|_2 = 0$ for all $j$"
    return rf"Suppose that {outside}, and that $${LEAST} \le {objective(array)}.$$ "


SPARSE = ROWS + FEW + beats(r"\beta^*")
