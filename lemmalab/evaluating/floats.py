"""Terms in floats, with NumPy. Where a term is undefined its value is NaN or infinite.

The operations are plain NumPy code, so tracing them gives the same term on exact symbols.
"""

import operator
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from lemmalab.evaluating.programs import Arithmetic, Values, compiled
from lemmalab.statements.terms import Term

SPECIAL = {
    **{name: name for name in ("erf", "erfc", "gamma", "digamma")},
    "lgamma": "gammaln",
}
"""SciPy's name for each function that NumPy lacks."""


def _special(name: str, x: Any) -> Any:
    return getattr(import_module("scipy.special"), name)(x)


def _factorial(n: Any) -> Any:
    return _special("gamma", n + 1)


def _binomial(n: Any, k: Any) -> Any:
    return import_module("scipy.special").binom(n, k)


def _floating(value: Any) -> Any:
    """Whole numbers would wrap in a power, and Python's floats raise where NumPy's give NaN."""
    if isinstance(value, int | float | np.integer):
        return np.float64(value)
    return np.asarray(value, float) if isinstance(value, np.ndarray) else value


def _whole(value: Any) -> int:
    if value != int(value):
        raise ValueError(f"{value} counts or indexes, and is no whole number")
    return int(value)


def _member(function: Any, number: Any = None) -> Any:
    if number is not None and number < 1:
        raise IndexError(f"a family of functions has no member {number:g}")
    return function if number is None else function[_whole(number) - 1]


def _where(condition: Any, positive: Any, otherwise: Any) -> Any:
    return np.where(condition > 0, positive, otherwise)


def _norm(vector: Any, order: Any = np.inf) -> Any:
    return np.linalg.norm(vector, order)


def _frobenius(matrix: Any) -> Any:
    return np.linalg.norm(matrix)


def _operator_norm(matrix: Any) -> Any:
    return np.linalg.norm(matrix, 2)


def _nuclear_norm(matrix: Any) -> Any:
    return np.linalg.norm(matrix, "nuc")


def _largest_eigenvalue(matrix: Any) -> Any:
    return np.linalg.eigvalsh((matrix + matrix.T) / 2)[-1]


def _least_eigenvalue(matrix: Any) -> Any:
    return np.linalg.eigvalsh((matrix + matrix.T) / 2)[0]


def _inverse(matrix: Any) -> Any:
    return np.linalg.inv(matrix)


def _root(matrix: Any) -> Any:
    """Eigenvalues that rounding has pushed just below zero count as zero."""
    values, vectors = np.linalg.eigh((matrix + matrix.T) / 2)
    values = np.where(values > -1e-14 * abs(values).max(), abs(values), values)
    return (vectors * np.sqrt(values)) @ vectors.T


def _or_nan(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """LAPACK raises at a singular matrix, or at one that holds NaN."""

    def guarded(matrix: Any) -> Any:
        try:
            return function(matrix)
        except np.linalg.LinAlgError:
            return function(np.eye(*matrix.shape)) * np.nan

    return guarded


_SAME_NAME = ("sqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "tan", "sinh", "cosh", "tanh")
NUMPY: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in (*_SAME_NAME, "floor", "ceil", "sign", "abs")},
    **{name: getattr(np, name) for name in ("outer", "transpose", "trace")},
    **{"asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "where": _where},
    **{"min": np.minimum, "max": np.maximum, "stack": np.array, "identity": np.eye},
    **{"norm": _norm, "frobenius": _frobenius, "det": np.linalg.det},
}
"""The operations that need no care in floats."""

OPERATORS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "pow", "neg")},
    **{"div": operator.truediv, "dot": operator.matmul},
}
SPECTRAL: dict[str, Callable[..., Any]] = {
    **{"operator": _operator_norm, "nuclear": _nuclear_norm, "inverse": _inverse},
    **{"eigmax": _largest_eigenvalue, "eigmin": _least_eigenvalue, "root": _root},
}
FLOATS = Arithmetic(
    "floats",
    {
        **NUMPY,
        **OPERATORS,
        **{name: _or_nan(function) for name, function in SPECTRAL.items()},
        **{op: lambda x, name=name: _special(name, x) for op, name in SPECIAL.items()},
        **{"factorial": _factorial, "binomial": _binomial},
        **{"const": np.float64, "var": _floating, "whole": _whole},
        "pi": lambda: np.float64(np.pi),
        "undefined": lambda: np.float64("nan"),
        "call": lambda function, point, *k: np.float64(_member(function, *k)(point)),
        "gradient": lambda function, point, *k: _member(function, *k).gradient(point),
        "opaque": lambda function, *arguments: function(*arguments),
    },
)


def evaluate(term: Term, values: Values) -> Any:
    """A term made of entrywise operations takes arrays of values too, for a whole batch at once."""
    return compiled((term,), FLOATS)(values)[0]


def evaluate_all(terms: tuple[Term, ...], values: Values) -> list[Any]:
    return compiled(terms, FLOATS)(values)
