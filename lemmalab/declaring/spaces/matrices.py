"""Spaces of matrices.

Rotations are Cayley transforms of skew matrices with a zero diagonal and entries in [-1, 1]. These
give every orthogonal matrix up to the signs of its columns, and in the complex case every unitary
one up to their phases: take the diagonal D of signs or phases that maximises |det(I + QD)|.
"""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.spaces.arguments import constructor
from lemmalab.declaring.spaces.ranges import Open, Range, inside
from lemmalab.declaring.spaces.space import Box, Indices, Size, Space
from lemmalab.declaring.spaces.vectors import drop_entries, entrywise


@constructor(low=-1, high=1)
def matrix(rows: Size, columns: Size, low: float, high: float, *, open: Open = None) -> Space:
    """A matrix with entries in [low, high]."""
    return entrywise((rows, columns), *inside(low, high, open))


@constructor(low=-1, high=1)
def complex_matrix(rows: Size, columns: Size, low: float = -1, high: float = 1) -> Space:
    """A complex matrix whose real and imaginary parts have entries in [low, high]."""
    return entrywise((rows, columns), low, high, parts=2)


@constructor(low=0, high=1)
def covariance(d: Size, low: float, high: float) -> Space:
    """A symmetric matrix with eigenvalues in [low, high]."""
    return _with_spectrum(d, Range(low, high), parts=1)


@constructor(low=0, high=1)
def symmetric(d: Size, low: float, high: float) -> Space:
    """The same as `covariance`, under a name that suits negative eigenvalues."""
    space = _with_spectrum(d, Range(low, high), parts=1)
    return replace(space, name="covariance", arguments={"d": d, "low": low, "high": high})


@constructor(low=0, high=1)
def hermitian(d: Size, low: float, high: float) -> Space:
    """A complex Hermitian matrix with eigenvalues in [low, high]."""
    return _with_spectrum(d, Range(low, high), parts=2)


@constructor()
def orthogonal(d: Size) -> Space:
    """A real matrix with orthonormal columns. Its determinant is 1 or -1."""

    def build(x: Array, d: int) -> Any:
        return rotation(x[..., d:], d) * np.where(x[..., None, :d] < 0, -1, 1)

    return _rotated(d, (-1, 1), build, parts=1)


@constructor()
def unitary(d: Size) -> Space:
    """A complex matrix with orthonormal columns."""

    def build(x: Array, d: int) -> Any:
        return rotation(x[..., d:], d, parts=2) * np.exp(1j * np.pi * x[..., None, :d])

    return _rotated(d, (-1, 1), build, parts=2)


@functools.cache
def _upper_triangle(d: int) -> tuple[Any, ...]:
    return np.triu_indices(d, 1)


def rotation(x: Array, d: int, parts: int = 1) -> Any:
    """Return the Cayley transform of the skew matrix whose upper triangle is `x`."""
    upper: Any = x
    if parts == 2:
        upper = x[..., : x.shape[-1] // 2] + 1j * x[..., x.shape[-1] // 2 :]
    skew, unit = np.zeros((*x.shape[:-1], d, d), upper.dtype), np.eye(d)
    skew[(..., *_upper_triangle(d))] = upper
    return 2 * np.linalg.inv(unit + skew - _adjoint(skew)) - unit


def _adjoint(matrices: Any) -> Any:
    return matrices.conj().swapaxes(-1, -2)


def _rotated(d: Size, ends: tuple[float, float], build: Any, parts: int, **more: Any) -> Space:
    """A space with one coordinate between `ends` for each column, then those of a rotation."""

    def box(d: int) -> Box:
        return [ends] * d + [(-1, 1)] * (parts * d * (d - 1) // 2)

    def drop(x: Array, sizes: Sequence[int], indices: Indices) -> Array:
        [d], [index] = sizes, indices
        rows, columns = _upper_triangle(d)
        kept = np.tile((rows != index) & (columns != index), parts)
        return np.r_[drop_entries(x[:d], sizes, indices), x[d:][kept]]

    return Space((d,), box, build, batch=build, entries=lambda d: d * d, **{"drop": drop, **more})


def _with_spectrum(d: Size, spectrum: Range, parts: int) -> Space:
    def build(x: Array, d: int) -> Any:
        vectors = rotation(x[..., d:], d, parts)
        half = (vectors * (spectrum(x[..., None, :d]) / 2)) @ _adjoint(vectors)
        return half + _adjoint(half)

    def submatrix(x: Array, sizes: Sequence[int], indices: Indices) -> Array:
        # Its eigenvalues interlace those of the whole, so they stay in the range.
        [d], [index] = sizes, indices
        smaller = drop_entries(build(x, d), (d, d), (index, index)).reshape(d - 1, d - 1)
        coordinates = covariance_coordinates(smaller)
        return np.r_[spectrum.coordinate(coordinates[: d - 1]), coordinates[d - 1 :]]

    exact = {"drop": submatrix} if parts == 1 else {}
    return _rotated(d, spectrum.box, build, parts, searched=spectrum.searched, **exact)


def covariance_coordinates(symmetric_matrix: Array) -> Array:
    """Return the eigenvalues, and then the coordinates of a rotation onto the eigenvectors."""
    values, vectors = np.linalg.eigh(symmetric_matrix)
    d = len(values)
    # Elimination on Q + D, with each sign of D chosen so that its pivot is at least 1 in size.
    signs, rest = np.ones(d), vectors.copy()
    for k in range(d):
        signs[k] = -1 if rest[k, k] < 0 else 1
        rest -= np.outer(rest[:, k], rest[k]) / (rest[k, k] + signs[k])
    while True:
        skew = 2 * np.linalg.inv(np.eye(d) + vectors * signs) - np.eye(d)
        row, column = divmod(int(np.abs(skew).argmax()), d)
        if abs(skew[row, column]) <= 1 + 1e-9:
            return np.r_[values, skew[_upper_triangle(d)].clip(-1, 1)]
        signs[[row, column]] *= -1  # multiplies det(I + QD) by the entry's square, so this ends
