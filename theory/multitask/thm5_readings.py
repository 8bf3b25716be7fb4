"""The printed probability of Section 5, for every delta and on both readings of the lost penalty.

We derived one penalty from that probability, and recall one of half its size. The paper proves the
bounds as in Sections 3 and 4, so their constants follow from the penalty. The recalled one owes
nothing to the probability, and Markov's inequality does not cover it: these checks could fail for
the paper's sake. The designs are orthogonal and the truth is zero, so each row of the estimate is
its least-squares row shortened by 2u, and the chance of failure is known.
"""

import math
from functools import partial
from typing import Any

from scipy.special import betainc, chdtrc

from lemmalab import Sides, check, inequality, spaces
from theory.multitask import model, thm3_1, thm4_1, thm5_2
from theory.multitask.thm5_1 import (
    AS_PRINTED,
    CLAIM,
    allowed_failure,
    heavy_failure_bound,
    heavy_penalty,
    log_factor,
)

EFFORT = 0.05
reconstructed = partial(
    check, claim=CLAIM, role="reconstructed", part=AS_PRINTED, covers="case", effort=EFFORT
)
control = partial(check, claim=CLAIM, role="control", part=AS_PRINTED, effort=EFFORT)

UNITS = {"s": 1, "u": 1, "kappa": 1, "phi": 1}
READINGS: dict[str, Any] = {
    "share": spaces.real(0.5, 1),  # of the penalty that we derived
    "delta": spaces.log_real(0.01, 100),
    "T": spaces.log_integer(1, 10**6),
}
JUMPS = READINGS | {
    "width": spaces.choice(4, 64, 128, 2**20),
    "blocks": spaces.log_integer(1, 10**9),
}


def breaking_error(width: int) -> float:
    """The error over u past which `width` equal false rows break a bound of Theorem 3.1."""
    bounds = {name: float(thm3_1.CLAIM.as_written(name, **UNITS)) for name in thm3_1.CLAIM.bounds}
    if width > bounds["sparsity"]:
        return 0.0
    squared = min(bounds["prediction"], bounds["euclidean"] ** 2)
    return min(math.sqrt(squared / width), bounds["mixed_norm"] / width)


def jump_height(error: float, width: int, n: int, T: int, penalty: float) -> float:
    """The jump in one observation that gives `width` rows this error, in units of u.

    The design is block diagonal, with n/width blocks of orthogonal signs, so c' = n/width.
    """
    return (2 + error) * model.noise_level(penalty, T) * math.sqrt(n * width * T)


def _against_jumps(
    allowed: float, error: float, width: int, blocks: int, share: float, delta: float, T: int
) -> Sides:
    """Failure takes a jump, and exactly one is enough. The chance of several is left as error."""
    n = width * blocks
    height = 1.001 * jump_height(error, width, n, T, share * heavy_penalty(n, n, T, 1, delta))
    chance, entries = height**-2, float(n * T)
    some = -math.expm1(entries * math.log1p(-chance))
    one = entries * chance * math.exp((entries - 1) * math.log1p(-chance))
    return Sides(some, allowed, error=abs(some - one), trivial=allowed >= 1)


@reconstructed()
@inequality(**JUMPS)
def rare_jumps(width: int, blocks: int, share: float, delta: float, T: int) -> Sides:
    r"""The chance that any of the four bounds fails, against the printed probability, for any
    $\delta$ and any penalty from the recalled one to ours. The noise has variance 1, and is zero
    but for jumps just high enough to break a bound. The design has $c'$ = `blocks` orthogonal
    blocks of `width` columns."""
    allowed = allowed_failure(width * blocks, blocks, delta)
    return _against_jumps(allowed, breaking_error(width), width, blocks, share, delta, T)


@control()
@inequality(**JUMPS)
def steeper_in_delta(width: int, blocks: int, share: float, delta: float, T: int) -> Sides:
    r"""Under rare jumps, the probability is claimed with $1.1\delta$ for $\delta$."""
    allowed = heavy_failure_bound(width * blocks, blocks, 1.1 * delta)
    return _against_jumps(allowed, breaking_error(width), width, blocks, share, delta, T)


@control()
@inequality(**JUMPS)
def free_of_the_design(width: int, blocks: int, share: float, delta: float, T: int) -> Sides:
    r"""Under rare jumps, the probability is claimed without $c'$."""
    allowed = heavy_failure_bound(width * blocks, 1, delta)
    return _against_jumps(allowed, breaking_error(width), width, blocks, share, delta, T)


def _breaking_sup_norm(allowed: float, **sizes: Any) -> Sides:
    error = float(thm4_1.CLAIM.as_written("sup_norm", alpha=1e9, u=1))
    return _against_jumps(allowed, error, **sizes)


@check(claim=thm5_2.CLAIM, role="repair", covers="case", effort=EFFORT)
@inequality(**JUMPS)
def log_of_dimension_for_any_delta(width: int, blocks: int, delta: float, **rest: Any) -> Sides:
    r"""The chance that rare jumps break the sup-norm bound, against the probability with $\log M$,
    for any $\delta$, $T$ and $c'$ = `blocks`, and any penalty from the recalled one to ours."""
    allowed = heavy_failure_bound(width * blocks, blocks, delta)
    return _breaking_sup_norm(allowed, width=width, blocks=blocks, delta=delta, **rest)


@check(claim=thm5_2.CLAIM, role="control", effort=EFFORT)
@inequality(**JUMPS)
def log_of_twice_the_dimension(width: int, blocks: int, delta: float, **rest: Any) -> Sides:
    r"""Under rare jumps, the sup-norm bound is claimed with $\log(2M)$ in its probability."""
    allowed = heavy_failure_bound(2 * width * blocks, blocks, delta)
    return _breaking_sup_norm(allowed, width=width, blocks=blocks, delta=delta, **rest)


GAUSSIAN = READINGS | {"M": spaces.log_real(128, 1e15)}


def too_many_rows(M: float, T: int, penalty: float) -> float:
    """The chance that (3.8) fails under standard Gaussian noise, on an M x M orthogonal design."""
    most = math.floor(thm3_1.CLAIM.as_written("sparsity", **UNITS))
    return float(betainc(most + 1, M - most, chdtrc(T, M * (T * penalty) ** 2)))


@reconstructed()
@inequality(**GAUSSIAN)
def many_columns(M: float, share: float, delta: float, T: int) -> Sides:
    r"""The chance that Gaussian noise selects more rows than the theorem allows, against the
    printed probability, for any $\delta$ and any penalty from the recalled one to ours. With up to
    $10^{15}$ orthogonal columns of signs, this needs the $\log M$ in the numerator."""
    failure = too_many_rows(M, T, share * heavy_penalty(M, M, T, 1, delta))
    allowed = allowed_failure(M, 1, delta)
    return Sides(failure, allowed, trivial=allowed >= 1)


@control()
@inequality(**GAUSSIAN)
def constant_numerator(M: float, share: float, delta: float, T: int) -> tuple[float, float]:
    r"""Under Gaussian noise, the probability is claimed with $2e$ for $2e\log M - e$."""
    failure = too_many_rows(M, T, share * heavy_penalty(M, M, T, 1, delta))
    return failure, 2 * math.e / log_factor(M, delta)
