"""Problems whose noise lies inside the event of Lemma 3.1, for the search to range over.

The estimate depends on the noise only through its scores G(W). So the search sets the scores of
the first columns directly, anywhere in the event and its boundary, and the noise is made to fit.
Every bound is then tested with u = penalty sqrt(T)/2, which covers the penalties of both
Section 3 and Section 5.

An instance counts for nothing if its estimate is zero, or if the solver's error passes 1% of the
bound.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy.linalg import toeplitz

from lemmalab import Sides, spaces
from theory.arrays import Array
from theory.estimators import group_lasso
from theory.multitask import designs, eigenvalue, model
from theory.multitask.selection import plain_lasso

STEERED = 6  # columns whose scores the search sets
EFFORT = 0.053  # every evaluation solves a group lasso
INEXACT = 0.01  # an estimate whose error could explain this share of a bound is no evidence

# Each design, with the largest s that it is used for.
DESIGNS: dict[str, tuple[Callable[[], Array], int]] = {
    "orthogonal 8x6": (lambda: designs.orthogonal_design(8, 6), 3),
    "orthogonal 16x16": (lambda: designs.orthogonal_design(16, 16), 3),
    "simplex 15x16": (lambda: designs.simplex_design(15), 2),
    "simplex 31x32": (lambda: designs.simplex_design(31), 3),
    "simplex 127x128": (lambda: designs.simplex_design(127), 1),
    "Kerdock 64x128": (lambda: designs.kerdock_design(64, 128), 1),
    "correlated 6x6": (lambda: designs.design_with_gram(toeplitz(0.6 ** np.arange(6))), 3),
}

_TASKS = spaces.dimension(1, 4)
ON_EVENT: dict[str, Any] = {
    "design": spaces.choice(*DESIGNS),
    "s": spaces.integer(1, 3),
    "penalty": spaces.log_real(0.01, 10),
    "size": spaces.log_real(3, 1000),
    "rows": spaces.matrix(3, _TASKS, -1, 1),
    "push": spaces.matrix(STEERED, _TASKS, -1, 1),
    # The bounds are tight at either extreme; at 0, `push` alone ranges over the event.
    "opposition": spaces.choice(100.0, 0.0, -100.0),
    "background": spaces.real(0, 1),
}
# Section 4 needs the coherence condition, which the last design does not meet.
INCOHERENT_DESIGNS = list(DESIGNS)[:-1]
INCOHERENT = ON_EVENT | {"design": spaces.choice(*INCOHERENT_DESIGNS)}


@dataclass(frozen=True, eq=False)
class Constants:
    """What the theorems need to know of a design. The kappas are certified lower bounds."""

    s: int
    kappa: float
    kappa_2s: float
    phi_max: float
    coherence: float

    @property
    def alpha(self) -> float:
        """The largest, up to 1e9, for which Assumption 4.1 holds; at most 1 if it does not."""
        limit = eigenvalue.largest_coherence(self.s, 1)
        return limit / max(self.coherence, 1e-9 * limit)


@dataclass(frozen=True, eq=False)
class Setting(Constants):
    """A design (T, n, M) with its constants."""

    X: Array


def certify(X: Array, s: int) -> Setting:
    """Compute the constants of Assumptions 3.1 and 4.1 for a design with unit Gram diagonal."""
    gram = model.grams(X)
    if not np.allclose(np.diagonal(gram, axis1=1, axis2=2), 1, rtol=1e-12, atol=0):
        raise ValueError("X must have columns of squared length n")
    return Setting(
        s,
        kappa=eigenvalue.certified_lower_bound(gram, s) ** 0.5,
        kappa_2s=eigenvalue.certified_lower_bound(gram, 2 * s) ** 0.5,
        phi_max=eigenvalue.largest_eigenvalue(gram),
        coherence=eigenvalue.coherence(gram),
        X=X,
    )


@cache
def named_setting(design: str, T: int, s: int) -> Setting:
    """One of `DESIGNS`, shuffled for T tasks in a fixed way, with s capped to what it admits."""
    build, largest_s = DESIGNS[design]
    return certify(designs.for_tasks(build(), T, np.random.default_rng(T)), min(s, largest_s))


@dataclass(frozen=True, eq=False)
class Instance:
    """One problem, solved on first use: by the group lasso, or if not `grouped` the plain one."""

    setting: Setting
    truth: Array
    noise: Array
    penalty: float
    grouped: bool = True

    @property
    def level(self) -> float:
        """u = penalty sqrt(T)/2."""
        return model.noise_level(self.penalty, len(self.noise))

    @cached_property
    def y(self) -> Array:
        """The responses (T, n)."""
        return model.predict(self.setting.X, self.truth) + self.noise

    @cached_property
    def estimate(self) -> Array:
        """The solution (M, T)."""
        solver = group_lasso if self.grouped else plain_lasso
        return solver(self.setting.X, self.y, self.penalty).solution()

    @property
    def difference(self) -> Array:
        """The estimate less the truth."""
        return self.estimate - self.truth

    @property
    def prediction_error(self) -> float:
        """P(estimate - truth)."""
        return model.prediction_error(self.setting.X, self.difference)

    @property
    def selected(self) -> int:
        """The number of non-zero rows of the estimate."""
        return model.support_size(self.estimate)

    def error(self, p: float) -> float:
        """The (2, p) norm of estimate - truth, over sqrt(T)."""
        return model.mixed_error(self.difference, p)

    @cached_property
    def inexactness(self) -> float:
        """The share of a bound that the solver's error could account for.

        The computed estimate is exact for scores that are off by its optimality residual. That
        widens the event by residual/penalty, and moves no bound by 100 times as much, relatively.
        """
        X = self.setting.X
        score = model.scores(X, self.y - model.predict(X, self.estimate))
        residual = model.optimality_residual(
            _groups(score, self.grouped), _groups(self.estimate, self.grouped), self.penalty
        )
        return 100 * residual / self.penalty

    def sides(self, lhs: Any, rhs: Any) -> Sides:
        """Wrap a comparison with the solver's error. A zero or inexact estimate is trivial."""
        trivial = self.inexactness > INEXACT or not self.estimate.any()
        return Sides(lhs, rhs, error=self.inexactness * abs(rhs), trivial=trivial)

    def breaks(self, lhs: float, rhs: float) -> bool:
        """Whether lhs exceeds rhs. A trial cannot be left out, so an inexact one is an error."""
        if self.inexactness > INEXACT:
            raise ArithmeticError(f"the solver's error is {self.inexactness:.0%} of the bound")
        return bool(lhs > rhs * (1 + self.inexactness))


def on_event(
    design: str,
    s: int,
    penalty: float,
    size: float,
    rows: Array,
    push: Array,
    opposition: float,
    background: float,
    *,
    grouped: bool = True,
) -> Instance:
    """Build the instance that a draw from `ON_EVENT` describes.

    The truth is the first s of `rows`, times `size` in units of u. The steered scores are `push`,
    moved by `opposition` against the truth (with it, if negative) and clipped to the event. A
    share `background` of the event's radius goes to Gaussian noise on the other columns.
    """
    T = rows.shape[1]
    setting = named_setting(design, T, s)
    truth = np.zeros((setting.X.shape[2], T))
    truth[: setting.s] = size * model.noise_level(penalty, T) * rows[: setting.s]
    wanted = push - opposition * _shorten(truth[:STEERED], grouped, 1e-100)
    steering, rest = _noise_basis(design, T)
    noise = model.predict(steering, _shorten(wanted, grouped, 1)) + background * rest
    reach = model.row_norms(_groups(model.scores(setting.X, noise), grouped)).max()
    return Instance(setting, truth, noise * (penalty / 2 / max(reach, 1)), penalty, grouped)


def _groups(array: Array, grouped: bool) -> Array:
    """Lay out `array` with one penalised group a row."""
    return array if grouped else array.reshape(-1, 1)


def _shorten(array: Array, grouped: bool, floor: float) -> Array:
    """Divide each group by its norm, or by `floor` if that is larger."""
    groups = _groups(array, grouped)
    return (groups / np.maximum(model.row_norms(groups), floor)[:, None]).reshape(array.shape)


@cache
def _noise_basis(design: str, T: int) -> tuple[Array, Array]:
    """The map from steered scores to noise, and a noise that leaves those scores at zero."""
    X = named_setting(design, T, 1).X
    steering = X.shape[1] * T * np.linalg.pinv(X[:, :, :STEERED]).mT
    rest = np.random.default_rng(T).standard_normal(X.shape[:2])
    rest -= model.predict(steering, model.scores(X, rest)[:STEERED])
    if X.shape[2] == STEERED:
        return steering, np.zeros_like(rest)
    return steering, rest / model.row_norms(model.scores(X, rest)).max()
