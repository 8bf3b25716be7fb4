"""The slope of log mean on log regressor, with a bootstrap interval."""

from dataclasses import dataclass

import numpy as np
import scipy

from lemmalab.declaring.arrays import Array

RESAMPLES = 400


@dataclass(frozen=True)
class Slope:
    slope: float
    intercept: float
    low: float
    high: float


def fit_slope(regressor: Array, samples: Array, level: float, rng: np.random.Generator) -> Slope:
    """Fit `samples` (replicates, grid points); the interval misses with probability `level`.

    Tails of 1e-5 are beyond a percentile bootstrap of any sensible size, so the bootstrap gives
    the standard error and Student's t the quantile. Whole replicates are resampled, which keeps
    the interval right when grid points share their draws.
    """
    x = np.log(regressor)
    contrast = (x - x.mean()) / ((x - x.mean()) ** 2).sum()
    means = samples.mean(axis=0)
    slope = float(contrast @ np.log(means))
    intercept = float(np.log(means).mean() - slope * x.mean())
    count = len(samples)
    influence = (samples / means - 1) @ contrast
    if influence.std() < 1e-14:
        return Slope(slope, intercept, slope, slope)

    resampled = np.array(
        [
            np.bincount(rng.integers(count, size=count), minlength=count) @ samples
            for _ in range(RESAMPLES)
        ]
    )
    if resampled.min() <= 0:
        return Slope(slope, intercept, -np.inf, np.inf)
    error = (np.log(resampled) @ contrast).std(ddof=1) * np.sqrt(count / (count - 1))
    # Heavy tails and a finite bootstrap both blur the standard error, and cost degrees of freedom.
    kurtosis = max(3.0, np.mean(influence**4) / np.mean(influence**2) ** 2)
    freedom = 1 / ((kurtosis - 1) / (2 * (count - 1)) + 1 / RESAMPLES)
    margin = float(-scipy.special.stdtrit(freedom, level / 2) * error)
    return Slope(slope, intercept, slope - margin, slope + margin)


def bend(
    regressor: Array, samples: Array, least: float, rng: np.random.Generator
) -> tuple[float, float] | None:
    """Return the slopes on the two halves of the grid, if they surely differ by `least`."""
    order = np.argsort(regressor)
    size = len(order) // 2 + 1
    lower, upper = (
        fit_slope(regressor[half], samples[:, half], 1e-3, rng)
        for half in (order[:size], order[-size:])
    )
    apart = max(lower.low - upper.high, upper.low - lower.high)
    return (lower.slope, upper.slope) if apart >= least else None
