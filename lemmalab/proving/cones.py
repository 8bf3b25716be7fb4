"""Which products of hypotheses, times the squares of which monomials, may add up to a target."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving.effort import Effort
from lemmalab.proving.problems import Problem, bound, exponents

MAX_MONOMIALS = 4000


class Block(NamedTuple):
    """The product of the inequalities at `factors`, times a sum of squares over `basis`."""

    factors: tuple[int, ...]
    weight: Polynomial
    basis: list[Polynomial]


def blocks(
    problem: Problem,
    most_factors: int,
    most_products: int,
    slack: int | None,
    effort: Effort,
    squares: bool = True,
) -> list[Block]:
    """List the blocks. `slack` is how far a term's degree may exceed the target's.

    With None, no term may exceed both the target and the relations in any of many weighted
    degrees. That loses little, and keeps the programs small. Without `squares`, a basis has
    only its first monomial. There are no blocks if there would be too many.
    """
    directions = _directions(problem, slack is None)
    limit = _top(problem.target, directions)
    for relation in (each for each in problem.inequalities if not bound(each)):
        limit = np.maximum(limit, _top(relation, directions))
    limit = limit + (slack or 0) + 1e-9
    monomials = _monomials(problem, directions[0], limit[0] / 2)
    reach, kinds = 2 * monomials @ directions.T, _parities(problem, monomials)
    chosen, room = [], MAX_MONOMIALS
    for factors, top in _products(problem, directions, limit, most_factors, most_products):
        rows = np.flatnonzero((reach <= limit - top).all(axis=1)).tolist()
        effort.spend(0.02 + reach.size / 1e6 + len(rows) / 500)
        chosen.append((factors, rows if squares else rows[:1]))
        if (room := room - len(chosen[-1][1])) < 0:
            return []
    context, found = problem.target.context(), []
    term = functools.cache(lambda row: context.term(exp_vec=tuple(monomials[row].tolist())))
    for factors, rows in chosen:
        classes = defaultdict(list)
        for row in rows:
            classes[kinds[row]].append(term(row))
        weight = context.constant(1)
        for place in factors if classes else ():
            weight *= problem.inequalities[place]
        found += [Block(factors, weight, basis) for basis in classes.values()]
    return found


def _top(polynomial: Polynomial, directions: Any) -> Any:
    if polynomial.is_zero():
        return np.zeros(len(directions))
    return (exponents(polynomial) @ directions.T).max(axis=0)


def _directions(problem: Problem, many: bool) -> Any:
    """Weights of the variables, one set a row. The first gives the total degree."""
    count = problem.target.context().nvars()
    rows = np.ones((1, count))
    if many:
        tied = np.zeros(count, bool)
        for each in problem.polynomials[1:]:
            tied |= (np.array(each.degrees(), int) > 0) & (len(each) > 1)
        free = np.random.default_rng(0).integers(-2, 3, (40 + 15 * count, count)) * ~tied
        rows = np.vstack([rows, np.eye(count), tied, ~tied])
        rows = np.vstack([rows, -rows, free])
    for place, order, scale, value in problem.definitions or ():
        rows[:, place] = (_top(value, rows) - _top(scale, rows)) / order
    return rows


def _monomials(problem: Problem, weights: Any, limit: float) -> Any:
    """List the exponents up to a weighted degree, but for those that an equation reduces."""
    rows, weights = np.zeros((1, len(weights)), int), np.maximum(weights, 0)
    leading = [exponents(equation)[0] for equation in problem.equations]
    for place, weight in enumerate(weights):
        step = np.eye(len(weights), dtype=int)[place]
        rows = np.vstack([rows + k * step for k in range(int(limit / weight if weight else 3) + 1)])
        rows = rows[rows @ weights <= limit]
        for lead in leading:
            rows = rows[(rows < lead).any(axis=1)]
        if len(rows) > MAX_MONOMIALS:
            return rows[:0]
    return rows


def _parities(problem: Problem, monomials: Any) -> list[int]:
    """Label the monomials. Two that a symmetry of signs tells apart never share a square."""

    def bits(rows: Any) -> list[int]:
        return [sum(1 << k for k, power in enumerate(row) if power % 2) for row in rows.tolist()]

    def reduced(mask: int) -> int:
        for known in span:
            mask = min(mask, mask ^ known)
        return mask

    span: list[int] = []
    for mask in sorted({mask for each in problem.polynomials for mask in bits(exponents(each))}):
        if mask := reduced(mask):
            span.append(mask)
    return [reduced(mask) for mask in bits(monomials)]


def _products(
    problem: Problem, directions: Any, limit: Any, most_factors: int, most_products: int
) -> Iterator[tuple[tuple[int, ...], Any]]:
    """Yield products by their number of factors, stopping before a number that has too many."""
    tops = np.array([_top(each, directions) for each in problem.inequalities])
    tops = tops.reshape(-1, len(limit))
    growing = (tops >= 0).all(axis=0)
    layer: list[tuple[tuple[int, ...], Any]] = [((), np.zeros(len(limit)))]
    for count in range(most_factors + 1):
        most_products -= len(layer)
        if most_products < 0 and count > 1:
            return
        yield from layer
        longer = (
            ((*factors, place), top + tops[place])
            for factors, top in layer
            for place in np.flatnonzero((top + tops <= limit)[:, growing].all(axis=1)).tolist()
            if not factors or place > factors[-1]
        )
        layer = list(itertools.islice(longer, max(most_products, len(tops)) + 1))
