"""Sums, products, maxima and integrals."""

from collections.abc import Sequence
from functools import reduce

from lemmalab.reading.facts import Definition, Kind
from lemmalab.reading.formulas.ellipses import without_dots
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bound_by,
    indices,
    items,
    latex,
    names,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import applications, operations, ranks, symbols
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear, number, tidy
from lemmalab.reading.meaning.context import Bound, Context
from lemmalab.statements.terms import IllTyped, Term, apply, over

_OPS = {"sum": "sum", "prod": "product", "max": "maximum", "min": "minimum"}
_OPS |= {"sup": "maximum", "inf": "minimum"}
_Range = tuple[str, Node | None, Node | None]


def extreme(cx: Context, name: str, fence: Node, bound: Bound) -> Term:
    if written_out := without_dots(name, fence.kids):
        return cx.term(written_out, bound)
    if len(fence.kids) < 2:
        raise Unread(f"$\\{name} {latex(fence)}$")
    values = [operations.scalar(cx.term(kid, bound)) for kid in fence.kids]
    return reduce(lambda one, other: apply(name, one, other), values)


def term(cx: Context, operator: Node, body: Sequence[Node], bound: Bound) -> Term:
    """One that cannot be read as a finite sum or the like is an unknown."""
    head, whole = scripts(operator)[0], product((operator, *body))
    try:
        with cx.attempt():
            if head.text in ("min", "inf") and (least := applications.least(cx, operator, body)):
                return least
            if head.text == "int":
                return _integral(cx, operator, body, bound)
            if head.text in ("sum", "prod") and _is_cyclic(operator):
                return _cyclic(cx, head.text, product(tuple(body)), bound)
            if head.text not in _OPS:
                raise Unread("")
            inner = product(tuple(body))
            return _nested(cx, _OPS[head.text], _ranges(operator, inner, bound), inner, bound)
    except Unread:
        outer = {name: each for name, each in bound.items() if name not in bound_by(operator)}
        if head.text.startswith("arg") or head.text == "int":
            raise Unread(f"${latex(whole)}$") from None
        return symbols.unknown(cx, whole, outer)


def _is_cyclic(operator: Node) -> bool:
    below = scripts(operator)[1]
    return below is not None and below.text in ("\\mathrm{cyc}", "\\mathrm{cyclic}")


def _cyclic(cx: Context, name: str, body: Node, bound: Bound) -> Term:
    """Over a, b, c or x, y, z, with d if the claim has declared that too."""
    cycles = [each for each in ("abcd", "xyz") if names(body) & set(each)]
    letters = [each for each in "".join(cycles) if each in cx.scope.declared]
    is_whole = "".join(letters) in ("abc", "abcd", "xyz") and not {"e", "w"} & cx.scope.declared
    if not is_whole or indices(body) or (names(body) & set(cycles[0])) - set(letters):
        raise Unread("")
    values = [cx.term(symbol(each), bound) for each in letters]
    turns = (dict(zip(letters, values[k:] + values[:k], strict=True)) for k in range(len(values)))
    parts = (operations.scalar(cx.term(body, {**bound, **each})) for each in turns)
    return reduce(Term.__add__ if name == "sum" else Term.__mul__, parts)


def _ranges(operator: Node, body: Node, bound: Bound) -> list[_Range]:
    """Each index with its two ends, which are None where they are not written."""
    head, below, above = scripts(operator)
    if below is None:
        free = sorted(indices(body) - bound.keys())
        if len(free) != 1 or free[0] not in "ijk":
            raise Unread("")
        return [(free[0], None, above)]
    *others, last = items(below)
    letters = [each.text for each in others if each.kind == "symbol" and not each.kids]
    if last.kind == "symbol" and len(letters) == len(others):
        found: list[_Range] = [(last.text, None, above)]
    elif others and others[0].text == "=" and others[-1].kind == "dots":
        found, letters = [(others[0].kids[0].text, others[0].kids[1], last)], []
    elif last.kind == "relation" and len(letters) == len(others):
        found = _between(last, above)
    else:
        raise Unread("")
    found = [(each, *found[0][1:]) for each in letters] + found
    counts = all(name in symbols.COUNTERS or name in indices(body) for name, _, _ in found)
    if head.text not in ("sum", "prod") and not (counts and indices(body) & {found[0][0]} or above):  # noqa: RUF021
        raise Unread("")
    return found


def _between(relation: Node, above: Node | None) -> list[_Range]:
    def plus(node: Node, step: Node) -> Node:
        return Node("sum", "", (node, step))

    one, signs, sides = Node("number", "1"), relation.text.split(), relation.kids
    less = Node("minus", "", (one,))
    if signs == ["="] and above and sides[0].kind == "symbol":
        return [(sides[0].text, sides[1], above)]
    if signs == ["\\in"] and sides[0].kind == "symbol" and sides[1].kind == "fence":
        ends = sides[1].kids
        if sides[1].text == "[ ]" and len(ends) == 1:
            return [(sides[0].text, one, ends[0])]
        if sides[1].text == "\\{ \\}" and len(ends) > 2 and ends[-2].kind == "dots":
            return [(sides[0].text, ends[0], ends[-1])]
    if signs == ["\\in"] and sides[0].kind == sides[1].kind == "symbol" and not sides[0].kids:
        return [(sides[0].text, one, symbol(f"|{latex(sides[1])}|"))]
    if set(signs) <= {"\\le", "<"} and not above:
        if len(sides) == 2:
            if sides[1].text in ("i", "j"):
                raise Unread("")
            signs, sides = ["\\le", *signs], (one, *sides)
        high = plus(sides[-1], less) if signs[-1] == "<" else sides[-1]
        steps = zip(sides, signs, sides[1:-1], strict=False)
        if all(each.kind == "symbol" and not each.kids for each in sides[1:-1]):
            return [
                (i.text, plus(low, one) if sign == "<" else low, high) for low, sign, i in steps
            ]
    raise Unread("")


def _nested(cx: Context, op: str, ranges: list[_Range], body: Node, bound: Bound) -> Term:
    if not ranges:
        return cx.term(body, bound)
    (name, first, last), *rest = ranges
    if last and "infty" in last.text and op in ("sum", "product"):
        cx.doubt("a series is checked through its partial sums", firm=True)
        last = symbol("n_{\\infty}")
    elif last and last.text.startswith("|") and last.kind == "symbol":
        if name not in indices(body) or name in names(body):
            raise Unread("")
        cx.doubt(f"the set in ${last.text}$ is read as any set")
    elif last is None:
        first, last = _extent(cx, name, body)
    low, high = ONE if first is None else _end(cx, first, bound), _end(cx, last, bound)
    with cx.running(name, low, high, bound) as index:
        inner = _nested(cx, op, rest, body, {**bound, name: index})
    if number(high - low) is None and not (low == ONE and high.op == "var"):
        # An empty sum may be one step short, but no shorter.
        cx.need(tidy(low - 1) if op in ("sum", "product") else low, "<=", high)
    total = over(op, index, low, high, operations.upright(inner))
    return operations.row(total) if inner.op == "row" else total


def _end(cx: Context, node: Node, bound: Bound) -> Term:
    try:
        end = symbols.index(node, bound)
    except Unread:
        end = operations.scalar(cx.term(node, bound))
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


def _extent(cx: Context, name: str, body: Node) -> tuple[Node | None, Node]:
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
    if name not in indices(body):
        raise Unread("")
    cx.doubt(f"the range of ${name}$ is not given")
    arrays = (cx.choices.ranks.get((each, "")) for each in names(body))
    return None, cx.choices.size if any(arrays) else symbol("n_{*}")


def _integral(cx: Context, operator: Node, body: Sequence[Node], bound: Bound) -> Term:
    _, below, above = scripts(operator)
    if not (below and above and len(body) > 2 and body[-2] == symbol("d")):
        raise Unread("")
    low, high = (cx.term(each, bound) for each in (below, above))
    needs, families = len(cx.needs), len(cx.families)
    with cx.running(body[-1].text, ZERO, ONE, bound) as index:
        inner = cx.term(product(tuple(body[:-2])), {**bound, body[-1].text: index})
    if any(each.runs for each in cx.families[families:]):
        raise Unread("")
    if any("stack" in (t.op for t in need.terms) for need in cx.needs[needs:]):
        cx.doubt("the integrand may be undefined")
        del cx.needs[needs:]
    try:
        return over("integral", index, low, high, inner)
    except IllTyped:
        raise Unread("") from None
