"""Appendix A: five facts of convex optimisation.

Facts 1 to 4 are each searched on explicit functions, and proved for their whole classes.
"""

from fractions import Fraction
from math import inf
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpq_mat
from numpy.linalg import norm

from lemmalab import Claim, Sides, check, from_latex, identity, inequality, spaces, witness
from theory.arrays import Array

_mu, _nu, _r = sympy.symbols("mu nu r", positive=True)

CLAIM = Claim(
    id="pareto/appendixA",
    title="Appendix A: five facts of convex optimisation",
    statement=r"Write $r = \|x - y\|$. (1) A $\mu$-strongly convex $f$ has $\|\nabla f(x) - "
    r"\nabla f(y)\| \ge \bound{least_change}$. (2) A $\nu$-smooth $f(x)$ is within "
    r"$\bound{remainder}$ of the tangent at $y$. (3) A weighted sum of $\mu_k$-strongly convex "
    r"functions lies $\bound{rise}$ or more above that tangent, for $\mu = \sum_k \lambda_k "
    r"\mu_k$. (4) The gradient of a weighted sum of $\nu_k$-smooth functions changes by at most "
    r"$\bound{change}$, for $\nu = \sum_k \lambda_k \nu_k$. (5) The minimisers of "
    r"$\sum_k \lambda_k (x - y_k)^\top M_k (x - y_k)$ are "
    r"$$M^\dagger \sum_k \lambda_k M_k y_k + \ker M, \qquad M = \sum_k \lambda_k M_k.$$",
    assumptions=("The functions are differentiable, and the weights lie on the simplex.",),
    bounds={
        "least_change": _mu * _r,
        "remainder": _nu * _r**2 / 2,
        "rise": _mu * _r**2 / 2,
        "change": _nu * _r,
    },
    lower_bounds=("least_change", "rise"),
)

d = spaces.dimension(1, 3)
POINT, CONSTANT = spaces.vector(d, -2, 2), spaces.log_real(0.01, 100)
VECTOR, NON_NEGATIVE = spaces.vector(d, -inf, inf), spaces.real(0, inf)
EFFORT = 0.033
ROUNDING = 1e-11
FAMILY = spaces.dimension(1, 3)


def above_tangent(f: Any, x: Array, y: Array) -> float:
    """How far f(x) lies above the tangent at y."""
    return f(x) - f(y) - f.gradient(y) @ (x - y)


@check(claim=CLAIM, part="fact 1", covers="case", effort=EFFORT)
@inequality(mu=CONSTANT, f=spaces.strongly_convex(d, "mu"), x=POINT, y=POINT)
def fact_1(mu: float, f: Any, x: Array, y: Array) -> Sides:
    """Fact 1 on explicit strongly convex functions."""
    promised = CLAIM.bound("least_change", mu=mu, r=norm(x - y))
    return Sides(promised, norm(f.gradient(x) - f.gradient(y)), ROUNDING)


@check(claim=CLAIM, part="fact 1", role="control", effort=EFFORT)
@inequality(mu=CONSTANT, f=spaces.strongly_convex(d, "mu"), x=POINT, y=POINT)
def fact_1_tightened(mu: float, f: Any, x: Array, y: Array) -> Sides:
    r"""Fact 1 on explicit strongly convex functions, with $\mu$ overstated by 1%."""
    return fact_1(1.01 * mu, f, x, y)


@check(claim=CLAIM, part="fact 1", covers="whole", effort=EFFORT)
@inequality(mu=NON_NEGATIVE, f=spaces.strongly_convex(d, "mu"), x=VECTOR, y=VECTOR)
def fact_1_all_functions(mu: float, f: Any, x: Array, y: Array) -> Sides:
    """Fact 1 for every strongly convex function, in any dimension."""
    return fact_1(mu, f, x, y)


@check(claim=CLAIM, part="fact 2", covers="case", effort=EFFORT)
@inequality(nu=CONSTANT, f=spaces.smooth(d, "nu"), x=POINT, y=POINT)
def fact_2(nu: float, f: Any, x: Array, y: Array) -> Sides:
    """Fact 2 on explicit smooth functions, convex or not, that are quadratic in pieces."""
    promised = CLAIM.bound("remainder", nu=nu, r=norm(x - y))
    return Sides(abs(above_tangent(f, x, y)), promised, ROUNDING)


@check(claim=CLAIM, part="fact 2", covers="whole", effort=EFFORT)
@inequality(nu=NON_NEGATIVE, f=spaces.smooth(d, "nu"), x=VECTOR, y=VECTOR)
def fact_2_all_functions(nu: float, f: Any, x: Array, y: Array) -> Sides:
    """Fact 2 for every smooth function. It is part of what the checker knows of that class."""
    return fact_2(nu, f, x, y)


@check(claim=CLAIM, part="fact 2", covers="case", effort=EFFORT)
@inequality(frequencies=spaces.matrix(3, d, -2, 2), x=POINT, y=POINT)
def fact_2_on_waves(frequencies: Array, x: Array, y: Array) -> Sides:
    r"""Fact 2 on the non-convex $\sum_i \cos \langle a_i, x \rangle$, with $\nu = \|A\|^2$."""
    at_x, at_y = frequencies @ x, frequencies @ y
    remainder = np.sum(np.cos(at_x) - np.cos(at_y) + np.sin(at_y) * (at_x - at_y))
    nu = np.linalg.eigvalsh(frequencies.T @ frequencies)[-1]
    return Sides(abs(remainder), CLAIM.bound("remainder", nu=nu, r=norm(x - y)), 1e-13)


PAIR = {"share": spaces.real(0, 1), "first": CONSTANT, "second": CONSTANT, "x": POINT, "y": POINT}


@check(claim=CLAIM, part="fact 3", covers="case", effort=EFFORT)
@inequality(f=spaces.strongly_convex(d, "first"), g=spaces.strongly_convex(d, "second"), **PAIR)
def fact_3(f: Any, g: Any, share: float, first: float, second: float, x: Array, y: Array) -> Sides:
    """Fact 3 on weighted sums of two explicit strongly convex functions."""
    promised = CLAIM.bound("rise", mu=share * first + (1 - share) * second, r=norm(x - y))
    rise = share * above_tangent(f, x, y) + (1 - share) * above_tangent(g, x, y)
    return Sides(promised, rise, ROUNDING)


def _rises(fs: Any, x: Array, y: Array) -> list[Any]:
    return [(fs.moduli / 2 * norm(x - y) ** 2, above_tangent(fs, x, y))]


@check(claim=CLAIM, part="fact 3", covers="whole", steps=_rises, effort=EFFORT)
@inequality(weights=spaces.simplex(FAMILY), fs=spaces.convex_family(FAMILY, d), x=VECTOR, y=VECTOR)
def fact_3_all_functions(weights: Array, fs: Any, x: Array, y: Array) -> Sides:
    """Fact 3 for any number of strongly convex functions, in any dimension."""
    promised = CLAIM.bound("rise", mu=weights @ fs.moduli, r=norm(x - y))
    return Sides(promised, weights @ above_tangent(fs, x, y), ROUNDING)


@check(claim=CLAIM, part="fact 4", covers="case", effort=EFFORT)
@inequality(f=spaces.smooth(d, "first"), g=spaces.smooth(d, "second"), **PAIR)
def fact_4(f: Any, g: Any, share: float, first: float, second: float, x: Array, y: Array) -> Sides:
    """Fact 4 on weighted sums of two explicit smooth functions."""
    at_x, at_y = (share * f.gradient(z) + (1 - share) * g.gradient(z) for z in (x, y))
    promised = CLAIM.bound("change", nu=share * first + (1 - share) * second, r=norm(x - y))
    return Sides(norm(at_x - at_y), promised, ROUNDING)


def _changes(weights: Array, fs: Any, x: Array, y: Array) -> list[Any]:
    """Bound each gradient's change along that of the sum."""
    changes, r = fs.gradient(x) - fs.gradient(y), norm(x - y)
    total = weights @ changes
    return [
        (norm(changes, axis=1), fs.smoothness * r),
        (changes @ total, fs.smoothness * r * norm(total)),
        (total @ total, (weights @ fs.smoothness) * r * norm(total)),
    ]


@check(claim=CLAIM, part="fact 4", covers="whole", steps=_changes, effort=EFFORT)
@inequality(weights=spaces.simplex(FAMILY), fs=spaces.smooth_family(FAMILY, d), x=VECTOR, y=VECTOR)
def fact_4_all_functions(weights: Array, fs: Any, x: Array, y: Array) -> Sides:
    """Fact 4 for any number of smooth functions, in any dimension."""
    promised = CLAIM.bound("change", nu=weights @ fs.smoothness, r=norm(x - y))
    return Sides(norm(weights @ fs.gradient(x) - weights @ fs.gradient(y)), promised, ROUNDING)


def printed_minimisers(matrices: Array, centres: Array, weights: Array) -> tuple[Array, Array]:
    """Fact 5's affine set, as its point of least norm and the projector onto its directions."""
    total = np.einsum("k,kij->ij", weights, matrices)
    inverse = np.linalg.pinv(total, rtol=1e-12)
    point = inverse @ np.einsum("k,kij,kj->i", weights, matrices, centres)
    return point, np.eye(len(total)) - inverse @ total


@check(
    claim=CLAIM,
    part="fact 5",
    expected="refuted",
    finding="literal",
    summary="Fact 5 allows any square matrices, but its formula misses the minimiser when one "
    "is not symmetric.",
    repair="Require symmetric positive semidefinite matrices, as every use in the paper has "
    "(`fact-5-semidefinite`).",
)
@witness(skew=Fraction(1))
def fact_5_any_matrix(skew: Fraction) -> Sides:
    r"""The objective at fact 5's point against its true minimum, in exact arithmetic.

    $M_1$ is the identity plus a skew part, $M_2 = I$, $y_1 = e_1$, $y_2 = 0$, and the weights
    are equal. The minimiser sees only the symmetric parts.
    """
    corner = fmpq(skew.numerator, skew.denominator)
    first, second = fmpq_mat([[1, corner], [-corner, 1]]), fmpq_mat([[1, 0], [0, 1]])
    centre = fmpq_mat([[1], [0]])

    def objective(x: fmpq_mat) -> fmpq:
        offset = x - centre
        return (offset.transpose() * first * offset + x.transpose() * second * x)[0, 0] / 2

    printed = (first + second).solve(first * centre)
    symmetric = (first + first.transpose()) / 2
    minimiser = (symmetric + second).solve(symmetric * centre)
    points = {"printed": printed, "minimiser": minimiser}
    details = {name: [str(entry) for entry in point.entries()] for name, point in points.items()}
    return Sides(objective(printed), objective(minimiser), details=details)


K = spaces.dimension(1, 3)
SEMIDEFINITE = {
    "roots": spaces.stack(K, spaces.matrix(spaces.dimension(1, 2), d, -2, 2)),
    "centres": spaces.matrix(K, d, -2, 2),
    "weights": spaces.simplex(K),
}


def _against_least_squares(roots: Array, centres: Array, weights: Array, power: float) -> Sides:
    # On a lattice no eigenvalue is merely tiny, so both routes agree on what the kernel is.
    roots, weights = roots.round(), (8 * weights).round()
    weights /= weights.sum()
    point, kernel = printed_minimisers(roots.mT @ roots, centres, weights**power)
    scaled = np.sqrt(weights)[:, None, None] * roots
    design, targets = np.vstack(list(scaled)), (scaled @ centres[:, :, None]).ravel()
    solved = np.linalg.lstsq(design, np.column_stack([targets, design]), rcond=1e-10)[0]
    return Sides(
        np.vstack([point, kernel]),
        np.vstack([solved[:, 0], np.eye(len(point)) - solved[:, 1:]]),
        error=1e-9,
        trivial=not design.any(),
    )


@check(
    claim=CLAIM,
    part="fact 5",
    role="repair",
    covers="case",
    argument=r"""For symmetric positive semidefinite $M_k$ the objective is convex, with the
    gradient $2 (M x - \sum_k \lambda_k M_k y_k)$. The kernel of $M$ lies in that of every
    $\lambda_k M_k$, so $\sum_k \lambda_k M_k y_k$ is in the range of $M$, and the gradient vanishes
    exactly on the printed set.""",
    effort=0.083,
)
@identity(**SEMIDEFINITE)
def fact_5_semidefinite(roots: Array, centres: Array, weights: Array) -> Sides:
    r"""For $M_k = R_k^\top R_k$, often singular, least squares on the $R_k$ gives fact 5's set.

    The entries of $R_k$ are rounded to integers, and the weights to eighths.
    """
    return _against_least_squares(roots, centres, weights, power=1)


@check(claim=CLAIM, part="fact 5", role="control", effort=0.083)
@identity(**SEMIDEFINITE)
def fact_5_wrong_weights(roots: Array, centres: Array, weights: Array) -> Sides:
    """Fact 5's set with its weights raised to the power 1.01, against least squares."""
    return _against_least_squares(roots, centres, weights, power=1.01)


fact_5_expansion = from_latex(
    r"""Let $R_1, \dots, R_K \in \mathbb{R}^{m \times d}$, $y_1, \dots, y_K \in \mathbb{R}^d$,
    $\lambda_1, \dots, \lambda_K \ge 0$ and $x, h \in \mathbb{R}^d$. Let $M_k = R_k^\top R_k$ and
    $g = \sum_{k=1}^K \lambda_k M_k (x - y_k)$. Then
    $\sum_{k=1}^K \lambda_k (x - y_k)^\top M_k (x - y_k) + 2 \langle g, h \rangle \le
    \sum_{k=1}^K \lambda_k (x + h - y_k)^\top M_k (x + h - y_k)$.""",
    claim=CLAIM,
    name="fact-5-expansion",
    part="fact 5",
    role="repair",
    covers="case",
    summary="So x is a minimiser wherever g = 0, as it is on fact 5's set.",
    effort=EFFORT,
    steps=[r"$0 \le \sum_{k=1}^K \lambda_k \|R_k h\|_2^2$"],
)
