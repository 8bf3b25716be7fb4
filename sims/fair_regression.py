"""The two estimators of the trade-off between risk and demographic parity, from moments.

Both minimise ``w * risk + (1 - w) * <group_mean, coef>**2`` for each risk weight ``w``. Features
and target are centred by the caller, and ``group_mean`` is half the difference of the two groups'
feature means, so that the second term is the squared half-gap between their mean predictions.
"""

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import Array, as_array
from theory.estimators import lasso_gram_path


def half_gap(X: Array, in_group: ArrayLike) -> Array:
    """Half the mean row of `X` (n, d) inside the group, minus half the mean row outside it."""
    inside = np.asarray(in_group, dtype=bool)
    if inside.all() or not inside.any():
        raise ValueError("in_group must mark some rows but not all: parity needs two groups")
    return np.where(inside, 0.5 / inside.sum(), -0.5 / (~inside).sum()) @ X


def penalty_grid(correlation: Array, count: int = 12, depth: float = 0.01) -> Array:
    """Penalties falling from the least that zeroes the lasso to `depth` times that value."""
    return 2 * np.abs(correlation).max() * np.geomspace(1, depth, count)


def parity_direction(second_moment: Array, group_mean: Array) -> Array:
    """Solve ``second_moment @ direction = group_mean``: the cheapest way to close the gap."""
    from scipy.linalg import cho_factor, cho_solve

    # Collinear columns make the matrix singular. A ridge near rounding level picks the solution
    # of least norm, at a tenth of the cost of a pseudo-inverse.
    ridged = second_moment.copy()
    ridged.flat[:: len(ridged) + 1] += 1e-10 * (second_moment.diagonal().max() or 1.0)
    return cho_solve(cho_factor(ridged, overwrite_a=True), group_mean)


def two_stage_fair(
    beta: Array, direction: Array, group_mean: Array, risk_weights: ArrayLike
) -> Array:
    """Stage 2: minimise ``w (coef - beta)' S (coef - beta) + (1 - w) <group_mean, coef>**2``.

    `direction` is ``parity_direction(S, group_mean)``. A `beta` (d,) gives (W, d), and a lasso path
    (P, d) gives (W, P, d). At ``w = 0`` the result is the limit: the best predictor with no gap.
    """
    risk = _as_risk_weights(risk_weights)
    curvature = risk + (1 - risk) * (group_mean @ direction)
    step = np.divide(1 - risk, curvature, out=np.zeros_like(risk), where=curvature > 0)
    return beta - np.multiply.outer(np.multiply.outer(step, beta @ group_mean), direction)


def direct_fair(
    gram: Array,
    correlation: Array,
    group_mean: Array,
    risk_weights: ArrayLike,
    penalties: ArrayLike,
) -> Array:
    """Minimise ``w (b'Gb - 2c'b + penalty |b|_1) + (1 - w) <group_mean, b>**2``; shape (W, P, d).

    G = X'X/n and c = X'y/n come from the labelled rows. The penalty is scaled by ``w`` so that one
    grid serves every weight. At ``w = 0`` the result is zero, as under any positive penalty.
    """
    risk = _as_risk_weights(risk_weights)
    strengths = as_array("penalties", penalties, 1)
    parity = np.outer(group_mean, group_mean)
    weighted = np.empty_like(parity)
    coef = np.zeros((len(risk), len(strengths), len(correlation)))
    for row in np.flatnonzero(risk):
        np.multiply(parity, (1 - risk[row]) / risk[row], out=weighted)
        weighted += gram
        coef[row] = lasso_gram_path(weighted, correlation, strengths, check_gram=False).solution()
    return coef


def _as_risk_weights(value: ArrayLike) -> Array:
    risk = as_array("risk_weights", value, 1)
    if risk.min() < 0 or risk.max() > 1:
        raise ValueError("risk_weights must lie between 0 and 1")
    return risk
