"""Expansions as t grows: a few terms c t^p (log t)^q (log log t)^r, and a bound on the rest.

The exponents are fractions and each c is a ball, so what an expansion says is proved. An operation
that cannot keep this up, or that may be undefined for large t, raises `Unknown`.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, arb_series, fmpq

Order = tuple[Any, ...]
"""The exponents p, q and r, times `UNIT`. Orders compare as tuples do."""

UNIT = 720_000
"""In this unit most exponents are integers, which are much faster than fractions."""

ONE: Order = (0, 0, 0)
_LOG, _LOG_LOG, _NOTHING = (0, UNIT, 0), (0, 0, UNIT), (float("-inf"), 0, 0)
_VANISHING: Order = (-1000 * UNIT, 0, 0)
_TERMS = 4


class Unknown(Exception):
    pass


@dataclass(frozen=True)
class Series:
    """The terms, largest first, plus O(rest)."""

    terms: tuple[tuple[Order, arb], ...] = ()
    rest: Order = _NOTHING

    @property
    def size(self) -> Order:
        """An order that bounds it."""
        return self.terms[0][0] if self.terms else self.rest

    @property
    def sign(self) -> int:
        """For all large t."""
        if self.size == _NOTHING:
            return 0
        if not self.terms or self.terms[0][1].contains(0):
            raise Unknown
        return 1 if self.terms[0][1] > 0 else -1

    def __add__(self, other: "Series") -> "Series":
        return _collected(self.terms + other.terms, max(self.rest, other.rest))

    def __neg__(self) -> "Series":
        return Series(tuple((order, -c) for order, c in self.terms), self.rest)

    def __sub__(self, other: "Series") -> "Series":
        return self + -other

    def __mul__(self, other: "Series") -> "Series":
        rest = max(_times(self.size, other.rest), _times(other.size, self.rest))
        return _collected(
            ((_times(a, b), c * d) for a, c in self.terms for b, d in other.terms), rest
        )

    def __abs__(self) -> "Series":
        return _largest(self, -self)


T = Series((((UNIT, 0, 0), arb(1)),))


def number(value: Any, order: Order = ONE) -> Series:
    return _collected([(order, _ball(value))], _NOTHING)


def _ball(value: Any) -> arb:
    return value if isinstance(value, arb) else arb(fmpq(*Fraction(value).as_integer_ratio()))


def _times(first: Order, second: Order) -> Order:
    return _NOTHING if _NOTHING in (first, second) else tuple(map(operator.add, first, second))


def _collected(terms: Iterable[tuple[Order, arb]], rest: Order) -> Series:
    sums: dict[Order, arb] = {}
    for order, c in terms:
        if not c.is_finite():
            raise Unknown
        sums[order] = sums.get(order, 0) + c
    orders = sorted((k for k, c in sums.items() if k > rest and not c.is_zero()), reverse=True)
    return Series(tuple((k, sums[k]) for k in orders[:_TERMS]), max([rest, *orders[_TERMS:]]))


def _taylor(function: Callable[[Any], Any], x: Series) -> Series:
    """Apply a function that is analytic at the finite limit of x."""
    if x.size > ONE or x.rest >= ONE:
        raise Unknown
    limit = dict(x.terms).get(ONE, arb(0))
    small = Series(tuple(term for term in x.terms if term[0] < ONE), x.rest)
    total, power = Series(), number(1)
    for c in [*function(arb_series([limit, 1], prec=_TERMS)).coeffs(), *[0] * _TERMS][:_TERMS]:
        if power.size != _NOTHING:
            total, power = total + number(c) * power, power * small
    return total + Series((), power.size)


def _leading(x: Series) -> tuple[Order, arb, Series]:
    """Split x into its leading term and a factor that tends to 1."""
    if not x.sign:
        raise Unknown
    (order, c), *others = x.terms
    return order, c, number(1) + Series(tuple(others), x.rest) * number(1 / c, _scaled(order, -1))


def _scaled(order: Order, factor: Any) -> Order:
    scaled = (factor * each for each in order)
    return tuple(int(each) if each == int(each) else each for each in scaled)


def power(x: Series, exponent: Fraction) -> Series:
    if exponent.denominator == 1 and 0 <= exponent <= 8:
        return power(x, exponent - 1) * x if exponent else number(1)
    if exponent > 0 and not x.sign:
        return x
    order, c, unit = _leading(x)
    factor = c ** int(exponent) if exponent.denominator == 1 else c ** _ball(exponent)
    binomial = _taylor(lambda y: (y.log() * _ball(exponent)).exp(), unit)
    return number(factor, _scaled(order, exponent)) * binomial


def _log(x: Series) -> Series:
    (p, q, r), c, unit = _leading(x)
    if r:
        raise Unknown
    logs = number(Fraction(p, UNIT), _LOG) + number(Fraction(q, UNIT), _LOG_LOG)
    return logs + number(c.log()) + _taylor(arb_series.log, unit)


def _exp(x: Series) -> Series:
    if x.size > _LOG and x.sign < 0:
        return Series((), _VANISHING)
    large = {order: c for order, c in x.terms if order > ONE}
    if set(large) - {_LOG, _LOG_LOG} or not all(c.is_exact() for c in large.values()):
        raise Unknown
    p, q = (Fraction(str(large.get(order, arb(0)).fmpq())) for order in (_LOG, _LOG_LOG))
    return number(1, _scaled((p, q, 0), UNIT)) * _taylor(
        arb_series.exp, Series(x.terms[len(large) :], x.rest)
    )


def _largest(first: Series, second: Series) -> Series:
    gap = first - second
    try:
        return first if gap.sign >= 0 else second
    except Unknown:
        return first + Series((), gap.size)


def _floor(x: Series) -> Series:
    if x.size <= ONE and x.rest < ONE:
        whole = dict(x.terms).get(ONE, arb(0)).mid().floor()
        if (x - number(whole)).sign >= 0 and (x - number(whole + 1)).sign < 0:
            return number(whole)
    return x + Series((), ONE)


def _wave(function: Callable[[Any], Any]) -> Callable[[Series], Series]:
    return lambda x: _taylor(function, x) if x.size <= ONE and x.rest < ONE else Series((), ONE)


OPERATIONS: dict[str, Callable[..., Series]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{name: _wave(getattr(arb_series, name)) for name in ("sin", "cos", "atan", "erf", "erfc")},
    **{"log": _log, "exp": _exp, "max": _largest, "floor": _floor},
    "pi": lambda: number(arb.pi()),
    "min": lambda a, b: -_largest(-a, -b),
    "div": lambda a, b: a * power(b, Fraction(-1)),
    "pow": lambda a, b: _exp(b * _log(a)),
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "log1p": lambda x: _log(number(1) + x),
    "expm1": lambda x: _exp(x) - number(1),
}
