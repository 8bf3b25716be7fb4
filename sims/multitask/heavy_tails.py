"""Theorems 5.1 and 5.2 under Student's t noise, beside Gaussian noise.

Markov's inequality is too loose under this noise to show any but a gross error, so `theory` also
tests the theorems exactly under rare jumps.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemmalab import Plot, Series, check, expectation, experiment, probability, rate, spaces
from sims.multitask.sampling import (
    calibrated_penalty,
    design_bytes,
    mirrored_error,
    random_signs,
    sign_problem,
    unit_noise,
)
from theory.arrays import Array
from theory.multitask import designs, model, thm3_1, thm5_2
from theory.multitask.instances import Instance, named_setting
from theory.multitask.lemma3_1 import failure_bound, gaussian_penalty
from theory.multitask.selection import thresholded_support
from theory.multitask.thm4_1 import threshold, with_rows_above
from theory.multitask.thm5_1 import (
    CLAIM,
    allowed_failure,
    control,
    derived,
    heavy_failure_bound,
    heavy_penalty,
)

Generator = np.random.Generator

# A simplex design of signs, so c' = 1, and a delta large enough for the theorems to say something.
SAMPLES, COLUMNS, TASKS, DELTA, DEGREES = 15, 16, 16, 4, 2.5
GAUSSIAN_PENALTY = gaussian_penalty(SAMPLES, COLUMNS, TASKS, 1, 9)
HEAVY_PENALTY = heavy_penalty(SAMPLES, COLUMNS, TASKS, 1, DELTA)
HEAVY_BOUND = heavy_failure_bound(COLUMNS, 1, DELTA)
LAWS = {"Gaussian": math.inf, "Student, 4 d.f.": 4, "Student, 2.5 d.f.": DEGREES}
PENALTIES = np.geomspace(0.1, 2, 40)
ORDER = "order in n"
CHART = "Student's t noise: prediction error against n"


# The bounds themselves need more columns than (3.8) allows rows, and a signal so strong that a zero
# estimate would break them.
WIDE_COLUMNS, WIDE_TASKS, WIDE_DELTA, SIGNAL = 128, 4, 2.5, 1000
WIDE_BOUND = heavy_failure_bound(WIDE_COLUMNS, 1, WIDE_DELTA)


def wide_instance(signal: float, rng: Generator) -> Instance:
    """One row of +-signal on a simplex design, with Student's noise and the Section 5 penalty."""
    setting = named_setting("simplex 127x128", WIDE_TASKS, 1)
    T, n, M = setting.X.shape
    truth = np.zeros((M, T))
    truth[0] = signal * random_signs((T,), rng)
    penalty = heavy_penalty(n, M, T, 1, WIDE_DELTA)
    return Instance(setting, truth, unit_noise((T, n), DEGREES, rng), penalty)


def _breaks_a_bound(divisor: float, rng: Generator) -> bool:
    case = wide_instance(SIGNAL, rng)
    sides = [thm3_1.sides(name, case) for name in thm3_1.CLAIM.bounds]
    return any(case.breaks(side.lhs, side.rhs / divisor) for side in sides)


@derived()
@probability(at_most=WIDE_BOUND)
def four_bounds(rng: Generator) -> bool:
    r"""Our own derivation, not the printed theorem: how often any of the four bounds fails, under
    Student's $t$ noise with 2.5 degrees of freedom. The design is $M = 128$ columns of correlation
    $-1/127$, with $T = 4$, $s = 1$ and $\delta = 2.5$. Bounds and probability are both loose for
    this law, so only a gross error would show."""
    return _breaks_a_bound(1, rng)


@control()
@probability(at_most=WIDE_BOUND, trials=32)
def smaller_bounds(rng: Generator) -> bool:
    """The four bounds, each divided by 20, are claimed to hold with the stated probability under
    Student's $t$ noise."""
    return _breaks_a_bound(20, rng)


def _selection_fails(multiple: float, rng: Generator) -> bool:
    case = wide_instance(1e-6, rng)
    tau = threshold(case)
    case = with_rows_above(case, multiple * tau)
    wrong = (thresholded_support(case.estimate, tau) != case.truth.any(axis=1)).any()
    return bool(case.breaks(case.error(math.inf), tau) or wrong)


@check(claim=thm5_2.CLAIM, role="repair")
@probability(at_most=WIDE_BOUND)
def selection(rng: Generator) -> bool:
    r"""How often the sup-norm bound or the selected support fails, with a row just above $2\tau$
    and Student's $t$ noise with 2.5 degrees of freedom. The probability is that with $\log M$; it
    is loose for this law, so this tests the threshold, which is our own derivation, more than the
    probability."""
    return _selection_fails(2, rng)


@check(claim=thm5_2.CLAIM, role="control")
@probability(at_most=WIDE_BOUND, trials=32)
def weaker_signal(rng: Generator) -> bool:
    r"""Under Student's $t$ noise, a row just above $1.5\tau$ is claimed to be selected with the
    probability of Theorem 5.1."""
    return _selection_fails(1.5, rng)


def largest_scores(design: Array, T: int, degrees: float, rng: Generator, size: int) -> Array:
    """`size` draws of max_j |G(W)^j|, for T tasks that share one design (n, M)."""
    n = len(design)
    scores = (unit_noise((size * T, n), degrees, rng) @ design).reshape(size, T, -1) / (n * T)
    return np.sqrt((scores**2).sum(axis=1).max(axis=1))


def _needed_penalties(degrees: float, rng: Generator, size: int) -> Array:
    """The least penalty at which each draw lies in the event."""
    return 2 * largest_scores(designs.simplex_design(SAMPLES), TASKS, degrees, rng, size)


HEAVY_LAWS: dict[str, Any] = {
    "n": spaces.choice(3, 7, 15),
    "T": spaces.log_integer(1, 16),
    "degrees": spaces.real(2.1, 6),
    "noise": spaces.log_real(0.01, 100),
}


def _leaves_the_event(
    n: int, T: int, degrees: float, noise: float, penalty: float, rng: Generator, size: int
) -> NDArray[np.bool_]:
    return noise * largest_scores(designs.simplex_design(n), T, degrees, rng, size) > penalty / 2


@derived(effort=0.05)
@expectation(**HEAVY_LAWS, delta=spaces.real(0.1, 8))
def heavy_tailed_event(
    n: int, T: int, degrees: float, noise: float, delta: float, rng: Generator, size: int
) -> tuple[NDArray[np.bool_], float]:
    r"""Our own derivation, not the printed theorem: how often Student's $t$ noise leaves the
    event, on $M = n + 1$ columns of signs, for any $T$, $\sigma$, $\delta$ and degrees of freedom.
    This law is far from the worst, which `event-probability` tries."""
    penalty = heavy_penalty(n, n + 1, T, noise, delta)
    left = _leaves_the_event(n, T, degrees, noise, penalty, rng, size)
    return left, allowed_failure(n + 1, 1, delta)


@control(effort=0.05)
@expectation(**HEAVY_LAWS)
def gaussian_guarantee(
    n: int, T: int, degrees: float, noise: float, rng: Generator, size: int
) -> tuple[NDArray[np.bool_], float]:
    """The penalty and probability of Lemma 3.1, which assume Gaussian noise, are claimed for
    Student's $t$ noise of the same variance."""
    penalty = gaussian_penalty(n, n + 1, T, noise, 9)
    left = _leaves_the_event(n, T, degrees, noise, penalty, rng, size)
    return left, failure_bound(n + 1, T, 9)


def _figures(replicates: dict[str, Array]) -> list[Plot]:
    shares = {law: replicates[law].mean(axis=0) for law in LAWS}
    series = [Series(law, PENALTIES[p > 0], p[p > 0]) for law, p in shares.items()]
    floor = min(p[p > 0].min() for p in shares.values())
    marks = {
        "twice calibrated": 2 * calibrated_penalty(SAMPLES, COLUMNS, TASKS, 1),
        "penalty of Lemma 3.1": GAUSSIAN_PENALTY,
        "our penalty for Section 5": HEAVY_PENALTY,
    }
    series += [Series(name, [x, x], [floor, 1], "dashed") for name, x in marks.items()]
    caption = rf"""Noise of variance 1 on a simplex design, $n = {SAMPLES}$, $M = T = {TASKS}$.
    At its penalty Lemma 3.1 allows Gaussian noise {failure_bound(COLUMNS, TASKS, 9):.1g}, and
    Section 5 ($\delta = {DELTA}$) allows any law {HEAVY_BOUND:.2g} at the penalty that we derived.
    A curve ends where no draw was left."""
    title, y_label = "Gaussian against heavy-tailed noise", "share of draws outside the event"
    return [Plot(title, "penalty λ", y_label, series, caption, log_x=True, log_y=True)]


@derived()
@experiment(positive=["heavy - Gaussian"], repetitions=32, figures=_figures)
def heavy_against_gaussian(rng: Generator) -> dict[str, float | Array]:
    """At the penalty of Lemma 3.1, Student's $t$ noise leaves the event more often than Gaussian
    noise of the same variance. One repetition has 300 draws of each law."""
    needed = {law: _needed_penalties(degrees, rng, 300) for law, degrees in LAWS.items()}
    outside = {law: float(np.mean(draws > GAUSSIAN_PENALTY)) for law, draws in needed.items()}
    curves = {law: (draws[:, None] > PENALTIES).mean(axis=0) for law, draws in needed.items()}
    return {"heavy - Gaussian": outside["Student, 2.5 d.f."] - outside["Gaussian"], **curves}


@check(claim=CLAIM, role="sharper")
@experiment(positive=["few tasks - many"], reported=["few tasks", "many tasks"], repetitions=64)
def dimension_still_fades(rng: Generator) -> dict[str, float | Array]:
    r"""The paper closes by saying that $M$ cannot be made negligible under finite variance. That
    is so of its bound, but not of this law: under Student's $t$ noise with 3 degrees of freedom,
    the largest score among 128 columns, over that among 4, falls towards 1 from $T = 4$ to 1,024.
    """
    design, ratios = designs.kerdock_design(16, 128), []
    for T in (4, 1024):
        lengths = model.row_norms(design.T @ unit_noise((16, T), 3, rng))
        ratios.append(float(lengths.max() / lengths[:4].max()))
    return {
        "few tasks - many": ratios[0] - ratios[1],
        "few tasks": ratios[0],
        "many tasks": ratios[1],
    }


def _error(n: int, M: int, T: int, s: int, degrees: float, penalty: float, rng: Generator) -> float:
    X, truth = sign_problem(n, M, T, s, 100.0, rng)
    return mirrored_error(X, truth, unit_noise((T, n), degrees, rng), penalty)


@check(claim=CLAIM, role="reconstructed", part=ORDER)
@rate(
    over="n",
    grid=[64, 128, 256, 512, 1024],
    exponent=-1,
    repetitions=8,
    quantity="prediction error",
    chart=CHART,
    memory=design_bytes,
)
def rate_in_n(
    n: int,
    rng: Generator,
    *,
    M: int = 128,
    T: int = 8,
    s: int = 2,
    degrees: float = 3.0,
    delta: float = 2.5,
) -> float:
    r"""Under Student's $t$ noise the prediction error still falls as $1/n$. That order does not
    depend on the constants that we derived, only on a penalty proportional to $1/\sqrt{n}$."""
    return _error(n, M, T, s, degrees, heavy_penalty(n, M, T, 1, delta), rng)


@check(claim=CLAIM, role="sharper", part=ORDER)
@rate(
    over="n",
    grid=[64, 128, 256, 512, 1024],
    exponent=-1,
    repetitions=8,
    quantity="error, calibrated penalty",
    chart=CHART,
    memory=design_bytes,
)
def calibrated_rate_in_n(
    n: int, rng: Generator, *, M: int = 128, T: int = 8, s: int = 2, degrees: float = 6.0
) -> float:
    """Under Student's $t$ noise the prediction error also falls as $1/n$ at a smaller penalty: the
    one that Gaussian noise exceeds with probability 0.05. The law has 6 degrees of freedom, for
    the error to have a finite variance."""
    return _error(n, M, T, s, degrees, calibrated_penalty(n, M, T, 1), rng)
