"""Follows a rate past its grid, to see whether a slope that is off comes back to the exponent."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring import spaces
from lemmalab.declaring.claims import Check
from lemmalab.declaring.domain import Domain
from lemmalab.evidence.measures import Stretch
from lemmalab.sampling import series
from lemmalab.sampling.courses import SURE
from lemmalab.sampling.ends import End
from lemmalab.sampling.limits import Ray, is_traceable, order_of_ratio
from lemmalab.sampling.meter import Usage, advance, metered
from lemmalab.sampling.quantified import Quantified
from lemmalab.sampling.sites import Site
from lemmalab.sampling.trends import CREEPING, SLOW, Estimate, Shape, Trend
from lemmalab.sampling.widening import LEAST_STEP, next_depth, whole_size

WORK = 25_000
"""The most work at one size. A fifth of it is spent before the next size is tried."""

_FIRST_LOOK = 16


class Finding(NamedTuple):
    """powers: of the size and its logarithms, if an exact limit shows a divergence."""

    shape: Shape
    stretches: list[Stretch]
    powers: series.Order | None = None


@dataclass(frozen=True)
class Sweep:
    """A quantity whose slope against `regressor` is off `exponent`, to the side `sign`.

    sizes: the grid, towards the end that is followed. rng: a generator for each size and look.
    off: by how much the slope is off. is_fixed: the quantity is not random.
    """

    draw: Callable[[Any, Any], float]
    regressor: Callable[[Any], float]
    fits: Callable[[Any], bool]
    rng: Callable[[int, int], np.random.Generator]
    sizes: Sequence[Any]
    exponent: float
    sign: int
    off: float
    is_fixed: bool
    effort: float

    @property
    def grows(self) -> bool:
        return self.sizes[-1] > self.sizes[0]

    @property
    def is_whole(self) -> bool:
        return all(isinstance(size, int) for size in self.sizes)

    @property
    def direction(self) -> int:
        """1 if quantity/regressor^exponent seems to grow, and -1 if its inverse does."""
        is_rising = self.regressor(self.sizes[-1]) > self.regressor(self.sizes[0])
        return self.sign if is_rising else -self.sign

    def depth(self, size: float) -> float:
        return math.log1p(size if self.grows else 1 / size)

    def moved(self, size: Any, distance: float) -> Any:
        """Whole sizes stay multiples of what divides the grid."""
        size = size * math.exp(distance if self.grows else -distance)
        divisor = math.gcd(*self.sizes) if self.is_whole else 0
        return whole_size(max(round(size / divisor), 1) * float(divisor)) if divisor else size

    def usage(self, size: Any) -> Usage | None:
        def call(rng: np.random.Generator) -> None:
            if not (self.fits(size) and self.regressor(size) > 0 and self.draw(size, rng) >= 0):
                raise ValueError

        return metered(call)


def extended(sweep: Sweep) -> Finding:
    order = _limit(sweep) if sweep.is_fixed else None
    if order is not None and order > series.ONE:
        return Finding("grows", [], order)
    sizes = list(dict.fromkeys(sweep.sizes[k] for k in (0, len(sweep.sizes) // 2, -1)))
    sweep.draw(sizes[-1], sweep.rng(0, 0))  # it may fill caches
    usage = sweep.usage(sizes[-1])
    ladder = _Ladder(sweep, sizes, usage.work() if usage else WORK)
    shape = None
    while shape != "settles" and ladder.widen():
        shape = ladder.read(is_last=False)
    if shape != "settles":
        shape = ladder.read(is_last=True)
    return Finding("settles" if order is not None else shape or "unclear", ladder.stretches())


def _limit(sweep: Sweep) -> series.Order | None:
    draw, regressor, exponent = sweep.draw, sweep.regressor, sweep.exponent
    step, low, high = sweep.direction, min(sweep.sizes), max(sweep.sizes)

    def sides(x: Any) -> Any:
        return (draw(x, None), regressor(x) ** exponent)[::step]

    if sweep.is_whole and not sweep.grows:
        return None
    domain = Domain({"x": (spaces.log_integer if sweep.is_whole else spaces.log_real)(low, high)})
    check = Check(sides, Quantified("big_o", domain, None))  # type: ignore[arg-type]
    site = Site(domain, (), np.array([float(sweep.grows)]))
    end = End("x", np.zeros(0), np.zeros(0), sweep.grows, logarithmic=True)
    if not is_traceable(check, site):
        return None
    return order_of_ratio(check, {}, Ray(site, {"x": 1 if sweep.grows else -1}), [end])


class _Ladder:
    """Draws at sizes that lie ever further out. Draws of the same rank may share their numbers."""

    def __init__(self, sweep: Sweep, sizes: list[Any], cost: float) -> None:
        self.sweep, self.sizes, self.costs = sweep, sizes, [cost] * len(sizes)
        self.draws: list[list[float]] = [[] for _ in sizes]
        self._declared, self._ceiling = len(sizes), math.inf
        depths = [sweep.depth(size) for size in sizes]
        # The b of (log size)^b that the slope on the grid amounts to.
        power = sweep.off * abs(self._run(0, len(sizes) - 1)) / math.log(depths[-1] / depths[0])
        self._limits = min(0.03, power / 4), min(SLOW, 0.5 * power), 0.0

    def widen(self) -> bool:
        sweep, size = self.sweep, self.sizes[-1]
        depth, declared = sweep.depth(size), sweep.depth(sweep.sizes[-1])
        power = self._trend().late.value if self.draws[-1] else 0.0
        step = min(next_depth(depth, declared, power), (depth + self._ceiling) / 2) - depth
        while step > LEAST_STEP * depth:
            reached = advance(lambda distance: sweep.usage(sweep.moved(size, distance)), step)
            further = sweep.moved(size, reached[0]) if reached else size
            if not reached or sweep.depth(further) < (1 + LEAST_STEP) * depth:
                break
            with suppress(Exception):  # a mean of zero may have underflowed, and says nothing
                if any(sweep.draw(further, sweep.rng(0, k)) for k in range(_FIRST_LOOK)):
                    self.sizes.append(further)
                    self.costs.append(reached[1].work())
                    self.draws.append([])
                    return True
            step = reached[0] / 2
        return False

    def read(self, is_last: bool) -> Shape | None:
        work = WORK * self.sweep.effort / (1 if is_last else 5)
        most = max(work / self.costs[-1], _FIRST_LOOK * (8 if is_last else 2))
        count = 1 if self.sweep.is_fixed else _FIRST_LOOK
        while True:
            try:
                for index in self._trend().points:
                    self._fill(index, count)
                self._fill(len(self.sizes) - 2, count)
            except Exception:
                if len(self.sizes) == self._declared:
                    raise
                self._ceiling = self.sweep.depth(self.sizes.pop())
                del self.costs[-1], self.draws[-1]
                continue
            trend, is_spent = self._trend(), self.sweep.is_fixed or 2 * count > most
            is_sharp = is_spent or 8 * count > most or trend.late.above(CREEPING, 8)
            shape = trend.shape(SURE, is_last and is_sharp)
            if shape in ("grows", "settles") or is_spent:
                return shape
            if not is_last and trend.late.above(SLOW, 3):
                return None
            count *= 2

    def _fill(self, index: int, count: int) -> None:
        draws = self.draws[index]
        while len(draws) < count:
            rng, more = self.sweep.rng(index + 1, len(draws)), len(draws) or min(count, _FIRST_LOOK)
            draws += [self.sweep.draw(self.sizes[index], rng) for _ in range(more)]
        if not all(0 <= each < math.inf for each in draws):
            raise ValueError(f"the function is not a finite size at {self.sizes[index]}")

    def _run(self, first: int, last: int) -> float:
        near, far = (math.log(self.sweep.regressor(self.sizes[k])) for k in (first, last))
        return far - near

    def _change(self, first: int, last: int) -> Estimate:
        """Of the logarithm of the mean."""
        count = min(len(self.draws[first]), len(self.draws[last]))
        near, far = (np.array(self.draws[k][:count]) for k in (first, last))
        if not (near.any() and far.any()):
            return Estimate(0.0, math.inf)
        error = float((far / far.mean() - near / near.mean()).std()) / math.sqrt(count)
        change = math.log(far.mean()) - math.log(near.mean())
        return Estimate(change, error * (1 + 6 / count + 2 * error) + 1e-12)

    def _trend(self) -> Trend:
        def rise(first: int, last: int) -> Estimate:
            change, error = self._change(first, last)
            excess = change - self.sweep.exponent * self._run(first, last)
            return Estimate(self.sweep.direction * excess, error)

        return Trend([self.sweep.depth(size) for size in self.sizes], rise, *self._limits)

    def stretches(self) -> list[Stretch]:
        found = []
        for first, last in pairwise(k for k, draws in enumerate(self.draws) if draws):
            slope, error = self._change(first, last).over(self._run(first, last) or math.nan)
            interval = slope - SURE * error, slope + SURE * error
            sizes = self.sizes[first], self.sizes[last]
            found.append(Stretch(sizes=sizes, slope=slope, interval=interval))
        return found
