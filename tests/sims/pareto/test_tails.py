"""The samplers whose cost is free of d or n, against the estimators run in full."""

import numpy as np
import pytest
from scipy.stats import ks_2samp

from sims.pareto import cor2, tails
from sims.pareto.sparse_regression import PLENTY, PRINTED, Problem, error_from_statistics


@pytest.mark.parametrize(("d", "n", "N", "sigma"), [(12, 1200, 1, 1e-3), (3, 10**5, 10**4, 1)])
def test_regression_errors_have_the_estimators_law(d, n, N, sigma):
    rng, b, w = np.random.default_rng(0), 0.7, tails.WEIGHTS[3]
    betas = np.outer([1, 0], np.eye(d)[0])
    truth = Problem(np.stack([b * np.eye(d)] * 2), betas, np.array([[w, 1 - w]]), w * betas[0])
    sizes = [n, PLENTY], [N, PLENTY]
    slow = [error_from_statistics(truth, *sizes, sigma, PRINTED * b, rng) for _ in range(400)]
    fast = tails.regression_errors(d, n, N, sigma, b, rng, 4000)[:, 3]
    assert ks_2samp(fast, slow).pvalue > 1e-4


@pytest.mark.parametrize(
    ("n", "N", "sigma", "group_norm", "place"),
    [(600, 300, 1e-4, 0.3, 2), (600, 1, 1e-4, 0.02, 1), (10**5, 10**4, 1, 1, 3)],
)
def test_fairness_errors_have_the_estimators_law(n, N, sigma, group_norm, place):
    rng, w = np.random.default_rng(1), tails.WEIGHTS[place]
    slow = [cor2.error(rng, n, N, 10, 1, sigma, group_norm, w) for _ in range(400)]
    fast = tails.fairness_errors(10, n, N, sigma, group_norm, rng, 4000)[:, place]
    assert ks_2samp(fast, slow).pvalue > 1e-4
