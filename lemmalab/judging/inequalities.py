"""Inequalities and identities: claims about every instance of a domain."""

import functools
import inspect
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Never

import numpy as np

from lemmalab import proving
from lemmalab.declaring.budgets import Context, Task
from lemmalab.declaring.claims import Check, Outcome, Plan
from lemmalab.declaring.domain import Domain
from lemmalab.declaring.failures import CheckFailure
from lemmalab.declaring.spaces import choice
from lemmalab.declaring.spaces.space import describe
from lemmalab.declaring.stated import searched, with_definitions_substituted
from lemmalab.evidence.leads import Leads
from lemmalab.judging.classes import CLASSES, worst_of_class
from lemmalab.judging.searches import refuted, unrefuted
from lemmalab.judging.ties import proved_tie
from lemmalab.searching.enlarging import fails_when_enlarged
from lemmalab.searching.lemma import UNCONVERGED, Lemma
from lemmalab.searching.mistakes import shared_generator
from lemmalab.searching.search import search
from lemmalab.searching.trials import Trials
from lemmalab.tracing import DISAGREE

SHORT_ATTEMPT = 300
"""The prover's allowance for a lemma that does not merit the full one."""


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
        is_asked = context.proofs and not task.point and check.options.role != "control"
        prover = _Prover(check, is_asked, self.domain, context.profile == "full")
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Using `(assume|reject)` outside")
            warnings.filterwarnings("error", UNCONVERGED)
            try:
                coverage = search(trials, examples, functools.cache(prover.attempt))
                worst = worst_of_class(trials) if is_asked else ""
                if trials.confirmed:
                    outcome = refuted(trials, coverage, stores=is_asked)
                    return replace(outcome, reason=outcome.reason + worst)
                if trials.referee.overflow:
                    raise trials.referee.overflow
                proof, why_not = prover.upheld(trials)
                if not (proof and proof["complete"]) and (far := _at_large_sizes(trials)):
                    return refuted(far, coverage, stores=is_asked)
                if is_asked and not (proof and proof["complete"]) and (tie := proved_tie(trials)):
                    trials.confirmed.append(tie[0])
                    outcome = refuted(trials, coverage, stores=False)
                    return replace(outcome, reason=outcome.reason + tie[1])
                outcome = unrefuted(trials, coverage, proof, why_not)
                outcome = replace(outcome, reason=outcome.reason + worst)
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


def _at_large_sizes(near: Trials) -> Trials | None:
    """A typed statement is about all sizes, of which its search has seen only the smallest."""
    check = near.lemma.check
    if not check.statement or not near.notable:
        return None
    reach = searched(with_definitions_substituted(check.statement), far=True)
    if reach.is_whole:
        return None
    wide = replace(check, method=Search(check.method.kind, Domain(reach.spaces)))
    far = Trials(Lemma(wide, near.lemma.requires, near.lemma.budget // 10), near.rng)
    return far if fails_when_enlarged(near, far) else None


def _merits_long_attempt(check: Check, domain: Domain) -> bool:
    """On a lemma with many variables, a long attempt costs ten searches and seldom succeeds."""
    smallest = domain.layout(tuple(size.low for size in domain.dimensions))
    # A function of a class is one variable to the prover, however many numbers the search gives it.
    counts = (
        len(smallest.low[part]) for _, space, part, _ in smallest.parts if space.name not in CLASSES
    )
    return sum(counts) <= 12 or check.options.claim is not None


class _Prover:
    """Makes one attempt at a proof, when the search asks for it."""

    def __init__(self, check: Check, is_asked: bool, domain: Domain, is_full: bool) -> None:
        self.check, self.is_asked, self.is_full = check, is_asked, is_full
        self.is_long = is_full or _merits_long_attempt(check, domain)
        self.proof: dict[str, Any] | None = None
        self.reason = ""

    def attempt(self) -> tuple[bool, Leads]:
        if not self.is_asked:
            return False, Leads()
        options = {} if self.is_long else {"allowance": SHORT_ATTEMPT}
        attempt = proving.prove(self.check, partial=self.is_full, **options)
        self.proof, self.reason = attempt.proof, attempt.reason
        if attempt.exhausted and not self.is_long:
            self.reason += "; the full profile tries for longer"
        return attempt.is_complete, attempt.leads

    def upheld(self, trials: Trials) -> tuple[dict[str, Any] | None, str]:
        """Return the proof unless the search has shown it to be of something else, and why not."""
        if trials.exact.is_wrong:
            return None, DISAGREE if self.is_asked else ""
        if trials.exact.contested:
            return None, "its truth hangs on how its floats are read" * self.is_asked
        return self.proof, self.reason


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
