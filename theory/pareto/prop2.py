"""Proposition 2: no penalty on the scalarised loss escapes the rate d/n (D.2)."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import sympy

from lemmalab import Claim, big_o, check, identity, inequality, rate, spaces, witness
from theory.arrays import Array
from theory.estimators.stage_two import pareto_points
from theory.pareto import claim_d1, regression
from theory.pareto.minimax import van_trees

sigma, gamma, d, n = sympy.symbols("sigma gamma d n", positive=True)

CLAIM = Claim(
    id="pareto/prop2",
    title="Proposition 2: direct regularisation cannot use sparsity",
    main=True,
    statement=r"""In Example 3, add any penalty $\rho$ to the scalarised empirical loss. Over
1-sparse truths and designs in the class, its minimiser has
$$\sup \mathbb{E}\|\hat\vartheta_\lambda - \vartheta_\lambda\|_2^2 \gtrsim \bound{lower}.$$""",
    bounds={"lower": sigma**2 * d / (n * gamma)},
    lower_bounds=("lower",),
    sharper={"lower": gamma * sigma**2 * d / n},
    assumptions=(
        r"Both weights are positive, and $n \ge d$.",
        r"The designs have $I/\gamma \preceq X_k'X_k/n \preceq \gamma I$.",
        r"$\sigma^2 \le 2 n \gamma^2/(d + 1)$.",
        "The penalty is chosen before the designs and the data.",
    ),
    uses=("pareto/claimD1", "pareto/appendixA#fact 5"),
)

CONSTANT = 1 / 16
# Close enough to the sharper form's limit to come within 1% of it.
FLAT_TILT, WIDE_RADIUS = 1.001, 1e6
printed_rate = partial(CLAIM.as_written, "lower")
sharper_rate = partial(CLAIM.sharper_bound, "lower")


def largest_noise(n: float, d: int, gamma: float) -> float:
    """The largest noise level that the statement admits."""
    return gamma * math.sqrt(2 * n / (d + 1))


def sharper_bound(n: float, d: int, noise: float, gamma: float, weight: float) -> float:
    """The worst-case risk without a penalty. `weight` is the first objective's, here and below."""
    return (weight**2 + (1 - weight) ** 2) * sharper_rate(sigma=noise, gamma=gamma, d=d, n=n)


def noise_shape(weight: float, tilt: float) -> tuple[float, float]:
    """The numbers w1^2 + w2^2 and k in the argument of `van_trees_bound`."""
    squares = weight**2 + (1 - weight) ** 2
    return squares, weight * (1 - weight) * (2 * weight - 1) * (1 - 1 / tilt) / squares


def risk_floor(
    n: float, d: int, noise: float, gamma: float, weight: float, tilt: float, radius: float
) -> float:
    """A mean squared error that every penalty incurs somewhere on the family."""
    squares, stretch = noise_shape(weight, tilt)
    variance, least = noise**2 * squares * gamma / (tilt * n), 1 - abs(stretch)
    information = d / (variance * least) + (d + 1) * (stretch / (radius * least)) ** 2
    return van_trees(d, information, radius)


def noise_covariance(covariances: Array, weights: Array) -> Array:
    """The covariance of the unpenalised estimator, in units of noise^2/n."""
    inverse = np.linalg.inv(np.tensordot(weights, covariances, 1))
    return inverse @ np.tensordot(weights**2, covariances, 1) @ inverse


def design_aware_risk(n: float, d: int, noise: float, gamma: float) -> float:
    """A worst-case risk for the penalty that confines the estimate to possible Pareto points.

    For given designs these fill d^2 planes. In the norm of the averaged covariance, the error is
    at most twice the noise's projection on the span of one plane and the truth. The largest of
    d^2 chi-squares with 3 degrees of freedom has mean at most 4 log(d^2) + 6 log 2.
    """
    return 4 * gamma * noise**2 / n * (4 * math.log(d**2) + 6 * math.log(2))


SIZES = {
    "d": spaces.integer(1, 10_000),
    "gamma": spaces.log_real(1.01, 1000),
    "weight": spaces.real(0.001, 0.999),
    "noise_share": spaces.log_real(1e-4, 1),
}
ROWS = 10_000  # the bounds depend on n and the noise only through noise^2/n


@check(claim=CLAIM, effort=0.2)
@big_o(
    d=spaces.log_integer(1, 10**6),
    n_over_d=spaces.log_real(1, 1e8),
    gamma=spaces.log_real(1.01, 1e4),
    weight=spaces.real(0.001, 0.999),
    noise_share=spaces.log_real(1e-16, 1),
)
def every_penalty(
    d: int, n_over_d: float, gamma: float, weight: float, noise_share: float
) -> tuple[float, float]:
    r"""The printed order against van Trees's bound, which binds every penalty. On the designs used
    here, that bound is within 1% of the worst-case risk without a penalty. The noise is
    `noise_share` times the largest that the statement admits."""
    n = n_over_d * d
    noise = noise_share * largest_noise(n, d, gamma)
    # The largest admitted noise makes the risk grow like gamma^3, so the ball must keep up.
    floor = risk_floor(n, d, noise, gamma, weight, FLAT_TILT, WIDE_RADIUS * gamma**2)
    return CLAIM.bound("lower", sigma=noise, gamma=gamma, d=d, n=n), floor


@check(
    claim=CLAIM,
    role="repair",
    argument=r"""Take Claim D.1's covariances for a target $x$ in the unit ball, with some
    $\tau \in (1, \gamma]$ in place of $\gamma$. Multiply them by $\tau/\gamma$, which keeps them
    in the class, and the truths by $R$. The Pareto point is then $v = Rx$, and the direct estimator
    sees the data only through $y \sim N(v, t(I + kxx^\top))$, where
    $$t = \frac{(\lambda_1^2 + \lambda_2^2)\gamma\sigma^2}{\tau n}, \qquad k = \frac{\lambda_1
    \lambda_2 (\lambda_1 - \lambda_2)(1 - 1/\tau)}{\lambda_1^2 + \lambda_2^2}.$$
    With $m = 1 - |k|$, the Fisher information has trace $J \le d/(tm) + (d + 1)k^2/(Rm)^2$. Van
    Trees's inequality allows for a noise covariance that depends on $v$, and gives a worst-case
    risk of at least $d^2/(J + 2d(d + 4)/R^2)$. Take $\tau = \gamma$ and $R = \sqrt\gamma$.""",
    effort=0.1,
)
@inequality(**SIZES)
def van_trees_bound(d: int, gamma: float, weight: float, noise_share: float) -> tuple[float, float]:
    r"""A sixteenth of the printed rate lies under van Trees's bound, which binds every penalty,
    for all admitted noise levels. The Pareto points fill a ball of radius $\sqrt\gamma$."""
    noise = noise_share * largest_noise(ROWS, d, gamma)
    floor = risk_floor(ROWS, d, noise, gamma, weight, gamma, math.sqrt(gamma))
    return CONSTANT * printed_rate(sigma=noise, gamma=gamma, d=d, n=ROWS), floor


@check(claim=CLAIM, role="repair", effort=0.02)
@inequality(weight=spaces.real(0, 1))
def noise_is_nearly_round(weight: float) -> tuple[Array, Array]:
    r"""On the family behind van Trees's bound, $\lambda_1^2 + \lambda_2^2 \ge 1/2$, and the noise's
    covariance departs from a multiple of the identity by a share $|k| \le 1/5$."""
    squares = weight**2 + (1 - weight) ** 2
    skew = abs(weight * (1 - weight) * (2 * weight - 1))
    return np.array([1, 5 * skew]), np.array([2 * squares, squares])


@check(claim=CLAIM, role="repair", effort=0.02)
@inequality(d=spaces.real(1, math.inf), gamma=spaces.real(1, math.inf), share=spaces.real(0, 1))
def van_trees_arithmetic(d: float, gamma: float, share: float) -> tuple[float, float]:
    r"""With $\lambda_1^2 + \lambda_2^2 \ge 1/2$ and $|k| \le 1/5$, the printed rate is at most 16
    times van Trees's bound. The left side bounds their ratio, when $\sigma^2$ is `share` times the
    largest admitted. Its terms come from the data's mean, their covariance, and the prior."""
    return 5 / (2 * gamma) + share / (8 * d) + 4 * share * (d + 4) / (d + 1), 16


@check(claim=CLAIM, role="control", effort=0.1)
@inequality(**SIZES)
def every_penalty_on_the_unit_ball(
    d: int, gamma: float, weight: float, noise_share: float
) -> tuple[float, float]:
    """If the Pareto points fill only the unit ball, van Trees's bound can fall under a sixteenth
    of the printed rate."""
    noise = noise_share * largest_noise(ROWS, d, gamma)
    floor = risk_floor(ROWS, d, noise, gamma, weight, gamma, 1)
    return CONSTANT * printed_rate(sigma=noise, gamma=gamma, d=d, n=ROWS), floor


@check(
    claim=CLAIM,
    role="sharper",
    finding="loose",
    summary="γ belongs in the numerator: the risk is at least γσ²d/(2n), and no condition on the "
    "noise is needed.",
    repair="Scale the designs down to the edge of the class, and let the truths grow.",
    argument=r"""Multiply Claim D.1's covariances for a class parameter $\tau$ by $\tau/\gamma$, and
    its truths by $R$. As $\tau \to 1$ and $R \to \infty$, van Trees's bound on that family
    (`van-trees-bound`) tends to $(\lambda_1^2 + \lambda_2^2)\gamma\sigma^2 d/n$, at any noise
    level. This needs Example 3's unbounded truths.""",
    effort=0.1,
)
@inequality(**SIZES | {"noise_share": spaces.log_real(1e-4, 3)})
def gamma_in_the_numerator(
    d: int, gamma: float, weight: float, noise_share: float
) -> tuple[Array, Array]:
    r"""Van Trees's bound comes within 1% of $(\lambda_1^2 + \lambda_2^2)\gamma\sigma^2 d/n$,
    and stays under that value, which is the worst-case risk without a penalty."""
    noise = noise_share * largest_noise(ROWS, d, gamma)
    floor = risk_floor(ROWS, d, noise, gamma, weight, FLAT_TILT, WIDE_RADIUS * gamma)
    bound = sharper_bound(ROWS, d, noise, gamma, weight)
    return np.array([0.99 * bound, floor]), np.array([floor, bound])


def _family(
    target: Array, weight: float, gamma: float, share: float
) -> tuple[Array, Array, Array, float]:
    """The scaled covariances, truths, weights and tilt, for a tilt `share` of the way to gamma."""
    weights, tilt = np.array([weight, 1 - weight]), 1 + share * (gamma - 1)
    covariances, betas = claim_d1.construction(target, weights, tilt, int(abs(target).argmax()))
    return covariances * tilt / gamma, betas, weights, tilt


@check(claim=CLAIM, role="repair", effort=0.067)
@identity(
    direction=spaces.sphere(spaces.dimension(1, 4)),
    length=spaces.real(0.1, 1),
    weight=spaces.real(0.05, 0.95),
    gamma=spaces.real(1.1, 10),
    share=spaces.real(0.1, 1),
)
def reduction_to_a_sequence_model(
    direction: Array, length: float, weight: float, gamma: float, share: float
) -> tuple[Array, Array]:
    """The family behind van Trees's bound lies in the class, and has the Pareto point and the
    noise covariance that the bound assumes."""
    target = length * direction
    covariances, betas, weights, tilt = _family(target, weight, gamma, share)
    squares, stretch = noise_shape(weight, tilt)
    assumed = squares * gamma / tilt * (np.eye(len(target)) + stretch * np.outer(target, target))
    in_class = regression.has_spectrum_in(covariances, 1 / gamma, gamma)
    point = pareto_points(covariances, betas, weights[None])
    found = np.vstack([point, noise_covariance(covariances, weights)])
    return np.append(found, in_class), np.append(np.vstack([target, assumed]), 1)


@check(
    claim=CLAIM,
    role="step",
    finding="step",
    expected="doubted",
    summary="The statement admits noise up to σ² = 2nγ²/(d + 1), but its proof covers only "
    "2nγ/(d + 1).",
    repair="Let the Pareto points fill a ball of radius √γ (`van-trees-bound`).",
    argument=r"""The growth is no transient. At the largest admitted noise the printed rate is
    $2\gamma d/(d + 1)$, and on the unit ball the estimate zero errs by at most 1.""",
)
@rate(
    over="gamma",
    grid=[10, 100, 1000, 10_000],
    exponent=0,
    bound="upper",
    repetitions=1,
    quantity="printed rate / achieved risk",
    memory=lambda d: 64 * d**2,
)
def noise_condition(gamma: float, rng: np.random.Generator, *, d: int = 16, n: int = 64) -> float:
    """At the largest admitted noise, the printed rate over the risk of estimating zero, at the
    worst of the proof's instances. The proof's unit ball cannot give the rate if this diverges."""
    covariances, betas, weights, _ = _family(np.eye(d)[0], 0.5, gamma, 1)
    risk = np.sum(pareto_points(covariances, betas, weights[None]) ** 2)
    return printed_rate(sigma=largest_noise(n, d, gamma), gamma=gamma, d=d, n=n) / risk


@check(
    claim=CLAIM,
    role="step",
    finding="step",
    expected="refuted",
    summary="For unequal weights the noise covariance depends on the unknown target, so averaging "
    "over part of the noise does not define an estimator.",
    repair="Use van Trees's inequality, which allows that dependence (`van-trees-bound`).",
)
@witness(weight=Fraction(1, 4), gamma=Fraction(2))
def noise_is_free_of_the_target(weight: Fraction, gamma: Fraction) -> tuple[Fraction, Fraction]:
    r"""The proof needs the same $M = \lambda_1^2\Sigma_1 + \lambda_2^2\Sigma_2$ for all targets.
    But its first entry is larger at $v = e_1/2$ than at $v = e_1$."""
    weights = np.array([weight, 1 - weight])
    first, second = (
        weights**2 @ claim_d1.construction(target, weights, gamma, 0)[0][:, 0, 0]
        for target in np.array([[Fraction(1), Fraction(0)], [Fraction(1, 2), Fraction(0)]])
    )
    return second, first


@check(claim=CLAIM, role="control")
@rate(
    over="d",
    grid=[10**power for power in range(3, 8)],
    exponent=0,
    bound="upper",
    repetitions=1,
    quantity="printed rate / achieved risk",
)
def penalty_that_sees_the_designs(
    d: int, rng: np.random.Generator, *, gamma: float = 2, noise: float = 1
) -> float:
    r"""The paper fixes the penalty before the designs, and has to. One that sees them can forbid
    every vector that no 1-sparse truths make a Pareto point, and so reach the rate $\log(d)/n$.
    This is the printed rate at $n = d$, over a bound on that penalty's worst-case risk."""
    return printed_rate(sigma=noise, gamma=gamma, d=d, n=d) / design_aware_risk(d, d, noise, gamma)
