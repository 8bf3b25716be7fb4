"""Proposition 3 on random data, always with its printed penalty."""

import math

import numpy as np
from numpy.random import Generator

from lemmalab import Plot, check, expectation, experiment, rate, spaces
from sims.pareto.adversarial_designs import (
    PENALTIES,
    direct_error,
    draw,
    memory,
    two_stage_error,
)
from sims.pareto.prop2 import CHART, SIZES
from sims.pareto.sandwich import Replicate, mean_series
from theory.arrays import Array
from theory.pareto.prop3 import CLAIM, penalty, sharper_bound, sharper_failure, squared_error

DIMENSIONS = [4**k for k in range(2, 7)]


def error(n: int, d: int, noise: float, gamma: float, weight: float, rng: Generator) -> float:
    """One draw of the squared error on Claim D.1's designs."""
    return two_stage_error(draw(n, d, noise, gamma, weight, rng), penalty(n, d, noise, gamma))


@check(claim=CLAIM)
@rate(
    over="n",
    grid=SIZES,
    exponent=-1,
    quantity="squared error, two-stage",
    chart=CHART,
    memory=memory,
    repetitions=32,
)
def rate_in_n(
    n: int,
    rng: Generator,
    *,
    d: int = 1024,
    noise: float = 1,
    gamma: float = 2,
    weight: float = 0.75,
) -> float:
    """On the designs that defeat direct regularisation, the squared error falls like 1/n."""
    return error(n, d, noise, gamma, weight, rng)


@check(claim=CLAIM)
@rate(
    over="d",
    grid=DIMENSIONS,
    against="log d",
    regressor=lambda d: math.log(d),
    exponent=1,
    repetitions=128,
    quantity="squared error",
    memory=memory,
)
def rate_in_log_d(
    d: int,
    rng: Generator,
    *,
    n: int = 2**20,
    noise: float = 1,
    gamma: float = 3,
    weight: float = 0.875,
) -> float:
    """The two-stage estimator's squared error grows like log d. This largely measures the
    penalty's own bias. The weights are unequal, since at equal ones the two biases cancel."""
    return error(n, d, noise, gamma, weight, rng)


@check(claim=CLAIM, role="control")
@rate(
    over="d", grid=DIMENSIONS, exponent=1, quantity="squared error", memory=memory, repetitions=32
)
def linear_in_d(
    d: int,
    rng: Generator,
    *,
    n: int = 2**20,
    noise: float = 1,
    gamma: float = 2,
    weight: float = 0.75,
) -> float:
    """The squared error does not grow in proportion to d. Fitted against d, its logarithm passes
    for a small power."""
    return error(n, d, noise, gamma, weight, rng)


ROWS, CONTEST = 2**20, [2**k for k in range(4, 13)]


def _contest(d: int, rng: Generator) -> list[float]:
    """The squared errors of the three penalties and then of two stages, on one draw."""
    data = draw(ROWS, d, 1, 2, 0.75, rng)
    two_stage = two_stage_error(data, penalty(ROWS, d, 1, 2))
    return [*(direct_error(data, kind) for kind in PENALTIES), two_stage]


def _contest_figure(replicates: Replicate) -> list[Plot]:
    errors = replicates["errors"]
    labels = [*(f"direct, {kind}" for kind in PENALTIES), "two-stage"]
    series = [mean_series(label, CONTEST, errors[:, :, k]) for k, label in enumerate(labels)]
    means = errors.mean(axis=0)
    gains = means[:, :-1].min(axis=1) / means[:, -1]
    spread = (means[:, :-1].max(axis=1) / means[:, :-1].min(axis=1)).max() - 1
    crossing = np.exp(np.interp(0, np.log(gains), np.log(CONTEST)))
    caption = (
        f"The direct penalties, each tuned with the truth in hand, differ by at most {spread:.1%}. "
        f"With its printed penalty, two-stage wins from about $d = {crossing:.0f}$ on, "
        f"and by a factor of {gains[-1]:.0f} at $d = {CONTEST[-1]}$."
    )
    title = "Direct at d/n against two-stage at log(d)/n"
    return [Plot(title, "d", "mean squared error", series, caption, log_x=True, log_y=True)]


@check(claim=CLAIM)
@experiment(
    positive=["gain at d = 512", "gain at d = 4096"], repetitions=20, figures=_contest_figure
)
def two_stages_win(rng: Generator) -> Replicate:
    r"""Propositions 2 and 3 on the same draws, with $n = 2^{20}$, $\gamma = 2$ and
    $\lambda_1 = 3/4$. The gain is the best direct penalty's squared error less that of two
    stages."""
    errors = np.array([_contest(d, rng) for d in CONTEST])
    gains = dict(zip(CONTEST, errors[:, :-1].min(axis=1) - errors[:, -1], strict=True))
    return {"gain at d = 512": gains[512], "gain at d = 4096": gains[4096], "errors": errors}


@check(claim=CLAIM, role="control")
@experiment(positive=["gain at d = 64"], repetitions=20)
def two_stages_win_at_small_d(rng: Generator) -> dict[str, float]:
    """In few dimensions the printed penalty's bias costs more than sparsity saves."""
    *direct, two_stage = _contest(64, rng)
    return {"gain at d = 64": min(direct) - two_stage}


def orthogonal_errors(
    d: int, n: float, sigma: float, gamma: float, weight: float, rng: Generator, size: int
) -> Array:
    """Squared errors on designs with X'X/n = I/gamma, where the lasso is a soft threshold.

    The two truths are equal and large, so that their biases add up.
    """
    threshold = gamma * penalty(n, d, sigma, gamma) / 2
    beta = 10 * threshold * np.eye(d)[0]
    observed = beta + sigma * math.sqrt(gamma / n) * rng.standard_normal((size, 2, d))
    estimates = observed - np.clip(observed, -threshold, threshold)
    return np.sum((np.array([weight, 1 - weight]) @ estimates - beta) ** 2, axis=1)


_ORTHOGONAL = expectation(
    d=spaces.integer(2, 8),
    n=spaces.log_integer(8, 10**6),
    sigma=spaces.log_real(1e-3, 1e3),
    gamma=spaces.log_real(1.01, 10),
    weight=spaces.real(0, 1),
)


@check(claim=CLAIM, effort=0.05)
@_ORTHOGONAL
def printed_probability(
    d: int, n: int, sigma: float, gamma: float, weight: float, rng: Generator, size: int
) -> tuple[Array, float]:
    r"""How often the squared error exceeds the bound, against the stated probability. The designs
    are $X^\top X/n = I/\gamma$, the worst for the lasso's bias, and $d$ is small enough for the
    probability to show."""
    values = {"sigma": sigma, "gamma": gamma, "d": d, "n": n}
    errors = orthogonal_errors(d, n, sigma, gamma, weight, rng, size)
    return errors > CLAIM.bound("error", **values), CLAIM.bound("failure", **values)


@check(claim=CLAIM, role="sharper", effort=0.05)
@_ORTHOGONAL
def sharper_probability(
    d: int, n: int, sigma: float, gamma: float, weight: float, rng: Generator, size: int
) -> tuple[Array, float]:
    r"""On designs with $X^\top X/n = I/\gamma$, the squared error exceeds
    $72\gamma^4\sigma^2\log(d)/n$ with probability at most $4d^{-8}$."""
    errors = orthogonal_errors(d, n, sigma, gamma, weight, rng, size)
    return errors > sharper_bound(sigma=sigma, gamma=gamma, d=d, n=n), sharper_failure(d=d)


@check(claim=CLAIM, role="control", effort=0.05)
@_ORTHOGONAL
def bias_alone(
    d: int, n: int, sigma: float, gamma: float, weight: float, rng: Generator, size: int
) -> tuple[Array, float]:
    r"""The squared error exceeds the lasso's squared bias, $18\gamma^4\sigma^2\log(d)/n$, half the
    time."""
    errors = orthogonal_errors(d, n, sigma, gamma, weight, rng, size)
    bias = sharper_bound(sigma=sigma, gamma=gamma, d=d, n=n) / 4
    return errors > bias, CLAIM.bound("failure", d=d)


@check(
    claim=CLAIM,
    finding="literal",
    expected="doubted",
    summary="With the supremum inside the probability, a design may line up with the noise, and "
    "the error then never falls.",
    repair="Read the probability as holding for each fixed pair of designs.",
    argument=r"""The growth is no transient. A column parallel to the noise has the correlation
    $\|\xi\|/\sqrt n$ with it, which tends to $\sigma$, while the penalty and the bound tend to
    zero. So the lasso's coefficient on that column tends to $\sigma$, though it should be 0.""",
)
@rate(
    over="n",
    grid=[10**power for power in range(4, 8)],
    exponent=0,
    bound="upper",
    quantity="squared error / printed bound",
    memory=lambda d: 64 * d**2,
    repetitions=32,
)
def supremum_inside_the_probability(
    n: int, rng: Generator, *, d: int = 16, noise: float = 1, gamma: float = 2
) -> float:
    """The squared error over the bound, for orthogonal designs whose first column is chosen
    parallel to the noise. Both truths are the second unit vector."""
    noise_terms = np.outer(noise * np.sqrt(rng.chisquare(n, 2) / n), np.eye(d)[0])
    covariances, betas = np.stack([np.eye(d)] * 2), np.eye(d)[[1, 1]]
    size = penalty(n, d, noise, gamma)
    worst = squared_error(covariances, betas, noise_terms, np.full(2, 0.5), size)
    return worst / CLAIM.bound("error", sigma=noise, gamma=gamma, d=d, n=n)
