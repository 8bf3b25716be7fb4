"""Both repairs of Proposition 4, for every norm and any number of objectives.

`a` and `b` are the true losses of the estimate and of the Pareto point, and the arrays with hats
their estimated losses. Phi exceeds the errors by `spare`.
"""

from functools import partial
from math import inf
from typing import Any

import numpy as np

from lemmalab import Sides, check, inequality, spaces
from theory.arrays import Array
from theory.pareto.prop4 import ANY, CLAIM

K = spaces.dimension(1, 3)
LOSSES = dict.fromkeys(("weights", "a", "b", "a_hat", "b_hat", "spare"), spaces.vector(K, 0, inf))
BETTER: dict[str, Any] = {
    "the estimate looks no worse": lambda size, weights, a_hat, b_hat: (
        size(weights * a_hat) <= size(weights * b_hat)
    )
}
repair = partial(check, claim=CLAIM, part=ANY, role="repair", requires=BETTER, effort=0.01)


def deviations(a: Array, b: Array, a_hat: Array, b_hat: Array, spare: Array) -> Array:
    return np.maximum(abs(a - a_hat), abs(b - b_hat)) + spare


def _excess(size: Any, weights: Array, a: Array, b: Array, delta: Any) -> Sides:
    mine, best = size(weights * a), size(weights * b)
    return Sides(mine, best + CLAIM.bound("excess", delta=delta))


def _through_larger_vectors(
    size: Any, weights: Array, a: Array, b: Array, a_hat: Array, b_hat: Array, spare: Array
) -> list[Any]:
    phi, steps = deviations(a, b, a_hat, b_hat, spare), []
    for one, other in ((a, a_hat), (b_hat, b)):
        larger = weights * (other + phi)
        steps += [(weights * one, larger), (size(weights * one), size(larger))]
        steps += [(size(larger), size(weights * other) + size(weights * phi))]
    return steps


@repair(steps=_through_larger_vectors)
@inequality(size=spaces.norm(K, monotone=True), **LOSSES)
def every_monotone_norm(
    size: Any, weights: Array, a: Array, b: Array, a_hat: Array, b_hat: Array, spare: Array
) -> Sides:
    """The printed bound, for every monotone norm."""
    return _excess(size, weights, a, b, size(weights * deviations(a, b, a_hat, b_hat, spare)))


def corner(size: Any, error: Array, most: Array) -> Array:
    """`most`, with the signs of the norm's gradient at `error`."""
    return np.where(size.gradient(error) > 0, most, -most)


def _through_corners(
    size: Any, weights: Array, a: Array, b: Array, a_hat: Array, b_hat: Array, spare: Array
) -> list[Any]:
    most, steps = weights * deviations(a, b, a_hat, b_hat, spare), []
    for one, other in ((a, a_hat), (b_hat, b)):
        error = weights * (one - other)
        steps += [(size(weights * one), size(weights * other) + size(error))]
        steps += [(largest_at_a_corner, {"error": error, "most": most})]
    return steps


@check(
    claim=CLAIM,
    part=ANY,
    role="step",
    requires={"it is in the box": lambda error, most: np.all(abs(error) <= most)},
    steps=lambda size, error, most: [
        (0, np.sum(size.gradient(error) * (corner(size, error, most) - error)))
    ],
    effort=0.01,
)
@inequality(size=spaces.norm(K), error=spaces.vector(K, -inf, inf), most=spaces.vector(K, 0, inf))
def largest_at_a_corner(size: Any, error: Array, most: Array) -> tuple[Any, Any]:
    """No vector in a box has a larger norm than a corner."""
    return size(error), size(corner(size, error, most))


@repair(steps=_through_corners)
@inequality(size=spaces.norm(K), **LOSSES)
def every_norm(
    size: Any, weights: Array, a: Array, b: Array, a_hat: Array, b_hat: Array, spare: Array
) -> Sides:
    r"""For every norm, the bound holds with the larger $\delta$ of two choices of signs for
    $\Phi$'s entries."""
    most = weights * deviations(a, b, a_hat, b_hat, spare)
    corners = (corner(size, weights * error, most) for error in (a - a_hat, b_hat - b))
    return _excess(size, weights, a, b, np.maximum(*map(size, corners)))
