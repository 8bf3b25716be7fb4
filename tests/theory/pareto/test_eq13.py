from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from theory.pareto import eq13, fairness


@pytest.mark.parametrize("n", [1, 10, 1000])
def test_the_printed_estimator_drifts_to_zero(n):
    assert eq13.true_parameters(n) == (Fraction(2, n + 2), Fraction(2, 3))


def test_printed_weights():
    assert_allclose(eq13.printed_weights(np.array([0.8, 0.2]), 12), [0.25, 0.75])


def test_the_scalar_minimiser_is_the_rank_one_formula():
    weights = np.array([0.3, 0.7])
    expected = fairness.pareto_set([-5], [3], [weights]).item()
    assert eq13.scalar_minimiser(weights, -5, 3) == pytest.approx(expected)
