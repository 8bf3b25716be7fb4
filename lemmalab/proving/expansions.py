"""Proofs that need no solver: expand a polynomial so that no term is negative."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from flint import fmpq, fmpq_mat

from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving.effort import Effort
from lemmalab.proving.problems import Problem, Term, added, bound

MAX_TERMS = 600


class Coordinates:
    """New variables: the first of `forms` that are linear and independent, then old variables."""

    def __init__(self, forms: Sequence[Polynomial], like: Polynomial) -> None:
        old = like.context().gens()
        forms = [form for form in (*forms, *old) if form.total_degree() == 1]
        slopes = [
            [(form.derivative(k).coeffs() or [fmpq(0)])[0] for k in range(len(old))]
            for form in forms
        ]
        echelon = fmpq_mat(slopes).transpose().rref()[0].tolist()
        chosen = [next(k for k, a in enumerate(row) if a) for row in echelon]
        self.forms = [forms[k] for k in chosen]
        shifted = [v - form[(0,) * len(old)] for v, form in zip(old, self.forms, strict=True)]
        self._old = [
            added(a * v for a, v in zip(row, shifted, strict=True) if a)
            for row in fmpq_mat([slopes[k] for k in chosen]).inv().tolist()
        ]

    def into(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.compose(*self._old)

    def back(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.compose(*self.forms)


def monomials(polynomial: Polynomial, forms: Sequence[Polynomial]) -> list[Term]:
    """List the terms, with `forms` for the variables."""
    return [
        (value, [form for form, power in zip(forms, powers, strict=True) for _ in range(power)])
        for powers, value in polynomial.terms()
    ]


def termwise(
    target: Polynomial, forms: Sequence[Polynomial], nonnegative: Sequence[Polynomial]
) -> list[Term] | None:
    """Return the terms, if each is a product of even powers and of non-negative forms."""
    if len(target) > MAX_TERMS or any(value < 0 for value in target.coeffs()):
        return None
    free = [place for place, form in enumerate(forms) if form not in nonnegative]
    if any(powers[place] % 2 for powers in target.monoms() for place in free):
        return None
    return monomials(target, forms)


def expanded_size(target: Polynomial) -> int:
    """Bound the number of terms after a linear change of variables."""
    count = target.context().nvars()
    return math.comb(count + max(int(target.total_degree()), 0), count)


def tightest(problem: Problem) -> dict[tuple[str, int], fmpq]:
    """Map a variable and a side to its best bound there."""
    ends = sorted(filter(None, map(bound, problem.inequalities)), key=lambda end: end[1] * end[2])
    return {(name, side): value for name, side, value in ends}


def from_corners(problem: Problem, effort: Effort) -> Iterator[list[Term]]:
    """Expand around zero, around two corners of the box, and in the other linear hypotheses."""
    target, known = problem.target, problem.inequalities
    gens, ends = target.context().gens(), tightest(problem)
    if terms := termwise(target, gens, known):
        yield terms
    if expanded_size(target) > 30 * MAX_TERMS:
        return
    low, high = (
        [side * (v - ends[str(v), side]) for v in gens if (str(v), side) in ends]
        for side in (1, -1)
    )
    ties = [each for each in reversed(known) if each.total_degree() == 1 and not bound(each)]
    signs = [each for each in known if len(each) == 1]
    choices = [signs, low + high, high + low] + ([ties + signs, ties + low + high] if ties else [])
    for place, forms in enumerate(choices):
        if all(form in gens for form in forms) or forms in choices[:place]:
            continue
        effort.spend(0.2 + len(gens) ** 2 / 100 + expanded_size(target) / 5000)
        coordinates = Coordinates(forms, target)
        if terms := termwise(coordinates.into(target), coordinates.forms, known):
            yield terms


def bernstein(problem: Problem, effort: Effort) -> Iterator[list[Term]]:
    """Expand in products of each variable's distances to both ends of its range."""
    target, ends = problem.target, tightest(problem)
    if math.prod(int(power) + 1 for power in target.degrees()) > MAX_TERMS:
        return
    parts: list[tuple[Polynomial, list[Polynomial]]] = [(target, [])]
    for place, v in enumerate(target.context().gens()):
        low, high, order = ends.get((str(v), 1)), ends.get((str(v), -1)), target.degrees()[place]
        if low is not None and high is not None and low < high and order:
            effort.spend(len(parts) * (int(order) + 1) ** 2 / 100 + len(target) * int(order) / 300)
            parts = [
                (coefficient, factors + [v - low] * k + [high - v] * int(order - k))
                for part, factors in parts
                for k, coefficient in enumerate(_in_distances(part, v, low, high, int(order)))
                if not coefficient.is_zero()
            ]
    rests = [termwise(part, target.context().gens(), problem.inequalities) for part, _ in parts]
    if all(rests):
        yield [
            (value, [*more, *factors])
            for rest, (_, factors) in zip(rests, parts, strict=True)
            for value, more in rest or ()
        ]


def _in_distances(part: Polynomial, v: Polynomial, low: fmpq, high: fmpq, order: int) -> list[Any]:
    """Return the coefficients of (v - low)^k (high - v)^(order - k)."""
    taylor, width = [], high - low
    for _ in range(order + 1):
        part, remainder = divmod(part, v - low)
        taylor.append(remainder)
    return [
        sum(taylor[j] * math.comb(order - j, k - j) / width ** (order - j) for j in range(k + 1))
        for k in range(order + 1)
    ]


def orderings(problem: Problem) -> list[tuple[list[Polynomial], list[Term]]] | None:
    """For each order of the non-negative variables, expand in the gaps between them."""
    target, found = problem.target, []
    gens = [v for v in target.context().gens() if v in problem.inequalities]
    if not 1 < len(gens) < 5 or math.factorial(len(gens)) * expanded_size(target) > 10 * MAX_TERMS:
        return None
    for order in itertools.permutations(gens):
        gaps = [order[0], *(b - a for a, b in itertools.pairwise(order))]
        coordinates = Coordinates(gaps, target)
        if not (terms := termwise(coordinates.into(target), coordinates.forms, gaps)):
            return None
        found.append((list(order), terms))
    return found
