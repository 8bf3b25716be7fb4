"""Draws the variables that are plain Hypothesis strategies, and shrinks them.

Hypothesis builds each value from bytes that depend on the seed alone. Its own generator is not
used, because what that draws depends on which modules are imported. The price is that a strategy is
never known to be exhausted.
"""

import copy
import pickle
import unittest
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.domain import Domain, Point
from lemmalab.searching.draws import random_point

WIDTHS = (0, 1, 1, 2, 4, 9, 9, 16)
"""Of the words in a buffer, in bytes. 0 mixes them, and 1 gives plain random bytes."""

SEEDS, LENGTH = 8, 4096


class Drawn(list[Any]):
    """Stands in for the object of `st.data()`, and lists what the lemma drew from it.

    While Hypothesis runs, it passes new draws on. Each copy gives the listed ones again.
    """

    def __init__(self, source: Any, values: Iterable[Any] = ()) -> None:
        super().__init__(values)
        self.source, self.original, self.position = source, self, 0

    def __deepcopy__(self, memo: Any) -> "Drawn":
        replay = Drawn(None, self.original)
        replay.original = self.original
        return replay

    def draw(self, strategy: Any, label: Any = None) -> Any:
        from hypothesis import reject

        log = self.original
        if self.position == len(log):
            log.append(log.source.draw(strategy) if log.source else reject())
        self.position += 1
        return copy.deepcopy(log[self.position - 1])


class Judged(NamedTuple):
    """height: how near the instance is to failing. trivial: it could not have failed."""

    height: float
    fails: bool
    trivial: bool


class Run(NamedTuple):
    """attempts: the draws begun. informative: those that met the preconditions and could fail.
    interactive: the lemma draws from `st.data()`, so its draws may depend on its other inputs.
    """

    attempts: int
    informative: int
    interactive: bool


class _Fails(Exception):
    """Tells Hypothesis to keep this draw, and later to shrink it."""


class _Stop(BaseException):
    """Leaves Hypothesis at once. It would shrink and replay an ordinary exception."""


def draw_and_shrink(
    domain: Domain, judge: Callable[[Point], Judged | None], count: int, rng: np.random.Generator
) -> Run:
    """Judge up to `count` different draws, and shrink the first that fails with as many again.

    judge: returns None where a precondition fails.

    Hypothesis's own generator mixes in the literals of whichever modules are imported, so a result
    would depend on what ran before. Its entry for fuzzers makes a value from given bytes alone.
    """
    import hypothesis
    from hypothesis import database, errors
    from hypothesis import strategies as st

    known: dict[Any, Judged | None] = {}
    raised: list[Exception] = []
    last: Judged | None = None
    interactive, limit = False, count

    @st.composite
    def points(draw: Any) -> Point:
        nonlocal interactive
        draw(st.random_module())  # or a strategy that calls np.random would give one value for ever
        stream = draw(st.integers(0, 2**32 - 1))
        fixed = {name: draw(strategy) for name, strategy in domain.strategies.items()}
        for name, value in fixed.items():
            if isinstance(value, st.DataObject):
                fixed[name], interactive = Drawn(value), True
        return random_point(domain, [fixed], np.random.default_rng(stream), uniform=stream % 2 == 0)

    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        database=database.InMemoryExampleDatabase(),
        deadline=None,
        phases=[hypothesis.Phase.reuse, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
    )
    @hypothesis.given(points())
    def holds(point: Point) -> None:
        nonlocal last
        key = len(known) if interactive or domain.spaces else _identity(point.fixed, len(known))
        if len(known) >= limit:
            raise _Stop
        try:
            if key not in known:
                known[key] = judge(point)
        except Exception as error:
            raised.append(error)
            raise _Stop from None
        finally:
            for value in point.fixed.values():
                if isinstance(value, Drawn):
                    value.source = None
        if (last := known[key] or hypothesis.reject()).fails:
            raise _Fails

    attempts = informative = 0
    best = -np.inf, b""
    with suppress(_Stop):
        try:
            while attempts < min(4 * count, 200 + 30 * len(known)):
                attempts, last = attempts + 1, None
                buffer = _changed(best[1], rng) if attempts % 2 == 0 else _buffer(rng)
                used = holds.hypothesis.fuzz_one_input(buffer)  # type: ignore[attr-defined]
                if last and used:
                    informative += not last.trivial
                    best = (last.height, used) if last.height >= best[0] else best
        except _Fails:
            # The violation is confirmed and kept. A strategy that cannot give it again only
            # keeps it from being made simpler.
            limit = len(known) + count
            with suppress(_Fails, errors.Flaky, unittest.SkipTest):
                holds()
    if raised:
        raise raised[0]
    return Run(attempts, informative, interactive)


def _identity(values: Any, otherwise: int) -> Any:
    try:
        return pickle.dumps(values)
    except (pickle.PicklingError, AttributeError, TypeError):
        return otherwise


def _buffer(rng: np.random.Generator) -> bytes:
    """Random bytes, or words near the least, the greatest and the middle value of their width.

    Uniform bytes alone would never give the end of a range, or a small integer.
    """
    width, gap = WIDTHS[rng.integers(len(WIDTHS))], rng.random() < 0.3
    words = []
    for own, kind, last in rng.integers(
        (len(WIDTHS), 6, 256), size=(24 * (width != 1), 3)
    ).tolist():
        size, last = width or WIDTHS[own] or 1, last >> int(rng.integers(9))
        middle = 1 << (8 * size - 1)
        value = (last, last, 2 * middle - 1 - last, middle + last, middle - 1 - last, None)[kind]
        word = rng.bytes(size) if value is None else (value % (2 * middle)).to_bytes(size)
        words.append(b"\xc0" * gap + word)
    return rng.bytes(SEEDS) + b"".join(words) + rng.bytes(LENGTH)


def _changed(buffer: bytes, rng: np.random.Generator) -> bytes:
    """Change a few bytes of the draw that came nearest to failing."""
    changed = np.frombuffer(buffer + rng.bytes(LENGTH), np.uint8).copy()
    count = rng.integers(1, 4)
    start = SEEDS if len(buffer) > SEEDS and rng.random() < 0.8 else 0
    changed[rng.integers(start, len(buffer) + 1, size=count)] = rng.integers(256, size=count)
    return changed.tobytes()
