from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq, fmpq_poly
from numpy.testing import assert_allclose

from lemmalab.declaring.spaces.families import Family
from theory.pareto import hypervolume, prop1
from theory.pareto.fronts import two_stage_fronts, weight_grid


def test_formulas_match_worked_values():
    assert prop1.CLAIM.bound("excess", nu=7, e=3) == 31.5
    assert prop1.CLAIM.bound("rise", G=5, nu=7, e=3) == 46.5
    assert prop1.CLAIM.bound("share", epsilon=Fraction(3), r=10, K=3) == Fraction(8, 125)


def test_the_witness_promises_more_than_the_box():
    sides = prop1.part_3_exact(Fraction(1), Fraction(0), 2)
    assert (sides.lhs, sides.rhs) == (Fraction(46, 3), Fraction(23, 6))
    assert sides.details == {"epsilon_max": "3"}


def test_a_small_error_keeps_the_promise():
    sides = prop1.two_parabolas(Fraction(1, 10), Fraction(1), 2)
    assert sides.lhs == Fraction(79, 100) ** 2 * Fraction(23, 6) < sides.rhs < Fraction(23, 6)


@pytest.mark.parametrize("backwards", [False, True])
def test_exact_area_agrees_with_a_fine_front(backwards):
    t, fine = fmpq_poly([1, -1] if backwards else [0, 1]), np.linspace(0, 1, 20_001)
    area = prop1.exact_hypervolume(3 * t**2 + 1, 2 * (1 - t) ** 3 + fmpq(1, 2), fmpq(7))
    front = np.column_stack([3 * fine**2 + 1, 2 * (1 - fine) ** 3 + 0.5])
    assert float(area) == pytest.approx(hypervolume(front, 7), rel=1e-5)


def test_the_grid_covers_the_simplex():
    grid = weight_grid(3)
    assert len(np.unique(grid, axis=0)) == 15
    assert_allclose(grid.sum(axis=1), 1)


def test_fronts_match_worked_values():
    covariances, betas = np.array([[[1.0]], [[3.0]]]), np.array([[0.0], [2.0]])
    fronts = two_stage_fronts(covariances, betas, np.array([[-2.0], [2.0]]), noise=0.5)
    assert_allclose(fronts.weights[2], 0.5)  # the Pareto point is 1.5, and its estimate 1
    assert_allclose([fronts.true[2], fronts.estimated[2]], [[2.5, 1], [1.25, 3.25]])
    assert_allclose([fronts.slopes, fronts.smoothness], [[4, 12], [2, 6]])
    assert_allclose(prop1.rises(fronts)[2], [2.25, 6.75])


def test_the_repair_is_attained_by_equal_objectives():
    sides = prop1.part_3_positive_part(
        slack=1,
        conflict=1,
        covariances=np.ones((3, 1, 1)),
        betas=np.zeros((3, 1)),
        estimated_betas=np.full((3, 1), 0.5),
        noise=2.0,
    )
    assert_allclose([sides.lhs, sides.rhs], 1 - (3.75 / 4) ** 3)


def test_a_large_error_promises_no_volume():
    betas = np.zeros((2, 1))
    sides = prop1.volume_sides(two_stage_fronts(np.ones((2, 1, 1)), betas, betas + 5, 1.0), slack=1)
    assert (sides.lhs, sides.rhs, sides.trivial) == (1, 1, True)


def test_the_first_two_items_are_attained():
    weights, along = np.array([0.2, 0.5, 0.3]), np.array([0.6, 0.8])
    quadratics = Family(np.array([3.0, 1.0, 0.5]), np.zeros(3), np.zeros((3, 2)))
    sides = prop1.part_1_all_functions(weights, quadratics, 0.8 * along)
    assert_allclose([sides.lhs, sides.rhs], 0.4)
    sides = prop1.part_2_all_functions(3.0, quadratics[0], along, 1.8 * along, 0)
    assert_allclose([sides.lhs, sides.rhs], 3.36)
