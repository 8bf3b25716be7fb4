"""Evaluating a claim's named bounds, or the formulas that stand in for them during a check."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial, reduce
from numbers import Real
from typing import Any

import numpy as np
from flint import arb

from lemmalab.evaluating import floats
from lemmalab.evaluating.exact import evaluate_exactly
from lemmalab.statements.terms import ENTRYWISE, PI, Term, apply, const, var

Expression = Any
"""A SymPy expression. SymPy is slow to import, so only code that has a bound in hand loads it."""

Key = tuple[str, str]
"""A claim's id, and the name of one of its bounds."""


@dataclass
class Usage:
    """The formulas that replace bounds during one task, and where each bound was evaluated."""

    replaced: Mapping[Key, Expression]
    points: dict[Key, list[dict[str, float]]] = field(default_factory=dict)
    calls: dict[Key, int] = field(default_factory=dict)

    def note(self, key: Key, values: Mapping[str, Any]) -> None:
        """Keep ever fewer of the calls: a thin sample from all stages of a search."""
        self.calls[key] = calls = self.calls.get(key, 0) + 1
        points = self.points.setdefault(key, [])
        if calls > len(points) ** 2 / 50:
            numbers = [
                np.ravel(v)[:1].tolist() if isinstance(v, np.ndarray) else [v]
                for v in values.values()
            ]
            if all(each and isinstance(each[0], Real | arb) for each in numbers):  # not a trace
                points.append({name: float(n[0]) for name, n in zip(values, numbers, strict=True)})


# A bound is evaluated deep inside an author's helpers, where no argument of ours can reach.
_USAGE: ContextVar[Usage | None] = ContextVar("usage", default=None)


@contextmanager
def replacing(replaced: Mapping[Key, Expression]) -> Iterator[Usage]:
    token = _USAGE.set(usage := Usage(replaced))
    try:
        yield usage
    finally:
        _USAGE.reset(token)


def evaluate(
    key: Key, expression: Expression, values: Mapping[str, Any], replaceable: bool = True
) -> Any:
    """Return the bound at `values`. Fractions and `flint.arb` balls give an exact result."""
    term = term_in_force(key, expression, values, replaceable)
    if any(isinstance(value, Fraction | arb) for value in values.values()):
        return evaluate_exactly(term, values)
    return floats.evaluate(term, values)


def term_in_force(
    key: Key, expression: Expression, values: Mapping[str, Any], replaceable: bool = True
) -> Term:
    """Note that the bound is evaluated, and return the formula that stands for it just now."""
    if replaceable:
        note(key, values)
        expression = in_force(key, expression)
    term = as_term(expression)
    if missing := sorted(term.free - values.keys()):
        raise TypeError(f"the bound {key[1]} of {key[0]} needs a value of {', '.join(missing)}")
    return term


def note(key: Key, values: Mapping[str, Any]) -> None:
    if usage := _USAGE.get():
        usage.note(key, values)


def in_force(key: Key, expression: Expression) -> Expression:
    usage = _USAGE.get()
    return usage.replaced.get(key, expression) if usage else expression


_FOLDED = {"Add": "add", "Mul": "mul", "Min": "min", "Max": "max"}
_RENAMED = {"Abs": "abs", "ceiling": "ceil", "loggamma": "lgamma", "Pow": "pow"}


@cache
def as_term(expression: Expression) -> Term:
    """SymPy is only how a bound is written and rearranged. It is evaluated as a term."""
    name = type(expression).__name__
    if expression.is_Symbol:
        return var(expression.name)
    if expression.is_Rational:
        return const(Fraction(expression.p, expression.q))
    if name in ("Pi", "Exp1"):
        return PI if name == "Pi" else apply("exp", const(1))
    if name not in _FOLDED and _RENAMED.get(name, name) not in ENTRYWISE:
        raise ValueError(f"a bound cannot use {name}")
    args = [as_term(each) for each in expression.args]
    if name in _FOLDED:
        return reduce(partial(apply, _FOLDED[name]), args)
    if name == "Pow" and args[1].value in (0.5, -0.5):
        root = apply("sqrt", args[0])
        return root if args[1].value > 0 else apply("div", const(1), root)
    return apply(_RENAMED.get(name, name), *args)


def expressions(name: str, given: Any) -> dict[str, Expression]:
    """Return the formulas of the argument `name`, with decimals read as exact fractions."""
    if not isinstance(given, Mapping):
        raise TypeError(f'{name} must map names to SymPy expressions, like {{"error": 1 / n}}')
    if not given:
        return {}
    import sympy

    formulas = {}
    for key, value in given.items():
        if not (isinstance(key, str) and key.isidentifier()):
            raise ValueError(f"a name in {name} must be one word, like error; got {key!r}")
        if not isinstance(value, sympy.Expr | int | float | Fraction):
            raise TypeError(f"{name}[{key!r}] must be a SymPy expression, got {value!r}")
        formula = sympy.sympify(value)
        exact = {number: sympy.Rational(str(number)) for number in formula.atoms(sympy.Float)}
        formulas[key] = formula.xreplace(exact)
    return formulas
