"""Numbers that bound the risk of every estimator from below, and exact Gaussian risks.

Simulating one estimator says nothing about a minimax lower bound. These formulas do.
"""

import math

import numpy as np

from theory.arrays import Array

# Nodes in log u for `expected_norm`, whose integrand decays like exp(-|log u|/2) on both sides.
_STEP = 0.4
_NODES = np.exp(np.arange(-160, 161) * _STEP)


def fano(information: float, log_count: float) -> float:
    """Fano: the least chance of misidentifying one of exp(log_count) equally likely hypotheses."""
    return max(0.0, 1 - (information + math.log(2)) / log_count)


def assouad(radius: float, divergence: float) -> float:
    """Assouad: the least mean Euclidean error on a hypercube with its corners at `radius`.

    Neighbouring corners' laws are at most `divergence` apart (Kullback-Leibler), hence at most
    sqrt(divergence/2) in total variation (Pinsker). Each of the p coordinates, of size
    radius/sqrt(p), then costs its size times one minus that, and |x|_2 >= |x|_1/sqrt(p).
    """
    return radius * max(0.0, 1 - math.sqrt(divergence / 2))


def van_trees(d: int, information: float, radius: float) -> float:
    """Van Trees: the least mean squared error on a ball, if the Fisher trace is <= `information`.

    The prior has density proportional to (radius^2 - |x|^2)^2, and its own information is
    2d(d + 4)/radius^2.
    """
    return d**2 / (information + 2 * d * (d + 4) / radius**2)


def expected_norm(variances: Array) -> Array:
    """E|x| for independent centred normal entries of these variances: (..., d) -> (...).

    If x is an estimator's error in a Gaussian location model on all of R^d, this is the minimax
    risk. It integrates sqrt(q) = int (1 - exp(-uq)) u^(-3/2) du / (2 sqrt(pi)) by the trapezium
    rule, which is exact to rounding here.
    """
    variances = np.maximum(variances, 0)
    total = variances.sum(axis=-1, keepdims=True)
    shares = variances / np.where(total > 0, total, 1)
    log_transform = -np.log1p(2 * shares[..., None] * _NODES).sum(axis=-2) / 2
    integral = -np.expm1(log_transform) @ _NODES**-0.5 * _STEP
    return np.sqrt(total[..., 0]) * integral / (2 * math.sqrt(math.pi))


def least_squares_risk(d: int, n: float, noise: float, variance: float) -> float:
    """The exact root-mean-square error of least squares on n rows N(0, variance I), n > d + 1."""
    if n <= d + 1:
        return math.inf
    return noise * math.sqrt(d / (variance * (n - d - 1)))


def influences(covariances: Array, weights: Array) -> Array:
    """The matrices T_k (K, d, d) with pareto_point = sum_k T_k beta_k."""
    weighted = weights[:, None, None] * covariances
    return np.linalg.solve(weighted.sum(axis=0), weighted)
