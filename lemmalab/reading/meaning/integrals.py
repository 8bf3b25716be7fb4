"""Integrals and series: worked out where their terms are formulas, and otherwise finite sums."""

import itertools
from collections.abc import Sequence
from functools import reduce

from lemmalab.reading.facts import Doubt
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bracketed,
    factors,
    latex,
    names,
    product,
    replaced,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import applications, gradients, operations, ranks, symbols, unknowns
from lemmalab.reading.meaning.algebra import (
    ONE,
    ZERO,
    expanded,
    normal,
    number,
    polynomial,
    times,
)
from lemmalab.reading.meaning.context import HOLE, Bound, Context
from lemmalab.statements.terms import INFINITY, PI, Term, apply, const, over, substitute, var

_D = symbol("d")
_MEASURES = {*"PQFmx", "\\mu", "\\nu", "\\pi", "\\rho", "\\lambda"}


class NotClosed(Exception):
    """One integral or series cannot be worked out, so for them to be compared none may be."""


def _differential(parts: Sequence[Node]) -> tuple[int, int] | None:
    """Where "dx", "d mu(x)" or "mu(dx)" starts and ends among some factors."""
    for place, (part, after) in enumerate(itertools.pairwise(parts)):
        if part == _D and after.kind == "symbol":
            return place, place + 2 + _is_point(parts[place + 2 :])
        if (
            after.text == "( )"
            and factors(after.kids[0])[0] == _D
            and len(factors(after.kids[0])) == 2
        ):
            return place, place + 2
    return None


def _is_point(rest: Sequence[Node]) -> bool:
    return bool(rest) and rest[0].text == "( )" and rest[0].kids[0].kind == "symbol"


def reach(rest: Sequence[Node]) -> int:
    """How many of the factors after an integral sign belong to it."""
    end, depth = 0, 1
    while depth and (found := _differential(rest[end:])):
        depth += sum(scripts(each)[0].text == "int" for each in rest[end : end + found[0]]) - 1
        end += found[1]
    return len(rest) if depth or end == 2 else end


def joined(own: Sequence[Node], later: list[Node]) -> tuple[Node, ...] | None:
    """An integral of several terms with no brackets, which are taken from `later`."""
    for place, part in enumerate(() if _differential(own) else later):
        last = factors(part.kids[0] if part.kind == "minus" else part)
        if any(scripts(each)[0].text == "int" for each in last):
            break
        if (found := _differential(last)) and found[0] and own[1:]:
            term = product(last[: found[0]])
            term = part._replace(kids=(term,)) if part.kind == "minus" else term
            body = Node("sum", "", (product(tuple(own[1:])), *later[:place], term))
            del later[: place + 1]
            return own[0], bracketed(body), *last[found[0] :]
    return None


def term(cx: Context, operator: Node, body: Node, bound: Bound) -> Term:
    _, below, above = scripts(operator)
    parts = factors(body)
    depth = sum(scripts(each)[0].text == "int" for each in parts)
    start = reach(parts[1:]) + 1 if depth and scripts(parts[0])[0].text == "int" else 0
    found = _differential(parts[start:])
    first, last = (start + each for each in found) if found else (0, 0)
    integrand, measure = (
        product(parts[:first] + parts[last:] or (Node("number", "1"),)),
        parts[first:last],
    )
    name = next(
        (e.text for part in reversed(measure) for e in [*part.walk()][::-1] if e.kind == "symbol"),
        "",
    )
    is_plain = len(measure) == 2 and measure[0] == _D and (bool(above) or name in names(integrand))
    if is_plain and below and above and cx.choices.closed:
        try:
            with cx.attempt():
                value = _closed(cx, name, below, above, integrand, bound)
            return value
        except Unread:
            raise NotClosed from None
    if measure and not is_plain:
        own = measure[measure[0] == _D].text
        if ranks.letter(own) in "WBM":
            raise Unread("a stochastic integral")
        if ranks.letter(own) not in _MEASURES or cx.scope.of(Doubt, own):
            cx.granted.setdefault(f"${own}$ is a positive measure", [])
    if measure and not is_plain and len(measure) == 2 and measure[0] == _D:
        name = ""  # as in "int f dP", where all that varies is a function
    if not name or (not above and below and below.kind == "relation"):
        return _of_functions(cx, operator, integrand, measure, bound)
    label = "\\mathrm{d}" if is_plain else latex(product(measure)).replace(name, "\\cdot")
    return _summed(cx, name, label, (below, above), integrand, bound)


def _closed(cx: Context, name: str, below: Node, above: Node, body: Node, bound: Bound) -> Term:
    low, high = (
        None if "infty" in latex(e) else operations.scalar(cx.term(e, bound))
        for e in (below, above)
    )
    if low and high and (found := _fundamental(cx, name, low, high, body, bound)):
        return found
    mark, value = gradients.marked(cx, body, name, ZERO, bound)
    if value.shape or "-" in latex(above)[:1] or (not low and "-" not in latex(below)):
        raise Unread("")
    parts = polynomial(value, mark) if low and high else None
    if parts is not None and low and high:
        ends = (
            times(each, high ** (k + 1) - low ** (k + 1)) / (k + 1) for k, each in parts.items()
        )
        return reduce(Term.__add__, ends, ZERO)
    if any(
        each.op in ("call", "gradient") and mark.value in each.free
        for each in unknowns.parts(cx, value)
    ):
        raise Unread("")
    while name in value.free:
        name += "'"
    index = var(name)

    def integral(sign: int, start: Term, end: Term) -> Term:
        return over(
            "integral",
            index,
            start,
            end,
            substitute(value, {mark.value: -index if sign < 0 else index}),
        )

    if low:
        return integral(1, low, high or INFINITY)
    return (
        integral(-1, -high, INFINITY)
        if high
        else integral(-1, ZERO, INFINITY) + integral(1, ZERO, INFINITY)
    )


def _fundamental(
    cx: Context, name: str, low: Term, high: Term, body: Node, bound: Bound
) -> Term | None:
    """The integral of a derivative along a line, with any terms that do not vary."""
    calls = [
        kids[k : k + 3]
        for node in body.walk()
        for kids in [node.kids if node.kind == "product" else ()]
        for k in range(len(kids) - 2)
        if scripts(kids[k])[0].kind == "nabla" and name in names(kids[k + 2])
    ]
    if len(calls) != 1 or scripts(calls[0][0])[1]:
        return None
    (nabla, head, fence), mark = calls[0], applications.MARK
    fence = fence if fence.kind == "fence" else fence.kids[0]
    index, path = gradients.marked(cx, fence, name, ZERO, bound)
    line = polynomial(path, index)
    if not line or max(line) != 1:
        return None
    slope = gradients.of_function(cx, nabla, head, fence, {**bound, name: index})
    value = operations.upright(cx.term(body, {**bound, name: index}))
    if slope.op not in ("var", "gradient"):
        return None
    lower = (head,) if nabla.kind == "nabla" else (gradients.NABLA, head)

    def at(end: Term, *function: Node) -> Term:
        point = substitute(path, {index.value: end})
        return cx.term(product((*function, bracketed(mark))), {**bound, mark.text: point})

    first, last = at(low, *lower), at(high, *lower)

    def by_parts(weight: Term, curvature: Term) -> Term:
        """Taylor's remainder: a linear weight times the second derivative along the line."""
        way, parts = line[1], polynomial(weight, index)
        forms = (normal(way @ (slope @ way)), normal((slope @ way) @ way))
        if not parts or max(parts) != 1 or normal(curvature) not in forms:
            raise Unread("")
        start, end = (substitute(weight, {index.value: each}) for each in (low, high))
        rise = at(high, head) - at(low, head)
        return end * (last @ way) - start * (first @ way) - parts[1] * rise

    def integrated(term: Term) -> Term:
        if not any(each == index for each in unknowns.parts(cx, term)):
            return (high - low) * term
        if term.op in ("add", "sub", "neg"):
            return apply(term.op, *map(integrated, term.args))
        fixed = [index not in unknowns.parts(cx, each) for each in term.args]
        if term.op == "mul" and not any(fixed) and nabla.kind != "nabla":
            return by_parts(*term.args)
        if term.op not in ("dot", "mul") or not any(fixed):
            raise Unread("")
        own, other = term.args[::-1] if fixed[0] else term.args
        if term.op == "dot" and own == slope and normal(other) == normal(line[1]):
            return last - first
        if term.op == "mul":
            return other * integrated(own)
        if own.op in ("add", "sub") and len(other.shape) == 1:
            return integrated(apply(own.op, *(each @ other for each in own.args)))
        if term.shape or own == slope:
            raise Unread("")
        return integrated(own) @ other

    return integrated(value)


def _summed(
    cx: Context,
    name: str,
    label: str,
    ends: tuple[Node | None, Node | None],
    body: Node,
    bound: Bound,
) -> Term:
    """Any weighted sum over points. On the unit interval they are means, and symmetric."""
    cx.doubt("an integral is read as any weighted sum", firm=True)
    cx.spellings["point", name] = cx.limiting = True
    below, above = ends
    is_unit = label == "\\mathrm{d}" and [each and each.text for each in ends] == ["0", "1"]
    label = "[0, 1]" if is_unit else label + (f"_{{{latex(below)}}}" if below and not above else "")
    high = symbols.size(cx, symbol(f"|{label}|"))
    shape = symbols.shape(cx, (name, "")) if not above and cx.choices.ranks.get((name, "")) else ()
    with cx.running("\\kappa", ONE, high, bound) as index:
        point = unknowns.value(
            cx, f"[{label}]_{{{HOLE}}}", [index], shape, (0, 1) if is_unit else unknowns.FREE
        )
        value = operations.upright(cx.term(body, {**bound, name: point}))
        if is_unit:
            mirrored = operations.upright(cx.term(body, {**bound, name: 1 - point}))
            return over("sum", index, ONE, high, value + mirrored) / (2 * high)
        weight = unknowns.value(cx, f"w[{label}]_{{{HOLE}}}", [index], (), unknowns.NEVER_NEGATIVE)
    limits = [None if not (above and e) or "infty" in latex(e) else cx.term(e, bound) for e in ends]
    if limits[0] and limits[1]:
        cx.need(limits[0], "<=", limits[1])
        if number(limits[1] - limits[0]) is None:
            cx.granted.setdefault("the ends of each integral are in order", [])
    weight = apply("where", point - limits[0], weight, ZERO) if limits[0] else weight
    weight = apply("where", point - limits[1], ZERO, weight) if limits[1] else weight
    return over("sum", index, ONE, high, weight * value)


def _of_functions(
    cx: Context, operator: Node, body: Node, measure: Sequence[Node], bound: Bound
) -> Term:
    """An integral that names no point, where the letters of functions stand for their values."""
    point = applications.MARK
    varying = {
        name
        for name in names(body)
        if ranks.letter(name) in {*"fghuv", "\\phi", "\\psi", "\\varphi"}
    }
    everywhere = frozenset[str]().union(*map(names, cx.sides))
    varying |= names(body) & {"p", "q"} if everywhere.isdisjoint("fg") else set()
    if not varying or any(each.kind == "symbol" and each.kids for each in body.walk()):
        raise Unread("")
    for name in varying:
        body = replaced(body, symbol(name), bracketed(product((symbol(name), bracketed(point)))))
    label = latex(product((operator, *measure)))
    return _summed(cx, point.text, label, (None, None), body, bound)


def series(cx: Context, name: str, low: Term, body: Node, bound: Bound) -> Term | None:
    """A geometric series, its derivative, the exponential series, or that of inverse squares."""
    if not cx.choices.closed:
        return None
    try:
        with cx.attempt():
            mark, value = gradients.marked(cx, body, name, ONE, bound)
            parts = [
                const(count) * _summed_up(cx, key, mark, low)
                for key, count in expanded(value).items()
            ]
    except Unread:
        raise NotClosed from None
    return reduce(Term.__add__, parts, ZERO)


def _factors(term: Term, is_inverse: bool) -> list[tuple[Term, bool]]:
    """Each with whether it divides."""
    if term.op not in ("mul", "div"):
        return [(term, is_inverse)]
    return _factors(term.args[0], is_inverse) + _factors(
        term.args[1], is_inverse != (term.op == "div")
    )


def _summed_up(cx: Context, key: tuple[Term, ...], mark: Term, low: Term) -> Term:
    fixed, ratio, rest = ONE, ONE, []
    for own, is_inverse in (pair for each in key for pair in _factors(each, False)):
        each = 1 / own if is_inverse else own
        line = polynomial(own.args[-1], mark) if own.op in ("pow", "exp") else None
        if mark.value not in each.free:
            fixed = times(fixed, each)
        elif line and max(line) == 1 and (own.op == "exp" or mark.value not in own.args[0].free):
            first, step = (Term(own.op, (*own.args[:-1], line.get(k, ZERO))) for k in (0, 1))
            fixed, ratio = (
                (fixed / first, ratio / step) if is_inverse else (fixed * first, times(ratio, step))
            )
        else:
            rest.append(each)
    if rest == [1 / mark**2] and ratio == ONE and low == ONE:
        return fixed * PI**2 / 6
    if rest == [1 / apply("factorial", mark)] and number(low) in (0, 1, 2):
        missing = (ZERO, ONE, 1 + ratio)[int(number(low) or 0)]
        return fixed * (apply("exp", ratio) - missing)
    if rest not in ([], [mark]) or ratio == ONE:
        raise Unread("")
    cx.need(ratio, "<", ONE, tacit=True)
    cx.need(const(-1), "<", ratio, tacit=True)
    geometric = fixed * ratio**low / (1 - ratio)
    return geometric * (low + ratio / (1 - ratio)) if rest else geometric
