"""Polynomials whose unknowns are terms, and a fixed way to write each as a term."""

import hashlib
from fractions import Fraction
from functools import lru_cache, reduce

from lemmalab.statements.terms import Term, const

Monomial = frozenset[tuple[Term, int]]
Form = dict[Monomial, Fraction]
"""A polynomial in atoms. It is never changed once it is made."""

UNIT = Monomial()


@lru_cache(maxsize=2**15)
def rank(term: Term) -> str:
    """Orders terms, in the same way in every process. Nothing but completeness depends on it."""
    text = " ".join([term.op, str(term.value), *map(rank, term.args)])
    return f" {term.value}" if term.op == "var" else hashlib.sha256(text.encode()).hexdigest()[:16]


def factors(monomial: Monomial) -> list[tuple[Term, int]]:
    return sorted(monomial, key=lambda factor: rank(factor[0]))


def ordered(form: Form) -> list[tuple[Monomial, Fraction]]:
    return sorted(form.items(), key=lambda item: [(rank(a), p) for a, p in factors(item[0])])


def written(form: Form) -> Term:
    parts = []
    for monomial, coefficient in ordered(form):
        atoms = [atom for atom, power in factors(monomial) for _ in range(power)]
        parts.append(
            reduce(Term.__mul__, [const(coefficient)] * (coefficient != 1 or not atoms) + atoms)
        )
    return reduce(Term.__add__, parts) if parts else const(0)


def number(form: Form) -> Fraction | None:
    return form.get(UNIT, Fraction(0)) if form.keys() <= {UNIT} else None


def combined(*multiples: tuple[Fraction | int, Form]) -> Form:
    total: Form = {}
    for scale, form in multiples:
        for monomial, coefficient in form.items():
            part = coefficient if scale == 1 else coefficient * scale
            total[monomial] = total[monomial] + part if monomial in total else part
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def monic(form: Form) -> tuple[Fraction, Form]:
    leading = ordered(form)[-1][1] if form else Fraction(1)
    return leading, combined((1 / leading, form))
