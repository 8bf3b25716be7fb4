"""Where numba's kernels are kept. Importing one compiles it, so a solver does that on first use."""

from functools import cache

from numba import njit


@cache
def can_cache() -> bool:
    """Say whether numba has a folder to write to. Without one, each process compiles anew."""
    try:
        njit(cache=True)(lambda: None)  # looks for the folder, and compiles nothing
    except RuntimeError:
        return False
    return True
