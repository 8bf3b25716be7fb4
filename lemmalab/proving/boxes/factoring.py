"""Factors an expression as a rational function of its atoms, and solves simple equations."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpq_mpoly_ctx

from lemmalab.proving.boxes.expressions import (
    HALF,
    ONE,
    PI,
    TERM_LIMIT,
    ZERO,
    Atom,
    Expr,
    Hopeless,
    Number,
    exp,
    function,
    log,
    product,
    term,
    total,
)

DEGREE_LIMIT = 40
LOGARITHMIC = ("log", "atan", "asin", "erfc", "lgamma", "digamma", "zeta")
"""The functions that a derivative gets rid of, if they stand alone."""


def _content(e: Expr) -> dict[Atom, Number]:
    rows = [dict(monomial) for monomial in e.terms]
    return {atom: min(row.get(atom, 0) for row in rows) for atom in e.atoms}


def _times(e: Expr, c: Number, powers: dict[Atom, Number]) -> Expr:
    rows = [(dict(monomial), own) for monomial, own in e.terms.items()]
    return total(
        term(c * own, row | {atom: row.get(atom, 0) + k for atom, k in powers.items()})
        for row, own in rows
    )


def _opened(e: Expr) -> Expr:
    """Multiply out one bracket in each term, or turn the square of a sine into a cosine's."""
    parts = []
    for monomial, c in e.terms.items():
        for atom, k in monomial:
            if atom.op == "group" and k >= 1:
                parts.append(_times(atom.inner, c, dict(monomial) | {atom: k - 1}))
                break
            if atom.op == "sin" and k >= 2 and (cos := Atom("cos", atom.inner)) in e.atoms:
                parts.append(_times(ONE - cos.expr**2, c, dict(monomial) | {atom: k - 2}))
                break
        else:
            parts.append(Expr({monomial: c}))
    return total(parts)


def _cleared(e: Expr) -> tuple[Expr, Expr]:
    """Write `e` as a product of powers, times a sum without brackets or denominators."""
    outside = ONE
    for _ in range(DEGREE_LIMIT):
        content = _content(e)
        outside *= term(1, content)
        inside = _times(e, 1, {atom: -k for atom, k in content.items()}) if e.atoms else e
        if (opened := _opened(inside)) == e:
            return outside, e
        if len((e := opened).terms) > TERM_LIMIT:
            break
    raise Hopeless


def _split(e: Expr) -> Expr:
    """Factor a sum without brackets. An atom's least root counts as a variable."""
    rows = [dict(monomial) for monomial in e.terms]
    units = [
        Fraction(1, math.lcm(*(row.get(atom, 0).denominator for row in rows))) for atom in e.atoms
    ]
    table = {
        tuple(int(row.get(a, 0) / unit) for a, unit in zip(e.atoms, units, strict=True)): fmpq(
            c.numerator, c.denominator
        )
        for row, c in zip(rows, e.terms.values(), strict=True)
    }
    if not e.atoms or max(map(max, table)) > DEGREE_LIMIT:
        return e
    scale, found = fmpq_mpoly_ctx.get(("a", len(e.atoms)), "lex").from_dict(table).factor()
    factors = [
        total(
            term(
                Fraction(int(c.p), int(c.q)),
                {a: int(j) * unit for a, j, unit in zip(e.atoms, powers, units, strict=True)},
            )
            for powers, c in polynomial.terms()
        )
        ** int(k)
        for polynomial, k in found
    ]
    return product(factors) * Fraction(int(scale.p), int(scale.q))


@lru_cache(maxsize=4096)
def factored(e: Expr) -> Expr:
    """Return `e` as a product, or as it is if it has a single factor or is too large."""
    try:
        outside, inside = _cleared(e) if len(e.terms) > 1 else (e, ONE)
        c, powers = outside.as_term()
        if len(outside.terms) > 1:
            brackets = [outside]
        else:
            brackets = [
                factored(a.inner) ** k
                if a.op == "group" and k.denominator == 1
                else term(1, {a: k})
                for a, k in powers.items()
            ] + [ONE * c]
        result = product([*brackets, _split(inside)])
    except Hopeless:
        return e
    return e if len(result.terms) > 1 and result.size >= e.size else result


def factors(e: Expr) -> list[tuple[Expr, Number]]:
    return [(atom.expr, k) for atom, k in e.as_term()[1].items()]


def classes(e: Expr, ops: tuple[str, ...] = ("exp", *LOGARITHMIC)) -> dict[Expr, Expr]:
    """Map each product of these functions in `e` to its coefficient."""
    found: dict[Expr, Expr] = {}
    for monomial, c in (
        e if len(e.terms) > 12 else expanded(e, ("exp", *LOGARITHMIC))
    ).terms.items():
        own = term(1, {a: k for a, k in monomial if a.variables and a.op in ops})
        rest = term(c, {a: k for a, k in monomial if a not in own.atoms})
        found[own] = found.get(own, ZERO) + rest
    return found


def isolations(e: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Yield a divisor and the quotient, in which one transcendental part has no coefficient.

    A derivative of the quotient has one such part less.
    """
    parts = classes(e)
    ranked = sorted(parts, key=lambda part: not any(a.op in LOGARITHMIC for a in part.atoms))
    ranked = [part for part in ranked if part != ONE]
    for part in ranked[:2] if len(parts) > 1 else ():
        growth = term(1, {a: k for a, k in part.as_term()[1].items() if a.op == "exp"})
        if (divisor := factored(parts[part]) * growth).variables:
            yield divisor, total(factored(c / divisor) * each for each, c in parts.items())


def separated(e: Expr) -> list[Expr]:
    """Split a sum into parts that have no variable in common, and share its constant evenly."""
    parts: list[Expr] = []
    for summand in (each for each in e.summands() if each.variables):
        linked = [part for part in parts if part.variables & summand.variables]
        parts = [*(part for part in parts if part not in linked), total([summand, *linked])]
    rest = e - total(parts)
    return [part + rest * Fraction(1, len(parts)) for part in parts]


def with_root(e: Expr) -> Iterator[Expr]:
    """Yield, as one product, several terms of a sum that have a square root in common."""
    for atom in (each for each in e.atoms if each.op == "group"):
        rows = ((c, dict(monomial)) for monomial, c in e.terms.items())
        own = [term(c, powers | {atom: 0}) for c, powers in rows if powers.get(atom) == HALF]
        if len(own) > 1:
            yield total(own) * term(1, {atom: HALF})


def bulk(e: Expr) -> int:
    """Estimate how many terms `e` has once it is multiplied out, up to the limit."""
    below = {a: k for a, k in _content(e).items() if k < 0}
    count = 0
    for monomial in e.terms:
        powers = {a: -k for a, k in below.items()} | {a: k - below.get(a, 0) for a, k in monomial}
        brackets = [(bulk(a.inner), int(k)) for a, k in powers.items() if a.op == "group"]
        count += math.prod(math.comb(size + k - 1, size - 1) for size, k in brackets)
    return min(count, 3 * TERM_LIMIT)


def expanded(e: Expr, ops: tuple[str, ...] | None = None) -> Expr:
    """Open the brackets that hold one of these functions, or else all of them."""
    for monomial, c in e.terms.items():
        for atom, k in monomial:
            if atom.op == "group" and k == 1 and (not ops or is_transcendental(atom.inner, ops)):
                opened = _times(atom.inner, c, dict(monomial) | {atom: 0})
                return expanded(e - Expr({monomial: c}) + opened, ops)
    return e


def is_transcendental(e: Expr, ops: tuple[str, ...] = ("exp", *LOGARITHMIC)) -> bool:
    return any(
        atom.op in ops or (atom.op == "group" and is_transcendental(atom.inner, ops))
        for atom in e.atoms
        if atom.variables
    )


def roots(e: Expr, x: int) -> list[Expr]:
    """Guess values of variable `x` at which `e` is zero."""
    try:
        return [root for part, k in factors(e) if k > 0 for root in _solved(part, ZERO, x)]
    except Hopeless:
        return []


def _solved(e: Expr, target: Expr, x: int) -> list[Expr]:
    """Peel off one operation at a time, as long as `x` stands in one place."""
    classes: dict[Expr, Expr] = {}
    for monomial, c in e.terms.items():
        own = term(1, {a: k for a, k in monomial if x in a.variables})
        rest = term(c, {a: k for a, k in monomial if x not in a.variables})
        classes[own] = classes.get(own, ZERO) + rest
    target -= classes.pop(ONE, ZERO)
    if len(classes) == 2 and not target.terms:
        (a, c), (b, d) = classes.items()
        quotient = a / b
        if (
            len(a.atoms) == 1 == len(b.atoms)
            and a.atoms[0].op == "log" == b.atoms[0].op
            and c == -d
        ):
            return _solved(a.atoms[0].inner - b.atoms[0].inner, ZERO, x)
        return _solved(quotient, -d / c, x) if len(quotient.atoms) == 1 else []
    if len(classes) != 1:
        return []
    [(own, c)] = classes.items()
    if len(own.terms) > 1:
        return _solved(own, target / c, x)
    powers = own.as_term()[1]
    if len(powers) == 2 and sorted(powers.values()) == [-1, 1]:
        top, bottom = sorted(powers, key=lambda atom: -powers[atom])
        moved = total(each * (target / c) for each in bottom.expr.summands())
        return _solved(top.expr - moved, ZERO, x)
    if len(powers) > 1:
        is_growth = any(atom.op == "exp" for atom in powers) and (log(own) != e)
        return _solved(log(own), log(target / c), x) if is_growth else []
    [(atom, k)] = powers.items()
    value = (target / c) ** (1 / Fraction(k))
    if atom.op == "var":
        return [value, -value] if k % 2 == 0 else [value]
    if atom.op in ("group", "exp", "log"):
        inverse = {"group": lambda e: e, "exp": log, "log": exp}[atom.op]
        return _solved(atom.inner, inverse(value), x)
    angles = [PI * (HALF * k) for k in range(-2, 5)] if atom.op in ("sin", "cos") else []
    return [r for a in angles if function(atom.op, a) == value for r in _solved(atom.inner, a, x)]
