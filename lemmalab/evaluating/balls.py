"""Ball arithmetic: its precision, and a ball round a number."""

import math
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq, fmpz

BITS = 256


def precision(bits: int = BITS) -> AbstractContextManager[None]:
    """Return a context in which `flint.arb` works with `bits` of precision."""
    return ctx.workprec(bits)


def enclose(value: Any) -> arb:
    """Return a ball round `value`. A float such as 0.1 or sqrt(2) stands for a number near it."""
    if isinstance(value, float | np.floating):
        is_short = (math.frexp(value)[0] * 2**20).is_integer()
        return arb(float(value), 0 if is_short or math.isinf(value) else 4 * math.ulp(value))
    if isinstance(value, int | np.integer | Fraction):
        return arb(fmpq(int(value.numerator), int(value.denominator)))
    if isinstance(value, arb | fmpq | fmpz):
        return arb(value)
    raise TypeError(f"no ball for {type(value).__name__}")
