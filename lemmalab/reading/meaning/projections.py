"""A projection onto a convex set is a point that makes an obtuse angle with all of that set."""

from collections.abc import Iterator

from lemmalab.evaluating import typeset
from lemmalab.reading.facts import Definition, Doubt
from lemmalab.reading.formulas.nodes import Node, latex
from lemmalab.reading.meaning.algebra import ZERO
from lemmalab.reading.meaning.context import Context
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, dot

_NAMES = ("\\Pi", "\\mathrm{proj}", "\\mathrm{Proj}", "\\mathcal{P}")


def is_projection(head: Node) -> bool:
    return head.kind == "symbol" and head.text in _NAMES and len(head.kids) == 1


def angles(cx: Context) -> Iterator[tuple[Relation, str]]:
    """These rest on what the set is and what lies in it, so they are taken on trust."""
    cx.passed_over |= bool(cx.projected)
    for image, (head, point) in list(cx.projected.items())[:3] if cx.choices.supported else ():
        where = latex(head.kids[0])
        members = [each for each, (other, _) in cx.projected.items() if other == head]
        members += [
            each.term for each in cx.origins.values() if each.head and _lies_in(cx, each.head, head)
        ]
        for member in members[:4]:
            if member != image and member.shape == image.shape:
                text = f"${where}$ is convex and contains ${typeset.latex(member)}$"
                yield Relation(_angle(image, point, member), "<=", ZERO), text


def _angle(image: Term, point: Term, member: Term) -> Term:
    return dot(point - image, member - image)


def _lies_in(cx: Context, head: Node, projection: Node) -> bool:
    """Whether it is an optimum, is said to be in the set, or is an iterate that is projected."""
    said = f"{latex(head)} \\in {latex(projection.kids[0])}"
    bodies = (each.body for each in cx.scope.of(Definition, head.text) if head.kids)
    return (
        "*" in head.text
        or any(said in each.phrase for each in cx.scope.of(Doubt, head.text))
        or any(each.kids[:1] == (projection,) for each in bodies)
    )
