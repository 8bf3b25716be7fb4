"""Equation 13: stage 2 of the fairness estimator, whose printed form has a stray 1/n."""

from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab import Claim, Sides, check, from_latex, identity, spaces
from theory.arrays import Array
from theory.pareto import fairness

CLAIM = Claim(
    id="pareto/eq13",
    title="Equation 13: stage 2 for fairness and risk",
    statement=r"The two-stage estimator of Example 2 minimises $$\frac{\lambda_{\mathrm{risk}}}{n} "
    r"\|(I + \hat\mu \hat\mu^\top)^{1/2} (\vartheta - \hat\beta)\|_2^2 + \lambda_{\mathrm{fair}} "
    r"\langle \vartheta, \hat\mu \rangle^2.$$ As an instance of Definition 3, it must return the "
    r"Pareto point when it is given the true parameters.",
    assumptions=(r"Example 2, with $\lambda_{\mathrm{risk}} > 0$.",),
    uses=("pareto/lemmaB1",),
)


def printed_weights(weights: Array, n: int) -> Array:
    """The weights on (risk, fairness) that the printed objective really uses."""
    scaled = np.array([weights[0] / n, weights[1]])
    return scaled / scaled.sum()


def scalar_minimiser(weights: Array, beta: Any, group_mean: Any) -> Any:
    """The minimiser of the weighted risk and unfairness in one dimension, exact for fractions."""
    risk, unfairness = weights[0] * (1 + group_mean**2), weights[1] * group_mean**2
    return risk * beta / (risk + unfairness)


@check(
    claim=CLAIM,
    expected="refuted",
    finding="typo",
    summary="A stray 1/n on the risk term makes the printed estimator inconsistent: any "
    "positive weight on fairness comes to outweigh the risk.",
    repair="Delete the 1/n; the proof of Corollary 2 does not use it "
    "(`without-the-factor`, `closed-form`).",
)
@identity(n=spaces.choice(10, 100, 1000))
def true_parameters(n: int) -> tuple[Fraction, Fraction]:
    r"""Given the true $\mu = \beta = 1$ and equal weights, equation 13 as printed should return
    the Pareto point, which is $2/3$."""
    weights = np.array([Fraction(1, 2)] * 2)
    return scalar_minimiser(printed_weights(weights, n), 1, 1), scalar_minimiser(weights, 1, 1)


d = spaces.dimension(1, 5)
INSTANCE = {
    "beta": spaces.ball(d),
    "group_mean": spaces.ball(d),
    "risk_weight": spaces.log_real(1e-3, 1),
}


def _against_pareto_point(root: Array, beta: Array, group_mean: Array, risk_weight: float) -> Sides:
    """Least squares on eq. 13 without its 1/n, where `root` stands for the matrix square root."""
    weights = np.array([risk_weight, 1 - risk_weight])
    risk, fair = np.sqrt(weights)
    design, responses = np.vstack([risk * root, fair * group_mean]), risk * root @ beta
    minimiser = np.linalg.lstsq(design, np.append(responses, 0))[0]
    pareto_point = fairness.pareto_set(beta, group_mean, weights[None])[0]
    return Sides(minimiser, pareto_point, error=1e-13, trivial=not beta.any())


@check(
    claim=CLAIM,
    role="repair",
    argument=r"""The covariates' second moment is $I + \mu\mu^\top$, and by Lemma B.1 the unfairness
    is $\langle\vartheta, \mu\rangle^2$. So without the $1/n$ the objective is the scalarised loss
    at the estimated parameters, less a constant.""",
    effort=0.083,
)
@identity(**INSTANCE)
def without_the_factor(beta: Array, group_mean: Array, risk_weight: float) -> Sides:
    """Without the 1/n, and given the true parameters, least squares returns the Pareto point."""
    second_moment: Array = np.eye(len(beta)) + np.outer(group_mean, group_mean)
    root = np.asarray(np.linalg.cholesky(second_moment, upper=True), float)
    return _against_pareto_point(root, beta, group_mean, risk_weight)


closed_form = from_latex(
    r"""Let $\mu, \beta, \vartheta \in \mathbb{R}^d$ and $w \in (0, 1]$. Let
    $F(x) = w (x - \beta)^\top (I_d + \mu \mu^\top) (x - \beta) + (1 - w) \langle x, \mu \rangle^2$
    and $p = \beta - \frac{(1 - w) \langle \mu, \beta \rangle}{w + \|\mu\|_2^2} \mu$. Then
    $F(\vartheta) = F(p) + w \|\vartheta - p\|_2^2 + \langle \mu, \vartheta - p \rangle^2$.""",
    claim=CLAIM,
    name="closed-form",
    role="repair",
    summary="Without the 1/n the objective is F, and p is its only minimiser.",
    effort=0.033,
)


@check(claim=CLAIM, role="control", effort=0.083)
@identity(**INSTANCE)
def identity_covariance(beta: Array, group_mean: Array, risk_weight: float) -> Sides:
    r"""With $\mu \mu^\top$ left out of the risk, stage 2 misses the Pareto point even for the true
    parameters."""
    return _against_pareto_point(np.eye(len(beta)), beta, group_mean, risk_weight)
