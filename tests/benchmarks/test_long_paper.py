"""How long a paper of 40 pages takes: to outline, to check, and to check again after an edit."""

import json
import re
import resource
import runpy
import subprocess
import sys
import time
from pathlib import Path

PAPER = runpy.run_path(str(Path(__file__).with_name("long_paper.py")))


def timed(*arguments):
    """The output, the wall time, and the processor time without the workers."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "lemmalab", *arguments], capture_output=True, text=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode < 2, done.stderr
    return done.stdout, time.perf_counter() - started, sum(after[:2]) - sum(before[:2])


def test_the_outline(tmp_path, capsys):
    path = PAPER["write"](tmp_path)
    runs = [timed("list", path) for _ in range(3)]
    assert len(re.findall(r"^\S", runs[0][0], re.M)) == PAPER["SECTIONS"] * len(PAPER["RESULTS"])
    with capsys.disabled():
        print(f"\noutline: {min(r[1] for r in runs):.2f} s, {min(r[2] for r in runs):.2f} CPU s")


def test_checking_it_and_then_one_edit(tmp_path, capsys):
    path, out = PAPER["write"](tmp_path / "paper"), tmp_path / "report"
    _, wall, own = timed("verify", path, "--jobs", "2", "--out", out)
    claims = json.loads((out / "results.json").read_bytes())["claims"]
    checks = [check for claim in claims for check in claim["checks"]]
    refuted = [check["excerpt"] for check in checks if check["verdict"] == "refuted"]
    assert [each.endswith(PAPER["WRONG"]) for each in refuted] == [True] * PAPER["SECTIONS"]

    section = path.with_name("section2.tex")
    section.write_text("Two more\nlines.\n\n" + section.read_text().replace("{9 D M}", "{10 D M}"))
    printed, again, own_again = timed("verify", path, "--jobs", "2", "--out", out)
    assert re.findall(r"^\[\d+/\d+\] (\S+):", printed, re.M) == ["long/tuned2/statement"]
    with capsys.disabled():
        work = sum(check["seconds"] for check in checks)
        print(
            f"\n{len(checks)} links: {wall:.0f} s, {work:.0f} + {own:.0f} CPU s (workers + command)"
        )
        print(f"after one edit: {again:.0f} s, {own_again:.0f} CPU s")
