"""Says by how much an event failed to happen, though the author's function returns only a boolean.

Each comparison gives a boolean that carries its margin, which is above zero where it is true.
`and` takes the least margin, `or` the largest, and `not` changes the sign.
"""

import ast
import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from lemmalab.sampling.twinned import Hooks, Rewriter
from lemmalab.tracing.twins import hook

_COMPARISONS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "Lt": (operator.lt, operator.neg),
    "LtE": (operator.le, operator.neg),
    "Gt": (operator.gt, operator.pos),
    "GtE": (operator.ge, operator.pos),
    "Eq": (operator.eq, lambda gap: np.where(gap == 0, np.inf, -abs(gap))),
    "NotEq": (operator.ne, lambda gap: np.where(gap == 0, -np.inf, abs(gap))),
}
_JOINS: dict[Any, Callable[..., Any]] = {
    **dict.fromkeys((np.logical_and, np.bitwise_and), np.fmin),
    **dict.fromkeys((np.logical_or, np.bitwise_or), np.fmax),
    **dict.fromkeys((np.logical_not, np.invert), np.negative),
}
_DEEPEST = 4


class Event(np.ndarray):
    """`plain` is what the comparison itself gave. A view or a copy has neither attribute."""

    margin: Any = None
    plain: Any = None

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            options["out"] = tuple(map(_plain, options["out"]))
        is_logic = ufunc in _JOINS and method == "__call__"
        margin = _JOINS[ufunc](*map(margin_of, inputs)) if is_logic else None
        values = list(map(_plain, inputs))
        if ufunc is np.add and all(type(each) in (bool, int) for each in values):
            return sum(values)  # Python adds two booleans as numbers, and NumPy does not
        result = getattr(ufunc, method)(*values, **options)
        return _event(result, margin) if is_logic and result.dtype == bool else result

    def __index__(self) -> int:
        return operator.index(_plain(self))

    def __getitem__(self, key: Any) -> Any:
        picked = self.view(np.ndarray)[key]
        return picked if self.margin is None else _event(picked, np.asarray(self.margin)[key])

    def any(self, axis: Any = None, *_: Any, **options: Any) -> Any:
        return self._reduced(np.any, np.fmax, -np.inf, axis, options.get("keepdims", False))

    def all(self, axis: Any = None, *_: Any, **options: Any) -> Any:
        return self._reduced(np.all, np.fmin, np.inf, axis, options.get("keepdims", False))

    def _reduced(self, test: Any, join: Any, initial: float, axis: Any, keepdims: bool) -> Any:
        margin = join.reduce(margin_of(self), axis, keepdims=keepdims, initial=initial)
        return _event(test(_plain(self), axis, keepdims=keepdims), margin)


def _event(result: Any, margin: Any) -> Event:
    event = np.asarray(result).view(Event)
    event.plain, event.margin = result, margin
    return event


def _plain(value: Any) -> Any:
    if not isinstance(value, Event):
        return value
    return value.view(np.ndarray) if value.plain is None else value.plain


def has_margin(value: Any) -> bool:
    return isinstance(value, Event) and value.margin is not None


def margin_of(value: Any) -> Any:
    return value.margin if has_margin(value) else np.where(_plain(value), np.inf, -np.inf)


def _is_number(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return type(value) is np.ndarray and value.dtype.kind in "fiu"
    return isinstance(value, int | float | np.integer | np.floating) and type(value) is not bool


def _deferred(node: ast.expr) -> ast.expr:
    nothing = ast.arguments([], [], None, [], [], None, [])
    return ast.copy_location(ast.Lambda(nothing, node), node)


def _can_be_deferred(node: ast.AST) -> bool:
    bound_to_scope = ast.NamedExpr | ast.Yield | ast.YieldFrom | ast.Await | ast.Lambda
    return not any(isinstance(each, bound_to_scope) for each in ast.walk(node))


class _Scoring(Rewriter):
    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        kinds = tuple(type(op).__name__ for op in node.ops)
        if not set(kinds) <= set(_COMPARISONS):
            return node
        place = f"{node.lineno}:{node.col_offset}"
        return hook("compare", node, place, kinds, node.left, *node.comparators)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        is_free = _can_be_deferred(node)
        self.generic_visit(node)
        later = map(_deferred, node.values[1:])
        is_and = isinstance(node.op, ast.And)
        return hook("join", node, is_and, node.values[0], *later) if is_free else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return hook("negated", node, node.operand) if isinstance(node.op, ast.Not) else node


class Scorer(Hooks):
    """margins: the place and the margin of each comparison, since the list was last cleared."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, _Scoring)
        self.margins: list[tuple[str, Any]] = []
        self._depth = 0

    def callee(self, function: Any) -> Any:
        if function is bool:
            return lambda value: value if has_margin(value) and not value.ndim else bool(value)
        if function is any or function is all:
            return functools.partial(_over_items, function)
        return super().callee(function)

    def compare(self, place: str, kinds: tuple[str, ...], *operands: Any) -> Any:
        results = []
        for kind, left, right in zip(kinds, operands, operands[1:], strict=False):
            test, signed = _COMPARISONS[kind]
            result = test(left, right)
            if _is_number(left) and _is_number(right):
                result = _event(result, signed(left * 1.0 - right))
                self.margins.append((place + kind, result.margin))
            results.append(result)
        return results[0] if len(results) == 1 else _over_items(all, results)

    def join(self, is_and: bool, value: Any, *later: Callable[[], Any]) -> Any:
        """Look past the operand that decides, if that is safe: the rest have margins too."""
        for operand in later:
            is_decided = bool(value) != is_and
            if is_decided and not (has_margin(value) and self._depth < _DEEPEST):
                return value
            self._depth += is_decided
            try:
                other = operand()
            except Exception:
                if is_decided:
                    return value
                raise
            finally:
                self._depth -= is_decided
            if (
                has_margin(value)
                and isinstance(other, Event | bool | np.bool_)
                and not np.ndim(other)
            ):
                value = _over_items(all if is_and else any, [value, other])
            elif not is_decided:
                value = other
        return value

    def negated(self, value: Any) -> Any:
        return _event(not value, -value.margin) if has_margin(value) else not value


def _over_items(test: Callable[..., bool], items: Iterable[Any]) -> Any:
    items = list(items)
    if not any(map(has_margin, items)):
        return test(items)
    margins = [margin_of(each if has_margin(each) else bool(each)) for each in items]
    return _event(test(items), functools.reduce(np.fmin if test is all else np.fmax, margins))
