"""The lasso's steps one at a time. The outer loop would correct a wrong step, and so hide it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

FORMS = pytest.mark.parametrize("form", ["ROWS", "COLUMNS", "GRAM"])


@pytest.fixture
def kernel(interpreted):
    return interpreted("lasso")


def solve(kernel, form, X, y, level, coef, tolerance=0.0, budget=100):
    X, y = np.array(X, float), np.array(y, float)
    matrix, target = {
        "ROWS": (X, y),
        "COLUMNS": (X.T.copy(), y),
        "GRAM": (X.T @ X / len(y), y @ X / len(y)),
    }[form]
    return kernel.solve(matrix, getattr(kernel, form), target, level, coef, tolerance, budget)


def planted(coef, level, n=9, scale=0.3):
    """Correlated columns, with the response at which `coef` meets the optimality conditions."""
    rng = np.random.default_rng(len(coef))
    X = scale * (rng.normal(size=(n, len(coef))) + 2 * rng.normal(size=(n, 1)))
    slope = level * np.where(coef, np.sign(coef), rng.uniform(-0.8, 0.8, len(coef)))
    return X, X @ coef + n * np.linalg.pinv(X.T) @ slope


def active_set(kernel, gram, correlation, start, level, budget=30, allowed=1e-12):
    gram, coef, size = np.array(gram, float), np.array(start, float), len(gram)
    slope = correlation - gram @ coef
    work = np.full((size, size), np.nan), np.full(size, np.nan), np.full(size, size)
    steps = kernel.active_set(gram, slope, coef, level, np.full(size, allowed), budget, *work)
    assert_allclose(slope, correlation - gram @ coef, atol=1e-12)
    return coef, steps


def test_a_sweep_soft_thresholds_each_coordinate_in_turn(kernel):
    # The pulls are 5 + 4 * 0.5, then -1 - 2 * (1 - 0.5) - 0.5 * 3, then 1 + 0.25 * 2.
    gram = np.array([[4, 2, 0], [2, 0.5, 0], [0, 0, 0.25]])
    slope, coef = np.array([5.0, -1, 1]), np.array([0.5, -3, 2])
    assert not kernel.sweep(gram, slope, coef, 3.0, np.zeros(3))
    assert_allclose(coef, [1, -1, 0])
    assert_allclose(slope, [-1, -3, 1.5])


def test_a_sweep_leaves_an_allowed_violation_and_a_zero_column(kernel):
    slope, coef = np.array([3.5, 9]), np.array([2.0, 0])
    assert kernel.sweep(np.diag([4.0, 0]), slope, coef, 3.0, np.full(2, 0.5))
    assert_array_equal(coef, [2, 0])


@pytest.mark.parametrize("position", range(5))
def test_the_updated_factor_is_the_cholesky_factor(kernel, position):
    root = np.random.default_rng(0).normal(size=(8, 6))
    gram, order = root.T @ root, [4, 0, 5, 2, 1]
    factor, active = np.zeros((5, 5)), np.array(order)
    for size in range(5):
        kernel.append(factor, active, size, gram, np.empty(5))
    assert_allclose(factor, np.linalg.cholesky(gram[order][:, order]).T, rtol=1e-12)
    kernel.remove(factor, active, 5, position)
    del order[position]
    assert active[:4].tolist() == order
    assert_allclose(np.triu(factor[:4, :4]), np.linalg.cholesky(gram[order][:, order]).T)


def test_a_repeated_column_gets_a_pivot_at_the_level_of_rounding(kernel):
    factor = np.array([[16.0, 0], [0, 0]])
    kernel.append(factor, np.arange(2), 1, np.full((2, 2), 256.0), np.empty(2))
    assert 10 < factor[1, 1] ** 2 / (256 * 2.0**-52) < 100


@pytest.mark.parametrize(
    ("start", "steps"),
    [([1.5, -0.25, 0, 0], 0), ([1, -1, 0, 0], 1), ([4, -7, 0, 0], 1), ([0, 0, 0, 0], None)],
)
def test_one_newton_step_settles_the_right_signs(kernel, start, steps):
    expected = np.array([1.5, -0.25, 0, 0])
    X, y = planted(expected, 0.1)
    coef, taken = active_set(kernel, X.T @ X / 9, y @ X / 9, start, 0.1)
    assert_allclose(coef, expected)
    assert taken == steps if steps is not None else taken >= 2


@pytest.mark.parametrize("seed", range(4))
def test_the_active_set_method_recovers_from_wrong_signs(kernel, seed):
    expected = np.array([0, 1.5, 0, -0.25, 1, 0])
    X, y = planted(expected, 0.02)
    start = np.random.default_rng(seed).normal(size=6)
    coef, steps = active_set(kernel, X.T @ X / 9, y @ X / 9, start, 0.02)
    assert_allclose(coef, expected)
    assert steps < 15


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 1, 0], [1, 0, 2]])
@pytest.mark.parametrize("unit", [1, 0.125])
def test_the_column_that_gains_most_enters_first(kernel, order, unit):
    # The excesses are 6, 3 and 0.5, so the gains excess^2/curvature are 4, 4.5 and 1.
    curvatures, correlation = np.array([9, 2, 0.25])[order], np.array([7, -4, 1.5])[order]
    coef, steps = active_set(kernel, np.diag(curvatures), unit * correlation, [0] * 3, unit, 1)
    assert_allclose(coef, unit * np.array([0, -1.5, 0])[order])
    assert steps == 1


def test_a_newton_step_stops_where_a_coefficient_reaches_zero(kernel):
    # With both signs positive the step leads from (0.5, 1) to (-1.5, 3). It is cut at a quarter.
    coef, _ = active_set(kernel, np.diag([2, 4]), np.array([-2, 13]), [0.5, 1], 1.0, budget=1)
    assert_allclose(coef, [0, 1.5])


def test_the_active_set_leaves_an_allowed_violation_and_a_zero_column(kernel):
    coef, steps = active_set(kernel, np.diag([4, 0]), np.array([11.5, 9]), [2, 0], 3.0, allowed=0.5)
    assert (coef.tolist(), steps) == ([2, 0], 0)


@pytest.mark.parametrize(
    ("sizes", "wanted", "added"),
    [
        pytest.param([3, 9, 1, 5], 3, [0, 1, 3], id="all above the floor"),
        pytest.param([1, 9, 0, 1], 3, [1], id="too few"),
        pytest.param([2, 9, 3, 5], 2, [0, 1, 2, 3], id="twice as many"),
        pytest.param([2, 3, 4, 6, 9], 2, [3, 4], id="one bisection"),
        pytest.param([2, 2.5, 2.75, 3.5, 4, 9], 2, [3, 4, 5], id="a cut that is too high"),
        pytest.param([2, 5.5, 6, 6.5, 7.5, 8, 9], 2, [4, 5, 6], id="a cut that is too low"),
        pytest.param([2, 9, 9, 9, 9, 9], 2, [1, 2, 3, 4], id="ties"),
    ],
)
def test_the_largest_slopes_join_the_working_set(kernel, sizes, wanted, added):
    members = np.full(9, 77)
    size = kernel.enlarge(members, 1, np.array(sizes, float), 1.0, 9.0, wanted)
    assert members[:size].tolist() == [77, *added]


@FORMS
def test_the_certificate_is_the_primal_less_the_dual_objective(kernel, form):
    X, y = planted(np.array([0.6, 0, -2, 0, 1]), 0.1)
    coef, level = np.array([0.4, 0.7, -1, 0, 0]), 0.05
    optimal, shrink, gap, scale = solve(kernel, form, X, y, level, coef, budget=0)
    residual = y - X @ coef
    dual_point = residual * level / np.abs(residual @ X / 9).max()
    primal = np.mean(residual**2) + 2 * level * np.abs(coef).sum()
    dual = np.mean(y**2 - (y - dual_point) ** 2)
    unknown = np.mean((residual - dual_point) ** 2) if form == "GRAM" else 0
    assert not optimal
    assert_allclose(shrink * residual, dual_point)
    assert gap + unknown == pytest.approx(primal - dual)
    assert scale == pytest.approx(np.mean((X @ coef if form == "GRAM" else y) ** 2))


@FORMS
@pytest.mark.parametrize(
    ("start", "slope"), [(0.0, 1), (0.5, 1), (0.5, -1)], ids=["zero", "too short", "too long"]
)
@pytest.mark.parametrize(("excess", "optimal"), [(0.74, True), (0.76, False)])
def test_the_tolerance_is_a_share_of_the_level(kernel, form, start, slope, excess, optimal):
    y = [2 * start + (3 + slope * excess) / 2] * 3
    assert solve(kernel, form, [[2]] * 3, y, 3.0, np.array([start]), 0.25, 0)[0] == optimal


@FORMS
@pytest.mark.parametrize("column", [2.0**-12, 2.0**12])
@pytest.mark.parametrize("response", [2.0**-24, 2.0**24])
@pytest.mark.parametrize(("roundings", "optimal"), [(4, True), (-4, True), (40, False)])
def test_only_rounding_is_forgiven(kernel, form, column, response, roundings, optimal):
    # The slope is a difference of terms of size column * response, a thousand times the level.
    level = column * response / 1024
    coef = np.array([response / column * (1023 / 1024 + roundings * 2.0**-52)])
    result = solve(kernel, form, [[column]] * 64, [response] * 64, level, coef, budget=0)
    assert result[0] == optimal
    assert result[1] == 1


@FORMS
def test_one_sweep_solves_an_orthogonal_design(kernel, form):
    X, coef = np.diag([2, 4, 1, 3]), np.array([0, 0, 7.0, 0])
    assert solve(kernel, form, X, [5, -4, 1, 0], 0.5, coef, budget=1)[0]
    assert_allclose(coef, [2, -0.875, 0, 0])


@FORMS
def test_a_budget_of_one_is_one_sweep(kernel, form):
    # G = [[5, 4], [4, 5]] and c = (11, 13) give (11 - 1)/5, and then (13 - 8 - 1)/5.
    coef = np.zeros(2)
    assert not solve(kernel, form, [[3, 3], [1, -1]], [8, -2], 1.0, coef, budget=1)[0]
    assert_allclose(coef, [2, 0.8])


@FORMS
@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_correlated_columns_take_few_iterations(kernel, form, unit):
    expected = unit * np.array([0, 1.5, 0, -0.25, 1, 0])
    X, y = planted(expected, 0.02 * unit**3, scale=unit)
    coef = np.zeros(6)
    assert solve(kernel, form, X, y, 0.02 * unit**3, coef, budget=20)[0]
    assert_allclose(coef, expected)


def test_a_coefficient_that_leaves_is_exactly_zero(kernel):
    # In floats, a step times its reciprocal sometimes falls short of 1.
    for correlation in range(-60, -30):
        coef, _ = active_set(kernel, [[1]], np.array([correlation]), [1], 1.0, budget=1)
        assert_array_equal(coef, [0])


def test_a_newcomer_moves_its_own_way_whatever_the_others_have_left(kernel):
    # The first slope is 0.4 too high, which is allowed. So the step solves G x = (0, 0.6).
    gram = np.array([[1, 2], [2, 5]])
    coef, _ = active_set(kernel, gram, np.array([4.4, 7.6]), [3, 0], 1.0, 1, allowed=0.5)
    assert_allclose(coef, [1.8, 0.6])


def test_a_zero_column_never_becomes_active(kernel):
    coef, _ = active_set(kernel, np.diag([0, 4]), np.array([0, 11]), [5, 1], 3.0)
    assert_allclose(coef, [5, 2])


def test_slopes_at_the_floor_do_not_count_towards_the_working_set(kernel):
    members = np.zeros(9, int)
    assert kernel.enlarge(members, 0, np.array([1, 1, 1, 2, 9.0]), 1.0, 9.0, 1) == 2


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_response_whose_square_overflows_has_no_certificate(kernel):
    assert_array_equal(
        solve(kernel, "ROWS", [[1]], [1e200], 1.0, np.zeros(1)), [0, 0, np.nan, np.nan]
    )
