"""The group lasso's steps one at a time. The outer loop would correct a wrong step, and hide it."""

import inspect
from unittest.mock import Mock

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from theory.estimators import group_newton
from theory.estimators.compiled import can_cache
from theory.estimators.group_newton import line_search, newton_step, polish

BLOCKS = np.array([[0.3, -0.4, 1.2], [2, 1, -2], [0, 0, 0], [-0.1, 0.2, 0.2]])


@pytest.fixture
def kernel(interpreted):
    return interpreted("group")


def planted(coef, penalty, n=6):
    """Correlated designs, with the responses at which `coef` meets the optimality conditions."""
    (M, T), rng = coef.shape, np.random.default_rng(0)
    X = rng.normal(size=(T, n, M)) + rng.normal(size=(T, n, 1))
    lengths = np.linalg.norm(coef, axis=1, keepdims=True)
    slope = penalty * np.where(lengths, coef / np.where(lengths, lengths, 1), 0.1)
    residual = n * T * np.einsum("tnj,jt->tn", np.linalg.pinv(X.mT), slope)
    return X, np.einsum("tnj,jt->tn", X, coef) + residual


def backtrack(grams, slope, blocks, penalty):
    """The line search by its definition, comparing values of the objective."""

    def objective(move):
        loss = np.einsum("jt,tjk,kt", move, grams, move) - 2 * np.sum(slope * move)
        return loss + 2 * penalty * np.linalg.norm(blocks + move, axis=1).sum()

    step = newton_step(grams, slope, blocks, penalty)
    reach = np.sum(blocks**2, axis=1) / np.maximum(-np.sum(blocks * step, axis=1), 1e-9)
    moves = [step * min(reach.min(), 1) / 2**halvings for halvings in range(9)]
    if reach.min() < 1:
        moves[0][reach.argmin()] = -blocks[reach.argmin()]
    return next(move for move in moves if objective(move) < objective(0 * move))


@pytest.mark.parametrize("unit", [0, 1e-200, 1, 1e200])
@pytest.mark.filterwarnings("ignore:overflow")
def test_a_norm_survives_squares_that_overflow_or_vanish(kernel, unit):
    assert_allclose(kernel.norm(unit * np.array([3.0, 0, -4])), 5 * unit)


@pytest.mark.parametrize("curvature", [[0.5, 0.5, 0.5], [0.01, 0.2, 0.05], [7, 0.1, 300]])
@pytest.mark.parametrize("unit", [1e-9, 0.1, 1e9])
def test_a_block_is_minimised_exactly(kernel, curvature, unit):
    # The gradient vanishes at b = (2, -3, 6), of length 7, if pull = a b + penalty b/7.
    expected, new = unit * np.array([2, -3, 6]), np.empty(3)
    kernel.minimise_block(
        np.array(curvature), expected * curvature + expected * 3 / 7, 3 * unit, new
    )
    assert_allclose(new, expected, rtol=1e-12)


@pytest.mark.parametrize("penalty", [5.0, 6.0])
def test_a_pull_within_the_penalty_gives_a_zero_block(kernel, penalty):
    new = np.ones(2)
    kernel.minimise_block(np.array([2.0, 3]), np.array([3.0, -4]), penalty, new)
    assert_array_equal(new, [0, 0])


@pytest.mark.parametrize(("budget", "used"), [(1, 1), (2, 2), (9, 2)])
def test_one_sweep_solves_orthogonal_blocks_and_a_second_confirms_it(kernel, budget, used):
    # The first block is off by just the allowance. The second is pulled by (6, 8), less 5.
    gram = 4 * np.eye(2)[:, :, None] * np.ones(2)
    slope, coef = np.array([[5.5, 0], [2, 16]]), np.array([[0, 0], [1, -2.0]])
    assert kernel.descend(gram, slope, coef, 5.0, np.full(2, 0.5), budget, np.empty(4)) == used
    assert_allclose(coef, [[0, 0], [0.75, 1]])
    assert_allclose(slope, [[5.5, 0], [3, 4]])


@pytest.mark.parametrize(("wanted", "added"), [(2, [1, 4]), (5, [1, 4, 0])])
def test_the_largest_slopes_join_the_working_set(kernel, wanted, added):
    members = np.full(6, 77)
    size = kernel.enlarge(members, 1, np.array([0.3, 0.9, 0.1, 0.2, 0.9]), 0.2, wanted)
    assert members[:size].tolist() == [77, *added]


def test_the_gap_is_the_primal_less_the_dual_objective(kernel):
    X, y = planted(BLOCKS, 0.2)
    coef = BLOCKS[::-1] / 2
    optimal, gap, scale = kernel.solve(X, y, 0.2, coef, 0.0, 0)
    residual = y - np.einsum("tnj,jt->tn", X, coef)
    longest = np.linalg.norm(np.einsum("tnj,tn->jt", X, residual) / 18, axis=1).max()
    primal = np.mean(residual**2) + 0.4 * np.linalg.norm(coef, axis=1).sum()
    dual = np.mean(y**2 - (y - residual * 0.2 / longest) ** 2)
    assert not optimal
    assert (gap, scale) == pytest.approx((primal - dual, np.mean(y**2)))


@pytest.mark.parametrize(
    ("start", "slope"), [(0.0, 1), (0.5, 1), (0.5, -1)], ids=["zero", "too short", "too long"]
)
@pytest.mark.parametrize(("excess", "optimal"), [(0.74, True), (0.76, False)])
def test_the_tolerance_is_a_share_of_the_penalty(kernel, start, slope, excess, optimal):
    direction = np.array([0.6, -0.8])
    y = np.outer((2 * start + 3 + slope * excess) * direction, np.ones(3))
    coef = start * direction[None]
    assert kernel.solve(np.full((2, 3, 1), 2.0), y, 3.0, coef, 0.25, 0)[0] == optimal


@pytest.mark.parametrize("column", [2.0**-12, 2.0**12])
@pytest.mark.parametrize("response", [2.0**-24, 2.0**24])
@pytest.mark.parametrize(("roundings", "optimal"), [(16, True), (-16, True), (40, False)])
def test_only_rounding_is_forgiven(kernel, column, response, roundings, optimal):
    # The slope is a difference of terms of size column * response, a thousand times the penalty.
    X, y = np.full((1, 16, 1), column), np.full((1, 16), response)
    coef = np.array([[response / column * (1023 / 1024 + roundings * 2.0**-52)]])
    assert kernel.solve(X, y, column * response / 1024, coef, 0.0, 0)[0] == optimal


@pytest.mark.parametrize("column", [2.0**-12, 2.0**12])
@pytest.mark.parametrize("response", [2.0**-24, 2.0**24])
def test_one_sweep_admits_a_block_that_is_just_over_the_tolerance(kernel, column, response):
    X, y, coef = np.full((1, 2, 1), column), np.full((1, 2), response), np.zeros((1, 1))
    assert kernel.solve(X, y, column * response * (1 - 1.2e-9), coef, 1e-9, 1)[0]
    assert_allclose(coef, 1.2e-9 * response / column, rtol=1e-5)


def test_the_newton_step_against_the_full_hessian():
    rng, blocks = np.random.default_rng(1), BLOCKS[[0, 1, 3]]
    roots, slope = rng.normal(size=(3, 5, 3)), rng.normal(size=(3, 3))
    lengths = np.linalg.norm(blocks, axis=1)
    units = blocks / lengths[:, None]
    hessian = np.einsum("tjk,tu->jtku", roots.mT @ roots, np.eye(3))
    for j in range(3):
        hessian[j, :, j] += 0.7 * (np.eye(3) - np.outer(units[j], units[j])) / lengths[j]
    expected = np.linalg.solve(hessian.reshape(9, 9), (slope - 0.7 * units).ravel())
    assert_allclose(newton_step(roots.mT @ roots, slope, blocks, 0.7).ravel(), expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("slope", "expected"),
    [
        pytest.param([-7, 5], [-2, 1], id="a full step"),
        pytest.param([-17, 5], [-3, 2 / 3], id="cut at two thirds"),
        pytest.param([5, -3], [0.5, -0.5], id="cut at a half"),
    ],
)
def test_the_line_search_stops_where_a_block_reaches_the_origin(slope, expected):
    # With one task the objective is quadratic, and the step is (slope - penalty)/4.
    grams, blocks = 4 * np.eye(2)[None], np.array([[3], [0.5]])
    move = line_search(grams, np.array(slope, float)[:, None], blocks, 1.0)
    assert_allclose(move[:, 0], expected)


@pytest.mark.parametrize("curvature", [0.01, 0.3])
@pytest.mark.parametrize("pull", [0.5, 1.0, 1.4])
def test_the_line_search_halves_the_step_until_the_objective_falls(curvature, pull):
    # The slope turns away from the block, so the step is cut, overshoots, or both.
    grams, block = np.full((2, 1, 1), curvature), np.array([[1.5, 0]])
    for angle in np.linspace(0.1, 3, 16):
        arguments = grams, pull * np.array([[np.cos(angle), np.sin(angle)]]), block, 1.0
        assert_allclose(line_search(*arguments), backtrack(*arguments), atol=1e-12)


def test_a_step_that_raises_the_objective_is_halved_until_it_does_not(monkeypatch):
    # Along the block the objective changes by m^2 - 2m, which is negative only for m < 2.
    arguments = np.ones((1, 1, 1)), np.array([[3.0]]), np.array([[1.5]]), 2.0
    for step, move in [(1.9, 1.9), (2.1, 1.05), (7, 1.75), (9, 1.125)]:
        monkeypatch.setattr(group_newton, "newton_step", lambda *_, step=step: np.array([[step]]))
        assert line_search(*arguments) == pytest.approx(move)


def test_the_line_search_gives_up_at_the_minimum_and_on_a_singular_hessian():
    blocks, slope = np.array([[3.0, 0]]), np.array([[2.0, 0]])
    assert line_search(np.ones((2, 1, 1)), slope, blocks, 2.0) is None
    assert line_search(np.zeros((2, 1, 1)), 3 * slope, blocks, 2.0) is None


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize("stray", [0, 0.01])
def test_polishing_alone_reaches_the_minimum_and_drops_a_stray_block(unit, stray):
    X, y = planted(unit * BLOCKS, 0.2 * unit)
    coef = unit * (BLOCKS * [1.3, 0.8, 1.1] + stray)
    polish(X, y, 0.2 * unit, coef)
    assert_allclose(coef, unit * BLOCKS, rtol=1e-10)


@pytest.mark.filterwarnings("ignore:divide by zero")
def test_a_block_of_zero_columns_stays_at_zero(kernel):
    new = np.ones(2)
    kernel.minimise_block(np.zeros(2), np.array([3.0, -4]), np.float64(1), new)
    assert_array_equal(new, [0, 0])


def test_the_working_sets_gram_matrices(kernel):
    X, _ = planted(BLOCKS, 0.2)
    columns, gram = kernel.restrict(X, np.array([3, 1]))
    assert_array_equal(columns, X[..., [3, 1]])
    assert_allclose(gram, np.einsum("tnj,tnk->jkt", columns, columns) / 18)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("column", "response"), [(1.0, 1e200), (1e200, 1.0)])
def test_data_whose_squares_overflow_have_no_certificate(kernel, column, response):
    X, y = np.full((1, 1, 1), column), np.full((1, 1), response)
    result = kernel.solve(X, y, 1.0, np.zeros((1, 1)), 0.0, int(column > 1))
    assert_array_equal(result, [0, np.nan, np.nan])


def test_polishing_has_a_step_for_each_block_that_must_leave():
    coef = np.linspace(1, 2, 25)[:, None]
    polish(5 * np.eye(25)[None], np.zeros((1, 25)), 0.7, coef)
    assert not coef.any()


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("unit", [0, 1e-200, 1e-160, 1, 1e200])
def test_a_length_survives_where_its_square_does_not(kernel, unit):
    assert_allclose(kernel.norm(unit * np.array([3.0, 0, -4])), 5 * unit, rtol=1e-15)


@pytest.mark.parametrize("has_folder", [True, False])
def test_kernels_are_cached_only_if_numba_finds_a_folder(has_folder, monkeypatch):
    decorate = Mock(side_effect=None if has_folder else RuntimeError("no locator available"))
    monkeypatch.setattr("theory.estimators.compiled.njit", njit := Mock(return_value=decorate))
    assert inspect.unwrap(can_cache)() == has_folder
    njit.assert_called_once_with(cache=True)
