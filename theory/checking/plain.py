"""Turns evidence into values that strict JSON can hold."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np


def plain(value: Any, digits: int | None = None) -> Any:
    """Return `value` as lists, dicts, strings and finite numbers; NaN and infinity become None."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.astype(float) if value.dtype.kind == "f" else value
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return value if digits is None else float(f"{value:.{digits}g}")
    if isinstance(value, Mapping):
        return {str(key): plain(entry, digits) for key, entry in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(entry, digits) for entry in value]
    if isinstance(value, Fraction):
        return str(value)
    # A function's own text holds its address, which differs from run to run.
    return getattr(value, "__name__", None) or str(value)
