"""The space of norms."""

from collections.abc import Sequence

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.spaces.arguments import constructor
from lemmalab.declaring.spaces.function_values import Function, Gauge
from lemmalab.declaring.spaces.space import Box, Indices, Size, Space


@constructor()
def norm(d: Size, *, monotone: bool = False) -> Space:
    """Any norm on vectors of length `d`. If `monotone`, 0 <= x <= y gives x no larger a norm."""

    def box(size: int) -> Box:
        return [(0, 1)] + [(0 if monotone else -1, 1)] * size**2

    def build(x: Array, size: int) -> Function:
        rows = np.vstack([x[1:].reshape(size, size), np.eye(size) / 100])
        return Function(np.zeros(size), 0, 0, (Gauge(rows, 64 ** x[0]),), np.zeros(size), False)

    def drop(x: Array, sizes: Sequence[int], indices: Indices) -> Array:
        kept = np.arange(sizes[0]) != indices[0]
        return np.append(x[0], x[1:].reshape(sizes[0], -1)[kept][:, kept])

    return Space((d,), box, build, drop=drop, entries=lambda size: size**2)
