"""Proves typed statements: for every size, and for every function of a class."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lemmalab.kernel.typed import is_chain
from lemmalab.kernel.typed.facts import ZERO
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.proving.effort import Effort
from lemmalab.proving.typed import citing, means
from lemmalab.proving.typed.combinations import Charged
from lemmalab.proving.typed.drafts import Draft, Proof, needed, recorded
from lemmalab.proving.typed.matrices import declared_cones
from lemmalab.proving.typed.solving import solve
from lemmalab.statements import records
from lemmalab.statements.statement import Relation, Statement
from lemmalab.statements.terms import Term, substitute

Json = dict[str, Any]
Lemma = tuple[Statement, Json]
"""A statement, and its proof as `kernel.typed` reads it."""

REACH = 3


class Citation(NamedTuple):
    """A step that takes one of the lemmas, with these terms for its variables or else namesakes."""

    lemma: int
    values: Mapping[str, Term]


def prove(
    statement: Statement,
    effort: Effort,
    lemmas: Sequence[Lemma] = (),
    steps: Sequence[Relation | Citation] = (),
) -> Json | None:
    """Return a proof for `kernel.typed`. It may cite the lemmas, and goes through the steps."""
    stored = [[records.record(stated), proof] for stated, proof in lemmas]
    for first, last in itertools.combinations(range(len(lemmas) + 1), 2):
        if is_chain(statement, [stated for stated, _ in lemmas[first:last]]):
            return {"lemmas": stored[first:last], "chain": True}
    scope = Scope.of(statement, [stated for stated, _ in lemmas], Charged(effort))
    draft = Draft(scope, effort, solve, cones=declared_cones(statement))
    _assume(draft)
    named = {step.lemma for step in steps if isinstance(step, Citation)}
    for number in (each for each in range(len(lemmas)) if each not in named):
        for values in citing.instances(lemmas[number][0], statement):
            draft.claims += draft.add("cite", *values, of=number, reach=1, work=40) or []
    for step in steps:
        if isinstance(step, Citation):
            values = (*citing.completed(lemmas[step.lemma][0], statement, step.values),)
            work = max(400, effort.left / 3)
            draft.claims += draft.add("cite", *values, of=step.lemma, reach=1, work=work) or []
        else:
            work = effort.left * 0.7
            found = draft.add("have", *step.terms, of=step.op, reach=REACH, work=work, solve=_step)
            draft.claims += found or []
    means.ranges(draft, statement.goal)
    *beneath, goal = draft.scope.goals()
    proofs = []
    for fact in (*beneath, goal):
        if not (proof := draft.prove(fact, REACH if fact is goal else 1)):
            return None
        proofs.append(proof)
    return recorded(needed(draft.steps, proofs), proofs, stored)


def _step(draft: Draft, goal: Relation) -> Proof | None:
    """Where an author says that a sum is not negative, try its terms as they are written."""
    low, high = map(_picked, goal.terms)
    if (low, goal.op, high.op) == (ZERO, "<=", "sum"):
        found = draft.add("termwise", high, reach=REACH, work=draft.effort.left * 0.8, solve=_step)
        if found and (proof := draft.by_combination(goal, found[:1])):
            return proof
    return solve(draft, goal)


def _picked(term: Term) -> Term:
    """The formula for an entry of a stack."""
    if term.op == "entry" and (array := _picked(term.args[0])).op == "stack":
        return substitute(array.args[3], {array.args[0].value: term.args[1]})
    return term


def _assume(draft: Draft) -> None:
    """Take the hypotheses, and let those that define a variable replace it."""
    waiting = dict(enumerate(draft.scope.statement.hypotheses))
    for number, given in [*waiting.items()]:
        if isinstance(given, Relation) and given.op == "==":
            named = (side for side in given.terms if side.op == "var")
            if any(draft.add("define", side, of=number, reach=1) is not None for side in named):
                del waiting[number]
                draft.parts.clear()
    for number in [*waiting] * 2:
        if number in waiting and (found := draft.add("given", of=number, reach=1)):
            draft.claims += found
            del waiting[number]
