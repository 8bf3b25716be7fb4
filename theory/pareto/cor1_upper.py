"""Corollary 1's upper bound, on one family that is worst for each term, and its sharper form.

A variable `spare_...` is a size over the least that its family allows. The families meet Assumption
D.1. An objective that is called known is the limit of one with ever more rows.
"""

import math

import numpy as np

from lemmalab import big_o, check, inequality, spaces
from theory.arrays import Array
from theory.estimators.stage_two import pareto_points
from theory.pareto import quantiles
from theory.pareto.cor1 import CLAIM, UPPER

Instance = tuple[float, dict[str, float]]
"""A high quantile of the error over the deciding objective's weight, and that objective's sizes."""


def leaking_lasso(
    s: int, spare_columns: float, spare_labels: float, sigma: float, b: float, B_over_b: float
) -> Instance:
    """One lasso's bias leaks into a direction of large variance, which stage 2 then magnifies.

    That objective has the weight b^2/(2B^2), and the covariance b^2 I + (B^2 - b^2) vv', known. The
    unit v has the component b/B along the truth, and the rest spread over s B^2/b^2 other
    coordinates. The second objective is known, with the covariance b^2 I.
    """
    B, weight = B_over_b * b, 1 / (2 * B_over_b**2)
    d = spare_columns * (s + math.ceil(s * B_over_b**2))
    n = spare_labels * quantiles.labels_to_keep_signs(d, s, sigma, b, B)
    penalty, variance = quantiles.printed_penalty(n, d, sigma, B), b**2 * (2 - B_over_b**-2)
    along, across = quantiles.lasso_error(n, d, s, sigma, penalty, variance, b**2)
    gain = B**2 / (b**2 + weight * (B**2 - b**2))
    error = math.hypot(along * math.sqrt(1 + (gain**2 - 1) / B_over_b**2), across)
    return error, {"B": B, "b": b, "sigma": sigma, "s": s, "d": d, "n": n, "N": math.inf}


def distant_point(
    d: float, spare_rows: float, rows_per_label: float, b: float, B_over_b: float
) -> Instance:
    """Two known objectives put the Pareto point B/b away, where a third's covariance errs most.

    The two have the truths (+-e1 + e2)/sqrt(2) and the covariances b^2 I + (B^2 - b^2) vv', where v
    leans from +-e1 towards e2 by b/(B sqrt(2)). The third has the weight b^2/(2B^2), the covariance
    B^2 I and the truth zero, which its lasso finds.
    """
    B, weight = B_over_b * b, 1 / (2 * B_over_b**2)
    rows = spare_rows * 100 * d * B_over_b**4
    n = max(rows / rows_per_label, 200 * B_over_b**2 * math.log(d))
    sine, cosine = math.sqrt(weight), math.sqrt(1 - weight)
    pull = (1 - weight) * (b**2 + (B**2 - b**2) * sine * (sine + cosine)) / math.sqrt(2)
    length = pull / ((1 - weight) * (b**2 + (B**2 - b**2) * sine**2) + weight * B**2)
    error = B**2 * length * quantiles.covariance_error(rows, d) / ((1 - weight) * b**2)
    return error, {"B": B, "b": b, "sigma": 1, "s": 2, "d": d, "n": n, "N": rows - n}


SCALES = {"b": spaces.log_real(1e-4, 1), "B_over_b": spaces.log_real(1, 1e4)}
_LEAKING = big_o(
    s=spaces.log_integer(1, 10**6),
    spare_columns=spaces.log_real(1, 1e40),
    spare_labels=spaces.log_real(1, 1e8),
    sigma=spaces.log_real(1, 1e4),
    **SCALES,
)
_DISTANT = big_o(
    d=spaces.log_real(3, 1e40),
    spare_rows=spaces.log_real(1, 1e8),
    rows_per_label=spaces.log_real(1, 1e8),
    **SCALES,
)


@check(claim=CLAIM, part=UPPER, effort=0.2)
@_LEAKING
def lasso_term(
    s: int, spare_columns: float, spare_labels: float, sigma: float, b: float, B_over_b: float
) -> tuple[float, float]:
    r"""The error that the printed estimator exceeds with probability at most $4d^{-3}$, in closed
    form, against the bound. The covariances are known, and as bad for the lasso's term as $b$ and
    $B$ allow. Here $d$ is `spare_columns` times $s(1 + B^2/b^2)$, and $n$ is `spare_labels` times
    the size from which the lasso keeps every sign."""
    error, sizes = leaking_lasso(s, spare_columns, spare_labels, sigma, b, B_over_b)
    return error, CLAIM.bound("error", **sizes)


@check(claim=CLAIM, part=UPPER, effort=0.2)
@_DISTANT
def covariance_term(
    d: float, spare_rows: float, rows_per_label: float, b: float, B_over_b: float
) -> tuple[float, float]:
    r"""The error that the printed estimator exceeds with probability at most $4d^{-3}$, in closed
    form, against the bound. Of three objectives only one is short of rows, and only its covariance
    is in error. It has `spare_rows` times $100\,dB^4/b^4$ rows."""
    error, sizes = distant_point(d, spare_rows, rows_per_label, b, B_over_b)
    return error, CLAIM.bound("error", **sizes)


@check(claim=CLAIM, part=UPPER, role="control", effort=0.2)
@_DISTANT
def squares_of_the_condition_number(
    d: float, spare_rows: float, rows_per_label: float, b: float, B_over_b: float
) -> tuple[float, float]:
    r"""With $B^2/b^2$ in place of $B^4/b^4$, the bound misses the error in one covariance."""
    error, sizes = distant_point(d, spare_rows, rows_per_label, b, B_over_b)
    return error, CLAIM.bound("error", **sizes) / B_over_b**2


@check(
    claim=CLAIM,
    part=UPPER,
    role="sharper",
    finding="loose",
    summary="The factors B⁴/b⁶ and B⁴/b⁴ of the two terms can be B²/b³ and B³/b³, and no smaller.",
    repair="Expand the error directly, in place of Theorem 1 (`expansion`).",
    argument=r"""Write $D_k = \hat\beta_k - \beta_k$. The two optimality conditions give
    $$\sum_k \lambda_k \hat\Sigma_k (\hat\vartheta - \vartheta) = \sum_k \lambda_k \left(
    \hat\Sigma_k D_k + (\hat\Sigma_k - \Sigma_k)(\beta_k - \vartheta) \right).$$
    On the proof's event $E_1$, $\Sigma_k/2 \preceq \hat\Sigma_k \preceq 2\Sigma_k$. So the matrix
    on the left is at least $b^2/2$, and $\|\hat\Sigma_k D_k\| \le 2B\|\Sigma_k^{1/2} D_k\|$. By
    Jensen's inequality $\vartheta^\top \sum_k \lambda_k \Sigma_k \vartheta \le B^2$, so
    $\|\beta_k - \vartheta\| \le 1 + B/b$.

    The rest is cited. Under the restricted eigenvalue condition that the printed proof needs too,
    the lasso has $\|\Sigma_k^{1/2} D_k\| \lesssim (B\sigma/b)\sqrt{s \log(d)/n}$. On $E_1$,
    $\|\hat\Sigma_k - \Sigma_k\| \lesssim B^2\sqrt{d/(n + N)}$. For $b \le 1$ the resulting factors
    are below the printed ones, so this also repairs the event $E_2$.""",
    effort=0.2,
)
@_LEAKING
def sharper_lasso_term(
    s: int, spare_columns: float, spare_labels: float, sigma: float, b: float, B_over_b: float
) -> tuple[float, float]:
    r"""Where the lasso's term is worst, a high quantile of the error has the order
    $(B^2\sigma/b^3)\sqrt{s \log(d)/n}$ times the objective's weight. The variables are those of
    `lasso-term`."""
    error, sizes = leaking_lasso(s, spare_columns, spare_labels, sigma, b, B_over_b)
    return error, CLAIM.bound("sharper_error", **sizes)


@check(claim=CLAIM, part=UPPER, role="sharper", effort=0.2)
@_DISTANT
def sharper_covariance_term(
    d: float, spare_rows: float, rows_per_label: float, b: float, B_over_b: float
) -> tuple[float, float]:
    r"""Where the covariances' term is worst, a high quantile of the error has the order
    $(B^3/b^3)\sqrt{d/(n + N)}$ times the objective's weight. The variables are those of
    `covariance-term`."""
    error, sizes = distant_point(d, spare_rows, rows_per_label, b, B_over_b)
    return error, CLAIM.bound("sharper_error", **sizes)


def expansion_bound(
    prediction_errors: Array, covariance_errors: Array, weights: Array, b: float, B: float
) -> float:
    """A bound on the error, if each estimated covariance is within a factor 2 of the true one."""
    terms = 2 * B * prediction_errors + (1 + B / b) * covariance_errors
    return float(2 / b**2 * weights @ terms)


_D, _LOW, _HIGH = spaces.dimension(1, 3), 0.8, 1.0
ESTIMATES = {
    "covariances": spaces.stack(2, spaces.covariance(_D, _LOW**2, _HIGH**2)),
    "distortions": spaces.stack(2, spaces.covariance(_D, 0.5, 2)),
    "betas": spaces.stack(2, spaces.ball(_D)),
    "weights": spaces.simplex(2),
}


@check(claim=CLAIM, part=UPPER, role="repair", effort=0.05)
@inequality(**ESTIMATES, errors=spaces.stack(2, spaces.ball(_D)))
def expansion(
    covariances: Array, distortions: Array, betas: Array, weights: Array, errors: Array
) -> tuple[float, float]:
    r"""If each $\hat\Sigma_k$ is within a factor 2 of $\Sigma_k$, the error is at most $2/b^2$
    times the weighted mean of $2B\|\Sigma_k^{1/2}(\hat\beta_k - \beta_k)\| + (1 + B/b)
    \|\hat\Sigma_k - \Sigma_k\|$. Here $b = 0.8$ and $B = 1$."""
    roots = np.linalg.cholesky(covariances)
    estimated = roots @ distortions @ roots.mT
    point = pareto_points(covariances, betas, weights[None])
    estimate = pareto_points(estimated, betas + errors, weights[None])
    predictions = np.linalg.norm(errors[:, None] @ roots, axis=(1, 2))
    spectral = np.abs(np.linalg.eigvalsh(estimated - covariances)).max(axis=1)
    bound = expansion_bound(predictions, spectral, weights, _LOW, _HIGH)
    return float(np.linalg.norm(estimate - point)), bound


@check(claim=CLAIM, part=UPPER, role="control", effort=0.05)
@inequality(**ESTIMATES)
def expansion_without_covariance_error(
    covariances: Array, distortions: Array, betas: Array, weights: Array
) -> tuple[float, float]:
    """Without its term for the covariances, the bound says that known truths leave no error."""
    error, _ = expansion(covariances, distortions, betas, weights, 0 * betas)
    return error, expansion_bound(np.zeros(2), np.zeros(2), weights, _LOW, _HIGH)


_POSITIVE = spaces.real(0, math.inf)


@check(
    claim=CLAIM,
    part=UPPER,
    role="repair",
    covers="case",
    requires={"b is at most B": lambda b, B: b <= B},
    effort=0.03,
)
@inequality(b=spaces.real(0, 1), B=_POSITIVE, lasso=_POSITIVE, covariance=_POSITIVE)
def sharper_implies_printed(
    b: float, B: float, lasso: float, covariance: float
) -> tuple[float, float]:
    r"""For $b \le \min(1, B)$, the factors $B^2/b^3$ and $B^3/b^3$ are at most the printed
    $B^4/b^6$ and $B^4/b^4$. Both sides are multiplied by $b^6/B^2$."""
    return b**3 * (lasso + B * covariance), B**2 * (lasso + b**2 * covariance)
