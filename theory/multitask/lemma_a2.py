"""Lemma A.2: Nemirovski's inequality for the sup norm, by enumerating every outcome."""

import math
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import sympy
from flint import arb
from numpy.typing import NDArray
from scipy.integrate import quad
from scipy.special import chdtrc

from lemmalab import Claim, Sides, check, inequality, spaces, witness
from theory.arrays import Array
from theory.multitask.formulas import M

CLAIM = Claim(
    id="multitask/lemmaA2",
    title="Lemma A.2: Nemirovski's inequality",
    statement=r"""For independent centred random vectors $Y_i$ in $\mathbb{R}^M$,
$$\mathbb{E}\Big\|\sum_i Y_i\Big\|_\infty^2 \le K\sum_i \mathbb{E}\|Y_i\|_\infty^2,
\qquad K = \bound{constant}.$$
The constant survives in Theorem 5.1; the rest is recalled from the literature.""",
    assumptions=(r"$M \ge 3$", "finite variances"),
    bounds={"constant": 2 * sympy.E * sympy.log(M) - sympy.E},
    sharper={"constant": sympy.Min(1 + 2 * sympy.log(2 * M), M, 3 * M / 2 - 2)},
    assumed=("The lemma itself, which the paper cites. Our smaller constant implies it.",),
)

_SUMMANDS = spaces.dimension(1, 6)
EFFORT = 0.033


def second_moments(vectors: Array, chances: Array) -> tuple[float, float]:
    """E|sum Y_i|^2 and sum E|Y_i|^2 in the sup norm, for Y_i = vectors[i] (B_i - chances[i]).

    The B_i are independent, and 1 with probability chances[i], else 0.
    """
    outcomes = _outcomes(len(vectors))
    weights = np.where(outcomes, chances, 1 - chances).prod(axis=1)
    together = weights @ (((outcomes - chances) @ vectors) ** 2).max(axis=1)
    return float(together), float((chances * (1 - chances)) @ (vectors**2).max(axis=1))


@cache
def _outcomes(count: int) -> NDArray[np.bool_]:
    return np.array(list(product([False, True], repeat=count)))


def _sides(vectors: Array, chances: Array) -> Sides:
    together, apart = second_moments(vectors, chances)
    return Sides(together, CLAIM.bound("constant", M=vectors.shape[1]) * apart, trivial=apart == 0)


@check(claim=CLAIM, role="reconstructed", covers="case", effort=EFFORT)
@inequality(
    vectors=spaces.matrix(_SUMMANDS, spaces.dimension(3, 6), -1, 1),
    chances=spaces.vector(_SUMMANDS, 0.01, 0.99),
)
def moment(vectors: Array, chances: Array) -> Sides:
    """Up to six summands, each a fixed vector times a centred coin that may be biased."""
    return _sides(vectors, chances)


def sign_patterns(count: int) -> Array:
    """(count, 2^(count - 1)): a column for every pattern of signs, up to a common sign."""
    return 2.0 * _outcomes(count)[: 2 ** (count - 1)].T - 1


@check(claim=CLAIM, role="reconstructed", covers="case")
@inequality(count=spaces.choice(3, 4, 5, 7, 9, 13, 30, 100, 1000))
def all_sign_patterns(count: int) -> tuple[float, float]:
    r"""$k$ fair signs, with one coordinate for each of the $M = 2^{k-1}$ patterns of signs. One
    always lines up, so the two moments are $k^2$ and $k$, and $K$ must grow like $\log M$. $M$ runs
    from 4 through 4,096 to $2^{999}$."""
    return count**2, CLAIM.bound("constant", M=2.0 ** (count - 1)) * count


def moments_of_any_laws(atoms: Array, weights: Array) -> tuple[float, float]:
    """E|sum Y_i|^2 and sum E|Y_i|^2 in the sup norm, for Y_i the centred draw from atoms[i]."""
    centred = atoms - weights[:, None, :] @ atoms
    sums, chances = np.zeros((1, atoms.shape[2])), np.ones(1)
    for values, law in zip(centred, weights, strict=True):
        sums = (sums[:, None] + values).reshape(-1, atoms.shape[2])
        chances = np.outer(chances, law).ravel()
    apart = (weights * (centred**2).max(axis=2)).sum()
    return float(chances @ (sums**2).max(axis=1)), float(apart)


@check(claim=CLAIM, role="reconstructed", covers="case")
@witness(M=3)
def fewest_coordinates(M: int) -> Sides:
    """Three fair signs in the least dimension that the lemma allows, where its constant has the
    least room."""
    return _sides(sign_patterns(3)[:, :M], np.full(3, 0.5))


_LAWS, _ATOMS = spaces.dimension(3, 4), spaces.dimension(2, 4)
ANY_LAWS: dict[str, Any] = {
    "atoms": spaces.stack(_LAWS, spaces.matrix(_ATOMS, 3, -1, 1)),
    "weights": spaces.stack(_LAWS, spaces.simplex(_ATOMS)),
}


@check(
    claim=CLAIM,
    role="sharper",
    covers="case",
    effort=3 * EFFORT,
    finding="loose",
    summary="The cited constant 2e log M − e can be 1 + 2 log(2M), which is smaller from M = 5 on "
    "and by a factor e in the limit.",
    repair="Bound the mean of the maximum by a soft maximum, and its variance by the Efron-Stein "
    "inequality.",
    argument=r"""Let $S$ be the sum, $v = \sum_i \mathbb{E}\|Y_i\|_\infty^2$ and
    $f(x) = \theta^{-1}\log\sum_j 2\cosh(\theta x_j) \ge \|x\|_\infty$. The second derivative of $f$
    along $h$ is $\theta$ times the variance of a variable bounded by $\|h\|_\infty$. Adding one
    centred $Y_i$ at a time gives $\mathbb{E}f(S) \le \log(2M)/\theta + \theta v/2$, so
    $(\mathbb{E}\|S\|_\infty)^2 \le 2v\log(2M)$. Leaving out $Y_i$ moves $\|S\|_\infty$ by at most
    $\|Y_i\|_\infty$, so by the Efron-Stein inequality its variance is at most $v$. The constant $M$
    follows from $\|S\|_\infty \le \|S\|_2$.

    The term $3M/2 - 2$ matters only at $M = 3$, where it puts 5/2 for 3. That value is only
    searched: three fair signs give 7/3 there, and biased ones slightly more.""",
)
@inequality(**ANY_LAWS)
def smaller_constant(atoms: Array, weights: Array) -> Sides:
    r"""The lemma with $K = \min(1 + 2\log(2M), M, 3M/2 - 2)$, for three or four summands with any
    laws on up to four points, at $M = 3$, where it is not proved."""
    together, apart = moments_of_any_laws(atoms, weights)
    constant = CLAIM.sharper_bound("constant", M=atoms.shape[2])
    return Sides(together, constant * apart, trivial=apart < 1e-12)


def gaussian_maximum(M: float) -> tuple[float, float]:
    """E max_j Z_j^2 for M independent standard normals, and the quadrature's error."""
    centre = 2 * math.log(M)
    mean, error = quad(
        lambda t: -math.expm1(M * math.log1p(-chdtrc(1, t))), 0, centre + 80, points=[centre]
    )
    return float(mean), float(error)


@check(claim=CLAIM, role="sharper", covers="case")
@inequality(M=spaces.choice(6, 64, 4096, 1e12, 1e100))
def gaussian_limit(M: float) -> Sides:
    r"""The lemma with $K = 1 + 2\log(2M)$, for the sum of $k$ vectors of independent signs over
    $\sqrt{k}$, in the limit of large $k$. The left side is then the mean largest square of $M$
    standard normals, whose ratio to $K$ tends to 1."""
    mean, error = gaussian_maximum(M)
    return Sides(mean, CLAIM.sharper_bound("constant", M=float(M)), error=error)


@check(claim=CLAIM, role="control")
@witness(M=2)
def two_coordinates_exactly(M: int) -> tuple[arb, arb]:
    """The lemma at $M = 2$, which it excludes: the vectors (1, 1) and (1, -1) with fair signs, in
    ball arithmetic."""
    total = sum(max(abs(a + b), abs(a - b)) ** 2 for a, b in product([-1, 1], repeat=2))
    return arb(total) / 4, 2 * CLAIM.bound("constant", M=arb(M))
