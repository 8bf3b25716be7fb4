"""Calls the author's function, and explains what goes wrong in it."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.claims import Check, Skipped, by_name
from lemmalab.declaring.comparison import (
    READING,
    TOLERANCE,
    Comparison,
    NotANumber,
    Readings,
    compare,
    compare_rows,
    unpack,
)
from lemmalab.declaring.domain import Domain, Point
from lemmalab.declaring.failures import CheckFailure, explain
from lemmalab.declaring.plain import plain
from lemmalab.declaring.progress import note_progress

UNMET: Any = object()
"""What a call returns where a precondition or an `assume` fails."""

Build = Callable[[], dict[str, Any]]
"""Makes an instance afresh. A row of a batch may differ from its `Point` in the last bit."""

_EDGED = ("sqrt", "log", "arccos", "arcsin", "arctanh", "power")
"""The functions that are defined up to an edge, which rounding may overstep."""


class Trial(NamedTuple):
    point: Point
    result: Comparison


class Undefined(CheckFailure):
    """A root, a logarithm or the like met an argument outside its domain, perhaps by rounding."""


class Lemma:
    """A check's function with the preconditions in force, and a count of the calls to it.

    is_exact: it has returned sides that are compared without a tolerance.
    too_long: the sizes at which an exact evaluation has reached its limit, which takes a while.
    """

    def __init__(
        self, check: Check, requires: Mapping[str, Callable[..., Any]], budget: int
    ) -> None:
        self.check, self.requires, self.budget = check, requires, budget
        self.equal = check.method.kind == "identity"
        self.tolerance = TOLERANCE if check.options.tolerance is None else check.options.tolerance
        self.preconditions = [by_name(predicate) for predicate in requires.values()]
        self.domain: Domain = check.method.domain  # type: ignore[attr-defined]
        self.calls = 0
        self.is_exact = False
        self.too_long: set[tuple[int, ...]] = set()

    def count(self, calls: int) -> None:
        self.calls += calls
        note_progress(self.calls, max(self.calls, self.budget))

    def call(self, inputs: dict[str, Any]) -> Any:
        """Return what the function returns, or `UNMET`. Its exceptions pass."""
        self.count(1)
        try:
            for holds in self.preconditions:
                if not holds(inputs):
                    return UNMET
            return self.check.function(**inputs)
        except Exception as error:
            errors = sys.modules.get("hypothesis.errors")
            if errors and isinstance(error, errors.UnsatisfiedAssumption):
                return UNMET
            raise

    def evaluate(self, point: Point, build: Build | None = None) -> Comparison | None:
        """Compare the sides at `point`, or return None if a precondition fails there."""
        build = build or point.inputs
        try:
            returned = self.call(build())
            return None if returned is UNMET else self.compare(returned)
        except (Skipped, CheckFailure):
            raise
        except NotANumber as error:
            cause = self.trapped(build(), "invalid", "NaN, from ")
            raise self.failure(cause or error, point) from error
        except (Exception, SystemExit) as error:
            raise self.failure(error, point) from error

    def compare(self, returned: Any) -> Comparison:
        result = compare(returned, self.tolerance, equal=self.equal)
        self.is_exact |= result.exact
        return result

    def sweep(self, instances: Sequence[dict[str, Any]]) -> tuple[Readings, list[int]]:
        """Call the function on each instance, and compare the sides of all at once.

        Also return the rows that raised or gave NaN, which `evaluate` can explain.
        """
        readings, faults = np.zeros(len(instances), READING), []
        floats: dict[Any, list[tuple[Any, ...]]] = {}
        for row, inputs in enumerate(instances):
            try:
                if (returned := self.call(inputs)) is UNMET:
                    continue
                if type(returned) is tuple and len(returned) == 2:
                    lhs, rhs, error, trivial = *returned, 0.0, False
                else:
                    sides = unpack(returned)
                    lhs, rhs, error, trivial = sides.lhs, sides.rhs, sides.error, sides.trivial
                if _are_floats(lhs, rhs) and isinstance(error, float):
                    entry = row, float(lhs), float(rhs), error, bool(trivial)
                    floats.setdefault((), []).append(entry)
                elif _are_float_arrays(lhs, rhs) and isinstance(error, float):
                    entry = row, lhs.flatten(), rhs.flatten(), error, bool(trivial)
                    floats.setdefault(lhs.shape, []).append(entry)
                else:
                    readings[row] = self.compare(returned).reading()
            except (Skipped, CheckFailure):
                raise
            except (Exception, SystemExit):
                faults.append(row)
        for group in floats.values():
            rows, *columns, idle = map(np.array, zip(*group, strict=True))
            left, right, slack = (column.reshape(len(rows), -1) for column in columns)
            found = compare_rows(left, right, slack, tolerance=self.tolerance, equal=self.equal)
            found["trivial"] |= idle
            readings[rows] = found
            faults += rows[~found["admitted"]].tolist()
        return readings, sorted(faults)

    def sides(self, point: Point, entry: int) -> tuple[float, float] | None:
        """Return one entry of the sides: None where a precondition fails, NaN where undefined."""
        try:
            if (returned := self.call(point.inputs())) is UNMET:
                return None
            sides = unpack(returned)
            lhs, rhs = np.broadcast_arrays(sides.lhs, sides.rhs)
            entry = min(entry, lhs.size - 1)
            return float(lhs.flat[entry]), float(rhs.flat[entry])
        except (ArithmeticError, ValueError, TypeError):
            return np.nan, np.nan

    def trapped(self, inputs: dict[str, Any], condition: str, prefix: str) -> BaseException | None:
        """Call again with a floating-point condition raised, to find the line behind it."""
        try:
            with np.errstate(**{condition: "raise"}):  # type: ignore[arg-type]
                self.call(inputs)
        except FloatingPointError as error:
            error.args = (f"{prefix}{error}",)
            return error
        return None

    def failure(self, error: BaseException, point: Point) -> CheckFailure:
        """Name the line and the instance at which `error` arose."""
        text = str(error)
        is_edge = (
            isinstance(error, FloatingPointError)
            and text.startswith("NaN")
            and any(name in text for name in _EDGED)
        ) or (isinstance(error, ValueError) and text.startswith(("math domain", "expected a n")))
        kind = Undefined if is_edge else CheckFailure
        return kind(explain(error, *self.check.location) + place(point))


def place(point: Point) -> str:
    """Describe an instance, briefly, for the end of a message."""
    inputs = ", ".join(f"{k} = {v}" for k, v in plain(point.inputs(), digits=6).items())
    return f" (at {inputs[:300]}{'...' * (len(inputs) > 300)})" if inputs else ""


def _are_floats(lhs: Any, rhs: Any) -> bool:
    if isinstance(lhs, float):
        return isinstance(rhs, float) or (isinstance(rhs, int) and abs(rhs) < 1e300)
    return isinstance(rhs, float) and isinstance(lhs, int) and abs(lhs) < 1e300


def _are_float_arrays(lhs: Any, rhs: Any) -> bool:
    return (
        type(lhs) is type(rhs) is np.ndarray
        and lhs.dtype == rhs.dtype == float
        and lhs.shape == rhs.shape
        and lhs.size > 0
    )
