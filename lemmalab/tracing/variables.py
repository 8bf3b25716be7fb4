"""Says what each space means, as a typed variable with hypotheses, and lowers that to entries."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab.declaring.domain import Domain
from lemmalab.declaring.spaces.arguments import is_reference
from lemmalab.declaring.spaces.ranges import is_open
from lemmalab.declaring.spaces.space import Dimension, Size, Space
from lemmalab.evaluating.balls import enclosed
from lemmalab.kernel import statement as scalar
from lemmalab.statements import terms
from lemmalab.statements.statement import Numbers, Relation, Symmetric, Variable
from lemmalab.statements.terms import Term, const, var
from lemmalab.tracing.arrays import ONE, at, built, folded, symbolic, wrapped
from lemmalab.tracing.classes import FUNCTIONS, Function
from lemmalab.tracing.lowering import lowered
from lemmalab.tracing.members import RANGES, referred
from lemmalab.tracing.symbols import (
    FLOAT,
    PYTHON,
    Symbol,
    array,
    constant,
    is_infinite,
    noted,
    number,
    read,
    symbol,
    terms_of,
)
from lemmalab.tracing.traces import current, require

VARIABLE_LIMIT, SUPPORT_LIMIT = 400, 200
ZERO = const(0)
_MATRICES = ("covariance", "orthogonal")
_DESCRIBED = (*RANGES, *_MATRICES, "simplex", "sphere", "ball", "sparse")


def innermost(space: Space) -> tuple[int, Space]:
    """Return how many stacks lie round a space, and that space."""
    if space.name not in ("stack", "sequence"):
        return 0, space
    depth, inner = innermost(space.arguments["space"])
    return depth + 1, inner


def new_variable(name: str, low: Any, high: Any, integer: bool = False) -> Symbol:
    """An end that depends on another variable starts as infinite."""
    require(len(current().ranges) < VARIABLE_LIMIT, f"it has more than {VARIABLE_LIMIT} variables")
    low, high = (None if is_reference(e) or is_infinite(e) else noted(e) for e in (low, high))
    term = current().variable(scalar.Variable(name, low, high, integer))
    return Symbol(term, PYTHON if integer else FLOAT)


class Variables:
    """values: what the lemma is called with. Those in `fixed` are given.

    sizes: what each dimension is, a number or a symbol.
    hypotheses: what the spaces say beyond the ranges or the domains of the variables.
    """

    def __init__(self, domain: Domain, sizes: Mapping[Any, Any], fixed: Mapping[str, Any]) -> None:
        self.domain, self.sizes, self.values = domain, sizes, dict(fixed)
        self.hypotheses: list[Any] = []
        for name, space in domain.spaces.items():
            if space.name == "dimension":
                self.values[name] = sizes[space.sizes[0]]
        self.unknown = [name for name in domain.spaces if name not in self.values]

    def shape(self, name: str) -> list[Any]:
        depth, inner = innermost(space := self.domain.spaces[name])
        free = math.inf if inner.name == "simplex" else depth  # where a fixed length may be freed
        shape = [
            self.sizes.get(n, n) if isinstance(n, Dimension) or axis >= free else n
            for axis, n in enumerate(space.sizes[: len(space.sizes) - (inner.name == "sparse")])
        ]
        return shape + shape[-1:] * (inner.name in _MATRICES)

    def argument(self, space: Space, name: str) -> Any:
        """Only one way through a range's code is taken, so it must be the only one."""
        given = space.arguments.get(name, math.inf)
        if not is_reference(given):
            return given if is_infinite(given) else constant(noted(given))
        given = referred(given, self.domain, self.values, self.sizes)
        require(not current().path, "the range of a variable branches")
        return given if is_infinite(given) else symbol(given)

    def end(self, space: Space, name: str) -> Term | None:
        return None if is_infinite(end := self.argument(space, name)) else end.term

    def entries(self, space: Space) -> Numbers | Symmetric:
        """Return the domain of a value of a space that is no stack."""
        if space.name not in (*RANGES, "covariance"):
            return Numbers(ZERO) if space.name == "simplex" else Numbers()
        low, high = self.end(space, "low"), self.end(space, "high")
        if space.name == "covariance":
            return Symmetric(low, high)
        opened = [is_open(space.arguments.get("open"), side) for side in ("low", "high")]
        return Numbers(low, high, *opened, whole="integer" in space.name)  # type: ignore[misc]

    def conditions(self, space: Space) -> Iterator[tuple[Callable[[Term], Term], Any, Term]]:
        """Yield what else a value meets: a function of it, a relation, and a right side."""
        if space.name == "simplex":
            yield (lambda x: folded("sum", x)), "==", ONE
        if space.name == "sphere":
            yield (lambda x: x @ x), "==", ONE
        if space.name in ("ball", "sparse") and (radius := self.end(space, "radius")):
            yield (lambda x: x @ x), "<=", (number(radius) ** 2).term
        if space.name == "orthogonal":
            unit = terms.identity(symbol(self.sizes.get(space.sizes[0], space.sizes[0])).term)
            yield (lambda x: terms.transpose(x) @ x), "==", unit
            yield (lambda x: x @ terms.transpose(x)), "==", unit


def _require_described(name: str, space: Space) -> None:
    kind = "complex numbers" if space.name.startswith(("complex", "herm", "unit")) else "functions"
    kind = "a choice" if space.name == "choice" else kind
    require(space.name in _DESCRIBED, f"{name} ranges over {kind}")


class Arrays(Variables):
    """Each variable is one term. The order of a sequence and the sparsity of a vector are left out.

    recipes: for each variable that is no argument of the lemma, how an instance gives its value.
    """

    def __init__(
        self, domain: Domain, sizes: Mapping[Size, Variable | int], fixed: Mapping[str, Any]
    ) -> None:
        symbols: dict[Size, Any] = dict(sizes)
        for key, given in sizes.items():
            if isinstance(given, Variable):
                low = getattr(given.domain, "low", ONE).value
                symbols[key] = new_variable(self.declare(given).value, low, math.inf, True)
        super().__init__(domain, symbols, fixed)
        self.recipes: dict[str, Callable[[dict[str, Any]], Any]] = {}
        for name in self.unknown:
            if (space := domain.spaces[name]).name in RANGES and not space.sizes:
                ends = space.arguments["low"], space.arguments["high"]
                self.values[name] = new_variable(name, *ends, "integer" in space.name)
        for name in (each for each in domain.in_order() if each in self.unknown):
            self._declare(name, *innermost(domain.spaces[name]))

    def declare(self, variable: Variable) -> Term:
        symbolic().normal = symbolic().normal.declaring(variable)
        return variable.term

    def _declare(self, name: str, depth: int, space: Space) -> None:
        shape = tuple(symbol(size).term for size in self.shape(name))
        if space.name in FUNCTIONS and not depth:
            self.values[name] = Function(name, space, shape, self)
            return
        _require_described(name, space)
        require("integer" not in space.name or not depth, "it computes with an array of integers")
        term = self.declare(Variable(name, shape, self.entries(space)))
        if shape:
            self.values[name] = wrapped(term)
        for side, op, right in self.conditions(space):
            if not (depth and right.shape):
                left = built(shape[:depth], lambda *k, side=side: side(at(term, *k)), term)
                self.hypotheses.append(Relation(left, op, right))


class Entries(Variables):
    """Each entry is a variable with a range. Call `declare` for some, and then `constrain`.

    semidefinite: the matrices, of terms, that are assumed to be so.
    """

    def __init__(self, domain: Domain, sizes: Mapping[Any, int], fixed: Mapping[str, Any]) -> None:
        super().__init__(domain, sizes, fixed)
        self.semidefinite: list[Any] = []
        self.direction: Any = None

    @classmethod
    def of(cls, domain: Domain, sizes: Any, fixed: Mapping[str, Any], more: int = 0) -> "Entries":
        """Declare and constrain them all. `more` entries in [-1, 1] become `direction`."""
        variables = cls(domain, sizes, fixed)
        for name in variables.unknown:
            variables.declare(name)
        variables.direction = array([new_variable(f"_v[{k}]", -1, 1) for k in range(more)])
        for name in domain.in_order():
            variables.constrain(domain.spaces[name], variables.values[name])
        return variables

    @property
    def terms(self) -> dict[str, Any]:
        return {name: terms_of(self.values[name]) for name in self.unknown}

    def declare(self, name: str) -> None:
        _require_described(name, space := innermost(self.domain.spaces[name])[1])
        made = np.empty(self.shape(name), object)
        for k in np.ndindex(made.shape):
            if space.name == "covariance" and k[-2] > k[-1]:
                made[k] = made[(*k[:-2], k[-1], k[-2])]
            else:
                label = f"{name}[{','.join(map(str, k))}]" if k else name
                made[k] = new_variable(label, *_reach(space, k), "integer" in space.name)
        self.values[name] = made[()]

    def constrain(self, space: Space, x: Any) -> None:
        if space.name in ("stack", "sequence"):
            for row in x:
                self.constrain(space.arguments["space"], row)
            for pair in itertools.pairwise(terms_of(x)) if space.arguments.get("order") else ():
                low, high = pair[:: 1 if space.arguments["order"] == "increasing" else -1]
                self.hypotheses.append(Relation(low, "<=", high))
        elif space.name in (*RANGES, "covariance"):
            self._confine(self.entries(space), array(x), bool(space.needs))
        # Columns that are orthonormal make the rows so, which provers need not be told.
        for side, op, right in itertools.islice(self.conditions(space), 1):
            value = var("#x", *map(const, x.shape))
            given = {value: x} | ({} if right.shape else {right: number(right)})
            found = lowered([side(value), right], given)
            pairs = np.broadcast(terms_of(found[side(value)]), terms_of(found[right]))
            self.hypotheses += dict.fromkeys(Relation(a, op, b) for a, b in pairs)
        if space.name == "sparse":
            self._sparse(x, operator.index(self.argument(space, "s")))

    def _confine(self, domain: Numbers | Symmetric, x: Any, is_dependent: bool) -> None:
        """Assume an open or a dependent end, and narrow the ranges to what the end can be."""
        ends = [(side, end) for side in ("low", "high") if (end := getattr(domain, side))]
        ranges, entries = current().ranges, terms_of(x).ravel()

        def assume(side: str, end: Term, op: Any, entry: Term) -> None:
            left, right = (end, entry) if side == "low" else (entry, end)
            self.hypotheses.append(Relation(left, op, right))

        for side, end in ends:
            if isinstance(domain, Symmetric):
                gap = x.copy()
                np.fill_diagonal(gap, gap.diagonal() - number(end))
                self.semidefinite.append(terms_of(gap if side == "low" else -gap))
            elif is_dependent:
                outer = _outermost(end, side)
                for entry in entries:
                    if entry in ranges and outer is not None:
                        ranges[entry] = ranges[entry]._replace(**{side: outer})  # type: ignore[arg-type]
                    if entry not in ranges or end.op != "const":
                        assume(side, end, "<=", entry)
        for (side, end), entry in itertools.product(ends, entries):
            if getattr(domain, f"open_{side}"):
                assume(side, end, "<", entry)

    def _sparse(self, x: Any, most: int) -> None:
        """Among any `most` + 1 entries, one is zero."""
        supports = math.comb(len(x), most + 1)
        require(
            supports <= SUPPORT_LIMIT, f"a sparse vector has more than {SUPPORT_LIMIT} supports"
        )
        for entries in itertools.combinations(x, most + 1):
            product = symbol(math.prod(entries)).term
            self.hypotheses.append(Relation(product, "==", constant(0).term))


def _reach(space: Space, k: tuple[int, ...]) -> tuple[Any, Any]:
    """Return a range in which the entry of a value at these indices lies."""
    given = space.arguments
    if space.name in RANGES or (space.name == "covariance" and k[-1] == k[-2]):
        return given["low"], given["high"]
    if space.name == "covariance":
        is_endless = any(is_reference(given[e]) or is_infinite(given[e]) for e in ("low", "high"))
        radius = math.inf if is_endless else (read(given["high"])[0] - read(given["low"])[0]) / 2
    else:
        radius = math.inf if is_reference(given.get("radius")) else given.get("radius", 1)
    return 0 if space.name == "simplex" else -radius, radius


def _outermost(end: Term, side: str) -> Fraction | None:
    trace = current()
    if end.op == "const" or end in trace.ranges:
        return end.value if end.op == "const" else getattr(trace.ranges[end], side)
    if not abs(ball := enclosed([end], trace.balls())[end]) < 2**50:
        return None
    return Fraction(int((ball.lower().floor() if side == "low" else ball.upper().ceil()).fmpz()))
