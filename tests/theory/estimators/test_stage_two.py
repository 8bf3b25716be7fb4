import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from numpy.testing import assert_allclose, assert_array_equal

from theory.estimators import stage_two
from theory.estimators.stage_two import pareto_set

SHARES = np.array([0, 1e-6, 1e-3, *np.linspace(0.1, 0.9, 9), 1 - 1e-6, 1])
WEIGHTS = np.column_stack([SHARES, 1 - SHARES])


def one_by_one(covariances, betas, weights):
    return np.vstack([pareto_set(covariances, betas, [weight]) for weight in weights])


both_routes = pytest.mark.parametrize("solve", [pareto_set, one_by_one])


def from_roots(roots, betas, weight):
    """The least-norm minimiser, by least squares on stacked square roots of the covariances."""
    parts = [np.sqrt(share) * root for share, root in zip(weight, roots, strict=True)]
    targets = [part @ beta for part, beta in zip(parts, betas, strict=True)]
    return np.linalg.lstsq(np.vstack(parts), np.concatenate(targets), rcond=1e-10)[0]


def exactly(covariances, betas, weight):
    def rational(array):
        return fmpq_mat([[fmpq(*x.as_integer_ratio()) for x in row] for row in array.tolist()])

    first, second = (
        rational(matrix) * fmpq(*share.as_integer_ratio())
        for matrix, share in zip(covariances, weight, strict=True)
    )
    pull = first * rational(betas[0, :, None]) + second * rational(betas[1, :, None])
    return [float(entry) for entry in (first + second).solve(pull).entries()]


def test_a_worked_example():
    # ([[2, 1], [1, 2]] + 3 diag(1, 3)) x = (2, 1) + 3 (0, 6), so [[5, 1], [1, 11]] x = (2, 19).
    points = pareto_set([[[2, 1], [1, 2]], [[1, 0], [0, 3]]], [[1, 0], [0, 2]], [[0.25, 0.75]])
    assert_allclose(points, [[3 / 54, 93 / 54]])


@both_routes
@pytest.mark.parametrize("ranks", [(9, 9), (9, 1), (2, 9), (4, 4), (2, 3), (1, 1), (0, 3), (0, 0)])
def test_two_objectives_of_any_rank(solve, ranks):
    rng = np.random.default_rng(ranks)
    roots, betas = [rng.normal(size=(rank, 6)) for rank in ranks], rng.normal(size=(2, 6))
    points = solve([root.T @ root for root in roots], betas, WEIGHTS)
    assert_allclose(points, [from_roots(roots, betas, weight) for weight in WEIGHTS], atol=1e-7)


@pytest.mark.parametrize(("K", "rank"), [(1, 2), (3, 1), (4, 7)])
def test_any_number_of_objectives(K, rank):
    rng = np.random.default_rng(K)
    roots, betas = rng.normal(size=(K, rank, 5)), rng.normal(size=(K, 5))
    weights = np.vstack([np.eye(K), rng.dirichlet(np.ones(K), 12)])
    expected = [from_roots(roots, betas, weight) for weight in weights]
    assert_allclose(pareto_set(roots.mT @ roots, betas, weights), expected, atol=1e-9)


@both_routes
@pytest.mark.parametrize("kind", ["spectrum", "units", "sizes"])
def test_ill_conditioned_against_rational_arithmetic(solve, kind):
    rng = np.random.default_rng(5)
    roots, betas, units = rng.normal(size=(2, 8, 5)), rng.normal(size=(2, 5)), np.ones(5)
    if kind == "spectrum":
        roots = np.geomspace(1, 1e-4, 5)[:, None] * np.linalg.qr(roots[:, :5])[0]
    elif kind == "units":
        units = np.geomspace(1e-8, 1e8, 5)
    else:
        roots[0] *= 1e-9
    covariances, betas = (roots * units).mT @ (roots * units), betas / units
    expected = np.array([exactly(covariances, betas, weight) for weight in WEIGHTS])
    assert_allclose(solve(covariances, betas, WEIGHTS) * units, expected * units, atol=1e-8)


def test_corners_are_exact():
    rng = np.random.default_rng(2)
    roots, betas = rng.normal(size=(2, 9, 4)), rng.normal(size=(2, 4))
    assert_array_equal(pareto_set(roots.mT @ roots, betas, WEIGHTS)[[-1, 0]], betas)


def test_arguments_are_left_unchanged():
    covariances = np.asfortranarray([[[2.0, 1], [1, 2]], [[1, 0], [0, 3]]])
    before = covariances.copy()
    pareto_set(covariances, np.eye(2), WEIGHTS)
    assert_array_equal(covariances, before)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"covariances": [np.eye(2), np.diag([1, -1])]}, r"covariances\[1\] must be positive"),
        ({"covariances": [np.eye(2), [[0, 1e-9], [1e-9, 0]]]}, r"covariances\[1\] must be posi"),
        ({"covariances": [[[1, 0], [0.5, 1]], np.eye(2)]}, r"covariances\[0\] must be symmetric"),
        ({"covariances": [np.eye(3)] * 2}, "covariances must be"),
        ({"betas": [[1, np.nan], [0, 1]]}, "betas contains NaN"),
        ({"weights": [0.5, 0.5]}, "weights must be"),
        ({"weights": [[0.5, 0.6]]}, "weights must be non-negative and sum to 1"),
        ({"weights": [[1.5, -0.5]]}, "weights must be non-negative and sum to 1"),
    ],
)
def test_bad_input(change, message):
    arguments = {"covariances": [np.eye(2)] * 2, "betas": np.eye(2), "weights": [[0.5, 0.5]]}
    with pytest.raises(ValueError, match=message):
        pareto_set(**arguments | change)


@pytest.mark.parametrize("kind", ["low rank", "equal"])
def test_many_weights_agree_with_single_ones_when_eigenvalues_cluster(kind):
    rng, weights = np.random.default_rng(0), np.linspace([0, 1], [1, 0], 11)
    for d in [*range(1, 12)] * 8:
        factors = [rng.standard_normal((d, rng.integers(1, d + 1))) for _ in range(2)]
        covariances = [factor @ factor.T for factor in factors]
        covariances = covariances[:1] * 2 if kind == "equal" else covariances
        betas = rng.standard_normal((2, d))
        single = one_by_one(covariances, betas, weights)
        assert_allclose(pareto_set(covariances, betas, weights), single, atol=1e-6)


def test_only_weights_of_little_curvature_are_solved_one_by_one(spy):
    covariances, betas = np.array([np.diag([1, 0.5, 0]), np.diag([0, 0.5, 1])]), np.eye(3)[[0, 2]]
    first = np.array([1e-9, *np.linspace(0.1, 0.9, stage_two.MANY_WEIGHTS), 1 - 1e-9])
    alone = spy(stage_two, "one_point")
    points = stage_two.pareto_points(covariances, betas, np.c_[first, 1 - first])
    assert [call.args[2][0] for call in alone.call_args_list] == [first[0], first[-1]]
    assert_allclose(points, np.tile([1, 0, 1], (len(first), 1)), atol=1e-6)
