"""The figures that the report derives from rate checks, in the JSON form of a Plot."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmalab.evidence.measures import RateEvidence
from lemmalab.reporting.numbers import slope
from lemmalab.reporting.rates import claimed, measured

Record = dict[str, Any]
BLACK, GREY = 6, 7
MARKS = {
    "holds": ("holds", 0),
    "slack": ("holds, not tight", 2),
    "refuted": ("refuted", 1),
    "doubted": ("doubted", 4),
    "inconclusive": ("inconclusive", 3),
    "control": ("control, false on purpose", GREY),
}


def rate_plot(rate: RateEvidence, name: str, control: bool = False) -> Record:
    """A rate's means with their intervals, the fitted line and the predicted slope."""
    series = [_points(rate, "computed value" if rate.repetitions == 1 else "mean, 95% interval", 0)]
    if math.isfinite(rate.slope):
        source = "control's claim" if control else "predicted"
        prediction = {"label": f"{source}: {claimed(rate)}", "style": "dashed", "colour": 1}
        series += [
            _line(rate, rate.slope) | {"label": f"fit: slope {measured(rate)}", "colour": 0},
            _line(rate, rate.exponent) | prediction,
        ]
    title = f"{name}: {rate.quantity} against {rate.against}"
    return _log_log(title, rate.against, rate.quantity, series)


def shared_plot(title: str, sweeps: dict[str, RateEvidence]) -> Record:
    """Several sweeps, by name, on one pair of axes, each with its fit and its predicted slope.

    Quantities such as "error, direct" and "error, two-stage" label the axis with what they share.
    """
    quantities = [rate.quantity for rate in sweeps.values()]
    measures = {quantity.partition(", ")[0] for quantity in quantities}
    if len(measures) > 1:
        measures = {quantity.partition(" ")[0] for quantity in quantities}
    y_label = measures.pop() if len(measures) == 1 else "quantity named in the legend"
    labels = [quantity.removeprefix(y_label + ", ") for quantity in quantities]
    if len(set(labels)) < len(labels):
        labels = list(sweeps)
    series = []
    for colour, (label, rate) in enumerate(zip(labels, sweeps.values(), strict=True)):
        slopes = f"slope {measured(rate)}, claimed {claimed(rate)}"
        series += [
            _points(rate, f"{label}: {slopes}", colour),
            {**_line(rate, rate.slope), "colour": colour},
            {**_line(rate, rate.exponent), "colour": colour, "style": "dashed"},
        ]
    against = " or ".join(dict.fromkeys(rate.against for rate in sweeps.values()))
    return _log_log(title, against, y_label, series)


def exponent_plot(sweeps: list[tuple[str, RateEvidence]]) -> Record:
    """Every measured exponent beside its prediction, from pairs of an outcome and its evidence."""
    places = np.arange(1, len(sweeps) + 1)
    predicted, band, slopes, low, high = np.array(
        [(each.exponent, each.tolerance, each.slope, *each.interval) for _, each in sweeps],
        dtype=float,
    ).T
    # One diverging ratio would flatten all the other points.
    limits = predicted.min() - 0.75, predicted.max() + 0.75
    beyond = (slopes < limits[0]) | (slopes > limits[1])
    series: list[Record] = [
        {
            "label": "claimed, with its band",
            "x": np.add.outer(places, [-0.5, 0.5, np.nan]).ravel(),
            "y": np.repeat(predicted, 3),
            "low": np.repeat(predicted - band, 3),
            "high": np.repeat(predicted + band, 3),
            "colour": BLACK,
        }
    ]
    outcomes = np.array([outcome for outcome, _ in sweeps])
    for outcome, (label, colour) in MARKS.items():
        if (chosen := outcomes == outcome).any():
            y, bottom, top = (np.clip(ends[chosen], *limits) for ends in (slopes, low, high))
            points = {"x": places[chosen], "y": y, "low": bottom, "high": top}
            series.append({**points, "label": label, "style": "points", "colour": colour})
    cut = ", ".join(f"no. {places[i]} ({slope(slopes[i])})" for i in np.flatnonzero(beyond))
    return {
        "type": "plot",
        "title": "Every measured exponent against its prediction",
        "x_label": "sweep, numbered as in the table",
        "y_label": "exponent",
        "series": series,
        "caption": f"Beyond the scale, and drawn at its edge: {cut}." if cut else "",
    }


def _points(rate: RateEvidence, label: str, colour: int) -> Record:
    points = {"label": label, "x": _regressor(rate), "y": rate.means}
    if rate.mean_intervals:
        points["low"], points["high"] = zip(*rate.mean_intervals, strict=True)
    return {**points, "style": "points", "colour": colour}


def _regressor(rate: RateEvidence) -> Sequence[float]:
    return rate.regressor or rate.grid


def _line(rate: RateEvidence, exponent: float) -> Record:
    """The power law of this exponent through the centre of the points, where the fit passes too."""
    x, y = np.array([_regressor(rate), rate.means], dtype=float)
    shown = (x > 0) & (y > 0) & np.isfinite(y)
    if not shown.any():
        return {"label": "", "x": [], "y": [], "style": "line"}
    x, y = x[shown], y[shown]
    ends = np.array([x.min(), x.max()])
    heights = np.exp(np.log(y).mean() + exponent * (np.log(ends) - np.log(x).mean()))
    return {"label": "", "x": ends.tolist(), "y": heights.tolist(), "style": "line"}


def _log_log(title: str, x_label: str, y_label: str, series: list[Record]) -> Record:
    return {
        "type": "plot",
        "title": title,
        "x_label": x_label,
        "y_label": y_label,
        "series": series,
        "log_x": True,
        "log_y": True,
    }
