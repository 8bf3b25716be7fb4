"""What runs over a set: a subset of the indices as a mask, and any other set as a list of points.

What holds for every finite list of points holds for the set, as far as limits of such lists reach.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from lemmalab.reading.facts import Definition, Doubt, Minimiser
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bound_by,
    indices,
    inside,
    items,
    latex,
    names,
    replaced,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import algebra, operations, ranks, symbols, unknowns
from lemmalab.reading.meaning.algebra import ONE, ZERO
from lemmalab.reading.meaning.context import HOLE, Bound, Context
from lemmalab.statements.terms import Term, apply, const, norm, over

_Use = tuple[Node, tuple[Node, ...]]
"""A symbol, with the big operators that stand over it."""


@lru_cache(maxsize=2000)
def uses(node: Node) -> tuple[_Use, ...]:
    if node.kind == "symbol":
        return ((node, ()),)
    found, above = list[_Use](), tuple[Node, ...]()
    for kid in node.kids:
        if node.kind == "product" and scripts(kid)[0].kind == "big":
            above += (kid,)
        else:
            found += [(each, above + own) for each, own in uses(kid)]
    return tuple(found)


def in_goal(cx: Context) -> list[_Use]:
    return [each for side in cx.sides for each in uses(side)]


def of_operator(operator: Node, name: str) -> Node | None:
    """The set in which the operator says that the name lies."""
    for part in items(scripts(operator)[1] or Node("")):
        if (
            part.kind == "relation"
            and part.text.split()[0] == "\\in"
            and name in bound_by(operator)
        ):
            return part.kids[1]
    return None


def complemented(node: Node) -> Node | None:
    """The set of which this is the complement."""
    if node.kind == "power" and ranks.letter(node.kids[1].text) in ("c", "C", "\\complement"):
        return inside(node.kids[0])
    for mark in ("^{\\mathrm{c}}", "^{\\mathrm{C}}"):
        if node.kind == "symbol" and node.text.endswith(mark):
            return node._replace(text=node.text.removesuffix(mark))
    return None


def member(cx: Context, element: Term, where: Node, bound: Bound) -> Term:
    """1 if the element lies in the set, and otherwise 0."""
    where = where.kids[0] if where.text == "( )" and len(where.kids) == 1 else where
    if other := complemented(where):
        return 1 - member(cx, element, other, bound)
    if where.kind == "product" and len(where.kids) == 3 and where.kids[1].kind == "operator":
        first, sign, second = where.kids
        is_whole = first.text == "[ ]" and len(first.kids) == 1 and sign.text == "\\setminus"
        one = ONE if is_whole else member(cx, element, first, bound)
        two = member(cx, element, second, bound)
        if sign.text in ("\\cup", "\\cap", "\\setminus"):
            return (
                apply("max", one, two)
                if "cup" in sign.text
                else one * (two if "cap" in sign.text else 1 - two)
            )
    if where.text in ("[ ]", "[ )", "( ]", "( )") and len(where.kids) == 2 and not element.shape:
        inside = ONE
        for end, bracket, way in zip(where.kids, where.text.split(), (1, -1), strict=True):
            if latex(end).lstrip("-") != "\\infty":
                limit = operations.scalar(cx.term(end, bound))
                low, high = (limit, element)[::way]
                args = (high - low, inside, ZERO) if bracket in "()" else (low - high, ZERO, inside)
                inside = apply("where", *args)
        return inside
    template, arguments = unknowns.holes(cx, where, bound)
    cx.doubt(f"${latex(where)}$ is read as any set")
    test = unknowns.value(cx, f"[{HOLE} \\in {template}]", [element, *arguments])
    return apply("where", test, ONE, ZERO)


def restricted(cx: Context, node: Node, bound: Bound) -> Term | None:
    """The vector x_S, which is zero outside the set S."""
    base, where = (symbol(node.text), node.kids[0]) if node.kind == "symbol" else node.kids
    own = complemented(where) or where
    if not cx.choices.ranks.get((own.text, "{}")) or own.text in bound:
        return None
    vector = operations.upright(cx.term(base, bound))
    if len(vector.shape) != 1:
        return None
    return _masked(cx, vector, where, bound)


def _masked(cx: Context, vector: Term, where: Node, bound: Bound) -> Term:
    with cx.running("j", ONE, vector.shape[0], bound) as index:
        mask = member(cx, index, where, bound)
    cx.spellings["universe", complemented(where) or where] = vector.shape[0]
    return over("stack", index, ONE, vector.shape[0], mask) * vector


def supported(cx: Context, node: Node, vector: Term) -> Term:
    """The vector, made zero outside a set that the paper calls its support."""
    for name in (name for name, mark in cx.choices.ranks if mark == "{}"):
        is_zero = any(
            [complemented(kid) for kid in each.head.kids] == [symbol(name)]
            and each.body.text == "0"
            for each in cx.scope.of(Definition, node.text)
        )
        texts = [latex(each.body) for each in cx.scope.of(Definition, name)[:1]]
        texts += [each.phrase for each in cx.scope.of(Doubt, name)]
        is_said = any(node.text in each and ("supp" in each or "\\ne 0" in each) for each in texts)
        if is_said and not is_zero:
            cx.granted.setdefault(f"${node.text}$ is zero outside ${name}$", [])
        if is_zero or is_said:
            return _masked(cx, vector, symbol(name), {})
    return vector


def count(cx: Context, where: Node, bound: Bound) -> Term | None:
    """The size of a set, if this is one over which something runs."""
    own = complemented(where) or where
    if own.kind != "symbol" or own.text in bound:
        return None
    family = f"[\\bullet \\in {latex(own)}]"
    arrays = [each for (name, _), each in cx.arrays.items() if name == family]
    is_mask = bool(cx.choices.ranks.get((own.text, "{}")))
    high = arrays[0].sizes[0] if arrays else cx.spellings.get(("universe", own))
    if high or is_mask:
        high = high or symbols.size(cx, None)
        with cx.running("j", ONE, high, bound) as index:
            return over("sum", index, ONE, high, member(cx, index, where, bound))
    operators = (each for _, above in in_goal(cx) for each in above)
    is_summed = any(of_operator(each, name) == own for each in operators for name in bound_by(each))
    if own is where and indices(own).isdisjoint(bound) and (is_summed or "mathcal" in own.text):
        return symbols.size(cx, symbol(f"|{latex(own)}|"))
    return None


@contextmanager
def listed(
    cx: Context, operator: Node, name: str, bound: Bound
) -> Iterator[tuple[Term, Term, Bound]]:
    """Run over the points of a set. Give the index, the number of points, and what is bound."""
    below = scripts(operator)[1] or symbol(name)
    where = _where(cx, operator, name)
    for own in sorted((names(where) | indices(where)) & bound.keys()):
        if any(map(cx.runs, unknowns.parts(cx, bound[own]))):
            raise Unread(f"the set ${latex(where)}$, which varies,")
        where = replaced(where, symbol(own), symbol(algebra.latex(bound[own])))
    high = symbols.size(cx, symbol(f"|{latex(where)}|"))
    cx.spellings["point", name] = True
    shape = symbols.shape(cx, (name, "")) if cx.choices.ranks.get((name, "")) else ()
    with cx.running("\\kappa", ONE, high, bound) as index:
        point = unknowns.value(cx, f"[{latex(where)}]_{{{HOLE}}}", [index], shape)
        if (
            scripts(where)[0].text in ("\\mathbb{S}", "S", "\\mathcal{S}")
            and latex(where).endswith("- 1}")
            and shape
        ):
            cx.need(ZERO, "<", length := norm(point, const(2)))
            point = point / length
        for part in items(below) if where.kind == "fence" else ():
            point = _meeting(cx, part, name, point, bound)
        yield index, high, {**bound, name: point}


def _where(cx: Context, operator: Node, name: str) -> Node:
    """The set, in words that are the same for every operator that runs over it."""
    below = scripts(operator)[1] or symbol(name)
    parts = [each for each in items(below) if name in names(each) and each != symbol(name)]
    if len(parts) == 1 and parts[0].text == "\\in" and parts[0].kids[0] == symbol(name):
        return parts[0].kids[1]
    if parts:
        return Node(
            "fence", "\\{ \\}", tuple(replaced(e, symbol(name), symbol("\\cdot")) for e in parts)
        )
    plain = name.rstrip("'")
    operators = (each for _, above in in_goal(cx) for each in (*above, operator))
    given = (
        of_operator(each, own)
        for each in operators
        for own in bound_by(each)
        if own.rstrip("'") == plain
    )
    if other := next(filter(None, given), None):
        cx.granted.setdefault(f"${latex(operator)}$ runs over ${latex(other)}$", [])
    return other or (symbol(f"\\mathrm{{all}}\\,{plain}"))


def _meeting(cx: Context, condition: Node, name: str, point: Term, bound: Bound) -> Term:
    """A point that meets a simple condition. Any other condition is left out."""
    if condition.kind != "relation" or name not in names(condition):
        return point
    signs, sides = condition.text.split(), condition.kids
    for sign, left, right in zip(signs, sides, sides[1:], strict=False):
        if sign not in ("\\le", "<", "\\ge", ">", "="):
            continue
        low, high = (operations.scalar(cx.term(e, {**bound, name: point})) for e in (left, right))
        if low.op == "norm" and low.args[0] == point and sign in ("=", "\\le"):
            cx.need(ZERO, "<", low)
            cx.need(ZERO, "<", high)
            return high * point / (low if sign == "=" else apply("max", low, ONE))
        if sign != "=":
            low, high = (high, low) if sign in ("\\ge", ">") else (low, high)
            cx.need(low, "<" if sign in "<>" else "<=", high)
    return point


def candidates(cx: Context, name: str, bound: Bound) -> list[Node]:
    """The symbols of the relation that, by their letters or their places, may lie in the set."""
    found = []
    calls = [
        (one, other.kids)
        for side in cx.sides
        for node in side.walk()
        if node.kind == "product"
        for one, other in zip(node.kids, node.kids[1:], strict=False)
        if one.kind == "symbol" and other.text == "( )"
    ]
    places = {(f.text, k) for f, kids in calls for k, e in enumerate(kids) if e == symbol(name)}
    passed = {e for f, kids in calls for k, e in enumerate(kids) if (f.text, k) in places}
    rank = cx.choices.ranks.get((name, ""), 0)
    indexing = [
        (kid, above) for each, above in in_goal(cx) for kid in each.kids if kid.kind == "symbol"
    ]
    is_quantified = any(
        e.text in ("\\exists", "\\forall") for side in cx.sides for e in side.walk()
    )
    for each, above in () if is_quantified else (*in_goal(cx), *indexing):
        running = {own for operator in above for own in bound_by(operator)}
        if each.text in running | bound.keys() or indices(each) & running - bound.keys():
            continue
        is_alike = ranks.letter(each.text) == ranks.letter(name) or (each.text == "u" and rank)
        is_best = bool(cx.scope.of(Minimiser, each.text))
        if (is_alike or is_best or each in passed) and cx.choices.ranks.get(
            ranks.key(each), 0
        ) == rank:
            found.append(each)
    return list(dict.fromkeys(found))[:4]
