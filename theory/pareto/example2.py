"""Example 2: fairness and risk conflict unless the group mean is orthogonal to the truth."""

from fractions import Fraction

import numpy as np

from lemmalab import Claim, check, from_latex, witness
from theory.pareto import fairness

SETTING = r"""Let $\mu, \beta, \vartheta \in \mathbb{R}^d$. Let
$R = \|\vartheta - \beta\|_2^2 + \langle \mu, \vartheta - \beta \rangle^2$ and
$U = \langle \mu, \vartheta \rangle^2$. """
CONFLICT = SETTING + r"Then $R + U \ge \langle \mu, \beta \rangle^2 / 2$."

CLAIM = Claim(
    id="pareto/example2",
    title="Example 2: fairness and risk conflict",
    statement=CONFLICT
    + r""" These are the excess risk and the unfairness of $\vartheta$, and each alone can be zero.
So unless $\langle\mu, \beta\rangle = 0$, no linear predictor is best in both.""",
    assumptions=(r"Given the group $A = \pm 1$, the covariates are $N(A\mu, I)$.",),
    uses=("pareto/lemmaB1",),
)

conflict = from_latex(
    CONFLICT,
    claim=CLAIM,
    name="conflict",
    assumed=(r"The excess risk, an expectation, is $R$. By Lemma B.1 the unfairness is $U$.",),
    effort=0.033,
)

conflict_at_any_angle = from_latex(
    SETTING + r"Then $R + U \ge \|\mu\|_2^2 \|\beta\|_2^2 / 100$.",
    claim=CLAIM,
    name="conflict-at-any-angle",
    role="control",
    effort=0.033,
)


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
