"""Proves that two smooth terms are equal.

Each part that is no polynomial is an atom. The last atom of the difference is eliminated by an
equation that ties it to earlier ones, and so on until nothing is left. `field` checks the result.
"""

import math
from fractions import Fraction
from functools import cache, reduce
from typing import Any, NamedTuple, Protocol

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from lemmalab.kernel.atoms import NONNEGATIVE, NONZERO, POSITIVE, Signs
from lemmalab.reporting.coq.polynomials import computed
from lemmalab.reporting.coq.script import Script, Sign
from lemmalab.reporting.coq.smooth import Guide, depth, fraction, joined, power
from lemmalab.reporting.coq.syntax import ONE, POLYNOMIAL, ZERO, Unexportable, function, make, text
from lemmalab.statements.terms import Term, const, walk

MAX_TERMS, MAX_POWER = 3000, 240


class Place(Protocol):
    script: Script
    guide: Guide

    def possible(self, term: Term) -> Signs: ...
    def shown(self, term: Term, wanted: Signs) -> Sign: ...
    def proof(self, term: Term, signs: Signs) -> str: ...
    def equal(self, left: Term, right: Term, plain: Term | None = None) -> str | None: ...


class Equation(NamedTuple):
    """Left minus right is `initial` times a power of the atom, plus terms in lower powers."""

    left: Term
    right: Term
    proof: str
    initial: Term = ONE


class Pair(NamedTuple):
    """A positive number and its logarithm, and the atom that relates them."""

    value: Term
    logarithm: Term
    atom: Term


def proof(place: Place, left: Term, right: Term, plain: Term | None) -> str:
    """Return the tactic. Of the root `plain`, nothing is used but its definition."""
    found = [each for each in walk(left, right) if each.op not in POLYNOMIAL]
    more = [make("log", *each.args) for each in found if _is_positive_root(place, each)]
    more += [make("cos", *each.args) for each in found if each.op == "sin"]
    atoms = sorted(
        {*found, *more}, key=lambda each: (depth(each), each.op, len(text(each)), text(each))
    )
    ring = fmpq_mpoly_ctx.get(("a", len(atoms) or 1), "lex")
    unknowns = dict(zip(atoms, ring.gens(), strict=False))

    @cache
    def expand(term: Term) -> Any:
        if term.op == "const":
            return ring.constant(fmpq(*term.value.as_integer_ratio()))
        return computed(term, *map(expand, term.args)) if term.op in POLYNOMIAL else unknowns[term]

    def collected(polynomial: Any) -> Term:
        monomials = (
            [
                const(fraction(c)),
                *(power(a, int(k)) for a, k in zip(atoms, ks, strict=False) if k),
            ]
            for ks, c in polynomial.terms()
        )
        return joined("add", [joined("mul", each) for each in monomials])

    rest, tactics = expand(left) - expand(right), ["apply Rminus_diag_uniq"]
    for index, atom in reversed(list(enumerate(atoms))):
        if rest.degrees()[index] < 1:
            continue
        equation = _equation(place, atom, atoms[:index], atom == plain)
        if equation is None:
            continue
        divisor = expand(equation.left) - expand(equation.right)
        order, initial = divisor.degrees()[index], expand(equation.initial)
        if order < 1 or (steps := rest.degrees()[index] - order + 1) < 1:
            continue
        quotient, rest = 0 * rest, rest * initial**steps
        while (degree := rest.degrees()[index]) >= order:
            part = rest // unknowns[atom] ** degree / initial * unknowns[atom] ** (degree - order)
            quotient, rest = quotient + part, rest - part * divisor
            if len(rest) + len(quotient) > MAX_TERMS:
                raise Unexportable("an identity of its proof is too large")
        nonzero = place.shown(equation.initial, NONZERO).raised(int(steps)).of(NONZERO)
        stated = f"({equation.proof} : {text(equation.left)} = {text(equation.right)})"
        tactics.append(f"apply (cancel {text(collected(quotient), 0)} {nonzero} {stated})")
    if not rest.is_zero():
        raise Unexportable("an identity between its functions has no counterpart in Coq yet")
    return "; ".join([*tactics, "identity"] if tactics[1:] else ["identity"])


def _is_positive_root(place: Place, term: Term) -> bool:
    return term.op == "root" and place.possible(term.args[0]) <= POSITIVE


def _equation(place: Place, atom: Term, earlier: list[Term], is_plain: bool) -> Equation | None:
    if not atom.args:
        return None
    [a] = atom.args
    for other in () if is_plain else earlier:
        is_alike = (other.op, other.value) == (atom.op, atom.value)
        if is_alike and place.guide.number(make("sub", a, *other.args)) == 0:
            same = place.equal(a, *other.args)
            return Equation(atom, other, f"(f_equal {function(atom)} {same})")
    match atom.op:
        case "inv":
            return Equation(make("mul", atom, a), ONE, f"(inv_facts {place.proof(a, NONZERO)})", a)
        case "root":
            related = None if is_plain else _among_roots(place, atom, earlier)
            return related or Equation(power(atom, atom.value), a, f"(proj1 {rooted(place, atom)})")
        case "exp" | "log":
            return _among_logarithms(place, atom, earlier)
    return _of_angle(place, atom, earlier)


def rooted(place: Place, root: Term) -> str:
    """Prove that a root's power is its argument, and that it is not negative."""
    lemma = "sqrt_facts" if root.value == 2 else f"root_facts {root.value - 1}"
    return f"({lemma} {place.proof(root.args[0], NONNEGATIVE)})"


def _pair(atom: Term) -> Pair:
    [a] = atom.args
    if atom.op == "root":
        return Pair(atom, make("mul", make("log", a), const(Fraction(1, atom.value))), atom)
    return Pair(atom, a, atom) if atom.op == "exp" else Pair(a, atom, atom)


def _paired(place: Place, atom: Term) -> str:
    if atom.op == "exp":
        return f"(eq_refl {text(atom, 0)})"
    lemma = "exp_ln _" if atom.op == "log" else f"root_pair {atom.value}"
    positive = place.proof(atom.args[0], POSITIVE)
    return f"({'sqrt_pair' if atom.value == 2 else lemma} {positive})"


def _among_logarithms(place: Place, atom: Term, earlier: list[Term]) -> Equation | None:
    """Whole multiples of logarithms cancel exactly if the numbers, to those powers, do."""
    others = [e for e in earlier if e.op in ("exp", "log") or _is_positive_root(place, e)]
    pairs = [_pair(each) for each in [atom, *reversed(others)]]
    multiples = place.guide.relation([each.logarithm for each in pairs])
    if multiples is None or max(map(abs, multiples)) > MAX_POWER:
        return None
    sides = []
    for side in (1, -1):
        used = [(each, side * k) for each, k in zip(pairs, multiples, strict=True) if side * k > 0]
        logarithms = [make("mul", const(k), each.logarithm) for each, k in used]
        proofs = [f"(pair_power {k} {_paired(place, each.atom)})" for each, k in used]
        values = [make("raise", each.value, value=k) for each, k in used]
        paired = reduce(lambda a, b: f"(pair_times {a} {b})", proofs) if proofs else "exp_0"
        sides.append((values, joined("add", logarithms), paired))
    (above, left, first), (below, right, second) = sides
    top, bottom = joined("mul", above), joined("mul", below)
    if atom.op == "log":
        same = place.equal(top, bottom) or "eq_refl"
        return Equation(left, right, f"(pair_logs {first} {second} {same})", const(multiples[0]))
    same = place.equal(left, right) or "eq_refl"
    initial = joined("mul", above[1:])
    return Equation(top, bottom, f"(pair_values {first} {second} {same})", initial)


def _among_roots(place: Place, root: Term, earlier: list[Term]) -> Equation | None:
    """Find a power of the root, below its order, that is a product of earlier terms."""
    [base], order = root.args, root.value
    if (value := place.guide.number(base)) is not None:
        exact = Fraction(*(int(fmpz(n).root(order)) for n in value.as_integer_ratio()))
        if exact**order == value:
            return _by_powers(place, root, root, const(exact), ONE)
    others = [each for each in reversed(earlier) if each.op in ("root", "exp", "var", "pi")]
    others += [each.args[0] for each in earlier if each.op in ("root", "inv")]
    others += [each.args[0] for each in walk(base) if each.op == "raise"]
    others = [make("neg", each) if 1 not in place.possible(each) else each for each in others]
    others = [each for each in others if place.possible(each) <= NONNEGATIVE]
    others = [each for each in others if place.guide.number(each) != 0] + [*map(const, (2, 3, 5))]
    multiples = place.guide.relation([make("log", each) for each in [root, *others]])
    if multiples is None or multiples[0] >= order or max(map(abs, multiples)) > MAX_POWER:
        return None
    factors = list(zip(others, multiples[1:], strict=True))
    initial = joined("mul", [power(each, k) for each, k in factors if k > 0])
    right = joined("mul", [power(each, -k) for each, k in factors if k < 0])
    if not place.possible(initial) <= POSITIVE:
        return None
    return _by_powers(place, root, make("mul", power(root, multiples[0]), initial), right, initial)


def _by_powers(place: Place, root: Term, left: Term, right: Term, initial: Term) -> Equation:
    order = math.lcm(*(each.value for each in walk(left, right) if each.op == "root"))
    signs = " ".join(place.proof(each, NONNEGATIVE) for each in (left, right))
    same = place.equal(make("raise", left, value=order), make("raise", right, value=order), root)
    return Equation(left, right, f"(same_powers {order - 1} {signs} {same})", initial)


def _of_angle(place: Place, atom: Term, earlier: list[Term]) -> Equation | None:
    [angle] = atom.args

    def at(other: Term, right: Term, lemma: str) -> Equation:
        moved = f"(f_equal {function(atom)} {place.equal(angle, other) or 'eq_refl'})"
        return Equation(atom, right, f"(eq_trans {moved} {lemma})")

    if place.guide.number(angle) == 0:
        return at(ZERO, const(int(atom.op == "cos")), f"{atom.op}_0")
    for other in earlier:
        if other.op == atom.op and place.guide.number(make("add", angle, *other.args)) == 0:
            right = other if atom.op == "cos" else make("neg", other)
            lemma = "atan_opp" if atom.op == "atan" else f"{atom.op}_neg"
            return at(make("neg", *other.args), right, f"({lemma} _)")
    if atom.op == "sin":
        squares = [make("mul", each, each) for each in (atom, make("cos", angle))]
        return Equation(make("add", *squares), ONE, f"(sin2_cos2 {text(angle, 0)})")
    return None
