"""Bounds the distance between two inverses, by the identity 1/A - 1/B = (1/A) (B - A) (1/B)."""

from lemmalab.kernel.typed.facts import at_most
from lemmalab.proving.typed.atoms import closed
from lemmalab.proving.typed.drafts import Draft, Proof, by_combination_of, by_scalars_from
from lemmalab.proving.typed.instances import by_order
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, entry, identity, of_matrix, outer, transpose


def _size(matrix: Term) -> Term:
    return of_matrix("operator", matrix)


def lemmas(draft: Draft, goal: Relation) -> list[str] | None:
    """Name that bound, and those on the two inverses, where the goal has just two."""
    inverses = closed(draft.normal, draft.leaves(*goal.terms), "inverse")
    if len(inverses) != 2 or goal.op != "<=" or inverses[0].shape != inverses[1].shape:
        return None
    (p, q), (a, b) = inverses, (each.args[0] for each in inverses)
    if not draft.normal.entries(a - b)[1] or _size(
        draft.normal.scaled(a - b, signed=True)[1]
    ) not in draft.leaves(*goal.terms):
        return None
    names = [name for each in inverses for name in _reciprocal(draft, each)]
    first, second = (draft.add("inverse", each) for each in (a, b))
    if not (first and second):
        return None

    def cancelling(inner: Draft, claim: Relation) -> Proof | None:
        i, j = (each.term for each in [*inner.normal.variables.values()][-2:])
        row, column, unit = entry(p, i), entry(transpose(q), j), identity(a.shape[0])
        uses = inner.add("at", outer(entry(unit, i), column), of=first[3]) or []
        uses += inner.add("at", outer(row, entry(unit, j)), of=second[1]) or []
        return inner.by_combination(claim, uses, "sum")

    tail = (b - a) @ q
    chain = draft.add("congruence", _size(p - q), _size(p @ tail), solve=cancelling) or []
    chain += [
        name for pair in ((p, tail), (b - a, q)) for name in (draft.add("product", *pair) or [])[:1]
    ]
    bound = at_most(_size(p - q), _size(p) * _size(b - a) * _size(q))
    found = draft.add("have", *bound.terms, of="<=", solve=by_scalars_from(chain))
    return found and found + names


def _reciprocal(draft: Draft, inverse: Term) -> list[str]:
    """The inverse of a definite matrix has the norm 1 / (its least eigenvalue)."""
    matrix = inverse.args[0]
    if not (definite := draft.add("definite", matrix, work=300)):
        return []
    uses = [definite[-1], *(draft.add("semidefinite", inverse, solve=by_order) or [])[:1]]
    least = of_matrix("eigmin", matrix)
    found = draft.add(
        "have",
        _size(inverse) * least,
        least**0,
        of="==",
        solve=by_combination_of(uses),
    )
    floor = [name for name in draft.scope.known if name.startswith(f"{matrix.value}:")][:1]
    return (found or []) + floor
