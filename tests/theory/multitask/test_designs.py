import numpy as np
import pytest

from theory.multitask import for_tasks, kerdock_design, orthogonal_design, simplex_design
from theory.multitask.designs import design_with_gram


def test_orthogonal_and_simplex_gram_matrices():
    X = orthogonal_design(16, 11)
    np.testing.assert_array_equal(X.T @ X, 16 * np.eye(11))
    X = simplex_design(15)
    np.testing.assert_array_equal(X.T @ X, 16 * np.eye(16) - 1)


@pytest.mark.parametrize(("n", "M"), [(4, 8), (16, 128), (64, 2048), (256, 700)])
def test_kerdock_blocks_are_mutually_unbiased(n, M):
    X = kerdock_design(n, M)
    assert X.shape == (n, M)
    assert set(np.unique(X)) == {-1, 1}
    block = np.arange(M) // n
    expected = np.where(block[:, None] == block, n * np.eye(M), np.sqrt(n))
    np.testing.assert_array_equal(np.abs(X.T @ X), expected)


def test_design_with_gram():
    gram = np.array([[1, 0.3, -0.2], [0.3, 1, 0.5], [-0.2, 0.5, 1]])
    X = design_with_gram(gram)
    np.testing.assert_allclose(X.T @ X / 3, gram)


def test_tasks_differ_and_keep_their_correlations():
    X = for_tasks(simplex_design(7), 3, np.random.default_rng(0))
    grams = X.mT @ X
    assert not np.array_equal(grams[0], grams[1])
    np.testing.assert_array_equal(np.abs(grams), [6 * np.eye(8) + 1] * 3)


@pytest.mark.parametrize(
    ("build", "arguments", "name"),
    [
        (orthogonal_design, (12, 3), "n"),
        (orthogonal_design, (8, 9), "M"),
        (orthogonal_design, (8, 0), "M"),
        (simplex_design, (8,), "n"),
        (simplex_design, (0,), "n"),
        (kerdock_design, (32, 40), "n"),
        (kerdock_design, (1, 1), "n"),
        (kerdock_design, (16, 129), "M"),
        (for_tasks, (np.eye(2), 0, None), "T"),
    ],
)
def test_impossible_sizes_are_named(build, arguments, name):
    with pytest.raises(ValueError, match=f"^{name} "):
        build(*arguments)


def test_the_smallest_simplex():
    assert simplex_design(1).tolist() == [[1, -1]]


@pytest.mark.parametrize("n", [12, 4.0])
def test_only_a_whole_power_of_two_has_an_orthogonal_design(n):
    with pytest.raises(ValueError, match="n must be a power of two"):
        orthogonal_design(n, 2)


def test_a_design_may_have_one_row_and_one_column():
    assert orthogonal_design(1, 1).tolist() == [[1]]


@pytest.mark.parametrize("n", [0, 3, 5])
def test_a_size_next_to_a_power_of_two_is_refused(n):
    with pytest.raises(ValueError, match="n must be a power of two"):
        orthogonal_design(n, 1)
