"""Scalarisations (Definition 2) and the excess scalarised loss (eq. 7).

A scalarisation maps `weights` (..., K) and objective `values` (..., K) to one number for each
row; the leading axes broadcast.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import Array, as_array, as_weights

Scalarisation = Callable[[ArrayLike, ArrayLike], Array]


def linear(weights: ArrayLike, values: ArrayLike) -> Array:
    """The weighted sum of the objectives."""
    return _weighted(weights, values).sum(axis=-1)


def chebyshev(weights: ArrayLike, values: ArrayLike) -> Array:
    """The largest weighted objective."""
    return _weighted(weights, values).max(axis=-1)


def norm_scalarisation(norm: float | Callable[[Array], float]) -> Scalarisation:
    """The norm of the weighted objectives. `norm` is p >= 1 for l_p, or a function of a vector."""
    if not callable(norm) and not norm >= 1:
        raise ValueError(f"norm must be a function or an order of at least 1, got {norm}")

    def scalarisation(weights: ArrayLike, values: ArrayLike) -> Array:
        weighted = _weighted(weights, values)
        if callable(norm):
            return np.apply_along_axis(norm, -1, weighted)[()]
        return np.linalg.norm(weighted, ord=norm, axis=-1)

    return scalarisation


def excess_loss(
    weights: ArrayLike,
    values: ArrayLike,
    optimal_values: ArrayLike,
    scalarisation: Scalarisation = linear,
) -> Array:
    """How far an estimate's scalarised objective lies above the least possible.

    `values` are the true objectives at the estimate, and `optimal_values` those at the minimiser
    of the same scalarisation with the same weights.
    """
    return scalarisation(weights, values) - scalarisation(weights, optimal_values)


def _weighted(weights: ArrayLike, values: ArrayLike) -> Array:
    values = as_array("values", values, _axes(values))
    weights = as_weights(weights, values.shape[-1], _axes(weights))
    try:
        return weights * values
    except ValueError as error:
        raise ValueError(
            f"weights of shape {weights.shape} do not match values of shape {values.shape}"
        ) from error


def _axes(rows: ArrayLike) -> int:
    """The number of axes, at least one. Ragged input passes, for `as_array` to refuse by name."""
    return max(rows.ndim if isinstance(rows, np.ndarray) else np.array(rows, object).ndim, 1)
