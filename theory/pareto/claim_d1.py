"""Claim D.1: any point of the unit ball is the Pareto point of two 1-sparse regressions."""

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lemmalab import Claim, Sides, check, identity, inequality, spaces, witness
from theory.arrays import Array, as_array, as_weights
from theory.pareto.regression import ROUNDING, design_for

CLAIM = Claim(
    id="pareto/claimD1",
    title="Claim D.1: sparse truths can have any Pareto point",
    statement=r"For every $v$ in the unit ball there are designs with $\gamma^{-1} I \preceq "
    r"\Sigma_k = X_k^\top X_k / n \preceq \gamma I$ and 1-sparse truths $\beta_1, \beta_2$ such "
    r"that $$\lambda_1 \Sigma_1 + \lambda_2 \Sigma_2 = I, \qquad \lambda_1 \Sigma_1 \beta_1 + "
    r"\lambda_2 \Sigma_2 \beta_2 = v = \vartheta_\lambda.$$",
    assumptions=(
        r"Both weights are positive, $\gamma > 1$ and $n \ge d$.",
        "The truths may be arbitrarily long, which Example 3 allows and Example 1 does not.",
    ),
    uses=("pareto/appendixA#fact 3", "pareto/appendixA#fact 5"),
)
DESIGNS, TRUTHS, AVERAGES, POINT = "designs", "sparse truths", "averages", "Pareto point"

# The printed truths grow like 1/|target| and then cancel, which rounding does not survive. A
# shorter target is stretched to this length, and the truths are shrunk by the same factor.
SHORTEST = 0.1


@dataclass(frozen=True)
class AdversarialInstance:
    """Two regressions of Example 3: `covariances` (2, d, d) and 1-sparse `betas` (2, d)."""

    covariances: Array
    betas: Array


def adversarial_instance(
    target: ArrayLike, weights: ArrayLike, gamma: float
) -> AdversarialInstance:
    """Two regressions whose Pareto point for `weights` (2,) is `target` (d,), in the unit ball.

    The covariances have their eigenvalues in [1/gamma, gamma] and average to the identity. The
    paper puts the truths on any non-zero coordinate of the target; we take the largest.
    """
    target, weights = as_array("target", target, 1), as_weights(weights, 2, ndim=1)
    if np.linalg.norm(target) > 1 + ROUNDING:
        raise ValueError("target must lie in the unit ball")
    if weights.min() <= 0:
        raise ValueError("weights must both be positive")
    if not 1 < gamma < np.inf:
        raise ValueError(f"gamma must be a finite number above 1, got {gamma}")
    if not target.any():
        betas = np.zeros((2, len(target)))
        betas[:, 0] = 1, -weights[0] / weights[1]
        return AdversarialInstance(np.stack([np.eye(len(target))] * 2), betas)
    pivot = int(np.abs(target).argmax())
    shrinkage = min(1.0, np.hypot.reduce(np.abs(target)) / SHORTEST)
    covariances, betas = construction(target / shrinkage, weights, gamma, pivot)
    return AdversarialInstance(covariances, betas * shrinkage)


def construction(target: Array, weights: Array, gamma: Any, pivot: int) -> tuple[Array, Array]:
    """The printed covariances and truths, on coordinate `pivot`."""
    first, second = weights
    unit = np.eye(len(target))
    tilt = (gamma - 1) / gamma * np.outer(target, target)
    spike = gamma / (gamma - 1) / target[pivot] * unit[pivot]
    covariances = np.stack([unit + second * tilt, unit - first * tilt])
    return covariances, np.stack([spike / first, -spike / second])


def least_squares_point(designs: list[Array], betas: Array, weights: Array) -> Array:
    """The Pareto point by least squares on the stacked designs, without the closed form."""
    scaled = [np.sqrt(weight) * design for weight, design in zip(weights, designs, strict=True)]
    responses = [design @ beta for design, beta in zip(scaled, betas, strict=True)]
    return np.linalg.lstsq(np.vstack(scaled), np.concatenate(responses))[0]


SETTING = {"first_weight": spaces.real(0.001, 0.999), "gamma": spaces.log_real(1.001, 1000)}
INSTANCE = {"target": spaces.ball(spaces.dimension(1, 5)), **SETTING}
AWKWARD_TARGETS = (
    (0.0, 0.0, 0.0),
    (0.0, 0.6, -0.8),
    (1e-17, 0.6, -0.8),
    (1e-300, 0.0, 0.5),
    (1e-12, -2e-12, 0.0),
    (0.0, 1e-200, 0.0),
)


def _with_designs(target: Array, weights: Array, gamma: float) -> tuple[list[Array], Array]:
    instance = adversarial_instance(target, weights, gamma)
    designs = [design_for(covariance, len(target) + 2) for covariance in instance.covariances]
    return designs, instance.betas


def _recovery(target: Array, first_weight: float, gamma: float, drift: float = 1.0) -> Sides:
    weights = np.array([first_weight, 1 - first_weight])
    designs, betas = _with_designs(target, weights, gamma)
    point = least_squares_point(designs, betas, weights * [drift, 1])
    # The weighted truths cancel, so rounding is in proportion to them and not to the target.
    return Sides(point, target, error=1e-12 * np.abs(weights[:, None] * betas).max())


def _class_membership(target: Array, first_weight: float, gamma: float, limit: float) -> Sides:
    designs, betas = _with_designs(target, np.array([first_weight, 1 - first_weight]), gamma)
    spectra = np.linalg.svdvals(np.array(designs)) ** 2 / len(designs[0])
    sparsity = np.count_nonzero(betas, axis=1).max()
    return Sides([spectra.max(), 1 / spectra.min(), sparsity], [limit, limit, 1])


@check(claim=CLAIM, part=POINT, covers="case", effort=0.083)
@identity(**INSTANCE)
def target_is_pareto_point(target: Array, first_weight: float, gamma: float) -> Sides:
    """Least squares on the constructed designs and truths returns the target."""
    return _recovery(target, first_weight, gamma)


@check(claim=CLAIM, part=POINT, role="control", effort=0.083)
@identity(**INSTANCE)
def target_for_other_weights(target: Array, first_weight: float, gamma: float) -> Sides:
    """Least squares with the first weight 0.1% too large is claimed to return the target."""
    return _recovery(target, first_weight, gamma, drift=1.001)


@check(claim=CLAIM, part=POINT, covers="case")
@identity(
    target=spaces.choice(*AWKWARD_TARGETS),
    first_weight=spaces.choice(0.5, 0.01, 0.9),
    gamma=spaces.choice(2.0, 1.01, 100.0),
)
def awkward_targets(target: tuple[float, ...], first_weight: float, gamma: float) -> Sides:
    """Least squares returns targets that are zero or tiny, or whose first coordinate is."""
    return _recovery(np.array(target), first_weight, gamma)


@check(claim=CLAIM, part=DESIGNS, covers="case", effort=0.05)
@inequality(**INSTANCE)
def in_class(target: Array, first_weight: float, gamma: float) -> Sides:
    """The designs' singular values lie in the class, and the truths are 1-sparse."""
    return _class_membership(target, first_weight, gamma, limit=gamma)


@check(claim=CLAIM, part=DESIGNS, role="control", effort=0.05)
@inequality(**INSTANCE)
def in_smaller_class(target: Array, first_weight: float, gamma: float) -> Sides:
    r"""The designs are claimed to lie in the class whose $\gamma$ is 5% closer to 1."""
    return _class_membership(target, first_weight, gamma, limit=1 + 0.95 * (gamma - 1))


d = spaces.dimension(1, 3)
VECTOR = spaces.vector(d, -inf, inf)
ALL_SETTINGS = {"target": spaces.ball(d), "first": spaces.real(0, 1), "gamma": spaces.real(1, inf)}


def images(x: Array, target: Array, first: float, gamma: float) -> tuple[Array, Array]:
    """The two printed covariances times x, by inner products alone."""
    tilt = (gamma - 1) / gamma * (target @ x)
    return x + (1 - first) * tilt * target, x - first * tilt * target


@check(
    claim=CLAIM,
    role="step",
    requires={
        "both weights are positive": lambda first: 0 < first < 1,
        "gamma exceeds 1": lambda gamma: gamma > 1,
        "the axis points the target's way": lambda target, axis: target @ axis > 0,
    },
    effort=0.15,
)
@identity(axis=spaces.sphere(d), x=VECTOR, **ALL_SETTINGS)
def exact_averages(axis: Array, x: Array, target: Array, first: float, gamma: float) -> Sides:
    r"""The construction meets both identities of the claim, in any dimension.

    The truths lie along a unit vector `axis`, and both sides are multiplied by any vector $x$.
    """
    spike = gamma / (gamma - 1) / (target @ axis)
    one, two = images(x, target, first, gamma)
    mean = first * one + (1 - first) * two
    truths = spike / first * axis, -spike / (1 - first) * axis
    pull = first * (one @ truths[0]) + (1 - first) * (two @ truths[1])
    error = 1e-14 * (abs(spike) * np.linalg.norm(x) + x @ x)
    return Sides([mean @ x, pull], [x @ x, target @ x], error)


@check(claim=CLAIM, role="step", effort=0.05)
@inequality(x=VECTOR, **ALL_SETTINGS)
def eigenvalues(x: Array, target: Array, first: float, gamma: float) -> tuple[list, list]:
    r"""Both constructed covariances lie between $I / \gamma$ and $\gamma I$, in any dimension."""
    one, two = (image @ x for image in images(x, target, first, gamma))
    least, most = x @ x / gamma, gamma * (x @ x)
    return [least, least, one, two], [one, two, most, most]


@check(
    claim=CLAIM,
    role="step",
    expected="refuted",
    finding="typo",
    summary="The proof fills up a design with d - n rows of zeros, which is negative for n > d.",
    repair="Use n - d rows, as all the other checks of the claim do.",
)
@witness(n=5, d=3)
def rows_of_zeros(n: int, d: int) -> tuple[int, int]:
    r"""The $d$ rows of $\Sigma^{1/2}$ and $d - n$ rows of zeros make up a design's $n$ rows."""
    return n, d + (d - n)
