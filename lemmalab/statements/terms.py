"""Terms: numbers, vectors and matrices whose sizes may be symbols.

Build terms with the functions here, which work out each shape and refuse what makes no sense.
Nothing is simplified, so a term is undefined wherever the formula that it came from is.
"""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Any
from weakref import ref

FUNCTIONS = (
    *("sqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "tan", "asin", "acos", "atan"),
    *("sinh", "cosh", "tanh", "erf", "erfc", "gamma", "lgamma", "digamma"),
)
ENTRYWISE = {
    **dict.fromkeys(("neg", "abs", "floor", "ceil", "sign", "factorial", *FUNCTIONS), 1),
    **dict.fromkeys(("add", "sub", "mul", "div", "pow", "min", "max", "binomial"), 2),
    "where": 3,
}
"""Operations on each entry, with their numbers of arguments. `where(c, a, b)` is a if c > 0."""

OF_SQUARE_MATRIX = ("trace", "det", "eigmax", "eigmin")
"""These give a number. The eigenvalues are those of the matrix's symmetric part."""

MATRIX_NORMS = ("frobenius", "operator", "nuclear")
INDEXED = ("sum", "product", "maximum", "minimum", "stack")
BINDERS = (*INDEXED, "integral")

LONGEST = 10_000
"""The `length` up to which a term may be written out. A few substitutions can give millions."""


class IllTyped(ValueError):
    """An operation does not apply to its arguments. The message says why."""


def _operator(op: str, side: int = 1) -> Callable[["Term", "Term | int | Fraction"], "Term"]:
    def method(term: "Term", other: "Term | int | Fraction") -> "Term":
        return apply(op, *(term, other if isinstance(other, Term) else const(other))[::side])

    return method


_MADE: dict[tuple[Any, ...], "ref[Term]"] = {}
"""The terms that are alive. A `WeakValueDictionary` would double the cost of making one."""

_NO_NAMES = frozenset[str]()


@dataclass(frozen=True, eq=False, init=False)
class Term:
    """An operation on terms. Equal terms are one object, so comparing them takes one step.

    value: the number of a "const", the name of a "var" or of a function, or an "opaque" callable.
    shape: () for a number, (d,) for a vector, (m, n) for a matrix or for m vectors, and so on.
    """

    op: str
    args: tuple["Term", ...] = ()
    value: Any = None
    shape: tuple["Term", ...] = ()

    def __new__(
        cls, op: str, args: tuple["Term", ...] = (), value: Any = None, shape: "Shape" = ()
    ) -> "Term":
        key: tuple[Any, ...] = op, args, shape, value
        if type(value) is Fraction:  # its own hash is slow
            key = op, args, shape, *value.as_integer_ratio()
        if (made := _MADE.get(key)) is None or (term := made()) is None:
            term = object.__new__(cls)
            _MADE[key] = ref(term, partial(_MADE.pop, key))
            vars(term).update(op=op, args=args, value=value, shape=shape)
        return term

    __add__, __sub__, __mul__ = _operator("add"), _operator("sub"), _operator("mul")
    __radd__, __rsub__, __rmul__ = _operator("add", -1), _operator("sub", -1), _operator("mul", -1)
    __truediv__, __rtruediv__, __pow__ = _operator("div"), _operator("div", -1), _operator("pow")

    def __neg__(self) -> "Term":
        return apply("neg", self)

    def __abs__(self) -> "Term":
        return apply("abs", self)

    def __matmul__(self, other: "Term") -> "Term":
        return dot(self, other)

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.value, self.shape)

    @cached_property
    def free(self) -> frozenset[str]:
        """The variables on which it depends, functions and sizes included."""
        names = _NO_NAMES.union(*[each.free for each in self.args + self.shape])
        if self.op in BINDERS:
            index, low, high, body = self.args
            return low.free | high.free | (body.free - {index.value})
        return names | {self.value} if self.op in ("var", "call", "gradient") else names

    @cached_property
    def length(self) -> int:
        """Its operations as it is written out, where a shared part counts each time."""
        return 1 + sum([each.length for each in self.args])


Shape = tuple[Term, ...]
PI = Term("pi")
INFINITY = Term("infinity")
"""It has a meaning only as the upper end of an integral."""


def const(value: int | Fraction) -> Term:
    return Term("const", value=Fraction(value))


def var(name: str, *shape: Term) -> Term:
    return Term("var", value=name, shape=shape)


def apply(op: str, *args: Term) -> Term:
    """Apply an operation of `ENTRYWISE`. A number goes with an array of any shape."""
    if ENTRYWISE.get(op) != len(args):
        raise IllTyped(f"{op} does not take {len(args)} arguments")
    if len(shapes := {each.shape for each in args if each.shape}) > 1:
        raise IllTyped(f"the arguments of {op} differ in shape")
    return Term(op, args, None, shapes.pop() if shapes else ())


def entry(array: Term, index: Term) -> Term:
    """Pick along the first axis, counting from 1. It is undefined outside that axis."""
    _require(bool(array.shape) and not index.shape, "only an array has entries")
    return Term("entry", (array, index), shape=array.shape[1:])


def over(op: str, index: Term, low: Term, high: Term, body: Term) -> Term:
    """Combine `body` as `index` runs from `low` to `high`, both included.

    An empty sum is 0, an empty product 1, and an empty maximum undefined. "stack" makes the
    values an array, and starts at 1. "integral" runs over the real numbers between its ends.
    """
    _require(op in BINDERS and index.op == "var", f"{op} needs a variable to run over")
    _require(not (index.shape or low.shape or high.shape), f"{op} runs between two numbers")
    _require(op in ("sum", "stack") or not body.shape, f"{op} needs numbers")
    _require(op != "stack" or low == const(1), "a stack starts at 1")
    _require(all(index.value not in size.free for size in body.shape), "a size varies")
    return Term(op, (index, low, high, body), shape=(high,) * (op == "stack") + body.shape)


def dot(left: Term, right: Term) -> Term:
    """The product of two matrices, of a matrix and a vector, or the inner product of vectors."""
    _require(all(len(each.shape) in (1, 2) for each in (left, right)), "dot needs arrays")
    _require(left.shape[-1] == right.shape[0], "the sizes in a product do not match")
    return Term("dot", (left, right), shape=left.shape[:-1] + right.shape[1:])


def outer(left: Term, right: Term) -> Term:
    _require(len(left.shape) == len(right.shape) == 1, "an outer product needs two vectors")
    return Term("outer", (left, right), shape=left.shape + right.shape)


def transpose(matrix: Term) -> Term:
    _require(len(matrix.shape) == 2, "only a matrix has a transpose")
    return Term("transpose", (matrix,), shape=matrix.shape[::-1])


def identity(size: Term) -> Term:
    return Term("identity", (size,), shape=(size, size))


def of_matrix(op: str, matrix: Term) -> Term:
    """Apply one of `OF_SQUARE_MATRIX` or `MATRIX_NORMS`, "inverse", or "root".

    The root of a positive semidefinite matrix is the positive semidefinite one.
    """
    _require(op in (*OF_SQUARE_MATRIX, *MATRIX_NORMS, "inverse", "root"), f"{op} is unknown")
    _require(len(matrix.shape) == 2, f"{op} needs a matrix")
    _require(op in MATRIX_NORMS or len(set(matrix.shape)) == 1, f"{op} needs a square matrix")
    return Term(op, (matrix,), shape=matrix.shape if op in ("inverse", "root") else ())


def norm(vector: Term, order: Term | None) -> Term:
    """The p-norm of a vector. The order None is infinity."""
    _require(len(vector.shape) == 1 and not (order and order.shape), "a p-norm needs a vector")
    return Term("norm", (vector,) if order is None else (vector, order))


def call(function: str, point: Term, *member: Term) -> Term:
    """The value of a variable that stands for a function, or for a family with this member."""
    return Term("call", (point, *member), function)


def gradient(function: str, point: Term, *member: Term) -> Term:
    """Its gradient; for a convex function with a kink, any one subgradient at each point."""
    return Term("gradient", (point, *member), function, point.shape)


def mean(random: Term) -> Term:
    """The expectation over all random variables."""
    return Term("mean", (random,), shape=random.shape)


def chance(left: Term, op: str, right: Term) -> Term:
    """The probability that `left op right`, where `op` is "<=" or "<"."""
    _require(op in ("<=", "<") and not (left.shape or right.shape), "an event compares numbers")
    return Term("chance", (left, right), op)


def opaque(function: Callable[..., Any], args: tuple[Term, ...], shape: Shape = ()) -> Term:
    """A Python function, which can be evaluated in floats and in no other way."""
    return Term("opaque", args, function, shape)


_OF_TERMS: dict[str, Callable[..., Term]] = {
    each.__name__: each for each in (entry, dot, outer, transpose, identity, mean)
}


def rebuilt(op: str, args: tuple[Term, ...], value: Any = None, shape: Shape = ()) -> Term:
    """Make a term from its parts, checking them as the functions above do."""
    if op in ENTRYWISE:
        return apply(op, *args)
    if op in BINDERS:
        return over(op, *args)
    if op in (*OF_SQUARE_MATRIX, *MATRIX_NORMS, "inverse", "root"):
        return of_matrix(op, *args)
    if op in _OF_TERMS:
        return _OF_TERMS[op](*args)
    makers: dict[str, Callable[..., Term]] = {
        "const": lambda: const(value),
        "var": lambda: var(value, *shape),
        "pi": lambda: PI,
        "infinity": lambda: INFINITY,
        "norm": lambda vector, order=None: norm(vector, order),
        "call": lambda *place: call(value, *place),
        "gradient": lambda *place: gradient(value, *place),
        "chance": lambda left, right: chance(left, value, right),
        "opaque": lambda *inputs: opaque(value, inputs, shape),
    }
    _require(op in makers, f"{op} is unknown")
    return makers[op](*args)


def walk(
    *roots: Term,
    known: Container[Term] = (),
    parts: Callable[[Term], tuple[Term, ...]] = lambda term: term.args + term.shape,
) -> Iterator[Term]:
    """Yield each distinct subterm once, after its `parts`. It stops short of those `known`."""
    seen: set[Term] = set()
    above: list[Term] = []
    waiting = [iter(roots)]  # a traced loop is too deep for recursion
    while waiting:
        for term in waiting[-1]:
            if term not in seen and term not in known:
                seen.add(term)
                above.append(term)
                waiting.append(iter(parts(term)))
                break
        else:
            waiting.pop()
            if above:
                yield above.pop()


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Put terms in place of free variables. A bound index is renamed where it would capture one."""
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term.free.isdisjoint(values):
            return term
        if term not in done:
            done[term] = changed(term)
        return done[term]

    def changed(term: Term) -> Term:
        if term.op == "var" and term.value in values:
            return values[term.value]
        if term.op not in BINDERS:
            shape = tuple(map(visit, term.shape))
            return rebuilt(term.op, tuple(map(visit, term.args)), term.value, shape)
        index, low, high, body = term.args
        inner = {name: each for name, each in values.items() if name in body.free - {index.value}}
        taken = (body.free - {index.value}).union(*(each.free for each in inner.values()))
        name = index.value
        while name in taken:
            name += "'"
        body = substitute(body, {**inner, index.value: var(name)})
        return over(term.op, var(name), visit(low), visit(high), body)

    return visit(term)


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise IllTyped(fault)
