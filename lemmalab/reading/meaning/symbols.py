"""The indices of a symbol, its shape, and the variable that stands for it."""

from functools import lru_cache

from lemmalab.reading.facts import Definition, Kind, Scope
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    indexed,
    indices,
    latex,
    names,
    symbol,
)
from lemmalab.reading.meaning import algebra, ranks
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear, tidy
from lemmalab.reading.meaning.context import HOLE, UNSIZED, Bound, Context, Member, Origin
from lemmalab.statements.terms import Shape, Term, apply, const, var

COUNTERS = {*"ijktslrmn", "\\ell", "\\tau"}
"""A fact about x_t holds for every t, if t is one of these letters."""

EULER = apply("exp", ONE)


def index(node: Node, bound: Bound) -> Term:
    """An index as it is written, with no definition put in."""
    return _index(node, tuple(bound.items()))


@lru_cache(maxsize=10_000)
def _index(node: Node, pairs: tuple[tuple[str, Term], ...]) -> Term:
    bound = dict(pairs)
    kids = [index(kid, bound) for kid in node.kids] if node.kind != "symbol" else []
    if node.kind == "symbol" and not node.kids:
        return bound.get(node.text) or var(node.text)
    if node.kind == "number" and node.text.isdecimal():
        return const(int(node.text))
    if node.kind == "minus":
        return tidy(-kids[0])
    if node.kind in ("sum", "product") or (node.text == "( )" and len(kids) == 1):
        total = kids[0]
        for kid in kids[1:]:
            total = total + kid if node.kind == "sum" else total * kid
        return tidy(total)
    raise Unread(f"the index ${latex(node)}$")


def place(cx: Context, head: Node, bound: Bound) -> tuple[Term, ...]:
    """The indices of a symbol. One such as i_t is a whole number of its own, outside a sum."""
    found = []
    for kid in head.kids:
        if kid.kind == "symbol" and kid.kids:
            inner = place(cx, kid, bound)
            if any(map(cx.runs, inner)):
                raise Unread(f"the index ${latex(kid)}$")
            found.append(var(indexed(kid.text, ",".join(map(algebra.latex, inner)))))
        else:
            found.append(index(kid, bound))
        if not linear(found[-1]) and any(map(cx.runs, found[-1:])):
            raise Unread(f"the index ${latex(kid)}$")
    return tuple(found)


def size(cx: Context, node: Node | None, owner: str = "") -> Term:
    """`owner` names the axis, which has a size of its own where a paper has several."""
    if node is None and owner and cx.choices.merged is not None:
        node = symbol(f"{UNSIZED}{owner}}}")
        while node.text in cx.choices.merged:
            node = cx.choices.merged[node.text]
    node = node or cx.choices.size
    if node.kind == "number":
        if not node.text.isdecimal() or not 0 < int(node.text) <= 1000:
            raise Unread(f"the size ${node.text}$")
        return const(int(node.text))
    name = latex(node) if node.kind == "symbol" else f"({latex(node)})"
    if node.kind != "symbol":
        cx.doubt(f"the size ${latex(node)}$ is read as any size")
    cx.whole.add(name)
    cx.use(name)
    return cx.variable(name, (), Origin(ZERO, symbol(name)))


def shape(cx: Context, wanted: ranks.Key) -> Shape:
    given = ranks.declared(cx.scope, wanted)
    if given is None:
        given = (None,) * cx.choices.ranks.get(wanted, 0)
        is_unsure = len(given) == 2 or (given and ranks.is_capital(wanted[0]))
        if is_unsure and wanted[0] not in cx.scope.declared | cx.scope.vouched:
            kind = "a matrix" if len(given) == 2 else "a vector"
            cx.miss(f"${wanted[0]}$ is never declared", f"let ${wanted[0]}$ be {kind}")
    square = len(given) == 2 and any(
        "square" in each.traits for each in cx.scope.of(Kind, wanted[0])
    )
    owners = [wanted[0], wanted[0] if square else f"{wanted[0]},2"]
    return tuple(size(cx, each, owner) for each, owner in zip(given, owners, strict=False))


def variable(cx: Context, node: Node, at: tuple[Term, ...]) -> Term:
    if "(\\cdot)" in node.text:
        cx.doubt(f"the members of ${latex(node)}$ may be in order", firm=True)
    term = cx.member(node.text, at, shape(cx, ranks.key(node)), Origin(ZERO, node))
    cx.members[term] = Member(indexed(node.text, ",".join(HOLE * len(at))), at, node)
    return term


def counters(cx: Context, *nodes: Node) -> set[str]:
    """The indices of these nodes that stand for any index."""
    return _counters(cx.scope, nodes)


@ranks.remembered
def _counters(scope: Scope, nodes: tuple[Node, ...]) -> set[str]:
    letters = set().union(*map(indices, nodes)) & COUNTERS
    if letters.isdisjoint("nmkrs"):
        return letters
    lasts = {
        latex(each)
        for node in nodes
        for name in names(node)
        for kind in scope.of(Kind, name)
        for label, each in kind.parameters
        if label == "last"
    }
    return letters - lasts


def matched(cx: Context, head: Node, place: tuple[Term, ...]) -> dict[str, Term] | None:
    """The values of its counters for which `head` has these indices."""
    if len(head.kids) != len(place):
        return None
    return _matched(head, place, frozenset(counters(cx, head))) if place else {}


@lru_cache(maxsize=10_000)
def _matched(head: Node, place: tuple[Term, ...], free: frozenset[str]) -> dict[str, Term] | None:
    values: dict[str, Term] = {}
    for pattern, actual in zip(head.kids, place, strict=True):
        try:
            written = index(pattern, {})
        except Unread:
            return None
        form = linear(written)
        if form and list(form[0].values()) == [1] and set(form[0]) <= free:
            [name] = form[0]
            if values.setdefault(name, found := tidy(actual - form[1])) != found:
                return None
        elif written != actual:
            return None
    return values


def is_recursive(cx: Context, definition: Definition) -> bool:
    """Whether it gives a member of a family through an earlier member."""
    if not definition.head.kids:
        return False
    if (mark := (is_recursive, id(definition))) not in cx.scope.memory:
        # The definition is kept too, so that no other can get its id.
        cx.scope.memory[mark] = _is_recursive(cx, definition), definition
    return cx.scope.memory[mark][0]


def _is_recursive(cx: Context, definition: Definition) -> bool:
    if not counters(cx, definition.head):
        return False
    seen: set[str] = set()
    waiting, steps = [definition], False
    while waiting:
        each = waiting.pop()
        steps = steps or _steps(each.head) or _steps(each.body)
        for name in names(each.body) - seen:
            seen.add(name)
            waiting += [other for other in cx.scope.of(Definition, name) if other.head.kids]
    return steps and definition.head.text in seen


@lru_cache(maxsize=10_000)
def _steps(node: Node) -> bool:
    return any(n.kind == "symbol" and any(k.kind == "sum" for k in n.kids) for n in node.walk())


def time(head: Node) -> int:
    """Which of its indices counts the steps."""
    letters = [names(kid) for kid in head.kids]
    timed = (k for letter in "tkn" for k, own in enumerate(letters) if letter in own)
    return next(timed, len(letters) - 1)
