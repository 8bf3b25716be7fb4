"""Verdicts of rates, probabilities and experiments that could silently be wrong."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from lemmalab import experiment, probability, rate, run

GRID = [2**k for k in range(2, 8)]
RATE = {"over": "n", "grid": GRID, "exponent": -1}


def test_a_tight_probability_holds_with_its_resolution():
    outcome = run(probability(at_most=0.1, batched=True)(lambda rng, size: rng.random(size) < 0.1))
    assert (outcome.verdict, outcome.evidence["tight"]) == ("holds", True)
    assert outcome.evidence["resolution"] == pytest.approx(outcome.evidence["interval"][1] - 0.1)
    assert 0 < outcome.evidence["resolution"] < 0.004
    assert run(probability(at_most=0.1)(lambda: 0.1)).evidence["tight"]


def test_a_probability_that_is_barely_resolved_is_not_tight():
    rare = probability(at_most=1e-5, batched=True)(lambda rng, size: rng.random(size) < 1e-5)
    assert run(rare).verdict == "inconclusive"


def zero_over_zero(rng):
    return np.float64(0) / (rng.random() < 0.99) > 1


def nan_from_a_library(rng):
    return stats.norm.ppf(1 + rng.random()) > 2


def nan_in_a_variable(rng):
    statistic = math.nan
    return statistic > rng.random()


@pytest.mark.parametrize("trial", [zero_over_zero, nan_from_a_library, nan_in_a_variable])
def test_a_statistic_that_is_nan_is_an_error(trial):
    outcome = run(probability(at_most=0.05)(trial))
    assert outcome.verdict == "error"
    assert "NaN arose" in outcome.reason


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


def test_a_slope_inside_the_band_is_not_called_flat():
    declare = rate(over="d", grid=[10**7, 10**8, 10**9], exponent=0, repetitions=1)
    outcome = run(declare(lambda d, rng: math.log(d) ** 0.5))
    assert outcome.verdict == "holds"
    assert "excludes 0, so it is not flat" in outcome.evidence["warning"]
    assert outcome.evidence["warning"] in outcome.reason
    assert "warning" not in run(declare(lambda d, rng: 3.0)).evidence


def test_a_slope_above_an_upper_bound_may_be_a_transient():
    declare = rate(**RATE, bound="upper", repetitions=1)
    outcome = run(declare(lambda n, rng: 1 / (1000 + n)))
    assert "transient" in outcome.evidence["warning"]
    assert "big_o" in outcome.reason
    assert "warning" not in run(declare(lambda n, rng: n**-2)).evidence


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
