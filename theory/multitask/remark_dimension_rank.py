"""The remark on the dimension at its borderline M = exp(n), and what is true without RE."""

import math
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from lemmalab import Sides, check, inequality, spaces, witness
from theory.arrays import Array
from theory.multitask import model
from theory.multitask.eigenvalue import CONE
from theory.multitask.instances import EFFORT, ON_EVENT, on_event
from theory.multitask.remark_dimension import ANY_DIMENSION, CLAIM

on_dimension = partial(check, claim=CLAIM, part=ANY_DIMENSION)


def monomials(n: int, degree: int) -> int:
    """How many there are of this degree in n variables."""
    return math.comb(n + degree - 1, degree)


@on_dimension(
    role="reconstructed",
    expected="refuted",
    finding="vacuous",
    summary="From γ = 1 on, no design with M = exp(n^γ) columns meets the restricted eigenvalue "
    "condition as we reconstruct it, so Theorem 3.1 says nothing there.",
    repair="Keep γ < 1. Beyond it, the prediction error still falls like 1/√n for bounded "
    "coefficients (`without-restricted-eigenvalue`).",
    argument=r"""If $\kappa > 0$, no column $x_j$ of a task is a combination of the others with
    $\ell_1$ norm at most 3. So some $y_j$ has $\langle x_j, y_j\rangle = 1$ and
    $|\langle x_i, y_j\rangle| < 1/3$ for all $i \ne j$. The matrix of the $k$-th powers of these
    products has a rank of at most $\binom{n + k - 1}{k}$, the number of monomials. Any rank is at
    least the squared trace over the sum of squared entries, here $M/(1 + (M - 1)9^{-k})$.

    Take $M = \lfloor e^n\rfloor$ of the columns, and $k = \lceil n/2\rceil$. The lower bound
    exceeds $M/2$, and the upper one is at most $3^k(3/2)^{n-1} < 1.2 \cdot 2.6^n$. They contradict
    each other for every $n \ge 20$.""",
)
@witness(n=20)
def borderline(n: int) -> tuple[Fraction, int]:
    r"""A design that meets RE(1) gives a matrix whose rank lies between these two sides. Here
    $M = \lfloor e^n\rfloor$, and the arithmetic is exact."""
    M, degree = math.floor(math.exp(n)), (n + 1) // 2
    return M / (1 + Fraction(M - 1, CONE ** (2 * degree))), monomials(n, degree)


_COUNT, _ROWS = spaces.dimension(3, 5), spaces.dimension(2, 3)
PRODUCTS: dict[str, Any] = {
    "columns": spaces.stack(_COUNT, spaces.sphere(_ROWS)),
    "leans": spaces.stack(_COUNT, spaces.ball(_ROWS)),
    "degree": spaces.integer(1, 3),
}


def _least_rank(columns: Array, leans: Array, degree: int) -> Any:
    powers = (columns @ (columns + leans / 2).T) ** degree
    return np.trace(powers) ** 2 / np.sum(powers**2)


@on_dimension(role="repair", covers="case", effort=0.01)
@inequality(**PRODUCTS)
def rank_of_powers(columns: Array, leans: Array, degree: int) -> tuple[Any, int]:
    r"""The step behind `borderline`: for the matrix of $\langle x_i, y_j\rangle^k$, the squared
    trace over the sum of squared entries is at most the number of monomials."""
    return _least_rank(columns, leans, degree), monomials(columns.shape[1], degree)


@on_dimension(role="control", effort=0.02)
@inequality(**PRODUCTS)
def rank_of_the_columns(columns: Array, leans: Array, degree: int) -> tuple[Any, int]:
    """The powers are claimed to have no more rank than the products themselves."""
    return _least_rank(columns, leans, degree), columns.shape[1]


WEAK_SIGNALS = ON_EVENT | {"size": spaces.log_real(1, 30)}


def _slow_rate(constant: float, **draw: Any) -> Sides:
    case = on_event(**draw)
    bound = constant * case.level * model.mixed_error(case.truth, 1)
    return case.sides(case.prediction_error, bound)


@on_dimension(
    role="repair",
    covers="case",
    effort=EFFORT,
    argument=r"""Pair the optimality conditions with $\Delta$. On the event, the prediction error is
    at most $\lambda(3\|\beta^*\|_{2,1} - \|\hat\beta\|_{2,1})/2$, on any design. For
    $T \ge \log^2 M$ and bounded coefficients that is of order $s\sigma/\sqrt{n}$, for any $M$.""",
)
@inequality(**WEAK_SIGNALS)
def without_restricted_eigenvalue(**draw: Any) -> Sides:
    r"""What remains true for any $M$: for any noise in the event, the prediction error is at most
    $3u\|\beta^*\|_{2,1}/\sqrt{T}$."""
    return _slow_rate(3, **draw)


@on_dimension(role="control", effort=EFFORT)
@inequality(**WEAK_SIGNALS)
def smaller_slow_rate(**draw: Any) -> Sides:
    r"""The prediction error is claimed to be at most $2.5u\|\beta^*\|_{2,1}/\sqrt{T}$."""
    return _slow_rate(2.5, **draw)
