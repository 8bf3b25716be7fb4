"""Integrals in floats, from Arb's enclosures, since a rule with fixed nodes can miss a peak.

An integral that cannot be enclosed narrowly is NaN.
"""

import math
import operator
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from flint import acb, arb, ctx

from lemmalab.evaluating import programs
from lemmalab.statements.terms import Term

BITS, EVALUATIONS, PIECES = 64, 1500, 24
ACCURACY, SMALLEST = 1e-13, 1e-323

_ENTIRE = ("exp", "expm1", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "gamma")
_PLAIN: dict[str, Callable[..., acb]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg")},
    **{name: getattr(acb, name) for name in _ENTIRE},
    "div": operator.truediv,
}
_CUT: dict[str, Callable[..., acb]] = {
    **{name: getattr(acb, name) for name in ("sqrt", "log", "pow")},
    **{name: getattr(acb, f"real_{name}") for name in ("abs", "min", "max", "floor", "ceil")},
    "log1p": lambda z, analytic: (1 + z).log(analytic),
    "atan": lambda z, analytic: acb("nan") if analytic and not abs(z.imag) < 1 else z.atan(),
}
"""These are told whether Arb needs the function to be analytic on the ball."""


class Work:
    """done: the evaluations of integrands so far, of which only a difference means anything.

    A remembered integral counts again, so that no search depends on those before it.
    """

    done = 0


def in_floats(term: Term) -> Callable[..., Any]:
    """Return the function of the integral's `operands`, which must be numbers."""
    is_analytic = [False]

    def in_balls(part: Term) -> Callable[..., acb]:
        if part.op in _CUT:
            return lambda *given: _CUT[part.op](*given, is_analytic[0])
        if part.op not in _PLAIN or part.shape:
            raise ValueError(f"an integral over {part.op} cannot be evaluated")
        return _PLAIN[part.op]

    body = programs.body(term, in_balls)

    def integrand(given: list[acb], point: acb, analytic: bool) -> acb:
        is_analytic[0] = analytic
        Work.done += 1
        return body(point, *given)[0]

    def integral(low: float, high: float, *given: float) -> float:
        with ctx.workprec(BITS):
            function = partial(integrand, [*map(acb, given)])
            ends = (function(acb(each), False) for each in (low, high) if each != math.inf)
            if low != high and not all(each.is_finite() for each in ends):
                return math.nan  # Arb would use up its evaluations to find the same
            total = _endless(function, low) if high == math.inf else _between(function, low, high)
            # What cancels to 0 has no relative accuracy.
            scale = abs(total.real) + abs(function(acb(low), False).real) * min(abs(high - low), 1)
            is_narrow = total.rad() <= ACCURACY * abs(total.real) or total.rad() <= ACCURACY * scale
            return float(total.real) if is_narrow and total.imag.contains(0) else math.nan

    @lru_cache(maxsize=1024)
    def with_work(*values: float) -> tuple[float, int]:
        before = Work.done
        return integral(*values), Work.done - before

    def counted(*values: float) -> float:
        before, (value, work) = Work.done, with_work(*values)
        Work.done = before + work
        return value

    return lambda *values: np.vectorize(counted, [float])(*values)[()]


def _between(function: Any, low: Any, high: Any) -> acb:
    return acb.integral(function, low, high, abs_tol=arb(2) ** -1000, eval_limit=EVALUATIONS)


def _endless(function: Any, low: float) -> acb:
    """Add ever longer pieces, until one adds nothing."""
    total, start = acb(0), arb(low)
    for count in range(PIECES):
        end = start + 8**count
        piece = acb.integral(
            function, start, end, abs_tol=abs(total).mid() * 2.0**-BITS, eval_limit=EVALUATIONS
        )
        first, last = (function(acb(each), False).abs_upper() for each in (start, end))
        total, start = total + piece, end
        if last <= first < SMALLEST and abs(total) < SMALLEST:
            return acb(0)
        if not piece.is_finite() or abs(piece) < ACCURACY / 100 * abs(total):
            return total
    return acb("nan")
