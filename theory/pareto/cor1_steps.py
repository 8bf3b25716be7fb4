"""Faulty steps in Corollary 1's proof (D.7). The one that needs data is in `sims.pareto.cor1`."""

import math

import numpy as np
from flint import arb
from scipy import special

from lemmalab import big_o, check, precision, probability, rate, spaces, witness
from theory.pareto import thm2
from theory.pareto.cor1 import CLAIM, LOWER, UPPER


@check(
    claim=CLAIM,
    part=UPPER,
    role="step",
    finding="typo",
    expected="refuted",
    summary="D.7 divides the largest column norm by the square root of n twice, which makes the "
    "noise event nearly impossible.",
    repair="Divide once, as the choice of 136 = 8 · 17 does (`column-norm-scaled-once`).",
)
@probability(at_most=1 / (8 * 10**3))
def column_norm_scaled_twice() -> arb:
    r"""The chance that $2\|X'\xi\|_\infty/n$ exceeds $8\sigma(\kappa/\sqrt n)\sqrt{\log(d)/n}$,
    for orthogonal columns with $\kappa = 1$, $d = 10$ and $n = 100$. D.7 allows $1/(8d^3)$."""
    with precision():
        return noise_event_fails(4 * (arb(10).log() / 100).sqrt(), 10)


@check(claim=CLAIM, part=UPPER, role="repair")
@probability(at_most=1 / (8 * 10**3))
def column_norm_scaled_once() -> arb:
    r"""The chance that $2\|X'\xi\|_\infty/n$ exceeds $8\sigma\kappa\sqrt{\log(d)/n}$, for
    orthogonal columns with $\kappa = 1$ and $d = 10$, is under D.7's $1/(8d^3)$."""
    with precision():
        return noise_event_fails(4 * arb(10).log().sqrt(), 10)


def noise_event_fails(threshold: arb, d: int) -> arb:
    """The chance that one of d independent standard normals exceeds `threshold` in size."""
    return 1 - (threshold / arb(2).sqrt()).erf() ** d


@check(
    claim=CLAIM,
    part=UPPER,
    role="step",
    finding="step",
    expected="doubted",
    summary="The covariance event's failure probability cannot decay with B, since rescaling the "
    "covariates leaves the event unchanged.",
    repair="Write exp(-c d); the term in 1/d³ beside it is larger anyway.",
    argument=r"""The growth is no transient. By the central limit theorem, the chance of such a
    miss tends to a positive number that does not depend on $B$.""",
)
@rate(
    over="B",
    grid=[2, 3, 4, 6, 8],
    exponent=0,
    bound="upper",
    repetitions=1,
    quantity="failure probability / exp(-c B⁴ d)",
)
def covariance_event(
    B: float, rng: np.random.Generator, *, multiple: int = 1000, width: float = 3, c: float = 0.01
) -> float:
    r"""For $d = 1$ and variance $B^2$, the exact chance that the sample variance misses by more
    than `width` $B^2/\sqrt{n + N}$, over $e^{-cB^4 d}$. It diverges whatever the constants. With
    $b = 1$, Assumption D.1 asks that $n + N$ be a `multiple` of $B^4$."""
    rows = multiple * B**4
    allowed = width * B**2 / math.sqrt(rows)
    low, high = (rows * max(0, B**2 + miss) / B**2 for miss in (-allowed, allowed))
    return float(special.chdtr(rows, low) + special.chdtrc(rows, high)) / math.exp(-c * B**4)


def expected_longest_column(n: int, d: int) -> float:
    """E max_j |X_j|/sqrt(n), over the d columns of a standard normal design."""
    lengths, step = np.linspace(0, 10, 4000, endpoint=False, retstep=True)
    return float(step * np.sum(1 - special.chdtr(n, n * (lengths + step / 2) ** 2) ** d))


@check(
    claim=CLAIM,
    part=LOWER,
    role="step",
    finding="step",
    expected="refuted",
    summary="The lower bound's proof bounds the mean of a maximum over supports by the bound for "
    "a single support.",
    repair="A union bound adds a term of order √(s log(d)/n), which Assumption D.1 keeps bounded.",
)
@witness(n=100, d=1000)
def maximum_over_supports(n: int, d: int) -> tuple[float, float]:
    r"""For $s = 1$ and $B = 1$, D.7 bounds the mean largest singular value over pairs of columns
    by $1 + \sqrt{2s/n}$ at most. The longest single column is already longer on average."""
    return expected_longest_column(n, d), 1 + math.sqrt(2 / n)


@check(
    claim=CLAIM,
    part=LOWER,
    role="step",
    finding="step",
    expected="refuted",
    summary="The condition on the weights omits the factor η = 2B² of the sum that Theorem 2 "
    "subtracts, so for large B the proof is left with the bound zero.",
    repair="Write b⁴/B⁴ for b³/B² in Assumption D.1, item 4, where the extra b pays for the "
    "corrected event E2; or fix the other truths, which needs no condition "
    "(`lower-bound-repaired`).",
    effort=0.2,
)
@big_o(B=spaces.log_real(1, 1e4), C=spaces.real(1, 100))
def dominance_suffices(B: float, C: float) -> tuple[float, float]:
    r"""The sum that Theorem 2 subtracts, against its first term, when two objectives with equal $n$
    just meet $\lambda_1 b^3/B^2 \ge C\lambda_2$. Here $b = 1/2$, and the risks are D.7's:
    $\delta_1 = 1/B$ and $\delta_2 = B/b$, in units of $\sigma\sqrt{s\log(d)/n}$. No universal $C$
    keeps the difference positive."""
    b = 0.5
    odds = C * B**2 / b**3
    weights, deltas = np.array([odds, 1]) / (1 + odds), np.array([1 / B, B / b])
    terms = thm2.terms(weights, deltas, *thm2.constants(np.array([np.diag([b**2, B**2])] * 2)))
    return terms["R"][0], (terms["w"] * terms["delta"] / terms["xi"])[0]
