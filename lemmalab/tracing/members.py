"""Moves an instance in floats to the exact member of its spaces that it rounds."""

import inspect
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from lemmalab.declaring.domain import Domain
from lemmalab.declaring.spaces.arguments import is_reference
from lemmalab.declaring.spaces.ranges import Open, is_open
from lemmalab.declaring.spaces.space import Dimension, Space
from lemmalab.tracing import hooks
from lemmalab.tracing.arrays import entrywise
from lemmalab.tracing.branches import call
from lemmalab.tracing.library import Excluded
from lemmalab.tracing.scalars import is_near, sqrt
from lemmalab.tracing.symbols import (
    COMPUTED,
    FLOAT,
    Symbol,
    array,
    decimal,
    is_infinite,
    require_wide,
    symbol,
    typed,
)
from lemmalab.tracing.traces import Untraceable, current

RANGES = ("real", "log_real", "integer", "log_integer", "vector", "matrix")


def referred(reference: Any, domain: Domain, values: Mapping[str, Any], sizes: Any) -> Any:
    """Return what an argument of a dependent space stands for, given the other variables."""
    if isinstance(reference, Dimension):
        return sizes[reference]
    if isinstance(reference, Space):
        reference = next(name for name, each in domain.spaces.items() if each is reference)
    if isinstance(reference, str):
        return values[reference]
    # As in the search, a parameter with a default keeps it, even if a variable has its name.
    parameters = inspect.signature(reference).parameters.values()
    return call(reference, {p.name: values[p.name] for p in parameters if p.default is p.empty})


def members(domain: Domain, inputs: Mapping[str, Any]) -> dict[str, Any]:
    """Read each float as the decimal that it prints as, and then meet each space's constraint.

    Nothing is known of a strategy's constraint, so its floats are read as constants are.
    """
    values = {name: exactly(inputs[name], symbol) for name in domain.strategies}
    sizes: dict[Any, int] = {}
    for name, space in domain.spaces.items():
        shape = [inputs[name]] if space.name == "dimension" else np.shape(inputs[name])
        sizes |= dict(zip(space.sizes[:1], shape, strict=False))
    for name in domain.in_order():
        values[name] = _member(domain.spaces[name], inputs[name], (domain, values, sizes))
    return values


def _number(value: Any) -> Symbol:
    return symbol(value) if current().reading == "binary" else decimal(value)


def exactly(value: Any, read: Callable[[Any], Symbol] = _number) -> Any:
    """Turn the floats and fractions in a value into symbols."""
    if isinstance(value, np.ndarray | np.generic):
        require_wide(value.dtype)
    if isinstance(value, float):
        return value if is_infinite(value) else read(value)
    if isinstance(value, Fraction):
        return symbol(value)
    if isinstance(value, np.ndarray):
        return array(np.frompyfunc(lambda each: exactly(each, read), 1, 1)(np.asarray(value)))
    if type(value) in (list, tuple):
        return type(value)(exactly(each, read) for each in value)
    return int(value) if isinstance(value, np.integer) else value


def _member(space: Space, value: Any, context: tuple[Any, ...]) -> Any:
    def argument(name: str) -> Any:
        given = space.arguments[name]
        return hooks.load(referred(given, *context) if is_reference(given) else given)

    if space.name in ("stack", "sequence"):
        rows = array([_member(space.arguments["space"], each, context) for each in value])
        order = space.arguments.get("order")
        steps = np.diff(rows[:: -1 if order == "decreasing" else 1]) if order else ()
        if any(step < 0 for step in steps):
            raise Excluded
        return rows
    if space.name in ("choice", "dimension"):
        return value
    x = exactly(value)
    if space.name in RANGES:
        low, high = argument("low"), argument("high")
        if "integer" not in space.name:
            ends = space.arguments.get("open")
            return entrywise(lambda entry: _clamped(entry, low, high, ends), x)
        if low <= x <= high:
            return x
        raise Excluded
    if space.name == "simplex":
        return abs(x) / abs(x).sum()
    if space.name == "sphere":
        return _on_sphere(x, value)
    if space.name == "orthogonal":
        return _orthogonal(value)
    if space.name in ("ball", "sparse"):
        radius = argument("radius")
        return x if x @ x <= radius * radius else _on_sphere(x, value) * radius
    if space.name == "covariance":
        return _with_spectrum((x + x.T) / 2, argument("low"), argument("high"))
    raise Untraceable(f"no exact member of {space.name} is at hand")


def _clamped(x: Symbol, low: Any, high: Any, ends: Open) -> Symbol:
    for end, side, sign in ((low, "low", 1), (high, "high", -1)):
        if is_infinite(end):
            continue
        gap = (x - end) * sign
        # The float nearest to an end such as pi stands for that end.
        is_rough = is_near(symbol(end).term)
        width = 4 * COMPUTED if is_rough else Fraction(1, 2**52) * (gap.value is None)
        if gap <= (abs(x) * width if width else 0):
            if is_open(ends, side):
                raise Excluded
            return typed(end, FLOAT)
    return x


def _on_sphere(x: Any, value: Any) -> Any:
    """Go through the stereographic projection, which keeps zeros and gives rationals."""
    if x @ x == 1:
        return x
    if value.dtype == object:  # fractions, which may have more digits than a float keeps
        return x / sqrt(x @ x)
    unit = value / np.linalg.norm(value)
    pole = np.abs(unit).argmax()
    plane = exactly(np.delete(unit, pole) / (1 + abs(unit[pole])))
    square = sum(plane * plane)
    height = int(np.sign(unit[pole])) * (1 - square)
    return array([*2 * plane[:pole], height, *2 * plane[pole:]]) / (1 + square)


def _orthogonal(value: Any) -> Any:
    """Multiply the reflections of a QR decomposition, each of which is rational."""
    rest, product = value.copy(), array(np.eye(len(value), dtype=int))
    for k in range(len(value)):
        normal = rest[:, k] * (np.arange(len(value)) >= k)
        normal[k] += math.copysign(1, normal[k])
        rest -= np.outer(normal, 2 * (normal @ rest) / (normal @ normal))
        exact = exactly(normal)
        product = product - np.outer(product @ exact, exact * 2 / (exact @ exact))
    return product * array(np.sign(rest.diagonal()).astype(int))


def _with_spectrum(matrix: Any, low: Any, high: Any) -> Any:
    """Draw the eigenvalues inwards, by as little as makes them lie in the range."""
    unit, size = array(np.eye(len(matrix), dtype=int)), 1 + abs(matrix).sum()
    ends = [(symbol(end), sign) for end, sign in ((low, 1), (high, -1)) if not is_infinite(end)]
    if not ends:
        return matrix
    centre = sum(end + sign * size for end, sign in ends) / len(ends)
    if low == high:
        return unit * centre
    for share in (0, Fraction(1, 10**15), Fraction(1, 10**13)):
        moved = matrix + (unit * centre - matrix) * share
        if all(_is_semidefinite((moved - unit * end) * sign) for end, sign in ends):
            return moved
    raise Untraceable("no exact member of covariance is at hand")


def _is_semidefinite(matrix: Any) -> bool:
    """It is, if no coefficient of det(tI + matrix) is negative."""
    if any(entry.value is None for entry in matrix.flat):
        return False
    rows = [[-fmpq(*entry.value.as_integer_ratio()) for entry in row] for row in matrix]
    return all(coefficient >= 0 for coefficient in fmpq_mat(rows).charpoly().coeffs())
