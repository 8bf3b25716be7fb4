"""Classes of laws, for a statement about every distribution of some kind.

A class is searched through the members that tend to be worst: laws on two or three points, with a
rare large value, beside the normal, the uniform, and heavier tails where the class has them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.spaces.arguments import explained, is_number, require_range
from lemmalab.declaring.spaces.space import Space

RAREST = 1e-3
"""A rarer value could carry a mean and never be drawn. Tails need no such limit."""

_LIGHT = ("normal", "skewed right", "skewed left", "three points", "uniform")
_SLOPES = np.geomspace(1e-3, 700, 1500)


@dataclass(frozen=True)
class Law:
    """The law of mean + scale Y, where Y has mean 0.

    Y is standard normal; uniform on [-1, 1]; B - shape or its negative, for B that is 1 with chance
    `shape` and else 0; B with a random sign; exponential less 1; or Student's with `shape` degrees.
    """

    family: str
    shape: float
    scale: float = 1.0
    mean: float = 0.0

    def __str__(self) -> str:
        shape = {"student": f", {self.shape:.3g} degrees"}.get(self.family, "")
        if self.family in _LIGHT[1:4]:
            shape = f", chance {self.shape:.3g}"
        return f"{self.family}{shape}, scale {self.scale:.3g}, mean {self.mean:.3g}"

    @property
    def variance(self) -> float:
        return self.scale**2 * _moment(self.family, self.shape, 2)

    def draw(self, rng: np.random.Generator, size: Any = None) -> Any:
        """Return independent draws, in an array of the shape `size`."""
        if self.family in ("normal", "skewed right", "skewed left", "exponential"):
            return self.average(rng, 1, size)
        if self.family == "student":
            return self.mean + self.scale * rng.standard_t(self.shape, size)
        u = np.asarray(rng.uniform(-1, 1, size))
        y = u if self.family == "uniform" else np.sign(u) * (1 - abs(u) < self.shape)
        return self.mean + self.scale * y

    def average(self, rng: np.random.Generator, n: int, size: Any = None) -> Any:
        """Return means of `n` draws. Only the uniform law and Student's take time that grows."""
        if self.family == "normal":
            y = rng.standard_normal(size) / math.sqrt(n)
        elif self.family == "exponential":
            y = rng.standard_gamma(n, size) / n - 1
        elif self.family == "three points":
            count = rng.binomial(n, self.shape, size)
            y = (2 * rng.binomial(count, 0.5) - count) / n
        elif self.family.startswith("skewed"):
            y = (rng.binomial(n, self.shape, size) / n - self.shape) * _sign(self.family)
        else:
            return self.draw(rng, (*np.broadcast_shapes(size or ()), n)).mean(axis=-1)
        return self.mean + self.scale * y


def _sign(family: str) -> int:
    return -1 if family == "skewed left" else 1


def _moment(family: str, p: float, order: float) -> float:
    """E |Y|^order."""
    normal = math.gamma((order + 1) / 2) / math.sqrt(math.pi)
    if family == "student":
        rest = math.lgamma((p - order) / 2) - math.lgamma(p / 2) if p > order else math.inf
        return p ** (order / 2) * normal * math.exp(rest)
    known = {"normal": 2 ** (order / 2) * normal, "uniform": 1 / (order + 1), "three points": p}
    known["exponential"] = 1.0  # only its variance is asked for
    return known.get(family, p * (1 - p) ** order + (1 - p) * p**order)


def _cumulant(family: str, p: float, t: Array) -> Array:
    """The larger of log E exp(tY) and log E exp(-tY), for t > 0 and p <= 1/2."""
    if family == "exponential":
        return np.where(t < 1, -np.log1p(-np.minimum(t, 1 - 1e-12)) - t, np.inf)
    if family in ("normal", "uniform"):  # a bound for the uniform, which is attained at 0
        return t * t / (2 if family == "normal" else 6)
    if family == "three points":
        return np.log1p(2 * p * np.sinh(t / 2) ** 2)
    return np.log1p(p * np.expm1(t)) - p * t


def _light(reach: float, family: str, p: float, is_for_tails: bool) -> Law:
    """The law of s Y, for the largest s with E exp(t s Y) <= exp(t^2 / 2) for all |t| <= reach."""
    allowed = np.minimum.accumulate(_SLOPES / np.sqrt(2 * _cumulant(family, p, _SLOPES)))
    scale = allowed[-1] if math.isinf(reach) else np.minimum(allowed, _SLOPES / reach).max()
    return Law(family, p, float(scale) * (1 if family in ("normal", "uniform") else 1 - 1e-4))


@dataclass(frozen=True, repr=False)
class _Laws(Space):
    tails: Space | None = None


def _declared(
    name: str, families: tuple[str, ...], member: Callable[[str, float, bool], Law], **given: Any
) -> Space:
    """The second coordinate nears 0 as the large value gets rarer, or the tail heavier."""

    def build(is_for_tails: bool, x: Array) -> Law:
        u = float(x[1])
        # Its logarithm is even in u down to 1e-11, and then falls without end.
        tiny = max(math.exp(25 * (u - 1)) * min(10 * u, 1) ** 8, 1e-100)
        chance = 0.5 * (tiny if is_for_tails else (2 * RAREST) ** (1 - u))
        return member(families[round(x[0])], chance, is_for_tails)

    box = [(-0.49, len(families) - 0.51), (0, 1)]
    tails = Space((), lambda: box, partial(build, True), name=name, arguments=given)
    return _Laws((), lambda: box, partial(build, False), name=name, arguments=given, tails=tails)


def for_tails(space: Any) -> Any:
    """Return a class of laws with its rarest values and heaviest tails, and any other as it is."""
    return space.tails if isinstance(space, _Laws) else space


@explained
def sub_gaussian() -> Space:
    """A law with mean 0 and E exp(tX) <= exp(t^2 / 2) for all t."""
    return _declared("sub_gaussian", _LIGHT, partial(_light, math.inf))


@explained
def sub_exponential() -> Space:
    """A law with mean 0 and E exp(tX) <= exp(t^2 / 2) for |t| <= 1."""
    return _declared("sub_exponential", (*_LIGHT, "exponential"), partial(_light, 1))


@explained
def finite_moment(order: float = 2) -> Space:
    """A law with mean 0 and E |X|^order = 1."""
    if not (is_number(order) and 1 < order <= 32):
        raise ValueError(f"order must be above 1 and at most 32, got {order!r}")

    def member(family: str, p: float, is_for_tails: bool) -> Law:
        if family == "student":  # for means, |X|^order has a variance
            p = order * ((1.1 if is_for_tails else 2.5) + 4 * p**0.1)
        return Law(family, p, _moment(family, p, order) ** (-1 / order))

    return _declared("finite_moment", (*_LIGHT, "student"), member, order=order)


@explained
def bounded_law(low: float = 0, high: float = 1) -> Space:
    """A law on [low, high], with any mean."""
    if not (is_number(low) and is_number(high) and math.isfinite(high - low)):
        raise ValueError(f"low and high must be finite numbers, got {low!r} and {high!r}")
    require_range(low, high)

    def member(family: str, p: float, is_for_tails: bool) -> Law:
        if not family.startswith("skewed"):
            return Law(family, p, (high - low) / 2, (low + high) / 2)
        start = low if family == "skewed right" else high
        return Law(family, p, high - low, start + _sign(family) * p * (high - low))

    return _declared("bounded_law", _LIGHT[1:], member, low=low, high=high)
