"""A lemma round one instance, as a function of that instance's numbers in ball arithmetic."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from lemmalab.declaring.claims import Check
from lemmalab.declaring.domain import Domain, Layout
from lemmalab.kernel.statement import Relation
from lemmalab.tracing.balls import NAN, Step, steps, take
from lemmalab.tracing.batches import spectral_sides
from lemmalab.tracing.branches import Requires, branches, require_known, tracing
from lemmalab.tracing.equations import Substitution
from lemmalab.tracing.graph import Graph, NeedsValues, Reading, reached
from lemmalab.tracing.members import RANGES, exactly
from lemmalab.tracing.scalars import sqrt
from lemmalab.tracing.symbols import FLOAT, Symbol, apply, array
from lemmalab.tracing.variables import Variables

NODE_LIMIT = 1_500
Balls = Sequence[arb]

_PLAIN = ("var", "const", "pi", "add", "sub", "neg", "item", "opaque")


class Region:
    """The entries of ranges, balls, spheres and simplices move. The other variables stay.

    It only proposes instances: rounding may take one out of its space, and `settle` decides.
    Make it and use it at one precision.

    held: the variables that stay.
    is_box: each entry that moves has a range of its own, and no other constraint.
    cost: the steps of one evaluation.
    """

    def __init__(
        self,
        check: Check,
        layout: Layout,
        inputs: Mapping[str, Any],
        requires: Requires,
        reading: Reading,
        substitution: Substitution | None,
    ) -> None:
        self.domain: Domain = check.method.domain  # type: ignore[attr-defined]
        self.equal = check.method.kind == "identity"
        self.held = {name: value for name, value in inputs.items() if not self._moves(name)}
        while True:
            try:
                with tracing(Graph(NODE_LIMIT, reading)) as self.graph:
                    self.graph.only_proposes = True
                    self._trace(check, layout, requires, substitution)
                break
            except NeedsValues as need:
                self.held |= {name: inputs[name] for name in need.names}
        self.variables = self.graph.variables
        sides = [node for branch in self.branches for node in branch.lhs + branch.rhs]
        tests = [*self.assumptions, *(each for branch in self.branches for each in branch.path)]
        self._roots = sides + [side for each in tests for side in each[::2]]
        require_known(self.graph, reached(self.graph.nodes, self._roots), in_balls=True)
        self._evaluate, self.cost = self._program(self._roots)

    def _moves(self, name: str) -> bool:
        space = self.domain.spaces.get(name)
        while space and space.name in ("stack", "sequence"):
            space = space.arguments["space"]
        return space is not None and space.name in (*RANGES, "ball", "sphere", "simplex")

    def _trace(
        self, check: Check, layout: Layout, requires: Requires, substitution: Substitution | None
    ) -> None:
        variables = Variables(self.domain, layout, self.held)
        moving = [name for name in self.domain.in_order() if name not in self.held]
        for name in moving:
            variables.declare(name)
        self.graph.readings.clear()
        self._places = {name: _nodes(variables.values[name]) for name in moving}
        variables.values |= {name: exactly(value) for name, value in self.held.items()}
        for name in moving:
            variables.values[name] = _projected(self.domain.spaces[name], variables.values[name])
        if substitution:
            variables.values, _ = substitution.applied(variables.values)
        for name in moving:
            variables.constrain(name)
        self._shown = {name: _nodes(variables.values[name]) for name in moving}
        self.assumptions = [each for each in variables.assumptions if each.op != "=="]
        spaces = [self.domain.spaces[name] for name in moving]
        self.is_box = not substitution and all(s.name in RANGES and not s.needs for s in spaces)
        self.branches = branches(check.function, requires, variables.values, spectral_sides)

    def _program(self, roots: Sequence[int]) -> tuple[Callable[[Balls], dict[int, arb]], int]:
        """Compute once what depends on no variable."""
        moving, once, each_time = set(range(len(self.variables))), list[Step](), list[Step]()
        for step in steps(self.graph, roots, frozenset(moving)):
            is_moving = not moving.isdisjoint(step[2])
            moving.update([step[0]] * is_moving)
            (each_time if is_moving else once).append(step)
        constants = take(once, {})
        opaque = [args for place, _, args in each_time if self.graph.nodes[place].op == "opaque"]
        cost = 8 + len(each_time) + sum(20 + 8 * len(args) ** 2 for args in opaque)
        return lambda point: take(each_time, constants | dict(enumerate(point))), cost

    def start(self, inputs: Mapping[str, Any]) -> list[Fraction]:
        point = [Fraction(0)] * len(self.variables)
        for name, places in self._places.items():
            for place, value in zip(places.flat, np.ravel(inputs[name]).tolist(), strict=True):
                point[place] = Fraction(str(value)) if value == value else Fraction(0)
        return point

    def inputs(self, point: Sequence[Fraction], balls: Balls) -> dict[str, Any]:
        """Return the instance, with floats wherever those print as the numbers of `point`."""
        roots = [int(place) for places in self._shown.values() for place in places.flat]
        known, values = self._program(roots)[0](balls), dict(self.held)
        for name, places in self._shown.items():
            if self.domain.spaces[name].name in ("sphere", "simplex"):
                entries = [_fraction(known[place]) for place in places.flat]
            else:
                entries = [point[p] if p < len(point) else _fraction(known[p]) for p in places.flat]
            if self.variables[self._places[name].flat[0]].integer:
                numbers = np.array([round(each) for each in entries])
            elif all(self._read(float(each)) == each for each in entries):
                numbers = np.array(entries, float)
            else:
                numbers = np.array(entries, object)
            value = numbers.reshape(places.shape)[()]
            values[name] = int(value) if isinstance(value, np.integer) else value
        return {name: values[name] for name in (*self.domain.strategies, *self.domain.spaces)}

    def _read(self, value: float) -> Fraction:
        return Fraction(value if self.graph.reading == "binary" else repr(value))

    def gap(self, point: Balls) -> tuple[arb, arb] | None:
        """Return by how much the claim fails and the size of its sides, or None if excluded.

        Entries whose sides are simply equal count only if all are.
        """
        known = self._evaluate(point)
        if any(_fails(each, known) for each in self.assumptions):
            return None
        for branch in self.branches:
            if not any(_fails(each, known) for each in branch.path):
                pairs = [(known[a], known[b]) for a, b in zip(branch.lhs, branch.rhs, strict=True)]
                gaps = [(abs(a - b) if self.equal else a - b, abs(a) + abs(b)) for a, b in pairs]
                if not gaps or not all(gap.is_finite() for gap, _ in gaps):
                    return NAN, NAN
                clear = [each for each in gaps if not each[0].contains(0)]
                return max(clear or gaps, key=lambda each: each[0].mid())
        return None

    def delicate(self) -> Iterator[tuple[Callable[[Balls], arb], list[int], int]]:
        """Yield what the lemma divides by, compares, squares or applies a function to.

        Each comes with the variables that it depends on, and with its cost. Where one is zero or
        turns round, the lemma may do what it does nowhere else.
        """
        graph = self.graph
        with tracing(graph):
            tests = [each for branch in self.branches for each in branch.path] + self.assumptions
            places = [(Symbol(left) - Symbol(right)).node for left, _, right in tests]
            for place in reached(graph.nodes, self._roots):
                places += [each.node for each in _delicate(graph, place)]
        for place in dict.fromkeys(places):
            if moving := [p for p in reached(graph.nodes, [place]) if graph.is_variable(p)]:
                evaluate, cost = self._program([place])
                yield _picking(evaluate, place), moving, cost


def _picking(evaluate: Callable[[Balls], dict[int, arb]], place: int) -> Callable[[Balls], arb]:
    return lambda point: evaluate(point)[place]


def _delicate(graph: Graph, place: int) -> list[Symbol]:
    op, args, _ = graph.nodes[place]
    parts = [Symbol(each, FLOAT) for each in args]
    if op in _PLAIN or (op == "mul" and args[0] != args[1]) or len(graph.nodes) > NODE_LIMIT - 5:
        return []
    if op in ("min", "max"):
        return [parts[0] - parts[1]]
    if op == "tan":
        return [apply("cos", parts[0])]
    if op == "floor":
        return [apply("sin", apply("pi") * parts[0])]
    if op in ("log", "log1p"):
        return [parts[0], parts[0] + (1 if op == "log1p" else -1)]
    return [parts[op == "div"]]


def _fails(relation: Relation, known: Mapping[int, arb]) -> bool:
    """Numbers that cannot be told apart count as equal."""
    left, op, right = relation
    gap = known[right] - known[left]
    return not gap > 0 if op == "<" else gap < 0 or (op == "==" and gap > 0)


def _nodes(value: Any) -> Any:
    return np.vectorize(lambda entry: entry.node)(array(value))


def _projected(space: Any, value: Any) -> Any:
    if space.name == "stack" and not space.discrete:
        return np.array([_projected(space.arguments["space"], row) for row in value], object)
    if space.name == "sphere":
        return value / sqrt(value @ value)
    return value / value.sum() if space.name == "simplex" else value


def _fraction(ball: arb) -> Fraction:
    """Return a short decimal or fraction that fits the ball, or else one of 40 digits."""
    if not math.isfinite(float(ball)) or abs(ball) < 1e-300:
        return Fraction(0)
    long = Fraction(ball.str(40, radius=False))
    for short in (Fraction(repr(float(ball))), long.limit_denominator(10**6)):
        if abs(short - long) <= abs(long) / 10**30:
            return short
    return long
