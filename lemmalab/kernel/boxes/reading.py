"""Reads a certificate's terms, and a statement's nodes on a region where they have no kinks."""

from fractions import Fraction
from functools import cache
from typing import Any

from lemmalab.kernel.boxes.regions import Region
from lemmalab.kernel.boxes.terms import FUNCTIONS, Terms
from lemmalab.kernel.statement import Relation, Statement, rational


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def read_terms(terms: Terms, records: Any) -> list[int]:
    """Each record is an operation, its value if it has one, and earlier records' places.

    The variables take the first places.
    """
    found = list(terms.variables)
    for op, *rest in records:
        value = rational(rest.pop(0)) if op in ("const", "pow", "zeta") else None
        arity = 0 if op in ("const", "pi") else 1 if op in ("pow", "zeta", *FUNCTIONS) else None
        require(op in ("add", "mul") or len(rest) == arity, f"{op!r} is no known operation")
        require(op != "zeta" or value in range(2, 64), "zeta needs a small whole order")
        found.append(terms.make(op, *(found[place] for place in rest), value=value))
    return found


def slack(statement: Statement, relation: Relation, region: Region) -> int:
    """Return a term that equals right minus left. Both sides are defined throughout `region`."""
    t = region.algebra.terms
    one, half = t.const(1), Fraction(1, 2)

    def exp(x: int, factor: int = 1) -> int:
        return t.make("exp", t.times(factor, x))

    def is_above(test: int, strictly: bool) -> bool:
        """Say whether `test` is above zero throughout. If not, it must be nowhere positive."""
        [bounds] = region.enclose(test)
        require(bounds.is_above_zero(strictly) or bounds.high <= 0, "a branch is not decided")
        return bounds.is_above_zero(strictly)

    def power(base: int, exponent: int) -> int:
        if t.nodes[exponent].op == "const":
            return t.make("pow", base, value=t.nodes[exponent].value)
        [(low, high, _)] = region.enclose(exponent)
        if low == high and low.is_integer():
            return t.pow(base, int(low.fmpz()))
        if is_above(base, True):
            return t.make("exp", t.mul(exponent, t.make("log", base)))
        require(is_above(base, False) and is_above(exponent, False), "a power may be undefined")
        return t.const(0 if is_above(exponent, True) else 1)

    meanings: dict[str, Any] = {
        "neg": lambda x: t.times(-1, x),
        "sub": t.sub,
        "div": lambda x, y: t.mul(x, t.pow(y, -1)),
        "pow": power,
        "sqrt": lambda x: t.pow(x, half),
        "abs": lambda x: x if is_above(x, False) else t.times(-1, x),
        "max": lambda x, y: x if is_above(t.sub(x, y), False) else y,
        "min": lambda x, y: y if is_above(t.sub(x, y), False) else x,
        "expm1": lambda x: t.sub(exp(x), one),
        "log1p": lambda x: t.make("log", t.add(one, x)),
        "tan": lambda x: t.mul(t.make("sin", x), t.pow(t.make("cos", x), -1)),
        "acos": lambda x: t.sub(t.times(half, t.make("pi")), t.make("asin", x)),
        "sinh": lambda x: t.times(half, t.sub(exp(x), exp(x, -1))),
        "cosh": lambda x: t.times(half, t.add(exp(x), exp(x, -1))),
        "tanh": lambda x: t.sub(one, t.times(2, t.pow(t.add(one, exp(x, 2)), -1))),
        "erf": lambda x: t.sub(one, t.make("erfc", x)),
        "gamma": lambda x: exp(t.make("lgamma", x)),
    }

    @cache
    def term(place: int) -> int:
        op, args, value = statement.nodes[place]
        if op == "var":
            return place
        if op == "where":
            return term(args[1 if is_above(term(args[0]), True) else 2])
        if op in meanings:
            return int(meanings[op](*map(term, args)))
        require(op in ("const", "pi", "add", "mul", *FUNCTIONS), f"{op} is not supported")
        return t.make(op, *map(term, args), value=value)

    result = t.sub(term(relation.right), term(relation.left))
    region.enclose(result)
    return result
