"""Turns spaces into variables with ranges, and the assumptions that tie them together."""

import itertools
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab.declaring.domain import Domain, Layout
from lemmalab.declaring.spaces.arguments import is_reference
from lemmalab.declaring.spaces.ranges import is_open
from lemmalab.declaring.spaces.space import Space
from lemmalab.kernel.statement import Matrix, Relation, Variable
from lemmalab.tracing.balls import enclose, ranges
from lemmalab.tracing.graph import Untraceable, current
from lemmalab.tracing.members import RANGES, referred
from lemmalab.tracing.symbols import (
    FLOAT,
    PYTHON,
    Symbol,
    array,
    constant,
    is_infinite,
    note_reading,
    read,
    symbol,
)

VARIABLE_LIMIT = 400
SUPPORT_LIMIT = 200


class Variables:
    """The symbols of a lemma at one choice of sizes, where those in `fixed` have their values.

    Call `declare` for every variable and then `constrain`, since variables come first in a graph.
    """

    def __init__(self, domain: Domain, layout: Layout, fixed: Mapping[str, Any]) -> None:
        self.domain, self.layout, self.fixed = domain, layout, fixed
        self.values: dict[str, Any] = dict(fixed)
        self.direction: list[Symbol] = []
        self.assumptions: list[Relation] = []
        self.semidefinite: list[Matrix] = []

    def declare(self, name: str) -> None:
        _, space, _, sizes = next(part for part in self.layout.parts if part[0] == name)
        if space.name == "dimension":
            self.values[name] = sizes[0]
        elif name not in self.fixed:
            self.values[name] = _declared(name, space, sizes, ())

    def constrain(self, name: str) -> None:
        self._constrain(self.domain.spaces[name], self.values[name])

    def require(self, left: Any, op: str, right: Any) -> None:
        self.assumptions.append(Relation(symbol(left).node, op, symbol(right).node))

    def argument(self, space: Space, name: str) -> Any:
        given = space.arguments[name]
        if is_reference(given):
            given = self._referred(given)
            return given if is_infinite(given) else symbol(given)
        return given if is_infinite(given) else constant(read(given)[0])

    def _referred(self, reference: Any) -> Any:
        """Only one way through a range's code is taken, so it must be the only one."""
        value = referred(reference, self.domain, self.values, self.layout.chosen)
        if current().is_branched:
            raise Untraceable("the range of a variable branches")
        return value

    def _constrain(self, space: Space, x: Any) -> None:
        if space.name in ("stack", "sequence"):
            for row in x:
                self._constrain(space.arguments["space"], row)
            for pair in itertools.pairwise(x) if space.arguments.get("order") else ():
                low, high = pair[:: 1 if space.arguments["order"] == "increasing" else -1]
                self.require(low, "<=", high)
        elif space.name in RANGES:
            for side in ("low", "high") if space.needs else ():
                self._bound(array(x).ravel(), side, self.argument(space, side))
            for side in ("low", "high"):
                if is_open(space.arguments.get("open"), side):
                    self._exclude(array(x).ravel(), side, self.argument(space, side))
        elif space.name == "simplex":
            self.require(x.sum(), "==", 1)
        elif space.name == "sphere":
            self.require((x**2).sum(), "==", 1)
        elif space.name in ("ball", "sparse"):
            if not is_infinite(radius := self.argument(space, "radius")):
                self.require((x**2).sum(), "<=", radius**2)
            if space.name == "sparse":
                self._sparse(x, space.arguments["s"])
        elif space.name == "orthogonal":
            for i, j in itertools.combinations_with_replacement(range(len(x)), 2):
                self.require(x[:, i] @ x[:, j], "==", int(i == j))
        elif space.name == "covariance":
            for side, sign in (("low", 1), ("high", -1)):
                if not is_infinite(end := self.argument(space, side)):
                    gap = x.copy()
                    np.fill_diagonal(gap, gap.diagonal() - end)
                    rows = gap if sign > 0 else -gap
                    self.semidefinite.append(tuple(tuple(e.node for e in row) for row in rows))

    def _bound(self, entries: Sequence[Symbol], side: str, end: Any) -> None:
        """Assume a dependent end, and narrow the variables' ranges to what it can be."""
        if is_infinite(end):
            return
        variables, outer = current().variables, _outermost(end, side)
        for entry in entries:
            is_variable = entry.node < len(variables)
            if is_variable and outer is not None:
                variables[entry.node] = variables[entry.node]._replace(**{side: outer})  # type: ignore[arg-type]
            if not is_variable or end.value is None:
                self.require(*((end, "<=", entry) if side == "low" else (entry, "<=", end)))

    def _exclude(self, entries: Sequence[Symbol], side: str, end: Any) -> None:
        for entry in () if is_infinite(end) else entries:
            self.require(*((end, "<", entry) if side == "low" else (entry, "<", end)))

    def _sparse(self, x: Any, most: Any) -> None:
        """Among any `most` + 1 entries, one is zero."""
        most = self._referred(most) if is_reference(most) else most
        if math.comb(len(x), (most := most.__index__()) + 1) > SUPPORT_LIMIT:
            raise Untraceable(f"a sparse vector has more than {SUPPORT_LIMIT} supports")
        for entries in itertools.combinations(x, most + 1):
            self.require(math.prod(entries), "==", 0)


def _outermost(end: Symbol, side: str) -> Fraction | None:
    graph = current()
    if end.value is not None or end.node < len(graph.variables):
        return end.value if end.value is not None else getattr(graph.variables[end.node], side)
    ball = enclose(graph, [end.node], ranges(graph))[end.node]
    if not abs(ball) < 2**50:
        return None
    whole = ball.lower().floor() if side == "low" else ball.upper().ceil()
    return Fraction(int(whole.fmpz()))


def new_variable(name: str, low: Any, high: Any, integer: bool = False) -> Symbol:
    """An end that depends on another variable starts as infinite."""
    if len(current().variables) >= VARIABLE_LIMIT:
        raise Untraceable(f"it has more than {VARIABLE_LIMIT} variables")
    ends = [None if is_reference(e) or is_infinite(e) else read(e)[0] for e in (low, high)]
    for end, number in zip((low, high), ends, strict=True):
        if number is not None and isinstance(end, float):
            note_reading(end, number)
    place = current().variable(Variable(name, ends[0], ends[1], integer))
    return Symbol(place, PYTHON if integer else FLOAT)


def _label(name: str, index: tuple[int, ...]) -> str:
    return f"{name}[{','.join(map(str, index))}]" if index else name


def _declared(name: str, space: Space, sizes: Sequence[int], at: tuple[int, ...]) -> Any:
    def entry(index: tuple[int, ...], low: Any, high: Any) -> Symbol:
        return new_variable(_label(name, at + index), low, high, "integer" in space.name)

    def filled(shape: Sequence[int], low: Any, high: Any) -> Any:
        entries = [entry(index, low, high) for index in np.ndindex(*shape)]
        return np.array(entries, object).reshape(shape)[()]

    given = space.arguments
    if space.name in ("stack", "sequence"):
        rows = [_declared(name, given["space"], sizes[1:], (*at, k)) for k in range(sizes[0])]
        return np.array(rows, object)
    if space.name in RANGES:
        return filled(sizes, given["low"], given["high"])
    if space.name in ("simplex", "sphere"):
        return filled(sizes, 0 if space.name == "simplex" else -1, 1)
    if space.name == "orthogonal":
        return filled([sizes[0]] * 2, -1, 1)
    if space.name in ("ball", "sparse"):
        radius = math.inf if is_reference(given["radius"]) else given["radius"]
        return filled(sizes[:1], -radius, radius)
    if space.name == "covariance":
        low, high = given["low"], given["high"]
        is_endless = any(is_reference(end) or is_infinite(end) for end in (low, high))
        reach = math.inf if is_endless else (read(high)[0] - read(low)[0]) / 2
        matrix = np.empty((sizes[0], sizes[0]), object)
        for i, j in itertools.combinations_with_replacement(range(sizes[0]), 2):
            ends = (low, high) if i == j else (-reach, reach)
            matrix[i, j] = matrix[j, i] = entry((i, j), *ends)
        return matrix
    kind = "complex numbers" if space.name.startswith(("complex", "herm", "unit")) else "functions"
    raise Untraceable(f"{name} ranges over {'a choice' if space.name == 'choice' else kind}")
