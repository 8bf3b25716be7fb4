"""Tells from a few noisy ratios along a path whether they keep growing or level off.

Growth is measured as the b of (log size)^b. A ratio is bounded if b falls fast enough, and b is
constant for a missing logarithm. No finite range decides which will happen, so growth is at most
a reason for doubt.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Shape = Literal["grows", "settles", "unclear"]

SLOW, CREEPING = 0.15, 0.38
"""Under the first, any fall of b is taken for levelling off; under the second, a fast one."""

FADING = 0.6
"""A fast fall of b is one like (log size)^-0.6. For log log size it is slower."""

_FAR = math.log(1e8)


class Estimate(NamedTuple):
    value: float
    error: float

    def above(self, limit: float, errors: float) -> bool:
        return self.value - errors * self.error > limit

    def below(self, limit: float, errors: float) -> bool:
        return self.value + errors * self.error < limit

    def over(self, divisor: float) -> "Estimate":
        return Estimate(self.value / divisor, self.error / abs(divisor))

    def less(self, factor: float, other: "Estimate") -> "Estimate":
        """For the rises of neighbouring stretches, whose errors go opposite ways."""
        errors = self.error, factor * other.error
        error = math.sqrt(errors[0] ** 2 + errors[0] * errors[1] + errors[1] ** 2)
        return Estimate(self.value - factor * other.value, error)


@dataclass(frozen=True)
class Trend:
    """depths: the logarithm of the size at three or more points.
    rise: the change of the ratio's logarithm between two of them.
    negligible, resolution: a b that is not worth following, and one that must be ruled out.
    creeping: up to a size of 1e8, many a bounded ratio rises with a steady b under this.
    apart: the least quotient of two depths that are compared.
    """

    depths: Sequence[float]
    rise: Callable[[int, int], Estimate]
    negligible: float = 0.03
    resolution: float = SLOW
    creeping: float = CREEPING
    apart: float = 1.3

    @cached_property
    def points(self) -> tuple[int, int, int]:
        """The last point, and two before it that lie well apart."""
        x, last = self.depths, len(self.depths) - 1
        middle = max((k for k in range(1, last) if x[k] * self.apart < x[last]), default=1)
        return (
            max((k for k in range(middle) if x[k] * self.apart < x[middle]), default=0),
            middle,
            last,
        )

    def power(self, first: int, last: int) -> Estimate:
        """The b of (log size)^b between two points."""
        return self.rise(first, last).over(math.log(self.depths[last] / self.depths[first]))

    def slope(self, first: int, last: int) -> Estimate:
        """The b of size^b between two points."""
        return self.rise(first, last).over(self.depths[last] - self.depths[first])

    @property
    def late(self) -> Estimate:
        return self.power(*self.points[1:])

    def shape(self, sure: float, is_last: bool) -> Shape | None:
        """Return None if more draws or points may tell. Growth needs `sure` standard errors."""
        first, middle, last = self.points
        early, late, whole = self.power(first, middle), self.late, self.power(first, last)
        undecided: Shape | None = "unclear" if is_last else None
        if not late.above(self.negligible, 3):
            limit = self.resolution * (2 if is_last else 1)
            is_flat = late.below(limit, 2) or (whole.below(limit, 2) and late.below(2 * limit, 1))
            turns = self.power(last - 1, last).above(max(SLOW, late.value), 3)
            return "settles" if is_flat and not turns else undecided
        fade = (self.depths[first] / self.depths[last]) ** (FADING / 2)
        fades, slows = late.less(fade, early).below(0, 1), late.less(1, early).below(0, 2)
        if fades and late.below(CREEPING if is_last else 0.1, 2):
            return "settles"
        if not is_last:
            return None
        if late.below(self.resolution, 1) or (slows and late.below(SLOW, 1)):
            return "settles"
        # One step up after a flat stretch is more often a better site that the search has found.
        speeds_up = late.less(1, early).above(0, 2) and early.above(self.negligible, -1)
        is_near = self.depths[last] < _FAR and not speeds_up
        # The b of a missing root of a logarithm, if it falls at all, falls towards 1/2.
        creeping = self.creeping * (1.2 if late.less(1, early).below(0, 1) else 1)
        if is_near and late.below(creeping, 0):
            return "settles" if late.below(creeping, 1) else "unclear"
        persists = late.less(fade, early).above(0, 1) or (
            late.above(CREEPING, 2) and (late.value > 0.6 * early.value or self.depths[last] > _FAR)
        )
        is_sure = late.above(self.resolution, 2) and (whole.above(0, sure) or late.above(0, sure))
        return "grows" if persists and is_sure else "unclear"
