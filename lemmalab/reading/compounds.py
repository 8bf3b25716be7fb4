"""Names of several signs, and functions that are defined without a named argument.

What a paper shows to be one name, such as "Delta x" or the label "(a)", is written as one symbol.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.labels import label
from lemmalab.reading.formulas.nodes import (
    NABLA,
    PLACEHOLDER,
    Node,
    bracketed,
    factors,
    latex,
    product,
    replaced,
    scripts,
    symbol,
)
from lemmalab.reading.meaning.gradients import differential
from lemmalab.reading.meaning.ranks import Key, key
from lemmalab.reading.prose.declarations import DEFINING, defined

_STEPS = (symbol("\\Delta"), symbol("\\delta"))


class Compounds:
    """joined: the pairs of signs that make one name. functions: what only ever takes arguments."""

    def __init__(self, formulas: Sequence[Formula]) -> None:
        rows = [row for f in formulas for side in f.sides for row in _rows(side)]
        pairs = [(_core(a), b) for row in rows for a, b in pairwise((*row, Node("")))]
        lone = {a for a, b in pairs if _core(b).kind != "symbol"}
        heads = [factors(f.sides[0]) for f in formulas if f.signs and f.signs[0] in DEFINING]
        self.joined = {
            (first, rest[0].text)
            for first, *rest in heads
            if (first.kind == "nabla" and first != NABLA) or (first in _STEPS and first not in lone)
            if rest and defined(product(tuple(rest))) and rest[0].text not in tuple("dnKNT")
        }
        self.functions = {key(a) for a, b in pairs if a.kind == "symbol" and _is_argument(b)}
        for each in formulas:
            if "\\in" in each.signs or not (_pointwise(each, self.functions) or ":" in each.signs):
                own = [row for side in each.sides for row in _rows(side) if each.signs]
                ends = (pair for row in own for pair in pairwise((*row, Node(""))))
                self.functions -= {key(_core(a)) for a, b in ends if _core(b).text != "( )"}

    def rewritten(self, formula: Formula, labels: set[Node]) -> Formula:
        """labels: those that its passage defines."""
        sides = tuple(self._node(side, labels) for side in formula.sides)
        sides = _pointwise(formula, self.functions) or sides
        return formula if sides == formula.sides else replace(formula, sides=sides)

    def _node(self, node: Node, labels: set[Node], *, is_argument: bool = False) -> Node:
        if labels and node.kind == "fence" and not is_argument and (own := label(latex(node))):
            return own if own in labels else node
        if node.kind in ("symbol", "other") or not node.kids:
            return node
        found: list[Node] = []
        for kid in node.kids:
            last = found[-1] if found and node.kind == "product" else Node("")
            takes = scripts(last)[0].kind in ("symbol", "function", "fence", "nabla")
            kid = self._node(
                kid, labels, is_argument=takes or (is_argument and node.kind == "power")
            )
            if (last, (core := _core(kid)).text) in self.joined:
                found[-1] = replaced(kid, core, core._replace(text=f"{{{last.text} {core.text}}}"))
            else:
                found += factors(kid) if node.kind == "product" else [kid]
        return product(tuple(_partials(list(factors(node._replace(kids=tuple(found)))))))


def labels_of(formulas: Sequence[Formula]) -> set[Node]:
    named = (each.sides[0] for each in formulas if each.signs[:1] == (":=",))
    return {
        label(latex(each)) or each for each in named if each.kind == "fence" or "(" in each.text
    }


def _rows(node: Node) -> Iterator[tuple[Node, ...]]:
    """The factors of each product in it, where a symbol alone is a product too."""
    yield factors(node)
    for part in map(_core, factors(node)):
        for kid in part.kids if part.kind != "symbol" else ():
            yield from _rows(kid)


def _core(node: Node) -> Node:
    return _core(node.kids[0]) if node.kind in ("power", "transpose") else node


def _is_argument(node: Node) -> bool:
    return node.text == "( )" and [each.kind for each in node.kids] == ["symbol"]


def _pointwise(formula: Formula, functions: set[Key]) -> tuple[Node, ...]:
    """The sides of "h = f + c g", with an argument for each function."""

    def applied(node: Node) -> Node | None:
        if node.kind in ("sum", "minus"):
            kids = tuple(filter(None, map(applied, node.kids)))
            return node._replace(kids=kids) if len(kids) == len(node.kids) else None
        *scale, last = factors(node)
        inner = (each for part in scale for each in part.walk())
        if any(
            key(each) in functions or each.kind in ("operator", "nabla", "other", "function")
            for each in inner
        ):
            return None
        is_function = last.kind == "symbol" and key(last) in functions
        return product((*scale, last, bracketed(PLACEHOLDER))) if is_function else None

    if formula.signs not in (("=",), (":=",)) or formula.sides[0].kind != "symbol":
        return ()
    left, right = map(applied, formula.sides)
    return (left, right) if left and right else ()


def _partials(parts: list[Node]) -> Iterator[Node]:
    """The factors, with each derivative of f(x) by x_i as an entry of the gradient."""
    while parts:
        part = parts.pop(0)
        function, by, order = differential(part) or ((), part, 0)
        call = [*function, *parts][:2]
        is_entry = order == 1 and by.kids in ((symbol("i"),), (symbol("j"),)) and len(function) < 3
        if is_entry and call[1:] and call[0].kind == "symbol" and call[1].text == "( )":
            point = call[1].kids
            if point == (symbol(by.text),) or (
                len(function) == len(point) == 1
                and by not in call[1].walk()
                and by.text in ("x", point[0].text)
            ):
                parts = [*function, *parts]
                part = Node("subscript", "", (NABLA, by.kids[0]))
        yield part
