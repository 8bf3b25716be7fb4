"""The gradient of a term with respect to a vector, by the chain rule from the outside in."""

from lemmalab.evaluating.typeset import latex
from lemmalab.reading.formulas.nodes import Unread
from lemmalab.reading.meaning.algebra import ONE, derivative, number
from lemmalab.statements.terms import Term, const, dot, gradient, over, rebuilt, substitute, var


def gradient_of(term: Term, name: str, weight: Term = ONE) -> Term:
    """The gradient of the inner product of a fixed weight with a term that has this variable."""
    if term.op == "var":
        return weight
    if term.op == "sum":
        index, low, high, body = term.args
        if index.value not in weight.free and name not in low.free | high.free:
            return over("sum", index, low, high, gradient_of(body, name, weight))
    if term.op == "pow" and term.args[0].op == "norm" and number(term.args[1]) == 2:
        vector, *order = term.args[0].args
        if order == [const(2)]:
            return gradient_of(vector, name, _scaled(weight, 2 * vector))
    first, *rest = (
        gradient_of(each, name, _pulled(term, place, weight))
        for place, each in enumerate(term.args)
        if name in each.free
    )
    return sum(rest, first)


def _scaled(weight: Term, term: Term) -> Term:
    return term if weight == ONE else weight * term


def _pulled(term: Term, place: int, weight: Term) -> Term:
    """The weight that falls on one argument."""
    own, other = term.args[place], term.args[-1 - place]
    if term.op in ("add", "sub", "neg") and own.shape == term.shape:
        return -weight if term.op == "neg" or (term.op, place) == ("sub", 1) else weight
    if term.op == "mul" and own.shape == term.shape:
        return _scaled(weight, other)
    if term.op == "div" and not place:
        return weight / other
    if term.op == "dot" and len(own.shape) == 1:
        if len(other.shape) == 1:
            return _scaled(weight, other)
        return dot(weight, other) if place else dot(other, weight)
    if term.op == "call" and not place:
        return _scaled(weight, gradient(term.value, *term.args))
    if term.op != "call" and not any(each.shape for each in (term, *term.args)):
        mark = var("\\diamond")
        marked = rebuilt(term.op, (*term.args[:place], mark, *term.args[place + 1 :]), term.value)
        return _scaled(weight, substitute(derivative(marked, mark.value), {mark.value: own}))
    raise Unread(f"the gradient of ${latex(term)}$")
