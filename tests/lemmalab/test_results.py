import json
import math
from pathlib import Path

import pytest

from lemmalab.evidence.measures import RateEvidence, read
from lemmalab.running.selection import select
from lemmalab.storing import results

FIXTURE = Path(__file__).parents[1] / "fixtures" / "results-format-1.json"
COMMITTED = Path(__file__).parents[2] / "reports" / "full"


def checks(record):
    return [check for claim in record["claims"] for check in claim["checks"]]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_released_format_opens_whole(lemmalab, version):
    stored = FIXTURE.with_name(f"results-format-{version}.json")
    assert results.read(stored) == json.loads(stored.read_bytes())
    Path("old.json").write_bytes(stored.read_bytes())
    assert lemmalab("report old.json --out again").status == 0
    page = Path("again/index.html").read_text("utf-8")
    assert all(check["id"] in page for check in checks(results.read(stored)))
    assert results.read(Path("again/results.json")) == results.read(stored)


def test_the_certificates_of_format_2_pass_and_its_statuses_are_judged_again(lemmalab):
    stored = FIXTURE.with_name("results-format-2.json")
    Path("old.json").write_bytes(stored.read_bytes())
    proofs = sum(bool(check["proof"]) for check in checks(results.read(stored)))
    assert proofs > 5
    assert f"{proofs} accepted, 0 failed." in lemmalab("audit old.json").out
    [theorem] = [c for c in results.parse(results.read(stored)).claims if c.id == "pareto/thm1"]
    assert (theorem.status, bool(theorem.assumed)) == ("stands", True)


def test_the_certificates_of_format_3_pass(lemmalab):
    Path("old.json").write_bytes(FIXTURE.with_name("results-format-3.json").read_bytes())
    assert "6 accepted, 0 failed." in lemmalab("audit old.json").out


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:500], ["damaged"]),
        (lambda text: "", ["damaged"]),
        (lambda text: "[1]", ["not a lemmalab results file"]),
        (lambda text: text.replace('"format": 1', '"format": 4'), ["format 4", "upgrade"]),
        (lambda text: text.replace('"seed": 0', '"seed": NaN'), ["NaN"]),
        (lambda text: text.replace('"checks"', '"cheques"'), ["claims[0]", "checks"]),
        (lambda text: text.replace('"verdict": "holds"', '"verdict": "proved"'), ["proved"]),
        (lambda text: text.replace('"grid"', '"gird"'), ["damaged", "grid"]),
        (lambda text: text.replace('"exponent": -0.5', f'"exponent": {10**400}'), ["damaged"]),
    ],
)
def test_a_damaged_or_later_file_gets_a_clear_message(lemmalab, damage, words):
    Path("results.json").write_text(damage(FIXTURE.read_text("utf-8")), "utf-8")
    call = lemmalab("report results.json --out again")
    assert call.refused(*words), call.err
    assert not Path("again/index.html").exists()


def test_the_committed_report_agrees_with_the_catalogue():
    record = results.read(COMMITTED / "results.json")
    assert record["profile"] == "full"
    reported = {check["id"]: check for check in checks(record)}
    assert {id: (check["role"], check["finding"]) for id, check in reported.items()} == {
        e.check.id: (e.check.options.role, e.check.options.finding) for e in select().entries
    }
    for entry in select().entries:
        check = reported[entry.check.id]
        private_data = any(name in check["id"] for name in ("hsls", "enem"))
        rejected = check["role"] == "control" and check["verdict"] == "doubted"
        assert check["verdict"] == entry.check.expected or rejected or private_data, check["id"]


def test_a_git_host_shows_the_whole_committed_markdown_page():
    assert (COMMITTED / "README.md").stat().st_size < 500 * 1024


def test_infinity_and_nan_survive_the_round_trip():
    written = RateEvidence(
        **{"over": "n", "against": "n", "grid": [1, 2], "means": [0.0, math.inf]},
        **{"repetitions": 1, "slope": math.nan, "interval": (-math.inf, math.inf), "exponent": 1},
    )
    again = read("rate", json.loads(json.dumps(written.record(), allow_nan=False)))
    assert (again.means, again.interval) == (written.means, written.interval)
    assert math.isnan(again.slope)
