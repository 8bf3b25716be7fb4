"""The conditions of the paper that bear on a relation, as its hypotheses."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import permutations

from lemmalab.reading.facts import Condition, Force, Kind, Level, Minimiser
from lemmalab.reading.formulas.nodes import Node, Unread, indices, latex, names, symbol
from lemmalab.reading.formulas.signs import COMPARISONS
from lemmalab.reading.meaning import applications, moments, operations, ranks, symbols, values
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear, number, tidy
from lemmalab.reading.meaning.chances import NeedsOtherwise
from lemmalab.reading.meaning.context import CENTRED, Bound, Context, Obstacle
from lemmalab.reading.meaning.spans import Span, Use
from lemmalab.statements.statement import Hypothesis, Minimises, Relation
from lemmalab.statements.terms import IllTyped, Term, apply, identity, of_matrix, var

MOST = 12
"""More hypotheses than this would defeat both the search and the provers."""

Found = dict[Hypothesis, str]
"""Each hypothesis with its description if it is taken on trust, and otherwise with none."""


def related(cx: Context, left: Node, sign: str, right: Node, bound: Bound) -> Relation:
    low, high = (cx.term(side, bound) for side in (left, right))
    if (low.op == "row") != (high.op == "row") and low.shape and high.shape:
        raise IllTyped("a row is compared with a column")
    low, high = operations.upright(low), operations.upright(high)
    operations.alike(low, high)
    shape, op = low.shape or high.shape, COMPARISONS[sign]
    is_square = len(shape) == 2 and shape[0] == shape[1]
    if is_square and op in ("<=", "<") and not cx.second("an order of matrices", even=True):
        sign, op = "\\prec" if op == "<" else "\\preceq", "<<"
    if op == "<<":
        if not is_square:
            raise Unread(f"the order ${sign}$, which compares no square matrices")
        low, high = (each if each.shape else each * identity(shape[0]) for each in (low, high))
        operations.ordered(cx, low, high)
        if sign == "\\prec":
            is_zero = low.op == "mul" and low.args[0] == ZERO
            return Relation(ZERO, "<", of_matrix("eigmin", high if is_zero else high - low))
    elif low.shape != high.shape and op == "==" and ZERO not in (low, high):
        raise IllTyped("the sides differ in shape")
    return Relation(low, op, high)  # type: ignore[arg-type]


def gathered(
    cx: Context, found: Found, premises: Sequence[Condition], sums: Mapping[str, Span]
) -> None:
    """Add the hypotheses on each symbol that was used, and on those that they bring in."""
    own = list(dict.fromkeys(cx.uses))
    core = {each.name for each in own}
    cx.core = cx.core or core
    points = list(cx.points)
    for premise in premises:
        # A line about step t serves for each step of a sum over t.
        counted = sorted(symbols.counters(cx, premise.left, premise.right) & sums.keys())
        _add(cx, found, premise, {}, (counted[0], sums[counted[0]]) if len(counted) == 1 else None)
    seen: set[object] = set()
    is_random = any("random" in k.traits for name in core for k in cx.scope.of(Kind, name))
    is_plain = not (is_random or cx.averages or (premises and any(map(_averaged, premises))))
    for use in cx.uses:
        if use in seen:
            continue
        seen.add(use)
        for fact in reversed(cx.scope.about(use.name)):
            if isinstance(fact, Minimiser) and fact not in seen:
                seen.add(fact)
                _add_minimiser(cx, found, fact)
            if not isinstance(fact, Condition):
                continue
            if is_plain and _averaged(fact):
                cx.miss(f"the hypothesis at {fact.where} is about averages, and is not used")
                continue
            near = fact.level > Level.TEXT or fact.standing or fact.names <= core
            if fact.soft and not (near and cx.choices.supported):
                cx.passed_over |= near
                continue
            for bound, run in _instances(cx, fact, use, use in own, points):
                if (mark := (fact, tuple(bound.items()), run)) not in seen:
                    seen.add(mark)
                    _add(cx, found, fact, bound, run)


def _instances(
    cx: Context, fact: Condition, use: Use, is_own: bool, points: list[tuple[str, Term]]
) -> Iterator[tuple[Bound, tuple[str, Span] | None]]:
    """The values of its counters, or the range of one, for which a condition bears on a use."""
    sides = fact.left, fact.right
    heads = [n for side in sides for n in side.walk() if n.kind == "symbol" and n.text == use.name]
    free = (
        symbols.counters(cx, *sides)
        if fact.generic or (use.runs and fact.level != Level.STATEMENT)
        else set()
    )
    if fact.universal:
        reason = f"the condition at {fact.where} holds for all values, and only some are used"
        cx.miss(reason, force=_force(fact))
        arguments = {n.kids[0].text for side in sides for n in side.walk() if n.text == "( )"}
        if not fact.universal <= arguments:
            yield {}, None
            return
        own = list(dict.fromkeys(point for name, point in points if name in fact.names))[:3]
        for chosen in permutations(own, len(fact.universal)) if not free else ():
            yield dict(zip(sorted(fact.universal), chosen, strict=True)), None
        return
    if not free:
        arrayed = any(each.runs and each.name == use.name for each in cx.uses)
        if arrayed or any(not h.kids or not use.spans or _names(h, use) for h in heads):
            yield {}, None
        return
    spans = use.spans
    whole = cx.origins.get(use.name)
    if (
        not spans
        and whole
        and len(whole.term.shape) == 1
        and all(each.kids for each in heads)
        and values.parent(cx, heads[0], (ONE,), {})
    ):
        spans = ((ONE, whole.term.shape[0]),)
    patterns = {kid for side in sides for kid in _indices(side)}
    crossing = len([each for each in patterns if names(each) & free]) > len(free)
    if crossing or len(free) > 1:
        reason = f"the condition at {fact.where} ties several members of a sequence together"
        cx.miss(reason, force=_force(fact))
    if (crossing and not is_own) or len(cx.uses) > 400:
        return
    if crossing and len(free) == 1:
        # Each further instance would bring in a further member.
        [name] = free
        if use.runs:
            yield from [({}, (name, cx.sums[name]))] if name in cx.sums else []
        elif use.spans and (form := linear(use.spans[-1][0])) and len(form[0]) == 1:
            yield {name: var(next(iter(form[0])))}, None
        return
    for head in heads:
        if not (head.kids and spans):
            continue
        low, high = (symbols.matched(cx, head, ends) for ends in zip(*spans, strict=True))
        if low is None or high is None or low.keys() != free:
            continue
        if low == high:
            yield low, None
        elif len(free) == 1:
            [name] = free
            yield {}, (name, (low[name], high[name]))


def _indices(node: Node) -> Iterator[Node]:
    """Apart from those of an expectation, and of what it is conditioned on."""
    if node.kind == "symbol":
        yield from node.kids if "{E}" not in node.text else ()
    for kid in node.kids[: 1 if node.text == "\\mid" else None] if node.kind != "symbol" else ():
        yield from _indices(kid)


@lru_cache(maxsize=2000)
def _averaged(fact: Condition) -> set[str]:
    """The symbols on a side that has an expectation or a chance."""
    sides = (side for side in (fact.left, fact.right) if any(map(_averages, side.walk())))
    return set().union(*(_unconditioned(side) for side in sides))


def _averages(node: Node) -> bool:
    return node.text in ("Pr", "Var", "Cov") or any(f"{{{each}}}" in node.text for each in "EP")


def _unconditioned(node: Node) -> frozenset[str]:
    if node.kind == "symbol":
        return names(node)
    return frozenset[str]().union(
        *map(_unconditioned, node.kids[: 1 if node.text == "\\mid" else None])
    )


def _force(fact: Condition) -> Force:
    """Of a condition that is not used in full. An earlier line is no stated hypothesis."""
    is_stated = fact.level or fact.standing or not fact.soft
    return Force.BINDS if is_stated and fact.sign == "=" else Force.BOUNDS


def _names(head: Node, use: Use) -> bool:
    try:
        return [symbols.index(kid, {}) for kid in head.kids] == [low for low, _ in use.spans]
    except Unread:
        return False


def _add(
    cx: Context, found: Found, fact: Condition, bound: Bound, run: tuple[str, Span] | None
) -> None:
    text = f"${latex(fact.left)} {fact.sign} {latex(fact.right)}$"
    if sum(all(side.free for side in each.terms) for each in found) >= MOST:
        cx.miss("it has more hypotheses than are used", force=_force(fact))
        return
    try:
        with cx.attempt(), ExitStack() as stack:
            if run:
                bound = {run[0]: stack.enter_context(cx.running(run[0], *run[1], {}))}
            relation = related(cx, fact.left, fact.sign, fact.right, bound)
            if not (averaged := moments.averaged(cx, relation, is_line=not fact.generic)):
                raise NeedsOtherwise(False)
            if not (within := _within(cx, averaged, fact, bound)):
                cx.miss(
                    f"the hypothesis {text} at {fact.where} holds only in part", force=_force(fact)
                )
                return
            relation = _on_whole_array(cx, within) or cx.everywhere(within)
    except NeedsOtherwise as error:
        if (cx.choices.supported and error.args != (False,)) or (
            cx.choices.expectations == "exact" and not fact.soft
        ):
            raise
        cx.passed_over = True
        reason = f"the hypothesis {text} at {fact.where} is about an unknown distribution"
        force = _force(fact) if cx.averaged and _averaged(fact) & cx.core else Force.NAMES
        about = CENTRED if fact.sign == "=" and not (names(fact.left) and names(fact.right)) else ""
        cx.obstacles.append(Obstacle(reason, narrows=True, force=force, about=about))
    except (Unread, IllTyped) as error:
        if not fact.soft or fact.standing or isinstance(error, Unread):
            reason = f"the hypothesis {text} at {fact.where} was not understood: {error}"
            cx.miss(reason, force=_force(fact))
    else:
        is_result = fact.provided is not None and all(e.level < Level.PROOF for e in fact.provided)
        unchecked = ", whose conditions were not all checked" * is_result
        text += f" ({fact.where}{unchecked})" * bool(fact.where)
        found.setdefault(relation, text * fact.soft)
        cx.perhaps.update([text] * fact.is_perhaps)


def _within(cx: Context, relation: Relation, fact: Condition, bound: Bound) -> Relation | None:
    """A condition for all i >= 2 says nothing at i = 1. An index that may be in range is so."""
    for limit in fact.only:
        is_index = limit.names & (indices(fact.left) | indices(fact.right))
        if is_index:
            starts_late = names(limit.left) and names(limit.right) <= indices(fact.left) | indices(
                fact.right
            )
            if cx.ranges and (starts_late or limit.sign == "\\ne"):
                return None
            if values.is_outside(cx, limit, bound):
                return None
        elif (
            limit.sign in ("<", "\\le")
            and relation.op == "<="
            and not any(t.shape for t in relation.terms)
        ):
            low, high = (cx.term(side, bound) for side in (limit.left, limit.right))
            if not (low.shape or high.shape):
                excess = apply("where", low - high, ZERO, relation.left - relation.right)
                relation = Relation(excess, "<=", ZERO)
    return relation


def _on_whole_array(cx: Context, relation: Relation) -> Relation | None:
    """A bound on each member of a family bounds its array."""
    sides = []
    for side in relation.terms:
        if side.op == "entry" and cx.runs(side) and side.args[0].op == "var":
            sides.append(side.args[0])
        elif not cx.runs(side) and not side.shape:
            sides.append(side)
    if len(sides) < 2 or relation.op not in ("<=", "<") or sum(bool(s.shape) for s in sides) != 1:
        return None
    [(index, low, high)] = cx.ranges
    entry = next(side for side in relation.terms if side.op == "entry")
    offset, size = number(tidy(entry.args[1] - index)), entry.args[0].shape[0]
    form = linear(high)
    is_whole = offset is not None and tidy(low + int(offset)) == ONE and (high == size or form)
    return Relation(sides[0], relation.op, sides[1]) if is_whole else None


def _add_minimiser(cx: Context, found: Found, fact: Minimiser) -> None:
    head = symbol(fact.function)
    try:
        with cx.attempt():
            point = cx.term(fact.point, {})
            free = "constrained" not in cx.traits(head) and not ranks.key(fact.point)[1]
            if not (free and (function := applications.of_class(cx, head, point, {}))):
                raise Unread("")
            found[Minimises(function("call").value, point)] = ""
    except (Unread, IllTyped):
        cx.miss(
            f"that ${latex(fact.point)}$ minimises ${fact.function}$ is not used",
            force=Force.BOUNDS,
        )
