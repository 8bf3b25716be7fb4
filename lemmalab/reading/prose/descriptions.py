"""The grammar of a clause that describes symbols, such as "A and B be positive definite"."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedInput
from lark.lexer import Lexer

from lemmalab.reading.facts import Condition, Definition, Fact, Kind, Minimiser
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, Unread, factors, indices, latex, number, product
from lemmalab.reading.prose import declarations
from lemmalab.reading.prose.declarations import ONE, ZERO
from lemmalab.reading.prose.lexicon import ATTRIBUTES, COPULAS, FILLERS, GRADED, QUALITIES
from lemmalab.reading.prose.sentences import Item

GRAMMAR = """
clause: qualities? subject BE? qualities?
    | qualities? subject BE qualities? value
    | qualities BE subject
    | BE? qualities
    |
qualities: (TRAITS | ATTRIBUTE)+
subject: FORMULA
value: FORMULA
%declare FORMULA TRAITS ATTRIBUTE BE
"""


@dataclass(frozen=True)
class Description:
    """value: what the subject is said to equal. attributes: such as ("mean", its formula)."""

    subject: Formula | None = None
    value: Formula | None = None
    traits: frozenset[str] = frozenset()
    attributes: tuple[tuple[str, Node], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.traits or self.attributes)


def described(items: Sequence[Item]) -> Description | None:
    """None if a word is unknown, or if the words make no description."""
    try:
        tree = _parser().parse(items)
    except (UnexpectedInput, Unread):
        return None
    tokens: list[Any] = list(tree.scan_values(lambda _: True))
    formulas = [each.value for each in tokens if each.type == "FORMULA"]
    traits = {trait for each in tokens if each.type == "TRAITS" for trait in each.value.split()}
    attributes = tuple(each.value for each in tokens if each.type == "ATTRIBUTE")
    subject, value, *_ = *formulas, None, None
    return Description(subject, value, frozenset(traits), attributes)


class _Words(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, items: Sequence[Item]) -> Iterator[Token]:  # type: ignore[override]
        place = 0
        while place < len(items):
            length, kind, value = _terminal(items, place)
            place += length
            if kind:
                yield Token(kind, value)


def _terminal(items: Sequence[Item], place: int) -> tuple[int, str, Any]:
    item = items[place]
    if isinstance(item, Formula):
        side, start = item.sides[0], place + 1 + (items[place + 1 : place + 2] in (["-"], ("-",)))
        if start < len(items) and not item.signs and (graded := GRADED.at(items, start)):
            return start - place + graded[0], "ATTRIBUTE", (graded[1], side)
        if not item.signs and any(each.text == "\\times" for each in factors(side)):
            return 1, "ATTRIBUTE", ("size", side)
        if not item.signs and place and _is_law(side):
            return 1, "ATTRIBUTE", ("law", side)
        return 1, "FORMULA", item
    if attribute := ATTRIBUTES.at(items, place):
        length, name = attribute
        after = items[place + length] if place + length < len(items) else None
        hyphened = "-" in items[place + length + 1 : place + length + 2]
        if isinstance(after, Formula) and not hyphened and not after.signs:
            bare = after.sides[0].kind == "symbol"
            sized = any(each.text == "\\times" for each in factors(after.sides[0]))
            describes = name not in ("parameter", "size") or not bare or place > 0
            if describes and not (name == "of" and (sized or not bare or "vectors" in items)):
                return length + 1, "ATTRIBUTE", (name, after.sides[0])
    if quality := QUALITIES.at(items, place):
        return quality[0], "TRAITS", quality[1]
    if item in COPULAS:
        return 1, "BE", item
    if item in FILLERS:
        return 1, "", None
    raise Unread(str(item))


def is_known(items: Sequence[Item], place: int) -> bool:
    """Whether the item belongs to a phrase that a description may have."""
    for start in range(max(place - 4, 0), place + 1):
        with suppress(Unread):
            if start + _terminal(items, start)[0] > place:
                return True
    return False


def _is_law(node: Node) -> bool:
    try:
        return node.kind != "symbol" and bool(list(declarations.distribution(ZERO, node)))
    except Unread:
        return False


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer=_Words, start="clause")


def applied(description: Description, head: Node, function: str = "") -> list[Fact]:
    """What a description says of one symbol. `function` is the one last spoken of."""
    traits, parameters = set(description.traits), list[tuple[str, Node]]()
    said: list[Fact] = []
    shape: tuple[Node | None, ...] | None = None
    if "constant" in traits and indices(head) & set("tk"):
        raise Unread("a sequence that may be constant")
    if "gradient" in traits and "lipschitz" not in dict(description.attributes):
        raise Unread("a gradient")
    for name, value in description.attributes:
        name = "smoothness" if name == "lipschitz" and "gradient" in traits else name
        if name == "in":
            said += declarations.membership(head, value)
        elif name == "law":
            said += declarations.distribution(head, value)
        elif name == "size":
            shape = declarations.sizes(value) * (2 if "square" in traits else 1)
            shape = shape[:2]
        elif name == "of" and "minimiser" in traits:
            function = value.text
        elif name == "uniform" and len(value.kids) == 2 and value.text in ("[ ]", "( )"):
            traits |= {"random", "uniform"}
            parameters += zip(("low", "high"), value.kids, strict=True)
        elif name in ("of", "uniform") or (name == "on" and declarations.space(value) is None):
            raise Unread(f"{name} ${latex(value)}$")
        else:
            traits |= {"function"} if name in ("smoothness", "modulus", "lipschitz") else set()
            traits |= {"random"} if name in ("mean", "variance", "proxy", "deviation") else set()
            parameters.append(("domain" if name == "on" else name, value))
    if "minimiser" in traits:
        if not function:
            raise Unread("a minimiser of no named function")
        said.append(Minimiser(head, function))
    if "function" in traits and traits & _BOUNDS.keys():
        raise Unread("a function of one sign")
    if shape is None and traits & {"matrix", "vector", "number", "whole"}:
        shape = (None, None) if "matrix" in traits else (None,) if "vector" in traits else ()
    said.append(
        Kind(head, None if "function" in traits else shape, frozenset(traits), tuple(parameters))
    )
    constants = [value for name, value in parameters if name in _NUMERIC and value.kind == "symbol"]
    said += [Kind(each, ()) for each in constants]
    return said + [Condition(*each) for each in _implied(head, traits)]


_NUMERIC = ("smoothness", "modulus", "lipschitz", "deviation", "proxy")
_BOUNDS = {"positive": "<", "nonnegative": "\\le", "negative": "<", "nonpositive": "\\le"}


def _implied(head: Node, traits: set[str]) -> Iterator[tuple[Node, str, Node]]:
    def norm(order: int) -> Node:
        return Node("subscript", "", (Node("fence", "\\| \\|", (head,)), number(order)))

    for trait in sorted(traits & _BOUNDS.keys()):
        low, high = (ZERO, head) if trait in ("positive", "nonnegative") else (head, ZERO)
        yield low, _BOUNDS[trait], high
    if "large" in traits:
        yield ONE, "\\le", head
    for trait in sorted(traits & {"falling", "rising"}):
        if [each.kind for each in head.kids] != ["symbol"] or "function" in traits:
            raise Unread("a function that is monotone")
        later = head._replace(kids=(Node("sum", "", (head.kids[0], ONE)),))
        yield (later, "\\le", head) if trait == "falling" else (head, "\\le", later)
    if "nonzero" in traits:
        yield head, "\\ne", ZERO
    if "unit" in traits or "simplex" in traits:
        yield norm(2 if "unit" in traits else 1), "=", ONE
    if "invertible" in traits:
        yield product((Node("function", "det"), head)), "\\ne", ZERO
    if "orthogonal" in traits:
        yield product((Node("transpose", "", (head,)), head)), "=", Node("symbol", "I")
    if "idempotent" in traits:
        yield product((head, head)), "=", head


def stated(description: Description) -> list[Fact]:
    """What the subject's own formula says, with any value that it is given."""
    subject, value = description.subject, description.value
    if subject is None:
        return []
    if value:
        head = declarations.defined(subject.sides[0])
        if value.signs:
            return [*stated(replace(description, value=None)), *declarations.facts(value)]
        if subject.signs or not head:
            raise Unread(f"${subject}$")
        return [Definition(*head, value.sides[0])]
    if not (
        subject.signs or declarations.subjects(subject) or declarations.defined(subject.sides[0])
    ):
        raise Unread(f"${subject}$")
    return declarations.facts(subject)
