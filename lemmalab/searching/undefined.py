"""Tells a lemma that is undefined at an isolated place from one that is undefined on a region."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from lemmalab.declaring.domain import Domain, Point
from lemmalab.declaring.plain import plain
from lemmalab.searching.lemma import Lemma


def beside(point: Point, step: float, turn: int = 0) -> Point:
    """Move the real coordinates inwards, by up to this share of their range."""
    layout, centre = point.layout, point.coordinates
    inwards = np.where(centre - layout.low < layout.high - centre, 1, -1) * layout.continuous
    shares = step * np.random.default_rng(turn).uniform(0.3, 1, len(centre))
    return point.moved(centre + shares * inwards * (layout.high - layout.low))


def is_isolated(domain: Domain, point: Point, is_defined: Callable[[Point], bool]) -> bool:
    """Say whether the sides are defined right beside `point`.

    For whole numbers and sizes that counts only at an end of their range.
    """
    if point.layout.continuous.any() and any(is_defined(beside(point, 1e-7, k)) for k in range(3)):
        return True
    return any(is_defined(beside(each, 1e-7)) for each in _from_the_ends(domain, point))


def _from_the_ends(domain: Domain, point: Point) -> Iterator[Point]:
    layout, shown = point.layout, plain(point.inputs())
    unit = layout.to_unit(point.coordinates)

    def moved(index: int, to: float) -> Point:
        target = layout.from_unit(np.full(len(unit), to))
        return point.moved(np.where(np.arange(len(unit)) == index, target, point.coordinates))

    for index in np.flatnonzero(~layout.continuous)[:12].tolist():
        end = round(unit[index])
        if plain(moved(index, end).inputs()) == shown:
            yield from (moved(index, abs(end - step)) for step in (1e-6, 1e-4, 0.01, 0.1, 0.6))
    for size, value in layout.chosen.items():
        if value == size.low < size.high:
            larger = domain.layout(tuple(n + (each is size) for each, n in layout.chosen.items()))
            inside = np.random.default_rng(0).uniform(0.3, 0.9, len(larger.low))
            yield Point(larger, larger.from_unit(inside), point.fixed)


def blows_up(lemma: Lemma, point: Point, entry: int) -> bool:
    """Say whether the excess grows without bound towards a point that divides by zero."""
    near = [lemma.sides(beside(point, step), entry) for step in (1e-3, 1e-6, 1e-9)]
    gaps = [sides[0] - sides[1] if sides else math.nan for sides in near]
    far, middle, close = map(abs, gaps) if lemma.equal else gaps
    return close - middle > (middle - far) / 2 > 0
