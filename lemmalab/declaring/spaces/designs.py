"""Designs and sparse signals of any size, for a statement about all of them in every dimension.

A matrix or a vector with hundreds of entries cannot be searched entry by entry. These have a few
coordinates, which move through the patterns that tend to be worst.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.spaces.arguments import explained, is_number
from lemmalab.declaring.spaces.laws import Law
from lemmalab.declaring.spaces.space import Space

_PATTERNS = ("equicorrelated", "paired", "banded", "diagonal")


@dataclass(frozen=True)
class Design:
    """A covariance of any size, whose eigenvalues lie between `first` and `rest`.

    "equicorrelated" has `first` along the vector of ones, and "paired" along the sum of each two
    neighbouring columns. The others fall from `first` to `rest` along waves, or along the axes.
    """

    pattern: str
    first: float
    rest: float

    def __str__(self) -> str:
        return f"{self.pattern}, eigenvalues {self.first:.3g} and {self.rest:.3g}"

    def covariance(self, d: int) -> Array:
        return self._times_root(self._times_root(np.eye(d)))

    def rows(self, rng: np.random.Generator, n: Any, d: int, law: Law | None = None) -> Array:
        """Return `n` rows, or an array of them of the shape `n`, that mix independent entries.

        The entries are standard normal, or else of `law`, whose variance scales the covariance.
        """
        shape = (*np.broadcast_shapes(n), d)
        return self._times_root(law.draw(rng, shape) if law else rng.standard_normal(shape))

    def _times_root(self, x: Array) -> Array:
        d, first, rest = x.shape[-1], math.sqrt(self.first), math.sqrt(self.rest)
        if self.pattern == "equicorrelated":
            return rest * x + (first - rest) * x.mean(axis=-1, keepdims=True)
        if self.pattern == "paired":
            return rest * x + (first - rest) * (x + x[..., np.minimum(np.arange(d) ^ 1, d - 1)]) / 2
        if self.pattern == "diagonal":
            return x * np.geomspace(first, rest, d)
        return np.fft.irfft(np.fft.rfft(x) * np.geomspace(first, rest, d // 2 + 1), d)


@explained
def design(low: float, high: float) -> Space:
    """A `Design` whose covariance has its eigenvalues in [low, high]."""
    if not (is_number(low) and is_number(high) and 0 < low <= high < math.inf):
        raise ValueError(f"it needs 0 < low <= high < infinity, got {low!r} and {high!r}")

    def build(x: Array) -> Design:
        first, rest = np.clip(low * (high / low) ** x[1:], low, high).tolist()
        return Design(_PATTERNS[round(x[0])], first, rest)

    box = [(-0.49, len(_PATTERNS) - 0.51), (0, 1), (0, 1)]
    return Space((), lambda: box, build, name="design", arguments={"low": low, "high": high})


@dataclass(frozen=True)
class Signal:
    """The k-th largest entry is proportional to k^-decay."""

    decay: float
    alternates: bool
    is_spread: bool

    def __str__(self) -> str:
        signs, places = "alternating" * self.alternates, "spread" * self.is_spread
        return f"decay {self.decay:.3g}, {signs or 'positive'}, {places or 'adjacent'}"

    def vector(self, d: int, s: int) -> Array:
        """Return a vector of length `d` and norm 1, with `s` entries that are not zero."""
        if not 1 <= s <= d:
            raise ValueError(f"it needs 1 <= s <= d, got s = {s} and d = {d}")
        ranks, vector = np.arange(s), np.zeros(d)
        entries = (ranks + 1.0) ** -self.decay * (-1) ** (ranks * self.alternates)
        vector[ranks * (d // s if self.is_spread else 1)] = entries / np.linalg.norm(entries)
        return vector


@explained
def signal() -> Space:
    """A `Signal`: the shape of a sparse vector, from equal entries to one that dominates."""

    def build(x: Array) -> Signal:
        return Signal(3 * float(x[0]) ** 2, bool(x[1] > 0.5), bool(x[2] > 0.5))

    return Space((), lambda: [(0, 1)] * 3, build, name="signal")
