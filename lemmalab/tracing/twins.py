"""Recompiles an author's function so that its literals, names and calls pass through hooks.

The twin shares the function's globals and closure, and changes neither.
"""

import __future__

import ast
import linecache
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NoReturn

from lemmalab.tracing.traces import Untraceable

# A constant of the new code, which the module of hooks then replaces. It needs no name that way.
HOOKS = "<the hooks of a trace>"


def twin(function: FunctionType, hooks: Any, rewriter: Any = None) -> FunctionType:
    """`rewriter` is a class of AST transformers, by default that of a trace."""
    code = function.__code__
    if any(each is hooks for each in code.co_consts):  # defined inside a twin
        return function
    linecache.lazycache(code.co_filename, function.__globals__)
    copy = FunctionType(
        _recompiled(code, code.co_filename, hooks, rewriter or _Rewriter),
        function.__globals__,
        function.__name__,
        function.__defaults__,
        function.__closure__,
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


@lru_cache(maxsize=1024)
def _recompiled(code: CodeType, file: str, hooks: Any, rewriter: Any) -> CodeType:
    def namesakes(codes: list[CodeType]) -> list[CodeType]:
        place = code.co_qualname, code.co_firstlineno
        return [each for each in codes if (each.co_qualname, each.co_firstlineno) == place]

    flags = code.co_flags & __future__.annotations.compiler_flag
    body, codes = _module("".join(linecache.getlines(file)), file, flags)
    own = [each for each in body if _first_line(each) <= code.co_firstlineno <= _last_line(each)]
    # Bytecode differs a little between a statement compiled alone and within its module.
    if code not in (originals := namesakes(codes)):
        originals = namesakes(_compiled(own, file, flags))
    if code in originals:
        changed = [ast.fix_missing_locations(rewriter().visit(_copy(each))) for each in own]
        if len(rewritten := namesakes(_compiled(changed, file, flags))) == len(originals):
            found = rewritten[originals.index(code)]
            if found.co_freevars == code.co_freevars:
                return _with_hooks(found, hooks)
    raise Untraceable(f"the source of {code.co_name} is not available")


def _compiled(statements: list[ast.stmt], file: str, flags: int) -> list[CodeType]:
    return [*_nested(compile(ast.Module(statements, []), file, "exec", flags, dont_inherit=True))]


@lru_cache(maxsize=32)
def _module(text: str, file: str, flags: int) -> tuple[list[ast.stmt], list[CodeType]]:
    body: list[ast.stmt] = []
    with suppress(SyntaxError):  # the file has changed since it was loaded, or is a notebook's cell
        return (body := ast.parse(text).body), _compiled(body, file, flags)
    return body, []


def _copy(node: Any) -> Any:
    if isinstance(node, ast.AST):
        return type(node)(**{name: _copy(value) for name, value in vars(node).items()})
    return [_copy(each) for each in node] if isinstance(node, list) else node


def _first_line(statement: ast.stmt) -> int:
    return min(each.lineno for each in [statement, *getattr(statement, "decorator_list", [])])


def _last_line(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno


def _nested(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield each
            yield from _nested(each)


def _with_hooks(code: CodeType, hooks: Any) -> CodeType:
    constants = [
        _with_hooks(each, hooks) if isinstance(each, CodeType) else each for each in code.co_consts
    ]
    replaced = [hooks if isinstance(each, str) and each == HOOKS else each for each in constants]
    return code.replace(co_consts=(*replaced, hooks))


def hook(name: str, place: ast.AST, *arguments: Any) -> ast.expr:
    """Return a call of the hook of this name."""
    nodes = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    call = ast.Call(ast.Attribute(ast.Constant(HOOKS), name, ast.Load()), nodes, [])
    return ast.copy_location(call, place)


def _operand(op: ast.operator, right: ast.expr) -> ast.expr:
    if isinstance(op, ast.Div | ast.Pow):
        return hook("divisor" if isinstance(op, ast.Div) else "exponent", right, right)
    return right


def refuse(reason: str) -> NoReturn:
    raise Untraceable(reason)


_REFUSED: dict[type, str] = {
    **dict.fromkeys((ast.Try, ast.TryStar), "it catches exceptions"),
    **dict.fromkeys((ast.Global, ast.Nonlocal), "it changes a variable outside itself"),
    ast.Match: "it uses match",
}


class _Rewriter(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        if type(node) in _REFUSED:
            # The statement stays, since it decides which names are local.
            refusal = ast.copy_location(ast.Expr(hook("refuse", node, _REFUSED[type(node)])), node)
            return [refusal, node]
        self.generic_visit(node)
        method = getattr(self, f"after_{type(node).__name__.lower()}", None)
        return method(node) if method else node

    def after_constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, complex):
            return hook("refuse", node, "it uses complex numbers")
        return hook("literal", node, repr(node.value)) if isinstance(node.value, float) else node

    def after_name(self, node: ast.Name) -> ast.expr:
        return hook("load", node, node) if isinstance(node.ctx, ast.Load) else node

    def after_attribute(self, node: ast.Attribute) -> ast.expr:
        if isinstance(node.ctx, ast.Load):
            return hook("attribute", node, node.value, node.attr)
        node.value = hook("refuse", node, f"it sets the attribute {node.attr}")
        return node

    def after_subscript(self, node: ast.Subscript) -> ast.expr:
        node.slice = hook("index", node, node.slice)
        if isinstance(node.ctx, ast.Load):
            return hook("load", node, node)
        node.value = hook("target", node, node.value)
        return node

    def after_slice(self, node: ast.Slice) -> ast.expr:
        return hook("span", node, node.lower, node.upper, node.step)

    def after_call(self, node: ast.Call) -> ast.expr:
        node.func = hook("callee", node, node.func)
        return hook("load", node, node)

    def after_binop(self, node: ast.BinOp) -> ast.expr:
        node.right = _operand(node.op, node.right)
        return node

    def after_augassign(self, node: ast.AugAssign) -> ast.stmt:
        node.value = _operand(node.op, node.value)
        if not isinstance(node.target, ast.Name):
            return node
        # The target is read without a hook, and may be changed in place.
        name = ast.copy_location(ast.Name(node.target.id, ast.Load()), node)
        checked = hook("changed", node, hook("load", node, name))
        result = hook("updated", node, type(node.op).__name__, checked, node.value)
        return ast.copy_location(ast.Assign([node.target], result), node)

    def after_compare(self, node: ast.Compare) -> ast.expr:
        kinds = [type(op).__name__ for op in node.ops]
        if len(kinds) == 1:
            return hook("compare", node, kinds[0], node.left, node.comparators[0])
        return hook("refuse", node, "it chains `is`") if {"Is", "IsNot"} & set(kinds) else node

    def after_raise(self, node: ast.Raise) -> ast.stmt:
        # The message would turn a variable into text. It is never reached, but keeps its names.
        node.exc = ast.BoolOp(ast.Or(), [hook("fail", node), node.exc or ast.Constant(None)])
        return node

    def after_assert(self, node: ast.Assert) -> ast.stmt:
        node.test = ast.BoolOp(ast.Or(), [node.test, hook("fail", node)])
        return node
