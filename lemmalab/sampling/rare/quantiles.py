"""The quantile of each usual law at the rank of a standard normal z, accurate in both tails."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import scipy

from lemmalab.declaring.arrays import Array

_BELOW_ONE = 1 - 2.0**-53
_MANY = 24
"""From so many draws at once, a smooth quantile is interpolated, to about seven digits."""

_REACH, _KNOTS_A_UNIT = 12, 24
_LARGEST_TABLE = 300


def uniform(z: Array) -> Any:
    return np.minimum(scipy.special.ndtr(z), _BELOW_ONE)


def exponential(z: Array) -> Any:
    return -scipy.special.log_ndtr(-z)


def gamma(z: Array, shape: Any, scale: Any = 1.0) -> Any:
    return scale * _smooth(_gamma, np.log, np.exp, z, shape)


def student(z: Array, df: Any) -> Any:
    return _smooth(_student, np.arcsinh, np.sinh, z, df)


def beta(z: Array, a: Any, b: Any) -> Any:
    return _two_sided(scipy.special.betaincinv, scipy.special.betainccinv, z, a, b)


def binomial(z: Array, n: Any, p: Any) -> Any:
    if not (np.ndim(n) or np.ndim(p)) and n < _LARGEST_TABLE:
        return np.searchsorted(_binomial_edges(int(n), float(p)), z)
    return _count(_binomial_edge, z, n * p, n * p * (1 - p), n, n, p)


def poisson(z: Array, mean: Any) -> Any:
    return _count(_poisson_edge, z, mean, mean, np.inf, mean)


def _two_sided(lower: Any, upper: Any, z: Array, *parameters: Any) -> Any:
    """Each tail has its own inverse, since 1 - 1e-20 is no float."""
    if z.ndim == 0:
        return (upper if z > 0 else lower)(*parameters, scipy.special.ndtr(-abs(z)))
    result, tail = np.empty(z.shape), scipy.special.ndtr(-abs(z))
    for inverse, side in ((upper, z > 0), (lower, z <= 0)):
        result[side] = inverse(*_picked(parameters, side), tail[side])
    return result


def _picked(parameters: tuple[Any, ...], mask: Any) -> list[Any]:
    return [np.broadcast_to(p, mask.shape)[mask] if np.ndim(p) else p for p in parameters]


def _gamma(z: Array, shape: Any) -> Any:
    # NumPy allows a shape of 0, and SciPy does not.
    return _two_sided(scipy.special.gammaincinv, scipy.special.gammainccinv, z, shape + 1e-300)


def _student(z: Array, df: Any) -> Any:
    return np.copysign(scipy.special.stdtrit(df, scipy.special.ndtr(-abs(z))), z)


@lru_cache(maxsize=32)
def _cubics(exact: Any, flatten: Any, parameter: float) -> Array:
    """For each gap between knots, the cubic through the four nearest."""
    knots = np.arange(-_REACH * _KNOTS_A_UNIT - 1, _REACH * _KNOTS_A_UNIT + 2) / _KNOTS_A_UNIT
    values = np.lib.stride_tricks.sliding_window_view(flatten(exact(knots, parameter)), 4)
    return np.linalg.inv(np.vander([-1, 0, 1, 2])) @ values.T


def _smooth(exact: Any, flatten: Any, restore: Any, z: Array, parameter: Any) -> Any:
    if z.size < _MANY or np.ndim(parameter) or not abs(z).max() < _REACH:
        return exact(z, parameter)
    cubics = _cubics(exact, flatten, float(parameter))
    if not np.isfinite(cubics).all():
        return exact(z, parameter)
    place = (z + _REACH) * _KNOTS_A_UNIT
    gap = place.astype(int)
    (a, b, c, d), t = cubics.take(gap, axis=1), place - gap
    return restore(((a * t + b) * t + c) * t + d)


def _edge(below: Any, above: Any) -> Any:
    return np.where(below < 0.5, scipy.special.ndtri(below), -scipy.special.ndtri(above))


def _binomial_edge(k: Any, n: Any, p: Any) -> Any:
    """The normal that has the same chance of not being passed as k has."""
    rest = np.maximum(n - k, 1)
    edge = _edge(scipy.special.betainc(rest, k + 1, 1 - p), scipy.special.betainc(k + 1, rest, p))
    return np.where(k < n, edge, np.inf)


@lru_cache(maxsize=32)
def _binomial_edges(n: int, p: float) -> Array:
    return _binomial_edge(np.arange(n + 1), n, p)


def _poisson_edge(k: Any, mean: Any) -> Any:
    return _edge(scipy.special.gammaincc(k + 1, mean), scipy.special.gammainc(k + 1, mean))


def _count(
    edge: Callable[..., Any], z: Array, mean: Any, variance: Any, most: Any, *parameters: Any
) -> Any:
    """The least k whose edge is not under z. It is within 2 + z^2 of the normal's quantile."""
    guess, slack = mean + np.sqrt(variance) * z, 2 + z * z
    low, high = (np.array(np.clip(guess + k * slack, 0, most), np.int64) for k in (-1, 1))
    while (is_open := np.asarray(low < high)).any():
        middle = (low[is_open] + high[is_open]) // 2
        is_enough = edge(middle, *_picked(parameters, is_open)) >= z[is_open]
        low[is_open] = np.where(is_enough, low[is_open], middle + 1)
        high[is_open] = np.where(is_enough, middle, high[is_open])
    return high
