"""The algebra in the proof of Theorem 4.1, and of our threshold. Errors are in units of u."""

import math
from functools import partial
from typing import Any

from lemmalab import Sides, check, identity, inequality, spaces
from theory.arrays import Array
from theory.multitask import lemma4_1, thm3_1
from theory.multitask.eigenvalue import largest_coherence
from theory.multitask.formulas import ALGEBRA
from theory.multitask.instances import EFFORT, INCOHERENT, on_event
from theory.multitask.thm4_1 import CLAIM

algebra = partial(check, claim=CLAIM, effort=ALGEBRA)
_TASKS = spaces.dimension(1, 3)
_ALPHA, _POSITIVE = spaces.real(1, math.inf), spaces.real(0, math.inf)


def _one_row(share: float, **draw: Any) -> Sides:
    case = on_event(**draw)
    others = case.setting.coherence * (case.error(1) - case.error(math.inf))
    return case.sides(case.error(math.inf), 3 * case.level + share * others)


@check(claim=CLAIM, role="step", part="sup norm", covers="case", effort=EFFORT / 2)
@inequality(**INCOHERENT)
def row_through_the_coherence(**draw: Any) -> Sides:
    r"""For any noise in the event, a row's error is at most $3u$ plus the largest correlation times
    the $(2,1)$ error of the other rows."""
    return _one_row(1, **draw)


@check(claim=CLAIM, role="control", part="sup norm", effort=EFFORT / 2)
@inequality(**INCOHERENT)
def row_on_its_own(**draw: Any) -> Sides:
    r"""A row's error is claimed to be at most $3u$, whatever the correlations."""
    return _one_row(0, **draw)


@algebra(role="step", part="sup norm", requires={"α > 1": lambda alpha: alpha > 1})
@identity(alpha=_ALPHA, s=spaces.real(1, math.inf))
def constant_algebra(alpha: float, s: float) -> tuple[float, float]:
    r"""A row's error is at most $3u$, by (3.2), plus the largest correlation times the $(2,1)$
    error. With (3.7) and the $\kappa$ of Lemma 4.1, that sum is the theorem's $\tau$."""
    kappa_squared = lemma4_1.CLAIM.as_written("kappa_squared", alpha=alpha)
    mixed = thm3_1.CLAIM.as_written("mixed_norm", s=s, u=1, kappa=1) / kappa_squared
    return 3 + largest_coherence(s, alpha) * mixed, CLAIM.as_written("sup_norm", alpha=alpha, u=1)


@algebra(role="step", part="selection", requires={"(4.2)": lambda row: row @ row >= 4})
@inequality(row=spaces.vector(_TASKS, -math.inf, math.inf), error=spaces.ball(_TASKS))
def threshold_algebra(row: Array, error: Array) -> tuple[Any, Any]:
    r"""A row of length at least $2\tau$, estimated to within $\tau$, has an estimate of length at
    least $\tau$. The unit is $\tau$."""
    return 1, (row + error) @ (row + error)


ON_THE_SUPPORT = {"one row's error": lambda error, alpha: 7 * alpha * (error - 3) <= error}


@algebra(role="sharper", part="sup norm", requires=ON_THE_SUPPORT)
@inequality(error=_POSITIVE, alpha=_ALPHA)
def sharp_constant_algebra(error: float, alpha: float) -> tuple[float, float]:
    r"""The algebra behind our threshold: if the largest row error on the true support obeys
    $d \le 3u + d/(7\alpha)$, then $d \le (3 + 3/(7\alpha - 1))u$."""
    return error, CLAIM.sharper_bound("sup_norm", alpha=alpha, u=1)


@algebra(role="sharper", part="selection", requires=ON_THE_SUPPORT)
@inequality(error=_POSITIVE, alpha=_ALPHA)
def false_rows_algebra(error: float, alpha: float) -> tuple[float, float]:
    r"""If the largest row error on the true support obeys $d \le 3u + d/(7\alpha)$, then another
    row's score, which is at most $(1/2 + d/(14\alpha u))\lambda$, is at most $3\lambda/4$."""
    return 1 / 2 + error / (14 * alpha), 3 / 4
