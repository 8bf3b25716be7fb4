"""Intervals whose ends are exact binary numbers or infinite, rounded outwards by Arb."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

ZERO, ONE, INFINITY = arb(0), arb(1), arb.pos_inf()


class Undefined(ValueError):
    """An operation was not shown to be defined on the whole interval."""


class Interval(NamedTuple):
    """The real numbers from `low` to `high`, without zero if `punctured`."""

    low: arb
    high: arb
    punctured: bool = False

    @property
    def is_nonzero(self) -> bool:
        return self.punctured or self.low > 0 or self.high < 0

    def is_above_zero(self, strictly: bool) -> bool:
        return self.low >= 0 and (self.is_nonzero or not strictly)

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low, self.punctured)

    def within(self, other: "Interval") -> "Interval":
        low, high = self.low.max(other.low), self.high.min(other.high)
        return Interval(low, high, self.punctured or other.punctured)


LINE = Interval(-INFINITY, INFINITY)


def around(ball: arb) -> Interval:
    return Interval(ball.lower(), ball.upper())


def number(value: Fraction) -> Interval:
    return around(arb(fmpq(value.numerator, value.denominator)))


def add(a: Interval, b: Interval) -> Interval:
    agree = (a.low >= 0 and b.low >= 0) or (a.high <= 0 and b.high <= 0)
    punctured = agree and (a.is_nonzero or b.is_nonzero)
    return Interval((a.low + b.low).lower(), (a.high + b.high).upper(), punctured)


def mul(a: Interval, b: Interval) -> Interval:
    products = [ZERO if x.is_zero() or y.is_zero() else x * y for x in a[:2] for y in b[:2]]
    low, high = min(p.lower() for p in products), max(p.upper() for p in products)
    return Interval(low, high, a.is_nonzero and b.is_nonzero)


def _monotone(f: Callable[[arb], arb], first: arb, last: arb, least: arb, most: arb) -> Interval:
    """Enclose `f`, which rises from `first` to `last` and stays between `least` and `most`."""
    low, high = (f(end) if end.is_finite() else arb.nan() for end in (first, last))
    return Interval(
        low.lower().max(least) if low.is_finite() else least,
        high.upper().min(most) if high.is_finite() else most,
    )


def power(a: Interval, exponent: Fraction) -> Interval:
    top, bottom = exponent.numerator, exponent.denominator
    if (bottom > 1 and a.low < 0) or (top < 0 and not a.is_nonzero):
        raise Undefined("a power or a quotient may be undefined")
    if top == 0:
        return Interval(ONE, ONE)
    if a.low < 0:
        left = power(Interval((-a.high).max(ZERO), -a.low, a.is_nonzero), exponent)
        left = -left if top % 2 else left
        if a.high <= 0:
            return left
        right = power(Interval(ZERO, a.high, a.is_nonzero), exponent)
        return Interval(left.low.min(right.low), left.high.max(right.high), a.is_nonzero)
    first, last = (a.low, a.high) if top > 0 else (a.high, a.low)
    result = _monotone(lambda x: x.root(bottom) ** top, first, last, ZERO, INFINITY)
    return result._replace(punctured=a.is_nonzero)


def _wave(f: Callable[[arb], arb], a: Interval, crest: arb) -> Interval:
    """Enclose the sine or cosine, which is 1 at `crest` times pi and -1 a half turn on."""
    if not (a.low.is_finite() and a.high.is_finite()):
        return Interval(-ONE, ONE)

    def reaches(phase: arb) -> bool:
        first, last = ((end / arb.pi() - phase) / 2 for end in a[:2])
        return not last.upper().floor() < first.lower()

    ends = f(a.low), f(a.high)
    return Interval(
        -ONE if reaches(crest + 1) else min(end.lower() for end in ends).max(-ONE),
        ONE if reaches(crest) else max(end.upper() for end in ends).min(ONE),
    )


def _log_gamma(a: Interval) -> Interval:
    """It is convex, and above -1/8."""
    ends = [end.lgamma() for end in a[:2]]
    high = max(end.upper() for end in ends) if all(end.is_finite() for end in ends) else INFINITY
    if a.low.digamma() > 0:
        return Interval(ends[0].lower(), high)
    return Interval(ends[1].lower() if a.high.digamma() < 0 else -ONE / 8, high)


def apply(op: str, a: Interval, value: Fraction | None) -> Interval:
    """Enclose a function of one term, as `Terms` defines it."""
    if op == "pow" and value is not None:
        return power(a, value)
    if op in ("log", "lgamma", "digamma", "zeta") and not a.is_above_zero(strictly=True):
        raise Undefined(f"the argument of {op} may not be positive")
    if op == "asin" and not (a.low >= -1 and a.high <= 1):
        raise Undefined("the argument of asin may be beyond 1")
    if op in ("sin", "cos"):
        return _wave(getattr(arb, op), a, ONE / 2 if op == "sin" else ZERO)
    if op == "lgamma":
        return _log_gamma(a)
    if op == "zeta" and value is not None:
        return _monotone(arb(int(value)).zeta, a.high, a.low, ZERO, INFINITY)
    if op == "erfc":
        return _monotone(arb.erfc, a.high, a.low, ZERO, 2 * ONE)._replace(punctured=True)
    if op == "exp":
        return _monotone(arb.exp, a.low, a.high, ZERO, INFINITY)._replace(punctured=True)
    reach = (arb.pi() / 2).upper() if op in ("atan", "asin") else INFINITY
    return _monotone(getattr(arb, op), a.low, a.high, -reach, reach)
