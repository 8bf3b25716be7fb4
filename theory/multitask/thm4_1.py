"""Theorem 4.1: the largest error in any row, and recovery of the support."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sympy import Rational

from lemmalab import Claim, Sides, check, inequality, spaces
from theory.arrays import Array
from theory.multitask import model, setting
from theory.multitask.designs import simplex_design
from theory.multitask.extremes import COHERENT, Extreme, most_coherent
from theory.multitask.formulas import alpha, tau, u
from theory.multitask.instances import EFFORT, INCOHERENT, Instance, certify, on_event

C = 3 + Rational(32, 7) / (alpha - 1)
SHARP_C = 3 + 3 / (7 * alpha - 1)

SUP_NORM = (
    setting.ON_EVENT
    + setting.SPARSE
    + setting.OPTIMAL
    + setting.COHERENT
    + r"Then $$\frac{1}{\sqrt{T}} \max_{j \le M} \|\Delta_j\|_2 \le \bound{sup_norm}.$$ "
)
ONE_ROW = r"""Let $T \ge 1$, $\tau > 0$ and $\hat{b}, b \in \mathbb{R}^T$, with
$\|\hat{b} - b\|_2 / \sqrt{T} \le \tau$. """
ROW = {"T": 1, r"\tau": 4, "b": [9], r"\hat{b}": [5]}
SELECTED = (
    r"Suppose that $\|b\|_2 / \sqrt{T} > \bound{signal}$. Then $\|\hat{b}\|_2 / \sqrt{T} > \tau$. "
)

CLAIM = Claim(
    id="multitask/thm4.1",
    title="Theorem 4.1: sup-norm error and selection of the support",
    statement=setting.NOTATION
    + SUP_NORM
    + r"""The group lasso meets these conditions on the event of Lemma 3.1, with $z$ the true
support.

Call that bound $\tau$, and let $b$ and $\hat{b}$ be a row of $\beta^*$ and its estimate. """
    + ONE_ROW
    + SELECTED
    + r"""So if every non-zero row is that long, thresholding at $\tau$ finds exactly those rows.
These are (4.1) to (4.3), reconstructed; the paper's $c$ is $\sigma\tau/u$.""",
    assumptions=(
        r"those of Lemma 3.1, and $\beta^*$ has at most $s$ non-zero rows",
        r"correlations within a task are at most $1/(7\alpha s)$, with $\alpha > 1$",
    ),
    main=True,
    bounds={"sup_norm": C * u, "signal": 2 * tau},
    sharper={"sup_norm": SHARP_C * u},
    uses=(
        "multitask/lemma3.1",
        "multitask/thm3.1#mixed norm",
        "multitask/lemma4.1#restricted eigenvalue",
    ),
)
reconstructed = partial(check, claim=CLAIM, role="reconstructed", covers="case")
sharper = partial(check, claim=CLAIM, role="sharper", part="sup norm", covers="case")


def threshold(case: Instance | Extreme) -> float:
    """tau as displayed, for the statements that take it from this one."""
    return float(CLAIM.as_written("sup_norm", alpha=case.setting.alpha, u=case.level))


def sharp_threshold(case: Instance | Extreme) -> float:
    """Our tau, which is below 3.5 u for every alpha > 1."""
    return float(CLAIM.sharper_bound("sup_norm", alpha=case.setting.alpha, u=case.level))


def sup_bound(case: Instance | Extreme) -> float:
    """tau, or the formula that stands in for it."""
    return float(CLAIM.bound("sup_norm", alpha=case.setting.alpha, u=case.level))


def signal_bound(case: Instance | Extreme, tau: float) -> float:
    """The least signal that the theorem allows, or the formula that stands in for it."""
    return float(CLAIM.bound("signal", tau=tau, alpha=case.setting.alpha, u=case.level))


def with_rows_above(case: Instance, floor: float) -> Instance:
    """Lengthen each non-zero row of the truth by `floor`, in norm over sqrt(T)."""
    sizes = model.row_sizes(case.truth)[:, None]
    directions = np.divide(case.truth, sizes, out=np.zeros_like(case.truth), where=sizes > 1e-100)
    return replace(case, truth=directions * (sizes + floor))


def selection_margin(sizes: Array, wanted: NDArray[np.bool_], threshold: float) -> float:
    """Below 1 if `threshold` picks out the `wanted` entries of `sizes`, above 1 if it does not."""
    smallest = max(sizes[wanted].min(initial=np.inf), 1e-9 * threshold)
    return float(max(sizes[~wanted].max(initial=0) / threshold, threshold / smallest))


def opposed_simplex(n: int, s: int) -> Instance:
    """One task on a simplex: s equal coefficients, and noise against them on the event's edge."""
    X, pattern = simplex_design(n)[None], (np.arange(n + 1) < s)[:, None].astype(float)
    against = -model.predict(X, pattern)
    noise = against / (2 * np.abs(model.scores(X, against)).max())
    return Instance(certify(X, s), 10 * pattern, noise, penalty=1.0)


@reconstructed(part="sup norm")
@inequality(**COHERENT)
def sup_norm_at_extremes(s: float, alpha: float, u: float) -> Sides:
    r"""(4.1) under opposing noise, with the true columns as negatively correlated as Assumption
    4.1 allows. The estimate is known exactly, for $s$ up to $10^{24}$ and $\alpha$ from 1.001 to
    a million."""
    case = most_coherent(s, alpha, u)
    return case.sides(case.error(math.inf), sup_bound(case))


@reconstructed(part="sup norm", effort=EFFORT)
@inequality(**INCOHERENT)
def sup_norm(**draw: Any) -> Sides:
    r"""(4.1) for any noise in the event. An orthogonal design, where $\tau = 3u$, attains it."""
    case = on_event(**draw)
    return case.sides(case.error(math.inf), sup_bound(case))


@reconstructed(part="selection")
@inequality(**COHERENT)
def support_at_extremes(s: float, alpha: float, u: float) -> Sides:
    r"""(4.3) at the weakest signal allowed, under opposing noise, on designs whose estimate is
    known exactly. The sides are $\tau$ and the size of a true row's estimate."""
    case = most_coherent(s, alpha, u)
    tau = sup_bound(case)
    return case.sides(tau, max(signal_bound(case, tau) - case.error(math.inf), 0))


def _selection(case: Instance, share: float) -> Sides:
    tau = sup_bound(case)
    case = with_rows_above(case, share * signal_bound(case, tau))
    margin = selection_margin(model.row_sizes(case.estimate), model.row_sizes(case.truth) > 0, tau)
    return case.sides(margin, 1.0)


# Rows are added to a floor here, so the search must be able to make them negligible.
NEAR_FLOOR = INCOHERENT | {"size": spaces.log_real(1e-3, 30)}


@reconstructed(part="selection", effort=EFFORT)
@inequality(**NEAR_FLOOR)
def support(**draw: Any) -> Sides:
    r"""(4.3) for rows above $2\tau$ and any noise in the event. The left side exceeds 1 as soon
    as a row of the estimate falls on the wrong side of $\tau$."""
    return _selection(on_event(**draw), 1)


@check(claim=CLAIM, role="control", part="selection", effort=EFFORT)
@inequality(**NEAR_FLOOR)
def weaker_signal(**draw: Any) -> Sides:
    r"""Thresholding at $\tau$ is claimed to find the support once the rows exceed $1.9\tau$, for
    any noise in the event."""
    return _selection(on_event(**draw), 0.95)


@sharper(
    effort=EFFORT,
    finding="loose",
    summary="On our reconstruction the threshold can stay below 3.5u for every α, and no false row "
    "is selected even without thresholding.",
    repair="Solve on the true support, and show that every other row meets its optimality "
    "condition.",
    argument=r"""Let $\mu$ be the largest correlation. Solve the problem on the true support $J$
    alone, and let $d$ be its largest row error over $\sqrt{T}$. As in (3.2),
    $d \le 3u + (s - 1)\mu d$, so $d \le 3u/(1 - 1/(7\alpha))$. Off $J$, each score is at most
    $\lambda/2 + s\mu d/\sqrt{T} < 3\lambda/4$, so this solves the whole problem. All solutions
    share their scores, hence vanish off $J$, where the columns are independent: the solution is
    unique.""",
)
@inequality(**INCOHERENT)
def bounded_constant(**draw: Any) -> Sides:
    r"""(4.1) with $\tau = (3 + 3/(7\alpha - 1))u$, for any noise in the event."""
    case = on_event(**draw)
    return case.sides(case.error(math.inf), sharp_threshold(case))


SIMPLICES = spaces.choice((15, 2), (63, 8), (255, 36))


@sharper()
@inequality(sizes=SIMPLICES)
def nearly_attained(sizes: tuple[int, int]) -> Sides:
    r"""(4.1) with $\tau = (3 + 3/(7\alpha - 1))u$ where its second term is needed. On $n + 1$
    columns of correlation $-1/n$, with $\alpha$ near 1, opposing noise gives an error that tends
    to this $\tau$ as $s$ grows."""
    case = opposed_simplex(*sizes)
    return case.sides(case.error(math.inf), sharp_threshold(case))


@check(claim=CLAIM, role="control", part="sup norm")
@inequality(sizes=SIMPLICES)
def smaller_second_term(sizes: tuple[int, int]) -> Sides:
    r"""(4.1) with $\tau = (3 + 3/(7\alpha))u$, on $n + 1$ columns of correlation $-1/n$ under
    opposing noise."""
    case = opposed_simplex(*sizes)
    return case.sides(case.error(math.inf), (3 + 3 / (7 * case.setting.alpha)) * case.level)


@sharper(part="selection", effort=EFFORT)
@inequality(**INCOHERENT)
def no_false_rows(**draw: Any) -> Sides:
    r"""Off the true support, every score at the solution is at most $3\lambda/4$, for any noise in
    the event. By (2.3) those rows of the estimate are zero."""
    case = on_event(**draw)
    X = case.setting.X
    lengths = model.row_norms(model.scores(X, case.y - model.predict(X, case.estimate)))
    return case.sides(lengths[~case.truth.any(axis=1)].max(), 0.75 * case.penalty)
