"""What can be kept of a clause that is not understood in full, and whom the rest may concern."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from lemmalab.reading.facts import (
    ANYTHING,
    EVERYTHING,
    RANGE,
    Condition,
    Definition,
    Doubt,
    Fact,
    Kind,
    Reach,
)
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, Unread, factors, indices, names
from lemmalab.reading.passages import Reference
from lemmalab.reading.prose import declarations, reaches
from lemmalab.reading.prose.clauses import Clause
from lemmalab.reading.prose.descriptions import applied, described, is_known
from lemmalab.reading.prose.lexicon import COPULAS, FILLERS, SIGNALS
from lemmalab.reading.prose.sentences import Item, quoted

_CHANGING = {"non", "not", "nonconvex", "possibly", "necessarily", "variance", "noise"}
_CITING = FILLERS | {
    *("assumption", "assumptions", "hypotheses", "hypothesis", "conditions", "condition", "lemma"),
    *("theorem", "proposition", "corollary", "setting", "notation", "same", "be", "is", "are"),
    *("satisfied", "met", "definition", "equation", "eq.", "to", "those", "algorithm", "from"),
}
_PREPOSITIONS = {"of", "on", "onto", "over", "in", "at", "to", "w.r.t.", "w.r.t", "wrt", "against"}
_ARTICLES = ("a", "an", "the", "any", "some")
_AUXILIARIES = frozenset(
    """can could may will shall must should now first next then finally also again thus just simply
    further have to try want wish need aim like would proceed begin start by that ,""".split()  # noqa: SIM905
)
_NARRATING = frozenset(
    """rewrite compute computed calculate bound estimate expand show prove see find derive analyse
    analyze study plug combine sum compare control evaluate discuss rearrange simplify integrate
    differentiate provide present obtain write state give verify check establish conclude finish
    """.split()  # noqa: SIM905
)
_TYING = {*reaches.STRUCTURES, *reaches.TUNING, "same", "common", "shared"} - {
    "linear",
    "quadratic",
}
_QUANTITIES = {"parameter", "constant", "number", "rate", "size", "modulus", "factor", "exponent"}


def essential(items: list[Item]) -> list[Item]:
    """The clause without the words that only name its subject, or say that it is regular."""
    is_qualified = any(
        getattr(one, "signs", ()) and other in ("in", "on") for one, other in pairwise(items)
    )
    if is_qualified or _CHANGING.intersection(items) or reaches.is_of_set(items):
        return items
    kept, place = [], 0
    while place < len(items):
        length = 0 if is_known(items, place) else reaches.is_incidental(items, place)
        kept += [] if length else [items[place]]
        place += length or 1
    has = {"has", "have"}.intersection(items) and "gradient" not in kept
    return items if has or not any(isinstance(e, Formula) or described([e]) for e in kept) else kept


def salvaged(clause: Clause, about: Sequence[Node], *, of_set: bool) -> list[Fact]:
    """What its formulas say by themselves, and doubts. `about`: whom it goes on describing."""
    cited = [each.label for each in clause.items if isinstance(each, Reference)]
    if cited and all(cited) and _CITING.issuperset(clause.words) and not clause.relations:
        return []
    facts: list[Fact] = []
    read, members = list[Formula](), list[Formula]()
    for formula in clause.relations if "denial" not in SIGNALS.within(clause.items) else ():
        try:
            said = declarations.facts(formula)
        except Unread:
            is_named = factors(formula.sides[-1])[0].kind == "symbol" and declarations.heads(
                formula.sides[0]
            )
            members += [formula] if formula.signs == ("\\in",) and is_named else []
            continue
        after = clause.items[clause.items.index(formula) + 1 :]
        is_qualified = after[:1] in (["in"], ["on"], ["up"]) and isinstance([*after, ""][1], str)
        if is_qualified and formula.signs[0] not in ("\\in", ":"):
            continue  # "X = Y in distribution" does not say that X = Y
        read.append(formula)
        # Whatever follows "let p > 0 be", p is positive.
        is_sure = clause.role == "let" and clause.items[:2] == [formula, "be"]
        facts += [replace(e, soft=not is_sure) if isinstance(e, Condition) else e for e in said]
        after = [each for each in after if each not in _NAMING]
        is_name = not after or after[0] in ("the", "its")
        if (
            is_name
            and clause.formulas == [formula]
            and any(isinstance(e, Definition) for e in said)
        ):
            return facts  # "the sample mean m = ..." only gives a name to what its formula defines
        if (
            clause.items[-1] is formula
            and clause.relations == [formula]
            and _NAMES.intersection(clause.items[-2:-1])
        ):
            return said  # and so does "the growth condition A"
    own = [kind.head for each in clause.formulas for kind in declarations.subjects(each)]
    if reaches.is_of_set(clause.items) and not members:
        facts += [Kind(each, traits=frozenset({"set"})) for each in own[:1]]
    elif "denial" not in SIGNALS.within(clause.items):
        facts += _adjectives(clause.items)
    doubt = doubt_of(clause, about, read + members, of_set=of_set)
    for each in members:
        inside = frozenset(kind.head.text for kind in declarations.subjects(each))
        facts.append(replace(doubt, names=inside, within=factors(each.sides[-1])[0].text))
        doubt = replace(doubt, names=doubt.names - each.names)
    if spread := _covariance(clause):
        facts.append(Kind(spread, traits=_SEMIDEFINITE))
        doubt = replace(doubt, names=doubt.names - {spread.text})
    if clause.role in ("for", "all") and doubt.names <= set("ijktnNTK"):
        doubt = doubt.at_most(RANGE)
    if {"not", "symmetric"} <= set(clause.words):  # "positive definite" is read as symmetric
        doubt = replace(doubt, misleads=True)
    return [*facts, doubt] if doubt.names else facts


_NAMES = {"inequality", "condition", "property", "bound", "equation", "recursion", "relation"}
_NAMING = {*COPULAS, "as", "for", "to"}

_SEMIDEFINITE = frozenset({"matrix", "square", "symmetric", "semidefinite"})


def _covariance(clause: Clause) -> Node | None:
    """All that "let X ~ N(0, Sigma)" says of Sigma alone is that it is positive semidefinite."""
    match clause.items:
        case [Formula(signs=("\\sim",), sides=(_, law))]:
            match factors(law):
                case [Node(text="N" | "\\mathcal{N}"), Node("fence", "( )", (centre, spread))]:
                    is_matrix = spread.kind == "symbol" and spread.text == "\\Sigma"
                    return spread if is_matrix and spread.text not in names(centre) else None
    return None


def _adjectives(items: list[Item]) -> Iterator[Fact]:
    """In "the adversary reveals a convex function f", the last words describe f."""
    for end, item in enumerate(items):
        start = max((k for k in range(end) if items[k] in _ARTICLES), default=end)
        if not isinstance(item, Formula) or "-" in items[end + 1 : end + 2] or end - start < 2:
            continue
        description = described(essential(items[start : end + 1]))
        own = declarations.subjects(item) if description and description.subject is item else []
        for kind in own if description and not _PREPOSITIONS.intersection(items[start:end]) else ():
            try:
                yield from (replace(each, soft=True) for each in applied(description, kind.head))  # type: ignore[arg-type]
            except Unread:
                continue


def spoken(items: Sequence[Item]) -> Iterator[Formula]:
    """Its formulas, but for the object of a preposition and the L of "L-smooth"."""
    for before, item, after in zip(["", *items], items, [*items[1:], ""], strict=False):
        if isinstance(item, Formula) and (
            item.signs or (before not in _PREPOSITIONS and after != "-")
        ):
            yield item


def doubt_of(
    clause: Clause, about: Sequence[Node], read: Sequence[Formula], *, of_set: bool = False
) -> Doubt:
    """It is about its subjects. "Where g is the slope of f at x" says nothing of f or x alone."""
    items, doubted = clause.items, {each.text for each in about}
    for item in spoken(items):
        head, *rest = factors(item.sides[0])
        is_applied = head.kind == "symbol" and [each.text for each in rest] == ["( )"]
        # "f(x) is the loss" is about f, and "f(x) is zero" is about x too.
        is_noun = any(one in COPULAS and other in _ARTICLES for one, other in pairwise(items))
        if item.signs[:1] == (":",) or (is_applied and is_noun and not item.signs):
            doubted |= {head.text} if is_applied else names(item.sides[0])
        elif item in read and declarations.defined(item.sides[0]) and item.signs[0] != "\\sim":
            doubted.add(head.text)
        else:
            doubted |= item.names
    heads = [n for f in clause.formulas for s in f.sides for n in s.walk() if n.kind == "symbol"]
    plain = {each.text for each in heads if not indices(each)}
    reach = reaches.stated([*["set"] * of_set, *items], read)
    if reaches.STRUCTURES.isdisjoint(clause.words) or _is_named(clause, read):
        reach = Reach(*map(min, reach, _limit(clause, read, is_bare=not (doubted or clause.names))))
    return Doubt(
        frozenset(doubted or clause.names or {EVERYTHING}),
        quoted([*clause.said, *items]),
        reach=reach,
        others=frozenset[str]().union(
            *(each.names for each in clause.formulas if each not in read)
        ),
        iterates=frozenset(each.text for each in heads) - plain,
    )


def _limit(clause: Clause, read: Sequence[Formula], *, is_bare: bool) -> Reach:
    """How far its grammar lets words reach, whatever they mean."""
    items = clause.items
    is_described = not COPULAS.isdisjoint(clause.words) or clause.role in ("suppose", "such")
    is_described |= reaches.in_passing(items) == RANGE and not clause.relations
    is_read = all(each in read for each in clause.relations)
    if is_read and not is_described and narrates([*clause.said, *items]):
        return RANGE
    if _is_named(clause, read):
        return reaches.NOUN
    if is_bare:  # words that are said of no symbol are a hypothesis only if they are supposed
        return (
            ANYTHING
            if clause.role in ("suppose", "if", "for", "all") or COPULAS.intersection(items)
            else RANGE
        )
    if any(each not in read for each in clause.relations):
        return ANYTHING
    if items[-1:] == clause.relations and clause.asserts:
        return RANGE  # they lead up to a formula, which says it all
    # "Let h be the bandwidth" names h, while "a bandwidth" or "admissible" may restrict it.
    verb = next((k for k, each in enumerate(items) if each in COPULAS), -1)
    rest = [each for each in items[verb + 1 :] if not isinstance(each, Formula) and each != "that"]
    is_definite = rest[:1] in (["the"], ["its"], ["their"], ["our"]) and "same" not in rest
    return reaches.NOUN if is_definite else ANYTHING


def narrates(items: Sequence[Item]) -> bool:
    """ "We first bound x" tells what the authors do, and "we whiten x" may change x."""
    match [each for each in items if each not in _AUXILIARIES]:
        case ["we", verb, *_] | ["let", "us" | "s", verb, *_]:
            return verb in _NARRATING
    return False


def _is_named(clause: Clause, read: Sequence[Formula]) -> bool:
    """Whether it is like "with curvature parameter b" or "let the number of rounds be T"."""
    words, formulas = clause.words, clause.formulas
    if not words or len(formulas) != 1 or (last := formulas[0]) is not clause.items[-1]:
        return False
    if last.signs[:1] == ("=",) or (
        last not in read if last.signs else not declarations.subjects(last)
    ):
        return False
    if _TYING.intersection(words):
        return False
    is_inverted = words[:1] == ["the"] and words[-1] in COPULAS
    return not _QUANTITIES.isdisjoint(words if is_inverted else words[-1:])
