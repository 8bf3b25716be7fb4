"""Coverage, power and false accusations for rare events and bounds with high probability."""

import os
import runpy
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from lemmalab import check, probability, run

pytestmark = pytest.mark.accuracy

HERE = Path(__file__).parent
SEEDS = range(int(os.environ.get("LEMMALAB_SEEDS", "100")))


@pytest.fixture
def cases(monkeypatch):
    monkeypatch.syspath_prepend(HERE)
    return runpy.run_path(str(HERE / "tails.py"))


@pytest.mark.parametrize("factor", [1 / 5, 5], ids=["false", "true"])
@pytest.mark.parametrize("chance", [1e-9, 1e-12])
@pytest.mark.parametrize("name", ["normals", "squares", "coins", "eigenvalue"])
def test_rare_events(cases, name, chance, factor, capsys):
    event, truth = cases["events"](chance)[name]
    declared = probability(at_most=factor * truth, batched=True)(event)
    outcomes = [run(declared, seed=seed) for seed in SEEDS]
    verdicts = Counter(each.verdict for each in outcomes)
    low, high = np.array([each.evidence["interval"] for each in outcomes]).T
    misses = int(((truth < low) | (high < truth)).sum())
    trials = np.median([each.evidence["trials"] for each in outcomes])
    with capsys.disabled():
        print(f"\n{name}, {truth:.1g}, bound {factor:g} times that: {dict(verdicts)}", end="")
        print(f", {misses} intervals miss, median {trials:,.0f} trials", end="")
    assert misses <= 1
    assert verdicts["refuted" if factor > 1 else "holds"] == 0


def test_a_bound_that_is_attained_is_not_refuted(cases, capsys):
    event, truth = cases["events"](1e-9)["normals"]
    declared = check(effort=0.1)(probability(at_most=truth, batched=True)(event))
    verdicts = Counter(run(declared, seed=seed).verdict for seed in SEEDS)
    with capsys.disabled():
        print(f"\nThe bound is the chance itself: {dict(verdicts)}")
    assert verdicts["refuted"] == 0


@pytest.mark.parametrize(
    "name",
    [
        *("gamma_deviation", "quadratic_form", "median_against_mean"),
        *("hoeffding_for_every_law", "product_tail"),
    ],
)
def test_theorems(cases, name, capsys):
    for false in (False, True):
        started = time.process_time()
        verdicts = Counter(run(cases["pair"][name, false], seed=seed).verdict for seed in SEEDS)
        seconds = (time.process_time() - started) / len(SEEDS)
        with capsys.disabled():
            print(f"\n{name}{', its twin' * false}: {dict(verdicts)}, {seconds:.2f} s", end="")
        rejected = verdicts["refuted"] + verdicts["doubted"]
        assert rejected >= 0.9 * len(SEEDS) if false else rejected == 0
