"""Proposition 3: on Example 3, the two-stage estimator has the rate log(d)/n (D.3)."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import sympy
from flint import arb
from scipy import special

from lemmalab import (
    Claim,
    Sides,
    check,
    identity,
    inequality,
    precision,
    probability,
    spaces,
    witness,
)
from theory.arrays import Array
from theory.estimators import lasso_gram
from theory.estimators.stage_two import pareto_points
from theory.pareto.cor1_steps import noise_event_fails

sigma, gamma, d, n = sympy.symbols("sigma gamma d n", positive=True)
_RATE = sigma**2 * sympy.log(d) / n

CLAIM = Claim(
    id="pareto/prop3",
    title="Proposition 3: two stages reach the lasso's rate",
    main=True,
    statement=r"""In Example 3, estimate each $\beta_k$ by the lasso with penalty
$6\gamma\sigma\sqrt{2\log(d)/n}$, and take the Pareto point of the estimates. With probability at
least $1 - \bound{failure}$,
$$\|\hat\vartheta_\lambda - \vartheta_\lambda\|_2^2 \le \bound{error}.$$
The constant is the proof's; the statement leaves it unnamed.""",
    bounds={"error": 2592 * gamma**7 * _RATE, "failure": 4 / d**4},
    sharper={"error": 72 * gamma**4 * _RATE, "failure": 4 / d**8},
    assumptions=(
        r"The truths are 1-sparse, and $I/\gamma \preceq X_k'X_k/n \preceq \gamma I$.",
        "The probability is for each fixed pair of designs.",
    ),
    uses=("pareto/appendixA#fact 5",),
)

printed_bound = partial(CLAIM.as_written, "error")
sharper_bound = partial(CLAIM.sharper_bound, "error")
sharper_failure = partial(CLAIM.sharper_bound, "failure")


def penalty(n: float, d: float, noise: float, gamma: float) -> float:
    return 6 * gamma * noise * math.sqrt(2 * math.log(d) / n)


def log_failure_bound(d: int, gamma: float, share: float) -> float:
    """The log of a union bound, with exact tails, on |X_k'noise/n|_inf > share * penalty.

    It covers both objectives and every design in the class.
    """
    threshold = share * penalty(1, d, 1, gamma) / math.sqrt(gamma)
    return math.log(4 * d) + float(special.log_ndtr(-threshold))


def squared_error(
    covariances: Array, betas: Array, noise_terms: Array, weights: Array, size: float
) -> float:
    """The two-stage estimator's, when X_k'noise/n = noise_terms[k] and the penalty is `size`."""
    estimates = [
        lasso_gram(gram, gram @ beta + term, size, check_gram=False).solution()
        for gram, beta, term in zip(covariances, betas, noise_terms, strict=True)
    ]
    return float(np.sum(pareto_points(covariances, estimates - betas, weights[None]) ** 2))


@check(claim=CLAIM, covers="case", effort=0.05)
@inequality(
    d=spaces.log_real(2, 1e36),
    n_over_d=spaces.log_real(1, 1e6),
    sigma=spaces.log_real(1e-6, 1e6),
    gamma=spaces.log_real(1.01, 100),
)
def exact_quantile(d: float, n_over_d: float, sigma: float, gamma: float) -> tuple[float, float]:
    r"""The squared error that is exceeded with the stated probability, against the bound. The
    design is $X^\top X/n = I/\gamma$, the truth is large and has all the weight. Only its own
    coordinate is counted, whose error is exactly normal."""
    values = {"sigma": sigma, "gamma": gamma, "d": d, "n": n_over_d * d}
    deviations = -special.ndtri(np.clip(CLAIM.bound("failure", **values), 1e-300, 0.5))
    bias = gamma * penalty(values["n"], d, sigma, gamma) / 2
    error = bias + deviations * sigma * math.sqrt(gamma / values["n"])
    return error**2, CLAIM.bound("error", **values)


_D, GAMMA, ROWS = spaces.dimension(2, 3), 1.5, 400
DESIGNS = spaces.stack(2, spaces.covariance(_D, 1 / GAMMA, GAMMA))
ON_THE_EVENT = {
    "covariances": DESIGNS,
    "spikes": spaces.vector(2, -3, 3),
    "noise_shares": spaces.matrix(2, _D, -0.5, 0.5),
    "weights": spaces.simplex(2),
}


@check(
    claim=CLAIM,
    role="sharper",
    finding="loose",
    summary="The bound 2592γ⁷ can be 72γ⁴, with the probability 1 - 4/d⁸. No smaller power of γ "
    "will do.",
    repair="Argue from the lasso's optimality conditions, and use Jensen's inequality.",
    argument=r"""Let $\alpha$ be the penalty, and suppose $\|X_k^\top\xi\|_\infty/n \le \alpha/2$.
    For $D = \hat\beta_k - \beta_k$, the optimality conditions give
    $\Sigma_k D = X_k^\top\xi/n - \alpha z/2$, with $z$ a subgradient of the $\ell_1$ norm. Off the
    truth's one coordinate $j$, the terms of $E_k = D^\top\Sigma_k D$ are not positive. So
    $E_k \le \alpha|D_j| \le \alpha\sqrt{\gamma E_k}$, and $E_k \le \gamma\alpha^2$.

    By Jensen's inequality the squared error is at most $\gamma\sum_k \lambda_k E_k \le
    \gamma^2\alpha^2 = 72\gamma^4\sigma^2\log(d)/n$. Each of the $2d$ noise coordinates has variance
    at most $\gamma\sigma^2/n$, so exceeds $\alpha/2$ with probability at most $2d^{-9\gamma}$.""",
    effort=0.05,
)
@inequality(**ON_THE_EVENT)
def seventy_two(covariances: Array, spikes: Array, noise_shares: Array, weights: Array) -> Sides:
    r"""For every noise with $\|X_k'\xi\|_\infty/n$ at most half the penalty, the squared error is
    at most $72\gamma^4\sigma^2\log(d)/n$. Here $\gamma = 3/2$."""
    d = covariances.shape[1]
    size, betas = penalty(ROWS, d, 1, GAMMA), spikes[:, None] * np.eye(2, d)
    error = squared_error(covariances, betas, size * noise_shares, weights, size)
    return Sides(error, sharper_bound(sigma=1, gamma=GAMMA, d=d, n=ROWS), trivial=error == 0)


@check(claim=CLAIM, role="control", effort=0.05)
@inequality(**ON_THE_EVENT)
def half_of_seventy_two(
    covariances: Array, spikes: Array, noise_shares: Array, weights: Array
) -> tuple[float, float]:
    r"""Noise within half the penalty can push the squared error above
    $36\gamma^4\sigma^2\log(d)/n$."""
    sides = seventy_two(covariances, spikes, noise_shares, weights)
    return sides.lhs, sides.rhs / 2


_POSITIVE = spaces.real(0, math.inf)


@check(claim=CLAIM, role="sharper", effort=0.02)
@inequality(
    estimate=spaces.real(-math.inf, math.inf), noise_share=spaces.real(-1, 1), alpha=_POSITIVE
)
def off_the_support(estimate: float, noise_share: float, alpha: float) -> tuple[float, float]:
    r"""Where the truth is zero, and the noise is `noise_share` times half the penalty $\alpha$, a
    coordinate of the lasso gains no more from the noise than it pays in penalty."""
    return estimate * noise_share * alpha / 2, abs(estimate) * alpha / 2


@check(claim=CLAIM, role="sharper", effort=0.03)
@inequality(miss=_POSITIVE, alpha=_POSITIVE, gamma=spaces.real(1, math.inf))
def prediction_error(miss: float, alpha: float, gamma: float) -> tuple[float, float]:
    r"""Let `miss` be the lasso's error on the support. Its squared prediction error $E$ is at most
    $\alpha$ times `miss`, and at least `miss` squared over $\gamma$. Twice the first fact, less the
    second, bounds $E$ by the left side. So $E \le \gamma\alpha^2$, in every dimension."""
    return 2 * alpha * miss - miss**2 / gamma, gamma * alpha**2


TAILS = {"d": spaces.integer(2, 10**6), "gamma": spaces.log_real(1, 10)}


@check(claim=CLAIM, role="repair", effort=0.033)
@inequality(**TAILS)
def half_penalty_event(d: int, gamma: float) -> tuple[float, float]:
    r"""By exact Gaussian tails, $\|X_k^\top\xi\|_\infty/n$ exceeds half the penalty with
    probability at most $4d^{-8}$, for every pair of designs. Both sides are logarithms."""
    return log_failure_bound(d, gamma, 1 / 2), math.log(sharper_failure(d=d))


@check(claim=CLAIM, role="control", effort=0.033)
@inequality(**TAILS)
def third_penalty_event(d: int, gamma: float) -> tuple[float, float]:
    r"""Exact Gaussian tails do not keep the noise under a third of the penalty with probability
    $1 - 4d^{-4}$."""
    return log_failure_bound(d, gamma, 1 / 3), math.log(4) - 4 * math.log(d)


@check(
    claim=CLAIM,
    role="step",
    finding="step",
    expected="refuted",
    summary="For this scaling of the loss, the cited lasso theorem needs noise below a quarter of "
    "the penalty, which fails too often.",
    repair="Half the penalty suffices, by the optimality conditions (`half-penalty-event`).",
)
@probability(at_most=2 / 10**4)
def quarter_penalty_event() -> arb:
    r"""The cited theorem is for the loss $\|y - X\beta\|^2/(2n)$, so it needs
    $\|X'\xi\|_\infty/n \le \alpha/4$. This is the exact chance of the opposite, for orthogonal
    columns, $d = 10$ and $\gamma = 1.01$. The proof allows $2d^{-4}$."""
    with precision():
        gamma = arb(101) / 100
        return noise_event_fails(6 * gamma * (2 * arb(10).log()).sqrt() / 4, 10)


@check(
    claim=CLAIM,
    role="step",
    finding="step",
    expected="refuted",
    summary="The second inequality of (18) bounds a squared norm by γ where it needs γ².",
    repair="Jensen's inequality reaches the end of (18) all the same (`end-of-18`).",
)
@witness(gamma=Fraction(2))
def middle_of_18(gamma: Fraction) -> tuple[Fraction, Fraction]:
    r"""The two sides of the second inequality in (18), for $\Sigma_k = I/\gamma$, equal weights,
    and the error $e_1$ in both truths."""
    weights, variances = np.array([Fraction(1, 2)] * 2), np.array([1 / gamma] * 2)
    errors = np.array([Fraction(1)] * 2)
    pull = weights @ (variances * errors)
    return (pull / (weights @ variances)) ** 2, gamma * (weights @ (variances * abs(errors))) ** 2


@check(claim=CLAIM, role="repair", effort=0.05)
@inequality(covariances=DESIGNS, errors=spaces.stack(2, spaces.ball(_D)), weights=spaces.simplex(2))
def end_of_18(covariances: Array, errors: Array, weights: Array) -> tuple[float, float]:
    r"""The squared error is at most $\gamma^2 \sum_k \lambda_k \|\hat\beta_k - \beta_k\|^2$,
    which is less than the last line of (18)."""
    shift = pareto_points(covariances, errors, weights[None])
    return float(np.sum(shift**2)), GAMMA**2 * weights @ np.sum(errors**2, axis=1)


@check(
    claim=CLAIM,
    role="step",
    finding="typo",
    expected="refuted",
    summary="The proof's last display equates 2592 with an expression worth 5184.",
    repair="Keep 2592, which is what (18) gives.",
)
@witness(gamma=Fraction(2))
def last_display(gamma: Fraction) -> tuple[Fraction, Fraction]:
    r"""$2\gamma^3 (36\gamma^2\sqrt2)^2$ against $2592\gamma^7$, in units of
    $\sigma^2\log(d)/n$."""
    return 2 * gamma**3 * (36 * gamma**2) ** 2 * 2, 2592 * gamma**7


@check(claim=CLAIM, role="step", effort=0.017)
@identity(gamma=spaces.real(1, 10), d=spaces.integer(2, 1000))
def constant_2592(gamma: float, d: int) -> tuple[float, float]:
    r"""Putting the lasso's bound $3\gamma\alpha$ into the end of (18) does give 2592."""
    lasso_bound = 3 * gamma * penalty(ROWS, d, 1, gamma)
    return 2 * gamma**3 * 2 * lasso_bound**2, printed_bound(sigma=1, gamma=gamma, d=d, n=ROWS)
