"""Compares the two sides that a lemma returned, for one instance or for many at once."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq, fmpz
from numpy.typing import NDArray

from lemmalab.declaring.arrays import Array
from lemmalab.evaluating.balls import enclose, precision

TOLERANCE = 1e-9

READING = np.dtype(
    [
        *((name, float) for name in ("lhs", "rhs", "excess", "guide_lhs", "guide_rhs")),
        ("entry", int),
        *((name, bool) for name in ("violated", "trivial", "admitted")),
    ],
    align=True,
)
"""A `Comparison` as a row of an array. It is `admitted` if the instance met the preconditions."""

Readings = NDArray[Any]


@dataclass(frozen=True)
class Sides:
    """Return this in place of `(lhs, rhs)` to say more about an instance.

    error: an absolute numerical error, such as a solver's, that the comparison allows for.
    trivial: this instance could not have failed, so it counts for nothing.
    details: further numbers, stored if the instance is reported.
    """

    lhs: Any
    rhs: Any
    error: Any = 0.0
    trivial: bool = False
    details: Mapping[str, Any] = field(default_factory=dict)


class Comparison(NamedTuple):
    """One instance's sides; for arrays, the entry that comes closest to failing.

    excess: by how much the claim fails, negative where it has room.
    guide: the sides for an optimiser to follow, which skip entries that are simply equal.
    exact_sides: the sides as text, for a violation in which nothing was rounded.
    entry: the position of these sides in the flattened arrays.
    exact: they were compared without rounding.
    whole: both sides are integers, which may have wrapped or may count rounded results.
    """

    lhs: float
    rhs: float
    excess: float
    ratio: float | None
    violated: bool
    guide: tuple[float, float]
    trivial: bool = False
    details: Mapping[str, Any] | None = None
    exact_sides: tuple[str, str] | None = None
    entry: int = 0
    exact: bool = False
    whole: bool = False

    def reading(self) -> tuple[Any, ...]:
        flags = self.violated, self.trivial, True
        return self.lhs, self.rhs, self.excess, *self.guide, self.entry, *flags


class NotANumber(ArithmeticError):
    """A side is NaN."""


def unpack(returned: Any) -> Sides:
    if isinstance(returned, Sides):
        return returned
    if isinstance(returned, tuple | list) and len(returned) == 2:
        return Sides(*returned)
    raise TypeError(f"must return the two sides (lhs, rhs), got {reprlib.repr(returned)}")


def compare(
    returned: Any, tolerance: float, *, equal: bool = False, strict: bool = False
) -> Comparison:
    """Judge `lhs <= rhs`, or `lhs == rhs` if `equal`, allowing `tolerance` times their size.

    If `strict`, equal sides are a violation, though only where they are exact numbers.
    """
    sides = unpack(returned)
    left, right = np.asarray(sides.lhs), np.asarray(sides.rhs)
    lhs, rhs = np.broadcast_arrays(left, right)
    if lhs.shape not in (left.shape, right.shape):
        raise ValueError(f"the sides have shapes {left.shape} and {right.shape}")
    if lhs.size == 0 or not {lhs.dtype.kind, rhs.dtype.kind} <= set("fiubO"):
        raise TypeError("the sides must be real numbers, or non-empty arrays of them")
    if _is_exact(lhs) and _is_exact(rhs) and not np.any(sides.error):
        pairs = enumerate(zip(lhs.ravel().tolist(), rhs.ravel().tolist(), strict=True))
        with precision():
            results = [
                _exactly(*pair, tolerance, equal, strict)._replace(entry=k) for k, pair in pairs
            ]
        result = max(results, key=lambda each: (each.violated, each.excess))
    else:
        error = np.zeros(lhs.shape) + np.asarray(sides.error, float)
        rows = [_floats(each).reshape(1, -1) for each in (lhs, rhs, error)]
        if isinstance(sides.rhs, int) and not equal and np.isfinite(rows[0]).all():
            rows[1] = np.minimum(rows[1], 1e308)  # however huge, it is no infinity
        [reading] = compare_rows(*rows, tolerance=tolerance, equal=equal).tolist()
        lhs, rhs, excess, *guide, entry, violated, trivial, admitted = reading
        if not admitted:
            raise NotANumber("a side is NaN")
        ratio = lhs / rhs if 0 < rhs < np.inf and abs(lhs) < np.inf else None
        result = Comparison(lhs, rhs, excess, ratio, violated, tuple(guide), trivial, entry=entry)
    return result._replace(trivial=result.trivial or bool(sides.trivial), details=sides.details)


@np.errstate(all="ignore")
def compare_rows(lhs: Array, rhs: Array, error: Any, *, tolerance: float, equal: bool) -> Readings:
    """Compare sides of shape (instances, entries). An instance with a NaN is not admitted."""
    readings = np.zeros(len(lhs), READING)
    size = np.maximum(np.abs(lhs), np.abs(rhs))
    size[size == np.inf] = 0
    excess = np.where(lhs == rhs, 0.0, np.abs(lhs - rhs) if equal else lhs - rhs)
    scale = size.max(axis=1, keepdims=True) if equal else size
    beyond = excess - tolerance * scale - error
    readings["admitted"] = ~np.isnan(size + error).any(axis=1)
    readings["violated"] = violated = (beyond > 0).any(axis=1)
    shown: Any = (slice(None), 0)
    followed = shown
    if lhs.shape[1] > 1:
        rows = np.arange(len(lhs))
        relative = np.where(size > 0, excess / size, -np.inf)
        unequal = np.where(relative < -tolerance, relative, -np.inf)
        worst = np.where(beyond == beyond, beyond, -np.inf).argmax(axis=1)
        readings["entry"] = entry = np.where(violated | equal, worst, relative.argmax(axis=1))
        shown, followed = (rows, entry), (rows, np.where(violated, worst, unequal.argmax(axis=1)))
    readings["lhs"], readings["rhs"] = left, right = lhs[shown], rhs[shown]
    readings["excess"] = excess[shown]
    if equal:
        readings["guide_lhs"], readings["guide_rhs"] = scale[:, 0] + excess[shown], scale[:, 0]
    else:
        readings["guide_lhs"], readings["guide_rhs"] = lhs[followed], rhs[followed]
    endless = np.isinf(left) | np.isinf(right) | ~np.isfinite(beyond[shown])
    readings["trivial"] = endless & ~violated
    return readings


def _floats(side: Any) -> Array:
    """An integer or a fraction beyond the range of floats becomes infinite."""
    if side.dtype.kind != "O":
        return side.astype(float)
    return np.array([float(enclose(v) if isinstance(v, int | Fraction) else v) for v in side.flat])


def _is_exact(side: Any) -> bool:
    exact_types = (int, Fraction, fmpz, fmpq, arb)
    if side.dtype.kind == "O":
        return all(isinstance(entry, exact_types) for entry in side.flat)
    return side.dtype.kind in "iub"


def _exactly(lhs: Any, rhs: Any, tolerance: float, equal: bool, strict: bool) -> Comparison:
    left, right = enclose(lhs), enclose(rhs)
    if left.is_nan() or right.is_nan():
        raise NotANumber("a side is NaN")
    if isinstance(lhs, arb) or isinstance(rhs, arb):
        excess = left - right
        violated = excess > 0 or (equal and excess < 0)
        if excess.contains(0) and not excess.rad() <= tolerance * abs(left).max(abs(right)):
            raise ArithmeticError(f"{left} and {right} are too coarse; raise the precision")
    else:
        difference = _rational(lhs) - _rational(rhs)
        excess, violated = arb(difference), difference != 0 if equal else difference > 0
    violated = violated or (strict and excess >= 0)
    ratio = float(left / right) if right > 0 else None
    sides = float(left), float(right)
    margin = abs(float(excess)) if equal else float(excess)
    texts = (as_text(lhs), as_text(rhs)) if violated else None
    whole = isinstance(lhs, int) and isinstance(rhs, int)
    return Comparison(
        *sides, margin, ratio, violated, sides, exact_sides=texts, exact=True, whole=whole
    )


def as_text(side: Any) -> str:
    """Write a rational in full unless it is very long, and then as a ball round it."""
    if not isinstance(side, arb) and _rational(side).height_bits() <= 400:
        return str(_rational(side))
    return enclose(side).str(12)


def _rational(value: Any) -> fmpq:
    return fmpq(int(value.numerator), int(value.denominator))
