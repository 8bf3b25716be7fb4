"""Strategies for sums of any length: term by term, by Cauchy-Schwarz, and by induction."""

import itertools
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial

from lemmalab.kernel.typed.facts import ZERO, Fact
from lemmalab.kernel.typed.forms import factors, number, ordered, written
from lemmalab.kernel.typed.normal import ONE
from lemmalab.kernel.typed.rules import positive
from lemmalab.proving.typed import instances
from lemmalab.proving.typed.atoms import closed, network, product, terms_of, total
from lemmalab.proving.typed.drafts import Draft, Proof
from lemmalab.statements import terms
from lemmalab.statements.statement import Numbers, Relation
from lemmalab.statements.terms import Term, apply, const, var

Ends = tuple[Term, Term]
INDEX = var("#index")


def of_sums(draft: Draft, roots: Sequence[Term]) -> None:
    """Take what is plain of each sum, product, maximum and power."""
    normal, atoms = draft.normal, draft.leaves(*roots)
    places: list[Term] = []
    for atom in atoms:
        if atom.op in ("maximum", "minimum") and (found := draft.add("extreme", atom)):
            places += [draft.witness(found)] * (atom in draft.leaves(*roots[:2]))
        if atom.op == "product":
            draft.add("logarithms", atom)
        if atom.op == "sum" and normal.sign(atom) >= 0 and any(map(_is_one_term, atoms)):
            draft.add("termwise", atom, work=40)
    for longer, shorter in itertools.permutations(
        (a for a in atoms if a.op in ("sum", "product")), 2
    ):
        gaps = [
            number(normal.value(a - b))
            for a, b in zip(longer.args[1:3], shorter.args[1:3], strict=True)
        ]
        if (longer.op, longer.args[3]) == (shorter.op, shorter.args[3]) and gaps in (
            [0, 1],
            [-1, 0],
        ):
            found = draft.add("peel", longer) or []
            draft.claims += found[:1] if gaps == [0, 1] else found[1:]
    for high, low in itertools.permutations(closed(normal, roots, "pow"), 2):
        if (
            high.args[0] == low.args[0]
            and low.args[1].free
            and number(normal.value(high.args[1] - low.args[1])) == 1
        ):
            draft.claims += draft.add("power", *low.args) or []
    instances.at_indices(draft, roots, places)


def summed_claims(draft: Draft, roots: Sequence[Term]) -> None:
    """Add up each claim about all indices, as it is or with weights, where its sums occur."""
    atoms = set(draft.leaves(*roots))
    vectors = [v.term for v in draft.scope.statement.variables if len(v.shape) == 1]
    for name in [*draft.claims]:
        fact = draft.scope.known[name]
        if not isinstance(fact, Fact) or len(fact.variables) != 1 or fact.goal.op == "!=":
            continue
        if not isinstance(domain := fact.variables[0].domain, Numbers) or not (
            domain.low and domain.high
        ):
            continue
        left, right = fact.substituted({fact.variables[0].name: INDEX}).goal.terms
        weights = [terms.entry(v, INDEX) for v in vectors if v.shape == (domain.high,)]
        for weight in (each for each in (ONE, *weights) if draft.normal.sign(each) >= 0):
            for slack in (right - left, left - right)[: 1 + (fact.goal.op == "==")]:
                whole = total((domain.low, domain.high), INDEX, weight * slack)
                if any(
                    each.op == "sum" and each in atoms and _runs_to(each, domain.high)
                    for each in draft.leaves(whole)
                ):
                    draft.add("termwise", whole, solve=partial(_from_one, name))


def _runs_to(atom: Term, high: Term) -> bool:
    return any(end == high for _, end in network(atom).ranges.values())


def _from_one(name: str, draft: Draft, goal: Relation) -> Proof | None:
    found = draft.add("at", [*draft.normal.variables.values()][-1].term, of=name)
    return draft.by_combination(goal, found) if found else None


def _is_one_term(atom: Term) -> bool:
    return atom.op in ("entry", "maximum", "minimum")


def signs(draft: Draft, roots: Sequence[Term]) -> None:
    """Claim that each sum of positive terms is positive, which no range can say."""
    for atom in draft.leaves(*roots):
        if atom.op in terms.INDEXED and draft.normal.sign(atom) > 0:
            draft.claims += draft.have(positive(atom), 0, 10) or []


def is_recursive(draft: Draft, goal: Relation) -> bool:
    """Say whether a sum is a series or ends at an index, or an index is shifted or is a count."""
    parts = [*terms.walk(*draft.leaves(*goal.terms))]
    known = draft.normal.variables.keys()
    sizes = {name for v in draft.scope.statement.variables for name in v.term.free}
    is_nested = any(not part.args[2].free <= known for part in parts if part.op == "sum")
    places = [part.args[1] for part in parts if part.op == "entry"]
    is_series = not draft.has_arrays and any(part.op == "sum" for part in parts)
    return (
        is_series
        or is_nested
        or any(each.op == "add" or (each.free and each.free <= sizes) for each in places)
    )


def _ranges(draft: Draft, atoms: Sequence[Term]) -> list[Ends]:
    """List the ranges of the sums, the outer and the less usual first."""
    counts = Counter(e for a in atoms for e in dict.fromkeys(network(a).ranges.values()))
    return sorted(counts, key=counts.__getitem__)[:2]


def termwise_claims(draft: Draft, goal: Relation, names: Sequence[str]) -> Iterator[Term]:
    """Yield sums that equal the goal's slack, and whose terms may all be non-negative.

    A slack that is not linear in its sums gives way to its tangent there, as in Jensen's proof.
    """
    normal, slack = draft.normal, goal.right - goal.left
    atoms = draft.leaves(slack)
    for ends in _ranges(draft, atoms):
        ways = {atom: found for atom in atoms if (found := terms_of(atom, ends, INDEX))}
        weights, plans = unit_sums(draft, names, ends), []
        for side in (0, -1):
            plans.append([(s, a, ways[a][0]) for a, s in _linear(draft, slack, ways, side).items()])
        slopes = {atom: written(normal.value(_slope(draft, slack, atom))) for atom in ways}
        tangent = [(slopes[atom], atom, body) for atom in ways for body in ways[atom]]
        is_square = any(len(each) > 1 for each in ways.values())
        plans.insert(0 if is_square or weights else 2, tangent)
        for plan in [*{frozenset(each): each for each in plans if each}.values()]:
            body = sum((slope * term for slope, _, term in plan), ZERO)
            rest = written(normal.value(slack - sum((s * atom for s, atom, _ in plan), ZERO)))
            units = [*weights, 1 / (ends[1] - ends[0] + 1)]
            shares = units if rest != ZERO else [ZERO]
            shifts = [ZERO, *(a - b for a, b in itertools.permutations(units[:2], 2))]
            for share, shift in itertools.product(shares, shifts):
                whole = body + rest * share + shift - share * _tangents(draft, rest, body)
                yield total(ends, INDEX, written(normal.value(whole)))


def unit_sums(draft: Draft, names: Sequence[str], ends: Ends) -> list[Term]:
    """List the terms of the sums over this range that are known to be 1."""
    found = []
    for fact in (draft.scope.known[name] for name in names):
        if isinstance(fact, Fact) and fact.goal.op == "==" and ONE in fact.goal.terms:
            atoms = draft.leaves(*fact.goal.terms)
            found += terms_of(atoms[0], ends, INDEX)[:1] if len(atoms) == 1 else []
    return found


def _tangents(draft: Draft, rest: Term, body: Term) -> Term:
    """Where f at a mean meets f at each point, the tangent's rise has the mean 0."""
    outside = [each for each in draft.leaves(rest) if each.op == "call"]
    inside = [each for each in draft.leaves(body) if each.op == "call" and INDEX.value in each.free]
    if len(outside) != 1 or len(inside) != 1 or outside[0].value != inside[0].value:
        return ZERO
    slope, step = (
        terms.gradient(outside[0].value, *outside[0].args),
        inside[0].args[0] - outside[0].args[0],
    )
    return -_slope(draft, rest, outside[0]) * (slope @ step if step.shape else slope * step)


def _linear(draft: Draft, slack: Term, bodies: Container[Term], side: int) -> dict[Term, Term]:
    """Open one sum in each product. Nothing comes of it if a sum stands inside a function."""
    slopes: dict[Term, Term] = {}
    for monomial, coefficient in ordered(draft.normal.value(slack)):
        parts = [atom for atom, power in factors(monomial) for _ in range(power)]
        if sums := [each for each in parts if each in bodies]:
            parts.remove(sums[side])
            slopes[sums[side]] = slopes.get(sums[side], ZERO) + coefficient * product(parts)
        elif any(each in bodies for each in draft.leaves(*parts)):
            return {}
    return {atom: written(draft.normal.value(slope)) for atom, slope in slopes.items()}


def _slope(draft: Draft, term: Term, atom: Term) -> Term:
    """Differentiate. A function that is not listed counts as constant, which only loses proofs."""

    @cache
    def slope(part: Term) -> Term:
        if part == atom or part.op not in terms.ENTRYWISE:
            return const(part == atom)
        a, b, da, db = part.args[0], part.args[-1], slope(part.args[0]), slope(part.args[-1])
        rules = {
            "add": da + db,
            "mul": da * b + a * db,
            "div": da / b - a * db / b / b,
            "sqrt": da / (2 * part),
            "exp": da * part,
            "log": da / a,
            "log1p": da / (1 + a),
            "pow": da * b * a ** (b - 1),
            "abs": da * apply("sign", a),
        }
        return rules.get(part.op, ZERO)

    return slope(written(draft.normal.value(term)))


def by_cauchy(draft: Draft, roots: Sequence[Term]) -> bool:
    """Take each instance whose three sums occur, the count of the terms being one of them."""
    atoms, found = draft.leaves(*roots), list[str]()
    products = [each.args for each in closed(draft.normal, roots, "dot") if not each.shape]
    for ends in _ranges(draft, atoms):
        as_written = [
            terms.entry(u, INDEX) * terms.entry(v, INDEX)
            for u, v in products
            if (ONE, *u.shape) == ends
        ]
        offered = [
            ONE,
            *as_written,
            *(each for atom in atoms for each in terms_of(atom, ends, INDEX)[:1]),
        ]
        forms = {written(draft.normal.value(each)): each for each in reversed(offered)}
        bodies = [*reversed(forms.values())][:7]
        for (a, b), c in itertools.product(itertools.combinations(bodies, 2), bodies):
            if c not in (a, b) and _is_mean(draft, a, b, c):
                found += draft.add("cauchy", *(total(ends, INDEX, e) for e in (a, b, c))) or []
    draft.claims += found
    return bool(found)


def compared(draft: Draft, goal: Relation, names: Sequence[str]) -> list[str]:
    """Name each inequality between two of the sums that is plain term by term."""
    atoms, found = draft.leaves(*instances.sides(draft, goal, names)), list[str]()
    for ends in _ranges(draft, atoms)[:1]:
        bodies = [each[0] for atom in atoms if len(each := terms_of(atom, ends, INDEX)) == 1][:4]
        for low, high in itertools.permutations(bodies, 2):
            claim = total(ends, INDEX, high - low)
            found += (draft.add("termwise", claim, work=40, solve=_at_one_index) or [])[:1]
    return found


def _at_one_index(draft: Draft, goal: Relation) -> Proof | None:
    instances.at_indices(draft, goal.terms)
    return draft.by_combination(goal, instances.near(draft, goal))


def _is_mean(draft: Draft, a: Term, b: Term, c: Term) -> bool:
    """Say whether c^2 = a b. The case of two plain squares is the Gram matrix's."""
    plain = [written(draft.normal.value(each)) for each in (a, b)]
    if all(each.op == "mul" and each.args[0] == each.args[1] for each in plain):
        return False
    if all(len(draft.normal.value(each)) == 1 for each in (a, b, c)):
        return not any(_powers(draft, c * c / (a * b)).values())
    return not draft.normal.value(c * c - a * b)


def _powers(draft: Draft, term: Term) -> dict[Term, Fraction]:
    """Read a term as a product of powers, whatever their signs."""
    form, found = draft.normal.value(term), dict[Term, Fraction]()
    if len(form) != 1:
        return {written(form): Fraction(1)}
    for atom, power in next(iter(form)):
        scale = {"abs": 1, "div": -1, "sqrt": Fraction(1, 2)}.get(atom.op)
        for base, own in (_powers(draft, atom.args[-1]) if scale else {atom: 1}).items():
            found[base] = found.get(base, Fraction(0)) + power * own * (scale or 1)  # type: ignore[operator]
    return found


def increment(draft: Draft, goal: Relation) -> Relation | None:
    """In the step of an induction, claim that the slack does not fall. The sums cancel in that."""
    before = draft.scope.known.get(f"if{draft.scope.depth}.0")
    peeled = [
        draft.scope.known[n]
        for key, names in draft.taken.items()
        if key[0] == "peel"
        for n in (names or [])[:1]
    ]
    if not isinstance(before, Fact) or not peeled:
        return None
    rise = goal.right - goal.left - (before.goal.right - before.goal.left)
    for fact in (each for each in peeled if isinstance(each, Fact)):
        longer, parts = fact.goal.terms
        if slope := number(draft.normal.value(_slope(draft, rise, longer))):
            rise += slope * (parts - longer)
    return Relation(ZERO, "<=", written(draft.normal.value(rise)))


def inductions(draft: Draft, goal: Relation) -> Iterator[tuple[Term, Term]]:
    """Yield each whole variable that ends a sum or an index, and the claim for all up to it."""
    slack = written(draft.normal.value(goal.right - goal.left))
    parts = [t for t in terms.walk(slack) if t.op in ("sum", "product", "entry")]
    names = {name for part in parts for name in part.args[1 + (part.op != "entry")].free}
    for name, variable in draft.normal.variables.items():
        if name in names and (low := draft.normal.domain(variable.term).low):
            yield variable.term, total((low, variable.term), INDEX, _shortened(slack, name))


def _shortened(term: Term, name: str) -> Term:
    """Put the index in place of a count. Arrays keep their sizes, and maxima their ranges."""
    if term.op == "var":
        return INDEX if term.value == name else term
    if term.op in ("maximum", "minimum", "identity") or name not in term.free:
        return term
    kept = 3 if term.op == "stack" else 0
    args = term.args[:kept] + tuple(_shortened(each, name) for each in term.args[kept:])
    return terms.rebuilt(term.op, args, term.value)
