import math
from fractions import Fraction

import numpy as np
import pytest

from theory.pareto import pareto_set, prop5, prop5_steps
from theory.pareto.lemma_d2 import perturbation


def test_formulas():
    assert prop5.CLAIM.bound("lower", n=5, N=70, d=12) == pytest.approx(0.4)
    assert prop5_steps.packing_distance(8, 9) == pytest.approx(3 / 64)
    assert prop5_steps.packing_distance(9 * prop5.FEWEST_ROWS, 9) == pytest.approx(1 / (4 * math.e))
    assert prop5_steps.fano_probability(70, 3) == pytest.approx(
        1 - math.e**2 / 16 - math.log(2) / 3
    )


def test_the_hypercube_has_the_stated_pareto_points_and_divergence():
    beta, radius = np.eye(5)[0], 0.4
    corners = radius / 2 * np.array([[0, 1, -1, 1, 1], [0, 1, -1, 1, -1]])
    divergence = 0
    for sign in (1, -1):
        first, second = np.eye(5) + sign * perturbation(corners, beta)
        ratio = np.linalg.solve(second, first)
        divergence += 7 * (np.trace(ratio) - 5 - np.linalg.slogdet(ratio).logabsdet) / 2
    assert prop5.divergence(n=3, N=4, d=5, t=radius) == pytest.approx(divergence)

    shift = perturbation(corners[0], beta)
    point = pareto_set([np.eye(5) + shift, np.eye(5) - shift], [beta, -beta], [[0.5, 0.5]])
    np.testing.assert_allclose(point[0], corners[0], atol=1e-12)


def test_assouad_floor():
    assert prop5.assouad_floor(27, 10) == pytest.approx(0.1)
    # Here the radius stops at 1/2, and the divergence is 1/8.
    assert prop5.assouad_floor(3, 33) == pytest.approx(0.375)


def test_two_point_information_matches_simulation():
    rng, length, rows = np.random.default_rng(0), 0.4, 3
    plus, minus = np.array([[[1, length], [length, 1]], [[1, -length], [-length, 1]]])
    x = rng.standard_normal((100_000, 2 * rows, 2)) @ np.linalg.cholesky(plus).T
    log_ratio = np.sum((x @ (np.linalg.inv(minus) - np.linalg.inv(plus))) * x, axis=(1, 2)) / 2
    simulated = math.log(2) - np.logaddexp(0, -log_ratio).mean()
    assert prop5_steps.two_point_information(rows, length) == pytest.approx(simulated, abs=0.006)


def test_the_paired_covariance_is_exact():
    third = Fraction(1, 3)
    assert prop5_steps.paired_covariance(third).tolist() == [[1, third], [third, 1]]
