"""The share of hard lemmas that is proved, of those on which no prover is tuned."""

import runpy
import statistics
import time
from pathlib import Path

import pytest

from lemmalab.declaring.claims import Check
from lemmalab.proving import prove

pytestmark = pytest.mark.accuracy


def test_four_in_five_are_proved():
    declared = runpy.run_path(str(Path(__file__).with_name("unseen.py")))
    lemmas = {name: each for name, each in declared.items() if isinstance(each, Check)}
    failed, seconds = [], []
    for name, lemma in lemmas.items():
        start = time.process_time()
        failed += [] if prove(lemma).is_complete else [name]
        seconds.append(time.process_time() - start)
    print(f"not proved: {failed}; median {statistics.median(seconds):.2f} CPU seconds")
    assert len(failed) <= len(lemmas) / 5
