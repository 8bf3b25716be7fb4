"""Terms of numbers in rationals, wherever those are exact."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from lemmalab.evaluating.balls import BITS, in_balls
from lemmalab.evaluating.programs import Values, compiled
from lemmalab.statements.terms import Term, walk

BIT_LIMIT = 20_000

_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{"div": operator.truediv, "min": min, "max": max, "floor": lambda x: Fraction(math.floor(x))},
}


def bits(value: Fraction) -> int:
    top, bottom = value.as_integer_ratio()
    return (abs(top) | bottom).bit_length()


def rational_value(op: str, values: list[Fraction]) -> Fraction | None:
    """Apply an operation to rationals, if the result is defined and plainly a rational."""
    if op in _OPERATIONS:
        return None if op == "div" and not values[1] else _OPERATIONS[op](*values)
    if op == "pow" and values[1].denominator == 1 and (values[0] or values[1] >= 0):
        is_small = (bits(values[0]) - 1) * abs(values[1]) < BIT_LIMIT / 2
        return values[0] ** int(values[1]) if is_small else None
    if op == "sqrt" and values[0] >= 0:
        root = Fraction(math.isqrt(values[0].numerator), math.isqrt(values[0].denominator))
        return root if root * root == values[0] else None
    return None


def evaluate_exactly(term: Term, values: Values) -> Fraction | arb:
    """Return a fraction if the term and the values are rational, and otherwise a ball."""
    known: dict[Term, Any] = {}
    for each in walk(term):
        given = values[each.value] if each.op == "var" else each.value
        if each.args and each.op != "sqrt":  # the type must not hang on whether a root comes out
            given = rational_value(each.op, [known[part] for part in each.args])
        if given is None or isinstance(given, arb):
            with ctx.workprec(max(ctx.prec, BITS)):
                return compiled((term,), in_balls)(values)[0]
        known[each] = Fraction(given)
    return known[term]
