"""Reads a statement's terms as smooth ones, in a region that decides each of their kinks."""

from lemmalab.kernel.atoms import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs
from lemmalab.reporting.coq.regions import Region
from lemmalab.reporting.coq.script import Sign, chained, congruent
from lemmalab.reporting.coq.smooth import depth, fraction, is_polynomial
from lemmalab.reporting.coq.statement import expanded
from lemmalab.reporting.coq.syntax import ONE, POLYNOMIAL, Unexportable, function, make, text
from lemmalab.statements.terms import Term, const

MAX_DEPTH = 8
"""Deeper arithmetic on numbers is worked out as it goes, which spares Coq repeating it."""

Reading = tuple[Term, str | None]
"""A smooth term, and a proof that the statement's term equals it."""


class Reader:
    def __init__(self, region: Region) -> None:
        self.region = region
        self._read: dict[Term, Reading] = {}

    def signed(self, term: Term, wanted: Signs) -> Sign:
        smooth, equation = self.folded(term)
        return self.region.shown(smooth, wanted).moved(equation)

    def read(self, term: Term) -> Reading:
        if term not in self._read:
            smooth, proof = self._smoothed(term)
            is_long = not smooth.free and depth(smooth) > MAX_DEPTH and is_polynomial(smooth)
            if is_long:
                smooth, proof = self._worked_out(smooth, proof)
            if proof and (is_long or term.op not in POLYNOMIAL):
                proof = self.region.script.have(f"{text(term)} = {text(smooth)}", f"exact {proof}")
            self._read[term] = smooth, proof
        return self._read[term]

    def folded(self, term: Term) -> Reading:
        """Read a term, and work it out if it is a rational number."""
        smooth, proof = self.read(term)
        is_number = not smooth.free and is_polynomial(smooth)
        return self._worked_out(smooth, proof) if is_number else (smooth, proof)

    def _worked_out(self, smooth: Term, proof: str | None) -> Reading:
        value = const(self.region.guide.number(smooth) or 0)
        return value, chained(proof, self.region.equal(smooth, value))

    def _smoothed(self, term: Term) -> Reading:
        if term.op == "where":
            test, a, b = term.args
            side, sign = self._side(*self.read(test), POSITIVE)
            smooth, proof = self.read(a if side == "above" else b)
            return smooth, chained(f"(where_{side} {text(a, 0)} {text(b, 0)} {sign})", proof)
        if term in self.region.floors:
            difference, name = self.region.floors[term]
            smooth, proof = self.read(difference)
            return smooth, chained(name, proof)
        if not term.args:
            return term, None
        function(term)
        parts = [(self.read if term.op in POLYNOMIAL else self.folded)(a) for a in term.args]
        inner = Term(term.op, tuple(smooth for smooth, _ in parts), term.value)
        smooth, proof = self._operation(inner)
        return smooth, chained(congruent(term, [each for _, each in parts]), proof)

    def _operation(self, term: Term) -> Reading:
        """The arguments are smooth already."""
        op, a, b, region = term.op, term.args[0], term.args[-1], self.region
        if op in ("abs", "max", "min"):
            side, sign = self._side(a if op == "abs" else make("sub", a, b), None, NONNEGATIVE)
            sides = {"abs": (a, make("neg", a)), "max": (a, b), "min": (b, a)}[op]
            return sides[side == "below"], f"({op}_{side} {sign})"
        if op == "inv" and a.op == "const" and a.value:
            value = const(1 / a.value)
            return value, region.script.have(f"{text(term)} = {text(value)}", "unfold inv; field")
        if op == "floor":
            return self._floor(a)
        if op == "power":
            return self._power(a, b)
        if simpler := expanded(term):
            smooth, proof = self.read(simpler[1])
            return smooth, chained(simpler[0], proof)
        return term, None

    def _side(self, test: Term, equation: str | None, above: Signs) -> tuple[str, str]:
        side = "above" if self.region.possible(test) <= above else "below"
        signs = above if side == "above" else NONPOSITIVE
        return side, self.region.shown(test, signs).moved(equation).of(signs)

    def _floor(self, a: Term) -> Reading:
        low = self.region.interval(a).low
        if not low.is_finite():
            raise Unexportable("the value of a floor is not decided")
        whole = const((a.value if a.op == "const" else fraction(low.fmpq())) // 1)
        first = self.region.proof(a - whole, NONNEGATIVE)
        second = self.region.proof(a - whole - 1, NEGATIVE)
        return whole, f"(floor_is ({whole.value}) {first} {second})"

    def _power(self, a: Term, b: Term) -> Reading:
        sign = self.region.proof
        if self.region.possible(a) <= POSITIVE:
            smooth = make("exp", make("mul", b, make("log", a)))
            return smooth, f"(power_above {text(b, 0)} {sign(a, POSITIVE)})"
        if self.region.possible(b) <= ZERO:
            return ONE, f"(power_to_zero {text(a, 0)} {sign(b, ZERO)})"
        return const(0), f"(power_of_zero {sign(a, ZERO)} {sign(b, POSITIVE)})"
