"""Writes down the exact statement that a counterexample refutes, for another checker to confirm."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from lemmalab.declaring.claims import Check
from lemmalab.kernel.statement import Statement, of_terms
from lemmalab.statements import records
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, const, var
from lemmalab.tracing.branches import branches
from lemmalab.tracing.each_size import Case, case_at
from lemmalab.tracing.every_size import readings
from lemmalab.tracing.lowering import lowered
from lemmalab.tracing.members import members
from lemmalab.tracing.points import PRECISIONS, Instance
from lemmalab.tracing.symbols import FLOAT, Symbol, array, terms_of, typed
from lemmalab.tracing.traces import Untraceable, require, tracing

MAX_CHARACTERS = 20_000


def refutation(check: Check, sizes: Sequence[int], inputs: Mapping[str, Any]) -> dict[str, Any]:
    """Return the case's `fixed`, its `statement`, and the `point` at which that is false.

    The point is a statement without variables, whose goals each equate a coordinate with itself.
    If that cannot be had, `reason` says why. Of a lemma about arrays, `typed` has the `statements`
    for all sizes, one of which fails, and the `values` of their variables, as places in `terms`.
    """
    try:
        case, trace = case_at(check, sizes, inputs), Instance()
        with tracing(trace):
            point = _coordinates(check, case, inputs, trace)
            statement = next((s for s in case.statements if _fails(s, point, trace)), None)
    except Untraceable as error:
        return {"reason": f"its statement was not stored, since {str(error) or 'it is undecided'}"}
    if statement is None:
        return {"reason": "no branch of the traced statement was seen to fail there"}
    coordinates = [Relation(each.term, "==", each.term) for each in point.values()]
    values = of_terms((), (), coordinates, order=trace.places.__getitem__)
    fixed = {name: value for name, value in case.fixed.items() if type(value) in (int, float, str)}
    found = {"fixed": fixed, "statement": statement.record(), "point": values.record()}
    if len(json.dumps(found)) > MAX_CHARACTERS:
        reason = f"its statement has over {MAX_CHARACTERS:,} characters, and is not stored"
        return {"reason": reason}
    with suppress(Untraceable, LookupError, ValueError):
        if len(json.dumps(whole := _for_all_sizes(check, inputs))) <= MAX_CHARACTERS:
            found["typed"] = whole
    return found


def _for_all_sizes(check: Check, inputs: Mapping[str, Any]) -> dict[str, Any]:
    statements = [check.statement] if check.statement else []
    for first, *others in [] if statements else islice(readings(check), 1):
        statements = [] if others else [goal.statement for goal in first.goals]
    variables = statements[0].variables
    require(any(each.shape for each in variables), "it is about numbers")
    with tracing(Instance()):
        exact = members(check.domain, inputs)
        values = {v.name: terms_of(array(exact[v.name])) for v in variables if v.name in exact}
    for each in variables:
        for size, count in zip(each.shape, np.shape(values.get(each.name, ())), strict=False):
            values.update({size.value: np.array(const(count))} if size.op == "var" else {})
    table, places = records.record_terms(term for each in values.values() for term in each.flat)
    return {
        "statements": [*map(records.record, statements)],
        "terms": table,
        "values": {v.name: np.vectorize(places.get)(values[v.name]).tolist() for v in variables},
    }


def _coordinates(
    check: Check, case: Case, inputs: Mapping[str, Any], trace: Instance
) -> dict[Term, Symbol]:
    """Return each variable's value. Those that no input gives are a direction for matrices."""
    require(case.statements, "no instance meets its preconditions")
    exact = members(check.domain, inputs)
    wanted = [var(each.name) for each in case.statements[0].variables]
    found: dict[Term, Symbol] = {}
    for name, terms in case.inputs.items():
        found.update(zip(terms.flat, array(exact[name]).flat, strict=True))
    if rest := [term for term in wanted if term not in found]:
        branches(check.function, check.options.requires, exact, trace.along_worst_direction)
        require(
            len(rest) == len(trace.direction), "a variable of its trace is no entry of an input"
        )
        found.update(zip(rest, trace.direction, strict=True))
    return {term: typed(found[term], FLOAT) for term in wanted}


def _fails(statement: Statement, point: Mapping[Term, Symbol], trace: Instance) -> bool:
    """Say whether no assumption is plainly false at the point, and a goal is."""
    values = lowered(terms := statement.terms(), point)

    def is_false(relation: Any) -> bool:
        left, right = (values[terms[side]] for side in (relation.left, relation.right))
        gap = trace.ball((right - left).term, PRECISIONS[1])
        return {"<=": gap < 0, "<": gap <= 0, "==": gap != 0}[relation.op]

    return not any(map(is_false, statement.assumptions)) and any(map(is_false, statement.goals))
