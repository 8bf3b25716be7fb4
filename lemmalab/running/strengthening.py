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
_ORDER = (
    *("inequality", "identity", "expectation", "probability"),
    *("big_o", "high_probability", "experiment", "rate"),
)
_UP_TO_A_CONSTANT = ("big_o", "high_probability", "rate")
_AGAINST = ("refuted", "doubted")


@dataclass
class _Trial:
    """One formula in a bound's place: the checks still to run on it, and what the others said."""

    waiting: list[Request]
    finished: list[Finished] = field(default_factory=list)

    @property
    def refutation(self) -> Finished | None:
        return next((each for each in self.finished if each.outcome.verdict in _AGAINST), None)

    @property
    def passed(self) -> bool:
        return all(each.outcome.verdict == "holds" for each in self.finished)


@dataclass(frozen=True)
class _Start:
    """The formula that is strengthened, the checks that it passed, and those that refute it."""

    claim: Claim
    name: str
    expression: Expression
    passed: list[Finished]
    set_aside: list[Finished]

    @property
    def key(self) -> Key:
        return self.claim.id, self.name


def strengthen(
    claims: Sequence[Claim], finished: Sequence[Finished], run: Runner
) -> dict[Key, BoundRecord]:
    """Return the table of every bound that some check of `finished` decided."""
    starts = [_start(claim, name, finished, run) for claim in claims for name in claim.bounds]
    trials: dict[tuple[Key, Expression], _Trial] = {}
    tables = []
    for start in (start for start in starts if start.passed):
        comparer = _comparer(start)
        candidates = stronger(start.expression, comparer)
        sharper = [start.claim.sharper[start.name]] if start.name in start.claim.sharper else []
        for each in [candidate.expression for candidate in candidates] + sharper:
            trials[start.key, each] = _Trial([_request(u, start.key, each) for u in start.passed])
        tables.append((start, comparer, candidates))

    while going := [trial for trial in trials.values() if trial.waiting and not trial.refutation]:
        outcomes = run([trial.waiting.pop(0) for trial in going])
        for trial, outcome in zip(going, outcomes, strict=True):
            trial.finished.append(outcome)

    records = {
        start.key: replace(
            bound_record(start.claim, start.name),
            neighbours=[],
            tried_on=[each.entry.check.id for each in start.passed],
            set_aside=[each.entry.check.id for each in start.set_aside],
        )
        for start in starts
        if start.passed or start.set_aside
    }
    for start, comparer, candidates in tables:
        best = start.claim.sharper.get(start.name)
        holds = None if best is None else trials[start.key, best].passed
        neighbours = [
            _neighbour(
                each,
                trials[start.key, each.expression],
                explained=bool(holds) and comparer.implies(best, each.expression, start.expression),
            )
            for each in candidates
        ]
        records[start.key] = replace(records[start.key], sharper_holds=holds, neighbours=neighbours)
    return records


def _start(claim: Claim, name: str, finished: Sequence[Finished], run: Runner) -> _Start:
    """A repaired bound faces every check again, and so each counterexample to the printed one.

    Where a formula is false, the checks that it passes in the same part speak for nothing.
    A check that drops an assumption, or misreads the text, on purpose is only set aside.
    """
    key = claim.id, name
    users = [
        each
        for each in finished
        if "#".join(key) in each.outcome.bounds and each.entry.check.options.role != "control"
    ]
    users.sort(key=lambda each: _ORDER.index(each.entry.check.method.kind))
    if name in claim.repaired and users:
        users = run([_request(user, key, claim.repaired[name]) for user in users])
    against = [each for each in users if each.outcome.verdict in _AGAINST]
    options = [each.entry.check.options for each in against]
    false = {each.part for each in options if each.finding in (None, "false")}
    passed = [
        each
        for each in users
        if each.outcome.verdict == "holds" and each.entry.check.options.part not in false
    ]
    return _Start(claim, name, claim.repaired.get(name, claim.bounds[name]), passed, against)


def _comparer(start: _Start) -> Comparer:
    """A bound states its constant if no check leaves it open, or if it shows one to any check."""
    bound = start.expression
    unnamed = [each.entry.check.method.kind in _UP_TO_A_CONSTANT for each in start.passed]
    shown = bound.as_independent(*bound.free_symbols, as_Add=False)[0] != 1
    return Comparer(
        [at for each in start.passed for at in each.outcome.bounds.get("#".join(start.key), ())],
        lower=start.name in start.claim.lower_bounds,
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
        verdict=decisive.outcome.verdict if decisive else None,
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
