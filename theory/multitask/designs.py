"""Explicit designs that meet the paper's assumptions. Every column has squared length n."""

from numbers import Integral

import numpy as np
from flint import fmpz_poly, fq_default_ctx
from numpy.typing import ArrayLike
from scipy.linalg import hadamard

from theory.arrays import Array, as_array


def orthogonal_design(n: int, M: int) -> Array:
    """(n, M) signs with orthogonal columns, for n a power of two and M <= n."""
    if not _is_power_of_two(n):
        raise ValueError(f"n must be a power of two, got {n}")
    _require_count("M", M, n)
    return hadamard(n, dtype=float)[:, :M].copy()


def simplex_design(n: int) -> Array:
    """(n, n + 1) signs whose columns all have correlation -1/n, for n + 1 a power of two."""
    if not _is_power_of_two(n + 1) or n < 1:
        raise ValueError(f"n must be positive and one less than a power of two, got {n}")
    return hadamard(n + 1, dtype=float)[1:]


def kerdock_design(n: int, M: int) -> Array:
    """(n, M) signs whose correlations are 0 or +-1/sqrt(n), for n a power of four and M <= n^2/2.

    Each block of n columns is a Hadamard matrix with its rows' signs flipped by one quadratic form
    of the Kerdock set. Rows are indexed by a bit e and an element x of the field of order n/2.
    """
    if not _is_power_of_two(n) or n < 4 or int(n).bit_length() % 2 == 0:
        raise ValueError(f"n must be a power of four, at least 4, got {n}")
    _require_count("M", M, n * n // 2)
    degree = int(n).bit_length() - 2
    field = fq_default_ctx(2, degree)
    elements = [field(fmpz_poly([x >> bit & 1 for bit in range(degree)])) for x in range(n // 2)]
    powers = [2**i + 1 for i in range(1, (degree + 1) // 2)]
    basis, blocks = hadamard(n, dtype=float), []
    for a in elements[: -(-M // n)]:
        products = [a * x for x in elements]
        linear = np.array([int(z.trace()) for z in products])
        quadratic = np.array([sum(int((z**k).trace()) for k in powers) for z in products])
        blocks.append((-1.0) ** np.concatenate([quadratic, quadratic + linear])[:, None] * basis)
    return np.hstack(blocks)[:, :M]


def design_with_gram(gram: Array) -> Array:
    """A square design X with X'X/n equal to the positive definite `gram`."""
    return np.sqrt(len(gram)) * np.linalg.cholesky(gram).T


def for_tasks(design: ArrayLike, T: int, rng: np.random.Generator) -> Array:
    """(T, n, M): one copy of `design` a task, with its columns shuffled and their signs flipped.

    The tasks then differ, while coherence and eigenvalues stay as they were.
    """
    matrix = as_array("design", design, 2)
    _require_count("T", T, np.inf)
    M = matrix.shape[1]
    tasks = [matrix.take(rng.permutation(M), 1) * rng.choice([-1.0, 1.0], M) for _ in range(T)]
    return np.ascontiguousarray(tasks)


def _is_power_of_two(n: int) -> bool:
    return isinstance(n, Integral) and n > 0 and n & (n - 1) == 0


def _require_count(name: str, value: int, most: float) -> None:
    if not isinstance(value, Integral) or not 1 <= value <= most:
        raise ValueError(f"{name} must be a whole number from 1 to {most}, got {value}")
