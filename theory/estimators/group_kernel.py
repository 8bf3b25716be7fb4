"""The compiled group lasso: exact block minimisation over working sets, in Gram form.

A block is one feature's coefficients in all T tasks. Tasks lie along the last axis of every local
array, so that the inner loops vectorise. `slope[j, t]` is X_t[:, j]'(y_t - X_t b_t)/(nT), and B is
optimal when slope[j] is penalty * B[j]/|B[j]| on the support, and no longer than penalty elsewhere.

The rules at the head of `lasso_kernel.py` apply here too.
"""

import math
from typing import Any

import numpy as np
from numba import njit, types
from numpy.typing import NDArray

from theory.arrays import Array
from theory.estimators.compiled import can_cache

Indices = NDArray[np.int64]

EPSILON = 2.0**-52

_helper: Any = njit(error_model="numpy")


@_helper
def norm(vector: Array) -> float:
    total = 0.0
    for value in vector:
        total += value * value
    if 1e-280 < total < 1e280:
        return math.sqrt(total)
    total = 0.0
    for value in vector:
        if value != 0:
            total = math.hypot(total, value)
    return total


@_helper
def _violation(slope: Array, coef: Array, penalty: float, work: Array) -> float:
    length = norm(coef)
    if length == 0:
        return norm(slope) - penalty
    for t in range(len(coef)):
        work[t] = slope[t] - penalty * (coef[t] / length)
    return norm(work)


@_helper
def minimise_block(curvature: Array, pull: Array, penalty: float, new: Array) -> None:
    """Set `new` to the minimiser of sum_t (a_t b_t^2 - 2 pull_t b_t) + 2 penalty |b|.

    It is b_t = r pull_t/(a_t r + penalty), where r = |b|. Newton's method on the concave function
    1/|pull/(a r + penalty)| - 1 climbs to its root r from below, at once if all a_t are equal.
    """
    steepest = 0.0
    for value in curvature:
        steepest = max(steepest, value)
    radius = (norm(pull) - penalty) / steepest
    if not 0 < radius < math.inf:
        for t in range(len(new)):
            new[t] = 0.0
        return
    for _ in range(100):
        square, derivative = 0.0, 0.0
        for t in range(len(new)):
            inverse = 1 / (curvature[t] * radius + penalty)
            term = (pull[t] * inverse) * (pull[t] * inverse)
            square += term
            derivative += term * curvature[t] * inverse
        step = square * (math.sqrt(square) - 1) / derivative
        if not step > 0:
            break
        radius += step
        if step < 1e-8 * radius:
            break
    for t in range(len(new)):
        new[t] = pull[t] / (curvature[t] * radius + penalty) * radius


@_helper
def descend(
    gram: Array, slope: Array, coef: Array, penalty: float, allowed: Array, budget: int, work: Array
) -> int:
    """Sweep over the blocks until none is off by more than `allowed`. Return the sweeps used."""
    size, T = coef.shape
    pull, new = work[:T], work[T:]
    for sweeps in range(1, budget + 1):
        optimal = True
        for j in range(size):
            if _violation(slope[j], coef[j], penalty, pull) <= allowed[j]:
                continue
            optimal = False
            for t in range(T):
                pull[t] = slope[j, t] + gram[j, j, t] * coef[j, t]
            minimise_block(gram[j, j], pull, penalty, new)
            for t in range(T):
                pull[t] = new[t] - coef[j, t]
                coef[j, t] = new[t]
            for k in range(size):
                for t in range(T):
                    slope[k, t] -= gram[j, k, t] * pull[t]
        if optimal:
            return sweeps
    return budget


@njit(error_model="numpy")
def restrict(X: Array, members: Indices) -> tuple[Array, Array]:
    """Return the working set's columns (T, n, size) and Gram matrices (size, size, T)."""
    T, n, _ = X.shape
    size = len(members)
    columns, gram = np.empty((T, n, size)), np.empty((size, size, T))
    for t in range(T if size else 0):
        for i in range(n):
            for k in range(size):
                columns[t, i, k] = X[t, i, members[k]]
        product = np.dot(columns[t].T, columns[t])
        for j in range(size):
            for k in range(size):
                gram[j, k, t] = product[j, k] / (n * T)
    return columns, gram


@_helper
def enlarge(members: Indices, size: int, sizes: Array, floor: float, wanted: int) -> int:
    """Add up to `wanted` blocks, those with the largest `sizes` above `floor`."""
    for _ in range(wanted):
        best = 0
        for j in range(len(sizes)):
            if sizes[j] > sizes[best]:
                best = j
        if sizes[best] <= floor:
            break
        members[size], sizes[best] = best, 0.0
        size += 1
    return size


@njit(
    (
        types.Array(types.float64, 3, "C", readonly=True),
        types.Array(types.float64, 2, "C", readonly=True),
        types.float64,
        types.float64[:, ::1],
        types.float64,
        types.int64,
    ),
    cache=can_cache(),
    error_model="numpy",
)
def solve(
    X: Array, y: Array, penalty: float, coef: Array, tolerance: float, budget: int
) -> tuple[bool, float, float]:
    """Improve `coef` in place, until it is optimal to within `tolerance * penalty` plus rounding.

    Return (optimal, gap, scale), after at most `budget` sweeps. `scale` is the objective at zero,
    and is NaN if the data are not finite.
    """
    T, n, M = X.shape
    members, size = np.empty(M, np.int64), np.int64(0)
    for j in range(M):
        if norm(coef[j]) > 0:
            members[size] = j
            size += 1
    columns, gram = restrict(X, members[:size])
    slope, sizes = np.empty((M, T)), np.empty(M)
    residual, mass, work = np.empty(n), np.empty(T), np.empty(T)

    while True:
        # The slope is computed afresh, so that the certificate inherits no accumulated error.
        scale, loss = 0.0, 0.0
        for t in range(T):
            square = 0.0
            for i in range(n):
                residual[i] = y[t, i]
                square += y[t, i] * y[t, i] / (n * T)
            scale += square
            mass[t] = math.sqrt(square)
            for k in range(size):
                value = coef[members[k], t]
                if value != 0:
                    mass[t] += math.sqrt(gram[k, k, t]) * abs(value)
                    for i in range(n):
                        residual[i] -= columns[t, i, k] * value
            for i in range(n):
                residual[i] /= n * T
                loss += residual[i] * (residual[i] * (n * T))
            product = np.dot(residual, X[t])
            for j in range(M):
                slope[j, t] = product[j]
        for j in range(M):
            sizes[j] = norm(slope[j])
            if not sizes[j] + scale < math.inf:
                return False, math.nan, math.nan

        optimal, largest, support = True, penalty, 0
        noise = EPSILON * (8 + math.sqrt(size + n + T))
        allowed = np.empty(M)
        for k in range(size):
            j = members[k]
            for t in range(T):
                work[t] = mass[t] * math.sqrt(gram[k, k, t])
            rounding = noise * (norm(work) + penalty)
            if not rounding < math.inf:
                return False, math.nan, math.nan
            allowed[k] = (tolerance * penalty + rounding) / 2
            if _violation(slope[j], coef[j], penalty, work) > 2 * allowed[k]:
                optimal = False
            largest = max(largest, sizes[j] - rounding)
            support += norm(coef[j]) > 0
            sizes[j] = 0.0
        missing = 0.0
        for j in range(M):
            missing = max(missing, sizes[j])
        largest = max(largest, missing)
        optimal = optimal and largest <= penalty + tolerance * penalty
        if optimal or budget <= 0:
            break

        if missing > penalty:
            old = size
            size = enlarge(members, size, sizes, 0.95 * penalty, max(16, support))
            columns, gram = restrict(X, members[:size])
            for k in range(old, size):
                for t in range(T):
                    work[t] = mass[t] * math.sqrt(gram[k, k, t])
                allowed[k] = (tolerance * penalty + noise * (norm(work) + penalty)) / 2
        local_slope, local_coef = np.empty((size, T)), np.empty((size, T))
        for k in range(size):
            for t in range(T):
                local_slope[k, t], local_coef[k, t] = slope[members[k], t], coef[members[k], t]
        # A cap on each round keeps a wrong working set from using up the budget.
        sweeps = min(budget, 50)
        budget -= descend(gram, local_slope, local_coef, penalty, allowed, sweeps, np.empty(2 * T))
        for k in range(size):
            for t in range(T):
                coef[members[k], t] = local_coef[k, t]

    shrink = penalty / largest
    gap = (1 - shrink) * (1 - shrink) * loss
    for k in range(size):
        j = members[k]
        slackness = penalty * norm(coef[j])
        for t in range(T):
            slackness -= shrink * slope[j, t] * coef[j, t]
        gap += 2 * abs(slackness)
    return optimal, gap, scale
