"""The Pareto set of quadratic objectives in closed form: stage 2 of the two-stage estimator."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas, lapack

from theory.arrays import Array, as_array, as_weights
from theory.estimators.linear import least_norm, range_of, require_semidefinite, safe_cholesky

# From this many weights on, one eigendecomposition is cheaper than a factorisation for each.
MANY_WEIGHTS = 10


def pareto_set(covariances: ArrayLike, betas: ArrayLike, weights: ArrayLike) -> Array:
    """Minimise sum_k weights[k] (x - betas[k])' covariances[k] (x - betas[k]), for each weight.

    The shapes are (K, d, d), (K, d) and (W, K), and the result is (W, d). Where the minimiser is
    not unique, up to rounding, the one of least norm is returned.
    """
    covariances = as_array("covariances", covariances, 3)
    betas = as_array("betas", betas, 2)
    K, d = betas.shape
    if covariances.shape != (K, d, d):
        raise ValueError(
            f"covariances must be {(K, d, d)} to match betas, got shape {covariances.shape}"
        )
    weights = as_weights(weights, K)
    for k in range(K):
        require_semidefinite(f"covariances[{k}]", covariances[k])
    return pareto_points(covariances, betas, weights)


def pareto_points(covariances: Array, betas: Array, weights: Array) -> Array:
    """Compute `pareto_set` for arguments that are known to be valid."""
    if len(betas) == 2 and len(weights) >= MANY_WEIGHTS:
        return _two_objectives(covariances, betas, weights)
    return np.array([_one_point(covariances, betas, weight) for weight in weights])


def _one_point(covariances: Array, betas: Array, weight: Array) -> Array:
    K, d = betas.shape
    # Solving for the offset from the heaviest objective's minimiser makes the corners exact.
    anchor = betas[weight.argmax()]
    pull = weight @ (covariances @ (betas - anchor)[:, :, None])[:, :, 0]
    return least_norm((weight @ covariances.reshape(K, -1)).reshape(d, d), pull, anchor)


def _two_objectives(covariances: Array, betas: Array, weights: Array) -> Array:
    """Solve for all weights in a basis that makes both covariances diagonal."""
    traces = np.trace(covariances, axis1=1, axis2=2)
    if traces.min() < 1e-290:
        return np.array([_one_point(covariances, betas, weight) for weight in weights])
    first = covariances[0] / traces[0]
    total = first + covariances[1] / traces[1]
    shares, basis = _diagonalise(first, total)
    coordinates = betas @ total @ basis

    scaled = weights * traces
    scaled /= scaled.sum(axis=1, keepdims=True)
    curvatures = scaled[:, :1] * shares + scaled[:, 1:] * (1 - shares)
    # A share has an absolute error, which a small curvature would magnify. Such weights, and the
    # corners, where the null space may grow, are solved one by one.
    delicate = (curvatures.min(axis=1) < 1e-4) | (weights.min(axis=1) == 0)
    mix = scaled[:, :1] * shares / np.maximum(curvatures, 1e-4)
    points = (mix * coordinates[0] + (1 - mix) * coordinates[1]) @ basis.T
    for index in np.flatnonzero(delicate):
        points[index] = _one_point(covariances, betas, weights[index])
    return points


def _diagonalise(first: Array, total: Array) -> tuple[Array, Array]:
    """Return a and V, spanning the range of `total`, with V' total V = I, V' first V = diag(a)."""
    factor = safe_cholesky(total)
    if factor is None:
        values, vectors = range_of(total)
        whitening = vectors / np.sqrt(values)
        shares, rotation = np.linalg.eigh(whitening.T @ first @ whitening)
        return shares, whitening @ rotation
    shares, rotation = np.linalg.eigh(lapack.dsygst(first.T, factor, lower=True)[0], UPLO="L")
    return shares, blas.dtrsm(1.0, factor, rotation, lower=True, trans_a=True)
