"""Hypernetworks (Wegel et al., Appendix C): one network maps any weights to a Pareto point.

The network is linear (K to 128), ReLU, linear (128 to d). Each training step draws weights from
Dirichlet(1/K, ..., 1/K) and takes one Adam step, at learning rate 1e-3, on the scalarised loss.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import Array, as_array, as_weights

WIDTH = 128
LEARNING_RATE = 1e-3
STEPS = 3000  # the paper gives no number; this is the authors' code's


@dataclass(frozen=True)
class Hypernetwork:
    """A map from weights (W, K) to coefficients (W, d)."""

    parameters: Array
    K: int
    d: int

    def __call__(self, weights: ArrayLike) -> Array:
        from theory.estimators.hypernetwork_kernels import layers

        hidden, hidden_bias, output, output_bias = layers(self.parameters, self.K, self.d)
        activation = np.maximum(as_weights(weights, self.K) @ hidden.T + hidden_bias, 0)
        return activation @ output.T + output_bias


def direct_hypernetwork(
    labeled: Sequence[tuple[ArrayLike, ArrayLike]],
    penalty: float,
    rng: np.random.Generator,
    *,
    steps: int = STEPS,
) -> Hypernetwork:
    """Algorithm 1: train on ``sum_k weights_k |X_k b - y_k|^2 / n_k + penalty |b|_1``.

    `labeled` holds one pair of X_k (n_k, d) and y_k (n_k,) per objective.
    """
    if not 0 <= penalty < np.inf:
        raise ValueError(f"penalty must be finite and non-negative, got {penalty}")
    tasks = [(as_array("labeled X", X, 2), as_array("labeled y", y, 1)) for X, y in labeled]
    if len({X.shape[1] for X, _ in tasks}) != 1 or any(len(X) != len(y) for X, y in tasks):
        raise ValueError("labeled must hold pairs of X (n_k, d) and y (n_k,), with one d for all")
    grams = np.array([X.T @ X / len(y) for X, y in tasks])
    correlations = np.array([X.T @ y / len(y) for X, y in tasks])
    return _train(grams, correlations, penalty, rng, steps)


def two_stage_hypernetwork(
    covariances: ArrayLike, betas: ArrayLike, rng: np.random.Generator, *, steps: int = STEPS
) -> Hypernetwork:
    """Algorithm 2: train on ``sum_k weights_k (b - beta_k)' Sigma_k (b - beta_k)``.

    `covariances` (K, d, d) and `betas` (K, d) are the estimates of stage 1.
    """
    grams, centres = as_array("covariances", covariances, 3), as_array("betas", betas, 2)
    K, d = centres.shape
    if grams.shape != (K, d, d):
        raise ValueError(f"covariances must have shape {(K, d, d)}, got {grams.shape}")
    rounding = 1e-8 * np.abs(grams).max()
    asymmetry = np.abs(grams - grams.transpose(0, 2, 1)).max()
    if asymmetry > rounding or np.linalg.eigvalsh(grams).min() < -rounding:
        raise ValueError("covariances must be symmetric and positive semidefinite")
    return _train(grams, np.einsum("kij,kj->ki", grams, centres), 0.0, rng, steps)


def untrained(K: int, d: int, rng: np.random.Generator) -> Hypernetwork:
    """A network initialised as PyTorch does: each layer uniform within 1/sqrt(its inputs)."""
    limits = np.repeat([K**-0.5, WIDTH**-0.5], [WIDTH * (K + 1), d * (WIDTH + 1)])
    return Hypernetwork(rng.uniform(-limits, limits), K, d)


def training_weights(K: int, steps: int, rng: np.random.Generator) -> Array:
    """One draw from Dirichlet(1/K, ..., 1/K) for each step."""
    return rng.dirichlet(np.full(K, 1 / K), steps)


def _train(
    grams: Array, correlations: Array, penalty: float, rng: np.random.Generator, steps: int
) -> Hypernetwork:
    from theory.estimators.hypernetwork_kernels import adam

    if steps < 1:
        raise ValueError(f"steps must be at least 1, got {steps}")
    K, d = correlations.shape
    parameters = adam(
        untrained(K, d, rng).parameters,
        training_weights(K, steps, rng),
        np.ascontiguousarray(grams),
        np.ascontiguousarray(correlations),
        float(penalty),
        LEARNING_RATE,
    )
    return Hypernetwork(parameters, K, d)
