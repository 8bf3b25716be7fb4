"""Proves a check once for all its sizes and functions, through its typed statement."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from lemmalab.kernel import certificates
from lemmalab.proving import typed
from lemmalab.proving.effort import Effort, Exhausted
from lemmalab.proving.scalars import ALLOWANCE
from lemmalab.statements import records
from lemmalab.statements.statement import Relation, Statement

Json = dict[str, Any]


def composed(
    goal: Statement,
    earlier: Sequence[tuple[Statement, Json]],
    id: str,
    *,
    allowance: float = ALLOWANCE / 4,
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
    return _accepted([{"fixed": {}, "proofs": [_stored(statement, steps)]}], id, kind)


def _steps(
    statement: Statement,
    effort: Effort,
    lemmas: Sequence[typed.Lemma] = (),
    through: Sequence[Relation] = (),
) -> Json | None:
    # The checker's parts refuse, with a ValueError, what no rule speaks of.
    with suppress(Exhausted, ValueError, RecursionError):
        return typed.prove(statement, effort, lemmas, through)
    return None


def _stored(statement: Statement, steps: Json) -> Json:
    return {"statement": records.record(statement), "checker": "typed", "steps": steps}


def _accepted(cases: list[Json], id: str, kind: str) -> Json | None:
    certificate: Json = {"format": certificates.FORMAT, "check": id, "gram": False}
    certificate |= {"listed": [], "cases": cases, "first_left_out": None}
    certificate["seal"] = certificates.seal(certificate)
    with suppress(ValueError):
        return certificates.accepted(certificate, id, kind)
    return None
