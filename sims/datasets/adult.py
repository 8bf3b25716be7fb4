"""Adult (Becker and Kohavi; UCI, CC BY 4.0, doi:10.24432/C5XW20)."""

from pathlib import Path
from typing import TYPE_CHECKING

from sims.datasets.table import DamagedData, Table, numbers, read_csv, require_shape

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS = {"adult.data": 32_561, "adult.test": 16_281}
SHA256 = {
    "adult.data": "5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d",
    "adult.test": "a2a9044bc167a35b2361efbabec64e89d69ce82d9790d2980119aac5fd7e9c05",
}
# Each column in the file's order, and whether it holds categories.
COLUMNS = {
    "age": False,
    "workclass": True,
    "fnlwgt": False,
    "education": True,
    "education-num": False,
    "marital-status": True,
    "occupation": True,
    "relationship": True,
    "race": True,
    "sex": True,
    "capital-gain": False,
    "capital-loss": False,
    "hours-per-week": False,
    "native-country": True,
    "income": True,
}


def read(*paths: Path) -> Table:
    """The rows of the given files, with 13 features as in the paper (capital-loss is left out).

    A category becomes its rank in alphabetical order, and "?" is a category. The target is an
    income above 50K and the protected attribute is sex, which stays a feature.
    """
    import pandas as pd

    frame = pd.concat([_read_part(path) for path in paths])
    for name in filter(COLUMNS.get, COLUMNS):
        frame[name] = frame[name].astype("category").cat.codes
    table = Table(
        tuple(COLUMNS),
        frame.to_numpy(dtype=float),
        frame["income"].to_numpy(dtype=float),
        frame["sex"].to_numpy(dtype=float),
    )
    return table.without(["income", "capital-loss"])


def _read_part(path: Path) -> "DataFrame":
    # The test file opens with a comment line and ends each label with a full stop.
    frame = read_csv(path, header=None, comment="|")
    require_shape(path, frame, (ROWS[path.name], len(COLUMNS)))
    frame.columns = list(COLUMNS)
    if frame.isna().any(axis=None):
        raise DamagedData(path, "some cells are empty")
    numbers(path, frame[[name for name, is_category in COLUMNS.items() if not is_category]])
    frame["income"] = frame["income"].astype(str).str.removesuffix(".")
    for name, levels in {"income": {"<=50K", ">50K"}, "sex": {"Female", "Male"}}.items():
        if set(frame[name].unique()) != levels:
            raise DamagedData(path, f"column {name} must hold {' and '.join(sorted(levels))}")
    return frame
