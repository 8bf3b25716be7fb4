"""Writes down the exact statement that a counterexample refutes, for another checker to confirm."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lemmalab.declaring.claims import Check
from lemmalab.declaring.comparison import Sides
from lemmalab.kernel.statement import Relation, Statement
from lemmalab.tracing.branches import branches, tracing
from lemmalab.tracing.graph import Untraceable, reached
from lemmalab.tracing.library import Ordered
from lemmalab.tracing.members import members
from lemmalab.tracing.points import PRECISIONS, InstanceGraph
from lemmalab.tracing.statements import Case, case_at
from lemmalab.tracing.symbols import Symbol, apply, array, decimal

MAX_CHARACTERS = 20_000


def refutation(check: Check, sizes: Sequence[int], inputs: Mapping[str, Any]) -> dict[str, Any]:
    """Return the case's `fixed`, its `statement`, and the `point` at which that is false.

    The point is a statement without variables, whose goals each equate a coordinate with itself.
    If that cannot be had, `reason` says why.
    """
    try:
        case, graph = case_at(check, sizes, inputs), InstanceGraph()
        with tracing(graph):
            point = _coordinates(check, case, inputs, graph)
            statement = next((s for s in case.statements if _fails(s, point, graph)), None)
    except Untraceable as error:
        return {"reason": f"its statement was not stored, since {str(error) or 'it is undecided'}"}
    if statement is None:
        return {"reason": "no branch of the traced statement was seen to fail there"}
    kept = {old: new for new, old in enumerate(reached(graph.nodes, point))}
    nodes = (graph.nodes[old] for old in kept)
    moved = tuple(node._replace(args=tuple(kept[arg] for arg in node.args)) for node in nodes)
    values = Statement((), moved, (), tuple(Relation(kept[p], "==", kept[p]) for p in point))
    fixed = {name: value for name, value in case.fixed.items() if type(value) in (int, float, str)}
    found = {"fixed": fixed, "statement": statement.record(), "point": values.record()}
    if len(json.dumps(found)) > MAX_CHARACTERS:
        return {
            "reason": f"its statement has over {MAX_CHARACTERS:,} characters, and is not stored"
        }
    return found


def _coordinates(
    check: Check, case: Case, inputs: Mapping[str, Any], graph: InstanceGraph
) -> list[int]:
    """Return each variable's node. Those that no input gives are a direction for matrices."""
    if not case.statements:
        raise Untraceable("no instance meets its preconditions")
    exact, count = members(check.method.domain, inputs), len(case.statements[0].variables)  # type: ignore[attr-defined]
    found = {
        int(place): entry.node
        for name, places in case.inputs.items()
        for place, entry in zip(np.ravel(places), np.ravel(array(exact[name])), strict=True)
        if place < count
    }

    def along_worst_direction(order: Ordered) -> Sides:
        gap = [[float(graph.ball(e.node, PRECISIONS[0])) for e in row] for row in order.a - order.b]
        direction = np.linalg.eigh(gap)[1][:, -1].clip(-1, 1)
        found.update((count - len(gap) + k, decimal(v).node) for k, v in enumerate(direction))
        return graph.along_worst_direction(order)

    if len(found) < count:
        branches(check.function, check.options.requires, exact, along_worst_direction)
    if len(found) < count:
        raise Untraceable("a variable of its trace is no entry of an input")
    return [found[place] for place in range(count)]


def _fails(statement: Statement, point: Sequence[int], graph: InstanceGraph) -> bool:
    """Say whether no assumption is plainly false at the point, and a goal is."""
    places = list(point)
    for op, args, value in statement.nodes[len(point) :]:
        parts = [Symbol(places[arg]) for arg in args]
        places.append(apply(op, *parts).node if parts else graph.add(op, (), value))

    def is_false(relation: Relation) -> bool:
        left, right = (Symbol(places[side]) for side in (relation.left, relation.right))
        gap = graph.ball((right - left).node, PRECISIONS[1])
        return {"<=": gap < 0, "<": gap <= 0, "==": gap != 0}[relation.op]

    return not any(map(is_false, statement.assumptions)) and any(map(is_false, statement.goals))
