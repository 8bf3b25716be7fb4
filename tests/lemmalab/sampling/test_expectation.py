import numpy as np
import pytest
from hypothesis import strategies
from scipy import stats

from lemmalab import check, expectation, run, spaces
from lemmalab.declaring.progress import latest_progress
from lemmalab.evidence.measures import read


def judged(declared, effort=0.1, requires=None, **options):
    return run(check(effort=effort, requires=requires)(declared), **options)


def coin_tail(rate):
    @expectation(n=spaces.integer(1, 100), p=spaces.real(0, 1), t=spaces.real(0, 1))
    def tail(n, p, t, rng, size):
        return rng.binomial(n, p, size) >= n * (p + t), np.exp(-rate * n * t**2)

    return tail


def test_hoeffding_holds_and_is_not_tight():
    outcome = judged(coin_tail(2))
    assert outcome.verdict == "holds"
    assert not outcome.evidence["tight"]
    assert outcome.evidence["interval"][1] < 0
    done, total = latest_progress()
    assert total / 4 < done <= total


def test_a_refutation_is_real_and_can_be_replayed():
    tail = coin_tail(3)
    outcome = judged(tail)
    evidence = read("expectation", outcome.evidence)
    n, p, t = evidence.worst.values()
    excess = stats.binom.sf(np.ceil(n * (p + t)) - 1, n, p) - evidence.rhs
    assert (outcome.verdict, evidence.event) == ("refuted", True)
    assert 0 < evidence.interval[0] < excess < evidence.interval[1]
    happened, bound = eval(evidence.replay, {"tail": tail, "worst": evidence.worst, "numpy": np})
    assert happened.mean() > bound
    assert evidence.figures[0]["type"] == "plot"


@pytest.mark.parametrize(("factor", "verdict"), [(1, "holds"), (0.9, "refuted")])
def test_a_bound_that_is_attained_is_tight(factor, verdict):
    @expectation(k=spaces.integer(1, 30))
    def chi_square(k, rng):
        return rng.chisquare(k), factor * k

    outcome = judged(chi_square)
    assert (outcome.verdict, outcome.evidence["tight"]) == (verdict, factor == 1)
    if factor == 1:
        assert 0 < outcome.evidence["resolution"] < 0.25 * outcome.evidence["rhs"]


@pytest.mark.parametrize(("least", "verdict"), [(0.4, "holds"), (0.55, "refuted")])
def test_an_event_may_stand_on_the_right(least, verdict):
    @expectation(shift=spaces.real(0, 3))
    def positive(shift, rng, size):
        return least, rng.normal(shift, size=size) > 0

    assert judged(positive).verdict == verdict


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("sign", "verdict"), [(1, "holds"), (-1, "refuted")])
def test_skewed_draws_fool_it_in_neither_direction(sign, verdict, seed):
    @expectation()
    def gamble(rng):
        return sign * (1.0 if rng.random() < 0.99 else -250.0), 0

    assert judged(gamble, effort=0.5, seed=seed).verdict == verdict


def test_a_mean_carried_by_a_heavy_tail_is_not_accused():
    @expectation(shape=spaces.real(1.05, 2))
    def pareto_mean(shape, rng, size):
        return 1 / (shape - 1), rng.pareto(shape, size)

    assert judged(pareto_mean).verdict != "refuted"


def test_an_infinite_mean_does_not_hold():
    cauchy = expectation()(lambda rng, size: (abs(rng.standard_cauchy(size)), 50))
    assert judged(cauchy).verdict != "holds"


@pytest.mark.parametrize("scale", [1e-170, 1e170])
@pytest.mark.parametrize(("bound", "verdict"), [(1.2, "holds"), (0.8, "refuted")])
def test_the_scale_is_immaterial(scale, bound, verdict):
    scaled = expectation()(lambda rng, size: (scale * rng.exponential(size=size), scale * bound))
    assert judged(scaled).verdict == verdict


@pytest.mark.parametrize("bound", [1e-12, 1.5])
def test_a_bound_that_could_not_have_failed_is_inconclusive(bound):
    never = expectation(x=spaces.real(0, 1))(lambda x, rng, size: (rng.random(size) > 2, bound))
    assert judged(never).verdict == "inconclusive"


def test_preconditions_are_met_and_can_be_dropped():
    @expectation(x=spaces.real(0, 2), y=spaces.real(0, 1))
    def square(x, y, rng, size):
        return rng.normal(x * x, 0.1, size), x

    requires = {"small": lambda x: x <= 1, "idle": lambda y: y > 0.5}
    outcome = judged(square, requires=requires, drop_preconditions=True)
    assert outcome.verdict == "holds"
    assert outcome.evidence["preconditions"] == {
        "small": "needed",
        "idle": "not shown to be needed",
    }
    assert judged(square, requires={"never": lambda x: x > 3}).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x, rng: (np.sqrt(-1 - x * rng.random()) > 1, 0.5), "NaN arose"),
        (lambda x, rng: (np.nan, 1), "left side is NaN"),
        (lambda x, rng: rng.random(), "pair"),
        (lambda x, rng: (rng.random(3), 1), "size"),
        (lambda x, rng, size: (rng.random((size, 2)), 1), "shapes"),
        (lambda x, rng: (np.random.default_rng().random(), 1), "draw from it alone"),
    ],
)
def test_a_faulty_function_is_an_error_that_names_the_cause(function, cause):
    outcome = judged(expectation(x=spaces.real(0, 1))(function))
    assert outcome.verdict == "error"
    assert cause in outcome.reason


@pytest.mark.parametrize(
    ("declare", "cause"),
    [
        (lambda: expectation(lambda rng: (0, 1)), "keywords only"),
        (lambda: expectation(rng=spaces.real(0, 1)), "cannot name a variable"),
        (lambda: expectation(x=strategies.floats()), "must be a space"),
        (lambda: expectation(x=spaces.real(0, 1))(lambda x: (0, 1)), "needs a parameter rng"),
        (lambda: expectation(x=spaces.real(0, 1))(lambda y, rng: (0, 1)), "disagree"),
    ],
)
def test_a_wrong_declaration_is_refused(declare, cause):
    with pytest.raises(ValueError, match=cause):
        declare()
