"""Proves a statement by branch and bound, and by derivatives where it is tight.

The statement's kinks are removed first, by cases. The checker is `kernel.boxes`.
"""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from flint import ctx

from lemmalab.kernel.statement import FUNCTIONS, Relation, Statement, without_floors
from lemmalab.proving.boxes.enclosures import INF, PRECISION, Bounds, Contradiction, Unbounded
from lemmalab.proving.boxes.expressions import Atom, Hopeless, number
from lemmalab.proving.boxes.kinks import Fork, Reader
from lemmalab.proving.boxes.places import VARIABLE_LIMIT, Budget, Place
from lemmalab.proving.boxes.tactics import Proof, Prover, Reach, Stuck
from lemmalab.proving.boxes.writing import written

NODE_LIMIT = 400
WORK = 400_000
ROUNDS = (
    (Reach(2, 0, 6), 0.1),
    (Reach(4, 1, 40), 0.25),
    (Reach(0, 0, 600), 0.4),
    (Reach(8, 6, 150), 1),
)
"""Ever wider searches, each with the share of the remaining work that it may use."""

_FAILURES = Stuck, Unbounded, Contradiction, ArithmeticError, RecursionError, ValueError


def is_transcendental(statement: Statement) -> bool:
    """Say whether it has a function, or an exponent, that no polynomial equation defines."""
    nodes = statement.nodes
    return any(
        (op in FUNCTIONS and op != "sqrt") or (op == "pow" and nodes[args[1]].op != "const")
        for op, args, _ in nodes
    )


def prove(statement: Statement, budget: Budget | None = None) -> dict[str, Any] | None:
    """Return a certificate for the checker, or None."""
    has_floors = any(node.op == "floor" for node in statement.nodes)
    if has_floors and not statement.semidefinite:
        statement = without_floors(statement)
    count, budget = len(statement.variables), budget or Budget(WORK)
    if count > VARIABLE_LIMIT or len(statement.nodes) > NODE_LIMIT or statement.semidefinite:
        return None
    variables = [
        Atom("var", value=x, plus=low is not None and low >= 0).expr
        for x, (_, low, _, _) in enumerate(statement.variables)
    ]
    goals = list(statement.goals)
    goals += [Relation(right, "<=", left) for left, op, right in goals if op == "=="]
    with ctx.workprec(PRECISION), np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        place = Place((Bounds(-INF, INF),) * count, {}, budget)
        for x, (_, low, high, _) in zip(variables, statement.variables, strict=True):
            place = place if low is None else place.with_fact(x - low, False)
            place = place if high is None else place.with_fact(number(high) - x, False)
        prover = Prover(variables)
        proofs = []
        for goal in goals:
            if (proof := _in_rounds(statement, goal, prover, place)) is None:
                return None
            proofs.append(proof)
    return written(proofs, count) | ({"floors": True} if has_floors else {})


def _in_rounds(statement: Statement, goal: Relation, prover: Prover, place: Place) -> Proof | None:
    for reach, share in ROUNDS:
        with suppress(*_FAILURES), place.budget.share(share):
            pending = [*range(len(statement.assumptions))]
            return _Entry(statement, goal, prover, reach).enter(place, pending)
    return None


class _Entry:
    """Takes in the assumptions and the goal, splitting into cases until they are smooth."""

    def __init__(self, statement: Statement, goal: Relation, prover: Prover, reach: Reach) -> None:
        self.statement, self.goal, self.prover, self.reach = statement, goal, prover, reach

    def enter(self, place: Place, pending: Sequence[int]) -> Proof:
        reader = Reader(self.statement, self.prover, place, self.reach)
        try:
            for k in list(pending):
                with suppress(Stuck, Hopeless, Unbounded):  # an assumption may go unused
                    self._assume(reader, k)
                pending = pending[1:]
            try:
                claim = reader.slack(self.goal)
                is_false = -1 in reader.place.seen(claim)
            except Stuck:
                is_false = True
            if is_false or not reader.place.samples.count:
                with suppress(Stuck):
                    return reader.steps + self._otherwise(reader.place, is_false)
            if is_false:
                raise Stuck
            return reader.steps + self.prover.restated(claim, [], reader.place, False, self.reach)
        except Fork as fork:
            place = reader.place
            place.budget.spend(200 + 5 * len(self.statement.nodes))
            above = self.enter(place.with_fact(fork.test, True), pending)
            below = self.enter(place.with_fact(-fork.test, False), pending)
            return [*reader.steps, ["cases", fork.test, above, below]]
        except Contradiction:
            return reader.steps + self.prover.emptiness(reader.place, self.reach)

    def _assume(self, reader: Reader, k: int) -> None:
        _, op, _ = assumption = self.statement.assumptions[k]
        gap = reader.slack(assumption)
        if gap.variables and op != "==" and 1 not in (seen := reader.place.seen(gap)) and seen:
            with suppress(Stuck):  # the branch is never taken, or only on an edge
                reader.state(-gap, op == "<=" and 0 not in seen)
        reader.steps.append(["assume", k])
        reader.place = reader.place.with_fact(gap, op == "<")
        if op == "==":
            reader.place = reader.place.with_fact(-gap, False)
        reader.place.enclose(gap)

    def _otherwise(self, place: Place, is_false: bool) -> Proof:
        """Show that there are no points, or take a whole variable's least value apart."""
        if not place.samples.count:
            return self.prover.emptiness(place, self.reach)
        for x, variable in enumerate(self.statement.variables):
            low, high, _ = place.box[x]
            if variable.integer and low.is_finite() and low < high:
                least, whole = int(low.ceil().fmpz()), self.prover.variables[x]
                place.budget.spend(2_000)
                first = self.enter(place.with_fact(number(least) - whole, False), [])
                rest = self.enter(place.with_fact(whole - (least + 1), False), [])
                return [["whole", x, least, first, rest]]
        raise Stuck


__all__ = ["WORK", "Budget", "is_transcendental", "prove"]
