import math

import numpy as np
import pytest
from scipy import special

from lemmalab import big_o, check, run, spaces
from lemmalab.evidence.measures import read

LONG = spaces.log_integer(2, 10**6)


def largest_normal(d, rng, size):
    return -special.ndtri(-np.expm1(-rng.standard_exponential(size) / d))


def test_a_bound_holds_with_its_least_constant():
    @big_o(n=LONG, sigma=spaces.log_real(0.01, 100))
    def mean(n, sigma, rng, size):
        return abs(rng.normal(0, sigma / n**0.5, size)), sigma / n**0.5

    outcome = run(mean)
    assert outcome.verdict == "holds"
    assert outcome.evidence["constant"] == pytest.approx(math.sqrt(2 / math.pi), rel=0.03)


def test_a_missing_logarithm_is_caught_and_a_slow_approach_is_not_accused():
    whole = big_o(d=LONG)(lambda d, rng, size: (largest_normal(d, rng, size), np.log(d) ** 0.5))
    assert run(whole).verdict == "holds"
    outcome = run(big_o(d=LONG)(lambda d, rng, size: (largest_normal(d, rng, size), 1)))
    evidence = read("big_o", outcome.evidence)
    assert outcome.verdict == "refuted"
    assert evidence.growth == "like (log d)^0.6 as d grows"
    assert evidence.path[-1].inputs == {"d": 10**6}
    assert evidence.path[-1].interval[0] < 4.863 < evidence.path[-1].interval[1]
    assert evidence.figures[0]["x_label"] == "d"


def test_growth_in_a_quotient_is_named():
    outcome = run(big_o(n=LONG, d=LONG)(lambda n, d: (d / n, math.sqrt(d / n))))
    assert outcome.evidence["growth"] == "like (d/n)^0.50 as d/n grows"


@pytest.mark.parametrize(("power", "verdict"), [(1, "holds"), (2, "refuted")])
def test_a_long_transient_is_told_from_a_diverging_diagonal(power, verdict):
    @big_o(t=LONG, gap=spaces.log_real(1e-8, 1))
    def decay(t, gap):
        return gap * math.exp(-gap * t), t**-power

    outcome = run(decay)
    assert outcome.verdict == verdict
    if power == 1:
        assert outcome.evidence["constant"] == pytest.approx(1 / math.e, rel=1e-3)
    else:
        assert "gap like t^-1.0" in outcome.evidence["growth"]


@pytest.mark.parametrize("top", [500, 2000, 10**4])
def test_a_crossover_near_the_end_of_a_range_asks_for_a_wider_one(top):
    outcome = run(big_o(n=spaces.log_integer(2, top))(lambda n: (n**0.5, n**0.5 + 20)))
    assert (outcome.verdict, outcome.evidence["widen"]) == ("inconclusive", ["n"])


def test_a_short_range_refutes_nothing():
    assert run(big_o(n=spaces.log_integer(2, 16))(lambda n: (n, 1))).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("space", "sides", "verdict"),
    [
        (spaces.log_real(1e-3, 1), lambda x: (x**3, 1), "holds"),
        (spaces.log_real(1e-3, 1), lambda x: (1, x), "refuted"),
        (spaces.real(1e-6, 1), lambda x: (1, x), "holds"),
        (spaces.real(0, 1), lambda x: (math.sqrt(1 - x), 1 - x), "refuted"),
        (spaces.real(0, 1), lambda x: (math.sin(x), x), "holds"),
        (spaces.real(0, 1), lambda x: (1, x), "refuted"),
        (spaces.real(-math.inf, 0), lambda x: (math.log1p(x * x), 1), "refuted"),
        (spaces.real(0, math.inf), lambda x: (x, 1 + x), "holds"),
        (spaces.log_integer(1, 500), lambda x: (2.0**x, x), "refuted"),
        (LONG, lambda x: (2 ** math.ceil(math.log2(x)), x), "holds"),
        (LONG, lambda x: (0, x), "inconclusive"),
    ],
)
def test_only_an_open_end_can_diverge(space, sides, verdict):
    assert run(big_o(x=space)(sides)).verdict == verdict


def test_a_dependent_range_keeps_its_open_end():
    declare = big_o(d=spaces.log_integer(2, 100), n=spaces.log_integer("d", 10**6))
    assert (
        run(declare(lambda d, n: (math.log(n), math.log(d))), profile="quick").verdict == "refuted"
    )


@pytest.mark.parametrize(("power", "verdict"), [(1, "holds"), (0.75, "refuted")])
def test_a_thin_region_is_followed(power, verdict):
    @check(requires={"nearly square": lambda n, d: d <= n <= 1.1 * d}, effort=0.1)
    @big_o(n=LONG, d=LONG)
    def size(n, d):
        return n, d**power

    assert run(size).verdict == verdict


def test_an_end_that_the_preconditions_cut_off_is_not_judged():
    capped = check(requires={"small": lambda n: n < 5000})(big_o(n=LONG)(lambda n: (n, 1)))
    outcome = run(capped)
    assert (outcome.verdict, outcome.evidence["widen"]) == ("inconclusive", ["n"])


@pytest.mark.parametrize(("power", "verdict"), [(0, "holds"), (1, "refuted")])
def test_the_right_side_may_be_random(power, verdict):
    @big_o(n=LONG)
    def noisy(n, rng, size):
        return np.log(n) ** power * rng.exponential(size=size), rng.exponential(size=size)

    assert run(noisy).verdict == verdict


@pytest.mark.parametrize("seed", range(4))
def test_a_ratio_that_creeps_to_its_constant_in_two_variables_is_not_accused(seed):
    @big_o(n=spaces.log_integer(1, 1000), d=spaces.log_integer(2, 10**8))
    def largest_mean_of_exponentials(n, d, rng, size):
        largest = special.gammainccinv(n, -np.expm1(-rng.standard_exponential(size) / d)) / n - 1
        return largest, np.sqrt(np.log(d) / n) + np.log(d) / n

    assert run(largest_mean_of_exponentials, seed=seed).verdict in ("holds", "inconclusive")
