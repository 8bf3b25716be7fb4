"""The lasso on Example 2's covariates, drawn without ever forming the design.

Multiplying each row by its group's sign leaves the lasso unchanged and makes the design
Z + 1 group_mean', with Z standard normal. Its columns are written in an orthonormal basis that is
built as the solver goes: the constant vector first, then one vector for each column that the solver
needs in full. That column has a chi-distributed coordinate on the new vector, and the columns not
yet needed have independent normal ones. This is Bartlett's decomposition in an order chosen from
what has been seen so far, so the law is exact. Time and memory are d times the number of columns
needed, whatever n is.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sims.samplers import require_count, require_noise
from theory.arrays import Array
from theory.estimators import lasso_gram


@dataclass(frozen=True)
class Estimates:
    """Stage 1 of Example 2: the lasso, and the mean of A X over all n + N rows."""

    beta: Array
    group_mean: Array


def sample_estimates(
    beta: Array,
    group_mean: Array,
    noise: float,
    n: int,
    N: int,
    penalty: float,
    rng: np.random.Generator,
) -> Estimates:
    """Draw stage 1 for n labelled and N unlabelled rows. A zero `group_mean` gives N(0, I) rows."""
    require_count("n", n)
    require_count("N", N, 0)
    require_noise(noise)
    if not penalty > 0:
        raise ValueError(f"penalty (and the noise that scales it) must be positive, got {penalty}")
    d = len(beta)
    # The noise is one more column, the last.
    coordinates = rng.standard_normal((1, d + 1))
    coordinates[0, :d] += np.sqrt(float(n)) * group_mean
    needed = np.zeros(d + 1, dtype=bool)
    wanted = np.append(np.flatnonzero(beta), d)
    coef = np.zeros(d)
    while len(wanted):
        coordinates = np.vstack([coordinates, _new_rows(wanted, needed, n - len(coordinates), rng)])
        needed[wanted] = True
        design, working = coordinates[:, :d], np.flatnonzero(needed[:d])
        responses = coordinates @ np.append(beta, noise)
        if len(working):
            part = design[:, working]
            fit = lasso_gram(part.T @ part / n, responses @ part / n, penalty, check_gram=False)
            coef[working] = fit.solution()
        excess = np.abs((responses - design @ coef) @ design) / n - penalty / 2
        violators = np.flatnonzero((excess > 0) & ~needed[:d])
        wanted = violators[np.argsort(-excess[violators])[: len(working) + 1]]
    labelled_sum = np.sqrt(float(n)) * coordinates[0, :d]
    unlabelled_sum = float(N) * group_mean + np.sqrt(float(N)) * rng.standard_normal(d)
    return Estimates(coef, (labelled_sum + unlabelled_sum) / float(n + N))


def memory(d: int, s: int) -> int:
    """Bytes for one draw whose penalty keeps the estimate about as sparse as the truth."""
    return 32 * d * (2 * s + 16)


def _new_rows(
    wanted: NDArray[np.intp], needed: NDArray[np.bool_], room: int, rng: np.random.Generator
) -> Array:
    """Coordinates on the basis vectors that the `wanted` columns add, while R^n has `room`."""
    added = wanted[: int(room)]
    rows = rng.standard_normal((len(added), len(needed)))
    rows[:, needed] = 0
    lengths = np.sqrt(rng.chisquare(float(room) - np.arange(len(added))))
    rows[:, added] = np.triu(rows[:, added], 1) + np.diag(lengths)
    return rows
