"""Decides a lemma at one instance, in rational or ball arithmetic."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import arb, ctx

from lemmalab.declaring.claims import Check
from lemmalab.declaring.comparison import Sides
from lemmalab.tracing.balls import enclose
from lemmalab.tracing.batches import Batch
from lemmalab.tracing.branches import Branch, Requires, branches, require_exact, tracing
from lemmalab.tracing.graph import Graph, Untraceable, current, reached
from lemmalab.tracing.library import Ordered
from lemmalab.tracing.members import members
from lemmalab.tracing.symbols import Symbol, array, constant, decimal

PRECISIONS = (128, 512, 2048)
NODE_LIMIT = 50_000


class Settled(NamedTuple):
    """What exact arithmetic says of one instance, and the entry that comes closest to failing.

    violated: every precondition holds, and the claim fails by however little.
    holds: the claim is true, or its sides agree to hundreds of digits.
    excluded: a precondition fails.
    undecided: a side may be undefined, or a branch hangs on an equality of irrational numbers.
    """

    verdict: Literal["violated", "holds", "excluded", "undecided"]
    lhs: float = math.nan
    rhs: float = math.nan
    texts: tuple[str, str] = ("", "")
    entry: int = 0
    excess: float = math.nan


class _Undecided(Untraceable):
    pass


class InstanceGraph(Graph):
    """A graph without variables, in which a question has one answer."""

    def __init__(self) -> None:
        super().__init__(NODE_LIMIT)
        self._known: dict[int, dict[int, arb]] = {bits: {} for bits in PRECISIONS}
        self.is_one_direction = False

    def ball(self, place: int, bits: int) -> arb:
        with ctx.workprec(bits):
            return enclose(self.nodes, [place], self._known[bits])[place]

    def is_less(self, left: int, right: int) -> bool:
        gap = (Symbol(right) - Symbol(left)).node
        for bits in PRECISIONS:
            ball = self.ball(gap, bits)
            if ball > 0 or ball <= 0 or (left == right and ball.is_finite()):
                return ball > 0
        require_exact(self, reached(self.nodes, [gap]))
        raise _Undecided

    def whole(self, place: int) -> int:
        ball = self.ball(place, PRECISIONS[1])
        return int(ball.fmpz()) if ball.is_integer() else super().whole(place)

    def along_worst_direction(self, order: Ordered) -> Sides:
        """Any vector that shows the order to fail is a witness, so floats may propose it."""
        gap = order.a - order.b
        places = tuple(entry.node for entry in gap.flat)
        floats = Batch(self, {}, [Branch((), places, places, places, places[0])])({}).lhs
        vector = array([*map(decimal, np.linalg.eigh(floats.reshape(gap.shape))[1][:, -1])])
        self.is_one_direction = True
        return Sides(vector @ order.a @ vector, vector @ order.b @ vector)


def settle(check: Check, inputs: Mapping[str, Any], requires: Requires | None = None) -> Settled:
    """Decide the lemma at the member of its spaces that `inputs` rounds, with no tolerance.

    Raises `Untraceable` if any step would stay in floats.
    """
    requires = check.options.requires if requires is None else requires
    graph = InstanceGraph()
    try:
        with tracing(graph):
            exact = members(check.method.domain, inputs)  # type: ignore[attr-defined]
            found = branches(check.function, requires, exact, graph.along_worst_direction)
            require_exact(graph, [])
            if not found or not found[0].lhs:
                return Settled("undecided" if found else "excluded")
            return _compare(graph, found[0], check.method.kind == "identity")
    except _Undecided:
        return Settled("undecided")


def _compare(graph: InstanceGraph, branch: Branch, equal: bool) -> Settled:
    require_exact(graph, reached(graph.nodes, branch.lhs + branch.rhs))
    if set(branch.error) != {constant(0).node}:
        raise Untraceable("it allows for a numerical error")
    gaps = [Symbol(a) - Symbol(b) for a, b in zip(branch.lhs, branch.rhs, strict=True)]
    for bits in PRECISIONS:
        excess = [graph.ball((abs(gap) if equal else gap).node, bits) for gap in gaps]
        violated = [entry for entry, each in enumerate(excess) if each > 0]
        if violated or all(each <= 0 for each in excess):
            break
    if not violated:
        is_sharp = all(each <= 0 or each.rad() < arb(2) ** -(bits // 2) for each in excess)
        if graph.is_one_direction or not is_sharp or not all(each.is_finite() for each in excess):
            return Settled("undecided")
    entry = max(violated or range(len(excess)), key=lambda k: excess[k].mid())
    left, right = branch.lhs[entry], branch.rhs[entry]
    sides = graph.ball(left, bits), graph.ball(right, bits)
    return Settled(
        "violated" if violated else "holds",
        float(sides[0]),
        float(sides[1]),
        (_text(left, sides[0]), _text(right, sides[1])),
        entry,
        float(excess[entry]),
    )


def _text(place: int, ball: arb) -> str:
    value: Fraction | None = current().nodes[place].value
    is_short = value is not None and max(abs(value.numerator), value.denominator) < 10**20
    return str(value) if is_short else ball.str(20)
