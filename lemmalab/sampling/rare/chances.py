"""The chance of a rare event, with an interval that is narrowed until it clears a bound."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import scipy

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.claims import Verdict
from lemmalab.sampling.intervals import TIGHT, binomial_interval
from lemmalab.sampling.rare import splitting
from lemmalab.sampling.rare.margins import Scorer
from lemmalab.sampling.rare.scanning import Scan, scan
from lemmalab.sampling.rare.trials import Score, Trial, Unreachable, side_doors

DEEPEST = 1e-60
"""An event that has not happened at this chance counts as out of reach."""

_CLEAR = 1e-4
"""Only a first population goes further under the bound than this."""

_LOOKS = (8, 16, 32, 64, 128, 256)
_STAKES = np.array([0.05, 0.2, 0.5, 0.8, 0.95])[:, None]
_CONFIRMING = 2048


@dataclass(frozen=True)
class Chance:
    """tail: some margins of the event's comparison, and the chance of passing each.

    undefined: about the chance that the comparison meets NaN.
    """

    estimate: float
    low: float
    high: float
    method: str
    tail: tuple[Array, Array]
    undefined: float

    def verdict(self, bound: float) -> Verdict:
        if self.low > bound:
            return "refuted"
        is_near = self.estimate - bound < 0.6 * (self.high - self.estimate) or self.is_computed
        is_tight = is_near and self.high <= (1 + TIGHT) * bound
        return "holds" if self.high <= bound or is_tight else "inconclusive"

    @property
    def is_computed(self) -> bool:
        return self.method == "inversion"


def measure(
    trial: Trial,
    scorer: Scorer,
    plain: Callable[[Array], Array],
    bound: float,
    level: float,
    most: int,
) -> Chance:
    """Use about `most` trials at most. `plain` says, by the function as written, where it happens.

    The chance lies under `low` with probability at most `level` / 2, whatever the score is like.
    """
    if not trial.dimension:
        raise Unreachable("it draws nothing from `rng` that can be steered")
    others = side_doors(trial, scorer, bound)
    is_single = trial.dimension == 1 and trial.is_closed and not others
    if is_single and (scanned := scan(trial, 40)) and trial.dimension == 1:
        return _computed(scanned, plain, level, trial.rng)
    _require_faithful(trial, plain)
    chains = min(250 if trial.is_batched else 64, max(500_000 // trial.dimension, 16))
    found: list[Chance] = []
    scores: list[Score] = [trial, *others]
    for score in scores:
        least = DEEPEST if score is trial else max(_CLEAR * bound, DEEPEST)
        ladder = splitting.climb(score, trial.dimension, chains, least, trial.rng)
        if ladder.is_reached:
            share = level / (1 + len(others))
            found.append(_split(trial, score, ladder, chains, bound, share, most))
            if found[-1].low > bound:
                break
    if not found:
        raise Unreachable("no draw could be steered into the event")
    best = max(found, key=lambda each: (each.low > bound, each.estimate))
    return replace(best, high=max(each.high for each in found), tail=found[0].tail)


def rough(trial: Trial, scorer: Scorer, least: float) -> tuple[float, bool]:
    """Return a quick estimate, and whether it is of the event and not of a set that holds it."""
    if trial.dimension == 1 and trial.is_closed and (scanned := scan(trial, 6)):
        is_sloping = len(np.unique(scanned.scores)) > 1
        return (scanned.chance if is_sloping else 1.0), scanned.chance > 0
    chains = 64 if trial.is_batched and trial.dimension < 200 else 20
    ladder = splitting.climb(trial, trial.dimension, chains, least, trial.rng)
    is_stuck = not ladder.is_reached and ladder.chance > least
    for score in side_doors(trial, scorer, least) if is_stuck else ():
        other = splitting.climb(score, trial.dimension, chains, least, trial.rng)
        if other.is_reached:
            return other.chance, True
        ladder = min(ladder, other, key=lambda each: each.chance)
    return ladder.chance, ladder.is_reached


def _require_faithful(trial: Trial, plain: Callable[[Array], Array]) -> None:
    normals = trial.rng.standard_normal((60, trial.dimension)) * np.linspace(1, 4, 60)[:, None]
    if trial.is_closed and ((trial(normals) == np.inf) != plain(normals)).mean() > 0.1:
        raise Unreachable("its comparisons cannot be followed")


def _computed(
    scanned: Scan, plain: Callable[[Array], Array], level: float, rng: np.random.Generator
) -> Chance:
    """Draws within the intervals show that the event fills them."""
    if not scanned.chance > DEEPEST:
        raise Unreachable("no value of its one draw brings the event about")
    hits = int(plain(scanned.sample(_CONFIRMING, rng)).sum())
    if hits < 0.99 * _CONFIRMING:
        raise Unreachable("the event is scattered over the values of its one draw")
    chance, scores = scanned.chance, scanned.scores
    finite = np.flatnonzero(np.isfinite(scores))
    order = finite[np.argsort(-scores[finite])]
    passed = chance + np.cumsum(scanned.masses[order])
    shown = np.unique(
        np.searchsorted(passed, np.geomspace(chance, 0.9, 30)).clip(1, len(order)) - 1
    )
    return Chance(
        estimate=chance,
        low=chance * binomial_interval(hits, _CONFIRMING, level)[0],
        high=chance * (1 + 1e-6),
        method="inversion",
        tail=(scores[order[shown]][::-1], passed[shown][::-1]) if len(order) else (passed, passed),
        undefined=float(scanned.masses[np.isnan(scores)].sum()),
    )


def _split(
    trial: Trial,
    score: Score,
    whole: splitting.Ladder,
    chains: int,
    bound: float,
    level: float,
    most: int,
) -> Chance:
    ladder, dimension = whole.down_to(_CLEAR * bound), trial.dimension
    cost, found = len(ladder.levels) * chains * splitting.CHAIN, np.zeros(0)
    # The spread of an estimate, were the tapes of a population only half as good as independent.
    spread = math.sqrt(2 * len(ladder.levels) / chains)
    tail = np.array(whole.levels[:-1]), np.array(whole.chances[:-1])
    for count in _LOOKS:
        while len(found) < count:
            more = min(count - len(found), splitting.most_populations(dimension, chains))
            found = np.r_[
                found, splitting.estimates(score, dimension, chains, ladder, more, trial.rng)
            ]
        high = _upper(found, spread, level / 2 / len(_LOOKS))
        estimate, low = float(found.mean()), _lower(found, level / 2)
        if not ladder.is_reached:
            estimate, low = min(whole.chance, estimate), 0.0
        chance = Chance(estimate, low, high, "splitting", tail, whole.undefined)
        if low > bound or high <= bound or 2 * count * cost > most:
            break
    return chance


def _lower(estimates: Array, level: float) -> float:
    """Bet against each value of the mean. By Ville's inequality, the true one is beaten so rarely.

    That holds at all looks together, and asks only that the estimates be unbiased and not negative.
    """
    if not estimates.any():
        return 0.0
    means = estimates.mean() * np.geomspace(1e-6, 1, 2000)
    gains = np.log1p(_STAKES[..., None] * (estimates / means[:, None] - 1)).sum(axis=2)
    beaten = scipy.special.logsumexp(gains, axis=0) > math.log(len(_STAKES) / level)
    return float(means[beaten].max(initial=0.0))


def _upper(estimates: Array, spread: float, level: float) -> float:
    """Student's bound on a logarithmic scale. No bound from above is valid for every law."""
    if not estimates.any():
        return 1.0
    mean, count = float(estimates.mean()), len(estimates)
    error = max(float((estimates / mean).std(ddof=1)), spread) / math.sqrt(count)
    return min(mean * math.exp(-scipy.special.stdtrit(count - 1, level) * error * (1 + error)), 1.0)
