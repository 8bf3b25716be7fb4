"""Splitting, or subset simulation: a tiny chance as a product of large ones.

A population of tapes is cut down to those whose score passes a level. Markov chains that keep the
normal law above that level fill it up again, and the next level is higher.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemmalab.declaring.arrays import Array
from lemmalab.sampling.rare.trials import Score

CHAIN = 8
"""The length of a chain. One tape in so many passes a level, and starts one."""

_ACCEPTANCE = 0.38
_MOST_LEVELS = 150
_MOST_FLOATS = 2**22


@dataclass(frozen=True)
class Moves:
    """Moves that keep the normal law, so a chain accepts one whenever it stays above its level.

    step: how far all normals move. share: how many are drawn afresh instead, at every other turn.
    A count of many coins needs that, since small steps turn over the same few coins.
    """

    step: float = 0.6
    share: float = 0.0

    @classmethod
    def suited_to(cls, scores: Array, dimension: int) -> "Moves":
        is_discrete = dimension >= 4 and 2 * len(np.unique(scores)) < scores.size
        return cls(share=0.3 * is_discrete)

    def proposed(self, normals: Array, turn: int, rng: np.random.Generator) -> Array:
        fresh = rng.standard_normal(normals.shape)
        if self.share and turn % 2 == 0:
            return np.where(rng.random(normals.shape) < self.share, fresh, normals)
        return math.sqrt(1 - self.step**2) * normals + self.step * fresh

    def adapted(self, turn: int, accepted: NDArray[Any]) -> "Moves":
        factor = math.exp(0.7 * (float(accepted.mean()) - _ACCEPTANCE))
        if self.share and turn % 2 == 0:
            return Moves(self.step, min(self.share * factor**2, 1.0))
        return Moves(min(self.step * factor, 1.0), self.share)


@dataclass
class Ladder:
    """The levels that one population found, with the chance of passing each.

    steps: the chains' moves above each level. undefined: about the chance of a score that is NaN.
    """

    levels: list[float] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    steps: list[Moves] = field(default_factory=list)
    undefined: float = 0.0

    @property
    def is_reached(self) -> bool:
        return self.levels[-1:] == [math.inf]

    @property
    def chance(self) -> float:
        """Of the event if it was reached, and else of something that contains it."""
        return self.chances[-1] if self.chances else 1.0

    def down_to(self, chance: float) -> "Ladder":
        count = 1 + sum(each > chance for each in self.chances)
        return Ladder(self.levels[:count], self.chances[:count], self.steps[:count])


def _seeds(passing: NDArray[Any], count: int, rng: np.random.Generator) -> NDArray[Any]:
    """Pick from each row's passing tapes, each as often as any other on average."""
    order = np.argsort(np.where(passing, rng.random(passing.shape), 2), axis=1)
    spread = (np.arange(count) + rng.random((len(passing), 1))) / count
    return np.take_along_axis(order, (spread * passing.sum(axis=1, keepdims=True)).astype(int), 1)


def climb(
    score: Score, dimension: int, chains: int, least: float, rng: np.random.Generator
) -> Ladder:
    """Raise the level until the event happens, the chance is under `least`, or none is higher."""
    normals = rng.standard_normal((chains * CHAIN, dimension))
    scores, ladder, stalls = score(normals), Ladder(), 0
    step = Moves.suited_to(scores, dimension)
    level, ladder.undefined = -math.inf, float(np.isnan(scores).mean())
    scores[np.isnan(scores)] = -math.inf
    while len(ladder.levels) < _MOST_LEVELS and stalls < 4:
        if len(higher := scores[scores > scores.min()]) or scores[0] == math.inf:
            level = float(max(np.sort(scores)[-chains], higher.min(initial=math.inf)))
            ladder.chances.append(ladder.chance * float((scores >= level).mean()))
            ladder.levels.append(level)
            ladder.steps.append(step)
            stalls = 0
            if ladder.is_reached or ladder.chance < least:
                break
        else:
            stalls += 1
        [seeds] = _seeds(scores[None] >= level, chains, rng)
        states = [(normals[seeds], scores[seeds])]
        for turn in range(CHAIN - 1):
            found = score(moved := step.proposed(states[-1][0], turn, rng))
            ladder.undefined += ladder.chance * float(np.isnan(found).mean()) / CHAIN
            kept = found >= level
            step, (before, known) = step.adapted(turn, kept), states[-1]
            states.append((np.where(kept[:, None], moved, before), np.where(kept, found, known)))
        normals, scores = (np.concatenate(each) for each in zip(*states, strict=True))
        ladder.steps[-1:] = [step] * bool(ladder.steps)
    return ladder


def most_populations(dimension: int, chains: int) -> int:
    """How many can be in memory at once."""
    return max(_MOST_FLOATS // (chains * CHAIN * (dimension + 1)), 1)


def estimates(
    score: Score, dimension: int, chains: int, ladder: Ladder, count: int, rng: np.random.Generator
) -> Array:
    """Return independent estimates of the chance of the ladder's last level.

    The levels and the steps are fixed beforehand, so each is unbiased, however badly chains mix.
    """
    normals = rng.standard_normal((count, chains * CHAIN, dimension))
    scores = score(normals.reshape(-1, dimension)).reshape(count, -1)
    products, rows = np.ones(count), np.arange(count)[:, None]
    for number, (level, step) in enumerate(zip(ladder.levels, ladder.steps, strict=True), 1):
        passing = scores >= level
        products *= passing.mean(axis=1)
        if number == len(ladder.levels) or not products.any():
            break
        seeds = _seeds(passing, chains, rng)
        states = [(normals[rows, seeds], scores[rows, seeds])]
        for turn in range(CHAIN - 1):
            moved, (before, known) = step.proposed(states[-1][0], turn, rng), states[-1]
            found = score(moved.reshape(-1, dimension)).reshape(count, -1)
            kept = found >= level
            states.append((np.where(kept[..., None], moved, before), np.where(kept, found, known)))
        normals, scores = (np.concatenate(each, axis=1) for each in zip(*states, strict=True))
    return products


def quantiles(
    score: Score, dimension: int, chains: int, chance: float, count: int, rng: np.random.Generator
) -> Array:
    """Return independent estimates of the score that is passed with the given chance.

    Equal scores are ranked by their most extreme normal, which leads to the rare values of a
    discrete law.
    """

    def ranked(normals: Array) -> Array:
        found = np.empty(normals.shape[:2], complex)  # these compare as pairs do
        found.real = score(normals.reshape(-1, dimension)).reshape(count, -1)
        found.imag = abs(normals).max(axis=2)
        return found

    size, rows = chains * CHAIN, np.arange(count)[:, None]
    scores = ranked(normals := rng.standard_normal((count, size, dimension)))
    step = Moves.suited_to(scores.real, dimension)
    # The logarithm of the chance above the k-th largest of n has the mean -(1/k + ... + 1/n).
    depths, left = np.cumsum(1 / np.arange(size, 0, -1))[::-1], -math.log(chance)
    while left > depths[chains // 3]:
        order = np.argsort(scores, axis=1)[:, ::-1]
        seeds, levels = order[:, :chains], scores[rows, order[:, chains : chains + 1]]
        states, left = [(normals[rows, seeds], scores[rows, seeds])], left - depths[chains]
        for turn in range(CHAIN - 1):
            found = ranked(moved := step.proposed(states[-1][0], turn, rng))
            kept = found > levels
            step, (before, known) = step.adapted(turn, kept), states[-1]
            states.append((np.where(kept[..., None], moved, before), np.where(kept, found, known)))
        normals, scores = (np.concatenate(each, axis=1) for each in zip(*states, strict=True))
    rank = int(abs(depths - left).argmin())
    return np.sort(scores.real, axis=1)[:, -1 - rank]
