"""The multi-task model y_t = X_t b_t + W_t, and the quantities that its theorems bound.

Designs are (T, n, M), responses and noise (T, n), coefficients (M, T): a row is one feature.
"""

import numpy as np

from theory.arrays import Array


def predict(X: Array, coef: Array) -> Array:
    """X_t b_t for every task, (T, n)."""
    return (X @ coef.T[:, :, None])[:, :, 0]


def scores(X: Array, residual: Array) -> Array:
    """G(r), whose entry (j, t) is column j of X_t times r_t, over nT."""
    return (residual[:, None, :] @ X)[:, 0, :].T / residual.size


def grams(X: Array) -> Array:
    """X_t'X_t/n for every task, (T, M, M)."""
    return X.mT @ X / X.shape[1]


def row_norms(coef: Array) -> Array:
    """The Euclidean norm along the last axis."""
    return np.sqrt((coef * coef).sum(axis=-1))


def row_sizes(coef: Array) -> Array:
    """Each row's root mean square over the tasks: its norm over sqrt(T)."""
    return row_norms(coef) / np.sqrt(coef.shape[1])


def mixed_error(difference: Array, p: float) -> float:
    """The (2, p) norm over sqrt(T), for 1 <= p <= infinity."""
    sizes = row_sizes(difference)
    largest = sizes.max()
    # Scaling keeps high powers from overflowing.
    return float(largest * np.linalg.norm(sizes / largest, p)) if largest else 0.0


def support_size(coef: Array) -> int:
    """M(b), the number of rows that are not zero."""
    return int(coef.any(axis=1).sum())


def prediction_error(X: Array, difference: Array) -> float:
    """P(v), the sum over tasks of |X_t v_t|^2/(nT)."""
    return float(np.mean(predict(X, difference) ** 2))


def objective(X: Array, y: Array, penalty: float, coef: Array) -> float:
    """The criterion (2.2)."""
    return float(np.mean((predict(X, coef) - y) ** 2) + 2 * penalty * row_norms(coef).sum())


def optimality_residual(score: Array, coef: Array, penalty: float) -> float:
    """The largest distance of a row of `score` from the set that (2.3) or (2.4) allows it."""
    lengths = row_norms(coef)
    directions = coef / np.where(lengths > 0, lengths, 1)[:, None]
    distances = row_norms(score - penalty * directions) - penalty * (lengths == 0)
    return float(max(distances.max(), 0))


def noise_level(penalty: float, T: float) -> float:
    """u = penalty sqrt(T)/2, the unit in which every bound is written."""
    return float(penalty * np.sqrt(T) / 2)
