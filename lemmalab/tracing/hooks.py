"""What a twin calls. Only what is known to be exact and free of state gets through."""

import dataclasses
import functools
import operator
import sys
from collections.abc import Callable, Iterator
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any, NoReturn

import numpy as np

from lemmalab.declaring import bounds
from lemmalab.declaring.stated import formula_of
from lemmalab.statements.terms import INFINITY, over, var
from lemmalab.tracing import library, lowering, symbols, writes
from lemmalab.tracing.arrays import Symbolic, entrywise, is_symbolic, scalar, unused
from lemmalab.tracing.symbols import (
    NUMBERS,
    Abstract,
    Condition,
    Symbol,
    array,
    is_infinite,
    number,
    symbol,
)
from lemmalab.tracing.traces import current
from lemmalab.tracing.twins import refuse, twin

span, literal = slice, symbols.literal
_CONTAINERS = (list, tuple, dict, set, frozenset)
_PLAIN = {int, bool, str, range, Symbol, Condition, ModuleType, FunctionType, *_CONTAINERS}
_LIBRARIES = {"numpy", "scipy", "sympy", "cvxpy", "flint", "pandas", *sys.stdlib_module_names}


class Raised(Exception):
    """The author's code raises an exception on this branch."""


def fail() -> NoReturn:
    raise Raised


def load(value: Any) -> Any:
    """Make a number exact as soon as it is read, before any arithmetic can round it."""
    current().step()
    if type(value) in _PLAIN or is_infinite(value) or isinstance(value, Abstract):
        return value
    if isinstance(value, NUMBERS):
        return symbol(value)
    if type(value) is np.ndarray:
        if value.dtype.kind == "O" and all(isinstance(entry, Symbol) for entry in value.flat):
            return value
        copy = array(value)
        copy.flags.writeable = False  # a change would not reach the original
        return copy
    is_arithmetic = any(hasattr(type(value), name) for name in ("__add__", "__mul__", "__float__"))
    if is_arithmetic and not isinstance(value, tuple) and not library.is_formula(value):
        refuse(f"it computes with a {type(value).__name__}")
    return value


def share(value: Any) -> Any:
    """Note that `value` outlives a call, and all that it holds, so that none of it is changed."""
    shared = current().shared
    if isinstance(value, Iterator):
        refuse("it reads an iterator that outlives the call")
    is_record = dataclasses.is_dataclass(value) and not isinstance(value, type)
    if (is_record or isinstance(value, (*_CONTAINERS, np.ndarray))) and id(value) not in shared:
        current().step()
        shared[id(value)] = value
        if isinstance(value, _CONTAINERS):
            for member in value.values() if isinstance(value, dict) else value:
                share(member)
    return value


def changed(value: Any) -> Any:
    shared = current().shared
    is_shared = id(value) in shared and not isinstance(value, tuple)
    if is_shared or (isinstance(value, np.ndarray) and not value.flags.writeable):
        refuse("it changes a list, array or dictionary outside itself")
    if not isinstance(value, Symbol | int | str | np.ndarray | list | tuple | dict | set):
        refuse(f"it changes a {type(value).__name__}")
    return value


def target(value: Any) -> Any:
    """Return what to assign to in place of `value`, where an item of it is set."""
    return writes.Target(value) if isinstance(changed(value), np.ndarray) else value


def updated(kind: str, value: Any, other: Any) -> Any:
    """Do `value += other`, or the like."""
    in_place = getattr(operator, f"i{_OPERATORS.get(kind, kind.lower())}")
    if not isinstance(value, np.ndarray):
        return in_place(value, other)
    place = writes.Target(value)
    place[...] = in_place(value, other)
    return value


_OPERATORS = {"Mult": "mul", "Div": "truediv", "MatMult": "matmul"}
_OPERATORS |= {"BitAnd": "and", "BitOr": "or", "BitXor": "xor"}


def divisor(value: Any) -> Any:
    """Keep Python from dividing two whole numbers into a float."""
    return symbol(value) if isinstance(value, int) else value


def exponent(value: Any) -> Any:
    return symbol(value) if isinstance(value, int) and not 0 <= value <= 64 else value


def index(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(index, key))
    if isinstance(key, Symbol):
        return bool(key) if isinstance(key, Condition) else current().key(key)
    if isinstance(key, np.ndarray | list):
        entries = np.array(key, dtype=object)
        places = [index(each) for each in entries.flat] or np.zeros(0, int)
        return np.reshape(places, entries.shape)
    return key


_ORDERS = {"Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge", "Eq": "eq", "NotEq": "ne"}


def compare(kind: str, left: Any, right: Any) -> Any:
    if kind in ("In", "NotIn"):
        return (left in right) == (kind == "In")
    if kind in ("Is", "IsNot"):
        if left is not None and right is not None and {type(left), type(right)} & _TRACED:
            refuse("it compares numbers with `is`")
        return (left is right) == (kind == "Is")
    order = getattr(operator, _ORDERS[kind])
    kinds = {kind for kind in (np.ndarray, Abstract) for e in (left, right) if isinstance(e, kind)}
    if kinds == {np.ndarray}:
        return entrywise(order, left, right)
    return order(left, right)


_TRACED = {Symbol, Condition, np.ndarray}


def attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, Symbol | np.ndarray | Abstract):
        return load(library.member(owner, name, changed))
    if name.startswith("__") or isinstance(owner, int):
        refuse(f"it reads the attribute {name}")
    if isinstance(found := getattr(type(owner), name, None), property | functools.cached_property):
        return callee(found.fget if isinstance(found, property) else found.func)(owner)
    value = getattr(owner, name)
    is_own = dataclasses.is_dataclass(owner) or isinstance(owner, tuple)
    is_own = is_own and id(owner) not in current().shared and not isinstance(owner, type)
    return load(value if is_own else share(value))


def callee(function: Any) -> Callable[..., Any]:
    """Return what to call in place of `function`."""
    if isinstance(function, symbols.Traced):
        return function.call
    if function is bounds.evaluate:
        return lowering.bound
    if function is map or function is functools.reduce:
        return lambda each, *items: function(callee(each), *items)
    if function is functools.partial:
        return function
    if known := library.version(function):
        return known
    is_quadrature = function is getattr(sys.modules.get("scipy.integrate"), "quad", callee)
    if is_quadrature and isinstance(current(), Symbolic):
        return _integral
    if isinstance(function, Abstract) and callable(function):
        return function
    if isinstance(function, BuiltinMethodType) and type(function.__self__) in _CONTAINERS:
        return _container_method(function)
    if isinstance(function, MethodType):
        if formula_of(function):
            return functools.partial(getattr(lowering, function.__name__), function.__self__)
        return functools.partial(callee(function.__func__), function.__self__)
    if isinstance(function, functools.partial):
        arguments, keywords = share(function.args), share(function.keywords)
        return functools.partial(callee(function.func), *arguments, **keywords)
    if isinstance(function, np.vectorize):
        if function.signature or function.excluded or set(function.otypes or "d") != {"d"}:
            refuse("it vectorizes with a signature, an exclusion or a type other than float")
        return functools.partial(_vectorized, callee(function.pyfunc))
    if type(function).__name__ == "CPUDispatcher":  # numba
        return callee(function.py_func)
    if hasattr(function, "cache_info"):
        return callee(function.__wrapped__)
    module = getattr(function, "__module__", None) or "builtins"
    if module.partition(".")[0] not in _LIBRARIES:
        if isinstance(function, FunctionType):
            return _twin(function)
        if _is_record_type(function):
            return function
        if not isinstance(function, type) and isinstance(type(function).__call__, FunctionType):
            return functools.partial(callee(type(function).__call__), function)
    refuse(_unknown(function, module))


def _integral(function: Any, a: Any, b: Any, args: Any = (), **accuracy: Any) -> tuple[Any, None]:
    """What `quad` approximates. Its estimate of the error has no exact version."""
    if accuracy.keys() - {"epsabs", "epsrel", "limit", "points"}:
        refuse("it integrates numerically")
    low, high = scalar(a), INFINITY if is_infinite(b) and b > 0 else scalar(b)
    point = var(unused("tsu", current().names))
    current().names.add(point.value)
    body = scalar(callee(function)(number(point), *(args if type(args) is tuple else (args,))))
    return number(over("integral", point, low, high, body)), None


_STEPS = {
    "it factors a matrix in floats": ("dpotrf", "dpotrs", "cholesky", "cho_factor", "qr", "lstsq"),
    "it needs eigenvectors": ("eigh", "eig", "sqrtm", "pinv"),
    "it integrates numerically": ("quad", "dblquad", "roots_genlaguerre", "roots_hermitenorm"),
    "it draws random numbers": ("default_rng", "rand", "randn"),
    "it computes in ball arithmetic of its own": ("workprec", "arb"),
}


def _unknown(function: Any, module: str) -> str:
    """Say what kind of step has no exact version, in words that need no knowledge of the code."""
    name = getattr(function, "__name__", type(function).__name__).removeprefix("function ")
    if known := next((text for text, names in _STEPS.items() if name in names), None):
        return known
    if module.startswith(("scipy.optimize", "cvxpy")):
        return "it calls a numerical solver"
    if name == "_lambdifygenerated":
        return "it evaluates a SymPy formula in floats"
    library = module.partition(".")[0].lstrip("_")
    library = "Python" if library == "builtins" else library
    return f"its code calls {library}'s {name}, which has no exact version here"


def _vectorized(function: Callable[..., Any], *arguments: Any) -> Any:
    return entrywise(function, *(array(a) if is_symbolic(a) else a for a in arguments))


def _is_record_type(kind: Any) -> bool:
    """Say whether calling `kind` only stores its arguments."""
    if not isinstance(kind, type):
        return False
    if dataclasses.is_dataclass(kind):
        code = getattr(kind.__init__, "__code__", None)
        is_generated = code is not None and code.co_filename.startswith("<")
        return is_generated and not hasattr(kind, "__post_init__")
    return kind.__bases__ == (tuple,) and hasattr(kind, "_fields")


def _container_method(method: Any) -> Callable[..., Any]:
    if method.__name__ not in ("get", "items", "keys", "values", "copy", "index", "count"):
        changed(method.__self__)
    return library.without_key(method)


def _twin(function: FunctionType) -> Callable[..., Any]:
    copy = twin(function, sys.modules[__name__])
    if copy is not function and id(function) not in current().shared:
        current().shared[id(function)] = function
        codes, names = [function.__code__], function.__globals__
        for code in codes:
            codes += [each for each in code.co_consts if isinstance(each, type(code))]
            share([names[name] for name in code.co_names if name in names])
        share([cell.cell_contents for cell in function.__closure__ or ()])
        share([function.__defaults__, function.__kwdefaults__])
    return copy
