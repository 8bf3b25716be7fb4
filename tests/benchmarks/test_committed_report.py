"""Each replay command on the committed report's page gives the verdict shown.

The replays take as long as the run that made the report, and longer for starting each by itself.
Choose some with `-k`. Those that need data sets read LEMMALAB_DATA_DIR.
"""

import html
import json
import os
import re
import shlex
from pathlib import Path

import pytest

from lemmalab.cli import main

ROOT = Path(__file__).parents[2]
REPORT = ROOT / "reports" / "full"
SHOWN = re.findall(
    r'<details[^>]* id="([^"]+)"(?:(?!<details).)*?data-verdict="(\w+)">(.*?)</code>',
    (REPORT / "index.html").read_text(encoding="utf-8"),
    re.DOTALL,
)


def checks(folder):
    results = json.loads((folder / "results.json").read_bytes())
    return {check["id"]: check for claim in results["claims"] for check in claim["checks"]}


@pytest.mark.accuracy
@pytest.mark.parametrize(("id", "verdict", "command"), SHOWN, ids=[id for id, _, _ in SHOWN])
def test_a_replay_gives_the_verdict_shown(id, verdict, command, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    status = main([*shlex.split(html.unescape(command))[1:], "--out", str(tmp_path)])
    again = checks(tmp_path)[id]
    if again["verdict"] == "skipped" != verdict and "LEMMALAB_DATA_DIR" not in os.environ:
        pytest.skip(again["reason"])
    assert (status, again["verdict"]) == (0, verdict)
