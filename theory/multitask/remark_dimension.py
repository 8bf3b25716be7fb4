"""The first remark after Theorem 3.1: M stops mattering, and need bear no relation to n."""

import math
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from lemmalab import Claim, Plot, Series, Sides, check, inequality, rate, spaces
from theory.arrays import Array
from theory.multitask import thm3_1
from theory.multitask.eigenvalue import coherence_bound
from theory.multitask.formulas import ALGEBRA

CLAIM = Claim(
    id="multitask/remark-dimension",
    title="Remark on the dimension: n and M need no relation",
    statement=r"""After Theorem 3.1 the paper says that its bounds no longer depend on $M$ once
$T > \log^2 M$. It adds that $n$ and $M$ need no relation: the bounds stay meaningful for
$M = \exp(n^\gamma)$ with any $\gamma > 0$, if $T > n^{2\gamma}$. The prose survives in our copy;
the bounds and the condition RE($s$) are reconstructed.""",
    assumptions=(
        "those of Theorem 3.1",
        r"We read the part on $T$ at fixed $\kappa$ and $\phi$. Both depend on the design, and the "
        r"$\phi$ in (3.8) is at least $M/n$.",
    ),
    uses=("multitask/thm3.1#prediction",),
)
MANY_TASKS, ANY_DIMENSION = "M fades as T grows", "any M beside n"


def packing_bound(n: int, log_M: float) -> float:
    """No design with M columns of squared length n has a kappa above this."""
    return 2 / math.expm1((math.log(2) + log_M) / n)


def attainable_coherence(n: int, log_M: float) -> float:
    """Some n x M design of signs has a coherence of at most this, by Hoeffding's inequality."""
    return 2 * math.sqrt(log_M / n)


def bound_with_many_tasks(n: int, s: int, kappa: float) -> float:
    """The right side of (3.6) at unit noise as T grows without limit, where it is least."""
    return float(thm3_1.CLAIM.as_written("prediction", s=s, u=1 / math.sqrt(n), kappa=kappa))


def least_bound(n: int, gamma: float, s: int) -> float:
    return bound_with_many_tasks(n, s, min(packing_bound(n, n**gamma), 1))


def _attainable_bound(n: int, gamma: float, s: int, A: float) -> float:
    log_M = n**gamma
    kappa = math.sqrt(coherence_bound(s, attainable_coherence(n, log_M)))
    if kappa == 0:
        raise ValueError(f"n = {n} is too small to certify kappa at gamma = {gamma} and s = {s}")
    return bound_with_many_tasks(n, s, kappa) * (1 + A)  # L is 1 + A at T = log^2 M


def _figures(rng: np.random.Generator) -> list[Plot]:
    sizes = np.unique(np.geomspace(4, 1024, 24).astype(int))
    series = [
        Series(f"γ = {gamma}", sizes, [least_bound(n, gamma, 1) for n in sizes])
        for gamma in (0.5, 1.25, 1.35)
    ]
    caption = r"""A floor under (3.6) at $M = \exp(n^\gamma)$, valid for every design and
    every $T$, with $s = \sigma = 1$."""
    title = "The bound at M = exp(n^γ), at its best"
    return [Plot(title, "n", "bound (3.6)", series, caption, log_x=True, log_y=True)]


@check(
    claim=CLAIM,
    role="reconstructed",
    part=ANY_DIMENSION,
    expected="doubted",
    finding="vacuous",
    summary="Theorem 3.1 stays true at M = exp(n^γ) with γ > 1, but on our reconstruction its κ is "
    "then forced towards zero, so that its bounds diverge whatever T.",
    repair="Keep log M = o(n): for fixed s, every γ < 1 keeps the error bounds small.",
    argument=r"""Apply RE($s$) to $e_j \pm e_k$ in one task: the $2M$ signed unit columns lie at
    least $\kappa$ apart. Balls of radius $\kappa/2$ around them are disjoint, and fit in one of
    radius $1 + \kappa/2$. Comparing volumes in $\mathbb{R}^n$ gives
    $\kappa \le 2/((2M)^{1/n} - 1)$. For $\gamma > 1$, (3.6) thus grows at least like
    $\exp(2n^{\gamma - 1})/n$, for every design and every $T$.

    For $\gamma < 1$, Hoeffding's inequality and a union bound give a design of signs whose
    correlations are at most $2\sqrt{\log M/n}$. Then $\kappa \to 1$ by Lemma 4.1, and at
    $T \ge \log^2 M$ the bound (3.6) is of order $s/n$.""",
    figures=_figures,
)
@rate(
    over="n",
    grid=[16, 24, 32, 48, 64, 96, 128],
    exponent=0,
    bound="upper",
    repetitions=1,
    quantity="floor under (3.6)",
)
def any_growth(n: int, rng: np.random.Generator, *, gamma: float = 1.5, s: int = 1) -> float:
    r"""A meaningful bound should at least not grow with $n$. This is (3.6) at $M = \exp(n^\gamma)$
    in its best case: unlimited $T$, and the largest $\kappa$ that sphere packing leaves."""
    return least_bound(n, gamma, s)


@check(claim=CLAIM, role="repair", part=ANY_DIMENSION)
@rate(
    over="n",
    grid=[10**k for k in range(9, 14)],
    exponent=-1,
    repetitions=1,
    quantity="attainable value of (3.6)",
)
def slower_growth(
    n: int, rng: np.random.Generator, *, gamma: float = 0.5, s: int = 1, A: float = 9.0
) -> float:
    r"""What remains true: for $\gamma < 1$ and $T = n^{2\gamma}$, designs of signs exist whose
    coherence certifies $\kappa$, and (3.6) falls as $1/n$. The bound is computed, not simulated."""
    return _attainable_bound(n, gamma, s, A)


COLUMNS: dict[str, Any] = {
    "columns": spaces.stack(spaces.dimension(3, 8), spaces.sphere(spaces.dimension(2, 3)))
}


def _closest_pair(columns: Array, log_M: float) -> Sides:
    bound = packing_bound(columns.shape[1], log_M)
    closest = pdist(np.vstack([columns, -columns])).min()
    return Sides(closest, bound, trivial=bound >= math.sqrt(2))


@check(claim=CLAIM, role="repair", part=ANY_DIMENSION, covers="case", effort=0.017)
@inequality(**COLUMNS)
def packing(columns: Array) -> Sides:
    r"""The relation that RE imposes: $\kappa \le 2/((2M)^{1/n} - 1)$. The left side is the distance
    between the two closest signed unit columns, which no $\kappa$ exceeds."""
    return _closest_pair(columns, math.log(len(columns)))


@check(claim=CLAIM, role="control", part=ANY_DIMENSION, effort=0.017)
@inequality(**COLUMNS)
def tighter_packing(columns: Array) -> Sides:
    r"""Among $M$ signed unit columns, two are claimed to lie within $2/((4M^2)^{1/n} - 1)$."""
    return _closest_pair(columns, math.log(2 * len(columns) ** 2))


@check(claim=CLAIM, role="reconstructed", part=MANY_TASKS, covers="case", effort=ALGEBRA)
@inequality(
    log_M=spaces.real(0.5, math.inf),
    root_T=spaces.real("log_M", math.inf),
    A=spaces.real(8, math.inf),
)
def up_to_a_constant(log_M: float, root_T: float, A: float) -> tuple[float, float]:
    r"""$T \ge \log^2 M$ removes $M$ up to a constant: the factor $1 + A\log M/\sqrt{T}$, the
    only place where the bounds name it, is then at most $1 + A$. That constant exceeds 9; a factor
    of 2 takes $T \ge A^2\log^2 M$."""
    return 1 + A * log_M / root_T, 1 + A
