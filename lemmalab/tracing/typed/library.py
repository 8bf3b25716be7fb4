"""NumPy's functions on arrays of symbolic shape. What is not listed here is not traced."""

import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from lemmalab.statements import terms
from lemmalab.statements.terms import Term, of_matrix, over
from lemmalab.tracing import scalars
from lemmalab.tracing.graph import Untraceable
from lemmalab.tracing.library import Traced
from lemmalab.tracing.symbols import Abstract, Symbol, is_infinite, symbol
from lemmalab.tracing.typed.arrays import (
    ONE,
    Array,
    Counting,
    Mask,
    Unknown,
    at,
    built,
    folded,
    mapped,
    product,
    term_of,
    wrapped,
)
from lemmalab.tracing.typed.graph import graph, index, require, scalar, size

Table = dict[str, Callable[..., Any]]


class Order(NamedTuple):
    """What `loewner` returns."""

    left: Any
    right: Any


class Spectrum(Unknown):
    """Eigenvalues or singular values, of which only the extremes and the sum are known."""

    def __init__(self, known: dict[Any, Term]) -> None:
        self.known = known

    def __getitem__(self, key: Any) -> Any:
        require(
            type(key) in (int, str) and key in self.known,
            "it needs more of a spectrum than its ends",
        )
        return wrapped(self.known[key])

    def attribute(self, name: str) -> Any:
        return Traced(lambda: self[name])


def _floats(values: Any) -> Term:
    require(not isinstance(values, Counting), "it computes with an array of integers")
    return term_of(values)


def _reduction(op: str) -> Callable[..., Any]:
    def reduced(values: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        if isinstance(values, Spectrum) and axis is None and not keepdims:
            return values[{"maximum": "max", "minimum": "min"}.get(op, op)]
        return _kept(wrapped(folded(op, _floats(values), axis)), values, axis, keepdims)

    return reduced


def _kept(result: Any, values: Any, axis: Any, keepdims: bool) -> Any:
    if not keepdims:
        return result
    before = range(len(term_of(values).shape))[operator.index(axis)]
    return Array(term_of(result))[(*[slice(None)] * before, None)]


_sum, _max, _min = map(_reduction, ("sum", "maximum", "minimum"))


def _count(values: Any, axis: Any) -> Any:
    shape = Array(term_of(values)).shape
    return math.prod(shape) if axis is None else shape[operator.index(axis)]


def _mean(values: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _sum(values, axis, keepdims=keepdims) / symbol(_count(values, axis))


def _variance(values: Any, *, ddof: Any = 0) -> Any:
    return _sum((values - _mean(values)) ** 2) / scalars.maximum(
        _count(values, None) - symbol(ddof), 0
    )


def _cumulative(op: str, values: Any) -> Any:
    [length], inner = (term := _floats(values)).shape, index(term)
    return wrapped(
        built((length,), lambda k: over(op, inner, ONE, k, at(term, inner)), term, inner)
    )


def _norm(values: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    term = _floats(values)
    order: Any = ord.value if isinstance(ord, Symbol) and ord.value is not None else ord
    if axis is None and len(term.shape) == 2 and not keepdims:
        op = {None: "frobenius", "fro": "frobenius", "nuc": "nuclear", 2: "operator"}[order]
        return wrapped(of_matrix(op, term))
    # The order 0 counts entries, and a negative one is no norm: the typed norm is then undefined.
    power = None if is_infinite(order) and order > 0 else scalar(2 if order is None else order)
    if axis is None:
        require(not keepdims, "it keeps the axes of a norm")
        return wrapped(terms.norm(term, power))
    rows = (
        term
        if range(len(term.shape))[operator.index(axis)] == len(term.shape) - 1
        else terms.transpose(term)
    )
    result = wrapped(built(rows.shape[:-1], lambda *k: terms.norm(at(rows, *k), power), rows))
    return _kept(result, values, axis, keepdims)


def _eigenvalues(matrix: Any) -> Spectrum:
    """NumPy reads one triangle, so the matrix must be symmetric by its form."""
    top, bottom, trace = (of_matrix(op, _floats(matrix)) for op in ("eigmax", "eigmin", "trace"))
    require(graph().normal.is_symmetric(term_of(matrix)), "a matrix may not be symmetric")
    return Spectrum({-1: top, "max": top, 0: bottom, "min": bottom, "sum": trace})


def _singular_values(matrix: Any) -> Spectrum:
    top, total = (of_matrix(op, _floats(matrix)) for op in ("operator", "nuclear"))
    return Spectrum({0: top, "max": top, "sum": total})


def _of_matrix(op: str) -> Callable[[Any], Any]:
    return lambda matrix: wrapped(of_matrix(op, _floats(matrix)))


def _power(matrix: Any, exponent: Any) -> Any:
    base = matrix if operator.index(exponent) > 0 else _of_matrix("inverse")(matrix)
    require(term_of(matrix).shape[0] == term_of(matrix).shape[1], "a matrix is not square")
    return reduce(product, [base] * abs(operator.index(exponent)))


def _log_determinant(matrix: Any) -> tuple[Any, Any]:
    det = _of_matrix("det")(matrix)
    return scalars.sign(det), scalars.log(abs(det))


def _transposed(values: Any) -> Any:
    term = _floats(values)
    return values if len(term.shape) == 1 else wrapped(terms.transpose(term))


def _diagonal(values: Any) -> Any:
    term = _floats(values)
    if len(term.shape) == 1:
        unit = terms.identity(term.shape[0])
        return wrapped(built(unit.shape, lambda i, j: at(unit, i, j) * at(term, i), term))
    [length] = {*term.shape}
    return wrapped(built((length,), lambda i: at(term, i, i), term))


def _vectors(left: Any, right: Any) -> Any:
    require(len(term_of(left).shape) == len(term_of(right).shape) == 1, "it needs two vectors")
    return product(left, right)


def _dot(left: Any, right: Any) -> Any:
    require(len(term_of(left).shape) < 3, "it multiplies a stack of matrices with dot")
    return product(left, right)


def _einsum(pattern: str, *arrays: Any) -> Any:
    given, wanted = pattern.replace(" ", "").split("->")
    parts = [*zip(given.split(","), map(_floats, arrays), strict=True)]
    axes = {(letter, n) for word, term in parts for letter, n in zip(word, term.shape, strict=True)}
    lengths, around = dict(sorted(axes, key=lambda axis: axis[0])), [term for _, term in parts]
    require(len(lengths) == len(axes) and len({*wanted}) == len(wanted), "its sizes do not match")

    def make(*outer: Term) -> Term:
        places = dict(zip(wanted, outer, strict=True))
        for letter in (each for each in lengths if each not in wanted):
            places[letter] = index(*around, *places.values())
        body = reduce(
            operator.mul, (at(term, *map(places.__getitem__, word)) for word, term in parts)
        )
        for letter in (each for each in lengths if each not in wanted):
            body = over("sum", places[letter], ONE, lengths[letter], body)
        return body

    return wrapped(built(tuple(lengths[letter] for letter in wanted), make, *around))


def _full(shape: Any, value: Any) -> Any:
    lengths = tuple(
        size(scalar(n)) for n in (shape if isinstance(shape, tuple | list) else [shape])
    )
    return wrapped(built(lengths, lambda *_: scalar(value)))


def _eye(rows: Any, columns: Any = None) -> Any:
    unit = terms.identity(size(scalar(rows)))
    shape = unit.shape[0], size(scalar(rows if columns is None else columns))
    return wrapped(built(shape, lambda i, j: at(unit, i, j)))


def _arange(*ends: Any) -> Any:
    start, stop = (0, *ends)[-2:] if len(ends) < 3 else ()
    first, length = operator.index(start), size(scalar(stop) - operator.index(start))
    is_short = all(name in graph().sizes for name in length.free) and length.op in (
        "var",
        "add",
        "sub",
    )
    require(is_short and abs(first) < 1000, "it counts beyond a dimension")
    return Counting(built((length,), lambda k: k + (first - 1) if first != 1 else k), 200_000)


def _clip(values: Any, min: Any = None, max: Any = None) -> Any:
    values = values if min is None else mapped(scalars.maximum, values, min)
    return values if max is None else mapped(scalars.minimum, values, max)


def _all(mask: Any) -> Any:
    require(isinstance(mask, Mask), "it takes numbers for truth values")
    return mask.all()


def _are_equal(left: Any, right: Any) -> Any:
    """NumPy does not broadcast here: an array never equals a number."""
    require(term_of(left).shape == term_of(right).shape, "it compares arrays of different shapes")
    return _all(Mask("==", term_of(left), term_of(right) + 0 * term_of(left)))


def _loewner(a: Any, b: Any, *, tolerance: Any = None) -> Order:
    return Order(a, b)


def _rows(function: Callable[..., Any]) -> Callable[[Any], Any]:
    """Python's own functions run along the first axis."""

    def call(values: Any) -> Any:
        require(function is _sum or len(term_of(values).shape) == 1, "it compares rows")
        return function(values, 0)

    return call


_BUILTINS: Table = {
    "len": lambda values: values.shape[0],
    **{"abs": abs, "all": _all},
    **{"sum": _rows(_sum), "max": _rows(_max), "min": _rows(_min)},
}
_METHODS: Table = {
    **{"sum": _sum, "max": _max, "min": _min, "prod": _reduction("product"), "mean": _mean},
    **{"cumsum": partial(_cumulative, "sum"), "cumprod": partial(_cumulative, "product")},
    **{
        "var": _variance,
        "std": lambda values, **options: scalars.sqrt(_variance(values, **options)),
    },
    **{"dot": _dot, "trace": _of_matrix("trace"), "transpose": _transposed},
    **{"clip": _clip, "all": _all, "copy": lambda values: values},
}
_ON_ARRAYS: Table = _METHODS | {
    **{"amax": _max, "amin": _min, "matmul": product, "inner": _vectors, "vdot": _vectors},
    **dict.fromkeys(("array", "asarray", "stack"), lambda values: wrapped(_floats(values))),
    **{"diag": _diagonal, "einsum": _einsum, "norm": _norm, "matrix_power": _power},
    **{"det": _of_matrix("det"), "inv": _of_matrix("inverse"), "slogdet": _log_determinant},
    **{"eigvalsh": _eigenvalues, "svdvals": _singular_values, "loewner": _loewner},
    "solve": lambda matrix, right: _dot(_of_matrix("inverse")(matrix), right),
    "outer": lambda left, right: wrapped(terms.outer(_floats(left), _floats(right))),
    "where": partial(mapped, scalars.where),
    "diff": lambda values: values[..., 1:] - values[..., :-1],
    "average": lambda values, *, weights: _vectors(values, weights) / _sum(weights),
    "array_equal": _are_equal,
    "zeros_like": lambda like: _full(Array(_floats(like)).shape, 0),
    "ones_like": lambda like: _full(Array(_floats(like)).shape, 1),
    "logsumexp": lambda values: scalars.log(_sum(mapped(scalars.exp, values))),
    "softmax": lambda values: mapped(scalars.exp, values) / _sum(mapped(scalars.exp, values)),
}
_OF_SIZES: Table = {
    **{"eye": _eye, "identity": _eye, "arange": _arange},
    **{"zeros": lambda shape: _full(shape, 0), "ones": lambda shape: _full(shape, 1)},
}
_TO_FLOATS = ("sqrt", "log", "log1p", "exp")


def versions(function: Any, known: Any, arguments: tuple[Any, ...], options: Any) -> Any:
    """Call a library's function, of which `known` is the version for arrays of fixed shape."""
    name = getattr(function, "__name__", "")
    given = [*arguments, *options.values()]
    flat = [part for each in given for part in (each if type(each) in (list, tuple) else [each])]
    if name in _OF_SIZES and any(isinstance(n, Symbol) and n.value is None for n in flat):
        return _OF_SIZES[name](*arguments, **options)
    if function is len and isinstance(arguments[0], list | tuple):
        return len(arguments[0])
    if not any(isinstance(each, Abstract) for each in flat):
        return known(*arguments, **options)
    if isinstance(function, np.ufunc) and name != "matmul" and not options:
        is_widened = name in _TO_FLOATS and isinstance(arguments[0], Counting)
        return mapped(known, *([Array(arguments[0].term)] if is_widened else arguments))
    if function.__module__ == "builtins":
        is_direct = name in _BUILTINS and len(arguments) == 1 and isinstance(arguments[0], Abstract)
        return (_BUILTINS[name] if is_direct else known)(*arguments, **options)
    if name not in _ON_ARRAYS or function.__module__.partition(".")[0] not in _LIBRARIES:
        raise Untraceable(f"it calls {name} on an array of unknown size")
    return _ON_ARRAYS[name](*arguments, **options)


_LIBRARIES = ("numpy", "scipy", "lemmalab")


def member(owner: Any, name: str) -> Any:
    """Return an attribute of an array."""
    if name in ("shape", "ndim", "size"):
        return {"shape": owner.shape, "ndim": len(owner.shape), "size": _count(owner, None)}[name]
    if name == "T":
        return _transposed(owner)
    require(name in _METHODS, f"it reads the attribute {name} of an array")
    return Traced(partial(_METHODS[name], owner))
