"""Finds the symbolic version of a function from Python or from a library."""

import functools
import itertools
import math
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from lemmalab.tracing import arrays, laws, linear_algebra, scalars
from lemmalab.tracing.graph import Untraceable
from lemmalab.tracing.scalars import Table
from lemmalab.tracing.symbols import (
    FLOAT,
    MACHINE,
    PYTHON,
    Abstract,
    Condition,
    Symbol,
    array,
    entrywise,
    symbol,
    typed,
)


class Excluded(Exception):
    """A precondition fails on this branch."""


@dataclass(frozen=True)
class Traced:
    """A method of a symbol or of an array of them."""

    call: Callable[..., Any]


@dataclass(frozen=True)
class Ordered:
    """What `loewner` returns on symbols: two symmetric matrices, of which `b` is the larger."""

    a: Any
    b: Any
    tolerance: Any


def _ordered(a: Any, b: Any, *, tolerance: Any = Fraction(1, 10**7)) -> Ordered:
    sides = array(a), array(b)
    unit = np.eye(max(len(side) if side.ndim else 1 for side in sides), dtype=int)
    a, b = ((side + side.T) / 2 if side.ndim else array(unit) * side for side in sides)
    if not a.shape == b.shape == unit.shape:
        raise Untraceable("it compares matrices of different shapes")
    return Ordered(a, b, tolerance)


def without_key(function: Callable[..., Any]) -> Callable[..., Any]:
    """A key would be called without passing through the hooks."""

    def call(*arguments: Any, **options: Any) -> Any:
        if "key" in options:
            raise Untraceable(f"it calls {function.__name__} with a key")
        return function(*arguments, **options)

    return call


def _extreme(python: Callable[..., Any], pair: Callable[..., Any]) -> Callable[..., Any]:
    def choose(*items: Any) -> Any:
        listed = list(items[0] if len(items) == 1 else items)
        is_flat = all(isinstance(each, Symbol | int | float) for each in listed)
        if not (listed and is_flat):
            return python(listed)
        chosen = functools.reduce(pair, listed)
        # Python keeps the type of whichever it picks.
        forms = [each.form if isinstance(each, Symbol) else PYTHON for each in listed]
        if type(chosen) is not Symbol or min(forms) == FLOAT:
            return chosen
        return typed(chosen, MACHINE if MACHINE in forms else PYTHON)

    return choose


def _float(value: Any) -> Any:
    if isinstance(value, str):
        return float(value) if "inf" in value.lower() else typed(Fraction(value), FLOAT)
    return typed(value, FLOAT)


def _is_instance(value: Any, kind: Any) -> bool:
    """A symbol does not know which type of number it stands for, so that must not matter."""
    stand_ins: list[Any] = [np.zeros(1) if isinstance(value, Abstract) else value]
    if isinstance(value, Symbol):
        stand_ins = [1, 1.0, Fraction(1), np.float64(1), np.int64(1)]
        stand_ins += [True, np.True_] * isinstance(value, Condition)
    if len(answers := {isinstance(each, kind) for each in stand_ins}) > 1:
        raise Untraceable("it asks for the type of a number")
    return answers.pop()


def _assume(condition: Any) -> bool:
    if not condition:
        raise Excluded
    return True


def _entrywise(table: Table) -> Table:
    def on_entries(name: str, *entries: Any) -> Any:
        numbers = [*map(_finite, entries)]
        # NumPy would compute in float16, or in int8.
        if all(isinstance(each, Condition) for each in numbers) and name not in _ON_TRUTHS:
            raise Untraceable(f"it applies {name} to truth values")
        return table[name](*numbers)

    return {name: partial(entrywise, partial(on_entries, name)) for name in table}


def _finite(value: Any) -> Any:
    if isinstance(value, float) and math.isinf(value):
        return value
    number = symbol(value)
    return typed(number, MACHINE) if type(number) is Symbol and number.form == PYTHON else number


_ON_TRUTHS = {"logical_and", "logical_or", "logical_not", "equal", "not_equal", "absolute"}
_ON_TRUTHS |= {"add", "multiply", "minimum", "maximum"}
_HARMLESS = (len, range, zip, enumerate, reversed, list, tuple, dict, bool, all, any, abs, slice)
_LIBRARIES: dict[str, Table] = {
    "builtins": {
        **{each.__name__: each for each in _HARMLESS},
        "sorted": without_key(sorted),
        "sum": lambda terms, start=0: sum(map(_exact, terms), start),
        "min": _extreme(min, scalars.minimum),
        "max": _extreme(max, scalars.maximum),
        "pow": lambda base, exponent: (
            (base if isinstance(base, np.ndarray) else symbol(base)) ** exponent
        ),
        "isinstance": _is_instance,
        "float": _float,
        "int": scalars.truncate,
    },
    "operator": {name: getattr(operator, name) for name in ("add", "sub", "mul", "matmul")},
    "math": scalars.MATH,
    "fractions": {"Fraction": lambda top, bottom=1: _float(top) / bottom},
    "itertools": {
        name: getattr(itertools, name)
        for name in ("product", "combinations", "permutations", "pairwise", "chain")
    },
    "numpy": _entrywise(scalars.NUMPY) | arrays.NUMPY,
    "numpy.linalg": linear_algebra.LINALG,
    "scipy.special": _entrywise(scalars.SPECIAL) | arrays.SPECIAL,
    "lemmalab.declaring.loewner": {"loewner": _ordered},
    "hypothesis": {"assume": _assume},
}


def _exact(term: Any) -> Any:
    return symbol(term) if isinstance(term, float) else term


def version(function: Any) -> Callable[..., Any] | None:
    """Return the symbolic version of a library's function. No library is imported to find out."""
    name = getattr(function, "__name__", "")
    for library, table in _LIBRARIES.items():
        if name in table and getattr(sys.modules.get(library), name, None) is function:
            return table[name]
    owner = getattr(function, "__self__", None)
    if name == "outer" and isinstance(owner, np.ufunc) and (pair := version(owner)):
        return lambda a, b: pair(array(a).reshape(np.shape(a) + (1,) * np.ndim(b)), b)
    for law, methods in _LAWS.items():
        if name in methods and owner is getattr(sys.modules.get("scipy.stats"), law, ...):
            return partial(_on_entries, methods[name])
    is_special = getattr(sys.modules.get("scipy.special"), name, None) is function
    if is_special and name == "comb":
        return lambda n, k, **how: entrywise(partial(laws.choices, _special, **how), n, k)
    if is_special and isinstance(function, np.ufunc) and function.nout == 1:
        return partial(entrywise, partial(_in_floats, function))
    return None


def _in_floats(function: np.ufunc, *arguments: Any) -> Symbol:
    return arrays.opaque(function.__name__, lambda rows: function(*rows.T), arguments, 1)[0]


def _special(name: str, *arguments: Any) -> Symbol:
    return _in_floats(getattr(sys.modules["scipy.special"], name), *arguments)


def _on_entries(method: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    def at(*entries: Any) -> Any:
        by_name = dict(zip(named, entries[len(arguments) :], strict=True))
        return typed(method(*entries[: len(arguments)], **by_name), FLOAT)

    return entrywise(at, *(array(each)[()] for each in (*arguments, *named.values())))


_LAWS = laws.laws(_special)
_METHODS = "sum prod mean var std max min all any dot trace cumsum cumprod clip ravel squeeze"
_METHODS += " argmax argmin"


def member(owner: Any, name: str, changed: Callable[[Any], Any]) -> Any:
    """Return an attribute of a symbol or of an array of them."""
    whole = owner if isinstance(owner, np.ndarray) else array(owner)
    if name in ("shape", "ndim", "size"):
        return getattr(whole, name)
    if name in ("T", "mT", "real"):
        return getattr(whole, name) if whole.ndim else owner
    if name in ("reshape", "transpose", "flatten", "tolist", "item", "diagonal", "swapaxes"):
        return Traced(getattr(whole, name))
    if name == "copy":
        return Traced(whole.copy if whole.ndim else lambda: owner)
    if name == "astype":
        return Traced(partial(arrays.NUMPY["array"], whole))
    if name == "sort":
        return Traced(lambda: operator.setitem(changed(whole), ..., arrays.sort(whole)))
    if name in _METHODS.split():
        return Traced(partial(arrays.NUMPY[name], whole))
    raise Untraceable(f"it reads the attribute {name} of a number or an array")


def is_formula(value: Any) -> bool:
    """Say whether this is a SymPy expression with variables, which no float can come from."""
    return type(value).__module__.startswith("sympy.") and bool(getattr(value, "free_symbols", ()))
