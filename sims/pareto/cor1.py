"""Corollary 1's upper bound on data: all sizes at once, then a slope in each.

A sweep of the role `printed` has the printed penalty, and the very large samples that it needs.
`cor1_regimes` shows why.
"""

import math

import numpy as np
from numpy.random import Generator

from lemmalab import big_o, check, rate, spaces
from sims import wide_lasso
from sims.pareto.sparse_regression import (
    CALIBRATED,
    PLENTY,
    PRINTED,
    crossed_problem,
    error_from_rows,
    error_from_statistics,
    error_with_identity,
    penalty,
    problem,
    rows_memory,
    statistics_memory,
)
from sims.samplers import regression_statistics
from theory.estimators import lasso_gram
from theory.pareto.cor1 import CLAIM, UPPER


@check(claim=CLAIM, part=UPPER, effort=0.05)
@big_o(
    d=spaces.integer(2, 12),
    s=spaces.integer(1, "d"),
    sigma=spaces.log_real(1, 100),
    b=spaces.log_real(0.01, 1),
    B_over_b=spaces.log_real(1, 100),
    spare_labels=spaces.log_real(1, 1e12),
    spare_rows=spaces.log_real(1, 1e12),
    imbalance=spaces.log_real(1, 1e4),
    weight=spaces.real(0, 1),
)
def all_sizes(
    d: int,
    s: int,
    sigma: float,
    b: float,
    B_over_b: float,
    spare_labels: float,
    spare_rows: float,
    imbalance: float,
    weight: float,
    rng: Generator,
) -> tuple[float, float]:
    r"""The mean error of the estimator exactly as printed, against the bound, over all of
    Assumption D.1 in up to 12 dimensions. The first of two objectives has $n$ = `spare_labels`
    times $10 (B^2/b^2)\sigma^2 s\log d$ and $N$ = `spare_rows` times $10\,dB^4/b^4$. The second has
    `imbalance` times as many of each. The variances alternate between $b^2$ and $B^2$."""
    B, sizes = B_over_b * b, np.array([1, imbalance])
    n = np.ceil(sizes * spare_labels * 10 * (B_over_b * sigma) ** 2 * s * math.log(d))
    N = np.ceil(sizes * spare_rows * 10 * d * B_over_b**4)
    truth = crossed_problem(d, s, b, B, weight)
    terms = CLAIM.bound("error", B=B, b=b, sigma=sigma, s=s, d=d, n=n, N=N)
    error = error_from_statistics(truth, n, N, sigma, PRINTED * B, rng)
    return error, float(np.sum(truth.weights * terms))


@check(claim=CLAIM, part=UPPER, role="sharper")
@rate(
    over="n",
    grid=[2**k for k in range(10, 17)],
    exponent=-0.5,
    memory=statistics_memory,
    repetitions=32,
)
def rate_in_n(
    n: int,
    rng: Generator,
    *,
    N: int = PLENTY,
    d: int = 50,
    s: int = 5,
    K: int = 2,
    noise: float = 1,
    correlation: float = 0.3,
    strength: float = CALIBRATED,
) -> float:
    r"""With unlabelled rows in plenty, the lasso's term dominates and falls like $n^{-1/2}$.
    The penalty has $2\sqrt2$ in place of 136, which gives this rate at ordinary sizes."""
    return error_from_statistics(problem(K, d, s, correlation), n, N, noise, strength, rng)


@check(claim=CLAIM, part=UPPER)
@rate(
    over="N",
    grid=[2**k for k in range(26, 31)],
    against="n + N",
    regressor=lambda N, n: n + N,
    exponent=-0.5,
    memory=statistics_memory,
    repetitions=32,
)
def rate_in_unlabelled(
    N: int,
    rng: Generator,
    *,
    n: int = 2**27,
    d: int = 128,
    s: int = 1,
    K: int = 2,
    noise: float = 1,
    correlation: float = 0,
    strength: float = PRINTED,
) -> float:
    r"""With opposite truths and $N/n$ well below $d$, the covariances' term dominates, and falls
    like $(n + N)^{-1/2}$. Opposite truths make that term largest, and cancel the lassos' biases."""
    return error_from_statistics(problem(K, d, s, correlation, -1), n, N, noise, strength, rng)


@check(claim=CLAIM, part=UPPER)
@rate(over="d", grid=[32, 64, 128, 256], exponent=0.5, memory=statistics_memory, repetitions=32)
def rate_in_d(
    d: int,
    rng: Generator,
    *,
    n: int = 2**28,
    N: int = 2**26,
    s: int = 1,
    K: int = 2,
    noise: float = 1,
    correlation: float = 0,
    strength: float = PRINTED,
) -> float:
    r"""With opposite truths and $N < n$, the covariances' term dominates. The error grows like
    $\sqrt d$, although the truths are 1-sparse."""
    return error_from_statistics(problem(K, d, s, correlation, -1), n, N, noise, strength, rng)


@check(claim=CLAIM, part=UPPER)
@rate(over="s", grid=[2, 4, 8, 16, 32], exponent=0.5, memory=wide_lasso.memory, repetitions=32)
def rate_in_s(
    s: int,
    rng: Generator,
    *,
    n: int = 2**24,
    d: int = 256,
    noise: float = 1,
    strength: float = PRINTED,
) -> float:
    r"""With known identity covariances, the error grows like $\sqrt s$."""
    return error_with_identity(n, d, s, noise, strength, rng)


@check(claim=CLAIM, part=UPPER)
@rate(
    over="d",
    grid=[4**k for k in range(2, 7)],
    against="log d",
    regressor=lambda d: math.log(d),
    exponent=0.5,
    memory=wide_lasso.memory,
    repetitions=32,
)
def rate_in_log_d(
    d: int,
    rng: Generator,
    *,
    n: int = 2**24,
    s: int = 4,
    noise: float = 1,
    strength: float = PRINTED,
) -> float:
    r"""With known identity covariances, the error grows like $\sqrt{\log d}$. This largely
    measures the penalty's own bias; a weaker penalty leaves more variance and a flatter slope."""
    return error_with_identity(n, d, s, noise, strength, rng)


@check(claim=CLAIM, part=UPPER, role="sharper")
@rate(
    over="n",
    grid=[2**k for k in range(8, 13)],
    exponent=-0.5,
    memory=lambda n, N_over_n, d: rows_memory(n, N_over_n * n, d),
    repetitions=32,
)
def non_gaussian_covariates(
    n: int,
    rng: Generator,
    *,
    law: str = "rademacher",
    N_over_n: int = 1,
    d: int = 20,
    s: int = 3,
    noise: float = 1,
    correlation: float = 0.3,
    strength: float = CALIBRATED,
) -> float:
    r"""The public `two_stage` on rows of mixed random signs, which are sub-Gaussian, with
    $N = n$. The penalty has $2\sqrt2$ in place of 136, so that the rows can be drawn."""
    truth = problem(2, d, s, correlation)
    return error_from_rows(truth, n, N_over_n * n, noise, strength, law, rng)


@check(claim=CLAIM, part=UPPER, role="sharper", costly=True)
@rate(
    over="n",
    grid=[24, 48, 96, 192],
    exponent=-0.5,
    bound="upper",
    repetitions=16,
    shared_draws=True,
    memory=lambda n, N_over_n, d: rows_memory(n, N_over_n * n, d),
)
def fewer_rows_than_dimensions(
    n: int,
    rng: Generator,
    *,
    N_over_n: int = 8,
    d: int = 200,
    noise: float = 0.5,
    correlation: float = 0.3,
    law: str = "rademacher",
    strength: float = CALIBRATED,
) -> float:
    r"""The public `two_stage` on rows of mixed random signs, with $d > n$ and $N = 8n$. The truths
    and the covariances differ, so both terms matter. The penalty has $2\sqrt2$ in place of 136,
    which would return zero here."""
    truth = problem(2, d, 1, correlation)
    return error_from_rows(truth, n, N_over_n * n, noise, strength, law, rng)


def _weak_direction_error(b: float, n: int, strength: float, rng: Generator) -> float:
    """The lasso's error over sqrt(log(d)/n), for Sigma = diag(b^2, 1), beta = e1 and unit noise."""
    beta = np.array([1.0, 0.0])
    drawn = regression_statistics(np.diag([b, 1.0]), beta, 1, n, 0, rng)
    coef = lasso_gram(drawn.gram, drawn.correlation, penalty(strength, n, 2, 1)).solution()
    return float(np.linalg.norm(coef - beta)) / math.sqrt(math.log(2) / n)


_WEAK_DIRECTION = rate(
    over="b",
    grid=[1, 0.1, 0.01, 0.001],
    against="1/b",
    regressor=lambda b: 1 / b,
    exponent=0,
    bound="upper",
    quantity="lasso error / bound",
    repetitions=32,
)


@check(
    claim=CLAIM,
    part=UPPER,
    role="step",
    finding="step",
    expected="doubted",
    summary="The proof's event E2 bounds the lasso's error with 1/b, but the error grows like "
    "1/b².",
    repair="Write Bσ/b²; the corollary's conclusion has room for it (`sharper-lasso-term`).",
    argument=r"""The growth is no transient. For large $n$, the penalty $\alpha$ shrinks a
    coefficient whose covariate has variance $b^2$ by $\alpha/(2b^2)$.""",
)
@_WEAK_DIRECTION
def lasso_event(b: float, rng: Generator, *, spare: float = 1e6, strength: float = 136) -> float:
    r"""With $\Sigma = \mathrm{diag}(b^2, 1)$ and the printed penalty, the lasso's error over
    $(B\sigma/b)\sqrt{s \log(d)/n}$ should stay bounded as $b$ falls. With
    $n$ = `spare`$/b^4$ rows the penalty never takes the whole coefficient."""
    return _weak_direction_error(b, round(spare / b**4), strength, rng) * b


@check(claim=CLAIM, part=UPPER, role="repair")
@_WEAK_DIRECTION
def lasso_event_repaired(
    b: float, rng: Generator, *, n: int = 10**18, strength: float = 136
) -> float:
    r"""With $\Sigma = \mathrm{diag}(b^2, 1)$ and the printed penalty, the lasso's error over
    $(B\sigma/b^2)\sqrt{s \log(d)/n}$ stays bounded as $b$ falls."""
    return _weak_direction_error(b, n, strength, rng) * b**2
