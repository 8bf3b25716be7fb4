"""Steps that no prover knows, in floats and in balls: spectra, large systems, special functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpz_mat

from lemmalab.evaluating.floats import or_nan, special

SPECTRAL_BITS = 160
LARGEST_ORDER = 16


@dataclass(frozen=True)
class Routine:
    """The function of an opaque term. It takes the entries of an array, and gives a vector.

    name: one of `MATRICES`, or for a vector of arguments "near", a narrow type of float, or a
    function of `scipy.special`. near(x, share) is any number within that share of x.
    """

    name: str
    shape: tuple[int, ...]

    def __call__(self, *entries: Any) -> Any:
        if self.name not in MATRICES:
            function = _OWN.get(self.name) or (lambda *given: special(self.name, *given))
            return function(*entries)[..., None]
        rows = np.stack(np.broadcast_arrays(*entries), -1)
        found = or_nan(MATRICES[self.name][0], rows.reshape(rows.shape[:-1] + self.shape))
        return np.reshape(found, (*rows.shape[:-1], -1))

    @property
    def has_balls(self) -> bool:
        return self.name in MATRICES or self.name in _OF_NUMBERS

    def balls(self, *entries: arb) -> list[arb]:
        if not (self.has_balls and all(map(arb.is_finite, entries))):
            return []
        if self.name in MATRICES:
            return MATRICES[self.name][1](np.array(entries, object).reshape(self.shape))
        function, positive = _OF_NUMBERS[self.name]
        return [function(*entries)] if all(each > 0 for each in entries[:positive]) else []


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


def _singular_values(matrix: Any) -> list[arb]:
    squares = _spectrum(matrix @ matrix.T if len(matrix) < len(matrix.T) else matrix.T @ matrix)
    return [each.nonnegative_part().sqrt() for each in reversed(squares)]


def _solution(both: Any) -> list[arb]:
    left, right = (arb_mat(part.tolist()) for part in np.split(both, [len(both)], -1))
    return left.solve(right, nonstop=True).entries()


MATRICES: dict[str, tuple[Callable[..., Any], Callable[..., list[arb]]]] = {
    "eigenvalues": (np.linalg.eigvalsh, _spectrum),
    "singular values": (np.linalg.svdvals, _singular_values),
    "determinant": (np.linalg.det, lambda matrix: [arb_mat(matrix.tolist()).det()]),
    "linear system": (
        lambda both: np.linalg.solve(*np.split(both, both.shape[-2:-1], -1)),
        _solution,
    ),
}
"""Each in floats, and in balls. A linear system is its matrix, with the right sides beside it."""


def _narrowed(kind: Any) -> Callable[[arb], arb]:
    """Rounding keeps the order, so the ends of a ball give those of the result."""

    def cast(x: arb) -> arb:
        with np.errstate(over="ignore"):
            low, high = (arb(float(kind(float(end)))) for end in (x.lower(), x.upper()))
        return low.union(high)

    return cast


_OWN: dict[str, Callable[..., Any]] = {
    "near": lambda x, share: x,
    **{name: lambda x, name=name: x.astype(name).astype(float) for name in ("float32", "float16")},
}
_HALF = fmpq(1, 2)
_OF_NUMBERS: dict[str, tuple[Callable[..., arb], int]] = {
    "near": (lambda x, share: x * arb(1, share), 0),
    "float32": (_narrowed(np.float32), 0),
    "float16": (_narrowed(np.float16), 0),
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
"""Each with how many of its first arguments must be positive: SciPy and Arb differ elsewhere."""
