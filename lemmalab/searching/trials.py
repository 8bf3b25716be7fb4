"""Evaluates batches of instances, and keeps the record of what was seen."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.comparison import READING, Comparison, Readings
from lemmalab.declaring.domain import Layout, Point
from lemmalab.declaring.failures import CheckFailure
from lemmalab.evaluating.integrals import Work
from lemmalab.searching.confirming import Referee
from lemmalab.searching.exact import Exact, comparison, in_floats
from lemmalab.searching.lemma import Build, Lemma, Trial, Undefined
from lemmalab.searching.mistakes import require_same_readings
from lemmalab.searching.rounding import undefined_by_rounding
from lemmalab.searching.traces import Shortcuts
from lemmalab.searching.undefined import is_isolated

ENTRIES_AT_ONCE = 1_000_000
"""A batch is cut into pieces of at most this many coordinates in all."""

SAMPLE, CLOSE = 48, 2_000

STEPS_PER_EVALUATION = 100
"""A paper has hundreds of links, so each also pays for its integrals and its exact arithmetic."""


class Sighting(NamedTuple):
    """An instance worth a second look. One from a batch has no full `result` yet."""

    point: Point
    lhs: float
    rhs: float
    excess: float
    result: Comparison | None = None

    @property
    def ratio(self) -> float | None:
        if self.result:
            return self.result.ratio
        return self.lhs / self.rhs if 0 < self.rhs < np.inf else None

    @property
    def relative(self) -> float:
        size = max(abs(self.lhs), abs(self.rhs))
        return self.excess / size if 0 < size < np.inf else -np.inf


class Trials:
    """The instances of one search.

    A violation is only a suspect until the referee has ruled out rounding.

    spent: the evaluations used of the lemma's budget.
    extra: the part of that which went on integrals and on suspects that were mere rounding.
    notable: of each batch, the instances that passed most narrowly.
    close: instances that passed only within the tolerance, or with both sides zero.
    sample: instances from the first batches, chosen without a look at their sides.
    in_balls: how many instances floats could not evaluate, and ball arithmetic could.
    too_large: how many neither could evaluate, and were passed over.
    """

    def __init__(self, lemma: Lemma, rng: np.random.Generator) -> None:
        self.lemma, self.rng, self.exact = lemma, rng, Exact(lemma)
        self.referee = Referee(lemma, self.exact)
        self.close: list[Sighting] = []
        self.sample: list[Sighting] = []
        self.notable: list[Sighting] = []
        self.suspects: list[Sighting] = []
        self.confirmed: list[Trial] = []
        self.instances = self.trivial = self.dismissed = self.on_edge = self.in_balls = 0
        self.too_large = 0
        self.spent = self.extra = 0.0
        self.shortcuts = Shortcuts(lemma)
        self._noise: list[float] = []
        self._replays, self._reviews = 10, 0

    def record(
        self, layout: Layout, coordinates: Array, fixed: Mapping[str, Any], ties: int = 0
    ) -> Readings:
        """Evaluate and count each row of `coordinates`, and keep up to `ties` of the close ones."""
        count, size = coordinates.shape
        if count * size > ENTRIES_AT_ONCE and count > 1:
            halves = np.array_split(coordinates, 2)
            return np.concatenate([self.record(layout, half, fixed, ties) for half in halves])
        # A batch has a cost of its own, which matters only to a cheap lemma with a large budget.
        self.spent += count * weight(layout) + min(25, self.lemma.budget / 400)
        before = Work.done
        if not self.exact.is_wrong and (traced := self.shortcuts.read(layout, coordinates)):
            readings, rows = traced
            if len(rows):
                readings[rows] = self._read(layout, coordinates[rows], fixed)
        else:
            readings = self._read(layout, coordinates, fixed)
        self._pay(Work.done - before)

        def sighting(row: Any) -> Sighting:
            point = Point(layout, coordinates[row].copy(), fixed)
            return Sighting(point, *readings[row].item()[:3])

        admitted, violated = readings["admitted"], readings["violated"]
        lhs, rhs, excess = readings["lhs"], readings["rhs"], readings["excess"]
        self.instances += int(np.count_nonzero(admitted))
        self.trivial += int(np.count_nonzero(admitted & readings["trivial"]))
        ratio = np.where(rhs > 0, lhs / rhs, -np.inf)
        if len(rows := np.flatnonzero(admitted & violated)):
            ranked = rows[np.argsort(-excess[rows], kind="stable")]
            spread = ranked[np.linspace(0, len(rows) - 1, 6).astype(int)]
            self.suspects += map(sighting, dict.fromkeys([*spread, rows[ratio[rows].argmax()]]))
        if len(rows := np.flatnonzero(admitted & ~violated & ~readings["trivial"])):
            clear = np.where(rhs > 1e-3 * self.referee.usual, ratio, -np.inf)
            best = {rows[each[rows].argmax()] for each in (excess, ratio, clear)}
            self.notable += map(sighting, sorted(best))
            if len(self.sample) < SAMPLE:
                self.sample += map(sighting, _spread(rows, 1 + min(len(rows) // 8, 11)))
            if ties and len(self.close) < CLOSE:
                is_close = np.abs(excess[rows]) <= 1e-9 * np.abs(lhs[rows])
                self.close += map(sighting, _spread(rows[is_close], ties))
        return readings

    def _pay(self, steps: int) -> None:
        if self.lemma.check.statement:
            self.spent += steps / STEPS_PER_EVALUATION
            self.extra += steps / STEPS_PER_EVALUATION

    def _read(self, layout: Layout, coordinates: Array, fixed: Mapping[str, Any]) -> Readings:
        """Call the function on each row. Raise for a fault, unless it is rounding."""
        readings, faults = self.lemma.sweep(layout.instances(coordinates, fixed))
        self.referee.observe(readings)
        if self._replays and readings["violated"].any():
            self._replays -= 1
            row = int(readings["violated"].argmax())
            self.replay(layout, coordinates, fixed, readings, slice(row, row + 1))

        def instance(row: int) -> dict[str, Any]:
            return layout.instances(coordinates[[row, row]], fixed)[0]

        endless = np.flatnonzero(
            readings["trivial"] & ~np.isfinite(readings["lhs"] + readings["rhs"])
        )
        rows = np.array([*faults, *(() if self.exact.is_hopeless else endless)], int)
        if len(rows) > 1:  # climbers come back to the same corner again and again
            rows = rows[np.sort(np.unique(coordinates[rows], axis=0, return_index=True)[1])]
        calls = self.lemma.calls
        for row in _spread(rows, 64 if self.exact.spent < 4 * self.lemma.budget else 4):
            if result := self.evaluate(
                Point(layout, coordinates[row], fixed), partial(instance, row)
            ):
                readings[row] = result.reading()
        self.spent += self.lemma.calls - calls
        return readings

    def replay(
        self,
        layout: Layout,
        coordinates: Array,
        fixed: Mapping[str, Any],
        readings: Readings,
        rows: slice,
    ) -> None:
        """Raise unless some rows of a batch give the same sides a second time."""
        again, faults = self.lemma.sweep(layout.instances(coordinates, fixed)[rows])
        again[faults] = readings[rows][faults]
        points = [Point(layout, row, fixed) for row in coordinates[rows]]
        require_same_readings(self.lemma, points, readings[rows], again, self.referee.usual)

    def record_one(self, point: Point) -> Readings:
        """Evaluate and count one instance, and keep its whole result."""
        self.spent += weight(point.layout)
        if (result := self.evaluate(point)) is None:
            return np.zeros(1, READING)
        self.instances += 1
        self.trivial += result.trivial
        sighting = Sighting(point, result.lhs, result.rhs, result.excess, result)
        if result.violated:
            self.suspects.append(sighting)
        elif not result.trivial:
            self.notable.append(sighting)
            self.sample += [sighting] * (len(self.sample) < SAMPLE)
            self.close += [sighting] * (abs(result.excess) <= 1e-9 * abs(result.lhs))
        readings = np.array([result.reading()], READING)
        self.referee.observe(readings)
        return readings

    def evaluate(self, point: Point, build: Build | None = None) -> Comparison | None:
        """Compare the sides, in balls where floats fail. Return None for what is no instance."""
        try:
            result = self.lemma.evaluate(point, build)
        except Undefined as fault:
            return self._without_floats(point, fault)
        if result and not (result.exact or math.isfinite(result.lhs + result.rhs)):
            settled = None if self.exact.is_hopeless else self.exact.at(point)
            if settled and settled.verdict in ("holds", "violated") and not settled.wraps:
                self.in_balls += 1
                return comparison(settled)
        return result

    def _without_floats(self, point: Point, fault: Undefined) -> Comparison | None:
        """Raise the fault, unless it is one of floats alone or of an isolated instance."""
        settled = None if self.exact.is_hopeless else self.exact.at(point)
        verdict = settled.verdict if settled else "undecided"
        if verdict == "holds" and fault.cause == "edge":
            self.on_edge += 1
            return None
        if settled and verdict in ("holds", "violated") and not settled.wraps:
            self.in_balls += 1
            return comparison(settled)
        if settled and verdict == "undecided" and self._is_beyond_floats(point, fault):
            self.too_large += 1
            return None
        if verdict == "singular" or (verdict == "undecided" and fault.cause == "division"):
            if not is_isolated(self.lemma.domain, point, self._is_defined):
                raise fault
            self.referee.undefined = self.referee.undefined or point
        elif verdict == "undecided" and fault.cause == "edge":
            if not undefined_by_rounding(lambda near: self.lemma.sides(near, 0), point):
                raise fault
            self.on_edge += 1
        elif verdict != "excluded":
            raise fault
        return None

    def _is_beyond_floats(self, point: Point, fault: Undefined) -> bool:
        """A typed statement is defined wherever its hypotheses hold, so its NaN is an overflow.

        Only an identity can do without such instances, since a bound may fail there alone.
        """
        if not self.lemma.equal:
            return False
        is_typed = self.lemma.check.statement is not None and fault.cause != "edge"
        return is_typed or self.lemma.trapped(point.inputs(), "over", "") is not None

    def _is_defined(self, point: Point) -> bool:
        if (sides := self.lemma.sides(point, 0)) is None or not np.isnan(sides).any():
            return True
        settled = None if self.exact.is_hopeless else self.exact.at(point)
        return settled is not None and settled.verdict in ("holds", "violated", "excluded")

    def decide(self, point: Point, result: Comparison | None) -> None:
        """Have exact arithmetic judge an instance, whatever floats made of it."""
        if (ruling := self.exact.rule(point, result)) and ruling.violation:
            self.confirmed.append(Trial(point, ruling.violation))

    def propose(self, point: Point, *, is_member: bool) -> None:
        """Judge an instance that ball arithmetic has found, which may lie between floats.

        is_member: it is sure to lie in its spaces. Otherwise only exact arithmetic may judge it.
        """
        rounded = in_floats(point)
        try:
            result = self.lemma.evaluate(rounded)
        except CheckFailure as fault:
            result, verdict = None, (settled := self.exact.at(point)) and settled.verdict
            if verdict == "singular":
                self.referee.undefined = self.referee.undefined or point
            if verdict == "undefined" or (
                verdict == "undecided" and not isinstance(fault, Undefined)
            ):
                raise
        self.instances += 1
        self.decide(point, result)
        if result and result.violated and not (self.confirmed or self.exact.is_wrong):
            # Balls and floats agree, where the trace at one point cannot speak: it may not guess
            # an array's type, and a computed constant is equal to its own float alone.
            meant, binary = self.exact.at(rounded), self.exact.at(rounded, "binary")
            verdicts = meant and meant.verdict, binary and binary.verdict
            if verdicts == ("undecided", "violated") or (is_member and not meant):
                self.confirmed.append(Trial(rounded, result))

    def trial(self, sighting: Sighting) -> Trial | None:
        result = sighting.result or self.evaluate(sighting.point)
        return result and Trial(sighting.point, result)

    def confirm(self, suspect: Sighting) -> Trial | None:
        """Return the violation, with exact sides if they can be had, unless it is rounding."""
        trial, traced, integrated = self.trial(suspect), self.exact.spent, Work.done
        settled = self.referee.settle(trial) if trial and trial.result.violated else None
        self._pay(Work.done - integrated + (0 if settled else self.exact.spent - traced))
        self.dismissed += settled is None
        if settled is None and self._is_faint(suspect):
            self._noise.append(suspect.excess)
        return settled

    def _is_faint(self, suspect: Sighting) -> bool:
        """Say whether both sides are so near zero, or to each other, that they may be noise."""
        return suspect.excess < 1e-6 * self.referee.usual

    def _unfamiliar(self, suspects: list[Sighting]) -> list[Sighting]:
        """Pass over, ever more often, faint suspects of the size of those already dismissed.

        A tight lemma may have thousands, and examining one costs hundreds of evaluations.
        """
        if len(self._noise) < 6 or not suspects:
            return suspects
        self._reviews += 1
        low, high = min(self._noise) / 100, max(self._noise) * 10
        fresh = [s for s in suspects if not (self._is_faint(s) and low <= s.excess <= high)]
        is_due = self._reviews.bit_count() == 1
        return fresh or [max(suspects, key=lambda each: each.excess)] * is_due

    def review(self, count: int) -> bool:
        """Confirm the largest real violation among `count` suspects, and the largest ratio.

        Say whether the lemma is refuted by now.
        """
        suspects, self.suspects = self._unfamiliar(self.suspects), []
        if suspects:
            order = sorted(range(len(suspects)), key=lambda index: -suspects[index].excess)
            places = np.unique(np.linspace(0, len(order) - 1, count).astype(int))
            judged: dict[int, Trial | None] = {}
            for place in places:
                judged[order[place]] = largest = self.confirm(suspects[order[place]])
                if largest:
                    break
            # The first suspect of a climb is the one furthest from any rounding noise at its end.
            other = max(order, key=lambda index: suspects[index].ratio or 0) if largest else 0
            ratios = [each.result.ratio or 0 for each in self.confirmed]
            if other not in judged and (not ratios or (suspects[other].ratio or 0) > max(ratios)):
                judged[other] = self.confirm(suspects[other])
            self.confirmed += filter(None, judged.values())
        return bool(self.confirmed)


def _spread(rows: Any, count: int) -> Any:
    return rows if len(rows) <= count else rows[np.linspace(0, len(rows) - 1, count).astype(int)]


def weight(layout: Layout) -> float:
    """Return what one instance costs of the budget: more than one evaluation, if it is huge."""
    return max(1, layout.entries / 2000)
