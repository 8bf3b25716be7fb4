"""Generated files in the shape of each data set. None holds a real row."""

import numpy as np
import pandas as pd
import pytest

from sims.datasets import adult, communities, store


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache in place of the user's."""
    monkeypatch.setattr(store, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def communities_frame():
    shape = (communities.ROWS, len(communities.COLUMNS))
    values = np.random.default_rng(0).integers(0, 100, shape)
    frame = pd.DataFrame(values, columns=communities.COLUMNS).astype(object)
    frame["communityname"] = "Anytown"
    frame[communities.TARGET] = frame[list(communities.PARTS_OF_TARGET)].sum(axis="columns")
    frame.loc[communities.LABELLED_ROWS :, communities.TARGET] = "?"
    frame.loc[300:, "PolicCars"] = "?"
    frame.loc[0, "OtherPerCap"] = "?"
    return frame


@pytest.fixture(scope="session")
def adult_files():
    """Each file's name and text."""
    woman = "30, ?, 1000, Masters, 14, Divorced, Sales, Unmarried, Other, Female, 7, 8, 35, Peru, "
    man = "61, Private, 20, 9th, 5, Widowed, ?, Own-child, Black, Male, 0, 0, 10, Cuba, "
    train = f"{woman}>50K\n" + f"{man}<=50K\n" * (adult.ROWS["adult.data"] - 1) + "\n"
    test = f"|A comment\n{man}>50K.\n" + f"{woman}<=50K.\n" * (adult.ROWS["adult.test"] - 1)
    return {"adult.data": train, "adult.test": test}
