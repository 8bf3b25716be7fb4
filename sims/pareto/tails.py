"""Corollaries 1 and 2 with their printed probability, for the estimators as printed.

Each fails with probability at most a constant times 1/d^3, so the checks ask for one constant that
serves at 1/d^3, and for all weights at once. The truth is the first unit vector. With the printed
penalty, another coordinate enters the lasso with a probability under 1/d^20, which is left out. A
draw then takes a few numbers, whatever d, n and N are.
"""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from lemmalab import check, high_probability, spaces
from theory.arrays import Array
from theory.pareto import cor1, cor2
from theory.pareto.quantiles import printed_penalty

WEIGHTS = np.array([1e-6, 1e-3, 0.1, 0.5, 1])
DEPTH = 3
EFFORT = 0.03


def _lasso(gram: Array, n: float, sigma: float, penalty: float, rng: Generator) -> Array:
    """The first coefficient, where the first column has the mean square `gram`."""
    pull = gram + sigma * np.sqrt(gram / n) * rng.standard_normal(len(gram))
    return (pull - np.clip(pull, -penalty / 2, penalty / 2)) / gram


def regression_errors(
    d: float, n: float, N: float, sigma: float, b: float, rng: Generator, size: int
) -> Array:
    """Errors (size, weights) for the covariance b^2 I, beside a known objective with truth zero.

    Seen from the first unit vector, the sample covariance is LL' for a bidiagonal L with chi
    entries. Each further row adds a share of order d/(n + N) to the squared error, so for
    n + N >= 100 d the first `DEPTH` give it to about four digits.
    """
    labelled, rows = rng.chisquare(n, size), np.arange(DEPTH)
    coef = _lasso(b**2 * labelled / n, n, sigma, printed_penalty(n, d, sigma, b), rng)
    squares = np.zeros((size, DEPTH, DEPTH))
    squares[:, 0, 0] = labelled + rng.chisquare(N, size)
    for row in rows[1:]:
        squares[:, row, row] = rng.chisquare(n + N - row, size)
        squares[:, row, row - 1] = rng.chisquare(d - row, size)
    root = np.sqrt(squares / (n + N))[:, None]
    w = WEIGHTS[:, None, None]
    weighted = w * (root @ root.mT)
    pulls = coef[:, None, None, None] * weighted[..., :1]
    points = np.linalg.solve(weighted + (1 - w) * np.eye(DEPTH), pulls)[..., 0]
    return np.linalg.norm(points - np.outer(WEIGHTS, rows == 0), axis=2)


def fairness_errors(
    d: float, n: float, N: float, sigma: float, group_norm: float, rng: Generator, size: int
) -> Array:
    """Errors (size, weights) in Example 2, where the group mean points along the truth."""
    mean = group_norm + rng.standard_normal(size) / math.sqrt(n)
    gram = mean**2 + rng.chisquare(n - 1, size) / n
    coef = _lasso(gram, n, sigma, printed_penalty(n, d, sigma), rng)[:, None]
    unlabelled = N * group_norm + math.sqrt(N) * rng.standard_normal(size)
    along = ((n * mean + unlabelled) / (n + N))[:, None]
    across = np.sqrt(rng.chisquare(d - 1, size) / (n + N))[:, None]
    shift = (1 - WEIGHTS) * coef * along / (WEIGHTS + along**2 + across**2)
    truth = WEIGHTS * (1 + group_norm**2) / (WEIGHTS + group_norm**2)
    return np.hypot(coef - shift * along - truth, shift * across)


def _at_the_worst_weight(errors: Array, bounds: Array) -> tuple[Array, Array]:
    worst = (errors / bounds).argmax(axis=1)
    return errors[np.arange(len(errors)), worst], bounds[worst]


DIMENSIONS = spaces.log_integer(3, 10**4)
as_printed = partial(high_probability, delta=lambda d: d**-3.0, d=DIMENSIONS)


def _regression(d: int, plenty: float, rng: Generator, size: int) -> tuple[Array, dict[str, Any]]:
    n, N = 10**5 * math.log(d) + 100 * d, 100 * d * plenty
    sizes = {"B": 1, "b": 1, "sigma": 1, "s": 1, "d": d, "n": n, "N": N}
    return regression_errors(d, n, N, 1, 1, rng, size), sizes


@check(claim=cor1.CLAIM, part=cor1.UPPER, name="printed-probability", covers="case", effort=EFFORT)
@as_printed(plenty=spaces.choice(1, 1e12))
def regression_tail(d: int, plenty: float, rng: Generator, size: int) -> tuple[Array, Array]:
    r"""One constant serves with probability $1 - d^{-3}$, which is at least the printed one for
    $c_1 = 1$, and for five weights at once. One objective has $n = 10^5\log d + 100\,d$ and
    $N$ = `plenty` times $100\,d$, so that either term of the bound can lead. The other is known.
    Both have the covariance $I$, and $\sigma = 1$."""
    errors, sizes = _regression(d, plenty, rng, size)
    return _at_the_worst_weight(errors, WEIGHTS * cor1.CLAIM.bound("error", **sizes))


@check(claim=cor1.CLAIM, part=cor1.UPPER, role="control", expected="doubted", effort=EFFORT)
@as_printed()
def tail_without_the_logarithm(d: int, rng: Generator, size: int) -> tuple[Array, Array]:
    r"""The bound without its $\log d$ is claimed with probability $1 - d^{-3}$."""
    errors, sizes = _regression(d, 1e12, rng, size)
    bound = cor1.CLAIM.as_written("error", **sizes | {"s": 1 / math.log(d)})
    return _at_the_worst_weight(errors, WEIGHTS * bound)


def _fairness(d: int, sigma: float, rng: Generator, size: int) -> tuple[Array, Array]:
    n, N = 10**5 * math.log(d), 100 * d
    bounds = cor2.CLAIM.bound("error", sigma=sigma, s=1, d=d, n=n, N=N, w=WEIGHTS)
    errors = fairness_errors(d, n, N, sigma, 0.5, rng, size)
    return _at_the_worst_weight(errors, np.broadcast_to(bounds, WEIGHTS.shape))


@check(claim=cor2.CLAIM, part=cor2.UPPER, name="printed-probability", covers="case", effort=EFFORT)
@as_printed(sigma=spaces.choice(1e-8, 1))
def fairness_tail(d: int, sigma: float, rng: Generator, size: int) -> tuple[Array, Array]:
    r"""One constant serves with probability $1 - d^{-3}$, and for five weights at once. Here
    $n = 10^5\log d$, $N = 100\,d$ and $\mu = \beta/2$. The noise is 1 or next to nothing, so that
    either term can lead."""
    return _fairness(d, sigma, rng, size)


@check(claim=cor2.CLAIM, part=cor2.UPPER, role="control", expected="doubted", effort=EFFORT)
@high_probability(delta=spaces.log_real(1e-12, 0.1))
def any_confidence(delta: float, rng: Generator, size: int) -> tuple[Array, Array]:
    r"""At $d = 3$ and with hardly any noise, one constant is claimed to serve with every
    probability $1 - \delta$."""
    return _fairness(3, 1e-8, rng, size)
