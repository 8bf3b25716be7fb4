"""Tells from a few noisy ratios along a path whether they diverge or settle.

No finite range decides that, so it is weighed: how well do bounded curves explain the ratios, and
how well do diverging ones? An accusation needs high odds, and growth that noise cannot explain.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from lemmalab.declaring.arrays import Array
from lemmalab.sampling import curves
from lemmalab.sampling.ratios import Ratio

Shape = Literal["diverges", "settles", "unclear"]

LEAST_POWER = 0.15
"""A ratio that grows more slowly than (log size)^0.15 is never said to diverge."""

CREEPING = 0.38
"""A power of the logarithm that is under this, and falling, is taken for a slow approach."""

SHORTEST = math.log(25)
"""Growth over a shorter range than this is never said to diverge."""

DIVERGING, SETTLING = (200.0, 12.0), (1 / 100, 1 / 2)
"""The odds of divergence that decide at once, and those that decide at the last looks."""

WELL_MEASURED = 8.0
"""The odds that refute at the last looks, if the range is long and the ratios are precise."""

_MISFITS = {0.003: 0.35, 0.01: 0.3, 0.03: 0.2, 0.1: 0.1, 0.3: 0.05}
"""How far a true curve may be from the nearest of ours, as a share of its rise, and how often."""


class Estimate(NamedTuple):
    value: float
    error: float

    def above(self, limit: float, errors: float) -> bool:
        return self.value - errors * self.error > limit

    def below(self, limit: float, errors: float) -> bool:
        return self.value + errors * self.error < limit


@dataclass(frozen=True)
class Trend:
    """The ratios at 1/4, 1/2, 3/4, 7/8 and all of a range of length `span`.

    depths: the logarithm of the size at each.
    """

    ratios: Sequence[Ratio]
    depths: Sequence[float]
    span: float

    def power(self, first: int, last: int) -> Estimate:
        """The b of (log size)^b between two points."""
        return self._rise(first, last, math.log(self.depths[last] / self.depths[first]))

    def slope(self, first: int, last: int) -> Estimate:
        """The b of size^b between two points."""
        return self._rise(first, last, self.depths[last] - self.depths[first])

    @property
    def is_logarithmic(self) -> bool:
        """Whether a power of the logarithm fits the last half better than a power of the size."""
        early, late, x = self.slope(1, 2).value, self.slope(2, 4).value, self.depths
        slows = late < early * ((x[1] + x[2]) / (x[2] + x[4])) ** 0.5
        return slows and self.power(2, 4).value < 3.5

    @property
    def exponent(self) -> float:
        """The b of size^b. Beside an added constant, the steps of the ratio show it better."""
        plain, x = self.slope(2, 4).value, self.depths
        first, middle, last = (math.exp(self.ratios[k].log - self.ratios[4].log) for k in (1, 2, 4))
        is_even = abs(x[4] - 2 * x[2] + x[1]) < 0.05 * (x[4] - x[1])
        if not (is_even and first < middle < last and self.slope(2, 4).error < 0.03 * plain):
            return plain
        stepwise = 2 * math.log((last - middle) / (middle - first)) / (x[4] - x[1])
        return stepwise if plain < stepwise < 1.5 * plain else plain

    def shape(self, level: float, last: bool) -> Shape | None:
        """Return the shape, or None if more draws may tell. Growth is tested at `level`."""
        logs = [ratio.log for ratio in self.ratios]
        if logs[4] == -math.inf:
            return "settles"
        undecided: Shape | None = "unclear" if last else None
        if -math.inf in logs[2:]:
            return undecided
        late, end = self.power(2, 4), self.power(3, 4)
        if late.below(0.03, 3) and not end.above(LEAST_POWER, 3):
            return "settles"
        if logs[1] == -math.inf:
            return undecided
        sure = -float(special.ndtri(level))
        grows = self.power(1, 4).above(LEAST_POWER, sure) and late.above(LEAST_POWER, 3)
        is_clear = last and late.error < 0.03 and self.span > math.log(400)
        needed = WELL_MEASURED if is_clear else DIVERGING[last]
        # A bounded ratio can creep like this over a whole range, so weak odds never accuse it.
        is_likely = self.soars or self.odds > (DIVERGING[0] if late.below(CREEPING, 2) else needed)
        if grows and self.span > SHORTEST and end.above(0, 1) and is_likely:
            return "diverges"
        is_known = late.error < (0.2 if last else 0.1) and late.below(0.6, 2)
        if (is_known or end.below(0.3, 2)) and self.odds < SETTLING[last]:
            return "settles"
        slows = late.below(CREEPING, 1) and self.power(1, 2).above(late.value, 1)
        if last and slows and self.odds < DIVERGING[last] / 2:
            return "settles"
        return undecided

    @property
    def soars(self) -> bool:
        """Whether it grows faster than any of our curves, as an exponential does."""
        return self.slope(2, 3).above(3, 3) and self.slope(3, 4).value > self.slope(2, 3).value

    @cached_property
    def odds(self) -> float:
        """The likelihood of the diverging curves over that of the bounded ones."""
        logs, errors = np.array(self.ratios).T
        seen = np.isfinite(logs)
        logs, errors = logs[seen], errors[seen]
        # The first point is often in another regime, so it need not fit as well.
        leeway = (np.ptp(logs[-4:]) + 0.2) * np.array([4, 1.5, 1, 1, 1])[seen]
        bounded, diverging = (
            special.logsumexp(
                [
                    _fit(family[:, seen] - logs, errors**2 + (misfit * leeway) ** 2)
                    for misfit in _MISFITS
                ],
                b=list(_MISFITS.values()),
            )
            for family in _families(tuple(self.depths), self.span)
        )
        return math.exp(min(diverging - bounded, 100))

    def _rise(self, first: int, last: int, distance: float) -> Estimate:
        near, far = self.ratios[first], self.ratios[last]
        error = math.hypot(near.error, far.error)
        return Estimate((far.log - near.log) / distance, error / distance)


@lru_cache(maxsize=2)
def _families(depths: tuple[float, ...], span: float) -> tuple[Array, Array]:
    return curves.bounded(np.array(depths), span), curves.diverging(np.array(depths))


def _fit(residuals: Array, variances: Array) -> float:
    """The logarithm of the mean likelihood of the rows, each moved to its best level."""
    weights = 1 / variances
    squares = residuals**2 @ weights - (residuals @ weights) ** 2 / weights.sum()
    least = squares.min()
    mean = np.exp(np.maximum(least - squares, -100) / 2).mean()
    return float(np.log(mean) - (least + np.log(variances).sum() + np.log(weights.sum())) / 2)
