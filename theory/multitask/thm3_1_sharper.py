"""The steps in the proof of our sharper constants for Theorem 3.1.

The algebra is written in units that make s, u and kappa equal to 1: the prediction error in
s u^2/kappa^2, a (2, 1) norm over sqrt(T) in s u/kappa^2, and a Euclidean one in sqrt(s) u/kappa^2.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from lemmalab import check, inequality, spaces
from theory.arrays import Array
from theory.multitask.formulas import ALGEBRA
from theory.multitask.thm3_1 import CLAIM

algebra = partial(check, claim=CLAIM, effort=ALGEBRA)


UNITS = {"s": 1, "u": 1, "kappa": 1, "phi": 1}
_POSITIVE = spaces.real(0, math.inf)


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
