"""Decides instances in exact arithmetic, for as long as the lemma's trace can be trusted."""

import math
import re
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from lemmalab import tracing
from lemmalab.declaring.comparison import TOLERANCE, Comparison
from lemmalab.declaring.domain import Point
from lemmalab.searching.lemma import Lemma, Trial

OVERHEAD = 60
"""What one trace costs besides its steps."""

ROUTINE, THOROUGH = 4_000, 50_000
"""The most operations at an instance that passes in floats, and at one that fails."""


class Ruling(NamedTuple):
    """What exact arithmetic makes of an instance: a violation, or None if there is none."""

    violation: Comparison | None


class Exact:
    """spent: the steps of all traces so far.
    is_wrong: the trace and the function have disagreed, so the trace decides nothing any more.
    contested: violations that only one reading of the lemma's floats has been seen to give.
    wrapped: an instance at which the function's integers overflowed.
    tie: an instance of a strict inequality whose sides nothing could tell apart.
    touching: instances at which its slack, which is plain on either side, vanishes.
    beyond: in words, where the lemma fails outside the range of floats.
    unmet: how many violations in floats met the preconditions only by rounding.
    """

    def __init__(self, lemma: Lemma) -> None:
        self.lemma, self.spent, self.is_wrong = lemma, 0, False
        self.contested: dict[tracing.Reading, Trial] = {}
        self.wrapped: Point | None = None
        self.tie: Point | None = None
        self.touching: list[Point] = []
        self.beyond = ""
        self._traced = self._failed = self.unmet = 0
        self._too_long: dict[tuple[int, ...], int] = {}

    @property
    def is_hopeless(self) -> bool:
        return self.is_wrong or (not self._traced and self._failed >= 4)

    def at(
        self, point: Point, reading: tracing.Reading = "meant", limit: int = ROUTINE
    ) -> tracing.Settled | None:
        """Decide an instance in at most `limit` operations."""
        lemma, sizes = self.lemma, tuple(point.layout.chosen.values())
        if self.is_wrong or self._too_long.get(sizes, 0) >= limit:
            return None
        inputs = point.inputs()
        solved = lemma.substitution(sizes, inputs)
        try:
            settled = tracing.settle(lemma.check, inputs, lemma.requires, reading, solved, limit)
        except tracing.Untraceable as error:
            is_long = "more than" in str(error)
            self.spent += 2 * limit if is_long else 5 * OVERHEAD
            self._failed += 1 + is_long
            if is_long and not point.fixed and point.layout.continuous.all():
                self._too_long[sizes] = limit
            return None
        self._traced += 1
        self.spent += OVERHEAD + settled.steps
        return settled

    def rule(self, point: Point, result: Comparison | None) -> Ruling | None:
        """Decide an instance whose sides in floats are `result`, or return None if that fails."""
        limit = THOROUGH if result and result.violated else ROUTINE
        meant = self.at(point, limit=limit)
        if (
            self.lemma.strict
            and result
            and not result.trivial
            and (meant.verdict == "holds" and meant.is_tie if meant else result.excess >= 0)
        ):
            self._note_tie(point)
        if not meant or meant.verdict not in ("violated", "holds", "excluded"):
            return None
        if result and not self._agrees(point, meant, result):
            if meant.wraps:
                self.wrapped = self.wrapped or point
                return Ruling(None)
            self.is_wrong = True
            self.contested.clear()
            return None
        self.unmet += bool(result and result.violated and meant.verdict == "excluded")
        found = {"meant": self._violation(meant, result)}
        if not meant.readings:
            return Ruling(found["meant"])
        binary = self.at(point, "binary", limit)
        found["binary"] = binary and self._violation(binary, result)
        # np.pi is written for pi, so its last digit alone takes nothing from a lemma.
        is_named = not any(re.fullmatch(r"[\d/]+|that decimal", t) for t in meant.readings.values())
        if binary and is_named and not found["meant"] and binary.relative < TOLERANCE:
            return Ruling(None)
        if all(found.values()):
            return Ruling(found["meant"])
        for reading, violation in found.items():
            if violation:
                self.contested.setdefault(reading, Trial(point, violation))  # type: ignore[arg-type]
        return Ruling(None)

    def _note_tie(self, point: Point) -> None:
        """At very large or small inputs, sides that differ may well agree to every digit."""
        values = [np.asarray(value) for value in in_floats(point).inputs().values()]
        sizes = np.abs([x for each in values if each.dtype.kind in "if" for x in each.flat])
        if ((sizes == 0) | ((sizes > 0.01) & (sizes < 10))).all():
            self.tie = self.tie or point

    def _violation(self, settled: tracing.Settled, result: Comparison | None) -> Comparison | None:
        allowed = 0 if result and result.whole else self.lemma.check.options.tolerance or 0
        if settled.verdict != "violated" or settled.relative < allowed:
            return None
        details = result.details if result else None
        return comparison(settled)._replace(
            exact_sides=None if settled.is_guess else settled.texts, details=details
        )

    def _agrees(self, point: Point, settled: tracing.Settled, result: Comparison) -> bool:
        pairs = (settled.lhs, result.lhs), (settled.rhs, result.rhs)
        is_close = all(math.isclose(*pair, rel_tol=TOLERANCE / 4) for pair in pairs)
        if is_close or not math.isfinite(result.lhs + result.rhs):
            return is_close or not settled.wraps
        if settled.verdict != "violated" and not result.violated and settled.entry != result.entry:
            return True
        self.spent += OVERHEAD + settled.steps
        requires = self.lemma.requires if settled.verdict == "excluded" else {}
        return tracing.rounding_explains(
            self.lemma.check, in_floats(point).inputs(), requires, result
        )


def comparison(settled: tracing.Settled) -> Comparison:
    """Sides that no float holds still give the climbers their ratio."""
    lhs, rhs = settled.lhs, settled.rhs
    fits = 0 < abs(lhs) + abs(rhs) < math.inf
    ratio = lhs / rhs if fits and rhs > 0 else None
    guide = (lhs, rhs) if fits else (2 + settled.relative, 2 - settled.relative)
    violated = settled.verdict == "violated"
    return Comparison(lhs, rhs, settled.excess, ratio, violated, guide, entry=settled.entry)


def in_floats(point: Point) -> Point:
    """Return the instance with floats for the fractions of a point that lies between floats."""

    def rounded(value: Any) -> Any:
        is_array = isinstance(value, np.ndarray) and value.size
        if isinstance(value.flat[0] if is_array else value, Fraction):
            return np.asarray(value, float)[()]
        return value

    if not point.is_pinned:
        return point
    return point._replace(fixed={name: rounded(value) for name, value in point.fixed.items()})
