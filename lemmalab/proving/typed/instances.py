"""Chooses among the known facts, and takes general ones at the indices and vectors of a goal."""

import itertools
from collections import Counter
from collections.abc import Sequence

from lemmalab.kernel.typed.facts import Fact, put
from lemmalab.kernel.typed.rules import square
from lemmalab.proving.typed.atoms import arrays_in, closed, leaves
from lemmalab.proving.typed.drafts import Draft
from lemmalab.statements import terms
from lemmalab.statements.statement import Functions, Minimises, Relation
from lemmalab.statements.terms import Term

MAX_VECTORS, MAX_POINTS, MAX_PLACES = 14, 9, 30


def _facts(draft: Draft) -> dict[str, Fact]:
    """Leave out the ranges, which a lowering gives its variables by itself."""

    def is_range(name: str, goal: Relation) -> bool:
        variable = name.rpartition(":")[0]
        if variable not in draft.normal.variables or variable in draft.normal.definitions:
            return False
        ends = vars(draft.normal.domain(terms.var(variable))).values()
        return goal.op == "<=" and any(side.op == "const" and side in ends for side in goal.terms)

    known = [each for each in draft.scope.known.items() if each[0] not in draft.spare]
    return {name: f for name, f in known if isinstance(f, Fact) and not is_range(name, f.goal)}


def is_claim(draft: Draft, name: str) -> bool:
    return name in draft.claims or ":" in name


def bearing(
    draft: Draft, goal: Relation, *, all_rules: bool = False, near: bool = False
) -> list[str]:
    """Name the facts that a chain of shared variables ties to the goal.

    near: only those with no atom beyond the goal's, apart from plain numbers.
    """
    normal, own = draft.normal, set(leaves(draft.normal, *goal.terms))
    offered = {
        name: (set(leaves(normal, *fact.goal.terms)), fact.goal)
        for name, fact in _facts(draft).items()
        if not fact.variables and (all_rules or is_claim(draft, name))
    }
    if near:
        offered = {n: o for n, o in offered.items() if all(is_plain(a) for a in o[0] - own)}
    sizes = {name for v in normal.variables.values() for size in v.shape for name in size.free}

    def ties(atoms: set[Term]) -> set[str]:
        return {
            name for atom in atoms for name in atom.free - (sizes if atom.op != "var" else set())
        }

    names, chosen = ties(own), set[str]()
    while new := {
        n
        for n, (a, _) in offered.items()
        if n not in chosen and (ties(a) & names or not names or not a)
    }:
        chosen |= new
        names = names.union(*(ties(offered[name][0]) for name in new))
    while True:
        counts = Counter(atom for name in chosen for atom in offered[name][0])
        lone = {
            a for a, n in counts.items() if n == 1 and a not in own and a.op not in ("sum", "var")
        }
        if not (idle := {n for n in chosen if offered[n][0] & lone and not is_claim(draft, n)}):
            break
        chosen -= idle
    return [*{offered[name][1]: name for name in offered if name in chosen}.values()]


def is_plain(atom: Term) -> bool:
    """Say whether an atom is a variable or an entry of one, of which no rule says more."""
    return atom.op == "var" or (atom.op == "entry" and is_plain(atom.args[0]))


def sides(draft: Draft, goal: Relation, names: Sequence[str]) -> list[Term]:
    facts = [draft.scope.known[name] for name in names]
    return [*goal.terms, *(side for f in facts if isinstance(f, Fact) for side in f.goal.terms)]


def _instance(draft: Draft, name: str, *values: Term) -> None:
    found = draft.add("at", *values, of=name, work=40)
    if found and is_claim(draft, name) and found[0] not in draft.claims:
        draft.claims += found


def at_indices(draft: Draft, roots: Sequence[Term], more: Sequence[Term] = ()) -> None:
    """Take each fact about all indices at those that occur, where that says something of them."""
    normal, atoms = draft.normal, leaves(draft.normal, *roots)
    parts = closed(normal, atoms, "entry", "call", "gradient")
    parts += [
        p
        for p in terms.walk(*atoms)
        if p.op == "entry" and p.args[1].free <= normal.variables.keys()
    ]
    indices = [*dict.fromkeys([*(index for part in parts for index in part.args[1:]), *more])]
    names = frozenset[str]().union(*(atom.free for atom in atoms))
    for name, fact in _facts(draft).items():
        if not fact.variables or any(each.shape for each in fact.variables):
            continue
        if not any(side.free & names for side in fact.goal.terms):
            continue
        places = itertools.product(indices, repeat=len(fact.variables))
        for values in itertools.islice(places, MAX_PLACES):
            premises = draft.scope.after("", "at", name, values)[1]
            if all(draft.scope.is_evident(each.goal) for each in premises):
                _instance(draft, name, *values)


def at_arrays(draft: Draft, arrays: Sequence[Term], atoms: Sequence[Term]) -> None:
    """Take each fact about all vectors at these, and each about all matrices at their products."""
    vectors = [each for each in arrays if len(each.shape) == 1][:MAX_VECTORS]
    matrices = [terms.outer(u, v) for u in vectors[:4] for v in vectors[:4]]
    matrices += [
        terms.identity(size)
        for size in dict.fromkeys(a.shape[0] for a in arrays if len(a.shape) == 2)
    ]
    offered = [*vectors, *matrices, *(each for each in arrays if len(each.shape) == 2)]
    for name, fact in _facts(draft).items():
        if len(fact.variables) != 1 or not (shape := fact.variables[0].shape):
            continue
        if closed(draft.normal, fact.goal.terms, "call"):
            continue
        for array in (each for each in offered if each.shape == shape):
            instance = put(fact.goal, {fact.variables[0].name: array})
            if not set(leaves(draft.normal, *instance.terms)).isdisjoint(atoms):
                _instance(draft, name, array)


def grams(draft: Draft, atoms: Sequence[Term], *, weighted: bool = False) -> list[str]:
    """Name a Gram matrix for each shape of array, and one for each semidefinite matrix too."""
    arrays, names = arrays_in(draft.normal, atoms), list[str]()
    for shape in dict.fromkeys(each.shape for each in arrays):
        group = [each for each in arrays if each.shape == shape][:MAX_VECTORS]
        names += draft.add("gram", *group) or []
        for matrix in draft.cones if weighted else ():
            if matrix.shape != shape * 2:
                continue
            inside = [v for v in group if set(leaves(draft.normal, v @ matrix @ v)) <= {*atoms}]
            if len(inside) > 1:
                names += draft.add("weighted_gram", matrix, *inside[:4]) or []
    return names


def of_functions(draft: Draft, roots: Sequence[Term]) -> None:
    """Take what a function's class says of each two of its points."""
    normal = draft.normal
    least = [each for each in draft.scope.statement.hypotheses if isinstance(each, Minimises)]
    readings = closed(normal, leaves(normal, *roots), "call", "gradient")
    slopes = {(each.value, each.args) for each in readings if each.op == "gradient"}
    places = [(each.value, each.args) for each in readings]
    lowest = [(e.function, (normal.array(e.point),)) for e in least if not e.weights]
    places += [each for each in lowest if each[0] in {name for name, _ in places} or not places]
    places = [*dict.fromkeys(places)][:MAX_POINTS]
    for (name, x), (other, y) in itertools.permutations(places, 2):
        known = normal.variables[name].domain
        assert isinstance(known, Functions)
        is_needless = (name, y) in lowest and (name, y) not in slopes and not known.smoothness
        if (name, x[1:]) == (other, y[1:]) and not (is_needless and not known.lipschitz):
            found = draft.add("interpolation", terms.call(name, *x), terms.call(name, *y)) or []
            if known.smoothness:
                # The others follow from the second, unless the modulus may equal the smoothness.
                is_fixed = not (known.modulus and known.modulus.free)
                draft.spare |= {found[k] for k in ((0, 2, 3, 5) if is_fixed else (5,)) if found}
    for name, fact in _facts(draft).items():
        calls = closed(normal, fact.goal.terms, "call")
        if len(fact.variables) == 1 and calls and not fact.variables[0].domain.whole:  # type: ignore[union-attr]
            for function, (point, *_) in places:
                if function == calls[0].value and (function, (point,)) not in lowest:
                    draft.add("at", point, of=name)


def of_norms(draft: Draft, roots: Sequence[Term]) -> None:
    """Take Hölder's and the triangle inequality, where all their terms occur."""
    normal, atoms = draft.normal, leaves(draft.normal, *roots)
    kinds = ("norm", *terms.MATRIX_NORMS)
    found = closed(normal, roots, *kinds) + [each for each in atoms if each.op in kinds]
    norms = [*{frozenset(normal.value(each).items()): each for each in found}.values()][:8]

    def occurs(term: Term) -> bool:
        return bool(own := leaves(normal, term)) and set(own) <= set(atoms)

    for first, second in itertools.combinations(norms, 2):
        (x, *order), (y, *other) = first.args, second.args
        if x.shape != y.shape:
            continue
        if not set(leaves(normal, square(x + y) - square(x) - square(y))).isdisjoint(atoms):
            draft.add("holder", first, second, work=20)
        for side in (1, -1) if (first.op, order) == (second.op, other) else ():
            if occurs(terms.rebuilt(first.op, (x + side * y, *order))):
                draft.add("triangle", first, terms.rebuilt(first.op, (side * y, *order)))


def in_squares(draft: Draft, names: Sequence[str]) -> None:
    """Square each claim that bounds a length, which is then linear in inner products."""
    for name in names:
        fact = draft.scope.known[name]
        if isinstance(fact, Fact) and loses_roots(draft, fact.goal):
            draft.add("to_squares", *fact.goal.terms)


def loses_roots(draft: Draft, relation: Relation) -> bool:
    def has_root(*sides: Term) -> bool:
        atoms = [atom for side in sides for m in draft.normal.value(side) for atom, _ in m]
        return any(atom.op in ("norm", "frobenius", "sqrt") for atom in atoms)

    left, right = relation.terms
    is_small = all(len(draft.normal.value(side)) <= 2 for side in relation.terms)
    return (
        relation.op in ("<=", "<")
        and is_small
        and has_root(left, right)
        and not has_root(left * left, right * right)
    )
