"""Proposition 5: unlabelled data are needed even when the truths are known.

This module proves it by Assouad's lemma. `prop5_steps` checks the printed proof (D.9).
"""

import math
from functools import partial

import numpy as np
import sympy

from lemmalab import Claim, big_o, check, inequality, spaces
from theory.pareto.lemma_d2 import perturbation
from theory.pareto.minimax import assouad

d, n, N, t = sympy.symbols("d n N t", positive=True)

CLAIM = Claim(
    id="pareto/prop5",
    title="Proposition 5: unlabelled data are necessary",
    main=True,
    statement=r"""Let $\beta_1 = -\beta_2$ be a known unit vector, and let the weights be equal. If
the Gaussian covariates have unknown covariances, every estimator has a worst-case mean error of
$$\mathfrak{M}_\lambda \gtrsim \bound{lower}.$$""",
    bounds={
        "lower": sympy.sqrt(d / (n + N)),
        # Not the paper's: our own proof rests on it.
        "divergence": 4 * (n + N) * t**2 / ((d - 1) * (1 - t**2)),
    },
    lower_bounds=("lower",),
    assumptions=(
        r"$I/2 \preceq \Sigma_k \preceq 3I/2$.",
        r"$d \ge 3$ and $\sqrt{d/(512(n + N))} \le 1/(4e)$.",
    ),
    uses=("pareto/lemmaD2", "pareto/appendixA#fact 5"),
)

CONSTANT = 1 / 10
# The condition on the sample size, as the least (n + N)/d.
FEWEST_ROWS = (4 * math.e) ** 2 / 512
printed_rate = partial(CLAIM.as_written, "lower")
divergence = partial(CLAIM.as_written, "divergence")


def assouad_floor(rows: float, d: int) -> float:
    """A mean error that binds every estimator. `rows` is n + N.

    The radius makes the divergence 1/2, unless the covariances would leave their class.
    """
    radius = min(0.5, math.sqrt((d - 1) / (d - 1 + 8 * rows)))
    return assouad(radius, divergence(d=d, n=0, N=rows, t=radius))


@check(
    claim=CLAIM,
    argument=r"""Let $v$ range over a hypercube orthogonal to $\beta$, with its corners at radius
    $t \le 1/2$, and take the paper's covariances $I \pm A(v)$. Their spectra lie in
    $[1 - t, 1 + t]$, and the Pareto point is $v$. As $\beta$ is known, labels tell nothing.

    Given the other coordinates $x$, a row's coordinate along $\beta$ is normal with mean
    $\pm\langle v, x\rangle$ and variance $1 - t^2$. That gives the Kullback-Leibler divergence
    $\Delta$ between neighbouring corners (`neighbour-divergence`). By Assouad's lemma and Pinsker's
    inequality, every estimator has a worst-case mean error of at least $t(1 - \sqrt{\Delta/2})$.
    Take the largest $t \le 1/2$ with $\Delta \le 1/2$.""",
    effort=0.2,
)
@big_o(
    d=spaces.log_integer(3, 10**6),
    rows_over_d=spaces.log_real(1, 1e8),
    unlabelled_per_label=spaces.log_real(1e-8, 1e8),
)
def every_estimator(d: int, rows_over_d: float, unlabelled_per_label: float) -> tuple[float, float]:
    """The printed order against Assouad's bound, which binds every estimator, for any split of the
    rows into labelled and unlabelled ones. A formula above this floor need not be false, so
    `--bound` is left to `achieved-risk`."""
    n = rows_over_d * d / (1 + unlabelled_per_label)
    bound = CLAIM.as_written("lower", d=d, n=n, N=n * unlabelled_per_label)
    return bound, assouad_floor(rows_over_d * d, d)


SIZES = {"d": spaces.integer(3, 10**6), "rows_over_d": spaces.log_real(FEWEST_ROWS, 1e6)}


@check(claim=CLAIM, role="sharper", effort=0.067)
@inequality(**SIZES)
def explicit_constant(d: int, rows_over_d: float) -> tuple[float, float]:
    """Assouad's bound is at least a tenth of the printed order, at all admitted sample sizes."""
    rows = rows_over_d * d
    return CONSTANT * printed_rate(d=d, n=0, N=rows), assouad_floor(rows, d)


@check(claim=CLAIM, role="sharper", effort=0.02)
@inequality(d=spaces.real(3, math.inf), rows_over_d=spaces.real(0.2, math.inf))
def assouad_arithmetic(d: float, rows_over_d: float) -> tuple[float, float]:
    r"""For $n + N \ge d/5$, half of the hypercube's radius is at least a tenth of the printed
    order. The radius is the largest $t \le 1/2$ with $t^2 \le (d - 1)/(d - 1 + 8(n + N))$, which
    keeps the divergence at most $1/2$. Both sides are squared."""
    return 1 / (100 * rows_over_d), min(0.25, (d - 1) / (d - 1 + 8 * rows_over_d * d)) / 4


@check(claim=CLAIM, role="control", effort=0.067)
@inequality(**SIZES | {"rows_over_d": spaces.log_real(1e-3, 1e6)})
def any_sample_size(d: int, rows_over_d: float) -> tuple[float, float]:
    """With fewer rows than the statement admits, Assouad's bound falls under a tenth of the
    printed order."""
    return explicit_constant(d, rows_over_d)


@check(claim=CLAIM, role="repair", effort=0.02)
@inequality(
    d=spaces.integer(3, 8),
    n=spaces.log_real(1, 1e4),
    N=spaces.log_real(1, 1e4),
    t=spaces.real(0.05, 0.5),
)
def neighbour_divergence(d: int, n: float, N: float, t: float) -> tuple[float, float]:
    r"""The Kullback-Leibler divergence between the data at two neighbouring corners of our
    hypercube of radius $t$, computed from the covariances, against its formula. They are equal."""
    corners = np.full((2, d), t / math.sqrt(d - 1))
    corners[:, 0], corners[1, 1] = 0, -corners[1, 1]
    shifts = perturbation(corners, np.eye(d)[0])
    total = 0.0
    for first, second in (np.eye(d) + shifts, np.eye(d) - shifts):
        ratio = np.linalg.solve(second, first)
        total += (np.trace(ratio) - d - np.linalg.slogdet(ratio).logabsdet) / 2
    return (n + N) * total, CLAIM.bound("divergence", d=d, n=n, N=N, t=t)
