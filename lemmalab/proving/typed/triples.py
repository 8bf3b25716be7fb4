"""Three constructions for products of the lengths of three vectors, which no program finds.

Reflecting one vector in another keeps its length, which gives Buzano's inequality. Inverting
three points in the unit sphere turns the triangle inequality into Ptolemy's. Products of triangle
inequalities, with an identity between the squared lengths, give Hlawka's.
"""

import itertools
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from lemmalab.kernel.typed.facts import ZERO
from lemmalab.kernel.typed.forms import written
from lemmalab.kernel.typed.rules import length_of, square
from lemmalab.proving import solvers
from lemmalab.proving.typed.atoms import arrays_in
from lemmalab.proving.typed.drafts import Draft, Proof, by_combination_of
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term

MAX_LENGTHS = 8


def lemmas(draft: Draft, goal: Relation) -> list[str] | None:
    """Name the facts that a construction gives, where the goal has all their terms."""
    atoms = draft.leaves(*goal.terms)
    measured = [atom.args[0] for atom in atoms if atom.op == "norm"]

    def occur(*terms: Term) -> bool:
        return set(draft.leaves(*terms)) <= set(atoms)

    if len({each.shape for each in measured}) != 1:
        return None
    for x, y, z in itertools.combinations(measured, 3) if len(measured) == 6 else ():
        for s, t in itertools.product((1, -1), repeat=2):
            if occur(*map(length_of, (x - s * y, x - t * z, s * y - t * z))):
                return _inverted(draft, (x, s * y, t * z), goal)
    if 4 < len(measured) == len(atoms) <= MAX_LENGTHS:
        return _multiplied(draft, atoms, goal)
    for a, b in itertools.combinations(measured, 2) if len(measured) <= 3 else ():
        for x in arrays_in(draft.normal, atoms):
            if x not in (a, b) and x.shape == a.shape and occur(a @ x, b @ x, a @ b):
                return _reflected(draft, a, b, x)
    return None


def _length(draft: Draft, vector: Term, value: Term) -> list[str]:
    """Show that a length is at most a product that has the same square."""
    return draft.add("from_squares", length_of(vector), value) or []


def _reflected(draft: Draft, a: Term, b: Term, x: Term) -> list[str]:
    image = 2 * (a @ x) * x - square(x) * a
    bounds = draft.add("holder", length_of(image), length_of(b)) or []
    return bounds + _length(draft, image, square(x) * length_of(a))


def _inverted(draft: Draft, points: Sequence[Term], goal: Relation) -> list[str] | None:
    """With all denominators cleared. Where a point is the origin, triangles do instead."""
    names: list[str] = []
    for x, y, z in ((*points[k:], *points[:k]) for k in range(3)):
        a, b, c = map(length_of, (x, y, z))
        slack = length_of(y - z) * a + length_of(z - x) * b - length_of(x - y) * c
        if draft.normal.value(slack) != draft.normal.value(goal.right - goal.left):
            continue
        u, v, w = square(y) * square(z) * x, square(z) * square(x) * y, square(x) * square(y) * z
        names += draft.add("triangle", length_of(u - w), length_of(w - v)) or []
        names += _length(draft, u - w, a * b * c * b * length_of(z - x))
        names += _length(draft, w - v, a * b * c * a * length_of(y - z))
        names += draft.add("from_squares", a * b * c * c * length_of(x - y), length_of(u - v)) or []
        scaled = draft.add("have", ZERO, a * b * c * slack, of="<=", solve=by_combination_of(names))
        names = scaled or []
    for p, q, r in itertools.permutations((0 * points[0], *points), 3) if names else ():
        names += draft.add("triangle", length_of(p - q), length_of(q - r)) or []
    return names or None


def _multiplied(draft: Draft, lengths: Sequence[Term], goal: Relation) -> list[str] | None:
    """Write the slack, times its larger side, as a sum of products of triangle inequalities."""
    normal, triangles = draft.normal, dict[Term, tuple[Term, Term]]()
    for (a, b), side in itertools.product(itertools.combinations(lengths, 2), (1, -1)):
        x, y = a.args[0], side * b.args[0]
        if set(draft.leaves(length_of(x + y))) <= set(lengths):
            triangles[written(normal.value(a + b - length_of(x + y)))] = a, length_of(y)
    slack = normal.value(goal.right - goal.left)
    larger = written({m: c for m, c in slack.items() if c > 0})
    scaled = (goal.right - goal.left) * larger
    products = [a * b for a, b in itertools.combinations([*triangles, *lengths], 2)]
    *columns, target = (normal.value(each) for each in (*products, scaled))
    rows = {m: k for k, m in enumerate(dict.fromkeys(itertools.chain(target, *columns)))}
    cells = [(float(c), rows[m], k) for k, form in enumerate(columns) for m, c in form.items()]
    values, at, places = map(np.array, zip(*cells, strict=True))
    matrix = solvers.Sparse(values, at, places, (len(rows), len(columns)))
    right = np.array([float(target.get(m, 0)) for m in rows])
    if (weights := solvers.cheapest([1] * len(columns), matrix, right)) is None:
        return None
    parts = [
        (Fraction(w).limit_denominator(100), p) for w, p in zip(weights, products, strict=True)
    ]
    parts = [(w, p) for w, p in parts if w]
    facts = {each: draft.add("triangle", *pair) or [] for each, pair in triangles.items()}
    names = draft.add("have", sum((w * p for w, p in parts), ZERO), scaled, of="==") or []
    for _, product in parts:
        own = [name for factor in product.args for name in facts.get(factor, ())]
        names += draft.add("have", ZERO, product, of="<=", solve=by_combination_of(own)) or []
    names = draft.add("have", ZERO, scaled, of="<=", solve=by_combination_of(names)) or []

    def in_each_case(inner: Draft, claim: Relation) -> Proof | None:
        given, linear = inner.claims[-1:], [name for each in facts.values() for name in each]
        proof = inner.by_combination(claim, given + linear, "sum")
        return proof or inner.by_scalars(claim, given + names, inner.effort.left)

    return names and draft.add("cases", *goal.terms, larger, of="<=", solve=in_each_case)
