"""What the kinds with spaces share: a random statement about every point of a domain."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lemmalab.declaring.budgets import Context, Task
from lemmalab.declaring.claims import Check, Outcome, Plan
from lemmalab.declaring.domain import Domain
from lemmalab.declaring.failures import CheckFailure
from lemmalab.sampling.arguments import WrongCall
from lemmalab.sampling.draws import Sampler
from lemmalab.sampling.tallies import Ledger

Judge = Callable[[Domain, Ledger, np.random.Generator, float], Outcome]
"""Takes the domain, the draws, the search's own generator, and a factor for all budgets."""

NOWHERE = Outcome(
    "inconclusive",
    "Too few points met the preconditions to judge; put the condition into the spaces.",
)

_NEED = {
    "refuted": "needed",
    "doubted": "probably needed",
    "holds": "not shown to be needed",
    "inconclusive": "inconclusive",
    "error": "needed for the sides to be defined",
}


@dataclass(frozen=True)
class Quantified:
    """Task 0 is the search itself, and task k the same without the k-th precondition."""

    kind: str
    domain: Domain
    judge: Judge
    sampler: Callable[..., Sampler] = Sampler

    def work(self, check: Check, context: Context, task: Task) -> Outcome:
        requires = {
            name: predicate
            for number, (name, predicate) in enumerate(check.options.requires.items(), start=1)
            if number != task.point
        }
        rng = context.stream(check.id, task.point)
        ledger = Ledger(self.sampler(check, requires, rng))
        try:
            with np.errstate(all="ignore"):
                effort = check.options.effort * context.budget.sampling_effort
                return self.judge(self.domain, ledger, rng, effort)
        except CheckFailure as failure:
            return Outcome("error", str(failure))

    def plan(self, check: Check, context: Context) -> Plan:
        [outcome] = yield [Task()]
        names = list(check.options.requires)
        if context.drop_preconditions and names and outcome.evidence:
            if outcome.verdict in ("refuted", "doubted"):
                return outcome
            dropped = yield [Task(point=number + 1) for number in range(len(names))]
            needs = {name: _NEED[each.verdict] for name, each in zip(names, dropped, strict=True)}
            return replace(outcome, evidence=outcome.evidence | {"preconditions": needs})
        return outcome


def declare(
    kind: str, judge: Judge, variables: Mapping[str, Any], sampler: Any = Sampler
) -> Callable[[Callable[..., Any]], Check]:
    """Return the decorator of a kind, having checked its keywords."""
    if "rng" in variables:
        raise WrongCall("rng is the random generator, so it cannot name a variable")
    domain = Domain(variables)
    if domain.strategies:
        raise WrongCall(
            f"{', '.join(domain.strategies)} must be a space, since @{kind} moves its points; "
            "spaces.choice(...) takes any list of values"
        )

    def decorate(function: Callable[..., Any]) -> Check:
        declared = Check(function, Quantified(kind, domain, judge, sampler))
        signature = inspect.signature(function)
        if kind != "big_o" and "rng" not in signature.parameters:
            raise WrongCall(
                f"{function.__name__} needs a parameter rng to draw from; "
                "a statement without randomness is an @inequality"
            )
        supplied = {name: None for name in ("rng", "size") if name in signature.parameters}
        try:
            signature.bind(**{**supplied, **variables})
        except TypeError as error:
            raise WrongCall(f"{function.__name__} and its spaces disagree: {error}") from None
        return declared

    return decorate
