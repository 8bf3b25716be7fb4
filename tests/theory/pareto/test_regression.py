import numpy as np
import pytest
from numpy.testing import assert_allclose

from theory.pareto import regression

COVARIANCES = np.array([[[5.0, 2], [2, 2]], [[3, 0], [0, 0.5]]])  # spectra (1, 6) and (0.5, 3)
BETAS = np.array([[1.0, -2], [0, 3]])
POINT = np.array([4.0, 5])


def test_objectives_and_gradients_match_worked_values():
    assert_allclose(regression.objectives(POINT, COVARIANCES, BETAS), [227, 50])
    assert_allclose(regression.objectives(POINT, COVARIANCES, BETAS, noise=3), [236, 59])
    assert_allclose(regression.gradients(POINT, COVARIANCES, BETAS), [[58, 40], [24, 2]])


def test_many_points_are_taken_row_by_row():
    points = np.array([POINT, *BETAS])
    assert_allclose(
        regression.objectives(points, COVARIANCES, BETAS), [[227, 50], [0, 15.5], [35, 0]]
    )
    assert_allclose(regression.gradients(points, COVARIANCES, BETAS)[2], [[10, 16], [0, 0]])


def test_constants_match_worked_values():
    assert_allclose(regression.smoothness(COVARIANCES), [12, 6])
    assert regression.convexity(0.6) == pytest.approx(0.18)
    assert regression.zeta(np.array([3.0, 4]), B=1.5) == 14
    assert regression.zeta(np.array([3.0, 4]), B=3) == 36
    assert_allclose(regression.parameter_norm(np.array([[3.0, 4], [0, 2]]), -COVARIANCES), [11, 5])


@pytest.mark.parametrize(
    ("low", "high", "inside"), [(0.5, 6, True), (0.500001, 6, False), (0.5, 5.99999, False)]
)
def test_spectrum_limits_are_inclusive_and_sharp(low, high, inside):
    assert regression.has_spectrum_in(COVARIANCES, low, high) is inside


def test_an_asymmetric_matrix_is_no_covariance():
    assert not regression.has_spectrum_in(np.array([[2.0, 0.1], [0, 2]]), 1, 3)


@pytest.mark.parametrize(
    ("spectrum", "inside"), [((1 / 3, 3), True), ((0.33, 3), False), ((1, 3.01), False)]
)
def test_design_class(spectrum, inside):
    design = np.vstack([np.diag(np.sqrt(5 * np.array(spectrum))), np.zeros((3, 2))])
    assert regression.in_design_class(design, gamma=3) is inside


@pytest.mark.parametrize("n", [2, 7])
def test_design_has_the_covariance(n):
    design = regression.design_for(COVARIANCES[0], n)
    assert design.shape == (n, 2)
    assert_allclose(design.T @ design / n, COVARIANCES[0])


def test_impossible_designs_are_refused():
    with pytest.raises(ValueError, match="n must be at least"):
        regression.design_for(COVARIANCES[0], 1)
    with pytest.raises(ValueError, match="covariance must be positive definite"):
        regression.design_for(np.diag([1.0, 0]), 4)
    assert_allclose(regression.design_for(np.array([[0.25]]), 1), [[0.5]])


@pytest.mark.parametrize("unit", [1e-6, 1e6])
@pytest.mark.parametrize(("excess", "inside"), [(1e-12, True), (1e-8, False)])
def test_a_spectrum_may_overstep_by_rounding_in_any_unit(unit, excess, inside):
    covariance = unit * np.array([[2, 1], [1, 2 + excess]])
    assert regression.has_spectrum_in(covariance, unit, 3 * unit) == inside
