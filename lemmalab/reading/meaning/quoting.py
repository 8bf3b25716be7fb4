"""A line that holds for all values of its letters, at the values for which a link quotes it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise

from lemmalab.reading.facts import Condition, Definition, Minimiser, Scope
from lemmalab.reading.formulas.nodes import Node, bound_by, names
from lemmalab.reading.formulas.patterns import Values, matched, put
from lemmalab.reading.meaning import ranks, symbols

_POINTS = {*"abcghpquvwxyz", "\\theta", "\\xi", "\\zeta"}
_MOST_TRIED, _MOST_KEPT = 40, 3


def letters(line: Condition, scope: Scope) -> frozenset[str]:
    """Its counters, and the letters that are likely to stand for any point."""
    nodes = [*line.left.walk(), *line.right.walk()]
    pairs = (pair for each in nodes if each.kind == "product" for pair in pairwise(each.kids))
    applied = {one.text for one, other in pairs if other.text == "( )"}
    points = {
        each.text
        for each in nodes
        if each.kind == "symbol" and not each.kids and ranks.letter(each.text) in _POINTS
        if "*" not in each.text and "star" not in each.text and each.text not in applied
        if not any(isinstance(f, Definition | Minimiser) for f in scope.about(each.text))
    }
    counters = {n.text for each in nodes if each.kind == "symbol" for n in _indexing(each)}
    running = {name for each in nodes for name in bound_by(each)}
    return frozenset((points | (counters & symbols.COUNTERS)) - running)


def instances(line: Condition, free: Collection[str], link: Node) -> list[Condition]:
    """Those that have the most parts in common with the link. They may include the line itself."""
    whole, wanted = Node("relation", "", (line.left, line.right)), pieces(link)
    partial = [
        values
        for piece in pieces(whole)
        for other in wanted
        if piece.kind == other.kind and _is_telling(piece, free)
        if (values := matched(piece, other, free, {}))
    ]
    tried: list[Values] = [{}]
    for values in {tuple(each.items()): each for each in partial}.values():
        fitting = (e for e in tried if all(e.get(name, v) == v for name, v in values.items()))
        joined = [each | values for each in fitting]
        tried += islice((each for each in joined if each not in tried), _MOST_TRIED)
    # The point at which a minimiser is compared may occur in no part that the two share.
    points = [n for n in link.walk() if n.kind == "symbol" and ranks.letter(n.text) in _POINTS]
    for name in set(free) - symbols.COUNTERS if len(set(free) - symbols.COUNTERS) == 1 else ():
        unbound = [each for each in tried if name not in each][-2:]
        tried += [
            each | {name: point}
            for each in unbound
            for point in sorted(set(points), key=lambda n: (len(n.kids), n))[:2]
        ]
    scores = {}
    for values in sorted(tried, key=len, reverse=True)[: 2 * _MOST_TRIED]:
        if not names(whole).intersection(free) - values.keys() - names(link):
            found = put(whole, values)
            shared = pieces(found).keys() & wanted.keys()
            left, right = found.kids
            own = replace(line, left=left, right=right, universal=frozenset())
            provided = line.provided and _at(line.provided, values)
            own = replace(own, only=_at(line.only, values), provided=provided)
            scores[own] = len(shared) if left != right else 0
    best = [each for each, score in scores.items() if score == max(scores.values()) > 0]
    return best[:_MOST_KEPT]


def _at(lines: tuple[Condition, ...], values: Values) -> tuple[Condition, ...]:
    return tuple(replace(e, left=put(e.left, values), right=put(e.right, values)) for e in lines)


@lru_cache(maxsize=2000)
def pieces(node: Node) -> dict[Node, None]:
    """Its compound parts and indexed symbols, and each function with its argument, in order."""
    found = []
    for each in _parts(put(node, {})):
        if each.kind == "product":
            pairs = zip([Node(""), *each.kids], each.kids, each.kids[1:], strict=False)
            found += [
                Node("product", "", (before, head, after)[before.kind != "nabla" :])
                for before, head, after in pairs
                if head.kind in ("symbol", "function") and after.kind == "fence"
            ]
        found += [each] if each.kids and names(each) else []
    return dict.fromkeys(found)


def _is_telling(piece: Node, free: Collection[str]) -> bool:
    """Any difference at all would match "x - y"."""
    inner = [each for each in piece.walk() if each.text in ("\\| \\|", "\\langle \\rangle")]
    named = names(piece).difference(free) or any(e.kind == "function" for e in piece.walk())
    return bool(inner or named)


def _parts(node: Node) -> Iterator[Node]:
    yield node
    for kid in node.kids if node.kind != "symbol" else ():
        yield from _parts(kid)


def _indexing(node: Node) -> Iterator[Node]:
    return (each for kid in node.kids for each in kid.walk() if each.kind == "symbol")
