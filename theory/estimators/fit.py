"""What every solver returns, and the options that they share."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import Array, as_array

TOLERANCE = 1e-10
MAX_ITERATIONS = 100_000
# The optimality conditions are met only up to rounding, which grows with the coefficients. A fit
# that rounding leaves with a larger relative gap than this has not converged.
ROUNDING_GAP = 1e-8


@dataclass(frozen=True, eq=False, slots=True)
class Fit:
    """A solution with its certificate.

    The objective at `coef` exceeds its minimum by at most `gap`, up to rounding. A fit of several
    problems, such as a path, has the largest of their gaps, and has converged if all have.
    """

    coef: Array
    gap: float
    converged: bool

    def solution(self) -> Array:
        """Return `coef`, or raise `RuntimeError` if the solver did not converge."""
        if not self.converged:
            raise RuntimeError(
                f"the solver did not converge (duality gap {self.gap:.3g}): max_iterations is too "
                "small, or the columns are too nearly collinear for so small a penalty"
            )
        return self.coef


def stack(fits: list[Fit]) -> Fit:
    """Join the fits of several problems along a new first axis."""
    return Fit(
        np.array([fit.coef for fit in fits]),
        float(np.max([fit.gap for fit in fits])),
        all(fit.converged for fit in fits),
    )


def as_non_negative(name: str, value: Any) -> float:
    """Return `value` as a finite float that is at least zero."""
    number = value if isinstance(value, float) else float(as_array(name, value, 0))
    if not 0 <= number < math.inf:
        raise ValueError(f"{name} must be finite and non-negative, got {value}")
    return float(number)


def as_penalties(name: str, value: ArrayLike, count: int, each: str) -> Array:
    """Return `count` penalties, given one for all or one for each."""
    if not np.iterable(value):
        return np.full(count, as_non_negative(name, value))
    penalties = as_array(name, value, 1)
    if len(penalties) != count:
        raise ValueError(f"{name} must be one number, or one per {each} ({count})")
    as_non_negative(name, penalties.min())
    return penalties


def as_limits(tolerance: float, max_iterations: int) -> tuple[float, int]:
    """Return the two stopping options, checked."""
    if tolerance is TOLERANCE and max_iterations is MAX_ITERATIONS:
        return tolerance, max_iterations
    if not isinstance(max_iterations, (int, Integral)) or not 0 <= max_iterations < 2**63:
        raise ValueError(f"max_iterations must be a non-negative integer, got {max_iterations}")
    return as_non_negative("tolerance", tolerance), int(max_iterations)


def explain_overflow(**arguments: Array) -> ValueError:
    """Return the error for a product that was not finite, naming the argument at fault."""
    for name, array in arguments.items():
        if not np.isfinite(array).all():
            return ValueError(f"{name} contains NaN or infinity")
    return ValueError(f"products of {' and '.join(arguments)} overflow: rescale them")
