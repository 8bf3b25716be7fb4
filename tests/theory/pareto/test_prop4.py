from fractions import Fraction

import numpy as np
import pytest

from theory.pareto import prop4

HALVES = np.array([Fraction(1, 2)] * 2)


def test_the_witness():
    assert prop4.any_norm_exact((1, -1), (0, 0)) == (Fraction(9, 11), Fraction(1, 5))


def test_worst_signs_cover_the_witness():
    assert prop4.any_norm_bound(prop4.tilted_norm, HALVES, np.array([1, 1])) == 2


def test_bounds_match_worked_values():
    norm = prop4.mixed_norm(np.array([[1.0, -2], [0, 3]]), order=1)
    weights, deviations = np.array([0.25, 0.75]), np.array([20.0, 4])
    assert prop4.printed_bound(norm, weights, deviations) == pytest.approx(21.6)
    assert prop4.any_norm_bound(norm, weights, deviations) == pytest.approx(41.6)


def test_the_estimate_chooses_and_the_truth_judges():
    losses, estimated = np.array([[8, 0], [2, 0], [16, 4]]), np.array([[3, 0], [5, 0], [0, 8]])
    assert prop4.two_stage_excess(prop4.tilted_norm, HALVES, losses, estimated) == 3


def test_the_constant_two_is_attained_by_a_tie():
    sides = prop4.monotone_norm(
        mixing=np.eye(2),
        order=np.inf,
        weights=np.array([0.25, 0.75]),
        losses=np.array([[7.0, 7], [1, 1]]),
        estimated_losses=np.full((2, 2), 4.0),
    )
    assert sides.lhs == sides.rhs == 4.5


def test_the_kinks_along_a_segment():
    # The pieces are 8u - 2 and 1. They vanish or agree in size at u = 1/8, 1/4 and 3/8.
    start, end = np.array([[Fraction(4), Fraction(6)], [Fraction(8), Fraction(2)]])
    assert prop4._kinks(start, end) == {Fraction(eighths, 8) for eighths in (0, 1, 2, 3, 8)}
    # A third of the way along, the segment ends between the last two.
    assert prop4._kinks(start, (2 * start + end) / 3) == {0, Fraction(3, 8), Fraction(3, 4), 1}
