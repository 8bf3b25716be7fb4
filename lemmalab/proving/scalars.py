"""Offers one scalar statement to each prover in turn."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from lemmalab.kernel import certificates
from lemmalab.kernel.statement import Statement
from lemmalab.proving import algebraic, boxes
from lemmalab.proving.effort import Effort, Exhausted

ALLOWANCE = 2000
"""The units of `Effort` for all attempts at one check, which take about a second."""

FIRST_CHOICE, OPERATIONS = 0.8, 250
"""The likelier prover's share of the work, and the interval prover's operations in one unit."""

MAX_VARIABLES, MAX_NODES = 40, 1500
Json = dict[str, Any]


class Unproved(Exception):
    """The message says why."""


def prefers_intervals(statement: Statement) -> bool:
    """That prover is also much the quicker at taking many cases of a few variables."""
    kinks = sum(node.op in ("abs", "min", "max", "where") for node in statement.nodes)
    return boxes.is_transcendental(statement) or kinks > max(3, len(statement.variables) - 1)


def shared(statement: Statement, effort: Effort, work: float) -> Json:
    """Let both provers together spend up to `work` of the effort."""
    share = 1 - FIRST_CHOICE if boxes.is_transcendental(statement) else FIRST_CHOICE
    own = replace(effort, left=share * work)
    intervals = boxes.Budget(int((1 - share) * work * OPERATIONS))
    try:
        return proof(statement, own, intervals)
    finally:
        effort.left -= work - max(own.left, 0) - max(intervals.left, 0) / OPERATIONS
        effort.was_cut |= own.was_cut or intervals.left < (1 - share) * work * OPERATIONS / 2
        effort.lowest[:0] = intervals.unclosed[-3:]


def proof(statement: Statement, effort: Effort, intervals: boxes.Budget) -> Json:
    if len(statement.variables) > MAX_VARIABLES or len(statement.nodes) > MAX_NODES:
        raise Unproved(f"it has more than {MAX_VARIABLES} variables or {MAX_NODES:,} operations")
    provers = [("algebra", algebraic.prove, effort), ("intervals", boxes.prove, intervals)]
    reason = "no proof was found"
    for checker, prover, budget in provers[:: -1 if prefers_intervals(statement) else 1]:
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
    raise Unproved(reason)
