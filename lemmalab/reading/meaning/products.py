"""A row of factors: what each function applies to, and how far a slash or a sum reaches."""

from collections.abc import Sequence

from lemmalab.reading.formulas.ellipses import product_without_dots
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
    symbol,
)
from lemmalab.reading.meaning import applications, binders, chances, operations
from lemmalab.reading.meaning.algebra import ONE, derivative
from lemmalab.reading.meaning.applications import brackets
from lemmalab.reading.meaning.context import Bound, Context
from lemmalab.statements.terms import Term, apply

_INDICATORS = ("\\mathbb{1}", "\\mathbf{1}", "\\mathbb{I}", "\\mathbf{I}", "I")


def term(cx: Context, parts: Sequence[Node], bound: Bound) -> Term:
    if written_out := product_without_dots(parts):
        return cx.term(written_out, bound)
    for place, part in enumerate(parts):
        if part.text in ("\\wedge", "\\vee") and 0 < place < len(parts) - 1:
            sides = (term(cx, side, bound) for side in (parts[:place], parts[place + 1 :]))
            cx.doubt(f"it is not clear how far ${part.text}$ reaches") if len(parts) > 3 else None
            return apply("min" if part.text == "\\wedge" else "max", *map(operations.scalar, sides))
    rest, found = list(parts), list[Term]()
    while rest:
        if rest[0].kind != "operator":
            found.append(_unit(cx, rest, bound))
            if len(found) > 1 and _are_columns(*found[-2:]) and parts[-1].kind == "fence":
                cx.doubt("two vectors side by side are read as their inner product")
                found[-2:] = [operations.inner(*found[-2:])]
            continue
        sign = rest.pop(0).text
        if not found or not rest or rest[0].kind == "operator" or sign in ("\\wedge", "\\vee"):
            raise Unread(f"a stray ${sign}$")
        following = _unit(cx, rest, bound)
        if sign == "/":
            below = [following]
            while rest and rest[0].kind != "operator":
                simple = scripts(rest[0])[0].kind in ("symbol", "root", "number")
                simple = simple and not (
                    rest[1:] and brackets(rest[1]) and len(below) == 1 and rest[0].text in "fgh"
                )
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
        return operations.transposed(base)
    if len(base.shape) == 2 and above == Node("minus", "", (symbol("T"),)):
        return operations.power(cx, operations.transposed(base), -ONE)
    return operations.power(cx, base, cx.term(above, bound))


def _suffixed(cx: Context, value: Term, node: Node, bound: Bound) -> Term:
    """Put on a value the powers that follow the brackets of its argument."""
    if node.kind == "fence":
        return value
    value = _suffixed(cx, value, node.kids[0], bound)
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
        return binders.term(cx, part, _reach(part, rest), bound)
    if part.kind == "fraction" and rest and (variable := _differential(part)):
        return _derived(cx, variable, rest, bound)
    if head.kind == "nabla":
        if len(rest) < 2 or not (fence := brackets(rest[1])):
            raise Unread(f"${latex(product((part, *rest[:1])))}$")
        value = applications.gradient(cx, part, rest.pop(0), fence, bound)
        return _suffixed(cx, value, rest.pop(0), bound)
    if head.text in _INDICATORS and fence and fence.kids[0].kind == "relation":
        return _suffixed(cx, chances.indicator(cx, fence.kids[0], bound), rest.pop(0), bound)
    if chances.is_operator(cx, head, bool(rest)):
        body = fence or product(tuple(_reach(part, rest)))
        value = chances.term(cx, part.kids[0] if above else part, body, bound)
        # In E(X - m)^2 the square is usually inside.
        if (
            fence
            and rest[0].kind == "power"
            and fence.text == "( )"
            and "E" in head.text
            and not cx.second(f"${latex(product((part, rest[0])))}$")
        ):
            return chances.term(cx, part, rest.pop(0), bound)
        value = _suffixed(cx, value, rest.pop(0), bound) if fence else value
        return raised(cx, value, above, bound) if above else value
    if head.text == "cases" and fence:
        return _suffixed(cx, chances.cases(cx, fence, bound), rest.pop(0), bound)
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
        return applications.named(cx, part, _argument(cx, part, rest), bound)
    if fence and head.kind == "symbol" and applications.applies(cx, part, fence, bound):
        return _suffixed(cx, applications.applied(cx, part, fence, bound), rest.pop(0), bound)
    return cx.term(part, bound)


def _differential(fraction: Node) -> Node | None:
    """The x of d/dx."""
    top, (d, *below) = fraction.kids[0], factors(fraction.kids[1])
    is_sign = top == d and d.text in ("d", "\\partial") and not d.kids
    return below[0] if is_sign and [each.kind for each in below] == ["symbol"] else None


def _derived(cx: Context, variable: Node, rest: list[Node], bound: Bound) -> Term:
    """The derivative of all the factors that are left."""
    point, value = cx.term(variable, bound), term(cx, rest, bound)
    rest.clear()
    hides = any(name in cx.origins and not cx.origins[name].head for name in value.free)
    if point.op != "var" or point.shape or value.shape or hides or point.value not in value.free:
        raise Unread(f"the derivative by ${latex(variable)}$")
    cx.doubt(f"other symbols may depend on ${latex(variable)}$")
    return derivative(value, point.value)


def _reach(operator: Node, rest: list[Node]) -> list[Node]:
    """A sum takes the factors after it, up to the last one that has its index."""
    running = set(bound_by(operator))
    end = len(rest)
    if running:
        for place in range(1, len(rest)):
            later = product(tuple(rest[place:]))
            starts = rest[place].kind == "operator" or scripts(rest[place])[0].kind == "big"
            is_sum = scripts(operator)[0].text == "sum"
            whole = scripts(rest[place - 1])[0].kind not in ("big", "function", "operator", "nabla")
            if (
                whole
                and (starts or not (is_sum or brackets(rest[place])))
                and not running & (names(later) | indices(later))
            ):
                end = place
                break
    elif scripts(operator)[0].kind != "big":
        others = [
            p
            for p, each in enumerate(rest)
            if p and scripts(each)[0].text == scripts(operator)[0].text
        ]
        end = others[0] - (rest[others[0] - 1].kind == "operator") if others else end
    taken, rest[:] = rest[:end], rest[end:]
    if not taken:
        raise Unread(f"${latex(operator)}$ of nothing")
    return taken


def _argument(cx: Context, function: Node, rest: list[Node]) -> Node:
    """The argument of a function that has no brackets, as in "log 2n" or "log n / n"."""
    if not rest or rest[0].kind == "operator":
        raise Unread(f"${latex(function)}$ of nothing")
    first = scripts(rest[0])[0]
    if first.kind in ("function", "big", "nabla") or "mathbb" in first.text:
        short = len(rest)
        if first.kind == "function" and len(rest) > 2 and not brackets(rest[1]):
            short = 2
    else:
        short = (
            2
            if rest[1:] and first.kind == "symbol" and brackets(rest[1]) and first.text in "fghFG"
            else 1
        )
    long = short
    while long < len(rest) and (
        scripts(rest[long])[0].kind in ("symbol", "number", "root", "transpose")
        or (rest[long].text == "/" and long + 1 < len(rest))
        or rest[long - 1].text == "/"
    ):
        long += 1
    if long > short:
        is_trace = scripts(function)[0].text in ("tr", "det")
        slash = rest[short].text == "/"
        usually_long = rest[0] == Node("number", "1") or (
            not slash and (is_trace or first.kind == "number")
        )
        whole = f"${latex(product((function, *rest[:long])))}$"
        short = long if usually_long != cx.second(whole) else short
    taken, rest[:] = rest[:short], rest[short:]
    return product(tuple(taken))
