"""Balls round the steps that no prover knows: spectra, linear systems and special functions.

Each takes the shape of its argument and the entries, and returns a list of balls.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpz_mat

SPECTRAL_BITS = 160
LARGEST_ORDER = 16


def _matrix(shape: tuple[int, ...], balls: Sequence[arb]) -> Any:
    return np.array(balls, object).reshape(shape)


def _spectrum(matrix: Any) -> list[arb]:
    """Enclose the eigenvalues of the symmetric matrix with this lower triangle, ascending.

    They are the roots of a nearby matrix's exact polynomial. By Weyl's inequality, none moves by
    more than the distance to that matrix.
    """
    size, bits = len(matrix), min(ctx.prec, SPECTRAL_BITS)
    if size > LARGEST_ORDER:
        return [arb.nan()] * size
    entries = [matrix[max(i, j), min(i, j)] for i in range(size) for j in range(size)]
    largest = max(each.abs_upper() for each in entries)
    if largest.is_zero():
        return [arb(0)] * size
    unit = arb(2) ** (int((largest.log() / arb(2).log()).mid().floor().fmpz()) - bits)
    whole = [(each.mid() / unit).mid().floor().mid().fmpz() for each in entries]
    distance = sum((each - unit * k).abs_upper() for each, k in zip(entries, whole, strict=True))
    with ctx.workprec(bits):
        found: Any = fmpz_mat(size, size, whole).charpoly().complex_roots()
    roots = sorted((root.real for root, count in found for _ in range(count)), key=arb.mid)
    return [root * unit + arb(0, distance) for root in roots]


def _singular_values(shape: tuple[int, ...], balls: Sequence[arb]) -> list[arb]:
    matrix = _matrix(shape, balls)
    squares = _spectrum(matrix @ matrix.T if shape[0] < shape[1] else matrix.T @ matrix)
    return [each.nonnegative_part().sqrt() for each in reversed(squares)]


def _solution(shape: tuple[int, ...], balls: Sequence[arb]) -> list[arb]:
    both, size = _matrix(shape, balls), shape[0]
    left, right = arb_mat(both[:, :size].tolist()), arb_mat(both[:, size:].tolist())
    return left.solve(right, nonstop=True).entries()


def _special(function: Callable[..., arb], arity: int, shape: Any, balls: Sequence[arb]) -> Any:
    """The first `arity` arguments must be positive, as SciPy has other conventions elsewhere."""
    return [function(*balls) if all(each > 0 for each in balls[:arity]) else arb.nan()]


_HALF = fmpq(1, 2)
_SPECIAL: dict[str, tuple[Callable[..., arb], int]] = {
    "beta": (lambda a, b: a.gamma() * b.gamma() / (a + b).gamma(), 2),
    "betaln": (lambda a, b: a.lgamma() + b.lgamma() - (a + b).lgamma(), 2),
    "betainc": (lambda a, b, x: x.beta_lower(a, b, regularized=1), 2),
    "binom": (lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(), 0),
    "gammainc": (lambda a, x: x.gamma_lower(a, regularized=1), 1),
    "gammaincc": (lambda a, x: x.gamma_upper(a, regularized=1), 1),
    "chdtr": (lambda k, x: (x * _HALF).gamma_lower(k * _HALF, regularized=1), 1),
    "chdtrc": (lambda k, x: (x * _HALF).gamma_upper(k * _HALF, regularized=1), 1),
    "ndtri": (lambda p: -arb(2).sqrt() * (2 * p).erfcinv(), 1),
    "erfinv": (arb.erfinv, 0),
    "erfcinv": (arb.erfcinv, 1),
    "exp1": (lambda x: x.expint(1), 1),
    "expi": (arb.ei, 0),
    "i0": (lambda x: x.bessel_i(0), 0),
    "i1": (lambda x: x.bessel_i(1), 0),
    "j0": (lambda x: x.bessel_j(0), 0),
    "j1": (lambda x: x.bessel_j(1), 0),
    "iv": (lambda order, x: x.bessel_i(order), 0),
    "jv": (lambda order, x: x.bessel_j(order), 0),
    "kv": (lambda order, x: x.bessel_k(order), 0),
}

ENCLOSED: dict[str, Callable[..., list[arb]]] = {
    "eigenvalues": lambda shape, balls: _spectrum(_matrix(shape, balls)),
    "singular values": _singular_values,
    "linear system": _solution,
    "determinant": lambda shape, balls: [arb_mat(_matrix(shape, balls).tolist()).det()],
    **{name: partial(_special, *entry) for name, entry in _SPECIAL.items()},
}
