"""Proves a check once for all its sizes and functions, through its typed statement."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import starmap, takewhile
from typing import Any

from lemmalab.declaring.claims import Check
from lemmalab.declaring.stated import searched
from lemmalab.kernel import certificates
from lemmalab.proving import typed
from lemmalab.proving.cases import labels
from lemmalab.proving.effort import Effort, Exhausted
from lemmalab.proving.scalars import ALLOWANCE
from lemmalab.proving.typed.screening import fails_somewhere
from lemmalab.statements import records
from lemmalab.statements.likeness import are_alike
from lemmalab.statements.statement import Relation, Statement
from lemmalab.statements.terms import walk
from lemmalab.tracing import Goal, Use, readings
from lemmalab.tracing.every_size import Case

Json = dict[str, Any]

SHARE, IN_NUMBERS = 2 / 3, 0.85
"""Of a check's allowance, what a typed proof may take. It alone can be cited by a later one."""

WITH_STEPS = 4
"""A lemma whose author has written out steps gets so many times as much."""


def composed(
    goal: Statement,
    earlier: Sequence[tuple[Statement, Json]],
    id: str,
    *,
    allowance: float = ALLOWANCE / 2,
) -> Json | None:
    """Prove the check `id` from statements with certificates: links of a chain, or lemmas.

    The new certificate holds the proofs that it needs, so it is checked by itself.
    """
    lemmas = [
        (statement, proof["steps"])
        for statement, certificate in earlier
        for case in certificate["cases"]
        for proof in case["proofs"]
        if proof["checker"] == "typed" and proof["statement"] == records.record(statement)
    ]
    return of_statement(goal, id, Effort(allowance), lemmas) if lemmas else None


def of_statement(
    statement: Statement, id: str, effort: Effort, lemmas: Sequence[typed.Lemma] = ()
) -> Json | None:
    """Return the proof that the checker accepts, if one is found."""
    if (steps := _steps(statement, effort, lemmas)) is None:
        return None
    kind = "identity" if statement.goal.op == "==" else "inequality"
    return _accepted([{"fixed": {}, "proofs": [_stored(statement, steps)]}], id, kind, {})


def of_check(check: Check, effort: Effort) -> tuple[Json | None, bool]:
    """Prove its statement, or else the first reading of its function that can be proved.

    Also say whether the proof takes a float in the function for another number, as 0.1 for 1/10.
    """
    is_in_numbers = (
        check.statement and not check.options.steps and searched(check.statement).is_whole
    )
    share = (IN_NUMBERS if is_in_numbers else SHARE) * effort.left
    own = Effort(granted := share * (WITH_STEPS if check.options.steps else 1))
    found = _of_check(check, own)
    effort.left -= min(granted - own.left, share)
    effort.was_cut |= own.was_cut
    return found


def _of_check(check: Check, effort: Effort) -> tuple[Json | None, bool]:
    if check.statement:
        proved, effort.left = _through(check.statement, check.options.steps, effort.left)
        effort.was_cut = effort.left <= 0
        only = [{"fixed": {}, "proofs": [*starmap(_stored, proved or ())]}]
        return _accepted(only, check.id, check.method.kind, {}) if proved else None, False
    ways = [cases for cases in _readings(check) if not fails_somewhere(cases[0].goals[0].statement)]
    for cases in ways:
        with suppress(Exhausted), effort.limited(effort.left * (1 if cases is ways[-1] else 0.65)):
            done = [*takewhile(bool, (_in_turn(case.goals, effort) for case in cases))]
            if len(done) == len(cases):
                stored = [
                    {"fixed": labels(case.fixed), "proofs": [*starmap(_stored, proofs or ())]}
                    for case, proofs in zip(cases, done, strict=True)
                ]
                floats = {repr(x): text for case in cases for x, text in case.readings.items()}
                proof = _accepted(stored, check.id, check.method.kind, floats)
                return proof, any(case.hinges for case in cases)
    return None, False


def _readings(check: Check) -> list[list[Case]]:
    """A lemma in numbers alone is left to the scalar provers, unless it has an integral."""

    def integrates(case: Case) -> bool:
        parts = walk(*(term for goal in case.goals for term in goal.statement.terms))
        return any(each.op == "integral" for each in parts)

    ways = readings(check, in_numbers=True) if "scipy.integrate" in sys.modules else ()
    return [*readings(check)] or [cases for cases in ways if any(map(integrates, cases))]


@lru_cache(maxsize=256)
def _through(
    statement: Statement, steps: Callable[[], Any] | None, allowance: float
) -> tuple[list[typed.Lemma] | None, float]:
    """Also return the work that is left. It is remembered, so one proof serves all that cite it."""
    effort = Effort(allowance)
    with suppress(Exhausted):
        return _in_turn([Goal(statement, steps() if steps else ())], effort), effort.left
    return None, 0


def _cited(check: Check, effort: Effort) -> list[typed.Lemma] | None:
    if check.statement:
        allowance = SHARE * ALLOWANCE * (WITH_STEPS if check.options.steps else 1)
        return _through(check.statement, check.options.steps, allowance)[0]
    cases = next(readings(check, in_numbers=True), [])
    return _in_turn([goal for case in cases for goal in case.goals], effort)


def _in_turn(goals: Sequence[Goal], effort: Effort) -> list[typed.Lemma] | None:
    """Where a lemma returns several pairs of sides, each may rest on those before it."""
    proved: list[typed.Lemma] = []
    for statement, proposed in goals:
        lemmas, through = _with_lemmas(proposed, effort)
        earlier = [each for each in proved if each[0].hypotheses == statement.hypotheses][-2:]
        steps = None
        with suppress(Exhausted), effort.limited(effort.left / (3 if earlier else 1)):
            steps = _steps(statement, effort, lemmas, through)
        if earlier and not steps:
            steps = _steps(statement, effort, lemmas + earlier, through)
        if not steps:
            return None
        proved.append((statement, steps))
    return proved


def _with_lemmas(
    proposed: Sequence[Relation | Use], effort: Effort
) -> tuple[list[typed.Lemma], list[Relation | typed.Citation]]:
    """Prove the checks that the steps use. One that has no proof is left out."""
    lemmas: list[typed.Lemma] = []
    through: list[Relation | typed.Citation] = []
    for step in proposed:
        if isinstance(step, Relation):
            through.append(step)
            continue
        if step.check not in effort.memory:
            effort.memory[step.check] = None  # in case it uses itself
            effort.memory[step.check] = _cited(step.check, effort)
        for lemma in effort.memory[step.check] or ():
            lemmas += [lemma] * (lemma not in lemmas)
            through.append(typed.Citation(lemmas.index(lemma), step.values))
    return lemmas, through


def is_about(check: Check, certificate: Json) -> bool:
    """Say whether a typed certificate proves the statements that the check makes."""
    cases = certificate["cases"]
    fixed = [case["fixed"] for case in cases]
    stored = tuple(tuple(records.parse(p["statement"]) for p in c["proofs"]) for c in cases)
    if check.statement:
        return fixed == [{}] and are_alike(stored, ((check.statement,),))
    return any(
        fixed == [labels(case.fixed) for case in way]
        and are_alike(stored, tuple(tuple(g.statement for g in case.goals) for case in way))
        for way in _readings(check)
    )


def _steps(
    statement: Statement,
    effort: Effort,
    lemmas: Sequence[typed.Lemma] = (),
    through: Sequence[Relation | typed.Citation] = (),
) -> Json | None:
    # The checker's parts refuse what no rule speaks of, and a fault here must cost no verdict.
    with suppress(Exception):
        return typed.prove(statement, effort, lemmas, through)
    return None


def _stored(statement: Statement, steps: Json) -> Json:
    return {"statement": records.record(statement), "checker": "typed", "steps": steps}


def _accepted(cases: list[Json], id: str, kind: str, floats: Json) -> Json | None:
    certificate: Json = {"format": certificates.FORMAT, "check": id, "gram": False}
    certificate |= {"listed": [], "cases": cases, "first_left_out": None}
    certificate |= {"readings": floats} if floats else {}
    certificate["seal"] = certificates.seal(certificate)
    with suppress(ValueError):
        return certificates.accepted(certificate, id, kind)
    return None
