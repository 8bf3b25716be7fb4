"""Checks the arguments of the sampled kinds, and states how much they may ask for."""

import functools
import inspect
import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar

from lemmalab.declaring.spaces.space import describe

MAX_REPETITIONS = 1_000_000
MAX_TRIALS = 100_000_000
MAX_LOOKS = 20
MAX_GRID = 1_000

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class WrongCall(ValueError, TypeError):
    """A wrong use of a decorator. Either `except` catches it."""


def explained(make: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Make a wrong call of a decorator say which decorator, and what it takes."""
    signature = inspect.signature(make)

    @functools.wraps(make)
    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        name = f"@{make.__name__}"
        if args:
            raise WrongCall(f"{name} is called with keywords only, as in {name}(name=value)")
        try:
            signature.bind(**kwargs)
        except TypeError as error:
            raise WrongCall(
                f"{name}: {error}; it takes {', '.join(signature.parameters)}, "
                "and other options go in @check(...) above"
            ) from None
        return make(*args, **kwargs)

    return call


def require(name: str, value: Any, is_right: bool, wanted: str) -> None:
    if not is_right:
        raise WrongCall(f"{name} must be {wanted}, got {describe(value)}")


def is_finite(value: Any) -> bool:
    return isinstance(value, Real) and -math.inf < value < math.inf  # type: ignore[operator]


def require_count(name: str, value: Any, least: int, most: int) -> None:
    """None stands for the default."""
    is_right = value is None or (isinstance(value, Integral) and least <= int(value) <= most)
    require(name, value, is_right, f"a whole number from {least} to {most:,}")


def require_function(name: str, value: Any) -> None:
    require(name, value, value is None or callable(value), "a function")


def require_parameters(function: Callable[..., Any], *names: str, **keywords: None) -> None:
    """The function must accept so many arguments, whatever it calls them."""
    try:
        inspect.signature(function).bind(*names, **keywords)
    except TypeError as error:
        raise WrongCall(f"{function.__name__} must take ({', '.join(names)}): {error}") from None
