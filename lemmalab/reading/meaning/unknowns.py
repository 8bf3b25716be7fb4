"""What is not understood, as an unknown function of its arguments.

Its value at some arguments is a variable, or an entry of an array if a sum runs over them.
Arguments that are the same once they are multiplied out give the same value.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from lemmalab.reading.facts import Condition, Definition
from lemmalab.reading.formulas import nodes
from lemmalab.reading.formulas.nodes import Node, Unread, indexed, indices, names, shown_as
from lemmalab.reading.meaning.algebra import ZERO, latex, linear, normal, tidy
from lemmalab.reading.meaning.context import HOLE, Bound, Context, Member, Origin
from lemmalab.reading.meaning.inference import rank_of
from lemmalab.reading.meaning.symbols import COUNTERS, index, size
from lemmalab.statements.terms import BINDERS, Shape, Term, var

Ends = tuple[int | Fraction | None, int | Fraction | None]
FREE, NEVER_NEGATIVE = (None, None), (0, None)


def value(
    cx: Context,
    template: str,
    arguments: Sequence[Term],
    shape: Shape = (),
    ends: Ends = FREE,
    head: Node | None = None,
) -> Term:
    """`template` is LaTeX with a hole for each argument. `head` is the function's symbol."""
    member = Member(template, tuple(arguments), head)
    found: list[Term] = []
    name = _spelled(cx, member, lambda each: found.append(each) or each, {})  # type: ignore[func-returns-value]
    # Indices that differ by a number share an axis, so that x_t and x_{t+1} stay neighbours.
    forms = {each: linear(each) or ({}, 0) for each in found}
    axes = {frozenset(forms[each][0].items()): each for each in found}
    for each in found:
        if forms[each][1] < forms[axes[axis := frozenset(forms[each][0].items())]][1]:
            axes[axis] = each

    def slot(term: Term) -> Term:
        axis = frozenset(forms[term][0].items())
        mark = var("\\bullet" + "'" * list(axes).index(axis))
        return tidy(mark + (forms[term][1] - forms[axes[axis]][1]))

    family = _spelled(cx, member, slot, {}) if found else name
    term = cx.member(family, tuple(axes.values()), shape, Origin(ZERO, None, ends), name)
    cx.members[term] = member
    return term


def _spelled(
    cx: Context, member: Member, slot: Callable[[Term], Term], inner: dict[str, Term]
) -> str:
    """`slot` stands in for each index. `inner` renames those that sums inside it run over."""

    def hollow(term: Term, inner: dict[str, Term], is_index: bool = False) -> Term:
        if term.op == "var" and term.value in inner:
            return inner[term.value]
        if (is_index or (term.op == "var" and cx.runs(term))) and _counts(cx, term, inner):
            return slot(tidy(term))
        if (known := cx.members.get(term)) and known.arguments:
            return var(_spelled(cx, known, slot, inner), *term.shape)
        if term.op in BINDERS:
            own, low, high, body = term.args
            renamed = var("\\iota" + "'" * len(inner))
            ends = (hollow(each, inner, cx.runs(each)) for each in (low, high))
            args = (renamed, *ends, hollow(body, inner | {own.value: renamed}))
        else:
            is_entry = term.op == "entry"
            args = tuple(hollow(a, inner, is_entry and k == 1) for k, a in enumerate(term.args))
        return Term(term.op, args, term.value, term.shape) if args else term

    parts = (latex(normal(hollow(each, inner, is_index=True))) for each in member.arguments)
    first, *rest = member.template.split(HOLE)
    return first + "".join(part + text for part, text in zip(parts, rest, strict=True))


def _counts(cx: Context, term: Term, inner: dict[str, Term]) -> bool:
    """Whether it is a whole number that could index an array."""
    if term.shape or not term.free.isdisjoint(inner) or not (form := linear(term)):
        return False
    return all(n.rstrip("'") in _COUNTS or cx.runs(var(n)) for n in form[0])


_COUNTS = {*COUNTERS, *"TNKMHd"} - {"s", "r", "\\tau", "\\ell"}


def parts(cx: Context, term: Term) -> Iterator[Term]:
    """Its subterms, with the arguments of each unknown in it."""
    waiting, seen = [term], {term}
    while waiting:
        yield (each := waiting.pop())
        more = set(cx.members[each].arguments if each in cx.members else each.args) - seen
        seen |= more
        waiting += more


def holes(cx: Context, node: Node, bound: Bound) -> tuple[str, list[Term]]:
    """The node as LaTeX, with a hole for each index and for each symbol that is bound."""
    found: list[Term] = []

    def shown(each: Node) -> str | None:
        if each.kind == "other":
            own = frozenset[str]().union(*(names(kid) | indices(kid) for kid in each.kids))
            found.extend(bound[name] for name in sorted(own & bound.keys()))
            given = ",".join(f"{name} = {HOLE}" for name in sorted(own & bound.keys()))
            return f"{{{each.text}}}\\vert_{{{given}}}" if given else None
        if not each.kids and each.text in bound:
            found.append(bound[each.text])
            return f"{{{HOLE}}}"
        try:
            place = tuple(index(kid, bound) for kid in each.kids)
        except Unread:
            cx.use(each.text)
            return None
        found.extend(place)
        cx.use(each.text, place if all(map(linear, place)) else ())
        return indexed(each.text, ",".join(HOLE * len(place)))

    return shown_as(node, shown), found


def written(
    cx: Context, node: Node, bound: Bound, shape: Shape | None = None, ends: Ends = FREE
) -> Term:
    """A part of a formula that cannot be read. Parts that are written alike are the same."""
    if shape is None:
        rank = rank_of(node, cx.choices.ranks)
        shape = (size(cx, None, "?"),) * rank
    cx.doubt(f"${nodes.latex(node)}$ is not understood", proposal(cx, node))
    return value(cx, *holes(cx, node, bound), shape, ends, Node("other"))


def proposal(cx: Context, node: Node) -> str:
    named = [each for each in node.walk() if each.kind == "symbol"]
    known = named and any(
        isinstance(f, Condition | Definition) for f in cx.scope.about(named[0].text)
    )
    is_named = named and node.kind == "product"
    return f"let ${nodes.latex(node)} = ...$" if is_named and not known else ""
