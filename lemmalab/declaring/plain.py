"""Turns evidence into values that strict JSON can hold."""

import json
import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpz

_LONGEST = 10_000  # bits; Python refuses to print or parse an integer of over 4,300 digits


def plain(value: Any, digits: int | None = None) -> Any:
    """Return `value` as lists, dicts, strings and finite numbers.

    NaN and the infinities become "NaN", "Infinity" and "-Infinity", which `float` reads back.
    """
    if isinstance(value, np.ndarray | np.generic):
        value = value.astype(float) if value.dtype.kind == "f" else value
        value = value.tolist()
    if isinstance(value, int) and value.bit_length() > _LONGEST:
        return str(fmpz(value))
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        if not math.isfinite(value):
            return json.dumps(value)
        return value if digits is None else float(f"{value:.{digits}g}")
    if isinstance(value, Mapping):
        return {str(key): plain(entry, digits) for key, entry in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(entry, digits) for entry in value]
    if isinstance(value, Fraction):
        return str(fmpq(value.numerator, value.denominator))
    # A function's own text holds its address, which differs from run to run.
    return getattr(value, "__name__", None) or str(value)
