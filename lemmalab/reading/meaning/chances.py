"""Expectations, variances and probabilities, over known laws or over unknown ones."""

from dataclasses import replace

from lemmalab.reading.facts import Definition, Kind
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    bracketed,
    brackets,
    factors,
    indices,
    inside,
    latex,
    names,
    product,
    scripts,
)
from lemmalab.reading.meaning import events, moments, operations, randomness, ranks, unknowns
from lemmalab.reading.meaning.algebra import ONE, ZERO
from lemmalab.reading.meaning.context import Bound, Context
from lemmalab.statements.statement import Law, Relation
from lemmalab.statements.terms import Term, mean, rebuilt, walk

_LAW_LETTERS = {*"PQpq", "\\mu", "\\nu", "\\pi", "\\rho", "\\theta"}
_PARAMETERS = {
    "normal": ("mean", "variance"),
    "uniform": ("low", "high"),
    "binomial": ("trials", "parameter"),
    "rademacher": (),
    **dict.fromkeys(("bernoulli", "poisson", "exponential", "chi_square"), ("parameter",)),
    "sub_gaussian": ("mean", "proxy"),
}


class NeedsOtherwise(Exception):
    """This way to read the expectations does not fit the relation."""


def is_operator(cx: Context, head: Node, following: Node | None) -> bool:
    kind = ranks.averaging(head)
    if not kind or following is None or head.kind == "function" or "mathbb" in head.text:
        return bool(kind and following)
    own = any(isinstance(each, Kind | Definition) for each in cx.scope.about(head.text))
    fence = brackets(following)
    if kind == "P" and not (fence and events.is_event(fence, named=True)):
        return False
    is_array = not fence and cx.choices.ranks.get(ranks.key(head))
    return not (own or is_array or (head.kids and not fence))


def term(cx: Context, operator: Node, body: Node, bound: Bound) -> Term:
    head, way = scripts(operator)[0], cx.choices.expectations
    kind, signs = ranks.averaging(head), [operator]
    parts, given = randomness.condition(body) if brackets(body) is body else ((body,), ())
    if len(head.text) == 1:
        cx.doubt(f"${head.text}$ is read as {'an expectation' if kind == 'E' else 'a probability'}")
    while way != "unknown" and kind == "E" and len(parts) == 1 and (inner := _nested(cx, parts[0])):
        within = randomness.condition(inner[1])[1]
        if not _label(operator) and _is_foreign(inner[0], within, inner[1]):
            break
        signs.append(inner[0])
        parts, more = (
            randomness.condition(inner[1]) if brackets(inner[1]) is inner[1] else (inner[1:], ())
        )
        given = given if _label(signs[0]) or not more else ()
        given += more if _label(signs[0]) else ()
    if len(parts) != 1 + (kind == "Cov") and kind != "P":
        raise Unread(f"${latex(product((operator, body)))}$")
    event = parts[0] if len(parts) == 1 else Node("list", "", parts)
    if way == "unknown" or (way == "inside" and cx.averaging):
        return _unknown(cx, kind, operator, parts, event, given, bound)
    labels = sorted(map(_label, signs)) if _label(operator) else []
    label = "".join(labels) + "".join(map(latex, given))
    is_another = cx.spellings.setdefault("conditional", label) != label
    runs = any(
        cx.runs(bound[name]) for each in (*signs, *given) for name in indices(each) & bound.keys()
    )
    is_hidden = runs and not indices(body) & bound.keys()
    if is_another or is_hidden or (runs and way != "inside") or (way == "exact" and given):
        raise NeedsOtherwise
    if way == "inside" and kind in ("Var", "Cov"):
        raise NeedsOtherwise
    cx.averaging += way == "inside"
    try:
        if kind == "P":
            if (
                way != "inside"
                and event.kind == "relation"
                and event.text in ("<", ">", "\\le", "\\ge")
            ):
                return events.event(cx, event, bound)
            return mean(events.indicator(cx, event, bound))
        values = [cx.term(each, bound) for each in parts]
        if kind == "E":
            found = mean(operations.upright(values[0]))
            return operations.row(found) if values[0].op == "row" else found
        if any(each.shape for each in values):
            raise NeedsOtherwise
        one, other = (each - mean(each) for each in (values[0], values[-1]))
        return mean(one * other if kind == "Cov" else one**2)
    except Unread:
        raise NeedsOtherwise from None
    finally:
        cx.averaging -= way == "inside"


def _label(operator: Node) -> str:
    """Its scripts."""
    text = latex(operator)
    return (
        text[min(text.index(each) for each in "_^" if each in text) :] if {*"_^"} & {*text} else ""
    )


def _is_foreign(operator: Node, given: tuple[Node, ...], body: Node) -> bool:
    """Whether its subscript names a law, or its condition is an event."""
    own = scripts(operator)[0].kids
    is_law = [
        ranks.letter(each.text) in _LAW_LETTERS and each.text not in names(body) for each in own
    ] == [True]
    return is_law or any(each.kind == "relation" and each.text != "=" for each in given)


def _nested(cx: Context, node: Node) -> tuple[Node, Node] | None:
    """The sign and the body of an expectation that is all of a node."""
    first, *rest = factors(inside(node))
    if (
        not rest
        or ranks.averaging(head := scripts(first)[0]) != "E"
        or not is_operator(cx, head, rest[0])
    ):
        return None
    is_whole = rest[0].kind == "fence" and not rest[1:] if brackets(rest[0]) else True
    return (first, product(tuple(rest))) if is_whole else None


def _unknown(
    cx: Context,
    kind: str,
    operator: Node,
    parts: tuple[Node, ...],
    event: Node,
    given: tuple[Node, ...],
    bound: Bound,
) -> Term:
    """Where the relation has one kind of expectation, those of its hypotheses are taken for it."""
    kinds = {
        (_label(e.kids[0]), e.kids[1:]) if e.text == "\\mid" else (_label(e), ())
        for side in cx.sides
        for e in randomness.operators(side)
    }
    own = indices(operator) | frozenset[str]().union(*(names(e) | indices(e) for e in given))
    is_law = "sim" in _label(operator) and any(
        "sim" in each for each, _ in kinds - {(_label(operator), given)}
    )
    is_apart = len(kinds) > 1 or is_law or bool(own & bound.keys() - indices(event) - names(event))
    if (
        len(kinds) > 1
        and given
        and all(events.is_event(e, named=event.kind == "symbol" and kind == "P") for e in given)
        and not _label(operator)
        and kind in "EP"
        and not any(e.text == "=" for e in given)
    ):
        test = events.indicator(cx, Node("list", "", given), bound)
        value = (
            events.indicator(cx, event, bound)
            if kind == "P"
            else operations.upright(cx.term(event, bound))
        )
        plain = moments.Average(cx)
        return operations.divided(cx, plain.mean(value * test), plain.mean(test))
    is_foreign = _is_foreign(operator, given, event)
    is_apart |= is_foreign or (not cx.averaging and (_label(operator), given) not in kinds)
    head, below, above = scripts(operator)
    scripted = [*head.kids, *filter(None, (below, above))]
    label, arguments = "", list[Term]()
    if is_apart and (_label(operator) or given):
        label, arguments = unknowns.holes(cx, bracketed(*scripted, *given), bound)
        label = f"_{{{head.text.partition('_')[2]}{label}}}"
    firsts = (each.kids[0] if each.kind == "relation" else each for each in scripted)
    drawn = {e.text for first in firsts for e in first.walk() if e.kind == "symbol"} - set("tkn")
    fixed = frozenset(
        each for node in given * (not is_foreign) for each in node.walk() if each.kind == "symbol"
    )
    average = moments.Average(cx, label, tuple(arguments), fixed, frozenset(drawn), is_foreign)
    if cx.choices.expectations == "unknown" and not cx.averaging:
        cx.spellings.setdefault("average", average)
    cx.refines = True
    try:
        with cx.attempt():
            if kind == "P":
                return average.mean(events.indicator(cx, event, bound))
            values = [cx.term(each, bound) for each in parts]
            if kind == "E":
                found = average.mean(operations.upright(values[0]))
                return operations.row(found) if values[0].op == "row" else found
            if any(each.shape for each in values):
                raise Unread("")
            return average.covariance(values[0], values[-1])
    except Unread:
        whole = bracketed(
            *parts[:-1],
            Node("relation", "\\mid", (parts[-1], bracketed(*given))) if given else parts[-1],
        )
        return unknowns.written(cx, product((operator, whole)), bound)


def pointwise(cx: Context, goal: Relation) -> Relation:
    """A relation that is linear in its expectations holds if it holds for what they average."""

    def has_mean(term: Term) -> bool:
        return any(each.op == "mean" for each in walk(term))

    outside: set[str] = set()

    def stripped(term: Term) -> Term:
        if not has_mean(term):
            outside.update(term.free)
            return term
        random = [has_mean(each) for each in term.args]
        if term.op == "mean" and not random[0]:
            return term.args[0]
        scales = (term.op in ("mul", "dot") and not all(random)) or (
            term.op == "div" and not random[1]
        )
        if term.op not in ("add", "sub", "neg", "sum") and not scales:
            raise NeedsOtherwise
        return rebuilt(term.op, tuple(map(stripped, term.args)))

    result = replace(goal, left=stripped(goal.left), right=stripped(goal.right))
    within = {name for t in walk(*goal.terms) if t.op == "mean" for name in t.free}
    if any(randomness.is_drawn(cx, name) for name in outside & within):
        raise NeedsOtherwise
    for name in outside & within & cx.origins.keys() - cx.whole:
        head = cx.origins[name].head
        fixed = (
            "*" in name
            or "_{0}" in name
            or (
                randomness.is_parameter(cx, head)
                if head
                else "{E}" in name or not _is_random(cx, name)
            )
        )
        if not (fixed or cx.spellings.get("conditional")) or (head and "random" in cx.traits(head)):
            raise NeedsOtherwise
    cx.refines = True
    return result


def _is_random(cx: Context, name: str) -> bool:
    return not moments.Average(cx).is_fixed(cx.origins[name].term)


def law(cx: Context, head: Node, ends: tuple[Term | None, Term | None]) -> Law | None:
    """The distribution that the paper gives to a symbol, or the class in which it puts it."""
    traits = cx.traits(head)
    nodes = {label: node for kind in reversed(cx.kinds(head)) for label, node in kind.parameters}
    if any(kid.kind == "symbol" and kid.kids for node in nodes.values() for kid in node.walk()):
        return None
    wanted = ("mean", "variance", "low", "high", "trials", "parameter", "proxy", "deviation")
    values = {label: cx.term(nodes[label], {}) for label in wanted if label in nodes}
    values |= {"mean": ZERO} if "centred" in traits else {}
    values |= {"variance": ONE} if "standardised" in traits else {}
    if "deviation" in values:
        # Some write "sigma^2-sub-Gaussian" and some "sigma-sub-Gaussian".
        scale = values["deviation"]
        values["proxy"] = scale if scale.op == "pow" else scale**2
        traits |= {"sub_gaussian"}
    if any(each.shape for each in values.values()):
        return None
    if nodes.get("variance", Node("")).text == "\\sigma":
        cx.doubt("$\\sigma$ may be the standard deviation", firm=True)
    for label in ("variance", "proxy", "parameter"):
        if label in values:
            scale = values[label]
            cx.need(ZERO, "<", scale.args[0] if scale.op == "pow" else scale)
    for name, labels in _PARAMETERS.items():
        if name in traits:
            if name == "normal":
                cx.use("*normal")
            if name == "sub_gaussian":
                cx.use("*gaussian")
                cx.doubt(
                    "papers define sub-Gaussian variables in several ways"
                ) if "mean" not in values else None
                values.setdefault("mean", ZERO)
            if not values.keys() >= set(labels) or (ends != (None, None) and name != "bernoulli"):
                return None
            if name in ("bernoulli", "binomial"):
                cx.need(values["parameter"], "<", ONE)
            if name == "uniform":
                cx.need(values["low"], "<", values["high"])
            if name == "exponential":
                cx.doubt("the parameter of an exponential law is read as its rate")
            cx.whole |= values.get(
                "trials", values["parameter"] if name == "chi_square" else ONE
            ).free
            return Law(name, tuple(values[label] for label in labels))
    low, high = ends
    if low and high and "mean" in values and "variance" not in values and "whole" not in traits:
        cx.need(low, "<", values["mean"])
        cx.need(values["mean"], "<", high)
        return Law("bounded", (low, high, values["mean"]))
    if ends == (None, None) and values.keys() >= {"mean", "variance"}:
        return Law("moments", (values["mean"], values["variance"]))
    return None
