"""NumPy's functions that make, convert and rearrange arrays, on arrays of either kind."""

import copy
import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from lemmalab.statements import terms
from lemmalab.statements.terms import Shape, Term, over
from lemmalab.tracing.arrays import (
    ONE,
    Counting,
    Mask,
    Symbolic,
    at,
    built,
    entrywise,
    index,
    is_symbolic,
    product,
    scalar,
    size,
    symbolic,
    term_of,
    wrapped,
)
from lemmalab.tracing.reductions import as_array, every, float_term, numbers
from lemmalab.tracing.scalars import Table, is_close, maximum, minimum, rounded, special, where
from lemmalab.tracing.symbols import (
    FLOAT,
    Abstract,
    Condition,
    Symbol,
    array,
    floating,
    has_floats,
    symbol,
    typed,
)
from lemmalab.tracing.traces import current, require
from lemmalab.tracing.writes import converted

ENTRY_LIMIT = 10_000


class Narrow(Abstract):
    """Numbers that were cast to a narrow float. Arithmetic would round again, so it is refused."""

    def __init__(self, kind: str, values: Any) -> None:
        self.refusal = f"it computes in {kind}, which rounds early"
        self.values = entrywise(functools.partial(special, kind), array(widened(values))[()])

    def __getitem__(self, key: Any) -> "Narrow":
        part = copy.copy(self)
        part.values = self.values[key]
        return part

    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = __matmul__ = Abstract.__bool__
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rpow__ = __rmatmul__ = Abstract.__bool__


def widened(values: Any) -> Any:
    return values.values if isinstance(values, Narrow) else values


def _is_float(dtype: Any) -> bool:
    """Say whether floats are asked for, as against whatever type comes about."""
    require(dtype is None or np.dtype(dtype) == float, "it asks for a type other than float64")
    return dtype is not None


def _copy(values: Any, dtype: Any = None) -> Any:
    if dtype is not None and np.dtype(dtype).name in ("float32", "float16"):
        return Narrow(np.dtype(dtype).name, values)
    values = widened(values) if _is_float(dtype) else values
    if is_symbolic(values):
        return wrapped(float_term(values))
    return array(values) if dtype is None else floating(values)


def _as_array(values: Any, dtype: Any = None) -> Any:
    new = _copy(values, dtype)
    if not isinstance(values, np.ndarray) or isinstance(new, Narrow):
        return new
    if dtype is None or has_floats(values):
        return values
    # Whether NumPy makes a copy hangs on a type that is not certain, so neither may change.
    for each in (new, values, values.base):
        if isinstance(each, np.ndarray):
            each.flags.writeable = False
    return new


def _lengths(sizes: Any) -> Shape | None:
    """Return the sizes as terms, if one of them stays a symbol."""
    is_open = any(isinstance(each, Symbol) and each.value is None for each in sizes)
    is_kept = is_open and isinstance(current(), Symbolic)
    return tuple(size(scalar(each)) for each in sizes) if is_kept else None


def _require_few(count: int) -> int:
    require(count <= ENTRY_LIMIT, f"it makes an array of more than {ENTRY_LIMIT:,} entries")
    return count


def _full(shape: Any, value: Any, dtype: Any = None) -> Any:
    sizes = shape if np.ndim(shape) else [shape]
    if lengths := _lengths(sizes):
        require(_is_float(dtype) or symbol(value).form == FLOAT, "it makes an array of integers")
        return wrapped(built(lengths, lambda *_: scalar(value)))
    _require_few(math.prod(sizes := [*map(operator.index, sizes)]))
    return _copy(np.broadcast_to(array(value), sizes), dtype)


def _like(like: Any, value: Any, dtype: Any = None) -> Any:
    if is_symbolic(like):
        return _full(as_array(like).shape, value, dtype or float)
    filled = _full(np.shape(like), value, dtype)
    return filled if dtype else converted(filled, array(like))


def _arange(*ends: Any, dtype: Any = None) -> Any:
    is_float = _is_float(dtype) or any(isinstance(e, Symbol) and e.form == FLOAT for e in ends)
    if not _lengths(ends):
        _require_few(len(whole := range(*ends)))
        return (floating if is_float else array)(list(whole))
    start, stop = (0, *ends)[-2:] if len(ends) < 3 else ()
    first, length = operator.index(start), size(scalar(stop) - operator.index(start))
    is_short = length.free <= symbolic().sizes and length.op in ("var", "add", "sub")
    require(is_short and abs(first) < 1000, "it counts beyond a dimension")
    return Counting(built((length,), lambda k: k + (first - 1) if first != 1 else k), 200_000)


def _linspace(start: Any, stop: Any, num: Any = 50, endpoint: bool = True) -> Any:
    count = _require_few(operator.index(num))
    step = (symbol(stop) - start) / max(count - bool(endpoint), 1)
    return array([step * k + start for k in range(count)])


def _eye(rows: Any, columns: Any = None, k: Any = 0, dtype: Any = None) -> Any:
    _is_float(None if dtype is object else dtype)
    sizes = rows, rows if columns is None else columns
    if not k and (lengths := _lengths(sizes)):
        return wrapped(built(lengths, lambda i, j: at(terms.identity(lengths[0]), i, j)))
    rows, columns = map(operator.index, sizes)
    _require_few(rows * columns)
    return floating(np.eye(rows, columns, operator.index(k), dtype=int))


def _clip(values: Any, min: Any = None, max: Any = None) -> Any:
    values = _copy(values)[()] if min is None else entrywise(maximum, values, min)
    return values if max is None else entrywise(minimum, values, max)


def _where(test: Any, yes: Any, no: Any) -> Any:
    chosen = entrywise(where, test, yes, no)
    return chosen if is_symbolic(test, yes, no) else array(chosen)[()]


def _close(a: Any, b: Any, *tolerances: Any, **named: Any) -> Any:
    return entrywise(lambda x, y: is_close(x, y, *tolerances, **named), a, b)


def _array_equal(a: Any, b: Any) -> Any:
    """NumPy does not broadcast here: an array never equals a number."""
    if is_symbolic(a, b):
        left, right = term_of(a), term_of(b)
        require(left.shape == right.shape, "it compares arrays of different shapes")
        return Mask("==", left, right + 0 * left).all()
    return np.shape(a) == np.shape(b) and every(entrywise(operator.eq, array(a), array(b)))


def _no_truths(values: Any) -> Any:
    new = array(values)
    has_truths = any(isinstance(each, Condition) for each in new.flat)
    require(not has_truths, "it does linear algebra on truth values")
    # The result of `einsum` may be a view, through which the lemma then writes.
    return values if isinstance(values, np.ndarray) and has_floats(values) else new


def _vectors(left: Any, right: Any) -> Any:
    require(len(term_of(left).shape) == len(term_of(right).shape) == 1, "it needs two vectors")
    return product(left, right)


def _dot(left: Any, right: Any) -> Any:
    require(len(term_of(left).shape) < 3, "it multiplies a stack of matrices with dot")
    return product(left, right)


def _diagonal(values: Any) -> Any:
    term = float_term(values)
    if len(term.shape) == 1:
        unit = terms.identity(term.shape[0])
        return wrapped(built(unit.shape, lambda i, j: at(unit, i, j) * at(term, i), term))
    [length] = {*term.shape}
    return wrapped(built((length,), lambda i: at(term, i, i), term))


def _einsum(pattern: str, *arrays: Any) -> Any:
    given, wanted = pattern.replace(" ", "").split("->")
    parts = [*zip(given.split(","), map(float_term, arrays), strict=True)]
    axes = {(letter, n) for word, term in parts for letter, n in zip(word, term.shape, strict=True)}
    lengths, around = dict(sorted(axes, key=lambda axis: axis[0])), [term for _, term in parts]
    require(len(lengths) == len(axes) and len({*wanted}) == len(wanted), "its sizes do not match")

    def make(*outer: Term) -> Term:
        places = dict(zip(wanted, outer, strict=True))
        for letter in (summed := [each for each in lengths if each not in wanted]):
            places[letter] = index(*around, *places.values())
        factors = (at(term, *map(places.__getitem__, word)) for word, term in parts)
        body = functools.reduce(operator.mul, factors)
        for letter in summed:
            body = over("sum", places[letter], ONE, lengths[letter], body)
        return body

    return wrapped(built(tuple(lengths[letter] for letter in wanted), make, *around))


_AS_TERMS: Table = {
    **{"dot": _dot, "matmul": product, "inner": _vectors, "vdot": _vectors},
    **{"diag": _diagonal, "einsum": _einsum, "stack": _copy},
    "transpose": lambda x: x if x.ndim == 1 else wrapped(terms.transpose(float_term(x))),
    "trace": lambda matrix: wrapped(terms.of_matrix("trace", float_term(matrix))),
    "outer": lambda left, right: wrapped(terms.outer(float_term(left), float_term(right))),
    "diff": lambda values: values[..., 1:] - values[..., :-1],
}


def _own(names: str, count: int, convert: Callable[[Any], Any]) -> Table:
    """NumPy's own functions serve for known entries. The first `count` arguments hold numbers."""

    def call(name: str, *arguments: Any, **options: Any) -> Any:
        if name in _AS_TERMS and is_symbolic(*arguments):
            return _AS_TERMS[name](*arguments, **options)
        require(not {"dtype", "out"} & set(options), f"it gives {name} a dtype or an array to fill")
        data = [each if isinstance(each, str) else convert(each) for each in arguments[:count]]
        require(not is_symbolic(*data), f"it calls {name} on an array of unknown size")
        result = getattr(np, name)(*data, *arguments[count:], **options)
        if not isinstance(result, np.ndarray):
            return result
        is_view = name == "einsum" and len(arguments) == 2
        require(not is_view or has_floats(result), "it takes a view of integers with einsum")
        return result if all(isinstance(each, Symbol) for each in result.flat) else array(result)

    return {name: functools.partial(call, name) for name in names.split()}


NUMPY: Table = {
    **_own("reshape ravel transpose squeeze expand_dims swapaxes moveaxis flip roll", 1, _as_array),
    **_own("diag diagonal triu tril atleast_1d atleast_2d broadcast_to", 1, _as_array),
    **_own("concatenate stack vstack hstack column_stack", 1, lambda parts: [*map(array, parts)]),
    **_own("trace", 1, numbers),
    **_own("diff tile repeat delete", 1, _no_truths),
    **_own("dot vdot inner outer matmul kron cross append tensordot", 2, _no_truths),
    **_own("einsum", 32, _no_truths),
    **{"isclose": _close, "array_equal": _array_equal, "clip": _clip, "where": _where},
    **{"array": _copy, "asarray": _as_array, "full": _full, "full_like": _like},
    **{"arange": _arange, "linspace": _linspace, "eye": _eye, "identity": _eye},
    **{"shape": np.shape, "ndim": np.ndim, "size": np.size, "errstate": np.errstate},
    **{name: functools.partial(Narrow, name) for name in ("float32", "float16")},
    "copy": lambda values: _copy(values),
    **dict.fromkeys(
        ("round", "around", "rint"),
        lambda x, decimals=0: entrywise(rounded, _copy(x)[()], decimals),
    ),
    "allclose": lambda *given, **named: every(_close(*given, **named)),
    "zeros": lambda shape, dtype=None: _full(shape, 0, dtype or float),
    "ones": lambda shape, dtype=None: _full(shape, 1, dtype or float),
    "zeros_like": lambda like, dtype=None: _like(like, 0, dtype),
    "ones_like": lambda like, dtype=None: _like(like, 1, dtype),
    "float64": lambda x: _as_array(x, float) if np.ndim(x := widened(x)) else typed(x, FLOAT),
    "polyval": lambda row, x: functools.reduce(lambda y, c: y * array(x) + c, array(row), 0),
}
