"""Looks for a violation that is too narrow or too faint for floats, in ball arithmetic."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq

from lemmalab.searching.newton import Bounds, Position, roots, stationary
from lemmalab.statements.terms import const
from lemmalab.tracing import Region

SCALES = (1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 24, 32, 45)
"""A place is approached to within these powers of a tenth."""

FAR, FAR_WHOLE = (8, 12, 20, 40, 100, 300), (6, 9, 12, 15, 18)
"""An infinite end is followed to these powers of ten. NumPy takes no integer beyond 9e18."""

BEYOND = (290, 10**3, 10**6)
"""No instance holds the last two powers of ten, so a violation there is only a doubt."""

BESIDE = 1e-6
"""A touch is compared with the slack at this share of its scale from it."""

MOST_ACTIVE = 8
"""The most coordinates for Newton's method, whose cost grows as their square."""

OFFERS = 8
"""Of each kind, the most instances that are put forward in vain."""


class Over(Exception):
    """The hunt has used its work, or has found a violation."""


class Hunt:
    """offer: takes an instance that may fail, and says whether it was confirmed.
    left: the steps that may still be evaluated.
    touching: instances beside points at which the sides of a strict inequality seem to meet.
    beyond: in words, where the lemma fails outside the range of floats.
    """

    def __init__(
        self, region: Region, offer: Callable[[dict], bool], strict: bool, rng: np.random.Generator
    ) -> None:
        self.region, self.offer, self.strict, self.rng, self.left = region, offer, strict, rng, 0.0
        self.bounds = [Bounds(_end(v.low), _end(v.high)) for v in region.variables]
        self.real = [k for k, variable in enumerate(region.variables) if not variable.integer]
        self._offers = {"violated": OFFERS, "unclear": 2 * OFFERS}
        self.touching: list[dict[str, Any]] = []
        self.beyond = ""
        self._seen: set[tuple[Fraction, ...]] = set()

    def _spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Over

    def _kind(self, point: Position) -> tuple[str | None, tuple[arb, arb] | None]:
        self._spend(self.region.cost)
        if not (sides := self.region.gap(point)):
            return None, None
        gap, size = sides
        if gap > 0 or gap < 0:
            return "violated" if gap > 0 else None, sides
        is_tie = gap.rad() < 1e-40 * (size + 1e-20)
        return "unclear" if self.strict or not is_tie else None, sides

    def look(self, point: Position) -> tuple[arb, arb] | None:
        """Evaluate a point, and put it forward with as few digits as keep what it shows."""
        kind, sides = self._kind(point)
        if kind is None or sides is None or not self._offers[kind]:
            return sides
        self._offers[kind] -= 1
        self.left += 16 * self.region.cost
        for short in _shortened([*map(_fraction, point)]):
            balls = [*map(_ball, short)]
            if not all(bound.admits(x) for bound, x in zip(self.bounds, balls, strict=True)):
                continue
            same, own = self._kind(balls)
            if own and same == kind and not (kind == "violated" and own[0] < sides[0] / 10):
                if tuple(short) in self._seen:
                    self._offers[kind] += 1
                elif self.offer(self.region.inputs(short, balls)):
                    raise Over
                self._seen.add(tuple(short))
                break
        return sides

    def at(self, point: Sequence[Fraction]) -> Position:
        return [bound.clip(_ball(x)) for bound, x in zip(self.bounds, point, strict=True)]

    def climb(self, start: Position, *, relative: bool) -> None:
        """Follow Newton's method to the summit, and look round it if the sides meet there."""

        def height(point: Position) -> arb | None:
            sides = self.look(point) if all(map(Bounds.admits, self.bounds, point)) else None
            sides = sides or self._kind(point)[1]
            return sides and (sides[0] / sides[1] if relative else sides[0])

        if len(self.real) <= MOST_ACTIVE and self.real:
            *_, start = start, *stationary(height, start, self.real, self.bounds, upwards=True)
        self.surround(_snapped(start))

    def _note_touch(self, centre: Position) -> None:
        """Keep a point at which the slack vanishes, well inside every strict precondition."""
        if (
            not self.strict
            or not (sides := self._kind(centre)[1])
            or not sides[0] > -1e-20 * (sides[1] + 1)
        ):
            return
        wide = list(centre)
        for k in self.real:
            wide[k] += arb(0, BESIDE) * self.bounds[k].scale(centre[k])
        axes = range(len(centre))[:MOST_ACTIVE]
        if self._kind(wide)[1] and any(self._vanishes(centre, k, sides[0]) for k in axes):
            self.touching.append(self.region.inputs([*map(_fraction, centre)], centre))

    def _vanishes(self, centre: Position, k: int, gap: arb) -> bool:
        """A slack that is merely tiny, or that jumps, is not far smaller here than on each side."""

        def beside(step: arb) -> arb | None:
            point = [*centre[:k], centre[k] + step, *centre[k + 1 :]]
            sides = self._kind(point)[1] if self.bounds[k].admits(point[k]) else None
            return sides and sides[0]

        if k in self.real:
            scale = self.bounds[k].scale(centre[k])
            pairs = [(beside(s * 1e-50), beside(s * BESIDE)) for s in (scale, -scale)]
        else:
            pairs = [(gap, beside(arb(s))) for s in (1, -1) if gap.contains(0)]
        found = [(near, far) for near, far in pairs if near is not None and far is not None]
        return bool(found) and all(far < -1e-200 and near > 1e-35 * far for near, far in found)

    def surround(self, centre: Position) -> None:
        """Where the sides are equal or undefined, a violation may lie in any direction."""
        sides = self.look(centre)
        self._note_touch(centre)
        if sides and sides[0] < -1e-12 * sides[1]:
            return
        count = len(self.real)
        directions = [*np.eye(count)[: 4 if count <= 4 else 1]]
        directions += [np.ones(count), *self.rng.normal(size=(2, count)).round(1)] * (count > 1)
        for direction in directions:
            self._approach(centre, dict(zip(self.real, direction.tolist(), strict=True)))

    def _approach(
        self, centre: Position, direction: dict[int, float], scales: Sequence[int] = SCALES
    ) -> None:
        for power, sign in itertools.product(scales, (1, -1)):
            point, step = list(centre), sign * arb(10) ** -power
            for k, share in direction.items():
                point[k] = (point[k] + step * share * self.bounds[k].scale(point[k])).mid()
            if all(map(Bounds.admits, self.bounds, point)):
                self.look(point)

    def go_to_ends(self, start: Position) -> None:
        """Follow each variable to its ends, which the draws do not reach if open or infinite."""
        whole = [k for k in range(len(start)) if k not in self.real]
        for k, sign, power in itertools.product(whole[:6], (1, -1), FAR_WHOLE):
            if (self.bounds[k].high if sign > 0 else self.bounds[k].low) is None:
                far = [*start[:k], self.bounds[k].clip(arb(sign * 10**power)), *start[k + 1 :]]
                if self._kind(far)[0] == "violated":
                    self.look(far)
        for k, sign in itertools.product(self.real[:6], (1, -1)):
            if (end := self.bounds[k].high if sign > 0 else self.bounds[k].low) is not None:
                self._approach([*start[:k], end, *start[k + 1 :]], {k: 1}, (13, 45, 290))
            for power in FAR if end is None else ():
                self.look([*start[:k], sign * arb(10) ** power, *start[k + 1 :]])
        self._go_beyond(start)

    def _go_beyond(self, start: Position) -> None:
        """What fails within the range of floats too was dismissed there, as a constant's digits."""
        region = self.region
        tests = [*region.assumptions, *(test for each in region.branches for test in each.path)]
        # Balls are sure only of a strict test, and they leave out a lemma's own error.
        errors = {error for each in region.branches for error in each.error}
        is_sure = errors == {const(0)} and all(test.op == "<" for test in tests)
        axes = range(len(start))[: 6 * (is_sure and region.is_box)]
        for k, sign, way in itertools.product(axes, (1, -1), (1, -1)):
            for power in BEYOND if way > 0 or k in self.real else ():
                point = [*start[:k], sign * arb(10) ** (way * power), *start[k + 1 :]]
                if self.bounds[k].admits(point[k]) and self._kind(point)[0] == "violated":
                    if power > BEYOND[0]:
                        self.beyond = f"{region.variables[k].name} = {sign}e{way * power}"
                    break

    def visit_delicate(self, start: Position) -> None:
        """Go to where each denominator, radicand, test or argument is zero or turns round.

        A variable stays where it was last put, so that conditions on several come to hold together.
        """
        point, moved = list(start), set[int]()
        for function, variables, cost in sorted(self.region.delicate(), key=lambda e: e[2] <= 8):

            def value(at: Position, function: Callable = function, cost: int = cost) -> arb:
                self._spend(cost)
                return function(at)

            for k in sorted(variables, key=lambda k: k in moved)[:2]:
                found = [*itertools.islice(roots(value, point, k, self.bounds[k]), 3)]
                if not found and k in moved:  # two close roots may show only from the start
                    back = [*point[:k], start[k], *point[k + 1 :]]
                    found = [*itertools.islice(roots(value, back, k, self.bounds[k]), 3)]
                for root in found:
                    point = self._visit_root(point, k, root)
                if found:
                    moved.add(k)
                    break
            real = [k for k in variables if k in self.real]
            if cost > 9 and 0 < len(real) <= 4:
                for turn in [*stationary(value, point, real, self.bounds, upwards=False)][-1:]:
                    self.look(centre := _snapped(turn))
                    self._note_touch(centre)

    def _visit_root(self, point: Position, k: int, root: arb) -> Position:
        [root] = _snapped([root])
        if k in self.real:
            self.look(point := [*point[:k], root, *point[k + 1 :]])
            self._note_touch(point)
            self._approach(point, {k: 1})
            return point
        for shift in (1, -1, 0):
            whole = self.bounds[k].clip(arb(round(_fraction(root)) + shift))
            self.look(point := [*point[:k], whole, *point[k + 1 :]])
        return point


def _end(value: Fraction | None) -> arb | None:
    return None if value is None else _ball(value)


def _ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def _fraction(ball: arb) -> Fraction:
    if not 1e-300 < abs(ball) < 1e305:
        return Fraction(0)
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _snapped(point: Position) -> Position:
    """Move each coordinate to the fraction that it has been converging to, if there is one."""
    pairs = [(x, _fraction(x).limit_denominator(10**20)) for x in point]
    return [_ball(near) if abs(x - _ball(near)) < 1e-46 else x for x, near in pairs]


def _shortened(point: list[Fraction]) -> Iterator[list[Fraction]]:
    def rounded(x: Fraction, digits: int) -> Fraction:
        if x.denominator == 1 and abs(x) < 1e15:
            return x
        return Fraction(_ball(x).mid().str(digits, radius=False))

    yield from ([rounded(x, digits) for x in point] for digits in (1, 2, 3, 4, 6, 9, 12, 15))
    yield [Fraction(repr(float(x))) for x in point]
    yield [x.limit_denominator(10**6) for x in point]
    yield from ([rounded(x, digits) for x in point] for digits in (20, 27, 35, 50, 70))
    yield [x.limit_denominator(10**20) for x in point]
