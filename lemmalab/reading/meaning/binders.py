"""Sums, products, maxima and suprema."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import reduce

from lemmalab.reading.facts import Definition, Kind
from lemmalab.reading.formulas.ellipses import without_dots
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bound_by,
    cut,
    indices,
    items,
    latex,
    names,
    number,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.formulas.signs import MIRRORED
from lemmalab.reading.meaning import (
    algebra,
    events,
    extremes,
    integrals,
    operations,
    ranks,
    sets,
    symbols,
    unknowns,
)
from lemmalab.reading.meaning.algebra import ONE, linear, tidy
from lemmalab.reading.meaning.context import Bound, Context
from lemmalab.statements.terms import IllTyped, Term, apply, over

_OPS = {"sum": "sum", "prod": "product", "max": "maximum", "min": "minimum"}
_OPS |= {"sup": "maximum", "inf": "minimum"}
_Range = tuple[str, Node | None, Node | None]
"""An index with its two ends, which are None where they are not written."""


def extreme(cx: Context, name: str, fence: Node, bound: Bound) -> Term:
    if written_out := without_dots(name, fence.kids):
        return cx.term(written_out, bound)
    if len(fence.kids) < 2 or any(each.kind in ("relation", "dots") for each in fence.kids):
        return unknowns.written(cx, product((Node("big", name), fence)), bound, ())
    values = [operations.upright(cx.term(kid, bound)) for kid in fence.kids]
    return reduce(lambda one, other: apply(name, one, other), values)


def term(cx: Context, operator: Node, body: Sequence[Node], bound: Bound) -> Term:
    """One that cannot be read as a finite sum or the like is an unknown."""
    name, inner = scripts(operator)[0].text, product(tuple(body))
    ways = {"int": [integrals.term], "argmin": [extremes.best], "argmax": [extremes.best]}.get(
        name, []
    )
    ways += [_cyclic, _indexed, _listed] if name in ("sum", "prod") else []
    ways += [extremes.exact, _indexed, extremes.listed] if _OPS.get(name, "")[:1] == "m" else []
    for way in ways:
        try:
            with cx.attempt():
                if found := way(cx, operator, inner, bound):
                    return found
        except Unread:
            continue
    outer = {own: each for own, each in bound.items() if own not in bound_by(operator)}
    if name.startswith("arg") and cx.open:
        raise Unread(f"${latex(product((operator, *body)))}$")
    return unknowns.written(cx, product((operator, *body)), outer)


def _cyclic(cx: Context, operator: Node, body: Node, bound: Bound) -> Term | None:
    """Over a, b, c or x, y, z, with d if the claim has declared that too."""
    head, below, _ = scripts(operator)
    if below is None or below.text not in ("\\mathrm{cyc}", "\\mathrm{cyclic}"):
        return None
    cycles = [each for each in ("abcd", "xyz") if names(body) & set(each)]
    letters = [each for each in "".join(cycles) if each in cx.scope.declared]
    is_whole = "".join(letters) in ("abc", "abcd", "xyz") and not {"e", "w"} & cx.scope.declared
    if not is_whole or indices(body) or (names(body) & set(cycles[0])) - set(letters):
        return None
    values = [cx.term(symbol(each), bound) for each in letters]
    turns = (dict(zip(letters, values[k:] + values[:k], strict=True)) for k in range(len(values)))
    parts = (operations.scalar(cx.term(body, {**bound, **each})) for each in turns)
    return reduce(Term.__add__ if head.text == "sum" else Term.__mul__, parts)


def _listed(cx: Context, operator: Node, body: Node, bound: Bound) -> Term | None:
    """A sum or a product over the points of a set."""
    if not (own := bound_by(operator)) or scripts(operator)[2] or "=" in latex(operator):
        return None
    with ExitStack() as stack:
        runs = []
        for name in own:
            index, high, bound = stack.enter_context(sets.listed(cx, operator, name, bound))
            runs.append((index, high))
        total = operations.upright(cx.term(body, bound))
    cx.doubt(f"the set in ${latex(operator)}$ is read as any finite set")
    cx.limiting = True
    for index, high in reversed(runs):
        total = _over(_OPS[scripts(operator)[0].text], index, ONE, high, total)
    return total


def _over(op: str, index: Term, low: Term, high: Term, body: Term) -> Term:
    if body.shape and op != "sum":
        raise Unread(f"a {op} of arrays")
    return over(op, index, low, high, body)


def _indexed(cx: Context, operator: Node, body: Node, bound: Bound) -> Term | None:
    op = _OPS[scripts(operator)[0].text]
    ranges, conditions = _ranges(cx, operator, body, bound)
    if op[0] == "m":
        has_ends = all(high and "|" not in high.text for _, _, high in ranges)
        counts = all(name in symbols.COUNTERS or name in indices(body) for name, _, _ in ranges)
        is_index = ranges[0][0] in indices(body) and (has_ends or ranges[0][0] in "ijkt")
        is_count = has_ends and ranges[0][0] in "ijkn" and ranges[0][1] in (None, number(1))
        if conditions or not (scripts(operator)[2] or (counts and (is_index or is_count))):
            return None
        cx.limiting |= not has_ends and scripts(operator)[0].text in ("sup", "inf")
    return _nested(cx, op, ranges, body, conditions, bound)


def _ranges(
    cx: Context, operator: Node, body: Node, bound: Bound
) -> tuple[list[_Range], list[Node]]:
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
    ranges: dict[str, _Range] = {}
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
) -> list[_Range]:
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


def _nested(
    cx: Context, op: str, ranges: list[_Range], body: Node, conditions: list[Node], bound: Bound
) -> Term:
    if not ranges:
        inner = cx.term(body, bound)
        if not conditions:
            return inner
        test = reduce(Term.__mul__, (events.indicator(cx, each, bound) for each in conditions))
        return (
            operations.multiplied([test, inner])
            if op == "sum"
            else apply("where", test, inner, ONE)
        )
    (name, first, last), *rest = ranges
    if last and "infty" in latex(last):
        if (
            op == "sum"
            and not (rest or conditions)
            and (
                found := integrals.series(
                    cx, name, _end(cx, first or number(1), bound), body, bound
                )
            )
        ):
            return found
        cx.doubt("a series is checked through its partial sums", firm=True)
        last, cx.limiting = symbol("n_{\\infty}"), True
    elif last and last.text.startswith("|") and last.kind == "symbol":
        cx.doubt(f"the set in ${last.text}$ is read as any set")
        cx.limiting = True
    elif last is None:
        first, last = _extent(cx, name, body, bound)
    low, high = ONE if first is None else _end(cx, first, bound), _end(cx, last, bound)
    with cx.running(name, low, high, bound) as index:
        cx.whole.add(index.value)
        inner = _nested(cx, op, rest, body, conditions, {**bound, name: index})
    if algebra.number(high - low) is None and not (low == ONE and high.op == "var"):
        # An empty sum may be one step short, but no shorter.
        cx.need(tidy(low - 1) if op in ("sum", "product") else low, "<=", high)
    total = _over(op, index, low, high, operations.upright(inner))
    return operations.row(total) if inner.op == "row" else total


def _end(cx: Context, node: Node, bound: Bound) -> Term:
    try:
        end = symbols.index(node, bound)
    except Unread:
        try:
            end = operations.scalar(cx.term(node, bound))
        except IllTyped:
            raise Unread("") from None
        if end.op not in ("floor", "ceil", "var"):
            raise
        cx.whole |= {end.value} if end.op == "var" else set()
        return end
    for name in end.free - {each[0].value for each in cx.ranges}:
        symbols.size(cx, symbol(name))
        if any(not each.head.kids for each in cx.scope.of(Definition, name)):
            cx.doubt(f"the definition of ${name}$ is not put into the ends of a sum", firm=True)
    if not linear(end):
        raise Unread("")
    return end


def _extent(cx: Context, name: str, body: Node, bound: Bound) -> tuple[Node | None, Node]:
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
    families = _families(name, body)
    if not families:
        raise Unread("")
    cx.doubt(f"the range of ${name}$ is not given")
    for each, above in sets.in_goal(cx):
        for operator in above if each.text in families else ():
            is_alike = name in bound_by(operator) or len(each.kids) == 1
            with suppress(Unread):
                for own, first, last in _ranges(cx, operator, each, {})[0] if is_alike else ():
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
    return None, cx.choices.size if any(arrays) else symbol("n_{*}")
