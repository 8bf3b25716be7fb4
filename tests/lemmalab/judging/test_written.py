"""Checks whose statements are written in LaTeX."""

import json
import subprocess
import sys

import pytest
import sympy

from lemmalab import Claim, from_latex, run

r = sympy.Symbol("r", positive=True)
TEXT = r"""Let $x, y \in \mathbb{R}^d$ and $r = \|x - y\|_2$. Then
$|\|x\|_2 - \|y\|_2| \le \bound{gap}$."""
ROWS = r"Let $r_1, \dots, r_n \ge 0$ and $c > 0$. Suppose that $r_j \le c$ for all $j$. "
SQUARES = r"Then $\sum_{j=1}^n r_j^2 \le c \sum_{j=1}^n r_j$."


def reverse_triangle(bound):
    claim = Claim(id="t/gap", title="Gap", statement=TEXT, bounds={"gap": bound})
    return from_latex(TEXT, name="lengths", claim=claim, effort=0.05)


def test_a_true_text_is_proved_for_every_dimension():
    outcome = run(check := reverse_triangle(r))
    assert (check.id, outcome.proof["scope"]) == ("t/gap/lengths", "every dimension")
    assert r"\mathbb{R}^{d}" in outcome.reading
    assert all(point["r"] >= 0 for point in outcome.bounds["t/gap#gap"])


def test_a_false_text_is_refuted():
    outcome = run(reverse_triangle(r * 9 / 10))
    assert (outcome.verdict, outcome.proof) == ("refuted", None)


def test_steps_cite_a_check_whose_symbols_they_define():
    lemma = from_latex(
        ROWS + SQUARES, name="squares", steps=[r"$0 \le \sum_{j=1}^n r_j (c - r_j)$"]
    )
    text = r"""Let $x_1, \dots, x_n \in \mathbb{R}^d$. Suppose that $\|x_j\|_2 \le 2$ for all $j$.
    Then $\sum_{j=1}^n \|x_j\|_2^2 \le 2 \sum_{j=1}^n \|x_j\|_2$."""
    steps = [r"Let $r_j = \|x_j\|_2$ and $c = 2$.", r"$r_j \le c$ for all $j \le n$", lemma]
    proof = run(from_latex(text, name="lengths", steps=steps, effort=0.05)).proof
    assert proof["complete"]
    assert len(proof["certificate"]["cases"][0]["proofs"][0]["steps"]["lemmas"]) == 1


def test_a_false_step_is_not_taken_on_trust():
    false = r"$\sum_{j=1}^n r_j \le c$"
    example = {"n": 1, "r": [1], "c": 2}
    outcome = run(from_latex(ROWS + f"Then {false}.", name="f", steps=[false], example=example))
    assert (outcome.verdict, outcome.proof) == ("holds", None)


@pytest.mark.parametrize(
    ("example", "verdict", "said"),
    [
        ({"n": 2, "r": [1, 2], "c": 2}, "holds", "Proved"),
        ({"n": 2, "r": [1, 3], "c": 2}, "inconclusive", "preconditions"),
        ({"n": 2, "r": [-1, 2], "c": 2}, "error", "outside its range"),
        ({"n": 3, "r": [1, 2], "c": 2}, "error", "wrong shape"),
        ({"n": 2, "r": [1, 2]}, "error", "no value of $c$"),
    ],
)
def test_an_example_must_meet_the_hypotheses(example, verdict, said):
    outcome = run(from_latex(ROWS + SQUARES, name="squares", example=example))
    assert outcome.verdict == verdict
    assert said in outcome.reason


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        (r"Let $x > 0$. Then $x \le 2 (x$.", {}, "cannot be checked"),
        (r"Let $x > 0$. Then $x \le 1$.", {"example": {"x": 1}}, "every size"),
    ],
)
def test_a_text_that_cannot_be_checked_is_an_error(text, options, said):
    outcome = run(from_latex(text, name="bad", **options))
    assert outcome.verdict == "error"
    assert said in outcome.reason


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        (r"$1 \le 2$", {}, "Then"),
        (TEXT, {}, "no bound 'gap'"),
        (ROWS + SQUARES, {"steps": "$1 < 2$"}, "steps must list"),
        (ROWS + SQUARES, {"strict": True}, "strictness"),
    ],
)
def test_a_bad_declaration_is_refused(text, options, said):
    with pytest.raises((TypeError, ValueError), match=said):
        from_latex(text, name="bad", **options)


def test_another_bound_is_checked_and_the_printed_one_audited(tmp_path):
    (claims := tmp_path / "gap.py").write_text(
        f"import sympy\nfrom lemmalab import Claim, from_latex\nTEXT = {TEXT!r}\n"
        "r = sympy.Symbol('r', positive=True)\n"
        "claim = Claim(id='gap/gap', title='Gap', statement=TEXT, bounds={'gap': r})\n"
        "lengths = from_latex(TEXT, name='lengths', claim=claim, effort=0.05)\n"
    )

    def lemmalab(*words):
        return subprocess.run([sys.executable, "-m", "lemmalab", *words], cwd=tmp_path).returncode

    verify = ("verify", claims, "--jobs", "1", "--out")
    assert lemmalab(*verify, "halved", "--bound", "gap=r/2") == 1
    assert lemmalab(*verify, "printed") == 0
    [claim] = json.loads((tmp_path / "printed/results.json").read_text())["claims"]
    assert claim["status"] == "proved"
    assert claim["checks"][0]["description"] == " ".join(claim["statement"].split())
    assert claim["checks"][0]["source"].endswith("gap.py:6")
    assert lemmalab("audit", "printed/results.json", claims) == 0
