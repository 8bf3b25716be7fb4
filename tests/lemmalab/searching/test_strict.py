"""A strict inequality whose sides touch does not hold, and one whose sides only approach does."""

import numpy as np
import pytest

from lemmalab import check, from_latex, inequality, run, spaces


def judge(given, goal, *, proofs):
    lemma = from_latex(f"Let {given}. Then ${goal}$.", name="strict", effort=0.5)
    return run(lemma, profile="quick", proofs=proofs)


@pytest.mark.parametrize(
    ("given", "goal", "where"),
    [
        ("$x > 0$", r"\log x < x/e", "stands for e."),
        ("$x > 0$", r"\sin x < 1", "stands for 1/2 pi."),
        ("$x > 0$", r"x^2 + 200 > 20 \sqrt{2} x", "stands for sqrt(200)."),
        (r"$x > 0$ with $x^2 \le 2$", "x^4 < 4", "stands for sqrt(2)."),
    ],
)
def test_equality_that_is_proved_at_a_named_point_refutes(given, goal, where):
    outcome = judge(given, goal, proofs=True)
    assert outcome.verdict == "refuted"
    assert outcome.reason.endswith(where)


@pytest.mark.parametrize("goal", ["|e^x - 3x| > 0", r"x \log x > -1/e"])
def test_a_touch_that_is_not_proved_is_doubted(goal):
    assert judge("$x > 0$", goal, proofs=False).verdict == "doubted"


@pytest.mark.parametrize(
    ("given", "goal"),
    [
        (r"$x \ne 0$", "e^x > 1 + x"),
        (r"$x > 0$ with $x \ne e$", r"\log x < x/e"),
        ("$x > 0$ with $x^2 < 2$", "x^4 < 4"),
        ("$x > 0$", r"x^2 - \lfloor x^2 \rfloor < 1"),
        ("$x > 0$", "e^{-x^4} > 0"),
        ("$x > 1$", "e^{-1/(x-1)} > 0"),
    ],
)
def test_sides_that_only_approach_each_other_hold(given, goal):
    assert judge(given, goal, proofs=False).verdict == "holds"


@pytest.mark.parametrize(
    ("function", "x"),
    [
        (lambda x: (4 * np.cos(x), np.cos(2 * x) + 3), spaces.real(20, 30)),
        (lambda x: (0, (np.log(x) - np.sqrt(x) * np.log(2)) ** 2), spaces.integer(5, 40)),
    ],
)
def test_a_flat_touch_and_one_at_a_whole_number_are_seen(function, x):
    lemma = check(strict=True)(inequality(x=x)(function))
    assert run(lemma, profile="quick", proofs=False).verdict == "doubted"
