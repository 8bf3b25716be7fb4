"""Corollary 2: the two-stage estimator's error when risk is traded against fairness.

`cor2_steps` checks the algebra of its proof (D.8) and of ours, and `sims.pareto.cor2` runs the
estimator. A variable `spare_...` is a size over the least that its family allows.
"""

import math

import sympy
from sympy import log, sqrt

from lemmalab import Claim, big_o, check, spaces
from theory.pareto import quantiles
from theory.pareto.cor1_lower import block_fano, repaired_rate
from theory.pareto.minimax import least_squares_risk

UPPER, REMARK = "upper bound", "remark on the lower bound"

sigma, s, d, n, N, w = sympy.symbols("sigma s d n N w", positive=True)
_LASSO, _MEAN = sigma * sqrt(s * log(d) / n), sqrt(d / (n + N))
_SHARPER = _LASSO + _MEAN / sqrt(w)
_UPPER_REGIME = r"$n \gtrsim \max(1, \sigma^2)\,s \log d$ and $\|\mu\|_2 \le 1$."

CLAIM = Claim(
    id="pareto/cor2",
    title="Corollary 2: rates for fairness against risk",
    main=True,
    statement=r"""In Example 2, estimate $\beta$ by the lasso with penalty
$136\sigma\sqrt{\log(d)/n}$, and $\mu$ by the mean of $A X$ over all $n + N$ rows. With probability
at least $1 - cd^{-3}$, for every weight $w > 0$ on the risk,
$$\|\hat\vartheta_\lambda - \vartheta_\lambda\|_2 \lesssim \bound{error}.$$
A remark adds that, for known $\mu$, no estimator beats the order $\bound{lower}$.""",
    bounds={"error": _LASSO + _MEAN / w, "lower": _LASSO, "sharper_error": _SHARPER},
    lower_bounds=("lower",),
    sharper={"error": _SHARPER},
    repaired={"lower": sigma * sqrt(s * log(d / s) / n)},
    regimes={
        "error": _UPPER_REGIME,
        "sharper_error": _UPPER_REGIME,
        "lower": r"$\mu = 0$, $d \ge 4s$ and $n \gtrsim \max(1, \sigma^2)\,s \log d$.",
    },
    assumptions=(
        r"$\beta$ is $s$-sparse and lies in the unit ball.",
        r"$n \gtrsim \sigma^2 s \log d$.",
        r"Only the proof says that $\|\mu\|_2 \le 1$.",
        "We read equation 13 without its factor 1/n, a typo that has its own entry.",
    ),
    uses=(
        "pareto/thm1",
        "pareto/assumptions",
        "pareto/cor1#upper bound",
        "pareto/lemmaB1",
        "pareto/appendixA#fact 5",
        "pareto/eq13",
    ),
    part_uses={REMARK: ("pareto/cor1#lower bound",)},
)

LIPSCHITZ = 3 * math.sqrt(3) / 8

Instance = tuple[float, dict[str, float]]
"""A high quantile of the error, and the bound's variables."""


def sharper_bound(
    beta_error: float, mean_error: float, beta_norm: float, risk_weight: float
) -> float:
    """A bound on the error for any estimates. It is attained at |group_mean|^2 = risk_weight/3."""
    factor = LIPSCHITZ * (1 - risk_weight) / math.sqrt(risk_weight)
    return beta_error + factor * beta_norm * mean_error


def equal_groups(
    s: int, d_over_s: float, spare_labels: float, sigma: float, w: float = 1
) -> Instance:
    """The group mean is zero and known, so the error is the lasso's."""
    d = d_over_s * s
    n = spare_labels * quantiles.labels_to_keep_signs(d, s, max(1, sigma))
    sizes = {"sigma": sigma, "s": s, "d": d, "n": n, "N": math.inf, "w": w}
    return quantiles.isotropic_lasso_error(n, d, s, sigma), sizes


def no_noise(d: float, spare_labels: float, N: float, w: float) -> Instance:
    """As the noise vanishes the lasso finds a 1-sparse truth, and only the group mean errs."""
    n = spare_labels * 20 * math.log(d)
    error = min(1 - w, sharper_bound(0, quantiles.mean_error(n + N, d), 1, w))
    return error, {"sigma": 0, "s": 1, "d": d, "n": n, "N": N, "w": w}


_SPARSITY, _SPARE = spaces.log_integer(1, 10**6), spaces.log_real(1, 1e8)
_NOISE, _WEIGHT = spaces.log_real(1e-4, 1e4), spaces.log_real(1e-8, 1)
_EQUAL_GROUPS = big_o(
    s=_SPARSITY, d_over_s=spaces.log_real(2, 1e40), spare_labels=_SPARE, sigma=_NOISE, w=_WEIGHT
)
_NO_NOISE = big_o(
    d=spaces.log_real(2, 1e8),
    spare_labels=spaces.log_real(1, 1e30),
    N=spaces.log_real(1, 1e30),
    w=_WEIGHT,
)


@check(claim=CLAIM, part=UPPER, covers="case", effort=0.2)
@_EQUAL_GROUPS
def lasso_term(
    s: int, d_over_s: float, spare_labels: float, sigma: float, w: float
) -> tuple[float, float]:
    r"""The error that the printed estimator exceeds with probability at most $4d^{-3}$, in closed
    form, against the bound. Here $\mu = 0$ is known, and $n$ is `spare_labels` times
    $136^2 \max(1, \sigma^2)\,s \log d$."""
    error, sizes = equal_groups(s, d_over_s, spare_labels, sigma, w)
    return error, CLAIM.bound("error", **sizes)


@check(claim=CLAIM, part=UPPER, covers="case", effort=0.2)
@_NO_NOISE
def group_mean_term(d: float, spare_labels: float, N: float, w: float) -> tuple[float, float]:
    r"""The error that is exceeded with probability at most $d^{-3}$, at the worst $\mu$, against
    the bound. The noise vanishes, and $n$ is `spare_labels` times $20 \log d$, so only the estimate
    of $\mu$ errs."""
    error, sizes = no_noise(d, spare_labels, N, w)
    return error, CLAIM.bound("error", **sizes)


@check(claim=CLAIM, part=UPPER, role="control", effort=0.2)
@_NO_NOISE
def free_of_the_weight(d: float, spare_labels: float, N: float, w: float) -> tuple[float, float]:
    """Without any power of the risk's weight, the bound misses the error from the group mean."""
    error, sizes = no_noise(d, spare_labels, N, w)
    return error, CLAIM.bound("error", **sizes | {"w": 1})


@check(claim=CLAIM, part=UPPER, role="sharper", effort=0.2)
@_EQUAL_GROUPS
def sharper_lasso_term(
    s: int, d_over_s: float, spare_labels: float, sigma: float, w: float
) -> tuple[float, float]:
    r"""With $\mu = 0$ known, a high quantile of the error has the order
    $\sigma\sqrt{s \log(d)/n}$ of the sharper bound's first term."""
    error, sizes = equal_groups(s, d_over_s, spare_labels, sigma, w)
    return error, CLAIM.bound("sharper_error", **sizes)


@check(claim=CLAIM, part=UPPER, role="sharper", effort=0.2)
@_NO_NOISE
def sharper_group_mean_term(
    d: float, spare_labels: float, N: float, w: float
) -> tuple[float, float]:
    r"""Without noise and at the worst $\mu$, a high quantile of the error has the order
    $\sqrt{d/(w(n + N))}$ of the sharper bound's second term. The quantile is derived from
    `root-of-risk-weight`, so it is no second witness to that; `worst-group-mean` is."""
    error, sizes = no_noise(d, spare_labels, N, w)
    return error, CLAIM.bound("sharper_error", **sizes)


@check(claim=CLAIM, part=REMARK, covers="case", effort=0.2)
@big_o(s=_SPARSITY, spare_columns=spaces.log_real(1, 1e40), spare_labels=_SPARE, sigma=_NOISE)
def remark_for_sparse_truths(
    s: int, spare_columns: float, spare_labels: float, sigma: float
) -> tuple[float, float]:
    r"""For $d \ge 4s^2$ and $\mu = 0$, the lasso does not beat the remark's order. The truth has
    large entries, which is the lasso's worst case. Here $d$ is `spare_columns` times $4s^2$, and
    $n$ is `spare_labels` times $136^2 \max(1, \sigma^2)\,s \log d$."""
    risk, sizes = equal_groups(s, spare_columns * 4 * s, spare_labels, sigma)
    return CLAIM.bound("lower", **sizes), risk


_DENSE = {"s": spaces.log_integer(1, 10**12), "spare_labels": _SPARE, "sigma": _NOISE}


@check(
    claim=CLAIM,
    part=REMARK,
    finding="false",
    expected="refuted",
    summary="The remark inherits the logarithm of Corollary 1's lower bound, so it fails when s is "
    "proportional to d.",
    repair="Write log(d/s), for d ≥ 4s (`lower-bound-remark-repaired`). For s ≤ √d nothing "
    "changes.",
    effort=0.2,
)
@big_o(**_DENSE)
def lower_bound_remark(s: int, spare_labels: float, sigma: float) -> tuple[float, float]:
    r"""The remark's order against the exact risk of least squares, for $d = 4s$ and $\mu = 0$,
    where every Pareto point is $\beta$. There are `spare_labels` times
    $100 \max(1, \sigma^2)\,s \log d$ rows."""
    d = 4 * s
    n = spare_labels * 100 * max(1, sigma**2) * s * math.log(d)
    bound = CLAIM.bound("lower", sigma=sigma, s=s, d=d, n=n, N=math.inf, w=1)
    return bound, least_squares_risk(d, n, sigma, 1)


@check(claim=CLAIM, part=REMARK, role="repair", effort=0.2)
@big_o(**_DENSE, d_over_s=spaces.log_integer(4, 10**12))
def lower_bound_remark_repaired(
    s: int, spare_labels: float, sigma: float, d_over_s: int
) -> tuple[float, float]:
    r"""For $\mu = 0$ and $d \ge 4s$, the order $\sigma\sqrt{s \log(d/s)/n}$ lies under the bound
    from Fano's inequality, which binds every estimator."""
    d = d_over_s * s
    n = spare_labels * sigma**2 * s * math.log(d)
    return repaired_rate(n, d, s, sigma, 1, 1), block_fano(n, d, s, sigma, 1)
