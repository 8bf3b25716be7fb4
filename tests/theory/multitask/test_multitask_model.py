import cvxpy as cp
import numpy as np
import pytest

from theory.estimators import Fit
from theory.multitask import averaged_signs, model, plain_lasso, selection, thresholded_support

X = np.array([[[1.0, 2, 0], [3, -1, 2]], [[0, 1, 4], [2, 2, -3]]])
COEF = np.array([[3.0, 4], [0, 0], [5, -12]])


def test_predictions_and_scores():
    np.testing.assert_allclose(model.predict(X, COEF), [[3, 19], [-48, 44]])
    scores = model.scores(X, np.array([[2.0, -1], [3, 5]]))
    np.testing.assert_allclose(4 * scores, [[-1, 10], [5, 13], [-2, -3]])
    np.testing.assert_allclose(2 * model.grams(X)[0], [[10, -1, 6], [-1, 5, -2], [6, -2, 4]])


def test_error_and_objective():
    assert model.prediction_error(X, COEF) == pytest.approx((9 + 361 + 2304 + 1936) / 4)
    y = np.array([[0.0, 20], [-46, 44]])
    assert model.objective(X, y, 0.3, COEF) == pytest.approx(14 / 4 + 0.6 * 18)
    assert model.support_size(np.array([[0.0, 3], [0, 0], [2, 2]])) == 2
    assert model.noise_level(0.6, 25) == pytest.approx(1.5)


@pytest.mark.parametrize(("p", "norm"), [(1, 18), (3, 2322 ** (1 / 3)), (900, 13), (np.inf, 13)])
def test_mixed_error(p, norm):
    assert model.mixed_error(COEF, p) == pytest.approx(norm / np.sqrt(2))
    assert model.mixed_error(0 * COEF, p) == 0


@pytest.mark.parametrize(
    ("first", "second", "residual"),
    [([0.3, 0.4], [0.1, 0.2], 0), ([0.3, 0.6], [0.1, 0.2], 0.2), ([0.3, 0.4], [1.2, 0.5], 0.8)],
)
def test_optimality_residual(first, second, residual):
    found = model.optimality_residual(np.array([first, second]), COEF[:2], 0.5)
    assert found == pytest.approx(residual, abs=1e-15)


def test_plain_lasso_agrees_with_cvxpy():
    rng = np.random.default_rng(0)
    designs, y = rng.standard_normal((3, 7, 5)), rng.standard_normal((3, 7))
    coef = cp.Variable((5, 3))
    loss = sum(cp.sum_squares(designs[t] @ coef[:, t] - y[t]) for t in range(3)) / 21
    cp.Problem(cp.Minimize(loss + 2 * 0.04 * cp.sum(cp.abs(coef)))).solve(solver=cp.CLARABEL)
    found = plain_lasso(designs, y, 0.04).solution()
    assert 0 < np.count_nonzero(found) < found.size
    np.testing.assert_allclose(found, coef.value, atol=1e-5)


def test_thresholds_are_strict_and_use_the_mean_over_tasks():
    coef = [[3, 3, 3, 3], [5, -5, 5, -5], [-4, -4, -4, -2], [5, 0, 0, 0], [7, 7, 0, 0]]
    assert thresholded_support(coef, 3).tolist() == [False, True, True, False, True]
    assert averaged_signs(coef, 3).tolist() == [0, 0, -1, 0, 1]


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: plain_lasso(X, np.ones((2, 3)), 1), "y"),
        (lambda: plain_lasso(X[0], np.ones((2, 2)), 1), "X"),
        (lambda: plain_lasso(X, np.ones((2, 2)), -1), "penalty"),
        (lambda: thresholded_support([[np.nan]], 1), "coef"),
        (lambda: averaged_signs(COEF, -1), "threshold"),
    ],
)
def test_bad_input_is_named(call, name):
    with pytest.raises(ValueError, match=f"^{name} "):
        call()


def test_the_gap_of_the_plain_lasso_is_the_mean_over_tasks(monkeypatch):
    gaps = iter([0.3, 0.7])
    monkeypatch.setattr(selection, "lasso", lambda *_: Fit(np.zeros(3), next(gaps), True))
    assert plain_lasso(X, np.ones((2, 2)), 1).gap == pytest.approx(0.5)
