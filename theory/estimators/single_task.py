"""The lasso, from rows or from a Gram matrix, at one penalty or along a path."""

import math
from collections.abc import Callable
from functools import cache
from types import ModuleType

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
    stack,
)
from theory.estimators.linear import least_norm, least_squares, require_semidefinite

Solver = Callable[[Array, Array, float, Array, float, int], Fit]


def lasso(
    X: ArrayLike,
    y: ArrayLike,
    penalty: float,
    *,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Fit:
    """Minimise |Xb - y|^2/n + penalty |b|_1, for X (n, d) and y (n,). `coef` is (d,).

    Up to rounding, a converged fit meets the optimality conditions to within `tolerance` times the
    penalty, and has a gap of at most `tolerance` times |y|^2/n. Penalty 0 gives the least-squares
    solution of least norm.
    """
    X, y = _as_rows(X, y)
    penalty = as_non_negative("penalty", penalty)
    return solve_rows(X, y, penalty, np.zeros(X.shape[1]), *as_limits(tolerance, max_iterations))


def lasso_path(
    X: ArrayLike,
    y: ArrayLike,
    penalties: ArrayLike,
    *,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Fit:
    """Solve `lasso` at each of `penalties` (P,), given in any order. `coef` is (P, d)."""
    return _path(solve_rows, *_as_rows(X, y), penalties, *as_limits(tolerance, max_iterations))


def lasso_gram(
    gram: ArrayLike,
    correlation: ArrayLike,
    penalty: float,
    *,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    check_gram: bool = True,
) -> Fit:
    """Minimise b'Gb - 2c'b + penalty |b|_1, for G = X'X/n (d, d) and c = X'y/n (d,).

    This form is always solved to rounding; `tolerance` times b'Gb only bounds the gap that counts
    as converged. Checking that G is finite, symmetric and positive semidefinite takes a Cholesky
    factorisation, often more than the solve; `check_gram=False` leaves that to the caller.
    """
    gram, correlation = _as_gram(gram, correlation, check_gram)
    penalty = as_non_negative("penalty", penalty)
    limits = as_limits(tolerance, max_iterations)
    return solve_gram(gram, correlation, penalty, np.zeros(len(gram)), *limits)


def lasso_gram_path(
    gram: ArrayLike,
    correlation: ArrayLike,
    penalties: ArrayLike,
    *,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    check_gram: bool = True,
) -> Fit:
    """Solve `lasso_gram` at each of `penalties` (P,), given in any order. `coef` is (P, d)."""
    gram, correlation = _as_gram(gram, correlation, check_gram)
    return _path(solve_gram, gram, correlation, penalties, *as_limits(tolerance, max_iterations))


@cache
def _kernel() -> ModuleType:
    from theory.estimators import lasso_kernel  # importing it compiles it

    return lasso_kernel


def solve_rows(
    X: Array, y: Array, penalty: float, coef: Array, tolerance: float, max_iterations: int
) -> Fit:
    """Solve `lasso` on contiguous arrays, starting from `coef` and overwriting it."""
    largest_gap = max(tolerance, ROUNDING_GAP)
    if penalty == 0:
        return least_squares(as_array("X", X, 2), as_array("y", y, 1), largest_gap)
    compiled = _kernel()
    matrix, form = (X, compiled.ROWS) if X.flags.c_contiguous else (X.T, compiled.COLUMNS)
    optimal, _, gap, scale = compiled.solve(
        matrix, form, y, penalty / 2, coef, tolerance / 4, max_iterations
    )
    if not scale < math.inf:
        raise explain_overflow(X=X, y=y)
    return Fit(coef, gap, optimal and gap <= largest_gap * scale + 1e-300)


def solve_gram(
    gram: Array,
    correlation: Array,
    penalty: float,
    coef: Array,
    tolerance: float,
    max_iterations: int,
) -> Fit:
    """Solve `lasso_gram` on C-ordered arrays, starting from `coef` and overwriting it."""
    largest_gap = max(tolerance, ROUNDING_GAP)
    if penalty == 0:
        coef = least_norm(as_array("gram", gram, 2), as_array("correlation", correlation, 1))
        gap = _excess_loss(gram, correlation, coef)
        return Fit(coef, gap, bool(gap <= largest_gap * (correlation @ coef)))
    compiled = _kernel()
    optimal, shrink, gap, scale = compiled.solve(
        gram, compiled.GRAM, correlation, penalty / 2, coef, 0.0, max_iterations
    )
    if not scale < math.inf:
        raise explain_overflow(gram=gram, correlation=correlation)
    # Just past the penalty at which b leaves zero, b'Gb is smaller than the gap's rounding.
    converged = optimal and (
        gap <= largest_gap * scale + 1e-300 or gap <= 1e-14 * penalty * float(np.abs(coef).sum())
    )
    if not converged:
        gap += (1 - shrink) ** 2 * _excess_loss(gram, correlation, coef)
    return Fit(coef, gap, converged)


def _excess_loss(gram: Array, correlation: Array, coef: Array) -> float:
    """Return by how much b'Gb - 2c'b exceeds its minimum, which stands in for |r|^2/n."""
    reached = gram @ least_norm(gram, correlation)
    if np.abs(reached - correlation).max() > 1e-6 * np.abs(correlation).max() + 1e-150:
        raise ValueError(
            "correlation must lie in the range of gram, as X'y/n does unless X is nearly singular"
        )
    slope = correlation - gram @ coef
    return abs(float(slope @ least_norm(gram, slope)))


def _path(
    solver: Solver,
    matrix: Array,
    target: Array,
    penalties: ArrayLike,
    tolerance: float,
    max_iterations: int,
) -> Fit:
    """Go from the largest penalty to the smallest, starting each solve from the one before."""
    penalties = as_array("penalties", penalties, 1)
    as_non_negative("penalties", penalties.min())
    fits = {}
    coef = np.zeros(matrix.shape[1])
    for penalty in sorted(set(penalties.tolist()), reverse=True):
        fits[penalty] = solver(matrix, target, penalty, coef.copy(), tolerance, max_iterations)
        coef = fits[penalty].coef
    return stack([fits[penalty] for penalty in penalties.tolist()])


def _as_rows(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    # The solver's first product, X'y, reveals non-finite entries without another pass over X.
    X = as_array("X", X, 2, check_finite=False)
    y = as_array("y", y, 1, check_finite=False)
    if len(y) != len(X):
        raise ValueError(f"y must have one entry per row of X ({len(X)}), got {len(y)}")
    return X if X.flags.forc else np.ascontiguousarray(X), np.ascontiguousarray(y)


def _as_gram(gram: ArrayLike, correlation: ArrayLike, check_gram: bool) -> tuple[Array, Array]:
    gram = as_array("gram", gram, 2, check_finite=check_gram)
    correlation = as_array("correlation", correlation, 1, check_finite=False)
    d = len(correlation)
    if gram.shape != (d, d):
        raise ValueError(f"gram must be ({d}, {d}) to match correlation, got shape {gram.shape}")
    if check_gram:
        require_semidefinite("gram", gram)
    gram = gram.T if gram.flags.f_contiguous else np.ascontiguousarray(gram)
    return gram, np.ascontiguousarray(correlation)
