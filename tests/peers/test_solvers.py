"""The solvers give the coefficients that scikit-learn, celer and skglm give."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import block_diag

from theory.estimators import direct, group_lasso, lasso, lasso_path

TIGHT = {"fit_intercept": False, "tol": 1e-12, "max_iter": 10_000}


def sample(*shape):
    rng = np.random.default_rng(shape)
    X = rng.normal(size=shape) + 0.5 * rng.normal(size=(*shape[:-1], 1))
    return X, X[..., :3] @ [1.5, -2, 0.7] + rng.normal(size=shape[:-1])


def assert_same(ours, theirs):
    assert ours.any()
    assert_allclose(ours, theirs, atol=1e-7)
    assert_array_equal(ours == 0, theirs == 0)


@pytest.mark.parametrize("library", ["sklearn.linear_model", "celer", "skglm"])
@pytest.mark.parametrize("shape", [(80, 20), (30, 100)])
def test_lasso(library, shape):
    X, y = sample(*shape)
    peer = pytest.importorskip(library).Lasso(alpha=0.15, **TIGHT)
    assert_same(lasso(X, y, 0.3).solution(), peer.fit(X, y).coef_)


def test_path_against_lars():
    X, y = sample(30, 100)
    knots, _, coefs = pytest.importorskip("sklearn.linear_model").lars_path(X, y, method="lasso")
    kept = knots > 1e-4
    assert kept.sum() > 20
    assert_allclose(lasso_path(X, y, 2 * knots[kept]).solution(), coefs.T[kept], atol=1e-7)


def test_elastic_net():
    X, y = sample(30, 100)
    # Half our objective has 0.15 |b|_1 + 0.35 |b|^2/2.
    peer = pytest.importorskip("sklearn.linear_model").ElasticNet(0.5, l1_ratio=0.3, **TIGHT)
    assert_same(direct([(X, y)], [[1]], 0.3, ridge=0.35).solution()[0], peer.fit(X, y).coef_)


def test_group_lasso_with_a_shared_design():
    X, y = sample(4, 25, 40)
    peer = pytest.importorskip("sklearn.linear_model").MultiTaskLasso(4 * 0.1, **TIGHT)
    assert_same(group_lasso([X[0]] * 4, y, 0.1).solution(), peer.fit(X[0], y.T).coef_.T)


def test_group_lasso_on_the_block_diagonal_design():
    X, y = sample(4, 25, 40)
    groups = np.arange(160).reshape(4, 40).T.tolist()
    peer = pytest.importorskip("celer").GroupLasso(groups, alpha=0.1, **TIGHT)
    theirs = peer.fit(block_diag(*X), y.ravel()).coef_.reshape(4, 40).T
    assert_same(group_lasso(X, y, 0.1).solution(), theirs)
