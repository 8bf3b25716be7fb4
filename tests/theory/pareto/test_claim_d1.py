import cvxpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from theory.pareto import adversarial_instance, claim_d1_proof, regression
from theory.pareto.claim_d1 import AWKWARD_TARGETS, images, least_squares_point


def test_worked_instance_uses_the_largest_coordinate():
    instance = adversarial_instance([0.3, -0.4], [0.25, 0.75], gamma=5)
    assert_allclose(instance.betas, [[0, -12.5], [0, 25 / 6]])
    assert_allclose(
        instance.covariances,
        [[[1.054, -0.072], [-0.072, 1.096]], [[0.982, 0.024], [0.024, 0.968]]],
    )


def test_zero_target_has_the_printed_truths():
    instance = adversarial_instance([0, 0, 0], [0.2, 0.8], gamma=3)
    assert_allclose(instance.betas, [[1, 0, 0], [-0.25, 0, 0]])
    assert_allclose(instance.covariances, [np.eye(3)] * 2)


@pytest.mark.parametrize("target", [(0.0, 0.6, -0.8), (0.0, 0.0, 0.0), (0.03, -0.01, 0.02)])
def test_cvxpy_finds_the_target(target):
    weights = [0.3, 0.7]
    instance = adversarial_instance(target, weights, gamma=2.5)
    designs = [regression.design_for(covariance, 5) for covariance in instance.covariances]
    assert all(regression.in_design_class(design, 2.5) for design in designs)
    x = cvxpy.Variable(3)
    risks = [cvxpy.sum_squares(X @ (x - b)) for X, b in zip(designs, instance.betas, strict=True)]
    cvxpy.Problem(cvxpy.Minimize(weights @ cvxpy.hstack(risks))).solve(solver=cvxpy.CLARABEL)
    assert_allclose(x.value, target, atol=1e-6)


@pytest.mark.parametrize("target", AWKWARD_TARGETS[1:])
def test_tiny_targets_keep_their_relative_accuracy(target):
    weights = np.array([0.3, 0.7])
    instance = adversarial_instance(target, weights, gamma=2.5)
    designs = [regression.design_for(covariance, 3) for covariance in instance.covariances]
    point = least_squares_point(designs, instance.betas, weights)
    assert_allclose(point, target, atol=1e-11 * np.abs(target).max())


@pytest.mark.parametrize(
    ("target", "weights", "gamma", "name"),
    [
        ([0.8, 0.61], [0.5, 0.5], 2, "target"),
        ([np.nan], [0.5, 0.5], 2, "target"),
        ([0.5], [1, 0], 2, "weights"),
        ([0.5], [0.2, 0.3, 0.5], 2, "weights"),
        ([0.5], [0.5, 0.5], 1, "gamma"),
        ([0.5], [0.5, 0.5], np.inf, "gamma"),
        ([0.5], [0.5, 0.5], np.nan, "gamma"),
    ],
)
def test_bad_input_is_named(target, weights, gamma, name):
    with pytest.raises(ValueError, match=f"^{name} "):
        adversarial_instance(target, weights, gamma)


def test_the_inner_product_form_is_the_construction():
    target, x = np.array([0.3, -0.4, 0.5]), np.array([2.0, 1, -3])
    instance = adversarial_instance(target, [0.25, 0.75], gamma=5)
    assert_allclose(images(x, target, 0.25, 5), instance.covariances @ x)


def test_the_construction_for_every_target_gives_a_worked_instance():
    v = np.array([0.0, 0.6])
    first, second = claim_d1_proof.designs(3, v, 0.25, 4)
    assert_allclose(first.T @ first / 3, [[1, 0.1125], [0.1125, 1]])
    assert_allclose(second.T @ second / 3, [[1, -0.0375], [-0.0375, 1]])
    assert_allclose(claim_d1_proof.truths(v, 0.25, 4), [[16, 0], [-16 / 3, 0]])
    point = least_squares_point([first, second], claim_d1_proof.truths(v, 0.25, 4), [0.25, 0.75])
    assert_allclose(point, v, atol=1e-12)
