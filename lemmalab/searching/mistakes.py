"""Mistakes in a lemma's code that would pass for a verdict: randomness, and wrapped integers."""

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from lemmalab.declaring.comparison import READING, Comparison, Readings
from lemmalab.declaring.domain import Point
from lemmalab.declaring.failures import CheckFailure
from lemmalab.searching.lemma import UNMET, Lemma, Trial, Undefined, place

_NUMPY_FILES = ("fromnumeric.py", "_methods.py", "_linalg.py", "numeric.py")


def require_same_readings(
    lemma: Lemma, points: Sequence[Point], first: Readings, again: Readings, usual: float
) -> None:
    """Raise if some instance gave other sides when it was evaluated again.

    A solver that starts from its last solution changes the last digits, so a millionth of the
    sides' `usual` size passes, and so do entries that tie and swap places.
    """
    allowed = 1e-6 * np.maximum(usual, np.maximum(abs(first["lhs"]), abs(first["rhs"])))
    moved = np.maximum(abs(again["lhs"] - first["lhs"]), abs(again["rhs"] - first["rhs"]))
    moved = np.where(again["entry"] == first["entry"], moved, 0)
    swapped = (again["violated"] != first["violated"]) & (
        abs(again["excess"] - first["excess"]) > allowed
    )
    differs = (moved > allowed) | swapped | (again["admitted"] != first["admitted"])
    differs &= np.isfinite(again["lhs"] + again["rhs"])  # else the first came from balls
    if differs.any():
        row, (path, line) = int(differs.argmax()), lemma.check.location
        raise CheckFailure(
            f"{path.name}:{line}: the lemma is not a function of its inputs: it gave "
            f"{_pair(first[row])} and then {_pair(again[row])}{place(points[row])}. If it draws "
            "random numbers, declare it with @expectation, which passes it an `rng`."
        )


def require_repeatable(lemma: Lemma, trial: Trial, usual: float) -> None:
    again, faults = lemma.sweep([trial.point.inputs()])
    if faults:
        with suppress(Undefined):  # its sides came from ball arithmetic
            lemma.evaluate(trial.point)
        return
    first = np.array([trial.result.reading()], READING)
    require_same_readings(lemma, [trial.point], first, again, usual)


def _pair(reading: Any) -> str:
    return f"({reading['lhs']:.7g}, {reading['rhs']:.7g})" if reading["admitted"] else "no sides"


def shared_generator() -> tuple[Any, ...]:
    """Return the state of the generator behind `np.random`, to see if it moves.

    That of `random` would tell nothing, since a cluster's own threads draw from it.
    """
    _, key, *rest = np.random.get_state()  # noqa: NPY002
    return np.asarray(key).tobytes(), *rest


def overflow(lemma: Lemma, trial: Trial) -> CheckFailure | None:
    """Return a failure if NumPy's integers wrapped round at this instance.

    NumPy reports that for scalars only. In arrays it shows as an integer near the end of its
    range, or as sides that change when the whole inputs are passed as floats.
    """
    point, result = trial
    seen = largest_integer(lemma, point)
    if seen is None:
        return None
    error = lemma.trapped(point.inputs(), "over", "")
    if error is None or "scalar" not in str(error):
        twins = list(_in_floats(lemma, point))
        changed = [twin for twin in twins if not _agree(twin, result)]
        if seen > 1e-3:
            wrapped = bool(changed) or not twins
        else:
            wrapped = any(_is_beyond(twin, result) for twin in changed)
        if not wrapped:
            return None
        error = None
    return wrap_failure(lemma, point, error)


def wrap_failure(lemma: Lemma, point: Point, error: BaseException | None = None) -> CheckFailure:
    error = error or OverflowError("a NumPy integer wrapped round")
    advice = ". That is integer overflow, and no counterexample: use Python's integers or floats."
    return CheckFailure(f"{lemma.failure(error, point)}{advice}")


def _agree(one: Comparison, other: Comparison) -> bool:
    size = max(map(abs, (one.lhs, one.rhs)))
    pairs = (one.lhs, other.lhs), (one.rhs, other.rhs)
    return all(math.isclose(*pair, rel_tol=1e-6, abs_tol=1e-9 * min(size, 1)) for pair in pairs)


def _is_beyond(twin: Comparison, result: Comparison) -> bool:
    """Say whether floats reached what no integer holds, or the integers were divided by zero."""
    return max(abs(twin.lhs), abs(twin.rhs)) >= 2**31 or math.isinf(result.lhs + result.rhs)


def largest_integer(lemma: Lemma, point: Point) -> float | None:
    """Return the largest share of its range that a NumPy integer filled, if there was any.

    It looks at the lemma's variables, and at what it and NumPy's sums and products return.
    """
    shares: list[float] = []
    own = str(lemma.check.location[0].parent)

    def watch(frame: FrameType, event: str, returned: Any) -> None:
        file = frame.f_code.co_filename
        if event == "return" and (file.startswith(own) or file.endswith(_NUMPY_FILES)):
            results = returned if type(returned) is tuple else (returned,)
            for value in (*results, *frame.f_locals.values()):
                if isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "i":
                    largest = np.abs(np.asarray(value, float)).max(initial=0)
                    shares.append(largest / 2 ** (8 * max(value.itemsize, 4) - 1))

    if sys.getprofile() is not None:  # a profiler could not be put back
        return 0.0
    inputs = point.inputs()
    sys.setprofile(watch)
    try:
        lemma.call(inputs)
    except (ArithmeticError, ValueError):
        return None
    finally:
        sys.setprofile(None)
    return max(shares, default=None)


def _in_floats(lemma: Lemma, point: Point) -> Iterator[Comparison]:
    """Evaluate with each whole input as a float in turn, where the lemma takes that."""
    for name, value in point.inputs().items():
        if type(value) is int or np.dtype(getattr(value, "dtype", object)).kind == "i":
            with suppress(Exception):  # a float is no size or index, and each library says so
                returned = lemma.call(point.inputs() | {name: value * np.float64(1)})
                if returned is not UNMET:
                    yield lemma.compare(returned)
