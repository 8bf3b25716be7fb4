"""The remark after Assumption 3.1: conditions on each task's design that imply it."""

from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemmalab import Claim, Sides, check, inequality, spaces, witness
from theory.arrays import Array
from theory.multitask import eigenvalue, model
from theory.multitask.designs import simplex_design
from theory.multitask.eigenvalue import CONE
from theory.multitask.formulas import ALGEBRA
from theory.multitask.lemma4_1 import IMAGE, SIX_COLUMNS, six_columns
from theory.multitask.setting import step

CLAIM = Claim(
    id="multitask/remark-eigenvalue",
    title="Remark on Assumption 3.1: sufficient conditions",
    statement=r"""After Assumption 3.1 the paper says that RE($s$) holds if every $X_t^\top X_t/n$
is positive definite, or meets a restricted isometry condition. It does not spell that condition
out. We take the one that suits its cone: $\delta + 3\theta < 1$, where in every task any $2s$
columns have eigenvalues of at least $1 - \delta$, and their Gram block with $s$ other columns has
norm at most $\theta$.""",
    assumptions=(r"every $X_t^\top X_t/n$ has unit diagonal",),
    unchecked=("Which isometry condition is meant: our copy lacks the references.",),
)
reconstructed = partial(check, claim=CLAIM, role="reconstructed", covers="case", effort=0.017)
_ARRAYS: dict[str, Any] = {name: SIX_COLUMNS[name] for name in ("correlations", "vector")}


@cache
def _splits(M: int, s: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Every set of 2s columns, beside every set of s others."""
    pairs = [
        (inside, outside)
        for inside in combinations(range(M), 2 * s)
        for outside in combinations(sorted(set(range(M)) - set(inside)), s)
    ]
    return np.array([pair[0] for pair in pairs]), np.array([pair[1] for pair in pairs])


def isometry_constants(gram: Array, s: int) -> tuple[float, float]:
    """delta and theta of the Gram matrices (T, M, M), by listing all sets of columns."""
    inside, outside = _splits(gram.shape[1], s)
    least = np.linalg.eigvalsh(gram[:, inside[:, :, None], inside[:, None, :]]).min()
    blocks = gram[:, inside[:, :, None], outside[:, None, :]]
    return float(1 - least), float(np.sqrt(np.linalg.eigvalsh(blocks.mT @ blocks).max()))


def _isometry(gram: Array, vector: Array, s: int, cone: int) -> Sides:
    delta, theta = isometry_constants(gram, s)
    room = 1 - delta - cone * theta
    if room <= 0 or np.abs(vector).max() < 1e-100:
        return Sides(0.0, 0.0, trivial=True)
    found = eigenvalue.quotient(gram, eigenvalue.into_cone(vector, s), s)
    return Sides(room**2 / (1 - delta), found)


@reconstructed(part="positive definite")
@inequality(**_ARRAYS, s=spaces.integer(1, 6))
def least_eigenvalue(correlations: Array, vector: Array, s: int) -> Sides:
    r"""The least eigenvalue over all tasks serves as $\kappa^2$, for six columns with any
    correlations up to 0.19 and any array."""
    if np.abs(vector).max() < 1e-100:
        return Sides(0.0, 0.0, trivial=True)
    gram = six_columns(0.19 * correlations)
    return Sides(np.linalg.eigvalsh(gram).min(), eigenvalue.quotient(gram, vector, s))


least_eigenvalue_in_general = step(
    r"""Let $G \in \mathbb{R}^{M \times M}$ be positive definite, $v \in \mathbb{R}^M$ and
    $z_1, \dots, z_M \in [0, 1]$. Then
    $\lambda_{\min}(G) \sum_{j=1}^M z_j v_j^2 \le v^\top G v$.""",
    claim=CLAIM,
    name="least-eigenvalue-in-general",
    role="reconstructed",
    part="positive definite",
    covers="case",
    summary="This is RE for one task's Gram matrix G and any set of rows z. It adds up over tasks.",
    steps=[r"$\sum_{j=1}^M z_j v_j^2 \le \|v\|_2^2$"],
)


@reconstructed(
    part="restricted isometry",
    argument=r"""Both constants carry over from the tasks to sets of rows, by Cauchy-Schwarz over
    the tasks. For $v$ in the cone, cut the rows outside $J$ into sets of $s$, longest first, and
    let $w$ be $v$ on $J$ and the first set. The norms of the other sets sum to at most
    $\|v_{J^c}\|_{2,1}/\sqrt{s} \le 3\|w\|$. With $r = \|Xw\|/\sqrt{n} \ge \sqrt{1 - \delta}\|w\|$,
    projecting $Xv$ on $Xw$ gives $\|Xv\|/\sqrt{n} \ge r - 3\theta\|w\|^2/r$, which increases
    with $r$.""",
)
@inequality(**_ARRAYS, s=spaces.integer(1, 2), largest=spaces.real(0, 0.19))
def restricted_isometry(correlations: Array, vector: Array, s: int, largest: float) -> Sides:
    r"""RE($s$) holds with $\kappa^2 = (1 - \delta - 3\theta)^2/(1 - \delta)$, for any six columns
    and any array in the cone. Both isometry constants come from listing all sets of columns."""
    return _isometry(six_columns(largest * correlations), vector, s, CONE)


_PREMISES: dict[str, Any] = {
    "the leading rows": lambda leading: leading @ leading >= 1,
    "the cross term": lambda leading, rest, t: leading @ rest >= t - 1,
}


@check(claim=CLAIM, role="step", part="restricted isometry", requires=_PREMISES, effort=ALGEBRA)
@inequality(leading=IMAGE, rest=IMAGE, t=spaces.real(0, 1))
def projection_algebra(leading: Array, rest: Array, t: float) -> tuple[Any, Any]:
    r"""The end of the argument, in units of $1 - \delta$ and with $t = 1 - 3\theta/(1 - \delta)$.
    If the image $x$ of the leading rows has $\|x\|^2 \ge 1$, and the image $y$ of the others has
    $\langle x, y\rangle \ge t - 1$, then $\|x + y\|^2 \ge t^2$. The two steps go through
    $2t\langle x, x + y\rangle - t^2\|x\|^2$."""
    total = leading + rest
    tangent = 2 * t * (leading @ total) - t**2 * (leading @ leading)
    return np.array([t**2, tangent]), np.array([tangent, total @ total])


@check(claim=CLAIM, role="control", part="restricted isometry")
@witness(n=3, s=1)
def condition_of_a_narrower_cone(n: int, s: int) -> Sides:
    r"""RE($s$) is claimed from $\delta + \theta < 1$, the condition for a cone with 1 in place of
    3. Four columns of correlation $-1/3$ meet it, and their sum is zero."""
    return _isometry(model.grams(simplex_design(n)[None]), np.ones((n + 1, 1)), s, 1)
