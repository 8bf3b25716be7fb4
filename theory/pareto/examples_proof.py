"""Assumptions 2 and 3 in the three examples for every dimension, and Assumption 1 for finite laws.

Each risk is a quadratic form. The check of Assumption 2 shows that `slope` is its gradient.
"""

from functools import partial
from math import inf
from typing import Any

import numpy as np
from numpy.linalg import eigvalsh, norm

from lemmalab import Sides, check, from_latex, inequality, spaces
from theory.arrays import Array
from theory.pareto import fairness
from theory.pareto.examples import CLAIM

d = spaces.dimension(1, 3)
VECTOR, PARAMETER = spaces.vector(d, -inf, inf), spaces.ball(d, radius=2)
whole = partial(check, claim=CLAIM, covers="whole", effort=0.01)
step = partial(check, claim=CLAIM, part="Assumption 3", role="step", effort=0.01)


finite_laws = from_latex(
    r"""Let $p_1, \dots, p_n \ge 0$, $x_1, \dots, x_n \in \mathbb{R}^d$, $e_1, \dots, e_n \in
    \mathbb{R}$ and $u \in \mathbb{R}^d$, with $\sum_{j=1}^n p_j e_j \langle x_j, u \rangle = 0$.
    Let $S = \sum_{j=1}^n p_j x_j x_j^\top$. Then
    $\sum_{j=1}^n p_j (\langle x_j, u \rangle - e_j)^2 = u^\top S u + \sum_{j=1}^n p_j e_j^2$.""",
    claim=CLAIM,
    name="assumption-1-finite-laws",
    part="Assumption 1",
    covers="case",
    summary="For covariates x and uncorrelated noise e with finitely many outcomes, the risk at "
    "the offset u from the truth depends only on the second moments.",
    example={"n": 2, "d": 1, "p": [0.5, 0.5], "x": [[1], [1]], "e": [1, -1], "u": [2]},
)


def slope(covariance: Array, offset: Array) -> Array:
    return 2 * (covariance @ offset)


def group_slope(mean: Array, offset: Array) -> Array:
    """The gradient of the squared inner product with the groups' mean."""
    return 2 * (mean @ offset) * mean


@whole(part="Assumption 2")
@inequality(covariance=spaces.covariance(d, 0, inf), mean=VECTOR, beta=VECTOR, x=VECTOR, y=VECTOR)
def assumption_2_in_general(
    covariance: Array, mean: Array, beta: Array, x: Array, y: Array
) -> Sides:
    r"""Each objective lies above its tangent at $y$ by $\mu \|x - y\|^2 / 2$. In Examples 1 and 3,
    $\mu$ is twice the covariance's least eigenvalue, and so at least D.7's. In Example 2 it is
    D.8's, for the risk and for the unfairness."""
    u, v, move = x - beta, y - beta, x - y
    rises = [
        u @ covariance @ u - v @ covariance @ v - slope(covariance, v) @ move,
        u @ u + (mean @ u) ** 2 - v @ v - (mean @ v) ** 2 - (2 * v + group_slope(mean, v)) @ move,
        (mean @ x) ** 2 - (mean @ y) ** 2 - group_slope(mean, y) @ move,
    ]
    moduli = [2 * eigvalsh(covariance)[0], *fairness.CONVEXITY]
    return Sides([modulus / 2 * (move @ move) for modulus in moduli], rises)


@step()
@inequality(u=VECTOR, z=VECTOR, w=VECTOR)
def rank_one_image(u: Array, z: Array, w: Array) -> tuple[Any, Any]:
    r"""The matrix $w u^\top$ stretches by at most $\|u\| \|w\|$."""
    return norm((u @ z) * w), norm(u) * norm(z) * norm(w)


def _two_images(mean: Array, other: Array, z: Array) -> list[Any]:
    gap = mean - other
    first, second = norm((gap @ z) * mean), norm((other @ z) * gap)
    return [
        (norm(mean), 2),
        (norm(other), 2),
        (norm((mean @ z) * mean - (other @ z) * other), first + second),
        (rank_one_image, {"u": gap, "z": z, "w": mean}),
        (rank_one_image, {"u": other, "z": z, "w": gap}),
    ]


@step(steps=_two_images)
@inequality(mean=PARAMETER, other=PARAMETER, z=VECTOR)
def unfairness_moves_little(mean: Array, other: Array, z: Array) -> tuple[Any, Any]:
    r"""Example 2's unfairness has a gradient at $z$ that is $8 \|z\|$-Lipschitz in the mean."""
    return norm(group_slope(mean, z) - group_slope(other, z)), 8 * norm(z) * norm(mean - other)


def _risk_parts(mean: Array, other: Array, beta: Array, estimate: Array, x: Array) -> list[Any]:
    z, error = x - beta, estimate - beta
    moved, pulled = group_slope(mean, z) - group_slope(other, z), (other @ error) * other
    return [
        (norm(other), 2),
        (norm(beta), 2),
        (norm(z), norm(x) + 2),
        (unfairness_moves_little, {"z": z}),
        (rank_one_image, {"u": other, "z": error, "w": other}),
        (norm(moved), (16 + 8 * norm(x)) * norm(mean - other)),
        (norm(pulled), 4 * norm(error)),
        (norm(error + pulled), 5 * norm(error)),
        (norm(moved + 2 * (error + pulled)), norm(moved) + 2 * norm(error + pulled)),
    ]


@step(steps=_risk_parts)
@inequality(mean=PARAMETER, other=PARAMETER, beta=PARAMETER, estimate=PARAMETER, x=VECTOR)
def risk_moves_little(
    mean: Array, other: Array, beta: Array, estimate: Array, x: Array
) -> tuple[Any, Any]:
    r"""Example 2's risk has a gradient that is $(16 + 8 \|x\|)$-Lipschitz in its parameters."""
    true, estimated = (
        2 * (x - b) + group_slope(m, x - b) for m, b in ((mean, beta), (other, estimate))
    )
    return norm(true - estimated), (16 + 8 * norm(x)) * (norm(estimate - beta) + norm(mean - other))


COVARIANCE = spaces.covariance(d, 0, "top")
TOP = spaces.real(0, inf)


@step()
@inequality(top=TOP, covariance=COVARIANCE, z=VECTOR)
def covariance_stretches_little(top: float, covariance: Array, z: Array) -> tuple[Any, Any]:
    """A covariance stretches by no more than any bound on its eigenvalues."""
    return norm(covariance @ z), top * norm(z)


REGRESSION = {
    "top": TOP,
    **dict.fromkeys(("covariance", "estimated"), COVARIANCE),
    **dict.fromkeys(("beta", "estimate"), PARAMETER),
    "x": VECTOR,
}


def _regression_parts(
    top: float, covariance: Array, estimated: Array, beta: Array, estimate: Array, x: Array
) -> list[Any]:
    z, error, gap = x - beta, estimate - beta, covariance - estimated
    return [
        (norm(beta), 2),
        (norm(z), norm(x) + 2),
        (norm(gap @ z), norm(gap, 2) * norm(z)),
        (covariance_stretches_little, {"covariance": estimated, "z": error}),
        (norm(gap @ z + estimated @ error), norm(gap @ z) + norm(estimated @ error)),
        (norm(gap @ z + estimated @ error), (norm(x) + 2) * norm(gap, 2) + top * norm(error)),
    ]


@step(steps=_regression_parts)
@inequality(**REGRESSION)
def regression_moves_little(
    top: float, covariance: Array, estimated: Array, beta: Array, estimate: Array, x: Array
) -> tuple[Any, Any]:
    r"""Example 1's gradient is Lipschitz with D.7's $\zeta$, where `top` is $2 B^2$."""
    moved = norm(slope(covariance, x - beta) - slope(estimated, x - estimate))
    error = norm(covariance - estimated, 2) + norm(estimate - beta)
    return moved, 2 * np.maximum(norm(x) + 2, top) * error


def _each_example(x: Array, y: Array) -> list[Any]:
    return [
        (covariance_stretches_little, {"z": x - y}),
        (regression_moves_little, {}),
        (risk_moves_little, {}),
        (unfairness_moves_little, {"z": x}),
    ]


@whole(part="Assumption 3", steps=_each_example)
@inequality(**REGRESSION, mean=PARAMETER, other=PARAMETER, y=VECTOR)
def assumption_3_in_general(
    mean: Array,
    other: Array,
    top: float,
    covariance: Array,
    estimated: Array,
    beta: Array,
    estimate: Array,
    x: Array,
    y: Array,
) -> Sides:
    r"""Each gradient is Lipschitz in the parameters: Example 1's with D.7's $\zeta$, Example 2's
    two with D.8's, and Example 3's with twice the largest eigenvalue. There $x$ and $y$ are the
    point's offsets from any two truths."""
    pairs = [
        regression_moves_little(top, covariance, estimated, beta, estimate, x),
        risk_moves_little(mean, other, beta, estimate, x),
        unfairness_moves_little(mean, other, x),
        (norm(slope(covariance, x) - slope(covariance, y)), 2 * top * norm(x - y)),
    ]
    return Sides([left for left, _ in pairs], [right for _, right in pairs])
