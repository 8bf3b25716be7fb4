"""Many papers count their iterates above the line, as in x^{k+1}. Such a power is an index."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, factors, scripts, symbol
from lemmalab.reading.meaning.ranks import is_capital, is_transposed
from lemmalab.reading.prose.sentences import Item, Sentence

K = TypeVar("K")
P = TypeVar("P")
_T = symbol("T")
_COUNTERS = set("ktinr")


def lowered(passages: Mapping[K, list[P]]) -> dict[K, list[P]]:
    """A vector has no powers, so a symbol whose power stands in a norm is counted so."""
    formulas = [
        f
        for parts in passages.values()
        for s in parts
        if isinstance(s, Sentence)
        for f in s.formulas
    ]
    raised = {
        name
        for each in formulas
        if "^" in "".join(each.printed)
        for side in each.sides
        for name in _evidence(side)
    }
    transposes = _is_t_a_transpose([side for each in formulas for side in each.sides])
    if not (raised or transposes):
        return dict(passages)

    def node(old: Node) -> Node:
        if transposes and old.kind == "power" and old.kids[1] == _T:
            return Node("transpose", "", (node(old.kids[0]),))
        if (
            old.kind == "power"
            and old.kids[0].text in raised
            and old.kids[0].kind == "symbol"
            and (_counts(old.kids[1]) or old.kids[1].text in ("0", "1", "K"))
        ):
            return old.kids[0]._replace(kids=(*old.kids[0].kids, old.kids[1]))
        return old._replace(kids=tuple(map(node, old.kids))) if old.kids else old

    def items(old: tuple[Item, ...]) -> tuple[Item, ...]:
        return tuple(
            replace(e, sides=tuple(map(node, e.sides))) if isinstance(e, Formula) else e
            for e in old
        )

    def part(old: P) -> P:
        if isinstance(old, Sentence):
            return replace(old, items=items(old.items), asides=tuple(map(items, old.asides)))
        return old

    return {key: list(map(part, parts)) for key, parts in passages.items()}


def _is_t_a_transpose(sides: list[Node]) -> bool:
    """Whether T stands nowhere but above the line, and there at least once as in x^T y."""
    nodes = [each for side in sides for each in side.walk()]
    bases = [each.kids[0] for each in nodes if each.kind == "power" and each.kids[1] == _T]
    if len(bases) < nodes.count(_T) or any(scripts(each)[0].kind == "big" for each in bases):
        return False
    leading = (kid for each in nodes if each.kind == "product" for kid in each.kids[:-1])
    return any(is_transposed(each) and each.kids[0].kind == "symbol" for each in leading)


def _counts(node: Node) -> bool:
    first, *rest = node.kids if node.kind == "sum" else (node,)
    shifted = all(each.kind in ("number", "minus") for each in rest)
    return first.kind == "symbol" and first.text in _COUNTERS and not first.kids and shifted


def _evidence(side: Node) -> Iterator[str]:
    for fence in side.walk():
        if fence.kind == "fence" and fence.text in ("\\| \\|", "\\langle \\rangle"):
            for kid in fence.kids:
                for term in kid.kids if kid.kind == "sum" else (kid,):
                    last = factors(term.kids[0] if term.kind == "minus" else term)[-1]
                    if (
                        last.kind == "power"
                        and last.kids[0].kind == "symbol"
                        and _counts(last.kids[1])
                    ) and not is_capital(last.kids[0].text):
                        yield last.kids[0].text
