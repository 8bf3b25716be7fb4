"""Joins an author's function to the methods for rare events."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmalab.declaring.figures import Plot, Series
from lemmalab.sampling.intervals import binomial_interval
from lemmalab.sampling.rare import chances
from lemmalab.sampling.rare.chances import Chance
from lemmalab.sampling.rare.margins import Scorer
from lemmalab.sampling.rare.tapes import NoBatchAxis
from lemmalab.sampling.rare.trials import Trial, Unreachable, event_trial


@dataclass(frozen=True)
class RareEvent:
    """`call(version, rng, size)` gives the event, by way of a version of `function`.

    The function has run without fault on ordinary draws, so a fault here is the steering's.
    """

    function: Callable[..., Any]
    scorer: Scorer
    call: Callable[[Callable[..., Any], Any, int | None], Any]
    takes_size: bool
    rng: np.random.Generator

    def rough(self, least: float) -> tuple[float, bool, float]:
        """Return what `chances.rough` does, and the work that it took."""
        try:
            trial = self._trial()
            return *chances.rough(trial, self.scorer, least), trial.work
        except (Exception, NoBatchAxis):
            return 1.0, False, 1000.0

    def measure(self, bound: float, level: float, most: int) -> tuple[Chance, int]:
        """Return the chance and the number of trials, or raise `Unreachable`."""
        try:
            trial = self._trial()
            written = Trial(
                lambda rng, size: self.call(self.function, rng, size),
                lambda event, rows: np.asarray(event, bool),
                self.takes_size,
                self.rng,
            )

            most *= 8 if trial.is_batched and trial.dimension < 200 else 1
            chance = chances.measure(trial, self.scorer, written, bound, level, most)
            self._require_agreement(chance)
            return chance, trial.count + written.count
        except Unreachable:
            raise
        except Exception as error:
            raise Unreachable(
                f"on steered draws it raises {type(error).__name__}: {error}"
            ) from error

    def _require_agreement(self, chance: Chance) -> None:
        """An event that is common on a tape must be so with NumPy's own generator."""
        if chance.low > 0.01:
            size = 1 if self.takes_size else None
            hits = sum(bool(self.call(self.function, self.rng, size)) for _ in range(2000))
            if binomial_interval(hits, 2000, 1e-6)[1] < chance.low:
                raise Unreachable("its draws cannot be reproduced")

    def _trial(self) -> Trial:
        return event_trial(self.scorer, self.call, self.takes_size, self.rng)


def tail_picture(chance: Chance, bound: float) -> Plot:
    margins, passed = chance.tail
    is_shown = np.isfinite(margins) & (margins <= 0)
    x, y = [*margins[is_shown], 0.0], [*passed[is_shown], chance.estimate]
    ends = [chance.low or chance.estimate], [chance.high]
    series = [
        Series("measured tail", x, y, "line"),
        Series("claimed bound", [min(x), 0.0], [bound, bound], "dashed"),
        Series("the event", [0.0], [chance.estimate], "points", *ends),
    ]
    caption = (
        "The chance of coming within a given margin of the event, which begins at 0. "
        "The claim is that the last point lies under the dashed line."
    )
    labels = "The tail", "margin of the comparison", "probability"
    return Plot(*labels, series if bound else series[::2], caption, log_y=True)
