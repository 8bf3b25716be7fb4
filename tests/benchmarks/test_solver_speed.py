"""The solvers against their peers, at the same duality gap. A peer that is missing is skipped.

A peer gets its preferred memory layout for free, has its input checks off where it allows that, and
runs at the loosest tolerance at which it reaches the gap. Ours runs at its defaults.

The peers have no separate design for each task, so their group lasso gets the block-diagonal
design, and that ratio mostly measures the mismatch.
"""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pytest
from scipy import linalg, sparse

from theory.estimators import group_lasso, lasso, lasso_path
from theory.estimators.stage_two import pareto_set

GAP = 1e-8  # as a share of the objective at zero
NOISE = 0.5


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise |Xb - y|^2/n + penalty * (the sum of the norms of b's blocks), at each penalty."""

    X: np.ndarray
    y: np.ndarray
    penalties: np.ndarray
    block: int = 1

    def gap(self, coefs, duals=None):
        """The largest relative gap. The dual point is the residual, or a solver's own if better."""
        n, gaps = len(self.y), []
        for index, (penalty, coef) in enumerate(zip(self.penalties, coefs, strict=True)):
            assert coef.any()
            residual = self.y - self.X @ coef
            primal = residual @ residual / n + penalty * self.norms(coef).sum()
            points = [residual] if duals is None else [residual, duals[index]]
            gaps.append(primal - max(self.dual(point, penalty) for point in points))
        return abs(max(gaps)) / np.mean(self.y**2)

    def dual(self, point, penalty):
        n = len(self.y)
        point = point / max(1, 2 * self.norms(self.X.T @ point).max() / (n * penalty))
        return point @ (2 * self.y - point) / n

    def norms(self, vector):
        return np.linalg.norm(vector.reshape(-1, self.block), axis=1)


@cache
def lasso_problem(seed, n, d, s, correlation=0.0, path=False):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    for j in range(1, d):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    y = X[:, rng.choice(d, s, replace=False)].sum(axis=1) + NOISE * rng.normal(size=n)
    penalties = np.array([0.7 * np.sqrt(2 * np.log(d) / n)])
    if path:
        penalties = 2 * np.abs(y @ X).max() / n * np.geomspace(0.95, 0.01, 50)
    return Problem(X, y, penalties)


@cache
def group_problem(T=32, n=50, M=500, s=10):
    """The tasks, and the same problem on a block-diagonal design, sorted by feature."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(T, n, M))
    y = np.einsum("tnj,tj->tn", X[..., :s], rng.normal(size=(T, s)))
    y += NOISE * rng.normal(size=(T, n))
    penalty = 2 * NOISE / np.sqrt(n * T) * np.sqrt(1 + np.log(M) / np.sqrt(T))
    order = np.arange(T * M).reshape(T, M).T.ravel()
    design = sparse.csc_matrix(sparse.block_diag([sparse.coo_array(x) for x in X]))[:, order]
    return X, y, penalty, Problem(design, y.ravel(), np.array([2 * penalty]), block=T)


# Each peer maps (problem, X in its layout, tolerance) to a call that returns (coefs, duals).


def scikit_learn(problem, X, tolerance):
    solve = pytest.importorskip("sklearn.linear_model").lasso_path
    options = {"tol": tolerance, "max_iter": 10**6, "precompute": False, "check_input": False}
    alphas = problem.penalties / 2
    return lambda: (solve(X, problem.y, alphas=alphas, copy_X=False, **options)[1].T, None)


def scikit_learn_lars(problem, X, tolerance):
    solve = pytest.importorskip("sklearn.linear_model").lars_path
    alphas = problem.penalties / 2

    def call():
        knots, _, coefs = solve(X, problem.y, method="lasso", alpha_min=alphas[-1], max_iter=10**4)
        position = np.interp(-alphas, -knots, np.arange(len(knots)))
        low = np.minimum(position.astype(int), len(knots) - 2)
        return (coefs[:, low] + (position - low) * (coefs[:, low + 1] - coefs[:, low])).T, None

    return call


def celer(problem, X, tolerance):
    solve = pytest.importorskip("celer").celer_path
    kind = {"pb": "lasso"} if problem.block == 1 else {"pb": "grouplasso", "groups": problem.block}
    options = {"tol": tolerance, "max_iter": 200, "prune": 1, "return_thetas": True, **kind}

    def call():
        _, coefs, _, duals = solve(X, problem.y, alphas=problem.penalties / 2, **options)
        return coefs.T, len(problem.y) * duals

    return call


def skglm(problem, X, tolerance):
    pytest.importorskip("skglm")
    from skglm import datafits, penalties, solvers
    from skglm.utils.data import grp_converter

    y, d = problem.y, X.shape[1]
    if problem.block == 1:
        solver = solvers.AndersonCD(tol=tolerance, max_iter=200, fit_intercept=False)
        loss, terms = datafits.Quadratic(), [penalties.L1(p / 2) for p in problem.penalties]
    else:
        indices, starts = grp_converter(problem.block, d)
        solver = solvers.GroupBCD(tol=tolerance)
        loss, ones = datafits.QuadraticGroup(starts, indices), np.ones(d // problem.block)
        terms = [penalties.WeightedGroupL2(p / 2, ones, starts, indices) for p in problem.penalties]

    def call():
        coefs, coef, fitted = [], np.zeros(d), np.zeros(len(y))
        for term in terms:
            coef = solver.solve(X, y, loss, term, coef, fitted, run_checks=False)[0]
            coefs.append(coef.copy())
        return coefs, None

    return call


def loosest(peer, problem, X):
    """The peer's call at the loosest tolerance that reaches `GAP`, and its actual gap."""
    for tolerance in 10 ** -np.arange(5, 14, 0.5):
        call = peer(problem, X, tolerance)
        gap = problem.gap(*call())
        if gap <= GAP:
            return call, gap
    pytest.fail(f"{peer.__name__} stops at a gap of {gap:.1e}")


LASSO_ROWS = {
    "small": ("lasso, 25 x 80, 20 problems", 5, (25, 80, 1)),
    "medium": ("lasso, 200 x 1,000", 2.5, (200, 1000, 10)),
    "large": ("lasso, 1,000 x 5,000", 2.5, (1000, 5000, 20)),
    "correlated": ("lasso, 200 x 1,000, neighbours correlated 0.99", 1, (200, 1000, 10, 0.99)),
    "path": ("lasso path, 200 x 1,000, 50 penalties", 1, (200, 1000, 10, 0.0, True)),
}
LASSO_PEERS = {
    "scikit-learn": scikit_learn,
    "scikit-learn LARS": scikit_learn_lars,
    "celer": celer,
    "skglm": skglm,
}


def lasso_problems(row):
    """One small problem says little, so that row is timed over twenty draws."""
    draws = 20 if row == "small" else 1
    return [lasso_problem(seed, *LASSO_ROWS[row][2]) for seed in range(draws)]


def race_over_draws(race, row, contender, entries):
    calls, gaps = zip(*entries, strict=True)
    assert max(gaps) <= GAP
    race(*LASSO_ROWS[row][:2], contender, lambda: [call() for call in calls], max(gaps))


def ours(problem, order):
    X, y, penalties = np.asarray(problem.X, order=order), problem.y, problem.penalties.tolist()
    if len(penalties) == 1:
        call = partial(lasso, X, y, penalties[0])
    else:
        call = partial(lasso_path, X, y, penalties)
    return call, problem.gap(np.atleast_2d(call().solution()))


@pytest.mark.parametrize("row", LASSO_ROWS)
def test_lasso(race, row):
    race_over_draws(race, row, "lemmalab", [ours(problem, "F") for problem in lasso_problems(row)])


@pytest.mark.parametrize("peer", LASSO_PEERS)
@pytest.mark.parametrize("row", LASSO_ROWS)
def test_lasso_peer(race, row, peer):
    with pytest.importorskip("sklearn").config_context(
        skip_parameter_validation=True, assume_finite=True
    ):
        entries = [
            loosest(LASSO_PEERS[peer], problem, np.asfortranarray(problem.X))
            for problem in lasso_problems(row)
        ]
        race_over_draws(race, row, peer, entries)


def test_lasso_in_row_major_order(fastest, benchmark):
    benchmark.group = LASSO_ROWS["large"][0]
    call, gap = ours(lasso_problems("large")[0], "C")
    assert gap <= GAP
    fastest(call)


GROUP_ROW = "group lasso, T = 32, n = 50, M = 500", 20


def test_group_lasso(race):
    X, y, penalty, problem = group_problem()
    gap = problem.gap([group_lasso(X, y, penalty).solution().ravel()])
    assert gap <= GAP
    race(*GROUP_ROW, "lemmalab", lambda: group_lasso(X, y, penalty), gap)


@pytest.mark.parametrize("layout", ["sparse", "dense"])
@pytest.mark.parametrize("peer", [celer, skglm])
def test_group_lasso_peer(race, peer, layout):
    pytest.importorskip(peer.__name__)
    problem = group_problem()[-1]
    X = problem.X if layout == "sparse" else problem.X.toarray(order="F")
    race(*GROUP_ROW, f"{peer.__name__}, {layout}", *loosest(peer, problem, X))


def cholesky_per_weight(covariances, betas, weights):
    pulls = np.einsum("kij,kj->ki", covariances, betas)
    points = []
    for weight in weights:
        matrix = np.tensordot(weight, covariances, 1).T
        factor = linalg.cho_factor(matrix, lower=True, overwrite_a=True, check_finite=False)
        points.append(linalg.cho_solve(factor, weight @ pulls, check_finite=False))
    return np.array(points)


@pytest.mark.parametrize(
    ("name", "solve"),
    [("lemmalab", pareto_set), ("a Cholesky solve a weight", cholesky_per_weight)],
)
def test_pareto_set(race, name, solve):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(2, 1000, 500))
    covariances, betas = rows.mT @ rows / 1000, rng.normal(size=(2, 500))
    weights = np.linspace([0, 1], [1, 0], 200)
    offsets = solve(covariances, betas, weights) - betas[:, None]
    assert np.abs(np.einsum("wk,kwd->wd", weights, offsets @ covariances)).max() < 1e-12
    work = "Pareto set, K = 2, d = 500, 200 weights"
    race(work, 6, name, lambda: solve(covariances, betas, weights))
