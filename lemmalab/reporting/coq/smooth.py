"""Terms without kinks, and what the checker's normal forms say about them.

Their operations are the polynomial ones, "inv", "root", and the functions of kernel/boxes/terms.py.
The normal forms only guide: Coq gets a proof of whatever they suggest.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from flint import fmpz_mat

from lemmalab.kernel.boxes.reading import read_terms
from lemmalab.kernel.boxes.regions import Algebra
from lemmalab.kernel.boxes.terms import Terms
from lemmalab.reporting.coq.syntax import POLYNOMIAL, Unexportable, make
from lemmalab.statements.terms import Term, const, var, walk


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def joined(op: str, parts: Iterable[Term]) -> Term:
    """Return a sum or a product of any number of terms."""
    return reduce(lambda a, b: make(op, a, b), [*parts] or [const(int(op == "mul"))])


def power(base: Term, exponent: Fraction | int) -> Term:
    top, bottom = exponent.numerator, exponent.denominator
    if base.op == "const" and bottom == 1 and base.value and abs(top) < 64:
        return const(base.value**top)
    base = base if bottom == 1 else make("root", base, value=bottom)
    base = base if top >= 0 else make("inv", base)
    return base if abs(top) == 1 else make("raise", base, value=abs(top))


def is_polynomial(term: Term) -> bool:
    return all(each.op in (*POLYNOMIAL, "var") for each in walk(term))


@cache
def depth(term: Term) -> int:
    return 1 + max(map(depth, term.args), default=0)


class Guide:
    """The normal forms of terms in the variables x0, x1 and so on."""

    def __init__(self, variables: int) -> None:
        self._table = Terms(variables)
        self._algebra, self._place = Algebra(self._table), cache(self._entered)

    def read(self, records: Any) -> list[Term]:
        """Return the terms of a certificate."""
        return [self._term(place) for place in read_terms(self._table, records)]

    def form(self, term: Term) -> tuple[Any, Any]:
        try:
            return self._algebra.form(self._place(term))
        except ValueError as error:
            raise Unexportable(f"a term has no normal form: {error}") from None

    def ratio(self, term: Term, other: Term) -> Fraction | None:
        """Return the number, if there is one but zero, that makes `other` into `term`."""
        (top, bottom), (unit, divisor) = self.form(term), self.form(other)
        if bottom != divisor or top.is_zero() or unit.is_zero():
            return None
        scale = top.leading_coefficient() / unit.leading_coefficient()
        return fraction(scale) if top == scale * unit else None

    def number(self, term: Term) -> Fraction | None:
        top, bottom = self.form(term)
        return fraction(top.leading_coefficient()) if top.is_constant() and bottom == 1 else None

    def linear(self, term: Term) -> dict[Term, Fraction] | None:
        """If the term is linear, return its slopes, and its constant as the slope of 1."""
        top, bottom = self.form(term)
        slopes = {}
        for unknown in (var(f"x{place}") for place in self._table.variables):
            slopes[unknown], top = divmod(top, self.form(unknown)[0])
        slopes[const(1)] = top
        if bottom != 1 or not all(each.is_constant() for each in slopes.values()):
            return None
        return {x: fraction(c.leading_coefficient()) for x, c in slopes.items() if not c.is_zero()}

    def relation(self, terms: Sequence[Term]) -> list[int] | None:
        """Find whole multiples of the terms that add up to zero, the first the least above zero."""
        forms = [self.form(each) for each in terms]
        common = reduce(lambda a, b: a * b / a.gcd(b), (bottom for _, bottom in forms))
        rows = [dict((top * common / bottom).terms()) for top, bottom in forms]
        monomials = list({each: None for row in rows for each in row})
        scale = reduce(lambda a, b: b.q.lcm(a), (c for row in rows for c in row.values()), 1)
        matrix = [
            [int(row.get(each, 0) * scale) for each in monomials]
            + [int(i == j) for j in range(len(rows))]
            for i, row in enumerate(rows)
        ]
        for row in fmpz_mat(matrix).hnf().tolist():
            if not any(row[: len(monomials)]) and row[len(monomials)]:
                return [int(each) for each in row[len(monomials) :]]
        return None

    def _term(self, place: int) -> Term:
        op, places, value = self._table.nodes[place]
        args = [self._term(each) for each in places]
        if op in ("add", "mul"):
            return joined(op, args)
        if op == "pow" and value is not None:
            return power(args[0], value)
        return var(f"x{place}") if op == "var" else Term(op, tuple(args), value)

    def _entered(self, term: Term) -> int:
        table, args = self._table, [self._place(each) for each in term.args]
        match term.op:
            case "var":
                return int(term.value[1:])
            case "sub":
                return table.sub(*args)
            case "neg":
                return table.times(-1, *args)
            case "inv" | "raise":
                return table.pow(args[0], term.value or 0 if term.op == "raise" else -1)
            case "root":
                return table.pow(args[0], Fraction(1, term.value))
        return table.make(term.op, *args, value=term.value)
