"""The strategies for one goal between numbers, from the cheapest."""

from collections.abc import Callable
from contextlib import suppress

from lemmalab.kernel.typed.facts import at_most
from lemmalab.proving.typed import instances, sums, triples
from lemmalab.proving.typed.atoms import arrays_in, halves, leaves
from lemmalab.proving.typed.drafts import Draft, Proof
from lemmalab.proving.typed.instances import bearing, is_plain, sides
from lemmalab.proving.typed.matrices import of_matrices
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term

Strategy = Callable[[Draft, Relation], Proof | None]


def solve(draft: Draft, goal: Relation) -> Proof | None:
    """Each strategy gets a share of the work that is left, and keeps the steps that it took."""
    instances.at_indices(draft, goal.terms)
    if all(map(is_plain, _atoms(draft, goal))) and not _has_general_facts(draft):
        return draft.by_scalars(goal, bearing(draft, goal), draft.effort.left)
    for strategy, reach, share in _STRATEGIES:
        if draft.reach >= reach:
            with draft.effort.limited(draft.effort.left * share), suppress(ValueError):
                if proof := strategy(draft, goal):
                    return proof
    return None


def _has_general_facts(draft: Draft) -> bool:
    return any(each.shape for each in draft.normal.variables.values())


def _roots(draft: Draft, goal: Relation, *, all_rules: bool = False) -> list[Term]:
    return sides(draft, goal, bearing(draft, goal, all_rules=all_rules))


def _atoms(draft: Draft, goal: Relation, *, all_rules: bool = False) -> list[Term]:
    return leaves(draft.normal, *_roots(draft, goal, all_rules=all_rules))


def _from(draft: Draft, goal: Relation, names: list[str] | None, work: float = 200) -> Proof | None:
    """Finish from facts that have just been shown, with those about the same atoms."""
    if names is None:
        return None
    draft.claims += names
    if proof := draft.by_combination(goal, names, with_solver=False):
        return proof
    uses = [*dict.fromkeys([*bearing(draft, goal, near=True), *names])]
    return draft.by_combination(goal, uses, with_solver=False) or draft.by_scalars(goal, uses, work)


def _directly(draft: Draft, goal: Relation) -> Proof | None:
    own = leaves(draft.normal, *goal.terms)
    generic = [
        v.term for v in draft.normal.variables.values() if v.name.rstrip("'") == "v" and v.shape
    ]
    instances.at_arrays(draft, generic if draft.scope.depth > 1 else [], own)
    if proof := draft.by_combination(goal, bearing(draft, goal, near=True), with_solver=False):
        return proof
    if all(map(is_plain, own)):
        return draft.by_scalars(goal, bearing(draft, goal, near=True), draft.effort.left)
    return None


def _by_rules(draft: Draft, goal: Relation) -> Proof | None:
    """A premise is meant to be easy, so only its own atoms bring in rules."""

    def roots() -> list[Term]:
        names = [name for name in bearing(draft, goal) if name in draft.claims and draft.reach]
        return sides(draft, goal, names)

    sums.of_sums(draft, roots())
    instances.of_functions(draft, roots())
    witnesses = of_matrices(draft, roots())
    instances.of_norms(draft, roots())
    for _ in range(2 if draft.reach else 1):
        atoms = _atoms(draft, goal, all_rules=True)
        inner = [
            a for a in atoms if a in leaves(draft.normal, *roots()) or a.free & _functions(draft)
        ]
        instances.at_arrays(
            draft, [*dict.fromkeys(witnesses + arrays_in(draft.normal, inner))], atoms
        )
    instances.at_indices(draft, _roots(draft, goal, all_rules=True))
    return draft.by_combination(goal, _all_facts(draft, goal), with_solver=False)


def _functions(draft: Draft) -> set[str]:
    return {v.name for v in draft.normal.variables.values() if hasattr(v.domain, "modulus")}


def _all_facts(draft: Draft, goal: Relation) -> list[str]:
    return bearing(draft, goal, all_rules=True)


def _by_parts(draft: Draft, goal: Relation) -> Proof | None:
    """Bound a size or a maximum by its parts, and show an equation by two inequalities."""
    left, right = goal.terms
    if goal.op == "==" and left != right:
        parts = [at_most(left, right), at_most(right, left)]
    elif goal.op == "<=" and left.op in ("abs", "max"):
        parts = [at_most(each, right) for each in (*left.args, -left.args[0])[:2]]
    elif goal.op == "<=" and right.op == "min":
        parts = [at_most(left, each) for each in right.args]
    else:
        return None
    names: list[str] = []
    for part in parts:
        if not (found := draft.have(part, draft.reach, draft.effort.left)):
            return None
        names += found
    return _from(draft, goal, names)


def _by_squaring(draft: Draft, goal: Relation) -> Proof | None:
    if goal.op != "<=" or not instances.loses_roots(draft, goal):
        return None
    found = draft.add("from_squares", *goal.terms, reach=draft.reach, work=draft.effort.left)
    return _from(draft, goal, found)


def _by_forms(draft: Draft, goal: Relation) -> Proof | None:
    if draft.reach:
        instances.in_squares(draft, bearing(draft, goal))
    names = _all_facts(draft, goal)
    grams = instances.grams(draft, _atoms(draft, goal, all_rules=True), weighted=True)
    return draft.by_combination(goal, names + grams, with_solver=True)


def _termwise(draft: Draft, goal: Relation) -> Proof | None:
    """Inner products alone are the Gram matrix's business."""
    own = [atom for atom in leaves(draft.normal, *goal.terms) if atom.op == "sum"]
    is_plain_product = all(
        all(h.op != "stack" for h in next(halves(draft.normal, a), [a]))
        and any(halves(draft.normal, a))
        for a in own
    )
    has_entrywise_facts = any(getattr(draft.scope.known[n], "variables", ()) for n in draft.claims)
    is_bounded = any(
        draft.normal.variables[n].domain != type(draft.normal.variables[n].domain)()
        for a in own
        for n in a.free
        if draft.normal.variables[n].shape
    )
    has_extremes = any(a.op in ("maximum", "minimum") for a in leaves(draft.normal, *goal.terms))
    if goal.op != "<=" or (
        is_plain_product and not (has_entrywise_facts or is_bounded or has_extremes)
    ):
        return None
    for claim in sums.termwise_claims(draft, goal, bearing(draft, goal)):
        work = min(draft.effort.left * 0.6, 400)
        found = draft.add("termwise", claim, reach=draft.reach - 1, work=work)
        if proof := _from(draft, goal, found and found[:1]) or (found and _by_rules(draft, goal)):
            return proof
    return None


def _by_cauchy(draft: Draft, goal: Relation) -> Proof | None:
    return _in_general(draft, goal) if sums.by_cauchy(draft, goal.terms) else None


def _by_lengths(draft: Draft, goal: Relation) -> Proof | None:
    """Give the general prover the Gram matrix, and each length as a root."""
    atoms, names = _atoms(draft, goal), bearing(draft, goal)
    if not all(is_plain(atom) or arrays_in(draft.normal, [atom]) for atom in atoms):
        return None
    grams = instances.grams(draft, atoms)
    return draft.by_scalars(goal, names + grams, draft.effort.left, roots=True) if grams else None


def _in_general(draft: Draft, goal: Relation) -> Proof | None:
    """Give it all facts, with each length as a number like any other."""
    names = _all_facts(draft, goal)
    if proof := draft.by_combination(goal, names, with_solver=False):
        return proof
    for uses in (bearing(draft, goal), names):
        if proof := draft.by_scalars(goal, uses, draft.effort.left * (0.5 if uses != names else 1)):
            return proof
    return None


def _by_triples(draft: Draft, goal: Relation) -> Proof | None:
    return _from(draft, goal, triples.lemmas(draft, goal), draft.effort.left)


def _by_induction(draft: Draft, goal: Relation) -> Proof | None:
    for count, claim in sums.inductions(draft, goal) if goal.op == "<=" else ():
        found = draft.add("induction", claim, reach=1, work=draft.effort.left)
        if proof := _from(draft, goal, found and draft.add("at", count, of=found[0])):
            return proof
    return None


_STRATEGIES: tuple[tuple[Strategy, int, float], ...] = (
    (_directly, 0, 0.6),
    (_by_rules, 0, 0.8),
    (_by_squaring, 1, 0.7),
    (_by_forms, 0, 0.8),
    (_by_parts, 1, 0.6),
    (_by_triples, 2, 0.7),
    (_by_cauchy, 1, 0.3),
    (_termwise, 2, 0.5),
    (_by_lengths, 0, 0.85),
    (_in_general, 0, 0.5),
    (_by_induction, 3, 1),
)
