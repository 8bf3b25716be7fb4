"""A sum, a product or a maximum that is written with dots, as one that is written with an index."""

from collections.abc import Sequence

from lemmalab.reading.formulas.nodes import Node, product, symbol

_INDEX = symbol("\\iota")


def without_dots(name: str, parts: Sequence[Node]) -> Node | None:
    """From "a_1, ..., a_n" or "a_1, a_2, ..., a_n". `name` is that of the big operator."""
    if len(parts) not in (3, 4) or parts[-2].kind != "dots":
        return None
    *firsts, _, last = parts
    ends: set[tuple[Node, Node]] = set()
    body = _pattern(firsts[-1], last, ends)
    if len(ends) != 1:
        return None
    [(low, high)] = ends
    if not low.text.isdecimal() or high.kind == "number":
        return None
    if len(firsts) == 2:
        low = Node("number", str(int(low.text) - 1))
        if firsts[0] != _at(body, low):
            return None
    below = Node("subscript", "", (Node("big", name), Node("relation", "=", (_INDEX, low))))
    return product((Node("power", "", (below, high)), Node("fence", "( )", (body,))))


def _pattern(first: Node, last: Node, ends: set[tuple[Node, Node]]) -> Node:
    if first == last:
        return first
    if first[:2] == last[:2] and len(first.kids) == len(last.kids):
        pairs = zip(first.kids, last.kids, strict=True)
        return first._replace(kids=tuple(_pattern(*pair, ends) for pair in pairs))
    ends.add((first, last))
    return _INDEX


def _at(body: Node, value: Node) -> Node:
    if body == _INDEX:
        return value
    return body._replace(kids=tuple(_at(kid, value) for kid in body.kids))
