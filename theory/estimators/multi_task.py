"""The group lasso with a separate design for each task."""

import math

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import Array, as_array
from theory.estimators.fit import (
    MAX_ITERATIONS,
    ROUNDING_GAP,
    TOLERANCE,
    Fit,
    as_limits,
    as_non_negative,
    explain_overflow,
)
from theory.estimators.group_newton import polish
from theory.estimators.linear import least_squares

# Block descent that has not finished after this many sweeps is helped on by Newton's method.
SWEEPS = 300


def group_lasso(
    X: ArrayLike,
    y: ArrayLike,
    penalty: float,
    *,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Fit:
    """Minimise sum_t |X_t b_t - y_t|^2/(nT) + 2 penalty sum_j |B[j]|, for X (T, n, M), y (T, n).

    `coef` is B (M, T), whose column t is b_t; rows off the support are exactly zero. Up to
    rounding, a converged fit meets the optimality conditions to within `tolerance` times the
    penalty, and has a gap of at most `tolerance` times the objective at zero.
    """
    X = np.ascontiguousarray(as_array("X", X, 3, check_finite=False))
    y = np.ascontiguousarray(as_array("y", y, 2, check_finite=False))
    if y.shape != X.shape[:2]:
        raise ValueError(f"y must have shape (T, n) = {X.shape[:2]} to match X, got {y.shape}")
    penalty = as_non_negative("penalty", penalty)
    tolerance, remaining = as_limits(tolerance, max_iterations)
    largest_gap = max(tolerance, ROUNDING_GAP)
    if penalty == 0:
        return _unpenalised(as_array("X", X, 3), as_array("y", y, 2), largest_gap)

    from theory.estimators.group_kernel import solve  # importing it compiles it

    coef = np.zeros((X.shape[2], len(X)))
    while True:
        optimal, gap, scale = solve(X, y, penalty, coef, tolerance / 4, min(remaining, SWEEPS))
        if not scale < math.inf:
            raise explain_overflow(X=X, y=y)
        remaining -= SWEEPS
        if optimal or remaining <= 0:
            return Fit(coef, gap, optimal and gap <= largest_gap * scale + 1e-300)
        polish(X, y, penalty, coef)


def _unpenalised(X: Array, y: Array, tolerance: float) -> Fit:
    fits = [least_squares(*task, tolerance) for task in zip(X, y, strict=True)]
    return Fit(
        np.stack([fit.coef for fit in fits], axis=1),
        sum(fit.gap for fit in fits) / len(fits),
        all(fit.converged for fit in fits),
    )
