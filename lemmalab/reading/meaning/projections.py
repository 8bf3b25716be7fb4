"""A projection onto a convex set or a proximal step, through the inequality that defines it."""

from contextlib import suppress

from lemmalab.reading.facts import Definition, Doubt, Kind
from lemmalab.reading.formulas.nodes import Node, Unread, bracketed, latex, product, symbol
from lemmalab.reading.meaning import algebra, ranks, symbols
from lemmalab.reading.meaning.algebra import ZERO
from lemmalab.reading.meaning.context import Bound, Context
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import IllTyped, Term, dot

_MARK = symbol("\\circledcirc")


def note(cx: Context, head: Node, image: Term, point: Term, bound: Bound) -> None:
    if len(image.shape) == 1 and image.op == "var" and head.kids and not cx.ranges:
        cx.projected[image] = head, point
        cx.spellings["bound", image] = bound


def subgradient(cx: Context, function: Node, fence: Node, bound: Bound) -> Term:
    """The symbol that is being defined as one. Two at the same point may differ."""
    point = cx.term(fence, bound)
    if cx.ranges:
        cx.granted.setdefault(f"${latex(function)}$ has one subgradient at each point", [])
        return cx.term(product((Node("nabla", "\\nabla"), function, fence)), bound)
    slope = symbols.variable(cx, cx.open[-1].head, cx.places[-1])
    cx.points.append((function.text, point))
    cx.spellings.setdefault("subgradients", {})[slope] = function, point, bound
    cx.doubt(f"that ${algebra.latex(slope)}$ is a subgradient is used only at a few points")
    return slope


def _supporting(cx: Context) -> None:
    """A subgradient gives a plane that lies below the function at each other point."""
    for slope, (function, point, bound) in list(cx.spellings.get("subgradients", {}).items())[:3]:
        own = product((function, bracketed(_MARK)))
        others = [each for name, each in cx.points if name == function.text and each != point]
        for other in [each for each in dict.fromkeys(others) if each.shape == slope.shape][:4]:
            high, low = (cx.term(own, {**bound, _MARK.text: each}) for each in (other, point))
            rise = dot(slope, other - point) if slope.shape else slope * (other - point)
            cx.need(low + rise, "<=", high)


def _below(cx: Context) -> None:
    """A least value lies below the function at each point."""
    for function, least in cx.spellings.get("least", {}).items():
        own, text = (
            product((function, bracketed(_MARK))),
            f"${least.value}$ is the least value of ${function.text}$",
        )
        for point in list(dict.fromkeys(p for name, p in cx.points if name == function.text))[:4]:
            with suppress(Unread, IllTyped), cx.attempt():
                relation = Relation(least, "<=", cx.term(own, {_MARK.text: point}))
                cx.granted.setdefault(text, []).append(relation)


def grant(cx: Context) -> None:
    """These rest on what the set is and what lies in it. What is not said is taken on trust."""
    _supporting(cx)
    _below(cx)
    cx.refines |= bool(cx.projected)
    for image, (head, point) in list(cx.projected.items())[:3]:
        members = [each for each, (other, _) in cx.projected.items() if other == head]
        origins = [
            each for each in cx.origins.values() if each.head and each.term.shape == image.shape
        ]
        if head.text in ranks.PROXIMAL:
            members += [term for name, term in cx.points if name == head.kids[-1].text]
        else:
            members += [
                each.term for each in origins if each.head and _lies_in(cx, each.head, head)
            ]
        for member in list(dict.fromkeys(members))[:4]:
            if member != image and member.shape == image.shape:
                _grant(cx, head, image, point, member)


def _grant(cx: Context, head: Node, image: Term, point: Term, member: Term) -> None:
    angle, where = dot(point - image, member - image), latex(head.kids[-1])
    if head.text not in ranks.PROXIMAL:
        text = f"${where}$ is convex and contains ${algebra.latex(member)}$"
        own = cx.origins[member.value].head
        is_in = not own or any(each.within == where for each in cx.scope.of(Doubt, own.text))
        _add(cx, Relation(angle, "<=", ZERO), text, is_said=is_in and _is_convex(cx, head.kids[-1]))
        return
    scaled, bound = product((*head.kids, bracketed(_MARK))), cx.spellings["bound", image]
    try:
        with cx.attempt():
            high, low = (cx.term(scaled, {**bound, _MARK.text: each}) for each in (member, image))
            relation, text = Relation(angle, "<=", high - low), f"${where}$ is convex"
            _add(cx, relation, text, is_said=not head.kids[1:] and _is_convex(cx, head.kids[-1]))
    except (Unread, IllTyped):
        pass


def _add(cx: Context, relation: Relation, text: str, *, is_said: bool) -> None:
    if is_said:
        cx.needs.append(relation)
    elif cx.choices.supported:
        cx.granted.setdefault(text, []).append(relation)


def _is_convex(cx: Context, node: Node) -> bool:
    is_set = any("convex set" in each.phrase for each in cx.scope.of(Doubt, node.text))
    return is_set or any(
        "convex" in each.traits and not each.soft for each in cx.scope.of(Kind, node.text)
    )


def _lies_in(cx: Context, head: Node, projection: Node) -> bool:
    """Whether it is an optimum, is said to be in the set, or is an iterate that is projected."""
    where = projection.kids[0]
    said = f"{latex(head)} \\in {latex(where)}"
    bodies = (each.body for each in cx.scope.of(Definition, head.text) if head.kids)
    return (
        "*" in head.text
        or any(said in each.phrase for each in cx.scope.of(Doubt, head.text))
        or any(each.within == latex(where) for each in cx.scope.of(Doubt, head.text))
        or any(each.kids[:1] == (projection,) for each in bodies)
    )
