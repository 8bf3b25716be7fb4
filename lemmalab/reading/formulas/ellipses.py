"""A sum, a product or a maximum that is written with dots, as one that is written with an index."""

from collections.abc import Callable, Sequence

from lemmalab.reading.formulas.nodes import Node, factors, number, product, symbol
from lemmalab.reading.formulas.patterns import index, shift

_INDEX, _DOTS = symbol("\\iota"), Node("dots", "\\dots")


def sum_without_dots(terms: Sequence[Node]) -> Node | None:
    """Other terms may stand around the run, and a sign next to the dots may be left out."""
    if not any(_DOTS in term.walk() for term in terms):
        return None
    parts: list[Node] = []
    for term, following in zip(terms, (*terms[1:], terms[-1]), strict=True):
        own = factors(term.kids[0] if term.kind == "minus" else term)
        if _DOTS not in (own[0], own[-1]):
            parts.append(term)
        elif len(own) == 1:
            if (term.kind == "minus") != (following.kind == "minus"):
                return None  # the signs may alternate
            parts.append(_DOTS)
        else:
            rest = product(own[1:] if own[0] == _DOTS else own[:-1])
            rest = Node("minus", "", (rest,)) if term.kind == "minus" else rest
            parts += (_DOTS, rest) if own[0] == _DOTS else (rest, _DOTS)
    found = _around("sum", parts) or _around("sum", parts[::-1])
    return Node("sum", "", found) if found[1:] else next(iter(found), None)


def product_without_dots(parts: Sequence[Node]) -> Node | None:
    if _DOTS not in parts:
        return None
    own = [each for each in parts if each.text not in ("\\cdot", "\\times")]
    if any(
        each.kind not in ("symbol", "power", "fence", "fraction", "number", "dots") for each in own
    ):
        return None
    found = _around("prod", own)
    if found[1:] and any(each.kind in ("fence", "power") for each in own):
        return None  # what stands before a bracket may be a function
    return product(found) if found else None


def without_dots(name: str, parts: Sequence[Node]) -> Node | None:
    """From "a_1, ..., a_n" and the like. `name` is that of the big operator."""
    found = _around(name, parts)
    return found[0] if len(found) == 1 else None


def _around(name: str, parts: Sequence[Node]) -> tuple[Node, ...]:
    """The parts, with the run around the first dots as one of them. None if there is no run."""
    if _DOTS not in parts[1:-1] or parts[0] == _DOTS:
        return ()
    at = parts.index(_DOTS)
    before, after = list(parts[:at]), list(parts[at + 1 :])
    ends: set[tuple[Node, Node]] = set()
    first_term, last_term = before.pop(), after.pop(0)
    if last_term.kind == "power" and last_term.kids[0] == first_term:
        first_term = last_term._replace(kids=(first_term, number(1)))
    body = _pattern(first_term, last_term, ends)
    if not ends or (len(ends) > 1 and not (body := _aligned(first_term, last_term, ends)).kind):
        return ()
    low, high = min(ends, key=lambda pair: pair[0].text)
    start, end = shift(low), shift(high)
    if not start or high.kind == "number" or not (_is_count(high) or _is_index(body)):
        return ()
    letter, first = start
    while before and (first or letter) and before[-1] == _at(body, index(letter, first - 1)):
        first, _ = first - 1, before.pop()
    # In "a_0 + a_2 + ... + a_n" or "1 + 3 + ... + n", the index may go in longer steps.
    near = range(first - 20 if letter else 0, min(first, 20) + 3)
    skips = any(before[-1:] == [_at(body, index(letter, k))] for k in near)
    skips |= bool(end and after[:1] == [_at(body, index(end[0], end[1] + 2))])
    if letter:  # only a second term shows which way it runs
        is_unsure = first == start[1] or not _is_count(high) or len(ends) > 1
    else:
        is_unsure = first not in (0, 1) and (bool(before) or body == _INDEX or not _is_count(high))
    if skips or is_unsure:
        return ()
    low = index(letter, first)
    below = Node("subscript", "", (Node("big", name), Node("relation", "=", (_INDEX, low))))
    run = product((Node("power", "", (below, high)), Node("fence", "( )", (body,))))
    return (*before, Node("fence", "( )", (run,)), *after)


def _aligned(first: Node, last: Node, ends: set[tuple[Node, Node]]) -> Node:
    """The pattern of terms in which neighbours meet, as in (a_1 - a_2) + ... + (a_n - a_{n+1})."""
    shifts = {(_offset(high)[0], _offset(high)[1] - _offset(low)[1]) for low, high in ends}
    if len(shifts) > 1 or not all(low.text.isdecimal() for low, _ in ends):
        return Node("")
    least = min(int(low.text) for low, _ in ends)

    def shifted(low: Node) -> Node:
        step = int(low.text) - least
        return Node("sum", "", (_INDEX, number(step))) if step else _INDEX

    return _pattern(first, last, set(), shifted)


def _offset(node: Node) -> tuple[Node | None, int]:
    """A count as a letter plus a number."""
    if node.text.isdecimal():
        return None, int(node.text)
    if node.kind == "sum" and len(node.kids) == 2:
        first, last = node.kids
        step = last.kids[0] if last.kind == "minus" else last
        if step.text.isdecimal():
            return first, int(step.text) * (1 if step is last else -1)
    return node, 0


def _is_count(node: Node) -> bool:
    """Whether it is like n or n - 1. After 2n or 2^n, the step is in doubt."""
    return all(each.kind in ("symbol", "number", "sum", "minus") for each in node.walk())


def _is_index(body: Node) -> bool:
    return any(each.kind == "symbol" and _INDEX in each.kids for each in body.walk())


def _pattern(
    first: Node,
    last: Node,
    ends: set[tuple[Node, Node]],
    running: Callable[[Node], Node] = lambda _: _INDEX,
) -> Node:
    if first == last:
        return first
    if first[:2] == last[:2] and len(first.kids) == len(last.kids):
        pairs = zip(first.kids, last.kids, strict=True)
        return first._replace(kids=tuple(_pattern(*pair, ends, running) for pair in pairs))
    ends.add((first, last))
    return running(first)


def _at(body: Node, value: Node) -> Node:
    if body == _INDEX:
        return value
    if body.kind == "power" and body.kids[1] == _INDEX and value.text in ("0", "1"):
        return number(1) if value.text == "0" else _at(body.kids[0], value)
    return body._replace(kids=tuple(_at(kid, value) for kid in body.kids))
