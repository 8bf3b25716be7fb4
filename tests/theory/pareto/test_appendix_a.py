from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from numpy.testing import assert_allclose

from theory.pareto import appendix_a, pareto_set

WEIGHTS, CONSTANTS = (0.2, 0.5, 0.3), (2.0, 0.25, 0.5)  # weighted sum 0.675


@pytest.mark.parametrize(
    ("fact", "arguments", "expected"),
    [
        (appendix_a.fact_1, (0.7, 3.0), 2.1),
        (appendix_a.fact_2, (0.7, 3.0), 3.15),
        (appendix_a.fact_3, (WEIGHTS, CONSTANTS, 3.0), 3.0375),
        (appendix_a.fact_4, (WEIGHTS, CONSTANTS, 3.0), 2.025),
    ],
)
def test_the_first_four_facts_are_tight(fact, arguments, expected):
    sides = fact(*arguments)
    assert_allclose([sides.lhs, sides.rhs], expected, rtol=1e-6)
    assert sides.error < 1e-5


def test_the_literal_reading_misses_the_minimiser():
    sides = appendix_a.fact_5_any_matrix(Fraction(1))
    assert (sides.lhs, sides.rhs) == (fmpq(3, 10), fmpq(1, 4))
    assert sides.details == {"printed": ["3/5", "-1/5"], "minimiser": ["1/2", "0"]}


def test_printed_minimisers_of_a_singular_problem():
    matrices, centres = (
        np.array([np.diag([2.0, 0]), np.diag([6.0, 0])]),
        np.array([[5, 7], [-1, 9]]),
    )
    point, kernel = appendix_a.printed_minimisers(matrices, centres, np.array([0.6, 0.4]))
    assert_allclose(point, [1, 0])
    assert_allclose(kernel, [[0, 0], [0, 1]], atol=1e-15)


def test_an_indefinite_quadratic_is_refused():
    with pytest.raises(ValueError, match="semidefinite"):
        pareto_set([np.diag([1, -1])], [[0, 0]], [[1]])


def test_the_attaining_instance_is_named_rightly():
    instance = appendix_a.least_gradient_change(3, 0.6).instance
    assert np.linalg.norm(instance["x"]) == pytest.approx(0.6, rel=1e-5)
    assert_allclose(instance["gradients"], [3 * np.array(instance["x"])], atol=1e-3)
