import numpy as np
import pytest

from theory.estimators import direct
from theory.estimators.hypernetwork import (
    Hypernetwork,
    direct_hypernetwork,
    training_weights,
    two_stage_hypernetwork,
    untrained,
)
from theory.estimators.hypernetwork_kernels import adam, fill_gradient, layers
from theory.estimators.stage_two import pareto_set

WEIGHTS = np.column_stack([np.linspace(0, 1, 10), np.linspace(1, 0, 10)])


def quadratics(K, d, rng):
    factors = rng.normal(size=(K, d, d))
    return factors @ factors.transpose(0, 2, 1) / d + 0.3 * np.eye(d), rng.normal(size=(K, d))


def test_forward_pass_of_a_worked_network():
    # Hidden rows (4, -2) and (-6, 1) with biases 3 and -1 give (2.5, 0) at weights (1/4, 3/4).
    network = Hypernetwork(np.array([4.0, -2, -6, 1, 3, -1, 2, 7, 0.5]), K=2, d=1)
    assert network([[0.25, 0.75]]).tolist() == [[5.5]]


def test_architecture_and_initial_scale():
    parts = layers(untrained(3, 50, np.random.default_rng(0)).parameters, 3, 50)
    assert [part.shape for part in parts] == [(128, 3), (128,), (50, 128), (50,)]
    limits = [3**-0.5, 3**-0.5, 128**-0.5, 128**-0.5]
    assert [np.abs(part).max() for part in parts] == pytest.approx(limits, rel=0.1)
    assert [part.std() * 3**0.5 for part in parts] == pytest.approx(limits, rel=0.2)


def test_training_weights_have_the_variance_of_dirichlet_one_over_k():
    draws = training_weights(4, 20_000, np.random.default_rng(0))
    assert draws.var(axis=0) == pytest.approx(np.full(4, 3 / 32), rel=0.05)


@pytest.mark.parametrize("penalty", [0.0, 0.7])
def test_gradient_against_finite_differences(penalty):
    rng = np.random.default_rng(1)
    grams, correlations = quadratics(3, 4, rng)
    weights = np.array([0.2, 0.3, 0.5])
    parameters = untrained(3, 4, rng).parameters

    def loss(at):
        coef = Hypernetwork(at, 3, 4)([weights])[0]
        risks = grams @ coef @ coef - 2 * correlations @ coef
        return weights @ risks + penalty * np.abs(coef).sum()

    shifts = 1e-6 * np.eye(len(parameters))
    expected = [(loss(parameters + shift) - loss(parameters - shift)) / 2e-6 for shift in shifts]
    gradient = np.full_like(parameters, np.nan)
    fill_gradient(gradient, parameters, weights, grams, correlations, penalty)
    assert np.count_nonzero(gradient) > 300
    np.testing.assert_allclose(gradient, expected, atol=1e-7)


def test_two_adam_steps_against_worked_values():
    # The hidden unit is dead, so only the output bias b moves, on the loss 3 b^2 - 2 * 4 b.
    start = np.array([-1.0, -1.0, 0.3, 2.0])
    ends = [
        adam(start, np.ones((steps, 1)), np.array([[[3.0]]]), np.array([[4.0]]), 0.0, 0.5)
        for steps in (1, 2)
    ]
    # The gradients are 4 and 1; the corrected moments are then 0.46 / 0.19 and 16.984 / 1.999.
    assert ends[0] == pytest.approx([-1, -1, 0.3, 1.5])
    assert ends[1][3] == pytest.approx(1.5 - 0.5 * (0.46 / 0.19) / (16.984 / 1.999) ** 0.5)


def test_the_gradient_of_a_worked_network():
    # The live hidden unit is 0.5, so b = 1.5. The loss's slope there is 0.7 + 0.5 (4.5 - 1) + 1.5.
    parameters, gradient = np.array([4.0, -2, -6, 1, 1, -1, 2, 7, 0.5]), np.empty(9)
    grams, correlations = np.array([[[3.0]], [[2.0]]]), np.array([[1.0], [2.0]])
    fill_gradient(gradient, parameters, np.array([0.25, 0.75]), grams, correlations, 0.7)
    assert gradient == pytest.approx(3.95 * np.array([0.5, 1.5, 0, 0, 2, 0, 0.5, 0, 1]))


def test_adam_takes_the_draws_in_order_and_damps_a_tiny_gradient():
    # Only the first draw has a gradient, of -1e-8 in the output bias: Adam's own epsilon.
    start, grams = np.array([-1.0, -1, -1, 0.3, 0]), np.zeros((2, 1, 1))
    end = adam(start, np.eye(2), grams, np.array([[5e-9], [0]]), 0.0, 0.5)
    assert end[4] == pytest.approx(0.5 / 2 + 0.5 * (0.09 / 0.19) / ((0.999 / 1.999) ** 0.5 + 1))


@pytest.mark.parametrize(("penalty", "steps"), [(0, 1), (0.6, 3)])
def test_each_algorithm_trains_on_its_own_moments(penalty, steps):
    # X'X/n is 5, and X'y/n is 0.35, which is 5 times 0.07.
    def trained(penalty):
        rng = np.random.default_rng(0)
        start, draws = untrained(1, 1, rng).parameters, training_weights(1, steps, rng)
        return adam(start, draws, np.array([[[5.0]]]), np.array([[0.35]]), float(penalty), 1e-3)

    labeled, rng = [([[1], [3]], [0.1, 0.2])], np.random.default_rng
    network = direct_hypernetwork(labeled, penalty, rng(0), steps=steps)
    np.testing.assert_allclose(network.parameters, trained(penalty), rtol=1e-9)
    network = two_stage_hypernetwork([[[5]]], [[0.07]], rng(0), steps=steps)
    np.testing.assert_allclose(network.parameters, trained(0), rtol=1e-9)


@pytest.mark.parametrize("unit", [0, 1e-9, 1e9])
def test_singular_covariances_are_accepted_in_any_unit(unit):
    covariances = unit * np.array([[[1, 1e-10], [0, -1e-10]]])
    network = two_stage_hypernetwork(covariances, [[1, 2]], np.random.default_rng(0), steps=1)
    assert np.isfinite(network([[1]])).all()


@pytest.mark.parametrize("K", [2, 3])
def test_two_stage_network_learns_the_closed_form(K):
    rng = np.random.default_rng(2)
    covariances, betas = quadratics(K, 6, rng)
    weights = np.vstack([np.eye(K), rng.dirichlet(np.ones(K), 10)])
    exact = pareto_set(covariances, betas, weights)
    network = two_stage_hypernetwork(covariances, betas, rng, steps=10_000)
    error = np.linalg.norm(network(weights) - exact)
    assert error < 0.04 * np.linalg.norm(exact)
    # The Pareto set is curved: mixing its ends is no substitute.
    assert error < 0.3 * np.linalg.norm(weights @ betas - exact)


def test_direct_network_learns_the_penalised_solutions():
    rng = np.random.default_rng(3)
    designs = rng.normal(size=(2, 40, 5))
    labeled = [(designs[0], 2 * designs[0][:, 0]), (designs[1], -1.5 * designs[1][:, 1])]
    exact = direct(labeled, WEIGHTS, 0.6).coef
    error = np.abs(direct_hypernetwork(labeled, 0.6, rng, steps=10_000)(WEIGHTS) - exact).max()
    assert error < 0.08
    assert np.abs(direct(labeled, WEIGHTS, 1e-3).coef - exact).max() > 0.25


@pytest.mark.parametrize(
    ("train", "message"),
    [
        (lambda rng: direct_hypernetwork([([[1.0]], [1.0])], -1, rng), "penalty"),
        (lambda rng: direct_hypernetwork([([[1.0]], [1.0])], np.inf, rng), "penalty"),
        (lambda rng: direct_hypernetwork([([[1.0]], [1.0, 2.0])], 1, rng), "labeled"),
        (lambda rng: direct_hypernetwork([], 1, rng), "labeled"),
        (lambda rng: direct_hypernetwork([([[np.nan]], [1.0])], 1, rng), "labeled X"),
        (lambda rng: two_stage_hypernetwork([np.eye(2)], [[1.0]], rng), "covariances"),
        (lambda rng: two_stage_hypernetwork([[[-1.0]]], [[1.0]], rng), "semidefinite"),
        (lambda rng: two_stage_hypernetwork([[[1.0]]], [[1.0]], rng, steps=0), "steps"),
        (lambda rng: untrained(2, 3, rng)([[0.5, 0.6]]), "weights"),
    ],
)
def test_bad_arguments_are_named(train, message):
    with pytest.raises(ValueError, match=message):
        train(np.random.default_rng(0))
