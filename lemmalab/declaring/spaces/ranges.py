"""One coordinate for a range of numbers, whose ends may be infinite."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from lemmalab.declaring.spaces.arguments import require_range
from lemmalab.declaring.spaces.space import EmptyRange

REACH = 1e6
"""How far an infinite end is searched."""

_EDGE = 8.0

Open = Literal["low", "high", "both"] | None
"""Which ends of a range do not belong to it."""


def is_open(ends: Open, side: str) -> bool:
    return ends in (side, "both")


def inside(low: float, high: float, ends: Open) -> tuple[float, float]:
    """Return the closed range that floats search for an open one: 1e-12 of its scale inwards."""
    if ends not in ("low", "high", "both", None):
        raise ValueError(f'open must be "low", "high" or "both", got {ends!r}')
    require_range(low, high)
    if ends and low == high:
        raise EmptyRange(f"the range is empty; an open one needs low < high, got {low} and {high}")

    def moved(end: float, side: str, sign: int) -> float:
        if math.isinf(end) or not is_open(ends, side):
            return end
        return end + sign * min(1e-12 * max(abs(end), min(high - low, 1)), (high - low) / 2)

    return moved(low, "low", 1), moved(high, "high", -1)


@dataclass(frozen=True)
class Range:
    """Between finite ends, the coordinate is the number.

    Towards an infinite end, half of the coordinate's interval is linear, with slope `unit`, and
    the other half speeds up to `reach`. It counts from the point of the range nearest to zero,
    and in multiples of that point if it is beyond 1.
    """

    low: float
    high: float
    reach: float = REACH
    unit: float = 1.0

    def __post_init__(self) -> None:
        require_range(self.low, self.high)

    @property
    def bounded(self) -> bool:
        return -math.inf < self.low and self.high < math.inf

    @cached_property
    def box(self) -> tuple[float, float]:
        if self.bounded:
            return self.low, self.high
        low = -_EDGE if self.low == -math.inf else -self._beyond(self.low)
        return low, _EDGE if self.high == math.inf else self._beyond(self.high)

    @property
    def searched(self) -> tuple[float, float] | None:
        return None if self.bounded else (float(self(self.box[0])), float(self(self.box[1])))

    @cached_property
    def _anchor(self) -> float:
        return float(min(max(0, self.low), self.high))

    def __call__(self, x: Any) -> Any:
        if self.bounded:
            return x
        stretched = self._anchor + max(1, abs(self._anchor)) * self._stretch(x)
        return np.minimum(np.maximum(stretched, float(self.low)), float(self.high))

    def coordinate(self, value: Any) -> Any:
        """Return the coordinate of the number in the range that is nearest to `value`."""
        if self.bounded:
            return np.clip(value, self.low, self.high)
        return np.clip(
            self._unstretch((value - self._anchor) / max(1, abs(self._anchor))), *self.box
        )

    def _stretch(self, x: Any) -> Any:
        outer = np.maximum(np.abs(x) * (2 / _EDGE) - 1, 0)
        return self.unit * x * (self.reach / self.unit / _EDGE) ** (outer * outer)

    def _unstretch(self, value: Any) -> Any:
        """Invert `_stretch` by bisection, erring away from zero so that an end is reached."""
        inner, outer = np.zeros_like(value, float), np.full_like(value, 8 * _EDGE, float)
        with np.errstate(over="ignore"):
            for _ in range(60):
                middle = (inner + outer) / 2
                short = self._stretch(middle) < np.abs(value)
                inner, outer = np.where(short, middle, inner), np.where(short, outer, middle)
        return np.sign(value) * outer

    def _beyond(self, end: float) -> float:
        distance = abs(float(end) - self._anchor)
        is_linear = distance <= self.unit * _EDGE / 2
        return distance / self.unit if is_linear else float(self._unstretch(distance))
