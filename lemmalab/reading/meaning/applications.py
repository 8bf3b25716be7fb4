"""A function applied to its argument: a named one, a defined one, one of a class, or an unknown."""

from collections.abc import Callable
from contextlib import suppress

from lemmalab.reading.facts import LOGARITHM, Condition, Definition, Doubt, Kind
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bracketed,
    indexed,
    indices,
    latex,
    names,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import (
    algebra,
    operations,
    projections,
    ranks,
    symbols,
    unknowns,
    values,
)
from lemmalab.reading.meaning.algebra import ONE, ZERO
from lemmalab.reading.meaning.context import HOLE, Bound, Context, Member, Origin, same_size
from lemmalab.statements import terms
from lemmalab.statements.terms import IllTyped, Shape, Term, apply, const, of_matrix, rebuilt, var

_SPECTRAL = {
    **{"\\lambda_{\\max}": "eigmax", "\\lambda_{\\min}": "eigmin"},
    **{"\\sigma_{\\max}": "operator", "s_{\\max}": "operator", "\\sigma_{1}": "operator"},
}
_DERIVED: dict[str, Callable[[Term], Term]] = {
    "ReLU": lambda x: apply("max", x, ZERO),
    "logistic": lambda x: 1 / (1 + apply("exp", -x)),
    "normalcdf": lambda x: apply("erfc", -x / apply("sqrt", const(2))) / 2,
    "normalpdf": lambda x: apply("exp", -(x**2) / 2) / apply("sqrt", 2 * terms.PI),
}
_CLASSES = {"modulus", "smoothness", "lipschitz"}
_DIVERGENCES = ("KL", "kl", "TV", "\\chi", "rank", "Ent", "dist", "diam", "\\sigma_{\\min}")
ORDERS = ("O", "\\mathcal{O}", "o", "\\Omega", "\\Theta", "\\tilde{O}", "\\tilde{\\mathcal{O}}")


def named(cx: Context, function: Node, argument: Node, bound: Bound) -> Term:
    head, below, above = scripts(function)
    try:
        with cx.attempt():
            value = _named(cx, head.text, below, cx.term(argument, bound), bound)
    except Unread:
        return unknowns.written(cx, product((function, argument)), bound, ())
    if above and above.kind == "minus":
        raise Unread(f"${latex(function)}$")
    return operations.power(cx, value, cx.term(above, bound)) if above else value


def _named(cx: Context, name: str, below: Node | None, argument: Term, bound: Bound) -> Term:
    if name == "logdet":
        return _named(cx, "log", None, _named(cx, "det", None, argument, bound), bound)
    if len(argument.shape) == 2 and name in ("exp", "log", "ln"):
        cx.doubt(f"the {name} of a matrix is not understood")
        return unknowns.value(cx, f"\\{name}({HOLE})", [argument], argument.shape)
    if name in ("tr", "det"):
        if len(argument.shape) == 2:
            same_size(*argument.shape)
        return (
            of_matrix("trace" if name == "tr" else name, argument) if argument.shape else argument
        )
    if below and name != "log":
        raise Unread("")
    if name in _DERIVED:
        if argument.shape and ("normal" in name or argument.op == "row"):
            raise Unread(f"{name} of an array")
        return _DERIVED[name](argument)
    if name not in ("log", "ln", "lg"):
        return operations.elementary(cx, name, argument)
    base = cx.term(below, bound) if below else const(2) if name == "lg" else None
    if name == "log" and not base:
        base = const(2) if cx.scope.of(Kind, LOGARITHM) else None
        for doubt in cx.scope.of(Doubt, LOGARITHM):
            cx.doubt(f"{doubt.phrase} at {doubt.where} may set the base of the logarithm")
            base = const(2) if cx.second("the base of the logarithm", even=True) else base
    value = operations.elementary(cx, "log", argument)
    return operations.divided(cx, value, operations.elementary(cx, "log", base)) if base else value


def applies(cx: Context, part: Node, fence: Node, bound: Bound) -> bool:
    """Whether f(x + y) is a value of f, and not a product."""
    head = scripts(part)[0]
    name = head.text
    if name in bound and not head.kids:
        return ("point", name) in cx.spellings and (name, "()") in cx.choices.ranks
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
    if fence.text != "( )" and (name, "()") not in cx.choices.ranks and "\\math" not in name:
        return len(fence.kids) > 1 or fence.kids[0].kind == "relation"
    if name in _SPECTRAL or len(fence.kids) > 1 or fence.kids[0].kind in ("relation", "other"):
        return True
    if name in ("e", "\\pi") or cx.choices.ranks.get(ranks.key(head)) == 2:
        return name == "\\pi" and fence.kids[0].kind == "symbol"
    if ranks.declared(cx.scope, ranks.key(head)):
        return False
    if fence.kids[0].kind in ("symbol", "number") or cx.choices.ranks.get((name, "()")):
        return True
    known = any(ranks.key(each.head) == ranks.key(head) for each in said)
    if (name, "()") in cx.choices.ranks and not (known or name in cx.alone):
        return True
    if known or name in names(fence) or name in cx.alone:
        return False
    if (
        ranks.letter(name) in ranks.FUNCTION_LETTERS
        or "\\math" in name
        or name in (*ORDERS, "\\Gamma")
    ):
        return True
    bounds = (each for each in cx.scope.of(Condition, name) if not each.soft)
    if head != symbol("n") and not any(head in (each.left, each.right) for each in bounds):
        hint = f"let ${latex(head)}$ be a real number"
        cx.doubt(f"${latex(head)}$ may be a function or a factor", hint)
    return False


def arguments(cx: Context, name: str, fence: Node, bound: Bound) -> tuple[str, list[Term], bool]:
    """The brackets as LaTeX with holes, what fills these, and whether all was understood."""
    texts, found, is_read = [], [], True
    for place, kid in enumerate(fence.kids):
        parts = (
            kid.kids if kid.kind == "relation" and set(kid.text.split()) == {"\\mid"} else (kid,)
        )
        own = []
        for part in parts:
            try:
                with cx.attempt():
                    found.append(operations.upright(cx.term(part, bound)))
                if (
                    found[-1] == ZERO
                    and cx.choices.ranks.get((name, f"({place}/{len(fence.kids)})")) == 1
                ):
                    found[-1] = terms.over(
                        "stack", var("\\jmath"), ONE, symbols.size(cx, None, "0"), ZERO
                    )
                own.append(HOLE)
            except (Unread, IllTyped):
                text, more = unknowns.holes(cx, part, bound)
                own.append(text)
                found += more
                is_read = False
        texts.append(" \\mid ".join(own))
    return f"({', '.join(texts)})", found, is_read


def applied(cx: Context, part: Node, fence: Node, bound: Bound, like: Shape | None = None) -> Term:
    """`like`: the shape of its value, if that is known."""
    head, _, above = scripts(part)
    whole, name = product((part, fence)), head.text
    if (
        name in ORDERS
        and not cx.scope.of(Definition, name)
        and not head.kids
        and not fence.kids[1:]
    ):
        raise Unread(f"the order ${latex(whole)}$")
    if above and above.kind != "number":
        head, above = part, None
    text, given, is_read = arguments(cx, name, fence, bound)
    cx.points += [(name, each) for each in given[:1] if is_read and not cx.runs(each)]
    is_plain = is_read and head.kind == "symbol" and name not in bound
    value = _understood(cx, head, fence, tuple(given), bound) if is_plain else None
    if value is None:
        is_divergence = any(each in name for each in _DIVERGENCES)
        if is_divergence or name.startswith(("\\lambda", "\\sigma", "\\Gamma")) or not is_plain:
            cx.doubt(f"${latex(whole)}$ is not understood", unknowns.proposal(cx, whole))
        elif name not in cx.scope.declared or cx.traits(head) != {"function"}:
            cx.miss(f"${latex(whole)}$ is not understood", unknowns.proposal(cx, whole))
        rank = cx.choices.ranks.get((name, "()"), int("map" in cx.traits(head)))
        is_inward = is_read and ranks.is_projection(head) and len(given) == 1
        shape = given[0].shape if is_inward else _shape(cx, name, rank)
        shape = shape if like is None else like
        is_singular = name == "\\sigma" and head.kids and given and len(given[0].shape) == 2
        ends = (
            unknowns.NEVER_NEGATIVE
            if (is_divergence or is_singular) and not shape
            else unknowns.FREE
        )
        template, place = unknowns.holes(cx, head, bound)
        value = unknowns.value(cx, template + text, place + given, shape, ends, scripts(head)[0])
        _bounded(cx, head, value)
        if is_inward and shape:
            projections.note(cx, head, value, given[0], bound)
    return operations.power(cx, value, cx.term(above, bound)) if above else value


def _bounded(cx: Context, head: Node, value: Term) -> None:
    """Keep an unknown value within the range that the paper gives to its function."""
    said = next((own for k in cx.kinds(head) if "domain" in (own := dict(k.parameters))), {})
    for label in ("least", "greatest") if not value.shape else ():
        if label in said and not indices(said[label]):
            with suppress(Unread, IllTyped), cx.attempt():
                end = operations.scalar(cx.term(said[label], {}))
                low, high = (end, value) if label == "least" else (value, end)
                cx.need(low, "<=", high)


def _shape(cx: Context, name: str, rank: int) -> Shape:
    return tuple(symbols.size(cx, None, name + "'" * axis) for axis in range(rank))


def _understood(
    cx: Context, head: Node, fence: Node, given: tuple[Term, ...], bound: Bound
) -> Term | None:
    name, point = head.text, given[0]
    try:
        with cx.attempt():
            place = symbols.place(cx, head, bound)
            cx.use(name, place)
            if value := values.unfolded(cx, head, place, given):
                return value
            if value := _with_parameter(cx, head, given, bound):
                return value
            if len(given) == 2:
                return _divergence(cx, head, fence, given, bound)
            if len(given) > 1:
                return None
            if (op := _SPECTRAL.get(latex(head))) and len(point.shape) == 2:
                return of_matrix(op, point if op == "operator" else operations.symmetric(cx, point))
            if name in ("\\sigma_{\\min}", "s_{\\min}") and len(point.shape) == 2:
                if len(set(point.shape)) > 1:
                    cx.granted.setdefault(
                        f"${algebra.latex(point)}$ has no more columns than rows", []
                    )
                least = of_matrix("eigmin", terms.transpose(point) @ point)
                return apply("sqrt", apply("max", least, ZERO))
            if name in ("\\mathrm{diag}", "\\mathrm{Diag}") and len(point.shape) == 1:
                row, size = var("\\jmath'"), point.shape[0]
                scaled = terms.entry(point, row) * terms.entry(terms.identity(size), row)
                return terms.over("stack", row, const(1), size, scaled)
            if name == "\\Gamma" and not cx.scope.of(Kind, name) and not head.kids:
                return operations.elementary(cx, "gamma", point)
            if function := of_class(cx, head, point, bound):
                return function("call")
    except Unread:
        pass
    return None


def _with_parameter(cx: Context, head: Node, given: tuple[Term, ...], bound: Bound) -> Term | None:
    """A function such as p_theta(x) that is defined for every value of its subscript."""
    for each in cx.scope.of(Definition, head.text)[:1] if len(head.kids) == 1 else ():
        own = each.head.kids[0] if len(each.head.kids) == 1 else Node("")
        if own.kind == "symbol" and not own.kids and own.text in names(each.body):
            instead = {own.text: cx.term(head.kids[0], bound)}
            return values.unfolded(cx, each.head, (var(own.text),), given, instead=instead)
    return None


def _divergence(
    cx: Context, head: Node, fence: Node, given: tuple[Term, ...], bound: Bound
) -> Term | None:
    """That of Bregman for a function that the subscript names, or that of Kullback and Leibler."""
    if given[0].shape != given[1].shape or len(given[0].shape) > 1:
        return None
    if "KL" in head.text.upper() and (given[0].shape or "kl" in head.text):
        p, q = given
        cx.doubt(f"${head.text}$ is read as the divergence of Kullback and Leibler")
        cx.need(ZERO, "<", p), cx.need(ZERO, "<", q)  # type: ignore[func-returns-value]
        if p.shape:
            return terms.dot(p, apply("log", p / q))
        cx.need(p, "<", ONE), cx.need(q, "<", ONE)  # type: ignore[func-returns-value]
        return p * apply("log", p / q) + (1 - p) * apply("log", (1 - p) / (1 - q))
    if ranks.letter(head.text) not in ("D", "B", "\\Delta", "V") or len(head.kids) != 1:
        return None
    [function] = head.kids
    is_function = "function" in cx.traits(function) or (function.text, "()") in cx.choices.ranks
    if not (
        is_function or ranks.letter(function.text) in {*ranks.FUNCTION_LETTERS, "R", "\\omega"}
    ):
        return None
    if fence.kids[1:] == () and "mid" in fence.kids[0].text and function.text == "f":
        return None  # an f-divergence
    cx.doubt(f"${latex(head)}$ is read as a Bregman divergence")
    one, other = given[::-1] if cx.second("the order in a Bregman divergence") else given
    heights = [
        applied(cx, function, bracketed(MARK), {**bound, MARK.text: each}) for each in (one, other)
    ]
    slope = cx.term(
        product((Node("nabla", "\\nabla"), function, bracketed(MARK))), {**bound, MARK.text: other}
    )
    return heights[0] - heights[1] - operations.inner(slope, one - other)


MARK = symbol("\\circledast")
"""It stands for a term, where a formula is made up around one."""


def of_class(cx: Context, head: Node, point: Term, bound: Bound) -> Callable[[str], Term] | None:
    """For a convex, smooth or Lipschitz function, what gives its "call" or its "gradient"."""
    kinds = cx.kinds(head)
    classed = any("convex" in k.traits or _CLASSES & dict(k.parameters).keys() for k in kinds)
    if not classed or "map" in cx.traits(head) or len(point.shape) > 1 or len(head.kids) > 1:
        return None
    place = symbols.place(cx, head, bound)
    if not all(map(algebra.linear, place)):
        return None
    cx.families.append(cx.use(head.text, place))
    name = indexed(head.text, ",".join(map(algebra.latex, place)))
    if array := cx.arrays.get((head.text, len(place))):
        if array.firsts != (1,):
            return None
        name = head.text
        cx.entry(var(name, *array.sizes), place[0])
    cx.variable(name, point.shape, Origin(ZERO, head))

    def value(op: str) -> Term:
        term = rebuilt(op, (point, *(place if array else ())), name)
        template = "\\nabla " * (op == "gradient") + indexed(head.text, HOLE * len(place))
        cx.members[term] = Member(f"{template}({HOLE})", (*place, point), head)
        return term

    return value
