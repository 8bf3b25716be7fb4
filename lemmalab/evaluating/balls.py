"""Terms of numbers in balls. A ball holds the true value; one that is not finite may have none."""

import math
import operator
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq, fmpz

from lemmalab.evaluating.programs import steps, take
from lemmalab.statements.terms import FUNCTIONS, Term, const, walk

BITS = 256
NAN = arb("nan")
_TWO = const(2)


def precision(bits: int = BITS) -> AbstractContextManager[None]:
    """Return a context in which `flint.arb` works with `bits` of precision."""
    return ctx.workprec(bits)


def ball(value: Any) -> arb:
    """Return a ball round a rational, or round the binary value of a float."""
    if isinstance(value, arb | np.integer):
        return value if isinstance(value, arb) else arb(int(value))
    return arb(fmpq(*value.as_integer_ratio()))


def enclose(value: Any) -> arb:
    """Return a ball round `value`. A float such as 0.1 or sqrt(2) stands for a number near it."""
    if isinstance(value, float | np.floating):
        is_short = (math.frexp(value)[0] * 2**20).is_integer()
        return arb(float(value), 0 if is_short or math.isinf(value) else 4 * math.ulp(value))
    if isinstance(value, int | np.integer | Fraction):
        return ball(value)
    if isinstance(value, arb | fmpq | fmpz):
        return arb(value)
    raise TypeError(f"no ball for {type(value).__name__}")


def _power(base: arb, exponent: arb) -> arb:
    if not (base.is_finite() and exponent.is_finite()):
        return NAN
    if base.is_zero():
        return base if exponent > 0 else arb(1) if exponent.is_zero() else NAN
    if not (exponent.is_integer() and abs(exponent) < 2**62):
        return base**exponent if base > 0 else NAN
    count = int(exponent.fmpz())
    if count <= 0 or not base.contains(0):
        return base**count if count else arb(1)
    reach = base.abs_upper() ** count  # Arb gives NaN for a power of a ball round zero
    return reach.union(-reach) if count % 2 else reach.union(0).nonnegative_part()


def _where(test: arb, yes: arb, no: arb) -> arb:
    return yes if test > 0 else no if test <= 0 else yes.union(no) if test.is_finite() else NAN


def _on_finite(function: Callable[..., arb]) -> Callable[..., arb]:
    """Arb takes the sine of what is not finite for [-1, 1], and so would hide what is undefined."""
    return lambda *balls: function(*balls) if all(map(arb.is_finite, balls)) else NAN


_OPERATIONS: dict[str, Callable[..., arb]] = {
    **{op: _on_finite(getattr(arb, op)) for op in (*FUNCTIONS, "floor", "ceil", "min", "max")},
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{"div": lambda a, b: a / b if b.is_finite() else NAN, "pow": _power, "where": _where},
    **{"pi": arb.pi, "var": ball},
    "lgamma": lambda x: x.lgamma() if x > 0 else NAN,
    "entry": lambda balls, place: balls[int(place.fmpz()) - 1] if balls else NAN,
}


def is_square(term: Term) -> bool:
    return term.op in ("mul", "pow") and term.args[1] is (
        term.args[0] if term.op == "mul" else _TWO
    )


def _is_sum_of_squares(term: Term) -> bool:
    parts = walk(term, parts=lambda each: each.args if each.op == "add" else ())
    return all(each.op in ("add", "abs") or is_square(each) for each in parts)


def in_balls(term: Term) -> Callable[..., Any]:
    """Only a `Routine` gives an array: a list of balls, which is empty if nothing is known."""
    if term.op == "const":
        return partial(ball, term.value)
    if term.op == "sqrt" and _is_sum_of_squares(term.args[0]):
        return _on_finite(lambda x: x.nonnegative_part().sqrt())
    if term.op == "opaque":
        return term.value.balls
    if term.op not in _OPERATIONS:
        raise ValueError(f"{term.op} cannot be evaluated in balls")
    return _OPERATIONS[term.op]


def enclosed(roots: Iterable[Term], known: dict[Term, Any]) -> dict[Term, Any]:
    """Add to `known`, which holds the variables, the roots and all that they depend on."""
    return take(steps(roots, in_balls, known), known)
