"""A row of totals is named as the cause, whatever the options, and is never fitted."""

import pandas as pd
import pytest

from lemmalab import front


def with_row(people, row, label, at=None):
    at = len(people) if at is None else at
    return pd.concat([people[:at], pd.DataFrame([{**row, **label}]), people[at:]])


@pytest.mark.parametrize("split", [None, "F"])
@pytest.mark.parametrize("label", [{"sex": "Total"}, {"region": "GRAND TOTAL"}, {"sex": "Σ"}, {}])
def test_a_row_of_sums_is_named(people, tmp_path, split, label):
    sums = people.select_dtypes("number").sum().round()
    with_row(people, sums, label).to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(ValueError, match="line 162 looks like a row of totals"):
        front(tmp_path / "t.csv", target="score", group="sex", split=split)


def test_a_row_of_means_and_a_subtotal_are_named(people):
    numbers = people.select_dtypes("number")
    for row, label, at in ((numbers.mean(), "Average", 160), (numbers[:50].sum(), "Subtotal", 50)):
        with pytest.raises(ValueError, match=f"row {at} looks like a row of totals"):
            front(with_row(people, row, {"sex": label}, at), target="score", group="sex")


def test_an_observation_that_is_called_total_stays(people):
    people.loc[3, "region"] = "Total"
    assert len(front(people, target="score", group="sex").points)
