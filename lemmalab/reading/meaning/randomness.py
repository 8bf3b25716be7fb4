"""Which symbols an expectation holds fixed. Papers seldom say, so it is told from their use."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from lemmalab.reading.facts import Condition, Definition, Doubt, Kind, Scope
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    brackets,
    cut,
    latex,
    names,
    scripts,
    symbol,
)
from lemmalab.reading.meaning import ranks, symbols
from lemmalab.reading.meaning.algebra import linear
from lemmalab.reading.meaning.context import Context, Member
from lemmalab.statements.terms import Term

_NOISE = ("\\epsilon", "\\varepsilon", "\\delta", "\\sigma", "e")
_GIVEN = "each expectation is taken given what stands outside it, or given the past"
_Family = tuple[str, int, frozenset[str]]
"""A name, the number of its indices, and their letters."""


def is_parameter(cx: Context, head: Node) -> bool:
    """Whether it is an optimum, or has a letter that papers use for what is not random.

    If its index or the words about it leave room for doubt, that is taken on trust.
    """
    if not _looks_fixed(cx, head):
        return False
    is_counted = any(each.kind != "number" for each in head.kids) and "*" not in head.text
    if is_counted or any(
        each.reach.alone and len(each.names) == 1 for each in cx.scope.of(Doubt, head.text)
    ):
        cx.granted.setdefault(f"${latex(head)}$ is not random", [])
    return True


def _looks_fixed(cx: Context, head: Node) -> bool:
    name, letter = head.text, ranks.letter(head.text)
    if "random" in cx.traits(head) or any(each in name for each in ("hat", "tilde", "bar")):
        return False
    if any(body == {head} for side in cx.sides for body in _parts(side)[1]):
        return False  # it stands alone in an expectation
    if "*" in name or [each.text for each in head.kids] == ["0"]:
        return True
    is_noise = bool(head.kids) and (letter in _NOISE or letter in "absN")
    return letter in ranks.PARAMETERS and not is_noise and not cx.choices.ranks.get(ranks.key(head))


def is_drawn(cx: Context, index: str) -> bool:
    """Whether an index or the end of a sum is random, as i_t is."""
    origin = cx.origins.get(index)
    is_said = bool(origin and origin.head and "random" in cx.traits(origin.head))
    return is_said or (index in cx.whole and index[:2] in ("i_", "j_", "I_", "A_", "a_"))


def is_known(cx: Context, member: Member) -> bool:
    """Whether a symbol is fixed, or a function is, whatever its arguments."""
    head = member.head
    if head is None or head.kind != "symbol" or "random" in cx.traits(head):
        return head is None
    if (
        "(" in member.template
        and head.text in (*"fFh", "\\ell", "\\phi", "\\psi")
        and not head.kids
    ):
        if any(each.reach.alone or each.reach.averaged for each in cx.scope.of(Doubt, head.text)):
            cx.granted.setdefault(f"${head.text}$ is not random", [])
        return True
    family, time = _family(head.text, member.arguments[: len(head.kids)])
    if (
        "(" in member.template
        and head.kids
        and not any(map(cx.runs, member.arguments[:1]))
        and family[2] & set("ij")
    ):
        return False  # the index is drawn
    if "known" not in cx.spellings:
        cx.spellings["known"] = _known(cx)
    if time > cx.spellings["known"].get(family, -1000):
        return "(" not in member.template and is_parameter(cx, head)
    is_plain = not any(e.kids for side in cx.sides for e in operators(side))
    if family in cx.spellings["past"] or (is_plain and family[2] and "(" not in member.template):
        cx.granted.setdefault(_GIVEN, [])
    return True


def _family(name: str, place: tuple[Term, ...]) -> tuple[_Family, int]:
    forms = [linear(each) or ({"?": 1}, 0) for each in place]
    letters = frozenset(own.rstrip("'") for form in forms for own in form[0])
    return (name, len(place), letters), sum(form[1] for form in forms)


def _times(heads: frozenset[Node]) -> Iterator[tuple[Node, _Family, int]]:
    for head in heads:
        try:
            yield head, *_family(head.text, tuple(symbols.index(kid, {}) for kid in head.kids))
        except Unread:
            continue


def _known(cx: Context) -> dict[_Family, int]:
    """The latest member of each family that stands outside every expectation.

    If the relation is linear in them, they may be taken given the past, of which a hypothesis such
    as E[g_t] = grad f(x_t) tells.
    """
    found = dict(_outside(cx, cx.sides))
    own = _underlying(cx.scope, cx.sides)
    is_linear = all(map(_is_linear, cx.sides)) or any(
        "mid" in e.text or e.kids for s in cx.sides for e in operators(s)[:1]
    )
    conditions = {each for name in own for each in cx.scope.of(Condition, name)}
    past: dict[_Family, int] = {}
    for each in conditions if is_linear and cx.choices.supported else ():
        if each.sign == "=" and operators(each.left) and not operators(each.right):
            past |= _outside(cx, (each.left, each.right))
    inner = frozenset[Node]().union(*(body for side in cx.sides for body in _parts(side)[1]))
    noise = [
        t
        for h, family, t in _times(inner)
        if family[2] and family not in past and not _looks_fixed(cx, h)
    ]
    cx.spellings["past"] = past.keys() - found.keys()
    if past and min(noise, default=0) >= max(past.values()):
        found |= {family: max(time, found.get(family, time)) for family, time in past.items()}
    return found


def _outside(cx: Context, sides: tuple[Node, ...]) -> dict[_Family, int]:
    outside = frozenset[Node]().union(*(_parts(side)[0] for side in sides))
    for body in (each for side in sides for each in _parts(side)[1]):
        varying = {each for each in body if not _looks_fixed(cx, each)}
        if varying <= outside:  # as in X - E[X], where something must be random
            outside -= varying
    found: dict[_Family, int] = {}
    for _, family, time in _times(outside):
        found[family] = max(time, found.get(family, time))
    return found


def _is_operator(node: Node, after: Node | None) -> bool:
    head = scripts(node)[0]
    is_plain = head.kind == "symbol" and len(head.text) == 1
    return (
        after is not None
        and bool(ranks.averaging(head))
        and (not is_plain or bool(brackets(after)))
    )


def _bodies(node: Node) -> Iterator[tuple[Node | None, tuple[Node, ...]]]:
    """The parts of a node, each with the expectation that stands over it."""
    kids = list(node.kids)
    while kids:
        kid = kids.pop(0)
        if node.kind == "product" and _is_operator(kid, kids[0] if kids else None):
            count = 1 if brackets(kids[0]) else len(kids)
            yield kid, tuple(kids[:count])
            del kids[:count]
        else:
            yield None, (kid,)


@lru_cache(maxsize=5000)
def _parts(node: Node) -> tuple[frozenset[Node], tuple[frozenset[Node], ...]]:
    """Its symbols outside every expectation, and those inside each."""
    if node.kind == "symbol":
        return frozenset([node]), ()
    outside, inside = frozenset[Node](), tuple[frozenset[Node], ...]()
    for operator, kids in _bodies(node):
        found = [_parts(kid) for kid in kids if scripts(kid)[0].kind != "big"]
        own = frozenset[Node]().union(*(each[0] for each in found))
        inside += tuple(body for each in found for body in each[1]) + (own,) * bool(operator)
        outside |= frozenset() if operator else own
    return outside, inside


@lru_cache(maxsize=5000)
def operators(node: Node) -> tuple[Node, ...]:
    """Its expectations. One with a condition comes as the relation of its sign to that."""
    found: list[Node] = []
    for operator, kids in _bodies(node) if node.kind != "symbol" else ():
        if operator:
            given = condition(brackets(kids[0]) or Node(""))[1]
            found.append(Node("relation", "\\mid", (operator, *given)) if given else operator)
        found += [each for kid in kids for each in operators(kid)]
    return tuple(found)


def has_law(scope: Scope, left: Node, right: Node) -> bool:
    """Whether a relation depends on a symbol that is said to be random."""
    kinds = (each for name in _underlying(scope, (left, right)) for each in scope.of(Kind, name))
    return any("random" in each.traits for each in kinds)


def has_moments(scope: Scope, left: Node, right: Node, premises: Sequence[Condition]) -> bool:
    """Whether anything is said of the means or the independence of what a relation depends on."""
    facts = [each for name in _underlying(scope, (left, right)) for each in scope.about(name)]
    said = {
        label for e in facts if isinstance(e, Kind) for label in (*e.traits, *dict(e.parameters))
    }
    conditions = (each for each in (*facts, *premises) if isinstance(each, Condition))
    return not said.isdisjoint(("mean", "variance", "centred", "independent", "rademacher")) or any(
        bool(operators(each.left)) != bool(operators(each.right)) for each in conditions
    )


def _underlying(scope: Scope, sides: tuple[Node, ...]) -> frozenset[str]:
    own = frozenset[str]().union(*map(names, sides))
    for _ in range(3):
        own = own.union(*(names(d.body) for name in own for d in scope.of(Definition, name)[:1]))
    return frozenset(name for name in own if not ranks.averaging(symbol(name)))


def condition(fence: Node) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """What brackets hold before a bar, and after it."""
    for place, kid in enumerate(fence.kids if fence.kind == "fence" else ()):
        if kid.kind == "relation" and "\\mid" in (signs := kid.text.split()):
            first, second = cut(kid, signs.index("\\mid"))
            return (*fence.kids[:place], first), (second, *fence.kids[place + 1 :])
    return (fence.kids if fence.kind == "fence" else (fence,)), ()


def _is_linear(node: Node) -> bool:
    if not operators(node):
        return True
    if node.kind == "product":
        parts = [(sign, kids[0]) for sign, kids in _bodies(node) if sign or operators(kids[0])]
        heads = [scripts(kids[0])[0] for sign, kids in _bodies(node) if not sign]
        if parts[1:] or any(e.kind in ("function", "big") and e.text != "sum" for e in heads):
            return False
        [(sign, first)] = parts
        if not sign:
            return _is_linear(first) and "/" not in [each.text for each in heads]
        is_squared = first.kind == "power" and scripts(first)[0].text == "[ ]"
        return ranks.averaging(scripts(sign)[0]) in "EP" and not is_squared and sign.kind != "power"
    if node.kind == "fraction":
        return _is_linear(node.kids[0]) and not operators(node.kids[1])
    return (node.kind in ("sum", "minus") or brackets(node) is node) and all(
        map(_is_linear, node.kids)
    )
