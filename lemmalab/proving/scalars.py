"""Offers one scalar statement to each prover in turn."""

from contextlib import suppress
from typing import Any

from lemmalab.kernel import certificates
from lemmalab.kernel.statement import Statement
from lemmalab.proving import algebraic, boxes
from lemmalab.proving.effort import Effort, Exhausted

ALLOWANCE = 4000
MAX_VARIABLES, MAX_NODES = 40, 1500
Json = dict[str, Any]


class Unproved(Exception):
    """The message says why."""


def proof(statement: Statement, effort: Effort, intervals: boxes.Budget) -> Json:
    """Each prover has one budget for all the statements of a check."""
    if len(statement.variables) > MAX_VARIABLES or len(statement.nodes) > MAX_NODES:
        raise Unproved(f"it has more than {MAX_VARIABLES} variables or {MAX_NODES:,} operations")
    provers = [("algebra", algebraic.prove, effort), ("intervals", boxes.prove, intervals)]
    reason = "no proof was found"
    is_transcendental = boxes.is_transcendental(statement)
    for checker, prover, budget in provers[:: -1 if is_transcendental else 1]:
        try:
            steps = prover(statement, budget)  # type: ignore[operator]
        except Exhausted:
            reason, steps = "no proof was found within the allowance of work", None
        except Exception as error:  # a fault in a prover must not cost a lemma its verdict
            reason, steps = f"a prover failed ({type(error).__name__}: {str(error)[:80]})", None
        # Where the checker refuses one prover's steps, the other prover gets its turn.
        with suppress(ValueError):
            if steps is not None:
                certificates.CHECKERS[checker](statement, steps)
                return {"statement": statement.record(), "checker": checker, "steps": steps}
        # The second choice seldom succeeds, and then early.
        if is_transcendental:
            effort.left = min(effort.left, ALLOWANCE / 8)
        else:
            intervals.left = min(intervals.left, boxes.WORK // 5)
    raise Unproved(reason)
