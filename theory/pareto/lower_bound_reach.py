"""The corollaries' lower bounds beyond isotropic designs: any covariance, and any group mean."""

import math
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr

from lemmalab import check, inequality, spaces
from theory.arrays import Array
from theory.pareto import cor1, cor2, fairness
from theory.pareto.minimax import influences

_sharper = partial(cor1.CLAIM.sharper_bound, "lower")


def two_point_risk(covariances: Array, weights: Array, n: float) -> float:
    """A mean error that binds every estimator, from the first truths +-h e_j at unit noise.

    The best test between the two errs with probability Phi(-h |X e_j|). That is convex in
    |X e_j|^2, so for random rows it is on average at least its value at n Sigma_jj.
    """
    deviations = np.sqrt(n * covariances[0].diagonal())
    heights = np.minimum(1, 1 / deviations)
    stretches = np.linalg.norm(influences(covariances, weights)[0], axis=0)
    return float(np.max(2 * heights * stretches * ndtr(-heights * deviations)))


COVARIANCES: dict[str, Any] = {
    "shapes": spaces.stack(2, spaces.covariance(4, 0, 1)),
    "spreads": spaces.stack(2, spaces.log_real(1e-3, 1e3)),
    "b": spaces.log_real(1e-3, 1),
    "n": spaces.log_real(1, 1e12),
    "weight": spaces.real(0.01, 1),
}


def _sides(
    constant: float, shapes: Array, spreads: Array, b: float, n: float, weight: float
) -> tuple[float, float]:
    covariances = b**2 * (np.eye(4) + spreads[:, None, None] * shapes)
    spectra = np.sqrt(np.linalg.eigvalsh(covariances))
    order = _sharper(B=spectra.max(), b=spectra.min(), sigma=1, s=1, d=4, n=n)
    return constant * weight * order, two_point_risk(covariances, np.array([weight, 1 - weight]), n)


@check(claim=cor1.CLAIM, part=cor1.LOWER, role="sharper", covers="case", effort=0.05)
@inequality(**COVARIANCES)
def sharper_lower_bound_for_any_covariance(**model: Any) -> tuple[float, float]:
    r"""A quarter of $\lambda_1(b^2/B^2)\min(1, (\sigma/b)\sqrt{s\log(d/s)/n})$ lies under Le Cam's
    bound, which binds every estimator, for any two covariances with $d = 4$ and $s = 1$."""
    return _sides(1 / 4, **model)


@check(claim=cor1.CLAIM, part=cor1.LOWER, role="control", effort=0.05)
@inequality(**COVARIANCES)
def half_the_sharper_lower_bound(**model: Any) -> tuple[float, float]:
    """Half of the sharper order does not lie under Le Cam's bound."""
    return _sides(1 / 2, **model)


GROUPS: dict[str, Any] = {
    "group_mean": spaces.ball(8),
    "change": spaces.sphere(2),
    "w": spaces.log_real(1e-6, 1),
}


def _kept(places: slice, group_mean: Array, change: Array, w: float) -> tuple[float, float]:
    """The Pareto point is linear in the truth, so a change of truth may stand for the truth."""
    beta = np.zeros(len(group_mean))
    beta[np.argsort(np.abs(group_mean))[places]] = change
    return math.sqrt(1 / 2), float(np.linalg.norm(fairness.pareto_point(beta, group_mean, w)))


@check(
    claim=cor2.CLAIM,
    part=cor2.REMARK,
    role="repair",
    covers="case",
    effort=0.05,
    argument=r"""For $d \ge 8s$ the repaired remark holds for every known $\|\mu\| \le 1$ and every
    weight. Keep the truths on the $\lceil d/2\rceil$ coordinates where $\mu$ is smallest, on which
    $\mu_j^2 \le 2\|\mu\|^2/d$. A difference $\Delta$ of two such truths has
    $\langle\mu, \Delta\rangle^2 \le (4s/d)\|\mu\|^2\|\Delta\|^2$. The Pareto point keeps the part
    of $\Delta$ across $\mu$, hence at least $\|\Delta\|/\sqrt2$. The covariates' second moment is
    at most $2I$, so Fano's bound for those coordinates loses only a constant.""",
)
@inequality(**GROUPS)
def remark_for_any_group_mean(group_mean: Array, change: Array, w: float) -> tuple[float, float]:
    r"""For $d = 8$, $s = 1$ and any $\mu$, a unit change of the truth within the half of the
    coordinates where $\mu$ is smallest moves the Pareto point by at least $1/\sqrt2$. The change
    is on the two largest of those."""
    return _kept(slice(2, 4), group_mean, change, w)


@check(claim=cor2.CLAIM, part=cor2.REMARK, role="control", effort=0.05)
@inequality(**GROUPS)
def every_change_is_kept(group_mean: Array, change: Array, w: float) -> tuple[float, float]:
    r"""A change of the truth where $\mu$ is largest can leave the Pareto point almost unmoved."""
    return _kept(slice(6, 8), group_mean, change, w)
