"""Proposition 1: what an error in the Pareto set costs in loss and in hypervolume."""

from fractions import Fraction
from math import inf
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpq_poly
from numpy.linalg import norm

from lemmalab import Claim, Sides, check, inequality, spaces, witness
from theory.arrays import Array
from theory.pareto.fronts import REGRESSIONS, Fronts, two_stage_fronts
from theory.pareto.volume import hypervolume

_e, _G, _nu, _epsilon, _r = sympy.symbols("e G nu epsilon r", positive=True)
_K = sympy.Symbol("K", positive=True, integer=True)

CLAIM = Claim(
    id="pareto/prop1",
    title="Proposition 1: from estimation error to loss and hypervolume",
    statement=r"Write $e = \|\hat\vartheta_\lambda - \vartheta_\lambda\|_2$. (1) The excess of the "
    r"linearly scalarised loss is at most $\bound{excess}$, for $\nu = \sum_k \lambda_k \nu_k$. "
    r"(2) Objective $k$ rises by at most $\bound{rise}$, for $G = G_k$ and $\nu = \nu_k$. (3) With "
    r"$\epsilon$ the largest such rise over $k$ and $\lambda$, $$\mathrm{HV}_r(\hat F) \ge "
    r"\bound{share} \, \mathrm{HV}_r(F).$$",
    assumptions=(
        r"Objective $k$ is non-negative and $\nu_k$-smooth, and its gradient is no longer than "
        r"$G_k$ on the Pareto set.",
        "$r$ is at least twice every objective value on the true front.",
        "As throughout the paper, the scalarisation's minimisers cover the Pareto set.",
    ),
    uses=("pareto/appendixA#fact 2", "pareto/appendixA#fact 4", "pareto/lemmaD1"),
    bounds={
        "excess": _nu * _e**2 / 2,
        "rise": _G * _e + _nu * _e**2 / 2,
        "share": (1 - 2 * _epsilon / _r) ** _K,
    },
    lower_bounds=("share",),
    repaired={"share": sympy.Max(0, 1 - 2 * _epsilon / _r) ** _K},
)

ROUNDING = 1e-13


def rises(fronts: Fronts) -> Array:
    """Item 2's bound for each weight and objective, (W, K)."""
    return CLAIM.bound("rise", G=fronts.slopes, nu=fronts.smoothness, e=fronts.distances[:, None])


def loss_sides(fronts: Fronts) -> Sides:
    """The excess loss at each weight, against item 1."""
    promised = CLAIM.bound("excess", nu=fronts.weights @ fronts.smoothness, e=fronts.distances)
    return Sides(fronts.excess, promised, ROUNDING)


def volume_sides(fronts: Fronts, slack: float, factor: float = 1.0) -> Sides:
    """The share of the hypervolume that is lost, against item 3 with a positive part.

    r is `slack` times its least allowed value, and `factor` multiplies epsilon.
    """
    r = slack * 2 * fronts.true.max()
    epsilon = min(factor * np.max(rises(fronts)), r / 2)
    share = CLAIM.bound("share", epsilon=epsilon, r=r, K=len(fronts.slopes))
    kept = hypervolume(fronts.estimated, r) / hypervolume(fronts.true, r)
    return Sides(1 - kept, 1 - share, ROUNDING, trivial=share == 0)


K, d = spaces.dimension(2, 3), spaces.dimension(1, 3)
VECTOR, NON_NEGATIVE = spaces.vector(d, -inf, inf), spaces.real(0, inf)
ANY_COUNT = spaces.dimension(1, 3)
SMOOTH_OBJECTIVE = {
    "nu": NON_NEGATIVE,
    "objective": spaces.smooth(d, "nu"),
    "point": VECTOR,
    "estimate": VECTOR,
    "spare": NON_NEGATIVE,
}


def _parabolas(weights: Array, objectives: Any, estimate: Array) -> list[Any]:
    """Each objective lies below its parabola. The slopes cancel at the minimiser."""
    point = objectives.minimiser(weights)
    step = estimate - point
    above = objectives.gradient(point) @ step + objectives.smoothness / 2 * (step @ step)
    return [(objectives(estimate) - objectives(point), above)]


@check(claim=CLAIM, part="excess loss", covers="whole", steps=_parabolas, effort=0.05)
@inequality(
    weights=spaces.simplex(ANY_COUNT),
    objectives=spaces.smooth_family(ANY_COUNT, d),
    estimate=VECTOR,
)
def part_1_all_functions(weights: Array, objectives: Any, estimate: Array) -> Sides:
    """Item 1 for any number of smooth objectives, in any dimension."""
    point = objectives.minimiser(weights)
    promised = CLAIM.bound("excess", nu=weights @ objectives.smoothness, e=norm(estimate - point))
    return Sides(weights @ (objectives(estimate) - objectives(point)), promised, ROUNDING)


@check(claim=CLAIM, part="each objective", covers="whole", effort=0.05)
@inequality(**SMOOTH_OBJECTIVE)
def part_2_all_functions(
    nu: float, objective: Any, point: Array, estimate: Array, spare: float
) -> Sides:
    """Item 2 for any smooth objective. $G$ exceeds the length of its gradient by `spare`."""
    slope, distance = norm(objective.gradient(point)) + spare, norm(estimate - point)
    promised = CLAIM.bound("rise", G=slope, nu=nu, e=distance)
    return Sides(objective(estimate) - objective(point), promised, ROUNDING)


@check(claim=CLAIM, part="each objective", role="control", effort=0.05)
@inequality(**SMOOTH_OBJECTIVE)
def part_2_shrunk(nu: float, objective: Any, point: Array, estimate: Array, spare: float) -> Sides:
    """0.99 times item 2's bound, for any smooth objective."""
    sides = part_2_all_functions(nu, objective, point, estimate, spare)
    return Sides(sides.lhs, 0.99 * sides.rhs, ROUNDING)


@check(claim=CLAIM, part="excess loss", covers="case", effort=0.05)
@inequality(**REGRESSIONS)
def part_1(covariances: Array, betas: Array, estimated_betas: Array, noise: float) -> Sides:
    """Item 1 for two or three regressions with estimated truths, along a grid of weights."""
    return loss_sides(two_stage_fronts(covariances, betas, estimated_betas, noise))


@check(claim=CLAIM, part="each objective", covers="case", effort=0.05)
@inequality(**REGRESSIONS)
def part_2(covariances: Array, betas: Array, estimated_betas: Array, noise: float) -> Sides:
    """Item 2 for two or three regressions with estimated truths, along a grid of weights."""
    fronts = two_stage_fronts(covariances, betas, estimated_betas, noise)
    return Sides(fronts.estimated - fronts.true, rises(fronts), ROUNDING)


def exact_hypervolume(first: fmpq_poly, second: fmpq_poly, r: fmpq) -> Fraction:
    """The area below (r, r) that a curve on [0, 1] dominates, if one of its coordinates rises
    while the other falls."""
    if first(0) > first(1):
        first, second = second, first
    swept = ((r - second) * first.derivative()).integral()
    area = swept(1) - swept(0) + (r - first(1)) * (r - second(1))
    return Fraction(int(area.p), int(area.q))


def two_parabolas(start: Fraction, end: Fraction, r: int) -> Sides:
    """Item 3 for x^2 and (x - 1)^2, whose Pareto set [0, 1] is estimated from `start` to `end`."""
    point = fmpq_poly([0, 1])  # the linear scalarisation's minimiser is the second weight
    estimate = fmpq_poly([fmpq(*x.as_integer_ratio()) for x in (start, end - start)])
    first, second = point**2, (point - 1) ** 2
    # The error is affine in the weight, so it is largest at an end. So are the gradients.
    epsilon = CLAIM.as_written("rise", G=2, nu=2, e=max(abs(start), abs(end - 1)))
    true = exact_hypervolume(first, second, fmpq(r))
    share = CLAIM.bound("share", epsilon=epsilon, r=Fraction(r), K=2)
    return Sides(
        share * true.numerator / true.denominator,
        exact_hypervolume(first(estimate), second(estimate), fmpq(r)),
        details={"epsilon_max": str(epsilon)},
    )


ADMISSIBLE: dict[str, Any] = {
    "r is at least twice the largest loss on the front, which is 1": lambda r: r >= 2,
    "the estimated front lies in the box": lambda start, end: 0 <= start <= 1 and 0 <= end <= 1,
}


@check(
    claim=CLAIM,
    part="hypervolume",
    expected="refuted",
    finding="false",
    summary="For even K and errors so large that ε > r/2, item 3 can promise a hypervolume of 46/3 "
    "inside a box of area 4. It is right for ε ≤ r/2.",
    repair="Take the positive part of 1 - 2ε/r before the power (`part-3-positive-part`).",
    requires=ADMISSIBLE,
)
@witness(start=Fraction(1), end=Fraction(0), r=2)
def part_3_exact(start: Fraction, end: Fraction, r: int) -> Sides:
    r"""Item 3 for $x^2$ and $(x - 1)^2$, with the Pareto set $[0, 1]$ estimated backwards.

    Linear scalarisation covers that set, the two fronts are the same curve, and everything is
    computed in rational arithmetic.
    """
    return two_parabolas(start, end, r)


TENTHS = spaces.choice(*(Fraction(k, 10) for k in range(11)))


@check(
    claim=CLAIM,
    part="hypervolume",
    expected="refuted",
    finding="false",
    summary="Other estimates that err by much of the Pareto set's length break item 3 too.",
    repair="Take the positive part of 1 - 2ε/r.",
    requires=ADMISSIBLE,
)
@inequality(start=TENTHS, end=TENTHS, r=spaces.integer(2, 4))
def part_3(start: Fraction, end: Fraction, r: int) -> Sides:
    r"""Item 3 for $x^2$ and $(x - 1)^2$ over all weights, in exact arithmetic.

    The Pareto point $\lambda_2$ is estimated by $\lambda_1$ `start` $+ \lambda_2$ `end`.
    """
    return two_parabolas(start, end, r)


@check(
    claim=CLAIM,
    part="hypervolume",
    role="repair",
    covers="case",
    requires={"r is positive": lambda r: r > 0},
    effort=0.05,
)
@inequality(
    r=NON_NEGATIVE,
    epsilon=spaces.real(0, lambda r: r / 2),
    loss=spaces.real(0, lambda r: r / 2),
    slack=NON_NEGATIVE,
)
def part_3_each_side(r: float, epsilon: float, loss: float, slack: float) -> tuple[Any, Any]:
    r"""Each side of a dominated box keeps the share $1 - 2 \epsilon / r$ of its length.

    The side runs from a loss of at most $r / 2$ to $r$, and the loss rises by at most $\epsilon$.
    """
    return CLAIM.bound("share", epsilon=epsilon, r=r, K=1) * (r - loss), r - loss - epsilon + slack


EQUAL_OBJECTIVES = {
    "K": spaces.integer(1, 4),
    "noise": spaces.log_real(0.01, 100),
    "error": spaces.real(0, 1),
}


def _equal_objectives(K: int, noise: float, error: float) -> Fronts:
    betas = np.zeros((K, 1))
    return two_stage_fronts(np.ones((K, 1, 1)), betas, betas + error * noise, noise)


@check(claim=CLAIM, part="hypervolume", role="repair", covers="case", effort=0.033)
@inequality(**EQUAL_OBJECTIVES)
def part_3_attained(K: int, noise: float, error: float) -> Sides:
    """Item 3 with a positive part, where it is an equality: every objective is $x^2 + c$."""
    return volume_sides(_equal_objectives(K, noise, error), slack=1)


@check(claim=CLAIM, part="hypervolume", role="control", effort=0.033)
@inequality(**EQUAL_OBJECTIVES)
def part_3_smaller_constant(K: int, noise: float, error: float) -> Sides:
    """Item 3 with a positive part and 1.98 in place of its 2, when every objective is $x^2 + c$."""
    return volume_sides(_equal_objectives(K, noise, error), slack=1, factor=0.99)


SLACK = spaces.real(1, 3)
# The bound is tightest when the objectives nearly agree, so `conflict` scales the truths down.
CONFLICT = spaces.log_real(1e-3, 1)


@check(
    claim=CLAIM,
    part="hypervolume",
    role="repair",
    covers="case",
    argument=r"""Let $c = 1 - 2 \epsilon / r$. For $c \le 0$ the claim is that a volume is not
    negative. Otherwise, item 2 and $r - L_k(\vartheta_\lambda) \ge r / 2$ give
    $r - L_k(\hat\vartheta_\lambda) \ge c \, (r - L_k(\vartheta_\lambda))$ for every objective and
    weight. So the region that $\hat F$ dominates contains the one that $F$ dominates, shrunk by the
    factor $c$ towards the corner $(r, \dots, r)$, and that multiplies its volume by $c^K$.""",
    effort=0.13,
)
@inequality(slack=SLACK, conflict=CONFLICT, **REGRESSIONS)
def part_3_positive_part(
    slack: float,
    conflict: float,
    covariances: Array,
    betas: Array,
    estimated_betas: Array,
    noise: float,
) -> Sides:
    r"""The share of hypervolume that is lost is at most $1 - \max(1 - 2 \epsilon / r, 0)^K$.

    There are two or three regressions, the weights are the multiples of 1/4, and the estimated
    front may leave the box.
    """
    fronts = two_stage_fronts(covariances, conflict * betas, estimated_betas, noise)
    return volume_sides(fronts, slack)
