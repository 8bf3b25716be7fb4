"""Counts what a call of an author's function costs, so that none is made that would cost too much.

The unit of work is a call of a one-line function. Random numbers, lines of Python and memory add
to it. Counts come out the same in every run, as seconds would not.
"""

import math
import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

NUMBERS_A_CALL = 2000
DRAWS_A_CALL = 200
LINES_A_CALL = 20

MOST_RANDOM, MOST_FIXED = 600, 20_000
"""The most work past a declared range for one draw, and for a value that is computed once."""

_FIRST_STRIDE = math.log(2) / 8
_SECONDS_A_CALL = 1e-3
"""Some fifty times what counted work takes. Compiled loops are slower still, and escape a count."""


class Usage(NamedTuple):
    """numbers: random ones. entries: the peak of memory, in floats."""

    numbers: int
    lines: int
    entries: int

    def burden(self, batch: int = 0) -> float:
        """The work of one draw, apart from the call and its random numbers.

        Linear algebra takes about the power 3/2 of the memory that it needs.
        """
        entries = self.entries / max(batch, 1)
        lines = self.lines // LINES_A_CALL / (DRAWS_A_CALL if batch else 1)
        return lines + entries / NUMBERS_A_CALL + entries**1.5 / 5e5

    def work(self, batch: int = 0) -> float:
        call = 1 / DRAWS_A_CALL if batch else 1
        return call + self.numbers / max(batch, 1) / NUMBERS_A_CALL + self.burden(batch)

    def growth_since(self, earlier: "Usage") -> float:
        return max(math.log((b + 300) / (a + 300)) for a, b in zip(earlier, self, strict=True))


class _TooLong(BaseException):
    """An author's `except Exception` must not swallow this."""


def counting_generator(seed: Any) -> np.random.Generator:
    """A generator whose output `numbers_drawn` can count."""
    return np.random.Generator(np.random.SFC64(seed))


def numbers_drawn(rng: np.random.Generator) -> int:
    bits: Any = rng.bit_generator
    return int(bits.state["state"]["state"][3]) + bits.seed_seq.n_children_spawned


def metered(call: Callable[[np.random.Generator], Any]) -> Usage | None:
    """Return what the call costs, or None if it raises or runs on for too long."""
    for _ in range(3):  # the first may compile or import, and any may meet the garbage collector
        started = time.process_time()
        usage = _counted(call)
        if usage is None or time.process_time() - started < _SECONDS_A_CALL * (10 + usage.work()):
            return usage
    return None


def _counted(call: Callable[[np.random.Generator], Any]) -> Usage | None:
    rng, lines = counting_generator(0), 0
    drawn, most = numbers_drawn(rng), MOST_FIXED * LINES_A_CALL

    def count(frame: Any, event: str, argument: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > most:
            raise _TooLong
        return count

    tracer, was_tracing = sys.gettrace(), tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    held = tracemalloc.get_traced_memory()[0]
    try:
        with np.errstate(all="ignore"):
            sys.settrace(count)
            call(rng)
    except (Exception, SystemExit, _TooLong):
        return None
    finally:
        sys.settrace(tracer)
        peak = tracemalloc.get_traced_memory()[1] - held
        if not was_tracing:
            tracemalloc.stop()
    # Small objects come and go with Python's caches, so the first kilobytes are left out.
    entries = 2 ** round(math.log2(peak / 8)) if peak > 24_000 else 0
    return Usage(numbers_drawn(rng) - drawn, lines, entries)


def advance(
    usage_at: Callable[[float], Usage | None], length: float, batch: int = 0
) -> tuple[float, Usage] | None:
    """Return how far, up to `length`, a size's logarithm can move, and what a call costs there.

    The strides are so short that no call costs many times the one before it.
    """
    if (usage := usage_at(0.0)) is None:
        return None
    done, stride = 0.0, _FIRST_STRIDE
    while done < length and _is_affordable(usage, batch):
        target = min(done + stride, length)
        further = usage_at(target)
        if further is None or not _is_affordable(further, batch):
            break
        growth, done, usage = further.growth_since(usage), target, further
        if growth > 1.5:
            stride = max(stride / 2, _FIRST_STRIDE / 4)
        elif growth < 0.75 and 2 * stride < max(0.7, done / 2):
            stride *= 2
    return done, usage


def _is_affordable(usage: Usage, batch: int) -> bool:
    return usage.work(batch) <= (MOST_RANDOM if usage.numbers else MOST_FIXED)
