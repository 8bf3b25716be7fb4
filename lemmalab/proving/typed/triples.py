"""Two constructions for products of the lengths of three vectors, which no program finds.

Reflecting one vector in another keeps its length, which gives Buzano's inequality. Inverting
three points in the unit sphere turns the triangle inequality into Ptolemy's.
"""

import itertools
from collections.abc import Sequence

from lemmalab.kernel.typed.facts import ZERO
from lemmalab.kernel.typed.rules import length_of, square
from lemmalab.proving.typed.atoms import arrays_in
from lemmalab.proving.typed.drafts import Draft, Solver
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term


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
        scaled = draft.add("have", ZERO, a * b * c * slack, of="<=", solve=_only(names))
        names = scaled or []
    for p, q, r in itertools.permutations((0 * points[0], *points), 3) if names else ():
        names += draft.add("triangle", length_of(p - q), length_of(q - r)) or []
    return names or None


def _only(names: Sequence[str]) -> Solver:
    return lambda draft, goal: draft.by_combination(goal, names)
