"""The Pareto set of quadratic objectives in closed form: stage 2 of the two-stage estimator."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigvalsh_tridiagonal, lapack

from theory.arrays import Array, as_array, as_weights
from theory.estimators.linear import least_norm, range_of, require_semidefinite, safe_cholesky

# From this many weights on, one shared reduction is cheaper than a factorisation for each.
MANY_WEIGHTS = 10
BLOCK = 64  # columns of workspace, without which LAPACK's reductions run unblocked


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
    return _one_by_one(covariances, betas, weights)


def _one_by_one(covariances: Array, betas: Array, weights: Array) -> Array:
    return np.array([one_point(covariances, betas, weight) for weight in weights])


def one_point(covariances: Array, betas: Array, weight: Array) -> Array:
    K, d = betas.shape
    # Solving for the offset from the heaviest objective's minimiser makes the corners exact.
    anchor = betas[weight.argmax()]
    pull = weight @ (covariances @ (betas - anchor)[:, :, None])[:, :, 0]
    return least_norm((weight @ covariances.reshape(K, -1)).reshape(d, d), pull, anchor)


def _two_objectives(covariances: Array, betas: Array, weights: Array) -> Array:
    """Solve for all weights in one basis, where each weight's system is tridiagonal.

    Going on to a diagonal, by an eigendecomposition, would cost more than all those systems.
    """
    traces = np.trace(covariances, axis1=1, axis2=2)
    if traces.min() < 1e-290:
        return _one_by_one(covariances, betas, weights)
    first = covariances[0] / traces[0]
    whitening, whitened = _whiten(first, first + covariances[1] / traces[1])
    size = len(whitened)
    if size == 1:
        return _one_by_one(covariances, betas, weights)
    packed, diagonal, beside, scales, _ = lapack.dsytrd(whitened, lower=True, lwork=BLOCK * size)

    def rotate(columns: Array, transposed: str) -> Array:
        work = BLOCK * (columns.shape[1] + BLOCK + 1)
        rest = lapack.dormqr("L", transposed, packed[1:, :-1], scales, columns[1:], work)[0]
        return np.vstack([columns[:1], rest])

    scaled = weights * traces
    scaled /= scaled.sum(axis=1, keepdims=True)
    # Bisection for the two ends alone would be quicker, but fails on clustered eigenvalues.
    ends = eigvalsh_tridiagonal(diagonal, beside, lapack_driver="sterf")[[0, -1]]
    curvatures = scaled @ [ends, 1 - ends]
    # Those eigenvalues have an absolute error, which a small curvature would magnify. Such weights,
    # and the corners, where the null space may grow, are solved one by one.
    delicate = (curvatures.min(axis=1) < 1e-4) | (weights.min(axis=1) == 0)
    pulls = (covariances @ betas[:, :, None])[:, :, 0] / traces[:, None]
    solutions = scaled @ rotate((pulls @ whitening).T, "T").T
    for index in np.flatnonzero(~delicate):
        tilt, level = scaled[index, 0] - scaled[index, 1], scaled[index, 1]
        solutions[index] = lapack.dptsv(level + tilt * diagonal, tilt * beside, solutions[index])[2]
    points = rotate(solutions.T, "N").T @ whitening.T
    for index in np.flatnonzero(delicate):
        points[index] = one_point(covariances, betas, weights[index])
    return points


def _whiten(first: Array, total: Array) -> tuple[Array, Array]:
    """Return V, spanning the range of `total` with V' total V = I, and V' first V's lower half."""
    factor = safe_cholesky(total)
    if factor is None:
        values, vectors = range_of(total)
        whitening = vectors / np.sqrt(values)
        return whitening, whitening.T @ first @ whitening
    return lapack.dtrtri(factor, lower=True)[0].T, lapack.dsygst(first.T, factor, lower=True)[0]
