"""The compiled lasso: an outer loop over working sets, each solved in Gram form.

A working set gets a few sweeps of coordinate descent, which settle a well-conditioned problem.
Where they do not, an active-set method finishes in a number of steps that does not depend on the
conditioning.

Throughout, `slope` is X'(y - Xb)/n and `level` is half the penalty. Then b is optimal when slope is
level * sign(b) on the support, and at most level in size elsewhere.

Numba's cache does not notice edits to a callee in another file, so this file calls none. It avoids
fastmath, under which cached and fresh code may round differently, and array expressions, which are
slow to compile.
"""

import math
from typing import Any

import numpy as np
from numba import njit, types
from numpy.typing import NDArray

from theory.arrays import Array
from theory.estimators.compiled import can_cache

Indices = NDArray[np.int64]

# What the C-ordered `matrix` and `target` hold: (X, y), (X', y) or (X'X/n, X'y/n).
ROWS, COLUMNS, GRAM = 0, 1, 2
EPSILON = 2.0**-52
MAX_ROUNDS = 200

_helper: Any = njit(error_model="numpy")


@_helper
def _subtract(target: Array, factor: float, source: Array) -> None:
    for i in range(len(source)):
        target[i] -= factor * source[i]


@_helper
def _violation(slope: float, coef: float, level: float) -> float:
    return abs(slope) - level if coef == 0 else abs(slope - math.copysign(level, coef))


@_helper
def sweep(gram: Array, slope: Array, coef: Array, level: float, allowed: Array) -> bool:
    """Minimise over each coordinate in turn, and say whether all were optimal already."""
    optimal = True
    for j in range(len(gram)):
        if gram[j, j] > 0 and _violation(slope[j], coef[j], level) > allowed[j]:
            optimal = False
            pull = slope[j] + gram[j, j] * coef[j]
            new = math.copysign(abs(pull) - level, pull) / gram[j, j] if abs(pull) > level else 0.0
            _subtract(slope, new - coef[j], gram[j])
            coef[j] = new
    return optimal


@_helper
def _forward(factor: Array, size: int, vector: Array) -> None:
    """Overwrite `vector` with the solution of R'x = vector, R being upper triangular."""
    for i in range(size):
        vector[i] /= factor[i, i]
        _subtract(vector[i + 1 : size], vector[i], factor[i, i + 1 : size])


@_helper
def append(factor: Array, active: Indices, size: int, gram: Array, work: Array) -> None:
    """Extend the Cholesky factor of the first `size` active columns by the next one.

    A ridge at the level of rounding keeps the factor defined for dependent columns. The Newton
    step then runs far along their null direction, until a coefficient reaches zero and leaves.
    """
    j = active[size]
    for i in range(size):
        work[i] = gram[j, active[i]]
    _forward(factor, size, work)
    pivot = gram[j, j]
    for i in range(size):
        factor[i, size] = work[i]
        pivot -= work[i] * work[i]
    factor[size, size] = math.sqrt(abs(pivot) + 8 * (size + 8) * EPSILON * gram[j, j])


@_helper
def remove(factor: Array, active: Indices, size: int, position: int) -> None:
    """Delete a column of the Cholesky factor, and make it triangular again by rotations."""
    for i in range(size):
        row = factor[i, max(position, i - 1) : size]
        for k in range(len(row) - 1):
            row[k] = row[k + 1]
    for i in range(position, size - 1):
        active[i] = active[i + 1]
        upper, lower = factor[i, i : size - 1], factor[i + 1, i : size - 1]
        radius = math.hypot(upper[0], lower[0])
        cosine, sine = upper[0] / radius, lower[0] / radius
        for k in range(len(upper)):
            above, below = upper[k], lower[k]
            upper[k] = cosine * above + sine * below
            lower[k] = cosine * below - sine * above


@_helper
def active_set(
    gram: Array,
    slope: Array,
    coef: Array,
    level: float,
    allowed: Array,
    budget: int,
    factor: Array,
    step: Array,
    active: Indices,
) -> int:
    """Take Newton steps on the signed support until `coef` is optimal. Return their number."""
    count, size = len(gram), np.int64(0)
    for j in range(count):
        if coef[j] != 0 and gram[j, j] > 0:
            active[size] = j
            append(factor, active, size, gram, step)
            size += 1

    for steps in range(budget):
        settled, entering, best = True, -1, 0.0
        for j in range(count):
            excess = _violation(slope[j], coef[j], level)
            if excess > allowed[j] and gram[j, j] > 0:
                if coef[j] != 0:
                    settled = False
                elif excess * excess > best * gram[j, j]:
                    entering, best = j, excess * excess / gram[j, j]
        if settled and entering < 0:
            return steps
        if settled:
            active[size] = entering
            append(factor, active, size, gram, step)
            size += 1
        for i in range(size):
            j = active[i]
            if coef[j] == 0:
                step[i] = slope[j] - math.copysign(level, slope[j])
            else:
                # Leaving out what rounding left here makes a newcomer move the right way.
                step[i] = 0.0 if settled else slope[j] - math.copysign(level, coef[j])
        _forward(factor, size, step)
        length = 1.0
        for i in range(size - 1, -1, -1):
            step[i] = (step[i] - np.dot(factor[i, i + 1 : size], step[i + 1 : size])) / factor[i, i]
            if coef[active[i]] * step[i] < 0:
                length = min(length, -coef[active[i]] / step[i])
        for i in range(size - 1, -1, -1):
            j = active[i]
            leaves = coef[j] * step[i] < 0 and -coef[j] / step[i] <= length
            change = -coef[j] if leaves else length * step[i]
            _subtract(slope, change, gram[j])
            coef[j] += change
            if coef[j] == 0:
                remove(factor, active, size, i)
                size -= 1
    return budget


@_helper
def enlarge(
    members: Indices, size: int, sizes: Array, floor: float, ceiling: float, wanted: int
) -> int:
    """Add the columns with the largest `sizes` above `floor`: by bisection, up to 2 `wanted`."""
    cut = floor
    for _ in range(50):
        count = 0
        for j in range(len(sizes)):
            count += sizes[j] > cut
        if count > 2 * wanted:
            floor = cut
        elif count >= wanted or cut == floor:
            floor = cut
            break
        else:
            ceiling = cut
        cut = (floor + ceiling) / 2
    room = size + 2 * wanted  # No cut separates ties.
    for j in range(len(sizes)):
        if sizes[j] > floor and size < room:
            members[size] = j
            size += 1
    return size


@_helper
def _gather(matrix: Array, form: int, members: Indices, known: Array, columns: Array) -> None:
    """Copy the working set's columns into the rows of `columns`. `known` has the first of them."""
    (size, n), old = columns.shape, len(known)
    for k in range(size if form == COLUMNS else old):
        source = known[k] if k < old else matrix[members[k]]
        for i in range(n):
            columns[k, i] = source[i]
    for i in range(n if form == ROWS else 0):
        for k in range(old, size):
            columns[k, i] = matrix[i, members[k]]


@_helper
def restrict(matrix: Array, members: Indices, gram: Array) -> None:
    for i in range(len(gram)):
        for k in range(len(gram)):
            gram[i, k] = matrix[members[i], members[k]]


@_helper
def _fill_residual(
    rows: Array, form: int, target: Array, coef: Array, members: Indices, size: int, residual: Array
) -> None:
    """Compute y - Xb from the gathered columns, or c - Gb from the whole Gram matrix."""
    for i in range(len(target)):
        residual[i] = target[i]
    for k in range(size):
        j = members[k]
        if coef[j] != 0:
            _subtract(residual, coef[j], rows[j if form == GRAM else k])


@njit(
    (
        types.Array(types.float64, 2, "C", readonly=True),
        types.int64,
        types.Array(types.float64, 1, "C", readonly=True),
        types.float64,
        types.float64[::1],
        types.float64,
        types.int64,
    ),
    cache=can_cache(),
    error_model="numpy",
)
def solve(
    matrix: Array,
    form: int,
    target: Array,
    level: float,
    coef: Array,
    tolerance: float,
    budget: int,
) -> tuple[bool, float, float, float]:
    """Improve `coef` in place, until it is optimal to within `tolerance * level` plus rounding.

    Return (optimal, shrink, slackness, scale). The residual r times `shrink` is dual feasible,
    with the gap (1 - shrink)^2 |r|^2/n + slackness. The first term is included in `slackness`
    unless the form is GRAM, which does not know r. `scale` is |y|^2/n, or b'Gb for GRAM, and is
    NaN if the data are not finite.
    """
    d, n = len(coef), 0 if form == GRAM else len(target)
    members, residual, work = np.empty(d, np.int64), np.empty(len(target)), np.empty((6, d))
    slope, sizes, norms = work[0], work[1], work[2]
    local_slope, local_coef, allowed = work[3], work[4], work[5]
    size = np.int64(0)
    for j in range(d):
        if coef[j] != 0:
            members[size] = j
            size += 1
    columns, gram = np.empty((size, n)), np.empty((0, 0))
    _gather(matrix, form, members, gram, columns)
    for k in range(size):
        j = members[k]
        norms[k] = math.sqrt(matrix[j, j] if form == GRAM else np.dot(columns[k], columns[k]) / n)
    scale = 0.0 if form == GRAM else np.dot(target, target) / n
    optimal, largest, share = False, 0.0, 1.0 if form == GRAM else 1 / n

    for rounds in range(MAX_ROUNDS + 1):
        # The slope is computed afresh, so that the certificate inherits no accumulated error.
        _fill_residual(
            matrix if form == GRAM else columns, form, target, coef, members, size, residual
        )
        if form == ROWS:
            np.dot(residual, matrix, slope)
        elif form == COLUMNS:
            np.dot(matrix, residual, slope)
        else:
            for j in range(d):
                slope[j] = residual[j]
        # `mass` bounds the terms that the slope is summed from, and so its rounding error.
        mass, support, finite = math.sqrt(scale), 0, 0
        for k in range(size):
            mass += norms[k] * abs(coef[members[k]])
            support += coef[members[k]] != 0
        for j in range(d):
            slope[j] *= share
            sizes[j] = abs(slope[j])
            finite += sizes[j] + mass < math.inf
        if finite < d:
            return False, 0.0, math.nan, math.nan

        optimal, largest = True, level
        noise = EPSILON * (8 + math.sqrt(size + n))
        for k in range(size):
            j = members[k]
            rounding = noise * (mass * norms[k] + level)
            if _violation(slope[j], coef[j], level) > tolerance * level + rounding:
                optimal = False
            largest = max(largest, sizes[j] - rounding)
            sizes[j] = 0.0
        for j in range(d):
            if sizes[j] > largest:
                largest = sizes[j]
        optimal = optimal and largest <= level + tolerance * level
        if optimal or budget <= 0 or rounds == MAX_ROUNDS:
            break

        # Columns just short of the level join too, which often saves a pass over the data.
        wanted = max(min(16, 6 + len(target) // 8), support // 2, size // 4)
        size = enlarge(members, size, sizes, 0.85 * level, largest, wanted)
        if size > len(gram):
            known, columns, gram = columns, np.empty((size, n)), np.empty((size, size))
            if form == GRAM:
                restrict(matrix, members, gram)
            else:
                _gather(matrix, form, members, known, columns)
                np.dot(columns, columns.T, gram)
                for i in range(size):
                    for k in range(size):
                        gram[i, k] *= share
        for k in range(size):
            norms[k] = math.sqrt(gram[k, k])
            local_slope[k], local_coef[k] = slope[members[k]], coef[members[k]]
            allowed[k] = (tolerance * level + noise * (mass * norms[k] + level)) / 2

        # The sweeps may take about as long as the factorisation that they might save.
        done = False
        for _ in range(min(budget, 3 + len(gram) // 16)):
            budget -= 1
            done = sweep(gram, local_slope, local_coef, level, allowed)
            if done:
                break
        if not done and budget > 0:
            steps = min(budget, 100 + 10 * size)
            factor, active = np.empty((size, size)), np.empty(size, np.int64)
            budget -= active_set(
                gram, local_slope, local_coef, level, allowed, steps, factor, sizes, active
            )
        for k in range(size):
            coef[members[k]] = local_coef[k]

    shrink = level / largest if largest > level else 1.0
    slackness = (
        0.0 if form == GRAM else (1 - shrink) * (1 - shrink) * np.dot(residual, residual) / n
    )
    for k in range(size):
        j = members[k]
        slackness += 2 * abs(level * abs(coef[j]) - shrink * slope[j] * coef[j])
        if form == GRAM:
            scale += coef[j] * (target[j] - slope[j])
    return optimal, shrink, slackness, scale
