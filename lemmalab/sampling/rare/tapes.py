"""A random generator whose draws are quantiles of standard normals that are read from a tape.

With a tape of independent normals it draws as any generator does. Moving the tape a little moves
the draws a little, which is what lets a chain creep towards a rare event.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from lemmalab.declaring.arrays import Array
from lemmalab.sampling.rare import quantiles
from lemmalab.sampling.rare.quantiles import exponential as _exponential
from lemmalab.sampling.rare.quantiles import uniform as _uniform

_MOST_ITEMS = 2000


class NoBatchAxis(BaseException):
    """A draw has no one axis along which the trials of a batch lie."""


def _law(quantile: Callable[..., Any], weight: int = 4, /, **defaults: Any) -> Callable[..., Any]:
    """Make a method with NumPy's signature. A draw takes as long as `weight` ordinary ones."""
    count = len(defaults)

    def method(self: "Tape", *given: Any, size: Any = None, dtype: Any = None, **named: Any) -> Any:
        if len(given) > count:
            given, size = given[:count], given[count]
        if len(given) < count:
            given += tuple(named.get(k, v) for k, v in defaults.items())[len(given) :]
        if not all(isinstance(each, int | float) for each in given):
            given = tuple(np.asarray(each)[()] for each in given)
            size = np.broadcast_shapes(*map(np.shape, given)) or None if size is None else size
        drawn = quantile(z := self.take(size), *given)
        self.work += weight * z.size
        if weight > 4 and np.isnan(drawn).any():
            raise ValueError("a law has parameters for which its quantiles are not known")
        return drawn.item() if size is None else np.asarray(drawn, dtype)

    return method


class Tape(np.random.Generator):
    """used: how many normals of each row the last call asked for. work: in random numbers.

    Past the tape's end, and in the methods that are not here, draws are fresh. A chain stays
    valid with those, but moves slowly.
    """

    def __init__(self, seed: Any) -> None:
        super().__init__(np.random.SFC64(seed))
        self.load(np.zeros(0))
        self.work = 0

    def load(self, normals: Array) -> None:
        """A tape with two axes has one row for each trial of a batch."""
        self._normals, self.used = normals, 0

    def take(self, size: Any) -> Array:
        shape = () if size is None else (size,) if isinstance(size, int | np.integer) else (*size,)
        if self._normals.ndim == 1 and (end := self.used + math.prod(shape)) <= len(self._normals):
            start, self.used = self.used, end
            return self._normals[start:end].reshape(shape).copy()
        rows = self._normals.shape[:-1]
        if rows and shape.count(rows[0]) != 1:
            raise NoBatchAxis
        axis = shape.index(rows[0]) if rows else len(shape)
        own = shape[:axis] + shape[axis + 1 :]
        start, self.used = self.used, self.used + math.prod(own)
        z = self._normals[..., start : self.used].copy()
        if missing := self.used - start - z.shape[-1]:
            z = np.concatenate([z, super().standard_normal((*rows, missing))], axis=-1)
        z = z.reshape(rows + own)
        return np.moveaxis(z, 0, axis) if rows and axis else z

    standard_normal = _law(lambda z: z)
    normal = _law(lambda z, loc, scale: loc + scale * z, loc=0.0, scale=1.0)
    lognormal = _law(lambda z, mean, sigma: np.exp(mean + sigma * z), mean=0.0, sigma=1.0)
    random = _law(_uniform)
    uniform = _law(lambda z, low, high: low + (high - low) * _uniform(z), low=0.0, high=1.0)
    standard_exponential = _law(_exponential)
    exponential = _law(lambda z, scale: scale * _exponential(z), scale=1.0)
    laplace = _law(
        lambda z, loc, scale: loc + scale * np.copysign(_exponential(abs(z)) - math.log(2), z),
        loc=0.0,
        scale=1.0,
    )
    logistic = _law(
        lambda z, loc, scale: loc + scale * (_exponential(z) - _exponential(-z)), loc=0.0, scale=1.0
    )
    gumbel = _law(lambda z, loc, scale: loc - scale * np.log(_exponential(-z)), loc=0.0, scale=1.0)
    rayleigh = _law(lambda z, scale: scale * np.sqrt(2 * _exponential(z)), scale=1.0)
    weibull = _law(lambda z, a: _exponential(z) ** (1 / a), a=None)
    pareto = _law(lambda z, a: np.expm1(_exponential(z) / a), a=None)
    standard_gamma = _law(quantiles.gamma, 10, shape=None)
    gamma = _law(quantiles.gamma, 10, shape=None, scale=1.0)
    chisquare = _law(lambda z, df: quantiles.gamma(z, df / 2, 2), 10, df=None)
    standard_t = _law(quantiles.student, 10, df=None)
    standard_cauchy = _law(lambda z: np.sign(z) / np.tan(np.pi * scipy.special.ndtr(-abs(z))))
    beta = _law(quantiles.beta, 200, a=None, b=None)
    binomial = _law(quantiles.binomial, 100, n=None, p=None)
    poisson = _law(quantiles.poisson, 100, lam=1.0)
    geometric = _law(
        lambda z, p: np.maximum(np.ceil(_exponential(z) / -np.log1p(-p)), 1).astype(int), p=None
    )
    _integers = _law(lambda z, a, b: a + (_uniform(z) * (b - a)).astype(np.int64), a=None, b=None)

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        return np.asarray(self._integers(low, np.add(high, endpoint), size), dtype)[()]

    def choice(  # type: ignore[override]
        self, a: Any, size: Any = None, replace: bool = True, p: Any = None, **more: Any
    ) -> Any:
        if more or not (replace or p is None):
            return super().choice(a, size, replace, p, **more)
        count = len(a) if np.ndim(a) else a
        if not replace:
            index = self.permutation(count)[: np.prod(size or 1)].reshape(size or ())
        elif p is None:
            index = self.integers(count, size=size)
        else:
            index = np.searchsorted(np.cumsum(p)[:-1], _uniform(self.take(size)), side="right")
        return np.asarray(a)[index] if np.ndim(a) else index

    def permutation(self, x: Any, axis: int = 0) -> Any:
        items = np.asarray(x) if np.ndim(x) else np.arange(x)
        return items.take(self.take(items.shape[axis]).argsort(), axis)

    def multinomial(self, n: Any, pvals: Any, size: Any = None) -> Any:
        if np.ndim(n) or np.ndim(pvals) > 1 or n > _MOST_ITEMS:
            return super().multinomial(n, pvals, size)
        shape, cells = np.broadcast_shapes(size or ()), len(pvals)
        items = self.choice(cells, (*shape, n), p=pvals).reshape(-1, n)
        items = items + cells * np.arange(len(items))[:, None]
        return np.bincount(items.ravel(), minlength=len(items) * cells).reshape(*shape, cells)

    def dirichlet(self, alpha: Any, size: Any = None) -> Any:
        weights = self.gamma(alpha, size=(*np.broadcast_shapes(size or ()), len(alpha)))
        return weights / weights.sum(axis=-1, keepdims=True)

    def multivariate_normal(self, mean: Any, cov: Any, size: Any = None, **_: Any) -> Any:  # type: ignore[override]
        values, vectors = np.linalg.eigh(cov)
        z = self.take((*np.broadcast_shapes(size or ()), len(mean)))
        return mean + (z * np.sqrt(abs(values))) @ vectors.T
