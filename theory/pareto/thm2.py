"""Theorem 2: a minimax lower bound on the Pareto point, from those on the parameters (D.6).

It is compared with exact minimax risks. With fixed designs and unrestricted truths, least squares
is minimax for every linear function of the truths, so each risk is the mean norm of a Gaussian
vector. Assumption 4 is in `assumption4`, and gradients that are not onto in `thm2_extension`.
"""

from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import sympy
from flint import arb

from lemmalab import Claim, Sides, check, inequality, precision, spaces, witness
from theory.arrays import Array
from theory.pareto import regression
from theory.pareto.minimax import expected_norm, influences

w, delta, xi, R, eta = sympy.symbols("w delta xi R eta", nonnegative=True)
_MARGIN = sympy.Max(0, w * delta / xi - R)

CLAIM = Claim(
    id="pareto/thm2",
    title="Theorem 2: a minimax lower bound",
    main=True,
    statement=r"""Let $\delta_k$ be the minimax mean error in estimating $\theta_k$. For linear
scalarisation, the minimax mean error in estimating the Pareto point is
$$\mathfrak{M}_\lambda \ge \max_k \bound{lower},$$
where $w = \lambda_k$, $\delta = \delta_k$, $\xi = \eta_k'$, $\eta = \sum_i \lambda_i \eta_i$ and
$R = \sum_{i \ne k} \eta_i \lambda_i \delta_i$.""",
    bounds={"lower": _MARGIN / (1 + eta)},
    lower_bounds=("lower",),
    sharper={"lower": _MARGIN / eta},
    assumptions=(
        r"Assumption 4: the gradient of objective $k$ is injective in $\theta_k$ and "
        r"$\eta_k$-Lipschitz, and its inverse is $\eta_k'$-Lipschitz.",
        "We read the assumption with the Euclidean norm on the parameters throughout.",
    ),
)

_sharper = partial(CLAIM.sharper_bound, "lower")


def terms(weights: Array, deltas: Array, eta: Array, eta_inverse: Array) -> dict[str, Any]:
    """The bound's variables for each objective. Every argument has one entry per objective."""
    costs = eta * weights * deltas
    others = costs.sum() - costs
    return {"w": weights, "delta": deltas, "xi": eta_inverse, "R": others, "eta": weights @ eta}


def lower_bound(weights: Array, deltas: Array, eta: Array, eta_inverse: Array) -> float:
    """The printed bound: the largest of the objectives' terms."""
    return np.max(CLAIM.bound("lower", **terms(weights, deltas, eta, eta_inverse)))


def sharper_lower_bound(weights: Array, deltas: Array, eta: Array, eta_inverse: Array) -> float:
    """The same without the 1 in its denominator."""
    return np.max(_sharper(**terms(weights, deltas, eta, eta_inverse)))


def constants(covariances: Array) -> tuple[Array, Array]:
    """Assumption 4's eta and eta' for squared losses with these known covariances."""
    spectra = np.linalg.eigvalsh(covariances)
    return 2 * spectra[:, -1], np.maximum(1, 1 / (2 * spectra[:, 0]))


def parameter_risks(covariances: Array, scales: Array) -> Array:
    """The exact delta_k, where `scales` holds each objective's noise/sqrt(n)."""
    return expected_norm(scales[:, None] ** 2 / np.linalg.eigvalsh(covariances))


def minimax_risk(covariances: Array, scales: Array, weights: Array) -> float:
    """The exact minimax risk of the Pareto point, for truths that vary independently."""
    maps = influences(covariances, weights) * scales[:, None, None]
    spread = np.sum(maps @ np.linalg.solve(covariances, maps.swapaxes(1, 2)), axis=0)
    return float(expected_norm(np.linalg.eigvalsh(spread)))


_K, _D = spaces.dimension(2, 3), spaces.dimension(1, 3)
DESIGNS = {
    "covariances": spaces.stack(_K, spaces.covariance(_D, 0.25, 1)),
    "scales": spaces.stack(_K, spaces.log_real(0.01, 1)),
    "weights": spaces.simplex(_K),
}


@check(claim=CLAIM, covers="case", effort=0.05)
@inequality(**DESIGNS)
def exact_minimax(covariances: Array, scales: Array, weights: Array) -> Sides:
    """The bound against the exact minimax risk, for two or three fixed designs. Instances where
    the bound is zero do not count."""
    deltas = parameter_risks(covariances, scales)
    bound = lower_bound(weights, deltas, *constants(covariances))
    return Sides(bound, minimax_risk(covariances, scales, weights), trivial=bound == 0)


@check(claim=CLAIM, role="control", effort=0.05)
@inequality(**DESIGNS)
def enlarged_bound(covariances: Array, scales: Array, weights: Array) -> tuple[float, float]:
    """The bound comes within a factor 2 of the minimax risk, so 2.2 times the bound fails."""
    sides = exact_minimax(covariances, scales, weights)
    return 2.2 * sides.lhs, sides.rhs


_SCALE = spaces.log_real(1e-3, 1e3)
LINKED = {
    "weight": spaces.real(0, 1),
    "slopes": spaces.stack(2, _SCALE),
    "stretches": spaces.stack(2, _SCALE),
    "link": spaces.real(-1, 0),
    "delta": _SCALE,
}


def linked_risk(
    weight: float, slopes: Array, stretches: Array, link: float, delta: float
) -> tuple[tuple[Array, Array, Array, Array], float]:
    """The arguments of `lower_bound`, and the minimax risk, for scalar parameters.

    Gradient k is slopes_k (stretches_k point - theta_k), and theta_2 = link theta_1. The Pareto
    point is then a multiple of theta_1, so its minimax risk is that multiple of delta.
    """
    weights, links = np.array([weight, 1 - weight]), np.array([1, link])
    risk = abs(weights @ (slopes * links)) / (weights @ (slopes * stretches)) * delta
    eta, eta_inverse = slopes * np.maximum(1, stretches), np.maximum(1 / slopes, stretches)
    return (weights, delta * abs(links), eta, eta_inverse), risk


@check(claim=CLAIM, covers="case", effort=0.05)
@inequality(**LINKED)
def mirrored_truths(
    weight: float, slopes: Array, stretches: Array, link: float, delta: float
) -> Sides:
    r"""The bound against the exact minimax risk, for two gradients $c_k(a_k\vartheta - \theta_k)$
    in one dimension, where $\theta_2$ is a known negative multiple of $\theta_1$. The errors can
    then cancel, and the risk be zero."""
    arguments, risk = linked_risk(weight, slopes, stretches, link, delta)
    bound = lower_bound(*arguments)
    return Sides(bound, risk, trivial=bound == 0)


@check(claim=CLAIM, role="control", effort=0.05)
@inequality(**LINKED)
def nothing_subtracted(
    weight: float, slopes: Array, stretches: Array, link: float, delta: float
) -> tuple[float, float]:
    """If the other objective's error is not subtracted, the bound misses that two errors can
    cancel."""
    (weights, _, eta, eta_inverse), risk = linked_risk(weight, slopes, stretches, link, delta)
    return lower_bound(weights, np.array([delta, 0.0]), eta, eta_inverse), risk


@check(
    claim=CLAIM,
    role="sharper",
    finding="loose",
    summary="The 1 in the denominator can go, and the bound is then attained.",
    repair="Invert the gradient at the estimated Pareto point on both sides.",
    argument=r"""As in D.6, estimate $\theta_k$ by inverting $g_k(\cdot; \hat\vartheta)$ at
    $\hat u = -\sum_{i \ne k} \lambda_i g_i(\hat\theta_i; \hat\vartheta)/\lambda_k$. The truth is
    the same map's inverse at $g_k(\theta_k; \hat\vartheta)$, so
    $\|\hat\theta_k - \theta_k\| \le \eta_k' \|\hat u - g_k(\theta_k; \hat\vartheta)\|$. Subtract
    the optimality condition $\sum_i \lambda_i g_i(\theta_i; \vartheta) = 0$. The first line of
    Assumption 4 then gives
    $$\frac{\lambda_k}{\eta_k'} \|\hat\theta_k - \theta_k\| \le \sum_i \lambda_i \eta_i
    \|\hat\vartheta - \vartheta\| + \sum_{i \ne k} \lambda_i \eta_i \|\hat\theta_i - \theta_i\|.$$
    Take means and suprema. Where $\hat u$ is no gradient, `curved-gradients` supplies the
    inverse.""",
    effort=0.05,
)
@inequality(**LINKED)
def without_the_one(
    weight: float, slopes: Array, stretches: Array, link: float, delta: float
) -> Sides:
    r"""The bound with $\sum_i \lambda_i\eta_i$ alone in its denominator, against the exact minimax
    risk for two affine gradients in one dimension."""
    arguments, risk = linked_risk(weight, slopes, stretches, link, delta)
    bound = sharper_lower_bound(*arguments)
    return Sides(bound, risk, trivial=bound == 0)


def _location_model(d: int, eta_inverse: arb) -> Sides:
    """The bound and the minimax risk for N(theta, I_d), with delta in the l1 norm."""
    delta = d * (2 / arb.pi()).sqrt()
    risk = arb(2).sqrt() * (arb(d + 1) / 2).gamma() / (arb(d) / 2).gamma()
    return Sides(CLAIM.bound("lower", w=1, delta=delta, xi=eta_inverse, R=0, eta=2), risk)


@check(
    claim=CLAIM,
    finding="literal",
    expected="refuted",
    summary="Assumption 4 measures the inverse in the Euclidean norm but δ in any norm; with the "
    "l1 norm the bound exceeds the minimax risk.",
    repair="Use one norm on the parameters throughout, as the proof does (`one-norm`). Unless it "
    "is the Euclidean one, that can still cost a factor √2 (`any-norm`).",
)
@witness(d=14)
def mixed_norms(d: int) -> Sides:
    r"""Observe $N(\theta, I_{14})$, with squared-distance loss and all weight on it. As printed,
    the assumption holds for the $\ell_1$ norm with $\eta = 2$ and $\eta' = 1$."""
    with precision():
        return _location_model(d, arb(1))


@check(claim=CLAIM, role="repair")
@inequality(d=spaces.choice(1, 2, 14, 100, 10**6))
def one_norm(d: int) -> Sides:
    r"""Observe $N(\theta, I_d)$, with squared-distance loss and all weight on it. In the $\ell_1$
    norm the gradient's inverse has $\eta' = \sqrt d$, and with that the bound holds."""
    with precision():
        return _location_model(d, arb(d).sqrt())


def _exact_gradient(variance: Fraction, point: Fraction, parameter: Fraction) -> Fraction:
    exact = np.array([point]), np.array([[[variance]]]), np.array([[parameter]])
    return regression.gradients(*exact)[0, 0]


@check(
    claim=CLAIM,
    role="step",
    finding="typo",
    expected="refuted",
    summary="One line of the proof bounds objective i's gradient with objective k's constant.",
    repair="Write index i, as the next line does.",
)
@witness(variance=Fraction(2))
def wrong_index(variance: Fraction) -> tuple[Fraction, int]:
    r"""With $\Sigma_i = 2$ and $\Sigma_k = 1$, moving $\theta_i$ by 1 moves the gradient by more
    than $\eta_k = 2$."""
    zero, one = Fraction(0), Fraction(1)
    return abs(_exact_gradient(variance, zero, one) - _exact_gradient(variance, zero, zero)), 2


@check(
    claim=CLAIM,
    role="step",
    finding="step",
    expected="refuted",
    summary="The proof applies the gradient's inverse to a vector that may lie outside its image, "
    "where Assumption 4 says nothing.",
    repair="Extend the inverse. That is free in the Euclidean norm (`curved-gradients`), and "
    "costs a factor √2 in η' in others (`any-norm`).",
)
@witness(weight=Fraction(1, 10))
def inverse_outside_its_image(weight: Fraction) -> tuple[Fraction, Fraction]:
    r"""Take $\theta_k \in [-2, 2]$, the gradient $2(\vartheta - \theta_k)$, and the estimates
    $\hat\vartheta = 0$ and $\hat\theta_2 = 1$. The inverse's argument exceeds every gradient."""
    zero, one = Fraction(0), Fraction(1)
    argument = -(1 - weight) / weight * _exact_gradient(one, zero, one)
    return argument, _exact_gradient(one, zero, Fraction(-2))
