import math

import numpy as np
import pytest
from scipy.stats import ks_2samp

from sims.pareto.cor1_skewed import skewed_statistics, sub_gaussian_scale


@pytest.mark.parametrize("chance", [1e-4, 0.1, 0.49])
def test_the_scale_is_the_least_that_bounds_the_moment_generating_function(chance):
    t = np.geomspace(1e-2, 100, 20_000)
    cumulants = np.log1p(chance * np.expm1(t)) - chance * t
    needed = np.sqrt(2 * cumulants / (t**2 * chance * (1 - chance))).max()
    assert sub_gaussian_scale(chance) == pytest.approx(needed, rel=1e-5)


def test_the_counts_have_the_law_of_rows():
    rng, chance, n, N = np.random.default_rng(0), 0.1, 30, 20
    factor, beta = np.array([[1, 0], [0.5, 2]]), np.array([0.6, -0.8])
    entries = (rng.random((1500, n + N, 2)) < chance) - chance
    rows = entries @ factor.T / math.sqrt(chance * (1 - chance))
    X = rows[:, :n]
    y = X @ beta + 3 * rng.standard_normal((1500, n))
    drawn = [skewed_statistics(factor, beta, 3, chance, n, N, rng) for _ in range(1500)]
    pairs = [
        ([x.gram[0, 1] for x in drawn], (X[..., 0] * X[..., 1]).mean(axis=1)),
        ([x.correlation[1] for x in drawn], (X[..., 1] * y).mean(axis=1)),
        ([x.covariance[1, 1] for x in drawn], (rows[..., 1] ** 2).mean(axis=1)),
    ]
    for fast, slow in pairs:
        assert ks_2samp(np.round(fast, 9), np.round(slow, 9)).pvalue > 1e-4
