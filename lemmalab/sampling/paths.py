"""Paths along which a ratio might diverge: the worst sites of regions that move away from 1."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise

import numpy as np

from lemmalab.declaring.domain import Domain
from lemmalab.sampling.ends import End, faces, open_ends
from lemmalab.sampling.ratios import Climber, Region
from lemmalab.sampling.sites import Site, corners, neighbour, random_site
from lemmalab.sampling.tallies import Tally

LEVELS = (0.25, 0.5, 0.75, 0.875, 1.0)
"""How far along its range each point of a path lies."""

_TRIES = 300


@dataclass(frozen=True)
class Path:
    """The worst site of each region. span: the length of the range, as a logarithm.

    ends: the one that leads it, or all of them if the regions are nested boxes.
    """

    ends: list[End]
    regions: list[Region]
    tallies: list[Tally]
    planned: list[float]
    span: float

    @property
    def lead(self) -> End:
        """The end whose variable moves furthest."""
        first, last = self.tallies[1].site, self.tallies[-1].site
        return max(
            self.ends, key=lambda end: abs(math.log(end.distance(last) / end.distance(first)))
        )

    @property
    def depths(self) -> list[float]:
        """The logarithm of the size at each site. Integers are rounded from what was `planned`."""
        actual = [abs(math.log(self.lead.distance(tally.site))) for tally in self.tallies]
        is_usable = all(0 < a < b for a, b in pairwise(actual))
        return actual if is_usable else self.planned


class Survey:
    """Finds the worst site of all, and the paths on which the ratio still rises at the end.

    lost: the variables along which a path was wanted, and the preconditions left none.
    """

    def __init__(self, domain: Domain, climber: Climber) -> None:
        self.domain, self.climber = domain, climber
        self.ends: list[End] = []
        self.lost: list[str] = []
        moving = min(len(domain.layout(tuple(s.high for s in domain.dimensions)).low), 10)
        self._usual_steps = max(4, round((2 + 5 * moving) * climber.effort**0.5))
        self.steps = max(2, round(self._usual_steps * climber.ledger.sampler.thoroughness**0.5))

    def explore(self) -> bool:
        """Scatter sites over the domain, and say whether the preconditions admit any."""
        climber, count = self.climber, 6 * self.steps
        strangers = (random_site(self.domain, climber.rng) for _ in range(_TRIES * count))
        sites = filter(climber.ledger.sampler.admits, chain(corners(self.domain, 16), strangers))
        climber.admitted += islice(sites, count)
        tallies = list(filter(None, map(climber.visit, climber.admitted)))
        if tallies and all(tally.fixed for tally in tallies):
            self.steps = 3 * self._usual_steps
        return bool(tallies)

    def worst(self) -> Tally:
        climber = self.climber
        best = climber.climb({}, [], 2 * self.steps) or climber.best(
            climber.ledger.tallies.values()
        )
        return climber.climb({}, [climber.sweep(best, {}).site], self.steps) or best

    def all_ends(self, worst: Tally) -> list[End]:
        """The open ends, and those of finite ranges at which the right side vanishes."""
        visits = [(self.climber.visit(site), end) for site, end in faces(worst.site)]
        singular = [end for t, end in visits if t and t.right == 0 and not t.varies[1]]
        return open_ends(worst.site) + singular

    def paths(self, worst: Tally, ends: list[End]) -> list[Path]:
        """Return a path for each of the ends that rise most, and one through nested boxes."""
        self.ends = [end for end in ends if end.logarithmic]
        for end in ends if self._is_cut else ():
            self._push(end, 1)
            self._push(end, -1)
        rises = {end: rise for end in ends if (rise := self._rise(end, worst)) is not None}
        ranked = sorted(rises, key=lambda end: -rises[end])
        rising = [end for rank, end in enumerate(ranked) if rises[end] > (0 if rank < 3 else 0.15)]
        found = {end: self._profile(end, worst) for end in rising}
        self.lost = [end.name for end in (rising if rises else ends) if not found.get(end)]
        nested = self._nested(self.worst()) if len({end.name for end in self.ends}) > 1 else None
        return [path for path in (*found.values(), nested) if path]

    @property
    def _is_cut(self) -> bool:
        return bool(self.climber.ledger.sampler.preconditions)

    def _slice(self, end: End, level: float) -> Region:
        """A precondition may rule out the very value, as one that asks for an even n does."""
        return end.slice(level, 0.02 if self._is_cut else 0.0)

    def _push(self, end: End, direction: int) -> None:
        """Walk as far along a range as the preconditions allow. This costs no draws."""
        climber, sampler = self.climber, self.climber.ledger.sampler
        site = max(climber.admitted, key=lambda site: direction * end.level(site))
        target = end.slice(float(direction > 0), 0.0)
        for _ in range(60):
            if end.level(site) == float(direction > 0):
                break
            aside = sampler.towards(site, neighbour(site, [site], climber.rng, 0.5))
            if sampler.admits(aside):
                moved = sampler.towards(aside, climber.placed(aside, target))
                site = max(moved, site, key=lambda site: direction * end.level(site))
        climber.admitted.append(site)

    def _rise(self, end: End, worst: Tally) -> float | None:
        """How much the ratio may gain over the outer part of a range, the rest being worst.

        None means that the preconditions keep the variable from its end.
        """
        climber, region = self.climber, self._slice(end, 1)
        outer = climber.climb(region, self._starts(worst), self.steps)
        if outer is None:
            return None
        outer = climber.best([outer, climber.sweep(outer, region)])
        if climber.ratio(outer).log == -math.inf:
            return 0.0
        middle = self._slice(end, self._along(self._start(end.level), 0.6))
        inner = climber.climb(middle, [outer.site, worst.site], self.steps // 2)
        if inner is None:
            return 0.01
        (high, high_error), (low, low_error) = climber.ratio(outer), climber.ratio(inner)
        gain = min(high - low, 5) + 2 * math.hypot(high_error, low_error) - 0.01
        # An end that is far below the worst site cannot be shown to pass it.
        return gain * math.exp(min(high - climber.ratio(worst).log, 0))

    def _starts(self, worst: Tally) -> list[Site]:
        tallies = sorted(self.climber.ledger.tallies.values(), key=self.climber.cautious)
        return [worst.site, *(tally.site for tally in tallies[-4:])]

    def _start(self, level: Callable[[Site], float]) -> float:
        """The least level that the preconditions allow."""
        least = min(map(level, self.climber.admitted))
        return min(least, 0.95) if self._is_cut and least > 0.15 else 0.0

    @staticmethod
    def _along(start: float, level: float) -> float:
        return start + level * (1 - start)

    def _profile(self, end: End, worst: Tally) -> Path | None:
        start = self._start(end.level)
        levels = [self._along(start, level) for level in LEVELS]
        regions = [self._slice(end, level) for level in levels]
        tallies = self._follow(regions, worst)
        if tallies is None:
            return None
        depths = [end.depth(level) for level in levels]
        return Path([end], regions, tallies, depths, end.depth(1) - end.depth(start))

    def _nested(self, worst: Tally) -> Path | None:
        start = self._start(lambda site: max(end.level(site) for end in self.ends))
        levels = [self._along(start, level) for level in LEVELS]
        regions = [self._box(level) for level in levels]
        tallies = self._follow(regions, worst)
        if tallies is None:
            return None
        ends = [end for end in self.ends if end.level(tallies[-1].site) > 0.9]
        if not ends:
            return None
        depths = [sum(end.depth(level) for end in ends) / len(ends) for level in [start, *levels]]
        return Path(ends, regions, tallies, depths[1:], depths[-1] - depths[0])

    def _box(self, level: float) -> Region:
        box: dict[str, tuple[float, float]] = {}
        for end in self.ends:
            limits = (*box.get(end.name, ()), end.unit(0), end.unit(level))
            box[end.name] = min(limits), max(limits)
        return box

    def _follow(self, regions: list[Region], worst: Tally) -> list[Tally] | None:
        """Climb in each region from the outside in, then let each start from all the others."""
        climber, sites = self.climber, self._starts(worst)
        found: list[Tally] = []
        for region in reversed(regions):
            starts = [tally.site for tally in found] or sites
            best = climber.climb(region, starts + _continuations(found, region), self.steps)
            if best is None:
                return None
            found.append(best)
        for index in reversed(range(len(found))):
            region, others = regions[-1 - index], found[:index] + found[index + 1 :]
            starts = [tally.site for tally in others] + _continuations(others, region)
            found[index] = climber.climb(region, starts, self.steps // 3) or found[index]
        return found[::-1]

    def refined(self, path: Path) -> Path:
        """Look again, and more closely, for the worst site of each region.

        A shape that is hard to read may be the search's fault: a site that is not quite the worst
        bends the path.
        """
        found = list(path.tallies)
        for index, region in reversed(list(enumerate(path.regions))[1:]):
            others, site = found[:index] + found[index + 1 :], found[index].site
            starts = [site, *(each.site for each in others), *_continuations(others, region)]
            steps = self.steps if found[index].fixed else self.steps // 4
            best = self.climber.climb(region, starts, steps) or found[index]
            sites = [best.site, *starts, *_axis_moves(best.site), *self.climber.uphill(best)]
            placed = [self.climber.placed(each, region) for each in sites]
            found[index] = self.climber.race(placed) or best
        return replace(path, tallies=found)


def _axis_moves(site: Site) -> Iterator[Site]:
    for index in range(min(len(site.unit), 10)):
        for step in (-1, -0.2, -0.07, 0.07, 0.2, 1):
            yield site.at(site.unit + step * (np.arange(len(site.unit)) == index))


def _continuations(found: list[Tally], region: Region) -> list[Site]:
    """Sites where lines through those found meet the region: a ridge often runs that way."""
    sites = []
    for first, second in pairwise(found):
        one, other = first.site, second.site
        if one.sizes != other.sizes:
            continue
        for name, limits in region.items():
            index = one.parts[name].start
            if abs(step := other.unit[index] - one.unit[index]) > 0.01:
                target = min(limits, key=lambda limit: abs(limit - one.unit[index]))
                share = (target - one.unit[index]) / step
                sites.append(one.at(one.unit + share * (other.unit - one.unit)))
                break
    return sites
