"""Proposition 4: the excess loss of objectives that are Lipschitz in their parameters.

Only the values of the objectives matter, so an instance is two tables (P, K): the true and the
estimated losses of P candidate points. Any table is a family of step functions on the line, and
nothing makes it convex. A table need not meet the paper's standing assumption, so it serves only
where the bound holds; the counterexamples are functions on the whole line that do meet it.
"""

import itertools
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import inf
from typing import Any

import numpy as np
import sympy

from lemmalab import Claim, Sides, check, from_latex, inequality, spaces, witness
from theory.arrays import Array
from theory.pareto.worst_case import shrunk

TWO_POINTS = r"""Let $\lambda, a, b, \hat{a}, \hat{b}, \Phi \in \mathbb{R}^K$. Suppose that
$\lambda_k \ge 0$, $|a_k - \hat{a}_k| \le \Phi_k$ and $|b_k - \hat{b}_k| \le \Phi_k$ for all
$k$. """


def _for_scalarisation(operator: str) -> str:
    return (
        rf"Let $\delta = {operator} \lambda_k \Phi_k$, and suppose that ${operator} \lambda_k "
        rf"\hat{{a}}_k \le {operator} \lambda_k \hat{{b}}_k$. Then $${operator} \lambda_k a_k - "
        rf"{operator} \lambda_k b_k \le \bound{{excess}}.$$ "
    )


LINEAR, CHEBYSHEV = _for_scalarisation(r"\sum_{k=1}^K"), _for_scalarisation(r"\max_{k \le K}")

CLAIM = Claim(
    id="pareto/prop4",
    title="Proposition 4: Lipschitz parameterisation",
    main=True,
    statement=r"For any norm and the scalarisation $s_\lambda(x) = \|\lambda \odot x\|$, the "
    r"two-stage estimator's excess loss is at most $$\bound{excess}, \qquad \delta = "
    r"s_\lambda\big(\Phi(\hat\theta_1, \theta_1), \dots, \Phi(\hat\theta_K, \theta_K)\big).$$ "
    r"This includes two scalarisations by name. Write $a$ and $b$ for the true losses of the "
    r"estimate and of $\vartheta_\lambda$, with hats for their estimated losses. "
    f"{TWO_POINTS}\n\nLinear: {LINEAR}\n\nChebyshev: {CHEBYSHEV}",
    assumptions=(
        r"The objectives are non-negative, and $|L_k(\vartheta, \theta) - L_k(\vartheta, "
        r"\theta')| \le \Phi(\theta, \theta')$ for all $\vartheta$. They need not be convex.",
        "As throughout the paper, the scalarisation's minimisers cover the Pareto set.",
    ),
    unchecked=(
        r"The paper does not apply it to Examples 1 to 3, and they do not meet the hypothesis: for "
        r"quadratics the supremum over $\vartheta$ is infinite.",
    ),
    bounds={"excess": 2 * sympy.Symbol("delta", positive=True)},
)
ANY, NAMED = "any norm", "linear and Chebyshev"

Norm = Callable[[Array], Any]  # acts on the last axis


def printed_bound(norm: Norm, weights: Array, deviations: Array) -> Any:
    """The bound for these `deviations`, which are the K values of Phi."""
    return CLAIM.bound("excess", delta=norm(weights * deviations))


def any_norm_bound(norm: Norm, weights: Array, deviations: Array) -> Any:
    """The printed bound at its worst over the signs of the deviations."""
    signs = np.array(list(itertools.product((1, -1), repeat=len(weights))))
    return CLAIM.bound("excess", delta=norm(weights * signs * deviations).max())


def two_stage_excess(norm: Norm, weights: Array, losses: Array, estimated_losses: Array) -> Any:
    """The true excess loss of the candidate that looks best in the estimated table."""
    scalarised = norm(weights * losses)
    return scalarised[norm(weights * estimated_losses).argmin()] - scalarised.min()


def tilted_norm(x: Array, tilt: Any) -> Any:
    """|x_1 - x_2| + tilt |x_1 + x_2|, which is not monotone for tilt < 1. Fractions stay exact."""
    return abs(x[..., 0] - x[..., 1]) + tilt * abs(x[..., 0] + x[..., 1])


def kinks(weights: Array, theta: Array) -> Array:
    """Where a tilted norm of the weighted distances to `theta` may bend, as a column."""
    (first, second), places = weights, [weights @ theta, *theta]
    if first != second:
        places.append((first * theta[0] - second * theta[1]) / (first - second))
    return np.array(places)[:, None]


def covers_the_pareto_set(theta: Any, tilt: Any) -> bool:
    """Whether each of 13 evenly spaced points between the two `theta` is the minimiser for some
    weights. Those points are the Pareto set of the distances to them."""
    theta = np.array(theta)
    for twelfths in range(13):
        weights = np.array([twelfths, 12 - twelfths]) * tilt**0 / 12
        scalarised = tilted_norm(weights * abs(kinks(weights, theta) - theta), tilt)
        if scalarised[0] > scalarised.min():
            return False
    return True


STANDING = {"the minimisers cover the Pareto set": covers_the_pareto_set}


def _distances(weights: Array, theta: Array, estimate: Array, tilt: Any) -> tuple[Any, Any]:
    """Both scalarised objectives are piecewise linear, so their minima lie among the kinks."""
    norm = partial(tilted_norm, tilt=tilt)
    points = np.vstack([kinks(weights, theta), kinks(weights, estimate)])
    excess = two_stage_excess(norm, weights, abs(points - theta), abs(points - estimate))
    return excess, printed_bound(norm, weights, abs(estimate - theta))


@check(
    claim=CLAIM,
    part=ANY,
    expected="refuted",
    finding="false",
    summary="It is stated for any norm, but one that is not monotone gives an excess loss of 1/2 "
    "against a bound of 1/10.",
    repair="Require a monotone norm, as the linear and Chebyshev scalarisations have "
    "(`monotone-norm`), or maximise the bound over the signs of Φ (`worst-signs`).",
    requires=STANDING,
)
@witness(theta=(-1, 2), estimate=(Fraction(-3, 2), Fraction(3, 2)), tilt=Fraction(1, 10))
def any_norm_exact(theta: Any, estimate: Any, tilt: Fraction) -> tuple[Fraction, Fraction]:
    r"""The bound for $L_k = |\vartheta - \theta_k|$ and equal weights, in exact arithmetic.

    The norm is $|x_1 - x_2| + |x_1 + x_2| / 10$, and $\Phi(\theta, \theta') = |\theta - \theta'|$.
    The minimiser is $\lambda_1 \theta_1 + \lambda_2 \theta_2$, which covers the Pareto set.
    """
    return _distances(np.array([Fraction(1, 2)] * 2), np.array(theta), np.array(estimate), tilt)


@check(
    claim=CLAIM,
    part=ANY,
    expected="refuted",
    finding="false",
    summary="Other weights, parameters and norms that are not monotone break it too.",
    repair="Require a monotone norm.",
    requires=STANDING,
    effort=0.05,
)
@inequality(
    weights=spaces.simplex(2),
    theta=spaces.vector(2, -2, 2),
    estimate=spaces.vector(2, -2, 2),
    tilt=spaces.log_real(0.01, 1),
)
def any_norm(weights: Array, theta: Array, estimate: Array, tilt: float) -> tuple[float, float]:
    r"""The bound for $L_k = |\vartheta - \theta_k|$, searched over the parameters and weights.

    The norm is $|x_1 - x_2|$ plus `tilt` times $|x_1 + x_2|$.
    """
    return _distances(weights, theta, estimate, tilt)


@check(claim=CLAIM, part=ANY, role="step", effort=0.033)
@inequality(first=spaces.real(0, 1), x=spaces.real(-inf, inf))
def counterexample_is_admissible(first: float, x: float) -> tuple[float, float]:
    r"""Our counterexample meets the paper's standing assumption for all weights.

    With $L = (|\vartheta + 1|, |\vartheta - 2|)$ and the norm $|x_1 - x_2| + |x_1 + x_2| / 10$,
    no point beats $2 - 3 \lambda_1$, which runs through the Pareto set $[-1, 2]$.
    """

    def scalarised(point: float) -> float:
        weighted = np.array([first * abs(point + 1), (1 - first) * abs(point - 2)])
        return tilted_norm(weighted, 0.1)

    return scalarised(2 - 3 * first), scalarised(x)


K, P = spaces.dimension(2, 3), spaces.dimension(2, 3)
SIZE = spaces.real(0, inf)


linear = from_latex(
    TWO_POINTS + LINEAR,
    claim=CLAIM,
    name="linear",
    part=NAMED,
    effort=0.05,
    steps=[r"$0 \le \sum_{k=1}^K \lambda_k (2 \Phi_k - a_k + \hat{a}_k + b_k - \hat{b}_k)$"],
)

chebyshev = from_latex(
    TWO_POINTS + CHEBYSHEV,
    claim=CLAIM,
    name="chebyshev",
    part=NAMED,
    effort=0.05,
    steps=[
        r"$\max_{k \le K} \lambda_k a_k \le \delta + \max_{k \le K} \lambda_k \hat{a}_k$",
        r"$\max_{k \le K} \lambda_k \hat{b}_k \le \delta + \max_{k \le K} \lambda_k b_k$",
    ],
)


def mixed_norm(mixing: Array, order: float) -> Norm:
    """x -> the l_p norm of (mixing x, x/10). It is monotone if `mixing` has no negative entry."""
    stacked = np.vstack([mixing, np.eye(len(mixing)) / 10])
    return lambda x: np.linalg.norm(x @ stacked.T, ord=order, axis=-1)


TABLES = {
    "order": spaces.choice(2, 1, 3, np.inf),
    "weights": spaces.simplex(K),
    "losses": spaces.matrix(P, K, 0, 2),
    "estimated_losses": spaces.matrix(P, K, 0, 2),
}
EFFORT = 0.1


def _on_tables(
    bound: Callable[..., float], norm: Norm, weights: Array, losses: Array, estimated_losses: Array
) -> Sides:
    """The excess jumps, so the search also follows a continuous bound on it: the most that
    estimation moves the difference between two candidates."""
    excess = two_stage_excess(norm, weights, losses, estimated_losses)
    moved = np.ptp(norm(weights * losses) - norm(weights * estimated_losses))
    deviations = np.abs(losses - estimated_losses).max(axis=0)
    return Sides([excess, moved], bound(norm, weights, deviations), error=1e-14)


@check(
    claim=CLAIM,
    part=ANY,
    role="repair",
    covers="case",
    argument=r"""Call a norm monotone if $0 \le x \le y$ implies $\|x\| \le \|y\|$, as every
    $\ell_p$ norm is. Write $L$ and $\hat L$ for the true and the estimated objectives at any point.
    From $0 \le L \le \hat L + \Phi$ follows $s_\lambda(L) \le s_\lambda(\hat L) + \delta$, and
    likewise with $L$ and $\hat L$ exchanged. The estimate minimises $s_\lambda(\hat L)$, so its
    excess is at most $2 \delta$.""",
    effort=EFFORT,
)
@inequality(mixing=spaces.matrix(K, K, 0, 1), **TABLES)
def monotone_norm(
    mixing: Array, order: float, weights: Array, losses: Array, estimated_losses: Array
) -> Sides:
    r"""The bound on arbitrary tables of losses, for the monotone norms $\|(Mx, x/10)\|_p$.

    $M$ has no negative entry.
    """
    return _on_tables(printed_bound, mixed_norm(mixing, order), weights, losses, estimated_losses)


@check(
    claim=CLAIM,
    part=ANY,
    role="repair",
    covers="case",
    argument=r"""At any point, $|s_\lambda(L) - s_\lambda(\hat L)| \le s_\lambda(L - \hat L)$, and
    $L - \hat L$ lies in the box with the corners $(\pm \Phi_1, \dots, \pm \Phi_K)$. A convex
    function on a box is largest at a corner. The estimate minimises $s_\lambda(\hat L)$, so its
    excess is at most twice that largest value.""",
    effort=EFFORT,
)
@inequality(mixing=spaces.matrix(K, K, -1, 1), **TABLES)
def worst_signs(
    mixing: Array, order: float, weights: Array, losses: Array, estimated_losses: Array
) -> Sides:
    r"""For any norm, the bound holds once $\delta$ is maximised over the signs of $\Phi$'s entries.

    It is searched on arbitrary tables of losses, for the norms $\|(Mx, x/10)\|_p$.
    """
    return _on_tables(any_norm_bound, mixed_norm(mixing, order), weights, losses, estimated_losses)


@check(claim=CLAIM, part=ANY, role="repair", covers="case", effort=0.033)
@inequality(delta=SIZE, shifts=spaces.vector(2, -1, 1), margin=SIZE)
def uniform_deviation(delta: float, shifts: Array, margin: float) -> tuple[float, float]:
    r"""The last step of both repairs, for any norm and any number of objectives.

    Estimation moves the scalarised loss of the estimate and of $\vartheta_\lambda$ by at most
    $\delta$ each, and then the estimate looks better by some `margin`.
    """
    at_estimate, at_truth = -shifts[0] * delta, margin - shifts[1] * delta
    return at_estimate - at_truth, CLAIM.bound("excess", delta=delta)


@check(claim=CLAIM, part=ANY, role="control", effort=EFFORT)
@inequality(mixing=spaces.matrix(K, K, 0, 1), **TABLES)
def smaller_constant(
    mixing: Array, order: float, weights: Array, losses: Array, estimated_losses: Array
) -> Sides:
    """The bound for monotone norms, with 1.8 in place of its constant 2."""
    return shrunk(monotone_norm(mixing, order, weights, losses, estimated_losses), 0.9)
