"""Evidence that an equation is a misprinted identity, whatever else the paper may assume.

If one changed sign or coefficient makes it an identity, then as printed it can be true only where
the term in question vanishes. An author who knew that would have left the term out.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lemmalab.evaluating.floats import evaluate_all
from lemmalab.statements.statement import Functions, Numbers, Statement, Symmetric, Variable
from lemmalab.statements.terms import BINDERS, Term, rebuilt, var

_FACTORS = (-1.0, 2.0, 0.5, 4.0, 0.25)
_MOST_SITES = 60


class _Function:
    """Any function will do to test an identity, with any gradient."""

    def __init__(self, shift: float) -> None:
        self.shift = shift

    def __call__(self, point: Any) -> Any:
        return np.sum(np.exp(np.sin(point + self.shift)))

    def gradient(self, point: Any) -> Any:
        return np.cos(3 * point) + self.shift


def _draw(variables: tuple[Variable, ...], seed: int) -> dict[str, Any] | None:
    rng = np.random.default_rng(seed)
    values: dict[str, Any] = {}
    sizes = {name for each in variables for size in each.shape for name in size.free}
    for variable in variables:
        domain = variable.domain
        shape = [int(values[s.value] if s.op == "var" else s.value) for s in variable.shape]
        if isinstance(domain, Functions):
            value: Any = _Function(rng.random())
        elif isinstance(domain, Symmetric):
            root = rng.normal(size=shape)
            value = root @ np.swapaxes(root, -1, -2) + np.eye(shape[-1])
        elif not isinstance(domain, Numbers) or np.prod(shape) > 10_000:
            return None
        elif domain.whole and not shape:
            value = max(
                int(domain.low.value) if domain.low else 0, 3 + seed * (variable.name in sizes)
            )
            if value > 20:
                return None
        else:
            low = float(domain.low.value) if domain.low else 0.0
            high = float(domain.high.value) if domain.high else max(low, 0) + 1
            low = low if low < high else high - 1
            value = low + (high - low) * rng.uniform(0.15, 0.85, size=shape)
        values[variable.name] = value
    return values


def _agree(sides: tuple[Term, ...], values: Mapping[str, Any]) -> bool | None:
    """None where a side is undefined."""
    try:
        with np.errstate(all="ignore"):
            left, right = evaluate_all(sides, values)
            gap, scale = np.max(np.abs(left - right)), np.max(np.abs(left) + np.abs(right))
    except (ArithmeticError, LookupError, ValueError):
        return None
    return bool(gap <= 1e-9 * scale + 1e-13) if np.isfinite(gap) else None


def is_identity(statement: Statement) -> bool:
    """Whether the sides agree at a point drawn with no regard to the hypotheses."""
    values = _draw(statement.variables, 0)
    return values is not None and bool(_agree(statement.goal.terms, values))


def is_slip(statement: Statement, *, substituted: bool) -> bool:
    """`substituted`: a definition was put in, so that the sides may rightly be the same term."""
    goal = statement.goal
    draws = [_draw(statement.variables, seed) for seed in (0, 1)]
    points = [each for each in draws if each is not None]
    if len(points) < 2 or any(_agree(goal.terms, each) is not False for each in points):
        return False
    if not substituted and _skeleton(goal.left) == _skeleton(goal.right):
        return False
    sites: list[tuple[float, ...]] = []
    marked = tuple(_marked(side, sites, is_summand=True) for side in goal.terms)
    if len(sites) > _MOST_SITES or len(sites) < 4:
        return False
    unchanged = {f"#{place}": 1.0 for place in range(len(sites))}
    return any(
        all(_agree(marked, {**point, **unchanged, f"#{place}": factor}) for point in points)
        for place, factors in enumerate(sites)
        for factor in factors
    )


def _skeleton(term: Term) -> Term:
    """The term without signs and coefficients. "|a + b| = |a - b|" may be a fact of its own."""
    if term.op == "neg" or (term.op == "mul" and not term.args[0].free):
        return _skeleton(term.args[-1])
    return Term(
        "add" if term.op == "sub" else term.op, tuple(map(_skeleton, term.args)), term.value
    )


def _marked(term: Term, sites: list[tuple[float, ...]], *, is_summand: bool = False) -> Term:
    """Give each summand and each number a factor of its own, with the values to try for it."""

    def site(inner: Term, factors: tuple[float, ...]) -> Term:
        sites.append(factors)
        return var(f"#{len(sites) - 1}") * inner

    if term.op == "const":
        value = float(term.value)
        near = [(value + step) / value for step in (-2, -1, 1, 2) if value and value + step]
        return site(term, (*_FACTORS, *near)) if value else term
    args = list(term.args)
    if term.op in BINDERS:
        args[3] = _marked(args[3], sites)
    elif term.op == "pow":
        args[0] = _marked(args[0], sites)
        power = args[1].value if args[1].op == "const" else None
        if power and power > 2:
            args[1] = site(args[1], (float((power - 1) / power), float((power + 1) / power)))
        elif power == 2:
            args[1] = site(args[1], (1.5,))
        elif power is None:
            args[1] = _marked(args[1], sites)
    elif term.op in ("entry", "norm", "identity"):
        args[0] = args[0] if term.op == "identity" else _marked(args[0], sites)
    else:
        args = [_marked(each, sites, is_summand=term.op in ("add", "sub")) for each in args]
    changed = rebuilt(term.op, tuple(args), term.value, term.shape) if args else term
    return site(changed, _FACTORS[:3]) if is_summand and term.op not in ("add", "sub") else changed
