"""Draws the JSON form of a Plot or a HeatMap with matplotlib.

A report has about a hundred figures and is part of every run, so margins are worked out from
the lengths of the labels: a layout engine would draw each figure twice.
"""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from lemmalab.declaring.arrays import Array
from lemmalab.reporting.compact import compact
from lemmalab.reporting.numbers import tick

Record = dict[str, Any]

# Okabe and Ito's palette, which colour-blind readers can tell apart, with grey for its yellow.
# Each colour has a marker of its own, for print in black and white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
MARKERS = "osD^vPoX"

# Lengths are in points. At this width the text can still be read on a phone.
WIDTH, AXES_HEIGHT, LINE, CHARACTER = 324, 160, 11.5, 5.0

STYLE = {
    "font.size": 9,
    "font.family": ["sans-serif"],
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "text.parse_math": False,
    "text.hinting": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "legend.fontsize": 8.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "svg.fonttype": "none",
    "svg.hashsalt": "lemmalab",
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}
UNDATED: dict[str, Record] = {
    "png": {},
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
}


def draw(figure: Record, format: str) -> bytes:
    """One figure as the contents of a png, svg or pdf file. The same input gives the same bytes."""
    if format not in UNDATED:
        raise ValueError(f"format must be png, svg or pdf, not {format!r}")
    with _style():
        return _save(_build(figure), format)


def draw_all(figures: list[Record], bound: list[bool]) -> tuple[list[bytes], bytes]:
    """Each figure as SVG, and the `bound` ones as pages of one PDF, which holds its font once."""
    pictures, book = [], io.BytesIO()
    with _style(), PdfPages(book, metadata=UNDATED["pdf"]) as pages:
        for figure, in_book in zip(figures, bound, strict=True):
            try:
                built = _build(figure)
                pictures.append(_save(built, "svg"))
            except (ValueError, TypeError, LookupError, ArithmeticError) as error:
                # A user's malformed figure must not cost a whole run its report.
                built = Figure((WIDTH / 72, 1))
                apology = f"“{figure['title']}” could not be drawn: {error}"
                built.text(0.02, 0.5, _wrap(apology, WIDTH - 30), va="center")
                pictures.append(_save(built, "svg"))
            if in_book:
                pages.savefig(built)
    return pictures, book.getvalue()


@contextmanager
def _style() -> Iterator[None]:
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # SVG keeps text as text, so the browser finds a font for any script that ours lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def _save(figure: Figure, format: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=format, metadata=UNDATED[format])
    return compact(file.getvalue()) if format == "svg" else file.getvalue()


def _wrap(text: str, points: float) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.fill(printable, int(points / CHARACTER), max_lines=4, placeholder=" …")


def _height(text: str) -> float:
    return LINE * len(text.splitlines())


def _build(record: Record) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.patch.set_visible(False)
    heat_map = record["type"] == "heatmap"
    legend = {} if heat_map else _plot(axes, record)
    scale = _heat_map(figure, axes, record) if heat_map else None

    title = _wrap(record["title"], WIDTH - 50)
    x_label = _wrap(record["x_label"], WIDTH - 70)
    y_label = _wrap(record["y_label"], AXES_HEIGHT + 10)
    labels = [_wrap(label, WIDTH - 50) for label in legend]
    longest = CHARACTER * max(map(len, labels), default=0)
    columns = int(np.clip((WIDTH - 10) // (longest + 32), 1, 3))
    legend_height = sum(_height(label) + 1.5 for label in labels[::columns])
    tick_width = 5.6 * max((len(text.get_text()) for text in axes.get_yticklabels()), default=0)

    left = 16 + _height(y_label) + tick_width
    width = WIDTH - left - (72 if heat_map else 16)
    bottom = 28 + _height(x_label) + legend_height
    height = bottom + AXES_HEIGHT + 16 + _height(title)
    figure.set_size_inches(WIDTH / 72, height / 72)
    axes.set_position((left / WIDTH, bottom / height, width / WIDTH, AXES_HEIGHT / height))
    if scale:
        scale.set_position((1 - 64 / WIDTH, bottom / height, 8 / WIDTH, AXES_HEIGHT / height))
    if record.get("equal_axes"):
        _equalise(axes, width / AXES_HEIGHT)

    figure.text(6 / WIDTH, 1 - 5 / height, title, va="top", size=9.5)
    axes.set_title("", y=1)  # a stated place spares matplotlib the search for one
    axes.set_xlabel(x_label)
    axes.set_ylabel(y_label)
    axes.xaxis.set_label_coords(0.5, -20 / AXES_HEIGHT)
    axes.yaxis.set_label_coords(-(tick_width + 10) / width, 0.5)
    if legend:
        figure.legend(
            list(legend.values()),
            labels,
            loc="lower center",
            ncols=columns,
            frameon=False,
            borderaxespad=0.1,
            columnspacing=1.0,
            handletextpad=0.5,
            labelspacing=0.35,
        )
    return figure


def _plot(axes: Axes, plot: Record) -> dict[str, Artist]:
    """Draws every series, and returns the legend's entries."""
    log_x, log_y = bool(plot.get("log_x")), bool(plot.get("log_y"))
    legend: dict[str, Artist] = {}
    for position, series in enumerate(plot["series"]):
        artist = _series(axes, series, position, log_x, log_y)
        if series["label"]:
            legend.setdefault(series["label"], artist)
    # With nothing to show, a logarithmic axis would have no limits.
    drawn = bool(np.isfinite(axes.dataLim.get_points()).all())
    if log_x and drawn:
        axes.set_xscale("log")
    if log_y and drawn:
        axes.set_yscale("log")
    axes.autoscale_view()
    low, high = axes.get_ylim()
    if log_y and drawn and high < 1.5 * low:  # what is flat should look flat
        axes.set_ylim(low / 1.2, high * 1.2)
    _ticks(axes.xaxis)
    _ticks(axes.yaxis)
    return legend


def _values(values: Any, log: bool = False) -> Array:
    """Numbers, with NaN for null, for an infinity and for what a logarithmic axis cannot show."""
    array = np.array(values, dtype=float)
    return np.where(np.isfinite(array) & ((array > 0) | (not log)), array, np.nan)


def _series(axes: Axes, series: Record, position: int, log_x: bool, log_y: bool) -> Artist:
    index = (position if series.get("colour") is None else series["colour"]) % len(COLOURS)
    colour, style = COLOURS[index], series.get("style", "line")
    x, y = _values(series["x"], log_x), _values(series["y"], log_y)
    if style == "area":
        return axes.fill(x, y, color=colour, alpha=0.18, linewidth=0)[0]
    if style == "faint":
        rows = np.stack(np.broadcast_arrays(np.atleast_2d(x), np.atleast_2d(y)), axis=-1)
        alpha = float(np.clip(6 / len(rows), 0.08, 0.3)) if len(rows) else 0
        return axes.add_collection(
            LineCollection(list(rows), colors=colour, alpha=alpha, linewidths=0.6, zorder=1)
        )
    marked = style in ("points", "marked")
    if series.get("low") is not None and series.get("high") is not None:
        low, high = _values(series["low"], log_y), _values(series["high"], log_y)
        if marked:
            # One broken line makes all the bars, and a much smaller file than a line for each.
            ends = np.column_stack([np.fmin(low, y), np.fmax(high, y), np.full_like(y, np.nan)])
            axes.plot(np.repeat(x, 3), ends.ravel(), color=colour, linewidth=0.9)
        else:
            axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
    return axes.plot(
        x,
        y,
        color=colour,
        linestyle={"points": "none", "dashed": "--"}.get(style, "-"),
        marker=MARKERS[index] if marked else "none",
        markersize=4.5 if x.size <= 12 else 3.4,
        markeredgewidth=0,
        zorder=3 if marked else 2,
    )[0]


def _ticks(axis: Axis) -> None:
    """At most six ticks, labelled in plain text: matplotlib's own powers of ten need mathtext."""
    low, high = axis.get_view_interval()
    places = np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high))
    if axis.get_scale() == "log" and high > 4 * low:
        decades = np.log10(high) - np.log10(low)
        powers = np.arange(np.floor(np.log10(low)), np.log10(high), np.ceil(decades / 5.5))
        steps = [1, 2, 5] if decades < 1.8 else [1, 3] if decades < 2.8 else [1]
        places = np.outer(10.0**powers, steps).ravel()
    places = places[(low <= places) & (places <= high)]
    axis.set_ticks(places, [tick(place) for place in places])
    axis.set_minor_locator(NullLocator())


def _equalise(axes: Axes, aspect: float) -> None:
    """Widens one range until a unit is as long on both axes."""
    if "log" in (axes.get_xscale(), axes.get_yscale()):
        axes.set_aspect("equal")
        return
    x, y = np.array(axes.get_xlim()), np.array(axes.get_ylim())
    half = max(np.ptp(x) / aspect, np.ptp(y)) / 2
    axes.set_xlim(x.mean() - half * aspect, x.mean() + half * aspect)
    axes.set_ylim(y.mean() - half, y.mean() + half)
    _ticks(axes.xaxis)
    _ticks(axes.yaxis)


def _heat_map(figure: Figure, axes: Axes, record: Record) -> Axes:
    """Draws equal cells, whatever the spacing of x and y, and returns the colour scale's axes."""
    cells = axes.imshow(
        _values(record["values"]), "viridis", aspect="auto", interpolation="none", origin="lower"
    )
    for axis, values, most in ((axes.xaxis, record["x"], 6), (axes.yaxis, record["y"], 10)):
        places = range(0, len(values), -(-len(values) // most))
        axis.set_ticks(places, [tick(values[place]) for place in places])
    scale = figure.add_axes((0, 0, 1, 1))
    figure.colorbar(cells, cax=scale, label=_wrap(record["value_label"], AXES_HEIGHT + 10))
    _ticks(scale.yaxis)
    return scale
