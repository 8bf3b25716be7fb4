"""Probabilities: a bad event that should be rare."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lemmalab.declaring.budgets import ERROR_LEVEL, Context, Task
from lemmalab.declaring.claims import Check, Outcome, Plan
from lemmalab.declaring.comparison import TOLERANCE, compare
from lemmalab.declaring.failures import CheckFailure
from lemmalab.evidence.measures import ProbabilityEvidence
from lemmalab.sampling.arguments import (
    MAX_TRIALS,
    explained,
    is_finite,
    require,
    require_count,
    require_parameters,
)
from lemmalab.sampling.intervals import DOUBTFUL, TIGHT, binomial_interval
from lemmalab.sampling.meter import metered
from lemmalab.sampling.rare.events import RareEvent, tail_picture
from lemmalab.sampling.rare.margins import Scorer
from lemmalab.sampling.rare.trials import Unreachable
from lemmalab.sampling.replicates import Block, doublings, draw_block, extend
from lemmalab.sampling.undefined import Watch

_LARGEST_BATCH = 2**20
_SCREENING, _STEERING = Task(point=1), Task(point=2)
_SCREENING_WORK = 50_000
"""A few trials may settle a loose bound, and miss a NaN. So much work looks for one in any case."""

_RARE = 1e-3
"""A bound under this that counting leaves open is decided on steered draws."""

_GLANCE, _STEERED = 4096, 400_000


@dataclass(frozen=True)
class SampledProbability:
    """The method behind `@probability` for a function that draws trials."""

    at_most: float
    trials: int
    batched: bool
    kind = "probability"

    def work(self, check: Check, context: Context, task: Task) -> Block | Outcome:
        if task == _STEERING:
            return self._steered(check, context)
        rng = context.stream(check.id, task.start)
        if task == _SCREENING:
            rng, batch = context.stream(check.id, "screening"), 64 * self.batched
            with np.errstate(all="ignore"):
                check.function(rng, *[batch] * self.batched)  # it may fill caches
            usage = metered(lambda rng: check.function(rng, *[batch] * self.batched))
            work = _SCREENING_WORK * context.budget.sampling_effort * check.options.effort
            task = Task(size=min(int(work / usage.work(batch)), 2**17) if usage else 0)
        step = _LARGEST_BATCH if self.batched else 1
        starts, watch = range(0, task.size, step), Watch(check)
        calls = iter(starts)

        def count_failures() -> int:
            start = next(calls)
            shape = (min(step, task.size - start),) if self.batched else ()
            watch.clear()
            returned = watch.hooked(rng, *shape)
            if type(returned) in (bool, np.bool_) and not (shape or watch.place):
                return int(returned)
            happened = np.asarray(returned)
            if happened.shape != shape or not (
                happened.dtype == bool or np.isin(happened, (0, 1)).all()
            ):
                raise ValueError(f"must return True or False for each trial, got {happened}")
            if watch.place:
                raise CheckFailure(watch.complaint)
            return int(np.count_nonzero(happened))

        block = draw_block(check, len(starts), count_failures, watch)
        return Block([sum(block.values)], block.failures)

    def plan(self, check: Check, context: Context) -> Plan:
        looks = context.budget.probability_looks
        first = self.trials * context.budget.first_look_factor
        counts: list[int] = []
        schedule = doublings(first, looks, 10 * MAX_TRIALS)
        is_rare = self.at_most < _RARE
        if is_rare and self.at_most * schedule[-1][1] < 20:  # counting could only refute it
            schedule = [each for each in schedule if each[1] <= max(first, _GLANCE)]
        for drawn, trials in schedule:
            yield from extend([counts], drawn, trials, smallest=4096)
            failures = sum(counts)
            low, high = binomial_interval(failures, trials, ERROR_LEVEL / looks / (1 + is_rare))
            if high <= self.at_most or low > self.at_most:
                break
        if low <= self.at_most and trials < _SCREENING_WORK:
            [block] = yield [_SCREENING]
            if block.failures:
                raise CheckFailure(block.failures[0])
        counted = self._outcome(failures, trials, low, high)
        if counted.verdict != "inconclusive" or not is_rare:
            return counted
        [steered] = yield [_STEERING]
        if steered.evidence or steered.verdict == "error":
            return steered
        return replace(counted, reason=f"{counted.reason} {steered.reason}")

    def _steered(self, check: Check, context: Context) -> Outcome:
        def call(function: Callable[..., Any], rng: Any, size: int | None) -> Any:
            return function(rng) if size is None else function(rng, size)

        function, bound, rng = check.function, self.at_most, context.stream(check.id, "steered")
        most = round(_STEERED * context.budget.sampling_effort * check.options.effort)
        event = RareEvent(function, Scorer(function), call, self.batched, rng)
        try:
            with np.errstate(all="ignore"):
                chance, trials = event.measure(bound, ERROR_LEVEL / 2, most)
        except Unreachable as obstacle:
            return Outcome("inconclusive", f"The event is out of reach: {obstacle}.")
        verdict = chance.verdict(bound)
        if verdict != "refuted" and chance.undefined > bound:
            reason = f"NaN arose with a chance of about {chance.undefined:.1g}, above the bound."
            return Outcome("error", f"{reason} Treat that case with np.isnan or np.where.")
        tight = verdict == "holds" and chance.high > bound
        evidence = ProbabilityEvidence(
            at_most=bound,
            estimate=chance.estimate,
            method=chance.method,
            trials=trials,
            interval=(chance.low, chance.high),
            tight=tight,
            resolution=chance.high - bound if tight else None,
            figures=[tail_picture(chance, bound).as_json()],
        )
        place = {"holds": "round" if tight else "under", "refuted": "above"}
        reason = (
            f"By {chance.method}, {trials:,} trials put the probability at {chance.estimate:.3g} "
            f"[{chance.low:.3g}, {chance.high:.3g}], {place.get(verdict, 'on both sides of')} the "
            f"claimed {bound:.3g}.{' The bound is tight.' * tight}"
        )
        return Outcome(verdict, reason, evidence.record())

    def _outcome(self, failures: int, trials: int, low: float, high: float) -> Outcome:
        bound = self.at_most
        evidence = ProbabilityEvidence(
            at_most=bound, trials=trials, failures=failures, interval=(low, high), tight=False
        )
        measured = (
            f"{failures:,} failures in {trials:,} trials put the probability in "
            f"[{low:.3g}, {high:.3g}], {{}} the claimed {bound:.3g}."
        )
        if high <= bound:
            return Outcome("holds", measured.format("under"), evidence.record())
        if low > bound:
            return Outcome("refuted", measured.format("above"), evidence.record())
        is_near = failures - trials * bound < DOUBTFUL * math.sqrt(trials * bound * (1 - bound))
        if not (is_near and high - bound <= TIGHT * min(bound, 1 - bound)):
            return Outcome("inconclusive", measured.format("on both sides of"), evidence.record())
        reason = f"{measured.format('round')} The bound is tight, to within {high - bound:.2g}."
        evidence = replace(evidence, tight=True, resolution=high - bound)
        return Outcome("holds", reason, evidence.record())


@dataclass(frozen=True)
class ExactProbability:
    """The method behind `@probability` for a function that computes the probability."""

    at_most: float
    kind = "probability"

    def work(self, check: Check, context: Context, task: Task) -> Outcome:
        value = check.function()
        if not 0 <= float(value) <= 1:
            raise ValueError(f"returned {value}, which is no probability")
        tolerance = TOLERANCE if check.options.tolerance is None else check.options.tolerance
        above = compare((value, self.at_most), tolerance).violated
        return Outcome(
            "refuted" if above else "holds",
            f"The computed probability, {float(value):.3g}, is "
            f"{'above' if above else 'within'} the claimed {self.at_most:.3g}.",
            ProbabilityEvidence(
                at_most=self.at_most,
                exact=float(value),
                exact_text=str(value),
                tight=math.isclose(value, self.at_most, rel_tol=tolerance),
            ).record(),
        )

    def plan(self, check: Check, context: Context) -> Plan:
        [outcome] = yield [Task()]
        return outcome


@explained
def probability(
    *, at_most: float, trials: int = 256, batched: bool = False
) -> Callable[[Callable[..., Any]], Check]:
    """Claim that a bad event has probability `at_most`.

    `function(rng)` says whether the event happened in one trial. With `batched`,
    `function(rng, size)` says so for `size` independent trials. A function without parameters
    returns the probability itself. `trials` is the number at the first look.
    """
    require("at_most", at_most, is_finite(at_most) and 0 <= at_most <= 1, "between 0 and 1")
    require_count("trials", 0 if trials is None else trials, 1, MAX_TRIALS)
    require("batched", batched, isinstance(batched, bool), "True or False")

    def declare(function: Callable[..., Any]) -> Check:
        computed = Check(function, ExactProbability(float(at_most)))
        if not inspect.signature(function).parameters:
            return computed
        require_parameters(function, *(("rng", "size") if batched else ("rng",)))
        return Check(function, SampledProbability(float(at_most), int(trials), batched))

    return declare
