"""Searches for the proof of a smooth claim. The checker's docstring lists the steps."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from lemmalab.proving.boxes import classical
from lemmalab.proving.boxes.anchors import Anchor, anchors, hardness
from lemmalab.proving.boxes.bisection import branch_and_bound, middle
from lemmalab.proving.boxes.enclosures import Contradiction, Enclosure, Unbounded, bounds
from lemmalab.proving.boxes.expressions import (
    ONE,
    Expr,
    Hopeless,
    derivative,
    log,
    requirements,
    substitute,
)
from lemmalab.proving.boxes.factoring import (
    bulk,
    classes,
    expanded,
    factored,
    factors,
    is_transcendental,
    isolations,
    separated,
    with_root,
)
from lemmalab.proving.boxes.places import Place, Spent, combination, slopes

Proof = list[Any]
BOUND, EMPTY = ["boxes", "n", []], ["boxes", "e", []]


class Stuck(Exception):
    """This way gives no proof."""


class Reach(NamedTuple):
    """How many more derivatives and cuts a proof may take, and the leaves of one tree.

    `rewrites` is 0 for a claim that was just multiplied or divided, lest that be undone.
    """

    derivatives: int
    cuts: int
    leaves: int
    rewrites: int = 1


class Prover:
    def __init__(self, variables: list[Expr]) -> None:
        self.variables = variables
        self._proved: dict[Any, Proof] = {}
        self._tried: dict[Any, Reach] = {}

    def prove(self, claim: Expr, place: Place, strict: bool, reach: Reach) -> Proof:
        """Prove that `claim` is defined and not negative, or raise `Stuck`."""
        key = claim, place.key, strict
        if key not in self._proved:
            if key in self._tried and all(map(int.__le__, reach, self._tried[key])):
                raise Stuck
            self._tried[key] = reach  # which also ends a circular argument
            place.budget.spend(40)
            try:
                steps, inner = self.define(requirements(claim), place, reach)
                self._proved[key] = steps + self._closed(claim, inner, strict, reach)
            except (Hopeless, Unbounded):
                raise Stuck from None
            except Contradiction:
                return self.emptiness(place, reach)
            except Spent:
                del self._tried[key]
                raise
        return self._proved[key]

    def have(self, e: Expr, place: Place, strict: bool, reach: Reach) -> tuple[Proof, Place]:
        steps, place = self.define(requirements(e), place, reach)
        proof = self.prove(e, place, strict, reach)
        return [*steps, ["have", e, strict, proof]], place.with_proved(e, strict)

    def define(
        self, needs: list[tuple[Expr, str]], place: Place, reach: Reach, always: bool = False
    ) -> tuple[Proof, Place]:
        """Establish what expressions need to be defined.

        With `always`, state even what bounds show: the checker may hold a looser form of it.
        """
        steps: Proof = []
        reach = reach._replace(rewrites=1)
        for e, relation in needs:
            strict = relation != ">="
            if relation == "!=" and not place.shows(e, True):
                if place.enclose(e).nonzero and not place.shows(-e, True):
                    continue
                e = -e if place.shows(-e, True) or -1 in place.seen(e) else e
            is_plain = not e.variables or e.monic in self.variables or e.monic in place.signs
            if not place.shows(e, strict) or (always and not is_plain):
                more, place = self.have(e, place, strict, reach)
                steps += more
        return steps, place

    def emptiness(self, place: Place, reach: Reach) -> Proof:
        try:
            for fact in place.facts:
                with suppress(Unbounded):
                    place.enclose(fact)
        except Contradiction:
            return [EMPTY]
        for fact, strict in place.facts.items():
            if len(slopes(fact) or {}) > 1:
                others = Place(
                    place.box, {e: s for e, s in place.facts.items() if e != fact}, place.budget
                )
                if proof := self._by_facts(-fact, others, not strict):
                    return [["have", -fact, not strict, proof], EMPTY]
        if step := branch_and_bound(-ONE, place, False, reach.leaves):
            return [step]
        raise Stuck

    def restated(
        self, claim: Expr, needs: list[tuple[Expr, str]], place: Place, strict: bool, reach: Reach
    ) -> Proof:
        """Prove a claim that the checker has built itself, in a form that has these `needs`."""
        try:
            steps, place = self.define(needs, place, reach, always=True)
            more, place = self.define(requirements(claim), place, reach)
        except Contradiction:
            return self.emptiness(place, reach)
        return [*steps, *more, ["same", claim], *self.prove(claim, place, strict, reach)]

    def _closed(self, claim: Expr, place: Place, strict: bool, reach: Reach) -> Proof:
        if place.enclose(claim).has_sign(1, strict):
            return [BOUND]
        for x, value in place.pins():
            return self._pinned(claim, place, strict, reach, x, value)
        if not place.samples.count:
            with suppress(Stuck):
                return self.emptiness(place, reach)
        seen = place.seen(claim)
        if -1 in seen:
            raise Stuck
        if seen == {0} and not strict and self._vanishes(claim, place):
            return [["zero"]]
        for share, attempt in (
            self._attempts(claim, place, strict, reach) if claim.variables else ()
        ):
            with suppress(Stuck, Hopeless, Unbounded), place.budget.share(share):
                if proof := attempt():
                    return proof
        raise Stuck

    def _vanishes(self, claim: Expr, place: Place) -> bool:
        """Tell zero from a value too small for floats, at a sample away from the ends."""
        point = [arb(float(np.mean(column))) for column in place.samples.columns]
        with suppress(Unbounded):
            return not Enclosure([bounds(at, at) for at in point], {})(claim).nonzero
        return True

    def _attempts(self, claim: Expr, place: Place, strict: bool, reach: Reach) -> Iterator[Any]:
        """Yield ways to go on, each with the share of the remaining work that it may use."""
        given, same = (claim, place, strict), reach._replace(rewrites=0)
        yield 1, lambda: self._by_facts(*given)
        if not strict:
            yield 0.9, lambda: self._by_parts(separated(claim), place, reach)
        far = None
        for share, cited in classical.citations(claim, place, bool(reach.rewrites)):
            yield share, partial(self._citing, cited, *given, reach)
            far = far or classical.threshold(cited, place, self.variables)
        if far:
            yield 0.9, partial(self._cases, far, *given, reach)
        product = claim
        if reach.rewrites or not is_transcendental(claim):
            place.budget.spend(10 * claim.size + 60 * bulk(claim))
            product = factored(claim)
        hard = [e for e, k in factors(product) if k > 0 and k % 2 and not _is_signed(e, place)]
        is_split = len(product.terms) == 1 or product != claim
        # Clearing denominators beside a logarithm only makes its derivatives worse.
        is_easy = len(hard) != 1 or not is_transcendental(hard[0]) or hard[0].size < claim.size
        if is_split and is_easy:
            yield 0.9, lambda: self._by_factors(product, *given, reach)
        yield 1, lambda: _listed(branch_and_bound(*given, min(reach.leaves, 6)))
        if not strict and is_transcendental(claim, ("exp",)):
            parts = [each * c for each, c in classes(claim, ("exp",)).items() if c.terms]
            yield 0.5, lambda: self._by_parts(parts, place, reach)
        if reach.derivatives:
            yield from self._derivatives(*given, reach)
        if is_split and not is_easy:
            yield 0.5, lambda: self._by_factors(product, *given, same)
        if reach.leaves > 6:
            yield 1, lambda: _listed(branch_and_bound(*given, reach.leaves))
        for x in sorted(claim.variables) if reach.derivatives else ():
            low, high, _ = place.box[x]
            if (low > 0 and not high.is_finite()) or (high < 0 and not low.is_finite()):
                yield 0.7, partial(self._inverted, x, *given, reach)
        if reach.cuts:
            yield 1, lambda: self._cut(*given, reach._replace(cuts=reach.cuts - 1))

    def _citing(
        self, cited: list[classical.Citation], claim: Expr, place: Place, strict: bool, reach: Reach
    ) -> Proof:
        rest, steps = classical.remainder(claim, cited), list[Any]()
        if not cited or -1 in place.seen(rest) or any(place.seen(e.argument) != {1} for e in cited):
            return []
        for step, fact, multiple in cited:
            needs = [*requirements(step[2]), (step[2], ">"), *requirements(fact), (multiple, ">=")]
            more, place = self.define(needs, place, reach, always=True)
            steps, place = [*steps, *more, [*step, fact]], place.with_proved(fact, False)
        more, place = self.have(rest, place, strict, reach._replace(rewrites=1))
        return [*steps, *more, ["same", ("add", rest, *(c * f for _, f, c in cited))], BOUND]

    def _derivatives(self, claim: Expr, place: Place, strict: bool, reach: Reach) -> Iterator[Any]:
        """Yield the ways to differentiate the claim or a quotient of it, the simplest first."""
        given, same = (claim, place, strict), reach._replace(rewrites=0)
        less = reach._replace(derivatives=reach.derivatives - 1, rewrites=1)
        for part in with_root(claim) if reach.rewrites and not is_transcendental(claim) else ():
            yield 0.5, partial(self._compared, part, *given, less)
        ways = [
            (hardness(claim, anchor), partial(self._from_anchor, anchor, *given, less))
            for anchor in anchors(claim, place, self.variables)
        ]
        for rank, way in sorted(ways, key=itemgetter(0)):
            if rank[:2] <= (False, 1):
                yield 0.7, way
        ways = [way for way in ways if way[0][:2] > (False, 1)]
        if reach.rewrites and claim.size < 150 and is_transcendental(claim):
            place.budget.spend(20 * claim.size + 60 * bulk(claim))
            for divisor, quotient in isolations(claim):
                signed = -quotient if -1 in place.seen(divisor) else quotient
                ranks = [hardness(signed, a) for a in anchors(signed, place, self.variables)]
                way = partial(self._divided, divisor, quotient, *given, same)
                ways.append((min(ranks, default=(True, 99, 0)), way))
        if reach.rewrites and len(claim.terms) < 8:
            # Two products are best compared by their logarithms.
            rank = (False, 0, 0) if len(claim.terms) == 2 else (True, 50, 0)
            summands = claim.summands()
            ways += [(rank, partial(self._compared, each, *given, less)) for each in summands]
        yield from ((0.65, way) for _, way in sorted(ways, key=itemgetter(0)))

    def _by_facts(self, claim: Expr, place: Place, strict: bool) -> Proof:
        parts = combination(claim, place, strict)
        return [["same", ("add", *parts)], BOUND] if parts else []

    def _by_parts(self, parts: list[Expr], place: Place, reach: Reach) -> Proof:
        """Prove each part of a sum on its own."""
        if len(parts) < 2 or any(-1 in place.seen(part) for part in parts):
            return []
        steps: Proof = []
        for part in parts:
            more, place = self.have(part, place, False, reach)
            steps += more
        return [*steps, ["same", ("add", *parts)], BOUND]

    def _cases(self, test: Expr, claim: Expr, place: Place, strict: bool, reach: Reach) -> Proof:
        steps, place = self.define(requirements(test), place, reach)
        above = self.prove(claim, place.with_fact(test, True), strict, reach)
        below = self.prove(claim, place.with_fact(-test, False), strict, reach)
        return [*steps, ["cases", test, above, below]]

    def _by_factors(
        self, product: Expr, claim: Expr, place: Place, strict: bool, reach: Reach
    ) -> Proof:
        if len(product.terms) != 1:
            return self.restated(product, [], place, strict, reach)
        odd = sorted((e for e, k in factors(product) if k % 2 == 1), key=lambda e: e.size)
        for e in odd:
            if place.seen(e) >= {1, -1}:
                return self._cases(e, claim, place, strict, reach)
        steps, place = self.define(requirements(product), place, reach)
        for e in [e for e, _ in factors(product)] if strict else odd:
            e = -e if -1 in place.seen(e) else e
            if not place.shows(e, strict) and not place.shows(-e, strict):
                more, place = self.have(e, place, strict, reach)
                steps += more
        return [*steps, ["same", product], BOUND] if place.shows(product, strict) else []

    def _divided(
        self, divisor: Expr, quotient: Expr, claim: Expr, place: Place, strict: bool, reach: Reach
    ) -> Proof:
        place.budget.spend(30 * claim.size)
        if (seen := place.seen(divisor)) >= {1, -1} or 0 in seen:
            tests = [e for e, k in factors(divisor) if slopes(e) and len(place.seen(e)) > 1]
            if not tests:
                return []
            test = tests[0] if 1 in place.seen(tests[0]) else -tests[0]
            return self._cases(test, claim, place, strict, reach._replace(rewrites=1))
        sign = -1 if -1 in seen else 1
        first, place = self.have(divisor * sign, place, True, reach._replace(rewrites=1))
        second, place = self.have(quotient * sign, place, strict, reach)
        return [*first, *second, ["same", ("mul", divisor * sign, quotient * sign)], BOUND]

    def _compared(
        self, summand: Expr, claim: Expr, place: Place, strict: bool, reach: Reach
    ) -> Proof:
        """Take logarithms of both sides, or square them, where one is a single product."""
        powers = [(a, k) for a, k in summand.as_term()[1].items() if a.variables]
        has_root = any(a.op == "group" and k.denominator == 2 for a, k in powers)
        has_power = any(a.op == "exp" or k.denominator > 1 or abs(k) > 8 for a, k in powers)
        if not has_power:
            return []
        is_upper = -1 not in place.seen(summand)
        rest = claim - summand if summand in claim.summands() else expanded(claim - summand)
        a, b = (summand, -rest) if is_upper else (rest, -summand)
        if has_root:
            steps = self.restated(a**2 - b**2, [], place, strict, reach)
            return [["square", a, b, self.prove(a, place, False, reach)], *steps]
        if place.seen(a) | place.seen(b) != {1}:
            return []
        steps = self.restated(log(a) - log(b), [(a, ">"), (b, ">")], place, strict, reach)
        return [["log", a, b], *steps]

    def _from_anchor(
        self, anchor: Anchor, claim: Expr, place: Place, strict: bool, reach: Reach
    ) -> Proof:
        x, value = anchor.x, anchor.value
        steps, place = self.define(requirements(value), place, reach)
        offset = self.variables[x] - value
        if len(anchor.sides) == 1:
            return [*steps, self._mean(anchor, anchor.sides[0], claim, place, strict, reach)]
        above = self._mean(anchor, 1, claim, place.with_fact(offset, True), strict, reach)
        below = self._mean(anchor, -1, claim, place.with_fact(-offset, False), strict, reach)
        return [*steps, ["cases", offset, [above], [below]]]

    def _mean(
        self, anchor: Anchor, sign: int, claim: Expr, place: Place, strict: bool, reach: Reach
    ) -> list[Any]:
        x, value, moves = anchor.x, anchor.value, strict and anchor.is_tight
        offset = (self.variables[x] - value) * sign
        side = self.restated(offset, [], place, moves, reach)
        place.budget.spend(15 * claim.size)
        needs = [(substitute(e, x, value), relation) for e, relation in requirements(claim)]
        start = self.restated(
            substitute(claim, x, value), needs, place, strict and not moves, reach
        )
        near, (low, high, _) = place.enclose(value), place.box[x]
        span = bounds(near.low, high) if sign > 0 else bounds(low, near.high)
        between = Place(place.box, {}, place.budget).with_side(x, span)
        for fact, is_strict in place.facts.items():
            if x not in fact.variables or (slopes(fact) or {}).get(x, 0) * sign < 0:
                between = between.with_fact(fact, is_strict or x in fact.variables)
        between = between.with_fact(offset, True)
        steps, between = self.define(requirements(claim, x), between, reach)
        slope = self.restated(derivative(claim, x) * sign, [], between, moves, reach)
        return ["mean", x, value, sign, moves, side, start, steps + slope]

    def _replaced(
        self, x: int, value: Expr, claim: Expr, place: Place, strict: bool, reach: Reach, *new: Expr
    ) -> Proof:
        """Go on with `value` in place of `x`. The expressions in `new` are positive there."""
        place.budget.spend(15 * claim.size)
        inner = Place(place.box, {}, place.budget)
        for fact, is_strict in [*place.facts.items()]:
            if (moved := substitute(fact, x, value)).terms or is_strict:
                inner = inner.with_fact(moved, is_strict)
        for fact in new:
            inner = inner.with_fact(fact, True)
        needs = [(substitute(e, x, value), relation) for e, relation in requirements(claim)]
        return self.restated(substitute(claim, x, value), needs, inner, strict, reach)

    def _pinned(
        self, claim: Expr, place: Place, strict: bool, reach: Reach, x: int, value: Expr
    ) -> Proof:
        rest = self._replaced(x, value, claim, place, strict, reach)
        return [["equal", x, value, [BOUND], [BOUND]], *rest]

    def _inverted(self, x: int, claim: Expr, place: Place, strict: bool, reach: Reach) -> Proof:
        variable, sign = self.variables[x], 1 if place.box[x].low > 0 else -1
        place = place.with_side(x, Enclosure(place.box, {})(variable**-1))
        return [
            ["invert", x],
            *self._replaced(x, variable**-1, claim, place, strict, reach, variable * sign),
        ]

    def _cut(self, claim: Expr, place: Place, strict: bool, reach: Reach) -> Proof:
        """Halve the range of the variable along which the claim varies most."""
        samples, effects = place.samples, {}
        for x in sorted(claim.variables):
            if samples.count and (point := middle(place.box[x])) is not None:
                slope = np.nanmedian(np.abs(samples.values(derivative(claim, x))))
                is_endless = not (place.box[x].high - place.box[x].low).is_finite()
                effects[x, point] = is_endless, slope * np.ptp(samples.columns[x])
        if not effects:
            return []
        x, point = max(effects, key=effects.__getitem__)
        return self._cases(self.variables[x] - point, claim, place, strict, reach)


def _is_signed(e: Expr, place: Place) -> bool:
    return place.shows(e, False) or place.shows(-e, False)


def _listed(step: Any) -> Proof:
    return [step] if step else []
