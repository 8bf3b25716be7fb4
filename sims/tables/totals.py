"""Finds a row that sums up other rows, which would be fitted as if it were an observation."""

import re

import numpy as np

from sims.tables.cells import Indices, fold
from sims.tables.messages import quote
from sims.tables.reading import Table
from theory.arrays import Array

LABEL = re.compile(r"\b((sub|grand)?totals?|sum|summe|gesamt|all|overall|mean|average)\b")
ROUNDING = 0.002
"""A total is often printed with fewer digits than it has."""


def refuse_totals(table: Table) -> None:
    """Such a row has a label and one column that adds up, or else no label and two."""
    labelled = np.zeros(len(table.places), bool)
    for column in table.columns.values():
        if column.codes is not None:
            codes = [code for code, word in enumerate(column.words) if LABEL.search(fold(word))]
            found = np.isin(column.codes, codes)
            labelled |= found & (found.sum() <= len(found) / 5)  # else it is a real category
    matches: dict[int, list[str]] = {}
    for name, column in table.columns.items():
        values = column.numbers
        if np.isfinite(values).sum() > 3 and not np.isinf(values).any():
            for row in {*_totals(values), *_labelled_totals(values, np.flatnonzero(labelled))}:
                matches.setdefault(row, []).append(name)
    for row, names in sorted(matches.items()):
        if labelled[row] or len(names) > 1:
            raise ValueError(
                f"{table.where(row)} looks like a row of totals, since it sums up other rows in "
                f"{quote(names)}: remove it, as it is no observation"
            )


def _totals(values: Array) -> list[int]:
    """The row of the largest value, if that is the sum of many others."""
    row = int(np.nanargmax(np.abs(values)))
    others = np.count_nonzero(np.nan_to_num(values)) - 1
    return [row] if others >= 5 and _is_near(values[row], np.nansum(values) - values[row]) else []


def _labelled_totals(values: Array, rows: Indices) -> list[int]:
    """Those of the labelled `rows` that hold the sum or the mean of the rest, or of their block."""
    if not 0 < len(rows) <= 1000:
        return []
    rest = values.copy()
    rest[rows] = np.nan
    everything = _summaries(rest)
    blocks = zip(rows.tolist(), np.split(rest, rows), strict=False)
    # Among many labelled rows, one would lie near a mean by chance.
    wanted = slice(None) if len(rows) <= 2 else slice(1)
    return [
        row
        for row, block in blocks
        if any(_is_near(values[row], x) for x in everything[wanted] + _summaries(block)[:1])
    ]


def _summaries(values: Array) -> list[float]:
    present = values[~np.isnan(values)]
    return [present.sum(), present.mean()] if len(present) > 2 and np.ptp(present) else []


def _is_near(value: float, wanted: float) -> bool:
    return bool(abs(value - wanted) < ROUNDING * abs(wanted))
