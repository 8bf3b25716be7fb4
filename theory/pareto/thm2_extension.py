"""Theorem 2 where the gradients are not onto: true in the Euclidean norm, else short by sqrt(2).

The models have finitely many parameters, and data that either reveal the true one or, with a fixed
probability, say nothing. Every minimax risk is then that probability times the radius of the
smallest ball round the possible answers. Both sides have that factor, so it is left out.
"""

import math
from itertools import product
from typing import Any

import numpy as np
from scipy.linalg import hadamard
from scipy.spatial.distance import pdist

from lemmalab import Sides, check, inequality, spaces, witness
from theory.arrays import Array
from theory.pareto.thm2 import CLAIM, lower_bound, sharper_lower_bound

Arguments = tuple[Array, Array, Array, Array]
"""Those of `lower_bound`: the weights, and each objective's delta, eta and eta'."""


def enclosing_radius(points: Array) -> float:
    """The radius of the smallest Euclidean ball round a few points (count, d).

    Its centre is the circumcentre of some of them, so every subset is tried.
    """
    subsets = np.array(list(product([0, 1], repeat=len(points)))[1:])
    first = points[subsets.argmax(axis=1), None]
    edges = (points - first) * subsets[:, :, None]
    centres = first + (np.linalg.pinv(edges) @ (edges**2).sum(axis=2, keepdims=True) / 2).mT
    return float(np.linalg.norm(points - centres, axis=2).max(axis=1).min())


def table_constants(
    parameters: Array, targets: Array, slope: float, order: float = 2
) -> tuple[float, float]:
    """Assumption 4's eta and eta' for the gradient slope (point - targets[j]) at parameters[j].

    The parameters are measured in the l_order norm, in both lines of the assumption.
    """
    stretches = pdist(targets) / pdist(parameters, "minkowski", p=order)
    return slope * max(1, stretches.max()), max(1, 1 / slope) / stretches.min()


_D, _SLOPE = spaces.dimension(1, 3), spaces.log_real(1e-3, 1e4)
TABLES: dict[str, Any] = {
    "parameters": spaces.stack(spaces.dimension(2, 4), spaces.ball(_D)),
    "bends": spaces.stack(4, spaces.ball(_D)),
    "others": spaces.stack(4, spaces.ball(_D)),
    "curvature": spaces.log_real(1e-3, 10),
    "spread": spaces.log_real(1e-9, 1),
    "slopes": spaces.stack(2, _SLOPE),
    "weight": spaces.real(0.01, 0.99),
}


def _curved(
    parameters: Array,
    bends: Array,
    others: Array,
    curvature: float,
    spread: float,
    slopes: Array,
    weight: float,
) -> Sides:
    count, weights = len(parameters), np.array([weight, 1 - weight])
    targets, others = parameters + curvature * bends[:count], spread * others[:count]
    if min(pdist(parameters).min(), pdist(targets).min()) < 1e-4:  # not injective, up to rounding
        return Sides(0.0, 0.0, trivial=True)
    eta, eta_inverse = table_constants(parameters, targets, slopes[0])
    deltas = np.array([enclosing_radius(parameters), enclosing_radius(others)])
    constants = np.array([[eta, slopes[1]], [eta_inverse, max(1, 1 / slopes[1])]])
    bound, pulls = lower_bound(weights, deltas, *constants), weights * slopes
    risk = enclosing_radius((pulls[0] * targets + pulls[1] * others) / pulls.sum())
    return Sides(bound, risk, trivial=bound == 0)


@check(
    claim=CLAIM,
    covers="case",
    effort=0.03,
    argument=r"""In the Euclidean norm the theorem holds as printed. By Kirszbraun's theorem, a
    Lipschitz map between Euclidean spaces extends to all vectors with the same constant. Extend
    $g_k^{-1}(\cdot; \hat\vartheta)$ and each $g_i(\cdot; \hat\vartheta)$ in this way, and argue as
    in `without-the-one`. That argument compares values at the one point $\hat\vartheta$, so the
    extensions need not be Lipschitz in it, and no estimate need lie in $\widetilde\Theta$.""",
)
@inequality(**TABLES)
def curved_gradients(**table: Any) -> Sides:
    r"""The bound against the exact minimax risk in the Euclidean norm, for gradients that are
    neither affine nor onto. The truth is one of up to four pairs of parameters, and the data
    reveal it or say nothing. The first objective is least at its parameter plus an arbitrary bend,
    and the second at its parameter."""
    return _curved(**table)


@check(claim=CLAIM, role="control", effort=0.03)
@inequality(**TABLES)
def curved_gradients_enlarged(**table: Any) -> Sides:
    """Beside a steep objective that is known, the printed bound is nearly attained, so 1.05 times
    the bound fails."""
    sides = _curved(**table)
    return Sides(1.05 * sides.lhs, sides.rhs, trivial=sides.trivial)


def simplex_model(corners: int, slope: float) -> tuple[Arguments, float]:
    """The bound's arguments in the l1 norm, and the minimax risk, for equal weights.

    The first gradient is point - theta, with theta a corner of a regular simplex of signs. The
    second is slope * point, and known. By symmetry the centre is minimax in every norm.
    """
    parameters = hadamard(corners, float)[:, 1:]
    eta, eta_inverse = table_constants(parameters, parameters, 1, order=1)
    deltas = np.array([np.abs(parameters).sum(axis=1).max(), 0])
    risk = float(np.linalg.norm(parameters / (1 + slope), axis=1).max())
    return (np.full(2, 0.5), deltas, np.array([eta, slope]), np.array([eta_inverse, 1])), risk


@check(
    claim=CLAIM,
    finding="missing-assumption",
    expected="refuted",
    summary="The bound needs the Euclidean norm on the parameters: with the l1 norm in δ and in "
    "both lines of Assumption 4, it can exceed the minimax risk by up to √2.",
    repair="Take the Euclidean norm, as Corollary 1 does (`curved-gradients`), or write √2 η' for "
    "η' (`any-norm`).",
    argument=r"""Let $\theta_1$ be one of the $m$ rows of a Hadamard matrix, without its column of
    ones, and $\theta_2 = 0$. The losses are $\|\vartheta - \theta_1\|_2^2/2$ and
    $L\|\vartheta - \theta_2\|_2^2/2$, with equal weights. Two rows lie $m$ apart in $\ell_1$ and
    $\sqrt{2m}$ in $\ell_2$, so $\eta = (1, L)$ and $\eta_1' = \sqrt{m/2}$. These constants also
    meet the assumption as it is printed.

    The data name the row, or with probability $\rho$ say nothing. Then $\delta_1 = \rho(m - 1)$,
    and a row guessed at random attains that, so the estimates stay in $\widetilde\Theta$. The
    Pareto point is $\theta_1/(1 + L)$, and guessing zero gives it the risk
    $\rho\sqrt{m - 1}/(1 + L)$. The bound is $\sqrt{2 - 2/m}\,(1 + L)/(3 + L)$ times as large.""",
)
@witness(corners=8, slope=9)
def one_norm_is_not_enough(corners: int, slope: float) -> tuple[float, float]:
    r"""The bound against the exact minimax risk, with the $\ell_1$ norm throughout. One parameter
    is a corner of a regular simplex, and the other objective is steep and known."""
    arguments, risk = simplex_model(corners, slope)
    return lower_bound(*arguments), risk


SIMPLICES = inequality(
    corners=spaces.choice(2, 4, 8, 32, 128), slope=spaces.choice(1e-3, 1.0, 9.0, 1e3, 1e6)
)


def _with_factor(factor: float, corners: int, slope: float) -> tuple[float, float]:
    (weights, deltas, eta, eta_inverse), risk = simplex_model(corners, slope)
    return sharper_lower_bound(weights, deltas, eta, factor * eta_inverse), risk


@check(
    claim=CLAIM,
    role="repair",
    argument=r"""For any one norm, the theorem holds with $\sqrt2\eta_k'$ for $\eta_k'$, and without
    the 1 in its denominator. Write $u(\theta) = g_k(\theta; \hat\vartheta)$, and let $\hat u$ be
    the inverse's argument. For a law on finitely many parameters, with independent draws $\theta$
    and $\theta'$, Jensen's inequality and Assumption 4 give
    $$\mathbb{E}\|\mathbb{E}\theta' - \theta\|^2 \le \eta_k'^2\,\mathbb{E}\|u(\theta') -
    u(\theta)\|_2^2 \le 2\eta_k'^2\,\mathbb{E}\|\hat u - u(\theta)\|_2^2.$$
    The function $\|x - \theta\|^2 - 2\eta_k'^2\|\hat u - u(\theta)\|_2^2$ is convex in $x$, and
    under every law some $x$ makes its mean at most zero. By the minimax theorem one $x$ does so for
    each of the parameters, and by compactness for all of $\widetilde\Theta$. Estimate $\theta_k$ by
    that $x$, and continue as in `without-the-one`. Like the printed proof, this takes the other
    parameters' estimates to lie in $\widetilde\Theta$.""",
)
@SIMPLICES
def any_norm(corners: int, slope: float) -> tuple[float, float]:
    r"""The bound with $\sqrt2\eta_k'$ and without its 1, against the exact minimax risk on the
    simplices in the $\ell_1$ norm. It is approached as they gain corners."""
    return _with_factor(math.sqrt(2), corners, slope)


@check(claim=CLAIM, role="control")
@SIMPLICES
def less_than_root_two(corners: int, slope: float) -> tuple[float, float]:
    r"""In the $\ell_1$ norm, $1.4\eta_k'$ is not enough."""
    return _with_factor(1.4, corners, slope)


_COUNT = spaces.dimension(3, 4)
LAWS: dict[str, Any] = {
    "parameters": spaces.stack(_COUNT, spaces.ball(3)),
    "bends": spaces.stack(_COUNT, spaces.ball(3)),
    "curvature": TABLES["curvature"],
    "chances": spaces.simplex(_COUNT),
    "offset": spaces.ball(3),
}


def _averaged(
    order: float,
    factor: float,
    parameters: Array,
    bends: Array,
    curvature: float,
    chances: Array,
    offset: Array,
) -> Sides:
    gradients = parameters + curvature * bends
    argument = chances @ gradients + curvature * offset
    apart = pdist(gradients)
    if apart.min() < 1e-4:
        return Sides(0.0, 0.0, trivial=True)
    eta_inverse = (pdist(parameters, "minkowski", p=order) / apart).max()
    misses = np.linalg.norm(parameters - chances @ parameters, order, axis=1)
    allowed = factor * eta_inverse**2 * chances @ ((gradients - argument) ** 2).sum(axis=1)
    return Sides(chances @ misses**2, allowed, error=1e-12)


@check(claim=CLAIM, role="repair", effort=0.3)
@inequality(order=spaces.choice(1.0, 2.0, math.inf), **LAWS)
def averaging(order: float, **law: Any) -> Sides:
    r"""The step behind both repairs. Under any law on up to four parameters, their mean squared
    distance from their mean is at most $2\eta_k'^2$ times that of their gradients from any vector.
    In the Euclidean norm the 2 is left out, which gives Kirszbraun's theorem."""
    return _averaged(order, 1 if order == 2 else 2, **law)


@check(claim=CLAIM, role="control", effort=0.3)
@inequality(**LAWS)
def averaging_without_the_two(**law: Any) -> Sides:
    r"""In the $\ell_1$ norm, the step `averaging` fails without its 2."""
    return _averaged(1, 1, **law)
