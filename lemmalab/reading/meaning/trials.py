"""A few tame instances of a statement, in floats, to see at once whether it plainly fails.

They only choose what is searched. No verdict but `unread` rests on them.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from lemmalab.evaluating.floats import evaluate, evaluate_all
from lemmalab.statements.statement import (
    Functions,
    Minimises,
    Norms,
    Numbers,
    Relation,
    Statement,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import BINDERS, Term, const, walk

Point = dict[str, Any]
PIECEWISE = {"abs", "min", "max", "sqrt", "sign", "floor", "ceil", "maximum", "minimum", "where"}
FEW, MANY = 24, 120
_ROUNDING, _PLAINLY = 1e-9, 1e-6
_WORK, _LIGHT = 1000, 500
"""Steps of evaluation: for each instance that is asked for, and in a light statement."""

_FAULTS = (ArithmeticError, LookupError, TypeError, ValueError)


@dataclass(frozen=True)
class _Function:
    """A cone, or a sum over the entries whose second derivatives are `bend` give or take `wave`."""

    minimiser: Any
    bend: Any = 0.0
    wave: Any = 0.0
    slope: float = 0.0

    def __call__(self, point: Any) -> Any:
        away = point - self.minimiser
        curved = np.sum(self.bend * away**2 / 2 + self.wave * (1 - np.cos(away)))
        return curved + self.slope * np.sqrt(np.sum(away**2)) + np.sum(self.minimiser)

    def gradient(self, point: Any) -> Any:
        away = point - self.minimiser
        length = np.sqrt(np.sum(away**2)) or 1.0
        return (self.bend + self.slope / length) * away + self.wave * np.sin(away)


def slack(relation: Relation, point: Mapping[str, Any]) -> float:
    """By how much it is met, as a share of its sides. It is NaN where they are undefined."""
    gap, scale = _gap(relation, point)
    if relation.op in ("==", "!="):
        return -abs(gap) / scale if relation.op == "==" else abs(gap) / scale - _PLAINLY
    return gap / scale


def fails(relation: Relation, point: Mapping[str, Any]) -> bool:
    return slack(relation, point) < -_PLAINLY


def meets(relation: Relation, point: Mapping[str, Any]) -> bool:
    return slack(relation, point) > (_ROUNDING if relation.op == "<" else -_ROUNDING)


def meets_each(relation: Relation, points: Mapping[str, Any], count: int) -> Any:
    """Like `meets`, where some values have one more axis, of this length."""
    try:
        with np.errstate(all="ignore"):
            sides = evaluate_all(relation.terms, points)
            left, right = (
                np.reshape(each, (-1, *np.shape(each)[np.ndim(each) - len(side.shape) :]))
                for each, side in zip(sides, relation.terms, strict=True)
            )
            if relation.op == "<<" or left.ndim != right.ndim:
                return np.ones(count, bool)
            gap = right - left if relation.op != "==" else -abs(right - left)
            margin = gap + _PLAINLY * (1e-3 + abs(left) + abs(right))
            return np.broadcast_to(margin.reshape(len(margin), -1).min(axis=1) >= 0, count)
    except _FAULTS:
        return np.zeros(count, bool)


def _gap(relation: Relation, point: Mapping[str, Any]) -> tuple[float, float]:
    try:
        with np.errstate(all="ignore"):
            left, right = evaluate_all(relation.terms, point)
            gap, scale = right - left, abs(left) + abs(right)
            if np.ndim(gap):
                gap = np.linalg.eigvalsh((gap + gap.T) / 2) if relation.op == "<<" else gap
                gap = abs(gap).max() if relation.op in ("==", "!=") else gap.min()
                scale = np.max(scale)
    except _FAULTS:
        return np.nan, 1.0
    return (float(gap), float(scale) + 1e-3) if scale < 1e12 else (np.nan, 1.0)


@lru_cache(maxsize=16)
def instances(statement: Statement, count: int = FEW) -> list[Point]:
    """Points that meet its hypotheses, and at which its goal is defined. There may be none.

    For an inequality, every second one is likely to make it tight: its vectors are parallel, its
    functions are extreme, and some hypotheses are met with equality.
    """
    if not _can_try(statement):
        return []
    is_cheap = statement.goal.op != "==" and sum(map(_cost, statement.terms)) < 50
    count = max(count, 2 * FEW) if is_cheap else count
    return list(islice(_instances(statement, count), count))


def is_light(statement: Statement) -> bool:
    """Whether many instances of it are quick to work out."""
    return sum(map(_cost, statement.terms)) < _LIGHT


def breaks(statement: Statement) -> bool:
    return diverges(statement) or any(fails(statement.goal, each) for each in instances(statement))


@lru_cache(maxsize=64)
def diverges(statement: Statement) -> bool:
    """Whether an integral has no value at some point that meets the hypotheses."""
    integrals = tuple(each for each in walk(*statement.goal.terms) if each.op == "integral")
    anywhere = replace(statement, goal=Relation(const(0), "==", const(0)))
    with suppress(*_FAULTS), np.errstate(all="ignore"):
        points = instances(anywhere) if integrals else []
        return any(np.isnan(evaluate_all(integrals, each)).any() for each in points)
    return False


@lru_cache(maxsize=64)
def is_identity(statement: Statement) -> bool:
    """Whether the sides agree with no regard to the hypotheses, as far as two points can show."""
    for term in walk(*statement.goal.terms):
        if term.op in PIECEWISE or (term.op == "norm" and term.args[1:] != (const(2),)):
            return False
    points = (_drawn(statement, np.random.default_rng(seed), seed, False) for seed in (1, 2))
    can_try = _can_try(statement) and not diverges(statement)
    return can_try and all(meets(statement.goal, each) for each in points)


def _can_try(statement: Statement) -> bool:
    """A sum with a power or a large number for an end could take long to work out."""
    ends = walk(*(end for t in walk(*statement.terms) if t.op in BINDERS for end in t.args[1:3]))
    if any(e.op in ("pow", "exp") or (e.op == "const" and e.value > 30) for e in ends):
        return False
    sizes = _sizes(statement)
    return all(
        isinstance(each.domain, Numbers | Symmetric | Functions)
        and all(size.op == "var" or size.value <= 20 for size in each.shape)
        and not (each.name in sizes and _ends(each)[0] > 8)
        for each in statement.variables
    )


@lru_cache(maxsize=16)
def _sizes(statement: Statement) -> set[str]:
    shapes = [(*v.shape, getattr(v.domain, "count", None)) for v in statement.variables]
    shapes += [each.args[1:3] for each in walk(*statement.terms) if each.op in BINDERS]
    return {name for shape in shapes for size in shape if size for name in size.free}


def _instances(statement: Statement, count: int) -> Iterator[Point]:
    rng, moves, found = np.random.default_rng(0), _moves(statement), 0
    relations = [each for each in statement.hypotheses if isinstance(each, Relation)]
    cost = sum(map(_cost, statement.goal.terms)) + sum(
        4 * _cost(t) for r in relations for t in r.terms
    )
    for number in range(min(4 * count, 12 + _WORK * count // cost)):
        if number > 24 + 12 * found:
            return
        is_tight = statement.goal.op != "==" and number % 2 == 1
        point = _drawn(statement, rng, number, is_tight)
        for each in statement.hypotheses:
            if isinstance(each, Minimises):
                if each.point.op != "var" or not isinstance(point[each.function], _Function):
                    return
                point[each.point.value] = point[each.function].minimiser
        for relation, variable in moves:
            _move(point, relation, variable, rng, is_tight and rng.random() < 0.75)
        if all(meets(r, point) for r in relations) and not np.isnan(slack(statement.goal, point)):
            found += 1
            yield point


@lru_cache(maxsize=256)
def _cost(term: Term) -> int:
    """The steps of one evaluation, where a sum has three terms."""
    return sum(3 * _cost(each.args[3]) if each.op in BINDERS else 1 for each in walk(term))


def _ends(variable: Variable) -> tuple[float, float]:
    low, high = (getattr(variable.domain, end, None) for end in ("low", "high"))
    return float(low.value) if low else -np.inf, float(high.value) if high else np.inf


def _drawn(statement: Statement, rng: np.random.Generator, number: int, is_tight: bool) -> Point:
    point: Point = {}
    sizes, line = _sizes(statement), rng.normal(size=20)
    for variable in statement.variables:
        domain, (low, high) = variable.domain, _ends(variable)
        shape = [int(point.get(size.value, size.value)) for size in variable.shape]
        value: Any
        if isinstance(domain, Norms):
            value = _Function(np.zeros(shape), slope=rng.uniform(0.5, 2))
        elif isinstance(domain, Functions):
            is_bounded = any(
                getattr(h, "function", "") == variable.name for h in statement.hypotheses
            )
            count = int(point.get(domain.count.value, domain.count.value)) if domain.count else 1
            value = [
                _function(domain, shape, point, rng, is_tight, is_bounded) for _ in range(count)
            ]
            value = value if domain.count else value[0]
        elif isinstance(domain, Symmetric):
            turn = np.linalg.qr(rng.normal(size=shape))[0]
            spectrum = _between(low, high, shape[:-1], rng)
            value = (turn * spectrum[..., None, :]) @ np.swapaxes(turn, -1, -2)
        elif getattr(domain, "whole", False):
            first = max(low, min(1 + (variable.name in sizes), high) if low > -np.inf else -2)
            reach = 2 if variable.name in sizes else 2 + 6 * (number % 3 == 0)
            first = low if is_tight and variable.name not in sizes and low > -np.inf else first
            value = rng.integers(int(min(first, high)), int(min(first + reach, high)) + 1, shape)[
                ()
            ]
        elif is_tight and shape and (low, high) == (-np.inf, np.inf):
            value = _between(low if number % 4 == 1 else 0, high, shape[:-1], rng)
            value = value[..., None] * line[: shape[-1]]
        else:
            value = _between(low, high, shape, rng)
        point[variable.name] = value
    return point


def _between(low: float, high: float, shape: list[int], rng: np.random.Generator) -> Any:
    if high - low < np.inf:
        return np.asarray(rng.uniform(low, high, size=shape))
    size = 10 ** np.asarray(rng.normal(size=shape) * 0.4)
    if low > -np.inf or high < np.inf:
        return np.asarray(low + size if low > -np.inf else high - size)
    return np.asarray(np.where(rng.random(size=shape) < 0.5, size, -size))


def _function(
    domain: Functions,
    shape: list[int],
    point: Point,
    rng: np.random.Generator,
    is_extreme: bool,
    is_bounded: bool,
) -> _Function:
    given = domain.modulus, domain.smoothness, domain.lipschitz
    low, high, slope = (float(np.min(evaluate(e, point))) if e else None for e in given)
    centre = rng.normal(size=shape)
    if slope is not None:
        return _Function(centre, slope=slope)
    high = abs(low or 0) + rng.uniform(1, 3) if high is None else high
    low = (0 if is_bounded else -high) if low is None else low
    if is_extreme:
        return _Function(centre, high if rng.random() < 0.6 else low)
    return _Function(centre, (low + high) / 2, (high - low) / 2 * rng.uniform(-1, 1, size=shape))


def _moves(statement: Statement) -> list[tuple[Relation, Variable]]:
    """Hypotheses in turn, each with a variable that can be moved without upsetting those before."""
    fixed = {name for v in statement.variables for each in v.parameters for name in each.free}
    fixed |= {n for h in statement.hypotheses if isinstance(h, Minimises) for n in h.point.free}
    movable = [
        each
        for each in sorted(statement.variables, key=lambda each: len(each.shape))
        if isinstance(each.domain, Numbers) and not each.domain.whole and each.name not in fixed
    ]
    waiting = {
        each: each.left.free | each.right.free
        for each in sorted(statement.hypotheses, key=lambda h: getattr(h, "op", "") != "==")
        if isinstance(each, Relation) and each.op != "!="
    }
    moves = []
    while waiting:
        own = (
            (relation, variable)
            for relation, names in waiting.items()
            for variable in sorted(movable, key=lambda each: each.term not in relation.terms)
            if variable.name in names
            and sum(variable.name in each for each in waiting.values()) == 1
        )
        if move := next(own, None):
            moves.append(move)
        # With no such variable, the last one is left to chance.
        del waiting[move[0] if move else next(reversed(waiting))]
    return moves[::-1]


def _move(
    point: Point, relation: Relation, variable: Variable, rng: np.random.Generator, is_tight: bool
) -> None:
    """Go along a line by secants, to where the relation is just met or somewhat beyond."""
    name, start, (low, high) = variable.name, point[variable.name], _ends(variable)
    stops = relation.op == "==" or (is_tight and relation.op != "<")
    if not stops and meets(relation, point):
        return
    way = start * rng.uniform(0.5, 1.5, size=np.shape(start))
    steps, gaps = [0.0, -0.3], [_gap(relation, point)[0]]
    if relation.op == "==" and variable.term in relation.terms and variable.shape:
        other = relation.terms[relation.left == variable.term]
        try:
            way, steps, gaps = evaluate(other, point) - start, [1.0], [0.0]
        except _FAULTS:
            return
    while 1e-12 < abs(gaps[-1]) < np.inf and len(steps) < 9:
        point[name] = start + steps[-1] * way
        gaps.append(_gap(relation, point)[0])
        change = gaps[-1] - gaps[-2]
        steps.append(steps[-1] - gaps[-1] * (steps[-1] - steps[-2]) / (change or np.inf))
    step = steps[-1] if len(steps) != 2 else 0.0
    value = start + step * way
    value = (
        value
        if stops
        else value + np.sign(step) * rng.uniform(0.05, 1) * way * min(1, abs(1 + step))
    )
    point[name] = value if np.all((low < value) & (value < high)) else start
