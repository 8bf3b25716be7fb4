"""Corollary 2 on random data: its sweeps, and the family that shows its missing assumption.

The group mean points along the truth, which makes the trade-off greatest. Only the sweep of D.8's
unscaled lasso forms a d x d matrix.
"""

import math

import numpy as np
from numpy.random import Generator

from lemmalab import big_o, check, rate, spaces
from sims.pareto.sparse_regression import PLENTY, PRINTED, penalty, statistics_memory
from sims.samplers import regression_statistics, sparse_truths
from sims.wide_lasso import memory, sample_estimates
from theory.estimators import lasso_gram
from theory.pareto import fairness
from theory.pareto.cor2 import CLAIM, UPPER

# With so little noise the truth is as good as known, and only the second term is left.
FAINT = 1e-8


def error(
    rng: Generator,
    n: int,
    N: int,
    d: int,
    s: int,
    noise: float,
    group_norm: float = 1,
    risk_weight: float = 0.5,
    strength: float = PRINTED,
) -> float:
    """One draw of the two-stage estimator's error, where `group_norm` is the group mean's norm."""
    if not 0 < risk_weight <= 1:
        raise ValueError(f"risk_weight must lie in (0, 1], got {risk_weight}")
    beta = sparse_truths(1, d, s)[0]
    group_mean, weights = group_norm * beta, [[risk_weight, 1 - risk_weight]]
    drawn = sample_estimates(beta, group_mean, noise, n, N, penalty(strength, n, d, noise), rng)
    estimate = fairness.pareto_set(drawn.beta, drawn.group_mean, weights)
    return float(np.linalg.norm(estimate - fairness.pareto_set(beta, group_mean, weights)))


@check(claim=CLAIM, part=UPPER, effort=0.05)
@big_o(
    d=spaces.integer(8, 64),
    s=spaces.integer(1, 8),
    sigma=spaces.log_real(1e-4, 100),
    spare_labels=spaces.log_real(1, 1e10),
    N=spaces.log_integer(1, 10**15),
    w=spaces.log_real(1e-4, 1),
    group_norm=spaces.real(0, 1),
)
def all_sizes(
    d: int,
    s: int,
    sigma: float,
    spare_labels: float,
    N: int,
    w: float,
    group_norm: float,
    rng: Generator,
) -> tuple[float, float]:
    r"""The mean error of the estimator with the printed penalty, against the bound, in up to 64
    dimensions. There are `spare_labels` times $20 \max(1, \sigma^2)\,s \log d$ labelled rows, and
    $\mu$ points along $\beta$ with the length `group_norm`."""
    n = math.ceil(spare_labels * 20 * max(1, sigma**2) * s * math.log(d))
    bound = CLAIM.bound("error", sigma=sigma, s=s, d=d, n=n, N=N, w=w)
    return error(rng, n, N, d, s, sigma, group_norm, w), bound


@check(claim=CLAIM, part=UPPER)
@rate(over="n", grid=[4**k for k in range(10, 15)], exponent=-0.5, memory=memory, repetitions=32)
def rate_in_n(
    n: int,
    rng: Generator,
    *,
    N: int = PLENTY,
    d: int = 50,
    s: int = 5,
    noise: float = 1,
    group_norm: float = 1,
    risk_weight: float = 0.5,
    strength: float = PRINTED,
) -> float:
    r"""With unlabelled rows in plenty, the error falls like $n^{-1/2}$. The printed penalty needs
    samples this large."""
    return error(rng, n, N, d, s, noise, group_norm, risk_weight, strength)


@check(claim=CLAIM, part=UPPER)
@rate(
    over="N",
    grid=[4**k for k in range(5, 10)],
    against="n + N",
    regressor=lambda N, n: n + N,
    exponent=-0.5,
    memory=memory,
    repetitions=32,
)
def rate_in_unlabelled(
    N: int,
    rng: Generator,
    *,
    n: int = 256,
    d: int = 50,
    s: int = 5,
    noise: float = FAINT,
    group_norm: float = 1,
    risk_weight: float = 0.5,
) -> float:
    r"""With hardly any noise, the second term dominates and falls like $(n + N)^{-1/2}$."""
    return error(rng, n, N, d, s, noise, group_norm, risk_weight)


@check(claim=CLAIM, part=UPPER)
@rate(over="d", grid=[16, 80, 400, 2000, 10_000], exponent=0.5, memory=memory, repetitions=32)
def rate_in_d(
    d: int,
    rng: Generator,
    *,
    n: int = 256,
    N: int = 2**22,
    s: int = 5,
    noise: float = FAINT,
    group_norm: float = 1,
    risk_weight: float = 0.5,
) -> float:
    r"""With hardly any noise the second term dominates, and grows like $\sqrt d$."""
    return error(rng, n, N, d, s, noise, group_norm, risk_weight)


@check(claim=CLAIM, part=UPPER, role="sharper")
@rate(
    over="risk_weight",
    grid=[4.0**-k for k in range(3, 7)],
    against="1/w",
    regressor=lambda risk_weight: 1 / risk_weight,
    exponent=0.5,
    memory=memory,
    repetitions=32,
)
def worst_group_mean(
    risk_weight: float, rng: Generator, *, N: int = 10**8, d: int = 50, s: int = 5
) -> float:
    r"""With hardly any noise and $\|\mu\|^2$ equal to the risk's weight $w$, the error grows like
    $w^{-1/2}$. So no smaller power of $1/w$ will do."""
    return error(rng, 256, N, d, s, FAINT, math.sqrt(risk_weight), risk_weight)


def _small_noise_ratio(d: int, n: int, s: int, group_norm: float, rng: Generator) -> float:
    """The error, capped at 1, over the printed bound, for noise 1/d."""
    N = 10**6 * d**3  # keeps the bound's second term far below its first
    capped = min(1.0, error(rng, n, N, d, s, 1 / d, group_norm))
    return capped / CLAIM.bound("error", sigma=1 / d, s=s, d=d, n=n, N=N, w=0.5)


_SMALL_NOISE = rate(
    over="d",
    grid=[256, 1024, 4096],
    exponent=0,
    bound="upper",
    quantity="error / printed bound",
    memory=memory,
    repetitions=32,
)


@check(
    claim=CLAIM,
    part=UPPER,
    finding="missing-assumption",
    expected="doubted",
    summary="For small noise the condition on n admits a single label, from which the lasso "
    "cannot find the truth.",
    repair="Also assume n ≳ s log d (or σ ≳ 1), and state ‖μ‖ ≤ 1 "
    "(`small-noise-with-enough-labels`).",
    argument=r"""The growth is no transient. On one row, the lasso is zero outside the largest
    covariate. For $\mu = 0$ that is the truth's coordinate with probability $1/d$, and otherwise
    $\|\hat\beta - \beta\| \ge 1$. As $N$ grows this becomes the estimator's error, while the bound
    tends to $\sqrt{\log d}/d$.""",
)
@_SMALL_NOISE
def small_noise(d: int, rng: Generator, *, n: int = 1, s: int = 1, group_norm: float = 0) -> float:
    r"""With $\sigma = 1/d$, one label meets $n \gtrsim \sigma^2 s \log d$ for any constant. The
    error over the bound diverges with $d$. The error is capped at 1, so that a failure
    probability of $c d^{-3}$ could not explain this."""
    return _small_noise_ratio(d, n, s, group_norm, rng)


@check(
    claim=CLAIM,
    part=UPPER,
    role="repair",
    argument=r"""With $\|\mu\| \le 1$, the covariates have their second moment between $I$ and $2I$.
    So $n \gtrsim s \log d$ rows meet the restricted eigenvalue condition, which the cited bound on
    the lasso needs. The proof also uses $n + N \gtrsim d$, which the statement omits. That is
    harmless, because `root-of-risk-weight` holds for any estimates.""",
)
@_SMALL_NOISE
def small_noise_with_enough_labels(
    d: int, rng: Generator, *, multiple: float = 20, s: int = 1, group_norm: float = 0
) -> float:
    r"""With $\sigma = 1/d$ and $n = 20\,s \log d$, the error over the bound stays bounded."""
    return _small_noise_ratio(d, math.ceil(multiple * s * math.log(d)), s, group_norm, rng)


@check(
    claim=CLAIM,
    part=UPPER,
    role="step",
    finding="typo",
    expected="doubted",
    summary="D.8 restates the lasso without the factor 1/n, which makes it behave like least "
    "squares.",
    repair="Use the main text's form (`lasso-of-the-main-text`).",
    argument=r"""The growth is no transient. As $n$ grows, this penalty vanishes against the
    noise, and leaves least squares with its error of order $\sigma\sqrt{d/n}$.""",
)
@rate(
    over="d",
    grid=[16, 32, 64, 128],
    exponent=0,
    bound="upper",
    repetitions=16,
    quantity="lasso error / bound",
    memory=statistics_memory,
)
def lasso_without_its_factor(d: int, rng: Generator, *, n: int = 2**22, s: int = 5) -> float:
    r"""Without $1/n$ on the loss the penalty is $n$ times too weak, and the error over
    $\sqrt{s \log(d)/n}$ grows with $d$."""
    beta = sparse_truths(1, d, s)[0]
    drawn = regression_statistics(np.eye(d), beta, 1, n, 0, rng)
    coef = lasso_gram(drawn.gram, drawn.correlation, penalty(PRINTED, n, d, 1) / n).solution()
    return float(np.linalg.norm(coef - beta)) / math.sqrt(s * math.log(d) / n)


@check(claim=CLAIM, part=UPPER, role="repair")
@rate(
    over="d",
    grid=[16, 32, 64, 128],
    exponent=0,
    bound="upper",
    repetitions=16,
    quantity="lasso error / bound",
    memory=memory,
)
def lasso_of_the_main_text(d: int, rng: Generator, *, n: int = 2**22, s: int = 5) -> float:
    r"""With $1/n$ on the loss, the lasso's error over $\sqrt{s \log(d)/n}$ stays bounded."""
    return error(rng, n, 0, d, s, 1, group_norm=0, risk_weight=1) / math.sqrt(s * math.log(d) / n)
