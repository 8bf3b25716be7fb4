"""Runs the checks of each bound on its stronger neighbours, and on its sharper form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lemmalab.declaring.bounds import Expression, Key
from lemmalab.declaring.claims import Claim
from lemmalab.evidence import measures
from lemmalab.evidence.records import BoundRecord, Neighbour
from lemmalab.judging.neighbours import Candidate, Comparer, stronger
from lemmalab.running.assembly import bound_record, formula
from lemmalab.running.runner import Finished, Request

Runner = Callable[[list[Request]], list[Finished]]

# Cheap kinds with a plain witness go first. The order must not depend on timings.
_ORDER = ("inequality", "identity", "expectation", "probability", "big_o", "experiment", "rate")
_UP_TO_A_CONSTANT = ("big_o", "rate")


@dataclass
class _Trial:
    """One formula in a bound's place: the checks still to run on it, and what the others said."""

    waiting: list[Request]
    finished: list[Finished] = field(default_factory=list)

    @property
    def refutation(self) -> Finished | None:
        return next((each for each in self.finished if each.outcome.verdict == "refuted"), None)

    @property
    def passed(self) -> bool:
        return all(each.outcome.verdict == "holds" for each in self.finished)


def strengthen(
    claims: Sequence[Claim], finished: Sequence[Finished], run: Runner
) -> dict[Key, BoundRecord]:
    """Return the table of every bound that some check of `finished` decided."""
    trials: dict[tuple[Key, Expression], _Trial] = {}
    tables = []
    for claim in claims:
        for name, bound in claim.bounds.items():
            key = claim.id, name
            if users := _users(key, finished):
                comparer = _comparer(claim, name, users)
                candidates = stronger(bound, comparer)
                sharper = [claim.sharper[name]] if name in claim.sharper else []
                for each in [candidate.expression for candidate in candidates] + sharper:
                    trials[key, each] = _Trial([_request(user, key, each) for user in users])
                tables.append((claim, name, comparer, candidates))

    while going := [trial for trial in trials.values() if trial.waiting and not trial.refutation]:
        outcomes = run([trial.waiting.pop(0) for trial in going])
        for trial, outcome in zip(going, outcomes, strict=True):
            trial.finished.append(outcome)

    records = {}
    for claim, name, comparer, candidates in tables:
        key, best = (claim.id, name), claim.sharper.get(name)
        holds = None if best is None else trials[key, best].passed
        neighbours = [
            _neighbour(
                each,
                trials[key, each.expression],
                explained=bool(holds)
                and comparer.implies(best, each.expression, claim.bounds[name]),
            )
            for each in candidates
        ]
        records[key] = replace(
            bound_record(claim, name), sharper_holds=holds, neighbours=neighbours
        )
    return records


def _users(key: Key, finished: Sequence[Finished]) -> list[Finished]:
    """The checks that the bound passed. A bound that passed none has only its refutations."""
    users = [
        each
        for each in finished
        if "#".join(key) in each.outcome.bounds and each.entry.check.options.role != "control"
    ]
    users.sort(key=lambda each: _ORDER.index(each.entry.check.method.kind))
    passed = [each for each in users if each.outcome.verdict == "holds"]
    return passed or [each for each in users if each.outcome.verdict == "refuted"]


def _comparer(claim: Claim, name: str, users: Sequence[Finished]) -> Comparer:
    """A bound states its constant if no check leaves it open, or if it shows one to any check."""
    unnamed = [each.entry.check.method.kind in _UP_TO_A_CONSTANT for each in users]
    shown = (
        claim.bounds[name].as_independent(*claim.bounds[name].free_symbols, as_Add=False)[0] != 1
    )
    return Comparer(
        [point for each in users for point in each.outcome.bounds[f"{claim.id}#{name}"]],
        lower=name in claim.lower_bounds,
        constants=not any(unnamed) or (shown and not all(unnamed)),
    )


def _request(user: Finished, key: Key, expression: Expression) -> Request:
    """Each check runs dozens of times, so the full profile's larger budget is left out."""
    context = user.request.context
    profile = "standard" if context.profile == "full" else context.profile
    changed = replace(
        context,
        profile=profile,
        proofs=False,
        drop_preconditions=False,
        replaced=((key, expression),),
    )
    return Request(user.entry, changed, f"with {key[1]} = {expression}")


def _neighbour(candidate: Candidate, trial: _Trial, explained: bool) -> Neighbour:
    result: Literal["needed", "improvable", "survives", "undecided"]
    decisive = trial.refutation
    if decisive:
        result = "needed"
    elif explained or trial.passed:
        result = "improvable" if explained else "survives"
    else:
        result = "undecided"
        decisive = next(each for each in trial.finished if each.outcome.verdict != "holds")
    return Neighbour(
        factor=formula(candidate.factor).latex,
        change=candidate.change,
        **vars(formula(candidate.expression)),
        result=result,
        check=decisive.entry.check.id if decisive else None,
        reason=decisive.outcome.reason if decisive else "",
        witness=_witness(trial.refutation) if trial.refutation else None,
    )


def _witness(refutation: Finished) -> dict[str, Any] | None:
    match measures.read(refutation.entry.check.method.kind, refutation.outcome.evidence):
        case measures.SearchEvidence(counterexample=measures.Instance(inputs=inputs)):
            return inputs
        case measures.BigOEvidence(path=[*_, last]):
            return last.inputs
        case measures.ExpectationEvidence(worst=worst) | measures.BigOEvidence(worst=worst):
            return worst
    return None
