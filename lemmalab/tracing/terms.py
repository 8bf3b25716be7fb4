"""Evaluates a typed term on symbols, which lowers it to scalars at the sizes of its values."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from lemmalab.declaring.bounds import Key, term_in_force
from lemmalab.evaluating import floats
from lemmalab.evaluating.programs import Arithmetic, Values, compiled
from lemmalab.statements.terms import Term
from lemmalab.tracing import scalars
from lemmalab.tracing.graph import Untraceable
from lemmalab.tracing.symbols import Abstract, Symbol, apply, constant, entrywise, floating, symbol

Resolver = Callable[[Any], Callable[..., Any]]
"""Gives the version of a NumPy function, or of one written with NumPy, that takes symbols."""


def _refuse(what: str, *_: Any) -> Any:
    raise Untraceable(f"it uses {what}")


def _binomial(n: Symbol, k: Symbol) -> Symbol:
    result = constant(int(operator.index(k) >= 0))
    for taken in range(operator.index(k)):
        result = result * (n - taken) / (taken + 1)
    return result


def _factorial(n: Symbol) -> Symbol:
    return scalars.SPECIAL["gamma"](n + 1)


def _value(given: Any) -> Any:
    return given if isinstance(given, Abstract) else floating(given)[()]


@functools.cache
def _symbols(resolve: Resolver) -> Arithmetic:
    def traced(function: Callable[..., Any], *arguments: Any) -> Any:
        return resolve(function)(*arguments)

    written = floats.NUMPY | floats.SPECTRAL
    special = {op: scalars.SPECIAL[name] for op, name in floats.SPECIAL.items()}
    special |= {"binomial": _binomial, "factorial": _factorial}
    return Arithmetic(
        "symbols",
        {
            **floats.OPERATORS,
            **{op: functools.partial(traced, function) for op, function in written.items()},
            **{op: functools.partial(entrywise, function) for op, function in special.items()},
            **{"const": symbol, "var": _value, "whole": operator.index},
            "pi": functools.partial(apply, "pi"),
            "undefined": lambda: apply("log", symbol(-1)),
            **dict.fromkeys(("call", "gradient"), functools.partial(_refuse, "any function")),
            "opaque": functools.partial(_refuse, "a function that only floats can compute"),
        },
    )


def evaluate_all(resolve: Resolver, terms: tuple[Term, ...], values: Values) -> list[Any]:
    return compiled(terms, _symbols(resolve))(values)


def bound(
    resolve: Resolver, key: Key, formula: Any, values: Values, replaceable: bool = True
) -> Any:
    return evaluate_all(resolve, (term_in_force(key, formula, values, replaceable),), values)[0]
