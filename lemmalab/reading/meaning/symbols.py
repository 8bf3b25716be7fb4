"""What a symbol stands for: an index, a constant, its definition, an entry or a variable."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, reduce
from operator import attrgetter

from lemmalab.reading.facts import Definition, Doubt, Kind, Level, Scope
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
from lemmalab.reading.meaning.context import HOLE, UNSIZED, Bound, Context, Member, Origin, TooLong
from lemmalab.statements.terms import PI, IllTyped, Shape, Term, apply, const, identity, over, var

COUNTERS = {*"ijktslrmn", "\\ell", "\\tau"}
"""A fact about x_t holds for every t, if t is one of these letters."""

EULER = apply("exp", ONE)
_ONES = ("\\mathbf{1}", "\\mathbb{1}")


class _Circular(IllTyped):
    """A definition uses a symbol whose own definition is being put in."""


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


def is_free(cx: Context, name: str) -> bool:
    """Whether the paper gives the letter no meaning of its own."""
    facts = cx.scope.about(name)
    heads = [each.head for each in facts if isinstance(each, Kind | Definition)]
    return all(each.kids for each in heads) or "identity" in cx.traits(symbol(name))


def value(cx: Context, node: Node, bound: Bound) -> Term | None:
    """None if it is an unknown, as when its index is not understood."""
    name = node.text
    if not node.kids and name in bound:
        for each in bound[name].free - cx.origins.keys() - {r[0].value for r in cx.ranges}:
            cx.whole.add(each)
            cx.use(each)
            cx.variable(each, (), Origin(ZERO, symbol(each)))
        return bound[name]
    if name in ("e", "\\pi") and not node.kids and is_free(cx, name):
        if any(each.level or not each.remark for each in cx.scope.of(Doubt, name)):
            cx.doubt(f"${name}$ may not be the number of that name", firm=True)
        return EULER if name == "e" else PI
    if (
        ((name in ranks.IDENTITIES and is_free(cx, name)) or "identity" in cx.traits(node))
        and cx.choices.ranks.get(ranks.key(node), 2) == 2
        and len(node.kids) < 2
    ):
        is_sized = node.kids and (cx.choices.merged is not None or node.kids[0].kind == "number")
        return identity(size(cx, node.kids[0] if is_sized else None, f"I{cx.work}"))
    if name in _ONES and not node.kids and is_free(cx, name):
        sizes = shape(cx, ranks.key(node))
        if len(sizes) == 1:
            return over("stack", var("\\jmath"), ONE, sizes[0], ONE)
    if "mathbb" in name or name == "\\mathbf{1}":
        return None
    if "complex" in cx.traits(node):
        raise Unread(f"${name}$, which is not real")
    try:
        at = place(cx, node, bound)
        cx.use(name, at)
    except Unread:
        return None
    cx.whole.update(*(each.free for each in at))
    if term := unfolded(cx, node, at, None):
        return term
    if at and (term := _entry(cx, node, at, bound)):
        return term
    if "function" in cx.traits(node):
        return None
    return variable(cx, node, at)


def variable(cx: Context, node: Node, at: tuple[Term, ...]) -> Term:
    if "(\\cdot)" in node.text:
        cx.doubt(f"the members of ${latex(node)}$ may be in order", firm=True)
    term = cx.member(node.text, at, shape(cx, ranks.key(node)), Origin(ZERO, node))
    cx.members[term] = Member(indexed(node.text, ",".join(HOLE * len(at))), at, node)
    return term


def _rank(cx: Context, wanted: ranks.Key) -> int:
    given = ranks.declared(cx.scope, wanted)
    return cx.choices.ranks.get(wanted, 0) if given is None else len(given)


def _entry(cx: Context, node: Node, at: tuple[Term, ...], bound: Bound) -> Term | None:
    """An entry of a vector or a matrix, or of one member of a sequence of vectors."""
    if array := parent(cx, node, at, bound):
        return reduce(cx.entry, at, array)
    texts = [each.text for each in node.kids]
    own = next((texts.index(each) for each in "ji" if each in texts), None)
    if (
        len(at) != 2
        or own is None
        or _rank(cx, ranks.key(node))
        or _rank(cx, (node.text, "_")) != 1
    ):
        return None
    if any(len(each.head.kids) == 2 for each in cx.scope.of(Definition, node.text)):
        return None
    vector = value(cx, symbol(node.text, node.kids[1 - own]), bound)
    return cx.entry(vector, at[own]) if vector and len(vector.shape) == 1 else None


def parent(cx: Context, node: Node, place: tuple[Term, ...], bound: Bound) -> Term | None:
    """The vector x of which x_i is an entry, or the matrix A of A_{ij}."""
    if len(place) == 1 and node.kids and node.text in bound and bound[node.text].shape:
        if _rank(cx, ranks.key(node)):
            return None
        return bound[node.text]
    defined = any(each.head.kids for each in cx.scope.of(Definition, node.text))
    if _rank(cx, ranks.key(node)) or ZERO in place or defined or "t" in indices(node):
        return None
    if not all(map(linear, place)) or any(map(ranks.is_set, map(latex, node.kids))):
        return None
    for name in (node.text, f"\\mathbf{{{node.text}}}", f"\\boldsymbol{{{node.text}}}"):
        if _rank(cx, (name, "")) == len(place):
            return value(cx, symbol(name), bound)
    return None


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


def _definition(
    cx: Context, name: str, place: tuple[Term, ...], arguments: int | None
) -> tuple[Definition, dict[str, Term]] | None:
    """The definition in force. One that may be the wrong one counts as soft."""
    fitting = [
        (each, values)
        for each in cx.scope.of(Definition, name)
        if arguments == (None if each.arguments is None else len(each.arguments))
        and (values := matched(cx, each.head, place)) is not None
    ]
    cx.passed_over |= any(each.soft for each, _ in fitting)
    fitting = [pair for pair in fitting if cx.choices.supported or not pair[0].soft]
    if not fitting:
        return None
    definition, values = min(fitting, key=lambda pair: (-pair[0].level, len(pair[1])))
    rivals = [each for each, its in fitting if len(its) == len(values)]
    is_contested = definition.level < (Level.PROOF if cx.is_step else Level.STATEMENT) and any(
        each.level == definition.level and each.body != definition.body for each in rivals
    )
    if is_contested or definition.unsure:
        reason = definition.unsure or "is defined in more than one way"
        cx.miss(f"${name}$ {reason}", f"let ${latex(definition.head)} = ...$")
        cx.passed_over = True
        return (replace(definition, soft=True), values) if cx.choices.supported else None
    return definition, values


def time(head: Node) -> int:
    """Which of its indices counts the steps."""
    letters = [names(kid) for kid in head.kids]
    timed = (k for letter in "tkn" for k, own in enumerate(letters) if letter in own)
    return next(timed, len(letters) - 1)


def _is_unrolled(cx: Context, definition: Definition, place: tuple[Term, ...]) -> bool:
    """Of a recurrence, the earliest member that the relation has is left free."""
    axis = time(definition.head)
    own, pattern = linear(place[axis]), linear(index(definition.head.kids[axis], {}))
    if not own or not pattern or cx.open.count(definition) > 2:
        return False
    is_later = own[1] > cx.lowest.get(definition.head.text, own[1])
    return is_later or (bool(own[0]) and own[1] >= pattern[1])


def _goes_round(cx: Context, definition: Definition, place: tuple[Term, ...]) -> bool:
    """Whether a recurrence has come back to a member that is no earlier than one it started at."""
    starts = (at for each, at in zip(cx.open, cx.places, strict=True) if each == definition)
    axis = time(definition.head)
    alike = (
        at
        for at in starts
        if all(a == b for k, (a, b) in enumerate(zip(at, place, strict=True)) if k != axis)
    )
    gaps = (linear(place[axis] - at[axis]) for at in alike)
    return any(gap and not gap[0] and gap[1] >= 0 for gap in gaps)


def _is_wanted(cx: Context, definition: Definition) -> bool:
    """If f is the mean of the f_i, that is put in only where the relation has one of those."""

    def has_member(node: Node) -> bool:
        return any(each.text == definition.head.text and each.kids for each in node.walk())

    own = frozenset[str]().union(*map(names, cx.sides)) - {definition.head.text}
    bodies = (each.body for name in own for each in cx.scope.of(Definition, name)[:1])
    return not has_member(definition.body) or any(map(has_member, (*cx.sides, *bodies)))


def unfolded(
    cx: Context,
    node: Node,
    place: tuple[Term, ...],
    arguments: tuple[Term, ...] | None,
    body: Callable[[Definition], Node] = attrgetter("body"),
    instead: Bound | None = None,
) -> Term | None:
    """The definition of a symbol, put in. `instead` has other values for some of its symbols."""
    name = node.text
    if not cx.scope.of(Definition, name):
        return None
    if not (found := _definition(cx, name, place, None if arguments is None else len(arguments))):
        return None
    definition, values = found
    recurs, array = is_recursive(cx, definition), cx.arrays.get((name, len(place)))
    axes = [time(definition.head)] if recurs else range(len(place))
    is_summed = any(cx.runs(place[k]) or (array and array.firsts[k] is not None) for k in axes)
    if arguments is not None and not place and not _is_wanted(cx, definition):
        return None
    if is_summed and place and (recurs or not values):
        # A sum can telescope only if every member is left as it is.
        cx.doubt(f"the definition of ${name}$ at {definition.where} is not used in a sum")
        cx.passed_over = True
        if not cx.choices.supported:
            return None
    if cx.circular and (definition, place) in cx.circular:
        cx.doubt(f"${name}$ is defined through itself")
        return None
    if recurs and not _is_unrolled(cx, definition, place):
        return None
    if _goes_round(cx, definition, place) if recurs else definition in cx.open and not arguments:
        raise _Circular
    if len(cx.open) > 12:
        raise TooLong
    hidden = indices(definition.body) - indices(definition.head)
    for outer, at in zip(cx.open, cx.places, strict=True) if hidden else ():
        moved = {n for n, each in (matched(cx, outer.head, at) or {}).items() if each != var(n)}
        if hidden & moved:
            cx.doubt(f"${name}$ depends on an index that it does not show", firm=True)
    cx.open.append(definition)
    cx.places.append(place)
    try:
        with cx.attempt():
            given = dict(zip(definition.arguments or (), arguments or (), strict=True))
            around = (id(e) for e in cx.open if e is definition or is_recursive(cx, e))
            term = cx.once(body(definition), {**values, **given, **(instead or {})}, tuple(around))
    except _Circular:
        # This definition closes the circle, so its symbol stays a variable.
        cx.circular.add((definition, place))
        cx.doubt(f"${name}$ is defined through itself")
        return None
    except (Unread, IllTyped) as error:
        cx.miss(f"the definition of ${name}$ at {definition.where} was not understood: {error}")
        return None
    finally:
        cx.open.pop()
        cx.places.pop()
    if cx.traits(node) & {"whole", "symmetric", "random"}:
        cx.miss(f"${name}$ is both defined and described")
    cx.unfolded.append(definition)
    return term
