"""Derivatives and gradients: of a function of a class, of a formula, or of an unknown function."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from lemmalab.reading.facts import Definition, Doubt
from lemmalab.reading.formulas import nodes
from lemmalab.reading.formulas.nodes import (
    NABLA,
    Node,
    Unread,
    bracketed,
    factors,
    inside,
    names,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import applications, operations, ranks, symbols, unknowns, values
from lemmalab.reading.meaning.algebra import ONE, ZERO, derivative, latex, number
from lemmalab.reading.meaning.context import Bound, Context, Origin
from lemmalab.reading.meaning.usage import by_argument
from lemmalab.statements.terms import (
    IllTyped,
    Term,
    const,
    dot,
    gradient,
    of_matrix,
    over,
    rebuilt,
    substitute,
    var,
    walk,
)


def of_function(cx: Context, nabla: Node, head: Node, fence: Node, bound: Bound) -> Term:
    """The gradient or the Hessian of a function at the arguments in the brackets."""
    sign, below, above = scripts(nabla)
    text, given, is_read = applications.arguments(cx, head.text, fence, bound)
    place = by_argument(below, fence) if len(given) == len(fence.kids) else 0
    point = given[place] if is_read and len(given) == len(fence.kids) else None
    cx.points += [(head.text, point)] if point and not cx.runs(point) else []
    is_entry = below is not None and below.text in ("i", "j") and not below.kids
    is_entry = is_entry and not cx.choices.ranks.get(("\\nabla", "()"))
    if is_entry and below and point and len(point.shape) == 1 and not above:
        return cx.entry(
            of_function(cx, sign, head, fence, bound),
            symbols.place(cx, symbol("", below), bound)[0],
        )
    if below and len(given) == 1 and _is_variable(below, fence):
        nabla, below = Node("power", "", (sign, above)) if above else sign, None
    if point and head.kind == "symbol" and sign == NABLA and head.text not in bound:
        try:
            with cx.attempt():
                is_plain = nabla == NABLA and len(given) == 1
                if is_plain and (function := applications.of_class(cx, head, point, bound)):
                    return function("gradient")
                if found := _of_defined(cx, nabla, head, given, place, bound):
                    return found
        except (Unread, IllTyped):
            pass
    whole = product((nabla, head, fence))
    cx.miss(f"${nodes.latex(whole)}$ is not understood")
    if sign != NABLA or head.kind != "symbol" or cx.scope.of(Definition, head.text):
        cx.doubt(f"${nodes.latex(whole)}$ is not understood")
    shape = point.shape if point else (symbols.size(cx, None),)
    if below and below.text in ("i", "j"):
        shape = shape[: cx.choices.ranks.get(("\\nabla", "()"), 0)]
    template, indices = unknowns.holes(cx, product((nabla, head)), bound)
    own = scripts(head)[0]
    own = own if sign == NABLA else own._replace(text=sign.text + own.text)
    value = unknowns.value(
        cx, template + text, indices + given, shape[:1] * 2 if above else shape, head=own
    )
    if above == Node("number", "2") and len(shape) == 1 and not below:
        _curved(cx, head, value)
    return value


def of_composition(cx: Context, nabla: Node, head: Node, fence: Node, bound: Bound) -> Term | None:
    """The second reading of "nabla f(Ax)": the gradient in x, and not that of f at Ax."""
    sign, below, above = scripts(nabla)
    own = {each for each in fence.walk() if each.kind == "symbol"}
    vectors = {each for each in own if cx.choices.ranks.get(ranks.key(each)) == 1}
    by, *others = own & {below} or vectors or own or [fence]
    is_plain = sign == NABLA and not (above or others or by.kids or fence.kids[1:])
    if is_plain and by not in fence.kids and cx.second("the variable of a gradient"):
        return of_formula(cx, Node("subscript", "", (NABLA, by)), product((head, fence)), bound)
    return None


def _is_variable(below: Node, fence: Node) -> bool:
    """Whether the subscript only names the one argument. It may name a part, or a parameter."""
    own = names(fence)
    return below.kind == "symbol" and any(ranks.letter(n) == ranks.letter(below.text) for n in own)


def _curved(cx: Context, head: Node, hessian: Term) -> None:
    """A Hessian is symmetric, and its function's constants bound its eigenvalues."""
    array = hessian
    while array.op == "entry":
        array = array.args[0]
    cx.symmetric.add(array.value)
    said = {label: node for kind in reversed(cx.kinds(head)) for label, node in kind.parameters}
    given = {label: said[label] for label in ("modulus", "smoothness") if label in said}
    if any(each.kids for node in given.values() for each in node.walk() if each.kind == "symbol"):
        return  # they are the constants of a family
    limits = {label: operations.scalar(cx.term(node, {})) for label, node in given.items()}
    low = limits.get("modulus", ZERO if "convex" in cx.traits(head) else None)
    if high := limits.get("smoothness"):
        cx.need(of_matrix("eigmax", hessian), "<=", high)
        low = low or -high
    if low:
        cx.need(low, "<=", of_matrix("eigmin", hessian))
    for each in limits.values():
        cx.need(ZERO, "<", each)


def _of_defined(
    cx: Context, nabla: Node, head: Node, given: Sequence[Term], place: int, bound: Bound
) -> Term | None:
    def pushed(definition: Definition) -> Node:
        own = symbol((definition.arguments or ())[place])
        sign, _, above = scripts(nabla)
        by = Node("subscript", "", (sign, own))
        return product(
            (Node("power", "", (by, above)) if above else by, bracketed(definition.body))
        )

    at = symbols.place(cx, head, bound)
    cx.use(head.text, at)
    return values.unfolded(cx, head, at, tuple(given), pushed)


def of_formula(cx: Context, nabla: Node, node: Node, bound: Bound) -> Term:
    """The gradient by the subscript. It passes through sums, means and fixed factors."""
    _, below, above = scripts(nabla)
    if below is None and len(own := [n for n in names(node) if cx.choices.ranks.get((n, ""))]) == 1:
        below = symbol(own[0])
        nabla = Node("subscript", "", (NABLA, below)) if nabla == NABLA else nabla
    if below is None or below.kind != "symbol" or scripts(nabla)[0] != NABLA:
        raise Unread(f"${nodes.latex(product((nabla, node)))}$")
    node, point = inside(node), operations.upright(cx.term(below, bound))
    first, *rest = factors(node)

    def again(*parts: Node) -> Node:
        return bracketed(product((nabla, bracketed(product(parts)))))

    if not (above or below.kids or len(point.shape) > 1):
        with suppress(Unread, IllTyped), cx.attempt():
            return _at(cx, node, below, point, bound, gradient_of if point.shape else derivative)
    is_lone = not any(scripts(f)[0].kind == "big" for k in node.kids for f in factors(k)[:-2:-1])
    is_fixed = below not in first.walk() and first.kind in ("number", "fraction")
    is_fixed |= (
        first != below
        and first.text in ranks.SCALARS
        and [e.kind for e in rest] == ["symbol", "fence"]
        and not cx.term(first, bound).shape
    )
    own_terms = tuple(each for each in node.kids if below in each.walk())
    if (
        node.kind in ("sum", "minus")
        and is_lone
        and own_terms
        and (own_terms == node.kids or below.text in bound)
    ):
        return cx.term(node._replace(kids=tuple(map(again, own_terms))), bound)
    is_mean = ranks.averaging(scripts(first)[0]) == "E" and below.text not in nodes.latex(first)
    if (
        rest
        and rest[0].kind != "operator"
        and (is_fixed or is_mean or scripts(first)[0].text == "sum")
    ):
        return cx.term(product((first, again(*rest))), bound)
    is_call = len(rest) == 1 and first.kind == "symbol" and rest[0].text == "( )"
    is_call = is_call and [e for e in rest[0].kids if below in e.walk()] == [below]
    if is_call and applications.applies(cx, first, rest[0], bound):
        is_first = rest[0].kids[0] == below and not above
        return of_function(cx, NABLA if is_first else nabla, first, rest[0], bound)
    raise Unread(f"${nodes.latex(product((nabla, node)))}$")


def _at(
    cx: Context, node: Node, by: Node, point: Term, bound: Bound, slope: Callable[[Term, str], Term]
) -> Term:
    mark, value = marked(cx, node, by.text, point, bound)
    if value.shape or mark.value not in value.free:
        raise Unread(f"the derivative by ${nodes.latex(by)}$")
    found = substitute(slope(value, mark.value), {mark.value: point})
    cx.term(node, {**bound, by.text: point})  # for its side conditions
    for each in walk(found):
        if each.op == "div" and each.args[1].free <= cx.origins.keys():
            cx.need(each.args[1], "!=", ZERO)
    return found


def marked(cx: Context, node: Node, name: str, like: Term, bound: Bound) -> tuple[Term, Term]:
    """A new variable, and the term of a node in which the name stands for it, and in no unknown."""
    mark = cx.variable(f"\\square_{{{cx.work}}}", like.shape, Origin(ZERO))
    needs, points = len(cx.needs), len(cx.points)
    cx.whole |= {mark.value} if like == ONE else set()
    value = operations.upright(cx.term(node, {**bound, name: mark}))
    cx.needs[needs:] = [
        e for e in cx.needs[needs:] if all(mark.value not in t.free for t in e.terms)
    ]
    del cx.points[points:]
    if any(mark.value in each for each in value.free - {mark.value}):
        raise Unread(f"how ${nodes.latex(node)}$ depends on ${name}$")
    return mark, value


def differential(part: Node) -> tuple[tuple[Node, ...], Node, int] | None:
    """Of d^2 f / d x^2 or the like: what stands for f, the x, and the order."""
    if part.kind == "subscript" and part.kids[0].text == "\\partial":
        return (), part.kids[1], 1
    if part.kind != "fraction":
        return None
    (top, *function), (d, *below) = map(factors, part.kids)
    sign, _, order = scripts(top)
    if sign != d or d.text not in ("d", "\\partial") or d.kids or len(below) != 1:
        return None
    variable, _, again = scripts(below[0])
    if variable.kind != "symbol" or order != again or (order and order.text not in ("2", "3")):
        return None
    return tuple(function), variable, int(order.text) if order else 1


def derived(cx: Context, node: Node, by: Node, order: int, bound: Bound) -> Term:
    point = cx.term(by, bound)
    cx.doubt(f"other symbols may depend on ${nodes.latex(by)}$")
    applied = {name for name, mark in cx.choices.ranks if mark == "()"}
    for name in sorted(names(node) - {by.text} - applied):
        if cx.scope.of(Doubt, name) or "function" in cx.traits(symbol(name)):
            cx.granted.setdefault(f"${name}$ does not depend on ${by.text}$", [])
    if point.shape and order == 1:
        return of_formula(cx, Node("subscript", "", (NABLA, by)), node, bound)
    if point.shape or by.kids:
        raise Unread(f"the derivative by ${nodes.latex(by)}$")

    def slope(term: Term, name: str) -> Term:
        for _ in range(order):
            term = derivative(term, name)
        return term

    return _at(cx, node, by, point, bound, slope)


def of_primed(cx: Context, head: Node, fence: Node, bound: Bound) -> Term | None:
    """f'(x) or f''(x), for a function of one number that has a class or a formula."""
    plain = head._replace(text=head.text.rstrip("'"))
    order, mark = len(head.text) - len(plain.text), applications.MARK
    if (
        not order
        or fence.kids[1:]
        or any(each.arguments for each in cx.scope.of(Definition, head.text))
    ):
        return None
    try:
        with cx.attempt():
            point = operations.scalar(cx.term(fence, bound))
            if order == 1 and (function := applications.of_class(cx, plain, point, bound)):
                cx.points.append((plain.text, point))
                return function("gradient")
            doubts = len(cx.obstacles)
            found = derived(
                cx, product((plain, bracketed(mark))), mark, order, {**bound, mark.text: point}
            )
            del cx.obstacles[doubts]
            return found
    except (Unread, IllTyped):
        return None


def gradient_of(term: Term, name: str, weight: Term = ONE) -> Term:
    """The gradient of the inner product of a fixed weight with a term that has this variable."""
    if term.op == "var":
        return weight
    if term.op == "sum":
        index, low, high, body = term.args
        if index.value not in weight.free and name not in low.free | high.free:
            return over("sum", index, low, high, gradient_of(body, name, weight))
    if term.op == "pow" and term.args[0].op == "norm" and number(term.args[1]) == 2:
        vector, *order = term.args[0].args
        if order == [const(2)]:
            return gradient_of(vector, name, _scaled(weight, 2 * vector))
    first, *rest = (
        gradient_of(each, name, _pulled(term, place, weight))
        for place, each in enumerate(term.args)
        if name in each.free
    )
    return sum(rest, first)


def _scaled(weight: Term, term: Term) -> Term:
    return term if weight == ONE else weight * term


def _pulled(term: Term, place: int, weight: Term) -> Term:
    """The weight that falls on one argument."""
    own, other = term.args[place], term.args[-1 - place]
    if term.op in ("add", "sub", "neg") and own.shape == term.shape:
        return -weight if term.op == "neg" or (term.op, place) == ("sub", 1) else weight
    if term.op == "mul" and own.shape == term.shape:
        return _scaled(weight, other)
    if term.op == "mul" and len(term.shape) == 1 and not own.shape:
        return dot(weight, other)
    if term.op == "div" and not place:
        return weight / other
    if term.op == "dot" and len(own.shape) == 1:
        if len(other.shape) == 1:
            return _scaled(weight, other)
        return dot(weight, other) if place else dot(other, weight)
    if term.op == "call" and not place:
        return _scaled(weight, gradient(term.value, *term.args))
    if term.op != "call" and not any(each.shape for each in (term, *term.args)):
        mark = var("\\diamond")
        marked = rebuilt(term.op, (*term.args[:place], mark, *term.args[place + 1 :]), term.value)
        return _scaled(weight, substitute(derivative(marked, mark.value), {mark.value: own}))
    raise Unread(f"the gradient of ${latex(term)}$")
