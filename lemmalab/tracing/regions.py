"""A lemma round one instance, as a function of that instance's numbers in ball arithmetic."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from lemmalab.declaring.claims import Check
from lemmalab.declaring.domain import Layout
from lemmalab.evaluating.balls import NAN, in_balls
from lemmalab.evaluating.programs import Step, steps, take
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, walk
from lemmalab.tracing.branches import Requires, branches
from lemmalab.tracing.equations import Substitution
from lemmalab.tracing.members import RANGES, exactly
from lemmalab.tracing.scalars import sqrt
from lemmalab.tracing.symbols import FLOAT, Symbol, apply
from lemmalab.tracing.traces import NeedsValues, Reading, Trace, require_known, sides_of, tracing
from lemmalab.tracing.variables import Entries, innermost

NODE_LIMIT = 1_500
Balls = Sequence[arb]

_PLAIN = ("var", "const", "pi", "add", "sub", "neg", "entry", "opaque")


class Region:
    """The entries of ranges, balls, spheres and simplices move. The other variables stay.

    It only proposes instances: rounding may take one out of its space, and `settle` decides.
    Make it and use it at one precision.

    held: the variables that stay.
    is_box: each entry that moves has a range of its own, and no other constraint.
    cost: the steps of one evaluation. trace.steps: those that it took to make.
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
        self.domain, self.equal = check.domain, check.method.kind == "identity"
        self.held = {name: value for name, value in inputs.items() if not self._moves(name)}
        while True:
            try:
                with tracing(Trace(NODE_LIMIT, reading)) as self.trace:
                    self.trace.only_proposes = True
                    self._record(check, layout, requires, substitution)
                break
            except NeedsValues as need:
                self.held |= {name: inputs[name] for name in need.names}
        self.variables = [*self.trace.ranges.values()]
        self._numbers = {term: k for k, term in enumerate(self.trace.ranges)}
        self._roots = [t for each in self.branches for t in each.terms] + sides_of(self.assumptions)
        require_known(walk(*self._roots), in_balls=True)
        self._evaluate, self.cost = self._program(self._roots)

    def _moves(self, name: str) -> bool:
        space = self.domain.spaces.get(name)
        return bool(space and innermost(space)[1].name in (*RANGES, "ball", "sphere", "simplex"))

    def _record(
        self, check: Check, layout: Layout, requires: Requires, substitution: Substitution | None
    ) -> None:
        variables = Entries(self.domain, layout.chosen, self.held)
        moving = {n: self.domain.spaces[n] for n in self.domain.in_order() if n not in self.held}
        for name in moving:
            variables.declare(name)
        self._terms = variables.terms
        variables.values |= {name: exactly(value) for name, value in self.held.items()}
        for name, space in moving.items():
            variables.values[name] = _projected(space, variables.values[name])
        if substitution:
            variables.values, _ = substitution.applied(variables.values)
        for name, space in moving.items():
            variables.constrain(space, variables.values[name])
        self._shown = variables.terms
        self.assumptions = [each for each in variables.hypotheses if each.op != "=="]
        has_ranges = all(s.name in RANGES and not s.needs for s in moving.values())
        self.is_box = has_ranges and not substitution
        self.branches = branches(check.function, requires, variables.values)

    def _program(self, roots: Sequence[Term]) -> tuple[Callable[[Balls], dict[Term, arb]], int]:
        """Compute once what depends on no variable."""
        moving, once, each_time = set(self._numbers), list[Step](), list[Step]()
        for step in steps(roots, in_balls, self._numbers):
            is_moving = not moving.isdisjoint(step[2])
            moving.update([step[0]] * is_moving)
            (each_time if is_moving else once).append(step)
        constants = take(once, {})
        opaque = [args for term, _, args in each_time if term.op == "opaque"]
        cost = 8 + len(each_time) + sum(20 + 8 * len(args) ** 2 for args in opaque)
        unknowns = self._numbers
        return lambda at: take(each_time, constants | dict(zip(unknowns, at, strict=True))), cost

    def start(self, inputs: Mapping[str, Any]) -> list[Fraction]:
        point = [Fraction(0)] * len(self.variables)
        for name, terms in self._terms.items():
            for term, value in zip(terms.flat, np.ravel(inputs[name]).tolist(), strict=True):
                point[self._numbers[term]] = Fraction(str(value)) if value == value else Fraction(0)
        return point

    def inputs(self, point: Sequence[Fraction], balls: Balls) -> dict[str, Any]:
        """Return the instance, with floats wherever those print as the numbers of `point`."""
        roots = [term for terms in self._shown.values() for term in terms.flat]
        known, values = self._program(roots)[0](balls), dict(self.held)
        given = dict(zip(self._numbers, point, strict=True))
        for name, terms in self._shown.items():
            entries = [given[t] if t in given else _fraction(known[t]) for t in terms.flat]
            if self.trace.is_whole(self._terms[name].flat[0]):
                numbers = np.array([round(each) for each in entries])
            elif all(self._read(float(each)) == each for each in entries):
                numbers = np.array(entries, float)
            else:
                numbers = np.array(entries, object)
            value = numbers.reshape(terms.shape)[()]
            values[name] = int(value) if isinstance(value, np.integer) else value
        return {name: values[name] for name in (*self.domain.strategies, *self.domain.spaces)}

    def _read(self, value: float) -> Fraction:
        return Fraction(value if self.trace.reading == "binary" else repr(value))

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
        with tracing(self.trace):
            tests = [each for branch in self.branches for each in branch.path] + self.assumptions
            terms = [(Symbol(each.left) - Symbol(each.right)).term for each in tests]
            for term in sorted(walk(*self._roots), key=self.trace.places.__getitem__):
                if len(self.trace.places) <= NODE_LIMIT - 5:
                    terms += [each.term for each in _delicate(term)]
        for term in dict.fromkeys(terms):
            if moving := sorted(self._numbers[t] for t in walk(term) if t in self._numbers):
                evaluate, cost = self._program([term])
                yield _picking(evaluate, term), moving, cost


def _picking(evaluate: Callable[[Balls], dict[Term, arb]], term: Term) -> Callable[[Balls], arb]:
    return lambda point: evaluate(point)[term]


def _delicate(term: Term) -> list[Symbol]:
    op, parts = term.op, [Symbol(each, FLOAT) for each in term.args]
    if op in _PLAIN or (op == "mul" and term.args[0] != term.args[1]):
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


def _fails(relation: Relation, known: Mapping[Term, arb]) -> bool:
    """Numbers that cannot be told apart count as equal."""
    op, gap = relation.op, known[relation.right] - known[relation.left]
    return not gap > 0 if op == "<" else gap < 0 or (op == "==" and gap > 0)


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
