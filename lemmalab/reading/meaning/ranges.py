"""The indices over which a sum runs, their ends, and the conditions on them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from lemmalab.reading.facts import Definition, Kind
from lemmalab.reading.formulas.nodes import (
    NABLA,
    Node,
    Unread,
    bound_by,
    bracketed,
    cut,
    indices,
    items,
    latex,
    names,
    number,
    scripts,
    symbol,
)
from lemmalab.reading.formulas.signs import MIRRORED
from lemmalab.reading.meaning import (
    ranks,
    sets,
    symbols,
)
from lemmalab.reading.meaning.context import Bound, Context

Range = tuple[str, Node | None, Node | None]
"""An index with its two ends, which are None where they are not written."""


def ranges_of(
    cx: Context, operator: Node, body: Node, bound: Bound
) -> tuple[list[Range], list[Node]]:
    """Also the conditions that pick some values of the indices."""
    _, below, above = scripts(operator)
    if below is None:
        free = sorted(indices(body) - bound.keys())
        if len(free) != 1 or free[0] not in "ijk":
            raise Unread("")
        return [(free[0], None, above)], []
    parts = [each for part in items(below) for each in _clauses(part)]
    if (
        len(parts) > 1
        and parts[0].text == parts[-1].text == "\\le"
        and parts[0].kids[0].kind == "number"
    ):
        own = [parts[0].kids[1], *parts[1:-1], parts[-1].kids[0]]
        if all(each.kind == "symbol" and not each.kids for each in own):  # as in 1 <= i, j <= p
            return [(each.text, parts[0].kids[0], parts[-1].kids[1]) for each in own], []
    if len(parts) > 2 and parts[0].text == "=" and parts[-2].kind == "dots":
        return [(parts[0].kids[0].text, parts[0].kids[1], parts[-1])], []
    ranges: dict[str, Range] = {}
    conditions: list[Node] = []
    waiting: list[str] = []
    for part in parts:
        if part.kind == "symbol" and not part.kids:
            waiting.append(part.text)
            ranges[part.text] = part.text, None, above
        elif part.kind != "relation":
            raise Unread("")
        elif ranges.keys() & (indices(part) | {part.kids[0].text}):
            conditions.append(part)
            waiting = []
        elif not (found := _between(cx, part, above, body, bound)):
            conditions.append(part)
            for name in _summed(cx, part, body, bound):
                ranges.setdefault(name, (name, None, above))
            waiting = []
        else:
            ranges |= {name: (name, *found[0][1:]) for name in waiting}
            ranges |= {each[0]: each for each in found}
            waiting = []
    if not ranges:
        raise Unread("")
    return list(ranges.values()), conditions


def _clauses(part: Node) -> list[Node]:
    """The two parts of "i in S : a_i > 0"."""
    signs = part.text.split() if part.kind == "relation" else []
    place = next((k for k, sign in enumerate(signs) if sign in (":", "\\mid", "\\land")), None)
    if place is None:
        return [part]
    first, rest = cut(part, place)
    return [first, *_clauses(rest)]


def _summed(cx: Context, condition: Node, body: Node, bound: Bound) -> list[str]:
    """Which indices a condition such as "i != j" runs over. The second may be a fixed one."""
    first, second = condition.kids[0], condition.kids[-1]
    if first.kind != "symbol" or first.kids or first.text not in indices(body):
        raise Unread("")
    is_free = second.kind == "symbol" and second.text in indices(body) - bound.keys()
    if not is_free or second.text not in symbols.COUNTERS - {"n", "m", "t"} or second.kids:
        return [first.text]
    outside = any(
        second.text in indices(each) | {each.text}
        and not any(second.text in names(scripts(operator)[1] or Node("")) for operator in above)
        for each, above in sets.in_goal(cx)
    )
    is_both = not outside and (first.text < second.text or condition.text != "\\ne")
    if not outside and cx.second(f"which indices ${latex(condition)}$ runs over"):
        is_both = not is_both
    return [first.text, second.text] if is_both else [first.text]


def _between(
    cx: Context, relation: Node, above: Node | None, body: Node, bound: Bound
) -> list[Range]:
    """Nothing, if the relation is no range but a condition."""

    def plus(node: Node, step: Node) -> Node:
        return Node("sum", "", (node, step))

    one, signs, sides = number(1), relation.text.split(), relation.kids
    less, name = Node("minus", "", (one,)), sides[0].text
    is_name = sides[0].kind == "symbol" and not sides[0].kids
    if signs == ["="] and above and is_name:
        return [(name, sides[1], above)]
    if signs == ["\\in"] and is_name:
        ends = sides[1].kids
        if sides[1].text == "[ ]" and len(ends) == 1:
            return [(name, one, ends[0])]
        if sides[1].text == "\\{ \\}" and len(ends) > 2 and ends[-2].kind == "dots":
            return [(name, ends[0], ends[-1])]
        if name not in indices(body):
            raise Unread("")
        if sides[1].kind == "symbol" and not _is_masked(cx, name, sides[1], body, bound):
            return [(name, one, symbol(f"|{latex(sides[1])}|"))]
    if is_name and len(signs) == 1 and signs[0] in MIRRORED and sides[1].kind == "number":
        low = plus(sides[1], one) if signs[0] == ">" else sides[1]
        return [(name, low, above or Node("other", "\\infty"))]
    if set(signs) <= {"\\le", "<"} and not above:
        if len(sides) == 2:
            if (
                sides[1].text in ("i", "j", "k", "l")
                and sides[1].text in indices(body) - bound.keys()
            ):
                return []
            signs, sides = ["\\le", *signs], (_start(cx, relation, body), *sides)
        high = plus(sides[-1], less) if signs[-1] == "<" else sides[-1]
        steps = zip(sides, signs, sides[1:-1], strict=False)
        if all(each.kind == "symbol" and not each.kids for each in sides[1:-1]):
            return [
                (i.text, plus(low, one) if sign == "<" else low, high) for low, sign, i in steps
            ]
        raise Unread("")
    return []


def _start(cx: Context, relation: Node, body: Node) -> Node:
    """Where "k <= n" starts: with the list that k indexes, or else at 1 or at 0."""
    for name in sorted(_families(relation.kids[0].text, body)):
        for kind in cx.scope.of(Kind, name):
            if first := dict(kind.parameters).get("first"):
                return first
    is_indexed = bool(_families(relation.kids[0].text, body)) and relation.text == "\\le"
    return number(int(not cx.second(f"where ${latex(relation)}$ starts", even=not is_indexed)))


def _families(name: str, body: Node) -> set[str]:
    return {each.text for each, _ in sets.uses(body) if name in indices(each)}


def _is_masked(cx: Context, name: str, where: Node, body: Node, bound: Bound) -> bool:
    """Whether what is summed over the set is also used outside it."""
    if (
        indices(where) & bound.keys()
        or name in names(body)
        or cx.choices.ranks.get((where.text, "{}"))
    ):
        return True
    families, outside = _families(name, body), set[str]()
    for each, above in sets.in_goal(cx):
        own = {n for op in above for n in bound_by(op) if sets.of_operator(op, n) == where}
        (families if own & indices(each) else outside).update([each.text] if each.kids else [])
    is_array = any(
        cx.choices.ranks.get((each, "")) and not cx.choices.ranks.get((each, "_"))
        for each in families
    )
    return is_array or bool(families & outside)


def lengths(relation: Node, found: Mapping[ranks.Key, int]) -> Iterator[Node]:
    """The ends of its sums over the entries of a vector, such as the n of sum_{i=1}^n x_i^2."""
    for each, above in sets.uses(relation):
        for operator in above:
            _, below, last = scripts(operator)
            if not (
                below and last and below.text == "=" and last.kind == "symbol" and not last.kids
            ):
                continue
            index, own = below.kids[0], found.get(ranks.key(each))
            is_entry = (
                index in each.kids and not own and found.get((each.text, "_" * len(each.kids[1:])))
            )
            is_applied = own == 1 and any(
                (each, bracketed(index)) in pairwise(node.kids) for node in relation.walk()
            )
            if (is_entry and index.text != "t") or is_applied:
                yield last


def extent(cx: Context, name: str, body: Node, bound: Bound) -> tuple[Node | None, Node]:
    """Where an index runs if the sum does not say: over the list that it indexes."""
    for node in body.walk():
        if node.kind == "symbol" and symbol(name) in node.kids:
            for kind in cx.scope.of(Kind, node.text):
                ends = dict(kind.parameters)
                if "last" in ends:
                    return ends["first"], ends["last"]
            shape = ranks.declared(cx.scope, (node.text, ""))
            if shape and len(shape) == len(node.kids):
                return None, shape[node.kids.index(symbol(name))] or cx.choices.size
    if any(Node("subscript", "", (NABLA, symbol(name))) in side.walk() for side in cx.sides):
        return None, cx.choices.size
    families = _families(name, body)
    if not families:
        raise Unread("")
    cx.doubt(f"the range of ${name}$ is not given")
    used = frozenset[str]().union(*map(names, cx.sides))
    bodies = (each.body for other in sorted(used) for each in cx.scope.of(Definition, other)[:1])
    for each, above in [*sets.in_goal(cx), *(use for one in bodies for use in sets.uses(one))]:
        for operator in above if each.text in families else ():
            is_alike = name in bound_by(operator) or len(each.kids) == 1
            with suppress(Unread):
                for own, first, last in ranges_of(cx, operator, each, {})[0] if is_alike else ():
                    is_fixed = last and names(last).isdisjoint(
                        {*bound, *symbols.COUNTERS - {"n", "m"}}
                    )
                    is_own = own == name or (len(each.kids) == 1 and own in indices(each))
                    if (
                        last
                        and is_fixed
                        and is_own
                        and "|" not in last.text
                        and not (first and names(first))
                    ):
                        return first, last
    arrays = (cx.choices.ranks.get((each, "")) for each in families)
    if any(arrays):
        return None, cx.choices.size
    counts = used & set({"i": "nN", "t": "T"}.get(name, "")) - bound.keys()
    cx.refines |= len(counts) == 1
    if len(counts) == 1 and cx.choices.supported:
        cx.granted.setdefault(f"${name}$ runs from 1 to ${min(counts)}$", [])
        return None, symbol(min(counts))
    return None, symbol("n_{*}")
