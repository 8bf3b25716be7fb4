"""Time and peak memory at the usual size and at ten times that.

Both solvers make a few passes over X. Corollary 1's simulations need dense covariances, so their
memory grows like d^2 and their time like d^3. The fairness example forms no d x d matrix.
"""

import numpy as np
import pytest

from lemmalab import rate, run
from sims import samplers, wide_lasso
from sims.pareto import cor1
from theory.estimators import group_lasso, lasso, two_stage
from theory.pareto import fairness

pytestmark = pytest.mark.parametrize("factor", [1, 10])
WEIGHTS = np.linspace([0.05, 0.95], [0.95, 0.05], 20)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_lasso_in_d(growth, factor, rng):
    X = rng.normal(size=(200, 1000 * factor))
    y = X[:, :10].sum(axis=1) + 0.5 * rng.normal(size=200)
    penalty = 0.7 * np.sqrt(2 * np.log(X.shape[1]) / 200)
    peak = growth("lasso, n = 200, d = 1,000", factor, lambda: lasso(X, y, penalty).solution())
    assert peak < X.nbytes / 2


def test_group_lasso_in_features(growth, factor, rng):
    X = rng.normal(size=(32, 50, 500 * factor))
    y = X[..., :10].sum(axis=2) + 0.5 * rng.normal(size=(32, 50))
    work = "group lasso, T = 32, n = 50, M = 500"
    assert growth(work, factor, lambda: group_lasso(X, y, 0.05).solution()) < X.nbytes / 2


def test_two_stage_in_unlabelled_rows(growth, factor, rng):
    labeled = [(X, X[:, 0] + rng.normal(size=100)) for X in rng.normal(size=(2, 100, 100))]
    unlabeled = rng.normal(size=(2, 5000 * factor, 100))
    work = "two_stage on rows, d = 100, N = 5,000"
    peak = growth(work, factor, lambda: two_stage(labeled, unlabeled, WEIGHTS, 0.4).solution())
    assert peak < unlabeled.nbytes / 4


def test_sweep_in_d(growth, factor, rng):
    d = 50 * factor
    peak = growth("Corollary 1, one draw, d = 50", factor, lambda: cor1.rate_in_n(4096, rng, d=d))
    assert peak < 16 * 8 * d**2


def test_sweep_in_unlabelled_rows(growth, factor, rng):
    N = 10_000 * factor
    work = "Corollary 1, one draw, N = 10,000"
    assert growth(work, factor, lambda: cor1.rate_in_n(4096, rng, N=N)) < 1e6


def test_sweep_in_repetitions(growth, factor):
    @rate(over="n", grid=[1024, 4096, 16384], exponent=-0.5, repetitions=32 * factor, looks=1)
    def sweep(n, rng):
        return cor1.rate_in_n(n, rng)

    def call():
        assert run(sweep).evidence["repetitions"] == 32 * factor

    growth("Corollary 1, a rate with its bootstrap, 32 repetitions", factor, call)


def test_fairness_forms_no_square_matrix(growth, factor, rng):
    d, n = 1000 * factor, 4096
    beta, group_mean = samplers.sparse_truths(1, d, 5)[0], np.full(d, d**-0.5)

    def call():
        found = wide_lasso.sample_estimates(beta, group_mean, 1, n, n, 0.15, rng)
        assert fairness.pareto_set(found.beta, found.group_mean, WEIGHTS).any()

    assert growth("fairness, one draw and 20 weights, d = 1,000", factor, call) < 8 * d**2 / 10
