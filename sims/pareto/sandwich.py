"""Compares a simulated risk with a computed bound along a grid, and draws the two.

Only an achieved risk can refute a lower bound, and only a number that binds every estimator can
support it. Of such numbers, only Theorem 2's exact minimax risk counts towards a status. Those from
the inequalities of van Trees, Assouad and Fano are ours.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lemmalab import Check, Plot, Series, experiment, mean_interval
from theory.arrays import Array

Replicate = dict[str, Array]


def mean_series(label: str, grid: Sequence[float], replicates: Array) -> Series:
    """The mean of (replicates, grid points), with its 95% interval."""
    low, high = mean_interval(replicates, 0.05)
    return Series(label, grid, replicates.mean(axis=0), "marked", low, high)


@dataclass(frozen=True)
class Sandwich:
    """A computed `floor` under a simulated risk, along `grid`, with `others` drawn beside it."""

    title: str
    over: str
    grid: Sequence[float]
    estimator: str
    floor_label: str
    floor: Callable[[float], float]
    others: dict[str, Callable[[float], float]]
    quantity: str = "mean error"
    log: bool = True
    binds: str = "every estimator"

    def names(self) -> list[str]:
        return [f"risk above the bound at {self.over} = {value:g}" for value in self.grid]

    def compare(self, losses: Sequence[float], factor: float = 1) -> Replicate:
        """One replicate: the estimator's loss at each grid point, less `factor` times the floor."""
        margins = np.array(losses) - factor * np.array([self.floor(value) for value in self.grid])
        return dict(zip(self.names(), margins, strict=True)) | {"losses": np.array(losses)}

    def experiment(
        self, drawn: bool = True, repetitions: int = 24
    ) -> Callable[[Callable[..., Replicate]], Check]:
        """The decorator for a function that returns `compare`'s result."""
        figures = self.draw if drawn else None
        return experiment(positive=self.names(), repetitions=repetitions, figures=figures)

    def draw(self, replicates: Replicate) -> list[Plot]:
        floors = np.array([self.floor(value) for value in self.grid])
        series = [
            mean_series(self.estimator, self.grid, replicates["losses"]),
            Series(self.floor_label, self.grid, floors),
            *(
                Series(label, self.grid, [curve(value) for value in self.grid], "dashed")
                for label, curve in self.others.items()
            ),
        ]
        ratios = replicates["losses"].mean(axis=0)[floors > 0] / floors[floors > 0]
        caption = (
            f"The {self.floor_label} line is computed, and binds {self.binds}. The simulated risk "
            f"is at least {ratios.min():.1f} times as large."
        )
        return [Plot(self.title, self.over, self.quantity, series, caption, self.log, self.log)]
