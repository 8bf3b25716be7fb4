"""The greatest or least value of a formula over a set, and the point where it is taken."""

from contextlib import ExitStack
from functools import reduce

from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bound_by,
    factors,
    indices,
    latex,
    names,
    replaced,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import applications, gradients, operations, sets, symbols
from lemmalab.reading.meaning.algebra import (
    ONE,
    ZERO,
    degree,
    derivative,
    number,
    polynomial,
    sign,
    times,
)
from lemmalab.reading.meaning.context import Bound, Context, Origin
from lemmalab.reading.prose.declarations import is_unconstrained, space
from lemmalab.statements.statement import Minimises, Relation
from lemmalab.statements.terms import IllTyped, Term, apply, const, norm, over, substitute, var


def _op(operator: Node) -> str:
    return "max" if scripts(operator)[0].text in ("max", "sup", "argmax") else "min"


def exact(cx: Context, operator: Node, body: Node, bound: Bound) -> Term | None:
    """The extreme of a quadratic, or the minimum of a function of a class."""
    if _op(operator) == "min" and (least := _least(cx, operator, body)):
        return least
    if found := _dual(cx, operator, body, bound):
        return found
    point = _vertex(cx, operator, body, bound)
    return point and cx.term(body, {**bound, bound_by(operator)[0]: point})


def _least(cx: Context, operator: Node, body: Node) -> Term | None:
    head, *rest = factors(body)
    points = [kid.text for each in rest for kid in each.kids]
    if head.kind != "symbol" or points != list(bound_by(operator)) or rest[1:]:
        return None
    if not is_unconstrained(operator) or "constrained" in cx.traits(head):
        return None
    domain = next(filter(None, (dict(k.parameters).get("domain") for k in cx.kinds(head))), None)
    shape = tuple(symbols.size(cx, each) for each in (space(domain) or () if domain else (None,)))
    point = cx.variable(f"x_{{\\min {head.text}}}", shape, Origin(ZERO))
    if not (function := applications.of_class(cx, symbol(head.text, *head.kids), point, {})):
        return None
    cx.needs.append(Minimises(function("call").value, point))
    return function("call")


def _vertex(cx: Context, operator: Node, body: Node, bound: Bound) -> Term | None:
    """Where a quadratic is extreme, over all points or over the positive numbers."""
    own, below = bound_by(operator), scripts(operator)[1]
    if len(own) != 1 or not below or own[0] in "ijkmn" or own[0] in indices(body):
        return None
    is_positive = below.text in (">", "\\ge") and below.kids[1].text == "0"
    if not (is_positive or is_unconstrained(operator)):
        return None
    like = var("", *symbols.shape(cx, (own[0], "")))
    mark, value = gradients.marked(cx, body, own[0], like, bound)
    if value.shape or mark.value not in value.free or len(mark.shape) > 1:
        raise Unread("")
    parts = polynomial(_slope(_exponent(value, mark) or value, mark), mark)
    if not parts or max(parts) != 1 or parts[1].shape:
        raise Unread("")
    if below.kind == "symbol":
        cx.doubt(f"${latex(operator)}$ is read as over all points")
    cx.need(ZERO, "<", parts[1] if _op(operator) == "min" else -parts[1], tacit=True)
    point = -parts[0] / parts[1] if 0 in parts else ZERO * mark
    if mark.value in point.free:
        raise Unread("")
    if is_positive and any("real" in cx.traits(symbol(name)) for name in point.free):
        return apply("max", point, ZERO)
    if is_positive:
        cx.need(ZERO, "<=", point, tacit=True)
    return point


def _slope(value: Term, mark: Term) -> Term:
    return (gradients.gradient_of if mark.shape else derivative)(value, mark.value)


def _exponent(value: Term, mark: Term) -> Term | None:
    """Of a product of exponentials and positive numbers."""
    if value.op == "mul" and all(parts := [_exponent(each, mark) for each in value.args]):
        return reduce(Term.__add__, filter(None, parts))
    return (
        value.args[0]
        if value.op == "exp"
        else ZERO
        if sign(value, {}) == 2 and not value.free
        else None
    )


def _dual(cx: Context, operator: Node, body: Node, bound: Bound) -> Term | None:
    """The extreme of a linear function over a ball or a sphere."""
    own, below = bound_by(operator), scripts(operator)[1]
    if len(own) != 1 or not below or below.kind != "relation" or len(below.kids) > 3:
        return None
    if scripts(below.kids[-2])[0].text != "\\| \\|":
        return None
    signs = below.text.split()
    if (
        signs[:-1] not in ([], [":"])
        or signs[-1] not in ("\\le", "=")
        or own[0] in names(below.kids[-1])
    ):
        return None
    like = var("", *symbols.shape(cx, (own[0], "")))
    mark, value = gradients.marked(cx, body, own[0], like, bound)
    length = cx.term(below.kids[-2], {**bound, own[0]: mark})
    is_even = value.op == "abs" and _op(operator) == "max"
    value = value.args[0] if is_even else value
    if length.op != "norm" or length.args[0] != mark or mark.value not in value.free:
        return None
    order = number(length.args[1]) if length.args[1:] else 0
    slope = _slope(value, mark)
    if mark.value in slope.free or order not in (0, 1, 2):
        raise Unread("")
    radius = cx.term(below.kids[-1], bound)
    cx.need(ZERO, "<=", radius)
    reach = times(radius, norm(slope, {0: ONE, 1: None, 2: const(2)}[int(order or 0)]))
    if degree(value, {mark.value}) == 1:
        return reach if _op(operator) == "max" else -reach
    middle = substitute(value, {mark.value: ZERO * slope})
    return (abs(middle) if is_even else middle) + (reach if _op(operator) == "max" else -reach)


def listed(cx: Context, operator: Node, body: Node, bound: Bound) -> Term | None:
    """Over any finite list of points. On trust, the relation's own points are among them."""
    if not (own := bound_by(operator)) or not set(own) & (names(body) | indices(body)):
        return None
    op, inner, runs = _op(operator), bound, []
    with ExitStack() as stack:
        for name in own:
            index, high, inner = stack.enter_context(sets.listed(cx, operator, name, inner))
            runs.append((index, high))
        total = cx.term(body, inner)
    if total.shape:
        return None
    for index, high in reversed(runs):
        total = over(f"{op}imum", index, ONE, high, total)
    cx.doubt(f"the set in ${latex(operator)}$ is read as any finite set", firm=True)
    cx.limiting = True
    values = _values(cx, operator, body, bound)
    return reduce(lambda one, other: apply(op, one, other), values, total)


def _values(cx: Context, operator: Node, body: Node, bound: Bound) -> list[Term]:
    [name, *others], found = bound_by(operator), []
    for each in () if others else sets.candidates(cx, name, bound):
        cx.refines = True
        try:
            with cx.attempt():
                if cx.choices.supported:
                    value = cx.term(replaced(body, symbol(name), each), bound)
                    found.append(operations.scalar(value))
                    cx.granted.setdefault(_lies(each, operator), [])
        except (Unread, IllTyped):
            continue
    return found


def _lies(point: Node, operator: Node) -> str:
    return f"${latex(point)}$ lies in the set of ${latex(operator)}$"


def best(cx: Context, operator: Node, body: Node, bound: Bound) -> Term | None:
    """A point that is at least as good as each of the relation's own."""
    try:
        with cx.attempt():
            if point := _vertex(cx, operator, body, bound):
                return point
    except (Unread, IllTyped):
        pass
    if len(bound_by(operator)) != 1 or not cx.open or cx.open[-1].arguments or cx.ranges:
        return None
    head, place = cx.open[-1].head, cx.places[-1]
    if cx.open[-1].body.kids[:1] != (operator,):
        return None
    point = symbols.variable(cx, head, place)
    cx.doubt(f"of the definition of ${latex(head)}$, only some consequences are used")
    cx.refines = True
    if cx.choices.supported and cx.spellings.setdefault(("best", point), cx.work) == cx.work:
        _optimal(cx, operator, body, point, bound)
    return point


def _optimal(cx: Context, operator: Node, body: Node, point: Term, bound: Bound) -> None:
    [name], way = bound_by(operator), ONE if _op(operator) == "min" else -ONE
    is_applied = (name, "()") in cx.choices.ranks
    own = cx.open[-1].head
    here = (
        cx.term(replaced(body, symbol(name), own), bound)
        if is_applied
        else cx.term(body, {**bound, name: point})
    )
    slope = None
    try:
        with cx.attempt():
            nabla = Node("subscript", "", (gradients.NABLA, symbol(name)))
            wanted = any(each.kind == "nabla" for side in cx.sides for each in side.walk())
            if wanted and point.shape:
                slope = gradients.of_formula(cx, nabla, body, {**bound, name: point})
    except (Unread, IllTyped):
        pass
    for each in sets.candidates(cx, name, {}):
        try:
            with cx.attempt():
                other = (
                    symbols.variable(cx, each, symbols.place(cx, each, {}))
                    if each.text == own.text
                    else cx.term(each, {})
                )
                if other == point or other.shape != point.shape:
                    continue
                there = (
                    cx.term(replaced(body, symbol(name), each), bound)
                    if is_applied
                    else cx.term(body, {**bound, name: other})
                )
                found = [Relation(ZERO, "<=", way * (there - here))]
                found += (
                    [Relation(ZERO, "<=", way * operations.inner(slope, other - point))]
                    if slope
                    else []
                )
                cx.granted.setdefault(
                    _lies(each, operator) + ", which is convex" * bool(slope), []
                ).extend(found)
        except (Unread, IllTyped):
            continue
