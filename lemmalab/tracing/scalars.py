"""The functions of one or two numbers in `math`, NumPy and SciPy, on symbols."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from lemmalab.evaluating.routines import Routine
from lemmalab.statements.terms import FUNCTIONS, Term, entry, opaque
from lemmalab.tracing.symbols import (
    FLOAT,
    PYTHON,
    Condition,
    Symbol,
    apply,
    array,
    condition,
    constant,
    is_infinite,
    number,
    symbol,
    typed,
)
from lemmalab.tracing.traces import Untraceable, current

Table = dict[str, Callable[..., Any]]

sqrt, exp, log, log1p = (partial(apply, name) for name in ("sqrt", "exp", "log", "log1p"))
floor = partial(apply, "floor")


def undefined() -> Symbol:
    return apply("div", 1, 0)


def routine(name: str, values: Any, count: int = 1) -> Any:
    """Return the `count` numbers that a `Routine` gives for this array."""
    entries = array(values)
    given = tuple(each.term for each in entries.flat)
    whole = current().add(opaque(Routine(name, entries.shape), given, (constant(count).term,)))
    return array([number(entry(whole, constant(k + 1).term)) for k in range(count)])


def special(name: str, *arguments: Any) -> Symbol:
    return routine(name, arguments)[0]


def is_near(term: Term) -> bool:
    return term.op == "entry" and term.args[0].value == Routine("near", (2,))


def where(test: Any, yes: Any, no: Any) -> Symbol:
    test = condition(test)
    if all(isinstance(each, Condition | bool) for each in (yes, no)):
        return (test & yes) | (~test & no)
    return test.select(yes, no)


def _extreme(op: str, neutral: float, left: Any, right: Any) -> Any:
    for this, other in ((left, right), (right, left)):
        if is_infinite(this) and this == neutral:
            return other
    if isinstance(left, int) and isinstance(right, int):
        return min(left, right) if op == "min" else max(left, right)
    if isinstance(left, Condition) and isinstance(right, Condition):
        return left & right if op == "min" else left | right
    return apply(op, left, right)


minimum, maximum = partial(_extreme, "min", math.inf), partial(_extreme, "max", -math.inf)


def sign(x: Any) -> Symbol:
    return typed(apply("where", x, 1, apply("where", -x, -1, 0)), symbol(x).form)


def _truncated(x: Any) -> Symbol:
    x = symbol(x)
    return apply("where", x, floor(x), -floor(-x))


def truncate(x: Any) -> Any:
    """Python's `int`."""
    whole = _truncated(x)
    return typed(whole, PYTHON) if whole.value is None else int(whole.value)


def rounded(x: Any, decimals: Any = 0) -> Symbol:
    """Round to so many decimal places, and a tie to the even digit."""
    scale = constant(10) ** operator.index(decimals)
    up = floor(shifted := symbol(x) * scale + Fraction(1, 2))
    return typed(apply("where", shifted - up, up, up - up % 2) / scale, symbol(x).form)


def _counting(function: Callable[..., int]) -> Callable[..., int]:
    def count(*arguments: Any) -> int:
        whole = [operator.index(each) for each in arguments]
        if max(whole) > 2_000:
            raise Untraceable(f"it calls {function.__name__} on a number above 2,000")
        return function(*whole)

    return count


def _times(x: Any, factor: Any) -> Symbol:
    """Return x times `factor`, which is 0 at x = 0 even if `factor` is undefined there."""
    return apply("where", abs(symbol(x)), x * factor, 0)


def _relative_entropy(x: Any, y: Any) -> Symbol:
    # SciPy gives infinity if either is negative.
    value = apply("where", x, x * log(symbol(x) / y), 0)
    return apply("where", -apply("min", x, y), undefined(), value)


def normal_cdf(x: Any) -> Symbol:
    return apply("erfc", -x / sqrt(2)) / 2


def normal_density(x: Any) -> Symbol:
    return exp(-(symbol(x) ** 2) / 2) / sqrt(2 * apply("pi"))


def _is_within(gap: Any, slack: Any, *tolerances: Any) -> Any:
    """With small tolerances this is an equation written for floats, and the trace is told."""
    if all((symbol(each).value or 0) <= 1e-4 for each in tolerances):
        current().slacks.add(symbol(slack).term)
    return abs(symbol(gap)) <= slack


def is_close(a: Any, b: Any, rtol: Any = Fraction(1, 10**5), atol: Any = Fraction(1, 10**8)) -> Any:
    return _is_within(symbol(a) - b, atol + rtol * abs(symbol(b)), rtol, atol)


def _expit(x: Any) -> Symbol:
    return 1 / (1 + exp(-x))


_COMMON: Table = {
    **{name: partial(apply, name) for name in FUNCTIONS},
    "fabs": partial(apply, "abs"),
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "trunc": _truncated,
    "log2": lambda x: log(x) / log(2),
    "log10": lambda x: log(x) / log(10),
    "exp2": lambda x: apply("pow", 2, x),
    "cbrt": lambda x: sign(x) * abs(symbol(x)) ** (constant(1) / 3),
    "hypot": lambda *parts: sqrt(sum(symbol(part) ** 2 for part in parts)),
    "asinh": lambda x: log(x + sqrt(symbol(x) ** 2 + 1)),
    "acosh": lambda x: log(x + sqrt(symbol(x) ** 2 - 1)),
    "atanh": lambda x: (log1p(x) - log1p(-x)) / 2,
}
MATH: Table = _COMMON | {
    "floor": lambda x: typed(floor(x), PYTHON),
    "ceil": lambda x: typed(-floor(-x), PYTHON),
    "trunc": truncate,
    "fabs": lambda x: apply("abs", typed(x, FLOAT)),
    "isclose": lambda a, b, *, rel_tol=1e-9, abs_tol=0: _is_within(
        a - b, maximum(rel_tol * maximum(abs(a), abs(b)), abs_tol), rel_tol, abs_tol
    ),
    "log": lambda x, base=None: log(x) if base is None else log(x) / log(base),
    "pow": lambda x, y: apply("pow", typed(x, FLOAT), y),
    "fsum": lambda terms: sum(map(symbol, terms), typed(0, FLOAT)),
    "prod": lambda terms: math.prod(map(symbol, terms), start=constant(1)),
    **{each.__name__: _counting(each) for each in (math.factorial, math.comb, math.perm)},
}
NUMPY: Table = _COMMON | {
    **{f"arc{name}": _COMMON[f"a{name}"] for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{"power": partial(apply, "pow"), "float_power": MATH["pow"], "absolute": abs},
    **{"add": operator.add, "subtract": operator.sub, "multiply": operator.mul},
    **{"less": operator.lt, "less_equal": operator.le, "equal": operator.eq},
    **{"greater": operator.gt, "greater_equal": operator.ge, "not_equal": operator.ne},
    **{"minimum": minimum, "maximum": maximum, "sign": sign},
    "divide": partial(apply, "div"),
    "negative": partial(apply, "neg"),
    "square": lambda x: apply("pow", x, 2),
    "logaddexp": lambda x, y: log(exp(x) + exp(y)),
    "heaviside": lambda x, middle: apply("where", x, 1, apply("where", -x, 0, middle)),
    "sinc": lambda x: where(x, apply("sin", apply("pi") * x) / (apply("pi") * x), 1),
    "logical_and": lambda x, y: condition(x) & condition(y),
    "logical_or": lambda x, y: condition(x) | condition(y),
    "logical_not": lambda x: ~condition(x),
}
SPECIAL: Table = _COMMON | {
    "gammaln": partial(apply, "lgamma"),
    "psi": partial(apply, "digamma"),
    "erfcx": lambda x: exp(symbol(x) ** 2) * apply("erfc", x),
    "ndtr": normal_cdf,
    "factorial": lambda x: where(symbol(x) < 0, 0.0, apply("gamma", x + 1)),
    "log_ndtr": lambda x: log(normal_cdf(x)),
    "expit": _expit,
    "log_expit": lambda x: -log1p(exp(-x)),
    "softplus": lambda x: log1p(exp(x)),
    "logit": lambda x: log(symbol(x) / (1 - x)),
    "exprel": lambda x: where(x, apply("expm1", x) / x, 1),
    "xlogy": lambda x, y: _times(x, log(y)),
    "xlog1py": lambda x, y: _times(x, log1p(y)),
    "entr": lambda x: -_times(x, log(x)),
    "rel_entr": _relative_entropy,
    "kl_div": lambda x, y: _relative_entropy(x, y) - x + y,
}
