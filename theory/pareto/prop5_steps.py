"""Faulty steps in Proposition 5's proof (D.9), and their repairs."""

import math
from fractions import Fraction

import numpy as np
from scipy import special

from lemmalab import Sides, check, inequality, spaces, witness
from theory.arrays import Array
from theory.pareto.lemma_d2 import log_det_gap, perturbation
from theory.pareto.minimax import fano
from theory.pareto.prop5 import CLAIM, SIZES, assouad_floor


def packing_distance(rows: float, d: int) -> float:
    """The proof's delta. Its packing lies in the ball of radius e delta."""
    return math.sqrt(d / (512 * rows))


def fano_probability(rows: float, d: int) -> float:
    """Fano's chance of an error on the proof's packing, which has exp(d) points."""
    return fano(32 * rows * (math.e * packing_distance(rows, d)) ** 2, d)


def two_point_information(rows: int, length: float) -> float:
    """The mutual information between the data and the sign of v = +-length e2, for beta = e1.

    Given the rows' second coordinates, this is a binary signal in Gaussian noise, at a
    signal-to-noise ratio of length^2/(1 - length^2) times a chi-square with 2 `rows` degrees.
    """
    halves, outer = special.roots_genlaguerre(60, rows - 1)
    normals, inner = special.roots_hermitenorm(60)
    ratio = 2 * halves[:, None] * length**2 / (1 - length**2)
    doubt = np.logaddexp(0, -2 * ratio - 2 * np.sqrt(ratio) * normals)
    return math.log(2) - float(outer @ doubt @ inner / (outer.sum() * inner.sum()))


def paired_covariance(length: Fraction) -> Array:
    """I + A(v) in exact arithmetic, for beta = e1 and v = length e2."""
    beta, v = np.array([[Fraction(1), Fraction(0)], [Fraction(0), length]])
    return np.eye(2, dtype=object) + perturbation(v, beta)


@check(
    claim=CLAIM,
    role="step",
    finding="step",
    expected="refuted",
    summary="The proof bounds the covariances' eigenvalues through ⟨v, β⟩ alone, but they also "
    "move when v is orthogonal to β.",
    repair="Use ‖A(v)‖ ≤ 2‖v‖/√3, which keeps them between 1/2 and 3/2 (`eigenvalue-range`).",
)
@witness(length=Fraction(1, 4))
def eigenvalue_expression(length: Fraction) -> tuple[Fraction, int]:
    r"""For $\beta = e_1$ and $v = e_2/4$, the Rayleigh quotient of $I + A(v)$ at $(1, 1)$ exceeds
    the proof's $1 + 2\langle\beta, v\rangle = 1$."""
    return paired_covariance(length).sum() / 2, 1


_D = spaces.dimension(1, 4)
VECTORS = {"v": spaces.ball(_D, 0.25), "beta": spaces.sphere(_D)}


@check(claim=CLAIM, role="repair", effort=0.05)
@inequality(**VECTORS)
def eigenvalue_range(v: Array, beta: Array) -> tuple[float, float]:
    r"""$\|A(v)\|_2 \le 2\|v\|/\sqrt3$. With $a$ and $c$ the parts of $v$ along and across $\beta$,
    the eigenvalues are $(a \pm \sqrt{a^2 + 4c^2})/2$, largest at $a^2 = \|v\|^2/3$."""
    spectral = np.abs(np.linalg.eigvalsh(perturbation(v, beta))).max()
    return spectral, 2 * float(np.linalg.norm(v)) / math.sqrt(3)


_REAL = spaces.real(-math.inf, math.inf)


@check(claim=CLAIM, role="repair", effort=0.02)
@inequality(along=_REAL, across=_REAL, p=_REAL, q=_REAL)
def eigenvalues_in_the_plane(
    along: float, across: float, p: float, q: float
) -> tuple[float, float]:
    r"""$A(v)$ acts only in the plane of $\beta$ and $v$. With $v$ = (`along`, `across`) there, its
    quadratic form at $x = (p, q)$ is at most $2\|v\|\|x\|^2/\sqrt3$ in size, in every dimension.
    Both sides are squared."""
    form = along * p**2 + 2 * across * p * q
    return 3 * form**2, 4 * (along**2 + across**2) * (p**2 + q**2) ** 2


@check(claim=CLAIM, role="control", effort=0.05)
@inequality(**VECTORS)
def narrower_eigenvalue_range(v: Array, beta: Array) -> tuple[float, float]:
    r"""The spectral norm of $A(v)$ can exceed $0.99 \cdot 2\|v\|/\sqrt3$."""
    spectral, bound = eigenvalue_range(v, beta)
    return spectral, 0.99 * bound


@check(
    claim=CLAIM,
    role="step",
    finding="step",
    expected="refuted",
    summary="Fano's bound of δ needs points 2δ apart, but the proof packs them δ apart.",
    repair="Halve the bound: the final constant is δ/8 (`halved-fano`).",
)
@witness(bits=4)
def packing_radius(bits: int) -> tuple[Fraction, Fraction]:
    r"""Take 16 points at mutual distance $\delta = 1$, and no data. The step claims an error of
    $1 - \log 2/\log 16$, more than guessing their centre incurs. Both sides are squared."""
    count = 2**bits
    # The points are the unit vectors over sqrt(2).
    offset = np.eye(count, dtype=object)[0] - Fraction(1, count)
    return (1 - Fraction(1, bits)) ** 2, offset @ offset / 2


@check(claim=CLAIM, role="repair", effort=0.067)
@inequality(**SIZES)
def halved_fano(d: int, rows_over_d: float) -> tuple[Array, Array]:
    r"""With $\delta/2$, the proof's arithmetic gives at least $\delta/8$, and stays under the
    bound that Assouad's lemma proves independently."""
    rows = rows_over_d * d
    distance = packing_distance(rows, d)
    floor = distance / 2 * fano_probability(rows, d)
    return np.array([distance / 8, floor]), np.array([floor, assouad_floor(rows, d)])


@check(
    claim=CLAIM,
    role="step",
    finding="step",
    expected="refuted",
    summary="The proof calls the data Gaussian after averaging over the hypotheses, but they are "
    "a mixture.",
    repair="The log-determinant bound still holds, because a Gaussian has the largest entropy "
    "(`information-bound`).",
)
@witness(length=Fraction(1, 4))
def mixture_is_gaussian(length: Fraction) -> tuple[Fraction, Fraction]:
    r"""For $v = \pm e_2/4$, the mixture's moment $\mathbb{E}\,x_1^2 x_2^2$ against that of the
    Gaussian with the averaged covariance, both by Isserlis's formula."""

    def moment(covariance: Array) -> Fraction:
        return covariance[0, 0] * covariance[1, 1] + 2 * covariance[0, 1] ** 2

    plus, minus = paired_covariance(length), paired_covariance(-length)
    return (moment(plus) + moment(minus)) / 2, moment((plus + minus) / 2)


@check(claim=CLAIM, role="repair")
@inequality(rows=spaces.choice(1, 4, 16), length=spaces.choice(1 / 64, 1 / 16, 1 / 4))
def information_bound(rows: int, length: float) -> Sides:
    r"""For $v = \pm$`length` $e_2$, the mutual information, by quadrature, lies under the
    log-determinant bound. In general $I(Z^N; J) \le N\,I(Z; J)$, and a Gaussian has the largest
    entropy for its covariance."""
    covariances = np.eye(2) + perturbation(np.array([[0, length], [0, -length]]), np.eye(2)[0])
    # The two objectives have the same gap, and each counts with a factor 1/2.
    return Sides(two_point_information(rows, length), rows * log_det_gap(covariances), error=1e-12)
