"""Typesets what a certificate proves, from the certificate alone."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from lemmalab.evaluating.typeset import latex
from lemmalab.kernel import statement as scalar
from lemmalab.statements import records
from lemmalab.statements.statement import Numbers, Relation, Statement, Variable
from lemmalab.statements.terms import Term, const

MAX_OPERATIONS = 2000
"""Written out, a formula repeats the parts that its certificate shares."""


def proved(certificate: Mapping[str, Any]) -> Iterator[str]:
    """Yield each statement of a certificate that the checker has accepted."""
    for proof in (each for case in certificate["cases"] for each in case["proofs"]):
        if proof["checker"] == "typed":
            statement = records.parse(proof["statement"])
            yield latex(statement) if _is_short(statement.terms) else _TOO_LONG
        else:
            yield from _scalar(scalar.parse(proof["statement"]))


_TOO_LONG = r"\text{a statement that is too long to write out}"


def _scalar(statement: scalar.Statement) -> Iterator[str]:
    terms = statement.terms()
    variables = tuple(
        Variable(name, (), Numbers(_end(low), _end(high), whole=whole))
        for name, low, high, whole in statement.variables
    )
    given, goals = (
        tuple(Relation(terms[left], op, terms[right]) for left, op, right in relations)  # type: ignore[arg-type]
        for relations in (statement.assumptions, statement.goals)
    )
    matrices = [[[terms[k] for k in row] for row in rows] for rows in statement.semidefinite]
    entries = tuple(each for rows in matrices for row in rows for each in row)
    for goal in goals:
        if not _is_short((typed := Statement(variables, given, goal)).terms + entries):
            yield _TOO_LONG
            continue
        written = (r" \\ ".join(" & ".join(map(latex, row)) for row in rows) for rows in matrices)
        yield latex(typed) + "".join(
            rf" \quad \text{{and }} \begin{{pmatrix}} {each} \end{{pmatrix}} \succeq 0"
            for each in written
        )


def _end(value: Fraction | None) -> Term | None:
    return None if value is None else const(value)


def _is_short(terms: tuple[Term, ...]) -> bool:
    left, waiting = MAX_OPERATIONS, list(terms)
    while waiting and left:
        left -= 1
        waiting += waiting.pop().args
    return not waiting
