"""Terms in floats, with NumPy. Where a term is undefined its value is NaN or infinite.

A value may have axes before those of its term's shape, for a batch of instances. The index of a
sum is one more such axis, so a sum takes one step for all its terms.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from importlib import import_module
from typing import Any

import numpy as np

from lemmalab.evaluating import integrals, programs
from lemmalab.evaluating.programs import Values, compiled
from lemmalab.statements.terms import ENTRYWISE, INDEXED, Term, walk

MOST_AT_ONCE = 2**18
"""The terms of a sum are taken in pieces of about this many numbers."""

TESTS: dict[str, Callable[..., Any]] = {
    "<=": operator.le,
    "<": operator.lt,
    "==": operator.eq,
    "!=": operator.ne,
}


def special(name: str, *arguments: Any) -> Any:
    return getattr(import_module("scipy.special"), name)(*arguments)


def _floating(value: Any) -> Any:
    """Whole numbers would wrap in a power, and Python's floats raise where NumPy's give NaN."""
    if isinstance(value, (float, int, np.integer, Fraction)):
        return np.float64(value)
    return np.asarray(value, float) if isinstance(value, np.ndarray | list) else value


def _whole(value: Any) -> Any:
    """Return an integer, or an array of them if it differs within the batch."""
    if not value.ndim and float(value).is_integer():
        return int(value)
    if np.any(value % 1 != 0):
        raise ValueError(f"{value} counts or indexes, and is no whole number")
    return int(value.flat[0]) if value.size and np.ptp(value) == 0 else value.astype(int)


def _size(value: Any) -> int:
    if type(size := _whole(value)) is not int:
        raise ValueError("a size differs within a batch")
    return size


def _padded(value: Any, rank: int) -> Any:
    """Let a number go with each entry of an array that has `rank` axes."""
    return value[(..., *[None] * rank)]


def _where(test: Any, positive: Any, otherwise: Any) -> Any:
    return np.where(test > 0, positive, np.where(test <= 0, otherwise, np.nan))[()]


def _norm(vector: Any, order: Any = np.inf) -> Any:
    if np.ndim(order):
        return (abs(vector) ** order[..., None]).sum(-1) ** (1 / order)
    if order == 2:
        return np.sqrt(np.vecdot(vector, vector))
    return np.linalg.norm(vector, order, -1)


def _symmetric(matrix: Any) -> Any:
    return (matrix + matrix.mT) / 2


def _root(matrix: Any) -> Any:
    """Eigenvalues that rounding has pushed just below zero count as zero."""
    values, vectors = np.linalg.eigh(_symmetric(matrix))
    values = np.where(values > -1e-14 * abs(values).max(-1, keepdims=True), abs(values), values)
    return (vectors * np.sqrt(values)[..., None, :]) @ vectors.mT


def or_nan(function: Callable[[Any], Any], matrix: Any) -> Any:
    """LAPACK raises at a singular matrix, and may raise or give anything at one that holds NaN."""
    if np.isfinite(matrix).all():
        try:
            return function(matrix)
        except np.linalg.LinAlgError:
            pass
    if matrix.ndim == 2:
        return function(np.eye(*matrix.shape)) * np.nan
    return np.array([or_nan(function, each) for each in matrix])


_SAME_NAME = ("sqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "tan", "sinh", "cosh", "tanh")
_SPECTRAL: dict[str, Callable[..., Any]] = {
    "operator": partial(np.linalg.matrix_norm, ord=2),
    "nuclear": partial(np.linalg.matrix_norm, ord="nuc"),
    "eigmax": lambda matrix: np.linalg.eigvalsh(_symmetric(matrix))[..., -1][()],
    "eigmin": lambda matrix: np.linalg.eigvalsh(_symmetric(matrix))[..., 0][()],
    **{"inverse": np.linalg.inv, "root": _root},
}
FLOATS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "pow", "neg", "abs")},
    **{name: getattr(np, name) for name in (*_SAME_NAME, "floor", "ceil", "sign")},
    **{name: partial(special, name) for name in ("erf", "erfc", "gamma", "digamma")},
    **{name: partial(or_nan, function) for name, function in _SPECTRAL.items()},
    **{"asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "where": _where},
    **{"div": operator.truediv, "min": np.minimum, "max": np.maximum},
    **{"lgamma": partial(special, "gammaln"), "binomial": partial(special, "binom")},
    **{"norm": _norm, "frobenius": np.linalg.matrix_norm, "det": np.linalg.det},
    **{"transpose": np.matrix_transpose, "trace": np.linalg.trace},
    **{"const": np.float64, "var": _floating},
    "pi": lambda: np.float64(np.pi),
    "infinity": lambda: np.float64(np.inf),
    "factorial": lambda n: special("gamma", n + 1),
    "outer": lambda left, right: left[..., None] * right[..., None, :],
    "identity": lambda size: np.eye(_size(size)),
}
"""The operations that need to know nothing of their terms."""

_PRODUCTS: dict[tuple[int, ...], Callable[..., Any]] = {
    (1, 1): np.vecdot,
    (2, 1): lambda matrix, vector: np.vecdot(matrix, vector[..., None, :]),
    (1, 2): lambda vector, matrix: np.vecdot(vector[..., None, :], matrix.mT),
    (2, 2): np.matmul,
}
_FOLDS: dict[str, tuple[Any, float]] = {
    **{"sum": (np.add, 0), "product": (np.multiply, 1)},
    **{"maximum": (np.maximum, -np.inf), "minimum": (np.minimum, np.inf)},
}


def in_floats(term: Term) -> Callable[..., Any]:
    op, rank = term.op, len(term.shape)
    if op == "const":
        number = np.float64(term.value)
        return lambda: number
    if op == "pow" and term.args[1].op == "const" and term.args[1].value == 2:
        return lambda base, _: base * base
    if op in ENTRYWISE and rank:
        pads = [rank * (not each.shape and each.op != "const") for each in term.args]
        if any(pads):
            return lambda *values: FLOATS[op](*map(_padded, values, pads))
    if op in FLOATS:
        return FLOATS[op]
    if op == "dot":
        return _PRODUCTS[tuple(len(each.shape) for each in term.args)]
    if op == "entry":
        return partial(_entry, rank)
    if op in INDEXED:
        return _indexed(term)
    if op == "integral":
        return integrals.in_floats(term)
    if op in ("call", "gradient"):
        return partial(_reading, term) if term.args else lambda function: function
    if op == "opaque":
        return term.value
    raise ValueError(f"{op} cannot be evaluated in floats")


def _entry(rank: int, array: Any, index: Any) -> Any:
    """`rank` is that of an entry."""
    axis, places = array.ndim - rank - 1, _whole(index) - 1
    length = array.shape[axis]
    if type(places) is int:
        picked = array[(*[slice(None)] * axis, places if 0 <= places < length else 0)]
        return picked if 0 <= places < length else picked * np.nan
    if places.size == len(places) and axis < places.ndim:  # the index of the innermost sum
        picked = np.moveaxis(array, axis, 0)[places.ravel() % length]
        picked = picked[(slice(None), *[None] * (places.ndim - axis - 1))]
    else:
        key, lead = _padded(places % length, rank + 1), places.ndim - axis
        picked = np.take_along_axis(array[(None,) * lead], key[(None,) * -lead], -rank - 1)
        picked = picked.squeeze(-rank - 1)
    is_inside = (places >= 0) & (places < length)
    return picked if is_inside.all() else np.where(_padded(is_inside, rank), picked, np.nan)


def _reading(term: Term, function: Any, point: Any, *member: Any) -> Any:
    """A function is one for the whole batch, and is given one point at a time."""
    rank = len(term.args[0].shape)

    def read(point: Any, *member: Any) -> Any:
        if member and member[0] < 1:
            raise IndexError(f"a family of functions has no member {member[0]:g}")
        own = function[_whole(member[0]) - 1] if member else function
        return own.gradient(point) if term.op == "gradient" else np.float64(own(point))

    own_shape = point.shape[point.ndim - rank :]
    batch = np.broadcast_shapes(point.shape[: point.ndim - rank], *map(np.shape, member))
    if not batch:
        return read(point, *member)
    given = [np.broadcast_to(point, batch + own_shape), *(k + np.zeros(batch) for k in member)]
    found = [read(*(each[place] for each in given)) for place in np.ndindex(batch)]
    return np.reshape(found, batch + own_shape * (term.op == "gradient"))


def _indexed(term: Term) -> Callable[..., Any]:
    body, rank = programs.body(term, in_floats), len(term.args[3].shape)
    ranks = [len(each.shape) for each in programs.operands(term)]
    sizes = (size for each in walk(term.args[3]) for size in each.shape)
    is_ragged = any(term.args[0].value in size.free for size in sizes)

    def pieces(low: Any, high: Any, given: tuple[Any, ...]) -> list[tuple[Any, Any]]:
        """List stretches of the index, each with the body's values along the first axis."""
        shapes = (v.shape[: v.ndim - r] for v, r in zip(given, ranks, strict=True) if _is_array(v))
        batch = np.broadcast_shapes(*shapes)
        every = programs.require_few(term, low, high)
        step, found = 1 if is_ragged else MOST_AT_ONCE // max(math.prod(batch), 1) + 1, []
        for start in every[::step] or [low]:
            index = _padded(np.arange(start, min(start + step, high + 1), 1.0), len(batch))
            value, *own = body(index, *given[2:])
            shape = np.broadcast_shapes((*index.shape, *map(_size, own)), np.shape(value))
            found.append((index, np.broadcast_to(value, shape)))
        return found

    def stacked(*given: Any) -> Any:
        values = np.concatenate([value for _, value in pieces(1, _size(given[1]), given)])
        return np.moveaxis(values, 0, -rank - 1)

    def folded(*given: Any) -> Any:
        (fold, neutral), low, high = _FOLDS[term.op], _whole(given[0]), _whole(given[1])
        if type(low) is type(high) is int:
            values = [value for _, value in pieces(low, high, given)]
        else:
            every = pieces(int(np.min(low, initial=2**62)), int(np.max(high, initial=-1)), given)
            values = [
                np.where(_padded((low <= k) & (k <= high), rank), v, neutral) for k, v in every
            ]
        total = reduce(fold, [fold.reduce(value, 0, initial=neutral) for value in values])
        return np.where(low <= high, total, np.nan)[()] if math.isinf(neutral) else total

    return stacked if term.op == "stack" else folded


def _is_array(value: Any) -> bool:
    return type(value) is np.ndarray and value.dtype != object


def evaluate(term: Term, values: Values) -> Any:
    return compiled((term,), in_floats)(values)[0]


def evaluate_all(terms: tuple[Term, ...], values: Values) -> list[Any]:
    return compiled(terms, in_floats)(values)
