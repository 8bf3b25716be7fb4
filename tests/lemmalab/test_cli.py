import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from lemmalab.running.selection import select

RELEASED = Path(__file__).parents[1] / "fixtures/results-format-1.json"


def test_help_loads_no_numerical_library():
    code = "import sys, lemmalab.cli as c; c.main(['--help']); print('numpy' in sys.modules)"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "verify" in output
    assert output.endswith("False\n")


def test_list_has_a_line_per_claim(lemmalab):
    ids = [line.split()[0] for line in lemmalab("list").out.splitlines()]
    assert sorted(ids) == sorted({entry.check.claim.id for entry in select().entries})


def test_show_gives_statement_checks_and_source(lemmalab):
    call = lemmalab("show pareto/thm1")
    assert all(entry.check.id in call.out for entry in select(["pareto/thm1"]).entries)
    assert "Source: theory/pareto/thm1.py" in call.out
    assert "Assumptions:" in call.out


def test_an_id_selects_itself_and_a_prefix_all_that_start_so():
    assert all(
        [entry.check for entry in select([e.check.id]).entries] == [e.check]
        for e in select().entries[::9]
    )
    assert set(select(["pareto/cor"]).claims) == {"pareto/cor1", "pareto/cor2"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("verify pareto/theorem1", ["unknown id", "pareto/thm1"]),
        ("show cor2", ["pareto/cor2"]),
        ("verify --profile fast", ["--profile", "quick"]),
        ("verify --jobs 0", ["--jobs"]),
        ("verify --seed -1", ["--seed"]),
        ("verify --colour", ["--colour"]),
        ("verify absent.py", ["absent.py"]),
        ("verify --data-dir nowhere", ["nowhere"]),
        ("verify --out mine.py/out", ["cannot write", "mine.py/out"]),
        ("verfy", ["verfy"]),
        ("report absent.json", ["absent.json"]),
        ("sweep mine.py --grid 100,400", ["three"]),
        ("sweep mine.py --grid 1,2,x", ["--grid", "'x'"]),
        ("sweep mine.py --grid 1,2,2.5", ["whole number"]),
        ("sweep mine.py --set size=3", ["size", "power"]),
        ("sweep mine.py --set power=high", ["power", "a number"]),
        ("sweep mine.py --grid 1e13,1e14,1e15", ["GB"]),
        ("sweep mine.py --set power={[1]:2}", ["power", "a number"]),
        ("sweep pareto/cor1/rate-in-n --set d=2.5", ["--set d", "whole number"]),
        ("sweep pareto/cor1/rate-in-n --set d=1e200", ["GB"]),
        ("sweep mine.py mine/tail", ["no rate"]),
        ("sweep pareto/cor1", ["choose one of"]),
    ],
)
def test_a_wrong_call_gets_one_line_before_any_work(lemmalab, claims, line, words):
    claims()
    call = lemmalab(line)
    assert call.refused(*words), call.err
    assert call.out == ""


def test_someone_elses_readme_is_not_overwritten(lemmalab):
    Path("README.md").write_text("mine")
    assert lemmalab("verify pareto/thm1 --out .").refused("README.md")
    assert Path("README.md").read_text() == "mine"


@pytest.mark.parametrize("name", ["results.json", "README.md", "index.html"])
def test_an_earlier_report_does_not_excuse_someone_elses_file(lemmalab, claims, name):
    claims()
    Path("results.json").write_bytes(RELEASED.read_bytes())
    Path(name).write_text('{"accuracy": 0.9}')
    assert lemmalab("verify mine.py --out .").refused(name, "another --out")
    assert Path(name).read_text() == '{"accuracy": 0.9}'


@pytest.mark.parametrize(
    "text",
    [
        '{"experiment": "mine", "output": {"format": "csv"}}',
        '{"format": 1, "rows": []}',
        '{"format": 99, "seed": 0, "profile": "quick", "environment": {}, "claims": []}',
    ],
)
def test_results_that_we_cannot_read_are_not_overwritten(lemmalab, claims, text):
    claims()
    Path("results.json").write_text(text)
    assert lemmalab("verify mine.py --out .").refused("results.json", "not overwritten")
    assert Path("results.json").read_text() == text


def test_output_survives_an_encoding_without_mathematical_signs(claims, tmp_path):
    claims()
    command = [sys.executable, "-m", "lemmalab", "verify", "mine.py", "mine/bounded"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_verify_writes_the_designed_fields_and_report_repeats_it(lemmalab, claims):
    claims()
    assert lemmalab("verify mine.py pareto/eq13 --profile quick --out first").status == 1
    results = json.loads(Path("first/results.json").read_text(), parse_constant=pytest.fail)
    assert (results["format"], results["seed"], results["profile"]) == (3, 0, "quick")
    needed = {
        "inequality": {"instances", "worst_margin", "worst_ratio"},
        "identity": {"instances", "worst_margin", "worst_ratio"},
        "rate": {
            "over",
            "against",
            "grid",
            "means",
            "repetitions",
            "slope",
            "interval",
            "exponent",
        },
        "probability": {"at_most", "trials", "failures", "interval"},
        "expectation": {"worst", "lhs", "rhs", "interval", "tight"},
        "big_o": {"constant", "worst"},
    }
    for claim in results["claims"]:
        assert {"id", "title", "statement", "assumptions", "source", "uses", "status"} <= set(claim)
        for check in claim["checks"]:
            assert {"role", "finding", "verdict", "reason", "expected", "seconds"} <= set(check)
            assert check["verdict"] == "skipped" or needed[check["kind"]] <= set(check["evidence"])

    assert lemmalab("report first/results.json --out second").status == 0
    for path in Path("second").rglob("*.*"):
        assert path.read_bytes() == ("first" / path.relative_to("second")).read_bytes()

    assert lemmalab("verify mine.py mine/bounded --out first").status == 0
    assert list(Path("first/figures").iterdir()) == []


def test_sweep_runs_a_rate_in_another_regime(lemmalab, claims):
    claims()
    call = lemmalab("sweep mine.py mine/mean --grid 10 100,1e3 --set power=1 --jobs 1")
    assert call.status == 0
    assert "refuted" in call.out
    assert float(call.out.split("Slope ")[1].split()[0]) == pytest.approx(-1, abs=0.25)
    with Path("reports/sweep/mine-mean-rate.csv").open() as file:
        assert [row["size"] for row in csv.DictReader(file)] == ["10", "100", "1000"]
    assert Path("reports/sweep/mine-mean-rate.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("setting", ["power=1", "power: float = 1"])
def test_a_whole_default_does_not_rule_out_a_fraction(lemmalab, claims, setting):
    claims(f"""
    @rate(over="n", grid=[1, 2, 4], exponent=1, repetitions=1)
    def line(n, rng, *, {setting}):
        return n**power
    """)
    assert "Slope 0.500" in lemmalab("sweep mine.py --set power=0.5 --jobs 1").out
