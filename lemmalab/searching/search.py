"""The hunt for a counterexample: draw, climb from the best draws, and simplify what is found."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmalab.declaring.domain import Domain, Layout, Point
from lemmalab.declaring.spaces.space import ENUMERATION_LIMIT
from lemmalab.evidence.leads import Leads
from lemmalab.searching.draws import random_coordinates
from lemmalab.searching.exploring import ascend, polish, wander
from lemmalab.searching.lemma import Trial
from lemmalab.searching.mistakes import require_repeatable
from lemmalab.searching.scrutiny import glance, scrutinise
from lemmalab.searching.shrinking import witness
from lemmalab.searching.starts import RATIO, Draws, Start, heights, starts
from lemmalab.searching.strategies import Judged, draw_and_shrink
from lemmalab.searching.structures import explore_structures
from lemmalab.searching.trials import CLOSE, SAMPLE, Sighting, Trials, weight

SINGLY = 256
KEPT_DRAWS = 20_000
"""The most draws among which starts are chosen."""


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


def search(trials: Trials, examples: int, prove: Callable[[], tuple[bool, Leads]]) -> Coverage:
    """Fill `trials`. Its first confirmed violation, if any, is then the one to show.

    examples: how many values Hypothesis draws from the plain strategies.
    prove: called when the first climbs have found nothing. It says whether the lemma is proved,
        and else where the attempt failed.
    """
    domain, budget = trials.lemma.domain, trials.lemma.budget
    if (points := domain.all_points(max(ENUMERATION_LIMIT, min(budget, 200_000)))) is not None:
        coverage = _try_all(trials, points)
        glance(trials)
        if not trials.confirmed and trials.notable and not trials.referee.overflow:
            is_proved, leads = prove()
            hunts = len(points) > SAMPLE or trials.lemma.strict
            scrutinise(trials, leads, is_proved=is_proved, hunts=hunts)
    else:
        coverage = _explore(trials, examples, prove)
    if not trials.confirmed and trials.referee.infinite:
        trials.confirmed.append(trials.referee.infinite)
    return coverage


def _explore(trials: Trials, examples: int, prove: Callable[[], tuple[bool, Leads]]) -> Coverage:
    domain, budget = trials.lemma.domain, trials.lemma.budget
    fixed: list[Mapping[str, Any]] = [{}]
    shrunk = None
    if domain.strategies:
        fixed, shrunk, coverage = _draw_strategies(trials, domain, examples)
        if not fixed or not domain.spaces:
            trials.confirmed += filter(None, [shrunk])
            if fixed and not trials.confirmed:
                scrutinise(trials, prove()[1], is_proved=False, hunts=False)
            return coverage
        trials.spent = 0

    if trials.lemma.check.statement:  # most steps of a paper have a quick proof
        draws, coverage = _draw(trials, domain, fixed, most=64)
        glance(trials)
        if draws and not trials.confirmed and prove()[0]:
            return coverage
    if not (trials.confirmed and trials.lemma.check.statement):
        draws, coverage = _draw(trials, domain, fixed)
    if shrunk and (shrunk := trials.referee.settle(shrunk)):  # now that the usual sizes are known
        trials.confirmed.insert(0, shrunk)
    if draws and not trials.confirmed:
        _watch_for_overflow(trials, draws)
        summits = ascend(trials, starts(draws, trials.referee.usual, trials.rng), 0.4 * budget)
        glance(trials)
        if not trials.confirmed:
            is_proved, leads = prove()
            if not is_proved:
                _climb_on(trials, draws, summits, leads)
            if not trials.confirmed:
                scrutinise(trials, leads, is_proved=is_proved)
    if trials.confirmed:
        trials.confirmed.insert(0, witness(trials))
    return coverage


def _climb_on(trials: Trials, draws: list[Draws], summits: list[Start], leads: Leads) -> None:
    """The rest of the budget goes to the sizes that no proof covers."""
    domain, budget = trials.lemma.domain, trials.lemma.budget

    def is_open(layout: Layout) -> bool:
        return tuple(layout.chosen.values()) not in leads.covered

    if leads.covered and (rest := [each for each in draws if is_open(each.layout)]):
        summits = [summit for summit in summits if is_open(summit.point.layout)]
        summits += ascend(trials, starts(rest, trials.referee.usual, trials.rng), 0.55 * budget)
        summits.sort(key=lambda summit: -summit.height)
    if not trials.confirmed:
        spent = trials.spent
        explore_structures(trials, domain, summits[0].point.fixed if summits else draws[0].fixed)
        trials.spent = spent  # structures have a budget of their own
        wander(trials, polish(trials, summits, 0.7 * budget), budget)


def _try_all(trials: Trials, points: list[Point]) -> Coverage:
    """The simplest instances go one by one, so that none is evaluated again for its details."""
    for point in points[:SINGLY]:
        trials.record_one(point)
    for sighting in trials.notable[3::4][:32]:
        if trial := trials.trial(sighting):
            require_repeatable(trials.lemma, trial, trials.referee.usual)
    informative, suspects = len(trials.notable), list(trials.suspects)
    for layout, group in itertools.groupby(points[SINGLY:], lambda point: point.layout):
        alike = list(group)
        readings = trials.record(
            layout, np.array([point.coordinates for point in alike]), {}, CLOSE
        )
        informative += int(np.count_nonzero(readings["admitted"] & ~readings["trivial"]))
        failing = np.flatnonzero(readings["admitted"] & readings["violated"])
        suspects += [Sighting(alike[row], *readings[row].item()[:3]) for row in failing]
    if first := next(filter(None, map(trials.confirm, suspects[:SINGLY])), None):
        trials.confirmed.append(first)
        trials.suspects = [each for each in trials.suspects if each.point is not first.point]
        trials.review(12)
    elif len(suspects) > SINGLY:
        trials.suspects = suspects[SINGLY:]
        trials.review(SINGLY)
    elif len(points) > 1 and (result := trials.evaluate(points[-1])):
        trials.referee.look_behind(Trial(points[-1], result))
    return Coverage(len(points), informative, exhaustive=True)


def _draw_strategies(
    trials: Trials, domain: Domain, examples: int
) -> tuple[list[Mapping[str, Any]], Trial | None, Coverage]:
    """Run Hypothesis. Return the values to climb with, and its counterexample if it has one."""
    fixed: list[Mapping[str, Any]] = []
    found: list[Trial] = []

    def judge(point: Point) -> Judged | None:
        fixed.append(point.fixed)
        readings = trials.record_one(point)
        if not readings["admitted"][0]:
            return None
        if trials.instances <= 32 and trials.notable and (last := trials.trial(trials.notable[-1])):
            require_repeatable(trials.lemma, last, trials.referee.usual)
        violation = trials.confirm(trials.suspects.pop()) if trials.suspects else None
        found.extend(filter(None, [violation]))
        height = float(heights(readings, RATIO, 1)[0])
        return Judged(height, violation is not None, bool(readings["trivial"][0]))

    run = draw_and_shrink(domain, judge, examples, trials.rng)
    if run.interactive or not domain.spaces:
        trials.confirmed += reversed(found)
    coverage = Coverage(run.attempts, run.informative)
    return [] if run.interactive else fixed, found[-1] if found else None, coverage


def _draw(
    trials: Trials, domain: Domain, fixed: Sequence[Mapping[str, Any]], most: float = math.inf
) -> tuple[list[Draws], Coverage]:
    """Draw at random, half uniformly and half with coordinates in special position."""
    largest = domain.layout(tuple(size.high for size in domain.dimensions))
    wanted = max(40, int(min(most, trials.lemma.budget / 8 / weight(largest))))
    draws: list[Draws] = []
    attempts = drawn = informative = failing = kept = 0
    # A small first round settles the plainly false lemmas, and shows up the random ones.
    count, replays = min(wanted, 256), min(wanted // 8, 64)
    before = trials.extra
    while (kept < wanted or informative < 10) and attempts < 10 * wanted and count > 0:
        for layout, values, size, uniform in _batches(domain, fixed, count, trials.rng):
            coordinates = random_coordinates(layout, trials.rng, size, uniform=uniform)
            readings = trials.record(layout, coordinates, values, ties=4)
            if replays > 0:
                trials.replay(layout, coordinates, values, readings, slice(replays))
                replays -= size
            useful = readings["admitted"] & ~readings["trivial"]
            if useful.any() and kept < KEPT_DRAWS:
                draws.append(Draws(layout, coordinates[useful], values, readings[useful], uniform))
            attempts, kept = attempts + size, kept + int(useful.sum())
            drawn += uniform * size
            informative += uniform * int(useful.sum())
            failing += uniform * int((useful & readings["violated"]).sum())
        if trials.review(12):
            break
        count = min(max(wanted - kept, wanted // 4), KEPT_DRAWS)
        if extra := trials.extra - before:
            # Dear draws are fewer. A third of the budget buys them, or all of it the first ten.
            share = trials.lemma.budget / (1 if informative < 10 else 3)
            count = min(count, int(attempts * (share / extra - 1)))
    trials.spent -= trials.extra - before  # the climbs keep their share
    if 2 * trials.exact.unmet > trials.dismissed:  # as where both sides of an equation overflow
        informative -= failing
    return draws, Coverage(drawn, informative)


def _batches(
    domain: Domain, fixed: Sequence[Mapping[str, Any]], count: int, rng: np.random.Generator
) -> Iterator[tuple[Layout, Mapping[str, Any], int, bool]]:
    """Share `count` draws among the choices of sizes, or among some of them if they are many."""
    lows, highs = ([getattr(size, end) for size in domain.dimensions] for end in ("low", "high"))
    choices = math.prod(high - low + 1 for low, high in zip(lows, highs, strict=True))
    most = max(count // 8, min(count // 2, 32))
    if choices * len(fixed) <= most:
        groups = list(itertools.product(domain.all_sizes(), fixed))
    else:
        drawn = [rng.integers(lows, np.add(highs, 1)).tolist() for _ in range(most - 2)]
        groups = [
            (tuple(each), fixed[int(rng.integers(len(fixed)))]) for each in (lows, highs, *drawn)
        ]
    for (chosen, values), uniform in itertools.product(groups, (True, False)):
        yield domain.layout(chosen), values, -(-count // (2 * len(groups))), uniform


def _watch_for_overflow(trials: Trials, draws: list[Draws]) -> None:
    """A wrapped integer can hide a violation too, so look where the whole numbers are largest."""
    layout, coordinates, fixed, *_ = max(
        draws, key=lambda each: (each.layout.entries, each.uniform)
    )
    if not layout.continuous.all():
        row = np.abs(coordinates[:, ~layout.continuous]).sum(axis=1).argmax()
        point = Point(layout, coordinates[row], fixed)
        if result := trials.evaluate(point):
            trials.referee.look_behind(Trial(point, result))
