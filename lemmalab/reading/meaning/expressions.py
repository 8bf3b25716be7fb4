"""The term that a node stands for."""

from fractions import Fraction
from functools import lru_cache, reduce

from lemmalab.reading.facts import Condition, Definition
from lemmalab.reading.formulas.ellipses import sum_without_dots
from lemmalab.reading.formulas.nodes import (
    COLON,
    Node,
    Unread,
    bound_by,
    bracketed,
    factors,
    indices,
    is_slice,
    items,
    latex,
    names,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import (
    blocks,
    events,
    gradients,
    integrals,
    norms,
    operations,
    products,
    ranks,
    sets,
    symbols,
    unknowns,
    values,
)
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear
from lemmalab.reading.meaning.context import Bound, Context
from lemmalab.reading.meaning.operations import scalar, upright
from lemmalab.statements.terms import IllTyped, Term, apply, const, identity, norm, transpose


def term(cx: Context, node: Node, bound: Bound) -> Term:
    def kid(place: int = 0) -> Term:
        return cx.term(node.kids[place], bound)

    match node.kind:
        case "number" if len(node.text) < 40:
            return _number(node.text)
        case "symbol":
            return _symbol(cx, node, bound)
        case "other" if node.text in ("\\pm", "\\mp"):
            cx.doubt("only one of its signs may be meant")
            return -ONE if cx.second("its sign", even=True) == (node.text == "\\pm") else ONE
        case "other" if node.text == "-":
            return -ONE
        case "matrix":
            return blocks.assembled([[cx.term(c, bound) for c in row.kids] for row in node.kids])
        case "minus":
            return operations.negated(kid())
        case "sum":
            return _sum(cx, node, bound)
        case "product":
            return products.term(cx, node.kids, bound)
        case "fraction" if gradients.differential(node):
            return products.term(cx, [node], bound)
        case "fraction":
            return operations.divided(cx, kid(), kid(1))
        case "transpose" if node.text == "'" and not kid().shape:
            if len(own := names(node) & set("xt") or names(node) - {"e"}) != 1:
                raise Unread("a prime after a bracket")
            return gradients.derived(cx, node.kids[0], symbol(min(own)), 1, bound)
        case "transpose":
            arrays = (ranks.declared(cx.scope, (name, "")) for name in names(node))
            if node.text == "'" and node.kids[0].kind != "symbol" and not any(arrays):
                cx.doubt("a prime after a bracket may be a derivative")
            return operations.transposed(kid())
        case "power":
            return products.raised(cx, kid(), node.kids[1], bound)
        case "root":
            inner, order = kid(), kid(1) if node.kids[1:] else const(2)
            if order == const(2) and len(inner.shape) < 2:
                return operations.elementary(cx, "sqrt", inner)
            exponent, own = operations.divided(cx, ONE, order), names(node)
            is_real = all(
                "real" in cx.traits(symbol(n)) and not cx.scope.of(Condition, n) for n in own
            )
            if own and is_real and order.op == "const" and order.value % 2 and not inner.shape:
                return apply("sign", inner) * abs(inner) ** exponent
            return operations.power(cx, inner, exponent)
        case "factorial" if node.kids[0].kind != "factorial":
            return operations.elementary(cx, "factorial", kid())
        case "binomial":
            top, bottom = scalar(kid()), scalar(kid(1))
            cx.whole.update(*((linear(each) or ({}, 0))[0] for each in (top, bottom)))
            cx.need(ZERO, "<=", bottom)
            cx.need(bottom, "<=", top, tacit=not cx.ranges)
            return apply("binomial", top, bottom)
        case "fence":
            return _fence(cx, node, bound)
        case "subscript":
            return _subscript(cx, node, bound)
    raise Unread(f"${latex(node)}$" if latex(node) else "a missing side")


@lru_cache(maxsize=1000)
def _number(text: str) -> Term:
    return const(Fraction(text))


def _symbol(cx: Context, node: Node, bound: Bound) -> Term:
    name, kids = node.text, node.kids
    if name in ranks.INDICATORS and len(kids) == 1 and events.is_event(kids[0], named="1" in name):
        return events.indicator(cx, kids[0], bound)
    if len(kids) == 1 and kids[0].kind != "sum" and (part := sets.restricted(cx, node, bound)):
        return part
    if kids and not cx.scope.about(name) and (unit := _unit(cx, node, bound)):
        return unit
    if name.endswith("^{*}") and not kids and (least := _least(cx, node)):
        return least
    if not (value := values.value(cx, node, bound)):
        return unknowns.written(cx, node, bound, symbols.shape(cx, ranks.key(node)))
    if len(value.shape) == 1 and not kids and value.op == "var":
        value = sets.supported(cx, node, value)
    is_row = len(value.shape) == 1 and ranks.is_row(cx.scope, ranks.key(node))
    return operations.row(upright(value)) if is_row else value


def _least(cx: Context, node: Node) -> Term | None:
    """On trust, the f^* of a function f is its value at x^*, or else its least value."""
    function = symbol(node.text.removesuffix("^{*}"))
    bodies = [latex(each.body) for each in cx.scope.of(Definition, node.text)]
    if (function.text, "()") not in cx.choices.ranks or (node.text, "()") in cx.choices.ranks:
        return None
    if any(not each.startswith(("\\min", "\\inf")) or "(" in each for each in bodies):
        return None
    cx.refines = True
    points = [each for each, _ in sets.in_goal(cx) if cx.choices.ranks.get(ranks.key(each)) == 1]
    if not (cx.choices.supported and points):
        return None
    best = [e for e in points if "*" in e.text and not e.kids]
    if best:
        body = product((function, bracketed(best[0])))
        cx.granted.setdefault(f"${node.text} = {latex(body)}$", [])
        return cx.term(body, {})
    if not cx.kinds(function) or "constrained" in cx.traits(function):
        cx.spellings.setdefault("least", {})[function] = least = symbols.variable(cx, node, ())
        return least
    body = product((function, bracketed(point := symbol(points[0].text))))
    cx.granted.setdefault(f"${node.text}$ is the least value of ${function.text}$", [])
    return cx.term(product((Node("subscript", "", (Node("big", "min"), point)), body)), {})


def _unit(cx: Context, node: Node, bound: Bound) -> Term | None:
    """Kronecker's delta, or a vector of the standard basis."""
    rank = cx.choices.ranks.get(ranks.key(node), 0)
    kind = ranks.letter(node.text), len(node.kids), rank
    if kind not in (("\\delta", 2, 0), ("e", 1, 1)) or any(k.text not in "ijl" for k in node.kids):
        return None
    if any(k.kind != "symbol" or k.kids for k in node.kids) or cx.second(f"${node.text}$"):
        return None
    first, *second = symbols.place(cx, node, bound)
    cx.whole.update(first.free, *(each.free for each in second))
    if second:
        return apply("where", abs(first - second[0]), ZERO, ONE)
    return cx.entry(identity(symbols.size(cx, None, "e")), first)


@lru_cache(maxsize=10_000)
def summands(node: Node) -> list[Node]:
    """The terms of a sum. In "sum_i a_i - b_i", the sum over i takes in every term with an i."""
    parts, found = list(node.kids if node.kind == "sum" else (node,)), []
    while parts:
        part = parts.pop(0)
        own = factors(part.kids[0] if part.kind == "minus" else part)
        for place, factor in enumerate(own[:-1]):
            running = set(bound_by(factor))
            later = [p for p, each in enumerate(parts) if running & (names(each) | indices(each))]
            if later and part.kind != "minus":
                body = Node("sum", "", (product(own[place + 1 :]), *parts[: later[-1] + 1]))
                part = product((*own[: place + 1], bracketed(body)))
                del parts[: later[-1] + 1]
                break
            if scripts(factor)[0].text == "int" and (
                joined := integrals.joined(own[place:], parts)
            ):
                whole = product((*own[:place], *joined))
                part = part._replace(kids=(whole,)) if part.kind == "minus" else whole
                break
        found.append(part)
    return found


def _to_the_end(parts: tuple[Node, ...]) -> Node | None:
    """These terms, if a sum among them takes in all that follow, as in "sum_i (a_i - c)"."""
    for place, part in reversed([*enumerate(parts)]):
        own = factors(part.kids[0] if part.kind == "minus" else part)
        starts = [k + 1 for k, each in enumerate(own[:-1]) if scripts(each)[0].text == "sum"]
        if starts and (part.kind == "minus" or not parts[place + 1 :]):
            break
        if starts:
            body = Node("sum", "", (product(own[starts[-1] :]), *parts[place + 1 :]))
            return Node("sum", "", (*parts[:place], product((*own[: starts[-1]], bracketed(body)))))
    return None


def _sum(cx: Context, node: Node, bound: Bound) -> Term:
    if written_out := sum_without_dots(node.kids):
        return cx.term(written_out, bound)
    first, *rest = summands(node)
    if len(rest) + 1 < len(node.kids):
        cx.doubt("it is not clear how far a sum reaches")
    elif (longer := _to_the_end(node.kids)) and cx.second("how far a sum reaches"):
        return cx.term(longer, bound)
    total = cx.term(first, bound)
    for part in rest:
        op, inner = ("sub", part.kids[0]) if part.kind == "minus" else ("add", part)
        total = operations.added(op, total, cx.term(inner, bound))
    return total


def _fence(cx: Context, node: Node, bound: Bound) -> Term:
    if node.text == "\\langle \\rangle":
        return norms.inner(cx, node, None, bound)
    if len(node.kids) > 1 or node.text in ("( ]", "[ )"):
        raise Unread(f"${latex(node)}$")
    if node.text == "\\| \\|":
        return norms.length(cx, node, None, bound)
    if node.text == "| |":
        return sets.count(cx, node.kids[0], bound) or _absolute(cx, node, bound)
    inner = cx.term(node.kids[0], bound)
    if node.text in ("[ ]", "\\{ \\}") and node.kids[0].kind == "symbol" and not cx.averaging:
        cx.doubt(f"${latex(node)}$ may be a whole or a fractional part", firm=True)
    if "floor" in node.text or "ceil" in node.text:
        return apply("floor" if "floor" in node.text else "ceil", scalar(inner))
    return inner


def _absolute(cx: Context, node: Node, bound: Bound) -> Term:
    try:
        with cx.attempt():
            inner = upright(cx.term(node.kids[0], bound))
    except Unread:
        return unknowns.written(cx, node, bound, (), unknowns.NEVER_NEGATIVE)
    if len(inner.shape) == 1:
        cx.doubt(f"${latex(node)}$ is read as a Euclidean norm")
        return norm(inner, const(2))
    return unknowns.written(cx, node, bound, ()) if inner.shape else abs(inner)


def _subscript(cx: Context, node: Node, bound: Bound) -> Term:
    base, below = node.kids
    if base.text == "\\| \\|" and len(base.kids) == 1:
        return norms.length(cx, base, below, bound)
    if base.text == "\\langle \\rangle":
        return norms.inner(cx, base, below, bound)
    if base.text == "1" and events.is_event(below, named=True):
        return events.indicator(cx, below, bound)
    if is_slice(node):
        matrix, axis = cx.term(base, bound), below.kids.index(COLON)
        if len(matrix.shape) != 2:
            raise IllTyped("only a matrix has rows and columns")
        [line] = symbols.place(cx, symbol("", below.kids[1 - axis]), bound)
        return cx.entry(matrix if axis else transpose(matrix), line)
    if base.text == "0":
        return ZERO
    if base.text == "| |" and len(base.kids) == 1 and latex(below) in ("1", "2", "\\infty"):
        return norms.length(cx, base, below, bound)
    if base.text in ("( )", "[ ]", "\\{ \\}") and len(base.kids) == 1:
        if below.text == "+":
            return apply("max", upright(cx.term(base, bound)), ZERO)
        if part := sets.restricted(cx, node, bound):
            return part
        at = below.kids if below.kind == "product" else items(below)
        if all(each.kind in ("symbol", "number") for each in at):
            inner = upright(cx.term(base, bound))
            if len(inner.shape) == len(at):
                return reduce(cx.entry, symbols.place(cx, symbol("", *at), bound), inner)
    if base.kind != "fence":
        raise Unread(f"${latex(node)}$")
    return unknowns.written(cx, node, bound)
