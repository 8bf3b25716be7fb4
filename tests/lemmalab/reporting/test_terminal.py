import json
from pathlib import Path

from lemmalab.reporting.terminal import summarise

COMMITTED = Path(__file__).parents[3] / "reports" / "full" / "results.json"


def test_the_whole_catalogue_fits_one_screen_and_verbose_shows_every_check(capsys, monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)  # pytest's workers set it to 80
    record = json.loads(COMMITTED.read_bytes())
    summarise(record)
    summary = capsys.readouterr().out
    assert len(summary.splitlines()) <= 50
    assert "Theorem 1" in summary
    assert "falls like n^\N{MINUS SIGN}0.5" in summary
    summarise(record, verbose=True)
    detail = capsys.readouterr().out
    assert all(check["id"] in detail for claim in record["claims"] for check in claim["checks"])


def test_a_bound_is_told_factor_by_factor(sample, capsys):
    summarise(sample | {"command": "lemmalab verify --strengthen"})
    screen = " ".join(capsys.readouterr().out.split())
    assert "needed drop the factor, giving s: refuted at n = 9" in screen
    assert "can be improved drop the factor, giving s" in screen


def test_a_regression_is_spelled_out_however_large_the_run(make, capsys):
    checks = [make.check(f"c{number}") for number in range(30)]
    assert not summarise(make.results(make.claim("p/a", *checks)))
    assert "Replay" not in capsys.readouterr().out
    checks.append(make.check("bad", "refuted", expected="holds", reason="[bold]\x1b[2J"))
    assert summarise(make.results(make.claim("p/a", *checks)))
    screen = capsys.readouterr().out
    for words in ("p/a/bad: refuted (expected: holds)", "0.1234567890123", "Replay", "[bold]"):
        assert words in screen
    assert "\x1b" not in screen
