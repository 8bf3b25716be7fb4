"""The signs of polynomials in one case of an algebraic proof, each with its proof in Coq.

Every fact is about a polynomial with whole coefficients, so that `ring` can check each identity.
"""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

from flint import fmpq

from lemmalab.kernel.atoms import ANY, POSITIVE, Signs
from lemmalab.kernel.polynomials import Polynomial, Ring
from lemmalab.reporting.coq.script import Script, Sign, balanced, number, opposite
from lemmalab.statements.terms import Term

Product = tuple[Any, Sequence[tuple["Known", int]]]
"""A rational coefficient, and factors with their powers."""


class Closed(Exception):
    """This case of the proof has met a contradiction, and is finished."""


class Known(NamedTuple):
    """expanded: the proof is about the value as it prints, and not another expression for it."""

    value: Polynomial
    sign: Sign
    expanded: bool = False


def computed(term: Term, a: Polynomial, b: Any = None) -> Polynomial:
    """Take a term's outermost operation, on the values of its arguments."""
    match term.op:
        case "add" | "sub":
            return a + b if term.op == "add" else a - b
        case "mul" | "div":
            return a * b if term.op == "mul" else a / b
    return -a if term.op == "neg" else a**term.value


def content(polynomial: Polynomial) -> fmpq:
    """Return the positive number that leaves coprime whole coefficients when divided out."""
    values = polynomial.coeffs() or [fmpq(1)]
    return fmpq(math.gcd(*(int(c.p) for c in values)), math.lcm(*(int(c.q) for c in values)))


def _whole(value: Any) -> Sign:
    return number(int(value.p))


class Facts:
    """solved: for each variable that was eliminated, its equation and the positive slope."""

    def __init__(self, ring: Ring, script: Script) -> None:
        self.ring, self.script = ring, script
        self.facts: dict[str, Known] = {}
        self.solved: tuple[tuple[str, Known, Known], ...] = ()
        self.one = Known(ring.constant(1), number(1))

    def factor(self, polynomial: Polynomial, is_needed: bool = True) -> tuple[fmpq, Known]:
        """Write a polynomial as a positive multiple of one whose sign is shown, if `is_needed`."""
        scale = content(polynomial)
        value = polynomial / scale
        if value.is_constant():
            return scale, Known(value, _whole(value.leading_coefficient()))
        rest, multipliers, zeros = self._reduced(value) if is_needed else (value, [], [])
        base = self._stored(rest)
        if base is None or not is_needed:
            return scale, Known(value, Sign(ANY, f"(any ({value}))"))
        if base.value == value:
            return scale, base
        ratio = rest.leading_coefficient() / base.value.leading_coefficient()
        return scale, self._derived(value, self.total([(ratio, [(base, 1)]), *zeros]), multipliers)

    def sign(self, polynomial: Polynomial) -> Sign:
        """Show the sign of a polynomial exactly as it is written, fractions and all."""
        scale, known = self.factor(polynomial)
        return known.sign if scale == 1 else self._derived(polynomial, known, []).sign

    def total(self, products: Sequence[Product]) -> Known:
        """Add up products, and return a positive multiple of the sum."""
        products = [each for each in products if each[0]] or [(fmpq(0), [])]
        common, terms = math.lcm(*(int(coefficient.q) for coefficient, _ in products)), []
        for coefficient, factors in products:
            whole = coefficient * common
            value = reduce(lambda a, b: a * b, (f.value**k for f, k in factors), self.one.value)
            signs = [each.sign if k == 1 else each.sign.raised(k) for each, k in factors]
            signs = signs if whole == 1 and signs else [_whole(whole), *signs]
            terms.append(Known(value * whole, reduce(Sign.times, signs)))
        return balanced(lambda a, b: Known(a.value + b.value, a.sign.plus(b.sign)), terms)

    def learn(self, known: Known) -> None:
        """Keep a fact, without the solved variables, or raise `Closed` if it is absurd."""
        if known.sign.signs == ANY:
            return
        rest, multipliers, zeros = self._reduced(known.value)
        if zeros:
            scaled = (fmpq(1), [*multipliers, (known, 1)])
            known = self.total([scaled, *((-c, factors) for c, factors in zeros)])
        value, earlier = self._key(rest), self._stored(rest)
        if rest.is_zero():
            earlier = Known(rest, number(0))
        sign = self._derived(value, known, []).sign
        if earlier and earlier.sign.signs <= sign.signs:
            return
        if earlier and not sign.signs <= earlier.sign.signs:
            sign = sign.both(earlier.sign)
        if not sign.signs:
            self.script.do(f"exact (never {sign.proof} eq_refl).")
            raise Closed
        if not sign.proof.isidentifier():
            sign = self.script.sign(sign.signs, str(value), f"exact {sign.proof}")
        self.facts[str(value)] = Known(value, sign, True)

    def solve(self, name: str, text: str) -> None:
        _, equation = self.factor(self.ring.read(text))
        _, slope = self.factor(self.ring.coefficients(equation.value, name)[1])
        equation.sign.of(frozenset({0})), slope.sign.of(POSITIVE)
        self.solved += ((name, equation, slope),)
        stale = [key for key, known in self.facts.items() if self.ring.uses(known.value, name)]
        for known in [self.facts.pop(key) for key in stale]:
            self.learn(known)

    def suppose(self, polynomial: Polynomial, signs: Signs) -> tuple[Known, Known]:
        """Make two goals: the polynomial lacks these signs, or has them."""
        value = polynomial / content(polynomial)
        without, within = self.script.cases(signs, str(value))
        return Known(value, without, True), Known(value, within, True)

    def _key(self, polynomial: Polynomial) -> Polynomial:
        value = polynomial / content(polynomial)
        return -value if value.leading_coefficient() < 0 else value

    def _stored(self, rest: Polynomial) -> Known | None:
        return self.one if rest.is_constant() else self.facts.get(str(self._key(rest)))

    def _reduced(
        self, value: Polynomial
    ) -> tuple[Polynomial, list[tuple[Known, int]], list[Product]]:
        """Return `rest`, `multipliers` and `zeros`: value times the multipliers is rest + zeros."""
        multipliers, zeros = list[tuple[Known, int]](), list[Product]()
        for name, equation, slope in self.solved:
            if self.ring.uses(value, name):
                constant, leading = self.ring.coefficients(equation.value, name)
                root = -constant / content(leading)
                parts = self.ring.coefficients(value, name)
                degree = len(parts) - 1
                powers = [root**k * slope.value ** (degree - k) for k in range(degree + 1)]
                rest = self.ring.dot(parts, powers)
                quotient = (value * slope.value**degree - rest) / equation.value
                scale, factor = self.factor(quotient, is_needed=False)
                more = [] if slope.value.is_constant() else [(slope, degree)]
                zeros = [(c, [*more, *factors]) for c, factors in zeros]
                zeros.append((scale, [(factor, 1), (equation, 1)]))
                value, multipliers = rest, multipliers + more
        return value, multipliers, zeros

    def _derived(
        self, value: Polynomial, source: Known, multipliers: Sequence[tuple[Known, int]]
    ) -> Known:
        """The source is a rational multiple of the value times the positive multipliers."""
        if source.expanded and source.value == value:
            return source
        scale = self.total([(fmpq(1), multipliers)])
        lead = (scale.value * value).leading_coefficient()
        ratio = source.value.leading_coefficient() / lead if lead else fmpq(1)
        factor, sign = _whole(ratio), source.sign
        factor = factor.times(scale.sign) if multipliers else factor
        sign = sign if ratio.q == 1 else _whole(fmpq(ratio.q)).times(sign)
        signs = sign.signs if ratio > 0 else opposite(sign.signs)
        tactic = f"follows {sign.proof} {factor.proof}"
        return Known(value, self.script.sign(signs, str(value), tactic), True)
