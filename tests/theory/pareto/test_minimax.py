import math

import numpy as np
import pytest
from scipy import integrate, special

from theory.pareto import minimax, pareto_set


def test_fano():
    assert minimax.fano(math.log(4), math.log(32)) == pytest.approx(2 / 5)
    assert minimax.fano(9, math.log(32)) == 0


def test_assouad():
    assert minimax.assouad(3, 0.32) == pytest.approx(1.8)
    assert minimax.assouad(3, 5) == 0


def test_van_trees_uses_its_priors_information():
    d, radius = 3, 1.5

    def mass(weight):
        return integrate.quad(lambda r: weight(r) * r ** (d - 1), 0, radius)[0]

    prior = mass(lambda r: 16 * r**2) / mass(lambda r: (radius**2 - r**2) ** 2)
    assert minimax.van_trees(d, 7, radius) == pytest.approx(9 / (7 + prior))


@pytest.mark.parametrize("d", [1, 3, 50])
@pytest.mark.parametrize("scale", [1e-9, 3.0])
def test_expected_norm_is_the_mean_of_a_chi(d, scale):
    chi = math.sqrt(2) * math.exp(math.lgamma((d + 1) / 2) - math.lgamma(d / 2))
    assert minimax.expected_norm(np.full(d, scale**2)) / scale == pytest.approx(chi, rel=1e-9)


def test_expected_norm_of_unequal_variances_is_an_elliptic_integral():
    norms = minimax.expected_norm(np.array([[9.0, 4.0], [0.0, 0.0], [0.25, -1e-18]]))
    expected = math.sqrt(2 / math.pi) * np.array([3 * special.ellipe(5 / 9), 0, 0.5])
    np.testing.assert_allclose(norms, expected, rtol=1e-9)


def test_least_squares_risk():
    assert minimax.least_squares_risk(4, 30, 3, 0.25) == pytest.approx(2.4)
    assert minimax.least_squares_risk(4, 5, 3, 0.25) == math.inf
    assert minimax.least_squares_risk(4, 6, 3, 0.25) == pytest.approx(12)


def test_least_squares_risk_matches_simulation():
    rng = np.random.default_rng(0)
    X, y = 0.5 * rng.standard_normal((4000, 14, 3)), 3 * rng.standard_normal((4000, 14, 1))
    errors = np.linalg.solve(X.mT @ X, X.mT @ y)
    simulated = math.sqrt(np.sum(errors**2) / 4000)
    assert minimax.least_squares_risk(3, 14, 3, 0.25) == pytest.approx(simulated, rel=0.04)


def test_influences_give_the_pareto_point():
    covariances = np.array([[[2, 1], [1, 3]], [[5, -2], [-2, 1]]], float)
    betas, weights = np.array([[1.0, -2], [3, 0.5]]), np.array([0.3, 0.7])
    point = np.einsum("kij,kj->i", minimax.influences(covariances, weights), betas)
    np.testing.assert_allclose(point, pareto_set(covariances, betas, [weights])[0])
