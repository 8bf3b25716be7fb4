"""The probabilities of Lemma 3.1 and Theorem 5.1, measured on the noise itself."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from lemmalab import check, expectation, probability, spaces
from theory.arrays import Array
from theory.multitask import designs, lemma3_1, model, thm3_1, thm5_1
from theory.multitask.thm5_readings import UNITS

SAMPLES, COLUMNS, TASKS, A = 7, 8, 16, 22
ALLOWED = lemma3_1.failure_bound(COLUMNS, TASKS, A)


def _largest_score(rng: Generator, size: int) -> Array:
    noise = rng.standard_normal((size, TASKS, SAMPLES))
    scores = noise @ designs.simplex_design(SAMPLES) / (SAMPLES * TASKS)
    return model.row_norms(scores.mT).max(axis=1)


@check(claim=lemma3_1.CLAIM, role="reconstructed", part="probability", covers="case")
@probability(at_most=ALLOWED, batched=True)
def measured_event(rng: Generator, size: int) -> Any:
    r"""How often Gaussian noise leaves the event, against $M^{1-q} = 2^{-30}$, on 8 columns of
    correlation $-1/7$ with $T = 16$ and $A = 22$. The noise is drawn entry by entry, so this does
    not rest on the chi-square law."""
    return _largest_score(rng, size) > lemma3_1.gaussian_penalty(SAMPLES, COLUMNS, TASKS, 1, A) / 2


@check(claim=lemma3_1.CLAIM, role="control", part="probability")
@probability(at_most=ALLOWED, batched=True)
def measured_event_at_a_smaller_penalty(rng: Generator, size: int) -> Any:
    """The probability for $A = 22$ is claimed at the penalty for $A = 5$."""
    return _largest_score(rng, size) > lemma3_1.gaussian_penalty(SAMPLES, COLUMNS, TASKS, 1, 5) / 2


LAWS: dict[str, Any] = {
    "law": spaces.finite_moment(2),
    "T": spaces.integer(1, 4),
    "share": spaces.real(0.5, 1),
    "delta": spaces.real(4, 30),
    "strength": spaces.choice(0.0, 3.0, 100.0),
}
DESIGN = designs.orthogonal_design(4, 4)


def prediction_errors(noise: Array, strength: float, level: float) -> Array:
    """The group lasso's, over u^2, for noise (size, T, 4) and a first row of `strength` times u."""
    truth = strength * np.eye(4)[0]
    observed = truth + noise @ DESIGN / (4 * level)
    sizes = np.sqrt((observed**2).mean(axis=1, keepdims=True))
    estimate = observed * (1 - 2 / np.maximum(sizes, 2))
    return ((estimate - truth) ** 2).mean(axis=1).sum(axis=1)


def _errors(
    law: Any, T: int, share: float, delta: float, strength: float, rng: Generator, size: int
) -> Array:
    level = model.noise_level(share * thm5_1.heavy_penalty(4, 4, T, 1, delta), T)
    return prediction_errors(law.draw(rng, (size, T, 4)), strength, level)


@check(claim=thm5_1.CLAIM, role="reconstructed", part=thm5_1.AS_PRINTED, covers="case", effort=0.1)
@expectation(**LAWS)
def any_law(delta: float, rng: Generator, size: int, **rest: Any) -> tuple[Any, float]:
    r"""How often the prediction bound fails, against the printed probability, over the laws of
    variance 1: normal, uniform, skewed, rare jumps and Student's. The design has four orthogonal
    columns of signs, and the penalty is anywhere from the recalled one to ours."""
    errors = _errors(delta=delta, rng=rng, size=size, **rest)
    bound = float(thm3_1.CLAIM.as_written("prediction", **UNITS))
    return errors > bound, thm5_1.allowed_failure(4, 1, delta)


@check(claim=thm5_1.CLAIM, role="control", part=thm5_1.AS_PRINTED, effort=0.1)
@expectation(**LAWS)
def any_law_with_a_gaussian_tail(
    delta: float, rng: Generator, size: int, **rest: Any
) -> tuple[Any, float]:
    r"""Over the laws of variance 1, the prediction bound is claimed to fail with probability at
    most $\exp(-(\log M)^{1+\delta})$."""
    errors = _errors(delta=delta, rng=rng, size=size, **rest)
    bound = float(thm3_1.CLAIM.as_written("prediction", **UNITS))
    return errors > bound, math.exp(-thm5_1.log_factor(4, delta))
