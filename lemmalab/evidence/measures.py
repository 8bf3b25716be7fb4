"""The numbers behind a verdict: one frozen type for each kind of check, to JSON and back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

import msgspec

from lemmalab.declaring.plain import plain

Interval = tuple[float, float]

_WRITTEN_AS_NULL = ("worst_margin", "worst_ratio", "bound", "chart")
"""Any other field is left out of the file while it is None."""


@dataclass(frozen=True, kw_only=True)
class _Stored:
    def record(self) -> dict[str, Any]:
        """Return the form that `results.json` and `Outcome.evidence` have."""
        return {
            each.name: _written(value)
            for each in fields(self)
            if (value := getattr(self, each.name)) is not None or each.name in _WRITTEN_AS_NULL
        }


def _written(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_written(entry) for entry in value]
    return value.record() if isinstance(value, _Stored) else plain(value)


@dataclass(frozen=True, kw_only=True)
class Evidence(_Stored):
    """figures: each as `Plot.as_json` or `HeatMap.as_json` gives it.
    preconditions: for each one, what dropping it showed.
    """

    figures: list[dict[str, Any]] | None = None
    preconditions: dict[str, str] | None = None


@dataclass(frozen=True, kw_only=True)
class Instance(_Stored):
    """exact: for a counterexample, whether rational or ball arithmetic confirmed it.
    refutes: the exact statement that it refutes, as `tracing.refutations` writes it.
    """

    inputs: dict[str, Any]
    lhs: float
    rhs: float
    details: dict[str, Any] | None = None
    exact: bool | None = None
    exact_sides: tuple[str, str] | None = None
    refutes: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class SearchEvidence(Evidence):
    """Of an inequality or an identity.

    dismissed: apparent violations that were rounding.
    unproved: why there is no proof, where one was tried for.
    undefined: an isolated instance at which a side has no value, such as 0/0.
    """

    instances: int
    nontrivial: int | None = None
    exhaustive: bool = False
    dismissed: int = 0
    worst_margin: float | None = None
    worst_ratio: float | None = None
    worst: Instance | None = None
    counterexample: Instance | None = None
    unproved: str | None = None
    undefined: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Stretch(_Stored):
    """The slope of a rate between two sizes."""

    sizes: tuple[float, float]
    slope: float
    interval: Interval


@dataclass(frozen=True, kw_only=True)
class RateEvidence(Evidence):
    """The slope is that of the grid, and NaN where some mean is zero.

    widened: if that slope was off, the slopes that followed, past the grid where they could be.
    warning: says that the grid's slope is a transient, where the rate holds in spite of it.
    """

    over: str
    against: str
    quantity: str = "error"
    grid: list[int | float]
    regressor: list[float] | None = None
    means: list[float]
    mean_intervals: list[Interval] | None = None
    repetitions: int
    slope: float
    intercept: float | None = None
    interval: Interval
    exponent: float
    tolerance: float = 0.0
    bound: Literal["upper", "lower"] | None = None
    tight: bool | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    chart: str | None = None
    widened: list[Stretch] | None = None
    warning: str | None = None


@dataclass(frozen=True, kw_only=True)
class ProbabilityEvidence(Evidence):
    """Counted in `trials`, or else `exact`. A `tight` bound is attained to within `resolution`.

    estimate, method: for an event too rare to count, its probability and how that was found.
    """

    at_most: float
    estimate: float | None = None
    method: str | None = None
    trials: int | None = None
    failures: int | None = None
    interval: Interval | None = None
    exact: float | None = None
    exact_text: str | None = None
    tight: bool | None = None
    resolution: float | None = None


@dataclass(frozen=True, kw_only=True)
class ExpectationEvidence(Evidence):
    """The point that came closest to failing, measured again on fresh draws.

    lhs, rhs: the means there. interval: of lhs - rhs. event: the left side is a probability.
    points, draws: how many were tried, and how many draws the last measurement had.
    resolution: by how much a tight bound could still fail. replay: a call that draws at `worst`.
    """

    worst: dict[str, Any]
    lhs: float
    rhs: float
    interval: Interval
    tight: bool
    resolution: float | None = None
    event: bool = False
    points: int
    draws: int
    replay: str | None = None


@dataclass(frozen=True, kw_only=True)
class PathPoint(_Stored):
    """A point of a path, with the ratio E[left]/right that fresh draws gave there."""

    inputs: dict[str, Any]
    ratio: float
    interval: Interval


@dataclass(frozen=True, kw_only=True)
class BigOEvidence(Evidence):
    """constant: the least that the evidence allows. worst: where it is needed.
    path, growth: if refuted or doubted, where the ratio grows, and how in words.
    widen: if inconclusive, the variables whose ranges are too short.
    """

    constant: float
    interval: Interval
    worst: dict[str, Any]
    points: int
    path: list[PathPoint] | None = None
    growth: str | None = None
    widen: list[str] | None = None


@dataclass(frozen=True, kw_only=True)
class Difference(_Stored):
    name: str
    mean: float
    interval: Interval
    decides: bool = True


@dataclass(frozen=True, kw_only=True)
class ExperimentEvidence(Evidence):
    repetitions: int
    differences: list[Difference] = field(default_factory=list)


KINDS: dict[str, type[Evidence]] = {
    "inequality": SearchEvidence,
    "identity": SearchEvidence,
    "probability": ProbabilityEvidence,
    "expectation": ExpectationEvidence,
    "big_o": BigOEvidence,
    "high_probability": BigOEvidence,
    "rate": RateEvidence,
    "experiment": ExperimentEvidence,
}


def read(kind: str, record: Mapping[str, Any]) -> Evidence | None:
    """Return the evidence that `record` holds; a skip or an error has none."""
    # Only the lax mode reads "Infinity" and "NaN" as numbers.
    return msgspec.convert(record, KINDS[kind], strict=False) if record else None
