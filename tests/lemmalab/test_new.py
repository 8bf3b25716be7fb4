import json
from pathlib import Path

import pytest

from lemmalab.evidence.measures import KINDS


def test_a_new_paper_verifies_with_a_check_of_each_kind(lemmalab, stored):
    assert lemmalab("new reviews/Smith_2031").status == 0
    call = lemmalab("verify reviews/Smith_2031 --profile quick --jobs 1")
    assert call.status == 0, call.out
    assert {check["kind"] for check in stored().values()} == set(KINDS)
    results = json.loads(Path("reports/latest/results.json").read_bytes())
    assert {claim["paper"] for claim in results["claims"]} == {"smith_2031"}


@pytest.mark.parametrize(("folder", "words"), [(".", "README.md"), ("README.md", "is a file")])
def test_nothing_is_overwritten(lemmalab, folder, words):
    Path("README.md").write_text("mine")
    assert lemmalab(f"new {folder}").refused(words)
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_the_id_of_an_installed_paper_is_refused(lemmalab):
    assert lemmalab("new pareto").refused("installed paper")
