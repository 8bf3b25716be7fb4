"""Corollary 1's upper bound on covariates that are far from Gaussian, with the printed penalty.

A row's entries are independent and take two values, so a sample is a count for each of the 2^d
possible rows, and costs the same for any n and N.
"""

import math
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from lemmalab import big_o, check, spaces
from sims.pareto.sparse_regression import crossed_problem
from sims.samplers import Statistics
from theory.arrays import Array
from theory.estimators import lasso_gram
from theory.estimators.stage_two import pareto_points
from theory.pareto.cor1 import CLAIM, UPPER
from theory.pareto.quantiles import printed_penalty


def sub_gaussian_scale(chance: float) -> float:
    """The least B for a two-point law of variance 1 whose larger value has this chance < 1/2.

    This is Kearns and Saul's constant. Independent entries share it in every direction.
    """
    odds = (1 - chance) / chance
    return math.sqrt((1 - 2 * chance) / (2 * math.log(odds) * chance * (1 - chance)))


@cache
def _patterns(d: int) -> Array:
    return np.array(list(product([0.0, 1.0], repeat=d)))


def skewed_statistics(
    factor: Array, beta: Array, noise: float, chance: float, n: int, N: int, rng: Generator
) -> Statistics:
    """The statistics of rows that are `factor` times such entries, under Gaussian noise."""
    patterns = _patterns(len(beta))
    rows = (patterns - chance) @ factor.T / math.sqrt(chance * (1 - chance))
    chances = np.where(patterns, chance, 1 - chance).prod(axis=1)[::-1]  # the likeliest comes last
    labelled, unlabelled = rng.multinomial([n, N], chances)[:, ::-1].astype(float)
    sums = labelled * (rows @ beta) + noise * np.sqrt(labelled) * rng.standard_normal(len(rows))
    pooled = (rows.T * (labelled + unlabelled)) @ rows / (n + N)
    return Statistics((rows.T * labelled) @ rows / n, sums @ rows / n, pooled)


SIZES: dict[str, Any] = {
    "d": spaces.integer(2, 5),
    "s": spaces.integer(1, "d"),
    "chance": spaces.log_real(1e-4, 0.49),
    "sigma": spaces.real(1, 10),
    "b": spaces.real(0.1, 1),
    "spread": spaces.real(1, 3),
    "spare_labels": spaces.log_real(1, 1e8),
    "spare_rows": spaces.log_real(1, 1e6),
    "weight": spaces.real(0, 1),
}


def _error(
    d: int,
    s: int,
    chance: float,
    sigma: float,
    b: float,
    spread: float,
    spare_labels: float,
    spare_rows: float,
    weight: float,
    rng: Generator,
) -> tuple[float, dict[str, float]]:
    B = spread * b * sub_gaussian_scale(chance)
    n = math.ceil(spare_labels * 10 * (B / b * sigma) ** 2 * s * math.log(d))
    N = math.ceil(spare_rows * 10 * d * (B / b) ** 4)
    truth, penalty = crossed_problem(d, s, b, spread * b, weight), printed_penalty(n, d, sigma, B)
    drawn = [
        skewed_statistics(factor, beta, sigma, chance, n, N, rng)
        for factor, beta in zip(truth.factors, truth.betas, strict=True)
    ]
    betas = [lasso_gram(x.gram, x.correlation, penalty, check_gram=False).solution() for x in drawn]
    point = pareto_points(np.array([x.covariance for x in drawn]), np.array(betas), truth.weights)
    sizes = {"B": B, "b": b, "sigma": sigma, "s": s, "d": d, "n": n, "N": N}
    return float(np.linalg.norm(point[0] - truth.point)), sizes


@check(claim=CLAIM, part=UPPER, effort=0.05)
@big_o(**SIZES)
def skewed_covariates(rng: Generator, **variables: Any) -> tuple[float, float]:
    r"""The mean error of the estimator exactly as printed, against the bound, on covariates with
    two values, the larger of which has the probability `chance`. Their standard deviations
    alternate between $b$ and `spread` times $b$, and $B$ is their least sub-Gaussian constant. The
    sizes are multiples of those in Assumption D.1, as in `all-sizes`."""
    error, sizes = _error(rng=rng, **variables)
    return error, CLAIM.bound("error", **sizes)


@check(claim=CLAIM, part=UPPER, role="control", expected="doubted", effort=0.05)
@big_o(**SIZES)
def variance_for_the_tail(rng: Generator, **variables: Any) -> tuple[float, float]:
    r"""On skewed covariates, the bound is claimed with the largest standard deviation for $B$."""
    error, sizes = _error(rng=rng, **variables)
    return error, CLAIM.as_written("error", **sizes | {"B": variables["spread"] * sizes["b"]})
