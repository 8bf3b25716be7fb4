import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

from theory.estimators import group_lasso, lasso


def sample(T, n, M, kind="gaussian"):
    rng = np.random.default_rng(T * n * M)
    X = rng.normal(size=(T, n, M))
    if kind == "correlated":
        X = 0.05 * X + rng.normal(size=(T, n, 1))
    elif kind == "unequal":
        X *= 10 ** rng.uniform(-2, 2, size=(T, 1, M))
    elif kind == "holes":
        X *= rng.random((T, 1, M)) < 0.6
    return X, X[..., :2] @ [1.5, -2] + rng.normal(size=(T, n))


def objective(X, y, penalty, coef):
    residual = np.einsum("tnj,jt->tn", X, coef) - y
    return np.mean(residual**2) + 2 * penalty * np.linalg.norm(coef, axis=1).sum()


def violation(X, y, penalty, coef):
    slope = np.einsum("tnj,tn->jt", X, y - np.einsum("tnj,jt->tn", X, coef)) / y.size
    lengths = np.linalg.norm(coef, axis=1)
    units = coef / np.where(lengths > 0, lengths, 1)[:, None]
    return (np.linalg.norm(slope / penalty - units, axis=1) - (lengths == 0)).max()


def test_an_orthogonal_design_shrinks_each_row():
    # X'X/n = I, so row j of X'y/n is shortened by T * penalty = 1: (3, 4) has length 5.
    X = np.array([[[1, 1], [1, -1]]] * 2)
    y = np.einsum("tnj,jt->tn", X, [[3, 4], [0.6, -0.7]])
    assert_allclose(group_lasso(X, y, 0.5).solution(), [[2.4, 3.2], [0, 0]])


def test_columns_of_unequal_norm_across_tasks():
    # At b = (3, 4) the slopes x_t (y_t - x_t b_t)/2 are (0.6, 0.8), which is b/|b|.
    assert_allclose(group_lasso([[[1]], [[10]]], [[4.2], [40.16]], 1).solution(), [[3, 4]])


@pytest.mark.parametrize("kind", ["gaussian", "correlated", "unequal", "holes"])
@pytest.mark.parametrize("shape", [(3, 20, 6), (4, 6, 40)])
@pytest.mark.parametrize("penalty", [0.1, 0.001])
def test_against_cvxpy(shape, kind, penalty):
    X, y = sample(*shape, kind)
    coef = group_lasso(X, y, penalty).solution()
    assert coef.any()
    reference = cp.Variable(coef.shape)
    loss = sum(cp.sum_squares(X[t] @ reference[:, t] - y[t]) for t in range(len(X))) / y.size
    problem = cp.Problem(cp.Minimize(loss + 2 * penalty * cp.sum(cp.norm(reference, axis=1))))
    problem.solve(solver=cp.CLARABEL)
    assert problem.status == cp.OPTIMAL
    assert objective(X, y, penalty, coef) == pytest.approx(problem.value, rel=1e-6, abs=1e-7)
    assert violation(X, y, penalty, coef) < 1e-7


@settings(max_examples=150)
@given(
    arrays(int, array_shapes(min_dims=3, max_dims=3, min_side=2), elements=st.integers(-2, 2)),
    st.floats(1e-4, 2),
)
def test_ties_and_dependent_columns(table, penalty):
    X, y = table[..., 1:], table[..., 0]
    assert violation(X, y, penalty, group_lasso(X, y, penalty).solution()) < 1e-8


def test_one_task_is_the_lasso():
    X, y = sample(1, 15, 30, "correlated")
    expected = lasso(X[0], y[0], 0.002).solution()
    assert_allclose(group_lasso(X, y, 0.001).solution()[:, 0], expected, atol=1e-7)


def test_zeros_are_exact():
    coef = group_lasso(*sample(5, 40, 30), 0.3).solution()
    assert coef[:2].all()
    assert not coef[2:].any()


def test_gap_at_zero():
    fit = group_lasso([[[1]] * 4], [[2] * 4], 1, max_iterations=0)
    assert (fit.gap, fit.converged) == (pytest.approx(1), False)


@pytest.mark.parametrize("iterations", [1, 4, 60])
def test_gap_bounds_the_excess_of_an_unfinished_fit(iterations):
    X, y = sample(3, 10, 25, "correlated")
    fit = group_lasso(X, y, 0.01, max_iterations=iterations)
    best = objective(X, y, 0.01, group_lasso(X, y, 0.01).solution())
    assert not fit.converged
    assert 0 < objective(X, y, 0.01, fit.coef) - best <= fit.gap


@pytest.mark.parametrize(("unit_x", "unit_y"), [(1e-60, 1e-60), (1e60, 1e60), (1e-40, 1e40)])
@pytest.mark.parametrize("kind", ["gaussian", "correlated"])
def test_units_do_not_matter(unit_x, unit_y, kind):
    X, y = sample(3, 10, 25, kind)
    coef = group_lasso(unit_x * X, unit_y * y, 0.01 * unit_x * unit_y).solution()
    assert_allclose(coef * unit_x / unit_y, group_lasso(X, y, 0.01).coef, atol=1e-7)


def test_no_penalty_gives_least_norm():
    assert_allclose(group_lasso([[[1, 2]], [[3, 0]]], [[5], [6]], 0).solution(), [[1, 2], [2, 0]])


def test_any_layout():
    X, y = sample(3, 10, 8)
    expected = group_lasso(X, y, 0.1).coef
    assert_array_equal(group_lasso(np.asfortranarray(X), y.tolist(), 0.1).coef, expected)
    shared = np.broadcast_to(X[0], X.shape)
    assert_array_equal(group_lasso(shared, y, 0.1).coef, group_lasso(shared.copy(), y, 0.1).coef)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[1, 2]]}, "X must be"),
        ({"X": [[[1], [np.inf]]]}, "X contains NaN"),
        ({"X": [[[1], [np.nan]]], "penalty": 0}, "X contains NaN"),
        ({"X": [[[1e200], [1]]]}, "overflow"),
        ({"y": [[1], [2]]}, "y must have shape"),
        ({"y": [[1, np.nan]]}, "y contains NaN"),
        ({"penalty": -0.1}, "penalty must be"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        group_lasso(**{"X": [[[1], [2]]], "y": [[1, 0]], "penalty": 0.1} | change)
