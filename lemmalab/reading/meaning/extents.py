"""How far an operator or a function reaches, if it has no brackets."""

from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bound_by,
    brackets,
    indices,
    latex,
    names,
    product,
    scripts,
)
from lemmalab.reading.meaning import (
    applications,
    integrals,
    ranks,
)
from lemmalab.reading.meaning.context import Bound, Context


def reach(operator: Node, rest: list[Node]) -> list[Node]:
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
    elif scripts(operator)[0].text == "int":
        end = integrals.reach(rest)
    elif scripts(operator)[0].kind != "big":
        for place, each in enumerate(rest[1:], 1):
            before = scripts(rest[place - 1])[0]
            if any(scripts(own)[0].kind == "big" for own in rest[:place]):
                break
            if (
                scripts(each)[0].text == scripts(operator)[0].text
                and before.kind != "function"
                and not ranks.averaging(before)
            ):
                end = place - (before.kind == "operator")
                break
    taken, rest[:] = rest[:end], rest[end:]
    if not taken:
        raise Unread(f"${latex(operator)}$ of nothing")
    return taken


def argument(cx: Context, function: Node, rest: list[Node], bound: Bound) -> Node:
    """The argument of a function that has no brackets, as in "log 2n" or "log n / n"."""
    if not rest or rest[0].kind == "operator":
        raise Unread(f"${latex(function)}$ of nothing")
    first = scripts(rest[0])[0]
    if first.kind in ("function", "big", "nabla") or "mathbb" in first.text:
        short = len(rest)
        if first.kind == "function" and len(rest) > 2 and not brackets(rest[1]):
            short = 2
    else:
        fence = brackets(rest[1]) if rest[1:] and first.kind == "symbol" else None
        short = 1 + bool(fence and applications.applies(cx, rest[0], fence, bound))
    long = short
    while long < len(rest) and (
        scripts(rest[long])[0].kind in ("symbol", "number", "root", "transpose")
        or (rest[long].text == "/" and long + 1 < len(rest))
        or rest[long - 1].text == "/"
    ):
        long += 1
    if short < long < len(rest) and brackets(rest[long]) and rest[long - 1].kind == "symbol":
        long += applications.applies(cx, rest[long - 1], brackets(rest[long]) or rest[long], bound)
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
