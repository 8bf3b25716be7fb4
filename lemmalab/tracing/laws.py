"""The distribution functions of `scipy.stats`, frozen or not, written in those of `scipy.special`.

A tail is often typed as `1 - cdf`, which floats round to zero and balls do not.
"""

import inspect
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from lemmalab.tracing import scalars
from lemmalab.tracing.arrays import entrywise
from lemmalab.tracing.scalars import exp, floor, log, maximum, minimum, special, undefined, where
from lemmalab.tracing.symbols import FLOAT, Abstract, Symbol, Traced, apply, floating, symbol, typed
from lemmalab.tracing.traces import require

Tail = Callable[..., Any]
"""Takes whether the upper tail is meant, a point, and the law's parameters by SciPy's names."""


def _positive(parameter: Any) -> Symbol:
    return where(symbol(parameter) > 0, parameter, undefined())


def _symmetric(beyond: Callable[[Symbol], Symbol], upper: bool, x: Symbol) -> Symbol:
    tail = beyond(abs(x))
    return where((x if upper else -x) > 0, tail, 1 - tail)


def _gamma(upper: bool, x: Symbol, a: Symbol) -> Symbol:
    return special("gammaincc" if upper else "gammainc", a, maximum(x, 0))


def _beta(upper: bool, x: Symbol, a: Symbol, b: Symbol) -> Symbol:
    x = minimum(maximum(x, 0), 1)
    return special("betainc", *((b, a, 1 - x) if upper else (a, b, x)))


def _hazard(upper: bool, total: Symbol) -> Symbol:
    return exp(-total) if upper else -apply("expm1", -total)


def _normal(upper: bool, x: Symbol) -> Symbol:
    return scalars.normal_cdf(-x if upper else x)


def _binomial(upper: bool, k: Symbol, n: Symbol, p: Symbol) -> Symbol:
    n = where(floor(n) < n, undefined(), n)
    value = where(k < n, _beta(not upper, p, k + 1, n - k), int(not upper))
    return where(minimum(minimum(p, 1 - p), n) >= 0, where(k < 0, int(upper), value), undefined())


_CONTINUOUS: dict[str, Tail] = {
    **{"norm": _normal, "gamma": _gamma, "beta": _beta},
    "chi2": lambda upper, x, df: _gamma(upper, x / 2, df / 2),
    "t": lambda upper, x, df: _symmetric(
        lambda x: special("betainc", df / 2, symbol(1) / 2, df / (df + x**2)) / 2, upper, x
    ),
    "f": lambda upper, x, dfn, dfd: _beta(
        not upper, dfd / (dfd + dfn * maximum(x, 0)), dfd / 2, dfn / 2
    ),
    "expon": lambda upper, x: _hazard(upper, maximum(x, 0)),
    "rayleigh": lambda upper, x: _hazard(upper, maximum(x, 0) ** 2 / 2),
    "weibull_min": lambda upper, x, c: _hazard(upper, maximum(x, 0) ** _positive(c)),
    "pareto": lambda upper, x, b: _hazard(upper, _positive(b) * log(maximum(x, 1))),
    "gumbel_r": lambda upper, x: _hazard(not upper, exp(-x)),
    "laplace": lambda upper, x: _symmetric(lambda x: exp(-x) / 2, upper, x),
    "logistic": lambda upper, x: 1 / (1 + exp(x if upper else -x)),
    "cauchy": lambda upper, x: symbol(1) / 2 + apply("atan", -x if upper else x) / apply("pi"),
    "uniform": lambda upper, x: minimum(maximum(1 - x if upper else x, 0), 1),
    "lognorm": lambda upper, x, s: where(x > 0, _normal(upper, log(x) / _positive(s)), int(upper)),
}
_DISCRETE: dict[str, Tail] = {
    "binom": _binomial,
    "poisson": lambda upper, k, mu: where(
        k < 0, int(upper), special("gammainc" if upper else "gammaincc", k + 1, mu)
    ),
}
_TAILS = ("cdf", "sf", "logcdf", "logsf")


def _at(law: str, method: str, x: Symbol, *given: Any, **named: Any) -> Symbol:
    tail = (_CONTINUOUS | _DISCRETE)[law]
    names = [*inspect.signature(tail).parameters][2:] + ["loc", "scale"][: 1 + (law in _CONTINUOUS)]
    named = dict(zip(names[: len(given)], given, strict=True), **named)
    loc, scale = named.pop("loc", 0), _positive(named.pop("scale", 1))
    if method in ("ppf", "isf"):
        return loc + (1 if method == "ppf" else -1) * scale * special("ndtri", x)
    x = (x - loc) / scale
    if method == "pdf":
        return scalars.normal_density(x) / scale
    value = tail(method.endswith("sf"), x if law in _CONTINUOUS else floor(x), **named)
    return log(value) if method.startswith("log") else value


class Law(Abstract):
    """A law with all of its parameters, or with none."""

    refusal = "it computes with a law"

    def __init__(self, name: str, /, *given: Any, **named: Any) -> None:
        self.name, self.given, self.named = name, given, named
        methods = _TAILS + ("pdf", "ppf", "isf") * (name == "norm")
        self.methods = {method: partial(self._on_entries, method) for method in methods}

    def _on_entries(self, method: str, *given: Any, **named: Any) -> Any:
        given, named = given + self.given, named | self.named

        def at(*entries: Any) -> Symbol:
            by_name = dict(zip(named, entries[len(given) :], strict=True))
            return typed(_at(self.name, method, *entries[: len(given)], **by_name), FLOAT)

        return entrywise(at, *(floating(each)[()] for each in (*given, *named.values())))

    def attribute(self, name: str) -> Any:
        require(name in self.methods, f"{name} of SciPy's {self.name} has no exact version here")
        return Traced(self.methods[name])


def version(function: Any) -> Callable[..., Any] | None:
    """Return the exact version of one of SciPy's laws, or of a method of one that may be frozen."""
    owner = getattr(function, "__self__", function)
    family, stats = getattr(owner, "dist", owner), sys.modules.get("scipy.stats")
    name: Any = getattr(family, "name", None) if stats else None
    if not (type(name) is str and name in _CONTINUOUS | _DISCRETE):
        return None
    if type(family) is not type(getattr(stats, name)):
        return None
    if owner is function:
        return partial(Law, name)
    law = Law(name) if family is owner else Law(name, *owner.args, **owner.kwds)
    return law.methods.get(function.__name__)


def choices(n: Any, k: Any, *, exact: Any = False) -> Any:
    """`scipy.special.comb`, which is 0 unless 0 <= k <= n."""
    if exact:
        return scalars.MATH["comb"](n, k)
    return where(minimum(k, symbol(n) - k) < 0, symbol(0.0), special("binom", n, k))
