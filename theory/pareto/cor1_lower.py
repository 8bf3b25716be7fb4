"""Corollary 1's lower bound: where it stands, two families that refute it, and a repair.

Only a risk that some estimator achieves can refute it, and only a number that binds every
estimator can support it. A variable `spare_...` is a size over the least that its family allows.
"""

import math
from functools import partial

import numpy as np

from lemmalab import big_o, check, inequality, spaces
from theory.arrays import Array
from theory.pareto import quantiles
from theory.pareto.cor1 import CLAIM, LOWER
from theory.pareto.minimax import fano, influences, least_squares_risk

CONSTANT = 1 / 8
_sharper = partial(CLAIM.sharper_bound, "lower")


def repaired_rate(n: float, d: int, s: int, noise: float, b: float, B: float) -> float:
    """The repaired bound for an objective of weight 1, without its constant."""
    return b**2 / B**2 * min(1, noise / B * math.sqrt(s * math.log(d / s) / n))


def block_fano(n: float, d: int, s: int, noise: float, B: float) -> float:
    """A mean error that no estimator of one s-sparse truth in the unit ball can always beat."""
    if d < 4 * s:
        raise ValueError(f"d must be at least 4s, got d = {d} and s = {s}")
    places = d // s
    sharpness = n * B**2 / (2 * noise**2)
    height = min(1 / math.sqrt(s), math.sqrt(math.log(places / 2) / (3 * sharpness)))
    return height * math.sqrt(s / 2) * fano(sharpness * height**2, math.log(places))


def achievable_risk(n: float, d: int, noise: float, b: float) -> float:
    """A worst-case risk that zero or least squares meets, on the unit ball with Sigma = b^2 I."""
    return min(1.0, least_squares_risk(d, n, noise, b**2))


def share_of_the_error(b: float, B: float) -> float:
    """What stage 2 passes on at equal weights, from covariance b^2 I beside one of B^2 I."""
    return b**2 / (b**2 + B**2)


_SPARSITY, _SPARE = spaces.log_integer(1, 10**6), spaces.log_real(1, 1e8)
_NOISE, _LEAST = spaces.log_real(1, 1e4), spaces.log_real(1e-4, 0.7)


@check(claim=CLAIM, part=LOWER, covers="case", effort=0.2)
@big_o(
    s=_SPARSITY,
    spare_columns=spaces.log_real(1, 1e40),
    spare_labels=_SPARE,
    sigma=_NOISE,
    b=_LEAST,
    B=spaces.log_real(1, 1e4),
)
def lower_bound_for_sparse_truths(
    s: int, spare_columns: float, spare_labels: float, sigma: float, b: float, B: float
) -> tuple[float, float]:
    r"""In the usual regime, $d \ge 4s^2$ and $B \ge 1$, the lasso does not beat the bound. One
    objective has covariance $b^2 I$ and half the weight, and the other is known, with covariance
    $B^2 I$. The truth has large entries, which is the lasso's worst case. Here $d$ is
    `spare_columns` times $4s^2$, and $n$ is `spare_labels` times the size from which the lasso
    keeps every sign."""
    d = spare_columns * 4 * s**2
    n = spare_labels * quantiles.labels_to_keep_signs(d, s, sigma, b, b)
    risk = share_of_the_error(b, B) * quantiles.isotropic_lasso_error(n, d, s, sigma, b)
    return CLAIM.bound("lower", B=B, b=b, sigma=sigma, s=s, d=d, n=n, N=math.inf) / 2, risk


@check(
    claim=CLAIM,
    part=LOWER,
    finding="false",
    expected="refuted",
    summary="The lower bound's log d is too large: when s is proportional to d, least squares "
    "beats it by an unbounded factor.",
    repair="Write log(d/s), for d ≥ 4s (`lower-bound-repaired`). For s ≤ √d nothing changes.",
    argument=r"""A minimax bound fails only if one estimator beats it on the whole class, whose
    covariates need not be Gaussian. Take $\Sigma^{-1}X^\top y/n$, which is unbiased. Every
    $B^2$-sub-Gaussian projection has a fourth moment of at most $16B^4$. So for $\Sigma = I/4$ and
    $B = 1/2$, the mean squared error is at most $(4\sigma^2 + 16)d/n$. For $\sigma \ge 1$ that is
    the order of least squares on Gaussian covariates, which the check computes.""",
    effort=0.2,
)
@big_o(s=spaces.log_integer(1, 10**12), spare_labels=_SPARE, sigma=_NOISE)
def lower_bound_logarithm(s: int, spare_labels: float, sigma: float) -> tuple[float, float]:
    r"""The bound against the exact risk of least squares, for $d = 4s$, $\Sigma = I/4$ and all
    weight on one objective. There are `spare_labels` times $100\,\sigma^2 s \log d$ rows, so
    Assumption D.1 holds with any constants."""
    d = 4 * s
    n = spare_labels * 100 * sigma**2 * s * math.log(d)
    bound = CLAIM.bound("lower", B=0.5, b=0.5, sigma=sigma, s=s, d=d, n=n, N=math.inf)
    return bound, least_squares_risk(d, n, sigma, 0.25)


@check(
    claim=CLAIM,
    part=LOWER,
    finding="missing-assumption",
    expected="refuted",
    summary="The lower bound grows without limit as the covariates shrink, yet estimating zero "
    "errs by at most 1.",
    repair="Cap the bound (`lower-bound-repaired`), or assume B ≳ 1.",
    effort=0.2,
)
@big_o(b=spaces.log_real(1e-12, 0.7), n=spaces.log_real(100, 1e4))
def lower_bound_cap(b: float, n: float) -> tuple[float, float]:
    r"""The bound against the better of least squares and the zero estimator, for $d = 8$,
    $s = \sigma = 1$, $\Sigma = b^2 I$, $B = b$ and all weight on one objective. Assumption D.1 does
    not change as $b$ falls."""
    bound = CLAIM.bound("lower", B=b, b=b, sigma=1, s=1, d=8, n=n, N=math.inf)
    return bound, achievable_risk(n, 8, 1, b)


SIZES = {
    "n": spaces.log_real(1, 1e12),
    "s": spaces.integer(1, 1000),
    "d_over_s": spaces.log_real(4, 1e6),
    "noise": spaces.log_real(0.01, 100),
    "b": spaces.log_real(1e-6, 1),
}


@check(
    claim=CLAIM,
    part=LOWER,
    role="repair",
    argument=r"""For $d \ge 4s$ and known covariances, with or without equation 11,
    $$\mathfrak{M}_\lambda \ge \frac18 \max_k \lambda_k \frac{b^2}{B^2}
    \min\left(1, \frac{\sigma}{B}\sqrt{\frac{s\log(d/s)}{n_k}}\right).$$
    Fix every truth but $\beta_k$. The Pareto point is then a known vector plus a matrix times
    $\beta_k$, and that matrix stretches by at least $\lambda_k b^2/B^2$. Split the coordinates into
    $s$ blocks of $q = \lfloor d/s \rfloor$, and give $\beta_k$ one spike of height
    $h \le 1/\sqrt s$ in each, at a uniform place.

    Even when the other blocks are known, the data hold at most $n_k h^2 B^2/(2\sigma^2)$ of
    information on a block's place. Choose the largest $h$ for which this is at most
    $\log(q/2)/3$. By Fano's inequality the place is then missed with probability $p \ge 1/3$, at a
    squared error of at least $h^2/2$. As $\sqrt m \ge m/\sqrt s$ for $m \le s$ misses, the mean
    error is at least $hp\sqrt{s/2}$. Last, $27\log(d/s) \le 64\log(q/2)$.""",
    effort=0.17,
)
@inequality(**SIZES)
def lower_bound_repaired(
    n: float, s: int, d_over_s: float, noise: float, b: float
) -> tuple[Array, Array]:
    r"""An eighth of $\min(1, (\sigma/B)\sqrt{s \log(d/s)/n})$ lies under the bound from Fano's
    inequality, which binds every estimator. That in turn lies under a risk that is achieved."""
    d = math.ceil(d_over_s * s)
    floor = block_fano(n, d, s, noise, b)
    repaired = CONSTANT * repaired_rate(n, d, s, noise, b, b)
    return np.array([repaired, floor]), np.array([floor, achievable_risk(n, d, noise, b)])


@check(claim=CLAIM, part=LOWER, role="control", effort=0.17)
@inequality(**SIZES)
def lower_bound_with_log_d(
    n: float, s: int, d_over_s: float, noise: float, b: float
) -> tuple[float, float]:
    r"""An eighth of the printed bound, even capped at 1, does not lie under Fano's bound."""
    d = math.ceil(d_over_s * s)
    printed = CLAIM.bound("lower", B=b, b=b, sigma=noise, s=s, d=d, n=n)
    return CONSTANT * min(1, printed), block_fano(n, d, s, noise, b)


@check(claim=CLAIM, part=LOWER, role="repair", effort=0.02)
@inequality(places=spaces.real(4, math.inf))
def fano_arithmetic(places: float) -> tuple[float, float]:
    r"""For blocks of $q \ge 4$ places, $27\log(q + 1) \le 64\log(q/2)$. This gives the repaired
    bound its constant $1/8$."""
    return 27 * np.log(places + 1), 64 * np.log(places / 2)


@check(claim=CLAIM, part=LOWER, role="repair", effort=0.05)
@inequality(
    covariances=spaces.stack(3, spaces.covariance(spaces.dimension(1, 3), 0.25, 4)),
    weights=spaces.simplex(3),
)
def lower_bound_transfers(covariances: Array, weights: Array) -> tuple[Array, Array]:
    r"""An error in $\beta_k$ moves the Pareto point by at least $\lambda_k b^2/B^2$ times as
    much, so a bound for one regression carries over. Here $b^2 = 1/4$ and $B^2 = 4$."""
    stretches = np.linalg.svd(influences(covariances, weights), compute_uv=False)
    return weights * 0.25 / 4, stretches[:, -1].astype(float)


@check(
    claim=CLAIM,
    part=LOWER,
    role="sharper",
    finding="loose",
    summary="Once the lower bound is repaired, its factor b²/B³ can be b/B², and no larger.",
    repair="Pack the truths at the scale that suits the covariance, in place of Theorem 2.",
    argument=r"""Let $d \ge 4s$, and fix every truth but $\beta_k$. By Gilbert and Varshamov, there
    are $e^H$ unit $s$-sparse vectors at mutual distances between 1 and 2, with
    $H \gtrsim s\log(d/s)$. Measure them by $\|\Sigma_k^{1/2}\Delta\|$, which is at least $b$ for
    any difference $\Delta$. For $r_j = 2^j b$ and $j \ge 0$, let $M_j$ be the most that lie at
    least $r_j$ apart within one open ball of radius $2r_j$. Open balls of radius $r_j$ about $M_j$
    of the vectors then cover those in such a ball, and for $j = 0$ each holds one vector. So
    $e^H \le \prod_j M_j$, and some $j$ has $\log M_j \ge H/2^{j + 1}$.

    Multiply those $M_j \ge 2$ vectors by $h = \min(1, c\sigma\sqrt{\log(M_j)/n_k}/r_j)$. For a
    small constant $c$, every test then mistakes them with a constant probability, by Fano's
    inequality or, if they are few, Le Cam's. Before the scaling,
    $\|\Sigma_k\Delta\| \ge \|\Sigma_k^{1/2}\Delta\|^2/\|\Delta\| \ge r_j^2/2$. So their Pareto
    points lie $\lambda_k h r_j^2/(2B^2)$ apart, and
    $h r_j^2 \gtrsim \min(b^2, b\sigma\sqrt{H/n_k})$. No larger factor holds for every covariance:
    with $\Sigma_k = b^2 I$ beside $B^2 I$, the lasso attains this one
    (`lower-bound-for-sparse-truths`).""",
    effort=0.2,
)
@big_o(
    n=spaces.log_real(1, 1e24),
    s=_SPARSITY,
    d_over_s=spaces.log_integer(4, 10**12),
    sigma=_NOISE,
    b=_LEAST,
    B_over_b=spaces.log_real(1, 1e4),
)
def sharper_lower_bound(
    n: float, s: int, d_over_s: int, sigma: float, b: float, B_over_b: float
) -> tuple[float, float]:
    r"""The order $(b^2/B^2)\min(1, (\sigma/b)\sqrt{s\log(d/s)/n})$ lies under Fano's bound, for an
    objective with covariance $b^2 I$ and half the weight, beside a known one with $B^2 I$."""
    B, d = B_over_b * b, d_over_s * s
    floor = share_of_the_error(b, B) * block_fano(n, d, s, sigma, b)
    return _sharper(B=B, b=b, sigma=sigma, s=s, d=d, n=n) / 2, floor
