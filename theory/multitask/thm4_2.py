"""Theorem 4.2: the signs of the coefficients averaged over the tasks."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lemmalab import Claim, Sides, check, inequality, spaces
from theory.multitask.extremes import COHERENT, Extreme, most_coherent
from theory.multitask.formulas import ALGEBRA, tau, u
from theory.multitask.instances import EFFORT, INCOHERENT, Instance, on_event
from theory.multitask.selection import averaged_signs
from theory.multitask.setting import stated, step
from theory.multitask.thm4_1 import NEAR_FLOOR, ONE_ROW, ROW, SHARP_C, C, selection_margin

SETTING = ONE_ROW + (
    r"Let $b_i, \hat{b}_i \in \mathbb{R}$. Let $a = \frac{1}{T} \sum_{i=1}^T b_i$ and "
    r"$\hat{a} = \frac{1}{T} \sum_{i=1}^T \hat{b}_i$. "
)
MEANS = r"Then $|\hat{a} - a| \le \tau$. "
SIGNS = r"Suppose that $|a| > \bound{signal}$. Then $a \hat{a} > \tau |a|$. "

CLAIM = Claim(
    id="multitask/thm4.2",
    title="Theorem 4.2: sign recovery for the averaged coefficients",
    statement=r"""Let $b$ and $\hat{b}$ be a row of $\beta^*$ and its estimate. On the event of
Lemma 3.1, Theorem 4.1 gives the following with $\tau = \bound{mean_error}$. """
    + SETTING
    + MEANS
    + SIGNS
    + r"""So if every non-zero $|a|$ is at least $2\tau$, setting to zero each $\hat{a}$ within
$\tau$ of it leaves exactly the true signs. The formulas are reconstructed.""",
    assumptions=("those of Theorem 4.1",),
    bounds={"mean_error": C * u, "signal": 2 * tau},
    sharper={"mean_error": SHARP_C * u},
    uses=("multitask/thm4.1#sup norm",),
)
reconstructed = partial(check, claim=CLAIM, role="reconstructed", covers="case")


def mean_bound(case: Instance | Extreme) -> float:
    """tau, or the formula that stands in for it."""
    return float(CLAIM.bound("mean_error", alpha=case.setting.alpha, u=case.level))


def signal_bound(case: Instance | Extreme, tau: float) -> float:
    """The least signal that the theorem allows, or the formula that stands in for it."""
    return float(CLAIM.bound("signal", tau=tau, alpha=case.setting.alpha, u=case.level))


def with_means_above(case: Instance, floor: float) -> Instance:
    """Move the means of the first two rows away from zero by `floor`, and centre the third."""
    truth = case.truth.copy()
    truth[:2] += floor * np.sign(truth[:2].mean(axis=1, keepdims=True))
    truth[2] -= truth[2].mean()
    return replace(case, truth=truth)


def _signs(case: Instance, share: float) -> Sides:
    tau = mean_bound(case)
    case = with_means_above(case, share * signal_bound(case, tau))
    wanted = averaged_signs(case.truth, 1e-9 * case.level)  # a centred row's mean is rounding
    margin = selection_margin(np.abs(case.estimate.mean(axis=1)), wanted != 0, tau)
    opposite = np.count_nonzero(averaged_signs(case.estimate, tau) * wanted < 0)
    return case.sides(margin + float(opposite), 1.0)


@reconstructed(part="means")
@inequality(**COHERENT)
def averaged_error_at_extremes(s: float, alpha: float, u: float) -> Sides:
    """The error of a row's mean under opposing noise, with all tasks alike and the true columns as
    negatively correlated as Assumption 4.1 allows. The estimate is known exactly."""
    case = most_coherent(s, alpha, u)
    return case.sides(case.error(math.inf), mean_bound(case))


@reconstructed(part="means", effort=EFFORT)
@inequality(**INCOHERENT)
def averaged_error(**draw: Any) -> Sides:
    r"""Every row mean is within $\tau$ of the truth's, for any noise in the event."""
    case = on_event(**draw)
    return case.sides(np.abs(case.difference.mean(axis=1)).max(), mean_bound(case))


@reconstructed(part="signs", strict=True)
@inequality(**COHERENT)
def signs_at_extremes(s: float, alpha: float, u: float) -> Sides:
    r"""The signs at the smallest means allowed, under opposing noise, on designs whose estimate is
    known exactly. The sides are $\tau$ and the estimate of a mean of exactly $2\tau$."""
    case = most_coherent(s, alpha, u)
    tau = mean_bound(case)
    return case.sides(tau, max(signal_bound(case, tau) - case.error(math.inf), 0))


@reconstructed(part="signs", effort=EFFORT)
@inequality(**NEAR_FLOOR)
def signs(**draw: Any) -> Sides:
    r"""Means above $2\tau$, beside a non-zero row of mean zero, for any noise in the event. The
    left side exceeds 1 as soon as a mean falls on the wrong side of $\tau$ or has the wrong
    sign."""
    return _signs(on_event(**draw), 1)


@check(claim=CLAIM, role="control", part="signs", effort=EFFORT)
@inequality(**NEAR_FLOOR)
def weaker_means(**draw: Any) -> Sides:
    r"""The signs are claimed to be right once the non-zero means exceed $1.9\tau$, for any noise
    in the event."""
    return _signs(on_event(**draw), 0.95)


means_in_general = stated(
    SETTING + MEANS,
    claim=CLAIM,
    name="means-in-general",
    example=ROW,
    part="means",
    steps=[
        r"$\|\hat{b} - b\|_2 \le \tau \sqrt{T}$",
        r"$\|\hat{b} - b\|_2^2 \le \tau^2 T$",
        r"$0 \le \sum_{i=1}^T (\hat{b}_i - b_i - \tau)^2$",
        r"$0 \le \sum_{i=1}^T (\hat{b}_i - b_i + \tau)^2$",
    ],
)

sign_of_a_mean = step(
    r"Let $a, \hat{a} \in \mathbb{R}$ and $\tau > 0$, with $|\hat{a} - a| \le \tau$. " + SIGNS,
    claim=CLAIM,
    name="sign-of-a-mean",
    part="signs",
)

signs_in_general = stated(
    SETTING + SIGNS,
    claim=CLAIM,
    name="signs-in-general",
    example=ROW,
    part="signs",
    assumed=(r"A mean of exactly $2\tau$ needs our sharper bound (`room-at-the-threshold`).",),
    steps=[means_in_general, sign_of_a_mean],
)

_ALPHA = inequality(alpha=spaces.real(1, math.inf, open="low"))


@check(claim=CLAIM, role="step", part="signs", strict=True, effort=ALGEBRA)
@_ALPHA
def room_at_the_threshold(alpha: float) -> tuple[float, float]:
    r"""Our copy does not show whether a mean of exactly $2\tau$ is allowed. It may be: our bound on
    the error is strictly below $\tau$, so the estimate of such a mean still exceeds $\tau$."""
    values = {"alpha": alpha, "u": 1}
    return CLAIM.sharper_bound("mean_error", **values), CLAIM.as_written("mean_error", **values)


@check(claim=CLAIM, role="control", part="signs", strict=True, effort=ALGEBRA)
@_ALPHA
def room_at_a_lower_threshold(alpha: float) -> tuple[float, float]:
    r"""Our bound on the error is claimed to be strictly below $0.99\tau$."""
    error, threshold = room_at_the_threshold(alpha)
    return error, 0.99 * threshold
