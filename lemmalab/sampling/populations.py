"""The random variables of a typed statement: what is searched for each, and how it is drawn."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lemmalab.declaring import spaces
from lemmalab.statements.statement import Law, Variable
from lemmalab.statements.terms import Term, const


def _two_points(rng: Any, size: Any, low: Any, high: Any, mean: Any, shares: Any) -> Any:
    """Of the laws on a range with a given mean, those on two points are the extreme ones."""
    below, above = shares[0, 0] * (mean - low), shares[1, 0] * (high - mean)
    return mean + np.where(rng.random(size) * (below + above) > above, above, -below)


def _scaled(rng: Any, size: Any, mean: Any, variance: Any, law: Any) -> Any:
    return mean + np.sqrt(variance) * law.draw(rng, size)


DRAWS: dict[str, Callable[..., Any]] = {
    "normal": lambda rng, size, mean, variance: rng.normal(mean, np.sqrt(variance), size),
    "uniform": lambda rng, size, low, high: rng.uniform(low, high, size),
    "bernoulli": lambda rng, size, p: rng.random(size) < p,
    "rademacher": lambda rng, size: 2.0 * (rng.random(size) < 0.5) - 1,
    "binomial": lambda rng, size, n, p: rng.binomial(np.rint(n).astype(int), p, size),
    "poisson": lambda rng, size, mean: rng.poisson(mean, size),
    "exponential": lambda rng, size, rate: rng.exponential(1 / rate, size),
    "chi_square": lambda rng, size, k: rng.chisquare(k, size),
    "student": lambda rng, size, k: rng.standard_t(k, size),
    **{"moments": _scaled, "sub_gaussian": _scaled, "bounded": _two_points},
}
"""Each takes the generator, the shape, the law's parameters and, for a class, its member."""

_CLASSES: dict[str, Callable[[], spaces.Space]] = {
    "moments": spaces.finite_moment,
    "sub_gaussian": spaces.sub_gaussian,
    "bounded": lambda: spaces.vector(2, 1e-3, 1),
}
_MEANS: dict[str, Callable[..., Term]] = {
    **dict.fromkeys(("normal", "moments", "sub_gaussian"), lambda mean, _: mean),
    **dict.fromkeys(("bernoulli", "poisson", "chi_square"), lambda mean: mean),
    "uniform": lambda low, high: (low + high) / 2,
    "rademacher": lambda: const(0),
    "binomial": lambda n, p: n * p,
    "exponential": lambda rate: 1 / rate,
    "bounded": lambda low, high, mean: mean,
}


def member_name(variable: Variable) -> str:
    return f"law of {variable.name}"


def member_spaces(variable: Variable, law: Law) -> dict[str, spaces.Space]:
    """Return the space of the members, if the law is a class. Raise ValueError if it is unknown."""
    if law.name not in DRAWS:
        raise ValueError(f"the law {law.name} cannot be drawn")
    if any(each.shape not in ((), variable.shape) for each in law.parameters):
        raise ValueError(f"the entries of {variable.name} are not independent")
    return {member_name(variable): _CLASSES[law.name]()} if law.name in _CLASSES else {}


def known_mean(law: Law) -> Term | None:
    return _MEANS[law.name](*law.parameters) if law.name in _MEANS else None
