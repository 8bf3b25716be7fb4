"""One step towards the normal form of a sum, a product, a maximum or a minimum.

A sum is an atom when its term is a product of factors that all depend on the index, none of which
picks a term out, and when of all the sums within it the right one is outermost.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from lemmalab.kernel.typed.forms import Form, Monomial, rank
from lemmalab.kernel.typed.normal import WRITTEN_OUT
from lemmalab.reporting.coq.script import balanced, chained
from lemmalab.reporting.coq.syntax import ONE, ZERO, is_polynomial, make
from lemmalab.reporting.coq.typed import forms, trees
from lemmalab.reporting.coq.typed.context import Declared
from lemmalab.reporting.coq.typed.normal import Algebra, Step
from lemmalab.reporting.coq.typed.trees import FOLDS, at, fun, nat
from lemmalab.statements.terms import Term, const, var

_JOINS = {"Sum": "add", "Product": "mul", "Maximum": "max", "Minimum": "min"}
_LINEAR = (
    *("Sum", "dot", "form", "inner", "trace", "matvec", "vecmat", "matmul", "outer"),
    *("transpose", "at", "add", "sub", "neg", "mul", "div", "raise"),
)
_AT_A_POINT = 40
"""A sum without variables is written out up to this many terms."""
_PULLED = "i"
"""The name of an index on its way out. No other is without a number."""


def rewritten(here: Algebra, tree: Term) -> Step:
    low, high, terms = tree.args
    if (ends := (here.tidy(low), here.tidy(high))) != (low, high):
        same = " ".join(here.counted(a, "==", b) for a, b in zip((low, high), ends, strict=True))
        proof = f"(over_ends {FOLDS[tree.op]} {here.text(terms)} {same})"
        return make(tree.op, *ends, terms), proof
    most = WRITTEN_OUT if tree.free else _AT_A_POINT
    if (gap := here.gap(low, high)) is not None and gap < most:
        return _written_out(here, tree, gap)
    if tree.op == "Sum" and (step := _in_general(here, tree)):
        return step
    inside, name, index = here.entered(low, high)
    body = inside.normal(at(terms, index))
    groups: dict[Monomial, Form] = {}
    for monomial, value in body.form.items():
        within = frozenset(each for each in monomial if name in each[0].free)
        groups.setdefault(within, {})[monomial - within] = value
    ones = forms.ordered(dict.fromkeys(groups, Fraction(1)))
    parts = [(forms.written(groups[m]), forms.written({m: one})) for m, one in ones]
    if tree.op == "Sum" and (len(parts) != 1 or parts[0][0] != ONE or parts[0][1] == ONE):
        spread, total, proof = _distributed(here, tree, name, parts or [(ZERO, ONE)])
        each = inside.proof((spread, chained(body.proof, inside.ring(body.tree, spread))))
        return total, chained(_termwise(here, tree, name, spread, each), proof)
    if (step := _with_normal_terms(here, tree))[0] != tree or tree.op != "Sum":
        return step
    return _picked(here, tree) or _reordered(here, tree)


def _written_out(here: Algebra, tree: Term, gap: int) -> Step:
    low, high, terms = tree.args
    if gap == 0:
        return at(terms, low), f"(over_one {FOLDS[tree.op]} {here.text(low, terms)})"
    start = f"{FOLDS[tree.op]} {here.text(low, high, terms)}"
    if gap < 0:
        return const(tree.op == "Product"), f"(over_none {start} {here.counted(high, '<', low)})"
    before = here.tidy(nat(make("sub", *high.args, ONE)))
    after = here.counted(high, "==", nat(make("add", ONE, *before.args)))
    proof = f"(over_split {start} {here.text(before)} {after} {here.ordered(low, before)})"
    return make(_JOINS[tree.op], make(tree.op, low, before, terms), at(terms, high)), proof


def _with_normal_terms(here: Algebra, tree: Term) -> Step:
    low, high, terms = tree.args
    inside, name, index = here.entered(low, high)
    _, body, proof = inside.normal(at(terms, index))
    other = make(tree.op, low, high, fun(name, body))
    return other, proof and _termwise(here, tree, name, body, proof)


def _termwise(here: Algebra, tree: Term, name: str, term: Term, proof: str | None) -> str:
    """Put in an equal term, by a proof about the index of this name."""
    given = f"{FOLDS[tree.op]} {here.text(*tree.args, fun(name, term))}"
    return f"(over_ext {given} (fun {name} D{name} => {proof}))"


def _distributed(
    here: Algebra, tree: Term, name: str, parts: Sequence[tuple[Term, Term]]
) -> tuple[Term, Term, str]:
    """From coefficients and terms, return their combination, its sum, and the proof of that."""
    low, high, _ = tree.args

    def one(scale: Term, term: Term) -> tuple[Term, Term, str]:
        given = here.text(low, high, scale)
        if term == ONE:
            count = make("INR", nat(make("sub", make("add", *high.args, ONE), *low.args)))
            return scale, make("mul", scale, count), f"(sum_constant {given})"
        total = make("mul", scale, make("Sum", low, high, fun(name, term)))
        return make("mul", scale, term), total, f"(sum_times {given} {here.text(fun(name, term))})"

    each = [one(*part) for part in parts]
    return balanced(lambda a, b: (a[0] + b[0], a[1] + b[1], f"(sum_plus {a[2]} {b[2]})"), each)


def _in_general(here: Algebra, tree: Term) -> Step | None:
    """Put variables for long coefficients, so that they are multiplied out once, at the end."""
    found: dict[Term, str] = {}

    @cache
    def visit(part: Term, bound: frozenset[str]) -> Term:
        if part.op == "stack":
            name = part.args[0].value
            return trees.binding(name, visit(part.args[3], bound | {name}))
        if is_polynomial(part) and part.free.isdisjoint(bound) and _is_long(part):
            return var(found.setdefault(part, trees.fresh("y0_", [*here.local, *found.values()])))
        if part.op not in _LINEAR:
            return part
        args = [visit(each, bound) for each in part.args[: 1 if part.op == "div" else None]]
        return Term(part.op, (*args, *part.args[len(args) :]), part.value)

    general, inside = visit(tree, frozenset()), here
    if not found:
        return None
    for name in found.values():
        inside = inside.declaring(Declared(name, "R"))
    _, result, proof = inside.normal(general)
    binders = " ".join(f"({name} : R)" for name in found.values())
    proof = proof and f"((fun {binders} => {proof}) {here.text(*found)})"
    return trees.put(result, {name: part for part, name in found.items()}), proof


def _is_long(tree: Term) -> bool:
    return tree.op in ("add", "sub") or (is_polynomial(tree) and any(map(_is_long, tree.args)))


def _factors(tree: Term) -> list[Term]:
    if tree.op == "raise":
        return _factors(tree.args[0]) * tree.value
    return [f for each in tree.args for f in _factors(each)] if tree.op == "mul" else [tree]


def _partners(factor: Term, index: Term) -> Iterator[Term]:
    """Where an entry of the identity has this index, yield the other."""
    array, places = trees.spine(factor)
    for this, other in (places, places[::-1]) if array.op == "Id" else ():
        if this == index and not other.free & index.free:
            yield other


def _picked(here: Algebra, tree: Term) -> Step | None:
    low, high, terms = tree.args
    inside, name, index = here.entered(low, high)
    parts = _factors(at(terms, index))
    for k, other in ((k, o) for k, part in enumerate(parts) for o in _partners(part, index)):
        if within := here.within(other, low, high):
            rest = forms.multiplied(parts[:k] + parts[k + 1 :])
            spread = make("mul", at(make("Id"), other, index), rest)
            same = _termwise(here, tree, name, spread, inside.equal(at(terms, index), spread))
            pick = f"(sum_pick {here.text(low, high, other, fun(name, rest))} {within})"
            return at(fun(name, rest), other), chained(same, pick)
    return None


class _Index(NamedTuple):
    """path: the factors through which its sum is reached. factors: those that depend on it."""

    path: tuple[int, ...]
    declared: Declared
    factors: list[Term]

    @property
    def role(self) -> list[str]:
        ends = filter(None, (self.declared.low, self.declared.high))
        return [*map(forms.skeleton, ends), *sorted(map(forms.skeleton, self.factors))]


def _indices(here: Algebra, tree: Term) -> list[_Index]:
    """List the indices of the sums that could be outermost."""
    found: list[_Index] = []

    def visit(total: Term, path: tuple[int, ...]) -> None:
        name = trees.fresh("j", [*here.local, *(each.declared.name for each in found)])
        found.append(_Index(path, Declared(name, "nat", total.args[0], total.args[1]), []))
        for k, part in enumerate(_factors(at(total.args[2], nat(var(name))))):
            bound = {each.declared.name for each in found}
            if part.op == "Sum" and all(bound.isdisjoint(end.free) for end in part.args[:2]):
                visit(part, (*path, k))
            else:
                for each in found:
                    each.factors.extend([part] * (each.declared.name in part.free))

    visit(tree, ())
    return found


def _reordered(here: Algebra, tree: Term) -> Step:
    outer, *inner = _indices(here, tree)
    place = nat(var(outer.declared.name))
    partners = {other for factor in outer.factors for other in _partners(factor, place)}
    for each in inner:
        other = nat(var(each.declared.name))
        if other in partners and here.declaring(each.declared).within(other, *tree.args[:2]):
            return _outermost(here, tree, each.path)
    least = min(each.role for each in (outer, *inner))
    steps = [_outermost(here, tree, each.path) for each in (outer, *inner) if each.role == least]
    return min(steps, key=lambda step: rank(step[0]))


def _outermost(here: Algebra, tree: Term, path: Sequence[int]) -> Step:
    low, high, body, proof = _pulled(here, tree, path)
    other, rest = _with_normal_terms(here, make("Sum", low, high, fun(_PULLED, body)))
    return other, chained(proof, rest)


def _pulled(here: Algebra, tree: Term, path: Sequence[int]) -> tuple[Term, Term, Term, str | None]:
    """Write the sum as one over the index at the end of the path: its ends, and its term."""
    low, high, terms = tree.args
    if not path:
        return low, high, at(terms, nat(var(_PULLED))), None
    inside, name, index = here.entered(low, high)
    parts = _factors(at(terms, index))
    total, rest = parts.pop(path[0]), forms.multiplied(parts)
    first, last, body, proof = _pulled(inside, total, path[1:])
    apart = make("mul", rest, total)
    moved = proof and f"(f_equal (Rmult {here.text(rest)}) {proof})"
    each = inside.proof((apart, chained(inside.ring(at(terms, index), apart), moved)))
    given = here.text(low, high, first, last, fun(name, rest), fun(name, fun(_PULLED, body)), terms)
    summed = make("Sum", low, high, fun(name, make("mul", rest, body)))
    return first, last, summed, f"(sum_out {given} (fun {name} D{name} => {each}))"
