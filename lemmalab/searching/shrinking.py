"""Turns a violation into the two that are reported: the worst, and the simplest."""

import itertools

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.comparison import READING
from lemmalab.declaring.domain import Domain, Point
from lemmalab.searching.climbing import jumps, quasi_newton
from lemmalab.searching.exploring import climb
from lemmalab.searching.lemma import Trial
from lemmalab.searching.starts import FLOORED_RATIO, MARGIN, Start, heights
from lemmalab.searching.trials import Trials

ONE_BY_ONE = 200
"""The most coordinates that are rounded singly."""


def worsen(trials: Trials, evaluations: float) -> None:
    """Climb on from the violations found, towards the largest margin and the largest ratio."""
    for measure in (MARGIN, FLOORED_RATIO):
        start = _highest(trials, trials.confirmed, measure)
        route = (quasi_newton, 40), (jumps, 1 + min(len(start.point.coordinates), 12))
        climb(trials, [start], route, trials.spent + evaluations / 2, onwards=True)


def _highest(trials: Trials, among: list[Trial], measure: int) -> Start:
    readings = np.array([trial.result.reading() for trial in among], READING)
    return Start(among[heights(readings, measure, trials.referee.usual).argmax()].point, measure)


def lower_dimensions(trials: Trials, domain: Domain, trial: Trial, evaluations: float) -> Trial:
    """Drop one index after another while the violation stays, or a short climb brings it back."""
    until = trials.spent + evaluations
    while trials.spent < until:
        passing: list[Trial] = []
        smaller = None
        for point in itertools.islice(domain.smaller(trial.point), 40):
            trials.spent += 1
            if result := trials.evaluate(point):
                if result.violated and (smaller := trials.referee.settle(Trial(point, result))):
                    break
                passing.append(Trial(point, result))
        smaller = smaller or _climb_back(trials, passing, until)
        if smaller is None:
            break
        trial = smaller
    return trial


def _climb_back(trials: Trials, passing: list[Trial], until: float) -> Trial | None:
    known = trials.confirmed
    for layout in dict.fromkeys(trial.point.layout for trial in passing):
        alike = [trial for trial in passing if trial.point.layout is layout]
        party = [_highest(trials, alike, measure) for measure in (FLOORED_RATIO, MARGIN)]
        trials.confirmed = []
        climb(trials, party, [(quasi_newton, 20), (jumps, 3)], until, onwards=True)
        found, trials.confirmed = trials.confirmed, known
        if found:
            known += found
            return found[0]
    return None


def round_off(trials: Trials, trial: Trial) -> Trial:
    """Round coordinates to as few digits as keep a clear violation."""
    layout, best = trial.point.layout, trial
    # A violation may shrink, but not so far that it looks like rounding.
    least = min(trial.result.excess / 1000, np.finfo(float).max)

    def attempt(coordinates: Array) -> bool:
        nonlocal best
        point = Point(layout, np.clip(coordinates, layout.low, layout.high), trial.point.fixed)
        if np.array_equal(point.coordinates, best.point.coordinates):
            return True
        result = trials.evaluate(point)
        if result is None or not result.violated or result.excess < least:
            return False
        best = Trial(point, result)
        return True

    if not attempt(layout.origin):
        any(attempt(best.point.coordinates.round(digits)) for digits in range(7))
    for index in range(min(len(layout.low), ONE_BY_ONE)):
        value, origin = best.point.coordinates[index], layout.origin[index]
        simpler = [origin, round(value), *(float(f"{value:.{k}g}") for k in (1, 2, 3))]
        coordinates = best.point.coordinates.copy()
        for coordinates[index] in dict.fromkeys(simpler):
            if attempt(coordinates):
                break
    return trial if best is trial else trials.referee.settle(best) or trial
