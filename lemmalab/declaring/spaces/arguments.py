"""Checks the arguments of a space, and lets its range depend on other variables."""

import functools
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

from lemmalab.declaring.spaces.space import MAX_SIZE, Dimension, EmptyRange, Need, Space, describe

Reference = Need | Callable[..., float]
"""Another variable (its name, its dimension or its space), or a function of variables' names."""

_SIZES = ("d", "k", "rows", "columns", "count")


def is_number(value: Any) -> bool:
    try:
        return not isinstance(value, str | bytes) and not math.isnan(value)
    except (TypeError, OverflowError):
        return False


def is_reference(value: Any) -> bool:
    if isinstance(value, str):
        return value.isidentifier()
    return isinstance(value, Dimension | Space) or (callable(value) and not is_number(value))


def require_size(name: str, size: Any) -> None:
    if isinstance(size, Dimension):
        return
    if not isinstance(size, Integral) or size < 1:
        raise ValueError(
            f"{name} is a size: a positive integer or a dimension(), got {describe(size)}"
        )
    if int(size) > MAX_SIZE:
        raise ValueError(f"{name} is {describe(size)}, and the limit for a size is {MAX_SIZE:,}")


def require_range(low: float, high: float, *, whole: bool = False) -> None:
    if not (low <= high and low < math.inf and high > -math.inf):
        raise ValueError(f"the range is empty; it needs low <= high, got {low} and {high}")
    if whole and not all(isinstance(end, Integral) or math.isinf(end) for end in (low, high)):
        raise ValueError(f"low and high must be integers, got {low} and {high}")


def require_magnitude(name: str, value: float, *, finite: bool = True) -> None:
    if value < 0 or (finite and value == math.inf):
        raise ValueError(f"{name} must be {'finite and ' * finite}not negative, got {value}")


def explained(make: Callable[..., Any]) -> Callable[..., Any]:
    """Turn a wrong call into a `ValueError` that starts with the call as it should be."""
    signature = inspect.signature(make)
    shown = [each for each in signature.parameters.values() if each.name != "open"]
    bare = [each.replace(annotation=each.empty) for each in shown]
    usage = f"spaces.{make.__name__}{inspect.Signature(bare)}"

    @functools.wraps(make)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            signature.bind(*args, **kwargs)
        except TypeError as error:
            raise ValueError(f"{usage}: {error}") from None
        try:
            return make(*args, **kwargs)
        except ValueError as error:
            raise ValueError(f"{usage}: {error}") from None

    return call


def constructor(
    *, whole: bool = False, **stand_ins: float
) -> Callable[[Callable[..., Space]], Callable[..., Space]]:
    """Make a function that returns a space public: checked, named and limited in size.

    The keywords are its numerical arguments, which may be references to other variables. Their
    values stand in while those are unknown. If `whole`, what a reference gives is rounded inwards.
    """

    def decorate(make: Callable[..., Space]) -> Callable[..., Space]:
        signature = inspect.signature(make)

        @functools.wraps(make)
        def call(*args: Any, **kwargs: Any) -> Space:
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            given = bound.arguments
            for name, value in given.items():
                is_optional = value is None and signature.parameters[name].default is None
                if name in _SIZES and not is_optional:
                    require_size(name, value)
                if name in stand_ins and not (is_number(value) or is_reference(value)):
                    raise ValueError(
                        f"{name} must be a number or another variable, got {describe(value)}"
                    )
            if any(is_reference(given[name]) for name in stand_ins):
                space = _dependent(make, given, stand_ins, whole)
            else:
                space = make(*args, **kwargs)
            space.count_coordinates()
            return space if space.name else replace(space, name=make.__name__, arguments=given)

        return explained(call)

    return decorate


def _dependent(
    make: Callable[..., Space], arguments: Mapping[str, Any], stand_ins: Any, whole: bool
) -> Space:
    references = {name: arguments[name] for name in stand_ins if is_reference(arguments[name])}
    needs = {name: _needs_of(name, reference) for name, reference in references.items()}

    def given(look_up: Callable[[Need], Any]) -> Space:
        actual = dict(arguments)
        for name, reference in references.items():
            values = [look_up(need) for need in needs[name]]
            value = values[0] if isinstance(reference, Need) else reference(*values)
            if any(isinstance(each, float) and math.isnan(each) for each in values):
                raise EmptyRange
            if not is_number(value):
                raise ValueError(f"{name} must come out as a number, got {describe(value)}")
            if whole and math.isfinite(value):
                value = math.ceil(value) if name == "low" else math.floor(value)
            actual[name] = value
        return make(**actual)

    # Infinity selects another kind of function space, so there it must not be replaced.
    kept = {name for name in ("smoothness", "lipschitz") if arguments.get(name) == math.inf}
    stand_in = make(**{**arguments, **{k: v for k, v in stand_ins.items() if k not in kept}})
    ends = [arguments[name] for name in ("low", "high", "radius") if name in arguments]
    return replace(
        stand_in,
        levels=None,
        logarithmic=False,
        batch=None,
        name=stand_in.name or make.__name__,
        arguments=arguments,
        searched=(-math.inf, math.inf) if math.inf in ends or -math.inf in ends else None,
        needs=tuple(need for each in needs.values() for need in each),
        given=given,
    )


def _needs_of(name: str, reference: Reference) -> list[Need]:
    if isinstance(reference, Space) and (reference.sizes or not reference.name):
        raise ValueError(f"{name} must be a number or another variable, got {reference}")
    if isinstance(reference, Need):
        return [reference]
    parameters = inspect.signature(reference).parameters.values()
    if any(each.kind is not each.POSITIONAL_OR_KEYWORD for each in parameters):
        raise ValueError(f"{name} must take variables by name, as in lambda d: d // 2")
    return [each.name for each in parameters if each.default is each.empty]
