"""Lemmas that tempt a search into a wrong verdict, by kind."""

import json
import math
import random

import numpy as np
import pytest
from hypothesis import assume, note
from hypothesis import strategies as st
from scipy import integrate, sparse, special

from lemmalab import check, from_latex, identity, inequality, run, spaces, witness
from lemmalab.declaring.progress import latest_progress

norm = np.linalg.norm
UNIT = spaces.real(0, 1)


def judge(function, *, effort=0.3, seed=0, **variables):
    declared = check(effort=effort)(inequality(**variables)(function))
    return run(declared, seed=seed, profile="quick", proofs=False)


def hidden(function):
    """Keep the tracer out, so that only the screen for noise can tell rounding."""

    def lemma(**inputs):
        try:
            return function(**inputs)
        finally:
            pass

    return lemma


both_ways = pytest.mark.parametrize("wrap", [lambda function: function, hidden])


def test_instances_that_print_alike_are_all_tried():
    diagonals = st.integers(1, 4).map(lambda k: sparse.eye_array(2) * k)
    assert judge(lambda a: (a.sum(), 7), a=diagonals).evidence["counterexample"]["lhs"] == 8


@both_ways
def test_a_tiny_ratio_of_large_and_small_entries_is_no_rounding(wrap):
    outcome = judge(
        wrap(lambda v: (1e-18, v.min() / v.max())), v=spaces.stack(3, spaces.log_real(1e-24, 1))
    )
    assert outcome.verdict == "refuted"


def power(matrix, exponent):
    values, vectors = np.linalg.eigh(matrix)
    return vectors @ np.diag(np.maximum(values, 0) ** exponent) @ vectors.T


@pytest.mark.parametrize(
    ("exponent", "verdict"), [(0.5, "holds"), (0.25, "holds"), (1.2, "refuted")]
)
def test_rounding_near_singular_matrices_is_no_violation(exponent, verdict):
    def monotone(a, b):
        return np.linalg.eigvalsh(power(a, exponent) - power(a + b, exponent)).max(), 0

    size = spaces.dimension(2, 3)
    outcome = judge(monotone, a=spaces.covariance(size, 0, 1), b=spaces.covariance(size, 0, 1))
    assert outcome.verdict == verdict


@pytest.mark.parametrize("root", [np.sqrt, math.sqrt, lambda x: x**0.5])
def test_the_root_of_a_number_just_under_zero_is_passed_over(root):
    def sine(x, y):
        return root(1 - (x @ y) ** 2), norm(x - y)

    outcome = judge(sine, x=spaces.sphere(3), y=spaces.sphere(3))
    assert outcome.verdict == "holds"
    assert "passed over" in outcome.reason
    assert judge(lambda x: (root(x - 1e-3), 1), x=UNIT).verdict == "error"


def test_a_root_just_under_zero_is_passed_over_where_nothing_can_be_moved():
    def deviation(n):
        return np.sqrt(np.mean(np.full(3, n / 10) ** 2) - np.mean(np.full(3, n / 10)) ** 2), 1

    assert "passed over" in judge(deviation, n=spaces.integer(1, 30)).reason


def test_a_finite_domain_within_the_budget_is_tried_whole():
    digits = spaces.integer(1, 85)
    outcome = judge(lambda m, n: (float(100 * m + n == 6143), 0), m=digits, n=digits, effort=1)
    assert outcome.evidence["exhaustive"]
    assert outcome.evidence["counterexample"]["inputs"] == {"m": 61, "n": 43}


@pytest.mark.parametrize(
    "function",
    [
        lambda n: (3 ** (n - 2), 2 * np.prod(np.arange(1, n + 1))),
        lambda n: (n, np.int64(7) ** n),
        lambda n: (0.5, (np.arange(1, 6) ** n).sum() / n),
        hidden(lambda n: (n, np.cumprod(np.full(n, 6))[-1])),
    ],
)
def test_a_wrapped_integer_is_reported_as_such(function):
    outcome = judge(function, n=spaces.integer(2, 40))
    assert outcome.verdict == "error"
    assert "integer overflow" in outcome.reason


def test_a_wrapped_integer_hides_no_violation():
    outcome = judge(lambda n: (np.prod(np.full(n, 2)), 2**65), n=spaces.integer(1, 70))
    assert outcome.verdict != "holds"


def test_a_real_counterexample_outweighs_an_overflow_elsewhere():
    outcome = judge(lambda n: (2**n, np.prod(np.arange(1, n + 1))), n=spaces.integer(1, 30))
    assert outcome.evidence["counterexample"]["inputs"] == {"n": 1}


def test_a_step_in_floats_gives_no_exact_counterexample():
    def interest(n, x):
        return x * (1 + 2 / n) ** n, x * math.exp(2)

    assert judge(interest, n=spaces.integer(1, 10**10), x=spaces.real(1, 3)).verdict == "holds"

    def mills(k):
        return k / (k * k + 1) * math.exp(-k * k / 2) / math.sqrt(2 * math.pi), 1 - special.ndtr(k)

    for lemma in (mills, hidden(mills)):
        assert judge(lemma, k=spaces.integer(1, 12)).verdict == "holds"


@pytest.mark.parametrize("x", [st.floats(-2, 2), spaces.real(-2, 2)])
@pytest.mark.parametrize(("limit", "verdict"), [(1, "holds"), (1.5, "refuted")])
def test_assume_is_a_precondition(x, limit, verdict):
    def lemma(x):
        assume(abs(x) <= limit)
        return x**4, x**2

    assert judge(lemma, x=x).verdict == verdict


def test_a_lemma_on_strategies_may_take_notes():
    assert judge(lambda n: (note(n) or n, n * n), n=st.integers(0, 20)).verdict == "holds"


def test_a_filter_that_lets_nothing_through_is_inconclusive():
    outcome = judge(lambda n: (n, 0), n=st.integers(0, 10**9).filter(lambda n: n * n % 4 == 3))
    assert outcome.verdict == "inconclusive"
    assert "filter" in outcome.reason


@pytest.mark.parametrize(("slack", "verdict"), [(0, "holds"), (1, "refuted")])
def test_a_lemma_may_draw_from_data(slack, verdict):
    def lemma(data, n):
        return data.draw(st.integers(0, n + slack)), n

    outcome = judge(lemma, data=st.data(), n=spaces.integer(1, 9))
    assert outcome.verdict == verdict
    if slack:
        inputs = outcome.evidence["counterexample"]["inputs"]
        assert inputs["data"] == [inputs["n"] + 1]


@pytest.mark.parametrize(("shift", "verdict"), [(0, "holds"), (1, "refuted")])
def test_integers_of_thousands_of_digits(shift, verdict):
    def lemma(n):
        return math.factorial(n) + shift, n * math.factorial(n - 1)

    outcome = judge(lemma, n=spaces.integer(2000, 2003))
    assert outcome.verdict == verdict
    assert len(outcome.reason) < 300
    huge = run(witness(n=10**5000)(lambda n: (n + shift, n)), proofs=False)
    assert huge.verdict == verdict
    json.dumps([outcome.evidence, huge.evidence], allow_nan=False)


def test_an_integer_beyond_the_floats_is_no_infinity():
    assert judge(lambda x: (x, 10**5000), x=UNIT, effort=0.02).verdict == "holds"


@pytest.mark.parametrize("variable", [UNIT, spaces.integer(0, 20), st.floats(0, 1)])
@pytest.mark.parametrize("make", [np.random.default_rng, random.Random])
def test_a_lemma_that_draws_its_own_numbers_is_sent_to_expectation(variable, make):
    source = make(0)
    outcome = judge(lambda x: (source.random(), 2 + x), x=variable)
    assert outcome.verdict == "error"
    assert "not a function of its inputs" in outcome.reason
    assert "@expectation" in outcome.reason


def test_a_rare_random_event_is_not_put_down_to_rounding():
    source = np.random.default_rng(0)
    outcome = judge(lambda x: (float(source.random() < 0.004), 0.01 + x / 2), x=UNIT)
    assert "not a function of its inputs" in outcome.reason


@pytest.mark.parametrize(
    ("space", "constant", "verdict"),
    [(spaces.vector(1000, -1, 1), 0.98, "refuted"), (spaces.matrix(32, 32, -1, 1), 1, "holds")],
)
def test_a_thousand_entries_get_a_verdict(space, constant, verdict):
    outcome = judge(lambda x: (abs(x).sum(), constant * math.sqrt(x.size) * norm(x)), x=space)
    assert outcome.verdict == verdict


def test_a_counterexample_shrinks_in_its_dimension():
    x = spaces.vector(spaces.dimension(1, 40), -1, 1)
    outcome = judge(lambda x: (x.sum(), 2.6 * norm(x)), x=x, effort=1)
    assert len(outcome.evidence["counterexample"]["inputs"]["x"]) == 7


def test_progress_counts_the_calls():
    outcome = judge(lambda x: (x, 1), x=UNIT)
    done, total = latest_progress()
    assert outcome.evidence["instances"] <= done <= total


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: inequality(UNIT), "by name"),
        (lambda: identity(lambda x: (x, x)), "by name"),
        (lambda: witness(3), "by name"),
        (lambda: inequality(x=spaces.real), "call it"),
        (lambda: inequality(x=(0, 1)), "must be a space"),
        (lambda: inequality(x=UNIT)(3), "plain function"),
    ],
)
def test_a_wrong_declaration_names_its_cause(declare, message):
    with pytest.raises(TypeError, match=message):
        declare()


@pytest.mark.parametrize(
    ("highest", "bound", "verdict"),
    [(0.5, 3, "holds"), (2, 1e9, "inconclusive"), (2, 3, "refuted")],
)
def test_the_number_that_quad_gives_a_divergent_integral_passes_nothing(highest, bound, verdict):
    def lemma(power):
        return integrate.quad(lambda t: t**-power, 0, 1)[0], bound

    assert judge(lemma, power=spaces.choice(highest, highest / 2.5)).verdict == verdict


ROUNDED = math.nextafter(math.log(3), 2)


@pytest.mark.parametrize(
    ("function", "verdict"),
    [
        (lambda x: (np.log(np.log(x + 3)), 10), "doubted"),
        (lambda x: (1e-5, x**0.01), "doubted"),
        (lambda x: (np.log(x), x), "holds"),
        (lambda x: (ROUNDED * x, np.log(3) * x + 1), "holds"),
        (lambda x: (1 if (x + 1) - x <= 0.5 else 0, 0), "holds"),
    ],
)
def test_a_violation_that_no_float_can_hold_is_a_doubt(function, verdict):
    assert judge(function, x=spaces.real(0, math.inf, open="low")).verdict == verdict


def test_draws_that_meet_a_precondition_only_by_overflow_are_no_evidence():
    lemma = from_latex("Let $x, y > 0$ with $x^y = y^x$. Then $x = y$.", name="powers")
    assert run(lemma, profile="quick", proofs=False).verdict != "holds"
