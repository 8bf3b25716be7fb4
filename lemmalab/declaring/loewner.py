"""The Loewner order, as two sides that a lemma can return."""

from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lemmalab.declaring.comparison import Sides
from lemmalab.statements.terms import Term, apply, of_matrix


def loewner(a: ArrayLike, b: ArrayLike, *, tolerance: float = 1e-7) -> Sides:
    """Claim that `b - a` is positive semidefinite. A number stands for that multiple of I.

    The right side is the larger of the two spectral norms, and the left side is that plus the
    largest eigenvalue of `a - b`. A matrix that is not Hermitian is read as its quadratic form.

    `tolerance`, times that norm, is put down to rounding. The default covers the square root of
    a singular matrix, which keeps only half of its digits.
    """
    if not 0 <= tolerance < 1:
        raise ValueError(f"loewner: tolerance must be in [0, 1), got {tolerance!r}")
    left, right = _hermitian_parts(np.asarray(a), np.asarray(b))
    if not (np.isfinite(left).all() and np.isfinite(right).all()):
        return Sides(np.nan, np.nan)
    spectra = np.linalg.eigvalsh([left, right, left - right])
    norm, excess = float(np.abs(spectra[:2]).max()), float(spectra[2, -1])
    details = {"least eigenvalue of b - a": -excess}
    return Sides(norm + excess, norm, error=tolerance * norm, details=details)


def in_order(a: Term, b: Term) -> tuple[Term, Term, Term]:
    """Return as terms the two sides that `loewner` gives by default, and their allowed error."""
    ends = (
        end for side in (a, b) for end in (of_matrix("eigmax", side), -of_matrix("eigmin", side))
    )
    norm = reduce(partial(apply, "max"), ends)
    return norm + of_matrix("eigmax", a - b), norm, norm / 10**7


def _hermitian_parts(a: Any, b: Any) -> list[Any]:
    shapes = {side.shape for side in (a, b) if side.ndim} or {(1, 1)}
    shape = shapes.pop()
    if shapes or len(shape) != 2 or not shape[0] == shape[1] > 0:
        raise ValueError(
            f"loewner compares square matrices of one size, got shapes {a.shape} and {b.shape}"
        )
    sides = [side if side.ndim else side * np.eye(shape[0]) for side in (a, b)]
    sides = [side.astype(complex if np.iscomplexobj(side) else float) for side in sides]
    return [side / 2 + side.conj().T / 2 for side in sides]
