"""Spaces of vectors."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.spaces.arguments import (
    Reference,
    constructor,
    is_reference,
    require_magnitude,
    require_size,
)
from lemmalab.declaring.spaces.ranges import Open, Range, inside
from lemmalab.declaring.spaces.space import Box, Dimension, Indices, Size, Space


def drop_entries(x: Array, sizes: Sequence[int], indices: Indices) -> Array:
    """Drop slices from coordinates that are laid out as one or more arrays of shape `sizes`."""
    arrays = x.reshape(-1, *sizes)
    for axis, index in enumerate(indices, start=1):
        arrays = arrays if index is None else np.delete(arrays, index, axis)
    return arrays.ravel()


def entrywise(sizes: tuple[Size, ...], low: float, high: float, *, parts: int = 1) -> Space:
    """Arrays with entries in [low, high]. With two parts, real and imaginary, they are complex."""
    line = Range(low, high)

    def build(x: Array, *shape: int) -> Any:
        values = line(x.copy())
        if parts == 2:
            real, imaginary = np.split(values, 2, axis=-1)
            values = real + 1j * imaginary
        return values.reshape(x.shape[:-1] + shape)

    return Space(
        sizes,
        lambda *shape: [line.box] * (parts * math.prod(shape)),
        build,
        batch=build,
        drop=drop_entries,
        searched=line.searched,
    )


@constructor(low=-1, high=1)
def vector(d: Size, low: float, high: float, *, open: Open = None) -> Space:
    """A vector of `d` entries in [low, high]."""
    return entrywise((d,), *inside(low, high, open))


@constructor(low=-1, high=1)
def complex_vector(d: Size, low: float = -1, high: float = 1) -> Space:
    """A complex vector whose real and imaginary parts have entries in [low, high]."""
    return entrywise((d,), low, high, parts=2)


def direction(x: Array) -> Array:
    """Scale the last axis to norm 1. A vector whose square underflows becomes the first axis."""
    if x.ndim == 1 and (square := x @ x) > 1e-290:  # the common case, kept cheap
        return x / math.sqrt(square)
    squares = np.einsum("...i,...i", x, x)[..., None]
    is_zero = squares <= 1e-290
    return np.where(is_zero, np.eye(1, x.shape[-1])[0], x / np.sqrt(np.where(is_zero, 1, squares)))


@constructor()
def sphere(d: Size) -> Space:
    """A vector of Euclidean norm 1."""

    def build(x: Array, d: int) -> Array:
        return direction(x)

    return Space((d,), lambda d: [(-1, 1)] * d, build, batch=build, drop=drop_entries)


def _lengths(radius: float) -> Range:
    require_magnitude("radius", radius, finite=False)
    return Range(0, radius)


def _in_ball(x: Array, lengths: Range) -> Array:
    return lengths(x[..., :1]) * direction(x[..., 1:])


def _ball_coordinates(value: Array, lengths: Range) -> Array:
    largest = np.abs(value).max()
    return np.r_[lengths.coordinate(np.linalg.norm(value)), value / (largest or 1)]


@constructor(radius=1)
def ball(d: Size, radius: float = 1) -> Space:
    """A vector of Euclidean norm at most `radius`."""
    lengths = _lengths(radius)

    def build(x: Array, d: int) -> Array:
        return _in_ball(x, lengths)

    def drop(x: Array, sizes: Sequence[int], indices: Indices) -> Array:
        return _ball_coordinates(drop_entries(build(x, *sizes), sizes, indices), lengths)

    def box(d: int) -> Box:
        return [lengths.box] + [(-1, 1)] * d

    return Space((d,), box, build, batch=build, drop=drop, searched=lengths.searched)


@constructor()
def simplex(k: Size) -> Space:
    """`k` non-negative weights that sum to 1."""

    def build(x: Array, k: int) -> Array:
        total = x.sum()
        return x / total if total > 0 else np.full(k, 1 / k)

    def batch(x: Array, k: int) -> Array:
        weights = np.where(x.any(axis=-1, keepdims=True), x, 1)
        return weights / weights.sum(axis=-1, keepdims=True)

    return Space((k,), lambda k: [(0, 1)] * k, build, batch=batch, drop=drop_entries)


@constructor()
def sparse(d: Size, s: Size | Reference, radius: float = 1) -> Space:
    """A vector of norm at most `radius` with at most `s` non-zero entries."""
    if isinstance(s, Dimension) or not is_reference(s):
        require_size("s", s)
        space = _sparse_up_to.__wrapped__(d, math.inf, radius, s)  # type: ignore[attr-defined]
    else:
        space = _sparse_up_to.__wrapped__(d, s, radius, d)  # type: ignore[attr-defined]
    return replace(space, name="")


@constructor(s=1, radius=1)
def _sparse_up_to(d: Size, s: float, radius: float, slots: Size) -> Space:
    """Coordinates for `slots` non-zero entries, of which the first `s` are used."""
    require_magnitude("s", s, finite=False)
    lengths = _lengths(radius)

    def box(d: int, slots: int) -> Box:
        places = [(0, d - 1 - taken) for taken in range(min(slots, d))]
        return [*places, lengths.box] + [(-1, 1)] * len(places)

    def build(x: Array, d: int, slots: int) -> Array:
        slots, value = min(slots, d), np.zeros(d)
        if used := int(min(s, slots)):
            value[_support(x[:used])] = _in_ball(x[slots : slots + 1 + used], lengths)
        return value

    def drop(x: Array, sizes: Sequence[int], indices: Indices) -> Array:
        (d, slots), (index, slot) = sizes, indices
        count, left = min(d, slots), min(d - (index is not None), slots - (slot is not None))
        support, entries = np.array(_support(x[:count])), _in_ball(x[count:], lengths)
        if left < count:
            gone = index if index in support else support[min(slot or 0, count - 1)]
            support, entries = support[support != gone], entries[support != gone]
        if index is not None:
            # A slot that held the dropped entry moves to a free position, and holds zero there.
            free = np.setdiff1d(np.arange(min(d, count + 1)), support)[:1].sum()
            entries = entries * (support != index)
            support = np.where(support == index, free, support)
            support -= support > index
        places = [place - (support[:k] < place).sum() for k, place in enumerate(support)]
        return np.r_[places, _ball_coordinates(entries, lengths)]

    return Space(
        (d, slots), box, build, drop=drop, entries=lambda d, slots: d, searched=lengths.searched
    )


def _support(places: Array) -> list[int]:
    """Read each place as an index among the positions that are still free."""
    support: list[int] = []
    taken: list[int] = []
    for place in np.rint(places).astype(int).tolist():
        before = bisect.bisect_right(range(len(taken)), place, key=lambda k: taken[k] - k)
        taken.insert(before, place + before)
        support.append(place + before)
    return support
