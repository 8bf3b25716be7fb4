"""Checks a proof by intervals, derivatives and cases, in exact and ball arithmetic.

A claim says that a term is defined and not negative, or if `strict` positive, throughout a region.
Its proof is a list of steps. Each changes the region or the term, and the last closes the claim:

    ["assume", i]            add the statement's assumption i
    ["have", g, strict, P]   P proves the claim g, which becomes a fact
    ["known", name, g, count, shift, h]     h is an inequality of known.py, and becomes a fact
    ["same", g]              g equals the term, and replaces it
    ["equal", x, g, P, Q]    P and Q prove x >= g and x <= g; g replaces x
    ["invert", x]            1 / x replaces x, which is positive or negative throughout
    ["log", a, b]            the term is a - b, and becomes log a - log b
    ["square", a, b, P]      the term is a - b, and P proves a >= 0; it becomes a^2 - b^2

    ["zero"]                 the term is zero
    ["boxes", tree, slopes]  branch and bound; see `_boxes`
    ["cases", g, P, Q]       P proves the claim where g > 0, and Q where g <= 0
    ["whole", x, k, P, Q]    for a whole x: P where x <= k, and Q where x >= k + 1
    ["mean", x, g, sign, moves, P, Q, R]    the mean value theorem; see `_mean`

A certificate that says `floors` proves the statement that `without_floors` makes.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from flint import ctx

from lemmalab.kernel.boxes import intervals, known
from lemmalab.kernel.boxes.intervals import INFINITY, LINE, Interval, Undefined
from lemmalab.kernel.boxes.reading import read_terms, require, slack
from lemmalab.kernel.boxes.regions import Algebra, Empty, Region, changed
from lemmalab.kernel.boxes.terms import Terms
from lemmalab.kernel.statement import Relation, Statement, rational, without_floors

PRECISION = 128
Claim = int | Relation
"""A term, or a goal of the statement, which is read only once its branches are decided."""


def check(statement: Statement, certificate: Any) -> None:
    """Raise ValueError unless the certificate proves the statement."""
    try:
        statement = without_floors(statement) if certificate.get("floors") else statement
        goals = list(statement.goals)
        goals += [Relation(right, "<=", left) for left, op, right in goals if op == "=="]
        with ctx.workprec(PRECISION):
            checker = _Checker(statement, certificate["terms"])
            for goal, proof in zip(goals, certificate["proofs"], strict=True):
                checker.prove(checker.ranges(), goal, False, proof, original=True)
    except (LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError) as error:
        raise ValueError(f"the certificate is malformed: {error!r}") from None


class _Checker:
    def __init__(self, statement: Statement, records: Any) -> None:
        self.statement, self.t = statement, Terms(len(statement.variables))
        self.given, self.algebra = read_terms(self.t, records), Algebra(self.t)

    def ranges(self) -> Region:
        t, region = self.t, Region(self.algebra, (LINE,) * len(self.t.variables))
        for x, (_, low, high, _) in enumerate(self.statement.variables):
            region = region if low is None else region.with_fact(t.sub(x, t.const(low)), False)
            region = region if high is None else region.with_fact(t.sub(t.const(high), x), False)
        return region

    def prove(self, region: Region, claim: Claim, strict: bool, proof: Any, original: bool) -> None:
        """`original` says that the region's points are still the statement's own."""
        t = self.t

        def defined(term: Claim) -> int:
            if isinstance(term, Relation):
                return slack(self.statement, term, region)
            region.enclose(term)
            return term

        def also(term: Claim, is_strict: bool, inner: Any, where: Region | None = None) -> None:
            self.prove(where or region, term, is_strict, inner, original)

        with suppress(Empty):  # every claim is true on an empty region
            for step in proof:
                match step:
                    case ["assume", int(i)] if original:
                        _, op, _ = assumption = self.statement.assumptions[i]
                        gap = defined(assumption)
                        region = region.with_fact(gap, op == "<")
                        region = region.with_fact(t.times(-1, gap), False) if op == "==" else region
                    case ["have", int(g), bool(is_strict), inner]:
                        also(self.given[g], is_strict, inner)
                        region = region.with_fact(self.given[g], is_strict)
                    case ["known", str(name), int(g), int(count), int(shift), int(h)]:
                        fact = known.inequality(t, name, self.given[g], count, shift)
                        self._require_equal(region, defined(fact), defined(self.given[h]))
                        region = region.with_fact(self.given[h], False)
                    case ["same", int(g)]:
                        self._require_equal(region, defined(claim), defined(self.given[g]))
                        claim = self.given[g]
                    case ["equal", int(x), int(g), above, below] if x in t.variables:
                        also(t.sub(x, self.given[g]), False, above)
                        also(t.sub(self.given[g], x), False, below)
                        put = t.substitution(x, self.given[g])
                        claim, region = put(defined(claim)), _mapped(region, put)
                        original = False
                    case ["invert", int(x)] if x in t.variables:
                        require(region.box[x].low > 0 or region.box[x].high < 0, "x may be zero")
                        put, sign = t.substitution(x, t.pow(x, -1)), region.sign(x)
                        claim, original = put(defined(claim)), False
                        box = changed(region.box, x, intervals.power(region.box[x], Fraction(-1)))
                        region = _mapped(replace(region, box=box), put)
                        region = region.with_fact(t.times(sign, x), True)
                    case ["log", int(a), int(b)]:
                        a, b = defined(self.given[a]), defined(self.given[b])
                        self._require_equal(region, defined(claim), t.sub(a, b))
                        claim = t.sub(t.make("log", a), t.make("log", b))
                    case ["square", int(a), int(b), inner]:
                        a, b = defined(self.given[a]), defined(self.given[b])
                        self._require_equal(region, defined(claim), t.sub(a, b))
                        also(a, False, inner)
                        claim = t.sub(t.pow(a, 2), t.pow(b, 2))
                    case ["zero"] if not strict:
                        return require(region.is_zero(defined(claim)), "a term is not zero")
                    case ["boxes", str(tree), list(slopes)]:
                        # An empty region needs no claim, which may be unreadable there.
                        term = (
                            t.const(-1)
                            if set(tree.split()) & {"n", "m"} == set()
                            else defined(claim)
                        )
                        return self._boxes(region, term, strict, iter(tree.split()), slopes)
                    case ["cases", int(g), above, below]:
                        test = defined(self.given[g])
                        also(claim, strict, above, region.with_fact(test, True))
                        return also(
                            claim, strict, below, region.with_fact(t.times(-1, test), False)
                        )
                    case ["whole", int(x), int(k), below, above] if original and x in t.variables:
                        require(self.statement.variables[x].integer, "a variable is not whole")
                        also(claim, strict, below, region.with_fact(t.sub(t.const(k), x), False))
                        rest = region.with_fact(t.sub(x, t.const(k + 1)), False)
                        return also(claim, strict, above, rest)
                    case ["mean", int(x), int(g), 1 | -1 as sign, bool(moves), side, start, slope]:
                        term, anchor = defined(claim), defined(self.given[g])
                        require(x in t.variables and x not in t.parts(anchor), "x is in its anchor")
                        also(t.times(sign, t.sub(x, anchor)), strict and moves, side)
                        at_anchor = t.substitution(x, anchor)(term)
                        self.prove(region, at_anchor, strict and not moves, start, original)
                        return self._mean(region, term, x, anchor, sign, strict and moves, slope)
                    case _:
                        raise ValueError("a step is not one of the rules")
            raise ValueError("a proof ends before its claim is closed")

    def _require_equal(self, region: Region, a: int, b: int) -> None:
        require(a == b or region.is_zero(self.t.sub(a, b)), "two terms are not the same")

    def _mean(
        self, region: Region, term: int, x: int, anchor: int, sign: int, strict: bool, proof: Any
    ) -> None:
        """Show that `term` rises as x moves from `anchor`, in the direction `sign`, to the region.

        It is defined at both ends of that way. The points strictly between keep the facts that do
        not have x, and the linear ones that are no less true nearer to the anchor.
        """
        t, [start] = self.t, region.enclose(anchor)
        old = region.box[x]
        span = Interval(start.low, old.high) if sign > 0 else Interval(old.low, start.high)
        between = Region(self.algebra, changed(region.box, x, span))
        for fact, is_strict in region.facts.items():
            if x not in t.parts(fact):
                between = between.with_fact(fact, is_strict)
            elif (self.algebra.linear(fact) or {}).get(x) == -sign:
                between = between.with_fact(fact, True)
        between = between.with_fact(t.times(sign, t.sub(x, anchor)), True)
        # The product with zero makes the claim include that `term` is defined.
        slope = t.add(t.times(sign, t.derivative(term, x)), t.times(0, term))
        self.prove(between, slope, strict, proof, original=False)

    def _boxes(
        self, region: Region, term: int, strict: bool, tree: Iterator[str], slopes: Any
    ) -> None:
        """The tree is in prefix order: "x:p" splits variable x at p, and a leaf gives its reason.

        "e": a fact fails there. "n": the term's enclosure is not negative. "m": nor is its
        first-order Taylor form, for which `slopes` has the derivative in each variable.
        """
        slopes, bare = [self.given[slope] for slope in slopes], Region(self.algebra, region.box)
        for x, slope in zip(self.t.variables, slopes, strict=bool(slopes)):
            self._require_equal(bare, self.t.derivative(term, x), slope)
        pending = [region.box]
        while pending:
            box, token = pending.pop(), next(tree, "")
            require(token, "the tree ends early")
            if ":" in token:
                name, point = token.split(":")
                x, cut = self.t.variables[int(name)], intervals.number(rational(point))
                pending.append(changed(box, x, box[x].within(Interval(cut.low, INFINITY))))
                pending.append(changed(box, x, box[x].within(Interval(-INFINITY, cut.high))))
                continue
            with suppress(Empty):
                part = replace(region, box=box)
                for fact in region.facts if token == "e" else ():
                    with suppress(Undefined):
                        part.enclose(fact)
                bounds = (
                    self._taylor(replace(bare, box=box), term, slopes)
                    if token == "m"
                    else part.enclose(term)[0]
                )
                require(bounds.is_above_zero(strict), "a box is not closed")

    def _taylor(self, part: Region, term: int, slopes: list[int]) -> Interval:
        _, *gradient = part.enclose(term, *slopes, smooth=True)
        centre, total = [], intervals.number(Fraction(0))
        for side, slope in zip(part.box, gradient, strict=True):
            at = (
                side.low
                if slope.low >= 0
                else side.high
                if slope.high <= 0
                else (side.low + side.high).mid() / 2
            )
            at = intervals.ZERO.max(side.low).min(side.high) if not at.is_finite() else at.mid()
            at = at.max(side.low).min(side.high)
            centre.append(Interval(at, at))
            total = intervals.add(total, intervals.mul(slope, intervals.add(side, -centre[-1])))
        return intervals.add(total, replace(part, box=tuple(centre)).enclose(term)[0])


def _mapped(region: Region, put: Callable[[int], int]) -> Region:
    result = Region(region.algebra, region.box)
    for fact, strict in region.facts.items():
        result = result.with_fact(put(fact), strict)
    return result
