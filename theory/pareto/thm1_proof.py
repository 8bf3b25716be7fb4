"""Theorem 1 as printed: for every number of objectives, every dimension and all objectives."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from lemmalab import Sides, check, inequality, spaces
from theory.arrays import Array
from theory.pareto.thm1 import CLAIM

K, d = spaces.dimension(1, 3), spaces.dimension(1, 3)
OBJECTIVES, SIZES = spaces.convex_family(K, d), spaces.vector(K, 0, np.inf)


def gradient_errors(weights: Array, true: Any, estimated: Any) -> Array:
    """A row for each objective: its estimated less its true gradient, at the true Pareto point."""
    point = true.minimiser(weights)
    return estimated.gradient(point) - true.gradient(point)


ASSUMPTIONS: dict[str, Any] = {
    "some objective with weight is strongly convex": lambda weights, estimated: (
        np.max(weights * estimated.moduli) > 0
    ),
    "Assumption 3, at the true Pareto point": lambda weights, true, estimated, zeta, errors: np.all(
        norm(gradient_errors(weights, true, estimated), axis=1) <= zeta * errors
    ),
}


def steps(weights: Array, true: Any, estimated: Any, zeta: Array, errors: Array) -> list[Any]:
    """Bound each objective's part, and add up. Both sums of gradients vanish."""
    point, estimate = true.minimiser(weights), estimated.minimiser(weights)
    move, mu = estimate - point, weights @ estimated.moduli
    growth = (estimated.gradient(estimate) - estimated.gradient(point)) @ move
    push, most = -gradient_errors(weights, true, estimated) @ move, zeta.max() * errors * norm(move)
    return [
        (np.max(weights * estimated.moduli), mu),
        (estimated.moduli * (move @ move), growth),
        (push, most),
        (mu * (move @ move), weights @ most),
        (mu * norm(move), zeta.max() * (weights @ errors)),
    ]


@check(claim=CLAIM, covers="whole", requires=ASSUMPTIONS, steps=steps, effort=0.05)
@inequality(
    weights=spaces.simplex(K), true=OBJECTIVES, estimated=OBJECTIVES, zeta=SIZES, errors=SIZES
)
def as_printed(weights: Array, true: Any, estimated: Any, zeta: Array, errors: Array) -> Sides:
    r"""Theorem 1 for any differentiable, convex objectives.

    `true` and `estimated` are the objectives at $\theta$ and at $\hat\theta$, and `errors` are the
    $\|\hat\theta_k - \theta_k\|$, in any norm. Only the estimated objectives' moduli matter, and
    Assumption 3 is needed at one point alone.
    """
    distance = norm(estimated.minimiser(weights) - true.minimiser(weights))
    mu = weights @ estimated.moduli
    bound = CLAIM.bound("distance", zeta=zeta.max(), error=weights @ errors, mu=mu)
    return Sides(distance, bound, error=1e-12)
