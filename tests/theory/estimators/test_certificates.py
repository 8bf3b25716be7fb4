"""When a fit counts as converged, and what its gap is, on problems worked out in closed form."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from theory.estimators import group_lasso, lasso, lasso_gram, lasso_gram_path, multi_task
from theory.estimators.linear import least_squares, range_of, safe_cholesky

# The second column is under the rank cut-off, and the third makes the design singular. So least
# squares leaves the response's 6 unexplained, and misses the least loss by 36/4 of 100/4.
SHORT_COLUMN = np.diag([1, 1e-20, 0, 0])[:, :3]
RESPONSE = np.array([8.0, 6, 0, 0])


@pytest.mark.parametrize(("tolerance", "converged"), [(0.35, False), (0.37, True)])
def test_the_gap_of_least_squares_is_the_loss_that_it_misses(tolerance, converged):
    fit = least_squares(SHORT_COLUMN, RESPONSE, tolerance)
    assert (fit.gap, fit.converged) == (pytest.approx(9), converged)


def test_the_gap_of_unpenalised_tasks_is_their_mean():
    fit = group_lasso([SHORT_COLUMN] * 3, np.outer([1, 2, 0], RESPONSE), 0)
    assert (fit.gap, fit.converged) == (pytest.approx(15), False)


def test_a_zero_response_without_a_penalty_has_converged():
    assert lasso([[2.0]], [0], 0).converged
    assert lasso_gram([[2.0]], [0], 0).converged


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_an_unfinished_gram_fit_has_the_gap_of_the_rows(unit):
    # At b = 0 the dual point is y/4, so the gap is (3/4)^2 |y|^2/n, with X = 2 and y = 6.
    fit = lasso_gram([[4.0]], [12 * unit], 6 * unit, max_iterations=0)
    assert fit.gap / unit**2 == pytest.approx(20.25)


@pytest.mark.parametrize(("excess", "stops"), [(0.09, True), (0.11, False)])
def test_the_kernels_stop_at_a_quarter_of_the_tolerance(excess, stops):
    options = {"tolerance": 0.4, "max_iterations": 0}
    assert lasso([[1]], [3 * (1 + excess)], 6, **options).converged == stops
    assert group_lasso([[[1]]], [[3 * (1 + excess)]], 3, **options).converged == stops
    assert not lasso_gram([[1]], [3 * (1 + excess)], 6, **options).converged


@pytest.mark.parametrize("unit", [1e-20, 1e20])
@pytest.mark.parametrize(("rounding", "converged"), [(0.9e-8, True), (1.1e-8, False)])
def test_a_large_gap_overrules_the_kernel(interpreted, monkeypatch, unit, rounding, converged):
    certificate = (rounding * unit, unit)
    monkeypatch.setattr(interpreted("lasso"), "solve", lambda *_: (True, 1.0, *certificate))
    monkeypatch.setattr(interpreted("group"), "solve", lambda *_: (True, *certificate))
    assert lasso([[1]], [1], 1).converged == converged
    assert lasso_gram([[1]], [1], 1).converged == converged
    assert group_lasso([[[1]]], [[1]], 1).converged == converged


def test_a_zero_response_has_converged():
    assert group_lasso([[[2.0]]], [[0]], 1).converged


def test_newton_steps_finish_what_block_descent_cannot(monkeypatch):
    # With signs s = (-1, 1), the optimality conditions read X'(y - Xb) = 2 penalty s.
    monkeypatch.setattr(multi_task, "SWEEPS", 4)
    X, y, penalty = np.array([[1, 1], [1, 1.1]]), np.array([1.0, 2.0]), 1e-4
    expected = np.linalg.solve(X, y - np.linalg.solve(X.T, 2 * penalty * np.array([-1, 1])))
    assert_allclose(group_lasso([X], [y], penalty, max_iterations=20).solution()[:, 0], expected)
    unfinished = group_lasso([X], [y], penalty, max_iterations=4)
    assert np.abs(unfinished.coef).max() < 2


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_range_of_a_gram_matrix_is_judged_in_any_unit(unit):
    gram = np.diag([2.0, 0])
    assert_allclose(lasso_gram(gram, [unit, 1e-7 * unit], 0).solution(), [unit / 2, 0])
    with pytest.raises(ValueError, match="range of gram"):
        lasso_gram(gram, [unit, 1e-5 * unit], 0)


def test_a_path_checks_its_gram_matrix():
    with pytest.raises(ValueError, match="positive semidefinite"):
        lasso_gram_path([[1, 2], [2, 1]], [1, 1], [9])


@pytest.mark.parametrize(("roundings", "rank"), [(12, 1), (13, 2)])
def test_an_eigenvalue_counts_from_four_roundings_a_dimension(roundings, rank):
    assert len(range_of(8 * np.diag([1, roundings * 2.0**-52, 0]))[0]) == rank


@pytest.mark.parametrize(("roundings", "safe"), [(4, False), (400, True)])
def test_a_factor_is_refused_when_columns_agree_to_rounding(roundings, safe):
    correlation, units = 1 - roundings * 2.0**-52, np.array([2.0**-20, 2.0**30])
    matrix = np.array([[1, correlation], [correlation, 1]]) * np.outer(units, units)
    assert (safe_cholesky(matrix) is not None) == safe
