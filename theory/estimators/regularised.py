"""Direct regularisation (Wegel et al., eq. 9): penalise the scalarised empirical loss."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import Array, as_weights
from theory.estimators.fit import (
    MAX_ITERATIONS,
    TOLERANCE,
    Fit,
    as_limits,
    as_non_negative,
    as_penalties,
    stack,
)
from theory.estimators.samples import Labeled, Samples, as_labeled
from theory.estimators.single_task import solve_gram, solve_rows


def direct(
    labeled: Labeled,
    weights: ArrayLike,
    penalty: ArrayLike,
    *,
    ridge: float = 0.0,
    regulariser: Callable[[Any], Any] | None = None,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Fit:
    """Minimise sum_k weights[k] |X_k b - y_k|^2/n_k + penalty |b|_1 + ridge |b|^2, for each weight.

    `labeled` holds K pairs X_k (n_k, d), y_k (n_k,); `weights` is (W, K) and `coef` is (W, d).
    `penalty` is one number, or one per row of `weights`.

    `regulariser` replaces |b|_1 by any convex function, given as a map from a cvxpy variable to a
    scalar expression. cvxpy's Clarabel then solves the problem to its own tolerance, about 1e-8 of
    the objective, and the gap is NaN.
    """
    samples = as_labeled(labeled)
    weights = as_weights(weights, len(samples))
    penalties = as_penalties("penalty", penalty, len(weights), "row of weights")
    ridge = as_non_negative("ridge", ridge)
    limits = as_limits(tolerance, max_iterations)
    if regulariser is not None:
        from theory.estimators.any_penalty import minimise  # it loads cvxpy

        pairs = zip(weights, penalties.tolist(), strict=True)
        return stack(
            [minimise(*_pooled(samples, w), p, ridge, regulariser, limits[1]) for w, p in pairs]
        )

    d = samples[0][0].shape[1]
    # Gram matrices serve all the weights, but are not worth forming for a few wide rows.
    use_gram = ridge > 0 or (d <= sum(len(y) for _, y in samples) and penalties.min() > 0)
    if use_gram:
        grams = np.array([X.T @ X / len(y) for X, y in samples])
        correlations = np.array([y @ X / len(y) for X, y in samples])
    fits, coef = [], np.zeros(d)
    for weight, strength in zip(weights, penalties.tolist(), strict=True):
        if use_gram:
            gram = np.tensordot(weight, grams, 1)
            gram.flat[:: d + 1] += ridge
            fits.append(solve_gram(gram, weight @ correlations, strength, coef.copy(), *limits))
        else:
            fits.append(solve_rows(*_pooled(samples, weight), strength, coef.copy(), *limits))
        coef = fits[-1].coef
    return stack(fits)


def _pooled(samples: Samples, weight: Array) -> tuple[Array, Array]:
    """Return one sample whose mean squared error is the weighted sum of the K given ones."""
    sizes = np.array([len(y) for _, y in samples])
    scales = np.repeat(np.sqrt(weight * sizes.sum() / sizes), sizes)
    X = np.concatenate([X for X, _ in samples])
    X *= scales[:, None]
    return X, scales * np.concatenate([y for _, y in samples])
