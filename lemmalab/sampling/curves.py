"""The curves that a ratio follows in practice: some that stay bounded, and some that diverge.

Each function returns one logarithm of a curve a row, at `x`, the logarithms of the size. How often
a shape is drawn is its prior weight. A curve's level is free, as the constant is.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lemmalab.declaring.arrays import Array

COUNT = 12_000


class _Parameters:
    """Columns of parameters. They are a fixed table, the same in every run."""

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)

    def among(self, *values: float) -> Array:
        return self._rng.choice(values, (COUNT, 1))

    def between(self, low: Array | float, high: Array | float) -> Array:
        return low + (high - low) * self._rng.random((COUNT, 1))

    def magnitude(self, low: float, high: float) -> Array:
        return low * (high / low) ** self.between(0, 1)

    def sometimes(self, chance: float) -> NDArray[np.bool_]:
        return self.between(0, 1) < chance

    def mix(self, weights: Sequence[float], curves: Sequence[Array]) -> Array:
        return np.choose(self._rng.choice(len(curves), (COUNT, 1), p=weights), curves)

    def logarithm(self, x: Array) -> Array:
        """log(c size), for the usual c."""
        shifted = x + self.among(0, 0, 0, 0.7, 1, 2, 3) + 1e-3
        # The largest of many draws has a term in log log.
        return shifted - self.among(0, 0, 0.3, 0.6) * np.log1p(shifted)

    def masked(self, curve: Array) -> Array:
        """At times another regime, with a constant ratio, is worse at the first points."""
        level = self.between(curve[:, :1], curve[:, 2:3])
        return np.where(self.sometimes(0.1), np.maximum(curve, level), curve)

    def transient(self, x: Array) -> Array:
        """A term of lower order, of either sign."""
        fading = np.where(self.sometimes(0.3), x[0] / x, np.exp(self.between(0.3, 1) * (x[0] - x)))
        return self.sometimes(0.5) * self.among(-1, 1) * self.magnitude(0.02, 0.4) * fading


def bounded(x: Array, span: float) -> Array:
    """Flat and falling curves, crossovers from one term to another, and slow approaches."""
    draw = _Parameters()
    rate = draw.among(1 / 6, 1 / 4, 1 / 3, 1 / 3, 1 / 2, 1 / 2, 1 / 2, 2 / 3, 1, 1, 2)
    rate = rate * draw.between(0.85, 1.15)
    centre = draw.between(x[-1] - span - 2, x[-1] + draw.sometimes(0.5) * 1.5 / rate)
    lesser = np.exp(np.minimum(rate * (centre - x), 300))
    floor = draw.sometimes(0.5) * draw.between(0, 1)
    crossover = draw.among(0.5, 1, 1, 1) * (np.log1p(floor * lesser) - np.log1p(lesser))
    approach = np.log1p(-draw.between(0, 0.9) * np.exp(rate * (x[0] - x)))
    slow = -np.log1p(draw.magnitude(0.1, 3) / draw.logarithm(x) ** draw.among(0.5, 1))
    kink = rate * np.minimum(x - draw.between(x[0], x[-2]), 0)
    falling = -draw.magnitude(0.003, 1) * x * draw.sometimes(0.3)
    curves = [crossover, approach, slow, kink, falling]
    return draw.masked(draw.mix([0.35, 0.25, 0.15, 0.05, 0.2], curves) + draw.transient(x))


def diverging(x: Array) -> Array:
    """Powers of the size and of its logarithm, alone or added to a constant."""
    draw = _Parameters()
    log = np.log(draw.logarithm(x))
    logarithm = draw.among(*[1 / 2] * 9, *[1] * 6, 1 / 4, 1 / 3, 2 / 3, 3 / 2, 2) * log
    usual = draw.among(1 / 6, 1 / 4, 1 / 3, 1 / 2, 1 / 2, 1 / 2, 1, 1, 2)
    exponent = np.where(draw.sometimes(0.5), usual, draw.magnitude(0.04, 3))
    power = exponent * x + draw.among(0, 0, 0, 0, 0.5, 1, -0.5, -1) * log * (exponent > 0.1)
    iterated = np.log(np.log1p(draw.logarithm(x)))
    curve = draw.mix([0.47, 0.5, 0.03], [logarithm, power, iterated])
    # The constant equals the growing term somewhere in the range, or before it.
    share = draw.between(-0.3, 1)
    level = curve[:, :1] + share * (curve[:, -1:] - curve[:, :1]) - draw.between(0, 2)
    curve = np.logaddexp(curve, np.where(draw.sometimes(0.4), level, -np.inf))
    return draw.masked(curve + draw.transient(x))
