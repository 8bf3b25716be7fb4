"""Many papers count their iterates above the line, as in x^{k+1}, or in brackets.

What the whole paper shows to be an index or a transpose is written as one here.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from lemmalab.reading.compounds import Compounds, labels_of
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import (
    Node,
    brackets,
    factors,
    indices,
    names,
    number,
    product,
    replaced,
    scripts,
    symbol,
)
from lemmalab.reading.formulas.syntax import with_indices
from lemmalab.reading.meaning.ranks import (
    FUNCTION_LETTERS,
    SCALARS,
    Key,
    is_bold,
    is_capital,
    is_transposed,
    key,
    letter,
)
from lemmalab.reading.prose.sentences import Item, Sentence

K = TypeVar("K")
P = TypeVar("P")
_T = symbol("T")
_BEFORE = Node("minus", "", (number(1),))
_COUNTERS = set("ktinrmjsl")
_NO_SEQUENCES = {*"OoPEIijknm", "\\Gamma", "\\Omega", "\\Theta", "1"}
_ITERATES = {*"xyzuvwgds", "\\theta"}


def lowered(passages: Mapping[K, list[P]]) -> dict[K, list[P]]:
    """A vector has no powers, so a symbol whose power stands in a norm is counted so."""
    own = {
        name: [f for s in parts if isinstance(s, Sentence) for f in s.formulas]
        for name, parts in passages.items()
    }
    formulas = [each for listed in own.values() for each in listed]
    sides = [side for each in formulas for side in each.sides]
    nodes = [each for side in sides for each in side.walk()]
    raised = {name for each in nodes for name in _evidence(each)}
    raised |= {name for each in formulas for name in _updated(each)}
    if raised:  # in such a paper, the usual letters of iterates are counted so as well
        counted = {
            each.kids[0].text
            for each in nodes
            if _is_counted(each) and names(each.kids[1]) <= set("kt")
        }
        raised |= {
            n for n in counted if letter(n) in _ITERATES or (is_bold(n) and not is_capital(n))
        }
    firsts = (kid for each in nodes if each.kind == "list" for kid in each.kids[:1])
    listed = {
        each.kids[0] for each in firsts if _is_counted(each, "1") and each.kids[1].text == "1"
    }
    raised |= {each.text for each in listed}
    transposes, primes = _is_t_a_transpose(nodes), _is_prime_a_transpose(nodes)
    sequences = _sequences(nodes)
    compounds, marks = Compounds(formulas), _marks(nodes, formulas)

    def node(old: Node) -> Node:
        if transposes and old.kind == "power" and old.kids[1] == _T:
            return Node("transpose", "", (node(old.kids[0]),))
        if old in marks and old.kids[0].text not in raised:
            return old.kids[0]._replace(text=f"{old.kids[0].text}^{{{old.kids[1].text}}}")
        if old.kind == "power" and old.kids[0] in listed and old.kids[1].kind == "number":
            return with_indices(old.kids[0], old.kids[1:])
        if _is_counted(old, "01KT") and old.kids[0].text in raised:
            return with_indices(node(old.kids[0]), old.kids[1:])
        if old.kind == "power" and old.kids[1] == _BEFORE and old.kids[0].text in raised:
            return old if is_capital(old.kids[0].text) else with_indices(old.kids[0], old.kids[1:])
        if sequences and old.kind == "product":
            return product(tuple(_unbracketed([node(kid) for kid in old.kids], sequences, primes)))
        if primes and old.kind == "product":
            following = (*old.kids[1:], Node(""))
            old = old._replace(kids=tuple(map(_unprimed, old.kids, following)))
        return old._replace(kids=tuple(map(node, old.kids))) if old.kids else old

    def items(old: tuple[Item, ...], labels: set[Node]) -> Iterator[Item]:
        for each in old:
            if isinstance(each, Formula) and (raised or transposes or primes or sequences or marks):
                each = replace(each, sides=tuple(map(node, each.sides)))
            yield compounds.rewritten(each, labels) if isinstance(each, Formula) else each

    def passage(parts: list[P], labels: set[Node]) -> Iterator[P]:
        for old in parts:
            if isinstance(old, Sentence):
                asides = tuple(tuple(items(each, labels)) for each in old.asides)
                old = replace(old, items=tuple(items(old.items, labels)), asides=asides)
            yield old

    return {name: list(passage(parts, labels_of(own[name]))) for name, parts in passages.items()}


def _marks(nodes: list[Node], formulas: list[Formula]) -> set[Node]:
    """No powers: those by a capital that stands nowhere else, and a 0 where there are no others."""
    powers = [each for each in nodes if each.kind == "power" and each.kids[0].kind == "symbol"]
    elsewhere = Counter(nodes) - Counter(each.kids[1] for each in powers)
    capitals = {*map(symbol, "BDFGLMRSU")} - elsewhere.keys()
    raised = {e.kids[0].text for e in powers if e.kids[1].text not in ("0", "T")}
    zeros = {e for e in powers if e.kids[1].text == "0" and e.kids[0].text not in raised}
    ranged = (f for f in formulas if any(e.kind in ("number", "fence") for e in f.sides))
    numbers = {
        side for f in ranged if {"<", ">", "\\le", "\\ge", "\\in"} & {*f.signs} for side in f.sides
    }
    found = {
        e for e in powers if (e in zeros or e.kids[1] in capitals) and e.kids[0] not in numbers
    }
    return {each for each in found if letter(each.kids[0].text) not in "eENPRSZ"}


def _sequences(nodes: list[Node]) -> set[Key]:
    """The symbols that take nothing but indices in their brackets, as in w_t(i) or x(k + 1)."""
    taken: dict[Key, list[Node]] = {}
    counts = Counter(key(each) for each in nodes if each.kind == "symbol")
    for each in nodes:
        for one, other in pairwise(each.kids if each.kind == "product" else ()):
            if one.kind == "symbol" and (fence := brackets(other)) and fence.text != "\\{ \\}":
                taken.setdefault(key(one), []).append(fence)

    def is_sequence(own: Key, fences: list[Node]) -> bool:
        if letter(own[0]) in _NO_SEQUENCES or (letter(own[0]) in FUNCTION_LETTERS and not own[1]):
            return False
        places = [each.kids[0] for each in fences if not each.kids[1:]]
        if len(places) < len(fences) or not all(map(_is_index, places)):
            return False
        lone = {each.text for each in places if each.kind == "symbol"}
        is_entry = all(each.text in ("i", "j") for each in places) and letter(own[0]) not in SCALARS
        steps = bool(lone) and any(each.kind == "sum" for each in places)
        return is_entry or (counts[own] == len(fences) and (steps or bool(lone & {"i", "j"})))

    return {own for own, fences in taken.items() if is_sequence(own, fences)}


def _is_index(node: Node) -> bool:
    first, *rest = _terms(node)
    is_counter = first.text in (*"ijktnTK",) or first.text.isdecimal()
    return is_counter and not indices(node) and all(each.text.isdecimal() for each in rest)


def _unbracketed(parts: list[Node], sequences: set[Key], primes: bool) -> Iterator[Node]:
    while parts:
        part = parts.pop(0)
        if (
            part.kind == "symbol"
            and key(part) in sequences
            and parts
            and (fence := brackets(parts[0]))
        ):
            part = replaced(parts.pop(0), fence, with_indices(part, fence.kids))
        yield _unprimed(part, parts[0] if parts else Node("")) if primes else part


def _is_prime_a_transpose(nodes: list[Node]) -> bool:
    """Whether the paper writes X'X or x'Ax, and no other transpose of a symbol."""
    if any(each.kind == "transpose" and each.kids[0].kind == "symbol" for each in nodes):
        return False
    return any(
        first.text == each.kids[-1].text + "'" and any(is_capital(k.text) for k in each.kids[1:])
        for each in nodes
        if each.kind == "product" and each.kids[-1].kind == "symbol"
        for first in each.kids[:-1]
    )


def _unprimed(node: Node, following: Node) -> Node:
    is_applied = following.text == "( )" and letter(node.text) in FUNCTION_LETTERS
    if node.kind != "symbol" or not node.text.endswith("'") or is_applied:
        return node
    return Node("transpose", "", (node._replace(text=node.text[:-1]),))


def _is_t_a_transpose(nodes: list[Node]) -> bool:
    """Whether T stands nowhere but above the line, and there at least once as in x^T y."""
    bases = [each.kids[0] for each in nodes if each.kind == "power" and each.kids[1] == _T]
    if len(bases) < nodes.count(_T) or any(scripts(each)[0].kind == "big" for each in bases):
        return False
    leading = (kid for each in nodes if each.kind == "product" for kid in each.kids[:-1])
    return any(is_transposed(each) and each.kids[0].kind == "symbol" for each in leading)


def _is_counted(node: Node, ends: str = "") -> bool:
    """Whether it is a symbol to a power such as k + 1, or to one of these ends."""
    if node.kind != "power" or node.kids[0].kind != "symbol" or node.kids[0].text == "e":
        return False
    above = node.kids[1]
    first, *rest = above.kids if above.kind == "sum" else (above,)
    if above == _T and is_transposed(node):
        return False
    is_counter = first.text in _COUNTERS or (len(first.text) == 1 and first.text in ends)
    return is_counter and not first.kids and not any(map(names, rest))


def _terms(node: Node) -> list[Node]:
    parts = node.kids if node.kind == "sum" else (node,)
    return [each.kids[0] if each.kind == "minus" else each for each in parts]


def _evidence(node: Node) -> Iterator[str]:
    """A power that stands as a vector. A matrix has powers, so there it takes a difference."""
    inner: tuple[Node, ...] = ()
    if node.kind == "fence" and node.text in ("\\| \\|", "\\langle \\rangle"):
        inner = node.kids
    elif node.kind == "product":
        trios = zip(node.kids, node.kids[2:], strict=False)
        inner = tuple(
            k for a, b in trios if scripts(a)[0].kind == "nabla" and b.text == "( )" for k in b.kids
        )
    for kid in inner:
        lasts = [factors(term)[-1] for term in _terms(kid)]
        found = [each.kids[0].text for each in lasts if _is_counted(each)]
        yield from (each for each in found if not is_capital(each) or found.count(each) > 1)


def _updated(formula: Formula) -> Iterator[str]:
    """The x of "x^{k+1} = x^k + ..." or of "x^{k+1} = argmin ..."."""
    if formula.signs[:1] in (("=",), (":=",), ("\\in",), ("\\gets",)):
        left, right = formula.sides[:2]
        if _is_counted(left) and left.kids[1].kind == "sum":
            first = _terms(right)[0]
            is_step = (
                right.kind == "sum"
                and first.kids[:1] == left.kids[:1]
                and not is_capital(left.kids[0].text)
            )
            is_point = letter(left.kids[0].text) in "xyzw" and right.kind == "sum"
            if is_step or is_point or scripts(factors(first)[0])[0].text.startswith("arg"):
                yield left.kids[0].text
