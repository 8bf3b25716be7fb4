"""Examples 1 and 3: K squared-loss regressions, and the constants that D.7 gives them.

Objective k is (x - beta_k)' Sigma_k (x - beta_k) + noise^2. In Example 1, Sigma_k is the second
moment of the covariates. In Example 3 it is X_k'X_k/n, and the constant noise^2 is left out.

Shapes: `covariances` (K, d, d), symmetric, and `betas` (K, d). `b` and `B` are the paper's: the
true covariances have their eigenvalues in [b^2, B^2].
"""

import numpy as np

from theory.arrays import Array

# A spectrum that is constructed to touch a limit may cross it by this much, relatively.
ROUNDING = 1e-10


def objectives(points: Array, covariances: Array, betas: Array, noise: float = 0.0) -> Array:
    """The K prediction risks at each point: (..., d) -> (..., K)."""
    offsets = points[..., None, :] - betas
    images = (covariances @ offsets[..., None])[..., 0]
    return np.sum(offsets * images, axis=-1) + noise**2


def gradients(points: Array, covariances: Array, betas: Array) -> Array:
    """The gradients of the K risks at each point: (..., d) -> (..., K, d)."""
    offsets = points[..., None, :] - betas
    return 2 * (covariances @ offsets[..., None])[..., 0]


def smoothness(covariances: Array) -> Array:
    """The least smoothness constant of each risk, (K,)."""
    return 2 * np.linalg.eigvalsh(covariances)[..., -1]


def convexity(b: float) -> float:
    """D.7's strong-convexity constant on the enlarged parameter set. Twice this is valid too."""
    return b**2 / 2


def zeta(point: Array, B: float) -> float:
    """D.7's Lipschitz constant of the gradient at `point`, as a function of (beta, Sigma)."""
    return 2 * max(float(np.linalg.norm(point)) + 2, 2 * B**2)


def parameter_norm(betas: Array, covariances: Array) -> Array:
    """D.7's norm on each of the K parameters: Euclidean for beta plus spectral for Sigma."""
    spectral = np.abs(np.linalg.eigvalsh(covariances)).max(axis=-1)
    return np.linalg.norm(betas, axis=-1) + spectral


def has_spectrum_in(covariances: Array, low: float, high: float) -> bool:
    """Whether every matrix is symmetric, with all its eigenvalues in [low, high]."""
    allowance = ROUNDING * high
    if np.abs(covariances - np.swapaxes(covariances, -1, -2)).max() > allowance:
        return False
    spectrum = np.linalg.eigvalsh(covariances)
    return bool(spectrum.min() >= low - allowance and spectrum.max() <= high + allowance)


def in_design_class(design: Array, gamma: float) -> bool:
    """Whether an (n, d) design is in Example 3's class: I/gamma <= X'X/n <= gamma I."""
    return has_spectrum_in(design.T @ design / len(design), 1 / gamma, gamma)


def design_for(covariance: Array, n: int) -> Array:
    """An (n, d) design with X'X/n = `covariance`: its scaled square root above rows of zeros."""
    d = len(covariance)
    if n < d:
        raise ValueError(f"n must be at least the dimension ({d}), got {n}")
    spectrum, basis = np.linalg.eigh(covariance)
    if spectrum[0] <= 0:
        raise ValueError("covariance must be positive definite")
    return np.vstack([(basis * np.sqrt(n * spectrum)) @ basis.T, np.zeros((n - d, d))])
