"""The formulas in which the oracle inequalities are proved are those of the model."""

import numpy as np
from numpy.testing import assert_allclose

from theory.multitask import model, oracle


def test_they_agree_with_the_model():
    rng = np.random.default_rng(0)
    X, noise, beta = rng.normal(size=(2, 5, 3)), rng.normal(size=(2, 5)), rng.normal(size=(3, 2))
    assert_allclose(oracle.scores(X, noise), model.scores(X, noise))
    assert_allclose(oracle.prediction_error(X, beta), model.prediction_error(X, beta))


def test_the_objective_at_the_truth_is_the_noise_and_the_penalty():
    truth, noise = np.array([[3.0, 4.0], [0.0, 0.0]]), np.array([[1.0], [3.0]])
    assert oracle.objective(np.ones((2, 1, 2)), noise, truth, 0.5, truth) == 10
    assert oracle.support(truth).tolist() == [1, 0]
