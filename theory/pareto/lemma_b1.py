"""Lemma B.1: the Wasserstein unfairness of Example 2 is a squared inner product."""

from math import inf

import numpy as np
from scipy.special import ndtri

from lemmalab import Claim, Sides, check, from_latex, identity, inequality, spaces
from theory.arrays import Array
from theory.pareto import fairness

CLAIM = Claim(
    id="pareto/lemmaB1",
    title="Lemma B.1: unfairness in closed form",
    statement=r"Let $P_a$ be the law of $\langle X, \vartheta \rangle$ in group $a = \pm 1$. Then "
    r"$$\min_\nu \frac{1}{2} W_2^2(P_1, \nu) + \frac{1}{2} W_2^2(P_{-1}, \nu) = "
    r"\langle \mu, \vartheta \rangle^2.$$",
    assumptions=(r"Example 2: in group $a$, $X$ is $N(a \mu, I)$.",),
)

ATOMS = 32
# Standard normal quantiles, out of order, so that the solver has to find the matching.
QUANTILES = ndtri((np.arange(ATOMS) * 13 % ATOMS + 0.5) / ATOMS)


def barycentre(first: Array, second: Array) -> Array:
    """The atoms of the 2-Wasserstein barycentre of two equally long samples of numbers.

    It sits midway along an optimal transport plan, which is found as an assignment problem.
    """
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(np.subtract.outer(first, second) ** 2)
    return (first[rows] + second[columns]) / 2


def squared_distance(first: Array, second: Array) -> float:
    """The squared 2-Wasserstein distance between two equally long samples of numbers."""
    return float(np.mean((np.sort(first) - np.sort(second)) ** 2))


def unfairness(first: Array, second: Array) -> float:
    """Equation 14 for two groups' predictions: their mean squared distance to the barycentre."""
    centre = barycentre(first, second)
    return (squared_distance(first, centre) + squared_distance(second, centre)) / 2


d = spaces.dimension(1, 5)
INSTANCE = {"point": spaces.vector(d, -3, 3), "group_mean": spaces.vector(d, -2, 2)}


def _sides(point: Array, group_mean: Array, second_spread: float) -> Sides:
    shift, spread = group_mean @ point, np.linalg.norm(point)
    first = shift + spread * QUANTILES
    second = -shift + second_spread * spread * np.sort(QUANTILES)
    closed_form = fairness.objectives(point, np.zeros(len(point)), group_mean)[1]
    return Sides(unfairness(first, second), closed_form, 1e-14 * spread**2, trivial=spread == 0)


@check(claim=CLAIM, covers="case", effort=0.083)
@identity(**INSTANCE)
def computed_barycentre(point: Array, group_mean: Array) -> Sides:
    """The barycentre is computed by optimal transport between the groups' Gaussian quantiles."""
    return _sides(point, group_mean, second_spread=1.0)


@check(claim=CLAIM, role="control", effort=0.083)
@identity(**INSTANCE)
def unequal_spreads(point: Array, group_mean: Array) -> Sides:
    """The lemma's formula is claimed to survive one group's being spread 1% more widely."""
    return _sides(point, group_mean, second_spread=1.01)


LINE = spaces.real(-inf, inf)


@check(
    claim=CLAIM,
    role="step",
    argument=r"""The groups' predictions are one law shifted by $\pm m$, for $m = \langle \mu,
    \vartheta \rangle$. By Jensen's inequality, $W_2$ is at least the distance between the means, so
    a law with mean $c$ scores at least $(m - c)^2 / 2 + (m + c)^2 / 2 \ge m^2$. The unshifted law
    scores $m^2$, by the coupling that shifts it.""",
    effort=0.033,
)
@inequality(shift=LINE, centre=LINE)
def no_better_centre(shift: float, centre: float) -> tuple[float, float]:
    r"""No number has a mean squared distance below $m^2$ from the groups' means $\pm m$."""
    return shift**2, (shift - centre) ** 2 / 2 + (-shift - centre) ** 2 / 2


finite_couplings = from_latex(
    r"""Let $p_1, \dots, p_n \ge 0$, with $\sum_{j=1}^n p_j = 1$. Let $a, b, c \in \mathbb{R}^n$ and
    $m \in \mathbb{R}$, with $\sum_{j=1}^n p_j (a_j - b_j) \ge 2 m$ and $m \ge 0$. Then
    $m^2 \le \frac{1}{2} \sum_{j=1}^n p_j ((a_j - c_j)^2 + (b_j - c_j)^2)$.""",
    claim=CLAIM,
    name="finite-couplings",
    role="step",
    summary="So on finitely many outcomes, no centre c and no coupling with the groups' "
    "predictions a and b scores less than m², where m = |<μ, ϑ>|.",
    steps=[r"$0 \le \sum_{j=1}^n p_j ((a_j - c_j - m)^2 + (b_j - c_j + m)^2)$"],
    effort=0.02,
)
