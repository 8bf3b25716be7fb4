"""Notices a NaN that a comparison would swallow: `nan > 2` is False, so its event never happens."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from lemmalab.declaring.claims import Check
from lemmalab.sampling.twinned import ORDERS, Hooks, Rewriter
from lemmalab.tracing.twins import hook

_TESTING = frozenset({"isnan", "isfinite"})
"""Code that uses one of these names may compare a NaN."""

_HANDLING = _TESTING | {"where", "select", "nan_to_num", "nansum", "nanmean", "nanmax", "nanmin"}
"""Code that uses one of these names may compute a NaN, as long as it compares none."""

_COMPARING = {"max", "min", "greater", "greater_equal", "less", "less_equal"}


class _Watching(Rewriter):
    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if all(isinstance(op, ORDERS) for op in node.ops):
            node.left, *node.comparators = map(self._operand, [node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if name == "where" and node.args:  # a NaN in the branch that is not taken does no harm
            node.args[0] = self.visit(node.args[0])
            return node
        super().visit_Call(node)
        if name in _COMPARING and len(node.args) > 1:
            node.args = list(map(self._operand, node.args))
        is_draw = getattr(getattr(node.func, "value", None), "id", None) == "rng"
        return node if is_draw else hook("returned", node, node)

    def _operand(self, node: ast.expr) -> ast.expr:
        is_plain = isinstance(node, ast.Constant | ast.Starred)
        return node if is_plain else hook("operand", node, node)


class Watch(Hooks):
    """place: the author's line at which a NaN first arose, or None. compared: one was compared."""

    def __init__(self, check: Check) -> None:
        super().__init__(check.function, _Watching)
        path, self._line = check.location
        self._path, self._has_source = str(path), self.hooked is not check.function
        self.clear()

    def clear(self) -> None:
        self.place: str | None = None
        self.compared = False

    @property
    def complaint(self) -> str:
        return (
            f"{self.place}: NaN arose, and every comparison with NaN is false, so the event cannot "
            "be counted; treat that case with np.isnan or np.where"
        )

    def operand(self, value: Any) -> Any:
        if _has_nan(value):
            self.compared |= self._note(sys._getframe(1), _TESTING)
        return value

    def returned(self, value: Any) -> Any:
        """A library may return a NaN that no arithmetic flags, as SciPy does for a constant."""
        if _has_nan(value):
            self._note(sys._getframe(1), _HANDLING)
        return value

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Watch NumPy's arithmetic too. Without source, watch every return, which is slow."""

        def invalid(kind: str, flag: int) -> None:
            self._note(sys._getframe(1), _HANDLING)

        def returning(frame: FrameType, event: str, value: Any) -> None:
            if event != "return":
                return
            if self._is_own(frame) and any(map(_has_nan, frame.f_locals.values())):
                self._note(frame, _HANDLING)
            elif frame.f_back and self._is_own(frame.f_back) and _has_nan(value):
                self._note(frame.f_back, _HANDLING)

        # A profiler that is running could not be put back.
        is_profiled = not self._has_source and sys.getprofile() is None
        if is_profiled:
            sys.setprofile(returning)
        try:
            with np.errstate(all="ignore", invalid="call", call=invalid):
                yield
        finally:
            if is_profiled:
                sys.setprofile(None)

    def _is_own(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename == self._path

    def _note(self, origin: FrameType, excuses: frozenset[str]) -> bool:
        own, frame = [], origin
        while frame.f_back:
            own += [frame] * self._is_own(frame)
            frame = frame.f_back
        if any(excuses.intersection(each.f_code.co_names) for each in [origin, *own[:2]]):
            return False
        line = own[0].f_lineno if own else self._line
        self.place = self.place or f"{Path(self._path).name}:{line}"
        return True


def _has_nan(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return value != value
    if isinstance(value, np.ndarray):
        return value.dtype.kind == "f" and bool(np.count_nonzero(value != value))
    return isinstance(value, tuple) and any(map(_has_nan, value))
