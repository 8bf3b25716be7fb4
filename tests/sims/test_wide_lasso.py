import tracemalloc

import numpy as np
import pytest
from scipy.stats import ks_2samp

from sims import wide_lasso
from sims.samplers import sparse_truths
from theory.estimators import lasso


def summary(coef, mean, beta):
    error = np.linalg.norm(coef - beta)
    return [error, coef[0], np.count_nonzero(coef), np.abs(coef[2:]).sum(), *mean[:3], coef @ mean]


@pytest.mark.parametrize(("n", "penalty"), [(1, 0.3), (5, 0.4), (30, 0.25)])
def test_it_agrees_in_distribution_with_the_lasso_on_rows(n, penalty):
    rng, d, N, noise = np.random.default_rng(0), 12, 3, 0.7
    beta = sparse_truths(1, d, 2)[0]
    group_mean = np.linspace(0.8, -0.3, d)
    fast, slow = [], []
    for _ in range(1000):
        drawn = wide_lasso.sample_estimates(beta, group_mean, noise, n, N, penalty, rng)
        fast.append(summary(drawn.beta, drawn.group_mean, beta))
        groups = rng.choice([-1.0, 1.0], n + N)
        X = np.outer(groups, group_mean) + rng.standard_normal((n + N, d))
        y = X[:n] @ beta + noise * rng.standard_normal(n)
        slow.append(summary(lasso(X[:n], y, penalty).solution(), groups @ X / (n + N), beta))
    assert ks_2samp(fast, slow, method="asymp").pvalue.min() > 1e-5


def test_ten_thousand_dimensions_stay_within_the_declared_memory():
    d, n, rng = 10_000, 2**16, np.random.default_rng(1)
    beta, penalty = sparse_truths(1, d, 5)[0], 2 * np.sqrt(2 * np.log(d) / n)
    wide_lasso.sample_estimates(beta[:9], beta[:9], 1, n, 0, penalty, rng)  # loads the solver
    tracemalloc.start()
    drawn = wide_lasso.sample_estimates(beta, beta, 1, n, 10**6, penalty, rng)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < wide_lasso.memory(d, 5) < d * d
    assert 0 < np.linalg.norm(drawn.beta - beta) < 0.05


def test_a_zero_penalty_is_refused():
    with pytest.raises(ValueError, match="penalty"):
        wide_lasso.sample_estimates(np.ones(2), np.ones(2), 1, 5, 0, 0, np.random.default_rng(0))
