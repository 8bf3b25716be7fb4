"""Searches under noise for the sites at which E[left] comes closest to E[right], or passes it."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from lemmalab.declaring.domain import Domain
from lemmalab.sampling.sites import Site, corners, neighbour, random_site
from lemmalab.sampling.tallies import Ledger, Tally

WORK = 54_000
ROUNDS = 12
LAST_FIELD = 8
_TRIES = 100


class Event(NamedTuple):
    """A statement in the form: an event, seen `hits` times, has a chance of at most `bound`."""

    hits: int
    bound: float


class Standing(NamedTuple):
    """gap: left over right, as log odds or as a share of their size, with its standard `error`.
    strength: the gap in standard deviations of one draw, which decides how soon it can be shown.
    """

    gap: float
    error: float
    strength: float


def as_event(tally: Tally) -> Event | None:
    """Read P(event) <= constant or constant <= P(event); the latter bounds the complement."""
    if tally.events[0] and not tally.varies[1] and not tally.events[1]:
        return Event(round(tally.left * tally.count), tally.right)
    if tally.events[1] and not tally.varies[0] and not tally.events[0]:
        return Event(round((1 - tally.right) * tally.count), 1 - tally.left)
    return None


def standing(tally: Tally, tolerance: Callable[[Tally], float]) -> Standing | None:
    """Return None where the draws say nothing: the bound is trivial, or the event was not seen."""
    if tally.infinite or tally.undefined:
        return None
    count, excess = tally.count, tally.left - tally.right
    if event := as_event(tally):
        if event.bound >= 1 or (event.hits == 0 and event.bound >= 0):
            return None
        bound, chance = max(event.bound, 1e-300), event.hits / (count + 0.5 * (event.hits == count))
        chance = max(chance, 0.5 / count)
        odds = math.log(chance / bound), math.log((1 - chance) / (1 - bound))
        divergence = max(chance * odds[0] + (1 - chance) * odds[1], 0)
        gap, error = odds[0] - odds[1], (count * chance * (1 - chance)) ** -0.5
        return Standing(gap, error, math.copysign(math.sqrt(2 * divergence), gap))
    size, error = abs(tally.left) + abs(tally.right), tally.error(1, -1)
    if error <= tolerance(tally) / count:
        if abs(excess) <= tolerance(tally):
            return None
        # Draws without spread may hide a rare value, so they rank below a violation that is seen.
        strength = math.copysign(10, excess) if tally.fixed or excess < 0 else 0.0
        return Standing(excess / size if strength else 0.0, 0.0, strength)
    size += error
    return Standing(excess / size, error / size, excess / error / math.sqrt(count))


class Race:
    """Successive halving, in which neighbours of the leaders join each round."""

    def __init__(self, domain: Domain, ledger: Ledger, rng: np.random.Generator) -> None:
        self.domain, self.ledger, self.rng = domain, ledger, rng
        tolerance = ledger.sampler.check.options.tolerance
        self.relative = 1e-9 if tolerance is None else tolerance
        self.rounding = 0.0

    def tolerance(self, tally: Tally) -> float:
        """The difference of the means that is put down to rounding."""
        return self.relative * max(abs(tally.left), abs(tally.right)) + self.rounding

    def run(self, effort: float) -> list[Tally]:
        """Return the last rounds' fields, which are empty if the preconditions leave no site.

        The smallest whole numbers get a heat of their own. A bound often fails there alone, in a
        region that would lose against the wide one where it is nearly attained.
        """
        field = self._heat(effort, lambda site: site)
        continuous = field[0].site.layout.continuous if field else np.zeros(0, bool)
        if continuous.any() and not continuous.all():
            field += self._heat(effort / 4, lambda s: s.at(s.unit * s.layout.continuous))
        return list(dict.fromkeys(field))

    def _heat(self, effort: float, place: Callable[[Site], Site]) -> list[Tally]:
        work = WORK * effort / ROUNDS
        first = max(24, round((640 if self.ledger.sampler.batched else 200) * effort**0.5))
        field = self._enter(
            map(place, chain(corners(self.domain, 16), self._strangers(first))), first
        )
        if not field:
            return []
        for size in np.geomspace(first, LAST_FIELD, ROUNDS).round().astype(int).tolist():
            if size < first:
                leaders = self.leaders(field, size // 2)
                reach = 0.4 * (size / first) ** 0.35
                sites = self._children(leaders, reach) if leaders else self._strangers(size)
                entrants = self._enter(map(place, sites), size - len(leaders))
                field = list(dict.fromkeys(leaders + entrants))
            share = work / max(len(field), LAST_FIELD)
            for tally in field:
                self.ledger.fill(tally, tally.count * tally.cost + share, least=8)
            if not self.rounding:
                sizes = [min(abs(t.left), abs(t.right)) for t in field if not t.infinite] or [0]
                self.rounding = 1e-12 * float(np.median(sizes))
        return field

    def leaders(self, field: Sequence[Tally], count: int, apart: float = 0.0) -> list[Tally]:
        """Take in turn the best by strength and the best by gap.

        Strength alone is drawn to noise where nothing is violated, and gap alone to sites where a
        violation could never be shown.
        """
        rated = [(tally, s) for tally in field if (s := standing(tally, self.tolerance))]
        by_strength = sorted(rated, key=lambda each: each[0].count ** -0.5 / 2 - each[1].strength)
        by_gap = sorted(rated, key=lambda each: each[1].error - each[1].gap)
        chosen: dict[Tally, None] = {}
        for tally, _ in chain.from_iterable(zip_longest(by_strength, by_gap)):
            if len(chosen) == count:
                break
            if not apart or all(tally.site.distance(other.site) > apart for other in chosen):
                chosen[tally] = None
        return list(chosen)

    def _strangers(self, count: int) -> Iterator[Site]:
        return (random_site(self.domain, self.rng) for _ in range(_TRIES * count))

    def _children(self, leaders: list[Tally], reach: float) -> Iterator[Site]:
        sites = [tally.site for tally in leaders]
        for _ in range(20 * len(sites)):
            parent = sites[int(len(sites) * self.rng.random() ** 2)]
            yield self.ledger.sampler.towards(parent, neighbour(parent, sites, self.rng, reach))

    def _enter(self, sites: Iterator[Site], count: int) -> list[Tally]:
        return list(dict.fromkeys(islice(filter(None, map(self.ledger.visit, sites)), count)))
