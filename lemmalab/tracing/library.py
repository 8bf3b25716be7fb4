"""Finds the symbolic version of a function from Python or from a library."""

import functools
import itertools
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from lemmalab.tracing import functions, laws, linear_algebra, reductions, scalars
from lemmalab.tracing.arrays import Array, Counting, entrywise, is_symbolic
from lemmalab.tracing.functions import Narrow, widened
from lemmalab.tracing.scalars import Table
from lemmalab.tracing.symbols import (
    FLOAT,
    MACHINE,
    PYTHON,
    Abstract,
    Condition,
    Symbol,
    Traced,
    array,
    is_infinite,
    symbol,
    typed,
)
from lemmalab.tracing.traces import Untraceable, require


class Excluded(Exception):
    """A precondition fails on this branch."""


@dataclass(frozen=True)
class Ordered:
    """What `loewner` returns on symbols: `b` is the larger. Known entries are made symmetric."""

    a: Any
    b: Any
    tolerance: Any


def ordered(a: Any, b: Any, *, tolerance: Any = Fraction(1, 10**7)) -> Ordered:
    if is_symbolic(a, b):
        return Ordered(a, b, tolerance)
    sides = array(a), array(b)
    unit = np.eye(max(len(side) if side.ndim else 1 for side in sides), dtype=int)
    a, b = ((side + side.T) / 2 if side.ndim else array(unit) * side for side in sides)
    require(a.shape == b.shape == unit.shape, "it compares matrices of different shapes")
    return Ordered(a, b, tolerance)


def without_key(function: Callable[..., Any]) -> Callable[..., Any]:
    """A key would be called without passing through the hooks."""

    def call(*arguments: Any, **options: Any) -> Any:
        require("key" not in options, f"it calls {function.__name__} with a key")
        return function(*arguments, **options)

    return call


def _extreme(python: Callable[..., Any], pair: Callable[..., Any]) -> Callable[..., Any]:
    def choose(*items: Any) -> Any:
        if len(items) == 1 and isinstance(items[0], Array) and items[0].ndim == 1:
            return NUMPY[python.__name__](items[0], 0)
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
    return typed(widened(value), FLOAT)


def _round(value: Any, ndigits: Any = None) -> Symbol:
    require(ndigits is not None, "it calls round without a number of digits")
    return scalars.rounded(value, ndigits)


def _sum(terms: Any, start: Any = 0) -> Any:
    if isinstance(terms, Array):
        return reductions.total(terms, 0) + start
    return sum((symbol(each) if isinstance(each, float) else each for each in terms), start)


def _is_instance(value: Any, kind: Any) -> bool:
    """A symbol does not know which type of number it stands for, so that must not matter."""
    require(isinstance(value, Array) or not isinstance(value, Abstract), "it asks for a type")
    stand_ins: list[Any] = [np.zeros(1) if isinstance(value, Array) else value]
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

    def on_arrays(name: str, *values: Any) -> Any:
        if name in ("sqrt", "log", "log1p", "exp") and isinstance(values[0], Counting):
            values = (Array(values[0].term), *values[1:])
        return entrywise(partial(on_entries, name), *values)

    return {name: partial(on_arrays, name) for name in table}


def _finite(value: Any) -> Any:
    if is_infinite(value):
        return value
    number = symbol(value)
    return typed(number, MACHINE) if type(number) is Symbol and number.form == PYTHON else number


_ON_TRUTHS = {"logical_and", "logical_or", "logical_not", "equal", "not_equal", "absolute"}
_ON_TRUTHS |= {"add", "multiply", "minimum", "maximum"}
_HARMLESS = (range, zip, enumerate, reversed, list, tuple, dict, bool, any, abs, slice)
NUMPY = _entrywise(scalars.NUMPY) | functions.NUMPY | reductions.NUMPY
_LIBRARIES: dict[str, Table] = {
    "builtins": {
        **{each.__name__: each for each in _HARMLESS},
        "sorted": without_key(sorted),
        "len": lambda values: values.shape[0] if isinstance(values, Array) else len(values),
        "all": lambda values: (reductions.every if isinstance(values, Abstract) else all)(values),
        "sum": _sum,
        "min": _extreme(min, scalars.minimum),
        "max": _extreme(max, scalars.maximum),
        "pow": lambda base, exponent: (
            (base if isinstance(base, np.ndarray | Array) else symbol(base)) ** exponent
        ),
        "isinstance": _is_instance,
        "float": _float,
        "int": scalars.truncate,
        "round": _round,
    },
    "operator": {name: getattr(operator, name) for name in ("add", "sub", "mul", "matmul")},
    "math": scalars.MATH,
    "fractions": {"Fraction": lambda top, bottom=1: _float(top) / bottom},
    "itertools": {
        name: getattr(itertools, name)
        for name in ("product", "combinations", "permutations", "pairwise", "chain")
    },
    "numpy": NUMPY,
    "numpy.linalg": linear_algebra.LINALG,
    "scipy.special": _entrywise(scalars.SPECIAL) | reductions.SPECIAL,
    "lemmalab.declaring.loewner": {"loewner": ordered},
    "hypothesis": {"assume": _assume},
}


def version(function: Any) -> Callable[..., Any] | None:
    """Return the symbolic version of a library's function. No library is imported to find out."""
    name = getattr(function, "__name__", "")
    for library, table in _LIBRARIES.items():
        if name in table and getattr(sys.modules.get(library), name, None) is function:
            return table[name]
    owner = getattr(function, "__self__", None)
    if name == "outer" and isinstance(owner, np.ufunc) and (pair := version(owner)):
        return lambda a, b: pair(array(a).reshape(np.shape(a) + (1,) * np.ndim(b)), b)
    if law := laws.version(function):
        return law
    is_special = getattr(sys.modules.get("scipy.special"), name, None) is function
    if is_special and name == "comb":
        return lambda n, k, **how: entrywise(partial(laws.choices, **how), n, k)
    if is_special and isinstance(function, np.ufunc) and function.nout == 1:
        return partial(entrywise, partial(scalars.special, name))
    return None


_METHODS = "sum prod mean var std max min all any dot trace cumsum cumprod clip ravel squeeze"
_METHODS += " argmax argmin round"
_MOVES = ("reshape", "transpose", "flatten", "tolist", "item", "diagonal", "swapaxes", "copy")


def member(owner: Any, name: str, changed: Callable[[Any], Any]) -> Any:
    """Return an attribute of a symbol, or of an array of either kind."""
    if isinstance(owner, Abstract) and hasattr(owner, "attribute"):  # a law, or a function
        return owner.attribute(name)
    if isinstance(owner, Narrow) and name in ("item", "tolist"):
        return member(owner.values, name, changed)
    whole = owner if isinstance(owner, np.ndarray | Abstract) else array(owner)
    if name in ("shape", "ndim", "size"):
        return getattr(whole, name)
    if name in _METHODS.split() or name == "astype":
        return Traced(partial(NUMPY["array" if name == "astype" else name], whole))
    if isinstance(whole, Abstract):
        require(name in ("T", "transpose", "copy"), f"it reads the attribute {name} of an array")
        return NUMPY["transpose"](whole) if name == "T" else Traced(partial(NUMPY[name], whole))
    if name in ("T", "mT", "real"):
        return getattr(whole, name) if whole.ndim else owner
    if name in _MOVES:
        return Traced(getattr(whole, name) if whole.ndim or name != "copy" else lambda: owner)
    require(name == "sort", f"it reads the attribute {name} of a number or an array")
    return Traced(lambda: operator.setitem(changed(whole), ..., reductions.sort(whole)))


def is_formula(value: Any) -> bool:
    """Say whether this is a SymPy expression with variables, which no float can come from."""
    return type(value).__module__.startswith("sympy.") and bool(getattr(value, "free_symbols", ()))
