"""Tells a violation from rounding error, at whatever scale the sides have."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import numpy as np

from theory.arrays import Array
from theory.checking.balls import Ball, as_balls, enclose, precision
from theory.checking.comparison import unpack
from theory.checking.domain import Point
from theory.checking.libraries import ball_libraries

STEPS = 10.0 ** np.arange(-16, -4)
PROBES = 10


def settle_in_balls(
    function: Callable[..., Any],
    inputs: dict[str, Any],
    tolerance: float,
    equal: bool,
    constant: Sequence[bool],
) -> tuple[str, str] | Literal["rounding", "unsupported"]:
    """Evaluate an apparent violation again in ball arithmetic; return its sides if it is real.

    A side that comes back as a float was rounded on the way, unless it is a `constant`.
    """
    with precision():
        try:
            with ball_libraries(inspect.unwrap(function).__globals__):
                sides = unpack(function(**{k: as_balls(value) for k, value in inputs.items()}))
            arrays = np.broadcast_arrays(np.array(sides.lhs, object), np.array(sides.rhs, object))
            left, right = ([enclose(entry) for entry in array.flat] for array in arrays)
            error = enclose(np.max(sides.error))
        except Exception:  # any library that the lemma calls may refuse a ball, in its own way
            return "unsupported"
        in_balls = [any(isinstance(entry, Ball) for entry in array.flat) for array in arrays]
        if not any(in_balls) or not all(side.is_finite() for side in left + right):
            return "unsupported"
        largest = max(abs(side).mid() for side in left + right)
        for lhs, rhs in zip(left, right, strict=True):
            excess = abs(lhs - rhs) if equal else lhs - rhs
            if excess > tolerance * (largest if equal else abs(lhs).max(abs(rhs))) + error:
                is_sound = np.logical_or(in_balls, constant).all()
                return (lhs.str(12), rhs.str(12)) if is_sound else "unsupported"
    return "rounding"


def noise_reaches(
    level: float,
    sides_at: Callable[[Point], tuple[float, float] | None],
    point: Point,
    ranges: Array,
    rng: np.random.Generator,
) -> bool:
    """Say whether rounding moves either side by `level` or more near `point`.

    Along a short line a smooth function's third differences keep their sign, and a kink or a jump
    disturbs only a few, while rounding makes them all erratic (Moré and Wild, "Estimating
    computational noise", 2011). `ranges` is how far each side varies over the whole domain.
    """
    if level < 1e-300:  # near underflow, floats lose their relative accuracy
        return True
    centre, at_centre = point.coordinates, np.array(sides_at(point))
    moved, stalled = np.zeros(2, bool), np.zeros(2, bool)
    for stride, should_move in _strides(point, rng):
        line = [sides_at(point.moved(centre + k * stride)) for k in range(1, PROBES + 1)]
        values = np.array([sides for sides in line if sides is not None]).reshape(-1, 2)
        moved |= (values != at_centre).any(axis=0)
        if len(values) == PROBES:
            if max(map(_erratic_part, values.T)) >= level:
                return True
            stalled |= should_move & (values == values[0]).all(axis=0)
    # A side that varies elsewhere but stalls here, as 1 - Phi(9) does, has lost its digits. Where
    # nothing moves, as with integers, the sign of that is a comparison with zero.
    lost = stalled if moved.any() else np.full(2, np.prod(np.sign(at_centre)) <= 0)
    return bool((np.finfo(float).eps * ranges[lost] >= level).any())


def _strides(point: Point, rng: np.random.Generator) -> Iterator[tuple[Array, bool]]:
    """Yield steps of many lengths inside the box, and whether each should move a smooth side.

    Half are in proportion to the box. The others are in proportion to each coordinate's distance
    from zero and the faces, and so keep to whatever made this point special.
    """
    low, centre, high = point.layout.low, point.coordinates, point.layout.high
    room = np.minimum(np.abs(centre), np.minimum(centre - low, high - centre))
    inwards = np.where(centre - low < high - centre, 1, -1)
    for step in () if point.layout.is_finite else STEPS:
        yield step * rng.uniform(0.5, 1, len(centre)) * inwards * (high - low), step > 1e-12
        if room.any():
            yield 10 * step * rng.uniform(-1, 1, len(centre)) * room, False


def _erratic_part(values: Array) -> float:
    differences = np.diff(values, 3)
    signs = np.sign(differences[differences != 0])
    if not np.isfinite(differences).all() or np.count_nonzero(np.diff(signs)) < 2:
        return 0.0
    return float(np.median(np.abs(differences)))
