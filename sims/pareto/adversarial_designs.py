"""Both estimators on Claim D.1's designs, for Propositions 2 and 3, with no d x d matrix.

The covariances are I + tilt vv', where the unit target v is the Pareto point, and they average to
the identity. So direct regularisation is a proximal step from the averaged correlations, and
stage 2 is a weighted sum.
"""

import math
from dataclasses import dataclass

import numpy as np

from sims.samplers import require_count, require_noise, sparse_truths
from theory.arrays import Array
from theory.estimators import lasso_gram

# The l1 thresholds to choose from, in units of noise/sqrt(n).
THRESHOLDS = np.append(0, np.geomspace(0.02, 5, 11))
PENALTIES = ("l1", "ridge", "elastic net")


@dataclass(frozen=True)
class Draw:
    """An instance, and its correlations X_k'y_k/n (2, d). `scale` is noise/sqrt(n)."""

    target: Array
    weights: Array
    tilts: Array
    correlations: Array
    scale: float


def draw(
    n: int,
    d: int,
    noise: float,
    gamma: float,
    weight: float,
    rng: np.random.Generator,
    nonzeros: int | None = None,
) -> Draw:
    """Draw data for a target with equal entries: all d of them, or only `nonzeros`."""
    target = sparse_truths(1, d, nonzeros or d)[0]
    require_count("n", n, d)
    require_noise(noise)
    if not 0 < weight < 1:
        raise ValueError(f"weight must lie strictly between 0 and 1, got {weight}")
    if not gamma > 1:
        raise ValueError(f"gamma must exceed 1, got {gamma}")
    weights, scale = np.array([weight, 1 - weight]), noise / math.sqrt(n)
    tilts = (gamma - 1) / gamma * np.array([1 - weight, -weight])
    betas = np.zeros((2, d))
    betas[:, 0] = np.array([1, -1]) * gamma / ((gamma - 1) * target[0] * weights)
    noise_terms = _tilted(rng.standard_normal((2, d)), np.sqrt(1 + tilts) - 1, target)
    return Draw(target, weights, tilts, _tilted(betas, tilts, target) + scale * noise_terms, scale)


def direct_error(data: Draw, penalty: str) -> float:
    """The squared error of direct regularisation, at the strengths that are best for this draw."""
    if penalty not in PENALTIES:
        raise ValueError(f"penalty must be one of {', '.join(PENALTIES)}, got {penalty!r}")
    observed = data.weights @ data.correlations
    thresholds = data.scale * THRESHOLDS[: 1 if penalty == "ridge" else None, None]
    estimates = observed - np.clip(observed, -thresholds, thresholds)
    if penalty != "l1":
        squares = np.maximum(np.sum(estimates**2, axis=1), np.finfo(float).tiny)
        estimates *= np.clip(estimates @ data.target / squares, 0, 1)[:, None]
    return float(np.sum((estimates - data.target) ** 2, axis=1).min())


def two_stage_error(data: Draw, penalty: float) -> float:
    """The squared error of the two-stage estimator."""
    pairs = zip(data.tilts, data.correlations, strict=True)
    betas = np.array([_lasso(tilt, data.target, pull, penalty) for tilt, pull in pairs])
    estimate = data.weights @ _tilted(betas, data.tilts, data.target)
    return float(np.sum((estimate - data.target) ** 2))


def memory(d: int) -> int:
    return 8 * d * 5 * len(THRESHOLDS)


def _tilted(vectors: Array, tilts: Array, target: Array) -> Array:
    """Row k of `vectors`, multiplied by I + tilts[k] target target'."""
    return vectors + np.outer(tilts * (vectors @ target), target)


def _lasso(tilt: float, target: Array, correlation: Array, penalty: float) -> Array:
    """The lasso for the Gram matrix I + tilt target target', on a growing set of columns."""
    coef, working = np.zeros(len(target)), np.arange(1)
    while True:
        gram = np.eye(len(working)) + tilt * np.outer(target[working], target[working])
        coef[working] = lasso_gram(gram, correlation[working], penalty, check_gram=False).solution()
        violated = np.abs(correlation - coef - tilt * (target @ coef) * target) > penalty / 2
        violated[working] = False
        if not violated.any():
            return coef
        working = np.append(working, np.flatnonzero(violated))
