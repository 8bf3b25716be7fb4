"""The share of hard lemmas that is proved, and the time that a proof or a failure takes."""

import runpy
import statistics
import time
from pathlib import Path

import pytest

from lemmalab import Check
from lemmalab.proving import prove

pytestmark = pytest.mark.accuracy


@pytest.mark.parametrize(
    ("name", "least"), [("proofs_hard", 24), ("proofs_varied", 22), ("proofs_held_out", 20)]
)
def test_as_many_are_proved_as_the_manual_says(name, least):
    declared = runpy.run_path(str(Path(__file__).with_name(f"{name}.py")))
    lemmas = {name: each for name, each in declared.items() if isinstance(each, Check)}
    failed, seconds = {}, []
    for name, lemma in lemmas.items():
        start = time.process_time()
        is_proved = prove(lemma).is_complete
        seconds.append(time.process_time() - start)
        failed |= {} if is_proved else {name: round(seconds[-1], 1)}
    print(f"not proved: {failed}; median {statistics.median(seconds):.2f} CPU seconds")
    assert len(lemmas) - len(failed) >= least
