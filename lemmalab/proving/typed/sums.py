"""Strategies for sums of any length: term by term, by Cauchy-Schwarz, and by induction."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from lemmalab.kernel.typed.facts import ZERO, Fact
from lemmalab.kernel.typed.normal import ONE, factors, number, ordered, written
from lemmalab.kernel.typed.rules import positive
from lemmalab.proving.typed import instances
from lemmalab.proving.typed.atoms import closed, leaves, network, product, term_of, total
from lemmalab.proving.typed.drafts import Draft
from lemmalab.statements import terms
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, apply, const, var

Ends = tuple[Term, Term]
INDEX = var("#index")


def of_sums(draft: Draft, roots: Sequence[Term]) -> None:
    """Take what is plain of each sum, product, maximum and power."""
    normal, atoms = draft.normal, leaves(draft.normal, *roots)
    places: list[Term] = []
    for atom in atoms:
        if atom.op in ("maximum", "minimum") and (found := draft.add("extreme", atom)):
            places += [normal.variables[found[0].rpartition(".")[0]].term] * (
                atom in leaves(normal, *roots[:2])
            )
        if atom.op == "product":
            draft.add("logarithms", atom)
        if atom.op == "sum" and _seems_positive(draft, atom, strictly=False):
            is_compared = any(each.op in ("entry", "maximum") for each in atoms)
            is_strict = _seems_positive(draft, atom, strictly=True)
            found = draft.add("termwise", atom) if is_compared or is_strict else None
            if found and is_strict and normal.is_evident(atom.args[2] - atom.args[1]):
                draft.add("at", atom.args[1], of=found[1])
                draft.claims += draft.have(positive(atom), 0, 60) or []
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


def _seems_positive(draft: Draft, term: Term, *, strictly: bool) -> bool:
    if not strictly:
        return draft.normal.is_nonnegative(term)

    def is_positive(atom: Term) -> bool:
        if atom.op in ("div", "sqrt", "sum", "abs"):
            return _seems_positive(draft, atom.args[-1], strictly=True)
        domain = draft.normal.domain(atom)
        is_index = atom.op == "var" and atom.value.startswith("#")
        return (
            is_index
            or atom.op == "exp"
            or bool(domain.low and (domain.open_low or domain.low != ZERO))
        )

    return any(
        all(is_positive(atom) for atom, _ in monomial) for monomial in draft.normal.value(term)
    )


def _ranges(draft: Draft, atoms: Sequence[Term]) -> list[Ends]:
    """List the ranges of the sums, the outer and the less usual first."""
    counts = Counter(
        e for a in atoms for e in dict.fromkeys(network(draft.normal, a).ranges.values())
    )
    return sorted(counts, key=counts.__getitem__)[:2]


def termwise_claims(draft: Draft, goal: Relation, names: Sequence[str]) -> Iterator[Term]:
    """Yield sums that equal the goal's slack, and whose terms may all be non-negative.

    A slack that is not linear in its sums gives way to its tangent there, as in Jensen's proof.
    """
    normal, slack = draft.normal, goal.right - goal.left
    atoms = leaves(normal, slack)
    for ends in _ranges(draft, atoms):
        bodies = {a: body for a in atoms if (body := term_of(normal, a, ends, INDEX))}
        weights = _weights(draft, names, ends)
        slopes = [_linear(draft, slack, bodies, side) for side in (0, -1)]
        slopes.append({atom: written(normal.value(_slope(draft, slack, atom))) for atom in bodies})
        for chosen in [*{frozenset(each.items()): each for each in slopes if each}.values()]:
            body = sum((slope * bodies[atom] for atom, slope in chosen.items()), ZERO)
            rest = written(normal.value(slack - sum((s * a for a, s in chosen.items()), ZERO)))
            shares = [*weights, 1 / (ends[1] - ends[0] + 1)] if rest != ZERO else [ZERO]
            shifts = [ZERO, *(a - b for a, b in itertools.permutations(weights[:2], 2))]
            for share, shift in itertools.product(shares, shifts):
                whole = body + rest * share + shift - share * _tangents(draft, rest, body)
                yield total(ends, INDEX, written(normal.value(whole)))


def _weights(draft: Draft, names: Sequence[str], ends: Ends) -> list[Term]:
    """List the terms of the sums over this range that are known to be 1."""
    found = []
    for fact in (draft.scope.known[name] for name in names):
        if isinstance(fact, Fact) and fact.goal.op == "==" and ONE in fact.goal.terms:
            atoms = leaves(draft.normal, *fact.goal.terms)
            found += [term_of(draft.normal, atoms[0], ends, INDEX)] * (len(atoms) == 1)
    return [each for each in found if each]


def _tangents(draft: Draft, rest: Term, body: Term) -> Term:
    """Where f at a mean meets f at each point, the tangent's rise has the mean 0."""
    outside = [each for each in leaves(draft.normal, rest) if each.op == "call"]
    inside = [
        each
        for each in leaves(draft.normal, body)
        if each.op == "call" and INDEX.value in each.free
    ]
    if len(outside) != 1 or len(inside) != 1 or outside[0].value != inside[0].value:
        return ZERO
    slope, step = (
        terms.gradient(outside[0].value, *outside[0].args),
        inside[0].args[0] - outside[0].args[0],
    )
    return -_slope(draft, rest, outside[0]) * (slope @ step if step.shape else slope * step)


def _linear(draft: Draft, slack: Term, bodies: dict[Term, Term], side: int) -> dict[Term, Term]:
    """Open one sum in each product. Nothing comes of it if a sum stands inside a function."""
    slopes: dict[Term, Term] = {}
    for monomial, coefficient in ordered(draft.normal.value(slack)):
        parts = [atom for atom, power in factors(monomial) for _ in range(power)]
        if sums := [each for each in parts if each in bodies]:
            parts.remove(sums[side])
            slopes[sums[side]] = slopes.get(sums[side], ZERO) + coefficient * product(parts)
        elif any(each in bodies for each in leaves(draft.normal, *parts)):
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
    normal, atoms, is_found = draft.normal, leaves(draft.normal, *roots), False
    for ends in _ranges(draft, atoms):
        bodies = [ONE, *filter(None, (term_of(normal, atom, ends, INDEX) for atom in atoms))][:8]
        for (a, b), c in itertools.product(itertools.combinations(bodies, 2), bodies):
            if c not in (a, b) and not any(_powers(draft, c * c / (a * b)).values()):
                is_found |= bool(
                    found := draft.add("cauchy", *(total(ends, INDEX, e) for e in (a, b, c)))
                )
                draft.claims += found or []
    return is_found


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
