"""The oracle inequalities on the event of Lemma 3.1, for all designs, arrays and sizes.

Of the estimate they use only that its objective is at most that of the array it is compared with.
"""

from functools import partial
from math import inf
from typing import Any

import numpy as np
from numpy.linalg import norm

from lemmalab import check, inequality, spaces
from theory.arrays import Array
from theory.multitask import lemma3_1, thm3_1

T, n, M = (spaces.dimension(1, 3) for _ in range(3))
ARRAY, POSITIVE = spaces.matrix(M, T, -inf, inf), spaces.real(0, inf, open="low")
SETTING = {
    "X": spaces.stack(T, spaces.matrix(n, M, -inf, inf)),
    "noise": spaces.matrix(T, n, -inf, inf),
    "truth": ARRAY,
    "estimate": ARRAY,
    "penalty": POSITIVE,
}
whole = partial(check, role="reconstructed", covers="whole", effort=0.03)


def fitted(X: Array, beta: Array) -> Array:
    return np.einsum("tij,jt->ti", X, beta)


def prediction_error(X: Array, difference: Array) -> Any:
    return np.mean(fitted(X, difference) ** 2)


def scores(X: Array, noise: Array) -> Array:
    return np.einsum("tij,ti->jt", X, noise) / noise.size


def objective(X: Array, noise: Array, truth: Array, penalty: float, beta: Array) -> Any:
    return np.mean((fitted(X, beta - truth) - noise) ** 2) + 2 * penalty * norm(beta, axis=1).sum()


def support(beta: Array) -> Array:
    """1 for each non-zero row, and 0 for the others."""
    return np.where(norm(beta, axis=1) > 0, 1.0, 0.0)


def on_event(X: Array, noise: Array, penalty: float) -> Any:
    return np.all(norm(scores(X, noise), axis=1) <= penalty / 2)


def is_no_worse(
    X: Array, noise: Array, truth: Array, penalty: float, estimate: Array, other: Array
) -> Any:
    least, most = (objective(X, noise, truth, penalty, each) for each in (estimate, other))
    return least <= most


def _row_by_row(X: Array, noise: Array, penalty: float, estimate: Array, other: Array) -> list[Any]:
    apart = norm(estimate - other, axis=1)
    pull = np.sum(scores(X, noise) * (estimate - other), axis=1)
    saved = norm(other, axis=1) - norm(estimate, axis=1)
    return [
        (2 * pull, penalty * apart),
        (saved, apart),
        (apart + saved, 2 * norm(other, axis=1)),
        (apart + saved, 2 * support(other) * apart),
        (2 * pull + penalty * (apart + 2 * saved), 4 * penalty * support(other) * apart),
    ]


@whole(
    claim=lemma3_1.CLAIM,
    part="(3.1)",
    requires={"the event": on_event, "the estimate is no worse": is_no_worse},
    steps=_row_by_row,
)
@inequality(other=ARRAY, **SETTING)
def basic_inequality_for_all_arrays(
    X: Array, noise: Array, truth: Array, estimate: Array, penalty: float, other: Array
) -> tuple[Any, Any]:
    """(3.1) for any designs, any noise in the event, and any array to compare with."""
    apart = norm(estimate - other, axis=1)
    fit, inside = prediction_error(X, other - truth), support(other) @ apart
    bound = lemma3_1.CLAIM.bound("oracle", lamda=penalty, R=fit, D=inside)
    return prediction_error(X, estimate - truth) + penalty * apart.sum(), bound


def _parts(truth: Array, estimate: Array) -> tuple[Any, Any, Any]:
    """The error's (2, 1) norm, that on the support, and its squared length there."""
    apart = norm(estimate - truth, axis=1)
    return apart.sum(), support(truth) @ apart, support(truth) @ apart**2


def _restricted_eigenvalue(X: Array, truth: Array, estimate: Array, kappa: float) -> Any:
    total, inside, square = _parts(truth, estimate)
    is_outside = total - inside > 3 * inside
    return is_outside or kappa**2 * square <= len(X) * prediction_error(X, estimate - truth)


ASSUMPTIONS = {
    "the event": on_event,
    "the estimate is no worse than the truth": lambda X, noise, truth, penalty, estimate: (
        is_no_worse(X, noise, truth, penalty, estimate, truth)
    ),
    "the truth has at most s non-zero rows": lambda truth, s: support(truth).sum() <= s,
    "RE(s), at the error": _restricted_eigenvalue,
}


SIZE = spaces.real(0, inf)
LINES: dict[str, Any] = {
    "(3.1), at the truth": lambda error, total, inside, penalty: (
        error + penalty * total <= 4 * penalty * inside
    ),
    "Cauchy-Schwarz": lambda inside, square, s: inside**2 <= s * square,
    "RE(s)": lambda error, square, kappa, tasks: kappa**2 * square <= tasks * error,
}


def _in_order(
    error: float, total: float, inside: float, penalty: float, s: float, kappa: float, tasks: float
) -> list[Any]:
    most = 4 * penalty * s * tasks
    return [
        (penalty * total, 4 * penalty * inside),
        (total, 4 * inside),
        (kappa**2 * inside**2, most * inside),
        (kappa**2 * inside, most),
    ]


@check(
    claim=thm3_1.CLAIM, part="prediction", role="step", requires=LINES, steps=_in_order, effort=0.03
)
@inequality(
    **dict.fromkeys(("error", "total", "inside", "square"), SIZE),
    **dict.fromkeys(("penalty", "s", "kappa", "tasks"), POSITIVE),
)
def from_the_basic_inequality(
    error: float,
    total: float,
    inside: float,
    square: float,
    penalty: float,
    s: float,
    kappa: float,
    tasks: float,
) -> tuple[Any, Any]:
    """The algebra from (3.1) to (3.6) and (3.7). The error has the (2, 1) norms `total` and, on
    the support, `inside`; `square` is its squared length there."""
    most = 16 * penalty * s * tasks
    return [kappa**2 * error, kappa**2 * total], [penalty * most, most]


def _through_the_support(X: Array, truth: Array, estimate: Array, penalty: float) -> list[Any]:
    (total, inside, square), error = _parts(truth, estimate), prediction_error(X, estimate - truth)
    numbers = {"error": error, "total": total, "inside": inside, "square": square, "tasks": len(X)}
    return [
        (0, error),
        (basic_inequality_for_all_arrays, {"other": truth}),
        (penalty * total, 4 * penalty * inside),
        (total, 4 * inside),
        (0, square),
        (inside**2, support(truth).sum() * square),
        (from_the_basic_inequality, numbers),
    ]


theorem = partial(whole, claim=thm3_1.CLAIM, requires=ASSUMPTIONS, steps=_through_the_support)


@theorem(part="prediction")
@inequality(s=POSITIVE, kappa=POSITIVE, **SETTING)
def prediction_for_all_designs(
    X: Array, noise: Array, truth: Array, estimate: Array, penalty: float, s: float, kappa: float
) -> tuple[Any, Any]:
    """(3.6) for any designs that meet RE(s), and any noise in the event."""
    u = penalty * np.sqrt(len(X)) / 2
    bound = thm3_1.CLAIM.bound("prediction", s=s, u=u, kappa=kappa)
    return prediction_error(X, estimate - truth), bound


@theorem(part="mixed norm")
@inequality(s=POSITIVE, kappa=POSITIVE, **SETTING)
def mixed_norm_for_all_designs(
    X: Array, noise: Array, truth: Array, estimate: Array, penalty: float, s: float, kappa: float
) -> tuple[Any, Any]:
    """(3.7) for any designs that meet RE(s), and any noise in the event."""
    u = penalty * np.sqrt(len(X)) / 2
    bound = thm3_1.CLAIM.bound("mixed_norm", s=s, u=u, kappa=kappa)
    return norm(estimate - truth, axis=1).sum() / np.sqrt(len(X)), bound
