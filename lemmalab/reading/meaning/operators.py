"""Sums of operators and of functions, applied term by term: (f + g)(x), or (P_n - P) f."""

from collections.abc import Callable

from lemmalab.reading.formulas.nodes import (
    Node,
    bracketed,
    brackets,
    factors,
    latex,
    product,
    replaced,
    symbol,
)
from lemmalab.reading.meaning import (
    ranks,
)
from lemmalab.reading.meaning.context import Context


def is_measure(node: Node) -> bool:
    """Whether it is the sign of an expectation, or P in its place, as in (P_n - P) f."""
    node = node.kids[0] if node.kind == "minus" else node
    return node.kind == "symbol" and ranks.averaging(node) in ("E", "P") and node.text != "E"


def has_empirical(cx: Context) -> bool:
    return any(
        each == symbol("\\mathbb{P}", symbol("n")) for side in cx.sides for each in side.walk()
    )


def as_mean(measure: Node) -> Node:
    return symbol("\\mathbb{E}", measure) if ranks.averaging(measure) == "P" else measure


def termwise(node: Node, change: Callable[[Node], Node]) -> Node:
    """The sum with each of its terms changed."""
    if node.kind in ("sum", "minus"):
        return node._replace(kids=tuple(termwise(kid, change) for kid in node.kids))
    return change(node)


def combined(cx: Context, node: Node, fence: Node) -> Node | None:
    """(f + g)(x) or (f o g)(x), with the arguments given to each function."""
    if fence.kids[1:] and node.kind == "sum":
        return termwise(node, lambda each: product((bracketed(each), fence)))
    sums = [e for e in factors(node) if brackets(e) is e and e.kids[0].kind == "sum"]
    if fence.kids[1:] and sums:
        cx.granted.setdefault(f"the operators in ${latex(node)}$ are linear", [])
        return termwise(
            sums[0].kids[0], lambda e: product((bracketed(replaced(node, sums[0], e)), fence))
        )
    if fence.kids[1:] and node.kind == "symbol":
        return product((node, fence))
    if node.kind in ("sum", "minus"):
        kids = tuple(filter(None, (combined(cx, kid, fence) for kid in node.kids)))
        return node._replace(kids=kids) if len(kids) == len(node.kids) else None
    if node.kind == "product" and len(node.kids) == 3 and node.kids[1].text == "\\circ":
        outer, _, inner = node.kids
        is_array = any(cx.choices.ranks.get(ranks.key(each)) for each in (outer, inner))
        return None if is_array else product((outer, bracketed(product((inner, fence)))))
    is_applied = (node.text, "()") in cx.choices.ranks and fence.kids[0].kind == "symbol"
    is_function = node.kind == "symbol" and ("function" in cx.traits(node) or is_applied)
    return product((node, fence)) if is_function else None
