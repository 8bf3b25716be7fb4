import numpy as np
import pytest
from numpy.testing import assert_allclose

from theory.pareto import lemma_d1


def test_orthant_volumes():
    volumes = [lemma_d1.orthant_volume(K) for K in (1, 2, 3, 4)]
    assert_allclose(volumes, [1, np.pi / 4, np.pi / 6, np.pi**2 / 32])


def test_rays_leave_through_the_furthest_box():
    points, directions = np.array([[4.0, 1, 1], [1, 3, 5]]), np.array([[2, 3, 6], [6, 3, 2]]) / 7
    assert_allclose(lemma_d1.ray_volumes(points, 7, directions), np.pi / 6 * 7**3)
    assert_allclose(lemma_d1.ray_volumes(points[:1], 7, directions[1:]), np.pi / 6 * 3.5**3)


def test_quadrature_gives_a_staircase_its_area():
    assert lemma_d1.planar_expectation(np.array([[1.0, 3], [2, 1]]), 5) == pytest.approx(14)
