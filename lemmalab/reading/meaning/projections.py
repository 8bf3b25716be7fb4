"""A projection onto a convex set or a proximal step, through the inequality that defines it."""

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


def grant(cx: Context) -> None:
    """These rest on what the set is and what lies in it, so they are taken on trust."""
    _supporting(cx)
    cx.refines |= bool(cx.projected)
    for image, (head, point) in list(cx.projected.items())[:3] if cx.choices.supported else ():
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
        cx.granted.setdefault(text, []).append(Relation(angle, "<=", ZERO))
        return
    scaled, bound = product((*head.kids, bracketed(_MARK))), cx.spellings["bound", image]
    try:
        with cx.attempt():
            high, low = (cx.term(scaled, {**bound, _MARK.text: each}) for each in (member, image))
            cx.granted.setdefault(f"${where}$ is convex", []).append(
                Relation(angle, "<=", high - low)
            )
    except (Unread, IllTyped):
        pass


def _lies_in(cx: Context, head: Node, projection: Node) -> bool:
    """Whether it is an optimum, is said to be in the set, or is an iterate that is projected."""
    where = projection.kids[0]
    said = f"{latex(head)} \\in {latex(where)}"
    bodies = (each.body for each in cx.scope.of(Definition, head.text) if head.kids)
    return (
        "*" in head.text
        or any(said in each.phrase for each in cx.scope.of(Doubt, head.text))
        or any(("in", where) in each.parameters for each in cx.scope.of(Kind, head.text))
        or any(each.kids[:1] == (projection,) for each in bodies)
    )
