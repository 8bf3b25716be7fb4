"""The tutorial's paper: the search finds its faults unaided."""

import json
from pathlib import Path

from lemmalab.cli import main

ADAM = Path(__file__).parents[1] / "examples/adam"


def test_the_faults_of_adam_are_found(tmp_path):
    assert main(["verify", str(ADAM), "--profile", "quick", "--out", str(tmp_path)]) == 0
    claims = json.loads((tmp_path / "results.json").read_bytes())["claims"]
    assert {claim["id"]: claim["status"] for claim in claims} == {
        "adam/lemma10.3": "false",
        "adam/lemma10.4": "false",
        "adam/regret": "doubted",
        "adam/average-regret": "affected",
    }
    assert not any("witness" in path.read_text("utf-8") for path in ADAM.glob("*.py"))
