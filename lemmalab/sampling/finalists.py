"""Measures the sites that a race has picked again, on draws that had no part in picking them."""

import math

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.sampling.intervals import TIGHT, binomial_interval, least_mean, tail_weight
from lemmalab.sampling.racing import Race, as_event, standing
from lemmalab.sampling.tallies import Tally

HEAVY = 0.75
_MOST_KEPT = 2**21
_PIECE = 2**18


class Finalist:
    """interval: of E[left] - E[right]. score: that difference in standard errors.

    exact: the interval needs no assumption, since it is of an event or nothing is random.
    obstacle: why a difference that seems positive is not shown to be.
    """

    def __init__(self, searched: Tally, race: Race) -> None:
        self.race = race
        self.tally = Tally(searched.site, searched.cost)
        self.interval = -math.inf, math.inf
        self.score = 0.0
        self.violated = self.exact = self.unbounded = False
        self.obstacle = "more draws are needed to show it; raise the check's effort"
        self._kept: list[tuple[Array, Array]] = []
        self._searched = searched
        self._is_event = as_event(searched) is not None

    @property
    def size(self) -> float:
        """What a difference is compared with: the sides, or their spread if they are near zero."""
        tally = self.tally
        if event := as_event(tally):
            return event.bound
        size = max(abs(tally.left), abs(tally.right))
        return size if min(tally.left, tally.right) > 0 else max(size, self._spread)

    @property
    def _spread(self) -> float:
        return self.tally.error(1, -1) * math.sqrt(self.tally.count)

    @property
    def lacks_rare_draws(self) -> bool:
        """Whether the search saw values here that the fresh draws have not shown yet."""
        seen = self._searched.error(1, -1) * math.sqrt(self._searched.count)
        return not self.exact and seen > 3 * self._spread

    @property
    def is_open(self) -> bool:
        """Whether more draws could still show a violation."""
        return self.interval[1] > 0 and not self.tally.fixed and self.tally.count < self._most

    @property
    def _most(self) -> float:
        return math.inf if self._is_event else _MOST_KEPT

    @property
    def promise(self) -> float:
        """Decides which finalists get more draws."""
        return max(self.score, 0.0) if self.lacks_rare_draws else self.score

    @property
    def tight(self) -> bool:
        slack = self.race.tolerance(self.tally)
        return -slack <= self.interval[1] <= TIGHT * self.size + slack

    @property
    def closeness(self) -> float:
        """The least difference that the interval allows, as a share of the sides."""
        return self.interval[0] / (self.size or 1.0)

    def look(self, count: int, level: float) -> None:
        """Draw up to `count` in all, and compute the interval that misses with chance `level`."""
        tally = self.tally
        count = int(min(count, self._most))
        while tally.count < count and not (tally.count and tally.fixed):
            missing = min(count - tally.count, _PIECE if tally.count else 256)
            draws = self.race.ledger.sampler.draw(tally.site, missing, tally.cost)
            tally.add(draws)
            if tally.count <= _MOST_KEPT:
                self._kept.append((draws.left, draws.right))
        event, excess = as_event(tally), tally.left - tally.right
        self.exact = tally.fixed or event is not None
        if tally.infinite or tally.undefined:
            self.interval, self.score = (-math.inf, -math.inf), -math.inf
        elif tally.fixed:
            self.interval = excess, excess
        elif event:
            low, high = binomial_interval(event.hits, tally.count, level)
            self.interval = low - event.bound, high - event.bound
        else:
            self.interval = self._mean_interval(level)
        self.violated = bool(self.interval[0] > self.race.tolerance(tally))
        if rated := standing(tally, self.race.tolerance):
            self.score = rated.strength * math.sqrt(tally.count)
            if rated.error == 0 and excess > 0:
                self.score = math.inf if self.violated else 10.0

    def _mean_interval(self, level: float) -> tuple[float, float]:
        left, right = (np.concatenate(side, dtype=float) for side in zip(*self._kept, strict=True))
        excess, tolerance = left - right, self.race.tolerance(self.tally)
        mean = float(excess.mean())
        if np.ptp(excess) <= tolerance and abs(mean) <= tolerance:
            return mean, mean
        below, above = tail_weight(-excess), tail_weight(excess)
        # A side that is tiny but for rare draws leaves no trace in the difference.
        if self.tally.varies[1] and right.mean() < abs(mean):
            below = max(below, tail_weight(right))
        if self.tally.varies[0] and left.mean() < abs(mean):
            above = max(above, tail_weight(left))
        loss = max(abs(mean), self._searched.scale * self.lacks_rare_draws)
        low = least_mean(excess, level / 2, below, loss)
        high = -least_mean(-excess, level / 2, above, loss)
        if mean > 0 and np.ptp(excess) <= tolerance:
            low = -math.inf
            self.obstacle = "every draw was the same, and a rare one may make up for it"
        elif below > 0.5:
            self.obstacle = "a heavy tail may make up for it"
        self.unbounded = above > HEAVY and high > TIGHT * self.size
        return low, high
