"""Example 2: fairness and risk conflict unless the group mean is orthogonal to the truth."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab import Claim, check, inequality, spaces, witness
from theory.arrays import Array
from theory.pareto import fairness

CLAIM = Claim(
    id="pareto/example2",
    title="Example 2: fairness and risk conflict",
    statement=r"""Unless $\langle\mu, \beta\rangle = 0$, no linear predictor has both the least risk
and the least unfairness.""",
    assumptions=(r"Given the group $A = \pm 1$, the covariates are $N(A\mu, I)$.",),
    uses=("pareto/lemmaB1",),
)

_ANY = spaces.vector(spaces.dimension(1, 3), -math.inf, math.inf)


@check(
    claim=CLAIM,
    assumed=(
        r"With $\Delta = \vartheta - \beta$, the excess risk is $\|\Delta\|^2 + \langle\mu, "
        r"\Delta\rangle^2$. By Lemma B.1 the unfairness is $\langle\mu, \vartheta\rangle^2$.",
        "Each of the two has the least value zero, so a predictor that is best in both has the sum "
        "zero.",
    ),
    effort=0.033,
)
@inequality(point=_ANY, beta=_ANY, group_mean=_ANY)
def conflict(point: Array, beta: Array, group_mean: Array) -> tuple[Any, Any]:
    r"""Every predictor's excess risk and unfairness add up to at least
    $\langle\mu, \beta\rangle^2/2$. Each alone can be zero."""
    total = fairness.excess_risk(point, beta, group_mean) + (point @ group_mean) ** 2
    return (beta @ group_mean) ** 2 / 2, total


@check(claim=CLAIM, role="control", effort=0.033)
@inequality(point=_ANY, beta=_ANY, group_mean=_ANY)
def conflict_at_any_angle(point: Array, beta: Array, group_mean: Array) -> tuple[Any, Any]:
    r"""Excess risk and unfairness need not add up to $\|\mu\|^2\|\beta\|^2/100$: for orthogonal
    vectors both vanish at $\beta$."""
    return (beta @ beta) * (group_mean @ group_mean) / 100, conflict(point, beta, group_mean)[1]


@check(
    claim=CLAIM,
    role="step",
    finding="typo",
    expected="refuted",
    summary="The sentence after Lemma B.1 twice writes the predictor ϑ where the truth β is meant.",
    repair="Write β, as Example 2 does: the risk is least at β.",
)
@witness(point=Fraction(0), beta=Fraction(1))
def risk_is_least_at_the_predictor(point: Fraction, beta: Fraction) -> tuple[Fraction, Fraction]:
    r"""For $\mu = \beta = 1$, the fair predictor $\vartheta = 0$ has more risk than $\beta$."""
    truth = np.array([beta])
    at_point, at_truth = (fairness.excess_risk(np.array([x]), truth, truth) for x in (point, beta))
    return at_point, at_truth
