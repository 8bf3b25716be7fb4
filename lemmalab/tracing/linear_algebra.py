"""NumPy's linear algebra: one term at symbolic sizes, written out at small ones, else a routine."""

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from lemmalab.statements import terms
from lemmalab.tracing.arrays import (
    at,
    built,
    entrywise,
    is_symbolic,
    product,
    scalar,
    symbolic,
    wrapped,
)
from lemmalab.tracing.functions import NUMPY
from lemmalab.tracing.reductions import (
    Spectrum,
    float_term,
    largest,
    numbers,
    smallest,
    total,
    with_axis,
)
from lemmalab.tracing.scalars import Table, log, routine, sign, sqrt
from lemmalab.tracing.symbols import Symbol, array, condition, floating, is_infinite, symbol
from lemmalab.tracing.traces import Untraceable, require

DETERMINANT_LIMIT = 6
_MATRIX_NORMS = {None: "frobenius", "fro": "frobenius", "nuc": "nuclear", 2: "operator"}


def _of_matrix(op: str, matrix: Any) -> Any:
    return wrapped(terms.of_matrix(op, float_term(matrix)))


def _symbolic_norm(values: Any, order: Any, axis: Any, keepdims: bool) -> Any:
    term = float_term(values)
    if axis is None and len(term.shape) == 2 and not keepdims:
        return _of_matrix(_MATRIX_NORMS[order], values)
    # The order 0 counts entries, and a negative one is no norm: the typed norm is then undefined.
    power = None if is_infinite(order) and order > 0 else scalar(2 if order is None else order)
    if axis is None:
        return with_axis(wrapped(terms.norm(term, power)), values, axis, keepdims)
    rows = term if operator.index(axis) in (-1, len(term.shape) - 1) else terms.transpose(term)
    result = wrapped(built(rows.shape[:-1], lambda *k: terms.norm(at(rows, *k), power), rows))
    return with_axis(result, values, axis, keepdims)


def _norm(values: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    order: Any = ord.value if isinstance(ord, Symbol) and ord.value is not None else ord
    if is_symbolic(values):
        return _symbolic_norm(values, order, axis, keepdims)
    values = floating(values)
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
    if is_symbolic(matrix):
        return _of_matrix("det", matrix)
    if len(matrix := _square(matrix)) > DETERMINANT_LIMIT:
        return routine("determinant", matrix)[0]

    @functools.cache
    def minor(columns: tuple[int, ...]) -> Symbol:
        result = symbol(0 if columns else 1)
        for k, column in enumerate(columns):
            term = matrix[-len(columns), column] * minor(columns[:k] + columns[k + 1 :])
            result = result - term if k % 2 else result + term
        return result

    return minor(tuple(range(len(matrix))))


def _solve(matrix: Any, right: Any) -> Any:
    if is_symbolic(matrix, right):
        return NUMPY["dot"](_of_matrix("inverse", matrix), right)
    matrix, right = _square(matrix), numbers(right)
    if len(matrix) > DETERMINANT_LIMIT and right.ndim <= 2:
        both = np.column_stack([matrix, right])
        return routine("linear system", both, right.size).reshape(right.shape)

    def cofactor(i: int, j: int) -> Symbol:
        return (-1) ** (i + j) * determinant(np.delete(np.delete(matrix, i, 0), j, 1))

    adjugate = [[cofactor(j, i) for j in range(len(matrix))] for i in range(len(matrix))]
    return array(adjugate) @ right / determinant(matrix)


def _inverse(matrix: Any) -> Any:
    if is_symbolic(matrix):
        return _of_matrix("inverse", matrix)
    return _solve(matrix, np.eye(len(matrix), dtype=int))


def _matrix_power(matrix: Any, power: Any) -> Any:
    base = matrix if (power := operator.index(power)) >= 0 else _inverse(matrix)
    if is_symbolic(matrix):
        require(len({*float_term(matrix).shape}) == 1, "a matrix is not square")
        return functools.reduce(product, [base] * abs(power))
    if power == 1:
        return matrix  # as NumPy does, without a copy
    return array(np.linalg.matrix_power(_square(base, numbers), abs(power)))


def _singular_values(matrix: Any) -> Any:
    if is_symbolic(matrix):
        top, whole = (terms.of_matrix(op, float_term(matrix)) for op in ("operator", "nuclear"))
        return Spectrum({0: top, "maximum": top, "sum": whole})
    rows, columns = np.shape(matrix)
    if min(rows, columns) == 1:
        return array([_norm(matrix)])
    if (rows, columns) == (2, 2):
        (a, b), (c, d) = numbers(matrix)
        turn, flip = _norm([a + d, b - c]), _norm([a - d, b + c])
        return array([turn + flip, abs(turn - flip)]) / 2
    return routine("singular values", matrix, min(rows, columns))


def _svd(matrix: Any, *, compute_uv: bool = True) -> Any:
    require(not compute_uv, "it needs singular vectors")
    return _singular_values(matrix)


def eigenvalues(matrix: Any) -> Any:
    """Those of the symmetric matrix that has this lower triangle, in ascending order."""
    if is_symbolic(matrix):
        term = float_term(matrix)
        top, bottom, trace = (terms.of_matrix(op, term) for op in ("eigmax", "eigmin", "trace"))
        require(symbolic().normal.is_symmetric(term), "a matrix may not be symmetric")
        return Spectrum({-1: top, "maximum": top, 0: bottom, "minimum": bottom, "sum": trace})
    matrix = _square(matrix)
    if len(matrix) == 2:
        (a, _), (b, d) = matrix
        spread = _norm([a - d, 2 * b])
        return array([a + d - spread, a + d + spread]) / 2
    if len(matrix) == 1:
        return matrix[0]
    return routine("eigenvalues", matrix, len(matrix))


def _on_stacks(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let the first argument be a stack of matrices. A second is a vector or a stack as long."""

    def call(matrices: Any, *others: Any) -> Any:
        if is_symbolic(matrices, *others) or np.ndim(matrices) <= 2:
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
