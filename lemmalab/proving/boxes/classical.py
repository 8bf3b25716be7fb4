"""Finds where the inequalities of kernel/boxes/known.py would make a claim simpler."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from lemmalab.proving.boxes.expressions import (
    HALF,
    ONE,
    PI,
    Atom,
    Expr,
    Hopeless,
    exp,
    function,
    log,
    term,
    total,
)
from lemmalab.proving.boxes.factoring import expanded, is_transcendental
from lemmalab.proving.boxes.places import Place

SERIES = ("lgamma", "digamma", "erfc")
FAR = {"lgamma": 12, "digamma": 12, "erfc": 4, "log1p": 8}
"""From about here, a few terms of the series leave very little."""


class Citation(NamedTuple):
    """The checker's `step` gives `fact`, of which the claim holds a `multiple` that is >= 0."""

    step: list[Any]
    fact: Expr
    multiple: Expr

    @property
    def argument(self) -> Expr:
        return self.step[2]


def remainder(claim: Expr, cited: list[Citation]) -> Expr:
    """Return what is left of the claim to prove, in which the cited functions cancel."""
    return expanded(claim - total(each.multiple * each.fact for each in cited), ("log", *SERIES))


def citations(claim: Expr, place: Place, is_fresh: bool) -> Iterator[tuple[float, list[Citation]]]:
    """Yield what may be cited, with the share of the remaining work that it merits."""
    if len(claim.variables) > 1 and is_fresh and is_transcendental(claim, ("log",)):
        place.budget.spend(10 * claim.size)
        with suppress(Hopeless):
            yield 0.3, _gibbs(claim, place)
    for cited in chain(_series(claim, place), _far_out(claim, place)):
        place.budget.spend(20 * claim.size)
        yield 0.5, cited


def _coefficient(claim: Expr, atom: Atom) -> Expr:
    rows = ((c, dict(monomial)) for monomial, c in claim.terms.items())
    return total(term(c, powers | {atom: 0}) for c, powers in rows if powers.get(atom) == 1)


def _series(claim: Expr, place: Place) -> Iterator[list[Citation]]:
    """Yield ways to replace every gamma or error function by its series, the shortest first."""
    claim = expanded(claim, SERIES)
    multiples = {a: _coefficient(claim, a) for a in claim.atoms if a.op in SERIES and a.variables}
    signs = {atom: place.seen(multiple) - {0} for atom, multiple in multiples.items()}
    if multiples and all(len(each) <= 1 and multiples[a].terms for a, each in signs.items()):
        for pairs in range(3):
            yield [
                _cited(a, c, min(signs[a], default=1), pairs, place) for a, c in multiples.items()
            ]


def _cited(atom: Atom, multiple: Expr, sign: int, pairs: int, place: Place) -> Citation:
    """Bound the atom from below if `sign` is 1, and else from above."""
    g, name, shift, side = atom.inner, atom.op, 0, sign
    if name == "erfc" and place.enclose(g).low < -place.enclose(g).high:
        g, side = -g, -sign  # erfc(g) is 2 - erfc(-g)
    elif name != "erfc" and g.terms.get(()) == 1 and place.shows(g - 1, True):
        g, shift = g - 1, 1
    count = 2 * pairs + ((side < 0) != (name == "digamma"))
    bernoulli = [(k, Fraction(str(fmpq.bernoulli(k)))) for k in range(2, 2 * count + 1, 2)]
    if name == "lgamma":
        start = (g - HALF + shift) * log(g) - g + log(PI * 2) * HALF
        value = start + total(g ** (1 - k) * (b / (k * (k - 1))) for k, b in bernoulli)
    elif name == "digamma":
        value = log(g) + g**-1 * (shift - HALF) - total(g**-k * (b / k) for k, b in bernoulli)
    else:
        odd = ((k, (-HALF) ** k * math.prod(range(1, 2 * k, 2))) for k in range(count))
        value = total(exp(-(g**2)) * PI**-HALF * g ** (-2 * k - 1) * c for k, c in odd)
        value = value if side == sign else ONE * 2 - value
    fact = (function(name, atom.inner) - value) * sign
    return Citation(["known", name, g, count, shift], fact, multiple * sign)


def _leading(e: Expr) -> Expr | None:
    """Return the term that dominates a polynomial in one variable."""
    is_polynomial = len(e.variables) == 1 and all(atom.op == "var" for atom in e.atoms)
    return max(e.summands(), key=lambda s: sum(s.as_term()[1].values())) if is_polynomial else None


def _far_out(claim: Expr, place: Place) -> Iterator[list[Citation]]:
    """Yield ways to expand logarithms about infinity, if that leaves none of them."""
    claim, ratios = expanded(claim, ("log",)), {}
    for atom in (a for a in claim.atoms if a.op == "log" and len(a.inner.terms) > 1):
        if (leading := _leading(atom.inner)) and place.enclose(atom.inner).high > 1000:
            ratios[atom] = leading
    for pairs in range(1, 5) if ratios and len(claim.variables) == 1 else ():
        cited = []
        for atom, leading in ratios.items():
            multiple, excess = _coefficient(claim, atom), atom.inner - leading
            sign, way = (-1 if -1 in place.seen(each) else 1 for each in (multiple, excess))
            g = excess / leading if way > 0 else -excess / atom.inner
            count = 2 * pairs + (sign != way)
            taylor = total(g**k * Fraction((-1) ** k, k) for k in range(1, count + 1))
            fact = (atom.expr - log(leading) + taylor * way) * sign
            cited.append(Citation(["known", "log1p", g, count, 0], fact, multiple * sign))
        if is_transcendental(expanded(remainder(claim, cited))):
            return
        yield cited


def threshold(cited: list[Citation], place: Place, variables: list[Expr]) -> Expr | None:
    """Return a test that parts the points at which the series are good from the others."""
    for (_, name, g, _, _), _, _ in cited:
        if name not in FAR:
            continue
        g = g**-1 if name == "log1p" else g
        low, high, _ = place.enclose(g)
        if low < FAR[name] / 2 and high > 2 * FAR[name]:
            x, is_near = min(g.variables), place.samples.values(g) < FAR[name]
            if len(g.variables) > 1 or is_near.all() or not is_near.any():
                return g - FAR[name]
            near, far = place.samples.columns[x][is_near], place.samples.columns[x][~is_near]
            end = near.max() if far.max() > near.max() else near.min()
            return variables[x] - Fraction(f"{end:.2g}")
    return None


def _gibbs(claim: Expr, place: Place) -> list[Citation]:
    """Write the claim's logarithms as a sum of weights times logarithms of products.

    Each is then bounded as in the proof of Gibbs' inequality. What stands in an exponent somewhere
    counts as the logarithm of its exponential.
    """
    claim = expanded(claim, ("log",))
    logarithms = [atom for atom in claim.atoms if atom.op == "log"]
    if sum(bool(atom.variables) for atom in logarithms) < 2:
        return []
    inside = [each for atom in logarithms for each in atom.inner.atoms if each.op == "exp"]
    exponents = [atom for each in inside for atom in each.inner.atoms if each.inner == atom.expr]
    multiples = {a: expanded(_coefficient(claim, a)) for a in dict.fromkeys(logarithms + exponents)}
    signed = [-c if -1 in place.seen(c) else c for a, c in multiples.items() if a.op == "log"]
    weights = [c for c in signed if c.terms and -1 not in place.seen(c)]
    weights.sort(key=lambda c: float(np.nanmean(place.samples.values(c))))
    columns = [*weights, *multiples.values()]
    monomials = list(dict.fromkeys(monomial for each in columns for monomial in each.terms))
    cells = [fmpq(*each.terms.get(m, 0).as_integer_ratio()) for m in monomials for each in columns]
    reduced, rank = fmpq_mat(len(monomials), len(columns), cells).rref()
    found = []
    for row in reduced.tolist()[:rank]:
        first = next(place for place, value in enumerate(row) if value)
        if first >= len(weights):
            return []
        shares = zip(multiples, row[len(weights) :], strict=True)
        logarithm = total(atom.expr * Fraction(str(share)) for atom, share in shares)
        g = exp(logarithm)
        found.append(Citation(["known", "log", g, 0, 0], logarithm - 1 + g**-1, weights[first]))
    return found
