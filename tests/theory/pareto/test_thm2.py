import math
from fractions import Fraction

import numpy as np
import pytest

from theory.pareto import assumption4, eq11, pareto_set, thm2

HALF_NORMAL = math.sqrt(2 / math.pi)


def test_lower_bound():
    weights, eta, eta_inverse = np.array([[0.1, 0.7, 0.2], [3, 4, 5], [1.5, 2.5, 3.5]])
    # The second objective gives 0.7 * 10/2.5 - (0.3 * 0.5 + 1 * 0.25), over 1 + 4.1.
    deltas = np.array([0.5, 10, 0.25])
    assert thm2.lower_bound(weights, deltas, eta, eta_inverse) == pytest.approx(2.4 / 5.1)
    assert thm2.lower_bound(weights, np.ones(3), eta, eta_inverse) == 0


def test_constants():
    eta, eta_inverse = thm2.constants(np.array([np.diag([3, 0.1]), np.diag([0.7, 5])]))
    np.testing.assert_allclose([eta, eta_inverse], [[6, 10], [5, 1]])


def test_exact_risks_in_one_dimension():
    covariances, scales = np.array([[[4.0]], [[9.0]]]), np.array([3.0, 6])
    np.testing.assert_allclose(
        thm2.parameter_risks(covariances, scales), HALF_NORMAL * np.array([1.5, 2])
    )
    risk = thm2.minimax_risk(covariances, scales, np.array([0.75, 0.25]))
    assert risk == pytest.approx(HALF_NORMAL * math.hypot(4.5, 4.5) / 5.25)


def test_minimax_risk_matches_least_squares_on_correlated_designs():
    covariances = np.array([[[2, 1], [1, 3]], [[5, -2], [-2, 1]]], float)
    scales, weights = np.array([0.5, 1.5]), np.array([0.3, 0.7])
    roots = scales[:, None, None] * np.linalg.cholesky(np.linalg.inv(covariances))
    # The Pareto point is linear in the four white noises.
    images = [
        pareto_set(covariances, (roots @ unit.reshape(2, 2, 1))[..., 0], [weights])[0]
        for unit in np.eye(4)
    ]
    errors = np.random.default_rng(0).standard_normal((200_000, 4)) @ images
    simulated = np.linalg.norm(errors, axis=1).mean()
    assert thm2.minimax_risk(covariances, scales, weights) == pytest.approx(simulated, rel=0.007)


def gradient(parameter, point):
    return 3 * (point - parameter)


PARAMETERS, POINTS = np.array([[4.0], [9]]), np.array([[1.0], [3]])


def test_identifiability_sides():
    sides = assumption4.identifiability_sides(gradient, PARAMETERS, POINTS, 3, 0.5)
    np.testing.assert_allclose(sides, [[9, 5], [21, 5.5]])


@pytest.mark.parametrize(
    ("eta", "eta_inverse", "met"), [(9 / 7, 5 / 11, True), (1.28, 1, False), (3, 0.45, False)]
)
def test_assumption_4_needs_both_lines(eta, eta_inverse, met):
    assert assumption4.is_identifiable(gradient, PARAMETERS, POINTS, eta, eta_inverse) is met


def test_dominance():
    margins = eq11.dominance(np.array([0.5, 0.3, 0.2]), np.array([8.0, 5, 2.5]), 3)
    np.testing.assert_allclose(margins, [-2, -12, -16])


@pytest.mark.parametrize("share", [eq11.share, eq11.measured_share])
def test_share(share):
    assert share(4) == pytest.approx(2 / 5)
    assert share(4, 6) == pytest.approx(0.64)


def test_sufficient_constant():
    assert eq11.sufficient_constant(np.array([3.0, 5]), np.array([7.0, 1.5])) == 70


def test_eta_follows_the_largest_eigenvalue_and_its_inverse_the_least():
    eta, eta_inverse = thm2.constants(np.diag([0.7, 0.2, 0.9])[None])
    assert (*eta, *eta_inverse) == pytest.approx((1.8, 2.5))


def test_mirrored_truths_partly_cancel():
    # The weighted variances are 0.1 and 0.6.
    _, risk = thm2.linked_risk(0.25, np.array([0.4, 0.8]), np.ones(2), -1, 3)
    assert risk == pytest.approx(15 / 7)


def test_the_faulty_steps_have_the_values_worked_by_hand():
    assert thm2.wrong_index(Fraction(2)) == (4, 2)
    assert thm2.inverse_outside_its_image(Fraction(1, 10)) == (18, 4)


@pytest.mark.parametrize(("slope", "stretch"), [(0.1, 0.3), (0.1, 30), (5, 0.3), (5, 30)])
def test_the_linked_family_meets_assumption_4(slope, stretch):
    (*_, eta, eta_inverse), _ = thm2.linked_risk(0.5, np.full(2, slope), np.full(2, stretch), -1, 1)

    def linked(parameter, point):
        return slope * (stretch * point - parameter)

    for pair in np.random.default_rng(0).standard_cauchy((200, 2, 2, 1)):
        assert assumption4.is_identifiable(linked, *pair, eta[0], eta_inverse[0])
