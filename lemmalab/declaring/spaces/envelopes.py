"""A smooth convex function through given values and gradients, for a worst case that was solved."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.spaces.function_values import Function


@dataclass(frozen=True, eq=False)
class Envelope:
    """The largest convex function below each heights[k] + curvature |z - tips[k]|^2 / 2.

    Whatever the numbers are, it is convex and its gradient has the Lipschitz constant `curvature`.
    """

    tips: Array
    heights: Array
    curvature: float

    def __call__(self, z: Array) -> tuple[Array, Array]:
        readings = [self._at(each) for each in z.reshape(-1, z.shape[-1])]
        values, gradients = map(np.array, zip(*readings, strict=True))
        return values.reshape(z.shape[:-1])[()], gradients.reshape(z.shape)

    def _at(self, z: Array) -> tuple[float, Array]:
        """Minimise over mixtures of the parabolas, each set of up to d + 1 of them in turn."""
        best: Any = np.inf, z
        for count in range(1, min(len(self.tips), len(z) + 1) + 1):
            for first, *rest in itertools.combinations(range(len(self.tips)), count):
                edges = self.tips[rest] - self.tips[first]
                rises = self.heights[rest] - self.heights[first]
                pull = edges @ (z - self.tips[first]) - rises / self.curvature
                shares = np.linalg.lstsq(edges @ edges.T, pull)[0]
                if shares.min(initial=0) >= 0 and shares.sum() <= 1:
                    away = z - self.tips[first] - shares @ edges
                    value = self.heights[first] + shares @ rises + self.curvature / 2 * away @ away
                    best = min(best, (value, self.curvature * away), key=lambda each: each[0])
        return best[0], best[1]

    def __str__(self) -> str:
        parabolas = [
            f"{height!r} + {self.curvature / 2!r} |z - {tip}|^2"
            for tip, height in zip(self.tips.tolist(), self.heights.tolist(), strict=True)
        ]
        return f"the convex envelope of min({', '.join(parabolas)})"


def through(
    points: Array, gradients: Array, values: Array, modulus: float, smoothness: float
) -> Function:
    """Return a function of the class, which interpolates the readings if any function does.

    Its minimiser is the first point, if the gradient is 0 there and the modulus is not negative.
    """
    z, curvature = points - points[0], max(smoothness - modulus, 1e-12 * smoothness)
    slopes = gradients - modulus * z
    heights = values - modulus / 2 * (z * z).sum(axis=1) - (slopes**2).sum(axis=1) / (2 * curvature)
    tips = z - slopes / curvature
    if not gradients[0].any():
        heights = heights.clip(min=heights[0])
    envelope: Any = Envelope(tips, heights, float(curvature))
    return Function(points[0], 0.0, modulus, (envelope,), np.zeros(z.shape[1]), False)
