import numpy as np
import pytest
from numpy.testing import assert_allclose

from theory.pareto import lemma_b1


def test_barycentre_pairs_by_rank():
    first, second = np.array([7.0, 1, 3]), np.array([-1.0, 11, 9])
    assert_allclose(lemma_b1.barycentre(first, second), [9, 0, 6])
    assert lemma_b1.squared_distance(first, second) == pytest.approx(56 / 3)
    assert lemma_b1.unfairness(first, second) == pytest.approx(14 / 3)


def test_worked_value():
    sides = lemma_b1.computed_barycentre(np.array([2.0, -1]), np.array([0.5, 0.3]))
    assert_allclose([sides.lhs, sides.rhs], 0.49)


def test_sampled_groups_approach_the_closed_form():
    rng = np.random.default_rng(0)
    point, group_mean = np.array([0.6, -0.8]), np.array([3.0, -1.5])
    groups = [(sign * group_mean + rng.standard_normal((400, 2))) @ point for sign in (1, -1)]
    assert lemma_b1.unfairness(*groups) == pytest.approx(9, abs=1.3)  # six standard errors
