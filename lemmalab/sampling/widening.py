"""Carries a path on past the declared ranges, as far as the function can be afforded."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.failures import CheckFailure
from lemmalab.sampling.ends import SCALARS, End, ends_of
from lemmalab.sampling.meter import Usage, advance
from lemmalab.sampling.ratios import KINDS, Climber
from lemmalab.sampling.sites import Site
from lemmalab.sampling.tallies import Tally

STEP, LEAST_STEP = 0.5, 0.06
"""The share by which the logarithm of the size grows from one point to the next."""

_RELIABLE, _FURTHEST, _NEAREST = math.log(1e15), math.log(1e60), math.log(1e8)
"""Past 1e15, 1 + 1/size is rounded badly, so only a ratio that grows like a power is followed.
Towards a finite end, where terms cancel, rounding sets in sooner."""

_MOST_DIALS = 12
_POLISHING = 40_000
"""The work of finding the ridge again, at one point."""


def next_depth(depth: float, declared: float, power: float) -> float:
    """Return the logarithm of the next size, for a ratio that grows like (log size)^power."""
    reliable = max(_RELIABLE, (1 + STEP) * declared)
    furthest = max(_FURTHEST, reliable) if power > 1.5 or depth > reliable + 1 else reliable
    return min(depth + max(STEP * depth, 1), furthest)


def whole_size(value: float) -> Any:
    """NumPy takes no integer of over 63 bits, and a float that large is whole."""
    return round(value) if abs(value) < 2**53 else np.float64(value)


@dataclass(frozen=True)
class Dial:
    """A scalar variable, or else a coordinate, as the logarithm of its distance from `anchor`."""

    name: str
    index: int | None
    anchor: float
    sign: float

    def read(self, site: Site) -> float:
        value = site.inputs[self.name] if self.index is None else site.unit[self.index]
        return math.log(max(abs(value - self.anchor), 1e-300))


def _dials(site: Site, lead: End) -> Iterator[Dial]:
    """A ridge that runs to a limit nears the end of a range, or zero, as a power of the size."""
    spaces = site.domain.spaces
    is_tied = any(each.needs and each.name not in SCALARS for each in spaces.values())
    for name in sorted(spaces, key=lambda name: name != lead.name):
        space, part, value = spaces[name], site.parts[name], site.inputs[name]
        if space.name in SCALARS and not is_tied:
            ends = [space.arguments[side] for side in ("low", "high") if space.name == "real"]
            anchors = [0.0, *(end for end in ends if isinstance(end, int | float))]
            anchor = lead.limit if name == lead.name else min(anchors, key=lambda a: abs(value - a))
            if value != anchor:
                yield Dial(name, None, anchor, math.copysign(1, value - anchor))
        elif not space.discrete and part.stop - part.start <= 4:
            for index in range(part.start + (space.name in KINDS), part.stop):
                if 0 < (unit := site.unit[index]) < 1:
                    yield Dial(name, index, round(unit), 1 - 2 * round(unit))


class Widener:
    """Moves the leading variable on, and with it those others that the growth depends on.

    speeds: how each dial moves as the leading one moves outwards by 1.
    """

    def __init__(self, climber: Climber, ends: list[End], lead: End, path: list[Tally]) -> None:
        self.climber, self.sampler, self.ends = climber, climber.ledger.sampler, ends
        self.lead, self._last = lead, path[-1]
        self.dials = list(_dials(path[-1].site, lead))[:_MOST_DIALS]
        self.is_possible = bool(self.dials) and self.dials[0].name == lead.name
        self.speeds = self._speeds(path[-3], path[-1]) if self.is_possible else np.zeros(0)
        self._spent = 0.0

    @property
    def moving(self) -> dict[str, float]:
        """The scalar variables that move along, each as a power of the leading one."""
        pairs = zip(self.dials[1:], self.speeds[1:], strict=False)
        return {d.name: s * self.speeds[0] for d, s in pairs if d.index is None and abs(s) > 0.1}

    def further(self, depth: float, declared: float, power: float) -> tuple[Tally, float] | None:
        """Return a fresh tally further out and how much deeper it is, if there can be one."""
        target = next_depth(depth, declared, power)
        if not (self.lead.grows or self.lead.logarithmic):
            target = min(target, _NEAREST)
        start, step = self._position(self._last.site), target - depth
        while self.is_possible and step > LEAST_STEP * depth:
            site = self._walk(self._last.site, self.speeds * step)
            wanted, step = step, abs(self.dials[0].read(site) - start[0])
            tally = self._measured(site) if step > LEAST_STEP * depth else None
            if tally and self.climber.ratio(tally := self._polished(tally, step)).log > -math.inf:
                if self._is_spent and self.speeds[1:].any() and self._gain(tally, self._last):
                    return None  # it has lost the ridge, which says nothing about the ratio
                self._last, self.is_possible = tally, step > 0.9 * wanted
                self.speeds = (self._position(tally.site) - start) / step
                return Tally(tally.site, tally.cost), step
            step /= 2
        return None

    @property
    def _is_spent(self) -> bool:
        return self._spent > _POLISHING * self.climber.effort

    def _gain(self, before: Tally, after: Tally) -> float:
        """By how much the logarithm of the ratio is larger, beyond doubt."""
        low, high = self.climber.ratio(before), self.climber.ratio(after)
        noise = math.hypot(low.error * (1 + 6 / before.count), high.error * (1 + 6 / after.count))
        return max(high.log - low.log - 2.5 * noise, 0.0) if high.log > -math.inf else 0.0

    def _position(self, site: Site) -> Array:
        return np.array([dial.read(site) for dial in self.dials])

    def _speeds(self, first: Tally, last: Tally) -> Array:
        speeds = np.zeros(len(self.dials))
        speeds[0] = 1 if self.lead.grows else -1
        if first.site.sizes != last.site.sizes:
            return speeds
        start, end = self._position(first.site), self._position(last.site)
        travel = abs(end[0] - start[0])
        for k in range(1, len(speeds)):
            if travel and 0.1 < abs(speed := (end[k] - start[k]) / travel) < 8:
                site = self._site(last.site, np.where(np.arange(len(end)) == k, start, end))
                held = self._measured(site) if site and self._admits(site) else None
                if (
                    not held
                    or self._gain(held, last) > min(0.25 * self._gain(first, last), 1) + 1e-6
                ):
                    simple = round(2 * speed) / 2
                    speeds[k] = simple if abs(simple - speed) < 0.12 else speed
        return speeds

    def _site(self, base: Site, position: Array) -> Site | None:
        """Each variable stops at the end of what its range stands for."""
        unit, spaces = base.unit.copy(), base.domain.spaces
        values = dict(base.inputs)
        for dial, log in zip(self.dials, np.clip(position, -600, 600), strict=True):
            value = dial.anchor + dial.sign * np.exp(log)
            if dial.index is None:
                values[dial.name] = whole_size(value) if spaces[dial.name].discrete else value
            else:
                unit[dial.index] = min(max(value, 0), 1)
        scalars = [name for name in base.domain.in_order() if spaces[name].name in SCALARS]
        for name in scalars:
            try:
                low, high = ends_of(base, name, values, self.ends, lambda f, given: f(**given))
            except Exception:  # the author's formula for an end may raise anything out here
                return None
            if spaces[name].discrete:
                low, high = np.ceil(float(low)), np.floor(float(high))
            if not low <= high:
                return None
            if not low <= values[name] <= high:
                end = min(max(values[name], low), high)
                values[name] = whole_size(end) if spaces[name].discrete else np.float64(end)
        return Site(base.domain, base.sizes, unit, {name: values[name] for name in scalars})

    def _admits(self, site: Site | None) -> bool:
        try:
            return site is not None and self.sampler.admits(site)
        except CheckFailure:
            return False

    def _repair(self, base: Site, position: Array) -> Array | None:
        """Return a small change of one dial after which the preconditions hold."""
        axes = np.eye(len(position))
        changes = [0 * position]
        changes += [
            s * a * axis for a in 3.0 ** np.arange(-4, 3) for axis in axes[1:] for s in (1, -1)
        ]
        changes += [k * math.exp(-abs(position[0])) * axes[0] for k in range(1, 8)]  # as for even n
        for change in changes:
            if self._admits(self._site(base, position + change)):
                for share in 0.5 ** np.arange(1, 7) if change[1:].any() else ():
                    if self._admits(self._site(base, position + change * (1 - share))):
                        change = change * (1 - share)
                return change
        return None

    def _walk(self, base: Site, shift: Array) -> Site:
        """Move the dials by `shift`, or by as much of it as can be afforded."""
        origin, length = self._position(base), float(abs(shift).max())
        sites: dict[float, Site] = {}

        def usage_at(distance: float) -> Usage | None:
            nonlocal origin
            moved = shift * distance / length
            if (change := self._repair(base, origin + moved)) is None:
                return None
            origin = origin + change
            sites[distance] = site = self._site(base, origin + moved) or base
            usage = self.sampler.usage(site)
            self._spent += 10 + 4 * usage.work() if usage else 0
            return usage

        batch = self.sampler.metered_batch
        if (reached := advance(usage_at, length, batch)) is None or not reached[0]:
            return base
        return replace(sites[reached[0]], burden=reached[1].burden(batch))

    def _measured(self, site: Site) -> Tally | None:
        """A function that fails past its declared range only ends the widening."""
        tally = Tally(site)
        try:
            tally.add(self.sampler.first(site, 3))
            self.climber.ledger.fill(tally, 96 * self.climber.effort, least=6)
        except CheckFailure:
            return None
        return None if tally.undefined else tally

    def _polished(self, best: Tally, step: float) -> Tally:
        """Return to the ridge: move each other dial, by ever less, where that clearly gains."""
        ratio, active = self.climber.ratio, list(range(1, len(self.dials)))
        self._spent = 0.0
        while active and step > 0.004:
            for k in list(active):
                if self._is_spent:
                    return best
                before = best
                for sign in (1, -1):
                    site = self._walk(best.site, sign * step * np.eye(len(self.dials))[k])
                    if site.key != best.site.key and (rival := self._measured(site)):
                        self._spent += rival.count * rival.cost
                        if self._gain(best, rival) > (0.05 if self.dials[k].index is None else 0):
                            best = rival
                            break
                is_idle = self.dials[k].index is None and not self.speeds[k]
                if best is before and is_idle and ratio(best).log > -math.inf:
                    active.remove(k)
            step /= 2
            # A law's rare value counts only while it is more likely than delta: that is a cliff.
            active = [
                k for k in active if step > 0.3 or (self.dials[k].index is not None and best.fixed)
            ]
        return best
