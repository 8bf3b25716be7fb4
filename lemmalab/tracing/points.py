"""Decides a lemma at one instance, in rational or ball arithmetic."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import arb, ctx

from lemmalab.declaring.claims import Check
from lemmalab.declaring.comparison import Sides
from lemmalab.evaluating.balls import enclosed, in_balls
from lemmalab.evaluating.programs import steps
from lemmalab.statements.terms import Term, const, walk
from lemmalab.tracing.branches import Branch, Requires, branches
from lemmalab.tracing.equations import Substitution
from lemmalab.tracing.library import Excluded, Ordered
from lemmalab.tracing.members import members
from lemmalab.tracing.scalars import special
from lemmalab.tracing.symbols import Symbol, array, decimal
from lemmalab.tracing.traces import Reading, Trace, Untraceable, require, require_known, tracing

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
    readings: those of the lemma's own constants, as a trace has them.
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


class Instance(Trace):
    """A trace without variables, in which a question has one answer.

    trusts_floats: a float that cannot be told is exactly its binary value.
    has_guessed: a number was taken to be whole, or zero, since it is so to 300 digits.
    direction: along which two matrices were compared, if any were.
    """

    def __init__(
        self, reading: Reading = "meant", trusts_floats: bool = True, limit: int = NODE_LIMIT
    ) -> None:
        super().__init__(limit, reading)
        self._known: dict[int, dict[Term, Any]] = {bits: {} for bits in PRECISIONS}
        self.trusts_floats, self.has_guessed = trusts_floats, False
        self.direction: list[Symbol] = []

    def uncertain(self, term: Term, share: Fraction) -> Term:
        return term if self.trusts_floats else special("near", Symbol(term), share).term

    def ball(self, term: Term, bits: int) -> arb:
        if term in (known := self._known[bits]):
            return known[term]
        with ctx.workprec(bits):
            if bits != PRECISIONS[-1]:
                return enclosed([term], known)[term]
            for each, function, args in steps([term], in_balls, known):
                balls = [known[arg] for arg in args]
                if each.op in ("floor", "where", "sqrt"):
                    whole = balls[0].unique_fmpz() if each.op == "floor" else 0
                    balls[0] = self._guessed(balls[0], whole)
                known[each] = function(*balls)
            return known[term]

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

    def is_less(self, left: Term, right: Term) -> bool:
        gap = (Symbol(right) - Symbol(left)).term
        for bits in PRECISIONS:
            ball = self.ball(gap, bits)
            if ball > 0 or ball <= 0 or (left == right and ball.is_finite()):
                return ball > 0
        if self._guessed(ball, 0).is_zero():
            return False
        require_known(walk(gap), in_balls=True)
        raise _Undecided

    def whole(self, term: Term) -> int:
        ball = self.ball(term, PRECISIONS[-1])
        return int(ball.fmpz()) if ball.is_integer() else super().whole(term)

    def along_worst_direction(self, order: Ordered) -> Sides:
        """Any vector that shows the order to fail is a witness, so floats may propose it."""
        gap = [[float(self.ball(e.term, PRECISIONS[0])) for e in row] for row in order.a - order.b]
        self.direction = [*map(decimal, np.linalg.eigh(gap)[1][:, -1].clip(-1, 1))]
        vector = array(self.direction)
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
    trace = Instance(reading, check.statement is not None, node_limit)
    try:
        with tracing(trace):
            settled = _settled(trace, check, inputs, requires, substitution)
    except _Undecided:
        settled = Settled("undecided")
    if trace.has_guessed and settled.verdict != "holds" and trace.has_extremes():
        settled = Settled("excluded")
    with ctx.workprec(PRECISIONS[0]):
        settled = settled._replace(wraps=trace.may_wrap())
    return settled._replace(is_guess=trace.has_guessed, readings=trace.readings, steps=trace.steps)


def _settled(
    trace: Instance,
    check: Check,
    inputs: Mapping[str, Any],
    requires: Requires,
    substitution: Substitution | None,
) -> Settled:
    try:
        exact = members(check.domain, inputs)
        trace.readings.clear()
        if substitution:
            exact = substitution.corrected(exact)
    except Excluded:
        return Settled("excluded")
    found = branches(check.function, requires, exact, trace.along_worst_direction)
    if not found or not found[0].lhs:
        return Settled("undecided" if found else "excluded")
    return _compare(trace, found[0], check.method.kind == "identity", check.options.strict)


def _compare(trace: Instance, branch: Branch, equal: bool, strict: bool) -> Settled:
    used = [*walk(*branch.lhs, *branch.rhs)]
    require_known(used, in_balls=True)
    require(set(branch.error) == {const(0)}, "it allows for a numerical error")
    routines = {term.value.name for term in used if term.op == "opaque"}
    pairs = list(zip(branch.lhs, branch.rhs, strict=True))
    gaps = [Symbol(a) - Symbol(b) for a, b in pairs]
    for bits in PRECISIONS[: 1 if routines - {"near"} else None]:
        excess = [trace.ball((abs(gap) if equal else gap).term, bits) for gap in gaps]
        excess = [
            arb(0) if a == b and each.is_finite() else each
            for (a, b), each in zip(pairs, excess, strict=True)
        ]
        violated = [k for k, each in enumerate(excess) if each > 0 or (strict and each >= 0)]
        if violated or all(each <= 0 for each in excess):
            break
    if not violated:
        if broken := [gap for gap, each in zip(gaps, excess, strict=True) if not each.is_finite()]:
            return _fault(trace, broken[0].term, bits)
        is_sharp = all(each <= 0 or each.rad() < arb(2) ** -(bits // 2) for each in excess)
        if trace.direction or not (is_sharp or routines) or _hangs(trace, used, bits):
            return Settled("undecided")
    with ctx.workprec(bits):
        sides = [(trace.ball(a, bits), trace.ball(b, bits)) for a, b in pairs]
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
        (_text(pairs[entry][0], left, digits), _text(pairs[entry][1], right, digits)),
        entry,
        float(gap),
        shares[entry],
        gap.contains(0),
    )


def _hangs(trace: Instance, used: list[Term], bits: int) -> bool:
    """Say whether a rough constant leaves open which way a test goes, and the outcome with it."""
    tests = (trace.ball(term.args[0], bits) for term in used if term.op == "where")
    return any(test.contains(0) and test.rad() > arb(2) ** -100 for test in tests)


def _fault(trace: Instance, term: Term, bits: int) -> Settled:
    """Follow a value that is not finite down to the step that made it so."""
    while True:
        if (op := term.op) == "entry":
            return Settled("undecided")
        balls = [trace.ball(each, bits) for each in term.args]
        if op == "where" and (balls[0] > 0 or balls[0] <= 0):
            term = term.args[1 if balls[0] > 0 else 2]
        elif broken := [a for a, b in zip(term.args, balls, strict=True) if not b.is_finite()]:
            term = broken[0]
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


def _text(term: Term, ball: arb, digits: int) -> str:
    is_short = term.op == "const" and max(map(abs, term.value.as_integer_ratio())) < 10**20
    return str(term.value) if is_short else ball.str(digits)
