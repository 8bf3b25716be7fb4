"""One draw of Section 5.1's two regressions, and each method tuned on the same held-out rows.

The paper states neither the noise nor the covariances. The defaults are those of the authors' code.

That code is tobiaswegel/MOL-sparsity on GitHub, at commit 6c76d31. It differs in these ways:
- Figure 3b's truths are fixed blocks there. They are random in the paper and here.
- Figure 3c's d, n and N are 100, 20 and 200 there, and 80, 25 and 60 in the paper. We run both.
- Its penalties are constants, and its solver is L-BFGS-B. We tune, and solve to a certified gap.
- Its hypernetwork draws weights from Dirichlet(1), and trains on labels and pseudo-labels. The
  paper's and ours draw from Dirichlet(1/K), and train on the estimates. At the printed sizes the
  sample covariances are nearly singular, so 3,000 steps stop short of the front's ends.
"""

from dataclasses import dataclass

import numpy as np

from sims.samplers import covariate_rows, regression_rows
from theory.arrays import Array
from theory.estimators import lasso_gram_path
from theory.estimators.hypernetwork import direct_hypernetwork
from theory.pareto import regression

NOISE = 0.5
PENALTIES = np.geomspace(4, 0.04, 13)
# Each candidate costs a network's training, so these cover only where the best penalties lie.
NETWORK_PENALTIES = PENALTIES[3:10:2]

Rows = tuple[Array, Array]


@dataclass(frozen=True)
class Draw:
    """The truths of two regressions, and each one's rows."""

    covariances: Array
    betas: Array
    labeled: list[Rows]
    held_out: list[Rows]
    unlabeled: list[Array]

    def risks(self, points: Array) -> Array:
        """The two population risks at each point, less the noise variance."""
        return regression.objectives(points, self.covariances, self.betas)


def random_covariances(d: int, floor: float, rng: np.random.Generator) -> Array:
    """Two matrices AA'/d + floor I with standard normal A: eigenvalues from floor to floor + 4."""
    roots = rng.standard_normal((2, d, d))
    return roots @ roots.transpose(0, 2, 1) / d + floor * np.eye(d)


def random_truths(d: int, s: int, rng: np.random.Generator) -> Array:
    """Two unit vectors with s Gaussian entries each, on random supports."""
    betas = rng.permuted(rng.standard_normal((2, d)) * (np.arange(d) < s), axis=1)
    return betas / np.linalg.norm(betas, axis=1, keepdims=True)


def sample(
    covariances: Array, betas: Array, rng: np.random.Generator, *, n: int, N: int, held_out: int
) -> Draw:
    """Draw n labelled, N unlabelled and `held_out` validation rows for each regression."""
    truths = list(zip(np.linalg.cholesky(covariances), betas, strict=True))
    return Draw(
        covariances,
        betas,
        [regression_rows(factor, beta, NOISE, n, rng) for factor, beta in truths],
        [regression_rows(factor, beta, NOISE, held_out, rng) for factor, beta in truths],
        [covariate_rows(factor, N, rng) for factor, _ in truths],
    )


def sample_covariances(draw: Draw, N: int | None = None) -> Array:
    """Stage 1's second moments, from the labelled rows and the first N unlabelled ones."""
    pairs = zip(draw.labeled, draw.unlabeled, strict=True)
    pooled = [np.vstack([X, extra[:N]]) for (X, _), extra in pairs]
    return np.array([X.T @ X / len(X) for X in pooled])


def tuned_direct(draw: Draw, weights: Array) -> Array:
    """Direct regularisation (W, d), with the best penalty on the held-out rows for each weight."""
    grams = np.array([X.T @ X / len(y) for X, y in draw.labeled])
    correlations = np.array([y @ X / len(y) for X, y in draw.labeled])
    points = []
    for weight in weights:
        moments = np.tensordot(weight, grams, 1), weight @ correlations
        path = lasso_gram_path(*moments, PENALTIES, check_gram=False).solution()
        points.append(path[np.argmin(held_out_risks(draw, path) @ weight)])
    return np.array(points)


def tuned_betas(draw: Draw) -> Array:
    """Stage 1's lassos (2, d). Each is the direct estimator with all weight on one regression."""
    return tuned_direct(draw, np.eye(2))


def tuned_direct_network(draw: Draw, weights: Array, rng: np.random.Generator) -> Array:
    """The points (W, d) of the direct hypernetwork whose mean held-out loss is least."""
    candidates = np.array(
        [direct_hypernetwork(draw.labeled, penalty, rng)(weights) for penalty in NETWORK_PENALTIES]
    )
    return candidates[np.argmin(np.sum(held_out_risks(draw, candidates) * weights, axis=(1, 2)))]


def held_out_risks(draw: Draw, points: Array) -> Array:
    """Each regression's mean squared error on its held-out rows: (..., d) -> (..., 2)."""
    return np.stack([np.mean((points @ X.T - y) ** 2, axis=-1) for X, y in draw.held_out], axis=-1)
