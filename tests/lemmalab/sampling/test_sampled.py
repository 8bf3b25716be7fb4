import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from lemmalab import (
    Plot,
    Series,
    Skipped,
    check,
    experiment,
    probability,
    rate,
    regressed,
    run,
)
from lemmalab.sampling.intervals import binomial_interval
from lemmalab.sampling.slopes import fit_slope

GRID = [32, 64, 128, 256, 512, 1024]


def power_law(slope, spread=0.2, **options):
    @rate(over="n", grid=GRID, exponent=-0.5, **options)
    def error(n, rng):
        return n**slope * rng.lognormal(sigma=spread)

    return run(error, profile="quick")


@pytest.mark.parametrize(
    ("slope", "bound", "verdict"),
    [
        (-0.5, None, "holds"),
        (-0.4, None, "refuted"),
        (-0.6, None, "refuted"),
        (-0.4, "upper", "doubted"),
        (-0.6, "upper", "holds"),
        (-0.4, "lower", "holds"),
        (-0.6, "lower", "doubted"),
    ],
)
def test_a_rate_is_judged_by_its_band(slope, bound, verdict):
    outcome = power_law(slope, bound=bound)
    assert outcome.verdict == verdict
    assert outcome.evidence["interval"][0] < slope < outcome.evidence["interval"][1]
    assert ("not tight" in outcome.reason) == (verdict == "holds" and slope != -0.5)


def test_a_wide_interval_round_the_exponent_is_inconclusive():
    outcome = power_law(-0.5, spread=2)
    assert outcome.verdict == "inconclusive"
    assert outcome.evidence["repetitions"] == 32 * 2**5


def test_a_logarithm_is_told_from_a_small_power():
    def error(d, rng):
        return math.sqrt(math.log(d))

    options = {"over": "d", "grid": GRID, "exponent": 0.5, "repetitions": 1}
    logarithmic = rate(**options, against="log d", regressor=lambda d: math.log(d))(error)
    assert run(logarithmic).evidence["slope"] == pytest.approx(0.5)
    assert run(rate(**options)(error)).verdict == "refuted"


def test_the_standard_error_matches_the_delta_method_and_sees_shared_draws():
    rng, grid = np.random.default_rng(0), np.array(GRID, float)
    fit = fit_slope(grid, rng.gamma(4, size=(2000, 6)), 0.05, rng)
    error = 0.5 / math.sqrt(2000 * 17.5) / math.log(2)
    assert (fit.high - fit.low) / 2 == pytest.approx(1.96 * error, rel=0.12)
    shared = fit_slope(grid, rng.gamma(4, size=(50, 1)) / grid, 0.05, rng)
    assert (shared.low, shared.high) == pytest.approx((-1, -1))


@pytest.mark.parametrize("grid", [(100, 400), (100, 100, 400), (0, 1, 2)])
def test_a_slope_needs_three_positive_points(grid):
    with pytest.raises(ValueError, match="grid"):
        rate(over="n", grid=grid, exponent=1)


def test_no_two_replicates_share_a_draw():
    seen = []

    @check(tolerance=0.001)
    @rate(over="n", grid=GRID, exponent=0, repetitions=256, looks=4)
    def error(n, rng):
        seen.append(rng.random())
        return seen[-1]

    run(error)
    assert len(set(seen)) == len(seen) == 6 * 2048


def test_failed_replicates_are_counted_and_make_an_error():
    @rate(over="n", grid=GRID, exponent=0)
    def error(n, rng):
        return math.nan if n == 64 else 1.0

    outcome = run(error)
    assert outcome.verdict == "error"
    assert "256 of 1536 replicates failed" in outcome.reason


def test_a_random_quantity_cannot_pass_as_a_computed_one():
    assert power_law(-0.5, repetitions=1).verdict == "error"


def test_a_generator_of_ones_own_does_not_pass_either():
    own = np.random.default_rng(0)
    noisy = rate(over="n", grid=GRID, exponent=0, repetitions=1)(lambda n, rng: own.random())
    assert run(noisy).verdict == "error"


def test_a_bend_is_pointed_out():
    bent = rate(over="n", grid=GRID, exponent=0, repetitions=1)(lambda n, rng: 181 / n + n / 181)
    assert "bend" in run(bent).reason
    assert "bend" not in power_law(-0.5).reason


def test_a_mean_of_zero_is_inconclusive():
    outcome = run(rate(over="n", grid=GRID, exponent=0, looks=2)(lambda n, rng: 0.0))
    assert (outcome.verdict, outcome.evidence["slope"]) == ("inconclusive", "NaN")


def test_no_failure_in_twenty_trials_still_allows_fourteen_per_cent():
    assert binomial_interval(0, 20, 0.1) == pytest.approx((0, 0.139), abs=5e-4)
    reference = stats.binomtest(7, 90).proportion_ci(1 - 1e-4)
    assert binomial_interval(7, 90, 1e-4) == pytest.approx(tuple(reference))


@pytest.mark.parametrize(
    ("chance", "verdict"), [(0.02, "holds"), (0.08, "refuted"), (0.05, "holds")]
)
def test_a_probability_is_judged_by_its_interval(chance, verdict):
    single = probability(at_most=0.05)(lambda rng: rng.random() < chance)
    batched = probability(at_most=0.05, batched=True)(lambda rng, size: rng.random(size) < chance)
    assert run(single, profile="quick").verdict == run(batched).verdict == verdict


def test_a_bound_too_small_to_simulate_is_never_confirmed_by_simulation():
    assert (
        run(probability(at_most=1e-9)(lambda rng: False), profile="quick").verdict == "inconclusive"
    )
    assert run(probability(at_most=1e-9)(lambda: Fraction(1, 10**10))).verdict == "holds"
    assert run(probability(at_most=1e-9)(lambda: 1.1e-9)).verdict == "refuted"


@pytest.mark.parametrize("returned", [0.3, math.nan, None, [True, False]])
def test_a_trial_must_say_yes_or_no(returned):
    assert run(probability(at_most=0.5)(lambda rng: returned)).verdict == "error"


@pytest.mark.parametrize(("mean", "verdict"), [(1, "holds"), (-1, "refuted"), (0, "inconclusive")])
def test_an_experiment_is_judged_by_its_deciding_differences(mean, verdict):
    def figures(stacked):
        return [Plot("t", "x", "y", [Series("", [0, 1], stacked["curve"].mean(axis=0))])]

    @experiment(positive=["gain"], reported=["aside"], figures=figures)
    def trial(rng):
        return {"gain": rng.normal(mean), "aside": rng.normal(-9), "curve": [2, np.nan]}

    outcome = run(trial)
    assert outcome.verdict == verdict
    assert [each["decides"] for each in outcome.evidence["differences"]] == [True, False]
    assert outcome.evidence["figures"][0]["series"][0]["y"] == [2, "NaN"]


def test_skips_carry_their_reason():
    @experiment(positive=["gain"])
    def trial(rng, data_dir):
        raise Skipped(f"nothing in {data_dir}")

    assert (run(trial).verdict, run(trial).reason) == ("skipped", "nothing in None")
    costly = check(costly=True)(probability(at_most=0.5)(lambda: 0.1))
    assert (run(costly, profile="quick").verdict, run(costly).verdict) == ("skipped", "holds")


def test_what_counts_as_a_regression():
    assert regressed("holds", "refuted", "quick")
    assert regressed("error", "holds", "quick")
    assert regressed("inconclusive", "holds", "standard")
    assert not regressed("inconclusive", "holds", "quick")
    assert not regressed("skipped", "refuted", "full")
