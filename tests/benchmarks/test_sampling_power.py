"""How often `expectation` and `big_o` are right about textbook theorems and their false twins."""

import os
import runpy
import time
from collections import Counter
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pytest

from lemmalab import run

pytestmark = pytest.mark.accuracy

HERE = Path(__file__).parent
SEEDS = range(int(os.environ.get("LEMMALAB_SEEDS", "20")))
RIGHT = {True: ("refuted", "doubted"), False: ("holds",)}


class Run(NamedTuple):
    name: str
    false: bool
    verdict: str
    seconds: float


def timed(name, false, check, seed):
    started = time.process_time()
    return Run(name, false, run(check, seed=seed).verdict, time.process_time() - started)


@pytest.mark.parametrize("kind", ["expectation", "big_o"])
@pytest.mark.parametrize("part", ["theorems", "theorems_held_out"], ids=["tuned", "unseen"])
def test_sampling_power(part, kind, capsys, monkeypatch):
    monkeypatch.syspath_prepend(HERE)
    pairs = runpy.run_path(str(HERE / f"{part}.py"))["pair"]
    runs = [
        timed(name, false, check, seed)
        for (name, false), check in pairs.items()
        if check.method.kind == kind
        for seed in SEEDS
    ]
    true, false = (Counter(r.verdict for r in runs if r.false == twin) for twin in (False, True))
    wrong = Counter(r[:3] for r in runs if r.verdict not in RIGHT[r.false])
    seconds = [each.seconds for each in runs]
    with capsys.disabled():
        print(f"\n\n{part}, {kind}, {len(SEEDS)} seeds\ntrue: {dict(true)}\nfalse: {dict(false)}")
        print(f"CPU seconds a statement: median {median(seconds):.2f}, most {max(seconds):.2f}")
        for (name, twin, verdict), count in wrong.items():
            print(f"{name}{', its twin' * twin}: {verdict} on {count}")
    assert true["refuted"] == true["doubted"] == true["error"] == false["error"] == 0
    assert false["refuted"] + false["doubted"] >= 0.9 * false.total()
    assert true["holds"] >= 0.8 * true.total()
