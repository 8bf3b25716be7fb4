import cvxpy as cp
import numpy as np
import pytest

from sims.fair_regression import (
    direct_fair,
    half_gap,
    parity_direction,
    penalty_grid,
    two_stage_fair,
)
from theory.estimators import lasso_gram_path

rng = np.random.default_rng(0)
IN_GROUP = np.arange(40) < 15
X = rng.normal(size=(40, 6)) + IN_GROUP[:, None]
X -= X.mean(axis=0)
Y = X @ [2, -1, 0, 0, 0.5, 0] + rng.normal(size=40)
GRAM, CORRELATION, GAP = X.T @ X / 40, Y @ X / 40, half_gap(X, IN_GROUP)
BETA = np.array([1.5, 0, 0, 0.7, 0, 0])


def test_half_gap_of_unequal_groups():
    assert half_gap(np.array([[9.0], [2], [4]]), [True, False, False]).tolist() == [3]
    with pytest.raises(ValueError, match="two groups"):
        half_gap(X, np.ones(40))


def test_penalty_grid_starts_where_the_lasso_leaves_zero():
    top = penalty_grid(CORRELATION)[0]
    at, below = lasso_gram_path(GRAM, CORRELATION, [top, 0.99 * top]).solution()
    assert not at.any()
    assert below.any()


def test_stage_two_solves_its_normal_equations_along_a_path():
    betas = np.array([BETA, -2 * BETA[::-1]])
    coef = two_stage_fair(betas, parity_direction(GRAM, GAP), GAP, [0.3, 0.6, 1])
    expected = np.linalg.solve(0.3 * GRAM + 0.7 * np.outer(GAP, GAP), 0.3 * GRAM @ betas.T).T
    np.testing.assert_allclose(coef[0], expected, atol=1e-8)
    np.testing.assert_array_equal(coef[2], betas)


def test_no_weight_on_the_risk_closes_the_gap_without_giving_up():
    [coef] = two_stage_fair(BETA, parity_direction(GRAM, GAP), GAP, [0])
    assert coef @ GAP == pytest.approx(0, abs=1e-12)
    assert np.linalg.norm(coef) > 1


def test_repeated_and_constant_columns_share_the_direction_evenly():
    wide = np.column_stack([X, X[:, 0], np.zeros(40)])
    moment, gap = wide.T @ wide / 40, half_gap(wide, IN_GROUP)
    expected = np.linalg.pinv(moment) @ gap
    np.testing.assert_allclose(parity_direction(moment, gap), expected, atol=1e-5)


def test_direct_against_cvxpy():
    b = cp.Variable(6)
    risk = cp.sum_squares(X @ b - Y) / 40 + 0.4 * cp.norm1(b)
    cp.Problem(cp.Minimize(0.3 * risk + 0.7 * cp.square(GAP @ b))).solve(cp.CLARABEL)
    coef = direct_fair(GRAM, CORRELATION, GAP, [0, 0.3], [1.0, 0.4])
    assert not coef[0].any()
    assert coef[1, 1].any()
    np.testing.assert_allclose(coef[1, 1], b.value, atol=1e-5)


def test_weights_outside_the_unit_interval():
    with pytest.raises(ValueError, match="risk_weights"):
        direct_fair(GRAM, CORRELATION, GAP, [1.2], [0.4])
