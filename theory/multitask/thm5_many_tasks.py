"""The last sentence of Section 5: M matters to the theorem's bound, but to no law of the noise."""

import math
from typing import Any

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from lemmalab import check, inequality, spaces
from theory.multitask import lemma_a2
from theory.multitask.thm5_1 import CLAIM

MOST_PAIRS = 100  # on average; ten times as many have no probability that a float could hold


def paired_excess(tasks: int, chance: float) -> float:
    """nT E max_j |G(W)^j|^2 - 1, for n = 2 and groups of so many `tasks`, under jump noise.

    Each entry of W is +-1/sqrt(chance) with total probability `chance`, and otherwise 0. A column
    is (1, 1) or (1, -1) throughout a group, and all 2^groups patterns occur. The best one adds up
    the size of each group's sum of W_t1 W_t2, which is a random walk with a binomial length.
    """
    steps = np.arange(1, min(tasks, 10 * MOST_PAIRS) + 1)
    log_ways = np.cumsum(np.log((tasks - steps + 1) / steps))
    log_chances = log_ways + xlogy(steps, chance**2) + xlog1py(tasks - steps, -(chance**2))
    half = (steps + 1) // 2
    distances = 2 / math.sqrt(math.pi) * np.exp(gammaln(half + 0.5) - gammaln(half))
    return float(np.exp(log_chances) @ distances) / (chance * tasks)


PATTERNS: dict[str, Any] = {
    "groups": spaces.log_integer(2, 1000),
    "tasks": spaces.log_integer(1, 10**9),
    "pairs": spaces.log_real(1e-3, MOST_PAIRS),
}


def _sides(groups: int, tasks: int, pairs: float, power: float) -> tuple[float, float]:
    constant = lemma_a2.CLAIM.as_written("constant", M=2.0**groups)
    excess = paired_excess(tasks, min(1, math.sqrt(pairs / tasks)))
    return excess, constant * (2 / (groups * tasks)) ** power


@check(
    claim=CLAIM,
    role="sharper",
    covers="case",
    effort=0.05,
    finding="loose",
    summary="That M cannot be made negligible under finite variance is true of the theorem's "
    "bound only: for bounded covariates, M fades once T exceeds log² M, whatever the noise's law.",
    repair="Separate the squares of the noise from its products before applying Lemma A.2.",
    argument=r"""Let $m_{ti}$ be the largest squared covariate of observation $i$ in task $t$, with
    a mean of at most $c$ in every task, and let $K = 2e\log M - e$. Then
    $$nT\|G(W)^j\|^2 = \frac{1}{nT}\sum_{t,i} x_{tij}^2W_{ti}^2 +
    \frac{2}{nT}\sum_{t,i} x_{tij}W_{ti}\sum_{k<i} x_{tkj}W_{tk}.$$
    The largest first term has a mean of at most $c\sigma^2$. The second terms form a martingale in
    $\mathbb{R}^M$. Lemma A.2 holds for martingales too, since its proof adds one centred term at a
    time to a smooth squared norm. Applied to the inner sum and then to the outer one, it bounds
    the mean largest square by $4K^2\sigma^4\sum_t\sum_{k<i} m_{ti}m_{tk}/(nT)^2 \le
    2K^2c^2\sigma^4/T$.

    By Markov's inequality, the bounds of Theorem 3.1 thus hold with probability $1 - \epsilon$ for
    $u^2 = c\sigma^2(1 + K\sqrt{2/T})/(n\epsilon)$. That depends on $M$ as it does under Gaussian
    noise. Heavy tails cost the factor $1/\epsilon$.""",
)
@inequality(**PATTERNS)
def dimension_fades_for_every_law(groups: int, tasks: int, pairs: float) -> tuple[float, float]:
    r"""The largest row of $G(W)$ has a mean squared length of at most
    $c\sigma^2(1 + (2e\log M - e)\sqrt{2/T})/(nT)$; the sides are the terms after the 1. The tasks
    fall into groups, the columns take every pattern of signs over the groups, and the noise runs
    from fair signs to rare jumps. The mean is exact."""
    return _sides(groups, tasks, pairs, 1 / 2)


@check(claim=CLAIM, role="control", effort=0.05)
@inequality(**PATTERNS)
def dimension_fades_faster(groups: int, tasks: int, pairs: float) -> tuple[float, float]:
    r"""The effect of $M$ on the largest row is claimed to fade like $T^{-0.6}$."""
    return _sides(groups, tasks, pairs, 0.6)
