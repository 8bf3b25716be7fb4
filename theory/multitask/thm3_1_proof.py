"""The steps in the proof of Theorem 3.1, and in the proof of our sharper constants.

The algebra is written in units that make s, u and kappa equal to 1: the prediction error in
s u^2/kappa^2, a (2, 1) norm over sqrt(T) in s u/kappa^2, and a Euclidean one in sqrt(s) u/kappa^2.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from lemmalab import Sides, check, inequality, spaces
from theory.arrays import Array
from theory.multitask import eigenvalue, model
from theory.multitask.formulas import ALGEBRA
from theory.multitask.instances import EFFORT, ON_EVENT, Instance, on_event
from theory.multitask.thm3_1 import CLAIM

searched_step = partial(check, claim=CLAIM, role="step", covers="case", effort=EFFORT / 3)
algebra = partial(check, claim=CLAIM, effort=ALGEBRA)


UNITS = {"s": 1, "u": 1, "kappa": 1, "phi": 1}
_POSITIVE = spaces.real(0, math.inf)


def norm_on(case: Instance, extra: int) -> float:
    """The Euclidean norm of the error on the first s rows and the `extra` longest others."""
    lengths, s = model.row_norms(case.difference), case.setting.s
    return float(np.linalg.norm([*lengths[:s], *np.sort(lengths[s:])[::-1][:extra]]))


@searched_step(part="prediction")
@inequality(**ON_EVENT)
def error_on_the_support(**draw: Any) -> Sides:
    r"""(3.10) as we reconstruct it: on the event,
    $\|X\Delta\|^2/(nT) \le 4\lambda\sqrt{s}\|\Delta_J\|$ for the true support $J$."""
    case = on_event(**draw)
    bound = 4 * case.penalty * math.sqrt(case.setting.s) * norm_on(case, 0)
    return case.sides(case.prediction_error, bound)


@searched_step(part="prediction")
@inequality(**ON_EVENT)
def restricted_eigenvalue_applies(**draw: Any) -> Sides:
    r"""(3.11) as we reconstruct it: on the event the error lies in the cone of RE($s$), so that
    $\kappa\|\Delta_J\| \le \|X\Delta\|/\sqrt{n}$. Both statements are compared."""
    case = on_event(**draw)
    lengths, s = model.row_norms(case.difference), case.setting.s
    return case.sides(
        np.array([lengths[s:].sum(), case.setting.kappa * norm_on(case, 0)]),
        np.array([3 * lengths[:s].sum(), math.sqrt(len(case.noise) * case.prediction_error)]),
    )


@searched_step(part="Euclidean norm")
@inequality(**ON_EVENT)
def leading_rows_suffice(**draw: Any) -> Sides:
    r"""(3.12) as we reconstruct it: on the event, $\|\Delta\|^2$ is at most 10 times its part on
    the support and the $s$ longest other rows."""
    case = on_event(**draw)
    return case.sides(np.sum(case.difference**2), 10 * norm_on(case, case.setting.s) ** 2)


@algebra(role="step", part="Euclidean norm")
@inequality(
    inside=_POSITIVE,
    outside=spaces.real(0, lambda inside: eigenvalue.CONE * inside),
    leading=spaces.real(lambda inside: inside**2, math.inf),
    rest=spaces.real(0, lambda outside: outside**2),
)
def leading_rows_algebra(
    inside: float, outside: float, leading: float, rest: float
) -> tuple[float, float]:
    r"""The algebra of (3.12). Let $a$ and $b \le 3a$ be the $(2,1)$ errors on and off the support,
    over $\sqrt{s}$. The $2s$ leading rows have a squared norm of at least $a^2$, and the rest one
    of at most $b^2$. So the whole is at most 10 times the former."""
    return leading + rest, 10 * leading


@searched_step(part="Euclidean norm")
@inequality(**ON_EVENT)
def error_on_the_leading_rows(**draw: Any) -> Sides:
    r"""(3.13) as we reconstruct it: on the event,
    $\|X\Delta\|^2/(nT) \le 4\lambda\sqrt{s}\|\Delta_{J_{2s}}\|$, where $J_{2s}$ adds the $s$
    longest other rows to the support."""
    case = on_event(**draw)
    bound = 4 * case.penalty * math.sqrt(case.setting.s) * norm_on(case, case.setting.s)
    return case.sides(case.prediction_error, bound)


PAPER = {"(3.11)": lambda error, norm: norm**2 <= error}
PAPER_RANGES = {"norm": _POSITIVE, "error": spaces.real(0, lambda norm: 8 * norm)}  # (3.10)


@algebra(role="step", part="prediction", requires=PAPER)
@inequality(**PAPER_RANGES)
def prediction_algebra(error: float, norm: float) -> tuple[float, float]:
    r"""(3.10) and (3.11) give the constant of (3.6), and (3.3) carries it to (3.8). In units that
    make $s$, $u$ and $\kappa$ equal to 1, they say that the prediction error lies between $h^2$ and
    $8h$, where $h = \|\Delta_J\|/\sqrt{T}$."""
    return error, min(CLAIM.as_written(name, **UNITS) for name in ("prediction", "sparsity"))


@algebra(role="step", part="mixed norm", requires=PAPER)
@inequality(**PAPER_RANGES)
def mixed_norm_algebra(error: float, norm: float) -> tuple[float, float]:
    r"""In the cone, $\|\Delta\|_{2,1} \le 4\sqrt{s}\|\Delta_J\|$. Then (3.10) and (3.11) give the
    constant of (3.7), in units that make $s$, $u$ and $\kappa$ equal to 1."""
    return 4 * norm, CLAIM.as_written("mixed_norm", **UNITS)


@algebra(role="step", part="Euclidean norm", requires=PAPER)
@inequality(**PAPER_RANGES)
def euclidean_algebra(error: float, norm: float) -> tuple[float, float]:
    r"""(3.13) and RE($2s$) bound $\|\Delta_{J_{2s}}\|$ as (3.10) and (3.11) bound $\|\Delta_J\|$.
    Then (3.12) gives the square of the constant of (3.9), in units that make $s$, $u$ and $\kappa$
    equal to 1."""
    return 10 * norm**2, CLAIM.as_written("euclidean", **UNITS) ** 2


_TASKS = spaces.dimension(1, 3)
_NOISE = spaces.ball(_TASKS, 0.5)


@algebra(role="sharper", part="prediction")
@inequality(
    noise=_NOISE, score=spaces.ball(_TASKS), error=spaces.vector(_TASKS, -math.inf, math.inf)
)
def pairing_on_the_support(noise: Array, score: Array, error: Array) -> tuple[Any, Any]:
    r"""The first step to our constants. The prediction error is the sum over rows of the noise's
    score less the residual's, times the row's error. On the event, a true row adds at most
    $3\lambda/2$ times the length of its error."""
    return (noise - score) @ error, 3 / 2 * np.linalg.norm(error)


@algebra(role="sharper", part="prediction")
@inequality(noise=_NOISE, direction=spaces.sphere(_TASKS), length=_POSITIVE)
def pairing_off_the_support(noise: Array, direction: Array, length: float) -> tuple[Any, Any]:
    r"""A false row's error is its estimate, along which the residual's score points by (2.3). On
    the event, the row thus takes at least $\lambda/2$ times its length off the prediction error."""
    return length / 2, (direction - noise) @ (length * direction)


@algebra(role="sharper", part="Euclidean norm")
@inequality(shortest=_POSITIVE, outside=_POSITIVE, s=spaces.real(1, math.inf))
def sharp_remainder_algebra(shortest: float, outside: float, s: float) -> tuple[float, float]:
    r"""Let the false rows have a $(2,1)$ error $b$, and the $s$-th longest a length $\theta$. Those
    after it have a squared norm of at most $\theta(b - s\theta)$, which is at most $b^2/(4s)$."""
    return shortest * (outside - s * shortest), outside**2 / (4 * s)


OURS = {"restricted eigenvalue": lambda error, inside: inside**2 <= error}
# The ranges are the other premise, that the prediction error is at most 3a - b.
OUR_RANGES = {
    "inside": _POSITIVE,
    "outside": spaces.real(0, lambda inside: 3 * inside),
    "error": spaces.real(0, lambda inside, outside: 3 * inside - outside),
}


@algebra(role="sharper", part="prediction", requires=OURS)
@inequality(**OUR_RANGES)
def sharp_prediction_algebra(error: float, inside: float, outside: float) -> tuple[float, float]:
    r"""The algebra behind our 9 in (3.6) and (3.8): if $a^2 \le P \le 3a - b$ with $b \ge 0$, then
    $P \le 9$. Here $P$ is the prediction error, and $a$ and $b$ are the $(2,1)$ errors on and off
    the support, in units that make $s$, $u$ and $\kappa$ equal to 1."""
    return error, min(CLAIM.sharper_bound(name, **UNITS) for name in ("prediction", "sparsity"))


@algebra(role="sharper", part="mixed norm", requires=OURS)
@inequality(**OUR_RANGES)
def sharp_mixed_norm_algebra(error: float, inside: float, outside: float) -> tuple[float, float]:
    r"""The algebra behind our 4 in (3.7): if $a^2 \le P \le 3a - b$, then $a + b \le 4$. Here $a$
    and $b$ are the $(2,1)$ errors on and off the support, in units of $su\sqrt{T}/\kappa^2$."""
    return inside + outside, CLAIM.sharper_bound("mixed_norm", **UNITS)


@algebra(role="sharper", part="Euclidean norm", requires=OURS)
@inequality(**OUR_RANGES)
def sharp_euclidean_algebra(error: float, inside: float, outside: float) -> tuple[float, float]:
    r"""The algebra behind our 3 in (3.9): if $h^2 \le P \le 3h - b$ with $b \ge 0$, then
    $h^2 + b^2/4 \le 9$. Here $h$ is the Euclidean error on the $2s$ leading rows and $b$ the
    $(2,1)$ error off the support, in units that make $s$, $u$ and $\kappa$ equal to 1."""
    return inside**2 + outside**2 / 4, CLAIM.sharper_bound("euclidean", **UNITS) ** 2
