"""The formulas next to a bound that claim more than it does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sympy

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.bounds import Expression, as_term
from lemmalab.evaluating.floats import evaluate

SHRINK = sympy.Rational(9, 10)
"""What a stated constant is multiplied or divided by."""

IMMATERIAL = 2
"""Formulas with an unnamed constant say the same while their ratio stays within this factor."""


@dataclass(frozen=True)
class Candidate:
    """`expression` is the bound once `change` is made to its piece `factor`."""

    factor: Expression
    change: str
    expression: Expression


@dataclass(frozen=True)
class Comparer:
    """Orders formulas at the points where the checks evaluated the bound.

    Which way is stronger depends on the variables' ranges, and only the checks know those.
    """

    points: Sequence[Mapping[str, Any]]
    lower: bool
    constants: bool

    def gains(self, first: Expression, second: Expression) -> bool:
        """Say whether `first` claims materially more than `second` somewhere."""
        small, large = self.values(first), self.values(second)
        small, large = (large, small) if self.lower else (small, large)
        room = 1e-9 if self.constants else 1 - 1 / IMMATERIAL
        with np.errstate(all="ignore"):
            return bool((large - small > room * np.maximum(abs(small), abs(large))).any())

    def implies(self, sharper: Expression, neighbour: Expression, bound: Expression) -> bool:
        """Say whether `neighbour` follows from `sharper`, and not just where the checks look.

        The points' cubes lie further from 1 and keep their order. A neighbour that equals the
        bound at every point has not been tested at all.
        """
        with np.errstate(over="ignore"):
            cubes = [{name: np.float64(x) ** 3 for name, x in at.items()} for at in self.points]
        wider = replace(self, points=[*self.points, *cubes])
        untested = np.array_equal(self.values(neighbour), self.values(bound), equal_nan=True)
        return not (untested or wider.gains(neighbour, sharper))

    def values(self, expression: Expression) -> Array:
        term = as_term(expression)
        columns = {
            name: np.array([at.get(name, np.nan) for at in self.points]) for name in term.free
        }
        with np.errstate(all="ignore"):
            return evaluate(term, columns) + np.zeros(len(self.points))


def stronger(bound: Expression, comparer: Comparer) -> list[Candidate]:
    """List the neighbours, but for those that are undefined or merely weaker where it is checked.

    One that equals the bound at every point stays: its survival shows that the checks are blind.
    """
    candidates = list(_changes(bound, comparer.constants))
    if comparer.constants and not (bound.is_Mul and abs(bound.as_coeff_Mul()[0]) != 1):
        candidates += _rescaled(sympy.S.One, bound)
    defined = ~np.isnan(comparer.values(bound))
    kept: dict[Expression, Candidate] = {}
    for each in candidates:
        formula = each.expression
        if formula in (bound, 0) or formula.has(sympy.zoo, sympy.nan, sympy.I):
            continue
        weaker = comparer.gains(bound, formula) and not comparer.gains(formula, bound)
        if not weaker and not np.isnan(comparer.values(formula)[defined]).any():
            kept.setdefault(formula, each)
    return list(kept.values())


def _changes(piece: Expression, constants: bool, in_log: bool = False) -> Iterator[Candidate]:
    """Yield each change of `piece`, or of one piece inside it.

    Inside a logarithm a power is a constant factor, and a constant factor is a term.
    """
    base, exponent = (piece.base, piece.exp) if piece.is_Pow else (piece, sympy.S.One)
    if piece.is_Rational and constants and piece != -1:
        yield from _rescaled(piece, piece)
    elif isinstance(base, sympy.log) and exponent.is_number:
        yield Candidate(base, "drop the logarithm", sympy.S.One)
    elif base.is_Symbol and exponent.is_Rational and not in_log:
        yield Candidate(piece, "drop the factor", sympy.S.One)
        step = sympy.Rational(1, 2 if abs(exponent) >= 1 else 4)
        for moved in (exponent - step, exponent + step):
            yield Candidate(piece, f"move the exponent from {exponent} to {moved}", base**moved)
    if base.is_Symbol and exponent.is_number:
        return
    for index, inner in enumerate(piece.args):
        before, after = piece.args[:index], piece.args[index + 1 :]
        if isinstance(piece, sympy.Max | sympy.Min) and inner.is_number:
            limit = "cap" if isinstance(piece, sympy.Min) else "floor"
            yield Candidate(inner, f"drop the {limit}", piece.func(*before, *after))
        elif isinstance(piece, sympy.Add | sympy.Max | sympy.Min):
            yield Candidate(inner, "drop the term", piece.func(*before, *after))
        elif piece.is_Mul and not inner.is_number and not inner.has(sympy.log):
            yield Candidate(inner, "drop the factor", piece.func(*before, *after))
        if not (piece.is_Pow and index == 1 and inner.is_number):
            for each in _changes(inner, constants, in_log or isinstance(piece, sympy.log)):
                changed = piece.func(*before, each.expression, *after)
                if isinstance(piece, sympy.log) and not each.factor.is_number:
                    yield Candidate(piece, f"write log({each.expression})", changed)
                elif not (piece.is_Add and each.expression == 1):  # the term was dropped above
                    yield replace(each, expression=changed)


def _rescaled(constant: Expression, piece: Expression) -> list[Candidate]:
    return [
        Candidate(constant, f"multiply the constant by {factor}", piece * factor)
        for factor in (SHRINK, 1 / SHRINK)
    ]
