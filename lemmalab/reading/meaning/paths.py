"""The rate at which a formula changes in time, when its symbols are paths such as x(t)."""

from functools import reduce

from lemmalab.reading.formulas.nodes import Node, Unread, bracketed, product, symbol
from lemmalab.reading.meaning import applications, operations, unknowns
from lemmalab.reading.meaning.algebra import ONE
from lemmalab.reading.meaning.context import HOLE, Bound, Context
from lemmalab.reading.meaning.gradients import NABLA, gradient_of
from lemmalab.statements.terms import Term, walk

_TIME = symbol("t")


def rate(cx: Context, node: Node, bound: Bound) -> Term | None:
    """None if it has no path."""
    time, value = cx.term(_TIME, bound), operations.upright(cx.term(node, bound))
    is_path = (
        each in cx.members and cx.members[each].arguments == (time,)
        for each in unknowns.parts(cx, value)
    )
    if value.shape or time.op != "var" or not any(is_path):
        return None
    cx.doubt("other symbols may depend on $t$")

    def weighted(term: Term, weight: Term) -> Term:
        moving = (e for e in walk(term) if e.op == "var" and time in unknowns.parts(cx, e))
        parts = [of_variable(each, gradient_of(term, each.value, weight)) for each in moving]
        if not parts:
            raise Unread("this derivative")
        return reduce(Term.__add__, parts)

    def of_variable(variable: Term, weight: Term) -> Term:
        if variable == time:
            return weight
        member = cx.members[variable]
        head, point = member.head, member.arguments[-1]
        if not head or head.kids or member.template != f"{head.text}({HOLE})":
            raise Unread("this derivative")
        at = bracketed(applications.MARK)
        given = {**bound, applications.MARK.text: point}
        if point == time:
            dotted = symbol(f"\\dot{{{head.text}}}")
            value = applications.applied(cx, dotted, at, given, variable.shape)
            return operations.inner(weight, value)
        if variable.shape:
            raise Unread("this derivative")
        return weighted(point, weight * cx.term(product((NABLA, head, at)), given))

    return weighted(value, ONE)
