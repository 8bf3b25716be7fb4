"""Runs an author's function with hooks in its comparisons, and in those of its own helpers."""

import ast
import os
from collections.abc import Callable
from types import FunctionType
from typing import Any

from lemmalab.tracing.traces import Untraceable
from lemmalab.tracing.twins import hook, twin

ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_MOST_REMEMBERED = 256


class Rewriter(ast.NodeTransformer):
    """Passes each function that is called by its bare name through `Hooks.callee`."""

    is_inside = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if self.is_inside and any("jit" in ast.unparse(each) for each in node.decorator_list):
            return node  # numba cannot compile a hook
        was_inside, self.is_inside = self.is_inside, True
        self.generic_visit(node)
        self.is_inside = was_inside
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name):
            node.func = hook("callee", node, node.func)
        return node


class Hooks:
    """`hooked` is the function with the hooks in place, or the same one if it has no source."""

    def __init__(self, function: Callable[..., Any], rewriter: type[Rewriter]) -> None:
        self._folder = os.path.dirname(function.__code__.co_filename)
        self._rewriter = rewriter
        self._twins: dict[FunctionType, FunctionType] = {}
        self.hooked = self.callee(function)

    def callee(self, function: Any) -> Any:
        """Helpers in the function's own folder get the hooks too. Libraries do not."""
        if type(function) is not FunctionType:
            return function
        if function not in self._twins:
            if len(self._twins) > _MOST_REMEMBERED:  # each call may make closures of its own
                self._twins.clear()
            is_own = os.path.dirname(function.__code__.co_filename) == self._folder
            try:
                self._twins[function] = twin(function, self, self._rewriter) if is_own else function
            except Untraceable:
                self._twins[function] = function
        return self._twins[function]
