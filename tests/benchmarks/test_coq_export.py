"""Coq accepts every file that is exported, and nine proofs in ten are."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lemmalab.cli import main
from lemmalab.reporting.coq.files import exports
from lemmalab.storing import results

pytestmark = pytest.mark.accuracy
HERE = Path(__file__).parent
ROOT = HERE.parent.parent
LEMMAS = [
    ROOT / "examples" / "adam",
    HERE / "algebraic_held_out.py",
    HERE / "transcendental_held_out.py",
]


def refusal(path):
    done = subprocess.run(["coqc", path.name], cwd=path.parent, capture_output=True, check=False)
    return f"{path.name}: {done.stderr.decode()[-500:]}" if done.returncode else None


@pytest.mark.parametrize("run", ["catalogue", "lemmas"])
def test_coq_accepts_all_that_is_exported(run, tmp_path):
    assert shutil.which("coqc"), "needs coqc on PATH (Debian: coq and libcoq-interval)"
    stored = ROOT / "reports" / "full" / "results.json"
    if run == "lemmas":
        main(["verify", *map(str, LEMMAS), "--profile", "quick", "--out", str(tmp_path)])
        stored = tmp_path / "results.json"
    found = list(exports(results.parse(results.read(stored))))
    for each in found:
        if each.source:
            (tmp_path / each.name).write_text(each.source)
        else:
            print(f"left out: {each.check}: {each.words}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert [each for each in pool.map(refusal, tmp_path.glob("*.v")) if each] == []
    proofs = [bool(each.source) for each in found if each.kind == "proof"]
    print(f"{run}: Coq accepts {sum(proofs)} of {len(proofs)} proofs")
    assert sum(proofs) >= 0.9 * len(proofs) > 0
