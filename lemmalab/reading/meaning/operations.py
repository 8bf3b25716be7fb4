"""Operations on terms as a paper writes them, each with the side conditions that it implies."""

from collections.abc import Sequence
from functools import reduce

from lemmalab.reading.facts import BY_ZERO, Condition, Kind
from lemmalab.reading.formulas.nodes import Unread
from lemmalab.reading.meaning import ranks, unknowns
from lemmalab.reading.meaning.algebra import ONE, ZERO, is_symmetric, linear, number, tidy
from lemmalab.reading.meaning.context import HOLE, Context, same_size
from lemmalab.reading.meaning.symbols import EULER
from lemmalab.statements.terms import (
    IllTyped,
    Term,
    apply,
    dot,
    identity,
    of_matrix,
    outer,
    transpose,
)


def row(vector: Term) -> Term:
    """A transposed vector. No statement holds one: it lasts until the next product."""
    return Term("row", (vector,), shape=vector.shape)


def upright(term: Term) -> Term:
    return term.args[0] if term.op == "row" else term


def scalar(term: Term) -> Term:
    if term.shape:
        raise IllTyped("an array stands where a number must")
    return term


def transposed(term: Term) -> Term:
    if len(term.shape) == 1:
        return upright(term) if term.op == "row" else row(term)
    return transpose(term) if term.shape else term


def negated(term: Term) -> Term:
    return row(-upright(term)) if term.op == "row" else -term


def alike(left: Term, right: Term) -> None:
    for one, other in zip(left.shape, right.shape, strict=False):
        same_size(one, other)


def added(op: str, left: Term, right: Term) -> Term:
    alike(left, right)
    is_padded = _is_entrywise(left) and not right.shape  # as in sqrt(v) + epsilon
    if left.shape != right.shape and ZERO not in (left, right) and not is_padded:
        raise IllTyped("the terms of a sum differ in shape")
    if (left.op == "row") != (right.op == "row"):
        raise IllTyped("a row is added to a column")
    total = apply(op, upright(left), upright(right))
    return row(total) if left.op == "row" else total


def _is_entrywise(term: Term) -> bool:
    if term.op in ("add", "mul"):
        return any(map(_is_entrywise, term.args))
    is_quotient = term.op == "div" and bool(term.args[1].shape)
    return len(term.shape) == 1 and (term.op in ("sqrt", "pow") or is_quotient)


def entrywise(cx: Context, op: str, left: Term, right: Term) -> Term:
    left, right = upright(left), upright(right)
    alike(left, right)
    if op == "div":
        cx.need(ZERO, "<", abs(right))
    return apply(op, left, right)


def multiplied(parts: Sequence[Term]) -> Term:
    """Numbers commute with everything. A row before a column gives a number."""
    numbers: list[Term] = []
    arrays: list[Term] = []
    for part in parts:
        while _is_column(part) and arrays and not _is_column(arrays[-1]):
            part = _times(arrays.pop(), part)
        (arrays if part.shape else numbers).append(part)
    array = reduce(_times, arrays) if arrays else None
    total = reduce(Term.__mul__, [*numbers, *([upright(array)] if array else [])])
    return row(total) if array and array.op == "row" else total


def _is_column(term: Term) -> bool:
    return len(term.shape) == 1 and term.op != "row"


def _times(left: Term, right: Term) -> Term:
    if _is_column(left) and right.op == "row":
        return outer(left, upright(right))
    if _is_column(right) and (_is_entrywise(left) or (_is_column(left) and _is_entrywise(right))):
        alike(left, right)
        return left * right
    if _is_column(left) or right.op == "row":
        raise IllTyped("two vectors are multiplied with no transpose")
    same_size(left.shape[-1], right.shape[0])
    result = dot(upright(left), right)
    return row(result) if left.op == "row" and result.shape else result


def inner(left: Term, right: Term) -> Term:
    left, right = upright(left), upright(right)
    alike(left, right)
    if len(left.shape) == 2:
        return of_matrix("trace", dot(transpose(left), right))
    return dot(left, right) if left.shape or right.shape else left * right


def divided(cx: Context, top: Term, bottom: Term) -> Term:
    if _is_entrywise(bottom):
        return entrywise(cx, "div", top, bottom)
    cx.need(scalar(bottom), "!=", ZERO, tacit=bool(cx.scope.of(Kind, BY_ZERO)))
    return row(upright(top) / bottom) if top.op == "row" else top / bottom


def symmetric(cx: Context, matrix: Term) -> Term:
    """A paper that takes the root or an eigenvalue of A takes A to be symmetric."""

    def allowed(term: Term) -> bool:
        while term.op == "entry":
            term = term.args[0]
        head = cx.origins[term.value].head if term.op == "var" else None
        if term == matrix or term.op == "var" and head is None:  # noqa: RUF021
            said = cx.scope.of(Condition, head.text) if head else ()
            is_ordered = any("prec" in each.sign for each in said)
            is_general = head and ranks.declared(cx.scope, ranks.key(head)) and not is_ordered
            if head and is_general and "symmetric" not in cx.traits(head):
                cx.granted.setdefault(f"${term.value}$ is symmetric", [])
            cx.symmetric.add(term.value)
        return term.value in cx.symmetric or bool(head and "symmetric" in cx.traits(head))

    if len(matrix.shape) == 2:
        same_size(*matrix.shape)
    if len(matrix.shape) != 2 or not is_symmetric(matrix, allowed):
        raise Unread("the spectrum of a matrix that may not be symmetric")
    return matrix


def ordered(cx: Context, *sides: Term) -> None:
    """The order makes the difference of its sides symmetric. That each side is so is a guess."""

    def is_given(term: Term) -> bool:
        head = cx.origins[term.value].head if term.value in cx.origins else None
        if not head or not ranks.declared(cx.scope, ranks.key(head)):
            return True
        said = (each for each in cx.scope.of(Condition, head.text) if "prec" in each.sign)
        return "symmetric" in cx.traits(head) or any(len(e.names - {"I"}) == 1 for e in said)

    for each in sides:
        if each.op == "var":
            cx.symmetric.add(each.value)
            if not any(is_symmetric(side, is_given) for side in sides):
                cx.granted.setdefault(f"${each.value}$ is symmetric", [])


def power(cx: Context, base: Term, exponent: Term) -> Term:
    value = number(scalar(exponent))
    if len(base.shape) == 2:
        return _matrix_power(cx, base, exponent)
    if base == EULER:
        return apply("exp", exponent)
    if base == ZERO and value is None and exponent.free.isdisjoint("ijkmnt"):
        cx.need(ZERO, "<", exponent, tacit=True)
        return ZERO * exponent  # the exponent stays in the statement, and its condition with it
    if base.shape:
        if base.op == "row" or value is None or value < 0:
            raise IllTyped("a vector has no such power")
        cx.doubt("the power of a vector is taken entry by entry")
    if value is not None and value.denominator == 1:
        if value < 0:
            cx.need(base, "!=", ZERO)
    elif value is not None:
        cx.need(ZERO, "<=" if value > 0 else "<", base)
    elif (form := linear(exponent)) and all(_is_whole(cx, name) for name in form[0]):
        if form[1] < -1 or min(form[0].values(), default=0) < 0:
            cx.need(base, "!=", ZERO)
    else:
        # If the exponent may be whole, then the base need not be positive.
        may_count = bool(form) and exponent.free <= set("nkmtNT")
        cx.need(ZERO, "<", base, tacit=may_count)
    return base**exponent


def _is_whole(cx: Context, name: str) -> bool:
    head = cx.origins[name].head if name in cx.origins else None
    return not head or name in cx.whole or "whole" in cx.traits(head)


def _matrix_power(cx: Context, matrix: Term, exponent: Term) -> Term:
    same_size(*matrix.shape)
    if (value := number(exponent)) == 0:
        return identity(matrix.shape[0])
    if value is None or value.denominator > 2 or abs(value.numerator) > 6:
        if (form := linear(exponent)) and form[0] and 0 < form[1] < 4:
            return dot(matrix, _matrix_power(cx, matrix, tidy(exponent - 1)))
        cx.doubt("of this power of a matrix, little is used")
        power = unknowns.value(cx, f"({HOLE})^{{{HOLE}}}", (matrix, exponent), matrix.shape)
        if form and cx.choices.supported and min(form[0].values(), default=0) > 0:
            cx.need(of_matrix("operator", power), "<=", of_matrix("operator", matrix) ** exponent)
            cx.whole |= exponent.free
        cx.refines = True
        return power
    if value < 0:
        cx.need(of_matrix("det", matrix), "!=", ZERO)
    if value.denominator == 2:
        cx.need(ZERO, "<=", of_matrix("eigmin", symmetric(cx, matrix)))
        matrix = of_matrix("root", matrix)
    matrix = of_matrix("inverse", matrix) if value < 0 else matrix
    return reduce(dot, [matrix] * abs(value.numerator))


def elementary(cx: Context, name: str, argument: Term) -> Term:
    if len(argument.shape) > 1 or argument.op == "row":
        raise Unread(f"{name} of a matrix")
    head = cx.origins[argument.value].head if argument.value in cx.origins else None
    # A statement that speaks of every real number may not mean to leave out the negative ones.
    is_real = bool(head and not cx.is_step and "real" in cx.traits(head))
    if name in ("log", "gamma"):
        cx.need(ZERO, "<", argument, tacit=is_real or bool(cx.scope.of(Kind, BY_ZERO)))
    elif name in ("sqrt", "factorial"):
        cx.need(ZERO, "<=", argument, tacit=is_real)
    elif name in ("asin", "acos"):
        cx.need(abs(argument), "<=", ONE)
    if name == "factorial":
        cx.whole |= set((linear(argument) or ({}, 0))[0])
    return apply(name, argument)
