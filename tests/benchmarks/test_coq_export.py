"""Coq accepts every file that is exported, and is shown nine proofs in ten whole."""

import os
import re
import resource
import runpy
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lemmalab.cli import main
from lemmalab.kernel.certificates import CHECKERS
from lemmalab.kernel.typed import Checker
from lemmalab.reporting.coq import typed
from lemmalab.reporting.coq.files import STEPS_ONLY, exports
from lemmalab.reporting.coq.syntax import preamble
from lemmalab.statements import records
from lemmalab.storing import results

pytestmark = pytest.mark.accuracy
HERE = Path(__file__).parent
ROOT = HERE.parent.parent
LEMMAS = [
    ROOT / "examples" / "adam",
    *(HERE / f"{kind}_held_out.py" for kind in ("algebraic", "transcendental")),
    HERE / "whole_further.py",
]


def refusal(path):
    assert shutil.which("coqc"), "needs coqc on PATH (Debian: coq and libcoq-interval)"
    done = subprocess.run(["coqc", path.name], cwd=path.parent, capture_output=True, check=False)
    return f"{path.name}: {done.stderr.decode()[-500:]}" if done.returncode or done.stderr else None


def with_library(body, path):
    path.write_text("".join([*preamble(body), body]))
    return path


def seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


@pytest.mark.parametrize("run", ["catalogue", "lemmas"])
def test_coq_accepts_all_that_is_exported(run, tmp_path):
    stored = ROOT / "reports" / "full" / "results.json"
    if run == "lemmas":
        main(["verify", *map(str, LEMMAS), "--profile", "quick", "--out", str(tmp_path)])
        stored = tmp_path / "results.json"
    found = list(exports(results.parse(results.read(stored))))
    for each in found:
        if each.source:
            assert not re.search(r"\b(Admitted|admit|Axiom|Parameter|Hypothesis)\b", each.source)
            (tmp_path / each.name).write_text(each.source)
        if not each.source or each.words.startswith(STEPS_ONLY):
            print(f"{each.check}: {each.words}")
    longest_first, start = sorted(tmp_path.glob("*.v"), key=lambda e: -e.stat().st_size), seconds()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert [each for each in pool.map(refusal, longest_first) if each] == []
    whole = [e for e in found if e.source and not e.words.startswith(STEPS_ONLY)]
    for kind in ("counterexample", "proof"):
        count, total = (sum(each.kind == kind for each in group) for group in (whole, found))
        print(f"{run}: Coq checks {count} of {total} {kind}s whole")
    print(f"{run}: {len(longest_first)} files take {seconds() - start:.0f} CPU seconds")
    assert count >= 0.9 * total > 0


def test_each_conclusion_of_a_rule_is_what_its_lemma_states(tmp_path):
    sheet, theorems = typed.Sheet(), []
    for k, (name, proof) in enumerate(runpy.run_path(str(HERE / "coq_rules.py"))["certificates"]()):
        Checker(CHECKERS).check(records.parse(proof["statement"]), proof["steps"])
        theorems.append(f"(* {name} *)\n{typed.theorem(sheet, f'rule_{k}', proof)}")
    print(f"{len(theorems)} conclusions")
    assert len(theorems) > 100
    body = "\n".join(theorems)
    assert refusal(with_library(sheet.written(body) + body, tmp_path / "rules.v")) is None


def test_the_definitions_give_known_values_and_their_classes_are_not_empty(tmp_path):
    """A class without members, or a sum that missed a term, would let a false theorem through."""
    body = (HERE / "coq_definitions.v").read_text()
    assert refusal(with_library(body, tmp_path / "definitions.v")) is None
