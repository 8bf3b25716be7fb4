"""Lemma 3.1: the event on which the noise is small, and three inequalities that hold on it."""

import math
from functools import partial
from typing import Any

import sympy

from lemmalab import Claim, Sides, check, inequality, spaces, witness
from theory.arrays import Array
from theory.multitask import model, setting
from theory.multitask.extremes import EXTREME, Extreme, extreme
from theory.multitask.formulas import A, M, T, lamda, phi
from theory.multitask.instances import EFFORT, ON_EVENT, Instance, on_event
from theory.multitask.lemma_a1 import DEGREES, log_tail

P, R, D = sympy.symbols("P R D", positive=True)
_W = A * sympy.log(M) / sympy.sqrt(T)

BASIC = (
    r"Let $\beta_1, \dots, \beta_M \in \mathbb{R}^T$. "
    + setting.ROWS
    + setting.beats(r"\beta")
    + r"""Let $R = \|\sum_{j=1}^M X_j (\beta_j - \beta^*_j)\|_2^2 / (nT)$ and
$D = \sum_{j=1}^M z_j \|\hat\beta_j - \beta_j\|_2$. Then
$$P + \lambda \sum_{j=1}^M \|\hat\beta_j - \beta_j\|_2 \le \bound{oracle}.$$ """
)
SCORES = setting.OPTIMAL + (
    r"Then $$\max_{j \le M} \frac{\|X_j^\top \sum_{k=1}^M X_k \Delta_k\|_2}{nT} \le "
    r"\bound{scores}.$$ "
)
SUPPORT = setting.SELECTED + r"Then $$\sum_{j=1}^M w_j \le \bound{support}.$$ "

CLAIM = Claim(
    id="multitask/lemma3.1",
    title="Lemma 3.1: the basic inequalities",
    statement=setting.NOTATION
    + setting.ON_EVENT
    + r"""That is “the event”. For $u^2 = \sigma^2(1 + A\log M/\sqrt{T})/n$ and $q = \bound{q}$,
its probability is at least $1 - M^{1-q}$. The group lasso's estimate $\hat\beta$ meets what is
supposed below, with $z$ marking the non-zero rows of $\beta$, and $w$ its own."""
    + f"\n\n(3.1) {BASIC}\n\n(3.2) {SCORES}\n\n(3.3) {SUPPORT}"
    + "\n\nThe formulas are reconstructed; $q$ survives in our copy.",
    assumptions=(
        r"$M \ge 2$ and $A > 8$",
        r"independent $N(0, \sigma^2)$ noise",
        r"every $X_t^\top X_t/n$ has unit diagonal, and eigenvalues at most $\phi$",
    ),
    bounds={
        "oracle": R + 4 * lamda * D,
        "scores": 3 * lamda / 2,
        "support": 4 * phi * P / (lamda**2 * T),
        "q": sympy.Min(8 * sympy.log(M), A * sympy.sqrt(T) / 8),
    },
    lower_bounds=("q",),
    sharper={"q": (sympy.log(2) + T * (_W - sympy.log(1 + _W)) / 2) / sympy.log(M)},
    uses=("multitask/kkt#necessary", "multitask/lemmaA1"),
    assumed=("The rows' chances of leaving the event are added up, by a union bound.",),
)
reconstructed = partial(check, claim=CLAIM, role="reconstructed", covers="case")


def dimension_factor(M: float, T: float, A: float) -> float:
    """L = 1 + A log(M)/sqrt(T)."""
    return 1 + A * math.log(M) / math.sqrt(T)


def gaussian_penalty(n: float, M: float, T: float, noise: float, A: float) -> float:
    """The lemma's lambda."""
    return 2 * noise * math.sqrt(dimension_factor(M, T, A) / (n * T))


def confidence_exponent(M: float, T: int, A: float) -> float:
    """q as displayed, for the statements that take it from this one."""
    return float(CLAIM.as_written("q", M=float(M), T=T, A=A))


def failure_bound(M: float, T: int, A: float) -> float:
    """M^(1 - q)."""
    return float(M ** (1 - confidence_exponent(M, T, A)))


def log_row_failure(n: float, T: int, noise: float, penalty: float) -> float:
    """The exact log probability that one row's score under Gaussian noise exceeds penalty/2."""
    return log_tail(T, n * (T * penalty / (2 * noise)) ** 2)


def _bound(name: str, case: Instance | Extreme, T: float, R: float = 0, D: float = 0) -> Any:
    """By default the array beta of (3.1) plays no part."""
    penalty, phi = 2 * case.level / math.sqrt(T), case.setting.phi_max
    return CLAIM.bound(name, lamda=penalty, T=T, phi=phi, P=case.prediction_error, R=R, D=D)


COMPETITORS = ON_EVENT | {"step": spaces.log_real(1e-4, 1), "shift": spaces.vector(4, -3, 3)}


def competitor(case: Instance, step: float, shift: Array) -> Array:
    """An array beta that lies between the estimate and the truth, with four rows shifted."""
    other = case.estimate - step * case.difference
    other[:4] += step * case.level * shift[:, None]
    return other


@reconstructed(part="(3.1)", effort=EFFORT)
@inequality(**COMPETITORS)
def basic_inequality(step: float, shift: Array, **draw: Any) -> Sides:
    r"""(3.1) for any noise in the event. The array $\beta$ lies between the estimate and the
    truth, with four rows shifted. Equality holds at $\beta = \hat\beta$."""
    case = on_event(**draw)
    other = competitor(case, step, shift)
    apart = model.row_norms(case.estimate - other)
    fit = model.prediction_error(case.setting.X, other - case.truth)
    bound = _bound("oracle", case, len(case.noise), R=fit, D=apart[other.any(axis=1)].sum())
    return case.sides(case.prediction_error + case.penalty * apart.sum(), bound)


@reconstructed(part="(3.1)")
@inequality(**EXTREME | {"severity": spaces.choice(200)}, step=spaces.choice(1.0, 0.0, 1e-4))
def basic_inequality_at_extremes(
    design: str, s: float, severity: float, u: float, step: float
) -> Sides:
    r"""(3.1) on designs whose estimate is known exactly, with $s$ up to $10^{24}$ and any scale
    of noise. The array $\beta$ is a step from the estimate towards the truth; a short step under
    opposing noise shows that the 4 cannot be lowered."""
    case = extreme(design, s, severity, u)
    apart = step * case.error(1)
    inside = step * s * case.true_shift * u if step == 1 else apart
    bound = _bound("oracle", case, 1, R=(1 - step) ** 2 * case.prediction_error, D=inside)
    return case.sides(case.prediction_error + 2 * u * apart, bound)


def _fitted_scores(case: Instance, share: float) -> Sides:
    X = case.setting.X
    largest = model.row_norms(model.scores(X, model.predict(X, case.difference))).max()
    return case.sides(largest, share * _bound("scores", case, len(X)))


@reconstructed(part="(3.2)", effort=EFFORT)
@inequality(**ON_EVENT)
def fitted_scores(**draw: Any) -> Sides:
    """(3.2) for any noise in the event. Noise that opposes the signal attains it."""
    return _fitted_scores(on_event(**draw), 1)


@check(claim=CLAIM, role="control", part="(3.2)", effort=EFFORT / 2)
@inequality(**ON_EVENT)
def smaller_fitted_scores(**draw: Any) -> Sides:
    """(3.2) with its right side lowered by half a percent."""
    return _fitted_scores(on_event(**draw), 0.995)


@reconstructed(part="(3.3)", effort=EFFORT)
@inequality(**ON_EVENT)
def support_size(**draw: Any) -> Sides:
    """(3.3) for any noise in the event. Noise that adds to the signal attains it."""
    case = on_event(**draw)
    return case.sides(case.selected, _bound("support", case, len(case.noise)))


@reconstructed(part="(3.3)")
@inequality(**EXTREME | {"severity": spaces.choice(2)}, T=spaces.choice(1, 10**6))
def support_size_at_extremes(design: str, s: float, severity: float, u: float, T: int) -> Sides:
    r"""(3.3) under noise that adds to the signal, on designs whose estimate is known exactly,
    with $s$ and $\phi$ up to $10^{24}$ and up to a million tasks."""
    case = extreme(design, s, severity, u, pull=1)
    return case.sides(case.selected, _bound("support", case, T))


SIZES: dict[str, Any] = {
    "M": spaces.log_real(2, 1e9),
    "T": DEGREES,
    "A": spaces.log_real(8, 1000),
    "n": spaces.log_integer(1, 10**6),
    "noise": spaces.log_real(1e-3, 1e3),
}


def exact_exponent(M: float, T: int, A: float, n: int = 1, noise: float = 1) -> float:
    """The q for which a row leaves the event with probability exactly M^-q."""
    return -log_row_failure(n, T, noise, gaussian_penalty(n, M, T, noise, A)) / math.log(M)


@reconstructed(part="probability", effort=EFFORT)
@inequality(**SIZES)
def event_exponent(M: float, T: int, A: float, n: int, noise: float) -> tuple[float, float]:
    r"""Each row leaves the event with probability at most $M^{-q}$, which gives the lemma for
    every design. The sides are $q$ and the exponent of the exact chi-square tail, for any $M$, $T$,
    $A$, $n$ and $\sigma$."""
    return CLAIM.bound("q", M=M, T=T, A=A), exact_exponent(M, T, A, n, noise)


@check(claim=CLAIM, role="control", part="probability", effort=EFFORT / 2)
@inequality(**SIZES)
def doubled_exponent(M: float, T: int, A: float, n: int, noise: float) -> tuple[float, float]:
    """Each row is claimed to leave the event with probability at most $M^{-2q}$."""
    return 2 * CLAIM.bound("q", M=M, T=T, A=A), exact_exponent(M, T, A, n, noise)


@check(
    claim=CLAIM,
    role="sharper",
    part="probability",
    covers="case",
    effort=EFFORT / 2,
    argument=r"""The proof of Lemma A.1 compares the tail with a normal one at $z$, where
    $z^2 = T(w - \log(1 + w))$, and that is at most $e^{-z^2/2}/2$. Stop there.""",
)
@inequality(M=SIZES["M"], T=DEGREES, A=SIZES["A"])
def sharp_exponent(M: float, T: int, A: float) -> tuple[float, float]:
    r"""Each row leaves the event with probability at most $\exp(-T(w - \log(1 + w))/2)/2$, where
    $w = A\log M/\sqrt{T}$. The sides are the exponents of $1/M$ in this and in the exact tail."""
    return CLAIM.sharper_bound("q", M=M, T=T, A=A), exact_exponent(M, T, A)


@reconstructed(part="probability")
@witness(M=4096, T=16, A=9)
def event_probability(M: int, T: int, A: float) -> tuple[float, float]:
    """The exact probability of leaving the event on an orthogonal design, whose rows are
    independent, against $M^{1-q}$. No simulation could see values this small."""
    row = M ** -exact_exponent(M, T, A, n=M)
    return -math.expm1(M * math.log1p(-row)), M ** (1 - CLAIM.bound("q", M=M, T=T, A=A))
