"""A formula whose letters stand for anything: matching it to another, and putting values in."""

from collections.abc import Collection

from lemmalab.reading.formulas.nodes import Node, inside, number, symbol

Values = dict[str, Node]


def matched(pattern: Node, node: Node, free: Collection[str], found: Values) -> Values | None:
    if pattern.kind == "symbol" and not pattern.kids and pattern.text in free:
        return found if found.setdefault(pattern.text, inside(node)) == inside(node) else None
    if pattern[:2] != node[:2] or len(pattern.kids) != len(node.kids):
        return None
    for one, other in zip(pattern.kids, node.kids, strict=True):
        if pattern.kind == "symbol" and (form := shift(one)) and form[0] in free:
            one, other = symbol(form[0]), _index(Node("sum", "", (other, _whole(-form[1]))))
        if matched(one, other, free, found) is None:
            return None
    return found


def put(node: Node, values: Values) -> Node:
    """The node with these values put in, and each index written in one way."""
    if node.kind == "symbol" and not node.kids:
        return values.get(node.text, node)
    if node.kind == "symbol":
        return node._replace(kids=tuple(_index(put(kid, values)) for kid in node.kids))
    kids = [put(kid, values) for kid in node.kids]
    for place, (old, new) in enumerate(zip(node.kids, kids, strict=True)):
        is_whole = node.kind in ("fence", "relation", "fraction", "root", "list")
        if old.kind == "symbol" != new.kind and not is_whole and (node.kind, place) != ("sum", 0):
            kids[place] = Node("fence", "( )", (new,))
    if node.kind == "sum" and kids[0].kind == "sum":
        kids[:1] = kids[0].kids
    return node._replace(kids=tuple(kids))


def shift(node: Node) -> tuple[str, int] | None:
    """An index such as t + 1, as its letter and its number."""
    node = inside(node)
    if node.kind == "symbol" and not node.kids:
        return node.text, 0
    if node.kind == "number":
        return ("", int(node.text)) if node.text.isdecimal() else None
    parts = [each for kid in node.kids if (each := shift(kid))]
    letters = [name for name, _ in parts if name]
    if len(parts) < len(node.kids) or len(letters) > (node.kind == "sum"):
        return None
    offset = sum(each for _, each in parts)
    return {"sum": ("".join(letters), offset), "minus": ("", -offset)}.get(node.kind)


def _index(node: Node) -> Node:
    if not (form := shift(node)):
        return node.kids[0] if node.kind == "sum" and node.kids[1:] == (number(0),) else node
    return index(*form)


def index(name: str, offset: int) -> Node:
    if not (name and offset):
        return symbol(name) if name else _whole(offset)
    return Node("sum", "", (symbol(name), _whole(offset)))


def _whole(value: int) -> Node:
    return number(value) if value >= 0 else Node("minus", "", (number(-value),))
