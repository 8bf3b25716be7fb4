"""NumPy's sums, means, extremes and sorts, on arrays of either kind."""

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from lemmalab.statements.terms import Term, over
from lemmalab.tracing.arrays import (
    ONE,
    Array,
    Counting,
    Mask,
    at,
    built,
    entrywise,
    folded,
    index,
    is_symbolic,
    product,
    term_of,
    wrapped,
)
from lemmalab.tracing.scalars import Table, exp, log, maximum, minimum, sqrt
from lemmalab.tracing.symbols import Abstract, Condition, Symbol, array, condition, symbol, typed
from lemmalab.tracing.traces import require


class Spectrum(Abstract):
    """Eigenvalues or singular values, of which only the extremes and the sum are known."""

    def __init__(self, known: dict[Any, Term]) -> None:
        self.known = known

    def __getitem__(self, key: Any) -> Any:
        is_known = type(key) in (int, str) and key in self.known
        require(is_known, "it needs more of a spectrum than its ends")
        return wrapped(self.known[key])


def float_term(values: Any) -> Term:
    require(not isinstance(values, Counting), "it computes with an array of integers")
    return term_of(values)


def as_array(values: Any) -> Any:
    return Array(float_term(values)) if is_symbolic(values) else array(values)


def numbers(values: Any) -> Any:
    """Read truth values as 0 and 1."""
    return array(entrywise(lambda each: typed(each, each.form), array(values)))


def with_axis(result: Any, values: Any, axis: Any, keepdims: bool) -> Any:
    """Put back the axis that a reduction of a symbolic array has removed, if it is to be kept."""
    if not keepdims:
        return result
    before = range(len(term_of(values).shape))[operator.index(axis)]
    return Array(term_of(result))[(*[slice(None)] * before, None)]


def _reduction(function: Callable[[list[Any]], Any], op: str = "") -> Callable[..., Any]:
    """`function` takes a row of known entries, and `op` is the same as a term, if it is one."""

    def reduce(values: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        if isinstance(values, Spectrum | Mask) and axis is None and not keepdims:
            return values.all() if isinstance(values, Mask) and op == "all" else values[op]  # type: ignore[index]
        if op and is_symbolic(values):
            return with_axis(wrapped(folded(op, float_term(values), axis)), values, axis, keepdims)
        values = array(values)
        if axis is None and not keepdims:
            return array(function(list(values.flat)))[()]
        axes = [each % values.ndim for each in _axes(values, axis)]
        moved = np.moveaxis(values, axes, range(-len(axes), 0))
        kept = moved.shape[: moved.ndim - len(axes)]
        rows = moved.reshape(math.prod(kept), -1 if values.size else 0)
        result = array([function(list(row)) for row in rows]).reshape(kept)
        return np.expand_dims(result, tuple(axes)) if keepdims else result[()]

    return reduce


def _axes(values: Any, axis: Any) -> list[int]:
    return [*map(operator.index, range(values.ndim) if axis is None else np.ravel(axis))]


def _all(row: list[Any]) -> Condition:
    return functools.reduce(operator.and_, map(condition, row), Condition("given", True))


total = _reduction(lambda row: sum(row, symbol(0)), "sum")
largest = _reduction(lambda row: functools.reduce(maximum, row), "maximum")
smallest = _reduction(lambda row: functools.reduce(minimum, row), "minimum")
every = _reduction(_all, "all")


def _count(values: Any, axis: Any) -> Symbol:
    return symbol(math.prod(values.shape[each] for each in _axes(values, axis)))


def _mean(values: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return total(values, axis, keepdims=keepdims) / _count(as_array(values), axis)


def _variance(values: Any, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False) -> Any:
    values = as_array(values)
    squares = (values - _mean(values, axis, keepdims=axis is not None)) ** 2
    return total(squares, axis, keepdims=keepdims) / maximum(_count(values, axis) - ddof, 0)


def _average(values: Any, *, weights: Any = None) -> Any:
    if weights is None:
        return _mean(values)
    values, weights = as_array(values), as_array(weights)
    require(values.ndim == weights.ndim, "it averages with weights of another shape")
    if is_symbolic(values, weights):
        require(values.ndim == 1, "it averages a matrix")
        return product(values, weights) / total(weights)
    require(values.shape == weights.shape, "it averages with weights of another shape")
    return total(values * weights) / total(weights)


def _cumulative(op: str, function: Any, values: Any, axis: Any = None) -> Any:
    if not is_symbolic(values):
        return function(numbers(values), axis)
    [length], inner = (term := float_term(values)).shape, index(term)
    return wrapped(
        built((length,), lambda k: over(op, inner, ONE, k, at(term, inner)), term, inner)
    )


def _sorted(row: Any) -> list[Symbol]:
    """Sort by minima and maxima, which needs no branch."""
    row = list(row)
    for end in range(1, len(row)):
        for k in range(end, 0, -1):
            row[k - 1], row[k] = minimum(row[k - 1], row[k]), maximum(row[k - 1], row[k])
    return row


def sort(values: Any, axis: int = -1) -> Any:
    result = array(values)
    result[...] = np.apply_along_axis(lambda row: array(_sorted(row)), axis, result)
    return result


def _median(row: list[Symbol]) -> Symbol:
    row, half = _sorted(row), len(row) // 2
    return row[half] if len(row) % 2 else (row[half - 1] + row[half]) / 2


def _place_of_extreme(is_beyond: Callable[..., Any], values: Any) -> int:
    """Find the first extreme entry, by branching."""
    row, best = array(values).ravel(), 0
    for place in range(1, len(row)):
        best = place if is_beyond(row[place], row[best]) else best
    return best


NUMPY: Table = {
    **{"sum": total, "mean": _mean, "var": _variance, "average": _average, "sort": sort},
    **{"max": largest, "amax": largest, "min": smallest, "amin": smallest, "all": every},
    "prod": _reduction(lambda row: math.prod(row, start=symbol(1)), "product"),
    "cumsum": functools.partial(_cumulative, "sum", np.cumsum),
    "cumprod": functools.partial(_cumulative, "product", np.cumprod),
    "ptp": lambda values, axis=None: largest(values, axis) - smallest(values, axis),
    "argmax": functools.partial(_place_of_extreme, operator.gt),
    "argmin": functools.partial(_place_of_extreme, operator.lt),
    "std": lambda *values, **options: entrywise(sqrt, _variance(*values, **options)),
    "median": _reduction(_median),
    "any": _reduction(lambda row: ~_all([~condition(each) for each in row])),
    "count_nonzero": _reduction(lambda row: sum(map(condition, row), symbol(0))),
}
SPECIAL: Table = {
    "logsumexp": lambda x, *axis, **how: entrywise(log, total(entrywise(exp, x), *axis, **how)),
    "softmax": lambda values: entrywise(exp, values) / total(entrywise(exp, values)),
}
