"""Decides a lemma at one instance, in rational or ball arithmetic."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import arb, ctx

from lemmalab.declaring.claims import Check
from lemmalab.declaring.comparison import Sides
from lemmalab.tracing.balls import enclose, steps
from lemmalab.tracing.batches import Batch
from lemmalab.tracing.branches import (
    Branch,
    Requires,
    branches,
    may_wrap,
    require_known,
    tracing,
)
from lemmalab.tracing.equations import Substitution
from lemmalab.tracing.graph import Graph, Reading, Untraceable, reached
from lemmalab.tracing.library import Excluded, Ordered
from lemmalab.tracing.members import members
from lemmalab.tracing.symbols import Symbol, array, constant, decimal

PRECISIONS = (192, 512, 2048)
NODE_LIMIT = 50_000
_FAINT = arb(2) ** -1024


class Settled(NamedTuple):
    """What exact arithmetic says of one instance, and the entry that comes closest to failing.

    violated: every precondition holds, and the claim fails by however little.
    holds: the claim is true, or its sides agree as far as their digits are known.
    excluded: a precondition fails, or the instance hangs on digits beyond any precision.
    singular: it divides by zero, or takes the logarithm of zero or the like.
    undefined: it takes a function outside its domain, as in the root of a negative number.
    undecided: a side may be undefined, or a branch hangs on an equality of irrational numbers.

    relative: the excess over the size of the sides, which serves where floats hold neither.
    is_tie: the sides could not be told apart.
    is_guess: it rests on an equality of irrational numbers that was only seen to 300 digits.
    wraps: NumPy's integers may overflow here, which these sides do not follow.
    readings: those of the lemma's own constants, as a graph has them.
    steps: the work that it took.
    """

    verdict: Literal["violated", "holds", "excluded", "singular", "undefined", "undecided"]
    lhs: float = math.nan
    rhs: float = math.nan
    texts: tuple[str, str] = ("", "")
    entry: int = 0
    excess: float = math.nan
    relative: float = 0.0
    is_tie: bool = False
    is_guess: bool = False
    wraps: bool = False
    readings: Mapping[float, str] = {}
    steps: int = 0


class _Undecided(Untraceable):
    pass


class InstanceGraph(Graph):
    """A graph without variables, in which a question has one answer.

    trusts_floats: a float that cannot be told is exactly its binary value.
    has_guessed: a number was taken to be whole, or zero, since it is so to 300 digits.
    """

    def __init__(
        self, reading: Reading = "meant", trusts_floats: bool = True, limit: int = NODE_LIMIT
    ) -> None:
        super().__init__(limit, reading)
        self._known: dict[int, dict[int, arb]] = {bits: {} for bits in PRECISIONS}
        self.trusts_floats, self.is_one_direction, self.has_guessed = trusts_floats, False, False

    def uncertain(self, place: int, share: Fraction) -> int:
        return place if self.trusts_floats else self.add("near", (place,), share)

    def ball(self, place: int, bits: int) -> arb:
        with ctx.workprec(bits):
            known = self._known[bits]
            if bits != PRECISIONS[-1]:
                return enclose(self, [place], known)[place]
            for each, function, args in steps(self, [place], known):
                balls = [known[arg] for arg in args]
                if (op := self.nodes[each].op) in ("floor", "where", "sqrt"):
                    balls[0] = self._guessed(
                        balls[0], balls[0].unique_fmpz() if op == "floor" else 0
                    )
                known[each] = function(*balls)
            return known[place]

    def _guessed(self, ball: arb, whole: Any) -> arb:
        """No precision shows that log(1000) / log(10) is 3."""
        if whole is None or not (0 < ball.rad() < _FAINT and ball.contains(whole)):
            return ball
        self.has_guessed = True
        return arb(whole)

    def has_extremes(self) -> bool:
        """Say whether a step is so large or so small that a guess may have missed it."""
        balls = [each for each in self._known[PRECISIONS[-1]].values() if isinstance(each, arb)]
        return any(abs(each) > 1 / _FAINT or 0 < abs(each) < _FAINT for each in balls)

    def is_less(self, left: int, right: int) -> bool:
        gap = (Symbol(right) - Symbol(left)).node
        for bits in PRECISIONS:
            ball = self.ball(gap, bits)
            if ball > 0 or ball <= 0 or (left == right and ball.is_finite()):
                return ball > 0
        if self._guessed(ball, 0).is_zero():
            return False
        require_known(self, reached(self.nodes, [gap]), in_balls=True)
        raise _Undecided

    def whole(self, place: int) -> int:
        ball = self.ball(place, PRECISIONS[-1])
        return int(ball.fmpz()) if ball.is_integer() else super().whole(place)

    def along_worst_direction(self, order: Ordered) -> Sides:
        """Any vector that shows the order to fail is a witness, so floats may propose it."""
        gap = order.a - order.b
        places = tuple(entry.node for entry in gap.flat)
        floats = Batch(self, {}, [Branch((), places, places, places, places[0])])({}).lhs
        vector = array([*map(decimal, np.linalg.eigh(floats.reshape(gap.shape))[1][:, -1])])
        self.is_one_direction = True
        return Sides(vector @ order.a @ vector, vector @ order.b @ vector)


def settle(
    check: Check,
    inputs: Mapping[str, Any],
    requires: Requires | None = None,
    reading: Reading = "meant",
    substitution: Substitution | None = None,
    node_limit: int = NODE_LIMIT,
) -> Settled:
    """Decide the lemma at the member of its spaces that `inputs` rounds, with no tolerance.

    Raises `Untraceable` if any step would stay in floats.
    """
    requires = check.options.requires if requires is None else requires
    graph = InstanceGraph(reading, check.statement is not None, node_limit)
    try:
        with tracing(graph):
            settled = _settled(graph, check, inputs, requires, substitution)
    except _Undecided:
        settled = Settled("undecided")
    if graph.has_guessed and settled.verdict != "holds" and graph.has_extremes():
        settled = Settled("excluded")
    with ctx.workprec(PRECISIONS[0]):
        settled = settled._replace(wraps=may_wrap(graph, {}))
    return settled._replace(is_guess=graph.has_guessed, readings=graph.readings, steps=graph.steps)


def _settled(
    graph: InstanceGraph,
    check: Check,
    inputs: Mapping[str, Any],
    requires: Requires,
    substitution: Substitution | None,
) -> Settled:
    try:
        exact = members(check.method.domain, inputs)  # type: ignore[attr-defined]
        graph.readings.clear()
        if substitution:
            exact = substitution.corrected(exact)
    except Excluded:
        return Settled("excluded")
    found = branches(check.function, requires, exact, graph.along_worst_direction)
    if not found or not found[0].lhs:
        return Settled("undecided" if found else "excluded")
    return _compare(graph, found[0], check.method.kind == "identity", check.options.strict)


def _compare(graph: InstanceGraph, branch: Branch, equal: bool, strict: bool) -> Settled:
    used = reached(graph.nodes, branch.lhs + branch.rhs)
    require_known(graph, used, in_balls=True)
    if set(branch.error) != {constant(0).node}:
        raise Untraceable("it allows for a numerical error")
    ops = {graph.nodes[place].op for place in used}
    is_rough = not ops.isdisjoint(("near", "opaque"))
    pairs = list(zip(branch.lhs, branch.rhs, strict=True))
    gaps = [Symbol(a) - Symbol(b) for a, b in pairs]
    for bits in PRECISIONS[: 1 if "opaque" in ops else None]:
        excess = [graph.ball((abs(gap) if equal else gap).node, bits) for gap in gaps]
        excess = [
            arb(0) if a == b and each.is_finite() else each
            for (a, b), each in zip(pairs, excess, strict=True)
        ]
        violated = [k for k, each in enumerate(excess) if each > 0 or (strict and each >= 0)]
        if violated or all(each <= 0 for each in excess):
            break
    if not violated:
        if broken := [gap for gap, each in zip(gaps, excess, strict=True) if not each.is_finite()]:
            return _fault(graph, broken[0].node, bits)
        is_sharp = all(each <= 0 or each.rad() < arb(2) ** -(bits // 2) for each in excess)
        if graph.is_one_direction or not (is_sharp or is_rough) or _hangs(graph, used, bits):
            return Settled("undecided")
    with ctx.workprec(bits):
        sides = [(graph.ball(a, bits), graph.ball(b, bits)) for a, b in pairs]
        sizes = [abs(left).max(abs(right)) for left, right in sides]
        shares = [
            float(e / size) if size > 0 else 0.0 for e, size in zip(excess, sizes, strict=True)
        ]
    entry = max(violated or range(len(excess)), key=lambda k: excess[k].mid())
    (left, right), gap = sides[entry], excess[entry]
    digits = 20 if not 0 < shares[entry] < 1e-17 else 3 - math.floor(math.log10(shares[entry]))
    return Settled(
        "violated" if violated else "holds",
        float(left),
        float(right),
        (_text(graph, pairs[entry][0], left, digits), _text(graph, pairs[entry][1], right, digits)),
        entry,
        float(gap),
        shares[entry],
        gap.contains(0),
    )


def _hangs(graph: InstanceGraph, used: list[int], bits: int) -> bool:
    """Say whether a rough constant leaves open which way a test goes, and the outcome with it."""
    tests = [graph.nodes[place].args[0] for place in used if graph.nodes[place].op == "where"]
    return any(
        graph.ball(test, bits).contains(0) and graph.ball(test, bits).rad() > arb(2) ** -100
        for test in tests
    )


def _fault(graph: InstanceGraph, place: int, bits: int) -> Settled:
    """Follow a value that is not finite down to the step that made it so."""
    while True:
        op, args, _ = graph.nodes[place]
        if op in ("item", "opaque"):
            return Settled("undecided")
        balls = [graph.ball(each, bits) for each in args]
        if op == "where" and (balls[0] > 0 or balls[0] <= 0):
            place = args[1 if balls[0] > 0 else 2]
        elif broken := [each for each, b in zip(args, balls, strict=True) if not b.is_finite()]:
            place = broken[0]
        else:
            break
    at = balls[-1] if op == "div" else balls[0] + 1 if op == "log1p" else balls[0]
    if at.is_zero():
        return Settled("singular")
    is_negative = at < 0 and (
        op in ("sqrt", "log", "log1p") or (op == "pow" and not balls[1].contains_integer())
    )
    is_outside = is_negative or (op in ("asin", "acos") and abs(at) > 1)
    return Settled("undefined" if is_outside else "undecided")


def _text(graph: Graph, place: int, ball: arb, digits: int) -> str:
    op, _, value = graph.nodes[place]
    if (
        op == "const"
        and value is not None
        and max(abs(value.numerator), value.denominator) < 10**20
    ):
        return str(value)
    return ball.str(digits)
