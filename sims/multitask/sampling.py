"""Random multi-task problems, and the penalties that the sweeps compare."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import chdtri, ndtri

from sims.samplers import require_count
from theory.arrays import Array
from theory.estimators import Fit, group_lasso
from theory.multitask import model

LEVEL = 0.05  # the chance that pure noise selects a row at a calibrated penalty
Solver = Callable[[Array, Array, float], Fit]


def calibrated_penalty(n: int, M: int, T: int, noise: float) -> float:
    """The group penalty that Gaussian scores exceed with probability at most `LEVEL`.

    The event of Lemma 3.1 asks for half of that, so the theorems promise nothing here.
    """
    return noise * math.sqrt(chdtri(T, LEVEL / M) / n) / T


def calibrated_lasso_penalty(n: int, M: int, T: int, noise: float) -> float:
    """The same rule for the plain lasso's MT single scores."""
    return -noise * float(ndtri(LEVEL / (2 * M * T))) / (math.sqrt(n) * T)


def random_signs(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Independent fair signs."""
    count = math.prod(shape)
    bits = np.unpackbits(np.frombuffer(rng.bytes(-(-count // 8)), np.uint8), count=count)
    return (2 * bits.view(np.int8) - 1).astype(float).reshape(shape)


def unit_noise(shape: tuple[int, ...], degrees: float, rng: np.random.Generator) -> Array:
    """Student's t scaled to variance 1, which is Gaussian for infinite `degrees` of freedom."""
    if not degrees > 2:
        raise ValueError(f"degrees must exceed 2 for the variance to be finite, got {degrees}")
    if degrees == math.inf:
        return rng.standard_normal(shape)
    return rng.standard_t(degrees, shape) * math.sqrt(1 - 2 / degrees)


def sign_problem(
    n: int, M: int, T: int, s: int, signal: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """A design of fair signs (T, n, M), and a truth (M, T) whose first s rows are +-signal."""
    for name, value, least in (("n", n, 1), ("M", M, 2), ("T", T, 1), ("s", s, 1)):
        require_count(name, value, least)
    if s > M:
        raise ValueError(f"s must be at most M, got s = {s} and M = {M}")
    truth = np.zeros((M, T))
    truth[:s] = signal * random_signs((s, T), rng)
    return random_signs((T, n, M), rng), truth


def mirrored_error(
    X: Array, truth: Array, noise: Array, penalty: float, solver: Solver = group_lasso
) -> float:
    """The prediction error, averaged over the noise and its negative.

    For a symmetric law this keeps the mean and removes most of the variance. An estimate that
    drops a true row is refused: its error would measure the signal, and give a slope of zero.
    """
    errors, signal = [], model.predict(X, truth)
    for mirrored in (noise, -noise):
        estimate = solver(X, signal + mirrored, penalty).solution()
        if (truth.any(axis=1) & ~estimate.any(axis=1)).any():
            raise ValueError("signal is too weak for this penalty: a true row was set to zero")
        errors.append(model.prediction_error(X, estimate - truth))
    return sum(errors) / 2


def design_bytes(n: int, M: int, T: int) -> float:
    """The memory of one replicate: the design, its bits, and at worst a copy in the solver."""
    return 20.0 * n * M * T
