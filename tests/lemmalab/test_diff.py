import json
from pathlib import Path

import pytest

RELEASED = Path(__file__).parents[1] / "fixtures/results-format-1.json"


def check(verdict="holds", kind="inequality", evidence=None, **more):
    defaults = {"id": "p/a/x", "role": "printed", "expected": "holds"}
    return defaults | {"kind": kind, "verdict": verdict, "evidence": evidence or {}} | more


def claim(status="stands", *checks, **more):
    texts = {"id": "p/a", "title": "A", "statement": "", "uses": []}
    return texts | {"status": status, "checks": list(checks)} | more


def rate(slope, exponent=-0.5, **more):
    sweep = {"over": "n", "against": "n", "grid": [1], "means": [1], "repetitions": 9}
    fitted = {"slope": slope, "interval": [slope - 0.02, slope + 0.02], "exponent": exponent}
    return claim("stands", check(kind="rate", evidence=sweep | fitted | more))


def constant(value):
    found = {"constant": value, "interval": [value - 0.01, value + 0.01], "worst": {}, "points": 9}
    return claim("stands", check(kind="big_o", evidence=found))


def parts(upper, lower):
    return claim("mixed", parts=[{"name": "up", "status": upper}, {"name": "low", "status": lower}])


@pytest.fixture
def diff(lemmalab):
    def compare(old, new, **more):
        for name, claims in (("old", old), ("new", new)):
            run = {"format": 2, "seed": 0, "profile": "standard", "environment": {}}
            Path(f"{name}.json").write_text(json.dumps(run | more | {"claims": claims}))
        return lemmalab("diff old.json new.json")

    return compare


CONTROL = {"role": "control", "expected": "refuted"}
PROOF = {"method": "", "scope": "the whole domain", "complete": True, "certificate": {}}


@pytest.mark.parametrize(
    ("better", "worse", "words"),
    [
        (claim("stands"), claim("false"), "stands -> false"),
        (claim("stands"), claim("doubted"), "stands -> doubted"),
        (claim("doubted"), claim("false"), "doubted -> false"),
        (claim("stands", check()), claim("stands", check("doubted")), "holds -> doubted"),
        (claim("stands", check()), claim("stands", check("unread")), "holds -> unread"),
        (claim("proved"), claim("stands"), "proved -> stands"),
        (claim("stands", check(proof=PROOF)), claim("stands", check()), "no longer proved"),
        (claim("stands"), claim("affected"), "stands -> affected"),
        (claim("stands", check()), claim("unchecked"), "stands -> unchecked"),
        (parts("proved", "false"), parts("qualified", "false"), "up: proved -> qualified"),
        (claim("stands", check()), claim("stands", check("error")), "holds -> error"),
        (
            claim("stands", check(role="step")),
            claim("stands", check("refuted", role="step", expected="refuted")),
            "holds -> refuted",
        ),
        (
            claim("stands", check("refuted", **CONTROL)),
            claim("stands", check("holds", **CONTROL)),
            "refuted -> holds",
        ),
        (rate(-0.5), rate(-0.25, exponent=-0.25), "slope in n: -0.500 -> -0.250"),
        (rate(-1, bound="upper"), rate(-0.5, bound="upper"), "slope in n: -1.000 -> -0.500"),
        (constant(1), constant(2), "constant: 1 -> 2"),
    ],
)
def test_a_change_is_worse_one_way_only(diff, better, worse, words):
    down, up = diff([better], [worse]), diff([worse], [better])
    assert (down.status, up.status) == (1, 0)
    assert words in down.out.partition("Changed:")[0]
    assert "Changed:" in up.out


@pytest.mark.parametrize(("old", "new"), [(rate(-0.5), rate(-0.48)), (constant(1), constant(1.05))])
def test_noise_is_no_change(diff, old, new):
    call = diff([old], [new])
    assert (call.status, call.out) == (0, "No change beyond noise.\n")


def test_a_slope_that_moves_within_its_band_is_not_worse(diff):
    old, new = (rate(s, interval=[s, s], tolerance=0.05) for s in (-0.5, -0.49))
    assert diff([old], [new]).status == 0


def test_what_a_run_left_out_is_not_worse(diff):
    assert "not in the new run" in diff([claim()], []).out
    assert diff([claim()], []).status == 0
    assert diff([claim("stands", check())], [claim("unchecked", check("skipped"))]).status == 0
    assert diff([claim("proved")], [claim()], command="lemmalab verify --no-proofs").status == 0


def test_a_new_claim_is_worse_only_if_it_fails(diff):
    assert diff([], [claim("stands", check())]).status == 0
    assert diff([], [claim("false", check("refuted"))]).status == 1


def test_the_released_format_is_read(lemmalab):
    record = json.loads(RELEASED.read_bytes())
    Path("old.json").write_text(json.dumps(record))
    assert lemmalab("diff old.json old.json").status == 0
    held = next(c for each in record["claims"] for c in each["checks"] if c["verdict"] == "holds")
    held["verdict"] = "refuted"
    Path("new.json").write_text(json.dumps(record))
    call = lemmalab("diff old.json new.json")
    assert call.status == 1
    assert f"{held['id']}: holds -> refuted" in call.out
    assert lemmalab("diff old.json absent.json").refused("absent.json")
