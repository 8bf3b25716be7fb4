"""The optimality conditions (2.3) and (2.4) of the group lasso."""

from typing import Any

import numpy as np

from lemmalab import Claim, Sides, check, identity, inequality, spaces
from theory.arrays import Array
from theory.estimators import group_lasso
from theory.multitask import model, setting

_ANY = setting.objective(r"\beta")
SUFFICIENT = (
    setting.DESIGN
    + r"""Let $y \in \mathbb{R}^N$, $\lambda > 0$, $\hat\beta_1, \dots, \hat\beta_M \in
\mathbb{R}^T$ and $\beta_1, \dots, \beta_M \in \mathbb{R}^T$. Let
$g_j = X_j^\top (y - \sum_{k=1}^M X_k \hat\beta_k)$. Suppose that $\|g_j\|_2 \le nT \lambda$ and
$nT \lambda \|\hat\beta_j\|_2 \le \langle g_j, \hat\beta_j \rangle$ for all $j$. """
    + rf"Then $${setting.LEAST} \le {_ANY}.$$ "
)

CLAIM = Claim(
    id="multitask/kkt",
    title="Conditions (2.3) and (2.4): when an array solves the group lasso",
    statement=setting.NOTATION
    + SUFFICIENT
    + r"""The two conditions say that $g_j = nT\lambda\hat\beta_j/\|\hat\beta_j\|$ on the non-zero
rows, and $\|g_j\| \le nT\lambda$ on the others. Conversely, every minimiser meets them. Our copy of
the paper lacks its displayed formulas: these are reconstructed.""",
    assumptions=(r"$\lambda > 0$; any designs $X_t$ and responses $y_t$",),
)

_TASKS = spaces.dimension(1, 3)
PLANTED: dict[str, Any] = {
    "skew": spaces.stack(_TASKS, spaces.matrix(3, 3, -0.3, 0.3)),
    "rows": spaces.matrix(3, _TASKS, -1, 1),
    "active": spaces.integer(1, 3),
    "penalty": spaces.log_real(0.01, 10),
}


def _with_scores(X: Array, scores: Array) -> Array:
    """The residual (T, n) that has these scores, on a square design."""
    T, n, _ = X.shape
    return n * T * model.predict(np.asarray(np.linalg.inv(X).mT, float), scores)


def plant(skew: Array, rows: Array, active: int, penalty: float) -> tuple[Array, Array, Array]:
    """Return X, y and an array that meets the conditions: the first `active` of `rows`.

    The remaining rows, shortened to length 1 if need be, serve as the subgradient.
    """
    X = (np.eye(3) + skew) * [0.5, 1.0, 3.0]
    lengths = model.row_norms(rows)
    on = (np.arange(3) < active) & (lengths > 1e-6)
    subgradient = rows / np.where(on, lengths, np.maximum(lengths, 1))[:, None]
    coef = rows * on[:, None]
    return X, model.predict(X, coef) + _with_scores(X, penalty * subgradient), coef


def _against_solver(X: Array, y: Array, coef: Array, penalty: float) -> Sides:
    fit = group_lasso(X, y, penalty)
    planted, least = (model.objective(X, y, penalty, b) for b in (coef, fit.solution()))
    return Sides(planted, least, error=fit.gap, trivial=not coef.any())


@check(claim=CLAIM, role="reconstructed", part="sufficient", covers="case", effort=0.017)
@identity(**PLANTED)
def sufficient(skew: Array, rows: Array, active: int, penalty: float) -> Sides:
    """Data are built so that a chosen array meets the conditions, with columns of unequal norm.
    Its objective must equal the minimum, which the solver brackets by its duality gap."""
    return _against_solver(*plant(skew, rows, active, penalty), penalty)


sufficient_in_general = setting.stated(
    SUFFICIENT,
    claim=CLAIM,
    name="sufficient-in-general",
    part="sufficient",
    steps=[
        r"$0 \le \|\sum_{j=1}^M X_j (\beta_j - \hat\beta_j)\|_2^2$",
        r"$0 \le \sum_{j=1}^M (\langle g_j, \hat\beta_j \rangle - nT \lambda \|\hat\beta_j\|_2)$",
        r"$0 \le \sum_{j=1}^M (nT \lambda \|\beta_j\|_2 - \langle g_j, \beta_j \rangle)$",
    ],
)


@check(claim=CLAIM, role="control", part="sufficient", effort=0.017)
@identity(**PLANTED)
def wrong_multiplier(skew: Array, rows: Array, active: int, penalty: float) -> Sides:
    r"""An array that meets (2.3) and (2.4) with $1.01\lambda$ in place of $\lambda$ is claimed to
    minimise (2.2)."""
    return _against_solver(*plant(skew, rows, active, 1.01 * penalty), penalty)


@check(claim=CLAIM, role="reconstructed", part="necessary", covers="case", effort=0.017)
@inequality(**PLANTED, violation=spaces.real(0.01, 1), row=spaces.integer(0, 2))
def necessary(
    skew: Array, rows: Array, active: int, penalty: float, violation: float, row: int
) -> Sides:
    r"""The responses are moved so that one row misses its condition by a distance $d$. The array
    is then no minimiser: some step in that row gains at least $d^2$ over the row's curvature,
    and the solver's minimum must lie that much lower."""
    X, y, coef = plant(skew, rows, active, penalty)
    shift = np.zeros_like(coef)
    shift[row] = 3 * violation * penalty
    y = y + _with_scores(X, shift)
    distance = model.optimality_residual(model.scores(X, y - model.predict(X, coef)), coef, penalty)
    # A non-zero row also feels the curvature of its norm, at most penalty/length.
    length = float(model.row_norms(coef)[row])
    curvature = (X[:, :, row] ** 2).sum(axis=1).max() / y.size + (penalty / length if length else 0)
    fit = group_lasso(X, y, penalty)
    before, least = (model.objective(X, y, penalty, b) for b in (coef, fit.solution()))
    return Sides(least + distance**2 / curvature, before, error=fit.gap, trivial=distance < 1e-9)
