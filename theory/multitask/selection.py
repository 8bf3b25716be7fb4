"""The paper's other estimators: the plain lasso, the thresholded support and the averaged signs."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theory.arrays import Array, as_array
from theory.estimators import Fit, lasso
from theory.estimators.fit import as_non_negative
from theory.multitask.model import row_sizes


def plain_lasso(X: ArrayLike, y: ArrayLike, penalty: float) -> Fit:
    """Minimise sum_t |X_t b_t - y_t|^2/(nT) + 2 penalty sum_jt |B[j, t]|.

    X is (T, n, M), y is (T, n) and `coef` is B (M, T). The problem splits into one lasso a task.
    """
    X, y = as_array("X", X, 3), as_array("y", y, 2)
    if y.shape != X.shape[:2]:
        raise ValueError(f"y must have shape (T, n) = {X.shape[:2]} to match X, got {y.shape}")
    T = len(X)
    strength = 2 * T * as_non_negative("penalty", penalty)
    fits = [lasso(design, response, strength) for design, response in zip(X, y, strict=True)]
    return Fit(
        np.stack([fit.coef for fit in fits], axis=1),
        sum(fit.gap for fit in fits) / T,
        all(fit.converged for fit in fits),
    )


def thresholded_support(coef: ArrayLike, threshold: float) -> NDArray[np.bool_]:
    """Mark the rows of `coef` (M, T) whose norm over sqrt(T) exceeds `threshold`: (4.3)."""
    return row_sizes(as_array("coef", coef, 2)) > as_non_negative("threshold", threshold)


def averaged_signs(coef: ArrayLike, threshold: float) -> Array:
    """The sign of each row's mean over the tasks, or 0 where it is within `threshold` of zero."""
    means = as_array("coef", coef, 2).mean(axis=1)
    return np.where(np.abs(means) > as_non_negative("threshold", threshold), np.sign(means), 0.0)
