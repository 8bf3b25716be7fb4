import numpy as np
import pytest
from scipy.stats import ks_2samp

from sims import samplers

DRAWS = 1500


def summary(gram, correlation, covariance):
    spectrum = np.linalg.eigvalsh(gram)
    return [
        *gram[0, [0, 1, 3]],
        gram[3, 3],
        spectrum[-1],
        spectrum[-2],
        *correlation[[0, 3]],
        correlation @ gram @ correlation,
        *covariance[0, [0, 2]],
        np.trace(covariance - gram),
    ]


@pytest.mark.parametrize(("n", "N"), [(2, 3), (4, 0), (9, 6)])
def test_statistics_and_rows_agree_in_distribution(n, N):
    rng = np.random.default_rng(0)
    factor = np.linalg.cholesky(samplers.ar1_covariance(4, 0.6))
    beta = np.array([0.8, 0, -0.3, 0])
    fast, slow = [], []
    for _ in range(DRAWS):
        drawn = samplers.regression_statistics(factor, beta, 1.5, n, N, rng)
        fast.append(summary(drawn.gram, drawn.correlation, drawn.covariance))
        X, y = samplers.regression_rows(factor, beta, 1.5, n, rng)
        rows = np.vstack([X, samplers.covariate_rows(factor, N, rng)])
        slow.append(summary(X.T @ X / n, y @ X / n, rows.T @ rows / (n + N)))
    assert ks_2samp(np.round(fast, 9), np.round(slow, 9), method="asymp").pvalue.min() > 1e-5


def test_few_rows_give_a_singular_gram_matrix_whose_range_holds_the_correlation():
    drawn = samplers.regression_statistics(np.eye(6), np.ones(6), 1, 2, 0, np.random.default_rng(1))
    assert np.linalg.matrix_rank(np.column_stack([drawn.gram, drawn.correlation])) == 2


def test_a_huge_sample_gives_the_population_values():
    covariance = samplers.ar1_covariance(3, -0.5)
    beta = np.array([1.0, 2, 0])
    factor, rng = np.linalg.cholesky(covariance), np.random.default_rng(2)
    drawn = samplers.regression_statistics(factor, beta, 1, 10**12, 10**14, rng)
    np.testing.assert_allclose(drawn.covariance, covariance, atol=1e-5)
    np.testing.assert_allclose(drawn.correlation, [0, 1.5, -0.75], atol=1e-4)


def test_draws_are_paired_through_the_cholesky_factor():
    class Fixed:
        def standard_normal(self, shape):
            return np.array([[1.0, 2.0]])

    factor = np.linalg.cholesky(np.diag([1.0, 9.0]))
    assert samplers.covariate_rows(factor, 1, Fixed()).tolist() == [[1, 6]]


@pytest.mark.parametrize(
    ("law", "kurtosis"), [("gaussian", 3), ("rademacher", 1), ("uniform", 1.8)]
)
def test_each_law_has_the_covariance_and_its_own_fourth_moment(law, kurtosis):
    covariance = samplers.ar1_covariance(3, 0.5)
    factor = np.linalg.cholesky(covariance)
    rows = samplers.covariate_rows(factor, 40_000, np.random.default_rng(3), law)
    np.testing.assert_allclose(rows.T @ rows / len(rows), covariance, atol=0.04)
    assert np.mean(rows[:, 0] ** 4) == pytest.approx(kurtosis, rel=0.08)


def test_ar1_covariance():
    assert samplers.ar1_covariance(3, -0.5)[0].tolist() == [1, -0.5, 0.25]
    assert samplers.ar1_covariance(2, 0).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(("K", "d", "s"), [(2, 9, 4), (4, 10, 3), (2, 5, 5)])
def test_truths_are_sparse_unit_vectors(K, d, s):
    betas = samplers.sparse_truths(K, d, s)
    assert np.count_nonzero(betas, axis=1).tolist() == [s] * K
    np.testing.assert_allclose(np.linalg.norm(betas, axis=1), 1)
    assert (np.count_nonzero(betas, axis=0).max() == 1) == (K * s <= d)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("s", lambda rng: samplers.sparse_truths(2, 3, 4)),
        ("correlation", lambda rng: samplers.ar1_covariance(3, 1)),
        ("law", lambda rng: samplers.covariate_rows(np.eye(2), 3, rng, "cauchy")),
        ("n", lambda rng: samplers.regression_statistics(np.eye(1), np.ones(1), 1, 2.5, 0, rng)),
        ("N", lambda rng: samplers.regression_statistics(np.eye(1), np.ones(1), 1, 2, -1, rng)),
        ("noise", lambda rng: samplers.regression_rows(np.eye(1), np.ones(1), -1, 2, rng)),
    ],
)
def test_bad_input_is_named(name, call):
    with pytest.raises(ValueError, match=f"^{name} must"):
        call(np.random.default_rng(0))
