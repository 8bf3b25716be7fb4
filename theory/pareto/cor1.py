"""Corollary 1: the two-stage estimator's error in sparse regression.

`cor1_upper` and `cor1_lower` check the two bounds, `cor1_steps` the proof (D.7), and
`sims.pareto.cor1` runs the estimator.
"""

import math
from functools import partial

import sympy
from sympy import log, sqrt

from lemmalab import Claim, big_o, check, spaces
from theory.pareto.quantiles import printed_penalty

UPPER, LOWER, MATCH = "upper bound", "lower bound", "remark that they match"

B, b, sigma, s, d, n, N = sympy.symbols("B b sigma s d n N", positive=True)
_LASSO, _COVARIANCE = sigma * sqrt(s * log(d) / n), sqrt(d / (n + N))
_SHARPER = B**2 / b**3 * _LASSO + B**3 / b**3 * _COVARIANCE
_UPPER_REGIME = r"Assumption D.1, with $b \le 1 \le \sigma$ and $b \le B$."

CLAIM = Claim(
    id="pareto/cor1",
    title="Corollary 1: rates for several sparse regressions",
    main=True,
    statement=r"""Objective $k$ has $n$ labelled and $N$ unlabelled rows, which may depend on $k$.
Estimate $\beta_k$ by the lasso with penalty $136 B\sigma\sqrt{\log(d)/n}$, and $\Sigma_k$ from all
$n + N$ rows. With probability at least $1 - c_1 K(d^{-3} + e^{-c_2 B^4 d})$, for all weights,
$$\|\hat\vartheta_\lambda - \vartheta_\lambda\|_2 \lesssim \sum_k \lambda_k \bound{error}.$$
With known covariances, every estimator's worst-case mean error is at least of order
$$\max_k \lambda_k \bound{lower}.$$
A remark adds that the two bounds match up to constants once $N \gg dn/\log d$.""",
    bounds={
        "error": B**4 / b**4 * (_LASSO / b**2 + _COVARIANCE),
        "lower": b**2 / B**3 * _LASSO,
        "sharper_error": _SHARPER,
    },
    lower_bounds=("lower",),
    sharper={
        "error": _SHARPER,
        "lower": b**2 / B**2 * sympy.Min(1, sigma / b * sqrt(s * log(d / s) / n)),
    },
    repaired={"lower": b**2 / B**2 * sympy.Min(1, sigma / B * sqrt(s * log(d / s) / n))},
    regimes={
        "error": _UPPER_REGIME,
        "sharper_error": _UPPER_REGIME,
        "lower": r"Assumption D.1, known covariances, $d \ge 4s$ and $b \le 1 \le \sigma$.",
    },
    assumptions=(
        r"Example 1: $s$-sparse truths in the unit ball, $B^2$-sub-Gaussian covariates, "
        r"and $\Sigma_k \succeq b^2 I$. The dimension is $d$, and the noise level is $\sigma$.",
        r"Assumption D.1: $b \lesssim 1 \lesssim \sigma$, $n + N \gtrsim d B^4/b^4$ and "
        r"$n \gtrsim (B^2/b^2) \sigma^2 s \log d$.",
        "For the lower bound, one objective dominates the others as in equation 11. Its proof "
        "twice cites Theorem 1 where Theorem 2 is meant.",
    ),
    uses=(
        "pareto/thm1",
        "pareto/assumptions",
        "pareto/thm2",
        "pareto/eq11",
        "pareto/appendixA#fact 5",
    ),
    part_uses={MATCH: (f"pareto/cor1#{UPPER}", f"pareto/cor1#{LOWER}")},
)

_upper, _lower = partial(CLAIM.as_written, "error"), partial(CLAIM.as_written, "lower")


def waking_size(d: int, s: int, noise: float) -> float:
    """The n at which half the printed penalty falls to 1/sqrt(s), a unit truth's equal entries.

    For smaller n, and covariates N(0, I), the lasso returns zero.
    """
    return s * (printed_penalty(1, d, noise) / 2) ** 2


SIZES = {
    "s": spaces.log_integer(1, 10**6),
    "d_over_s": spaces.log_real(2, 1e12),
    "sigma": spaces.log_real(1, 1e4),
    "spare_labels": spaces.log_real(1, 1e8),
    "spare_rows": spaces.log_real(1, 1e8),
    "b": spaces.real(0.5, 1),
    "B": spaces.real(1, 2),
}


@check(claim=CLAIM, part=MATCH, effort=0.2)
@big_o(**SIZES)
def bounds_match(
    s: int,
    d_over_s: float,
    sigma: float,
    spare_labels: float,
    spare_rows: float,
    b: float,
    B: float,
) -> tuple[float, float]:
    r"""For $N \ge dn/\log d$, the printed upper bound is at most a constant times the printed lower
    one. The constant grows like $B^7/b^8$, so $b$ and $B$ stay near 1 here. This compares two
    formulas: it makes the estimator optimal only where the lower bound is true, as for
    $s \le \sqrt d$. Here $n$ is `spare_labels` times $\sigma^2 s \log d$, and $N$ is `spare_rows`
    times $dn/\log d$."""
    d = d_over_s * s
    n = spare_labels * sigma**2 * s * math.log(d)
    values = {"B": B, "b": b, "sigma": sigma, "s": s, "d": d, "n": n}
    return _upper(**values, N=spare_rows * d * n / math.log(d)), _lower(**values)


@check(claim=CLAIM, part=MATCH, role="control", effort=0.2)
@big_o(d=spaces.log_real(3, 1e12))
def bounds_match_with_few_rows(d: float) -> tuple[float, float]:
    r"""With only $N = n\sqrt d$ unlabelled rows, the upper bound outgrows the lower one."""
    values = {"B": 1, "b": 1, "sigma": 1, "s": 1, "d": d, "n": d}
    return _upper(**values, N=d**1.5), _lower(**values)
