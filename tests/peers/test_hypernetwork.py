"""Both training algorithms against PyTorch's autograd and Adam, after every step."""

import numpy as np
import pytest

from theory.estimators.hypernetwork import (
    direct_hypernetwork,
    training_weights,
    two_stage_hypernetwork,
    untrained,
)

torch = pytest.importorskip("torch")

K, D, STEPS, SEED = 3, 7, 150, 5


def assert_same_steps(train, scalarised_loss):
    rng = np.random.default_rng(SEED)
    start, draws = untrained(K, D, rng).parameters, training_weights(K, STEPS, rng)
    nn = torch.nn
    network = nn.Sequential(nn.Linear(K, 128), nn.ReLU(), nn.Linear(128, D)).double()
    nn.utils.vector_to_parameters(torch.tensor(start), network.parameters())
    optimiser = torch.optim.Adam(network.parameters(), lr=1e-3)

    for step, weights in enumerate(torch.tensor(draws), start=1):
        optimiser.zero_grad()
        scalarised_loss(network(weights), weights).backward()
        optimiser.step()
        theirs = nn.utils.parameters_to_vector(network.parameters()).detach().numpy()
        ours = train(np.random.default_rng(SEED), step)
        np.testing.assert_allclose(ours.parameters, theirs, rtol=0, atol=1e-10)
    assert np.abs(theirs - start).max() > 0.02
    np.testing.assert_allclose(ours(draws), network(torch.tensor(draws)).detach(), atol=1e-9)


def test_direct_training():
    rng = np.random.default_rng(0)
    labeled = [(rng.normal(size=(n, D)), rng.normal(size=n)) for n in (5, 9, 20)]

    def loss(coef, weights):
        risks = [((torch.tensor(X) @ coef - torch.tensor(y)) ** 2).mean() for X, y in labeled]
        return weights @ torch.stack(risks) + 0.3 * coef.abs().sum()

    assert_same_steps(lambda rng, steps: direct_hypernetwork(labeled, 0.3, rng, steps=steps), loss)


def test_two_stage_training():
    rng = np.random.default_rng(1)
    roots, betas = rng.normal(size=(K, D, D)), rng.normal(size=(K, D))
    covariances = roots.transpose(0, 2, 1) @ roots

    def loss(coef, weights):
        residuals = torch.einsum("kij,kj->ki", torch.tensor(roots), coef - torch.tensor(betas))
        return weights @ (residuals**2).sum(dim=1)

    assert_same_steps(
        lambda rng, steps: two_stage_hypernetwork(covariances, betas, rng, steps=steps), loss
    )
