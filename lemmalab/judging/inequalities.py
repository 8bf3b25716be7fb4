"""Inequalities and identities: claims about every instance of a domain."""

import inspect
import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Never

import numpy as np

from lemmalab.declaring.budgets import Context, Task
from lemmalab.declaring.claims import Check, Outcome, Plan
from lemmalab.declaring.domain import Domain
from lemmalab.declaring.failures import CheckFailure
from lemmalab.declaring.plain import plain
from lemmalab.declaring.spaces import choice
from lemmalab.declaring.spaces.space import describe
from lemmalab.evidence.measures import Instance, SearchEvidence
from lemmalab.searching.lemma import Lemma, Trial
from lemmalab.searching.mistakes import shared_generator
from lemmalab.searching.search import Coverage, search
from lemmalab.searching.trials import Sighting, Trials

SHORT_ATTEMPT = 300
"""The prover's allowance during a search: about what ending the search early would save."""


@dataclass(frozen=True)
class Search:
    """The method behind `@inequality` and `@identity`.

    Task 0 is the search itself, and task k the same without the k-th precondition.
    """

    kind: str
    domain: Domain

    def work(self, check: Check, context: Context, task: Task) -> Outcome:
        requires = {
            name: predicate
            for number, (name, predicate) in enumerate(check.options.requires.items(), start=1)
            if number != task.point
        }
        effort = check.options.effort
        examples = 15 * max(5, round(context.budget.hypothesis_draws * min(1, 12 * effort)))
        # Climbing on an identity's rounding error leads nowhere, so it gets less.
        evaluations = context.budget.evaluations * effort / (4 if self.kind == "identity" else 1)
        trials = Trials(
            Lemma(check, requires, round(evaluations)), context.stream(check.id, task.point)
        )
        generator = shared_generator()
        prover = _Prover(
            check, context.proofs and not task.point and check.options.role != "control"
        )
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Using `(assume|reject)` outside")
            try:
                coverage = search(trials, self.domain, examples, lambda: prover.settles(short=True))
                if trials.confirmed:
                    return _refuted(trials, coverage, stores=prover.is_asked)
                if trials.referee.overflow:
                    raise trials.referee.overflow
                # Without an instance, a proof may only show that the preconditions are never met.
                is_proved = bool(trials.notable) and prover.settles(
                    short=not _merits_long_attempt(check, self.domain, context)
                )
                outcome = prover.added_to(_unrefuted(trials, coverage, is_proved))
            except CheckFailure as failure:
                return Outcome("error", str(failure))
        if shared_generator() != generator and not self.domain.strategies:  # Hypothesis seeds it
            return replace(outcome, reason=outcome.reason + _DRAWS)
        return outcome

    def plan(self, check: Check, context: Context) -> Plan:
        [outcome] = yield [Task()]
        names = list(check.options.requires)
        if context.drop_preconditions and names and outcome.verdict in ("holds", "inconclusive"):
            dropped = yield [Task(point=number + 1) for number in range(len(names))]
            outcome.evidence["preconditions"] = {
                name: _NEED[without.verdict] for name, without in zip(names, dropped, strict=True)
            }
        return outcome


def _merits_long_attempt(check: Check, domain: Domain, context: Context) -> bool:
    """On a lemma with many variables, a long attempt costs ten searches and seldom succeeds."""
    smallest = domain.layout(tuple(size.low for size in domain.dimensions))
    return len(smallest.low) <= 12 or check.options.claim is not None or context.profile == "full"


class _Prover:
    """Makes a short attempt at a proof when the search first asks, and a full one after it."""

    def __init__(self, check: Check, wanted: bool) -> None:
        self.check, self.wanted, self.is_asked = check, wanted, wanted
        self.proof: dict[str, Any] | None = None
        self.reason = ""

    def settles(self, *, short: bool) -> bool:
        if self.wanted and not (short and self.reason):
            from lemmalab.proving import prove

            attempt = prove(self.check, allowance=SHORT_ATTEMPT) if short else prove(self.check)
            self.proof, self.reason = attempt.proof, attempt.reason
            self.wanted = attempt.exhausted and not (self.proof and self.proof["complete"])
            if self.wanted and short:
                self.reason += "; the full profile tries for longer"
        return bool(self.proof and self.proof["complete"])

    def added_to(self, outcome: Outcome) -> Outcome:
        evidence = outcome.evidence | ({"unproved": self.reason} if self.reason else {})
        if not self.proof or outcome.verdict != "holds":
            return replace(outcome, evidence=evidence)
        said = "Proved." if self.proof["complete"] else f"Proved only for {self.proof['scope']}."
        return Outcome("holds", f"{outcome.reason} {said}", evidence, self.proof)


_NEED = {
    "refuted": "needed",
    "holds": "not shown to be needed",
    "inconclusive": "inconclusive",
    "error": "needed for the sides to be defined",
}

_DRAWS = (
    " It draws random numbers, though no instance was seen to give two answers; if its sides "
    "depend on them, declare it with @expectation."
)


def _instance(trial: Trial) -> Instance:
    point, result = trial
    details = plain(result.details) if result.details else None
    return Instance(inputs=plain(point.inputs()), lhs=result.lhs, rhs=result.rhs, details=details)


def _evidence(trials: Trials, coverage: Coverage) -> SearchEvidence:
    return SearchEvidence(
        instances=trials.instances,
        nontrivial=trials.instances - trials.trivial,
        exhaustive=coverage.exhaustive,
        dismissed=trials.dismissed,
    )


def _statement(check: Check, trial: Trial) -> dict[str, Any]:
    from lemmalab.tracing.refutations import refutation

    return refutation(check, [*trial.point.layout.chosen.values()], trial.point.inputs())


def _refuted(trials: Trials, coverage: Coverage, stores: bool) -> Outcome:
    simplest = trials.confirmed[0]
    worst = max(trials.confirmed, key=lambda trial: trial.result.excess)
    ratios = [trial.result.ratio for trial in trials.confirmed if trial.result.ratio is not None]
    exact_sides = simplest.result.exact_sides
    evidence = replace(
        _evidence(trials, coverage),
        worst_margin=-worst.result.excess,
        worst_ratio=max(ratios, default=None),
        worst=_instance(worst),
        counterexample=replace(
            _instance(simplest),
            exact=exact_sides is not None,
            exact_sides=exact_sides,
            refutes=_statement(trials.lemma.check, simplest) if stores and exact_sides else None,
        ),
    )
    lhs, rhs = simplest.result.lhs, simplest.result.rhs
    digits = next((k for k in range(4, 17) if f"{lhs:.{k}g}" != f"{rhs:.{k}g}"), 17) + 1
    left, right = f"{lhs:.{digits}g}", f"{rhs:.{digits}g}"
    if exact_sides and (lhs == rhs or math.isinf(lhs + rhs)):  # floats cannot tell them apart
        left, right = exact_sides
    reason = (
        f"A counterexample has left side {left} and right side {right}"
        f"{', confirmed in exact arithmetic' if exact_sides else ''}."
    )
    return Outcome("refuted", reason, evidence.record())


def _unrefuted(trials: Trials, coverage: Coverage, is_proved: bool) -> Outcome:
    evidence, tightness = _evidence(trials, coverage), ""
    if closest := next(_passing(trials, lambda sighting: sighting.excess), None):
        tightest = closest if trials.lemma.equal else _tightest(trials, coverage)
        evidence = replace(
            evidence,
            worst_margin=0.0 - closest.result.excess,
            worst_ratio=tightest.result.ratio if tightest else None,
            worst=_instance(tightest or closest),
        )
        if tightest and not trials.lemma.equal:
            tightness = f"; the largest ratio of the sides is {tightest.result.ratio:.6g}"
    if not (coverage.suffices or is_proved):
        reason = (
            f"Only {coverage.informative:,} of {coverage.drawn:,} independent draws met the "
            "preconditions and could have failed, which is too few to judge."
        )
        if trials.lemma.domain.strategies:
            reason += " A strategy's `filter` and an `assume` count as preconditions."
        return Outcome("inconclusive", reason, evidence.record())
    count = f"{trials.instances:,} instance{'s' * (trials.instances != 1)}"
    reason = f"No violation in {count}{tightness}."
    if trials.dismissed:
        reason += " Apparent violations were traced to rounding."
    if trials.on_edge:
        reason += " Instances within rounding of where a side is undefined were passed over."
    return Outcome("holds", reason, evidence.record())


def _passing(
    trials: Trials, key: Callable[[Sighting], float | None], above: float = -math.inf
) -> Iterator[Trial]:
    """Yield the instances that pass with a right side of at least `above`, the highest first."""
    rated = [each for each in trials.notable if key(each) is not None and each.rhs >= above]
    for sighting in sorted(rated, key=lambda each: -(key(each) or 0)):
        if (trial := trials.trial(sighting)) and not trial.result.violated:
            yield trial


def _tightest(trials: Trials, coverage: Coverage) -> Trial | None:
    """Return the instance of largest ratio, passing over small sides that are mere noise."""
    above = -math.inf
    while True:
        rated = _passing(trials, lambda sighting: sighting.ratio, above)
        if not (best := next((each for each in rated if each.result.ratio is not None), None)):
            return None
        is_small = best.result.rhs < 1e-3 * trials.referee.usual and not coverage.exhaustive
        if not (is_small and trials.referee.is_noisy(best, 1e-6 * best.result.rhs)):
            return best
        above = 100 * max(best.result.rhs, above, 1e-30 * trials.referee.usual)


def _declare(
    kind: str, misplaced: tuple[Any, ...], variables: Mapping[str, Any]
) -> Callable[[Callable[..., Any]], Check]:
    if misplaced:
        raise TypeError(
            f"give each variable by name, as in @{kind}(x=spaces.real(0, 1)); "
            f"got {describe(misplaced[0])} without one"
        )
    method = Search(kind, Domain(variables))

    def declare(function: Callable[..., Any]) -> Check:
        declared = Check(function, method)
        try:
            inspect.signature(function).bind(**variables)
        except TypeError as error:
            raise TypeError(f"{function.__name__} and its spaces disagree: {error}") from None
        return declared

    return declare


def inequality(*misplaced: Never, **variables: Any) -> Callable[[Callable[..., Any]], Check]:
    """Claim that `lhs <= rhs` for all values of the variables; the function returns both sides.

    Each keyword names a variable and gives its space, or a Hypothesis strategy. Arrays are
    compared entry by entry.
    """
    return _declare("inequality", misplaced, variables)


def identity(*misplaced: Never, **variables: Any) -> Callable[[Callable[..., Any]], Check]:
    """Claim that `lhs == rhs` for all values of the variables, as `inequality` does for `<=`."""
    return _declare("identity", misplaced, variables)


def witness(*misplaced: Never, **values: Any) -> Callable[[Callable[..., Any]], Check]:
    """Claim that `lhs <= rhs` at one instance, whose variables have the values given."""
    return _declare(
        "inequality", misplaced, {name: choice(value) for name, value in values.items()}
    )
