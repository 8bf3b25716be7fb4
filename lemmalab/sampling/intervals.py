"""Intervals for a probability, and for a mean whose draws may be skewed or heavy-tailed."""

import math

import numpy as np
import scipy

from lemmalab.declaring.arrays import Array

TIGHT = 0.25
"""A bound is called tight only if the interval reaches less than this share of it above."""

DOUBTFUL = 3.0
"""Standard errors above the bound at which a bound that is not refuted does not hold either."""

UNSEEN = 10
"""Draws that are all alike may hide a rare one so many times their size."""

_GROUPS = 8192


def binomial_interval(failures: int, trials: int, level: float) -> tuple[float, float]:
    """Return the exact (Clopper-Pearson) interval that misses with probability at most `level`."""
    passes = trials - failures
    low = scipy.special.betaincinv(failures, passes + 1, level / 2) if failures else 0.0
    high = scipy.special.betainccinv(failures + 1, passes, level / 2) if passes else 1.0
    return float(low), float(high)


def mean_interval(samples: Array, level: float) -> tuple[Array, Array]:
    """Return the ends of Student's interval for the mean of each column.

    One sample says nothing of the spread, so its interval is the whole line.
    """
    count, mean = len(samples), samples.mean(axis=0)
    if count == 1:
        return mean - np.inf, mean + np.inf
    # The squares of numbers like 1e-170 vanish.
    scale = np.maximum(np.abs(samples).max(axis=0), np.finfo(float).tiny)
    spread = (samples / scale).std(axis=0, ddof=1) * scale
    margin = -scipy.special.stdtrit(count - 1, level / 2) * spread / np.sqrt(count)
    return mean - margin, mean + margin


def guarded_interval(samples: Array, level: float) -> tuple[float, float]:
    """Return Student's interval, widened where the draws are skewed or all alike."""
    mean, scale = float(samples.mean()), float(np.abs(samples).max())
    if np.ptp(samples) <= 1e-12 * scale:
        margin = UNSEEN * scale * binomial_interval(0, len(samples), 2 * level)[1]
        return mean - margin, mean + margin
    low, high = map(float, mean_interval(samples, level))
    centred = (samples - mean) / scale
    skewness = np.mean(centred**3) / np.mean(centred**2) ** 1.5
    if skewness < -1:
        low = min(low, least_mean(samples, level / 2, tail_weight(-samples)))
    if skewness > 1:
        high = max(high, -least_mean(-samples, level / 2, tail_weight(samples)))
    return low, high


def tail_weight(samples: Array) -> float:
    """Return Hill's estimate of k, for an upper tail that falls like x^(-1/k).

    From k = 1/2 the variance is infinite, and from k = 1 the mean. Too few draws give 0.
    """
    count = min(100, math.isqrt(len(samples)))
    if count < 16:
        return 0.0
    largest = np.partition(samples, -count - 1)[-count - 1 :] - np.median(samples[:_GROUPS])
    return float(np.log(largest[1:] / largest[0]).mean()) if largest[0] > 0 else 0.0


def least_mean(samples: Array, level: float, tail: float = 0.0, loss: float = 0.0) -> float:
    """Return a lower bound for the mean that fails with probability about `level`.

    It is the least mean of a law under which the draws are likely enough (empirical likelihood).
    That law may put weight on a value that was never drawn: twice as far below the mean as the
    least draw, further if the lower `tail` is heavy, and at least `loss` below. Large draws on the
    other side cost nothing, however heavy their tail.
    """
    if tail >= 1:
        return -math.inf
    size = -(-len(samples) // _GROUPS)
    groups = samples[: len(samples) // size * size].reshape(-1, size).mean(axis=1)
    mean = float(groups.mean())
    reach = max(2 * (mean - groups.min()) / (1 - min(tail, 0.9)), loss / size)
    if reach <= 0:
        return mean
    # The dual of that problem is a maximum over one number, and each value of it gives a bound.
    stakes = np.geomspace(1e-4, 1, 33)
    logs = np.log1p(stakes[:, None] * ((groups - mean) / reach)).mean(axis=1)
    radius = scipy.special.ndtri(level) ** 2 / (2 * len(groups))
    return mean + reach * float((np.expm1(logs - radius) / stakes).max())
