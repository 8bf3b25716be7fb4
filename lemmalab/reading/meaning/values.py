"""What a symbol stands for: an index, a constant, its definition, an entry or a variable."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import attrgetter

from lemmalab.reading.facts import Condition, Definition, Doubt, Force, Kind, Level, Scope
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    indices,
    latex,
    names,
    symbol,
)
from lemmalab.reading.formulas.signs import COMPARISONS
from lemmalab.reading.meaning import ranks
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear, number, tidy
from lemmalab.reading.meaning.context import Bound, Context, Origin, TooLong
from lemmalab.reading.meaning.symbols import (
    EULER,
    index,
    is_recursive,
    matched,
    place,
    shape,
    size,
    time,
    variable,
)
from lemmalab.statements.terms import PI, IllTyped, Term, identity, over, var

_ONES = ("\\mathbf{1}", "\\mathbb{1}")
_LENGTHS = ("", *(f"_{{{each}}}" for each in "dnm"))


class _Circular(IllTyped):
    """A definition uses a symbol whose own definition is being put in."""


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
        is_sized = node.kids and (node.kids[0].kind == "number" or _is_size(cx.scope, node.kids[0]))
        return identity(size(cx, node.kids[0] if is_sized else None, f"I{cx.work}"))
    is_sized = name in _ONES and node.kids and _is_size(cx.scope, node.kids[0])
    if name in _ONES and (is_sized or latex(node)[len(name) :] in _LENGTHS) and is_free(cx, name):
        sizes = shape(cx, ranks.key(node))
        if len(sizes) == 1:
            length = size(cx, node.kids[0]) if is_sized else sizes[0]
            return over("stack", var("\\jmath"), ONE, length, ONE)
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


@ranks.remembered
def _is_size(scope: Scope, node: Node) -> bool:
    """Whether the paper gives any array this size. If not, it is that of all its arrays."""
    return any(node in (each.shape or ()) for name in scope.facts for each in scope.of(Kind, name))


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
        # A step that follows from one of several definitions shows which is meant.
        definition = replace(definition, soft=True, granted=cx.is_step and not definition.soft)
        return (definition, values) if cx.choices.supported else None
    return definition, values


def is_outside(cx: Context, limit: Condition, bound: Bound) -> bool:
    """Whether these indices or arguments plainly break a bound such as t >= 1."""
    try:
        low, high = (index(side, bound) for side in (limit.left, limit.right))
        least = number(cx.span(tidy(high - low))[0])
    except (Unread, IllTyped):
        return False
    return least is not None and {"<": least <= 0, "\\le": least < 0}.get(limit.sign, False)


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
    given = dict(zip(definition.arguments or (), arguments or (), strict=True))
    if any(is_outside(cx, each, values | given) for each in definition.only):
        cx.miss(f"${name}$ is used outside the range of its definition", force=Force.BINDS)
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
            around = (id(e) for e in cx.open if e is definition or is_recursive(cx, e))
            term = cx.once(body(definition), {**values, **given, **(instead or {})}, tuple(around))
            used = cx.choices.ranks.get(ranks.key(node)) if arguments is None else None
            if used and not term.shape and term != ZERO:
                raise IllTyped("it gives a number, where an array is needed")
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
    for each in (limit for limit in definition.only if limit.names & given.keys()):
        with suppress(Unread, IllTyped), cx.attempt():
            low, high = (cx.term(side, given) for side in (each.left, each.right))
            if each.sign in ("<", "\\le") and not (low.shape or high.shape):
                cx.need(low, COMPARISONS[each.sign], high, tacit=True)
    cx.unfolded.append(definition)
    return term
