import itertools

import numpy as np
import pytest

from theory.pareto import hypervolume


def test_duplicate_and_dominated_points_add_nothing():
    assert hypervolume([(1, 3), (1, 3), (1, 4), (2, 1)], (4, 5)) == 10


def test_points_outside_the_box_add_nothing():
    assert hypervolume([(2, 1), (9, 0), (0, 5)], (4, 5)) == 8
    assert hypervolume([(9, 0)], (4, 5)) == 0


@pytest.mark.parametrize("K", range(1, 7))
@pytest.mark.parametrize("order", "CF")
def test_agrees_with_inclusion_and_exclusion(K, order):
    points = np.random.default_rng(K).uniform(-1, 3, (5, K))
    expected = sum(
        (-1) ** (size + 1) * np.prod(3 - np.max(subset, axis=0))
        for size in range(1, 6)
        for subset in itertools.combinations(points, size)
    )
    assert hypervolume(np.array(points, order=order), 3) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("points", "reference", "name"),
    [
        ([1, 2], (4, 5), "points"),
        ([(1, np.nan)], (4, 5), "points"),
        ([(1, 2)], (4, 5, 6), "reference"),
        ([(1, 2)], np.inf, "reference"),
        ([(1, 2)], [(4, 5), 6], "reference"),
    ],
)
def test_bad_input_is_named(points, reference, name):
    with pytest.raises(ValueError, match=f"^{name} "):
        hypervolume(points, reference)
