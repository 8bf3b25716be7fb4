"""The facts that the clauses of a sentence give, and the doubts that they leave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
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
)
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, Unread, factors, indices
from lemmalab.reading.passages import Reference
from lemmalab.reading.prose import declarations, reaches
from lemmalab.reading.prose.clauses import Clause
from lemmalab.reading.prose.descriptions import Description, applied, described, stated
from lemmalab.reading.prose.lexicon import COPULAS, FILLERS, NEUTRAL, SIGNALS
from lemmalab.reading.prose.sentences import quoted

_CITING = FILLERS | {
    *("assumption", "assumptions", "hypotheses", "hypothesis", "conditions", "condition", "lemma"),
    *("theorem", "proposition", "corollary", "setting", "notation", "same", "be", "is", "are"),
    *("satisfied", "met", "definition", "equation", "eq.", "to", "those", "algorithm", "from"),
}


@dataclass
class Given:
    """What one clause gives. declared: the symbols that it introduces."""

    clause: Clause
    facts: list[Fact] = field(default_factory=list)
    declared: set[str] = field(default_factory=set)
    understood: bool = True


def givens(clauses: Sequence[Clause], function: str = "") -> list[Given]:
    """A description may reach back to "a and b", or on from "positive a" to "and b"."""
    found: list[Given] = []
    subjects: list[Node] = []
    waiting: list[tuple[Given, Node]] = []
    carried = Description()
    for clause in clauses:
        given, description = Given(clause), described(clause.items)
        found.append(given)
        if clause.cue not in ("", "same"):
            waiting, carried = [], Description()
        try:
            if description is None:
                raise Unread("")
            given.facts += stated(description)
            own = _heads(description)
            if description.subject and own:
                bare = not description and not description.subject.signs
                leads = bool(description) and not isinstance(clause.items[0], Formula)
                subjects = own if leads else [head for _, head in waiting] + own
                shares = bare or ("and" in clause.joint and "function" not in carried.traits)
                description = carried if carried and shares and not description else description
                carried = replace(description, subject=None) if leads else carried
                waiting = [*waiting, *((given, head) for head in own)] if not description else []
                if clause.role in ("let", "all", "for") and not bare:
                    given.declared |= _introduced(description, clause, own)
            elif description and (description.subject or not subjects):
                if description.traits - {"number", "constant", "random"} or description.attributes:
                    raise Unread("")
                continue
            if description:
                for head in subjects:
                    given.facts += applied(description, head, function)
                if description.traits or any(name != "of" for name, _ in description.attributes):
                    given.declared |= {each.text for each in subjects}
            given.declared |= _typed(given.facts, clause)
            kinds = (each for each in given.facts if isinstance(each, Kind))
            function = next(
                (each.head.text for each in kinds if "function" in each.traits), function
            )
        except Unread:
            if not clause.formulas and NEUTRAL.issuperset(clause.items) and not clause.cue:
                continue
            about = [head for _, head in waiting] if clause.formulas else subjects
            sets = [f.head for e in found for f in e.facts if "set" in getattr(f, "traits", ())]
            about = about or (sets[-1:] if clause.cue == "with" else [])
            _salvage(given, about if clause.cue in ("", "with", "such", "same") else [], sets)
            # The L of "L-smooth" is no subject of what follows.
            pairs = pairwise([*clause.items, ""])
            spoken = [one for one, after in pairs if isinstance(one, Formula) and after != "-"]
            subjects = [k.head for each in spoken for k in declarations.subjects(each)] or subjects
            waiting = []
    return found


def _heads(description: Description) -> list[Node]:
    subject = description.subject
    if subject is None:
        return []
    if (
        (head := declarations.defined(subject.sides[0]))
        and head[1]
        and (not subject.signs or subject.signs[0] in declarations.DEFINING)
    ):
        return [head[0]]
    chained = description.traits & {"whole", "real"} and subject.signs[:1] != ("\\in",)
    sides = declarations.named(subject)
    return [
        k.head for side in (sides if chained else [declarations.subjects(subject)]) for k in side
    ]


def _introduced(description: Description, clause: Clause, heads: list[Node]) -> set[str]:
    formula = clause.formulas[0]
    if formula.signs and declarations.is_declaration(formula):
        return {kind.head.text for side in declarations.named(formula) for kind in side}
    return {each.text for each in heads}


def _typed(facts: list[Fact], clause: Clause) -> set[str]:
    """In "if x > 0" or "if A is symmetric", the symbol is as good as introduced."""
    typed = {e.head.text for e in facts if isinstance(e, Kind) and (e.shape or "real" in e.traits)}
    bounded = {
        name
        for formula in clause.relations
        if declarations.is_declaration(formula)
        for name in formula.names
        if len(name) == 1 and name.islower()
    }
    return typed | bounded | {each.head.text for each in facts if isinstance(each, Definition)}


def _salvage(given: Given, about: list[Node], sets: list[Node]) -> None:
    """Keep what the formulas of a clause say by themselves, and doubt all that it names."""
    clause = given.clause
    given.facts, given.declared = [], set()
    cited = [each for each in clause.items if isinstance(each, Reference)]
    if (
        cited
        and all(each.label for each in cited)
        and _CITING.issuperset(clause.words)
        and not clause.relations
    ):
        return
    given.understood = False
    doubted, read, within = clause.names | {each.text for each in about}, [], ""
    if "denial" not in SIGNALS.within(clause.items):
        for formula in clause.relations:
            try:
                said = declarations.facts(formula)
            except Unread:
                continue
            read.append(formula)
            given.facts += [replace(e, soft=True) if isinstance(e, Condition) else e for e in said]
            after = clause.items[clause.items.index(formula) + 1 :]
            names = not after or (after[0] in COPULAS and after[1:2] in (["the"], ["its"]))
            defining = any(isinstance(each, Definition) for each in said)
            if defining and names and clause.formulas == [formula]:
                # "The sample mean m = ..." only gives a name to what its formula defines.
                given.understood = True
                return
    subjects = [k.head for each in clause.formulas for k in declarations.subjects(each)]
    if len(clause.formulas) == 1 and clause.relations and clause.relations[0].signs[0] == "\\in":
        doubted = frozenset(e.text for e in subjects + about) if subjects else doubted
        if (name := factors(clause.relations[0].sides[-1])[0]).kind == "symbol" and not read:
            read, within = clause.relations, name.text
    if reaches.is_of_set(clause.items) and not within:
        given.facts += [Kind(each, traits=frozenset({"set"})) for each in subjects[:1]]
    is_set = any(each in sets for each in about)
    reach = reaches.stated([*["set"] * is_set, *clause.items], read)
    phrase = quoted([*clause.said, *clause.items])
    given.facts.append(
        Doubt(frozenset(doubted or {EVERYTHING}), phrase, reach=reach, within=within)
    )


def quantified(found: list[Given]) -> list[Given]:
    """Mark what "for all x" does to the hypotheses beside it: they hold for every such x."""
    inner = [each for each in found if each.clause.inner]
    heads = (kind.head for each in inner for kind in each.facts if isinstance(kind, Kind))
    bound = {head.text for head in heads if not head.kids}
    restricted = any(not each.understood or each.clause.asserts for each in inner)
    for given in found if inner else ():
        if given.clause.inner:
            continue
        facts: list[Fact] = []
        for fact in given.facts:
            if isinstance(fact, Condition):
                counted = bound & (indices(fact.left) | indices(fact.right))
                fact = replace(fact, generic=True, universal=fact.names & bound - counted)
                if restricted:
                    reach = ANYTHING if fact.sign == "=" else RANGE
                    facts.append(Doubt(fact.names, quoted(inner[0].clause.items), reach=reach))
                    fact = replace(fact, soft=True)
            elif isinstance(fact, Doubt):
                fact = replace(fact, names=fact.names - bound or fact.names)
            facts.append(fact)
        given.facts = facts + list(_extents(inner, facts))
    return found


def _extents(inner: list[Given], facts: list[Fact]) -> Iterator[Kind]:
    """After "a_i > 0 for i = 1, ..., n", the list of the a_i ends at n."""
    bounds = [fact for each in inner for fact in each.facts if isinstance(fact, Condition)]
    for kind in facts:
        if isinstance(kind, Kind) and len(kind.head.kids) == 1:
            firsts = [each.left for each in bounds if each.right == kind.head.kids[0]]
            lasts = [each.right for each in bounds if each.left == kind.head.kids[0]]
            if firsts and lasts:
                yield Kind(kind.head, parameters=(("first", firsts[0]), ("last", lasts[0])))
