"""SciPy's laws mean in a trace what they mean in floats, but their tails do not round to zero."""

import numpy as np
import pytest
from scipy import special, stats

from lemmalab import check, inequality, run, spaces, tracing

FROZEN = stats.gamma(3, scale=2)
CALLS = [
    lambda x: stats.norm.cdf(x, 1, 2) + 2 * stats.norm.sf(x, scale=3),
    lambda x: stats.norm.pdf(x, loc=1, scale=2),
    lambda x: stats.norm.ppf((x + 3) / 20, 1, 2) + 2 * stats.norm.isf((x + 3) / 30),
    lambda x: stats.chi2.cdf(x, 3) + 2 * stats.chi2.sf(x, df=5, scale=2),
    lambda x: stats.gamma.cdf(x, 2.5, scale=2) + 2 * stats.gamma.sf(x, 3, 1),
    lambda x: stats.t.cdf(x, 4) + 3 * stats.t.sf(x, 7, 1, 2),
    lambda x: stats.poisson.cdf(x, 2.5) + 3 * stats.poisson.sf(x, mu=4),
    lambda x: stats.binom.cdf(x, 6, 0.3) + 3 * stats.binom.sf(x, [5, 9], 0.6).sum(),
    lambda x: stats.norm(1, 2).sf(x) + 2 * stats.norm(scale=3).logcdf(x) + 4 * FROZEN.cdf(x),
    lambda x: stats.binom(6, p=0.3).sf(x) + 2 * stats.poisson(2.5, loc=1).cdf(x),
    lambda x: special.comb(6, x) + special.comb(5, 2, exact=True),
    lambda x: special.factorial(x + 1),
]


@pytest.mark.parametrize("call", CALLS)
def test_a_law_is_traced_as_scipy_computes_it(call):
    lemma = inequality(x=spaces.real(-2, 8))(lambda x: (call(x), 100))
    for x in (-1.5, 0.0, 0.5, 2.0, 5.0, 6.0, 7.5):
        assert tracing.settle(lemma, {"x": x}).lhs == pytest.approx(call(x), rel=1e-12)


@pytest.mark.parametrize(
    "law",
    [
        *(stats.expon(1, 2), stats.laplace(1, 2), stats.logistic(1), stats.cauchy(scale=2)),
        *(stats.uniform(0, 6), stats.rayleigh(), stats.gumbel_r(1), stats.weibull_min(1.5)),
        *(stats.pareto(b=3), stats.lognorm(0.5), stats.beta(2, 3, scale=6), stats.f(3, 5)),
    ],
    ids=lambda law: law.dist.name,
)
def test_both_tails_of_a_frozen_law_are_traced(law):
    lemma = inequality(x=spaces.real(-2, 8))(lambda x: (law.cdf(x) + 3 * law.sf(x), 100))
    for x in (-1.5, 0.0, 0.5, 2.0, 7.5):
        assert tracing.settle(lemma, {"x": x}).lhs == pytest.approx(lemma(x)[0], rel=1e-12)


TWO_DEGREES = stats.chi2(2)


@pytest.mark.parametrize(
    "tail",
    [
        lambda x: 1 - stats.chi2.cdf(x, 2),
        lambda x: 1 - TWO_DEGREES.cdf(x),
        lambda x: 1 - stats.expon(scale=2).cdf(x),
    ],
    ids=["plain", "frozen outside", "frozen inside"],
)
@pytest.mark.parametrize(
    ("factor", "verdict"), [(0.99, "refuted"), (1.01, "holds")], ids=["false", "true"]
)
def test_a_tail_that_rounds_to_zero_is_judged(tail, factor, verdict):
    lemma = inequality(x=spaces.real(80, 100))(lambda x: (tail(x), factor * np.exp(-x / 2)))
    assert run(check(effort=0.1)(lemma), profile="quick", proofs=False).verdict == verdict


def test_a_binomial_coefficient_may_overflow():
    lemma = inequality(n=spaces.integer(1, 2000))(lambda n: (special.comb(2 * n, n), 4.0**n))
    assert run(lemma, profile="quick", proofs=False).verdict == "holds"
