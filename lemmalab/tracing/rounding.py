"""Bounds the rounding error of a lemma at one instance, to tell it from a trace that is wrong."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from lemmalab.declaring.claims import Check
from lemmalab.declaring.comparison import Comparison, Sides
from lemmalab.evaluating.balls import in_balls
from lemmalab.evaluating.programs import steps
from lemmalab.statements.terms import Term
from lemmalab.tracing.branches import Requires, branches
from lemmalab.tracing.library import Ordered
from lemmalab.tracing.members import exactly
from lemmalab.tracing.points import NODE_LIMIT
from lemmalab.tracing.scalars import special
from lemmalab.tracing.symbols import Symbol
from lemmalab.tracing.traces import Trace, Untraceable, tracing

BITS = 44
"""A float has 53. The rest allows for libraries that sum or solve in another order."""

_SHARE = Fraction(1, 2**BITS)


class _Unbounded(Untraceable):
    """Rounding may change a branch, or may do anything."""


class _Rounded(Trace):
    """A trace in which every step in floats stays a term, and so adds to the radius of a ball."""

    folds_floats = False

    def __init__(self) -> None:
        super().__init__(NODE_LIMIT, "binary")
        self.known: dict[Term, Any] = {}
        self.given: list[float] = []

    def blurred(self, value: float) -> Symbol:
        self.given.append(value)
        return special("near", value, _SHARE)

    def ball(self, term: Term) -> arb:
        for each, function, args in steps([term], in_balls, self.known):
            value = function(*[self.known[arg] for arg in args])
            is_exact = each.op in ("const", "opaque") or (
                self.is_whole(each) and abs(value) < 2**53
            )
            self.known[each] = value if is_exact else value * arb(1, 2.0**-BITS)
        return self.known[term]

    def is_less(self, left: Term, right: Term) -> bool:
        gap = self.ball(right) - self.ball(left)
        if not (gap > 0 or gap <= 0):
            raise _Unbounded
        return gap > 0

    def whole(self, term: Term) -> int:
        if not (ball := self.ball(term)).is_integer():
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
    trace = _Rounded()
    try:
        with tracing(trace), ctx.workprec(2 * BITS):
            values = {name: exactly(value, trace.blurred) for name, value in inputs.items()}
            found = branches(check.function, requires, values, _no_order)
            if not found or len(found[0].lhs) <= result.entry:
                return not trace.is_in_range()
            balls = [trace.ball(side[result.entry]) for side in (found[0].lhs, found[0].rhs)]
    except Untraceable:
        return True
    # Elimination leaves a little where the expansion of a determinant gives exactly zero.
    floor = 2.0**-BITS * min(1, max(map(abs, trace.given), default=1))
    return not trace.is_in_range() or not any(
        abs(ball - side) > floor for ball, side in zip(balls, (result.lhs, result.rhs), strict=True)
    )
