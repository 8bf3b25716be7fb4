"""Theorem 3.1 on random data: how the prediction error scales with n, s and T.

Random wide designs of these sizes have no certified kappa, so the sweeps test the rates and not
the constants. At the paper's penalty the error is mostly shrinkage, which echoes the penalty's
own formula; each sweep is therefore repeated at a calibrated penalty.
"""

from functools import partial
from typing import Any

import numpy as np

from lemmalab import check, rate
from sims.multitask.sampling import calibrated_penalty, design_bytes, mirrored_error, sign_problem
from theory.multitask.lemma3_1 import dimension_factor, gaussian_penalty
from theory.multitask.thm3_1 import CLAIM

Generator = np.random.Generator
SIZES = [32, 64, 128, 256, 512]
SUPPORTS = [1, 2, 4, 8, 16]
TASKS = [1, 2, 4, 16, 64]
SIGNAL = 30.0
reconstructed = partial(check, claim=CLAIM, role="reconstructed", part="prediction")
calibrated = partial(check, claim=CLAIM, role="sharper", part="prediction")


def _error(n: int, M: int, T: int, s: int, signal: float, A: float | None, rng: Generator) -> float:
    """One replicate at unit noise, with the paper's penalty or, for no A, the calibrated one."""
    X, truth = sign_problem(n, M, T, s, signal, rng)
    penalty = calibrated_penalty(n, M, T, 1) if A is None else gaussian_penalty(n, M, T, 1, A)
    return mirrored_error(X, truth, rng.standard_normal((T, n)), penalty)


def _sweep(over: str, grid: list[int], exponent: float, quantity: str, **options: Any) -> Any:
    return rate(
        over=over,
        grid=grid,
        exponent=exponent,
        repetitions=8,
        quantity=quantity,
        memory=design_bytes,
        **options,
    )


@reconstructed()
@_sweep("n", SIZES, -1, "prediction error", chart="Group lasso: prediction error against n")
def rate_in_n(
    n: int,
    rng: Generator,
    *,
    M: int = 512,
    T: int = 8,
    s: int = 2,
    signal: float = SIGNAL,
    A: float = 9.0,
) -> float:
    """The prediction error falls as $1/n$, on fresh designs of random signs."""
    return _error(n, M, T, s, signal, A, rng)


@calibrated()
@_sweep(
    "n", SIZES, -1, "error, calibrated penalty", chart="Group lasso: prediction error against n"
)
def calibrated_rate_in_n(
    n: int, rng: Generator, *, M: int = 512, T: int = 8, s: int = 2, signal: float = SIGNAL
) -> float:
    """The prediction error also falls as $1/n$ at a smaller penalty than the theorem's: the one
    that pure noise exceeds with probability 0.05."""
    return _error(n, M, T, s, signal, None, rng)


@check(claim=CLAIM, role="control", part="prediction")
@_sweep("n", SIZES, -0.85, "prediction error")
def slower_rate_in_n(
    n: int,
    rng: Generator,
    *,
    M: int = 512,
    T: int = 8,
    s: int = 2,
    signal: float = SIGNAL,
    A: float = 9.0,
) -> float:
    """The prediction error is claimed to fall as $n^{-0.85}$."""
    return _error(n, M, T, s, signal, A, rng)


@reconstructed()
@_sweep(
    "s",
    SUPPORTS,
    1,
    "prediction error",
    against="s/(1 − s/n)",
    regressor=lambda s, n: s / (1 - s / n),
)
def rate_in_s(
    s: int,
    rng: Generator,
    *,
    n: int = 512,
    M: int = 512,
    T: int = 8,
    signal: float = SIGNAL,
    A: float = 9.0,
) -> float:
    r"""The prediction error grows in proportion to $s/\kappa^2$. On these designs the inverse
    Gram matrix of $s$ columns has the mean diagonal $1/(1 - s/n)$, to first order."""
    return _error(n, M, T, s, signal, A, rng)


@calibrated(costly=True)
@_sweep("s", SUPPORTS, 1, "error, calibrated penalty")
def calibrated_rate_in_s(
    s: int, rng: Generator, *, n: int = 512, M: int = 512, T: int = 8, signal: float = SIGNAL
) -> float:
    """The prediction error is also proportional to $s$ at a smaller penalty than the theorem's:
    the one that pure noise exceeds with probability 0.05."""
    return _error(n, M, T, s, signal, None, rng)


@reconstructed()
@_sweep("T", TASKS, 1, "prediction error", against="1 + A log M/√T", regressor=dimension_factor)
def rate_in_tasks(
    T: int,
    rng: Generator,
    *,
    n: int = 128,
    M: int = 256,
    s: int = 2,
    signal: float = SIGNAL,
    A: float = 9.0,
) -> float:
    r"""More tasks lower the error as they lower the bound's factor $1 + A\log M/\sqrt{T}$, which
    is no fixed power of $T$."""
    return _error(n, M, T, s, signal, A, rng)


def calibrated_factor(M: int, T: int) -> float:
    """n/s times the error of a strong signal on an orthogonal design: variance plus shrinkage."""
    return 1 + T * calibrated_penalty(1, M, T, 1) ** 2


@calibrated()
@_sweep(
    "T",
    TASKS,
    1,
    "error, calibrated penalty",
    against="1 + χ² quantile/T",
    regressor=calibrated_factor,
)
def calibrated_rate_in_tasks(
    T: int, rng: Generator, *, n: int = 128, M: int = 256, s: int = 2, signal: float = SIGNAL
) -> float:
    r"""At the smaller penalty that pure noise exceeds with probability 0.05, an exact chi-square
    quantile takes the place of the bound's $T + A\sqrt{T}\log M$."""
    return _error(n, M, T, s, signal, None, rng)
