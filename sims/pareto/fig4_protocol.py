"""One repetition of Section 5.2: split the rows, fit each method, tune it, and score it.

Missing cells take the training rows' median, and standardised features are clipped. Scores come
from all remaining rows, so intervals cover random splits of the one data set. The protected
attribute stays a feature, and on Adult stage 2 then changes only its coefficient.

The authors' code (tobiaswegel/MOL-sparsity on GitHub, at commit 6c76d31) differs in these ways:
- On Communities it has N = 850 and groups by the black share. The paper and we have 350, and the
  white share.
- Its 145 features include identifiers. We have 100, or 116 with the leak.
- It replaces values by ranks, and 221 missing targets rank highest. We leave out those rows.
- On Adult its d, n and N are 113, 500 and 9500. The paper and we have 1013, 1000 and 2000.
- It scales on all rows, with no intercept. We scale on the training rows, and fit an intercept.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sims.datasets import Table
from sims.fair_regression import (
    direct_fair,
    half_gap,
    parity_direction,
    penalty_grid,
    two_stage_fair,
)
from theory.arrays import Array
from theory.estimators import lasso_gram_path

# Corollary 2 needs a positive weight on the risk.
RISK_WEIGHTS = np.linspace(0.1, 1, 10)
# Counts such as a city's population have outliers that would swamp a sample of 150 rows.
CLIP = 5.0


@dataclass(frozen=True)
class Sizes:
    """n labelled rows, N unlabelled ones, and how many columns of pure noise are added."""

    n: int
    N: int
    noise_columns: int = 0
    depth: float = 0.01  # the smallest penalty tried, as a share of the least that gives zero


@dataclass(frozen=True)
class Rows:
    X: Array
    y: Array
    in_group: NDArray[np.bool_]


@dataclass(frozen=True)
class Split:
    """The first n `training` rows are the labelled ones: `training.y` has only their targets.

    The noise columns come last. `test` lacks them, as `evaluate` draws their sum instead.
    """

    training: Rows
    held_out: Rows
    test: Rows


def split(table: Table, sizes: Sizes, rng: np.random.Generator) -> Split:
    """Draw n + N training rows and n held-out ones, and keep the rest for testing.

    Only the training rows set the imputed medians, the scales and the groups' threshold.
    """
    n, seen = sizes.n, sizes.n + sizes.N
    if len(table.target) < seen + 2 * n:
        raise ValueError(f"table needs {seen + 2 * n} usable rows, but has {len(table.target)}")
    order = rng.permutation(len(table.target))
    features, y, protected = table.features[order], table.target[order], table.protected[order]
    X = standardise(features, seen)
    in_group = protected > (0.5 if is_binary(protected) else np.median(protected[:seen]))
    widened = np.hstack([X[: seen + n], rng.standard_normal((seen + n, sizes.noise_columns))])
    return Split(
        Rows(widened[:seen], y[:n], in_group[:seen]),
        Rows(widened[seen:], y[seen : seen + n], in_group[seen : seen + n]),
        Rows(X[seen + n :], y[seen + n :], in_group[seen + n :]),
    )


def standardise(features: Array, seen: int) -> Array:
    """Impute, scale and clip every row by what the first `seen` rows show."""
    if (missing := np.isnan(features)).any():
        medians = np.ma.median(np.ma.array(features[:seen], mask=missing[:seen]), axis=0)
        features = np.where(missing, medians.filled(0), features)
    known = features[:seen]
    scale = np.where(np.ptp(known, axis=0) > 0, known.std(axis=0), np.inf)
    return np.clip((features - known.mean(axis=0)) / scale, -CLIP, CLIP)


def is_binary(values: Array) -> bool:
    return bool(np.isin(values, (0, 1)).all())


def candidates(training: Rows, depth: float) -> dict[str, Array]:
    """Each method's coefficients (W, P, d), over the same P penalties.

    "sample" is stage 2 with the sample second moment, as in the authors' code. "model" is eq. 13
    without its 1/n: it takes Example 2's I + mu mu' and estimates mu by the mean of A X.
    """
    n = len(training.y)
    X = training.X - training.X.mean(axis=0)
    labeled = X[:n] - X[:n].mean(axis=0)
    gram, correlation = labeled.T @ labeled / n, training.y @ labeled / n
    penalties = penalty_grid(correlation, 1 + round(-6 * np.log10(depth)), depth)
    betas = lasso_gram_path(gram, correlation, penalties, check_gram=False).solution()

    gap = half_gap(X, training.in_group)
    sample_direction = parity_direction(X.T @ X / len(X), gap)
    signed_mean = np.where(training.in_group, 1.0, -1.0) @ X / len(X)
    model_direction = signed_mean / (1 + signed_mean @ signed_mean)
    return {
        "direct": direct_fair(gram, correlation, gap, RISK_WEIGHTS, penalties),
        "sample": two_stage_fair(betas, sample_direction, gap, RISK_WEIGHTS),
        "model": two_stage_fair(betas, model_direction, signed_mean, RISK_WEIGHTS),
    }


def scalarise(scores: Array) -> Array:
    """The weighted loss of scores (..., W, 2 or more) that begin with risk and unfairness."""
    return RISK_WEIGHTS * scores[..., 0] + (1 - RISK_WEIGHTS) * scores[..., 1]


def score(predictions: Array, rows: Rows) -> Array:
    """Squared error, unfairness and error rate of predictions (..., rows), as (..., 3).

    The first two are shares of the target's variance. Unfairness is the squared half-gap between
    the groups' mean predictions. The error rate means something only for a target of 0 and 1.
    """
    residuals = predictions - rows.y
    risk = np.einsum("...i,...i", residuals, residuals) / len(rows.y)
    unfairness = half_gap(np.swapaxes(predictions, -1, -2), rows.in_group) ** 2
    errors = np.mean((predictions > 0.5) != (rows.y > 0.5), axis=-1)
    return np.stack([risk / rows.y.var(), unfairness / rows.y.var(), errors], axis=-1)


def evaluate(data: Split, paths: dict[str, Array], rng: np.random.Generator) -> dict[str, Array]:
    """Each method's test scores (W, 3), at the point of its path that is best on held-out rows."""
    training, real = data.training, data.test.X.shape[1]
    centre, level = training.X[: len(training.y)].mean(axis=0), training.y.mean()
    # The noise columns add a Gaussian of known variance to a prediction: one draw a row will do.
    test_noise = rng.standard_normal(len(data.test.y))
    scores = {}
    for method, coef in paths.items():
        flat = coef.reshape(-1, coef.shape[-1])
        held_out = flat @ data.held_out.X.T + (level - flat @ centre)[:, None]
        losses = scalarise(score(held_out, data.held_out).reshape(len(coef), -1, 3).swapaxes(0, 1))
        best = coef[np.arange(len(coef)), losses.argmin(axis=0)]
        predictions = best[:, :real] @ data.test.X.T + (level - best @ centre)[:, None]
        predictions += np.outer(np.linalg.norm(best[:, real:], axis=1), test_noise)
        scores[method] = score(predictions, data.test)
    return scores
