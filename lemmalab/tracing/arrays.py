"""NumPy's functions of whole arrays, on arrays of symbols."""

import contextlib
import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab.tracing.enclosures import ENCLOSED
from lemmalab.tracing.graph import Opaque, Untraceable, current
from lemmalab.tracing.scalars import Table, exp, is_close, log, maximum, minimum, sqrt, where
from lemmalab.tracing.symbols import (
    FLOAT,
    Condition,
    Symbol,
    array,
    condition,
    entrywise,
    floating,
    has_floats,
    symbol,
    typed,
)
from lemmalab.tracing.writes import converted

ENTRY_LIMIT = 10_000


def opaque(name: str, function: Callable[..., Any], values: Any, count: int) -> Any:
    """Return `count` numbers that no prover knows, though `ENCLOSED` may have them in balls.

    `function` maps a batch of arrays like `values` to `count` numbers for each.
    """
    graph, values = current(), array(values)
    floats = functools.partial(_on_finite_rows, function, values.shape, count)
    balls = functools.partial(ENCLOSED[name], values.shape) if name in ENCLOSED else None
    graph.opaque.append(Opaque(name, floats, balls))
    arguments = tuple(each.node for each in values.flat)
    whole = graph.add("opaque", arguments, Fraction(len(graph.opaque) - 1))
    return floating([Symbol(graph.add("item", (whole,), Fraction(k))) for k in range(count)])


def _on_finite_rows(function: Callable[..., Any], shape: Any, count: int, *columns: Any) -> Any:
    rows = np.stack(np.broadcast_arrays(*map(np.atleast_1d, columns)), -1)
    finite, result = np.isfinite(rows).all(axis=1), np.full((len(rows), count), np.nan)
    with contextlib.suppress(np.linalg.LinAlgError):
        result[finite] = function(rows[finite].reshape(-1, *shape)).reshape(-1, count)
    return result


def numbers(values: Any) -> Any:
    """Read truth values as 0 and 1."""
    return array(entrywise(lambda each: typed(each, each.form), array(values)))


def _reduction(function: Callable[[list[Symbol]], Any]) -> Callable[..., Any]:
    def reduce(values: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        values = array(values)
        axes = range(values.ndim) if axis is None else np.ravel(axis).tolist()
        axes = [operator.index(each) % values.ndim for each in axes]
        moved = np.moveaxis(values, axes, range(-len(axes), 0))
        kept = moved.shape[: moved.ndim - len(axes)]
        rows = moved.reshape(math.prod(kept), -1 if values.size else 0)
        result = array([function(list(row)) for row in rows]).reshape(kept)
        return np.expand_dims(result, tuple(axes)) if keepdims else result[()]

    return reduce


def _total(row: list[Symbol]) -> Symbol:
    return sum(row, symbol(0))


total = _reduction(_total)
mean = _reduction(lambda row: _total(row) / len(row))
largest = _reduction(lambda row: functools.reduce(maximum, row))
smallest = _reduction(lambda row: functools.reduce(minimum, row))


def _all(row: list[Any]) -> Condition:
    return functools.reduce(operator.and_, map(condition, row), Condition("given", True))


def _variance(values: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    def of(row: list[Symbol]) -> Symbol:
        centre = _total(row) / len(row)
        return _total([(each - centre) ** 2 for each in row]) / max(len(row) - ddof, 0)

    return _reduction(of)(values, axis, keepdims=keepdims)


def _sorted(row: Any) -> list[Symbol]:
    """Sort by minima and maxima, which needs no branch."""
    row = list(row)
    for end in range(1, len(row)):
        for at in range(end, 0, -1):
            row[at - 1], row[at] = minimum(row[at - 1], row[at]), maximum(row[at - 1], row[at])
    return row


def sort(values: Any, axis: int = -1) -> Any:
    result = array(values)
    result[...] = np.apply_along_axis(lambda row: array(_sorted(row)), axis, result)
    return result


def _place_of_extreme(is_beyond: Callable[..., Any], values: Any) -> int:
    """Find the first extreme entry, by branching."""
    row, best = array(values).ravel(), 0
    for place in range(1, len(row)):
        best = place if is_beyond(row[place], row[best]) else best
    return best


def _average(values: Any, *, weights: Any = None) -> Any:
    if weights is None:
        return mean(values)
    if np.shape(weights) != np.shape(values):
        raise Untraceable("it averages with weights of another shape")
    return total(array(values) * array(weights)) / total(weights)


def _median(row: list[Symbol]) -> Symbol:
    row, half = _sorted(row), len(row) // 2
    return row[half] if len(row) % 2 else (row[half - 1] + row[half]) / 2


def _clip(values: Any, min: Any = None, max: Any = None) -> Any:
    values = array(values)[()] if min is None else entrywise(maximum, values, min)
    return values if max is None else entrywise(minimum, values, max)


def _real_type(dtype: Any) -> None:
    if not any(dtype is each for each in (None, float, np.float64)):
        raise Untraceable("it asks for a type of number other than float64")


def _copy(values: Any, dtype: Any = None) -> Any:
    _real_type(dtype)
    return array(values) if dtype is None else floating(values)


def _as_array(values: Any, dtype: Any = None) -> Any:
    copy = _copy(values, dtype)
    if not isinstance(values, np.ndarray):
        return copy
    if dtype is None or has_floats(values):
        return values
    # Whether NumPy makes a copy hangs on a type that is not certain, so neither may change.
    for each in (copy, values, values.base):
        if isinstance(each, np.ndarray):
            each.flags.writeable = False
    return copy


def _like(like: Any, value: Any, dtype: Any = None) -> Any:
    filled = _full(np.shape(like), value, dtype)
    return filled if dtype else converted(filled, array(like))


def _full(shape: Any, value: Any, dtype: Any = None) -> Any:
    sizes = [operator.index(size) for size in (shape if np.ndim(shape) else [shape])]
    _require_few(math.prod(sizes))
    return _copy(np.broadcast_to(array(value), sizes), dtype)


def _require_few(count: int) -> int:
    if count > ENTRY_LIMIT:
        raise Untraceable(f"it makes an array of more than {ENTRY_LIMIT:,} entries")
    return count


def _arange(*ends: Any, dtype: Any = None) -> Any:
    _real_type(dtype)
    whole = range(*ends)
    _require_few(len(whole))
    is_float = dtype or any(isinstance(end, Symbol) and end.form == FLOAT for end in ends)
    return (floating if is_float else array)(list(whole))


def _linspace(start: Any, stop: Any, num: Any = 50, endpoint: bool = True) -> Any:
    count = _require_few(operator.index(num))
    step = (symbol(stop) - start) / max(count - bool(endpoint), 1)
    return array([step * k + start for k in range(count)])


def _eye(rows: Any, columns: Any = None, k: Any = 0, dtype: Any = None) -> Any:
    _real_type(None if dtype is object else dtype)
    rows, columns = operator.index(rows), operator.index(rows if columns is None else columns)
    _require_few(rows * columns)
    return floating(np.eye(rows, columns, operator.index(k), dtype=int))


def _as_it_is(name: str, arrays: int, convert: Callable[[Any], Any]) -> Callable[..., Any]:
    """NumPy's own function serves. Its first `arrays` arguments hold numbers."""

    def call(*arguments: Any, **options: Any) -> Any:
        if {"dtype", "out"} & set(options):
            raise Untraceable(f"it gives {name} a dtype or an array to fill")
        data = [each if isinstance(each, str) else convert(each) for each in arguments[:arrays]]
        result = getattr(np, name)(*data, *arguments[arrays:], **options)
        if isinstance(result, np.ndarray) and not all(isinstance(e, Symbol) for e in result.flat):
            return array(result)
        return result

    return call


def _no_truths(values: Any) -> Any:
    copy = array(values)
    if any(isinstance(each, Condition) for each in copy.flat):
        raise Untraceable("it does linear algebra on truth values")
    # The result of `einsum` may be a view, through which the lemma then writes.
    return values if isinstance(values, np.ndarray) and has_floats(values) else copy


def _einsum(*arguments: Any, **options: Any) -> Any:
    result = _as_it_is("einsum", 32, _no_truths)(*arguments, **options)
    if len(arguments) == 2 and isinstance(result, np.ndarray) and not has_floats(result):
        raise Untraceable("it takes a view of integers with einsum")
    return result


def _all_close(a: Any, b: Any, *tolerances: Any, **named: Any) -> Any:
    return _all(array(_close(a, b, *tolerances, **named)).ravel().tolist())


def _close(a: Any, b: Any, *tolerances: Any, **named: Any) -> Any:
    return entrywise(lambda x, y: is_close(x, y, *tolerances, **named), a, b)


def _array_equal(a: Any, b: Any) -> Any:
    if np.shape(a) != np.shape(b):
        return False
    return _all([x == y for x, y in zip(array(a).flat, array(b).flat, strict=True)])


_MOVING = "reshape ravel transpose squeeze expand_dims swapaxes moveaxis flip roll diag diagonal"
_MOVING += " triu tril atleast_1d atleast_2d broadcast_to"
_JOINING = "concatenate stack vstack hstack column_stack"

NUMPY: Table = {
    **{name: _as_it_is(name, 1, _as_array) for name in _MOVING.split()},
    **{name: _as_it_is(name, 1, lambda parts: [*map(array, parts)]) for name in _JOINING.split()},
    **{name: _as_it_is(name, 1, numbers) for name in ("cumsum", "cumprod", "trace")},
    **{name: _as_it_is(name, 1, _no_truths) for name in ("diff", "tile", "repeat", "delete")},
    **{
        name: _as_it_is(name, 2, _no_truths)
        for name in (
            "dot",
            "vdot",
            "inner",
            "outer",
            "matmul",
            "kron",
            "cross",
            "append",
            "tensordot",
        )
    },
    **{"einsum": _einsum, "isclose": _close, "allclose": _all_close, "array_equal": _array_equal},
    **{"array": _copy, "copy": array, "asarray": _as_array, "full": _full},
    **{"arange": _arange, "linspace": _linspace, "eye": _eye, "identity": _eye},
    **{"shape": np.shape, "ndim": np.ndim, "size": np.size, "errstate": np.errstate},
    **{"sum": total, "mean": mean, "var": _variance, "sort": sort, "clip": _clip},
    **{"max": largest, "amax": largest, "min": smallest, "amin": smallest},
    "zeros": lambda shape, dtype=None: _full(shape, 0, dtype or float),
    "ones": lambda shape, dtype=None: _full(shape, 1, dtype or float),
    "zeros_like": lambda like, dtype=None: _like(like, 0, dtype),
    "ones_like": lambda like, dtype=None: _like(like, 1, dtype),
    "full_like": _like,
    "float64": lambda values: _as_array(values, float) if np.ndim(values) else typed(values, FLOAT),
    "prod": _reduction(lambda row: math.prod(row, start=symbol(1))),
    "ptp": lambda values, axis=None: largest(values, axis) - smallest(values, axis),
    "argmax": functools.partial(_place_of_extreme, operator.gt),
    "argmin": functools.partial(_place_of_extreme, operator.lt),
    "average": _average,
    "polyval": lambda row, x: functools.reduce(lambda y, c: y * array(x) + c, array(row), 0),
    "std": lambda *values, **options: entrywise(sqrt, _variance(*values, **options)),
    "median": _reduction(_median),
    "all": _reduction(_all),
    "any": _reduction(lambda row: ~_all([~condition(each) for each in row])),
    "count_nonzero": _reduction(lambda row: _total([*map(condition, row)])),
    "where": lambda test, yes, no: array(entrywise(where, test, yes, no))[()],
}
SPECIAL: Table = {
    "logsumexp": _reduction(lambda row: log(_total([*map(exp, row)]))),
    "softmax": lambda values: entrywise(exp, values) / total(entrywise(exp, values)),
}
