"""Sums, products, maxima and suprema."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import reduce

from lemmalab.reading.facts import Definition
from lemmalab.reading.formulas.ellipses import without_dots
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bound_by,
    indices,
    latex,
    names,
    number,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import (
    algebra,
    events,
    extremes,
    integrals,
    operations,
    sets,
    symbols,
    unknowns,
)
from lemmalab.reading.meaning.algebra import ONE, linear, tidy
from lemmalab.reading.meaning.context import Bound, Context
from lemmalab.reading.meaning.ranges import Range, extent, ranges_of
from lemmalab.statements.terms import IllTyped, Term, apply, over

_OPS = {"sum": "sum", "prod": "product", "max": "maximum", "min": "minimum"}
_OPS |= {"sup": "maximum", "inf": "minimum"}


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
    ways: list[Callable[[Context, Node, Node, Bound], Term | None]] = []
    if name in ("sum", "prod"):
        ways = [_cyclic, _indexed, _listed]
    elif name in _OPS:
        ways = [extremes.exact, _indexed, extremes.listed]
    elif name in ("int", "argmin", "argmax"):
        ways = [integrals.term if name == "int" else extremes.best]
    for way in ways:
        with suppress(Unread), cx.attempt():
            if found := way(cx, operator, inner, bound):
                return found
            raise Unread("")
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
    ranges, conditions = ranges_of(cx, operator, body, bound)
    if op[0] == "m":
        has_ends = all(high and "|" not in high.text for _, _, high in ranges)
        counts = all(name in symbols.COUNTERS or name in indices(body) for name, _, _ in ranges)
        is_index = ranges[0][0] in indices(body) and (has_ends or ranges[0][0] in "ijkt")
        is_count = has_ends and ranges[0][0] in "ijkn" and ranges[0][1] in (None, number(1))
        if conditions or not (scripts(operator)[2] or (counts and (is_index or is_count))):
            return None
        cx.limiting |= not has_ends and scripts(operator)[0].text in ("sup", "inf")
    return _nested(cx, op, ranges, body, conditions, bound)


def _nested(
    cx: Context, op: str, ranges: list[Range], body: Node, conditions: list[Node], bound: Bound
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
        first, last = extent(cx, name, body, bound)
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
