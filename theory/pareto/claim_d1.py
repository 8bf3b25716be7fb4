"""Claim D.1: any point of the unit ball is the Pareto point of two 1-sparse regressions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import Array, as_array, as_weights
from theory.pareto.regression import ROUNDING

# The printed truths grow like 1/|target| and then cancel, which rounding does not survive. A
# shorter target is stretched to this length, and the truths are shrunk by the same factor.
SHORTEST = 0.1


@dataclass(frozen=True)
class AdversarialInstance:
    """Two regressions of Example 3: `covariances` (2, d, d) and 1-sparse `betas` (2, d)."""

    covariances: Array
    betas: Array


def adversarial_instance(
    target: ArrayLike, weights: ArrayLike, gamma: float
) -> AdversarialInstance:
    """Two regressions whose Pareto point for `weights` (2,) is `target` (d,), in the unit ball.

    The covariances have their eigenvalues in [1/gamma, gamma] and average to the identity. The
    paper puts the truths on any non-zero coordinate of the target; we take the largest.
    """
    target, weights = as_array("target", target, 1), as_weights(weights, 2, ndim=1)
    if np.linalg.norm(target) > 1 + ROUNDING:
        raise ValueError("target must lie in the unit ball")
    if weights.min() <= 0:
        raise ValueError("weights must both be positive")
    if not 1 < gamma < np.inf:
        raise ValueError(f"gamma must be a finite number above 1, got {gamma}")
    if not target.any():
        betas = np.zeros((2, len(target)))
        betas[:, 0] = 1, -weights[0] / weights[1]
        return AdversarialInstance(np.stack([np.eye(len(target))] * 2), betas)
    pivot = int(np.abs(target).argmax())
    shrinkage = min(1.0, np.hypot.reduce(np.abs(target)) / SHORTEST)
    covariances, betas = construction(target / shrinkage, weights, gamma, pivot)
    return AdversarialInstance(covariances, betas * shrinkage)


def construction(target: Array, weights: Array, gamma: float, pivot: int) -> tuple[Array, Array]:
    """The printed covariances and truths, on coordinate `pivot`. Arrays of fractions stay exact."""
    first, second = weights
    identity = np.eye(len(target), dtype=target.dtype)
    tilt = (gamma - 1) / gamma * np.outer(target, target)
    spike = gamma / (gamma - 1) / target[pivot] * identity[pivot]
    covariances = np.stack([identity + second * tilt, identity - first * tilt])
    return covariances, np.stack([spike / first, -spike / second])
