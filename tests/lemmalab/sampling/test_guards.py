"""Verdicts of rates, probabilities and experiments that could silently be wrong."""

import itertools
import math

import numpy as np
import pytest
from scipy import special, stats

from lemmalab import check, expectation, experiment, mean_interval, probability, rate, run, spaces

GRID = [2**k for k in range(2, 8)]
RATE = {"over": "n", "grid": GRID, "exponent": -1}


def test_a_tight_probability_holds_with_its_resolution():
    outcome = run(probability(at_most=0.1, batched=True)(lambda rng, size: rng.random(size) < 0.1))
    assert (outcome.verdict, outcome.evidence["tight"]) == ("holds", True)
    assert outcome.evidence["resolution"] == pytest.approx(outcome.evidence["interval"][1] - 0.1)
    assert 0 < outcome.evidence["resolution"] < 0.004
    assert run(probability(at_most=0.1)(lambda: 0.1)).evidence["tight"]


def test_a_probability_that_is_barely_resolved_is_not_tight():
    rare = probability(at_most=2e-3, batched=True, trials=16)(
        lambda rng, size: rng.random(size) < 2e-3
    )
    assert run(rare).verdict == "inconclusive"


def zero_over_zero(rng):
    return np.float64(0) / (rng.random() < 0.99) > 1


def nan_from_a_library(rng):
    return stats.norm.ppf(1 + rng.random()) > 2


def nan_in_a_variable(rng):
    statistic = math.nan
    return statistic > rng.random()


def rare_nan_from_a_library(rng):
    return special.ndtri(rng.random() * 1.0005) > 3


def statistic(rng):
    return math.nan if rng.random() < 0.0005 else 0.0


def rare_nan_in_a_helper(rng):
    return max(0, statistic(rng)) > 1


def nan_beside_where(rng):
    return np.where(np.log(3 + rng.standard_normal()) > 2, True, False)[()]


@pytest.mark.parametrize(
    "trial",
    [
        zero_over_zero,
        nan_from_a_library,
        nan_in_a_variable,
        rare_nan_from_a_library,
        rare_nan_in_a_helper,
        nan_beside_where,
    ],
)
def test_a_statistic_that_is_nan_is_an_error(trial):
    outcome = run(probability(at_most=0.05)(trial))
    assert outcome.verdict == "error"
    assert "NaN arose" in outcome.reason


@pytest.mark.parametrize("number", [bool, float])
def test_a_nan_in_a_part_of_the_domain_is_an_error(number):
    @check(effort=0.1)
    @expectation(x=spaces.real(0, 1))
    def tail(x, rng):
        value = math.nan if 0.6 < x < 0.7 else rng.random() * x
        return number(value > 0.5), 0.9

    assert "NaN arose" in run(tail).reason


def test_one_sample_gives_no_interval():
    assert mean_interval(np.array([3.0]), 0.05) == (-math.inf, math.inf)


def test_a_nan_that_the_author_handles_is_none():
    @probability(at_most=0.6, batched=True)
    def trial(rng, size):
        x = rng.standard_normal(size)
        return np.where(x > 0, np.sqrt(x), 0) > 0

    assert run(trial).verdict == "holds"


@pytest.mark.parametrize(("noise", "options"), [(0, {}), (0.1, {}), (0, {"repetitions": 20})])
def test_an_experiment_with_a_rare_large_loss_never_holds(noise, options):
    @experiment(positive=["gain"], looks=2, **options)
    def bet(rng):
        return {"gain": rng.normal(1, noise) if rng.random() < 0.9 else -12.0}

    outcomes = [run(bet, seed=seed) for seed in range(40)]
    assert "holds" not in {outcome.verdict for outcome in outcomes}
    assert all(np.ptp(outcome.evidence["differences"][0]["interval"]) > 0 for outcome in outcomes)


def test_a_gain_that_never_varies_holds_in_the_end():
    outcome = run(experiment(positive=["gain"], repetitions=20)(lambda rng: {"gain": 1}))
    assert (outcome.verdict, outcome.evidence["repetitions"]) == ("holds", 160)


@pytest.mark.parametrize("scale", [1e-170, 1e170])
@pytest.mark.parametrize(("mean", "verdict"), [(1, "holds"), (0, "inconclusive"), (-1, "refuted")])
def test_an_experiment_does_not_depend_on_its_scale(scale, mean, verdict):
    scaled = experiment(positive=["gain"])(lambda rng: {"gain": scale * rng.normal(mean)})
    assert run(scaled).verdict == verdict


@pytest.mark.parametrize(
    ("mean", "bound", "verdict"),
    [
        (lambda n: n**-0.98, None, "doubted"),
        (lambda n: n**-1.02, None, "doubted"),
        (lambda n: n**-1.02, "upper", "holds"),
        (lambda n: math.log(n) ** 0.1 / n, None, "doubted"),
        (lambda n: math.log(n) / n, "upper", "doubted"),
        (lambda n: 1 / (n + 0.5), None, "holds"),
        (lambda n: 1 / (n + 10**9), "upper", "holds"),
        (lambda n: 1 / n + 100 / n**2, "lower", "holds"),
    ],
)
def test_a_slope_that_is_off_is_followed_past_its_grid(mean, bound, verdict):
    outcome = run(rate(**RATE, bound=bound)(lambda n, rng: mean(n) * rng.normal(1, 0.01)))
    assert outcome.verdict == verdict
    if verdict == "doubted":
        assert outcome.evidence["widened"][-1]["sizes"][1] > 1e12


@pytest.mark.parametrize(
    ("function", "verdict"),
    [
        (lambda n, rng: math.log(n) / n, "refuted"),
        (lambda n, rng: 1 / (n + 1e80), "holds"),
        (lambda n, rng: special.digamma(n) ** 2 * special.zeta(2, n), "doubted"),
    ],
)
def test_only_an_exact_limit_refutes_a_bound_on_a_rate(function, verdict):
    assert run(rate(**RATE, bound="upper", repetitions=1)(function)).verdict == verdict


def test_a_grid_of_small_sizes_is_followed_towards_zero():
    declare = rate(over="h", grid=[0.1, 0.01, 0.001], exponent=2, bound="lower", repetitions=1)
    assert run(declare(lambda h, rng: h * h / (h + 1e-6))).verdict == "holds"
    assert run(declare(lambda h, rng: h)).verdict == "refuted"


def test_a_tolerance_that_the_author_gave_is_part_of_the_claim():
    close = rate(**RATE, repetitions=1)(lambda n, rng: n**-0.98)
    assert (run(close).verdict, run(check(tolerance=0.05)(close)).verdict) == ("refuted", "holds")


def test_a_rate_is_not_followed_past_its_declared_memory():
    seen = []

    @rate(**RATE, bound="upper", memory=lambda n: 1e6 * n)
    def flat(n, rng):
        seen.append(n)
        return rng.uniform(1, 2)

    assert run(flat).verdict == "doubted"
    assert max(seen) <= 200


@pytest.mark.parametrize(
    ("decorator", "arguments", "cause"),
    [
        (rate, RATE | {"repetitions": 10**9}, "repetitions .* 1,000,000"),
        (rate, RATE | {"grid": range(1, 10**6)}, "limit of 1,000"),
        (rate, RATE | {"grid": itertools.count(1)}, "limit of 1,000"),
        (rate, RATE | {"looks": 100}, "looks"),
        (rate, RATE | {"grid": 5}, "grid"),
        (rate, RATE | {"grid": ["a", "b", "c"]}, "grid"),
        (rate, RATE | {"exponent": "-1"}, "exponent"),
        (rate, RATE | {"over": 3}, "over"),
        (rate, RATE | {"regressor": 3}, "regressor"),
        (rate, RATE | {"tolerance": 0.1}, "@check"),
        (rate, {"over": "n"}, "@rate: missing .*grid"),
        (probability, {"at_most": "0.1"}, "at_most"),
        (probability, {"at_most": 0.1, "trials": 10**9}, "trials"),
        (probability, {"at_most": 0.1, "batched": True}, r"must take \(rng, size\)"),
        (experiment, {"positive": 3}, "positive"),
        (experiment, {"positive": ["gain"], "reported": "loss"}, "reported"),
        (experiment, {"positive": ["gain"], "repetitions": 10**9}, "repetitions"),
    ],
)
def test_a_wrong_or_oversized_argument_is_refused(decorator, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        decorator(**arguments)(lambda rng: True)
