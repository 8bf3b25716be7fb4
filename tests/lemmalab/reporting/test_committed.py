"""The committed report is small, and the commands that it prints can be run."""

import html
import json
import re
import shlex
from pathlib import Path

import pytest

from lemmalab.cli import main
from lemmalab.running.selection import select

REPORT = Path(__file__).parents[3] / "reports" / "full"


@pytest.fixture(scope="module")
def shown():
    """For each check, the verdict and the words of the command on the page."""
    pattern = r'<details[^>]* id="([^"]+)"(?:(?!<details).)*?data-verdict="(\w+)">(.*?)</code>'
    found = re.findall(pattern, (REPORT / "index.html").read_text("utf-8"), re.DOTALL)
    return {id: (verdict, shlex.split(html.unescape(line))) for id, verdict, line in found}


def checks(folder):
    results = json.loads((folder / "results.json").read_bytes())
    return {check["id"]: check for claim in results["claims"] for check in claim["checks"]}


def test_the_report_stays_under_five_megabytes():
    assert sum(path.stat().st_size for path in REPORT.rglob("*") if path.is_file()) < 5e6


def test_every_check_has_a_command_that_selects_it(shown):
    assert set(shown) == set(checks(REPORT))
    for id, (_, words) in shown.items():
        assert words[:7] == ["lemmalab", "verify", id, "--profile", "full", "--seed", "0"]
        assert words[7:] in ([], ["--data-dir", words[-1]])
    # That the report has just the catalogue's checks is tested with the results file.
    known = sorted(set(shown) & {entry.check.id for entry in select().entries})
    for ids in (known[::2], known[1::2]):
        assert {entry.check.id for entry in select(ids).entries} == set(ids)


@pytest.mark.parametrize(
    "id",
    [
        "pareto/prop1/part-3-exact",
        "pareto/prop4/any-norm-exact",
    ],
)
def test_a_replay_gives_the_verdict_shown(shown, id, tmp_path):
    verdict, words = shown[id]
    assert main([*words[1:], "--jobs", "1", "--out", str(tmp_path)]) == 0
    assert {id: check["verdict"] for id, check in checks(tmp_path).items()} == {id: verdict}
