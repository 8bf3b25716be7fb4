"""High quantiles of stage 1's errors on Gaussian covariates, in closed form at any size.

Each error is a monotone function of a few normal and chi-square variables. With each of those at
its 1/d^3 tail, the result is exceeded with probability at most 4/d^3. It is also within a small
factor of the median, so a bound that fails for it fails for most samples. The tests compare both
facts with the estimators themselves.

Closed forms are needed because some wrong powers of b show only once d is far above 1/b^4.
"""

import math


def printed_penalty(n: float, d: float, noise: float, B: float = 1) -> float:
    return 136 * B * noise * math.sqrt(math.log(d) / n)


def labels_to_keep_signs(d: float, s: float, noise: float, b: float = 1, B: float = 1) -> float:
    """The n at which the printed penalty shrinks entries of size 1/sqrt(s) by at most half."""
    return s * (printed_penalty(1, d, noise, B) / b**2) ** 2


def chi_square_range(degrees: float, d: float) -> tuple[float, float]:
    """How far a chi-square falls below its mean, and rises above it, each but for a chance 1/d^3.

    These are Laurent and Massart's bounds.
    """
    tail = 3 * math.log(d)
    return 2 * math.sqrt(degrees * tail), 2 * math.sqrt(degrees * tail) + 2 * tail


def lasso_error(
    n: float, d: float, s: float, noise: float, penalty: float, along: float, across: float
) -> tuple[float, float]:
    """The lasso's error along a unit truth with s equal entries, and across it.

    On the support, the covariates have the variance `along` in the truth's direction and `across`
    in all others. The lasso must find the support and the signs. With the printed penalty and
    `labels_to_keep_signs`, that fails only if some normal variable exceeds 30 sqrt(log d). The
    lasso is then least squares with a constant pull towards zero, whose law is explicit.
    """
    residual = n - s + 1 - chi_square_range(n - s + 1, d)[0]
    pull = n * penalty / 2 * math.sqrt(s / along)
    first = (pull + noise * math.sqrt(6 * math.log(d) * residual)) / residual
    spread = s - 1 + chi_square_range(s - 1, d)[1] if s > 1 else 0
    return first / math.sqrt(along), math.sqrt((noise**2 + first**2) * spread / residual / across)


def isotropic_lasso_error(n: float, d: float, s: float, noise: float, b: float = 1) -> float:
    """The length of the lasso's error, for the covariance b^2 I and the printed penalty."""
    return math.hypot(*lasso_error(n, d, s, noise, printed_penalty(n, d, noise, b), b**2, b**2))


def covariance_error(rows: float, d: float) -> float:
    """The length of (sample covariance - I) u, for rows N(0, I) and a fixed unit vector u."""
    rise = chi_square_range(rows, d)[1] / rows
    return math.sqrt(rise**2 + (1 + rise) * (d - 1 + chi_square_range(d - 1, d)[1]) / rows)


def mean_error(rows: float, d: float) -> float:
    """The length of the mean of rows N(0, I)."""
    return math.sqrt((d + chi_square_range(d, d)[1]) / rows)
