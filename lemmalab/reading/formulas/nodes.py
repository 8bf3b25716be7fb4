"""The syntax tree of a formula. It records what is written, and not yet what that means."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple


class Node(NamedTuple):
    """The kinds, with what `text` and `kids` hold:

    number; symbol (its name with any accent or label; its indices); function, big (as sum, max);
    nabla; dots; operator (/, cdot, times); sum (terms); minus; product (factors and operators);
    power, subscript (base and script); transpose; factorial; fraction; binomial; root;
    matrix (its rows, as fences);
    fence (its two brackets; its items); list; relation (its signs, joined by spaces; its sides);
    other (what is not understood; the symbols in it).
    """

    kind: str
    text: str = ""
    kids: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        return iter(_walk(self))


@lru_cache(maxsize=20_000)
def _walk(node: Node) -> tuple[Node, ...]:
    return (node, *(each for kid in node.kids for each in _walk(kid)))


COLON, NABLA = Node("other", ":"), Node("nabla", "\\nabla")
PLACEHOLDER = Node("symbol", "\\circledcirc")
"""The argument of a function whose definition names none."""


class Unread(Exception):
    """Something is not understood. The message names it, and `hint` would explain it."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


def symbol(name: str, *indices: Node) -> Node:
    return Node("symbol", name, indices)


def number(value: int) -> Node:
    return Node("number", str(value))


@lru_cache(maxsize=50_000)
def names(node: Node) -> frozenset[str]:
    """The names of its symbols, apart from those that only index or that a sum runs over."""
    if node.kind == "symbol":
        return frozenset([node.text])
    found = frozenset[str]().union(*map(names, node.kids))
    if node.kind == "product" and (own := {name for kid in node.kids for name in bound_by(kid)}):
        found -= own - {each.text for each in node.walk() if each.kind == "symbol" and each.kids}
    return found


@lru_cache(maxsize=50_000)
def indices(node: Node) -> frozenset[str]:
    """The names in the indices of its symbols, apart from those that a sum runs over."""
    if node.kind == "symbol":
        return frozenset(n.text for kid in node.kids for n in kid.walk() if n.kind == "symbol")
    found = frozenset[str]().union(*map(indices, node.kids))
    if node.kind == "product":
        found -= {name for kid in node.kids for name in bound_by(kid)}
    return found


def scripts(node: Node) -> tuple[Node, Node | None, Node | None]:
    """What carries the scripts, its subscript and its superscript."""
    above = below = None
    if node.kind == "power":
        node, above = node.kids
    if node.kind == "subscript":
        node, below = node.kids
    return node, below, above


def bound_by(node: Node) -> tuple[str, ...]:
    """The names over which this sum, product or maximum runs."""
    head, below, _ = scripts(node)
    if head.kind != "big" or head.text == "int" or below is None:
        return ()
    found: list[Node] = []
    for part in below.kids if below.kind == "list" else (below,):
        sides = part.kids if part.kind == "relation" else (part,)
        is_chain = len(sides) > 2 and set(part.text.split()) <= {"<", "\\le", "\\ne"}
        if is_chain or (len(sides) == 2 and sides[0].kind == "number"):
            found += sides[1 : max(2, len(sides) - 1)]
        elif sides[0].kind == "symbol" or not found:
            # As in "(x, y) in S" or "|v| = 1".
            inner = scripts(sides[0])[0]
            found += inner.kids if inner.kind == "fence" else sides[:1]
        if "=" in part.text and below.kind == "list" and Node("dots", "\\dots") in below.kids:
            break
    plain = (each for each in found if each.kind == "symbol" and not each.kids)
    return tuple(dict.fromkeys(each.text for each in plain if "{cyc" not in each.text))


def inside(node: Node) -> Node:
    """Without the round or square brackets around it."""
    while node.kind == "fence" and node.text in ("( )", "[ ]") and len(node.kids) == 1:
        node = node.kids[0]
    return node


def replaced(node: Node, old: Node, new: Node) -> Node:
    if node == old or not node.kids:
        return new if node == old else node
    return node._replace(kids=tuple(replaced(kid, old, new) for kid in node.kids))


def brackets(node: Node) -> Node | None:
    """The brackets that a factor starts with, under any powers."""
    while node.kind in ("power", "transpose"):
        node = node.kids[0]
    return node if node.kind == "fence" and node.text in ("( )", "[ ]", "\\{ \\}") else None


def cut(relation: Node, place: int) -> list[Node]:
    """What stands on each side of one of its signs."""
    signs, sides = relation.text.split(), relation.kids
    halves = (signs[:place], sides[: place + 1]), (signs[place + 1 :], sides[place + 1 :])
    return [Node("relation", " ".join(own), kids) if own else kids[0] for own, kids in halves]


def is_slice(node: Node) -> bool:
    """Whether it is a row or a column of a matrix."""
    return node.kind == "subscript" and COLON in node.kids[1].kids


def bracketed(*parts: Node) -> Node:
    return Node("fence", "( )", parts)


def items(node: Node) -> tuple[Node, ...]:
    return node.kids if node.kind == "list" else (node,)


def factors(node: Node) -> tuple[Node, ...]:
    return node.kids if node.kind == "product" else (node,)


def product(parts: tuple[Node, ...]) -> Node:
    return parts[0] if len(parts) == 1 else Node("product", "", parts)


_FORMS = {
    "minus": "-{0}",
    "subscript": "{0}_{{{1}}}",
    "transpose": "{{{0}}}^{{\\top}}",
    "factorial": "{0}!",
    "fraction": "\\frac{{{0}}}{{{1}}}",
    "binomial": "\\binom{{{0}}}{{{1}}}",
    "dots": "\\dots",
}


def indexed(name: str, index: str) -> str:
    if not index:
        return name
    return f"{{{name}}}_{{{index}}}" if "_" in name else f"{name}_{{{index}}}"


@lru_cache(maxsize=50_000)
def latex(node: Node) -> str:
    return _joined(node, [latex(kid) for kid in node.kids])


def shown_as(node: Node, shown: Callable[[Node], str | None]) -> str:
    """The node as LaTeX, where `shown` may give the text of a symbol or of an "other"."""
    if node.kind in ("symbol", "other") and (text := shown(node)) is not None:
        return text
    return _joined(node, [shown_as(kid, shown) for kid in node.kids if node.kind != "other"])


def _joined(node: Node, parts: list[str]) -> str:
    if node.kind == "power":
        is_raised = node.kids[0].kind in ("power", "transpose") or {"^", "'"} & set(
            node.kids[0].text
        )
        return f"{{{parts[0]}}}^{{{parts[1]}}}" if is_raised else f"{parts[0]}^{{{parts[1]}}}"
    match node.kind:
        case "symbol":
            return indexed(node.text, ",".join(parts))
        case "function" | "big":
            return f"\\{node.text}" if node.text in _COMMANDS else f"\\operatorname{{{node.text}}}"
        case "sum":
            return " + ".join(parts).replace("+ -", "- ")
        case "product" | "list":
            return (" " if node.kind == "product" else ", ").join(parts)
        case "matrix":
            return f"\\operatorname{{rows}}({', '.join(parts)})"
        case "root":
            return f"\\sqrt{'' if len(parts) == 1 else f'[{parts[1]}]'}{{{parts[0]}}}"
        case "fence":
            opening, closing = node.text.split()
            return f"{opening} {', '.join(parts)} {closing}".replace("( ", "(").replace(" )", ")")
        case "relation":
            signs = [*node.text.split(), ""]
            return " ".join(f"{a} {b}" for a, b in zip(parts, signs, strict=True)).strip()
    return _FORMS[node.kind].format(*parts) if node.kind in _FORMS else node.text


_COMMANDS = {"sum", "prod", "int", "max", "min", "sup", "inf", "log", "exp", "sin", "cos", "det"}
