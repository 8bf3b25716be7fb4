"""Where a claim is to hold: a box with facts, and sample points that tell what is worth trying."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from lemmalab.proving.boxes.enclosures import (
    INF,
    NIL,
    Bounds,
    Contradiction,
    Enclosure,
    Unbounded,
    ball,
    bounds,
)
from lemmalab.proving.boxes.expressions import Atom, Expr, Number

DRAWS, SAMPLES = 1200, 150
_UNITS = np.random.default_rng(0).random((12, 3, DRAWS))
VARIABLE_LIMIT = len(_UNITS)
# Each term is computed three times, twice with a small error, which shows what is only rounding.
_JITTERS = 1 + np.random.default_rng(1).normal(0, 1e-14, (61, 3, 1)) * [[0], [1], [1]]


class Spent(Exception):
    """The budget has run out."""


class Budget:
    """A count of operations, each of a few microseconds.

    unclosed: the middles of the boxes at which branch and bound gave up.
    """

    def __init__(self, left: int) -> None:
        self.left = left
        self.unclosed: list[dict[int, float]] = []

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise Spent

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Leave the block quietly once it has spent this fraction of what is left."""
        kept = int(self.left * (1 - fraction))
        self.left -= kept
        try:
            with suppress(Spent):
                yield
        finally:
            self.left += kept


class Sampler:
    """The values of expressions at points, which `columns` gives variable by variable."""

    def __init__(self, columns: Sequence[Any], budget: Budget) -> None:
        self.columns, self.budget, self.count = columns, budget, len(columns[0]) if columns else 1
        self._known: dict[Expr | Atom, Any] = {}

    def values(self, e: Expr) -> Any:
        return self._sum(e)[0]

    def signs(self, e: Expr) -> Any:
        """Return 1, -1, or 0 within rounding, and NaN where there is no value."""
        values = self._sum(e)
        noise = np.abs(values[1:] - values[0]).max(axis=0)
        signs = np.sign(values[0]) * (np.abs(values[0]) > 30 * noise + 1e-290)
        return np.where(np.isfinite(values[0]), signs, np.nan)

    def moved(self, x: int, to: Expr) -> "Sampler":
        return Sampler([*self.columns[:x], self.values(to), *self.columns[x + 1 :]], self.budget)

    def _sum(self, e: Expr) -> Any:
        if e not in self._known:
            result = np.zeros((3, self.count))
            for monomial, c in e.terms.items():
                self.budget.spend(2 + 2 * len(monomial))
                part = float(c) * _JITTERS[(len(self._known) + 7 * self.budget.left) % 61]
                for atom, k in monomial:
                    if atom.op == "exp":
                        part = part * np.exp(float(k) * self._sum(atom.inner))
                    else:
                        part = part * (self._atom(atom) if k == 1 else self._atom(atom) ** float(k))
                result += part
            self._known[e] = result
        return self._known[e]

    def _atom(self, atom: Atom) -> Any:
        if atom.is_leaf:
            is_variable = atom.op == "var"
            return self.columns[atom.value] if is_variable else float(atom.value or np.pi)
        if atom not in self._known:
            inner = self._sum(atom.inner)
            self._known[atom] = inner if atom.op == "group" else _function(atom)(inner)
        return self._known[atom]


def _function(atom: Atom) -> Any:
    if hasattr(np, atom.op):
        return getattr(np, atom.op)
    from scipy import special

    if atom.op == "zeta":
        return lambda x: special.zeta(atom.value, x)
    return special.gammaln if atom.op == "lgamma" else getattr(special, atom.op)


def _drawn(side: Bounds, units: Any) -> Any:
    """Spread points evenly, and at every scale near the ends and near zero."""
    kind, u, sign = (units[0] * 10).astype(int), units[1], np.sign(units[2] - 0.5)
    low, high = float(side.low), float(side.high)
    start = min(max(0, low), high)
    first, last = max(low, start - 30 * max(1, -start)), min(high, start + 30 * max(1, start))
    first, last = (end if np.isfinite(end) else cut for end, cut in ((low, first), (high, last)))
    step = (last - first) * (1e-3 / max(1, last - first)) ** u
    options = [first + step, last - step, start + sign * step, np.where(sign > 0, first, last)]
    points = np.select(
        [kind < 2, kind < 4, kind < 6, kind == 6], options, first + u * (last - first)
    )
    return np.clip(points, first, last)


def slopes(e: Expr) -> dict[int, Number] | None:
    """Return the coefficient of each variable, if `e` is linear."""
    found: dict[int, Number] = {}
    for monomial, c in e.terms.items():
        if monomial and (len(monomial) > 1 or monomial[0][1] != 1 or monomial[0][0].op != "var"):
            return None
        found |= {atom.value: c for atom, _ in monomial}
    return found


def solved_for(e: Expr, x: int) -> Expr:
    """Return the value of `x` at which a linear expression is zero."""
    rest = Expr({m: c for m, c in e.terms.items() if not m or m[0][0].value != x})
    return rest * (-1 / Fraction((slopes(e) or {})[x]))


@dataclass(frozen=True, eq=False)
class Place:
    """`facts` maps each expression that is not negative here to whether it is positive."""

    box: tuple[Bounds, ...]
    facts: Mapping[Expr, bool]
    budget: Budget

    @cached_property
    def key(self) -> Any:
        return frozenset(self.facts.items()), tuple((float(a), float(b)) for a, b, _ in self.box)

    def with_side(self, x: int, side: Bounds) -> "Place":
        return Place((*self.box[:x], side, *self.box[x + 1 :]), self.facts, self.budget)

    def with_fact(self, e: Expr, strict: bool) -> "Place":
        e = e.monic if e.lead > 0 else -e.monic
        place = Place(self.box, {**self.facts, e: strict or self.facts.get(e, False)}, self.budget)
        if len(linear := slopes(e) or {}) != 1:
            return place
        [(x, slope)] = linear.items()
        end, (low, high, nonzero) = ball(solved_for(e, x).lead), self.box[x]
        ends = (max(low, end.lower()), high) if slope > 0 else (low, min(high, end.upper()))
        return place.with_side(x, bounds(*ends, nonzero))

    def with_proved(self, e: Expr, strict: bool) -> "Place":
        """Add a fact that holds throughout, so that the samples stay."""
        place = self.with_fact(e, strict)
        if "samples" in vars(self):
            vars(place)["samples"] = self.samples
        return place

    @cached_property
    def signs(self) -> dict[Expr, Bounds]:
        found: dict[Expr, Bounds] = {}
        for fact, strict in self.facts.items():
            low, high, nonzero = found.get(fact.monic, Bounds(-INF, INF))
            ends = (NIL, high) if fact.lead > 0 else (low, NIL)
            found[fact.monic] = Bounds(*ends, nonzero or strict)
        return found

    @cached_property
    def _enclosure(self) -> Enclosure:
        return Enclosure(self.box, self.signs)

    def enclose(self, e: Expr) -> Bounds:
        before = self._enclosure.work
        try:
            return self._enclosure(e)
        finally:
            self.budget.spend(1 + 2 * (self._enclosure.work - before))

    def shows(self, e: Expr, strict: bool) -> bool:
        """Say whether its bounds alone show that `e` is not negative, or positive."""
        with suppress(Unbounded, Contradiction):
            return self.enclose(e).has_sign(1, strict)
        return False

    def pins(self) -> Iterator[tuple[int, Expr]]:
        """Yield variables that a linear equation determines, with their values."""
        linear = [(fact, own) for fact in self.facts if (own := slopes(fact))]
        used: set[int] = set()
        for fact, own in sorted(linear, key=lambda each: len(each[1])):
            if fact.lead > 0 and self.signs[fact.monic][:2] == (NIL, NIL) and set(own) - used:
                used.add(x := max(set(own) - used))
                yield x, solved_for(fact, x)

    @cached_property
    def samples(self) -> Sampler:
        self.budget.spend(60 * len(self.box))
        drawn = Sampler(
            [*itertools.starmap(_drawn, zip(self.box, _UNITS, strict=False))], self.budget
        )
        for x, value in self.pins():
            drawn = drawn.moved(x, value)
        kept = np.ones(drawn.count, bool)
        for fact, strict in self.facts.items():
            if strict or len(slopes(fact) or {}) != 1 or any(self.pins()):
                kept &= drawn.signs(fact) >= strict
        kept &= all(low <= high for low, high, _ in self.box)
        return Sampler([column[kept][:SAMPLES] for column in drawn.columns], self.budget)

    def seen(self, e: Expr) -> set[int]:
        """Return the signs that `e` takes at the samples."""
        signs = self.samples.signs(e)
        return {sign for sign in (-1, 0, 1) if (signs == sign).any()}


def combination(claim: Expr, place: Place, strict: bool, depth: int = 3) -> list[Expr]:
    """Write `claim` as multiples of facts, each cancelling a term, and a rest that bounds show."""
    for fact, is_strict in place.facts.items() if depth else ():
        shared = [m for m, c in fact.terms.items() if m and claim.terms.get(m, 0) * c > 0]
        for monomial in shared[:2] if len(slopes(fact) or {}) != 1 else ():
            place.budget.spend(5 * claim.size)
            part = fact * (Fraction(claim.terms[monomial]) / fact.terms[monomial])
            rest, is_needed = claim - part, strict and not is_strict
            if place.shows(rest, is_needed):
                return [part, rest]
            if slopes(rest) and (more := combination(rest, place, is_needed, depth - 1)):
                return [part, *more]
    return []
