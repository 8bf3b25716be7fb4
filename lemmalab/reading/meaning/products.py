"""A row of factors: what each function applies to, and how far a slash or a sum reaches."""

from collections.abc import Sequence

from lemmalab.reading.facts import Definition
from lemmalab.reading.formulas.ellipses import product_without_dots
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bracketed,
    brackets,
    factors,
    is_slice,
    latex,
    names,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import (
    applications,
    binders,
    chances,
    events,
    extents,
    gradients,
    operations,
    operators,
    paths,
    projections,
    ranks,
    symbols,
    unknowns,
)
from lemmalab.reading.meaning.algebra import ONE, ZERO
from lemmalab.reading.meaning.context import HOLE, Bound, Context
from lemmalab.statements.terms import IllTyped, Term, apply, const

_ENTRYWISE = {"\\odot": "mul", "\\circ": "mul", "\\oslash": "div"}


def term(cx: Context, parts: Sequence[Node], bound: Bound) -> Term:
    if written_out := product_without_dots(parts):
        return cx.term(written_out, bound)
    for place, part in enumerate(parts):
        if part.text in ("\\wedge", "\\vee") and 0 < place < len(parts) - 1:
            sides = (term(cx, side, bound) for side in (parts[:place], parts[place + 1 :]))
            cx.doubt(f"it is not clear how far ${part.text}$ reaches") if len(parts) > 3 else None
            return apply("min" if part.text == "\\wedge" else "max", *map(operations.scalar, sides))
    for place, part in enumerate(parts[1:-1], 1):
        if part.text in _ENTRYWISE and not any(scripts(e)[0].kind == "big" for e in parts[:place]):
            left, right = (term(cx, side, bound) for side in (parts[:place], parts[place + 1 :]))
            if part.text == "\\circ" and not (left.shape and right.shape):
                raise Unread("a composition")
            if len(parts) > 3:
                cx.doubt(f"it is not clear how far ${part.text}$ reaches")
            return operations.entrywise(cx, _ENTRYWISE[part.text], left, right)
    rest, found = list(parts), list[Term]()
    while rest:
        if rest[0].kind != "operator":
            if [each.kind for each in rest[:2]] == ["number", "fraction"] and not names(rest[1]):
                cx.doubt("a number before a fraction may be its whole part", firm=True)
            found.append(_unit(cx, rest, bound))
            if len(found) > 1 and _are_columns(*found[-2:]) and any(map(is_slice, parts)):
                found[-2:] = [operations.inner(*found[-2:])]
            elif len(found) > 1 and _are_columns(*found[-2:]) and parts[-1].kind == "fence":
                cx.doubt("two vectors side by side are read as their inner product")
                found[-2:] = [operations.inner(*found[-2:])]
            continue
        sign = rest.pop(0).text
        if (
            not found
            or not rest
            or rest[0].kind == "operator"
            or sign not in ("/", "\\cdot", "\\times", "*")
        ):
            raise Unread(f"a stray ${sign}$")
        if sign == "*":
            cx.doubt("a star is read as a product", firm=found[-1].op != "const")
        following = _unit(cx, rest, bound)
        if sign == "/":
            below = [following]
            while rest and rest[0].kind != "operator":
                simple = scripts(rest[0])[0].kind in ("symbol", "root", "number")
                simple = simple and not (
                    rest[1:] and brackets(rest[1]) and len(below) == 1 and rest[0].text in "fgh"
                )
                if simple and found[-1].op == following.op == "const" and len(below) == 1:
                    cx.granted.setdefault("what follows a slash and a number is in the divisor", [])
                if simple == cx.second(f"the slash in ${latex(product(tuple(parts)))}$"):
                    break
                ahead = list(rest)
                if (more := _unit(cx, ahead, bound)).shape:
                    break
                below.append(more)
                rest[:] = ahead
            top = operations.multiplied(found)
            found = [operations.divided(cx, top, operations.multiplied(below))]
        elif sign == "\\cdot" and _are_columns(found[-1], following):
            found[-1] = operations.inner(found[-1], following)
        else:
            found.append(following)
    return operations.multiplied(found)


def _are_columns(*terms: Term) -> bool:
    return all(len(each.shape) == 1 and each.op != "row" for each in terms)


def raised(cx: Context, base: Term, above: Node, bound: Bound) -> Term:
    if (
        base.shape
        and above in (symbol("T"), symbol("t"))
        and (above.text == "T" or len(base.shape) == 1)
    ):
        if len(base.shape) == 2 and "whole" in cx.traits(above):
            cx.doubt(f"${above.text}$ may be a power and not a transpose", firm=True)
        return operations.transposed(base)
    if base == const(2) and any(each == Node("function", "log") for each in factors(above)):
        cx.doubt("the logarithm may be to base two", firm=True)
    if len(base.shape) == 2 and above == Node("minus", "", (symbol("T"),)):
        return operations.power(cx, operations.transposed(base), -ONE)
    if above.kind == "other" and above.text == "+" and not base.shape:
        return apply("max", base, ZERO)
    if above.kind == "other" and above.text == "*" and base.shape:
        return operations.transposed(base)
    if above.kind == "other" and len(base.shape) == 2:
        cx.doubt(f"the power ${above.text}$ of a matrix is not understood")
        return unknowns.value(cx, f"({HOLE})^{{{above.text}}}", [base], base.shape[::-1])
    if base == symbols.EULER and len((exponent := cx.term(above, bound)).shape) == 2:
        return applications.named(cx, Node("function", "exp"), above, bound)
    return operations.power(cx, base, exponent if base == symbols.EULER else cx.term(above, bound))


def _suffixed(cx: Context, value: Term, node: Node, bound: Bound) -> Term:
    """Put on a value the powers that follow the brackets of its argument."""
    if node.kind == "fence":
        return value
    value = _suffixed(cx, value, node.kids[0], bound)
    if node.text == "'" and not value.shape:
        raise Unread("a prime after a function's value")
    if node.kind == "transpose":
        return operations.transposed(value)
    return raised(cx, value, node.kids[1], bound)


def _unit(cx: Context, rest: list[Node], bound: Bound) -> Term:
    """Take one factor, with its argument if it has one."""
    part = rest.pop(0)
    head, below, above = scripts(part)
    fence = brackets(rest[0]) if rest else None
    if head.kind == "big":
        if below is None and head.text in ("max", "min") and fence:
            return _suffixed(cx, binders.extreme(cx, head.text, fence, bound), rest.pop(0), bound)
        return binders.term(cx, part, extents.reach(part, rest), bound)
    if found := gradients.differential(part):
        return _derived(cx, part, *found, rest, bound)
    if part.text == "\\partial" and cx.open and len(rest) == 2 and brackets(rest[1]):
        return projections.subgradient(cx, rest.pop(0), rest.pop(0), bound)
    if head.kind == "nabla":
        return _gradient(cx, part, rest, bound)
    if (
        head.text in ranks.INDICATORS
        and not (head.kids or below)
        and fence
        and head.kind != "fence"
    ):
        event = fence.kids[0] if len(fence.kids) == 1 else Node("list", "", fence.kids)
        if events.is_event(event, named="mathbb" in head.text) and (
            head.text != "1" or event.kind != "symbol"
        ):
            return _suffixed(cx, events.indicator(cx, event, bound), rest.pop(0), bound)
    if fence and (within := _membership(head, below, fence)):
        if "1" not in head.text:
            cx.doubt(f"${head.text}$ may be the indicator of convex analysis", firm=True)
        return _suffixed(cx, events.indicator(cx, within, bound), rest.pop(0), bound)
    if (
        fence or ranks.averaging(head) != "P" or not operators.has_empirical(cx)
    ) and chances.is_operator(cx, head, rest[0] if rest else None):
        body = fence or product(tuple(extents.reach(part, rest)))
        power = above if above and above.kind == "number" else None
        operator = part.kids[0] if power else part
        # In E(X - m)^2 the square is usually inside.
        if (
            fence
            and rest[0].kind == "power"
            and fence.text == "( )"
            and ranks.averaging(head) == "E"
            and not cx.second(f"${latex(product((part, rest[0])))}$")
        ):
            return chances.term(cx, part, rest.pop(0), bound)
        value = chances.term(cx, operator, body, bound)
        value = _suffixed(cx, value, rest.pop(0), bound) if fence else value
        return raised(cx, value, power, bound) if power else value
    if head.text == "cases" and fence:
        return _suffixed(cx, events.cases(cx, fence, bound), rest.pop(0), bound)
    if head.kind == "function":
        if (
            fence
            and rest[0].kind == "power"
            and head.text in ("log", "ln", "tr")
            and cx.second(f"${latex(product((part, rest[0])))}$")
        ):
            return applications.named(cx, part, rest.pop(0), bound)
        if fence and rest[0].kind == "power" and head.text in ("tr", "det", "exp"):
            cx.doubt(f"${latex(product((part, rest[0])))}$ has two readings")
        if fence:
            return _suffixed(cx, applications.named(cx, part, fence, bound), rest.pop(0), bound)
        return applications.named(cx, part, extents.argument(cx, part, rest, bound), bound)
    if fence and part.kind == "symbol" and (index := _place(cx, part, fence, bound)):
        return _suffixed(
            cx, cx.entry(operations.upright(cx.term(part, bound)), index), rest.pop(0), bound
        )
    if fence and head.kind == "symbol" and applications.applies(cx, part, fence, bound):
        slope = gradients.of_primed(cx, part, fence, bound) if part.kind == "symbol" else None
        return _suffixed(
            cx, slope or applications.applied(cx, part, fence, bound), rest.pop(0), bound
        )
    if (
        part.kind == "symbol"
        and rest
        and rest[0].kind == "symbol"
        and "function" in cx.traits(part)
    ):
        return applications.applied(cx, part, bracketed(rest.pop(0)), bound)
    if rest and brackets(part) is part and len(part.kids) == 1:
        inner = part.kids[0]
        if inner.kind == "sum" and all(operators.is_measure(each) for each in inner.kids):
            body = product((rest.pop(0),)) if fence else product(tuple(extents.reach(part, rest)))
            return cx.term(
                operators.termwise(
                    inner, lambda each: product((operators.as_mean(each), bracketed(body)))
                ),
                bound,
            )
        if fence and (call := operators.combined(cx, inner, fence)):
            return _suffixed(cx, cx.term(call, bound), rest.pop(0), bound)
        if fence and fence.kids[1:]:
            return _suffixed(
                cx, applications.applied(cx, bracketed(inner), fence, bound), rest.pop(0), bound
            )
    if (
        rest
        and not fence
        and operators.is_measure(part)
        and ranks.averaging(head) == "P"
        and operators.has_empirical(cx)
    ):
        return cx.term(
            product(
                (operators.as_mean(part), bracketed(product(tuple(extents.reach(part, rest)))))
            ),
            bound,
        )
    return cx.term(part, bound)


def _membership(head: Node, below: Node | None, fence: Node) -> Node | None:
    """The event of 1_{[a, b]}(x)."""
    where = below or (head.kids[0] if len(head.kids) == 1 else Node(""))
    is_interval = where.kind == "fence" and where.text[0] in "([" and len(where.kids) == 2
    if head.text in ranks.INDICATORS and is_interval and not events.is_event(where):
        return Node("relation", "\\in", (fence, where))
    return None


def _place(cx: Context, vector: Node, fence: Node, bound: Bound) -> Term | None:
    """The a of p(a), where p is a vector and a sum runs over a."""
    index = bound.get(fence.kids[0].text) if fence.kids == (symbol(fence.kids[0].text),) else None
    is_entry = index and index.op == "var" and cx.choices.ranks.get(ranks.key(vector)) == 1
    return index if index and is_entry and cx.runs(index) else None


def _gradient(cx: Context, nabla: Node, rest: list[Node], bound: Bound) -> Term:
    if not rest:
        raise Unread(f"${latex(nabla)}$")
    head, fence = scripts(rest[0])[0], brackets(rest[1]) if rest[1:] else None
    if head.kind == "symbol" and fence and not ranks.averaging(head):
        function = rest.pop(0)
        by_chain_rule = gradients.of_composition(cx, nabla, function, fence, bound)
        value = by_chain_rule or gradients.of_function(cx, nabla, function, fence, bound)
        return _suffixed(cx, value, rest.pop(0), bound)
    if head.kind == "symbol" and not ranks.averaging(head):
        first = rest.pop(0)
        turned = first.kind == "transpose" or ranks.is_transposed(first)
        value = unknowns.written(
            cx, product((nabla, first.kids[0] if turned else first)), bound, _axes(cx, nabla, head)
        )
        return operations.transposed(value) if turned else value
    if rest[0].kind == "transpose" and rest[0].kids[0].kind == "symbol":
        return operations.transposed(_gradient(cx, nabla, [rest.pop(0).kids[0]], bound))
    count = len(rest)
    if head.kind == "fence":
        count = 1 + bool(fence)
    elif head.kind == "function":
        count = 2 + (len(rest) > 2 and bool(brackets(rest[2])) and not fence)
    turned = rest[:count][-1].kind == "transpose"
    body = product((*rest[:count][:-1], rest[:count][-1].kids[0] if turned else rest[:count][-1]))
    del rest[:count]
    try:
        with cx.attempt():
            value = gradients.of_formula(cx, nabla, body, bound)
    except (Unread, IllTyped):
        value = unknowns.written(cx, product((nabla, body)), bound, _axes(cx, nabla, head))
    return operations.transposed(value) if turned else value


def _axes(cx: Context, nabla: Node, head: Node) -> tuple[Term, ...]:
    rank = 2 if scripts(nabla)[2] else cx.choices.ranks.get((f"\\nabla {head.text}", "()"), 1)
    return (symbols.size(cx, None, "\\nabla"),) * rank


def _derived(
    cx: Context,
    part: Node,
    function: tuple[Node, ...],
    by: Node,
    order: int,
    rest: list[Node],
    bound: Bound,
) -> Term:
    """The derivative of what stands above the bar, or else of all the factors that are left."""
    taken = (
        []
        if function and not (len(function) == 1 and rest and brackets(rest[0]))
        else rest[: 1 if function else None]
    )
    del rest[: len(taken)]
    if len(function) == 1 and function[0].kind == "symbol":
        defined = cx.scope.of(Definition, function[0].text)
        own = next((each.arguments or () for each in defined), ())
        is_total = len(own) > 1 and "\\partial" not in latex(part)
        taken = taken or [bracketed(*map(symbol, own))] * (by.text in own and not is_total)
        # In df/dx (2x), the derivative is taken before the argument is put in.
        given = (brackets(taken[0]) or taken[0]).kids if taken else (by,)
        is_own = [each for each in given if by in each.walk()] == [by]
        if is_own and by.text in own:
            is_own = bool(taken) and given.index(by) == own.index(by.text)
        if not is_own or taken[:1] not in ([], [bracketed(*given)]):
            return unknowns.written(cx, product((part, *taken)), bound)
    if not (function or taken):
        raise Unread(f"${latex(part)}$ of nothing")
    try:
        with cx.attempt():
            if by.text in ("i", "j") and len(taken) == 2 and taken[1].kind == "fence":
                partial = Node("subscript", "", (gradients.NABLA, by))
                return gradients.of_function(cx, partial, taken[0], taken[1], bound)
            if (
                by == symbol("t")
                and order == 1
                and (found := paths.rate(cx, product((*function, *taken)), bound))
            ):
                return found
            return gradients.derived(cx, product((*function, *taken)), by, order, bound)
    except (Unread, IllTyped):
        return unknowns.written(cx, product((part, *taken)), bound)
