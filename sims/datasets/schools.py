"""HSLS (Ingels et al.; Jeong et al.) and ENEM (Alghamdi et al.), from a user's own copy.

Both are read in the form prepared for the repository HsiangHsu/Fair-Projection, as CSV with a
header. A pickle can run code when it is loaded, so none is ever opened.
"""

from pathlib import Path

import numpy as np

from sims.datasets.table import DamagedData, Table, numbers, read_csv, require_columns
from theory.arrays import Array


def read_hsls(path: Path) -> Table:
    """Predict the ninth-grade mathematics result; the group is white or Asian students.

    The survey codes a missing answer as -7 or less, and such rows are left out.
    """
    column = _read_columns(path, ("grade9thbin", "studentrace"))
    complete = np.all([values > -7 for values in column.values()], axis=0)
    column = {name: values[complete] for name, values in column.items()}
    column.pop("grade12thbin", None)
    # The race codes 0 to 7 are stored divided by 7. The allowance covers rounding in an export.
    code = np.floor(7 * column["studentrace"] + 1e-3)
    column["studentrace"] = np.isin(code, (1, 7)).astype(float)
    return _as_table(path, column, "grade9thbin", "studentrace")


def read_enem(path: Path) -> Table:
    """Predict the binary exam grade `gradebin`; the group is `racebin`."""
    return _as_table(path, _read_columns(path, ("gradebin", "racebin")), "gradebin", "racebin")


def _read_columns(path: Path, required: tuple[str, ...]) -> dict[str, Array]:
    frame = read_csv(path)
    require_columns(path, frame, required)
    # An export that kept the row index has it as a first column without a name.
    frame = frame.drop(columns="Unnamed: 0", errors="ignore").sort_index(axis="columns")
    return dict(zip(frame.columns, numbers(path, frame).T, strict=True))


def _as_table(path: Path, column: dict[str, Array], target: str, group: str) -> Table:
    for name in (target, group):
        if set(np.unique(column[name])) != {0, 1}:
            raise DamagedData(path, f"column {name} must give two classes, 0 and 1")
    values = np.column_stack(list(column.values()))
    return Table(tuple(column), values, column[target], column[group]).without([target])
