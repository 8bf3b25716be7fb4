"""Says whether two statements differ in anything but the arrangement of sums and products.

Nothing cancels, so terms that are alike have the same value and are defined at the same points.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from lemmalab.statements.terms import Term, const, walk

LARGEST_POWER = 64


def are_alike(first: Any, second: Any) -> bool:
    """Compare two terms, or two statements, tuples or sets that are made of terms."""
    forms: dict[Term, Term] = {}

    def form(value: Any) -> Any:
        if isinstance(value, Term):
            for term in walk(value, known=forms):
                forms[term] = _arranged(term, tuple(forms[each] for each in term.args))
            return forms[value]
        if is_dataclass(value):
            return type(value), *(form(getattr(value, each.name)) for each in fields(value))
        if isinstance(value, frozenset | tuple):
            return (frozenset if isinstance(value, frozenset) else tuple)(map(form, value))
        return value

    return form(first) == form(second)


def _arranged(term: Term, args: tuple[Term, ...]) -> Term:
    """A "#product" holds a coefficient and counts its factors. A "#total" counts its summands."""
    op = term.op
    if (
        op == "pow"
        and args[1].op == "const"
        and args[1].value in range(-LARGEST_POWER, LARGEST_POWER)
    ):
        if args[1].value:
            return _product([(args[0], int(args[1].value))])
    elif op in ("mul", "div"):
        return _product([(args[0], 1), (args[1], 1 if op == "mul" else -1)])
    elif op == "neg":
        return _product([(args[0], 1), (const(-1), 1)])
    elif op in ("add", "sub"):
        return _total([(args[0], 1), (args[1], 1 if op == "add" else -1)])
    return Term(
        op, tuple(sorted(args, key=id)) if op in ("min", "max") else args, term.value, term.shape
    )


def _factors(term: Term) -> tuple[Fraction, Any]:
    if term.op == "const":
        return term.value, ()
    return term.value if term.op == "#product" else (Fraction(1), [((term, True), 1)])


def _product(parts: Iterable[tuple[Term, int]]) -> Term:
    """Factors above and below the line are counted apart, and no quotient is turned over."""
    scale, counts = Fraction(1), Counter[tuple[Term, bool]]()
    for part, power in parts:
        own, factors = _factors(part)
        is_whole = own and all(is_above for (_, is_above), _ in factors)
        if (power < 0 and not is_whole) or (
            abs(power) > 1 and abs(own.numerator) * own.denominator > 2**64
        ):
            own, factors = Fraction(1), [((part, True), 1)]
        scale *= own**power
        for (factor, is_above), count in factors:
            counts[factor, is_above and power > 0] += count * abs(power)
    if not counts:
        return const(scale)
    [(first, is_above), *_] = counts
    if scale == 1 == counts.total() and is_above:
        return first
    return Term("#product", (), (scale, frozenset(counts.items())))


def _total(parts: Iterable[tuple[Term, int | Fraction]]) -> Term:
    counts = Counter[Term]()
    for part, sign in parts:
        scale, factors = _factors(part)
        summands = [(part, 1)]
        match [*factors]:
            case [((Term("#total", _, inner), True), 1)]:
                summands, sign = inner, sign * scale
        for summand, count in summands:
            counts[_product([(summand, 1), (const(sign), 1)])] += count
    return Term("#total", (), frozenset(counts.items()))
