"""A trial that reads one normal has the law of that one draw, so its tails can be computed."""

from typing import NamedTuple

import numpy as np
import scipy

from lemmalab.declaring.arrays import Array
from lemmalab.sampling.rare.trials import Score

_OUTER = np.arange(9.5, 37)
_GRID = np.r_[-_OUTER[::-1], np.linspace(-9, 9, 289), _OUTER]
_MOST_EDGES = 32


class Scan(NamedTuple):
    """ends: a row for each interval of normals on which the event happens.

    scores: on a grid, whose cells have the chances `masses`.
    """

    ends: Array
    scores: Array
    masses: Array

    @property
    def chance(self) -> float:
        return float(mass(*self.ends.T).sum())

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Draw normals, given that they lie in the intervals."""
        masses = mass(*self.ends.T)
        low, high = self.ends[rng.choice(len(masses), count, p=masses / masses.sum())].T
        sign = np.where(low > 0, -1, 1)
        first, last = scipy.special.ndtr(sign * low), scipy.special.ndtr(sign * high)
        return (sign * scipy.special.ndtri(first + rng.random(count) * (last - first)))[:, None]


def mass(low: Array, high: Array) -> Array:
    upper = scipy.special.ndtr(-low) - scipy.special.ndtr(-high)
    return np.where(low > 0, upper, scipy.special.ndtr(high) - scipy.special.ndtr(low))


def _cells(grid: Array) -> Array:
    edges = np.r_[-np.inf, (grid[1:] + grid[:-1]) / 2, np.inf]
    return mass(edges[:-1], edges[1:])


def scan(score: Score, halvings: int) -> Scan | None:
    """Return None if the event is scattered, or may hide at a peak between points of the grid."""
    scores = score(_GRID[:, None])
    hits = scores == np.inf
    changes = np.flatnonzero(hits[1:] != hits[:-1])
    levels = scores[np.r_[True, scores[1:] != scores[:-1]]]
    peaks = (levels[1:-1] > levels[:-2]) & (levels[1:-1] > levels[2:]) & (levels[1:-1] < np.inf)
    if len(changes) > _MOST_EDGES or peaks.any():
        return None
    low, high = _GRID[changes], _GRID[changes + 1]
    for _ in range(halvings if len(changes) else 0):
        middle = (low + high) / 2
        is_low = (score(middle[:, None]) == np.inf) == hits[changes]
        low, high = np.where(is_low, middle, low), np.where(is_low, high, middle)
    edges = [*[-np.inf] * int(hits[0]), *(low + high) / 2, *[np.inf] * int(hits[-1])]
    return Scan(np.reshape(edges, (-1, 2)), scores, _cells(_GRID))


def quantile(score: Score, chance: float) -> float:
    """Return the least score that is passed with at most this chance."""
    reach = 1.5 - float(scipy.special.ndtri(chance / 100))
    grid = np.linspace(-reach, reach, 97)
    scores = score(grid[:, None])
    for refinement in range(4):
        order = np.argsort(-scores, kind="stable")
        passed = np.searchsorted(np.cumsum(_cells(grid)[order]), chance, side="right")
        level = scores[order[min(int(passed), len(order) - 1)]]
        sides = np.sign(np.where(scores == level, 0, scores - level))
        changes = np.flatnonzero(sides[1:] != sides[:-1])[:_MOST_EDGES]
        if refinement == 3 or not len(changes):
            break
        more = np.linspace(grid[changes], grid[changes + 1], 8)[1:-1].ravel()
        order = np.argsort(grid := np.r_[grid, more])
        grid, scores = grid[order], np.r_[scores, score(more[:, None])][order]
    return float(level)
