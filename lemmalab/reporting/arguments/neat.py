"""Undoes what the checker's normal form does to a term, so that it reads as one writes by hand."""

import re
from functools import lru_cache, reduce

from lemmalab.evaluating.typeset import latex
from lemmalab.reporting.arguments.outline import symbol
from lemmalab.statements import terms
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import BINDERS, ENTRYWISE, Term, const, substitute, var

ZERO, ONE, TWO = const(0), const(1), const(2)


@lru_cache(maxsize=2**14)
def neat(term: Term) -> Term:
    if term.op in BINDERS and term.args[0].value[0] in "#@":
        return neat(_reindexed(term, term.free))
    if term.op == "entry" and (entry := _entry(*term.args)):
        return neat(entry)
    term = Term(term.op, tuple(map(neat, term.args)), term.value, term.shape)
    match term.op, term.args:
        case "add" | "sub" | "neg", _:
            return _total(_summands(term)) if _summands(term) or not term.shape else term
        case "mul" | "div", _:
            return _product(term)
        case "dot", _ if not term.shape and _is_zero(term):
            return ZERO
        case "dot", (left, right) if left == right and not term.shape:
            return terms.norm(left, TWO) ** 2
        case "dot", (Term("dot", (u, matrix)), v) if not term.shape and len(u.shape) == 1:
            return neat(u @ (matrix @ v))
        case "dot", (Term("identity"), other):
            return other
        case "dot", (Term("mul", (scale, Term("identity"))), other) if not scale.shape:
            return neat(scale * other)
        case "dot", (u, Term("mul", pair)) if not term.shape and not all(e.shape for e in pair):
            return neat(reduce(Term.__mul__, (u @ each if each.shape else each for each in pair)))
        case "dot", (u, Term("neg", (v,))):
            return -neat(u @ v)
        case "stack", (index, _, high, body):
            return _array(body, index, high) or term
        case "sum", (index, low, high, body):
            return neat(substitute(body, {index.value: low})) if low == high else _sum(term)
    return term


def _entry(array: Term, place: Term) -> Term | None:
    """Pick from the parts of an array that is put together."""
    if array.op == "stack":
        return substitute(array.args[3], {array.args[0].value: place})
    if array.op in ENTRYWISE:
        return terms.apply(array.op, *(terms.entry(e, place) if e.shape else e for e in array.args))
    has_rows = array.op == "dot" and len(array.args[0].shape) == 2
    if has_rows and (row := _entry(array.args[0], place)):
        return row @ array.args[1]
    inner = _entry(*array.args) if array.op == "entry" else None
    return inner and terms.entry(inner, place)


def _summands(term: Term, sign: int = 1) -> list[tuple[int, Term]]:
    match term.op, term.args:
        case "sub", (a, b) if b.shape and b.op in ("add", "sub"):
            return [*_summands(a, sign), (-sign, b)]
        case "add" | "sub", (a, b):
            return _summands(a, sign) + _summands(b, sign if term.op == "add" else -sign)
        case "neg", (a,):
            return _summands(a, -sign)
        case "const", _:
            return [(sign if term.value > 0 else -sign, const(abs(term.value)))] * bool(term.value)
    return [] if _is_zero(term) else [(sign, term)]


def _is_zero(term: Term) -> bool:
    return term == ZERO or (term.op in ("mul", "dot") and any(map(_is_zero, term.args)))


def _total(parts: list[tuple[int, Term]]) -> Term:
    number = sum(sign * each.value for sign, each in parts if each.op == "const")
    parts = [each for each in parts if each[1].op != "const"] + _summands(const(number))
    parts = sorted(parts, key=lambda part: part[0] < 0)
    if not parts:
        return ZERO
    first = parts[0][1] if parts[0][0] > 0 else -parts[0][1]
    return reduce(lambda total, e: total + e[1] if e[0] > 0 else total - e[1], parts[1:], first)


def _factors(term: Term, is_above: bool = True) -> list[tuple[Term, bool]]:
    match term.op, term.args:
        case "mul" | "div", (a, b):
            return _factors(a, is_above) + _factors(b, is_above == (term.op == "mul"))
        case "neg", (a,):
            return [(const(-1), True), *_factors(a, is_above)]
    return [(term, is_above)]


def _product(term: Term) -> Term:
    """A number, then powers over powers, then any arrays."""
    scale, powers = ONE.value, dict[tuple[Term, bool], int]()
    for factor, is_above in _factors(term):
        if factor.op == "const" and (is_above or factor.value):
            scale *= factor.value if is_above else 1 / factor.value
        else:
            powers[factor, is_above] = powers.get((factor, is_above), 0) + 1
    if not scale:
        return term if term.shape else ZERO
    parts = [(factor**k if k > 1 else factor, is_above) for (factor, is_above), k in powers.items()]
    above, below = ([e for e, side in parts if side == wanted] for wanted in (True, False))
    wide = [e for e in above if e.shape or (e.op in ("dot", "pow", *BINDERS) and _is_wide(e))]
    top = [const(abs(scale.numerator))] * (abs(scale.numerator) != 1)
    top += [e for e in above if e not in wide]
    bottom = [const(scale.denominator)] * (scale.denominator != 1) + below
    lead = [reduce(Term.__mul__, top or [ONE]) / reduce(Term.__mul__, bottom)] if bottom else top
    size = reduce(Term.__mul__, lead + wide or [ONE])
    return size if scale > 0 else -size


def _is_wide(term: Term) -> bool:
    return term.op != "pow" or term.args[0].op == "norm"


def _array(entry: Term, index: Term, size: Term) -> Term | None:
    """Return the array that has these entries, if it can be written without the index."""
    if index.value not in entry.free:
        return None
    if entry.op == "entry" and entry.args[1] == index and index.value not in entry.args[0].free:
        return entry.args[0] if entry.args[0].shape[0] == size else None
    if entry.op == "entry" and not entry.shape and index.value not in entry.args[1].free:
        matrix = _array(entry.args[0], index, size)
        return matrix and terms.entry(terms.transpose(matrix), entry.args[1])
    if entry.op == "sum" and not any(index.value in end.free for end in entry.args[1:3]):
        body = _array(entry.args[3], index, size)
        return body and neat(terms.rebuilt("sum", (*entry.args[:3], body)))
    if entry.op == "dot" and not entry.shape:
        for row, other in (entry.args, entry.args[::-1]):
            if index.value not in other.free and (matrix := _array(row, index, size)):
                return matrix @ other
    if entry.op not in ENTRYWISE or entry.op == "where":
        return None
    parts = [e if index.value not in e.free else _array(e, index, size) for e in entry.args]
    varying = sum(index.value in each.free for each in entry.args)
    is_linear = varying == 1 if entry.op in ("mul", "div") else varying == len(parts)
    is_linear &= all(not each.shape or index.value in each.free for each in entry.args)
    is_array = all(parts) and (is_linear or not entry.shape)
    return neat(terms.apply(entry.op, *parts)) if is_array else None  # type: ignore[arg-type]


def _sum(total: Term) -> Term:
    """Take out the factors that do not vary, and write a sum of products as an inner product."""
    index, low, high, body = total.args
    found = _factors(body)
    varying = [each for each in found if index.value in each[0].free]
    if varying and len(varying) < len(found):
        fixed, rest = (
            reduce(lambda product, e: product * e[0] if e[1] else product / e[0], each, ONE)
            for each in ([e for e in found if e not in varying], varying)
        )
        return neat(fixed * terms.over("sum", index, low, high, rest))
    pair = body.args[:1] * 2 if body.op == "pow" and body.args[1] == TWO else body.args
    if low == ONE and not body.shape and body.op in ("mul", "pow") and len(found) <= 2:
        arrays = [_array(each, index, high) for each in pair]
        is_product = body.op == "mul" or pair[0] == pair[1]
        if is_product and all(each and each.op not in ENTRYWISE for each in arrays):
            return neat(terms.dot(*arrays))  # type: ignore[arg-type]
    return total


def sides(relation: Relation) -> Relation:
    """Beside a 0, move what is subtracted to the other side."""
    left, right = map(neat, relation.terms)
    if ZERO in (left, right) and not (left.shape or right.shape):
        parts = _summands(right) + _summands(left, -1)
        if {sign for sign, _ in parts} == {1, -1}:
            left, right = (_total([(1, e) for s, e in parts if s == side]) for side in (-1, 1))
    return Relation(left, relation.op, right)


@lru_cache(maxsize=2**14)
def _named(term: Term, taken: frozenset[str]) -> Term:
    """taken: the names in use around it, which no index within it may have."""
    value = term.value
    if term.op in BINDERS:
        term = _reindexed(term, taken) if term.args[0].value in taken else term
        taken |= {term.args[0].value}
    elif term.op in ("var", "call", "gradient"):
        value = symbol(re.sub("[#@]", "", value))
    args, shape = (tuple(_named(e, taken) for e in each) for each in (term.args, term.shape))
    return Term(term.op, args, value, shape)


def _reindexed(term: Term, taken: frozenset[str]) -> Term:
    index, low, high, body = term.args
    names = "tsuw" if term.op == "integral" else "ijlpqr"
    new = var(next((each for each in names if each not in taken), "i" + "'" * len(taken)))
    return terms.over(term.op, new, low, high, substitute(body, {index.value: new}))


def written(subject: Term | Relation) -> str:
    """Set it with the symbols that the scalar steps use for its names."""
    if isinstance(subject, Relation):
        left, right = (_named(e, subject.left.free | subject.right.free) for e in subject.terms)
        text = latex(Relation(left, subject.op, right))
    else:
        text = latex(_named(subject, subject.free))
    return text.replace(r"\|_{2}", r"\|")
