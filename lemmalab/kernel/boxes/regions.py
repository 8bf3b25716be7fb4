"""A set of points: those of a box at which some terms are defined and not negative."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, reduce

from lemmalab.kernel.boxes import intervals
from lemmalab.kernel.boxes.forms import Forms
from lemmalab.kernel.boxes.intervals import INFINITY, ONE, ZERO, Interval, Undefined
from lemmalab.kernel.boxes.terms import Terms

Box = tuple[Interval, ...]


class Empty(Exception):
    """The region has no points."""


class Algebra(Forms):
    """The terms of one certificate, and what their forms say about them."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        self.shape = cache(self._shape)

    def _shape(self, term: int) -> tuple[str, bool]:
        """Terms of one shape are positive multiples of each other, or negative if flags differ."""
        top, bottom = self.form(term)
        lead = top.leading_coefficient()
        return f"{top / (lead or 1)}/{bottom}", lead < 0

    def linear(self, term: int) -> dict[int, int] | None:
        """If the form is linear in the variables, map each that it has to its slope's sign."""
        (top, bottom), signs = self.form(term), {}
        for variable in self.terms.variables:
            atom = self.form(variable)[0]
            slope, top = divmod(top, atom)
            if not slope.is_constant():
                return None
            if not slope.is_zero():
                signs[variable] = 1 if slope.leading_coefficient() > 0 else -1
        return signs if top.is_constant() and bottom == 1 else None


@dataclass(frozen=True)
class Region:
    """`facts` maps each term that is not negative here to whether it is positive."""

    algebra: Algebra
    box: Box
    facts: Mapping[int, bool] = field(default_factory=dict)

    def with_fact(self, term: int, strict: bool) -> "Region":
        """Add a fact. One that is linear in a single variable narrows the box as well."""
        algebra, box = self.algebra, self.box
        if (signs := algebra.linear(term)) is not None:
            top = algebra.form(term)[0]
            term = algebra.term(top)
            if len(signs) == 1:
                [(variable, sign)] = signs.items()
                slope, rest = divmod(top, algebra.form(variable)[0])
                end = intervals.around(
                    ONE * (-rest.leading_coefficient() / slope.leading_coefficient())
                )
                half = Interval(end.low, INFINITY) if sign > 0 else Interval(-INFINITY, end.high)
                box = changed(box, variable, box[variable].within(half))
        facts = {**self.facts, term: strict or self.facts.get(term, False)}
        return replace(self, box=box, facts=facts)

    def enclose(self, *wanted: int, smooth: bool = False) -> list[Interval]:
        """Enclose terms, and raise `Undefined` unless they are defined throughout.

        If `smooth`, they must be defined a little beyond the region too, and so differentiable.
        """
        nodes, signs = self.algebra.terms.nodes, dict[str, Interval]()
        for fact, strict in self.facts.items():
            shape, is_flipped = self.algebra.shape(fact)
            half = (
                -Interval(ZERO, INFINITY, strict)
                if is_flipped
                else Interval(ZERO, INFINITY, strict)
            )
            signs[shape] = half.within(signs.get(shape, half))

        @cache
        def value(term: int) -> Interval:
            op, args, number = nodes[term]
            parts = [value(part) for part in args]
            if op == "var":
                result = self.box[term]
            elif op in ("const", "pi"):
                result = intervals.around(ONE.pi()) if number is None else intervals.number(number)
            elif op in ("add", "mul"):
                empty = Interval(ZERO, ZERO) if op == "add" else Interval(ONE, ONE)
                result = reduce(getattr(intervals, op), parts) if parts else empty
            else:
                result = intervals.apply(op, parts[0], number)
                is_root = op == "pow" and number is not None and number.denominator > 1
                is_edge = op == "asin" and not (parts[0].low > -1 and parts[0].high < 1)
                if smooth and (is_edge or (is_root and not parts[0].is_nonzero)):
                    raise Undefined("a term may not be differentiable")
            if signs:
                shape, is_flipped = self.algebra.shape(term)
                if shape in ("0/1", "1/1"):  # a number, whatever it looks like
                    result = intervals.around(
                        ONE * self.algebra.form(term)[0].leading_coefficient()
                    )
                if shape in signs:
                    result = result.within(-signs[shape] if is_flipped else signs[shape])
            if result.low > result.high or (result.low == result.high == 0 and result.punctured):
                raise Empty
            return result

        return [value(term) for term in wanted]

    def sign(self, term: int) -> int:
        """Return 1 if the term is known not to be negative, -1 if not positive, and else 0."""
        try:
            [bounds] = self.enclose(term)
        except (Undefined, Empty):
            return 0
        return 1 if bounds.low >= 0 else -1 if bounds.high <= 0 else 0

    def is_zero(self, term: int) -> bool:
        """Say whether `term` is zero at every point of the region at which it is defined."""
        terms, inner = self.algebra.terms, self
        if self.algebra.form(term)[0].is_zero():
            return True
        for op, args, value in (terms.nodes[part] for part in sorted(terms.parts(term))):
            if op == "log" or (op == "pow" and value is not None and value.denominator > 1):
                inner = inner.with_fact(args[0], strict=False)
        return self.algebra.is_zero(term, inner.sign)


def changed(box: Box, variable: int, interval: Interval) -> Box:
    return (*box[:variable], interval, *box[variable + 1 :])
