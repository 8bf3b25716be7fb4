"""Bounds the rounding error of a lemma at one instance, to tell it from a trace that is wrong."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from lemmalab.declaring.claims import Check
from lemmalab.declaring.comparison import Comparison, Sides
from lemmalab.tracing.balls import steps
from lemmalab.tracing.branches import Requires, branches, tracing
from lemmalab.tracing.graph import Graph, Untraceable
from lemmalab.tracing.library import Ordered
from lemmalab.tracing.members import exactly
from lemmalab.tracing.points import NODE_LIMIT
from lemmalab.tracing.symbols import FLOAT, Symbol, symbol

BITS = 44
"""A float has 53. The rest allows for libraries that sum or solve in another order."""


class _Unbounded(Untraceable):
    """Rounding may change a branch, or may do anything."""


class _Rounded(Graph):
    """A graph in which every step in floats stays a node, and so adds to the radius of a ball."""

    folds_floats = False

    def __init__(self) -> None:
        super().__init__(NODE_LIMIT, "binary")
        self.known: dict[int, Any] = {}

    def blurred(self, value: float) -> Symbol:
        return Symbol(self.add("near", (symbol(value).node,), Fraction(1, 2**BITS)), FLOAT)

    def ball(self, place: int) -> arb:
        for each, function, args in steps(self, [place], self.known):
            value = function(*[self.known[arg] for arg in args])
            is_exact = self.nodes[each].op in ("const", "opaque") or (
                self.is_whole(each) and abs(value) < 2**53
            )
            self.known[each] = value if is_exact else value * arb(1, 2.0**-BITS)
        return self.known[place]

    def is_less(self, left: int, right: int) -> bool:
        gap = self.ball(right) - self.ball(left)
        if not (gap > 0 or gap <= 0):
            raise _Unbounded
        return gap > 0

    def whole(self, place: int) -> int:
        if not (ball := self.ball(place)).is_integer():
            raise _Unbounded
        return int(ball.fmpz())

    def is_in_range(self) -> bool:
        """Say whether no step comes near to overflow or underflow."""
        balls = [each for each in self.known.values() if isinstance(each, arb) and each.is_finite()]
        return all(abs(b) < 1e300 and (b.contains(0) or abs(b) > 1e-300) for b in balls)


def _no_order(order: Ordered) -> Sides:
    raise _Unbounded


def rounding_explains(
    check: Check, inputs: Mapping[str, Any], requires: Requires, result: Comparison
) -> bool:
    """Say whether rounding can take the trace to the sides that the function gave for `inputs`."""
    graph = _Rounded()
    try:
        with tracing(graph), ctx.workprec(2 * BITS):
            values = {name: exactly(value, graph.blurred) for name, value in inputs.items()}
            given = [abs(float(n.value or 0)) for n in graph.nodes if n.op == "const"]
            found = branches(check.function, requires, values, _no_order)
            if not found or len(found[0].lhs) <= result.entry:
                return not graph.is_in_range()
            balls = [graph.ball(side[result.entry]) for side in (found[0].lhs, found[0].rhs)]
    except Untraceable:
        return True
    # Elimination leaves a little where the expansion of a determinant gives exactly zero.
    floor = 2.0**-BITS * min(1, max(given, default=1))
    return not graph.is_in_range() or not any(
        abs(ball - side) > floor for ball, side in zip(balls, (result.lhs, result.rhs), strict=True)
    )
