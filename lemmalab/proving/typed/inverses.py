"""What follows from A (1/A) = I: bounds on an inverse, on its form, and on the distance of two."""

from collections.abc import Sequence

from lemmalab.kernel.typed.facts import ZERO, at_most
from lemmalab.kernel.typed.forms import written
from lemmalab.kernel.typed.normal import ONE
from lemmalab.kernel.typed.rules import length_of
from lemmalab.proving.typed.atoms import closed
from lemmalab.proving.typed.drafts import Draft, Proof, by_combination_of, by_scalars_from
from lemmalab.proving.typed.instances import by_order
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, entry, identity, of_matrix, outer, transpose


def _size(matrix: Term) -> Term:
    return of_matrix("operator", matrix)


def lemmas(draft: Draft, goal: Relation) -> list[str] | None:
    """Name what is known of the goal's inverses, if it measures them by norms or by forms."""
    atoms = draft.leaves(*goal.terms)
    inverses = closed(draft.normal, atoms, "inverse")
    if not 0 < len(inverses) <= 2 or goal.op != "<=":
        return None
    if any(
        each.op in ("operator", "norm") and closed(draft.normal, [each], "inverse")
        for each in atoms
    ):
        names = [name for each in inverses for name in _reciprocal(draft, each, goal)]
        return names + (_distance(draft, atoms, *inverses) if len(inverses) == 2 else []) or None
    vectors = [each for each in closed(draft.normal, goal.terms, "var") if len(each.shape) == 1]
    is_product = any(sum(dict(m).values()) > 1 for m in draft.normal.value(goal.right - goal.left))
    return (
        _forms(draft, *inverses, *vectors)
        if is_product and len(inverses) == len(vectors) == 1
        else None
    )


def _forms(draft: Draft, inverse: Term, x: Term) -> list[str] | None:
    """Cauchy-Schwarz in the matrix's metric, for x and its image under the inverse."""
    matrix, y = inverse.args[0], inverse @ x
    if matrix.shape != 2 * x.shape or not draft.add("definite", matrix, work=300):
        return None
    gram = draft.add("weighted_gram", matrix, x, y, solve=by_order) or []
    cancelled = draft.add("inverse", matrix) or []
    given = [draft.add("at", outer(v, x), of=name) or [] for v in (x, y) for name in cancelled[1:2]]
    mixed = (x @ matrix @ y) ** 2, (x @ matrix @ x) * (y @ matrix @ y)
    uses = draft.add("have", *mixed, of="<=", solve=by_scalars_from(gram)) or []
    uses = [*uses, *(name for names in given for name in names)]
    bound = at_most((x @ x) * (x @ x), (x @ matrix @ x) * (x @ y))
    return draft.add("have", *bound.terms, of="<=", solve=by_scalars_from(uses))


def _distance(draft: Draft, atoms: Sequence[Term], p: Term, q: Term) -> list[str]:
    """By the identity 1/A - 1/B = (1/A) (B - A) (1/B)."""
    a, b = p.args[0], q.args[0]
    if a.shape != b.shape or not set(draft.leaves(_size(a - b))) <= set(atoms):
        return []
    first, second = (draft.add("inverse", each) for each in (a, b))
    if not (first and second):
        return []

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
    names = draft.add("have", *bound.terms, of="<=", solve=by_scalars_from(chain)) or []
    for x in (each for each in closed(draft.normal, atoms, "var") if 2 * each.shape == a.shape):
        if set(draft.leaves(length_of((p - q) @ x))) <= set(atoms):
            names = names + _image(draft, p - q, x)
    return names


def _image(draft: Draft, matrix: Term, vector: Term) -> list[str]:
    found = draft.add("operator_norm", matrix)
    return (found and draft.add("at", vector, of=found[0])) or []


def _reciprocal(draft: Draft, inverse: Term, goal: Relation) -> list[str]:
    """The inverse of a definite matrix has the norm 1 / (its least eigenvalue)."""
    matrix = inverse.args[0]
    if not (definite := draft.add("definite", matrix, work=300)):
        return []
    uses = [definite[-1], *(draft.add("semidefinite", inverse, solve=by_order) or [])[:1]]
    least = of_matrix("eigmin", matrix)
    names = draft.add("have", _size(inverse) * least, ONE, of="==", solve=by_combination_of(uses))
    names = [
        *(names or ()),
        *[n for n in draft.scope.known if n.startswith(f"{matrix.value}:")][:1],
    ]
    if ridge := _ridge(draft, matrix):
        names += draft.have(at_most(ridge, least), 1, 300) or []
    for vector in (each.args[0] for each in closed(draft.normal, goal.terms, "norm")):
        if vector.op == "dot" and vector.args[0].shape == inverse.shape:
            is_own = not draft.normal.entries(vector.args[0] - inverse)[1]
            names += _image(draft, inverse, vector.args[1]) if is_own else []
    return names


def _ridge(draft: Draft, matrix: Term) -> Term | None:
    """The multiple of the identity that is added to a matrix."""
    (i, j), form = draft.normal.entries(matrix)
    [unit] = draft.normal.value(identity(matrix.shape[0]), i, j)
    ridge = written({monomial - unit: c for monomial, c in form.items() if unit <= monomial})
    return ridge if ridge != ZERO and ridge.free.isdisjoint(i.free | j.free) else None
