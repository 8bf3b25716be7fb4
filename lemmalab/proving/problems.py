"""The question at the end of every argument: is a polynomial non-negative where others are?"""

import functools
import math
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from lemmalab.kernel.polynomials import Polynomial

Term = tuple[Any, Sequence[Polynomial]]
"""A rational coefficient and its factors."""


def variables(polynomial: Polynomial) -> set[str]:
    if len(polynomial) < 8:  # several times faster in a ring of many variables
        return set(re.findall(r"[a-z]\w*", str(polynomial)))
    return set(polynomial.context().names()) - set(polynomial.unused_gens())


def added(parts: Iterable[Any]) -> Polynomial:
    """Add up one or more polynomials."""
    return functools.reduce(operator.add, parts)


def exponents(polynomial: Polynomial) -> Any:
    """Return one row for each term."""
    return np.array(polynomial.monoms(), int).reshape(len(polynomial), -1)


def degree(polynomial: Polynomial, name: str) -> int:
    return int(polynomial.degrees()[polynomial.context().variable_to_index(name)])


def bound(polynomial: Polynomial) -> tuple[str, int, fmpq] | None:
    """Read `polynomial >= 0` as a variable, 1 for "at least" or -1 for "at most", and a number."""
    if polynomial.total_degree() != 1 or len(polynomial) > 2:
        return None
    name, *others = variables(polynomial)
    slope, constant, *_ = *polynomial.coeffs(), fmpq(0)
    return None if others else (name, 1 if slope > 0 else -1, -constant / slope)


class Definition(NamedTuple):
    """The equation `scale * variable**order == value`, with the variable's place."""

    place: int
    order: int
    scale: Polynomial
    value: Polynomial


def definition(equation: Polynomial, place: int) -> Definition | None:
    order = int(equation.degrees()[place])
    if order < 1:
        return None
    scale, rest = divmod(equation, equation.context().gen(place) ** order)
    return Definition(place, order, scale, -rest) if rest.degrees()[place] < 1 else None


@dataclass(frozen=True)
class Problem:
    """Is `target >= 0` where the inequalities are >= 0 and the equations are 0?

    strict: the places of the inequalities that are > 0.
    """

    target: Polynomial
    inequalities: tuple[Polynomial, ...] = ()
    equations: tuple[Polynomial, ...] = ()
    strict: frozenset[int] = frozenset()

    @functools.cached_property
    def key(self) -> str:
        return str((self.target, self.inequalities, self.equations, sorted(self.strict)))

    @property
    def polynomials(self) -> tuple[Polynomial, ...]:
        return self.target, *self.inequalities, *self.equations

    def mapped(self, change: Any) -> "Problem":
        inequalities, equations = map(change, self.inequalities), map(change, self.equations)
        return Problem(change(self.target), (*inequalities,), (*equations,), self.strict)

    def narrowed(self) -> "Problem":
        """Return the problem in a ring of only the variables that it uses."""
        used = set().union(*map(variables, self.polynomials))
        names = self.target.context().names()
        kept = tuple(name for name in names if name in used) or names[:1]
        context = fmpq_mpoly_ctx.get(kept, "lex")
        return self.mapped(lambda polynomial: polynomial.project_to_context(context))

    @functools.cached_property
    def definitions(self) -> list[Definition] | None:
        """Solve each equation for a variable, in an order of evaluation, if that can be done."""
        waiting, found = list(self.equations), list[Definition]()
        while waiting:
            degrees = np.array([equation.degrees() for equation in waiting], int) > 0
            options = (
                (row, solved)
                for place in np.flatnonzero(degrees.sum(axis=0) == 1).tolist()
                for row in np.flatnonzero(degrees[:, place]).tolist()
                if (solved := definition(waiting[row], place))
            )
            if (option := next(options, None)) is None:
                return None
            del waiting[option[0]]
            found.insert(0, option[1])
        return found

    def divided(self, polynomial: Polynomial) -> tuple[Polynomial, list[Term]]:
        """Return the remainder by the equations, a linear map, and the multiples taken away."""
        multiples: list[Term] = []
        for equation in self.equations * min(2, len(self.equations)):
            quotient, polynomial = divmod(polynomial, equation)
            if not quotient.is_zero():
                multiples.append((1, (quotient, equation)))
        return polynomial, multiples


def relations(polynomials: Sequence[Polynomial], largest: int = 24) -> list[list[int]]:
    """List short whole combinations of the polynomials that are zero."""
    monomials = sorted({monomial for each in polynomials for monomial in each.monoms()})
    cells = [each[monomial] for monomial in monomials for each in polynomials]
    kernel, count = fmpq_mat(len(monomials), len(polynomials), cells).numer_denom()[0].nullspace()
    rows = [[*map(int, row)] for row in kernel.transpose().tolist()[:count]]
    rows = [[k // math.gcd(*row) for k in row] for row in rows]
    return [row for row in rows if max(map(abs, row)) <= largest]
