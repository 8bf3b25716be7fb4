"""Roots and stationary points to some sixty digits, by differences in ball arithmetic.

A violation by 1e-25 at a smooth summit lies within 1e-12 of it, and floats stall at 1e-8.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from flint import arb, arb_mat

BITS = 320
STEP = arb(2) ** -100
ROUNDS = 8

Position = list[arb]
Function = Callable[[Position], arb | None]


class Bounds(NamedTuple):
    """An end that is None is infinite."""

    low: arb | None
    high: arb | None

    def admits(self, x: arb) -> bool:
        return self.clip(x) is x

    def clip(self, x: arb) -> arb:
        if self.low is not None and x < self.low:
            return self.low
        return self.high if self.high is not None and x > self.high else x

    def scale(self, x: arb) -> arb:
        """Return a power of ten of the size of `x`, or of the range if that is small."""
        width = 1 if self.low is None or self.high is None else float(self.high - self.low)
        size = max(abs(float(x)), min(width, 1), 1e-300)
        return arb(10) ** int(f"{min(size, 1e300):e}".partition("e")[2])

    def grid(self, x: arb) -> list[arb]:
        if self.low is not None and self.high is not None:
            inner = [(self.low + (self.high - self.low) * k / 8).mid() for k in range(1, 8)]
            return [self.low, *inner, self.high]
        steps = [sign * size for sign in (1, -1) for size in (0.5, 2, 10, 1e3, 1e6, 1e12)]
        return sorted((self.clip((x + step).mid()) for step in (0, *steps)), key=float)


def roots(function: Function, point: Position, k: int, bounds: Bounds) -> Iterator[arb]:
    """Yield values of coordinate k at which the function is zero or changes its sign."""

    def along(x: arb) -> arb | None:
        return function([*point[:k], x, *point[k + 1 :]])

    values = [
        (x, y) for x in bounds.grid(point[k]) if (y := along(x)) is not None and y.is_finite()
    ]
    for (a, at_a), (b, at_b) in itertools.pairwise(values):
        if at_a * at_b < 0:
            yield _between(along, a, at_a, b, at_b)
    yield from [x for x, y in values if y.contains(0)][:1]


def _between(along: Callable[[arb], arb | None], a: arb, at_a: arb, b: arb, at_b: arb) -> arb:
    """The Illinois method: a secant that keeps the root between its ends."""
    for _ in range(60):
        x = (b - at_b.mid() * (b - a) / (at_b - at_a).mid()).mid()
        value = along(x)
        if value is None or not (value > 0 or value < 0) or abs(x - b) < 1e-70 * abs(x):
            return x
        a, at_a = (b, at_b) if value * at_b < 0 else (a, at_a / 2)
        b, at_b = x, value
    return b


def stationary(
    function: Function,
    point: Position,
    free: Sequence[int],
    bounds: Sequence[Bounds],
    *,
    upwards: bool,
) -> Iterator[Position]:
    """Yield Newton's iterates towards a stationary point; only higher ones if `upwards`."""
    for _ in range(ROUNDS):
        if (value := function(point)) is None or not value.is_finite():
            return
        steps = {k: (STEP * bounds[k].scale(point[k])).mid() for k in free}
        moving, slopes, curvature = _derivatives(function, point, value, steps, bounds, upwards)
        if not moving:
            return
        # The first shift only guards against a singular matrix, and the second tames a ridge.
        largest = max(abs(each).mid() for each in curvature.entries())
        shifts = [largest * 1e-40, max(abs(each).mid() for each in slopes.entries()) * STEP]
        unit = arb_mat([[int(i == j) for j in moving] for i in moving])
        tried = []
        # At a summit as flat as that of -x^4, Newton's step is a third of the way.
        for shift, factor in [(shifts[0], 1), (shifts[1], 1), (shifts[0], 3)][: 1 + 2 * upwards]:
            move = (unit * shift - curvature).mid().solve(slopes, nonstop=True).entries()
            if all(map(arb.is_finite, move)):
                tried.append(list(point))
                for k, length in zip(moving, move, strict=True):
                    tried[-1][k] = bounds[k].clip((point[k] + factor * length * steps[k]).mid())
        if upwards:
            heights = [(function(each), each) for each in tried]
            rising = [(h, each) for h, each in heights if h is not None and h > value]
            tried = [each for _, each in sorted(rising, key=lambda pair: -pair[0].mid())]
        if not tried or all(abs(tried[0][k] - point[k]) < steps[k] * 1e-20 for k in moving):
            return
        yield (point := tried[0])


def _derivatives(
    function: Function,
    point: Position,
    value: arb,
    steps: dict[int, arb],
    bounds: Sequence[Bounds],
    upwards: bool,
) -> tuple[list[int], arb_mat, arb_mat]:
    """Return the coordinates that can move, and the differences along them, in units of `steps`."""

    def shifted(*moves: tuple[int, int]) -> arb:
        moved = list(point)
        for k, sign in moves:
            moved[k] = moved[k] + sign * steps[k]
        found = function(moved)
        return arb.nan() if found is None else found

    sides = {k: (shifted((k, 1)), shifted((k, -1))) for k in steps}
    moving = [
        k
        for k, (above, below) in sides.items()
        if (above > below or above < below)
        and not (
            upwards and not bounds[k].admits(point[k] + steps[k] * (1 if above > below else -1))
        )
    ]
    curvature = arb_mat(len(moving), len(moving))
    for (i, k), (j, other) in itertools.combinations_with_replacement(enumerate(moving), 2):
        if i == j:
            curvature[i, i] = sum(sides[k]) - 2 * value
        else:
            mixed = shifted((k, 1), (other, 1)) - sides[k][0] - sides[other][0] + value
            curvature[i, j] = curvature[j, i] = mixed
    if not all(map(arb.is_finite, curvature.entries())):
        moving = []
    slopes = [((sides[k][0] - sides[k][1]) / 2).mid() for k in moving]
    return moving, arb_mat(len(moving), 1, slopes), curvature
