"""Terms of numbers, in rationals or in balls. A ball is certain to hold the true value."""

import math
import operator
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from lemmalab.evaluating.floats import OPERATORS
from lemmalab.evaluating.programs import Arithmetic, Values, compiled
from lemmalab.statements.terms import FUNCTIONS, Term, walk

PRECISION = 256


def _ball(value: Any) -> arb:
    return value if isinstance(value, arb) else arb(fmpq(*Fraction(value).as_integer_ratio()))


def _power(base: arb, exponent: arb) -> arb:
    """Arb's own power is NaN for a ball that contains zero, even for a square."""
    if not (exponent.is_integer() and 0 <= exponent <= 1024 and base.contains(0)):
        return base**exponent
    return math.prod([base] * int(exponent.fmpz()), start=arb(1))


_OF_FRACTIONS: dict[str, Any] = {
    "abs": abs,
    "min": min,
    "max": max,
    "const": Fraction,
    "var": Fraction,
}
RATIONALS = Arithmetic("rationals", OPERATORS | _OF_FRACTIONS)
BALLS = Arithmetic(
    "balls",
    {
        **OPERATORS,
        **{name: operator.methodcaller(name) for name in (*FUNCTIONS, "floor", "ceil")},
        **{"abs": abs, "min": arb.min, "max": arb.max, "pow": _power},
        **{"const": _ball, "var": _ball, "pi": arb.pi},
    },
)


def evaluate_exactly(term: Term, values: Values) -> Fraction | arb:
    """Return a fraction if the term and the values are rational, and otherwise a ball."""
    if not any(isinstance(values[name], arb) for name in term.free) and _is_rational(term, values):
        return compiled((term,), RATIONALS)(values)[0]
    with ctx.workprec(max(ctx.prec, PRECISION)):
        return compiled((term,), BALLS)(values)[0]


def _is_rational(term: Term, values: Values) -> bool:
    """The exponents come innermost first, so each is rational by the time that it is evaluated."""
    exponents = (each.args[1] for each in walk(term) if each.op == "pow")
    return all(each.op in RATIONALS.operations for each in walk(term)) and all(
        compiled((each,), RATIONALS)(values)[0].denominator == 1 for each in exponents
    )
