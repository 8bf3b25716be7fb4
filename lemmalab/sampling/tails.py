"""Searches the part of a domain where the bound on an event is too small for counting."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.figures import Plot, Series
from lemmalab.sampling.racing import WORK, Race, as_event
from lemmalab.sampling.rare.chances import Chance
from lemmalab.sampling.rare.events import RareEvent
from lemmalab.sampling.rare.margins import Scorer
from lemmalab.sampling.rare.trials import Unreachable
from lemmalab.sampling.sites import Site, neighbour
from lemmalab.sampling.tallies import Tally

SMALL, UNSEEN, LEAST = 1e-3, 1e-5, 1e-15
"""Bounds under the first are searched here, and counting says nothing under the second."""

_CLOSE = -1.5
_FEWEST, _MOST = 4, 80
_TRIALS = 150_000


class Sighting(NamedTuple):
    """A rough chance. If the event was not `reached`, it is that of a set that holds the event."""

    tally: Tally
    bound: float
    chance: float
    reached: bool

    @property
    def gap(self) -> float:
        return math.log(self.chance / max(self.bound, 1e-300)) if self.reached else -math.inf

    @property
    def is_resolved(self) -> bool:
        return self.reached or self.chance <= max(self.bound, LEAST)


class Measured(NamedTuple):
    tally: Tally
    bound: float
    chance: Chance
    trials: int


class Tails:
    """sightings: the sites tried, the closest to failing first."""

    def __init__(self, race: Race, effort: float) -> None:
        self.race, self.effort, self.sampler = race, effort, race.ledger.sampler
        self.sightings: list[Sighting] = []
        self._scorer = Scorer(self.sampler.check.function)
        self._work = 0.0

    @property
    def is_blind(self) -> bool:
        """Whether there are bounds too small to count, and none could be tested another way."""
        unseen = [each for each in self.sightings if each.bound < UNSEEN]
        return bool(unseen) and not any(each.is_resolved for each in unseen)

    def search(self) -> None:
        """Spend half the work on sites from the race, and half near the closest of those."""
        tried: set[Tally] = set()
        for share, tallies in ((0.5, self._known()), (1.0, self._neighbours())):
            for tally in tallies:
                count = len(self.sightings)
                is_spent = self._work > share * WORK * self.effort or count >= share * _MOST
                if is_spent and count >= _FEWEST:
                    break
                if tally not in tried and _is_rare(tally):
                    tried.add(tally)
                    self.sightings.append(self._sighting(tally))
                    self.sightings.sort(key=lambda each: -each.gap)

    def confirm(self, level: float, at_least_one: bool) -> list[Measured]:
        """Measure the closest sites again, on draws that had no part in picking them."""
        close = [each for each in self.sightings[:2] if each.gap > _CLOSE]
        found = []
        for tally, bound, _, reached in close or self.sightings[:at_least_one]:
            try:
                most = round(_TRIALS * self.effort)
                measured = self._event(tally).measure(bound, level / 2, most) if reached else None
            except Unreachable:
                continue
            if measured:
                found.append(Measured(tally, bound, *measured))
                if found[-1].chance.verdict(bound) != "inconclusive":
                    break
        return found

    def _known(self) -> Iterator[Tally]:
        """A tail bound tends to fail far out, so every other site is the furthest that is left."""
        rare = [tally for tally in self.race.ledger.tallies.values() if _is_rare(tally)]
        far = sorted((t for t in rare if _bound(t) > 100 * LEAST), key=_bound)
        shuffled = [far[k] for k in self.race.rng.permutation(len(far))]
        beyond = sorted((t for t in rare if _bound(t) <= 100 * LEAST), key=_bound, reverse=True)
        for index, pair in enumerate(zip(far, shuffled, strict=True)):
            yield from pair
            yield from beyond[index * len(beyond) // 16 :][: index % 4 == 3]
        yield from beyond

    def _neighbours(self) -> Iterator[Tally]:
        rng = self.race.rng
        for _ in range(10 * _MOST):
            if not (sites := [each.tally.site for each in self.sightings[:4] if each.reached]):
                return
            parent = sites[int(len(sites) * rng.random() ** 2)]
            site = self.sampler.towards(parent, neighbour(parent, sites, rng, 0.4))
            if tally := self.race.ledger.visit(site):
                yield tally

    def _sighting(self, tally: Tally) -> Sighting:
        chance, reached, work = self._event(tally).rough(max(1e-4 * _bound(tally), LEAST))
        self._work += work
        return Sighting(tally, _bound(tally), chance, reached)

    def _event(self, tally: Tally) -> RareEvent:
        def call(function: Callable[..., Any], rng: Any, size: int | None) -> Any:
            batch = {} if size is None else {"size": size}
            left, right = function(**self.sampler.arguments(tally.site, rng), **batch)
            return left if tally.events[0] else np.logical_not(right)

        function = self.sampler.check.function
        return RareEvent(function, self._scorer, call, self.sampler.batched, self.race.rng)

    def picture(self, site: Site) -> Plot | None:
        """Draw the chance and the bound along the variable that moves the bound most."""
        lines = {name: self._line(site, name) for name in list(site.parts)[:8]}
        spans = {n: np.ptp(np.log(list(map(_bound, t)))) for n, t in lines.items() if len(t) > 2}
        if not spans:
            return None
        name = max(spans, key=spans.__getitem__)
        line = lines[name][:: -(-len(lines[name]) // 8)]
        seen = [each for each in map(self._sighting, line) if each.reached]
        x = [
            [tally.site.inputs[name] for tally in each]
            for each in (lines[name], [s[0] for s in seen])
        ]
        series = [
            Series("claimed bound", x[0], list(map(_bound, lines[name])), "dashed"),
            Series("measured", x[1], [each.chance for each in seen], "marked"),
        ]
        caption = (
            f"The tail along {name}, with the other variables where it comes closest to failing."
        )
        is_logarithmic = site.domain.spaces[name].logarithmic
        return Plot("The tail", name, "probability", series, caption, is_logarithmic, log_y=True)

    def _line(self, site: Site, name: str) -> list[Tally]:
        if not isinstance(site.inputs[name], int | float):
            return []
        units = np.sort(np.r_[np.linspace(0, 1, 17), site.unit[site.parts[name]]])
        tallies = filter(None, (self.race.ledger.visit(site.having(name, u)) for u in units))
        return [t for t in dict.fromkeys(tallies) if as_event(t) and LEAST < _bound(t) < 1]


def _bound(tally: Tally) -> float:
    return event.bound if (event := as_event(tally)) else math.inf


def _is_rare(tally: Tally) -> bool:
    event = as_event(tally)
    is_usable = not (tally.fixed or tally.infinite or tally.undefined)
    return is_usable and event is not None and 0 <= event.bound < SMALL and event.hits < 30
