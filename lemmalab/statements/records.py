"""A statement as JSON, for certificates. Each term is listed once, and named by its place."""

from collections.abc import Mapping
from dataclasses import fields
from fractions import Fraction
from typing import Any, get_args

from lemmalab.statements.statement import Domain, Minimises, Relation, Statement, Variable
from lemmalab.statements.terms import Term, rebuilt, walk

_PARTS = {each.__name__: each for each in (*get_args(Domain), Variable, Relation, Minimises)}


def record(statement: Statement) -> dict[str, Any]:
    """Return the statement as JSON. It must have no opaque term."""
    roots = [term for variable in statement.variables for term in variable.parameters]
    places = {term: place for place, term in enumerate(walk(*roots, *statement.terms))}

    def written(value: Any) -> Any:
        if isinstance(value, Term):
            return places[value]
        if isinstance(value, tuple):
            return [written(each) for each in value]
        if type(value) in _PARTS.values():
            return {type(value).__name__: [written(getattr(value, f.name)) for f in fields(value)]}
        return value

    if any(term.op == "opaque" for term in places):
        raise ValueError("a Python function cannot be stored")
    terms = [
        [op, None if value is None else str(value), written(shape if op == "var" else args)]
        for op, args, value, shape in ((t.op, t.args, t.value, t.shape) for t in places)
    ]
    return {"terms": terms} | {
        f.name: written(getattr(statement, f.name)) for f in fields(statement)
    }


def parse(stored: Mapping[str, Any]) -> Statement:
    """Read what `record` wrote, checking every shape again, or raise ValueError."""
    terms: dict[int, Term] = {}

    def read(value: Any) -> Any:
        if type(value) is int:
            return terms[value]
        if isinstance(value, list):
            return tuple(map(read, value))
        if isinstance(value, dict):
            [(name, parts)] = value.items()
            return _PARTS[name](*read(parts))
        return value

    try:
        for place, (op, value, parts) in enumerate(stored["terms"]):
            if op == "opaque" or not isinstance(value, str | None):
                raise ValueError(f"term {place} of the statement is malformed")
            args, shape = ((), read(parts)) if op == "var" else (read(parts), ())
            terms[place] = rebuilt(op, args, _rational(value) if op == "const" else value, shape)
        return Statement(*(read(stored[each.name]) for each in fields(Statement)))
    except (ArithmeticError, AttributeError, LookupError, TypeError) as error:
        raise ValueError(f"the statement is malformed: {error!r}") from None


def _rational(text: Any) -> Fraction:
    numerator, _, denominator = text.partition("/")
    return Fraction(int(numerator), int(denominator or 1))
