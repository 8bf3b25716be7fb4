"""Lemma 4.1: low coherence implies the restricted eigenvalue condition."""

import math
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from lemmalab import Claim, Sides, check, inequality, spaces
from theory.arrays import Array
from theory.multitask import eigenvalue
from theory.multitask.eigenvalue import CONE, largest_coherence
from theory.multitask.extremes import ALPHAS, equicorrelated
from theory.multitask.formulas import ALGEBRA, alpha
from theory.multitask.instances import Setting, named_setting
from theory.multitask.setting import COHERENT, DESIGN, FEW, NOTATION, ROWS

STATEMENT = (
    DESIGN
    + ROWS
    + FEW
    + COHERENT
    + r"""Let $v_1, \dots, v_M \in \mathbb{R}^T$, with
$\sum_{j=1}^M (1 - z_j) \|v_j\|_2 \le 3 \sum_{j=1}^M z_j \|v_j\|_2$. Then
$$\left(\bound{kappa_squared}\right) \sum_{j=1}^M z_j \|v_j\|_2^2 \le
\frac{1}{n} \|\sum_{j=1}^M X_j v_j\|_2^2.$$ """
)

CLAIM = Claim(
    id="multitask/lemma4.1",
    title="Lemma 4.1: coherence bounds the restricted eigenvalue",
    statement=NOTATION
    + STATEMENT
    + r"""So RE($s$) holds with that factor as $\kappa^2$, if no two columns of a task have
correlation above $\mu = 1/(7\alpha s)$ in absolute value. The paper adds that $\beta^*$ is then
unique, which we read as: among arrays with at most $s$ non-zero rows. The value of $\kappa$
survives in our copy; the two conditions are reconstructed.""",
    assumptions=(r"$\alpha > 1$", r"every $X_t^\top X_t/n$ has unit diagonal"),
    bounds={"kappa_squared": 1 - 1 / alpha},
    lower_bounds=("kappa_squared",),
    sharper={"kappa_squared": (7 * alpha - 4) ** 2 / (7 * alpha * (7 * alpha - 1))},
)
EIGENVALUE = "restricted eigenvalue"
reconstructed = partial(check, claim=CLAIM, role="reconstructed", part=EIGENVALUE, covers="case")

_TASKS = spaces.dimension(1, 2)
_PAIRS = np.triu_indices(6, 1)
SIX_COLUMNS: dict[str, Any] = {
    "correlations": spaces.matrix(_TASKS, 15, -1, 1),
    "vector": spaces.matrix(6, _TASKS, -1, 1),
    "s": spaces.integer(1, 3),
    "alpha": spaces.log_real(1.01, 20),
}
CASES = spaces.choice(
    ("simplex 15x16", 1), ("simplex 15x16", 2), ("simplex 31x32", 3), ("Kerdock 64x128", 1)
)


def six_columns(correlations: Array) -> Array:
    """The Gram matrices (T, 6, 6) that have these correlations (T, 15)."""
    upper = np.zeros((len(correlations), 6, 6))
    upper[:, *_PAIRS] = correlations
    return np.eye(6) + upper + upper.mT


def _gram(correlations: Array, s: int, alpha: float) -> Array:
    return six_columns(largest_coherence(s, alpha) * correlations)


@cache
def _searched(design: str, s: int) -> tuple[Setting, float]:
    setting = named_setting(design, 2, s)
    return setting, eigenvalue.restricted_eigenvalue(setting.X, s, np.random.default_rng(s)).upper


def simplex_quotient(n: int, s: int) -> float:
    """RE's quotient on n + 1 columns of correlation -1/n, at a vector on the edge of the cone."""
    design = equicorrelated(s, n + 1 - s, Fraction(-1, n))
    return float(design.energy(Fraction(s), Fraction(CONE * s)) / s)


@reconstructed()
@inequality(s=spaces.choice(1, 100, 10**9), alpha=ALPHAS)
def large_simplices(s: int, alpha: float) -> tuple[float, float]:
    r"""The worst designs: $n + 1$ columns of correlation $-1/n$, with $n$ as small as the condition
    allows, against an exact quotient in the cone. As $s$ and $\alpha$ grow, the lemma's
    $1/\alpha$ is attained."""
    n = math.ceil(Fraction(alpha) * round(1 / largest_coherence(s, 1)))
    return CLAIM.bound("kappa_squared", alpha=alpha), simplex_quotient(n, s)


@reconstructed(effort=0.017)
@inequality(**SIX_COLUMNS)
def any_gram_matrix(correlations: Array, vector: Array, s: int, alpha: float) -> Sides:
    """RE's quotient for any six columns within the coherence condition, and any array in the
    cone."""
    if np.abs(vector).max() < 1e-100:
        return Sides(0.0, 0.0, trivial=True)
    quotient = eigenvalue.quotient(
        _gram(correlations, s, alpha), eigenvalue.into_cone(vector, s), s
    )
    return Sides(CLAIM.bound("kappa_squared", alpha=alpha), quotient)


@reconstructed()
@inequality(case=CASES)
def wide_designs(case: tuple[str, int]) -> tuple[float, float]:
    """Designs with $M > n$ that meet the condition with equality, against the least quotient
    that projected gradient finds in the cone."""
    setting, found = _searched(*case)
    return CLAIM.bound("kappa_squared", alpha=setting.alpha), found


@reconstructed(
    part="uniqueness",
    effort=0.017,
    argument=r"""The difference of two such arrays has at most $2s$ non-zero rows. By Gershgorin's
    theorem, any $2s$ columns have a least eigenvalue of at least $1 - (2s - 1)\mu > 5/7$.""",
)
@inequality(**{name: space for name, space in SIX_COLUMNS.items() if name != "vector"})
def unique_truth(correlations: Array, s: int, alpha: float) -> tuple[float, float]:
    r"""Two different arrays with at most $s$ non-zero rows never give the same mean response:
    under the coherence condition, the Gram matrix of any $2s$ columns has a least eigenvalue above
    5/7."""
    return 5 / 7, np.linalg.eigvalsh(_gram(correlations, s, alpha)[:, : 2 * s, : 2 * s]).min()


_ROWS = spaces.dimension(1, 3)
IMAGE = spaces.vector(_ROWS, -math.inf, math.inf)
_IMAGES: dict[str, Any] = {"inside": IMAGE, "outside": IMAGE, "alpha": spaces.real(1, math.inf)}
_PREMISES: dict[str, Any] = {
    "the rows in J": lambda inside, alpha: inside @ inside >= 1 - largest_coherence(1, alpha),
    "the cross term": lambda inside, outside, alpha: (
        inside @ outside >= -CONE * largest_coherence(1, alpha)
    ),
}


@check(
    claim=CLAIM,
    role="sharper",
    part=EIGENVALUE,
    covers="case",
    finding="loose",
    summary="On our reconstruction κ stays above 0.46 as α falls to 1, where the lemma's value "
    "vanishes.",
    repair=r"Take $\kappa^2 = (7\alpha - 4)^2/(7\alpha(7\alpha - 1))$, which simplex designs "
    "approach as $s$ grows.",
    argument=r"""Let $m = 1 - (s - 1)\mu$, and scale $X$ by $1/\sqrt{n}$. For $v$ in the cone with
    $\|v_J\| = 1$, Gershgorin's theorem gives $r^2 = \|Xv_J\|^2 \ge m$. By Cauchy-Schwarz over the
    tasks, and then over $J$,
    $\langle Xv_J, Xv_{J^c}\rangle \ge -\mu\|v_J\|_{2,1}\|v_{J^c}\|_{2,1} \ge -3s\mu$. Projecting
    $Xv$ on $Xv_J$ gives $\|Xv\| \ge r - 3s\mu/r \ge (m - 3s\mu)/\sqrt{m}$. We may square this if
    $(4s - 1)\mu < 1$. The square increases with $m$, and $m > 1 - 1/(7\alpha)$ gives the form in
    $\alpha$ alone, which exceeds 3/14. On a simplex, equality holds for $v$ equal to 1 on $J$ and
    $3s/(M - s)$ elsewhere.""",
)
@inequality(case=CASES)
def sharp_constant(case: tuple[str, int]) -> tuple[float, float]:
    r"""$\kappa^2 \ge (1 - (4s - 1)\mu)^2/(1 - (s - 1)\mu)$, on designs with $M > n$. Projected
    gradient attains it each time."""
    setting, found = _searched(*case)
    return eigenvalue.coherence_bound(setting.s, setting.coherence), found


@check(claim=CLAIM, role="sharper", part=EIGENVALUE, requires=_PREMISES, effort=ALGEBRA)
@inequality(**_IMAGES)
def sharp_algebra(inside: Array, outside: Array, alpha: float) -> tuple[Any, Any]:
    r"""The algebra behind our $\kappa^2$. If $x = Xv_J/\sqrt{n}$ has $\|x\|^2 \ge 1 - s\mu$, and
    $y = Xv_{J^c}/\sqrt{n}$ has $\langle x, y\rangle \ge -3s\mu$, then $\|x + y\|^2$ is at least
    $(7\alpha - 4)^2/(7\alpha(7\alpha - 1))$. The two steps go through
    $2t\langle x, x + y\rangle - t^2\|x\|^2$, at $t = (7\alpha - 4)/(7\alpha - 1)$."""
    total, t = inside + outside, (7 * alpha - 4) / (7 * alpha - 1)
    tangent = 2 * t * (inside @ total) - t**2 * (inside @ inside)
    sharper = CLAIM.sharper_bound("kappa_squared", alpha=alpha)
    return np.array([sharper, tangent]), np.array([tangent, total @ total])


@check(claim=CLAIM, role="control", part=EIGENVALUE)
@inequality(case=CASES)
def halved_loss(case: tuple[str, int]) -> tuple[float, float]:
    r"""RE($s$) is claimed with $\kappa^2 = 1 - 1/(2\alpha)$, on designs with $M > n$."""
    setting, found = _searched(*case)
    return CLAIM.bound("kappa_squared", alpha=2 * setting.alpha), found
