"""Experiments: paired differences whose means should be positive."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.budgets import ERROR_LEVEL, Context, Task
from lemmalab.declaring.claims import Check, Outcome, Plan, Verdict
from lemmalab.declaring.figures import Figure
from lemmalab.evidence.measures import Difference, ExperimentEvidence
from lemmalab.sampling.arguments import (
    MAX_LOOKS,
    MAX_REPETITIONS,
    explained,
    require,
    require_count,
    require_function,
    require_parameters,
)
from lemmalab.sampling.intervals import guarded_interval
from lemmalab.sampling.replicates import Block, doublings, draw_block, extend

Replicate = dict[str, Array]

REPETITIONS = 160
"""Nothing is known of the noise by default. So many miss a loss of one in ten once in 2e7 runs."""


@dataclass(frozen=True)
class Experiment:
    """The method behind `@experiment`."""

    positive: tuple[str, ...]
    reported: tuple[str, ...]
    repetitions: int
    full_repetitions: int
    looks: int | None
    figures: Callable[[Replicate], Sequence[Figure]] | None
    kind = "experiment"

    def work(self, check: Check, context: Context, task: Task) -> Block:
        rng = context.stream(check.id, task.start)
        reads_data = "data_dir" in inspect.signature(check.function).parameters
        keywords = {"data_dir": context.data_dir} if reads_data else {}

        def replicate() -> Replicate:
            returned = check.function(rng, **keywords)
            if not isinstance(returned, Mapping):
                raise TypeError(f"must return a dict of numbers, got {type(returned).__name__}")
            values = {name: np.asarray(value, float) for name, value in returned.items()}
            for name in self.positive + self.reported:
                if name not in values or values[name].ndim or not np.isfinite(values[name]):
                    raise ValueError(f"{name!r} must be a finite number, got {values.get(name)}")
            return values

        return draw_block(check, task.size, replicate)

    def plan(self, check: Check, context: Context) -> Plan:
        first = self.full_repetitions if context.profile == "full" else self.repetitions
        looks = self.looks or context.budget.experiment_looks
        level = ERROR_LEVEL / looks / len(self.positive)
        replicates: list[Replicate] = []
        verdict: Verdict = "inconclusive"
        for drawn, wanted in doublings(first, looks, MAX_REPETITIONS):
            yield from extend([replicates], drawn, wanted, smallest=5)
            stacked = {name: np.array([one[name] for one in replicates]) for name in replicates[0]}
            intervals = {
                name: guarded_interval(stacked[name], level)
                for name in self.positive + self.reported
            }
            if any(intervals[name][1] < 0 for name in self.positive):
                verdict = "refuted"
            elif all(intervals[name][0] > 0 for name in self.positive):
                verdict = "holds"
            if verdict != "inconclusive":
                break
        evidence = ExperimentEvidence(
            repetitions=wanted,
            differences=[
                Difference(
                    name=name,
                    mean=stacked[name].mean(),
                    interval=interval,
                    decides=name in self.positive,
                )
                for name, interval in intervals.items()
            ],
            figures=[each.as_json() for each in self.figures(stacked)] if self.figures else None,
        )
        measured = "; ".join(
            "{} is {:.3g} [{:.3g}, {:.3g}]".format(name, stacked[name].mean(), *intervals[name])
            for name in self.positive
        )
        reason = f"Over {wanted} repetitions, {measured}, where the claim is above 0."
        return Outcome(verdict, reason, evidence.record())


@explained
def experiment(
    *,
    positive: Sequence[str],
    reported: Sequence[str] = (),
    repetitions: int = REPETITIONS,
    full_repetitions: int | None = None,
    looks: int | None = None,
    figures: Callable[[Replicate], Sequence[Figure]] | None = None,
) -> Callable[[Callable[..., Any]], Check]:
    """Claim that the differences named in `positive` have positive means.

    `function(rng)` returns one replicate as a dict of numbers and arrays. If it has a `data_dir`
    parameter, it receives the run's data folder there.

    reported: further differences, which get intervals but have no say in the verdict.
    repetitions, full_repetitions: replicates at the first look, and the same in the full profile.
        Fewer than the default suit costly replicates that have no rare, large values.
    looks: how often at most to look, doubling the replicates each time.
    figures: draws figures from the replicates, stacked along a new first axis.
    """
    positive, reported = _names("positive", positive), _names("reported", reported)
    require("positive", positive, bool(positive), "a list of at least one name")
    require_count("repetitions", 0 if repetitions is None else repetitions, 2, MAX_REPETITIONS)
    require_count("full_repetitions", full_repetitions, 2, MAX_REPETITIONS)
    require_count("looks", looks, 1, MAX_LOOKS)
    require_function("figures", figures)
    full = int(full_repetitions or repetitions)
    method = Experiment(positive, reported, int(repetitions), full, looks, figures)

    def declare(function: Callable[..., Any]) -> Check:
        declared = Check(function, method)
        reads_data = "data_dir" in inspect.signature(function).parameters
        require_parameters(function, "rng", **({"data_dir": None} if reads_data else {}))
        return declared

    return declare


def _names(argument: str, given: Any) -> tuple[str, ...]:
    wanted = 'a list of names, like ["gain"]'
    require(argument, given, isinstance(given, Iterable) and not isinstance(given, str), wanted)
    names = tuple(given)
    require(argument, given, all(isinstance(name, str) for name in names), wanted)
    return names
