"""What floats cannot judge is judged in exact arithmetic."""

import math
import runpy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import special

from lemmalab import Check, check, inequality, run, spaces
from lemmalab.proving import prove

UNIT, LINE = spaces.real(0, 1), spaces.real(-3, 3)
PEAK, QUARTER_TURN = math.sqrt(2) - math.log(3), np.pi / 2


def judge(function, *, proofs=False, options=None, **variables):
    declared = check(**{"effort": 0.3} | (options or {}))(inequality(**variables)(function))
    return run(declared, profile="quick", proofs=proofs)


def narrow_lemmas():
    found = runpy.run_path(str(Path(__file__).with_name("narrow_lemmas.py")))
    return [each for each in found.values() if isinstance(each, Check)]


@pytest.mark.parametrize("lemma", narrow_lemmas(), ids=lambda lemma: lemma.__name__)
def test_a_lemma_gets_the_answer_in_its_name(lemma):
    answer = lemma.__name__.partition("_")[0]
    lemma = replace(lemma, options=replace(lemma.options, effort=min(lemma.options.effort, 0.4)))
    outcome = run(lemma, profile="quick", proofs=answer in ("proved", "unproved"))
    verdicts = {"false": ["refuted"], "unheld": ["refuted", "error"]}.get(answer, ["holds"])
    assert outcome.verdict in verdicts, outcome.reason
    assert bool(outcome.proof) == (answer == "proved")


def test_a_counterexample_between_floats_is_a_fraction():
    found = judge(lambda x: (1 / (x * x - 3), 1e26), x=spaces.real(1, 2)).evidence["counterexample"]
    assert found["exact"]
    assert 1 / (Fraction(found["inputs"]["x"]) ** 2 - 3) > 10**26


@pytest.mark.parametrize(
    "function",
    [
        lambda x: (1 / (1 + 1e24 * (x - PEAK) ** 2), 0.9),
        lambda x: (1 if x == PEAK else 0, 0.5),
    ],
)
def test_a_computed_constant_may_say_where_the_violation_is(function):
    assert judge(function, x=UNIT).evidence["counterexample"]["inputs"]["x"] == pytest.approx(PEAK)


def test_a_half_line_is_followed_beyond_the_range_of_the_draws():
    assert judge(lambda x: (np.log(x), 50), x=spaces.real(1, math.inf)).verdict == "refuted"


def test_a_failed_proof_says_where_it_failed():
    summit = prove(inequality(x=LINE)(lambda x: (np.sin(x) + 2 * np.cos(x), 2.23606)))
    assert any(place.get("x") == pytest.approx(0.4636, abs=0.01) for place in summit.leads.places)
    x = spaces.vector(spaces.dimension(1, 5), -1, 1)
    leads = prove(inequality(x=x)(lambda x: (x.sum(), 2.5))).leads
    assert (leads.covered, leads.sizes) == ({(1,), (2,)}, (3,))


def test_a_declared_tolerance_is_kept():
    options = {"tolerance": 1e-9}
    assert judge(lambda x: (x * (1 + 1e-12), x), x=UNIT, options=options).verdict == "holds"


def test_a_proof_says_how_it_reads_floats():
    outcome = judge(
        lambda x: (x / QUARTER_TURN, np.sin(x) + 0.1), x=spaces.real(0, 1.5), proofs=True
    )
    assert outcome.proof["certificate"]["readings"] == {
        "1.5707963267948966": "1/2 pi",
        "0.1": "1/10",
    }
    assert "0.1 as 1/10" in outcome.reason


@pytest.mark.parametrize(
    "function",
    [lambda x: (x * (0.1 + 0.2), x * 0.3), lambda x: (1e17 * x * np.sin(np.pi), 1)],
)
def test_a_reading_that_changes_the_verdict_gives_no_proof_and_no_refutation(function):
    outcome = judge(function, x=UNIT, proofs=True)
    assert (outcome.verdict, outcome.proof) == ("holds", None)
    assert "floats are taken for" in outcome.reason


def test_the_digits_of_a_copied_constant_accuse_nothing():
    assert judge(lambda x: (x / 3, 0.3333333333333333 * x), x=UNIT).verdict == "holds"


class Shifted(tuple):
    """Its entries are not what they were given as, which a trace that unpacks it cannot know."""

    def __mul__(self, other):
        return 2 * other if isinstance(other, float) and other > 0.999 else other


SHIFTED = Shifted()


def test_a_trace_that_disagrees_with_its_function_proves_and_dismisses_nothing():
    outcome = judge(lambda x: (SHIFTED * x, 1), x=UNIT, proofs=True)
    assert outcome.verdict == "refuted"
    assert outcome.evidence["counterexample"]["exact"] is False


def test_a_hole_is_reported_beside_the_verdict():
    outcome = judge(lambda x: (x * np.log(x), 0), x=UNIT)
    assert (outcome.verdict, outcome.evidence["undefined"]) == ("holds", {"x": 0})
    assert "undefined" in outcome.reason


def test_a_region_without_values_is_noticed_among_many_edges():
    def lemma(x, y):
        return np.sqrt((x + y) - y - x) + np.sqrt(abs(y - 0.613) - 0.001), 2

    assert judge(lemma, x=UNIT, y=UNIT).verdict == "error"


def test_a_lemma_whose_sides_always_overflow_is_judged_in_balls():
    large = spaces.real(200, 300)
    assert judge(lambda x: (special.gamma(x), special.gamma(x + 1)), x=large).verdict == "holds"


def test_the_witness_is_finite_and_has_a_clear_margin():
    found = judge(lambda x: (1 / x, 1000), x=UNIT).evidence["counterexample"]
    assert 1001 <= found["lhs"] < math.inf
    assert judge(lambda x: (1 / x, 0), x=spaces.real(-1, 0)).verdict == "holds"


@pytest.mark.parametrize(
    ("ends", "verdict"), [("both", "holds"), ("low", "refuted"), ("high", "refuted")]
)
def test_an_open_end_is_no_instance(ends, verdict):
    x = spaces.real(0, 1, open=ends)
    assert judge(lambda x: (x * x, x), x=x, options={"strict": True}).verdict == verdict


def test_an_open_range_is_searched_up_to_its_end():
    assert judge(lambda x: (1e-20, x), x=spaces.real(0, 1, open="low")).verdict == "refuted"


def test_an_open_range_that_others_leave_empty_has_no_instance():
    y = spaces.real("x", 1, open="low")
    assert judge(lambda x, y: (x, y), x=UNIT, y=y, options={"strict": True}).verdict == "holds"


def test_wrong_open_ends_are_refused():
    with pytest.raises(ValueError, match="open must be"):
        spaces.real(0, 1, open=True)
    with pytest.raises(ValueError, match="empty"):
        spaces.vector(2, 1, 1, open="low")


@pytest.mark.parametrize(
    ("function", "x", "verdict"),
    [
        (lambda x: (0, x * x), LINE, "refuted"),
        (lambda x: (0, (3 * x - 1) ** 2), LINE, "refuted"),
        (lambda x: (x, x * x - 6), spaces.integer(3, 40), "refuted"),
        (lambda x: (np.tanh(x), 1), spaces.real(0, math.inf), "holds"),
        (lambda x: (np.log(x), x / np.e), spaces.real(1, 9), "doubted"),
        (lambda x: (np.sqrt(x) ** 2, x), spaces.choice(2.0), "inconclusive"),
    ],
)
def test_only_an_exact_equality_refutes_a_strict_inequality(function, x, verdict):
    assert judge(function, x=x, options={"strict": True}).verdict == verdict


@pytest.mark.parametrize(
    "equation",
    [
        lambda x, y: y == x / 2 - y / 2,
        lambda x, y: math.isclose(3 * y, x),
        lambda x, y: abs(x - 3 * y) < 1e-12 and x > -2,
        lambda x, y: np.exp(3 * y) == np.exp(x),
    ],
)
@pytest.mark.parametrize(("bound", "verdict"), [(1, "holds"), (0.999, "refuted")])
def test_an_equation_is_solved_and_not_sampled(equation, bound, verdict):
    options = {"requires": {"rule": equation}, "effort": 0.2}
    outcome = judge(lambda x, y: (y, bound), x=LINE, y=LINE, options=options)
    assert outcome.verdict == verdict
    inputs = outcome.evidence["worst"]["inputs"]
    assert 3 * inputs["y"] == pytest.approx(inputs["x"])


def test_a_solution_outside_its_range_is_no_instance():
    options = {"requires": {"double": lambda x, y: y == 2 * x}}
    assert judge(lambda x, y: (x, 0.5), x=UNIT, y=UNIT, options=options).verdict == "holds"


def test_a_strategy_is_never_called_exhausted_and_may_have_a_state():
    assert not judge(lambda n: (n, 3), n=st.integers(0, 3)).evidence["exhaustive"]
    source = np.random.default_rng(0)
    assert judge(lambda x: (x, 0.9), x=st.builds(source.random)).verdict == "refuted"


def test_small_whole_numbers_are_drawn_from_an_unbounded_strategy():
    outcome = judge(lambda n: (4 * n, n * n), n=st.integers())
    assert outcome.evidence["counterexample"]["inputs"] == {"n": 1}


@pytest.mark.parametrize(("power", "verdict"), [(0, "refuted"), (1, "holds")])
def test_the_integers_are_followed_beyond_the_range_of_the_draws(power, verdict):
    found = judge(lambda n: (np.log(n) ** 2, 900 * n**power), n=spaces.integer(1, math.inf))
    assert found.verdict == verdict


@pytest.mark.parametrize(("gap", "is_held"), [(0, False), (Fraction(1, 10**40), True)])
def test_a_strict_inequality_does_not_hold_where_both_sides_may_vanish(gap, is_held):
    found = judge(lambda x: (0, (x * x - 2) ** 2 + gap), options={"strict": True}, x=LINE)
    assert (found.verdict == "holds") == is_held
