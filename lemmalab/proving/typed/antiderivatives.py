"""Asks SymPy for an antiderivative. It is only a proposal, so nothing here needs to be right."""

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any, Literal

from lemmalab.kernel.typed.normal import Normaliser
from lemmalab.statements import terms
from lemmalab.statements.terms import Term, apply, const, walk

MAX_OPERATIONS = 12
"""SymPy's work cannot be counted, so it is given only short integrands and its quick method."""

Kind = Literal["any", "vanishing", "discrete"]
"""Any one; that which tends to 0 at infinity; or one whose rise from k - 1 to k is the term."""

_NAMED = ("exp", "log", "sin", "cos", "tan", "asin", "atan", "sinh", "cosh", "tanh", "erf", "erfc")


def is_hard(body: Term, point: Term) -> bool:
    """An exponential or a wave over a polynomial seldom has an antiderivative, and SymPy is slow
    to give up."""

    def ops(term: Term) -> set[str]:
        return {each.op for each in walk(term) if point.value in each.free}

    below = [ops(each.args[-1]) for each in walk(body) if each.op in ("div", "sqrt")]
    waves = {*_NAMED} - {"log", "atan"}
    return bool(ops(body) & waves) and any(each and not each & waves for each in below)


def antiderivative(
    body: Term, point: Term, normal: Normaliser, is_positive: bool, kind: Kind
) -> Term | None:
    """is_positive: of the point."""
    if sum(point.value in part.free for part in walk(body)) > MAX_OPERATIONS or is_hard(
        body, point
    ):
        return None
    import sympy
    from sympy.concrete.gosper import gosper_sum

    operations: dict[str, Any] = {
        **{name: getattr(sympy, name) for name in (*_NAMED, "sqrt")},
        **{"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "neg": lambda a: -a},
        **{"sub": lambda a, b: a - b, "div": lambda a, b: a / b},
        **{"log1p": lambda a: sympy.log(1 + a), "expm1": lambda a: sympy.exp(a) - 1},
    }
    t = sympy.Symbol("t", positive=is_positive or None, real=True)
    meanings = {t: point, sympy.pi: terms.PI, sympy.E: apply("exp", const(1))}

    def there(term: Term) -> Any:
        if term.op == "const":
            return sympy.Rational(term.value)
        if term.op in operations:
            return operations[term.op](*map(there, term.args))
        if term not in meanings.values():
            sign = normal.sign(term) > 0 if point.value not in term.free else operations[term.op]
            meanings[sympy.Symbol(f"c{len(meanings)}", positive=sign or None, real=True)] = term
        return next(symbol for symbol, meant in meanings.items() if meant == term)

    def back(formula: Any) -> Term:
        if formula in meanings:
            return meanings[formula]
        if formula.is_Rational:
            return const(Fraction(formula.p, formula.q))
        if formula.is_Pow and formula.exp.is_Rational and formula.exp.q <= 2:
            base = apply("sqrt", back(formula.base)) if formula.exp.q == 2 else back(formula.base)
            power = base ** abs(formula.exp.p) if abs(formula.exp.p) > 1 else base
            return power if formula.exp > 0 else 1 / power
        name, parts = type(formula).__name__.lower(), map(back, formula.args)
        if name in ("add", "mul"):
            return reduce(lambda a, b: apply(name, a, b), parts)
        return apply(name, *parts)

    with suppress(Exception):
        if kind == "discrete":
            return back(sympy.factor(gosper_sum(there(body).subs(t, t + 1), t)))
        quick = {"manual": True, "risch": False, "heurisch": False, "meijerg": False}
        found = sympy.integrate(there(body), t, conds="none", **quick)
        found = found.replace(sympy.Piecewise, lambda first, *_: first[0])
        if kind == "vanishing":
            found = found.replace(sympy.erf, lambda u: 1 - sympy.erfc(u))
            found = sympy.expand_mul(found - sympy.limit(found, t, sympy.oo))
        return back(found)
    return None
