"""The strategies for one goal between numbers, from the cheapest."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps

from lemmalab.kernel.typed.facts import at_most
from lemmalab.kernel.typed.rules import candidates, square
from lemmalab.proving.typed import instances, integrals, inverses, means, sums, triples
from lemmalab.proving.typed.atoms import arrays_in, halves
from lemmalab.proving.typed.drafts import Draft, Proof
from lemmalab.proving.typed.instances import claimed, is_plain, known, near, sides
from lemmalab.proving.typed.matrices import as_written, images, of_matrices
from lemmalab.statements.statement import Functions, Relation
from lemmalab.statements.terms import INDEXED, Term, walk

Strategy = Callable[[Draft, Relation], Proof | None]


def solve(draft: Draft, goal: Relation) -> Proof | None:
    """Each strategy gets a share of the work that is left, and keeps the steps that it took."""
    instances.at_indices(draft, goal.terms)
    sums.signs(draft, sides(draft, goal, claimed(draft, goal)))
    if not draft.has_arrays and all(map(is_plain, _atoms(draft, goal, claimed(draft, goal)))):
        names, has_steps = (
            claimed(draft, goal),
            any(key[0] in ("have", "cite") for key in draft.taken),
        )
        short = draft.by_combination(goal, names) if has_steps else None
        return short or draft.by_scalars(goal, names, draft.effort.left)
    for strategy, reach, share in _STRATEGIES:
        if draft.reach >= reach:
            with draft.effort.limited(draft.effort.left * share), suppress(ValueError):
                if proof := strategy(draft, goal):
                    return proof
    return None


def _atoms(draft: Draft, goal: Relation, names: Sequence[str]) -> list[Term]:
    return draft.leaves(*sides(draft, goal, names))


def _from(draft: Draft, goal: Relation, names: list[str] | None, work: float = 200) -> Proof | None:
    """Finish from facts that have just been shown, with those about the same atoms."""
    if names is None:
        return None
    draft.claims += names
    if proof := draft.by_combination(goal, names):
        return proof
    uses = [*dict.fromkeys([*near(draft, goal), *names])]
    return draft.by_combination(goal, uses) or draft.by_scalars(goal, uses, work)


def _directly(draft: Draft, goal: Relation) -> Proof | None:
    """In a claim about one term of a sum, the whole sums are numbers like any other."""
    if not draft.normal.variables:
        return None
    own, last = draft.leaves(*goal.terms), [*draft.normal.variables.values()][-1]
    is_new = last not in draft.scope.statement.variables
    instances.at_arrays(draft, [last.term] * (is_new and len(last.shape) == 1), own)
    is_cited = any(key[0] == "cite" and names for key, names in draft.taken.items())
    if is_cited and (proof := draft.by_combination(goal, near(draft, goal), "sum")):
        return proof
    varying = [each for each in own if last.name in each.free] if is_new else own
    is_in_numbers = all(map(is_plain, varying or own))
    with draft.effort.limited(
        max(100, draft.effort.left / 4) if is_in_numbers else draft.effort.left
    ):
        if proof := draft.by_combination(goal, near(draft, goal)):
            return proof
    return draft.by_scalars(goal, near(draft, goal), draft.effort.left) if is_in_numbers else None


def _from_claims(draft: Draft, goal: Relation) -> Proof | None:
    """An author's steps are often all that it takes."""
    sums.summed_claims(draft, goal.terms)
    summed = [names[0] for key, names in draft.taken.items() if key[0] == "termwise" and names]
    return draft.by_combination(goal, claimed(draft, goal) + summed) if draft.claims else None


def _by_rules(draft: Draft, goal: Relation) -> Proof | None:
    """A premise is meant to be easy, so only its own atoms bring in rules."""

    def roots() -> list[Term]:
        return sides(draft, goal, claimed(draft, goal) if draft.reach else [])

    def everything() -> list[Term]:
        return sides(draft, goal, known(draft, goal, pruned=False))

    sums.of_sums(draft, roots())
    sums.summed_claims(draft, goal.terms if draft.reach else [])
    instances.of_functions(draft, roots())
    witnesses = of_matrices(draft, roots())
    arrays = (
        witnesses
        + as_written(draft, goal)
        + arrays_in(draft.normal, _central(draft, goal, roots()))
    )
    for _ in range(2):
        instances.at_arrays(draft, [*dict.fromkeys(arrays)], draft.leaves(*everything()))
    instances.of_norms(draft, roots(), everything())
    instances.at_indices(draft, everything())
    return draft.by_combination(goal, known(draft, goal))


def _central(draft: Draft, goal: Relation, roots: Sequence[Term]) -> list[Term]:
    """List these terms' atoms, and those that the classes of their functions bring in."""
    domains = draft.normal.variables.values()
    functions = {each.name for each in domains if isinstance(each.domain, Functions)}
    facts = (sides(draft, goal, [name])[2:] for name in known(draft, goal, pruned=False))
    more = [side for pair in facts if any(each.free & functions for each in pair) for side in pair]
    return draft.leaves(*roots, *more)


def _has_functions(draft: Draft, goal: Relation) -> bool:
    return any(each.op in ("call", "gradient") for each in walk(*draft.leaves(*goal.terms)))


def _by_parts(draft: Draft, goal: Relation) -> Proof | None:
    """Bound a size or a maximum by its parts."""
    if goal.op != "<=" or len(candidates(goal.left) + candidates(goal.right, "min")) == 2:
        return None
    found = draft.add("parts", *goal.terms, reach=draft.reach, work=draft.effort.left)
    return _from(draft, goal, found)


def _both_ways(draft: Draft, goal: Relation) -> Proof | None:
    if goal.op != "==" or goal.left == goal.right:
        return None
    first = draft.have(at_most(goal.left, goal.right), draft.reach, draft.effort.left)
    second = first and draft.have(at_most(goal.right, goal.left), draft.reach, draft.effort.left)
    return _from(draft, goal, first + second) if first and second else None


def _by_squaring(draft: Draft, goal: Relation) -> Proof | None:
    if goal.op != "<=" or not instances.loses_roots(draft, goal):
        return None
    found = draft.add(
        "from_squares", *goal.terms, reach=min(draft.reach, 2), work=draft.effort.left
    )
    return _from(draft, goal, found)


def _by_forms(draft: Draft, goal: Relation) -> Proof | None:
    """A length that no squaring removes is better left to the general prover."""
    if any(a.op == "norm" for a in draft.leaves(*goal.terms)) and not _has_functions(draft, goal):
        return None
    instances.in_squares(draft, claimed(draft, goal) if draft.reach else [])
    central = _central(draft, goal, sides(draft, goal, claimed(draft, goal)))
    grams = instances.grams(draft, central)
    grams += instances.weighted_grams(draft, central, _atoms(draft, goal, known(draft, goal)))
    if not grams:
        return None
    return draft.by_combination(goal, known(draft, goal) + grams, "squares")


def _is_euclidean(draft: Draft, goal: Relation) -> bool:
    """Say whether it has only inner products and lengths, which are the Gram matrix's business."""

    def is_whole(array: Term) -> bool:
        return array.op != "stack" or array.args[3].op == "sum"

    return all(
        atom.op not in INDEXED
        or any(all(map(is_whole, pair)) for pair in halves(draft.normal, atom))
        for atom in draft.leaves(*goal.terms)
    )


def _has_few_vectors(draft: Draft, goal: Relation) -> bool:
    """Then the general prover does best with numbers that vary, and with lengths."""
    atoms = _atoms(draft, goal, claimed(draft, goal))
    is_plain_vectors = _is_euclidean(draft, goal) and not (
        draft.cones or _has_functions(draft, goal)
    )
    return (
        is_plain_vectors
        and len(arrays_in(draft.normal, atoms)) <= 2
        and not any(a.op in ("norm", "entry") for a in atoms)
    )


def _has_a_product(draft: Draft, goal: Relation) -> bool:
    return any(each.op == "product" for each in draft.leaves(*goal.terms))


def _is_a_maximum(draft: Draft, goal: Relation) -> bool:
    return len(candidates(goal.left)) > 2


def _when(test: Callable[[Draft, Relation], bool], answer: bool, strategy: Strategy) -> Strategy:
    @wraps(strategy)
    def tried(draft: Draft, goal: Relation) -> Proof | None:
        return strategy(draft, goal) if test(draft, goal) == answer else None

    return tried


def _termwise(draft: Draft, goal: Relation) -> Proof | None:
    if goal.op != "<=" or (_has_functions(draft, goal) and _is_euclidean(draft, goal)):
        return None
    for claim in sums.termwise_claims(draft, goal, claimed(draft, goal)):
        work = draft.effort.left * 0.85
        found = draft.add("termwise", claim, reach=draft.reach - 1, work=work)
        if proof := _from(draft, goal, found and found[:1]) or (found and _by_rules(draft, goal)):
            return proof
    return None


def _by_cauchy(draft: Draft, goal: Relation) -> Proof | None:
    return _in_general(draft, goal) if sums.by_cauchy(draft, goal.terms) else None


def _between_sums(draft: Draft, goal: Relation) -> Proof | None:
    """With weights, a few plain inequalities between the sums may leave only algebra."""
    names = claimed(draft, goal)
    ranges = {each.args[1:3] for each in draft.leaves(*goal.terms) if each.op == "sum"}
    if not any(sums.unit_sums(draft, names, (low, high)) for low, high in ranges):
        return None
    sums.by_cauchy(draft, sides(draft, goal, names))
    uses = claimed(draft, goal) + sums.compared(draft, goal, names)
    return draft.by_scalars(goal, uses, draft.effort.left) if uses != names else None


def _as_a_series(draft: Draft, goal: Relation) -> Proof | None:
    proofs = (_from(draft, goal, names, 400) for names in integrals.of_series(draft, goal))
    return next(filter(None, proofs), None)


def _has_a_fixed_side(draft: Draft, goal: Relation) -> bool:
    ends = [each.args[2].free for each in draft.leaves(*goal.terms) if each.op == "sum"]
    return any(side.free.isdisjoint(names) for side in goal.terms for names in ends)


def _by_lengths(draft: Draft, goal: Relation) -> Proof | None:
    """Give the general prover a Gram matrix, and each length as a root."""
    atoms = _atoms(draft, goal, names := claimed(draft, goal))
    if not all(is_plain(atom) or arrays_in(draft.normal, [atom]) for atom in atoms):
        return None
    grams = instances.weighted_grams(draft, atoms, atoms)[:1] or instances.grams(draft, atoms)
    return draft.by_scalars(goal, names + grams, draft.effort.left, roots=True) if grams else None


def _by_one_length(draft: Draft, goal: Relation) -> Proof | None:
    """Where a claim has the square of a length in the goal, that length may cancel."""
    own, plain = draft.leaves(*goal.terms), near(draft, goal)
    vectors = [each.args[0] for each in own if each.op == "norm"]
    squares = draft.leaves(*map(square, vectors))
    atoms = {name: {*_atoms(draft, goal, [name])} for name in claimed(draft, goal)}
    names = [n for n in atoms if n not in plain and atoms[n] <= {*own, *squares}]
    names = [n for n in names if {*own} <= {*draft.leaves(*sides(draft, goal, [n])[2:])}]
    if not names or len(vectors) > 2:
        return None
    grams = [name for each in vectors for name in draft.add("gram", each) or []]
    return draft.by_scalars(goal, plain + names + grams, draft.effort.left, roots=True)


def _in_general(draft: Draft, goal: Relation) -> Proof | None:
    """Give it all facts, with each length as a number like any other."""
    names = known(draft, goal)
    if proof := draft.by_combination(goal, names):
        return proof
    for uses in (claimed(draft, goal), names):
        if proof := draft.by_scalars(goal, uses, draft.effort.left * (0.5 if uses != names else 1)):
            return proof
    return None


def _by_triples(draft: Draft, goal: Relation) -> Proof | None:
    return _from(draft, goal, triples.lemmas(draft, goal), draft.effort.left)


def _by_calculus(draft: Draft, goal: Relation) -> Proof | None:
    proofs = (_from(draft, goal, names, 400) for names in integrals.bounds(draft, goal))
    return next(filter(None, proofs), None)


def _by_images(draft: Draft, goal: Relation) -> Proof | None:
    names = images(draft, goal)
    return draft.by_combination(goal, near(draft, goal) + names) if names else None


def _by_resolvent(draft: Draft, goal: Relation) -> Proof | None:
    return _from(draft, goal, inverses.lemmas(draft, goal), 400)


def _by_increment(draft: Draft, goal: Relation) -> Proof | None:
    def in_numbers(inner: Draft, claim: Relation) -> Proof | None:
        return inner.by_scalars(claim, near(inner, claim), inner.effort.left)

    if not (rise := sums.increment(draft, goal)):
        return None
    found = draft.add("have", *rise.terms, of="<=", work=draft.effort.left - 30, solve=in_numbers)
    return found and draft.by_combination(goal, claimed(draft, goal) + found, "sum")  # type: ignore[return-value]


def _by_induction(draft: Draft, goal: Relation) -> Proof | None:
    is_apt = goal.op == "<=" and (sums.is_recursive(draft, goal) or not _is_euclidean(draft, goal))
    for count, claim in sums.inductions(draft, goal) if is_apt else ():
        found = draft.add("induction", claim, reach=1, work=draft.effort.left)
        if proof := _from(draft, goal, found and draft.add("at", count, of=found[0])):
            return proof
    return None


_STRATEGIES: tuple[tuple[Strategy, int, float], ...] = (
    (_when(_is_a_maximum, True, _by_parts), 3, 0.7),
    (_by_calculus, 1, 1),
    (_by_resolvent, 3, 0.7),
    (_when(_has_a_product, True, _by_induction), 3, 0.15),
    (means.by_logarithms, 3, 0.9),
    (_directly, 0, 0.85),
    (_from_claims, 3, 0.3),
    (means.by_exponentials, 3, 0.7),
    (_when(means.is_curved, True, _termwise), 3, 0.6),
    (_between_sums, 3, 0.25),
    (_by_images, 1, 0.3),
    (_by_one_length, 1, 0.3),
    (_by_rules, 0, 0.8),
    (_when(_has_a_fixed_side, True, _as_a_series), 3, 0.9),
    (_when(sums.is_recursive, True, _by_induction), 2, 0.7),
    (_when(_has_a_fixed_side, False, _as_a_series), 3, 0.9),
    (_by_increment, 1, 0.8),
    (_when(_is_a_maximum, False, _by_parts), 1, 0.7),
    (_by_squaring, 1, 0.85),
    (_when(_is_euclidean, False, _by_cauchy), 1, 0.3),
    (_when(_has_few_vectors, True, _by_lengths), 0, 0.6),
    (_by_forms, 0, 0.9),
    (_both_ways, 1, 0.6),
    (_by_triples, 2, 0.7),
    (_when(_is_euclidean, False, _termwise), 2, 0.8),
    (_by_lengths, 0, 0.9),
    (_in_general, 0, 0.7),
    (_when(_is_euclidean, True, _termwise), 2, 0.6),
    (_when(sums.is_recursive, False, _by_induction), 3, 1),
)
"""Each with the reach that it needs, and the share of the remaining work that it may use."""
