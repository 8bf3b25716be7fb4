"""A family of convex functions, such as the objectives of a problem that has several."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.spaces.arguments import constructor
from lemmalab.declaring.spaces.space import Box, Size, Space


@dataclass(frozen=True, eq=False)
class Family:
    """f_k(x) = moduli[k] |z|^2 / 2 + slopes[k] sqrt(1 + |z|^2), where z = x - centres[k]."""

    moduli: Array
    slopes: Array
    centres: Array

    @property
    def smoothness(self) -> Array:
        """For each function, a Lipschitz constant of its gradient."""
        return self.moduli + self.slopes

    def __getitem__(self, member: int) -> "Family":
        return Family(self.moduli[member], self.slopes[member], self.centres[member])

    def __call__(self, x: Array) -> Any:
        """Return the value of each function."""
        squares = ((x - self.centres) ** 2).sum(axis=-1)
        return self.moduli * squares / 2 + self.slopes * np.sqrt(1 + squares)

    def gradient(self, x: Array) -> Array:
        """Return a row for each function."""
        return self._pulls(x)[..., None] * (x - self.centres)

    def _pulls(self, x: Array) -> Array:
        return self.moduli + self.slopes / np.sqrt(1 + ((x - self.centres) ** 2).sum(axis=-1))

    def minimiser(self, weights: Array) -> Array:
        """Minimise the sum with these non-negative weights, by minimising quadratics above it."""
        if np.any(weights < 0):
            raise ValueError(f"the weights of a family must not be negative, got {weights}")
        x = np.zeros(self.centres.shape[1])
        for _ in range(1000):
            if not (pulls := weights * self._pulls(x)).any():
                break
            x, before = pulls @ self.centres / pulls.sum(), x
            if np.abs(x - before).max() < 1e-15:
                break
        return x


@constructor()
def convex_family(count: Size, d: Size) -> Space:
    """`count` differentiable functions on vectors, each strongly convex with a modulus >= 0."""
    return _families(count, d)


@constructor()
def smooth_family(count: Size, d: Size) -> Space:
    """`count` functions on vectors with Lipschitz gradients. Only convex ones are searched."""
    return _families(count, d)


def _families(count: Size, d: Size) -> Space:
    def box(count: int, d: int) -> Box:
        return ([(0, 2)] * 2 + [(-1, 1)] * d) * count

    def build(x: Array, count: int, d: int) -> Family:
        rows = x.reshape(count, d + 2).copy()
        return Family(rows[:, 0], rows[:, 1], rows[:, 2:])

    def drop(x: Array, sizes: Any, indices: Any) -> Array:
        rows, (member, axis) = x.reshape(sizes[0], sizes[1] + 2), indices
        rows = rows if member is None else np.delete(rows, member, 0)
        return (rows if axis is None else np.delete(rows, axis + 2, 1)).ravel()

    return Space((count, d), box, build, drop=drop)
