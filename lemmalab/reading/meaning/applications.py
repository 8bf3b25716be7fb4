"""A function applied to its argument: a named one, a defined one, one of a class, or an unknown."""

from collections.abc import Callable, Sequence

from lemmalab.evaluating import typeset
from lemmalab.reading.facts import LOGARITHM, Definition, Doubt, Kind
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bound_by,
    indexed,
    latex,
    names,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import operations, projections, ranks, symbols
from lemmalab.reading.meaning.algebra import ZERO, derivative
from lemmalab.reading.meaning.context import Bound, Context, Origin, same_size
from lemmalab.reading.meaning.gradients import gradient_of
from lemmalab.reading.prose.declarations import is_unconstrained, space
from lemmalab.statements import terms
from lemmalab.statements.statement import Minimises
from lemmalab.statements.terms import IllTyped, Term, const, of_matrix, rebuilt, substitute, var

_SPECTRAL = {
    "\\lambda_{\\max}": "eigmax",
    "\\lambda_{\\min}": "eigmin",
    "\\sigma_{\\max}": "operator",
}
_CLASSES = {"modulus", "smoothness", "lipschitz"}
ORDERS = ("O", "\\mathcal{O}", "o", "\\Omega", "\\Theta", "\\tilde{O}", "\\tilde{\\mathcal{O}}")


def brackets(node: Node) -> Node | None:
    """The brackets that a factor starts with, under any powers."""
    while node.kind in ("power", "transpose"):
        node = node.kids[0]
    return node if node.kind == "fence" and node.text in ("( )", "[ ]", "\\{ \\}") else None


def named(cx: Context, function: Node, argument: Node, bound: Bound) -> Term:
    head, below, above = scripts(function)
    try:
        with cx.attempt():
            value = _named(cx, head.text, below, cx.term(argument, bound), bound)
    except Unread:
        return symbols.unknown(cx, product((function, argument)), bound)
    if above and above.kind == "minus":
        raise Unread(f"${latex(function)}$")
    return operations.power(cx, value, cx.term(above, bound)) if above else value


def _named(cx: Context, name: str, below: Node | None, argument: Term, bound: Bound) -> Term:
    if name in ("tr", "det"):
        if len(argument.shape) == 2:
            same_size(*argument.shape)
        return (
            of_matrix("trace" if name == "tr" else name, argument) if argument.shape else argument
        )
    if argument.shape or (below and name != "log"):
        raise Unread("")
    if name not in ("log", "ln", "lg"):
        return operations.elementary(cx, name, argument)
    base = cx.term(below, bound) if below else const(2) if name == "lg" else None
    if name == "log" and not base:
        base = const(2) if cx.scope.of(Kind, LOGARITHM) else None
        for doubt in cx.scope.of(Doubt, LOGARITHM):
            cx.doubt(f"{doubt.phrase} at {doubt.where} may set the base of the logarithm")
    value = operations.elementary(cx, "log", argument)
    return operations.divided(cx, value, operations.elementary(cx, "log", base)) if base else value


def applies(cx: Context, part: Node, fence: Node, bound: Bound) -> bool:
    """Whether f(x + y) is a value of f, and not a product."""
    head = scripts(part)[0]
    name = head.text
    if name in bound and not head.kids:
        return False
    if "function" in cx.traits(head):
        return True
    said = [
        each for each in cx.scope.about(name.rstrip("'")) if isinstance(each, Kind | Definition)
    ]
    for fact in reversed(said):
        if getattr(fact, "arguments", None) or "function" in getattr(fact, "traits", ()):
            return True
        if ranks.key(fact.head) == ranks.key(head):
            break
    if name in _SPECTRAL or len(fence.kids) > 1 or fence.kids[0].kind in ("relation", "other"):
        return True
    if name in ("e", "\\pi") or cx.choices.ranks.get(ranks.key(head)) == 2:
        return name == "\\pi" and fence.kids[0].kind == "symbol"
    if ranks.declared(cx.scope, ranks.key(head)):
        return False
    if fence.kids[0].kind in ("symbol", "number") or cx.choices.ranks.get((name, "()")):
        return True
    known = any(ranks.key(each.head) == ranks.key(head) for each in said)
    if known or name in names(fence) or name in cx.alone:
        return False
    if (
        ranks.letter(name) in ranks.FUNCTION_LETTERS
        or "\\math" in name
        or name in (*ORDERS, "\\Gamma")
    ):
        return True
    cx.doubt(
        f"${latex(head)}$ may be a function or a factor", f"let ${latex(head)}$ be a real number"
    )
    return False


def _arguments(cx: Context, fence: Node, bound: Bound) -> tuple[Term, ...]:
    try:
        with cx.attempt():
            return tuple(operations.upright(cx.term(kid, bound)) for kid in fence.kids)
    except (Unread, IllTyped):
        return ()


def applied(cx: Context, part: Node, fence: Node, bound: Bound) -> Term:
    head, _, above = scripts(part)
    whole, name = product((part, fence)), head.text
    if name in ORDERS and not cx.scope.of(Definition, name):
        raise Unread(f"the order ${latex(whole)}$")
    if above and above.kind != "number":
        return symbols.unknown(cx, whole, bound)
    noticed = len(cx.obstacles), len(cx.needs), len(cx.families)
    arguments = _arguments(cx, fence, bound)
    cx.points += [(name, each) for each in arguments[:1] if not cx.runs(each)]
    value = _understood(cx, head, arguments, bound) if arguments else None
    if value is None:
        if any(map(cx.runs, arguments)):
            del cx.needs[noticed[1] :], cx.families[noticed[2] :]
        traits = cx.traits(head)
        plain = bool(arguments) and name in cx.scope.declared and traits == {"function"}
        sizes = (symbols.size(cx, None, name),) * cx.choices.ranks.get(
            (name, "()"), int("map" in traits)
        )
        projects = projections.is_projection(head) and [len(a.shape) for a in arguments] == [1]
        sizes = arguments[0].shape if projects else sizes
        value = symbols.unknown(
            cx, product((head, fence)), bound, sizes, arguments=arguments, plain=plain
        )
        if projects and value.op == "var":
            cx.projected[value] = head, arguments[0]
    return operations.power(cx, value, cx.term(above, bound)) if above else value


def _understood(cx: Context, head: Node, arguments: tuple[Term, ...], bound: Bound) -> Term | None:
    name, point = head.text, arguments[0]
    try:
        with cx.attempt():
            place = tuple(symbols.index(kid, bound) for kid in head.kids)
            cx.use(name, place)
            if value := symbols.unfolded(cx, head, place, arguments):
                return value
            if len(arguments) > 1:
                return None
            if name in _SPECTRAL:
                op = _SPECTRAL[name]
                return of_matrix(op, point if op == "operator" else operations.symmetric(cx, point))
            if name == "\\mathrm{diag}" and len(point.shape) == 1 and "\\jmath'" not in point.free:
                row, size = var("\\jmath'"), point.shape[0]
                scaled = terms.entry(point, row) * terms.entry(terms.identity(size), row)
                return terms.over("stack", row, const(1), size, scaled)
            if name == "\\Gamma" and not cx.scope.of(Kind, name) and not head.kids:
                return operations.elementary(cx, "gamma", point)
            if function := of_class(cx, head, point, bound):
                return function("call")
            if name.endswith("'") and not point.shape:
                return _slope(cx, head, point, place, bound)
    except Unread:
        pass
    return None


def _slope(
    cx: Context, head: Node, point: Term, place: tuple[Term, ...], bound: Bound
) -> Term | None:
    plain = head._replace(text=head.text.rstrip("'"))
    order = len(head.text) - len(plain.text)
    cx.use(plain.text, place)
    if order == 1 and (function := of_class(cx, plain, point, bound)):
        return function("gradient")
    needs, mark = len(cx.needs), "\\square"
    if not (value := symbols.unfolded(cx, plain, place, (var(mark),))):
        return None
    if any(mark in name for name in value.free - {mark}):
        raise Unread("")
    for _ in range(order):
        value = derivative(value, mark)
    del cx.needs[needs:]
    value = substitute(value, {mark: point})
    for each in terms.walk(value):
        if each.op == "div" and each.args[1].free <= cx.origins.keys():
            cx.need(each.args[1], "!=", ZERO)
    symbols.unfolded(cx, plain, place, (point,))
    return value


def of_class(cx: Context, head: Node, point: Term, bound: Bound) -> Callable[[str], Term] | None:
    """For a convex, smooth or Lipschitz function, what gives its "call" or its "gradient"."""
    kinds = cx.kinds(head)
    classed = any("convex" in k.traits or _CLASSES & dict(k.parameters).keys() for k in kinds)
    if not classed or "map" in cx.traits(head) or len(point.shape) > 1 or len(head.kids) > 1:
        return None
    place = tuple(symbols.index(kid, bound) for kid in head.kids)
    cx.families.append(cx.use(head.text, place))
    name = indexed(head.text, ",".join(map(typeset.latex, place)))
    if array := cx.arrays.get((head.text, len(place))):
        if array.firsts != (1,):
            raise Unread("")
        name = head.text
        cx.entry(var(name, *array.sizes), place[0])
    cx.variable(name, point.shape, Origin(ZERO, head))
    return lambda op: rebuilt(op, (point, *(place if array else ())), name)


def gradient(cx: Context, nabla: Node, head: Node, fence: Node, bound: Bound) -> Term:
    _, below, above = scripts(nabla)
    noticed = len(cx.needs), len(cx.families)
    arguments = _arguments(cx, fence, bound)
    cx.points += [(head.text, each) for each in arguments[:1] if not cx.runs(each)]
    if (
        len(arguments) == 1
        and head.kind == "symbol"
        and not (below or above)
        and (function := of_class(cx, head, arguments[0], bound))
    ):
        return function("gradient")
    if len(arguments) == 1 and head.kind == "symbol" and not (below or above):
        try:
            with cx.attempt():
                return _of_defined(cx, head, arguments[0], bound)
        except (Unread, IllTyped):
            pass
    if any(map(cx.runs, arguments)):
        del cx.needs[noticed[0] :], cx.families[noticed[1] :]
    sizes = arguments[0].shape if len(arguments) == 1 else (symbols.size(cx, None),)
    whole = product((nabla, head, fence))
    value = symbols.unknown(cx, whole, bound, sizes * (2 if above else 1), arguments=arguments)
    if above == Node("number", "2") and value.op == "var" and len(sizes) == 1:
        _curved(cx, head, value)
    return value


def _curved(cx: Context, head: Node, hessian: Term) -> None:
    """A Hessian is symmetric, and its function's constants bound its eigenvalues."""
    cx.symmetric.add(hessian.value)
    nodes = {label: node for kind in reversed(cx.kinds(head)) for label, node in kind.parameters}
    given = {label: nodes[label] for label in ("modulus", "smoothness") if label in nodes}
    if any(each.kids for node in given.values() for each in node.walk() if each.kind == "symbol"):
        return  # they are the constants of a family
    values = {label: operations.scalar(cx.term(node, {})) for label, node in given.items()}
    low = values.get("modulus", ZERO if "convex" in cx.traits(head) else None)
    if high := values.get("smoothness"):
        cx.need(of_matrix("eigmax", hessian), "<=", high)
        low = low or -high
    if low:
        cx.need(low, "<=", of_matrix("eigmin", hessian))
    for each in values.values():
        cx.need(ZERO, "<", each)


def _of_defined(cx: Context, head: Node, point: Term, bound: Bound) -> Term:
    """The gradient of a function that a formula defines."""
    place = tuple(symbols.index(kid, bound) for kid in head.kids)
    if not cx.scope.of(Definition, head.text) or len(point.shape) != 1:
        raise Unread("")
    cx.use(head.text, place)
    needs, points, families = len(cx.needs), len(cx.points), len(cx.families)
    mark = cx.variable(f"\\square_{{{len(cx.origins)}}}", point.shape, Origin(ZERO))
    value = symbols.unfolded(cx, head, place, (mark,))
    del cx.needs[needs:], cx.points[points:], cx.families[families:]
    if not value or value.shape or mark.value not in value.free:
        raise Unread("")
    if any("\\square" in name for name in value.free - {mark.value}):
        raise Unread("")
    slope = substitute(gradient_of(value, mark.value), {mark.value: point})
    symbols.unfolded(cx, head, place, (point,))
    for each in terms.walk(slope):
        if each.op == "div" and each.args[1].free <= cx.origins.keys():
            cx.need(each.args[1], "!=", ZERO)
    return slope


def least(cx: Context, operator: Node, body: Sequence[Node]) -> Term | None:
    """The minimum of a function of a class over all points, as its value at a minimiser."""
    head, over_all = body[0], is_unconstrained(operator)
    points = [kid.text for each in body[1:] for kid in each.kids]
    if head.kind != "symbol" or not over_all or points != list(bound_by(operator)) or body[2:]:
        return None
    if "constrained" in cx.traits(head):
        return None
    domain = next(
        (dict(k.parameters)["domain"] for k in cx.kinds(head) if "domain" in dict(k.parameters)),
        None,
    )
    shape = tuple(symbols.size(cx, each) for each in (space(domain) or () if domain else (None,)))
    point = cx.variable(f"x_{{\\min {head.text}}}", shape, Origin(ZERO))
    if not (function := of_class(cx, symbol(head.text, *head.kids), point, {})):
        return None
    cx.needs.append(Minimises(function("call").value, point))
    return function("call")
