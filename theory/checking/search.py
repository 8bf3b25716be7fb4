"""The hunt for a counterexample: draw, climb from the best draws, and simplify what is found."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from theory.arrays import Array
from theory.checking.climbing import OFF_LIMITS, Hill, evolution, jumps, powell, quasi_newton
from theory.checking.comparison import Comparison
from theory.checking.domain import Domain, Point
from theory.checking.draws import find_with_hypothesis, random_point
from theory.checking.trials import Trial, Trials

Score = Callable[[Comparison], float]


@dataclass(frozen=True)
class Coverage:
    """How many independent draws were made, and how many of them could have failed."""

    drawn: int
    informative: int
    exhaustive: bool = False

    @property
    def suffices(self) -> bool:
        if self.exhaustive:
            return self.informative > 0
        return self.informative >= max(10, self.drawn / 100)


def search(trials: Trials, domain: Domain, draws: int, evaluations: int) -> Coverage:
    """Fill `trials`. Its first confirmed violation, if any, is then the simplest one."""
    if (points := domain.all_points()) is not None:
        for point in points:
            trials.record(point)
        suspects, trials.suspects = trials.suspects, []
        trials.confirmed = [trial for trial in map(trials.confirm, suspects) if trial]
        return Coverage(len(points), len(trials.passed), exhaustive=True)

    shrunk, coverage = _draw(trials, domain, draws, evaluations)
    generic = [trial for trial in trials.passed if _is_generic(trial.point)] or trials.passed
    sizes = [abs(trial.result.lhs) + abs(trial.result.rhs) for trial in generic + trials.confirmed]
    typical = float(np.median([size for size in sizes if 0 < size < math.inf] or [1.0]))
    # Pure ratios see violations at any scale; a floor keeps the climb away from 0/0.
    scores = [_log_ratio(1e-300), _log_ratio(1e-5 * typical), _margin(typical)]
    if generic and not trials.confirmed:
        _explore(trials, generic, scores, evaluations)
    if trials.confirmed:
        first = trials.confirmed[0]
        _worsen(trials, scores, evaluations // 10)
        trials.confirmed.insert(0, _simplify(trials, shrunk or first))
    return coverage


def _log_ratio(floor: float) -> Score:
    """Score log(lhs/rhs) where both sides exceed `floor`, and their difference below it."""

    def signed_log(side: float) -> float:
        return math.copysign(math.log(abs(side) + floor) - math.log(floor), side)

    def score(result: Comparison) -> float:
        lhs, rhs = result.guide
        if lhs * rhs > 0 or (lhs > 0 and rhs > 0):  # the same value, without cancellation
            ratio = (abs(lhs) + floor) / (abs(rhs) + floor)
            if 0 < ratio < math.inf:
                return math.log(ratio) if lhs > 0 else -math.log(ratio)
        return signed_log(lhs) - signed_log(rhs) if lhs or rhs else OFF_LIMITS

    return score


def _margin(typical: float) -> Score:
    return lambda result: math.asinh((result.guide[0] - result.guide[1]) / typical)


def _is_generic(point: Point) -> bool:
    unit = point.layout.to_unit(point.coordinates)
    return len(set(np.round(unit, 6).tolist()) - {0, 0.5, 1}) == len(unit)


def _draw(
    trials: Trials, domain: Domain, draws: int, evaluations: int
) -> tuple[Trial | None, Coverage]:
    """Run Hypothesis, then random draws. Return Hypothesis's counterexample, if it has one."""
    fixed, found = [], {}

    def fails(point: Point) -> bool:
        fixed.append(point.fixed)
        trials.record(point)
        if trials.suspects and (confirmed := trials.confirm(trials.suspects.pop())):
            trials.confirmed.append(confirmed)
            found[id(point)] = confirmed
        return id(point) in found

    draws *= 15 if domain.strategies else 1  # nothing else will vary those variables
    point = find_with_hypothesis(domain, fails, draws, int(trials.rng.integers(2**32)))
    if not domain.spaces:
        return found.get(id(point)), Coverage(len(fixed), len(trials.passed), len(fixed) < draws)

    wanted = max(40, evaluations // 6)
    drawn = informative = kept = 0
    for attempt in range(10 * wanted):
        uniform = attempt % 2 == 0
        result = trials.record(random_point(domain, fixed, trials.rng, uniform=uniform))
        useful = result is not None and not result.trivial
        drawn, informative, kept = (
            drawn + uniform,
            informative + (uniform and useful),
            kept + useful,
        )
        if kept >= (wanted // 8 if found else wanted) and informative >= 10:
            break
    trials.review(12)
    return found.get(id(point)), Coverage(drawn, informative)


def _hill(trials: Trials, start: Point, score: Score) -> Hill:
    def height(unit: Array) -> float:
        result = trials.record(start.moved(start.layout.from_unit(unit)))
        if result is None or (result.trivial and not result.violated):
            return OFF_LIMITS
        value = score(result)
        return min(max(value, OFF_LIMITS), -OFF_LIMITS) if value == value else OFF_LIMITS

    return Hill(height, start.layout, start.layout.to_unit(start.coordinates))


def _starts(
    trials: Trials, generic: list[Trial], scores: list[Score]
) -> Iterator[tuple[Point, Score]]:
    """Take turns among the best generic draws, the best of all draws, and any draw.

    Draws with equal sides are left out of the rankings: a tight lemma has many, and they are
    mostly dead ends.
    """

    def ranked(pool: list[Trial], score: Score) -> list[Trial]:
        unequal = [t for t in pool if not math.isclose(*t.result.guide, rel_tol=1e-9)] or pool
        return sorted(unequal, key=lambda trial: -score(trial.result))

    everything = list(trials.passed)
    rankings = [[ranked(pool, score) for score in scores] for pool in (generic, everything)]
    for turn in range(len(everything) * 100):
        score = (1, 0, 2, 1)[turn % 4]
        pool = generic if turn % 3 == 2 else rankings[turn % 3][score]
        # Ranks grow quadratically, since the very best draws tend to share one summit.
        rank = trials.rng.integers(len(pool)) if turn % 3 == 2 else (turn // 3) ** 2 // 2
        yield pool[rank % len(pool)].point, scores[score]


def _explore(trials: Trials, generic: list[Trial], scores: list[Score], evaluations: int) -> None:
    """Climb from many starts, then spend the rest of the budget on the highest summits."""
    summits: list[Hill] = []
    rng = trials.rng
    for start, score in _starts(trials, generic, scores):
        left = int(0.7 * evaluations) - trials.evaluations
        if left <= 0 or trials.confirmed:
            break
        count = len(start.coordinates)
        hill = _hill(trials, start, score)
        if count:
            hill.climb(quasi_newton, min(left, 40 * (count + 1)), rng)
            hill.climb(jumps, min(left, 5 * count), rng)
            summits += [hill] if score is not scores[2] or not summits else []
        trials.review(3)
    summits.sort(key=lambda hill: (abs(hill.height) < 1e-9, -hill.height))
    for hill in summits:
        count = len(hill.top)
        for optimiser, share in ((evolution, 100), (jumps, 20), (powell, 30), (quasi_newton, 40)):
            left = evaluations - trials.evaluations
            if left <= 0 or trials.confirmed:
                return
            hill.climb(optimiser, min(left // 2 + 20, share * (count + 1)), rng)
            trials.review(3)


def _worsen(trials: Trials, scores: list[Score], evaluations: int) -> None:
    """Climb on from the violations found, towards the largest margin and the largest ratio."""
    for score in (scores[2], scores[1]):
        start = max(trials.confirmed, key=lambda trial: score(trial.result)).point
        if count := len(start.coordinates):
            hill = _hill(trials, start, score)
            hill.climb(quasi_newton, min(evaluations // 2, 40 * (count + 1)), trials.rng)
            hill.climb(jumps, min(evaluations // 4, 20 * count), trials.rng)
            trials.review(3)


def _simplify(trials: Trials, trial: Trial) -> Trial:
    """Round coordinates to as few digits as keep a clear violation."""
    layout, best = trial.point.layout, trial
    # A violation may shrink, but not so far that it looks like rounding.
    least = min(trial.result.excess / 1000, np.finfo(float).max)

    def attempt(coordinates: Array) -> bool:
        nonlocal best
        point = best.point.moved(np.clip(coordinates, layout.low, layout.high))
        if np.array_equal(point.coordinates, best.point.coordinates):
            return True
        result = trials.evaluate(point)
        if result is None or not result.violated or result.excess < least:
            return False
        best = Trial(point, result)
        return True

    if not attempt(layout.origin):
        any(attempt(best.point.coordinates.round(digits)) for digits in range(7))
    for index in range(len(layout.low)):
        value = best.point.coordinates[index]
        for simpler in (
            layout.origin[index],
            round(value),
            *(float(f"{value:.{k}g}") for k in (1, 2, 3)),
        ):
            coordinates = best.point.coordinates.copy()
            coordinates[index] = simpler
            if attempt(coordinates):
                break
    return trials.confirm(best) or trial
