"""Tries a few regular instances at sizes too large to search, where a wrong rate shows."""

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.domain import Layout, Point
from lemmalab.declaring.failures import CheckFailure
from lemmalab.declaring.stated import FURTHEST_SIZES
from lemmalab.searching.lemma import Trial
from lemmalab.searching.scrutiny import landmarks
from lemmalab.searching.shrinking import round_off
from lemmalab.searching.trials import Trials


def fails_when_enlarged(near: Trials, far: Trials) -> bool:
    """Look in `far`, whose sizes go further, with the tightest instance of `near` as a pattern.

    All sizes grow together, and then each by itself.
    """
    pattern = max(near.notable, key=lambda each: each.relative).point
    count = len(far.lemma.domain.dimensions)
    if pattern.is_pinned or len(pattern.layout.chosen) != count:
        return False
    for growing in dict.fromkeys([tuple(range(count)), *((k,) for k in range(count))]):
        violation = partial(_violation, far, pattern, growing)
        passing, most = min(_ends(near), default=1), max(_ends(far), default=1)
        while passing < most:
            size = min(4 * passing, most)
            if found := violation(size):
                found = _first(violation, range(passing, size)) or found
                far.confirmed = [far.referee.settle(round_off(far, found, 0)) or found]
                far.instances += near.instances
                return True
            passing = size
    return False


def _first(violation: Callable[[int], Trial | None], sizes: range) -> Trial | None:
    return violation(sizes.start + bisect(sizes, False, key=lambda size: bool(violation(size))))


def _ends(trials: Trials) -> list[int]:
    """The largest value of each size, and of each count that may be zero."""
    spaces = trials.lemma.domain.spaces.values()
    highs = [each.arguments["high"] for each in spaces if each.name in ("dimension", "integer")]
    return [high for high in highs if 1 <= high <= FURTHEST_SIZES[0]]


def _violation(far: Trials, pattern: Point, growing: tuple[int, ...], size: int) -> Trial | None:
    domain, own = far.lemma.domain, pattern.layout.chosen.values()
    pairs = enumerate(zip(domain.dimensions, own, strict=True))
    layout = domain.layout(
        tuple(min(max(size, d.low), d.high) if k in growing else n for k, (d, n) in pairs)
    )
    repeated = np.zeros(len(layout.low))
    for (_, _, old, _), (_, _, new, _) in zip(pattern.layout.parts, layout.parts, strict=True):
        repeated[new] = np.resize(pattern.coordinates[old], new.stop - new.start)
    far.confirmed, far.suspects = [], []
    for group in [*landmarks(layout), repeated], list(_spiked(layout, repeated)):
        if group and not far.confirmed:
            rows = np.where(layout.continuous, group, np.minimum(group, size))
            with suppress(CheckFailure):  # such as an overflow
                far.record(layout, rows.clip(layout.low, layout.high), {})
                far.review(2)
    # Long sums lose digits, and that noise can be measured only by moving a real number.
    sure = [each for each in far.confirmed if each.result.exact_sides or layout.continuous.any()]
    return sure[0] if sure else None


def _spiked(layout: Layout, pattern: Array) -> Iterator[Array]:
    """In each array, the first entry weighs as much as all the others, in the 2-norm or the 1-norm.

    Bounds between norms are often tight there, and not where the entries are all alike.
    """
    arrays = [p for _, space, p, _ in layout.parts if p.stop - p.start > 1 and not space.discrete]
    for height, power in product((0.5, 2.0), (0.5, 1.0)) if arrays else ():
        row = pattern.copy()
        for part in arrays:
            row[part] = height / (part.stop - part.start - 1) ** power
            row[part.start] = height
        yield row
