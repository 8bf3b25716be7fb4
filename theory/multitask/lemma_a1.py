"""Lemma A.1: the chi-square tail, against exact values in ball arithmetic."""

import math
from typing import Any

import numpy as np
import sympy
from flint import arb

from lemmalab import Claim, check, inequality, precision, spaces
from theory.arrays import Array
from theory.multitask.formulas import ALGEBRA, T

x = sympy.Symbol("x", positive=True)
_SMALLER = sympy.Min(x, x**2 / T)

CLAIM = Claim(
    id="multitask/lemmaA1",
    title="Lemma A.1: a tail bound for the chi-square distribution",
    statement=r"""For $x > 0$,
$$-\log\Pr(\chi^2_T > T + x) \ge \bound{exponent}.$$
The formula is reconstructed. The checks compare exponents, so a ratio of 0.8 means that the bound
has 80% of the exact $-\log\Pr$.""",
    assumptions=(r"$T \ge 1$ degrees of freedom",),
    bounds={"exponent": _SMALLER / 8},
    lower_bounds=("exponent",),
    sharper={"exponent": sympy.log(2) + (1 - sympy.log(2)) / 2 * _SMALLER},
    assumed=("The comparison with a normal tail, which the paper cites (`normal-comparison`).",),
)

DEGREES = spaces.choice(1, 2, 3, 5, 10, 30, 100, 300, 1000, 3000, 10_000)
# Every pair is tried. The grid of x/T includes 1, where the bound is tightest.
TAILS: dict[str, Any] = {
    "T": DEGREES,
    "excess": spaces.choice(*(10 ** (k / 6) for k in range(-18, 19)), 1e6, 1e12),
}


def log_tail(T: int, threshold: float) -> float:
    """log Pr(chi2_T > threshold), correct to double precision however small the tail."""
    for bits in (96, 384, 1536, 6144, 24576):
        with precision(bits):
            value = (arb(threshold) / 2).gamma_upper(arb(T) / 2, regularized=1).log()
        if value.is_finite() and float(value.rad()) <= 1e-16 * max(abs(float(value)), 1):
            return float(value)
    raise ArithmeticError(f"the chi-square tail at T = {T}, threshold = {threshold} is unresolved")


def normal_point(T: int, x: float) -> float:
    """z(x), at which the proof compares the tail with a normal one."""
    return math.sqrt(x - T * math.log1p(x / T))


@check(claim=CLAIM, role="reconstructed", covers="case")
@inequality(**TAILS)
def tail(T: int, excess: float) -> tuple[float, float]:
    """The bound against the exact tail, for $T$ up to 10,000 and $x/T$ from 0.001 to $10^{12}$."""
    return CLAIM.bound("exponent", x=excess * T, T=T), -log_tail(T, T + excess * T)


@check(claim=CLAIM, role="step", covers="case")
@inequality(**TAILS)
def normal_comparison(T: int, excess: float) -> tuple[float, float]:
    r"""The tail is at most a standard normal's at $z = \sqrt{x - T\log(1 + x/T)}$."""
    normal = log_tail(1, normal_point(T, excess * T) ** 2) - math.log(2)
    return -normal, -log_tail(T, T + excess * T)


# w = x/T, on either side of the point where the minimum changes sides.
BOTH_SIDES = inequality(small=spaces.real(0, 1), large=spaces.real(1, math.inf))


def _scalar_sides(constant: float, small: float, large: float) -> tuple[Array, Array]:
    w = np.array([small, large])
    return constant * np.array([small**2, large]), (w - np.log1p(w)) / 2


@check(claim=CLAIM, role="step", effort=ALGEBRA)
@BOTH_SIDES
def scalar_inequality(small: float, large: float) -> tuple[Array, Array]:
    r"""The end of the proof: $z^2/2$ is at least the lemma's exponent. Over $T$, both depend on
    $w = x/T$ alone: $\min(w, w^2)/8 \le (w - \log(1 + w))/2$, below and above $w = 1$."""
    return _scalar_sides(CLAIM.as_written("exponent", x=1, T=1), small, large)


@check(
    claim=CLAIM,
    role="sharper",
    covers="case",
    finding="loose",
    summary="As we reconstruct it, the constant 1/8 can be (1 − log 2)/2 ≈ 0.153, which is the "
    "best possible, and the bound can be halved.",
    repair=r"Use $\Pr(N > z) \le e^{-z^2/2}/2$, and bound $w - \log(1 + w)$ by its value at 1.",
    argument=r"""The normal tail at $z$ is at most $e^{-z^2/2}/2$, and $z^2 = T(w - \log(1 + w))$
    at $w = x/T$. The function $w - \log(1 + w)$ decreases when divided by $w^2$ and increases when
    divided by $w$, so it is at least $(1 - \log 2)\min(w, w^2)$. At $w = 1$, Cramér's theorem rules
    out any larger constant.""",
)
@inequality(**TAILS)
def best_constant(T: int, excess: float) -> tuple[float, float]:
    r"""The tail is at most $\exp(-c\min(x, x^2/T))/2$ with $c = (1 - \log 2)/2$. This is
    approached at $x = T$."""
    return CLAIM.sharper_bound("exponent", x=excess * T, T=T), -log_tail(T, T + excess * T)


@check(claim=CLAIM, role="sharper", effort=ALGEBRA)
@BOTH_SIDES
def sharp_scalar_inequality(small: float, large: float) -> tuple[Array, Array]:
    r"""The scalar inequality behind our constant, below and above $w = 1$, where it is tight:
    $(1 - \log 2)\min(w, w^2) \le w - \log(1 + w)$."""
    return _scalar_sides((1 - np.log(2)) / 2, small, large)


@check(claim=CLAIM, role="control")
@inequality(T=DEGREES)
def one_fifth(T: int) -> tuple[float, float]:
    """The lemma with the constant 1/5 for 1/8, at $x = T$."""
    return 8 / 5 * CLAIM.bound("exponent", x=T, T=T), -log_tail(T, 2 * T)
