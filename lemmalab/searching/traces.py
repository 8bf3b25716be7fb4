"""What the search takes from a lemma's trace: whole batches at once, and exact confirmation."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.comparison import Comparison, Readings, compare_rows
from lemmalab.declaring.domain import Layout, Point
from lemmalab.searching.lemma import Lemma, Trial

if TYPE_CHECKING:
    from lemmalab.tracing import Batch

WORTH_TRACING = 600
"""A choice of sizes is traced once this many of its instances are asked for."""

NODE_LIMIT = 3_000

_PLAIN = ("dimension", "real", "log_real", "vector", "simplex", "sphere", "ball")


class Shortcuts:
    """A lemma's traces, one for each choice of sizes that the search spends time on."""

    def __init__(self, lemma: Lemma) -> None:
        self.lemma = lemma
        self._asked: Counter[tuple[int, ...]] = Counter()
        self._traces: dict[tuple[int, ...], Batch | None] = {}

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

    def _trace(self, layout: Layout, count: int) -> "Batch | None":
        sizes, lemma = tuple(layout.chosen.values()), self.lemma
        self._asked[sizes] += count
        is_due = self._asked[sizes] >= WORTH_TRACING and lemma.budget >= 3 * WORTH_TRACING
        # One failure may be a matter of size, but two are a matter of the code.
        if sizes not in self._traces and is_due and list(self._traces.values()).count(None) < 2:
            from lemmalab import tracing

            self._traces[sizes] = None
            if layout.entries < NODE_LIMIT / 2 and not lemma.is_exact:
                try:
                    whole = lemma.domain.layout(sizes)
                    batch = tracing.batched(lemma.check, whole, lemma.requires, NODE_LIMIT)
                except tracing.Untraceable:
                    return None
                self._traces[sizes] = batch
        return self._traces.get(sizes)


def holds_exactly(lemma: Lemma, point: Point) -> bool:
    """Say whether exact arithmetic finds the lemma defined and true at an instance."""
    from lemmalab import tracing

    try:
        return tracing.settle(lemma.check, point.inputs(), lemma.requires).verdict == "holds"
    except tracing.Untraceable:
        return False


class Settled(NamedTuple):
    """What exact arithmetic makes of an apparent violation: its sides, or None if it is unreal."""

    violation: Comparison | None


def settle_exactly(lemma: Lemma, trial: Trial) -> Settled | None:
    """Decide an instance with no step in floats, or return None if that cannot be done."""
    from lemmalab import tracing

    point, result = trial
    if (sizes := tuple(point.layout.chosen.values())) in lemma.too_long:
        return None
    try:
        verdict, lhs, rhs, texts, entry, excess = tracing.settle(
            lemma.check, point.inputs(), lemma.requires
        )
    except tracing.Untraceable as error:
        if "more than" in str(error) and not point.fixed and point.layout.continuous.all():
            lemma.too_long.add(sizes)
        return None
    if verdict == "undecided":
        return None
    size = max(abs(lhs), abs(rhs))
    allowed = 0 if result.whole or size == np.inf else lemma.tolerance * size
    if verdict != "violated" or excess < allowed:
        return Settled(None)
    ratio = lhs / rhs if 0 < rhs < np.inf else None
    exact = {"lhs": lhs, "rhs": rhs, "excess": excess, "ratio": ratio, "entry": entry}
    return Settled(result._replace(**exact, exact_sides=texts))  # type: ignore[arg-type]
