"""What the text between results says: notation, standing assumptions, update rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from lemmalab.reading.facts import (
    ANYTHING,
    EVERYTHING,
    NOTHING,
    RANGE,
    Condition,
    Definition,
    Doubt,
    Fact,
    Kind,
    Level,
)
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import names
from lemmalab.reading.meaning import ranks
from lemmalab.reading.prose import reaches, salvage
from lemmalab.reading.prose.clauses import GIVING, Clause, clauses
from lemmalab.reading.prose.conventions import conventions, is_convention
from lemmalab.reading.prose.declarations import defined, is_declaration, subjects
from lemmalab.reading.prose.givens import Given, givens, quantified
from lemmalab.reading.prose.lexicon import COPULAS, SIGNALS, STANDING, Phrases
from lemmalab.reading.prose.sentences import Sentence, quoted

_SHAPELY = {"function", "real", "whole", "ranged", "map", "constrained", "vector", "matrix"}
_CONDITIONAL = ("if", "for", "all", "some", "exists", "since")
_FUNCTIONS = {*ranks.FUNCTION_LETTERS, *"LRDJV"}
_ASSUMING = Phrases(
    {
        "assume, assumed, suppose, throughout, we fix, we normalise, we normalize, we work,"
        "we treat, we restrict, convention, unless stated, unless otherwise, are taken,"
        "in this paper are, only consider, consider only, are normalised, are normalized,"
        "lie between, lie in, take values": True
    }
)
_WORKING = {"works", "exists", "converges", "gives", "yields", "terminates", "outperforms", "helps"}
_LAYING_DOWN = {"assume", "assumed", "assuming", "suppose", "restrict", "require", "case", "only"}
_LAYING_DOWN |= {"where", "when", "under", "with", "convention", "for", "on"}
_TERMS = {"say", "said", "called", "call"}


def background(sentence: Sentence, kind: str = "text") -> Iterator[Fact]:
    """kind: "text", "assumption" or "algorithm".

    Text also discusses, hopes and gives examples. So little of it is taken as fact, and whatever
    is not taken leaves a doubt on its symbols.
    """
    where = sentence.where
    yield from (replace(each, where=where) for each in conventions(sentence))
    words = set(sentence.everything)
    if words & {"index", "indices", "subscripts"} and words & {"modulo", "mod", "cyclically"}:
        yield Doubt(frozenset({EVERYTHING}), quoted(sentence.items), standing=True, where=where)
    if is_convention(sentence):
        return
    if not {each for each in sentence.names if "mathbb" not in each} - {"\\ell"} and not any(
        f.signs for f in sentence.formulas
    ):
        yield from _in_words(sentence, kind)
        return
    items = tuple(sentence.items)
    standing = kind == "assumption" or _is_standing(items)
    signals = SIGNALS.within(sentence.everything)
    unsure = bool(
        signals.keys() & {"denial", "contradiction", "passing", "loosely", "induction"}
        or _TERMS.intersection(items)
    )
    plain = replace(sentence, items=_without_standing(items)) if standing else sentence
    for part in clauses(plain, "suppose" if kind == "assumption" else "claim"):
        claims = any(each.role == "claim" and each.asserts for each in part) and not standing
        for clause in part:
            clause.inner |= clause.role in ("all", "for") and (kind == "assumption" or claims)
            clause.inner &= COPULAS.isdisjoint(clause.words) or not clause.formulas
        spoken = {k.head.text for e in part for f in e.formulas for k in subjects(f) if not e.inner}
        dummies = set().union(*map(_dummies, part)) - spoken if standing else ()
        found = quantified(givens(part), dummies)
        for given in found:
            if given.clause.inner:
                continue
            if (
                given.clause.role == "claim"
                and given.clause.asserts
                and not standing
                and not any(isinstance(each, Definition) for each in given.facts)
            ):
                said = Doubt(given.clause.names - _bound(part), quoted(given.clause.items))
                yield from _remarked(replace(said, where=where), given.clause, unsure)
                continue
            for fact in given.facts:
                if taken := _taken(fact, given, kind, standing, unsure or claims):
                    lasts = standing and (isinstance(taken, Doubt) or not unsure)
                    taken = replace(
                        taken, standing=lasts, sectional="section" in items, where=where
                    )
                    # An assumption holds for certain only where it is cited.
                    is_class = isinstance(taken, Kind) and "function" in taken.traits
                    taken = (
                        replace(taken, soft=True) if is_class and kind == "assumption" else taken
                    )
                else:
                    reach = NOTHING if given.clause.role in _CONDITIONAL else RANGE
                    taken = Doubt(fact.names, quoted(sentence.items), where=where, reach=reach)
                if isinstance(taken, Doubt) and not taken.within:
                    taken = replace(taken, names=taken.names - _dummies(given.clause))
                if isinstance(taken, Doubt) and kind == "algorithm":
                    yield taken.at_most(reaches.of_instruction(given.clause.items))
                elif isinstance(taken, Doubt) and kind == "text" and not standing:
                    yield from _remarked(
                        taken,
                        given.clause,
                        unsure or (claims and given.clause.role in _CONDITIONAL),
                    )
                else:
                    yield taken


def _is_standing(items: tuple) -> bool:
    """ "We always take h small" lays something down, and "this always works" does not."""
    if not STANDING.within(items):
        return False
    narrates = salvage.narrates(_without_standing(items))
    describes = reaches.in_passing(items) != NOTHING or not reaches.STRUCTURES.isdisjoint(items)
    if "always" in items and not STANDING.within([each for each in items if each != "always"]):
        before, _, verb, after = (*("", *items)[items.index("always") :], "", "")[:4]
        is_idle = (before in ("can", "could") and narrates) or (
            verb in _WORKING and after != "with"
        )
        return before != "not" and (describes or not is_idle)
    return describes or not narrates or bool(_LAYING_DOWN.intersection(items))


def _in_words(sentence: Sentence, kind: str) -> Iterator[Doubt]:
    """A sentence with no symbol may still assume something, as "the data are centred" does."""
    items = sentence.items
    doubt = Doubt(frozenset({EVERYTHING}), quoted(items), standing=True, where=sentence.where)
    if kind == "assumption":
        yield from [replace(doubt, reach=reaches.stated(items))] * (len(items) > 3)
    elif _ASSUMING.within(items) and "not" not in items:
        yield replace(doubt, reach=reaches.of_convention(items))
    elif any(
        word in COPULAS and reaches.of_convention(items[k : k + 3]) == ANYTHING
        for k, word in enumerate(items)
    ):
        yield replace(doubt, reach=RANGE, standing=False, soft=True)


def _remarked(doubt: Doubt, clause: Clause, unsure: bool) -> Iterator[Doubt]:
    """Part the symbols that a clause may introduce from those that merely occur in it.

    unsure: its sentence denies something, gives an example or defines a term.
    """
    if (clause.role in _CONDITIONAL and (unsure or clause.relations)) or (
        unsure and clause.role == "claim"
    ):
        doubt = replace(doubt, reach=NOTHING, within="")
    elif unsure:
        doubt = doubt.at_most(RANGE)
    else:
        says = clause.said == ("where",) and (
            COPULAS.intersection(clause.words) or clause.relations
        )
        if not (says or clause.role in ("let", "suppose", "such")):
            doubt = doubt.at_most(reaches.in_passing(clause.items))
        doubt = replace(doubt, soft=reaches.STRUCTURES.isdisjoint(clause.words))
    is_graded = len(clause.formulas) == 1 and "-" in clause.items
    if clause.role in ("let", "suppose", "with", "such") and (clause.relations or not is_graded):
        yield doubt
        return
    # The L of "L-smooth" is not introduced by it.
    lone = [one for one, after in pairwise([*clause.items, ""]) if after != "-"]
    bare = [each for each in lone if isinstance(each, Formula) and not each.signs]
    named = {kind.head.text for each in bare for kind in subjects(each)}
    named |= {name for each in clause.relations if is_declaration(each) for name in each.names}
    named |= {head[0].text for each in clause.relations if (head := defined(each.sides[0]))}
    named |= doubt.names - clause.names
    yield replace(doubt, names=doubt.names & named)
    others = doubt.names - named - clause.mentioned
    yield replace(doubt, names=others, remark=clause.names, reach=NOTHING, within="")


def _dummies(clause: Clause) -> set[str]:
    """Outside a statement, the x of f(x) stands for any point, unless it is spoken of itself."""
    products = (n for f in clause.formulas for side in f.sides for n in side.walk())
    pairs = (pair for each in products if each.kind == "product" for pair in pairwise(each.kids))
    arguments = {
        each.text
        for head, after in pairs
        if head.kind == "symbol" and after.text == "( )" and ranks.letter(head.text) in _FUNCTIONS
        for each in after.kids
        if each.kind == "symbol" and not each.kids and ranks.letter(each.text) in "xyzwuv\\theta"
        if not {"*", "star", "hat", "bar", "tilde"} & set(re.findall(r"\*|[a-z]+", each.text))
    }
    return arguments - {kind.head.text for each in clause.formulas for kind in subjects(each)}


def _bound(part: list[Clause]) -> frozenset[str]:
    return frozenset[str]().union(*(each.names for each in part if each.inner and not each.asserts))


def _without_standing(items: tuple) -> tuple:
    kept, place = [], 0
    while place < len(items):
        length, _ = STANDING.at(items, place) or (0, None)
        if not length or items[place] in ("assume", "suppose"):
            kept.append(items[place])
        place += length or 1
    return tuple(kept)


def _taken(fact: Fact, given: Given, kind: str, standing: bool, passing: bool) -> Fact | None:
    clause = given.clause
    conditional = clause.role in _CONDITIONAL and kind != "assumption"
    if isinstance(fact, Doubt):
        return replace(fact, names=fact.names - {EVERYTHING}, level=Level.TEXT)
    if isinstance(fact, Kind):
        if fact.soft:
            return fact
        if "absolute" in fact.traits or ("constant" in fact.traits and fact.head.text in "cCK"):
            return replace(fact, traits=fact.traits | {"unnamed", "dependent"})
        is_loose = (conditional and not standing) or (
            passing and clause.role not in ("let", "suppose", "with")
        )
        return None if is_loose and fact.traits - _SHAPELY else fact
    if isinstance(fact, Definition):
        formula = clause.relations[0] if clause.relations else None
        marked = (
            not formula or formula.display or formula.signs[0] in (":=", "\\gets") or fact.head.kids
        )
        if conditional and formula and formula.display and names(fact.body):
            return replace(fact, soft=clause.role != "since" or not fact.head.kids)
        if conditional or not (
            marked or clause.role in GIVING or given.understood or kind != "text"
        ):
            return None
        if not names(fact.body) and not fact.head.kids and fact.arguments is None and not standing:
            return replace(fact, soft=True) if clause.role == "let" else None
        return fact
    if isinstance(fact, Condition):
        said = all(map(is_declaration, clause.relations)) or clause.role in GIVING or standing
        if not said or (conditional and not standing and kind == "text"):
            return None
        firm = given.understood and not passing and kind == "text"
        return replace(
            fact,
            soft=not (firm and (standing or clause.role in ("let", "suppose", "with", "such"))),
        )
    return None if conditional else fact
