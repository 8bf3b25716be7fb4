"""Derivatives of formulas, and what it takes for an integral to exist.

An integral is Lebesgue's, and has the value 0 where it does not exist. Its integrand must be made
of continuous operations, so it is continuous on any interval on which it is defined.
"""

from collections.abc import Callable

from lemmalab.kernel.polynomials import require
from lemmalab.statements.terms import INFINITY, PI, Term, apply, const, over, substitute, walk

_SLOPES: dict[str, Callable[[Term], Term]] = {
    "neg": lambda u: const(-1),
    "sqrt": lambda u: 1 / (2 * apply("sqrt", u)),
    **dict.fromkeys(("exp", "expm1"), lambda u: apply("exp", u)),
    "log": lambda u: 1 / u,
    "log1p": lambda u: 1 / (1 + u),
    "sin": lambda u: apply("cos", u),
    "cos": lambda u: -apply("sin", u),
    "tan": lambda u: 1 / apply("cos", u) ** 2,
    "asin": lambda u: 1 / apply("sqrt", 1 - u**2),
    "atan": lambda u: 1 / (1 + u**2),
    "sinh": lambda u: apply("cosh", u),
    "cosh": lambda u: apply("sinh", u),
    "tanh": lambda u: 1 - apply("tanh", u) ** 2,
    "erf": lambda u: 2 * apply("exp", -(u**2)) / apply("sqrt", PI),
    "erfc": lambda u: -2 * apply("exp", -(u**2)) / apply("sqrt", PI),
}
_CONTINUOUS = {"var", "add", "sub", "mul", "div", "pow", "abs", "min", "max", *_SLOPES}


def derivative(term: Term, name: str) -> Term:
    """Where the term is defined nearby, it is differentiable wherever the result is defined."""
    slopes: dict[Term, Term] = {}
    for part in (each for each in walk(term) if name in each.free):
        if part.op == "var":
            slopes[part] = const(1)
            continue
        u, v = part.args[0], part.args[-1]
        if part.op in _SLOPES:
            partials = [_SLOPES[part.op](u)]
        elif part.op == "pow":
            lower = const(v.value - 1) if v.op == "const" else v - 1
            partials = [v * u**lower, part * apply("log", u)]
        else:
            require(part.op in ("add", "sub", "mul", "div"), f"{part.op} has no derivative")
            pairs = {"add": (1, 1), "sub": (1, -1), "mul": (v, u), "div": (1 / v, -u / v**2)}
            partials = [*pairs[part.op]]  # type: ignore[list-item]
        first, *rest = (
            p * slopes[a] for p, a in zip(partials, part.args, strict=True) if a in slopes
        )
        slopes[part] = sum(rest, first)
    return slopes.get(term, const(0))


def integrand(integral: Term, point: Term) -> Term:
    """Return its value at a point, if it is made of continuous operations on numbers."""
    require(integral.op == "integral", "the rule needs an integral")
    index, _, _, body = integral.args
    for part in (each for each in walk(body) if index.value in each.free):
        require(part.op in _CONTINUOUS and not part.shape, f"{part.op} may not be continuous")
    return substitute(body, {index.value: point})


def guarded(integral: Term, point: Term) -> Term:
    """The integrand, made undefined where a varying exponent has a base that is not positive."""
    body = integrand(integral, point)
    powers = [each for each in walk(body) if each.op == "pow" and point.free & each.args[1].free]
    return sum((apply("log", each.args[0]) for each in powers), body)


def mass(integral: Term, index: Term) -> Term:
    """This is positive just if an integral up to infinity exists."""
    low = integral.args[1]
    body = abs(integrand(integral, index)) + apply("exp", low - index)
    return over("integral", index, low, INFINITY, body)
