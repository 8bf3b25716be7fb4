"""Turns a violation into the two that are reported: the worst, and the simplest."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.comparison import READING, Comparison
from lemmalab.declaring.domain import Domain, Point, pinned
from lemmalab.declaring.spaces.space import Space
from lemmalab.searching.climbing import jumps, quasi_newton
from lemmalab.searching.exploring import climb
from lemmalab.searching.lemma import Trial
from lemmalab.searching.starts import FLOORED_RATIO, MARGIN, Start, heights
from lemmalab.searching.trials import Trials

CLEAR = 1e-3
"""A margin of this share of the sides is clear, however much larger another may be."""

ONE_BY_ONE = 200
"""The most coordinates that are rounded singly."""


def witness(trials: Trials) -> Trial:
    """Return the violation to show: as simple as it can be while it stays clear."""
    budget, first = trials.lemma.budget, trials.confirmed[0]
    if first.point.is_pinned:
        return first
    if not ((seen := trials.evaluate(first.point)) and seen.violated):
        return _rounded_exactly(trials, first)
    # Nobody asks how badly a control fails, or a link that was dear to search.
    if trials.lemma.check.options.role != "control" and trials.extra < budget / 3:
        worsen(trials, budget / 10)
    clearest = max(trials.confirmed, key=lambda trial: _clarity(trials, trial.result))
    least = min(_clarity(trials, clearest.result) / 10, CLEAR)
    first = first if _clarity(trials, first.result) >= least else clearest
    simplest = lower_dimensions(trials, trials.lemma.domain, first, budget / 5, least)
    # The steps on the way were taken in floats alone.
    rounded = round_off(trials, simplest, least)
    for trial in itertools.chain(_round_entries(trials, rounded, least), [rounded, simplest]):
        if trial is not first and (settled := trials.referee.settle(trial)):
            return settled
    return first


def _round_entries(trials: Trials, trial: Trial, least: float) -> Iterator[Trial]:
    """Round coordinates still give long entries to a symmetric matrix, and to a large number."""
    layout, inputs = trial.point.layout, trial.point.inputs()
    spaces = {name: space for name, space, _, _ in layout.parts if _is_bent(space, inputs[name])}
    if not spaces or layout.solve or any(space.needs for _, space, _, _ in layout.parts):
        return
    for digits in range(4):
        short = {name: np.round(inputs[name], digits) + 0.0 for name in spaces}
        if all(_is_inside(spaces[name], value) for name, value in short.items()):
            result = trials.evaluate(point := pinned(layout, inputs | short))
            if result and result.violated and _clarity(trials, result) >= least / 2:
                yield Trial(point, result)


def _is_bent(space: Space, value: Any) -> bool:
    is_far = space.name in ("real", "vector") and space.searched and np.abs(value).max() > 4
    return bool(space.name == "covariance" or (is_far and np.any(np.round(value, 3) != value)))


def _is_inside(space: Space, value: Any) -> bool:
    low, high = space.arguments["low"], space.arguments["high"]
    if space.name == "covariance":
        value, low, high = np.linalg.eigvalsh(value), low + 1e-9, high - 1e-9
    elif not space.arguments.get("open"):
        return bool(np.all((low <= value) & (value <= high)))
    return bool(np.all((low < value) & (value < high)))


def _clarity(trials: Trials, result: Comparison) -> float:
    """The margin, beside the sides or their usual size. Sides that floats hold come first."""
    if not 0 < (size := max(abs(result.lhs), abs(result.rhs))) < np.inf:
        return 1e-30 * gap if 0 <= (gap := result.guide[0] - result.guide[1]) < np.inf else -1
    return result.excess / max(size, min(trials.referee.usual, 1))


def _rounded_exactly(trials: Trials, trial: Trial) -> Trial:
    """Simplify a violation that floats do not show."""
    layout = trial.point.layout
    for digits in (1, 2, 3, 6):
        rounded = [float(f"{x:.{digits}g}") for x in trial.point.coordinates]
        point = trial.point.moved(np.clip(rounded, layout.low, layout.high))
        ruling = (result := trials.evaluate(point)) and trials.exact.rule(point, result)
        if ruling and ruling.violation and ruling.violation.excess >= trial.result.excess / 10:
            return Trial(point, ruling.violation)
    return trial


def worsen(trials: Trials, evaluations: float) -> None:
    """Climb on from the violations found, towards the largest margin and the largest ratio."""
    for measure in (MARGIN, FLOORED_RATIO):
        start = _highest(trials, trials.confirmed, measure)
        route = (quasi_newton, 40), (jumps, 1 + min(len(start.point.coordinates), 12))
        climb(trials, [start], route, trials.spent + evaluations / 2, onwards=True)


def _highest(trials: Trials, among: list[Trial], measure: int) -> Start:
    readings = np.array([trial.result.reading() for trial in among], READING)
    return Start(among[heights(readings, measure, trials.referee.usual).argmax()].point, measure)


def lower_dimensions(
    trials: Trials, domain: Domain, trial: Trial, evaluations: float, least: float
) -> Trial:
    """Drop one index after another while the violation stays, or a short climb brings it back."""
    until = trials.spent + evaluations
    while trials.spent < until:
        passing: list[Trial] = []
        smaller = None
        for point in itertools.islice(domain.smaller(trial.point), 40):
            trials.spent += 1
            if result := trials.evaluate(point):
                if result.violated and _clarity(trials, result) >= least:
                    smaller = Trial(point, result)
                    break
                passing.append(Trial(point, result))
        smaller = smaller or _climb_back(trials, passing, until)
        if smaller is None or _clarity(trials, smaller.result) < least:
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
            return max(found, key=lambda trial: _clarity(trials, trial.result))
    return None


def round_off(trials: Trials, trial: Trial, least: float) -> Trial:
    """Round coordinates to as few digits as keep a clear violation."""
    layout, best = trial.point.layout, trial

    def attempt(coordinates: Array) -> bool:
        nonlocal best
        point = Point(layout, np.clip(coordinates, layout.low, layout.high), trial.point.fixed)
        if np.array_equal(point.coordinates, best.point.coordinates):
            return True
        result = trials.evaluate(point)
        if result is None or not result.violated or _clarity(trials, result) < least:
            return False
        best = Trial(point, result)
        return True

    until = trials.lemma.calls + max(100, trials.lemma.budget / 5)
    given = trial.point.coordinates
    wholes = [given.round().clip(-size, size) for size in (0, 1, 2, 4)]
    any(map(attempt, [*wholes, *(given.round(digits) for digits in range(7))]))
    for index in range(min(len(layout.low), ONE_BY_ONE)):
        value, origin = best.point.coordinates[index], layout.origin[index]
        usual = [size for size in (1, 2, 0.5, 0.1, 0.01, 0.001) if size >= 0.5 or abs(value) < 1e-3]
        simpler = [origin, *np.sign(value) * np.array(usual), round(value)]
        simpler += [float(f"{value:.{k}g}") for k in (1, 2, 3)]
        coordinates = best.point.coordinates.copy()
        for coordinates[index] in dict.fromkeys(simpler):
            if trials.lemma.calls > until or attempt(coordinates):
                break
    return best
