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
        _polish(X, y, penalty, coef)


def _unpenalised(X: Array, y: Array, tolerance: float) -> Fit:
    fits = [least_squares(*task, tolerance) for task in zip(X, y, strict=True)]
    return Fit(
        np.stack([fit.coef for fit in fits], axis=1),
        sum(fit.gap for fit in fits) / len(fits),
        all(fit.converged for fit in fits),
    )


def _polish(X: Array, y: Array, penalty: float, coef: Array) -> None:
    """Improve `coef` in place by Newton steps on its support, where the objective is smooth."""
    T, n, _ = X.shape
    support = np.flatnonzero(np.linalg.norm(coef, axis=1))
    columns = X[:, :, support]
    grams = columns.mT @ columns / (n * T)
    correlation = np.einsum("tnj,tn->jt", columns, y) / (n * T)
    for _ in range(20 + len(support)):
        blocks = coef[support]
        slope = correlation - np.einsum("tjk,kt->jt", grams, blocks)
        with np.errstate(all="ignore"):
            move = _line_search(grams, slope, blocks, penalty)
        if move is None:
            return
        coef[support] += move
        kept = np.linalg.norm(coef[support], axis=1) > 0
        if not kept.all():
            support, correlation, grams = (
                support[kept],
                correlation[kept],
                grams[:, kept][..., kept],
            )
        elif np.abs(move).max() <= 1e-9 * np.abs(blocks).max():
            return


def _newton_step(grams: Array, slope: Array, blocks: Array, penalty: float) -> Array:
    """Return the Newton step for non-zero `blocks` (k, T), by Woodbury's identity.

    Half the Hessian is G_t + diag(penalty/|b_j|) in each task, less one rank-one term a block.
    """
    lengths = np.linalg.norm(blocks, axis=1)
    units, stiffness = blocks.T / lengths, penalty / lengths
    # A ridge at the level of rounding turns a flat direction into a long step.
    grams = grams * (1 + 1e-13 * np.eye(len(blocks)))
    inverses = np.linalg.inv(grams + np.diag(stiffness))
    plain = np.einsum("tjk,tk->tj", inverses, slope.T - penalty * units)
    schur = np.einsum("tj,tjk,tk->jk", units / stiffness, grams @ inverses, units)
    radial = np.linalg.solve(schur, (units * plain).sum(axis=0))
    return (plain + np.einsum("tjk,tk->tj", inverses, units * radial)).T


def _line_search(grams: Array, slope: Array, blocks: Array, penalty: float) -> Array | None:
    """Return a move along the Newton step that lowers the objective, or None if none is found."""
    if len(blocks) == 0:
        return None
    try:
        step = _newton_step(grams, slope, blocks, penalty)
    except np.linalg.LinAlgError:
        return None
    lengths = np.linalg.norm(blocks, axis=1)
    inward = -(blocks * step).sum(axis=1) / lengths**2
    first = inward.argmax()
    move = step / max(inward[first], 1.0)
    if inward[first] > 1:  # The step is cut where a block passes the origin; that block leaves.
        move[first] = -blocks[first]
    for halvings in range(1, 30):
        # The change in the objective, in a form that does not cancel when the move is small.
        growth = ((2 * blocks + move) * move).sum(axis=1)
        growth /= lengths + np.linalg.norm(blocks + move, axis=1)
        change = (move * (np.einsum("tjk,kt->jt", grams, move) - 2 * slope)).sum()
        if change + 2 * penalty * growth.sum() < 0:
            return move
        move = step / (max(inward[first], 1.0) * 2**halvings)
    return None
