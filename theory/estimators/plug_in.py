"""The two-stage estimator (Wegel et al., Definition 3) for linear regression with squared loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from theory.arrays import Array, as_array, as_weights
from theory.estimators.fit import (
    MAX_ITERATIONS,
    TOLERANCE,
    Fit,
    as_non_negative,
    as_penalties,
    explain_overflow,
    stack,
)
from theory.estimators.multi_task import group_lasso
from theory.estimators.samples import Labeled, Samples, as_labeled, as_unlabeled
from theory.estimators.single_task import lasso
from theory.estimators.stage_two import pareto_points

StageOne = Literal["lasso", "group_lasso"] | Callable[[Samples, Any], Fit | ArrayLike]


@dataclass(frozen=True, eq=False, slots=True)
class TwoStageFit(Fit):
    """The Pareto points `coef` (W, d), with the `betas` (K, d), gap and status of stage 1."""

    betas: Array


def two_stage(
    labeled: Labeled,
    unlabeled: Sequence[ArrayLike | None] | None,
    weights: ArrayLike,
    penalty: ArrayLike,
    *,
    stage_one: StageOne = "lasso",
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> TwoStageFit:
    """Estimate each objective's beta and covariance, and return the Pareto set of the estimates.

    `labeled` holds K pairs X_k (n_k, d), y_k (n_k,); `unlabeled` holds K arrays (N_k, d), which may
    be empty; `weights` is (W, K). Covariance k is the mean of xx' over all n_k + N_k rows. The
    betas come from `stage_one`:

    - "lasso": one lasso an objective, with one penalty for all or one for each;
    - "group_lasso": minimise sum_k |X_k b_k - y_k|^2/(n_k K) + 2 penalty |B|_{2,1};
    - a function of (labeled, penalty) that returns betas (K, d), or a fit with them as `coef`.
      Bare betas count as converged, with a gap of NaN.
    """
    samples = as_labeled(labeled)
    K, d = len(samples), samples[0][0].shape[1]
    extra = as_unlabeled(unlabeled, K, d)
    weights = as_weights(weights, K)
    if callable(stage_one):
        first = _own_stage(stage_one(samples, penalty), K, d)
    elif stage_one == "lasso":
        first = _lasso_stage(samples, penalty, tolerance, max_iterations)
    elif stage_one == "group_lasso":
        first = _group_stage(samples, penalty, tolerance, max_iterations)
    else:
        raise ValueError(
            f"stage_one must be 'lasso', 'group_lasso' or a function, got {stage_one!r}"
        )
    rows = [(X, more) for (X, _), more in zip(samples, extra, strict=True)]
    coef = _second_stage(rows, first.coef, weights)
    return TwoStageFit(coef, first.gap, first.converged, first.coef)


def _lasso_stage(samples: Samples, penalty: ArrayLike, tolerance: float, iterations: int) -> Fit:
    penalties = as_penalties("penalty", penalty, len(samples), "objective")
    return stack(
        [
            lasso(X, y, strength, tolerance=tolerance, max_iterations=iterations)
            for (X, y), strength in zip(samples, penalties, strict=True)
        ]
    )


def _group_stage(samples: Samples, penalty: ArrayLike, tolerance: float, iterations: int) -> Fit:
    n = max(len(y) for _, y in samples)
    designs = np.zeros((len(samples), n, samples[0][0].shape[1]))
    responses = np.zeros((len(samples), n))
    for k, (X, y) in enumerate(samples):
        # A shorter sample is padded with zero rows, and scaled to keep its mean squared error.
        scale = np.sqrt(n / len(y))
        designs[k, : len(y)], responses[k, : len(y)] = scale * X, scale * y
    strength = as_non_negative("penalty", penalty)
    fit = group_lasso(designs, responses, strength, tolerance=tolerance, max_iterations=iterations)
    return Fit(fit.coef.T, fit.gap, fit.converged)


def _own_stage(result: Fit | ArrayLike, K: int, d: int) -> Fit:
    betas = as_array(
        "the result of stage_one", result.coef if isinstance(result, Fit) else result, 2
    )
    if betas.shape != (K, d):
        raise ValueError(f"the result of stage_one must be {(K, d)}, got shape {betas.shape}")
    if isinstance(result, Fit):
        return Fit(betas, result.gap, result.converged)
    return Fit(betas, np.nan, True)


def _second_stage(rows: list[tuple[Array, Array]], betas: Array, weights: Array) -> Array:
    K, d = betas.shape
    if sum(len(X) + len(more) for X, more in rows) < d:
        # Least-norm points lie in the span of the rows, so no d x d matrix is needed.
        basis = np.linalg.qr(np.vstack([part for pair in rows for part in pair]).T)[0]
        reduced = [(X @ basis, more @ basis) for X, more in rows]
        return _second_stage(reduced, betas @ basis, weights) @ basis.T
    covariances = np.empty((K, d, d))
    for covariance, (X, more) in zip(covariances, rows, strict=True):
        np.matmul(X.T, X, out=covariance)
        if len(more):
            covariance += more.T @ more
        covariance /= len(X) + len(more)
        if not np.isfinite(covariance.trace()):
            raise explain_overflow(labeled=X, unlabeled=more)
    return pareto_points(covariances, betas, weights)
