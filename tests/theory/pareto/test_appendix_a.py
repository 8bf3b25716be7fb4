from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from numpy.testing import assert_allclose

from lemmalab.declaring.spaces.families import Family
from theory.pareto import appendix_a, pareto_set

ALONG, WEIGHTS = np.array([0.6, 0.8]), np.array([0.2, 0.8])
QUADRATICS = Family(np.array([2.0, 0.25]), np.zeros(2), np.zeros((2, 2)))  # their mean has 0.6


@pytest.mark.parametrize(
    ("fact", "arguments", "expected"),
    [
        (appendix_a.fact_1_all_functions, (2.0, QUADRATICS[0]), 6),
        (appendix_a.fact_3_all_functions, (WEIGHTS, QUADRATICS), 2.7),
        (appendix_a.fact_4_all_functions, (WEIGHTS, QUADRATICS), 1.8),
    ],
)
def test_quadratics_attain_the_facts(fact, arguments, expected):
    sides = fact(*arguments, 4 * ALONG, ALONG)
    assert_allclose([sides.lhs, sides.rhs], expected)


def test_a_wave_leaves_its_tangent_by_a_worked_value():
    sides = appendix_a.fact_2_on_waves(np.array([[2.0]]), np.array([np.pi / 2]), np.zeros(1))
    assert_allclose([sides.lhs, sides.rhs], [2, np.pi**2 / 2])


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
