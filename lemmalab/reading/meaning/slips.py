"""Evidence that an equation is a misprinted identity, whatever else the paper may assume.

If one changed sign, number or letter makes it an identity, then as printed it can be true only by
a coincidence, such as that a term vanishes. An author who knew that would have used it.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from lemmalab.evaluating.floats import evaluate_all
from lemmalab.reading.meaning.ranks import letter
from lemmalab.statements.statement import Functions, Numbers, Statement, Symmetric, Variable
from lemmalab.statements.terms import BINDERS, Term, const, rebuilt, var, walk

_FACTORS = (-1.0, 2.0, 0.5, 4.0, 0.25, 3.0, 1 / 3)
_PARAMETERS = {f"\\{each}" for each in ("eta", "alpha", "beta", "gamma", "lambda", "mu", "rho")}
_PARAMETERS |= {"\\tau", "\\kappa", *"LTNnmkt"}
_SCALES = _PARAMETERS | {"\\sigma", *"DGMRh"}
_MOST_REPAIRS = 500
_SEEDS = range(12)
PIECEWISE = {"abs", "min", "max", "sqrt", "sign", "floor", "ceil", "maximum", "minimum", "where"}
_Repair = float | tuple[str, int]
"""A number, or a variable to a power."""

_Site = tuple[_Repair, tuple[_Repair, ...]]
"""What stands at a place, and what might have been meant."""


class _Function:
    """Any function will do to test an identity, with any gradient."""

    def __init__(self, shift: float) -> None:
        self.shift = shift

    def __call__(self, point: Any) -> Any:
        return np.sum(np.exp(np.sin(point + self.shift)))

    def gradient(self, point: Any) -> Any:
        return np.cos(3 * point) + self.shift


def _draw(variables: tuple[Variable, ...], seed: int) -> dict[str, Any] | None:
    """The first two seeds give tame values, and later ones any sign and scale."""
    rng = np.random.default_rng(seed)
    values: dict[str, Any] = {}
    sizes = {name for each in variables for size in each.shape for name in size.free}
    for place, variable in enumerate(variables):
        domain = variable.domain
        shape = [int(values[s.value] if s.op == "var" else s.value) for s in variable.shape]
        if np.prod(shape) > 10_000:
            return None
        if isinstance(domain, Functions):
            value: Any = _Function(rng.random())
        elif isinstance(domain, Symmetric):
            root = rng.normal(size=shape)
            value = root @ np.swapaxes(root, -1, -2) + np.eye(shape[-1])
        elif not isinstance(domain, Numbers):
            return None
        elif domain.whole and not shape:
            value = 4 + seed % 2 if variable.name in sizes else 4 - (place + seed) % 3
            if (value := max(int(domain.low.value) if domain.low else 0, value)) > 20:
                return None
        else:
            low = float(domain.low.value) if domain.low else 0.0
            high = float(domain.high.value) if domain.high else max(low, 0) + 1
            low = low if low < high else high - 1
            value = low + (high - low) * rng.uniform(0.15, 0.85, size=shape)
            if seed > 1 and not domain.high:
                value = low + (value - low) * 10 ** rng.uniform(-0.5, 1.5)
                value = value if domain.low else value * rng.choice((-1, 1), size=shape)
        values[variable.name] = value
    return values


def _agree(sides: tuple[Term, ...], values: Mapping[str, Any]) -> bool | None:
    """None where a side is undefined."""
    try:
        left, right = evaluate_all(sides, values)
        gap, scale = np.abs(left - right).max(), (np.abs(left) + np.abs(right)).max()
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None
    return bool(gap <= 1e-9 * scale + 1e-13) if np.isfinite(gap) else None


@lru_cache(maxsize=64)
def is_identity(statement: Statement) -> bool:
    """Whether the sides agree with no regard to the hypotheses, as far as two points can show."""
    for term in walk(*statement.goal.terms):
        if (
            _is_long(term)
            or term.op in PIECEWISE
            or (term.op == "norm" and term.args[1:] != (const(2),))
        ):
            return False
    draws = (_draw(statement.variables, seed) for seed in (0, 1))
    with np.errstate(all="ignore"):
        return all(each is not None and _agree(statement.goal.terms, each) for each in draws)


def is_slip(statement: Statement, *, substituted: bool, inner: bool) -> bool:
    """`substituted`: a definition was put in, so that the sides may rightly be the same term.

    inner: it stands inside an expectation or the like, where one letter may do for another.
    """
    goal = statement.goal
    if len(goal.left.free ^ goal.right.free) > 2 or any(map(_is_long, walk(*goal.terms))):
        return False
    ops = {each.op for each in walk(*goal.terms)}
    if ops & (PIECEWISE - {"sqrt", "abs"}):
        return False  # a few points cannot show that a repair is an identity
    if not substituted and _skeleton(goal.left) == _skeleton(goal.right):
        return False
    points = _points(statement, _SEEDS if "abs" in ops else (0, 1))
    # A definition may have been put in with the indices of the place where it stands.
    keeps_letters = inner or substituted or "abs" in ops
    with np.errstate(all="ignore"):
        if not points or any(_agree(goal.terms, each) is not False for each in points):
            return False
        marker = _Marker(statement)
        sides = tuple(marker.marked(side, is_summand=True) for side in goal.terms)
        for point in points:
            point |= {f"#{k}": _value(own, point) for k, (own, _) in enumerate(marker.sites)}
        return len(marker.sites) > 4 and any(
            all(_agree(sides, {**point, name: _value(repair, point)}) for point in points)
            for name, repair in islice(marker.repairs(), _MOST_REPAIRS)
            if isinstance(repair, float)
            or not (inner or (keeps_letters and isinstance(marker.sites[int(name[1:])][0], tuple)))
        )


def is_multiple(statement: Statement) -> bool:
    """Whether one side is a fixed multiple of the other, so that only zero could satisfy it."""
    terms = list(walk(*statement.goal.terms))
    if any(_is_long(each) or each.op in PIECEWISE - {"sqrt"} for each in terms):
        return False
    try:
        with np.errstate(all="ignore"):
            sides = [evaluate_all(statement.goal.terms, at) for at in _points(statement, range(3))]
            ratios = np.concatenate([np.ravel(np.divide(*each)) for each in sides])
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return False
    is_far = 0.01 < ratios[0] < 0.95 or 1.05 < ratios[0] < 100  # so it is no rounding
    return bool(is_far and statement.variables and np.allclose(ratios, ratios[0], rtol=1e-9))


def never_agree(statement: Statement) -> bool:
    """Whether the sides differ at points of every sign and scale."""
    if any(map(_is_long, walk(*statement.goal.terms))):
        return False
    with np.errstate(all="ignore"):
        found = {_agree(statement.goal.terms, each) for each in _points(statement, _SEEDS)}
    return found - {None} == {False}


def touch(statement: Statement) -> bool:
    """Whether the sides agree where all counts are one, and all other numbers are one or zero."""
    if any(map(_is_long, walk(*statement.goal.terms))):
        return False
    for value in (1.0, 0.0):
        point: dict[str, Any] = {}
        for each in statement.variables:
            shape = [1 if size.free else int(size.value) for size in each.shape]
            if isinstance(each.domain, Functions) or np.prod(shape) > 10_000:
                return False
            is_count = isinstance(each.domain, Numbers) and each.domain.whole and not shape
            point[each.name] = 1 if is_count else np.full(shape, value)
        is_trivial = not value and any(each.shape for each in statement.variables)
        with np.errstate(all="ignore"):
            if not is_trivial and _agree(statement.goal.terms, point):
                return True
    return False


def _points(statement: Statement, seeds: Iterable[int]) -> list[dict[str, Any]]:
    found = [_draw(statement.variables, seed) for seed in seeds]
    return [] if None in found else [each for each in found if each is not None]


def _is_long(term: Term) -> bool:
    """Whether it is a sum that could take long to work out."""
    ends = list(walk(*term.args[1:3])) if term.op in BINDERS else []
    return any(
        each.op in ("pow", "exp") or (each.op == "const" and each.value > 30) for each in ends
    )


def _value(repair: _Repair, point: Mapping[str, Any]) -> Any:
    return repair if isinstance(repair, float) else np.asarray(point[repair[0]], float) ** repair[1]


def _skeleton(term: Term) -> Term:
    """The term without signs, numbers and names. "|a + b| = |a - b|" may be a fact of its own."""
    if term.op == "neg" or (term.op == "mul" and not term.args[0].free):
        return _skeleton(term.args[-1])
    if term.op in ("pow", "div") and not term.args[1].free:
        return _skeleton(term.args[0])
    return Term("add" if term.op == "sub" else term.op, tuple(map(_skeleton, term.args)))


class _Marker:
    """Puts a variable of its own at each place of an equation where a slip may be."""

    def __init__(self, statement: Statement) -> None:
        self.sites: list[_Site] = []
        shared = statement.goal.left.free & statement.goal.right.free
        self.shared = [
            each
            for each in statement.variables
            if each.name in shared and isinstance(each.domain, Numbers | Symmetric)
        ]
        self.names = {each.name for each in statement.variables}

    def repairs(self) -> Iterator[tuple[str, _Repair]]:
        """The likeliest for each place come first."""
        for rank in range(max((len(each) for _, each in self.sites), default=0)):
            for place, (_, others) in enumerate(self.sites):
                yield from ((f"#{place}", each) for each in others[rank : rank + 1])

    def _site(self, own: _Repair, others: list[_Repair], *shape: Term) -> Term:
        self.sites.append((own, tuple(others)))
        return var(f"#{len(self.sites) - 1}", *shape)

    def marked(self, term: Term, *, is_summand: bool = False, is_base: bool = False) -> Term:
        changed = self._inner(term)
        may_be_squared = term.op == "var" and not term.shape and letter(term.value) in _SCALES
        if (term.op in ("norm", "abs") or may_be_squared) and not is_base:
            changed = changed ** self._site(1.0, [2.0])
        if not is_summand or term.op in ("add", "sub", "const"):
            return changed
        # Other letters may stand for a sign or an indicator, whose square needs no writing.
        numbers = [e.name for e in self.shared if not e.shape and letter(e.name) in _PARAMETERS]
        factors = [(name, power) for name in numbers for power in (1, -1)]
        return (
            self._site(1.0, [*_FACTORS[:3], *factors] if term.op != "var" else [*_FACTORS[:3]])
            * changed
        )

    def _inner(self, term: Term) -> Term:
        if term.op == "const" and term.value:
            value = float(term.value)
            near = [value + step for step in (-1, 1, -2, 2)] + [value * each for each in _FACTORS]
            return self._site(value, [each for each in dict.fromkeys(near) if each])
        if term.op == "var" and term.value in self.names:
            alike = [each.name for each in self.shared if each.shape == term.shape]
            others: list[_Repair] = [(name, 1) for name in alike if name != term.value]
            return self._site((term.value, 1), others, *term.shape) if others else term
        args = list(term.args)
        if term.op in BINDERS:
            args[3] = self.marked(args[3])
        elif term.op == "pow":
            args = [self.marked(args[0], is_base=True), self.marked(args[1])]
        elif term.op in ("entry", "norm"):
            args[0] = self.marked(args[0])
        elif term.op != "identity":
            args = [
                self.marked(each, is_summand=term.op in ("add", "sub", "sqrt", "exp", "log"))
                for each in args
            ]
        return rebuilt(term.op, tuple(args), term.value, term.shape) if args else term
