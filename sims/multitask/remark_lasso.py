"""The plain lasso against the group lasso, on the same data."""

from typing import Any

import numpy as np

from lemmalab import check, rate
from sims.multitask.sampling import (
    calibrated_lasso_penalty,
    calibrated_penalty,
    design_bytes,
    mirrored_error,
    sign_problem,
)
from theory.multitask.lemma3_1 import gaussian_penalty
from theory.multitask.remark_lasso import CLAIM, lasso_penalty, require_few_columns
from theory.multitask.selection import plain_lasso

Generator = np.random.Generator
TASKS = [1, 4, 16, 64]
CHART = "Prediction error: plain lasso over group lasso"


def _ratio(n: int, M: int, T: int, s: int, plain: float, group: float, rng: Generator) -> float:
    """The ratio of errors at two penalties, for a signal that neither shrinks to zero."""
    X, truth = sign_problem(n, M, T, s, 10 * T * max(plain, group), rng)
    noise = rng.standard_normal((T, n))
    return mirrored_error(X, truth, noise, plain, plain_lasso) / mirrored_error(
        X, truth, noise, group
    )


def _theory_ratio(
    n: int, M: int, T: int, s: int, A: float, A_lasso: float, rng: Generator, *, rescaled: bool
) -> float:
    require_few_columns(n, M)
    plain = lasso_penalty(n, M, T, 1, A_lasso, rescaled=rescaled)
    return _ratio(n, M, T, s, plain, gaussian_penalty(n, M, T, 1, A), rng)


def _sweep(exponent: float, quantity: str, **options: Any) -> Any:
    return rate(
        over="T",
        grid=TASKS,
        exponent=exponent,
        repetitions=6,
        quantity=quantity,
        memory=design_bytes,
        **options,
    )


@check(claim=CLAIM, role="reconstructed")
@_sweep(1, "lasso's error / group lasso's, paper's penalties", bound="lower", chart=CHART)
def at_inflated_penalty(
    T: int,
    rng: Generator,
    *,
    n: int = 128,
    M: int = 96,
    s: int = 2,
    A: float = 9.0,
    A_lasso: float = 3.0,
) -> float:
    """At the paper's penalties, the lasso's measured error over the group lasso's grows at
    least like $T$. A replication that stops here confirms the remark by handicapping the lasso."""
    return _theory_ratio(n, M, T, s, A, A_lasso, rng, rescaled=False)


@check(claim=CLAIM, role="control")
@_sweep(1, "ratio, rescaled lasso", bound="lower", chart=CHART)
def at_rescaled_penalty(
    T: int,
    rng: Generator,
    *,
    n: int = 128,
    M: int = 96,
    s: int = 2,
    A: float = 9.0,
    A_lasso: float = 3.0,
) -> float:
    r"""The lasso's measured error is claimed to be $T$ times the group lasso's, with the lasso's
    penalty divided by $\sqrt{T}$. The remark speaks only of bounds."""
    return _theory_ratio(n, M, T, s, A, A_lasso, rng, rescaled=True)


def _ratio_with_noise(n: int, M: int, T: int, A: float, A_lasso: float) -> float:
    """Each error is its squared shrinkage, which its bound follows, and the noise's own 1/n."""
    group = T * gaussian_penalty(n, M, T, 1, A) ** 2
    plain = (T * lasso_penalty(n, M, T, 1, A_lasso, rescaled=True)) ** 2
    return (plain + 1 / n) / (group + 1 / n)


@check(claim=CLAIM, role="repair")
@_sweep(
    1,
    "lasso's error / group lasso's",
    against="log(MT)/(1 + A log M/√T), scaled, with the noise's share",
    regressor=_ratio_with_noise,
)
def logarithmic_gain(
    T: int,
    rng: Generator,
    *,
    n: int = 128,
    M: int = 96,
    s: int = 2,
    A: float = 9.0,
    A_lasso: float = 3.0,
) -> float:
    r"""What remains true: the measured gain follows the corrected ratio of bounds,
    $A_L^2\log(MT)/(4 + 4A\log M/\sqrt{T})$."""
    return _theory_ratio(n, M, T, s, A, A_lasso, rng, rescaled=True)


@check(claim=CLAIM, role="repair")
@_sweep(0.25, "ratio, both calibrated", bound="lower", chart=CHART)
def calibrated_gain(T: int, rng: Generator, *, n: int = 128, M: int = 96, s: int = 2) -> float:
    """With both penalties set where pure noise exceeds them with probability 0.05, the two methods
    coincide at $T = 1$, and the group lasso's gain then grows with $T$.
    The exponent only says that it grows, over this grid."""
    plain, group = calibrated_lasso_penalty(n, M, T, 1), calibrated_penalty(n, M, T, 1)
    return _ratio(n, M, T, s, plain, group, rng)
