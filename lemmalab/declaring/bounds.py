"""Evaluating a claim's named bounds, or the formulas that stand in for them during a check."""

import math
import re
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
from lemmalab.evaluating.rationals import evaluate_exactly
from lemmalab.evaluating.typeset import latex
from lemmalab.statements.terms import ENTRYWISE, PI, Term, apply, const, var

Expression = Any
"""A SymPy expression. SymPy is slow to import, so only code that has a bound in hand loads it."""

Key = tuple[str, str]
"""A claim's id, and the name of one of its bounds."""

BOUND_IN_TEXT = re.compile(r"\\bound\{(\w+)\}")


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
    if not {Fraction, arb}.isdisjoint(map(type, values.values())):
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
    if missing := term.free.difference(values):
        names = ", ".join(sorted(missing))
        raise TypeError(f"the bound {key[1]} of {key[0]} needs a value of {names}")
    return term


def note(key: Key, values: Mapping[str, Any]) -> None:
    if usage := _USAGE.get():
        usage.note(key, values)


def in_force(key: Key, expression: Expression) -> Expression:
    usage = _USAGE.get()
    return usage.replaced.get(key, expression) if usage else expression


_RENAMED = {"Abs": "abs", "ceiling": "ceil", "loggamma": "lgamma", "Min": "min", "Max": "max"}


@cache
def as_term(expression: Expression, shown: bool = False) -> Term:
    """SymPy is only how a bound is written and rearranged. It is evaluated and typeset as a term.

    shown: the names are LaTeX, and square roots share one sign.
    """
    name = type(expression).__name__
    op, part = _RENAMED.get(name, name), partial(as_term, shown=shown)
    if expression.is_Rational:
        return const(Fraction(expression.p, expression.q))
    if expression.is_Add:
        first, *rest = sorted(expression.as_ordered_terms(), key=_is_negated)
        return reduce(
            lambda t, e: t - part(-e) if _is_negated(e) else t + part(e), rest, part(first)
        )
    if expression.is_Mul or (expression.is_Pow and _is_divisor(expression)):
        return -part(-expression) if _is_negated(expression) else _fraction(expression, shown)
    if expression.is_Pow:
        base, exponent = map(part, expression.args)
        return apply("sqrt", base) if exponent.value == 0.5 else base**exponent
    if op in ENTRYWISE:
        args = map(part, expression.args)
        return reduce(partial(apply, op), args) if op in ("min", "max") else apply(op, *args)
    if name == "Pi":
        return PI
    if shown:
        return var(_label(expression))
    if not (expression.is_Symbol or name == "Exp1"):
        raise ValueError(f"a bound cannot use {name}")
    return var(expression.name) if expression.is_Symbol else apply("exp", const(1))


def _is_negated(expression: Expression) -> bool:
    return bool(expression.as_coeff_Mul()[0] < 0)


def _is_divisor(factor: Expression) -> bool:
    return factor.is_Pow and factor.exp.is_Rational and bool(factor.exp < 0)


def _fraction(product: Expression, shown: bool) -> Term:
    """Set a product as a paper would: one fraction, its root, and then sums with fractions."""
    coefficient, rest = product.as_coeff_Mul()
    factors = rest.as_ordered_factors()
    roots = [f for f in factors if shown and f.is_Pow and abs(f.exp) * 2 == 1 and f.free_symbols]
    roots = roots if len(roots) > 1 else []
    sums = [f for f in factors if f.is_Add and any(e.as_numer_denom()[1] != 1 for e in f.args)]
    above, below = ([const(n)] * (n != 1) for n in (coefficient.p, coefficient.q))
    for factor in (f for f in factors if f not in roots + sums):
        is_below = _is_divisor(factor)
        (below if is_below else above).append(as_term(1 / factor if is_below else factor, shown))
    if below:
        above = [reduce(Term.__mul__, above or [const(1)]) / reduce(Term.__mul__, below)]
    if roots:
        inside = math.prod(root.base ** (2 * root.exp) for root in roots)
        above.append(apply("sqrt", as_term(inside, shown)))
    return reduce(Term.__mul__, above + [as_term(each, shown) for each in sums])


def _label(expression: Expression) -> str:
    import sympy

    text = sympy.latex(expression)
    # SymPy would set a name such as `error` as a product of five letters.
    return rf"\operatorname{{{text}}}" if len(text) > 1 and text == str(expression) else text


def typeset(expression: Expression) -> str:
    return latex(as_term(expression, True)).replace(r" \, ", " ")


def filled(text: str, formulas: Mapping[str, Expression], form: str = "{}") -> str:
    r"""Typeset each of these formulas, within `form`, where the text has its `\bound{name}`."""
    return BOUND_IN_TEXT.sub(
        lambda n: form.format(typeset(formulas[n[1]])) if n[1] in formulas else n[0], text
    )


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
