"""Every minimiser meets (2.3) and (2.4), for any numbers of features, tasks and observations.

A minimiser beats a short step in any direction v, so the objective's slope -2D/(nT) that way is
not negative. Two choices of D give the two conditions.
"""

from functools import cache

from lemmalab import Check
from theory.multitask.kkt import CLAIM
from theory.multitask.setting import DESIGN, EXAMPLE, LEAST, ROWS, objective, stated, step

_PROBLEM = (
    DESIGN
    + r"""Let $y \in \mathbb{R}^N$, $\lambda > 0$ and $\hat\beta_1, \dots, \hat\beta_M \in
    \mathbb{R}^T$. Let $g_j = X_j^\top (y - \sum_{k=1}^M X_k \hat\beta_k)$. """
)
_DIRECTION = r"Let $v_1, \dots, v_M \in \mathbb{R}^T$. "
_AFTER = objective(r"\beta")
_SHORT_STEP = (
    r"""Let $t \in (0, 1]$ and $\beta_j = \hat\beta_j + t v_j$. Suppose that
    $t \|\sum_{j=1}^M X_j v_j\|_2^2 \le |D|$, and that """
    + rf"$${LEAST} \le {_AFTER}.$$ Then $D \le 0$."
)
_SMALL = "Unless D = 0, a minimiser meets the hypotheses for a small t. "


@cache
def _gain() -> Check:
    return step(
        _PROBLEM
        + _DIRECTION
        + r"""Let $D \in \mathbb{R}$, with $D \le \sum_{j=1}^M (\langle g_j, v_j \rangle +
        nT \lambda \|\hat\beta_j\|_2 - nT \lambda \|\hat\beta_j + v_j\|_2)$. """
        + _SHORT_STEP,
        name="no-direction-gains",
        steps=[
            r"Let $w_j = \hat\beta_j + v_j$ and $Q = \|\sum_{j=1}^M X_j v_j\|_2^2$.",
            r"$\|t w_j\|_2 \le t \|w_j\|_2$ for all $j \le M$",
            r"$\|(1 - t) \hat\beta_j\|_2 \le (1 - t) \|\hat\beta_j\|_2$ for all $j \le M$",
            r"$\|\beta_j\|_2 \le \|t w_j\|_2 + \|(1 - t) \hat\beta_j\|_2$ for all $j \le M$",
            r"$0 \le \sum_{j=1}^M (t \|w_j\|_2 + (1 - t) \|\hat\beta_j\|_2 - \|\beta_j\|_2)$",
            r"$2 t D \le t^2 Q$",
            r"$2 D \le t Q$",
        ],
    )


short_scores = stated(
    _PROBLEM
    + _DIRECTION
    + r"Let $D = \sum_{j=1}^M (\langle g_j, v_j \rangle - nT \lambda \|v_j\|_2)$. "
    + _SHORT_STEP,
    claim=CLAIM,
    name="short-in-general",
    part="necessary",
    covers="case",
    summary=_SMALL + "If v is one row's score, this says that the score is no longer than nTλ.",
    example=EXAMPLE | {"v": [[-1], [0]], "t": 1},
    steps=[
        r"$0 \le \sum_{j=1}^M (\|\hat\beta_j\|_2 + \|v_j\|_2 - \|\hat\beta_j + v_j\|_2)$",
        _gain(),
    ],
)

aligned_scores = stated(
    _PROBLEM
    + ROWS
    + r"""Let $v_j = -z_j \hat\beta_j$ and
    $D = \sum_{j=1}^M z_j (nT \lambda \|\hat\beta_j\|_2 - \langle g_j, \hat\beta_j \rangle)$. """
    + _SHORT_STEP,
    claim=CLAIM,
    name="aligned-in-general",
    part="necessary",
    covers="case",
    summary=_SMALL + "If z is one row, this says that its score points along it.",
    example=EXAMPLE | {"z": [0, 1], "t": 1},
    steps=[
        r"$\|\hat\beta_j + v_j\|_2 \le (1 - z_j) \|\hat\beta_j\|_2$ for all $j \le M$",
        r"$0 \le \sum_{j=1}^M ((1 - z_j) \|\hat\beta_j\|_2 - \|\hat\beta_j + v_j\|_2)$",
        _gain(),
    ],
)
