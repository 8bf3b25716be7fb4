"""Theorem 5.1: the oracle inequalities when the noise has only a finite variance.

Our copy keeps the theorem's probability but not its penalty or constants. We derived those so that
the probability comes out as stated, so a check of it has the role of a step and sets no status.
`thm5_readings` checks the theorem itself, and `thm5_many_tasks` the sentence after it.
"""

import math
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
import sympy

from lemmalab import Claim, Sides, check, identity, inequality, spaces
from theory.arrays import Array
from theory.multitask import lemma_a2
from theory.multitask.formulas import ALGEBRA, c
from theory.multitask.lemma3_1 import log_row_failure
from theory.multitask.model import row_norms

ell = sympy.Symbol("ell", positive=True)
K = lemma_a2.CLAIM.bounds["constant"]

CLAIM = Claim(
    id="multitask/thm5.1",
    title="Theorem 5.1: the error bounds under noise of finite variance",
    statement=r"""Let $\ell = (\log M)^{1+\delta}$, $u = \sigma\sqrt{\ell/n}$ and
$\lambda = 2u/\sqrt{T}$. Then the event of Lemma 3.1, and so the four bounds of Theorem 3.1 with
this $u$, fail with probability at most
$$\bound{failure}.$$
The probability survives in our copy. We derived the penalty and the constants so that it comes out
as stated, so checks at that penalty alone test our derivation. We recall the printed penalty as
half of ours, which Markov's inequality does not cover. The status rests on checks of both.""",
    assumptions=(
        r"$M \ge 3$ and $\delta > 0$",
        r"independent centred noise entries of variance at most $\sigma^2$",
        r"the mean over all $nT$ observations of their largest squared covariate is at most $c$ "
        r"(the paper's $c'$)",
        r"unit Gram diagonal and RE($s$), with RE($2s$) for the Euclidean bound",
    ),
    main=True,
    bounds={"failure": K * c / ell},
    sharper={"failure": lemma_a2.CLAIM.sharper["constant"] * c / ell},
    uses=(
        "multitask/lemma3.1#(3.1)",
        "multitask/lemma3.1#(3.3)",
        "multitask/thm3.1",
        "multitask/lemmaA2",
    ),
    unchecked=(
        "The printed penalty and constants, which our copy lacks. We try every penalty from the "
        "one that we recall to the one that we derived.",
    ),
)
AS_PRINTED = "constants and probability"
derived = partial(check, claim=CLAIM, role="step", part=AS_PRINTED, covers="case")
control = partial(check, claim=CLAIM, role="control", part=AS_PRINTED)


def log_factor(size: float, delta: float) -> float:
    """(log size)^(1 + delta)."""
    return float(math.log(size) ** (1 + delta))


def _squared_penalty(n: float, T: float, ell: float) -> float:
    return 4 * ell / (n * T)


def heavy_penalty(n: float, M: float, T: int, noise: float, delta: float) -> float:
    """The penalty at which Markov's inequality gives the stated probability."""
    return noise * math.sqrt(_squared_penalty(n, T, log_factor(M, delta)))


def heavy_failure_bound(M: float, design_constant: float, delta: float) -> float:
    """The probability as displayed, for the statements that take it from this one."""
    values = {"M": float(M), "c": design_constant, "ell": log_factor(M, delta)}
    return float(CLAIM.as_written("failure", **values))


def allowed_failure(M: float, design_constant: float, delta: float) -> float:
    """The probability, or the formula that stands in for it."""
    return float(CLAIM.bound("failure", M=M, c=design_constant, ell=log_factor(M, delta)))


def design_constant(X: Array) -> float:
    """c', the least constant of Assumption 5.1."""
    return float((X**2).max(axis=2).mean())


def largest_score_law(X: Array, chance: float) -> tuple[Array, Array]:
    """Every value of max_j |G(W)^j| with its probability, under jump noise of variance 1.

    Each entry of W is +-1/sqrt(chance) with total probability `chance`, and otherwise 0.
    """
    T, n, _ = X.shape
    signs = _outcomes(T * n)
    weights = np.where(signs == 0, 1 - chance, chance / 2).prod(axis=1)
    scores = np.einsum("oti,tij->ojt", signs.reshape(-1, T, n), X) / (n * T * math.sqrt(chance))
    return row_norms(scores).max(axis=1), weights


@cache
def _outcomes(count: int) -> Array:
    return np.array(list(product([-1.0, 0.0, 1.0], repeat=count)))


SMALL_DESIGNS: dict[str, Any] = {
    "X": spaces.stack(spaces.dimension(1, 2), spaces.matrix(2, spaces.dimension(3, 4), -1, 1)),
    "chance": spaces.log_real(1e-4, 1),
}
EFFORT = 0.033


def _second_moment(X: Array, chance: float, constant: float) -> Sides:
    values, weights = largest_score_law(X, chance)
    bound = constant * design_constant(X) / X[:, :, 0].size
    return Sides(weights @ values**2, bound, trivial=not X.any())


@derived(effort=EFFORT)
@inequality(**SMALL_DESIGNS)
def second_moment(X: Array, chance: float) -> Sides:
    r"""The use of Lemma A.2 as we reconstruct it: the largest row of $(X_t^\top W_t)_j/(nT)$ has a
    mean squared length of at most $(2e\log M - e)c'\sigma^2/(nT)$. Every outcome of a noise that
    is zero except for rare jumps is enumerated."""
    return _second_moment(X, chance, lemma_a2.CLAIM.as_written("constant", M=X.shape[2]))


@control(effort=EFFORT)
@inequality(**SMALL_DESIGNS)
def no_price_for_maximum(X: Array, chance: float) -> Sides:
    r"""The largest row of $(X_t^\top W_t)_j/(nT)$ is claimed to have a mean squared length of at
    most $c'\sigma^2/(nT)$, without the factor $2e\log M - e$."""
    return _second_moment(X, chance, 1)


_POSITIVE = spaces.real(1, math.inf)


@derived(effort=ALGEBRA, covers=None)
@identity(n=_POSITIVE, T=_POSITIVE, c=_POSITIVE, ell=_POSITIVE, M=spaces.real(3, math.inf))
def markov_algebra(n: float, T: float, c: float, ell: float, M: float) -> tuple[float, float]:
    r"""How we derived the penalty. Markov's inequality divides the second moment
    $Kc'\sigma^2/(nT)$ by $\lambda^2/4$, and for $\lambda^2 = 4\sigma^2\ell/(nT)$ that is the
    stated $Kc'/\ell$. Here $K$ is the constant of Lemma A.2 and $\ell = (\log M)^{1+\delta}$."""
    moment = lemma_a2.CLAIM.as_written("constant", M=M) * c / (n * T)
    stated = CLAIM.as_written("failure", M=M, c=c, ell=ell)
    return moment / (_squared_penalty(n, T, ell) / 4), stated


JUMPS: dict[str, Any] = {
    "X": SMALL_DESIGNS["X"],
    "delta": spaces.real(5, 40),
    # In units of the least jump that is enough on its own; the worst case lies just above 1.
    "height": spaces.choice(0.51, 0.71, 1.001, 1.5),
}


def _leaving_the_event(X: Array, delta: float, height: float, *, share: float) -> Sides:
    X = np.where(X < 0, -1.0, 1.0)
    T, n, M = X.shape
    radius = share * heavy_penalty(n, M, T, 1, delta) / 2
    values, weights = largest_score_law(X, min((height * radius * n * T) ** -2, 1))
    failure, bound = weights @ (values > radius), allowed_failure(M, design_constant(X), delta)
    return Sides(failure, bound, trivial=bound >= 1)


@derived()
@inequality(
    law=spaces.choice("Gaussian", "jumps"),
    M=spaces.choice(4, 64, 4096, 2.0**100),
    delta=spaces.choice(0.01, 1.0, 5.0, 40.0),
)
def event_probability_at_extremes(law: str, M: float, delta: float) -> Sides:
    r"""Our own derivation, not the printed theorem: the exact probability of leaving the event,
    for one task and $n = M$ up to $2^{100}$. Gaussian noise on orthogonal columns of signs needs
    the $\log M$. On $\sqrt{n}$ times the identity, rare jumps need the $c' = M$."""
    penalty = heavy_penalty(M, M, 1, 1, delta)
    if law == "Gaussian":
        row, constant = math.exp(log_row_failure(M, 1, 1, penalty)), 1.0
    else:  # a jump is just high enough, and as frequent as a variance of 1 allows
        row, constant = (1.001 * math.sqrt(M) * penalty / 2) ** -2, M
    bound = allowed_failure(M, constant, delta)
    return Sides(-math.expm1(M * math.log1p(-row)), bound, trivial=bound >= 1)


@derived(effort=EFFORT)
@inequality(**JUMPS)
def event_probability(X: Array, delta: float, height: float) -> Sides:
    """Our own derivation, not the printed theorem: the exact probability of leaving the event on
    designs of signs, under jumps of about the height at which one is enough. Such noise is the
    worst case for Markov's inequality."""
    return _leaving_the_event(X, delta, height, share=1)


@control(effort=EFFORT)
@inequality(**JUMPS)
def half_the_radius(X: Array, delta: float, height: float) -> Sides:
    r"""The stated probability is claimed for the event that every score is at most $\lambda/4$,
    under noise that is zero except for rare jumps."""
    return _leaving_the_event(X, delta, height, share=0.5)
