r"""Claim D.1 as printed, for every target, all weights, every gamma and all n >= d.

The claim says that designs and truths exist, so one construction proves it. The paper's needs a
coordinate where the target is not zero, and another argument for the zero target. This one needs
neither: it puts both truths on the first coordinate $e$, and tilts the covariances by a multiple of
$v e^\top + e v^\top - v_1 e e^\top$, which maps $e$ to the target $v$.
"""

from functools import partial
from math import inf
from typing import Any

import numpy as np

from lemmalab import Sides, check, identity, inequality, spaces
from theory.arrays import Array
from theory.pareto.claim_d1 import AVERAGES, CLAIM, DESIGNS, POINT, TRUTHS

ROWS = spaces.dimension(1, 5)
d = spaces.dimension(1, ROWS)
VECTOR = spaces.vector(d, -inf, inf)
SETTING = {
    "n": ROWS,
    "v": spaces.ball(d),
    "weight": spaces.real(0, 1, open="both"),
    "gamma": spaces.real(1, inf, open="low"),
}


def corner(v: Array, tilt: float) -> Any:
    """The square of the first entry of the covariance's triangular factor."""
    return 1 + tilt * v[0] - tilt**2 * (v @ v - v[0] ** 2)


def design(n: int, v: Array, tilt: float) -> Array:
    """n rows whose covariance is the identity plus `tilt` times the matrix above.

    They are its triangular factor, and then rows of zeros.
    """
    unit = np.eye(len(v))
    column = (np.sqrt(corner(v, tilt)) - 1 - tilt * v[0]) * unit[0] + tilt * v
    return np.sqrt(n) * (np.eye(n, len(v)) @ (unit + np.outer(column, unit[0])))


def tilts(weight: float, gamma: float) -> tuple[float, float]:
    size = (gamma - 1) / (3 * gamma)
    return (1 - weight) * size, -weight * size


def designs(n: int, v: Array, weight: float, gamma: float) -> list[Array]:
    return [design(n, v, tilt) for tilt in tilts(weight, gamma)]


def truths(v: Array, weight: float, gamma: float) -> tuple[Array, Array]:
    spike = 3 * gamma / (gamma - 1) * np.eye(len(v))[0]
    return spike / weight, -spike / (1 - weight)


def _rounding(weight: float, gamma: float) -> Any:
    """The truths cancel, so rounding is in proportion to them."""
    return 1e-13 * gamma / (gamma - 1) / (weight * (1 - weight))


def _two_terms(v: Array, tilt: float) -> list[Any]:
    return [(v[0] ** 2, 1), (-1 / 3, tilt * v[0]), (tilt**2 * (v @ v), 1 / 9)]


@check(claim=CLAIM, part=DESIGNS, role="step", steps=_two_terms, effort=0.02)
@inequality(v=SETTING["v"], tilt=spaces.real(-1 / 3, 1 / 3))
def factor_exists(v: Array, tilt: float) -> tuple[Any, Any]:
    """A covariance that is tilted by at most 1/3 has a triangular factor."""
    return 0, corner(v, tilt)


def _form(v: Array, x: Array) -> Any:
    return 2 * x[0] * (v @ x) - v[0] * x[0] ** 2


def _three_terms(v: Array, x: Array) -> list[Any]:
    return [(v[0] ** 2, 1), (x[0] ** 2, x @ x), ((v @ x) ** 2, x @ x)]


@check(claim=CLAIM, part=DESIGNS, role="step", steps=_three_terms, effort=0.02)
@inequality(v=SETTING["v"], x=VECTOR)
def tilt_is_bounded(v: Array, x: Array) -> tuple[Any, Any]:
    r"""The quadratic form of the tilting matrix is at most $3 \|x\|^2$ in size."""
    return [_form(v, x), -_form(v, x)], 3 * (x @ x)


@check(claim=CLAIM, part=DESIGNS, role="step", steps=lambda: [(factor_exists, {})], effort=0.02)
@identity(n=ROWS, v=SETTING["v"], tilt=spaces.real(-1 / 3, 1 / 3), x=VECTOR)
def covariance_is_tilted(n: int, v: Array, tilt: float, x: Array) -> tuple[Any, Any]:
    """The design's covariance has the quadratic form of the identity plus the tilt."""
    image = design(n, v, tilt) @ x
    return image @ image / n, x @ x + tilt * _form(v, x)


def _factors(weight: float, gamma: float) -> list[Any]:
    return [(factor_exists, {"tilt": tilt}) for tilt in tilts(weight, gamma)]


whole = partial(check, claim=CLAIM, covers="whole", effort=0.02)


def _tilted_forms(x: Array, v: Array, weight: float, gamma: float) -> list[Any]:
    most, form = (gamma - 1) / gamma * (x @ x), _form(v, x)
    bounds = [(side * tilt * form, most) for tilt in tilts(weight, gamma) for side in (1, -1)]
    forms = [(covariance_is_tilted, {"tilt": tilt}) for tilt in tilts(weight, gamma)]
    widest = most, (gamma - 1) * (x @ x)
    return [widest, (tilt_is_bounded, {}), *bounds, *_factors(weight, gamma), *forms]


@whole(part=DESIGNS, steps=_tilted_forms)
@inequality(x=VECTOR, **SETTING)
def designs_are_in_the_class(x: Array, n: int, v: Array, weight: float, gamma: float) -> Any:
    r"""For both designs and any $x$, $\|X x\|^2 / n$ is at least $\|x\|^2 / \gamma$ and at most
    $\gamma \|x\|^2$."""
    one, two = ((X @ x) @ (X @ x) / n for X in designs(n, v, weight, gamma))
    least, most = x @ x / gamma, gamma * (x @ x)
    return Sides(max(least - one, least - two, one - most, two - most), 0, error=1e-13 * most)


@whole(part=TRUTHS)
@identity(v=SETTING["v"], weight=SETTING["weight"], gamma=SETTING["gamma"])
def truths_are_sparse(v: Array, weight: float, gamma: float) -> Any:
    """Each truth is its first entry times the first unit vector."""
    (first, second), e = truths(v, weight, gamma), np.eye(len(v))[0]
    return [first, second], [first[0] * e, second[0] * e]


@whole(part=AVERAGES, steps=_factors)
@identity(x=VECTOR, **SETTING)
def averages(x: Array, n: int, v: Array, weight: float, gamma: float) -> Sides:
    r"""The weighted covariances map any $x$ to itself, and the truths to $v$."""
    (first, second), (one, two) = designs(n, v, weight, gamma), truths(v, weight, gamma)

    def mixed(y: Array, z: Array) -> Array:
        return (weight * first.T @ (first @ y) + (1 - weight) * second.T @ (second @ z)) / n

    error = _rounding(weight, gamma) * (1 + x @ x)
    return Sides([mixed(x, x), mixed(one, two)], [x, v], error)


@whole(part=POINT, steps=_factors)
@identity(x=VECTOR, **SETTING)
def target_minimises(x: Array, n: int, v: Array, weight: float, gamma: float) -> Sides:
    r"""The objective at any $x$ exceeds that at $v$ by $n \|x - v\|^2$, so $v$ is its only
    minimiser."""
    (first, second), (one, two) = designs(n, v, weight, gamma), truths(v, weight, gamma)

    def objective(y: Array) -> Any:
        residuals = first @ (y - one), second @ (y - two)
        return weight * (residuals[0] @ residuals[0]) + (1 - weight) * (residuals[1] @ residuals[1])

    return Sides(objective(x), objective(v) + n * ((x - v) @ (x - v)))
