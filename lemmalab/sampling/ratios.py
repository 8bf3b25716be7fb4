"""The ratio E[left]/E[right] at a site, and a search for its largest value in a region."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from lemmalab.sampling.sites import Site, neighbour
from lemmalab.sampling.tallies import Ledger, Tally

Region = Mapping[str, tuple[float, float]]
"""Limits for the unit coordinates of some logarithmic variables."""

KINDS = ("choice", "design", "sub_gaussian", "sub_exponential", "finite_moment", "bounded_law")
"""The spaces whose first coordinate picks one of a few kinds."""

_TRIES = 30
_SWEPT = 10
_GLANCE, _LOOK, _STARE = 3, 24, 96
"""The work at any site, at one that may be the best, and at one that seems to be."""


class Ratio(NamedTuple):
    """The logarithm of the ratio, and its standard error."""

    log: float
    error: float


def confine(site: Site, region: Region) -> Site:
    unit = site.unit.copy()
    for name, (low, high) in region.items():
        index = site.parts[name].start
        unit[index] = min(max(unit[index], low), high)
    return site if (unit == site.unit).all() else site.at(unit)


def contains(region: Region, site: Site) -> bool:
    return all(low <= site.unit[site.parts[v].start] <= high for v, (low, high) in region.items())


def _other_kinds(site: Site, name: str) -> list[Site]:
    unit = site.unit[site.parts[name]]
    if site.domain.spaces[name].name not in KINDS:
        return []
    return [site.having(name, np.r_[first, unit[1:]]) for first in np.linspace(0, 1, 7)]


class Climber:
    """floor: a left side under it counts as zero. effort scales the draws and the steps."""

    def __init__(self, ledger: Ledger, rng: np.random.Generator, effort: float) -> None:
        self.ledger, self.rng, self.effort = ledger, rng, effort
        self.floor = 0.0
        self.admitted: list[Site] = []

    def ratio(self, tally: Tally) -> Ratio:
        """Minus infinity stands for a site that asks nothing of the constant."""
        left, right = tally.left, tally.right
        if tally.infinite or tally.undefined or left <= self.floor or right <= 0:
            return Ratio(-math.inf, 0.0)
        error = math.hypot(tally.error(1 / left, -1 / right), 1e-9)
        return Ratio(math.log(left) - math.log(right), error)

    def cautious(self, tally: Tally) -> float:
        """A value that the ratio probably reaches. The spread of few draws is itself unsure."""
        log, error = self.ratio(tally)
        return log - error * (1 + 4 / tally.count)

    def visit(self, site: Site, rival: float = math.inf) -> Tally | None:
        """Measure the ratio roughly, and better for as long as it may be above `rival`."""
        tally = self.ledger.visit(site)
        if tally is None:
            return None
        self.ledger.fill(tally, _GLANCE)
        for work in (_LOOK / 3, _LOOK):
            log, error = self.ratio(tally)
            is_blank = log == -math.inf and not tally.fixed and work < _LOOK
            if is_blank or (error > 0.02 and log + 1.5 * error > rival):
                self.ledger.fill(tally, work * self.effort**0.5)
        return tally

    def best(self, tallies: Iterable[Tally], count: int = 5) -> Tally:
        """Give the leaders more draws until one that has had them stays ahead."""
        field = sorted(dict.fromkeys(tallies), key=self.cautious, reverse=True)[:count]
        for _ in range(count):
            leader = max(field, key=lambda tally: self.ratio(tally).log)
            before = leader.count
            if self.ratio(leader).error > 0.01:
                self.ledger.fill(leader, _STARE * self.effort**0.5, least=8)
            if leader.count == before:
                break
        return max(field, key=self.cautious)

    def placed(self, site: Site, region: Region) -> Site:
        """Move a site into a region. If a precondition then fails, let one variable give way."""
        site, sampler = confine(site, region), self.ledger.sampler
        if sampler.admits(site):
            return site
        for name in self.rng.permutation(list(site.parts))[:_SWEPT]:
            for face in (0.0, 1.0):
                if sampler.admits(moved := confine(site.having(name, face), region)):
                    return sampler.towards(moved, site)
        return site

    def sweep(self, best: Tally, region: Region) -> Tally:
        """Try each variable at both ends, since a ratio is monotone in most of them."""
        for name in list(best.site.parts)[:_SWEPT]:
            ends = [confine(best.site.having(name, face), region) for face in (0.0, 1.0)]
            sites = [self.ledger.sampler.towards(best.site, site) for site in ends]
            if len(best.site.unit[best.site.parts[name]]) == 1:
                sites += [
                    self.placed(site, {name: (face, face), **region})
                    for face, site in enumerate(ends)
                ]
            sites += _other_kinds(best.site, name)
            tallies = [self.visit(site, self.cautious(best)) for site in sites]
            best = max([best, *filter(None, tallies)], key=self.cautious)
        return best

    def race(self, sites: Iterable[Site]) -> Tally | None:
        """Return the best of a few sites, told apart as finely as a path is read."""
        field = list(dict.fromkeys(filter(None, map(self.visit, sites))))
        for stage, size in enumerate((16, 8, 4, 3, 2)):
            top = max(map(self.cautious, field), default=0.0)
            field = [t for t in field if self.ratio(t).log + 2 * self.ratio(t).error >= top]
            field = sorted(field, key=lambda tally: -self.ratio(tally).log)[:size]
            for tally in field if len(field) > 1 else ():
                if self.ratio(tally).error > 0.02 * 0.65**stage:
                    self.ledger.fill(tally, _STARE * self.effort * 2.5**stage, least=4 + 2 * stage)
        return max(field, key=self.cautious, default=None)

    def climb(self, region: Region, starts: Iterable[Site], steps: int) -> Tally | None:
        """Return the best site found in `region`, or None if the preconditions leave none."""
        field = [t for t in self.ledger.tallies.values() if contains(region, t.site)]
        field += filter(None, (self.visit(self.placed(site, region)) for site in starts))
        if len(field) < 3:
            field += self._enter(region)
        if not field:
            return None
        leaders = sorted(dict.fromkeys(field), key=self.cautious, reverse=True)[:6]
        reach = 0.4
        for step in range(steps):
            sites = [confine(tally.site, region) for tally in leaders]
            parent = sites[int(len(sites) * self.rng.random() ** 3)]
            moves = (neighbour(parent, sites, self.rng, reach) for _ in range(_TRIES))
            rival = self.cautious(leaders[0])
            fresh = (self.ledger.sampler.towards(parent, confine(site, region)) for site in moves)
            fresh = (site for site in fresh if site.key not in self.ledger.tallies)
            tally = next(filter(None, (self.visit(site, rival) for site in fresh)), None)
            if tally is None:
                break
            leaders = sorted([*leaders, tally], key=self.cautious, reverse=True)[:6]
            reach = 0.4 * (0.05 if tally.fixed else 0.3) ** (step / steps)
        best = self.best(leaders)
        if self.ratio(best).error > 0.02:
            uphill = filter(None, (self.visit(self.placed(s, region)) for s in self.uphill(best)))
            best = self.best([best, *(self.best([tally]) for tally in uphill)])
        return best

    def uphill(self, tally: Tally) -> list[Site]:
        """Follow a plane through the sites nearby, which together show a slope that none does."""
        site = tally.site
        near = [t for t in self.ledger.tallies.values() if t.site.sizes == site.sizes]
        near = [t for t in near if t.left > self.floor and t.right > 0 and not t.infinite][-600:]
        if not 0 < 5 * len(site.unit) <= len(near):
            return []
        steps = np.array([t.site.unit for t in near]) - site.unit
        logs = np.log([t.left for t in near]) - np.log([t.right for t in near])
        counts = np.array([min(t.count, 100) for t in near])
        weights = np.sqrt(counts) * np.exp(-2 * (steps**2).sum(axis=1) / math.sqrt(len(site.unit)))
        design = weights[:, None] * np.column_stack([steps, np.ones(len(near))])
        slopes = np.linalg.lstsq(design, weights * logs, rcond=None)[0][:-1]
        return [site.at(site.unit + np.sign(slopes) * (abs(slopes) > 0.05))]

    def _enter(self, region: Region) -> list[Tally]:
        """Find sites in a region that the preconditions leave thin, from those known nearby."""
        sampler, found = self.ledger.sampler, []
        near = sorted(self.admitted, key=lambda site: site.distance(confine(site, region)))[:12]
        for _ in range(600):
            parent = near[self.rng.integers(len(near))]
            site = confine(neighbour(parent, near, self.rng, 0.5), region)
            if sampler.admits(site):
                found.append(site)
                if len(found) == 4:
                    break
        self.admitted += found
        return list(filter(None, map(self.visit, found)))
