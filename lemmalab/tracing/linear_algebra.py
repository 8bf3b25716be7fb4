"""NumPy's linear algebra on arrays of symbols: exact at small sizes, and otherwise in floats."""

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from lemmalab.tracing.arrays import largest, numbers, opaque, smallest, total
from lemmalab.tracing.graph import Untraceable
from lemmalab.tracing.scalars import Table, log, sign, sqrt
from lemmalab.tracing.symbols import Symbol, array, condition, entrywise, floating, symbol

DETERMINANT_LIMIT = 6


def _norm(values: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    values = floating(values)
    order: Any = ord.value if isinstance(ord, Symbol) and ord.value is not None else ord
    if order is None or (isinstance(order, str) and order == "fro"):
        return entrywise(sqrt, total(values**2, axis, keepdims=keepdims))
    if values.ndim == 2 and axis is None and not keepdims:
        if order in (2, "nuc"):
            singular = _singular_values(values)
            return singular[0] if order == 2 else total(singular)
        return largest(total(abs(values), {1: 0, math.inf: 1}[order]))
    if isinstance(axis, tuple) or (axis is None and values.ndim != 1):
        raise Untraceable("it takes matrix norms along axes")
    if not isinstance(order, Symbol) and order in (0, 1, 2, math.inf, -math.inf):
        if order == 2:
            return _norm(values, None, axis, keepdims)
        reduce = {math.inf: largest, -math.inf: smallest}.get(order, total)
        sizes = entrywise(condition, values) if order == 0 else abs(values)
        return reduce(sizes, axis, keepdims=keepdims)
    return total(abs(values) ** symbol(order), axis, keepdims=keepdims) ** (1 / symbol(order))


def _square(matrix: Any, convert: Callable[[Any], Any] = floating) -> Any:
    matrix = convert(matrix)
    if matrix.ndim != 2 or len(matrix) != len(matrix.T):
        raise Untraceable("it does linear algebra on an array that is no square matrix")
    return matrix


def determinant(matrix: Any) -> Symbol:
    """Expand by minors, which divides by no pivot that might be zero."""
    matrix = _square(matrix)
    if len(matrix) > DETERMINANT_LIMIT:
        return opaque("determinant", np.linalg.det, matrix, 1)[0]

    @functools.cache
    def minor(columns: tuple[int, ...]) -> Symbol:
        result = symbol(0 if columns else 1)
        for k, column in enumerate(columns):
            term = matrix[-len(columns), column] * minor(columns[:k] + columns[k + 1 :])
            result = result - term if k % 2 else result + term
        return result

    return minor(tuple(range(len(matrix))))


def _solve(matrix: Any, right: Any) -> Any:
    matrix, right = _square(matrix), numbers(right)
    size = len(matrix)
    if size > DETERMINANT_LIMIT and right.ndim <= 2:
        both = np.column_stack([matrix, right])
        solution = opaque("linear system", _solve_batch, both, right.size)
        return solution.reshape(right.shape)
    adjugate = [
        [
            (-1) ** (i + j) * determinant(np.delete(np.delete(matrix, j, 0), i, 1))
            for j in range(size)
        ]
        for i in range(size)
    ]
    return array(adjugate) @ right / determinant(matrix)


def _solve_batch(both: Any) -> Any:
    size = both.shape[1]
    return np.linalg.solve(both[..., :size], both[..., size:])


def _inverse(matrix: Any) -> Any:
    return _solve(matrix, np.eye(len(matrix), dtype=int))


def _matrix_power(matrix: Any, power: Any) -> Any:
    if (power := operator.index(power)) == 1:
        return matrix  # as NumPy does, without a copy
    return array(
        np.linalg.matrix_power(
            _square(matrix, numbers) if power >= 0 else _inverse(matrix), abs(power)
        )
    )


def _singular_values(matrix: Any) -> Any:
    rows, columns = np.shape(matrix)
    if min(rows, columns) == 1:
        return array([_norm(matrix)])
    if (rows, columns) == (2, 2):
        (a, b), (c, d) = numbers(matrix)
        turn, flip = _norm([a + d, b - c]), _norm([a - d, b + c])
        return array([turn + flip, abs(turn - flip)]) / 2
    return opaque("singular values", np.linalg.svdvals, matrix, min(rows, columns))


def _svd(matrix: Any, *, compute_uv: bool = True) -> Any:
    if compute_uv:
        raise Untraceable("it needs singular vectors")
    return _singular_values(matrix)


def eigenvalues(matrix: Any) -> Any:
    """Those of the symmetric matrix that has this lower triangle, in ascending order."""
    matrix = _square(matrix)
    if len(matrix) == 2:
        (a, _), (b, d) = matrix
        spread = _norm([a - d, 2 * b])
        return array([a + d - spread, a + d + spread]) / 2
    if len(matrix) == 1:
        return matrix[0]
    return opaque("eigenvalues", np.linalg.eigvalsh, matrix, len(matrix))


def _on_stacks(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let the first argument be a stack of matrices. A second is a vector or a stack as long."""

    def call(matrices: Any, *others: Any) -> Any:
        if np.ndim(matrices) <= 2:
            return function(matrices, *others)
        spread = [o if np.ndim(o) == np.ndim(matrices) else [o] * len(matrices) for o in others]
        return array([call(*each) for each in zip(matrices, *spread, strict=True)])

    return call


LINALG: Table = {
    "norm": _norm,
    "matrix_power": _matrix_power,
    "svd": _svd,
    **{"det": _on_stacks(determinant), "solve": _on_stacks(_solve), "inv": _on_stacks(_inverse)},
    **{"eigvalsh": _on_stacks(eigenvalues), "svdvals": _on_stacks(_singular_values)},
    "slogdet": lambda matrix: (sign(determinant(matrix)), log(abs(determinant(matrix)))),
}
