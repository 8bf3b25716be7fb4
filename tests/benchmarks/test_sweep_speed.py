"""Corollary 1's sweep in n: sufficient statistics against rows and scikit-learn."""

import numpy as np
import pytest

from sims.pareto import cor1
from sims.pareto.sparse_regression import CALIBRATED, penalty, problem

ROW = "Corollary 1's sweep, n = 2^10 to 2^16, one replicate", 100
GRID = [2**k for k in range(10, 17)]
D, NOISE = 50, 1.0


def sweep(rng):
    return [cor1.rate_in_n(n, rng, d=D, s=5, K=2, noise=NOISE, correlation=0.3) for n in GRID]


def sweep_on_rows(lasso_path, rng):
    """The sweep's 10^12 unlabelled rows cannot be drawn, so the true covariances are given free."""
    truth, errors = problem(2, D, 5, 0.3), []
    covariances = truth.factors @ truth.factors.mT
    for n in GRID:
        pull = np.zeros(D)
        for factor, beta, covariance in zip(truth.factors, truth.betas, covariances, strict=True):
            X = (factor @ rng.standard_normal((D, n))).T
            y = X @ beta + NOISE * rng.standard_normal(n)
            alphas = [penalty(CALIBRATED, n, D, NOISE) / 2]
            options = {"precompute": X.T @ X, "Xy": y @ X, "check_input": False, "copy_X": False}
            pull += covariance @ lasso_path(X, y, alphas=alphas, tol=1e-8, **options)[1][:, 0]
        errors.append(np.linalg.norm(np.linalg.solve(covariances.sum(axis=0), pull) - truth.point))
    return errors


def test_sweep(race):
    rng = np.random.default_rng(0)
    errors = sweep(rng)
    assert errors[-1] < errors[0] / 4
    race(*ROW, "lemmalab", lambda: sweep(rng))


def test_sweep_on_rows(race):
    lasso_path = pytest.importorskip("sklearn.linear_model").lasso_path
    rng = np.random.default_rng(0)
    ratios = np.divide(sweep_on_rows(lasso_path, rng), sweep(rng))
    assert 0.8 < np.median(ratios) < 1.25
    race(*ROW, "rows and scikit-learn", lambda: sweep_on_rows(lasso_path, rng))
