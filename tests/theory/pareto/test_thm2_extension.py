import math

import numpy as np
import pytest
from scipy.linalg import hadamard
from scipy.optimize import linprog

from theory.pareto import assumption4, pareto_set
from theory.pareto.thm2_extension import (
    enclosing_radius,
    one_norm_is_not_enough,
    simplex_model,
    table_constants,
)


@pytest.mark.parametrize(
    ("points", "radius"),
    [
        ([[0], [5], [1]], 2.5),
        ([[0, 0], [4, 0], [2, 1]], 2),  # obtuse: the longest side is a diameter
        ([[0, 0], [6, 0], [3, 4], [3, 1]], 25 / 8),  # acute: the circumcircle
        ([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], math.sqrt(3)),
        ([[2, 3], [2, 3]], 0),
    ],
)
def test_enclosing_radius(points, radius):
    assert enclosing_radius(np.array(points, float) + 7) == pytest.approx(radius)


@pytest.mark.parametrize("slope", [0.1, 10])
def test_a_table_meets_assumption_4(slope):
    rng = np.random.default_rng(0)
    parameters, targets = rng.standard_normal((2, 4, 2))
    constants = table_constants(parameters, targets, slope)

    def gradient(parameter, point):
        return slope * (point - targets[(parameters == parameter).all(axis=1).argmax()])

    for _ in range(200):
        pair, points = rng.choice(parameters, 2), rng.standard_cauchy((2, 2)) / 3
        assert assumption4.is_identifiable(gradient, pair, points, *constants)


def test_the_simplex_has_the_risks_that_solvers_find():
    corners, ones = hadamard(4, float)[:, 1:], np.ones((4, 1))
    (weights, deltas, eta, eta_inverse), risk = simplex_model(4, 9)
    # The l1 distance is the largest product with a vector of signs.
    signs = np.vstack([corners, -corners])
    rows = np.vstack([np.hstack([ones * sign, -ones]) for sign in signs])
    least = linprog([0, 0, 0, 1], rows, (signs @ corners.T).ravel(), bounds=(None, None))
    assert deltas == pytest.approx([least.fun, 0])
    hessians = np.array([np.eye(3), 9 * np.eye(3)])
    points = [pareto_set(hessians, [corner, 0 * corner], [weights])[0] for corner in corners]
    assert risk == pytest.approx(enclosing_radius(np.array(points)))
    assert (*eta, eta_inverse[0]) == pytest.approx((1, 9, math.sqrt(2)))


def test_the_counterexample_has_the_ratio_of_its_argument():
    bound, risk = one_norm_is_not_enough(8, 9)
    assert bound / risk == pytest.approx(math.sqrt(2 - 2 / 8) * 10 / 12)
