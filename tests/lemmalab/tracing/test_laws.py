"""SciPy's laws mean in a trace what they mean in floats, but their tails do not round to zero."""

import numpy as np
import pytest
from scipy import special, stats

from lemmalab import inequality, run, spaces, tracing

CALLS = [
    lambda x: stats.norm.cdf(x, 1, 2) + 2 * stats.norm.sf(x, scale=3),
    lambda x: stats.norm.pdf(x, loc=1, scale=2),
    lambda x: stats.norm.ppf((x + 3) / 20, 1, 2) + 2 * stats.norm.isf((x + 3) / 30),
    lambda x: stats.chi2.cdf(x, 3) + 2 * stats.chi2.sf(x, df=5, scale=2),
    lambda x: stats.gamma.cdf(x, 2.5, scale=2) + 2 * stats.gamma.sf(x, 3, 1),
    lambda x: stats.t.cdf(x, 4) + 3 * stats.t.sf(x, 7, 1, 2),
    lambda x: stats.poisson.cdf(x, 2.5) + 3 * stats.poisson.sf(x, mu=4),
    lambda x: stats.binom.cdf(x, 6, 0.3) + 3 * stats.binom.sf(x, [5, 9], 0.6).sum(),
    lambda x: special.comb(6, x) + special.comb(5, 2, exact=True),
    lambda x: special.factorial(x + 1),
]


@pytest.mark.parametrize("call", CALLS)
def test_a_law_is_traced_as_scipy_computes_it(call):
    lemma = inequality(x=spaces.real(-2, 8))(lambda x: (call(x), 100))
    for x in (-1.5, 0.0, 0.5, 2.0, 5.0, 6.0, 7.5):
        assert tracing.settle(lemma, {"x": x}).lhs == pytest.approx(call(x), rel=1e-12)


@pytest.mark.parametrize(
    ("factor", "verdict"), [(0.99, "refuted"), (1.01, "holds")], ids=["false", "true"]
)
def test_a_tail_that_rounds_to_zero_is_judged(factor, verdict):
    @inequality(x=spaces.real(80, 100))
    def tail(x):
        return 1 - stats.chi2.cdf(x, 2), factor * np.exp(-x / 2)

    assert run(tail, profile="quick", proofs=False).verdict == verdict


def test_a_binomial_coefficient_may_overflow():
    lemma = inequality(n=spaces.integer(1, 2000))(lambda n: (special.comb(2 * n, n), 4.0**n))
    assert run(lemma, profile="quick", proofs=False).verdict == "holds"
