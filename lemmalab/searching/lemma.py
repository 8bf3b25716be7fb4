"""Calls the author's function, and explains what goes wrong in it."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from lemmalab import tracing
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
from lemmalab.declaring.domain import Layout, Point
from lemmalab.declaring.failures import CheckFailure, explain
from lemmalab.declaring.plain import plain
from lemmalab.declaring.progress import note_progress
from lemmalab.declaring.spaces.space import Space, describe
from lemmalab.searching.definitions import defined, definitions

UNMET: Any = object()
"""What a call returns where a precondition or an `assume` fails."""

Build = Callable[[], dict[str, Any]]
"""Makes an instance afresh. A row of a batch may differ from its `Point` in the last bit."""

UNCONVERGED = (
    "The integral is probably divergent|The maximum number of (subdivisions|cycles)"
    "|Extremely bad integrand|The algorithm does not converge"
)
"""How SciPy's `quad` warns that the finite number which it returns may mean nothing."""

_EDGED = ("sqrt", "log", "arccos", "arcsin", "arctanh", "power")
"""The functions that are defined up to an edge, which rounding may overstep."""


class Trial(NamedTuple):
    point: Point
    result: Comparison


class Undefined(CheckFailure):
    """Floats give a side no value, which may be the fault of floats or of this one instance.

    cause: an argument past the edge of a function's domain, 0/0 or the like, or an overflow.
    """

    cause: Literal["edge", "division", "overflow"]


class _Solved(dict[str, Any]):
    """An instance in which equations were solved. `met` says if those preconditions now hold."""

    met: Mapping[str, bool]


class Lemma:
    """A check's function with the preconditions in force, and a count of the calls to it.

    domain: the check's own, but with the equations among the preconditions solved.
    is_exact: it has returned sides that are compared without a tolerance.
    unconverged: the place of the first instance that was passed over because a quadrature failed.
    """

    def __init__(
        self, check: Check, requires: Mapping[str, Callable[..., Any]], budget: int
    ) -> None:
        self.check, self.requires, self.budget = check, requires, budget
        self.equal, self.strict = check.method.kind == "identity", check.options.strict
        self.tolerance = TOLERANCE if check.options.tolerance is None else check.options.tolerance
        self.preconditions = {name: by_name(predicate) for name, predicate in requires.items()}
        self.domain = check.domain
        self.calls = 0
        self.is_exact = False
        self.unconverged: str | None = None
        spaces = self.domain.spaces
        self._may_be_empty = [name for name, space in spaces.items() if space.needs]
        self._may_be_empty *= any(map(_has_open_end, spaces.values()))
        self._choices = [name for name, space in spaces.items() if space.name == "choice"]
        self._declared, self._solved = self.domain, dict[Any, tracing.Substitution | None]()
        self.has_equations = bool(requires) and not self.domain.strategies
        if self.has_equations:
            sizes = tuple(size.low for size in self.domain.dimensions)
            first = {name: spaces[name].arguments["options"][0] for name in self._choices}
            self.has_equations = self.substitution(sizes, first) is not None
        if self.has_equations:
            self.domain = self.domain.solving(self._solve)
        elif requires and not self.domain.strategies and (pairs := self._definitions()):
            self.domain = self.domain.solving(partial(self._define, pairs))

    def _definitions(self) -> list[tuple[str, str]]:
        layout = self.domain.layout(tuple(size.high for size in self.domain.dimensions))
        unit = np.random.default_rng(0).random(len(layout.low))
        return definitions(
            self.domain, self.preconditions, Point(layout, layout.from_unit(unit), {}).inputs()
        )

    def _define(
        self, pairs: list[tuple[str, str]], _: Layout, inputs: dict[str, Any]
    ) -> dict[str, Any]:
        if self._are_met([label for label, _ in pairs], inputs):
            return inputs
        return defined(self.domain, self.preconditions, pairs, inputs)

    def _are_met(self, names: Sequence[str], inputs: dict[str, Any]) -> bool:
        try:
            return all(self.preconditions[name](inputs) for name in names)
        except Exception:  # `call` meets it again, and says where
            return True

    def substitution(
        self, sizes: tuple[int, ...], inputs: Mapping[str, Any]
    ) -> tracing.Substitution | None:
        if not self.has_equations:
            return None
        choices = {name: inputs[name] for name in self._choices}
        if (key := (sizes, *map(describe, choices.values()))) not in self._solved:
            layout = self._declared.layout(sizes)
            self._solved[key] = tracing.substitution(self._declared, layout, choices, self.requires)
        return self._solved[key]

    def _solve(self, layout: Layout, inputs: dict[str, Any]) -> dict[str, Any]:
        """An instance that meets the equations as it is stays, since it may be another solution."""
        found = self.substitution(tuple(layout.chosen.values()), inputs)
        if found is None or self._are_met(found.names, inputs):
            return inputs
        changed = found.in_floats(inputs)
        solved = _Solved(inputs | (changed or {}))
        solved.met = dict.fromkeys(found.names, changed is not None)
        return solved

    def count(self, calls: int) -> None:
        self.calls += calls
        note_progress(self.calls, max(self.calls, self.budget))

    def call(self, inputs: dict[str, Any]) -> Any:
        """Return what the function returns, or `UNMET`. Its exceptions pass."""
        self.count(1)
        try:
            if self._may_be_empty and any(_is_nan(inputs[name]) for name in self._may_be_empty):
                return UNMET
            met = inputs.met if isinstance(inputs, _Solved) else {}
            for name, holds in self.preconditions.items():
                if not (met[name] if name in met else holds(inputs)):
                    return UNMET
            return self.check.function(**inputs)
        except Exception as error:
            errors = sys.modules.get("hypothesis.errors")
            if errors and isinstance(error, errors.UnsatisfiedAssumption):
                return UNMET
            if isinstance(error, Warning) and re.match(UNCONVERGED, str(error)):
                self.unconverged = self.unconverged or _at(inputs)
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
        result = compare(returned, self.tolerance, equal=self.equal, strict=self.strict)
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
        except (ArithmeticError, ValueError):
            pass
        return None

    def failure(self, error: BaseException, point: Point) -> CheckFailure:
        """Name the line and the instance at which `error` arose."""
        text = str(error)
        is_edge = (
            isinstance(error, FloatingPointError)
            and text.startswith("NaN")
            and any(name in text for name in _EDGED)
        ) or (isinstance(error, ValueError) and text.startswith(("math domain", "expected a n")))
        message = explain(error, *self.check.location) + place(point)
        is_nan = isinstance(error, NotANumber) or text.startswith("NaN")
        is_division = isinstance(error, ZeroDivisionError | np.linalg.LinAlgError)
        if not (is_edge or is_nan or is_division or isinstance(error, OverflowError)):
            return CheckFailure(message)
        failure = Undefined(message)
        failure.cause = "edge" if is_edge else "division" if is_nan or is_division else "overflow"
        return failure


def _has_open_end(space: Space) -> bool:
    inner = space.arguments.get("space")
    return _has_open_end(inner) if inner else bool(space.arguments.get("open"))


def _is_nan(value: Any) -> bool:
    return isinstance(value, float | np.ndarray) and bool(np.any(value != value))


def place(point: Point) -> str:
    """Describe an instance, briefly, for the end of a message."""
    return _at(point.inputs())


def _at(values: Mapping[str, Any]) -> str:
    inputs = ", ".join(f"{k} = {v}" for k, v in plain(values, digits=6).items())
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
