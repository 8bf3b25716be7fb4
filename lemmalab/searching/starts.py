"""What the search climbs on, and where it starts."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.comparison import Readings
from lemmalab.declaring.domain import Layout, Point
from lemmalab.searching.climbing import OFF_LIMITS

RATIO, FLOORED_RATIO, MARGIN = range(3)
"""Measures of how near an instance is to failing, each blind where another sees.

The ratio sees a violation at any scale, but is drawn to the rounding noise near 0/0. The floored
ratio is not, and the margin also serves when the sides have no common sign.
"""

_COMPARED = 2400
"""How many draws are compared with each other."""


class Draws(NamedTuple):
    """Instances that share their sizes and their strategies' values, and could have failed."""

    layout: Layout
    coordinates: Array
    fixed: Mapping[str, Any]
    readings: Readings
    uniform: bool


class Start(NamedTuple):
    point: Point
    measure: int
    height: float = OFF_LIMITS


def heights(readings: Readings, measures: Any, usual: float) -> Array:
    """Score each instance by its measure, where the sides are of size `usual` as a rule.

    A ratio is log(lhs/rhs) where both sides exceed its floor, and their difference below it.
    """
    lhs, rhs, usual = readings["guide_lhs"], readings["guide_rhs"], usual or 1.0
    floor = np.where(measures == RATIO, 1e-300, max(1e-5 * usual, 1e-300))
    left, right, up, down = np.abs(lhs) + floor, np.abs(rhs) + floor, np.sign(lhs), np.sign(rhs)
    ratio = up * np.log(left / right)
    if not (is_plain := (up * down > 0) & np.isfinite(ratio)).all():
        apart = up * (np.log(left) - np.log(floor)) - down * (np.log(right) - np.log(floor))
        ratio = np.where(is_plain, ratio, np.where((up == 0) & (down == 0), OFF_LIMITS, apart))
    score = np.where(measures == MARGIN, np.arcsinh((lhs - rhs) / usual), ratio)
    counts = readings["admitted"] & (readings["violated"] | ~readings["trivial"])
    return np.where(counts, np.fmin(np.fmax(score, OFF_LIMITS), -OFF_LIMITS), OFF_LIMITS)


def starts(draws: list[Draws], usual: float, rng: np.random.Generator) -> Iterator[Start]:
    """Take turns among the draws that top a hill of their own, the best draws, and any draw."""
    readings = np.concatenate([each.readings for each in draws])
    counts = [len(each.readings) for each in draws]
    batch = np.repeat(np.arange(len(draws)), counts)
    row = np.concatenate([np.arange(count) for count in counts])
    generic = _or_all(np.repeat([each.uniform for each in draws], counts))
    # A tight lemma has many draws with equal sides, and they are mostly dead ends.
    unequal = _or_all(~np.isclose(readings["guide_lhs"], readings["guide_rhs"], 1e-9, 0))
    scores = [heights(readings, measure, usual) for measure in range(3)]
    best = [unequal[np.argsort(-score[unequal], kind="stable")] for score in scores]

    def point(index: int) -> Point:
        layout, coordinates, fixed, *_ = draws[batch[index]]
        return Point(layout, coordinates[row[index]], fixed)

    compared = generic[:_COMPARED]
    isolation = _isolation(list(map(point, compared)), np.array(scores)[:, compared])
    peaks = [
        compared[np.lexsort((-s[compared], -far))] for s, far in zip(scores, isolation, strict=True)
    ]
    for turn in itertools.count():
        measure = (FLOORED_RATIO, RATIO, MARGIN, FLOORED_RATIO)[turn % 4]
        pool, rank = (
            (peaks[measure], turn // 9),
            # These ranks grow quickly, since the very best draws tend to share one summit.
            (best[measure], (turn // 3) ** 2 // 2),
            (generic, int(rng.integers(len(generic)))),
        )[turn % 3]
        yield Start(point(pool[rank % len(pool)]), measure)


def _or_all(mask: Any) -> Any:
    return np.flatnonzero(mask) if mask.any() else np.arange(len(mask))


def _isolation(points: list[Point], scores: Array) -> Array:
    """Return each point's distance to any better one, which is large on top of a separate hill.

    There is a row for each row of `scores`.
    """
    isolation = np.zeros(scores.shape)
    groups: dict[Layout, list[int]] = {}
    for index, point in enumerate(points):
        groups.setdefault(point.layout, []).append(index)
    for layout, members in groups.items():
        unit = layout.to_unit(np.array([points[index].coordinates for index in members]))
        unit = unit.astype(np.float32)
        squares = (unit * unit).sum(axis=1)
        for row, score in enumerate(scores):
            order = np.argsort(-score[members], kind="stable")
            ranked, places = unit[order], np.array(members)[order]
            for start in range(0, len(order), 128):
                stop = start + 128
                distances = squares[order[:stop]] - 2 * ranked[start:stop] @ ranked[:stop].T
                distances[:, start:][~np.tri(len(distances), k=-1, dtype=bool)] = np.inf
                isolation[row, places[start:stop]] = distances.min(1) + squares[order[start:stop]]
    return isolation
