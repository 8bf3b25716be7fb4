"""Spaces of single numbers, and sizes."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.spaces.arguments import constructor, explained, require_range, require_size
from lemmalab.declaring.spaces.ranges import REACH, Open, Range, inside
from lemmalab.declaring.spaces.space import ENUMERATION_LIMIT, Dimension, Size, Space, describe

INTEGER_REACH = 10_000
"""Less than for real numbers, because a lemma often loops up to an integer."""


@explained
def dimension(low: int, high: Size) -> Dimension:
    """A size from `low` to `high` for several spaces to share. It can be a variable too.

    `high` may be another dimension, which this one then never exceeds.
    """
    if not isinstance(low, Integral) or low < 1:
        raise ValueError(f"low must be an integer of at least 1, got {describe(low)}")
    require_size("high", high)
    if isinstance(high, Dimension):
        if low > high.low:
            raise ValueError(f"the range is empty where high is {high.low}, since low is {low}")
        return Dimension(low, high.high, at_most=high)
    require_range(low, high)
    return Dimension(low, high)


@constructor(low=0, high=1)
def real(low: float, high: float, *, open: Open = None) -> Space:
    """A number in [low, high], without the end that `open` names: "low", "high" or "both"."""
    line = Range(*inside(low, high, open))
    return Space(
        (),
        lambda: [line.box],
        (lambda x: x[0]) if line.bounded else lambda x: line(x[0]),
        batch=lambda x: line(x[..., 0].copy()),
        searched=line.searched,
    )


@constructor(low=-1, high=1)
def complex_number(low: float = -1, high: float = 1) -> Space:
    """A complex number whose real and imaginary parts are in [low, high]."""
    line = Range(low, high)

    def build(x: Array) -> Any:
        return line(x[..., 0]) + 1j * line(x[..., 1])

    return Space((), lambda: [line.box] * 2, build, batch=build, searched=line.searched)


def _logarithmic_top(low: float, high: float) -> float:
    require_range(low, high)
    if low <= 0:
        raise ValueError(f"low must be positive, got {low}; start from a number such as 1e-6")
    return high if high < math.inf else int(REACH) * max(1, low)


@constructor(low=1, high=10)
def log_real(low: float, high: float, *, open: Open = None) -> Space:
    """A positive number in [low, high], searched on a logarithmic scale."""
    _logarithmic_top(low, high)
    inner, high = inside(low, high, open)
    low = min(inner, low * (1 + 1e-12))
    top = _logarithmic_top(low, high)
    first, last = math.log10(low), math.log10(top)

    def build(x: Array) -> Any:
        within = min(max(10 ** x[0], low), top)
        return np.float64(low if x[0] <= first else top if x[0] >= last else within)

    def batch(x: Array) -> Any:
        within = np.clip(10 ** x[..., 0], float(low), float(top))
        return np.select([x[..., 0] <= first, x[..., 0] >= last], [float(low), float(top)], within)

    searched = None if top == high else (low, top)
    return Space(
        (), lambda: [(first, last)], build, logarithmic=True, batch=batch, searched=searched
    )


@constructor(low=1, high=10, whole=True)
def log_integer(low: int, high: int) -> Space:
    """A positive integer from `low` to `high`, searched on a logarithmic scale."""
    require_range(low, high, whole=True)
    low, top = int(low), int(_logarithmic_top(low, high))
    first, last = math.log10(low), math.log10(top)

    def build(x: Array) -> int:
        within = min(max(round(10 ** x[0]), low), top)
        return low if x[0] <= first else top if x[0] >= last else within

    # Past 1e12, neighbouring integers are too close for their logarithms to tell them apart.
    listed = top == high and top - low < ENUMERATION_LIMIT and top < 1e12
    return Space(
        (),
        lambda: [(first, last)],
        build,
        _Logarithms(range(low, top + 1)) if listed else None,
        discrete=True,
        logarithmic=True,
        batch=lambda x: np.clip(np.rint(10 ** x[..., 0]), float(low), float(top)),
        searched=None if top == high else (low, top),
    )


@constructor(low=0, high=1, whole=True)
def integer(low: int, high: int) -> Space:
    """An integer from `low` to `high`, both included."""
    require_range(low, high, whole=True)
    line = Range(low, high, INTEGER_REACH, unit=5)
    low, high = (end if math.isinf(end) else int(end) for end in (low, high))
    return Space(
        (),
        lambda: [line.box],
        lambda x: min(max(round(line(x[0])), low), high),
        range(low, high + 1) if line.bounded else None,
        discrete=True,
        batch=lambda x: np.rint(line(x[..., 0])),
        searched=line.searched,
    )


@constructor()
def choice(*options: Any) -> Space:
    """One of `options`, the simplest first."""
    if not options:
        raise ValueError("choice needs at least one option")
    index = integer(0, len(options) - 1)
    return Space((), index.box, lambda x: options[index.build(x)], index.levels, discrete=True)


class _Logarithms(Sequence[float]):
    """The logarithms of a range, computed on demand: a dependent space is made per instance."""

    def __init__(self, values: range) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> Any:
        return math.log10(self.values[index])
