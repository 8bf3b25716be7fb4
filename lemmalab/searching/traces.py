"""Evaluates whole batches of instances at once, by the lemma's trace."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from lemmalab import tracing
from lemmalab.declaring.arrays import Array
from lemmalab.declaring.comparison import Readings, compare_rows
from lemmalab.declaring.domain import Layout
from lemmalab.declaring.stated import formula_of
from lemmalab.searching.lemma import Lemma

WORTH_TRACING = 600
"""A choice of sizes is traced once this many of its instances are asked for."""

NODE_LIMIT = 3_000

_PLAIN = ("dimension", "real", "log_real", "vector", "simplex", "sphere", "ball")


class Shortcuts:
    """A lemma's traces, one for each choice of sizes that the search spends time on."""

    def __init__(self, lemma: Lemma) -> None:
        self.lemma = lemma
        self._asked: Counter[tuple[int, ...]] = Counter()
        self._traces: dict[tuple[int, ...], tracing.Batch | None] = {}

    def read(self, layout: Layout, coordinates: Array) -> tuple[Readings, NDArray[np.intp]] | None:
        """Evaluate a batch by the trace, where that pays. Also list the rows that are not finite.

        Those need the function itself, which may raise there.
        """
        lemma, count = self.lemma, len(coordinates)
        batch = self._trace(layout, count)
        # One of the trace's operations takes about a twentieth as long as a call.
        if batch is None or lemma.is_exact or batch.cost * (1 + count / 300) > 20 * count:
            return None
        lhs, rhs, admitted, error, trivial = batch(layout.batch(coordinates))
        lemma.count(count)
        readings = compare_rows(lhs, rhs, error, tolerance=lemma.tolerance, equal=lemma.equal)
        readings["admitted"] &= admitted
        readings["trivial"] |= trivial
        return readings, np.flatnonzero(admitted & ~np.isfinite(lhs + rhs + error).all(axis=1))

    def is_cheap(self, layout: Layout) -> bool:
        """Say whether a further row in a batch costs next to nothing, as it does on vectors."""
        if not all(space.name in _PLAIN for _, space, _, _ in layout.parts):
            return False
        batch = self._traces.get(tuple(layout.chosen.values()))
        return batch is not None and batch.cost < 300 and not self.lemma.is_exact

    def _trace(self, layout: Layout, count: int) -> tracing.Batch | None:
        sizes, lemma = tuple(layout.chosen.values()), self.lemma
        self._asked[sizes] += count
        is_due = self._asked[sizes] >= WORTH_TRACING and lemma.budget >= 3 * WORTH_TRACING
        # A statement needs no trace, but only its function notes where it takes a named bound.
        is_due |= bool((formula := formula_of(lemma.check.function)) and not formula.noted)
        # One failure may be a matter of size, but two are a matter of the code.
        if sizes not in self._traces and is_due and list(self._traces.values()).count(None) < 2:
            self._traces[sizes] = None
            if layout.entries < NODE_LIMIT / 2 and not (lemma.is_exact or layout.solve):
                try:
                    whole = lemma.domain.layout(sizes)
                    batch = tracing.batched(lemma.check, whole, lemma.requires, NODE_LIMIT)
                except tracing.Untraceable:
                    return None
                self._traces[sizes] = batch
        return self._traces.get(sizes)
