"""Bounds with an unnamed constant that hold with high probability, and the classes of laws."""

import math

import numpy as np
import pytest
from scipy import stats

from lemmalab import check, expectation, high_probability, run, spaces
from lemmalab.declaring.spaces.laws import for_tails
from lemmalab.evidence.measures import read

DELTA = spaces.log_real(1e-9, 0.5)


def judged(declared):
    return run(check(effort=0.2)(declared))


def members(space, count=60):
    low, high = np.array(space.box()).T
    units = np.random.default_rng(0).random((count, len(low))).round(1)
    return [space.build(low + unit * (high - low)) for unit in units]


def test_the_least_constant_and_where_it_binds():
    @high_probability(scale=spaces.real(1, 3), delta=DELTA)
    def waiting(scale, delta, rng):
        return rng.exponential(scale), math.log(1 / delta)

    outcome = judged(waiting)
    evidence = read("high_probability", outcome.evidence)
    assert (outcome.verdict, evidence.worst["scale"]) == ("holds", 3)
    assert evidence.constant == pytest.approx(3, rel=1e-3)
    assert {"The constant over delta", "The tail"} <= {each["title"] for each in evidence.figures}


@pytest.mark.parametrize("delta", [0.2, 1e-9])
def test_the_constant_is_the_quantile_of_many_draws(delta):
    @high_probability(delta=delta)
    def total(rng, size):
        return rng.exponential(size=(size, 10)).sum(axis=1), 2

    truth = stats.gamma.isf(delta, 10) / 2
    assert judged(total).evidence["constant"] == pytest.approx(truth, rel=0.06)


@pytest.mark.parametrize(("power", "verdict"), [(1, "holds"), (0.5, "doubted")])
def test_a_root_of_the_logarithm_that_is_too_little(power, verdict):
    @high_probability(delta=DELTA)
    def product(delta, rng, size):
        return rng.standard_normal((size, 2)).prod(axis=1), math.log(3 / delta) ** power

    outcome = judged(product)
    assert outcome.verdict == verdict
    assert ("as delta falls" in outcome.reason) == (verdict == "doubted")


@pytest.mark.parametrize(
    ("laws", "verdict"),
    [
        (spaces.sub_gaussian(), "holds"),
        (spaces.sub_exponential(), "doubted"),
        (spaces.finite_moment(4), "doubted"),
    ],
)
def test_heavier_tails_break_a_gaussian_bound(laws, verdict):
    @high_probability(law=laws, delta=DELTA)
    def one_draw(law, delta, rng, size):
        return abs(law.draw(rng, size)), math.sqrt(math.log(2 / delta))

    assert judged(one_draw).verdict == verdict


def test_delta_may_be_a_function_of_the_variables():
    @high_probability(d=spaces.log_integer(2, 1000), delta=lambda d: d**-2.0)
    def normal(d, rng, size):
        return rng.standard_normal(size), 1

    assert judged(normal).evidence["growth"].startswith("like (log d)^0.")


def test_a_rate_of_zero_is_refuted():
    @high_probability(d=spaces.log_integer(1, 100), delta=0.1)
    def normal(d, rng, size):
        return rng.standard_normal(size), math.log(d)

    assert judged(normal).verdict == "refuted"


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda rng: (np.log(rng.standard_normal()), 1), "NaN"),
        (lambda rng: (rng.random(3), 1), "one number a draw"),
        (lambda rng: rng.random(), "pair"),
        (lambda rng: (np.random.default_rng().random(), 1), "from `rng` alone"),
        (lambda rng: (rng.random(10**5).sum(), 1), "sufficient statistic"),
    ],
)
def test_a_faulty_function_is_an_error_that_names_the_cause(function, cause):
    outcome = judged(high_probability(delta=0.01)(function))
    assert (outcome.verdict, cause in outcome.reason) == ("error", True)


@pytest.mark.parametrize(
    ("declare", "cause"),
    [
        (lambda: high_probability(n=spaces.integer(1, 2)), "delta"),
        (lambda: high_probability(delta=2), "between 0 and 1"),
        (lambda: high_probability(delta=0.1)(lambda: (0, 1)), "needs a parameter rng"),
        (lambda: spaces.finite_moment(1), "above 1"),
        (lambda: spaces.bounded_law(0, math.inf), "finite"),
        (lambda: spaces.design(0, 1), "0 < low"),
    ],
)
def test_a_wrong_declaration_is_refused(declare, cause):
    with pytest.raises(ValueError, match=cause):
        declare()


@pytest.mark.parametrize(
    ("laws", "slopes"),
    [(spaces.sub_gaussian(), np.linspace(-30, 30, 300)), (spaces.sub_exponential(), [-1, 0.3, 1])],
)
@np.errstate(all="ignore")
def test_every_member_has_the_light_tails_of_its_class(laws, slopes):
    for law in members(for_tails(laws)):
        t, p = np.array(slopes) * law.scale, law.shape
        moments = {
            "normal": np.exp(t * t / 2),
            "uniform": np.sinh(t) / t,
            "three points": 1 - p + p * np.cosh(t),
            "exponential": np.exp(-t) / (1 - t),
            "skewed right": p * np.exp(t * (1 - p)) + (1 - p) * np.exp(-t * p),
            "skewed left": p * np.exp(-t * (1 - p)) + (1 - p) * np.exp(t * p),
        }
        assert (moments[law.family] <= np.exp(np.square(slopes) / 2) * (1 + 1e-9)).all()


@pytest.mark.parametrize("laws", [spaces.finite_moment(), spaces.bounded_law(2, 5)])
def test_draws_and_averages_have_the_stated_mean_and_variance(laws):
    rng = np.random.default_rng(0)
    for law in (each for each in members(laws, 40) if each.shape > 0.02):
        for count, draws in ((1, law.draw(rng, 40_000)), (4, law.average(rng, 4, 40_000))):
            assert draws.mean() == pytest.approx(law.mean, abs=0.03 * law.variance**0.5)
            assert draws.var() == pytest.approx(law.variance / count, rel=0.15)
        if laws.name == "bounded_law":
            assert 2 - 1e-12 <= draws.min() <= draws.max() <= 5 + 1e-12
        else:
            assert law.variance == pytest.approx(1)


def test_a_design_keeps_its_eigenvalues_and_its_rows_have_that_covariance():
    rng = np.random.default_rng(0)
    for design in members(spaces.design(0.5, 2), 16):
        covariance, rows = design.covariance(5), design.rows(rng, 20_000, 5)
        values = np.linalg.eigvalsh(covariance)
        assert 0.5 - 1e-9 < values[0] <= values[-1] < 2 + 1e-9
        assert rows.T @ rows / len(rows) == pytest.approx(covariance, abs=0.1)


def test_a_bound_for_isotropic_rows_fails_on_a_correlated_design():
    @expectation(design=spaces.design(0.5, 2), signal=spaces.signal())
    def energy(design, signal, rng, size):
        vector = signal.vector(12, 4)
        assert (np.count_nonzero(vector), vector @ vector) == (4, pytest.approx(1))
        return (design.rows(rng, size, 12) @ vector) ** 2, 1.5

    assert run(check(effort=0.03)(energy)).verdict == "refuted"
