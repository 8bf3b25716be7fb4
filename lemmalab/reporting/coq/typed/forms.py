"""Polynomials in trees, and the one way in which each is written."""

import hashlib
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce

from lemmalab.kernel.typed.forms import UNIT, Form, Monomial, combined, rank
from lemmalab.reporting.coq.script import balanced
from lemmalab.reporting.coq.smooth import joined
from lemmalab.reporting.coq.syntax import ZERO, Unexportable, make
from lemmalab.statements.terms import Term, const

MAX_PRODUCTS = 200_000


@lru_cache(maxsize=2**15)
def skeleton(tree: Term) -> str:
    """Tells trees apart, but not by the names of their indices."""
    name = "" if tree.op == "var" and tree.value[0] in "ij" else str(tree.value)
    return hashlib.sha256(" ".join([tree.op, name, *map(skeleton, tree.args)]).encode()).hexdigest()


def place(tree: Term) -> tuple[str, str]:
    return skeleton(tree), rank(tree)


def factors(monomial: Monomial) -> list[tuple[Term, int]]:
    return sorted(monomial, key=lambda factor: place(factor[0]))


def ordered(form: Form) -> list[tuple[Monomial, Fraction]]:
    def key(item: tuple[Monomial, Fraction]) -> tuple[list[tuple[str, int]], list[str]]:
        found = factors(item[0])
        return [(skeleton(atom), k) for atom, k in found], [rank(atom) for atom, _ in found]

    return sorted(form.items(), key=key)


def leading(form: Form) -> Fraction:
    return ordered(form)[-1][1] if form else Fraction(0)


def multiplied(parts: Iterable[Term]) -> Term:
    return joined("mul", parts)


def added(parts: Iterable[Term]) -> Term:
    return balanced(lambda a, b: make("add", a, b), [*parts] or [ZERO])


def written(form: Form, is_apart: Callable[[Term], bool] = lambda atom: False) -> Term:
    """is_apart: the powers of this atom are written as products of its square."""

    def powers(atom: Term, power: int) -> list[Term]:
        if power > 1 and is_apart(atom):
            return [make("raise", atom, value=2)] * (power // 2) + [atom] * (power % 2)
        return [make("raise", atom, value=power) if power > 1 else atom]

    return added(
        multiplied([const(c)] * (c != 1) + [p for each in factors(m) for p in powers(*each)])
        for m, c in ordered(form)
    )


def unknown(atom: Term) -> Form:
    return {frozenset({(atom, 1)}): Fraction(1)}


def expanded(tree: Term, leaf: Callable[[Term], Form | None]) -> Form:
    """Multiply out. `leaf` gives the value of a part, or None where that is to be entered."""
    if (found := leaf(tree)) is not None:
        return found
    parts = [expanded(each, leaf) for each in tree.args]
    match tree.op:
        case "const":
            return combined((tree.value, {UNIT: Fraction(1)}))
        case "add" | "sub":
            return combined((1, parts[0]), (1 if tree.op == "add" else -1, parts[1]))
        case "neg" | "div":
            return combined((-1 if tree.op == "neg" else 1 / tree.args[1].value, parts[0]))
    return reduce(_times, parts * tree.value if tree.op == "raise" else parts, {UNIT: Fraction(1)})


def _times(left: Form, right: Form) -> Form:
    if len(left) * len(right) > MAX_PRODUCTS:
        raise Unexportable("a product is too large to multiply out")
    total: Form = {}
    for first, a in left.items():
        for second, b in right.items():
            powers = dict(first)
            powers.update({atom: powers.get(atom, 0) + power for atom, power in second})
            key = frozenset(powers.items())
            total[key] = total.get(key, 0) + a * b
    return {monomial: value for monomial, value in total.items() if value}
