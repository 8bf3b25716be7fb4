import cvxpy as cp
import numpy as np
import pytest

from theory.multitask import (
    eigenvalue,
    for_tasks,
    kerdock_design,
    restricted_eigenvalue,
    simplex_design,
)
from theory.multitask.model import grams, row_norms


@pytest.mark.parametrize(
    ("design", "exact"), [(simplex_design(15), 0.64), (kerdock_design(64, 128), 25 / 64)]
)
def test_the_bracket_closes_for_one_row(design, exact):
    rng = np.random.default_rng(1)
    bracket = restricted_eigenvalue(for_tasks(design, 2, rng), 1, rng)
    assert exact - 1e-9 < bracket.lower <= exact
    assert bracket.upper == pytest.approx(exact, rel=1e-4)


@pytest.mark.parametrize("s", [1, 2, 5, 15])
def test_a_simplex_attains_the_certified_bound_for_every_s(s):
    X = simplex_design(63)
    edge_of_cone = np.where(np.arange(64) < s, 1, 3 * s / (64 - s))
    attained = np.mean((X @ edge_of_cone) ** 2) / s
    assert eigenvalue.certified_lower_bound(grams(X[None]), s) == pytest.approx(attained)


def test_the_bracket_holds_the_value_from_convex_programs():
    rng = np.random.default_rng(2)
    X = rng.standard_normal((12, 6)) * [0.5, 1, 1, 2, 2, 3]
    rest, values = cp.Variable(5), []
    for j in range(6):
        loss = cp.sum_squares(X[:, j] - np.delete(X, j, axis=1) @ rest) / 12
        values.append(cp.Problem(cp.Minimize(loss), [cp.norm1(rest) <= 3]).solve(cp.CLARABEL))
    bracket = restricted_eigenvalue(X[None], 1, rng, steps=500)
    assert 0 < bracket.lower < min(values)
    assert bracket.upper == pytest.approx(min(values), rel=1e-4)


def test_a_search_never_certifies_a_wide_random_design():
    rng = np.random.default_rng(3)
    X = rng.choice([-1.0, 1.0], (2, 24, 48))
    bracket = restricted_eigenvalue(X, 3, rng)
    lengths = np.sort(row_norms(bracket.witness))
    assert bracket.lower == 0
    assert lengths[:-3].sum() <= 3 * lengths[-3:].sum() * (1 + 1e-12)
    fitted = sum(np.sum((X[t] @ bracket.witness[:, t]) ** 2) for t in range(2)) / 24
    assert bracket.upper == pytest.approx(fitted / np.sum(lengths[-3:] ** 2))


def test_constants_of_a_gram_matrix():
    gram = np.array([[[3, 0.4], [0.4, 3]], [[2, -0.7], [-0.7, 2]]])
    assert eigenvalue.coherence(gram) == 0.7
    assert eigenvalue.largest_eigenvalue(gram) == pytest.approx(3.4)
    assert eigenvalue.certified_lower_bound(gram, 2) == pytest.approx(1.3)


def test_coherence_bound():
    assert eigenvalue.coherence_bound(3, 0.05) == pytest.approx(0.45**2 / 0.9)
    assert eigenvalue.coherence_bound(3, 0.1) == 0
    scaled = grams(3 * simplex_design(31)[None])
    assert eigenvalue.certified_lower_bound(scaled, 3) == pytest.approx(9 * 400 / (31 * 29))


def test_projection_on_the_cone():
    vector = np.array([[4.0], [-5], [4.5], [0], [4], [-4.5], [0.25]])
    expected = [[3.5], [-5], [4], [0], [3.5], [-4], [0]]
    np.testing.assert_allclose(5 * eigenvalue.into_cone(vector, 1), expected)
    inside = np.array([[3.0], [1], [-4]])
    np.testing.assert_allclose(5 * eigenvalue.into_cone(inside, 2), inside)


@pytest.mark.parametrize(("s", "options"), [(0, {}), (5, {}), (1.5, {}), (1, {"starts": 0})])
def test_bad_sizes_are_refused(s, options):
    with pytest.raises(ValueError, match="must be"):
        restricted_eigenvalue(np.ones((1, 3, 4)), s, np.random.default_rng(0), **options)


def test_the_quotient_divides_by_the_longest_rows():
    gram, vector = np.diag([2.0, 5, 1])[None], np.array([[3.0], [1], [-4]])
    assert eigenvalue.quotient(gram, vector, 2) == pytest.approx((18 + 5 + 16) / 25)


def test_the_certified_bound_leaves_room_for_rounding():
    gram = np.diag([3.0, 3, 3, 3, 1e9])[None]
    assert 3 - eigenvalue.certified_lower_bound(gram, 1) == pytest.approx(5e-5)


def test_the_shortest_search_with_every_row_in_the_support():
    X, rng = 3 * np.eye(3)[None], np.random.default_rng(0)
    bracket = restricted_eigenvalue(X, 3, rng, starts=1, steps=1)
    assert (bracket.lower, bracket.upper) == pytest.approx((3, 3))
