"""The functions that a lemma receives: piecewise quadratic, with a known minimiser."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lemmalab.declaring.arrays import Array


def _text(numbers: Any) -> str:
    if np.ndim(numbers):
        return f"[{', '.join(map(_text, numbers))}]"
    return f"{numbers + 0.0:.6g}"


@dataclass(frozen=True, eq=False)
class Ridges:
    """The sum of h_k(directions[k] @ z), where h_k(0) = h_k'(0) = 0.

    h_k'' is `curvatures[k, j]` between `knots[k, j]` and the next. The outer knots are infinite.
    """

    directions: Array
    knots: Array
    curvatures: Array

    def profiles(self, t: Array) -> tuple[Array, Array]:
        """Return each h_k(t[..., k]) and its derivative."""
        left, right = self.knots[:, :-1], self.knots[:, 1:]
        start = np.minimum(np.maximum(0, left), right)
        stop = np.minimum(np.maximum(t[..., None], left), right)
        slopes = self.curvatures * (stop - start)
        return (slopes * (t[..., None] - (start + stop) / 2)).sum(axis=-1), slopes.sum(axis=-1)

    def __call__(self, z: Array) -> tuple[Array, Array]:
        values, slopes = self.profiles(z @ self.directions.T)
        return values.sum(axis=-1), slopes @ self.directions

    def __str__(self) -> str:
        terms = []
        for direction, knots, curvatures in zip(
            self.directions, self.knots, self.curvatures, strict=True
        ):
            wide = np.diff(knots) > 0
            ends, curvatures = knots[1:][wide], curvatures[wide]
            changes = np.flatnonzero(np.diff(curvatures))
            pieces = [f"{_text(curvatures[j])} up to {_text(ends[j])}, then " for j in changes]
            terms.append(f"h({_text(direction)}.z; h'' = {''.join(pieces)}{_text(curvatures[-1])})")
        return " + ".join(terms)


@dataclass(frozen=True, eq=False)
class Planes:
    """The largest of slopes[k] @ z - drops[k]. The first plane is zero."""

    slopes: Array
    drops: Array

    def __call__(self, z: Array) -> tuple[Array, Array]:
        heights = z @ self.slopes.T - self.drops
        return heights.max(axis=-1), self.slopes[heights.argmax(axis=-1)]

    def __str__(self) -> str:
        planes = [
            f"{_text(slope)}.z" + f" - {_text(drop)}" * bool(drop)
            for slope, drop in zip(self.slopes, self.drops, strict=True)
            if slope.any()
        ]
        return f"max({', '.join(['0', *dict.fromkeys(planes)])})" if planes else "0"


@dataclass(frozen=True, eq=False)
class Cones:
    """The least of heights[k] + slopes[k] |z - tips[k]|."""

    tips: Array
    heights: Array
    slopes: Array

    def __call__(self, z: Array) -> tuple[Array, Array]:
        values = self.heights + self.slopes * np.linalg.norm(z[..., None, :] - self.tips, axis=-1)
        lowest = values.argmin(axis=-1)
        away = z - self.tips[lowest]
        distance = np.linalg.norm(away, axis=-1, keepdims=True)
        slope = np.asarray(self.slopes[lowest])[..., None]
        return values.min(axis=-1), slope * away / np.where(distance > 0, distance, 1)

    def __str__(self) -> str:
        cones = [
            f"{_text(height)} + {_text(slope)} |z - {_text(tip)}|"
            for tip, height, slope in zip(self.tips, self.heights, self.slopes, strict=True)
        ]
        return f"min({', '.join(dict.fromkeys(cones))})"


@dataclass(frozen=True, eq=False)
class Gauge:
    """The norm of this order of rows @ z."""

    rows: Array
    order: float

    def __call__(self, z: Array) -> tuple[Array, Array]:
        image = z @ self.rows.T
        top = abs(image).max(axis=-1, keepdims=True)
        shares = abs(image) / np.where(top > 0, top, 1)
        length = np.linalg.norm(shares, self.order, axis=-1, keepdims=True)
        slopes = np.sign(image) * (shares / length.clip(1)) ** (self.order - 1)
        return (top * length)[..., 0], slopes @ self.rows

    def __str__(self) -> str:
        return f"the {_text(self.order)}-norm of {_text(self.rows)} z"


Term = Ridges | Planes | Cones | Gauge


@dataclass(frozen=True, eq=False)
class Function:
    """f(x) = offset + modulus |z|^2 / 2 + the terms at z, where z = x - centre.

    It takes a vector, or an array of them along the last axis. A function `of_a_number` acts on
    every entry. The terms are least at z = `lowest`.
    """

    centre: Array
    offset: float
    modulus: float
    terms: tuple[Term, ...]
    lowest: Array
    of_a_number: bool

    def __call__(self, x: ArrayLike) -> Any:
        return self._evaluate(x)[0]

    def gradient(self, x: ArrayLike) -> Any:
        """Return the gradient at `x`. At a kink it is that of one piece, so a subgradient."""
        return self._evaluate(x)[1]

    grad = derivative = gradient

    @property
    def minimiser(self) -> Any:
        """A point where the function is least over the whole space."""
        point = self.centre + self.lowest
        return point[0] if self.of_a_number else point

    minimizer = minimiser

    @property
    def minimum(self) -> Any:
        return self(self.minimiser)

    def _evaluate(self, x: ArrayLike) -> tuple[Any, Any]:
        points = np.asarray(x, float)
        entrywise = self.of_a_number or (points.ndim == 0 and len(self.centre) == 1)
        points = points[..., None] if entrywise else points
        if points.shape[-1:] != self.centre.shape:
            raise ValueError(
                f"this function takes vectors of length {len(self.centre)}, "
                f"got shape {points.shape}"
            )
        z = points - self.centre
        value, gradient = self.modulus / 2 * (z * z).sum(axis=-1), self.modulus * z
        for term in self.terms:
            height, slope = term(z)
            value, gradient = value + height, gradient + slope
        return value + self.offset, gradient[..., 0][()] if entrywise else gradient

    def __repr__(self) -> str:
        parts = [_text(self.offset)] * bool(self.offset)
        parts += [f"{_text(self.modulus / 2)} |z|^2"] * bool(self.modulus)
        text = f"{' + '.join([*parts, *map(str, self.terms)])}, where z = x - {_text(self.centre)}"
        return text + " and h(0) = h'(0) = 0" * any(isinstance(t, Ridges) for t in self.terms)
