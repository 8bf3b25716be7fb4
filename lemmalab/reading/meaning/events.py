"""Events, as terms that are 1 where they happen and 0 elsewhere."""

from functools import reduce
from itertools import pairwise

from lemmalab.reading.facts import Definition
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    cut,
    factors,
    latex,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.formulas.signs import MIRRORED
from lemmalab.reading.meaning import operations, ranks, sets, unknowns
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear
from lemmalab.reading.meaning.context import HOLE, Bound, Context
from lemmalab.statements.terms import IllTyped, Term, apply, chance

_JOINS = {
    "\\lor": "max",
    "\\cup": "max",
    "\\vee": "max",
    "\\land": "mul",
    "\\cap": "mul",
    "\\wedge": "mul",
}
_BIG = {
    "bigcup": "max",
    "bigcap": "min",
    "\\exists": "max",
    "\\forall": "min",
    "\\cup": "max",
    "\\cap": "min",
}


def is_event(node: Node, *, named: bool = False) -> bool:
    """`named`: a capital letter may be an event."""
    if node.kind == "list" or (node.kind == "fence" and node.text in ("( )", "\\{ \\}", "[ ]")):
        return all(is_event(kid, named=named) for kid in node.kids)
    if node.kind == "relation":
        return node.text != "\\mid" or is_event(node.kids[0], named=named)
    if node.kind == "product":
        return any(
            each.text in ("\\cup", "\\cap") or scripts(each)[0].text in _BIG for each in node.kids
        )
    own = scripts(node)[0]
    return named and own.kind == "symbol" and ranks.is_capital(own.text) and own.text not in "NTKM"


def indicator(cx: Context, node: Node, bound: Bound) -> Term:
    """One that is not understood is an unknown event."""
    try:
        with cx.attempt():
            return _indicator(cx, node, bound)
    except (Unread, IllTyped):
        template, arguments = unknowns.holes(cx, node, bound)
        return _unknown(cx, template, arguments, Node("other"))


def _unknown(cx: Context, template: str, arguments: list[Term], head: Node | None = None) -> Term:
    cx.doubt("an event is read as any event")
    return apply("where", unknowns.value(cx, f"[{template}]", arguments, head=head), ONE, ZERO)


def _indicator(cx: Context, node: Node, bound: Bound) -> Term:
    def joined(op: str, parts: list[Node] | tuple[Node, ...]) -> Term:
        return reduce(lambda a, b: apply(op, a, b), (indicator(cx, each, bound) for each in parts))

    if node.kind in ("list", "fence") and (quantified := _quantified(node.kids)):
        return cx.term(quantified, bound)
    if node.kind == "list" or (node.kind == "fence" and node.text in ("( )", "\\{ \\}", "[ ]")):
        if not all(is_event(kid, named=True) for kid in node.kids) and node.kids[1:]:
            raise Unread("")
        return joined("mul", node.kids)
    if other := sets.complemented(node):
        return 1 - indicator(cx, other, bound)
    plain = node._replace(text=node.text[5:-1])
    if node.text.startswith("\\bar{") and any(plain in side.walk() for side in cx.sides):
        return 1 - indicator(cx, plain, bound)
    if node.kind == "symbol":
        definitions = [each for each in cx.scope.of(Definition, node.text) if each.head == node]
        if (
            definitions
            and is_event(definitions[0].body)
            and not (node.kids or definitions[0].soft or definitions[0].unsure)
        ):
            return indicator(cx, definitions[0].body, {})
    if node.kind == "product":
        first, *rest = node.kids
        if op := _BIG.get(scripts(first)[0].text):
            return cx.term(_extreme(op, first, product(tuple(rest))), bound)
        if first.text in ("\\neg", "\\lnot"):
            return 1 - indicator(cx, product(tuple(rest)), bound)
        signs = {each.text for each in node.kids[1::2]}
        if len(node.kids) % 2 and len(signs) == 1 and signs <= _JOINS.keys():
            return joined(_JOINS[signs.pop()], node.kids[::2])
    if node.kind != "relation":
        raise Unread("")
    if quantified := _quantified((node,)):
        return cx.term(quantified, bound)
    signs_of = node.text.split()
    for word in ("\\lor", "\\land"):
        if word in signs_of:
            return joined(_JOINS[word], cut(node, signs_of.index(word)))
    if len(signs_of) > 1:
        if not set(signs_of) <= {"<", "\\le", "=", *MIRRORED}:
            raise Unread("")
        links = zip(signs_of, pairwise(node.kids), strict=True)
        return joined("mul", [Node("relation", *link) for link in links])
    return _compared(cx, node, bound)


def _extreme(op: str, operator: Node, event: Node) -> Node:
    _, below, above = scripts(operator)
    big = Node("subscript", "", (Node("big", op), below)) if below else Node("big", op)
    big = Node("power", "", (big, above)) if above else big
    return product((big, symbol("\\mathbb{1}", Node("fence", "\\{ \\}", (event,)))))


def _quantified(parts: tuple[Node, ...]) -> Node | None:
    """ "There is an i in [n] such that ...", as the largest of the indicators."""
    first = parts[0]
    if len(parts) == 1 and first.kind == "relation" and ":" in first.text.split():
        parts = tuple(cut(first, first.text.split().index(":")))
    if len(parts) != 2:
        return None
    lead = parts[0].kids[0] if parts[0].kind == "relation" else parts[0]
    word, *name = factors(lead)
    if word.text not in ("\\exists", "\\forall") or not name:
        return None
    below = (
        parts[0]._replace(kids=(product(tuple(name)), *parts[0].kids[1:]))
        if lead is not parts[0]
        else product(tuple(name))
    )
    return _extreme(_BIG[word.text], Node("subscript", "", (word, below)), parts[1])


def _compared(cx: Context, node: Node, bound: Bound) -> Term:
    if node.text in ("\\in", "\\notin"):
        inside = sets.member(
            cx, operations.upright(cx.term(node.kids[0], bound)), node.kids[1], bound
        )
        return inside if node.text == "\\in" else 1 - inside
    if node.text not in ("=", "\\ne"):
        return happens(event(cx, node, bound))
    one, other = (operations.upright(cx.term(kid, bound)) for kid in node.kids)
    if "sign" in (one.op, other.op) and not (one.shape or other.shape):
        cx.doubt("the sign of zero may have another value")
        equal = apply("where", abs(one - other), ZERO, ONE)
    elif all(linear(side) and side.free <= cx.whole for side in (one, other)):
        equal = apply("where", abs(one - other), ZERO, ONE)
    else:  # a search would never meet it
        equal = _unknown(cx, f"{HOLE} = {HOLE}", [one, other])
    return equal if node.text == "=" else 1 - equal


def event(cx: Context, node: Node, bound: Bound) -> Term:
    """The probability of an inequality."""
    sign = MIRRORED.get(node.text, node.text)
    if node.kind != "relation" or sign not in ("\\le", "<"):
        raise Unread(f"the event ${latex(node)}$")
    left, right = (cx.term(kid, bound) for kid in node.kids[:: -1 if node.text in MIRRORED else 1])
    return chance(left, "<" if sign == "<" else "<=", right)


def happens(found: Term) -> Term:
    """The indicator of the event of which this is the chance."""
    low, high = found.args
    if found.value == "<":
        return apply("where", high - low, ONE, ZERO)
    return apply("where", low - high, ZERO, ONE)


def cases(cx: Context, fence: Node, bound: Bound) -> Term:
    """Values and conditions in turn. A last value with no condition holds otherwise."""
    tests = [_indicator(cx, each, bound) for each in fence.kids[1::2]]
    needs = len(cx.needs)
    values = [operations.upright(cx.term(each, bound)) for each in fence.kids[::2]]
    tested = frozenset[str]().union(*(each.free for each in tests))
    for need in cx.needs[needs:]:
        varying = tested - ranks.PARAMETERS
        if any(side.free & (varying if side.op == "var" else tested) for side in need.terms):
            raise Unread("a case that is defined only under its condition")
    if len(values) == len(tests):
        cx.need(ZERO, "<", reduce(Term.__add__, tests))
    total = values.pop()
    for test, value in reversed(list(zip(tests, values, strict=False))):
        total = apply("where", test, value, total)
    return total
