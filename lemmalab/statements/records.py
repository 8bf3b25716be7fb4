"""A statement as JSON, for certificates. Each term is listed once, and named by its place."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from fractions import Fraction
from typing import Any, get_args

from lemmalab.statements.statement import Domain, Minimises, Relation, Statement, Variable
from lemmalab.statements.terms import Term, rebuilt, walk

_PARTS = {each.__name__: each for each in (*get_args(Domain), Variable, Relation, Minimises)}


def record(statement: Statement) -> dict[str, Any]:
    """Return the statement as JSON. It must have no opaque term."""
    roots = [term for variable in statement.variables for term in variable.parameters]
    terms, places = record_terms([*roots, *statement.terms])

    def written(value: Any) -> Any:
        if isinstance(value, Term):
            return places[value]
        if isinstance(value, tuple):
            return [written(each) for each in value]
        if type(value) in _PARTS.values():
            return {type(value).__name__: [written(getattr(value, f.name)) for f in fields(value)]}
        return value

    return {"terms": terms} | {
        f.name: written(getattr(statement, f.name)) for f in fields(statement)
    }


def record_terms(roots: Iterable[Term]) -> tuple[list[Any], dict[Term, int]]:
    """Return a table of the terms and all their parts, and the place of each in it."""
    places = {term: place for place, term in enumerate(walk(*roots))}
    if any(term.op == "opaque" for term in places):
        raise ValueError("a Python function cannot be stored")
    parts = ((t.op, t.value, t.shape if t.op == "var" else t.args) for t in places)
    return [
        [op, None if value is None else str(value), [places[each] for each in args]]
        for op, value, args in parts
    ], places


def parse_terms(table: Sequence[Any]) -> dict[int, Term]:
    terms: dict[int, Term] = {}
    for place, (op, value, places) in enumerate(table):
        if op == "opaque" or not isinstance(value, str | None):
            raise ValueError(f"term {place} of the statement is malformed")
        parts = tuple(terms[each] for each in places)
        args, shape = ((), parts) if op == "var" else (parts, ())
        terms[place] = rebuilt(op, args, _rational(value) if op == "const" else value, shape)
    return terms


def parse(stored: Mapping[str, Any]) -> Statement:
    """Read what `record` wrote, checking every shape again, or raise ValueError."""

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
        terms = parse_terms(stored["terms"])
        return Statement(*(read(stored[each.name]) for each in fields(Statement)))
    except (ArithmeticError, AttributeError, LookupError, TypeError) as error:
        raise ValueError(f"the statement is malformed: {error!r}") from None


def _rational(text: Any) -> Fraction:
    numerator, _, denominator = text.partition("/")
    return Fraction(int(numerator), int(denominator or 1))
