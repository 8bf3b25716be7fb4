"""Figures as data. The results file stores them, and the report draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import ArrayLike

from lemmalab.declaring.plain import plain

_DIGITS = 6  # more than a figure can show, and a third of the text of a full double


@dataclass(frozen=True)
class Series:
    """A curve or a set of points, with an interval from `low` to `high` if given.

    "faint" takes 2-d data and draws a thin line per row, "marked" is a line with markers, and
    "area" fills the polygon. `colour` is an index into the report's palette.
    """

    label: str
    x: ArrayLike
    y: ArrayLike
    style: Literal["line", "dashed", "points", "marked", "faint", "area"] = "line"
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    colour: int | None = None


@dataclass(frozen=True)
class Plot:
    """Series on one pair of axes."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    caption: str = ""
    log_x: bool = False
    log_y: bool = False
    equal_axes: bool = False

    def as_json(self) -> dict[str, Any]:
        series = [vars(series) for series in self.series]
        return plain({"type": "plot", **vars(self), "series": series}, _DIGITS)


@dataclass(frozen=True)
class HeatMap:
    """`values[i][j]` is the value at `y[i]`, `x[j]`."""

    title: str
    x_label: str
    y_label: str
    value_label: str
    x: ArrayLike
    y: ArrayLike
    values: ArrayLike
    caption: str = ""

    def as_json(self) -> dict[str, Any]:
        return plain({"type": "heatmap", **vars(self)}, _DIGITS)


Figure = Plot | HeatMap
