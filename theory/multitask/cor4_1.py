"""Corollary 4.1: the error in every mixed (2, p) norm."""

import math
from functools import partial
from typing import Any

import sympy

from lemmalab import Claim, Sides, check, inequality, spaces
from theory.multitask.extremes import COHERENT, Extreme, most_coherent
from theory.multitask.formulas import ALGEBRA, alpha, p, s, u
from theory.multitask.instances import EFFORT, INCOHERENT, Instance, on_event
from theory.multitask.selection import thresholded_support
from theory.multitask.setting import step
from theory.multitask.thm4_1 import SHARP_C, C, sharp_threshold, threshold, with_rows_above

c_1 = sympy.Symbol("c_1", positive=True)

CLAIM = Claim(
    id="multitask/cor4.1",
    title="Corollary 4.1: error in the mixed (2, p) norms",
    statement=r"""Let $u^2 = \sigma^2(1 + A\log M/\sqrt{T})/n$. On the event of Lemma 3.1, for
$1 \le p < \infty$,
$$\frac{\|\hat\beta - \beta^*\|_{2,p}}{\sqrt{T}} \le \bound{norm_error}, \qquad
c_1 = \bound{norm_constant}.$$
If the non-zero rows exceed twice the threshold $\tau$ of Theorem 4.1, the number of selected rows
may replace $s$. These are (4.4) and (4.5), reconstructed.""",
    assumptions=("those of Theorem 4.1",),
    bounds={
        "norm_error": c_1 * s ** (1 / p) * u,
        "norm_constant": (32 * alpha / (alpha - 1)) ** (1 / p) * C ** (1 - 1 / p),
    },
    sharper={"norm_constant": SHARP_C},
    uses=(
        "multitask/thm3.1#mixed norm",
        "multitask/lemma4.1#restricted eigenvalue",
        "multitask/thm4.1",
    ),
)
reconstructed = partial(check, claim=CLAIM, role="reconstructed", covers="case")
ANY_NORM = INCOHERENT | {"p": spaces.log_real(1, 100)}


def norm_bound(alpha: float, s: float, u: float, p: float) -> float:
    """The right side of (4.4), or the formula that stands in for it."""
    values = {"alpha": alpha, "s": float(s), "u": u, "p": p}
    return float(CLAIM.bound("norm_error", c_1=CLAIM.bound("norm_constant", **values), **values))


def _sides(case: Instance | Extreme, s: float, p: float) -> Sides:
    return case.sides(case.error(p), norm_bound(case.setting.alpha, s, case.level, p))


@reconstructed(part="(4.4)")
@inequality(**COHERENT, p=spaces.choice(1.0, 1.1, 2.0, 10.0, 100.0, 1e4, 1e8))
def any_norm_at_extremes(s: float, alpha: float, u: float, p: float) -> Sides:
    r"""(4.4) under opposing noise, with the true columns as negatively correlated as Assumption
    4.1 allows. The estimate is known exactly, for $s$ up to $10^{24}$ and $p$ up to $10^8$."""
    return _sides(most_coherent(s, alpha, u), s, p)


@reconstructed(part="(4.4)", effort=EFFORT / 2)
@inequality(**ANY_NORM)
def any_norm(p: float, **draw: Any) -> Sides:
    """(4.4) for $p$ from 1 to 100 and any noise in the event. It tightens as $p$ grows."""
    case = on_event(**draw)
    return _sides(case, case.setting.s, p)


@reconstructed(part="(4.5)", effort=EFFORT / 2)
@inequality(**ANY_NORM)
def selected_rows(p: float, **draw: Any) -> Sides:
    r"""(4.5) for any noise in the event: the rows exceed $2\tau$, and the number selected stands
    for $s$."""
    case = on_event(**draw)
    case = with_rows_above(case, 2.000001 * threshold(case))
    return _sides(case, thresholded_support(case.estimate, threshold(case)).sum(), p)


@check(claim=CLAIM, role="step", part="(4.4)", effort=ALGEBRA)
@inequality(share=spaces.real(0, 1), p=spaces.real(1, math.inf))
def interpolation(share: float, p: float) -> tuple[float, float]:
    r"""A row whose error is a share $x$ of the largest has $x^p \le x$. Summed over the rows, this
    bounds the $(2,p)$ error by the $(2,1)$ error and the largest one."""
    return share**p, share


interpolation_in_general = step(
    r"""Let $x_1, \dots, x_M \in [0, 1]$ and $p \ge 1$. Then
    $\sum_{j=1}^M x_j^p \le \sum_{j=1}^M x_j$.""",
    claim=CLAIM,
    name="interpolation-in-general",
    part="(4.4)",
    summary="Take x to be the rows' errors, as shares of the largest. This bounds the (2, p) error "
    "by the (2, 1) error and the largest one.",
)


@check(
    claim=CLAIM,
    role="sharper",
    part="(4.4)",
    covers="case",
    effort=EFFORT,
    argument=r"""The argument for our form of Theorem 4.1 shows that at most $s$ rows are in error,
    each by at most $(3 + 3/(7\alpha - 1))u\sqrt{T}$.""",
)
@inequality(**ANY_NORM)
def one_constant(p: float, **draw: Any) -> Sides:
    r"""(4.4) with $c_1 = 3 + 3/(7\alpha - 1)$ for every $p$, and any noise in the event. An
    orthogonal design attains it."""
    case = on_event(**draw)
    return case.sides(case.error(p), case.setting.s ** (1 / p) * sharp_threshold(case))


@check(claim=CLAIM, role="control", part="(4.4)", effort=EFFORT)
@inequality(**ANY_NORM)
def without_sparsity(p: float, **draw: Any) -> Sides:
    r"""(4.4) without its factor $s^{1/p}$, and with $c_1 = 3 + 3/(7\alpha - 1)$."""
    case = on_event(**draw)
    return case.sides(case.error(p), sharp_threshold(case))
