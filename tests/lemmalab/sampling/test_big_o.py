import math
from dataclasses import replace

import numpy as np
import pytest
import sympy
from scipy import special

from lemmalab import big_o, check, run, spaces
from lemmalab.evidence.measures import read
from theory.pareto import cor1, cor1_upper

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
    assert outcome.verdict == "doubted"
    assert evidence.growth in ("like (log d)^0.5 as d grows", "like (log d)^0.6 as d grows")
    assert evidence.path[4].inputs == {"d": 10**6}
    assert evidence.path[4].interval[0] < 4.863 < evidence.path[4].interval[1]
    assert evidence.path[-1].inputs["d"] > 10**14
    assert evidence.figures[0]["x_label"] == "d"


def test_growth_in_a_quotient_is_named():
    outcome = run(big_o(n=LONG, d=LONG)(lambda n, d, rng: (d / n, math.sqrt(d / n))))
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


@pytest.mark.parametrize("knee", [400, 1e12, 1e30])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_a_ratio_that_levels_off_past_its_range_holds(knee, noise):
    @big_o(n=spaces.log_integer(2, 500))
    def late(n, rng, size):
        return n**0.5 * rng.lognormal(-(noise**2) / 2, noise, size), 1 + (n / knee) ** 0.5

    outcome = run(late)
    assert outcome.verdict == "holds"
    assert outcome.evidence["constant"] == pytest.approx(knee**0.5, rel=0.1)


@pytest.mark.parametrize(
    ("sides", "verdict"),
    [
        (lambda n: (math.sqrt(n / (1 + n / 1e100)), 1), "holds"),
        (lambda n: (1 + n / 1e40, 1), "refuted"),
        (lambda n: (math.log(1 + math.log(n)), 1), "refuted"),
        (lambda n: (math.sqrt(n + 1) - math.sqrt(n), 1 / n), "refuted"),
        (lambda n: (math.sqrt(n + 1) - math.sqrt(n), n**-0.5), "holds"),
        (lambda n: (n * (1 - 1 / n) ** n, math.sqrt(n)), "refuted"),
        (lambda n: (n if n <= 1000 else 1000, 1), "holds"),
        (lambda n: (min(n, 10**9), 1), "holds"),
        (lambda n: (n * math.exp(-n / 10**9), 1), "holds"),
        (lambda n: (n // 3, n / math.log(n)), "refuted"),
        (lambda n: (special.zeta(1 + 1 / n), 1), "doubted"),
    ],
)
def test_only_an_exact_limit_refutes(sides, verdict):
    outcome = run(big_o(n=spaces.log_integer(2, 1000))(sides))
    assert outcome.verdict == verdict
    assert ("exact limit" in outcome.reason) == (verdict == "refuted")


def test_an_exact_limit_keeps_to_the_preconditions_and_to_dependent_ranges():
    sizes = {"d": LONG, "s": spaces.log_integer(1, "d")}
    assert run(big_o(**sizes)(lambda d, s: (s, d))).verdict == "holds"
    below = check(requires={"few": lambda n, d: d * d <= n}, effort=0.2)
    assert run(below(big_o(n=LONG, d=LONG)(lambda n, d: (d * d, n)))).verdict != "refuted"


def test_a_ridge_that_runs_to_the_end_of_a_finite_range_is_followed():
    @big_o(t=spaces.log_integer(2, 200), gap=spaces.real(0, 1))
    def decay(t, gap, rng):
        return gap * math.exp(-gap * t), t**-2

    assert run(decay).verdict == "doubted"


def refusing(n):
    if n > 100:
        raise ValueError("too large")


@pytest.mark.parametrize(
    ("work", "most"),
    [
        (lambda n: np.ones((n, n)), 4000),
        (lambda n: np.ones(2 ** (n // 8)), 220),
        (lambda n: [k for k in range((n // 8) ** 5) if k < 0], 300),
        (lambda n: sum(range(n**3)), 1000),
        (refusing, 200),
    ],
)
def test_widening_ends_where_the_function_is_too_costly_or_fails(work, most):
    seen = []

    @big_o(n=spaces.log_integer(2, 60))
    def costly(n, rng):
        seen.append(n)
        work(n)
        return n, 1

    assert run(costly).verdict == "doubted"
    assert 60 <= max(seen) < most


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
        (spaces.log_integer(1, 500), lambda x: (2.0**x, x), "doubted"),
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


@pytest.mark.parametrize(("power", "verdict"), [(0, "holds"), (1, "doubted")])
def test_the_right_side_may_be_random(power, verdict):
    @big_o(n=LONG)
    def noisy(n, rng, size):
        return np.log(n) ** power * rng.exponential(size=size), rng.exponential(size=size)

    assert run(noisy).verdict == verdict


@pytest.mark.parametrize("seed", range(2))
def test_a_ratio_that_creeps_to_its_constant_in_two_variables_is_not_accused(seed):
    @big_o(n=spaces.log_integer(1, 1000), d=spaces.log_integer(2, 10**8))
    def largest_mean_of_exponentials(n, d, rng, size):
        largest = special.gammainccinv(n, -np.expm1(-rng.standard_exponential(size) / d)) / n - 1
        return largest, np.sqrt(np.log(d) / n) + np.log(d) / n

    assert run(largest_mean_of_exponentials, seed=seed).verdict == "holds"


def test_growth_along_a_ridge_that_the_widening_loses_is_doubted():
    """Corollary 1 with b^(-7/2) for b^-4 fails only where d is far above b^-4."""
    bound = cor1.CLAIM.bounds["error"]
    [b] = [each for each in bound.free_symbols if each.name == "b"]
    formula = bound * b ** sympy.Rational(1, 2)
    weaker = replace(cor1.CLAIM, bounds={**cor1.CLAIM.bounds, "error": formula})

    @check(claim=cor1.CLAIM, effort=0.2)
    @big_o(**cor1_upper.covariance_term.method.domain.spaces)
    def covariance_term(d, spare_rows, rows_per_label, b, B_over_b):
        error, sizes = cor1_upper.distant_point(d, spare_rows, rows_per_label, b, B_over_b)
        return error, weaker.bound("error", **sizes)

    assert run(covariance_term).verdict in ("doubted", "refuted")
