"""Arrays whose sizes are symbols. Each operation means what NumPy means by it, or gives up."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from lemmalab.evaluating.floats import TESTS
from lemmalab.kernel.polynomials import Meter
from lemmalab.kernel.typed.forms import written
from lemmalab.kernel.typed.normal import Normaliser
from lemmalab.statements import terms
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Shape, Term, const, entry, over, substitute, var
from lemmalab.tracing.symbols import (
    FLOAT,
    PYTHON,
    Abstract,
    Condition,
    Symbol,
    array,
    number,
    symbol,
)
from lemmalab.tracing.traces import Trace, current, require

ONE, LONGEST_LIST = const(1), 12


class Symbolic(Trace):
    """A trace that may have such arrays.

    sizes: the names of the variables that are sizes.
    normal: knows the variables' domains.
    meanings: for the least entry of a difference, the comparison of arrays that it decides.
    """

    def __init__(self, names: Iterable[str], sizes: Iterable[str]) -> None:
        super().__init__()
        self.sizes = set(sizes)
        self.names, self.normal = self.sizes.union(names), Normaliser(Meter())
        self.meanings: dict[Term, Relation] = {}

    def key(self, place: Symbol) -> Any:
        return place if place.value is None and self.is_whole(place.term) else place.__index__()


def symbolic() -> Symbolic:
    trace = current()
    assert isinstance(trace, Symbolic)
    return trace


def is_symbolic(*values: Any) -> bool:
    """Say whether one of these is, or lists, an array whose entries are not known."""
    parts = (part for each in values for part in (each if type(each) in (list, tuple) else [each]))
    return isinstance(current(), Symbolic) and any(isinstance(each, Abstract) for each in parts)


def unused(letters: Sequence[str], taken: Any) -> str:
    primed = (name + "'" * count for count in itertools.count() for name in letters)
    return next(name for name in primed if name not in taken)


def index(*around: Term) -> Term:
    return var(unused("ijkl", current().names.union(*(term.free for term in around))))


def size(count: Term) -> Term:
    """Write a length in the one way that equal lengths share."""
    normal = symbolic().normal
    require(normal.is_whole(count) and normal.is_evident(count), "a length may be negative")
    form = normal.value(count)
    offset = form.get(frozenset(), Fraction(0))
    rest = written({monomial: each for monomial, each in form.items() if monomial})
    if rest.op == "const" or not offset:
        return written(form)
    return rest + const(offset) if offset > 0 else rest - const(-offset)


def scalar(value: Any) -> Term:
    return symbol(value).term


def at(term: Term, *places: Term) -> Term:
    """Return an entry at places that are known to exist, without computing the others."""
    for place in places:
        if term.op == "stack":
            term = substitute(term.args[3], {term.args[0].value: place})
        elif term.op in terms.ENTRYWISE:
            term = terms.apply(term.op, *(at(a, place) if a.shape else a for a in term.args))
        else:
            term = entry(term, place)
    return term


def built(shape: Shape, make: Callable[..., Term], *around: Term) -> Term:
    """Return the array whose entry at some indices is `make` of them."""
    indices: list[Term] = []
    for _ in shape:
        indices.append(index(*around, *indices))
    body = make(*indices)
    for each, length in reversed([*zip(indices, shape, strict=True)]):
        whole = _lifted(body, each, length)
        is_whole = whole is not None and whole.shape == (length, *body.shape)
        body = whole if whole and is_whole else over("stack", each, ONE, length, body)
    return body


def _lifted(body: Term, place: Term, length: Term) -> Term | None:
    """Write x_i + 2 y_i as x + 2 y. A choice stays entrywise, since one side may be undefined."""
    if place.value not in body.free:
        return None if body.shape else body
    if body.op == "entry" and body.args[1] == place and place.value not in body.args[0].free:
        return body.args[0] if body.args[0].shape[0] == length else None
    if body.op not in terms.ENTRYWISE or body.op == "where":
        return None
    parts = [each for part in body.args if (each := _lifted(part, place, length))]
    is_typed = len(parts) == len(body.args) and len({each.shape for each in parts} - {()}) == 1
    return terms.apply(body.op, *parts) if is_typed else None


def term_of(value: Any) -> Term:
    if isinstance(value, Array):
        return value.term
    if not isinstance(value, list | tuple | np.ndarray) or getattr(value, "ndim", 1) == 0:
        return scalar(value)
    rows, place = [*map(term_of, value)], index()
    require(len(rows) <= LONGEST_LIST and len({r.shape for r in rows}) == 1, "a list is too long")
    body = rows[-1]
    for k in reversed(range(1, len(rows))):
        body = terms.apply("where", place - k, body, rows[k - 1])
    return over("stack", place, ONE, const(len(rows)), body)


def wrapped(term: Term) -> Any:
    """A vector of fixed length becomes an ordinary array of symbols, which nothing may change."""
    if not term.shape:
        return number(term)
    if len(term.shape) > 1 or term.shape[0].op != "const" or term.shape[0].value > LONGEST_LIST:
        return Array(term)
    entries = array([wrapped(at(term, const(k + 1))) for k in range(int(term.shape[0].value))])
    entries.flags.writeable = False
    return entries


def broadcast(*parts: Term) -> Shape:
    rank = max(len(part.shape) for part in parts)
    axes = zip(*((ONE,) * (rank - len(part.shape)) + part.shape for part in parts), strict=True)
    lengths = [{*axis} - {ONE} or {ONE} for axis in axes]
    require(all(len(each) == 1 for each in lengths), "it combines arrays of different sizes")
    return tuple(each.pop() for each in lengths)


def entrywise(function: Callable[..., Any], *values: Any) -> Any:
    """Apply a function of symbols to corresponding entries, of arrays of either kind."""
    if not any(isinstance(each, (np.ndarray, list, tuple, range, Array, Mask)) for each in values):
        return function(*values)
    if is_symbolic(*values):
        return _mapped(function, *values)
    return np.frompyfunc(function, len(values), 1)(*(np.array(v, dtype=object) for v in values))


def _mapped(function: Callable[..., Any], *values: Any) -> Any:
    is_array = [isinstance(v, Array | Mask | list | tuple | np.ndarray) for v in values]
    parts = {
        k: v.gap if isinstance(v, Mask) else term_of(v) for k, v in enumerate(values) if is_array[k]
    }

    def make(*places: Term) -> Term:
        entries = list(values)
        for k, part in parts.items():
            own = zip(places[len(places) - len(part.shape) :], part.shape, strict=True)
            entries[k] = number(at(part, *(ONE if n == ONE else p for p, n in own)))
            if isinstance(values[k], Mask):
                entries[k] = values[k].order(0, entries[k])
        result = function(*entries)
        require(not isinstance(result, Condition), "it makes an array of truth values")
        return scalar(result)

    require(any(map(_is_float, values)), "it computes with an array of integers")
    return wrapped(built(broadcast(*parts.values()), make, *parts.values()))


def _is_float(value: Any) -> bool:
    if isinstance(value, Abstract):
        return isinstance(value, Array) and not isinstance(value, Counting)
    if isinstance(value, list | tuple | np.ndarray):
        return any(map(_is_float, value))
    return isinstance(value, float) or symbol(value).form == FLOAT


def folded(op: str, term: Term, axis: Any = None) -> Term:
    """Take a sum, a product or an extreme over one axis, or over all."""
    if axis is None:
        return reduce(lambda rest, _: folded(op, rest, -1), term.shape, term)
    axis, place = range(len(term.shape))[operator.index(axis)], index(term)

    def make(*others: Term) -> Term:
        return over(
            op, place, ONE, term.shape[axis], at(term, *others[:axis], place, *others[axis:])
        )

    return built(term.shape[:axis] + term.shape[axis + 1 :], make, term, place)


def product(left: Any, right: Any) -> Any:
    """NumPy's `@`, for vectors and matrices, and for a stack of matrices times a vector."""
    require(_is_float(left) or _is_float(right), "it multiplies arrays of integers")
    a, b = term_of(left), term_of(right)
    if len(a.shape) == 3 and len(b.shape) < 3:
        return wrapped(built(a.shape[:1], lambda k: at(a, k) @ b, a, b))
    return wrapped(a @ b)


def _arithmetic(operation: Callable[..., Any], side: int = 1) -> Callable[..., Any]:
    return lambda this, other: _mapped(operation, *(this, other)[::side])


def _comparison(op: str, side: int) -> Callable[..., Any]:
    return lambda this, other: Mask(op, *(term_of(each) for each in (this, other)[::side]))


class Array(Abstract):
    """An array of floats. It is never changed in place."""

    def __init__(self, term: Term) -> None:
        self.term = term

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, -1)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, -1)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, -1)
    __pow__, __rpow__ = _arithmetic(operator.pow), _arithmetic(operator.pow, -1)
    __le__, __lt__, __eq__ = _comparison("<=", 1), _comparison("<", 1), _comparison("==", 1)
    __ge__, __gt__ = _comparison("<=", -1), _comparison("<", -1)
    __matmul__ = product
    __iadd__ = __isub__ = __imul__ = __itruediv__ = __ipow__ = __imatmul__ = Abstract.__bool__

    def __truediv__(self, other: Any) -> Any:
        return _mapped(operator.truediv, Array(self.term), other)

    def __rtruediv__(self, other: Any) -> Any:
        return _mapped(operator.truediv, other, Array(self.term))

    def __rmatmul__(self, other: Any) -> Any:
        return product(other, self)

    def __neg__(self) -> Any:
        return _mapped(operator.neg, self)

    def __abs__(self) -> Any:
        return _mapped(abs, self)

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(
            int(n.value) if n.op == "const" else number(n, PYTHON) for n in self.term.shape
        )

    @property
    def ndim(self) -> int:
        return len(self.term.shape)

    @property
    def size(self) -> Any:
        return math.prod(self.shape)

    def __len__(self) -> int:
        return operator.index(self.shape[0])

    def __iter__(self) -> Iterator[Any]:
        return (self[k] for k in range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        require(_is_float(self), "it picks from an array of integers")
        keys = list(key) if isinstance(key, tuple) else [key]
        missing = [slice(None)] * (self.ndim - sum(k is not None and k is not ... for k in keys))
        dots = next((n for n, each in enumerate(keys) if each is ...), len(keys))
        return wrapped(_picked(self.term, [*keys[:dots], *missing, *keys[dots + 1 :]]))


def _picked(term: Term, keys: Sequence[Any]) -> Term:
    if not keys:
        return term
    key, rest = keys[0], keys[1:]
    if key is None:
        return built((ONE,), lambda _: _picked(term, rest), term)
    length = term.shape[0]
    if isinstance(key, slice):
        require(key.step is None, "it takes a slice with a step")
        start = const(0) if key.start is None else _offset(key.start, length)
        stop = length if key.stop is None else _offset(key.stop, length)
        size(length - stop)
        count, is_shifted = size(stop - start), start.value != 0
        return built(
            (count,), lambda k: _picked(at(term, k + start if is_shifted else k), rest), term
        )
    require(type(key) in (int, Symbol), "it picks entries by a list or a mask")
    return _picked(entry(term, size(_offset(key, length) + 1)), rest)


def _offset(key: Any, length: Term) -> Term:
    """A negative place counts from the end."""
    place = scalar(key)
    return size(length + place if place.op == "const" and place.value < 0 else place)


class Counting(Array):
    """What `arange` gives: integers of at most this size, which wrap unless they become floats."""

    def __init__(self, term: Term, reach: float) -> None:
        self.term, self.reach = term, reach

    def _combined(self, operation: Callable[..., Any], other: Any, side: int = 1) -> Any:
        result = _mapped(operation, *(Array(self.term), other)[::side])
        if _is_float(other):
            return result
        own: Any = other.reach if isinstance(other, Counting) else symbol(other).value
        require(own is not None and not (operation is pow and own < 0), "its integers may wrap")
        reach = (operator.add if operation is operator.sub else operation)(self.reach, abs(own))
        require(reach < 2**62, "its integers may wrap")
        return Counting(result.term, reach)

    def __add__(self, other: Any) -> Any:
        return self._combined(operator.add, other)

    def __sub__(self, other: Any) -> Any:
        return self._combined(operator.sub, other)

    def __mul__(self, other: Any) -> Any:
        return self._combined(operator.mul, other)

    def __pow__(self, other: Any) -> Any:
        require(not isinstance(other, Counting), "its integers may wrap")
        return self._combined(pow, other)

    __radd__, __rmul__ = __add__, __mul__


class Mask(Abstract):
    """An entrywise comparison."""

    def __init__(self, op: str, left: Term, right: Term) -> None:
        shape, self.order = broadcast(left, right), TESTS[op]
        require({left.shape, right.shape} <= {shape, ()}, "it compares arrays of different shapes")
        self.relation, self.gap = Relation(left, op, right), right - left  # type: ignore[arg-type]

    def all(self) -> Any:
        is_equation = self.relation.op == "=="
        least = folded("minimum", -abs(self.gap) if is_equation else self.gap)
        symbolic().meanings[least] = self.relation
        return (operator.le if is_equation else self.order)(0, number(least))
