"""Chooses among the known facts, and takes general ones at the indices and vectors of a goal."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from lemmalab.kernel.typed.facts import Fact, put
from lemmalab.kernel.typed.normal import NORMS
from lemmalab.kernel.typed.rules import square, squared
from lemmalab.proving.typed.atoms import arrays_in, closed, network
from lemmalab.proving.typed.drafts import Draft, Proof
from lemmalab.statements import terms
from lemmalab.statements.statement import Functions, Minimises, Norms, Relation, Symmetric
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

    every = [each for each in draft.scope.known.items() if each[0] not in draft.spare]
    return {name: f for name, f in every if isinstance(f, Fact) and not is_range(name, f.goal)}


def is_claim(draft: Draft, name: str) -> bool:
    """A matrix's spectrum seldom matters, so it counts with what the rules bring in."""
    declared = draft.normal.variables.get(name.rpartition(":")[0])
    return name in draft.claims or bool(declared and not isinstance(declared.domain, Symmetric))


def claimed(draft: Draft, goal: Relation) -> list[str]:
    """Name the claims that a chain of shared variables ties to the goal."""
    return [*_tied(draft, goal, lambda name, _: is_claim(draft, name))]


def near(draft: Draft, goal: Relation) -> list[str]:
    """Name those with no atom beyond the goal's, apart from plain numbers."""
    own = set(draft.leaves(*goal.terms))

    def is_near(name: str, atoms: set[Term]) -> bool:
        return (name in draft.claims or ":" in name) and all(map(is_plain, atoms - own))

    return [*_tied(draft, goal, is_near)]


def known(draft: Draft, goal: Relation, *, pruned: bool = True) -> list[str]:
    """Name what the rules gave too, unless it has an atom that nothing else could cancel."""
    chosen, own = _tied(draft, goal, lambda *_: True), draft.leaves(*goal.terms)
    while pruned:
        counts = Counter(atom for atoms in chosen.values() for atom in atoms)
        lone = {a for a, n in counts.items() if n == 1 and a not in own and a.op != "var"}
        lone -= {
            a
            for a in lone
            if any(len(v.shape) == 1 for v in arrays_in(draft.normal, [a])) and a.op == "sum"
        }
        kept = {n: atoms for n, atoms in chosen.items() if is_claim(draft, n) or not atoms & lone}
        chosen, pruned = kept, len(kept) < len(chosen)
    return [*chosen]


def _tied(
    draft: Draft, goal: Relation, test: Callable[[str, set[Term]], bool]
) -> dict[str, set[Term]]:
    ground = {
        fact.goal: name for name, fact in reversed(_facts(draft).items()) if not fact.variables
    }
    ground |= {
        f.goal: name
        for name in draft.claims
        if (f := draft.scope.known[name]) and isinstance(f, Fact) and not f.variables
    }
    every = {name: set(draft.leaves(*fact.terms)) for fact, name in reversed(ground.items())}
    offered = {name: atoms for name, atoms in every.items() if test(name, atoms)}
    draft.effort.spend(len(every) / 100)
    sizes = {name for v in draft.normal.variables.values() for n in v.shape for name in n.free}

    def ties(atoms: Iterable[Term]) -> set[str]:
        return {name for a in atoms for name in (a.free if a.op == "var" else a.free - sizes)}

    names, reach, count = (
        ties(draft.leaves(*goal.terms)),
        {n: ties(a) for n, a in offered.items()},
        -1,
    )
    if not names:
        return offered
    while count < len(names):
        count, names = len(names), names.union(*(own for own in reach.values() if own & names))
    return {name: atoms for name, atoms in offered.items() if reach[name] <= names}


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
    normal, atoms = draft.normal, draft.leaves(*roots)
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
    longest = max(3, *map(_length, atoms), 0)
    offered = [*vectors, *matrices, *(each for each in arrays if len(each.shape) == 2)]
    for name, fact in _facts(draft).items():
        if len(fact.variables) != 1 or not (shape := fact.variables[0].shape):
            continue
        if closed(draft.normal, fact.goal.terms, "call"):
            continue
        for array in (each for each in offered if each.shape == shape):
            instance = put(fact.goal, {fact.variables[0].name: array})
            own = draft.leaves(*instance.terms)
            is_short = instance.op == "==" or all(_length(each) <= longest for each in own)
            if is_short and not set(own).isdisjoint(atoms):
                _instance(draft, name, array)


def _length(atom: Term) -> int:
    return len(network(atom).parts)


def grams(draft: Draft, atoms: Sequence[Term]) -> list[str]:
    """Name a Gram matrix for each shape of array. An entry is a product with a unit vector."""
    arrays = arrays_in(draft.normal, atoms)
    picks = [atom.args for atom in atoms if atom.op == "entry" and atom.args[0] in arrays]
    arrays += dict.fromkeys(terms.entry(terms.identity(x.shape[0]), place) for x, place in picks)
    traces = [each.args[2] for each in atoms if each.op == "sum" and is_plain(each.args[3])]
    arrays += [
        terms.identity(n) for n in dict.fromkeys(traces) if any(a.shape == (n, n) for a in arrays)
    ]
    groups = [
        [a for a in arrays if a.shape == shape] for shape in dict.fromkeys(a.shape for a in arrays)
    ]
    return [name for group in groups for name in draft.add("gram", *group[:MAX_VECTORS]) or []]


def weighted_grams(draft: Draft, central: Sequence[Term], atoms: Sequence[Term]) -> list[str]:
    """Name one for each semidefinite matrix whose form occurs at several vectors."""
    arrays, names = arrays_in(draft.normal, central), list[str]()
    for matrix in draft.cones:
        alike = [v for v in arrays if v.shape * 2 == matrix.shape]
        inside = [v for v in alike if set(draft.leaves(v @ matrix @ v)) <= {*atoms}]
        if len(inside) > 1:
            names += draft.add("weighted_gram", matrix, *inside[:4], solve=by_order) or []
    return names


def by_order(draft: Draft, goal: Relation) -> Proof | None:
    """Prove a premise about a matrix from what is known of quadratic forms, or of entries."""
    vector = [*draft.normal.variables.values()][-1]
    before = set(draft.scope.known)
    at_indices(draft, goal.terms)
    at_arrays(draft, [vector.term] * (len(vector.shape) == 1), atoms := draft.leaves(*goal.terms))
    new = [name for name in draft.scope.known if name not in before]
    slack = draft.normal.value(goal.right - goal.left)
    for name in new:
        left, right = sides(draft, goal, [name])[2:]
        if draft.normal.value(right - left) == slack:
            return draft.by_combination(goal, [name])
    # The bounds by extreme eigenvalues would only add parameters.
    new = [
        n
        for n in new
        if all(a in atoms or a.op != "eigmax" for a in draft.leaves(*sides(draft, goal, [n])))
    ]
    return draft.by_combination(goal, near(draft, goal) + new + grams(draft, atoms))


def of_functions(draft: Draft, roots: Sequence[Term]) -> None:
    """Take what a function's class says of each two of its points."""
    normal = draft.normal
    least = [each for each in draft.scope.statement.hypotheses if isinstance(each, Minimises)]
    readings = closed(normal, draft.leaves(*roots), "call", "gradient")
    slopes = {(each.value, each.args) for each in readings if each.op == "gradient"}
    places = [(each.value, each.args) for each in readings]
    lowest = [(e.function, (normal.array(e.point),)) for e in least if not e.weights]
    places += [each for each in lowest if each[0] in {name for name, _ in places} or not places]
    places = [*dict.fromkeys(places)][:MAX_POINTS]
    for (name, x), (other, y) in itertools.permutations(places, 2):
        kind = normal.variables[name].domain
        assert isinstance(kind, Functions)
        is_needless = (name, y) in lowest and (name, y) not in slopes and not kind.smoothness
        if (name, x[1:]) == (other, y[1:]) and not (is_needless and not kind.lipschitz):
            found = draft.add("interpolation", terms.call(name, *x), terms.call(name, *y)) or []
            pair = terms.call(name, *x), terms.call(name, *y)
            if isinstance(kind, Norms) and kind.monotone and [*pair] == draft.leaves(*roots[:2]):
                draft.add("monotone", *pair, work=300)
            if found and kind.smoothness and len(places) > 2:
                # The others follow from the second, unless the modulus may equal the smoothness.
                is_apart = not (kind.modulus and kind.modulus.free) and normal.sign(kind.smoothness)
                draft.spare |= {found[k] for k in ((0, 2, 3, 5) if is_apart else (5,))}
    for name, fact in _facts(draft).items():
        calls = closed(normal, fact.goal.terms, "call")
        if len(fact.variables) == 1 and calls and not fact.variables[0].domain.whole:  # type: ignore[union-attr]
            for function, (point, *_) in places:
                if function == calls[0].value and (function, (point,)) not in lowest:
                    draft.add("at", point, of=name)


def of_norms(draft: Draft, roots: Sequence[Term], more: Sequence[Term]) -> None:
    """Take Hölder's and the triangle inequality, where all their terms occur."""
    normal, atoms = draft.normal, draft.leaves(*roots, *more)
    found = closed(normal, roots, *NORMS) + [each for each in atoms if each.op in NORMS]
    # A length that occurs only squared is no atom.
    found = [each for each in found if set(draft.leaves(each)) <= set(atoms)]
    norms = [*{frozenset(normal.value(each).items()): each for each in found}.values()][
        :MAX_VECTORS
    ]

    def occurs(term: Term) -> bool:
        return bool(own := draft.leaves(term)) and set(own) <= set(atoms)

    for first, second in itertools.combinations(norms, 2):
        (x, *order), (y, *other) = first.args, second.args
        if x.shape != y.shape:
            continue
        if not set(draft.leaves(square(x + y) - square(x) - square(y))).isdisjoint(
            draft.leaves(*roots)
        ):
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
        and all(a.op != "norm" for a in draft.leaves(*map(squared, relation.terms)))
    )
