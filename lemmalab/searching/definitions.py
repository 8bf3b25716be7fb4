"""Reads `y == expression` off a precondition that cannot be traced, by handing it a stand-in."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from lemmalab.declaring.domain import Domain
from lemmalab.declaring.spaces.ranges import inside
from lemmalab.declaring.spaces.space import Space

Predicate = Callable[[Mapping[str, Any]], Any]

_EQUALITIES = (np.equal, np.array_equal, np.isclose, np.allclose)


class _Equated(BaseException):
    """Carries what the stand-in was equated with, past the author's own handlers."""


class _StandIn:
    """It can be compared for equality, and can do nothing else."""

    def __eq__(self, other: object) -> NoReturn:
        raise _Equated(other)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function not in _EQUALITIES or len(args) != 2:
            return NotImplemented
        raise _Equated(args[args[0] is self])

    def __array_ufunc__(self, function: Any, method: str, *args: Any, **options: Any) -> Any:
        return self.__array_function__(function, (), args, options)


def _equated(holds: Predicate, inputs: Mapping[str, Any], name: str) -> Any:
    try:
        holds({**inputs, name: _StandIn()})
    except _Equated as found:
        [value] = found.args
        if isinstance(value, float | np.ndarray) and np.shape(value) == np.shape(inputs[name]):
            return np.array(value, float)[()]
    except Exception:  # it does something else with the variable, and each library says so
        pass
    return None


def _contains(space: Space, value: Any) -> bool:
    given = space.arguments
    if space.name == "ball":
        return bool(np.linalg.norm(value) <= given["radius"])
    low, high = inside(given["low"], given["high"], given.get("open"))
    return bool(np.all((low <= value) & (value <= high)))


def definitions(
    domain: Domain, preconditions: Mapping[str, Predicate], inputs: Mapping[str, Any]
) -> list[tuple[str, str]]:
    """List the pairs of a precondition and a variable that it defines, as seen at one instance."""
    needed = [need for space in domain.spaces.values() for need in space.needs]
    free = [
        name
        for name, space in domain.spaces.items()
        if space.name in ("real", "log_real", "vector", "matrix", "ball")
        and not (space.needs or any(need is space or need == name for need in needed))
    ]
    found, values = list[tuple[str, str]](), dict(inputs)
    for label, holds in preconditions.items():
        for name in free:
            is_new = all(name != each for _, each in found)
            if is_new and (value := _equated(holds, values, name)) is not None:
                if np.array_equal(value, values[name]):
                    continue
                values[name] = value
                found.append((label, name))
    return found


def defined(
    domain: Domain,
    preconditions: Mapping[str, Predicate],
    pairs: list[tuple[str, str]],
    inputs: dict[str, Any],
) -> dict[str, Any]:
    """Return the instance with the values that its preconditions give, if the spaces allow them.

    The preconditions are still tested afterwards.
    """
    values = dict(inputs)
    for _ in pairs:  # one definition may use another
        for label, name in pairs:
            if (value := _equated(preconditions[label], values, name)) is not None:
                values[name] = value
    return values if all(_contains(domain.spaces[n], values[n]) for _, n in pairs) else inputs
