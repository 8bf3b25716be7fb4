"""Theorem 1 for every number of objectives, every dimension and all constants, by induction."""

import numpy as np
from numpy.linalg import norm

from lemmalab import check, inequality, spaces
from theory.arrays import Array
from theory.pareto.thm1 import CLAIM

ARGUMENT = (
    r"Let $x = \hat\vartheta_\lambda - \vartheta_\lambda$. For a weighted mean of some of the "
    r"objectives, let $e$ be its estimated gradient minus its true gradient, both at "
    r"$\vartheta_\lambda$, and let $g$ be the inner product of $x$ with the change of its "
    r"estimated gradient from $\vartheta_\lambda$ to $\hat\vartheta_\lambda$. Let $\mu$ and "
    r"$\mathrm{error}$ be the weighted means of its constants, and $\zeta$ its largest $\zeta_k$. "
    r"Call the mean regular if $g \ge \mu \|x\|^2$ and $\|e\| \le \zeta \, \mathrm{error}$. "
    r"Checked by machine, in every dimension and for all constants: a mixture of two regular means "
    r"is regular, and if it has $\mu > 0$ and $g + \langle e, x \rangle \le 0$, then $\|x\|$ is "
    r"within the bound."
)
ASSUMED = (
    "Each objective alone is regular, by Assumption 3 and since a strongly convex function has a "
    "strongly monotone gradient.",
    r"The mean of $K$ objectives is a mixture of the last with the mean of the others, so the "
    r"induction reaches every $K$.",
    r"Both Pareto points are stationary, so $g + \langle e, x \rangle = 0$ for the whole mean.",
)

_vector = spaces.vector(spaces.dimension(1, 4), -np.inf, np.inf)
_pair = spaces.stack(2, spaces.real(0, np.inf))
TWO_MEANS = {
    **dict.fromkeys(("x", "e1", "e2"), _vector),
    **dict.fromkeys(("mu", "zeta", "error"), _pair),
    # Strong monotonicity is a range: as one more precondition it would leave too few draws.
    "g1": spaces.real(lambda x, mu: mu[0] * norm(x) ** 2, np.inf),
    "g2": spaces.real(lambda x, mu: mu[1] * norm(x) ** 2, np.inf),
    "share": spaces.real(0, 1),
}
LIPSCHITZ = {
    "the first gradient is Lipschitz": lambda e1, zeta, error: norm(e1) <= zeta[0] * error[0],
    "the second gradient is Lipschitz": lambda e2, zeta, error: norm(e2) <= zeta[1] * error[1],
}


@check(claim=CLAIM, requires=LIPSCHITZ, argument=ARGUMENT, assumed=ASSUMED, effort=0.1)
@inequality(**TWO_MEANS)
def induction(
    x: Array,
    e1: Array,
    e2: Array,
    mu: Array,
    zeta: Array,
    error: Array,
    g1: float,
    g2: float,
    share: float,
) -> tuple[Array, Array]:
    """Theorem 1 for any number of objectives: the step of an induction, and its conclusion.

    A weighted mean of two objectives inherits their strongly monotone and Lipschitz gradients,
    and where it is stationary, the distance is within the bound.
    """
    weights = np.array([share, 1 - share])
    e, g = share * e1 + (1 - share) * e2, share * g1 + (1 - share) * g2
    mean_mu, mean_error, distance = weights @ mu, weights @ error, norm(x)
    stationary = (g + e @ x <= 0) & (mean_mu > 0)
    bound = CLAIM.bound("distance", zeta=zeta.max(), error=mean_error, mu=mean_mu)
    steps = np.array(
        [
            (norm(e), share * norm(e1) + (1 - share) * norm(e2)),
            (norm(e), zeta.max() * mean_error),
            (mean_mu * distance**2, g),
            (-(e @ x), norm(e) * distance),
            (np.where(stationary, mean_mu * distance**2, 0), zeta.max() * mean_error * distance),
            (np.where(stationary, distance, 0), np.where(stationary, bound, 0)),
        ]
    )
    return steps[:, 0], steps[:, 1]
