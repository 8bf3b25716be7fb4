"""Dense linear algebra that the estimators share, with singular cases resolved by least norm."""

from typing import Any

import numpy as np
from scipy.linalg import lapack

from theory.arrays import Array
from theory.estimators.fit import Fit

EPSILON = 2.0**-52
# Relative asymmetry or negative curvature that is put down to rounding.
ROUNDING = 1e-10


def require_semidefinite(name: str, matrix: Array) -> None:
    """Raise `ValueError` unless the finite square `matrix` is symmetric positive semidefinite."""
    allowance = ROUNDING * abs(matrix.trace()) + 1e-300
    work = np.subtract(matrix, matrix.T, order="C")
    if work.max() > allowance:
        raise ValueError(f"{name} must be symmetric")
    work[:] = matrix
    work.reshape(-1)[:: len(matrix) + 1] += allowance
    if lapack.dpotrf(work.T, lower=True, overwrite_a=True, clean=False)[1] != 0:
        raise ValueError(f"{name} must be positive semidefinite, but has a negative eigenvalue")


def safe_cholesky(matrix: Array) -> Array | None:
    """Return the lower Cholesky factor, or None if `matrix` may be singular up to rounding.

    Rounding often lets a singular matrix be factorised, so the condition number decides. It is
    taken at unit diagonal, where the units of the columns play no part.
    """
    factor, failed = lapack.dpotrf(matrix.T, lower=True)
    if failed:
        return None
    unit = factor / np.sqrt(matrix.diagonal())[:, None]
    reciprocal = lapack.dpocon(unit, len(matrix), uplo="L")[0]
    return factor if reciprocal > 8 * EPSILON else None


def range_of(matrix: Array) -> tuple[Array, Array]:
    """Return the eigenvalues of a semidefinite matrix that exceed rounding, and their vectors."""
    values, vectors = np.linalg.eigh(matrix)
    kept = values > max(4 * len(matrix) * EPSILON * values[-1], 1e-307)
    return values[kept], vectors[:, kept]


def least_norm(matrix: Array, vector: Array, anchor: Array | None = None) -> Array:
    """Return the least-norm x with matrix @ (x - anchor) = vector, for a semidefinite matrix."""
    if anchor is None:
        anchor = np.zeros(len(vector))
    factor = safe_cholesky(matrix)
    if factor is not None:
        return anchor + lapack.dpotrs(factor, vector, lower=True)[0]
    values, vectors = range_of(matrix)
    return vectors @ (anchor @ vectors + vector @ vectors / values)


def least_squares(X: Array, y: Array, tolerance: float) -> Fit:
    """Minimise |Xb - y|^2/n with least norm. The gap is the part of the residual in X's range."""
    units = np.abs(X).max(axis=0)
    units[units == 0] = 1.0
    scaled = X / units
    solution, _, rank, _ = np.linalg.lstsq(scaled, y)
    # Rescaling protects short columns from the rank cut-off, but changes which norm is least.
    coef: Any = solution / units if rank == X.shape[1] else np.linalg.lstsq(X, y)[0]
    missed = scaled @ np.linalg.lstsq(scaled, y - X @ coef)[0]
    gap = float(missed @ missed) / len(y)
    return Fit(coef, gap, bool(gap <= tolerance * (y @ y) / len(y)))
