"""Decides whether an apparent violation is real."""

import math

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.comparison import Readings
from lemmalab.declaring.domain import Point
from lemmalab.declaring.failures import CheckFailure
from lemmalab.searching.exact import Exact
from lemmalab.searching.lemma import Lemma, Trial
from lemmalab.searching.mistakes import largest_integer, overflow, require_repeatable, wrap_failure
from lemmalab.searching.rounding import noise_reaches
from lemmalab.searching.undefined import blows_up

SAFETY = 100
"""A violation must be this many times the rounding noise measured round it."""

_SAMPLE = 300


class Referee:
    """Judges suspects, knowing the sides of the first instances seen.

    usual: the median size of those sides.
    infinite: the first violation by an infinite side. It stands unless a finite one turns up.
    undefined: the first isolated instance at which a side has no value.
    """

    def __init__(self, lemma: Lemma, exact: Exact) -> None:
        self.lemma, self.exact = lemma, exact
        self.infinite: Trial | None = None
        self.undefined: Point | None = None
        self.usual = 0.0
        self._overflow: CheckFailure | None = None
        self._sides: Array = np.zeros((0, 2))

    @property
    def overflow(self) -> CheckFailure | None:
        """The first overflow met. It is the outcome unless a real violation turns up."""
        wrapped = self.exact.wrapped
        return self._overflow or (wrap_failure(self.lemma, wrapped) if wrapped else None)

    def observe(self, readings: Readings) -> None:
        if len(self._sides) < _SAMPLE:
            met = readings[readings["admitted"]][:_SAMPLE]
            sides = np.nan_to_num(np.c_[met["lhs"], met["rhs"]], posinf=0, neginf=0)
            self._sides = np.r_[self._sides, sides]
            sizes = np.sort(np.abs(self._sides).max(axis=1))
            self.usual = float(sizes[len(sizes) // 2]) if len(sizes) else 0.0

    def settle(self, trial: Trial) -> Trial | None:
        """Return the violation, with exact sides only if no step rounded, or None if unreal."""
        lemma, (point, result) = self.lemma, trial
        # Whole numbers may have wrapped, or may count rounded results, so they go on to be tested.
        if result.exact_sides and not result.whole:
            return trial
        settled = self.exact.rule(point, result)
        if settled and settled.violation:
            return Trial(point, settled.violation)
        if failure := overflow(lemma, trial):
            self._overflow = self._overflow or failure
            return None
        if settled:
            return None
        require_repeatable(lemma, trial, self.usual)
        if result.whole:
            return Trial(point, result._replace(exact_sides=None))
        if result.excess == math.inf:
            if error := lemma.trapped(point.inputs(), "over", "an infinite side, from "):
                self._overflow = self._overflow or lemma.failure(error, point)
            elif lemma.trapped(point.inputs(), "divide", "") and not blows_up(
                lemma, point, result.entry
            ):
                self.undefined = self.undefined or point
            else:
                self.infinite = self.infinite or trial
            return None
        return None if self.is_noisy(trial, result.excess / SAFETY) else trial

    def look_behind(self, passed: Trial) -> None:
        """Note an integer that wrapped at an instance, since that may hide a violation."""
        if largest_integer(self.lemma, passed.point) is not None:
            self.exact.rule(*passed)
            self._overflow = self._overflow or overflow(self.lemma, passed)

    def is_noisy(self, trial: Trial, level: float) -> bool:
        """Say whether rounding moves the trial's sides by `level` or more near its point."""
        point, result = trial
        own = np.nan_to_num([[result.lhs, result.rhs]], posinf=0, neginf=0)
        ranges = np.ptp(np.r_[own, self._sides], axis=0)
        return noise_reaches(
            level, lambda near: self.lemma.sides(near, result.entry), point, ranges
        )
