"""The term that a node stands for."""

from fractions import Fraction

from lemmalab.reading.facts import NORM, Doubt, Kind
from lemmalab.reading.formulas.ellipses import sum_without_dots
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bound_by,
    factors,
    indices,
    latex,
    names,
    product,
    scripts,
)
from lemmalab.reading.meaning import chances, operations, products, ranks, symbols
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear, number
from lemmalab.reading.meaning.context import Bound, Context
from lemmalab.reading.meaning.operations import scalar, upright
from lemmalab.statements.terms import IllTyped, Term, apply, const, dot, norm, of_matrix

_MATRIX_NORMS = {
    **dict.fromkeys(
        ("F", "\\mathrm{F}", "\\mathrm{Fr}", "\\mathrm{HS}", "\\mathrm{fro}"), "frobenius"
    ),
    **dict.fromkeys(("\\mathrm{op}", "o p", "\\mathrm{sp}", "\\mathrm{spec}"), "operator"),
    **dict.fromkeys(("*", "\\ast", "\\mathrm{nuc}", "\\operatorname{tr}"), "nuclear"),
}


def term(cx: Context, node: Node, bound: Bound) -> Term:
    def kid(place: int = 0) -> Term:
        return cx.term(node.kids[place], bound)

    match node.kind:
        case "number" if len(node.text) < 40:
            return const(Fraction(node.text))
        case "symbol" if node.text.endswith("{1}") and len(node.kids) == 1 and node.kids[0].kids:
            event = node.kids[0]
            return chances.indicator(cx, event.kids[0] if len(event.kids) == 1 else event, bound)
        case "symbol":
            return symbols.value(cx, node, bound)
        case "minus":
            return operations.negated(kid())
        case "sum":
            return _sum(cx, node, bound)
        case "product":
            return products.term(cx, node.kids, bound)
        case "fraction":
            return operations.divided(cx, kid(), kid(1))
        case "transpose":
            return operations.transposed(kid())
        case "power":
            return products.raised(cx, kid(), node.kids[1], bound)
        case "root":
            inner, order = kid(), kid(1) if node.kids[1:] else const(2)
            if order == const(2) and not inner.shape:
                return operations.elementary(cx, "sqrt", inner)
            return operations.power(cx, inner, operations.divided(cx, ONE, order))
        case "factorial":
            return operations.elementary(cx, "factorial", kid())
        case "binomial":
            top, bottom = scalar(kid()), scalar(kid(1))
            cx.whole.update(*((linear(each) or ({}, 0))[0] for each in (top, bottom)))
            cx.need(ZERO, "<=", bottom)
            cx.need(bottom, "<=", top)
            return apply("binomial", top, bottom)
        case "fence":
            return _fence(cx, node, bound)
        case "subscript":
            return _subscript(cx, node, bound)
    raise Unread(f"${latex(node)}$" if latex(node) else "a missing side")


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
                part = product((*own[: place + 1], Node("fence", "( )", (body,))))
                del parts[: later[-1] + 1]
                break
        found.append(part)
    return found


def _sum(cx: Context, node: Node, bound: Bound) -> Term:
    if written_out := sum_without_dots(node.kids):
        return cx.term(written_out, bound)
    first, *rest = summands(node)
    if len(rest) + 1 < len(node.kids):
        cx.doubt("it is not clear how far a sum reaches")
    total = cx.term(first, bound)
    for part in rest:
        op, inner = ("sub", part.kids[0]) if part.kind == "minus" else ("add", part)
        total = operations.added(op, total, cx.term(inner, bound))
    return total


def _inside(cx: Context, node: Node, bound: Bound, rank: int) -> Term:
    """What brackets hold. If it is not understood, it is an unknown of this rank."""
    try:
        with cx.attempt():
            return cx.term(node, bound)
    except Unread:
        if not rank or any(each.kind in ("relation", "dots") for each in (node, *node.kids)):
            raise
        return symbols.unknown(cx, node, bound, (symbols.size(cx, None),) * rank)


def _fence(cx: Context, node: Node, bound: Bound) -> Term:
    if node.text == "\\langle \\rangle" and len(node.kids) == 2:
        return operations.inner(*(_inside(cx, kid, bound, 1) for kid in node.kids))
    if len(node.kids) > 1 or node.text in ("( ]", "[ )", "\\langle \\rangle"):
        raise Unread(f"${latex(node)}$")
    if node.text == "\\| \\|":
        return _norm(cx, node, None, bound)
    if node.text == "| |":
        try:
            with cx.attempt():
                inner = upright(cx.term(node.kids[0], bound))
        except Unread:
            return symbols.unknown(cx, node, bound, ends=(0, None))
        if len(inner.shape) == 1:
            cx.doubt(f"${latex(node)}$ is read as a Euclidean norm")
            return norm(inner, const(2))
        return symbols.unknown(cx, node, bound) if inner.shape else abs(inner)
    inner = cx.term(node.kids[0], bound)
    if "floor" in node.text or "ceil" in node.text:
        return apply("floor" if "floor" in node.text else "ceil", scalar(inner))
    return inner


def _subscript(cx: Context, node: Node, bound: Bound) -> Term:
    base, below = node.kids
    if base.text == "\\| \\|" and len(base.kids) == 1:
        return _norm(cx, node, below, bound)
    if base.text == "\\langle \\rangle" and latex(below) in ("2", "F", "\\mathrm{F}"):
        return cx.term(base, bound)
    if base.text in ("( )", "[ ]") and below.text == "+":
        return apply("max", scalar(cx.term(base, bound)), ZERO)
    if base.text in ("( )", "[ ]") and below.kind == "symbol":
        inner = upright(cx.term(base, bound))
        if len(inner.shape) == 1:
            return cx.entry(inner, cx.term(below, bound))
    if base.kind != "fence":
        raise Unread(f"${latex(node)}$")
    return symbols.unknown(cx, node, bound)


def _norm(cx: Context, node: Node, below: Node | None, bound: Bound) -> Term:
    order = latex(below) if below else ""
    said = frozenset[str]().union(*(each.traits for each in cx.scope.of(Kind, NORM)))
    inner = upright(_inside(cx, scripts(node)[0].kids[0], bound, 2 if "F" in order else 1))
    if not below and "general" not in said:
        for doubt in cx.scope.of(Doubt, NORM) if NORM not in cx.scope.vouched else ():
            hint = "$\\|\\cdot\\|$ is the Euclidean norm"
            cx.doubt(f"{doubt.phrase} at {doubt.where} may say which norm is meant", hint)
    if not inner.shape:
        if below and below.kind != "number":
            return symbols.unknown(cx, node, bound, ends=(0, None))
        cx.doubt(f"${latex(node)}$ is read as the absolute value of a number")
        return abs(inner)
    if len(inner.shape) == 2:
        if name := _MATRIX_NORMS.get(order):
            return of_matrix(name, inner)
        named = [each for each in ("operator", "frobenius") if each in said and not below]
        if order == "2" or (not below and "general" not in said):
            second = len(named) != 1 and cx.second(f"${latex(node)}$", even=not below)
            usual = named[0] if len(named) == 1 else "operator"
            return of_matrix("frobenius" if second else usual, inner)
    elif not below and "general" not in said:
        return norm(inner, const(2))
    elif below:
        if below.text == "\\ell" and len(below.kids) == 1:
            below = below.kids[0]
        if "infty" in order:
            return norm(inner, None)
        if (found := _weighted(cx, inner, below, bound)) is not None:
            return found
    return symbols.unknown(cx, node, bound, ends=(0, None))


def _weighted(cx: Context, vector: Term, below: Node, bound: Bound) -> Term | None:
    """A p-norm, or the norm that a matrix gives."""
    try:
        with cx.attempt():
            weight = cx.term(below, bound)
            if len(weight.shape) == 2:
                return operations.elementary(cx, "sqrt", dot(vector, dot(weight, vector)))
            value, is_letter = number(scalar(weight)), names(below) <= set("pqr")
            if (value is None and not is_letter) or value == 0 or ranks.is_capital(below.text):
                raise Unread("")
            cx.need(ONE if value is None else ZERO, "<=", weight)
            return norm(vector, weight)
    except (Unread, IllTyped):
        return None
