"""The distribution functions of `scipy.stats`, written in those of `scipy.special`.

A tail is often typed as `1 - cdf`, which floats round to zero and balls do not.
"""

from collections.abc import Callable
from typing import Any

from lemmalab.tracing import scalars
from lemmalab.tracing.scalars import Table, floor, maximum, minimum, where
from lemmalab.tracing.symbols import Symbol, symbol

Special = Callable[..., Symbol]
"""Applies the function of `scipy.special` that its first argument names."""


def _positive(parameter: Any) -> Symbol:
    return where(symbol(parameter) > 0, parameter, scalars.undefined())


def _standard(x: Any, loc: Any, scale: Any) -> Symbol:
    return (symbol(x) - loc) / _positive(scale)


def _normal_quantile(special: Special, side: int) -> Callable[..., Symbol]:
    return lambda q, loc=0, scale=1: loc + side * _positive(scale) * special("ndtri", q)


def _gamma(special: Special, name: str) -> Callable[..., Symbol]:
    return lambda x, a, loc=0, scale=1: special(name, a, maximum(_standard(x, loc, scale), 0))


def _chi_square(special: Special, name: str) -> Callable[..., Symbol]:
    gamma = _gamma(special, name)
    return lambda x, df, loc=0, scale=1: gamma(x, symbol(df) / 2, loc, 2 * scale)


def _student(special: Special, side: int) -> Callable[..., Symbol]:
    def tail(x: Any, df: Any, loc: Any = 0, scale: Any = 1) -> Symbol:
        x, half = side * _standard(x, loc, scale), symbol(1) / 2
        beyond = special("betainc", df * half, half, df / (df + x**2)) / 2
        return where(x > 0, beyond, 1 - beyond)

    return tail


def _poisson(special: Special, name: str, below_zero: int) -> Callable[..., Symbol]:
    return lambda k, mu: where(symbol(k) < 0, below_zero, special(name, floor(k) + 1, mu))


def _binomial(special: Special, *, is_upper: bool) -> Callable[..., Symbol]:
    def tail(k: Any, n: Any, p: Any) -> Symbol:
        k, n = floor(k), where(floor(n) < n, scalars.undefined(), n)
        inside = (k + 1, n - k, p) if is_upper else (n - k, k + 1, 1 - symbol(p))
        value = where(k < n, special("betainc", *inside), int(not is_upper))
        is_law = minimum(minimum(p, 1 - symbol(p)), n) >= 0
        return where(is_law, where(k < 0, int(is_upper), value), scalars.undefined())

    return tail


def laws(special: Special) -> dict[str, Table]:
    """Return the methods of each law, by their names in SciPy."""
    return {
        "norm": {
            "cdf": lambda x, loc=0, scale=1: scalars.normal_cdf(_standard(x, loc, scale)),
            "sf": lambda x, loc=0, scale=1: scalars.normal_cdf(-_standard(x, loc, scale)),
            "pdf": lambda x, loc=0, scale=1: (
                scalars.normal_density(_standard(x, loc, scale)) / scale
            ),
            "ppf": _normal_quantile(special, 1),
            "isf": _normal_quantile(special, -1),
        },
        "gamma": {"cdf": _gamma(special, "gammainc"), "sf": _gamma(special, "gammaincc")},
        "chi2": {"cdf": _chi_square(special, "gammainc"), "sf": _chi_square(special, "gammaincc")},
        "t": {"cdf": _student(special, -1), "sf": _student(special, 1)},
        "poisson": {
            "cdf": _poisson(special, "gammaincc", 0),
            "sf": _poisson(special, "gammainc", 1),
        },
        "binom": {
            "cdf": _binomial(special, is_upper=False),
            "sf": _binomial(special, is_upper=True),
        },
    }


def choices(special: Special, n: Any, k: Any, *, exact: Any = False) -> Any:
    """`scipy.special.comb`, which is 0 unless 0 <= k <= n."""
    if exact:
        return scalars.MATH["comb"](n, k)
    return where(minimum(k, symbol(n) - k) < 0, symbol(0.0), special("binom", n, k))
