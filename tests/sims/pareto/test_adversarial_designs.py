import numpy as np
import pytest

from sims.pareto import adversarial_designs as designs
from theory.estimators import direct, two_stage
from theory.pareto import adversarial_instance, regression

N, D, GAMMA, WEIGHT = 40, 12, 2.5, 0.7


@pytest.fixture
def data():
    return designs.draw(N, D, 0.8, GAMMA, WEIGHT, np.random.default_rng(0), nonzeros=6)


@pytest.fixture
def labeled(data):
    """Rows of Claim D.1's designs that have the drawn correlations."""
    covariances = adversarial_instance(data.target, data.weights, GAMMA).covariances
    rows = [regression.design_for(covariance, N) for covariance in covariances]
    coefs = np.linalg.solve(covariances, data.correlations[..., None])[..., 0]
    return [(X, X @ coef) for X, coef in zip(rows, coefs, strict=True)]


def test_the_correlations_have_the_law_of_the_designs():
    rng = np.random.default_rng(1)
    draws = [designs.draw(9, 2, 1.5, 8, 0.9, rng) for _ in range(4000)]
    instance = adversarial_instance(draws[0].target, draws[0].weights, 8)
    for k, covariance in enumerate(instance.covariances):
        pulls = np.array([each.correlations[k] for each in draws])
        np.testing.assert_allclose(pulls.mean(axis=0), covariance @ instance.betas[k], atol=0.04)
        np.testing.assert_allclose(np.cov(pulls.T), covariance / 4, atol=0.025)


@pytest.mark.parametrize("penalty", [0.05, 0.9])
def test_the_shortcut_is_the_public_two_stage(data, labeled, penalty):
    estimate = two_stage(labeled, None, [data.weights], penalty).solution()
    error = np.sum((estimate - data.target) ** 2)
    assert designs.two_stage_error(data, penalty) == pytest.approx(error)


@pytest.mark.parametrize("kind", designs.PENALTIES)
def test_the_shortcut_is_the_public_direct_at_its_best(data, labeled, kind):
    penalties = [0] if kind == "ridge" else 2 * data.scale * designs.THRESHOLDS
    errors = []
    for ridge in [0] if kind == "l1" else np.linspace(0, 1, 101):
        fit = direct(labeled, [data.weights] * len(penalties), penalties, ridge=ridge)
        errors.append(np.sum((fit.solution() - data.target) ** 2, axis=1).min())
    assert designs.direct_error(data, kind) == pytest.approx(min(errors), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("n", (5, 6, 1, 2, 0.5)), ("gamma", (9, 6, 1, 1, 0.5)), ("weight", (9, 6, 1, 2, 1))],
)
def test_a_regime_outside_example_3_is_refused(name, arguments):
    with pytest.raises(ValueError, match=f"^{name} must"):
        designs.draw(*arguments, np.random.default_rng(0))


def test_an_unknown_penalty_is_refused(data):
    with pytest.raises(ValueError, match="penalty must be one of"):
        designs.direct_error(data, "scad")
