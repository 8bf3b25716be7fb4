"""What one sentence of a statement or a proof adds to the scope, and what it claims there."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lemmalab.reading import caveats
from lemmalab.reading.facts import (
    ANYTHING,
    EVERYTHING,
    FROM_ZERO,
    RANGE,
    Condition,
    Definition,
    Doubt,
    Fact,
    Force,
    Kind,
    Level,
    Reach,
    Scope,
)
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, names, symbol
from lemmalab.reading.meaning.context import Obstacle
from lemmalab.reading.prose import reaches
from lemmalab.reading.prose.clauses import GIVING, Clause
from lemmalab.reading.prose.declarations import is_declaration, subjects
from lemmalab.reading.prose.givens import Given, givens, quantified
from lemmalab.reading.prose.lexicon import COPULAS, NEUTRAL, SIGNALS
from lemmalab.reading.prose.sentences import Sentence, quoted

_SUPPOSING = ("suppose", "if")
_OPPOSITE = {"\\le": "<", "<": "\\le"}
_DISMISSING = {"clear", "trivial", "trivially", "obvious", "done", "nothing", "immediate"}
_SETTLING = {"follows", "follow", "holds", "hold", "true", "verified", "checked", "substitution"}
_PROPOSITIONS = {"holds", "true", "hold", "statement", "result", "hypothesis", "inequality"}
_PROPOSITIONS |= {"bound", "lemma", "theorem", "identity", "formula", "this", "it", "conclusion"}
_WORKING = {"plug", "insert", "combine", "rearrange", "expand", "simplify", "rewrite", "sum", "add"}


@dataclass
class Told:
    """One part of a sentence.

    scope: for its claims. facts: what it gives. obstacle: why its formulas may be no claims.
    chance: the probability with which they are claimed. established: later lines may use them.
    signals: the kinds of words in it that may make a formula no claim.
    """

    scope: Scope
    facts: list[Fact] = field(default_factory=list)
    claims: list[tuple[Clause, Formula]] = field(default_factory=list)
    obstacle: Obstacle | None = None
    chance: Node | None = None
    established: bool = True
    signals: dict[str, str] = field(default_factory=dict)


def softened(fact: Fact) -> Fact:
    return replace(fact, soft=True) if isinstance(fact, Condition) and not fact.soft else fact


def lapsed(fact: Fact) -> Fact:
    """A fact of the text, once its section has ended."""
    if fact.old or (fact.standing and not fact.sectional):
        return fact
    if isinstance(fact, Doubt) and fact.soft:
        return replace(fact, reach=Reach(*(Force(max(e - 1, 0)) for e in fact.reach)), old=True)
    is_class = isinstance(fact, Kind) and fact.sectional and "function" in fact.traits
    return replace(fact, old=True, soft=softened(fact).soft or is_class)


def doubted(fact: Fact) -> Doubt:
    """For what may not be taken on trust, and may not be forgotten either."""
    reach = ANYTHING if getattr(fact, "sign", "=") == "=" else RANGE
    return Doubt(fact.names, "the condition", reach=reach, level=fact.level, where=fact.where)


def tell(
    sentence: Sentence,
    part: list[Clause],
    scope: Scope,
    level: Level,
    *,
    settled: frozenset[str] = frozenset(),
    again: bool = True,
) -> Told:
    """settled: in a proof, the symbols that its statement has.

    again: a symbol that it introduces sheds what this statement or proof said of it before.
    """
    found = quantified(givens([each for each in part if each.role in GIVING], _function(scope)))
    said = caveats.signals(part, found)
    facts = [fact for given in found for fact in _given(given, part, scope, level)]
    if "generally" in said:
        scope = scope.changing([*scope.facts], lambda f: None if f.soft and f.level == level else f)
    elif {"or", "unless", "either", "except"}.intersection(sentence.items):
        about = frozenset[str]().union(*(each.clause.names for each in found))
        facts = [each for each in facts if isinstance(each, Kind | Doubt)]
        rest = [item for each in found for item in each.clause.items if item != "or"]
        reach = reaches.widest([RANGE, reaches.stated(rest)])
        facts.append(Doubt(about, quoted(sentence.items), reach=reach))
    facts = list(_as_meant(facts, part, level))
    facts += _remarks(part, level, settled)
    if "otherwise" in said and (opposite := _opposite(scope)):
        facts.append(opposite)
        del said["otherwise"]
    facts = [replace(each, level=level, where=sentence.where) for each in facts]
    scope = _superseding(_introducing(scope, found, level, settled, again), facts).adding(facts)
    claims = [(c, each) for c in part if c.role in ("claim", "since") for each in c.relations]
    told = Told(scope, facts, claims, caveats.obstacle(said, part))
    told.signals = said
    told.established = said.keys().isdisjoint(caveats.UNESTABLISHED)
    for clause in part:
        if clause.role == "chance" and clause.cue:
            told.chance = clause.formulas[0].sides[-1] if clause.formulas else None
            if not told.chance or len(clause.items) > 1:
                words = quoted([*clause.said, *clause.items])
                told.obstacle = Obstacle(f"{words} was not understood", firm=True)
                told.claims += [(clause, each) for each in clause.relations if each.display]
    if level == Level.PROOF:
        told.facts += caveats.lasting(sentence, part, said)
    return told


def _as_meant(facts: list[Fact], part: list[Clause], level: Level) -> Iterator[Fact]:
    """A condition is not granted if it holds only by chance, or if its case is dismissed."""
    words = {word for each in part for word in each.words}
    claims = [each for each in part if each.role == "claim"]
    is_whole = not any(each.relations for each in claims)
    is_dismissed = claims and is_whole and level == Level.PROOF and words & _DISMISSING
    by_chance = any(e.role == "chance" or e.words[-1:] == ["probability"] for e in part)
    by_chance = by_chance and is_whole and "one" not in words
    cases = {name for each in part if each.role in ("if", "for") for name in each.names}
    conditions = [each for each in facts if isinstance(each, Condition)]
    # After "the claim is clear from Lemma 1 for t = 0", the proof does not go on at t = 0.
    is_over = claims and is_whole and level == Level.PROOF and words & _SETTLING
    for fact in facts:
        if is_over and isinstance(fact, Definition) and fact.names <= cases and not is_dismissed:
            yield doubted(fact).at_most(RANGE if fact.names <= set("ijktnNTK") else ANYTHING)
        elif is_dismissed and isinstance(fact, Condition | Definition) and fact.names <= cases:
            yield from (
                [_turned(conditions[0])]
                if conditions == [fact] and conditions[0].sign in _OPPOSITE
                else []
            )
        elif by_chance and isinstance(fact, Condition) and fact.left.kind != "number":
            yield doubted(fact)
        else:
            yield fact


def _turned(case: Condition) -> Condition:
    return Condition(case.right, _OPPOSITE[case.sign], case.left, generic=False)


def _function(scope: Scope) -> str:
    """The function of which "a minimiser" is one."""
    kinds = (each for facts in reversed([*scope.facts.values()]) for each in facts)
    own = (each for each in kinds if each.level and "function" in getattr(each, "traits", ()))
    return next((name for each in own for name in each.names), "")


def _introducing(
    scope: Scope, found: list[Given], level: Level, settled: frozenset[str], again: bool
) -> Scope:
    """A symbol that is declared sheds what the text said of it in passing."""

    def shed(fact: Fact) -> Fact | None:
        if fact.level > Level.TEXT and not (again and fact.level == level):
            return fact
        if isinstance(fact, Kind | Definition) and fact.head.kids and not fact.level:
            return fact
        if isinstance(fact, Definition):
            is_plain = not (fact.level or fact.unsure) and fact.arguments is None
            return replace(fact, soft=True) if is_plain else None
        if isinstance(fact, Condition):
            lone = "symbol" in (fact.left.kind, fact.right.kind)
            return softened(fact) if fact.level or fact.standing or lone else None
        return fact if fact.standing or fact.level else None

    def is_iterate(name: str) -> bool:
        return any(f.head.kids and not (f.level or f.unsure) for f in scope.of(Definition, name))

    outer = [each for each in found if not each.clause.inner]
    declared = {name for given in outer for name in given.declared} - settled
    named = {
        fact.head.text
        for given in outer
        for fact in given.facts
        if isinstance(fact, Kind) and given.clause.role in ("let", "all", "for")
    }
    scope = scope.changing((name for name in declared if not is_iterate(name)), shed)
    # What is claimed for all x is not granted what the text, or a case, said of some x.
    ranging = {n for each in outer if each.clause.role == "all" for n in each.declared}
    scope = scope.changing(
        ranging & scope.facts.keys(),
        lambda f: (
            doubted(f)
            if f.soft
            and isinstance(f, Condition | Definition)
            and not f.standing
            and f.names <= ranging
            else f
        ),
    )
    bounded = {n for e in outer for f in e.clause.relations if is_declaration(f) for n in f.names}
    kinds = (fact for given in outer for fact in given.facts if isinstance(fact, Kind))
    constants = {name for kind in kinds for _, node in kind.parameters for name in names(node)}
    bounded |= constants
    scope = scope.changing(
        named | declared | bounded, lambda fact: None if getattr(fact, "inherited", False) else fact
    )
    # After "for all x", what the text once remarked of some x is beside the point.
    every = {
        n for each in outer if each.clause.role == "all" and each.understood for n in _bare(each)
    }
    scope = scope.changing(
        (every | constants) & scope.facts.keys(),
        lambda fact: None if getattr(fact, "remark", False) else fact,
    )
    return replace(scope, declared=scope.declared | named | declared)


def _bare(given: Given) -> set[str]:
    return {e.head.text for e in given.facts if isinstance(e, Kind) and not e.head.kids}


def _given(given: Given, part: list[Clause], scope: Scope, level: Level) -> Iterator[Fact]:
    """The facts of a clause, as its place in the sentence makes them."""
    clause = given.clause
    if clause.inner:
        # In "define C = 1/a for a > 0", the range of a may go on holding.
        counted = {name for each in part for f in each.relations for name in f.indices}
        if clause.names & counted or not any(
            each.asserts and "=" not in each.relations[0].signs[0]
            for each in part
            if not each.inner
        ):
            yield from (softened(each) for each in given.facts if not isinstance(each, Kind))
        return
    before = part[: next(place for place, each in enumerate(part) if each is clause)]
    trails = any(each.role == "claim" and each.relations for each in before)
    roles = {each.role for each in before}
    supposed = bool(roles.intersection(_SUPPOSING)) and "claim" not in roles
    leads = level == Level.STATEMENT and clause.said == ("for", "some") and part[0] is clause
    leads = leads and any(each.role == "claim" and each.relations for each in part)
    exists = (clause.role == "exists" and not supposed) or (clause.role == "some" and trails)
    exists = exists or leads
    traits = {trait for each in given.facts for trait in getattr(each, "traits", ())}
    is_loose = exists or level == Level.PROOF or (trails and clause.role == "with")
    unnamed = "absolute" in traits or ("constant" in traits and is_loose)
    # In "by Lemma 2 with x = y", the x may be the lemma's own.
    cites = clause.role == "with" and not trails and any(e.role == "since" for e in before[-2:])
    quantifies = any(each.inner for each in part)
    for fact in given.facts:
        if isinstance(fact, Doubt) and EVERYTHING in fact.names and level == Level.PROOF:
            if not _supposes_in_words(clause):
                continue
        elif isinstance(fact, Kind) and unnamed:
            others = frozenset[str]().union(*(each.names for each in part)) - fact.names
            known = (each for name in others for each in scope.facts.get(name, ()))
            comes_first = exists and not scope.declared and all(isinstance(e, Doubt) for e in known)
            more = {"unnamed"} if comes_first else {"unnamed", "dependent"}
            fact = replace(fact, traits=fact.traits | more)
        elif isinstance(fact, Condition) and level == Level.PROOF and clause.role in _SUPPOSING:
            fact = replace(fact, generic=quantifies)
        elif isinstance(fact, Condition) and _may_be_zero(fact, clause, scope):
            fact = replace(fact, sign="\\le")
        elif isinstance(fact, Definition):
            fact = _definition(fact, clause, scope, level, soft=cites)
        yield fact
    if exists and not unnamed and (clause.cue or clause.formulas or clause.has_odd_words):
        words = quoted([*clause.said, *clause.items])
        about = clause.names
        if [each.signs for each in clause.formulas] == [("\\in",)]:
            about = frozenset(each.head.text for each in subjects(clause.formulas[0])) or about
        # What is claimed to exist is tied to the others by the rest of the sentence.
        rest = [item for each in part[len(before) :] for item in each.items]
        reach = reaches.widest([RANGE, reaches.stated(rest)])
        yield Doubt(about or frozenset({EVERYTHING}), words, reach=reach)
        about = about or frozenset[str]().union(*(each.names for each in part))
        yield Doubt(about, words, firm=True, reach=reach)


def _may_be_zero(bound: Condition, clause: Clause, scope: Scope) -> bool:
    is_natural = any(each.sides[-1] == symbol("\\mathbb{N}") for each in clause.relations)
    is_natural = (is_natural and "positive" not in clause.words) or "natural" in clause.words
    return is_natural and bound.left.text == "0" and bool(scope.of(Kind, FROM_ZERO))


def _supposes_in_words(clause: Clause) -> bool:
    """ "Suppose that the bound holds" does, and "if we expand the square" does not."""
    words = set(clause.words)
    is_working = clause.words[:1] == ["we"] and not _WORKING.isdisjoint(clause.words[1:3])
    is_supposed = words - NEUTRAL or (words & _PROPOSITIONS and not is_working)
    return clause.role in _SUPPOSING and bool(is_supposed)


def _definition(
    fact: Definition, clause: Clause, scope: Scope, level: Level, *, soft: bool
) -> Fact:
    """A second equation for a symbol of the statement is a hypothesis."""
    older = [each for each in scope.of(Definition, fact.head.text) if each.head == fact.head]
    is_second = fact.arguments is None and any(each.level == level for each in older)
    if is_second and level == Level.STATEMENT and clause.role in ("suppose", "such"):
        return Condition(fact.head, "=", fact.body)
    return replace(fact, soft=soft)


def _remarks(part: list[Clause], level: Level, settled: frozenset[str]) -> Iterator[Fact]:
    """A proof cannot narrow the symbols of its statement in passing, but it can explain its own."""
    for clause in part:
        if clause.role not in ("claim", "since"):
            continue
        describes = COPULAS.intersection(clause.words) and not clause.relations
        if not describes and NEUTRAL.issuperset(clause.words):
            continue
        mentioned = frozenset[str]().union(*(f.names for f in clause.formulas if not f.signs))
        # "Say that x is the larger" is a case, and may narrow any symbol.
        is_case = clause.role == "claim" and "property" in SIGNALS.within(clause.items)
        is_case |= not (reaches.TUNING - {"optimal", "best"}).isdisjoint(clause.words)
        about = mentioned if is_case else mentioned - settled - clause.mentioned
        if about and (level == Level.PROOF or clause.relations):
            is_stated = is_case or level == Level.STATEMENT
            words = [each for each in clause.items if each not in clause.relations]
            reach = reaches.stated(words) if is_stated else reaches.in_passing(words)
            yield Doubt(about, quoted([*clause.said, *clause.items]), reach=reach)


def _opposite(scope: Scope) -> Condition | None:
    """After "if x > 0 ...", "otherwise" means x <= 0."""
    facts = dict.fromkeys(each for filed in scope.facts.values() for each in filed)
    supposed = [each for each in facts if isinstance(each, Condition) and each.level and each.soft]
    if len(supposed) != 1 or supposed[0].sign not in _OPPOSITE:
        return None
    return _turned(supposed[0])


def _superseding(scope: Scope, facts: list[Fact]) -> Scope:
    """A new case replaces an earlier one that compared the same things, or that fixed a value."""
    new = [each for each in facts if isinstance(each, Condition | Definition)]
    pairs = [{each.left, each.right} for each in new if isinstance(each, Condition)]
    touched = {name for each in new for name in each.names}

    def kept(fact: Fact) -> Fact | None:
        if not (fact.soft and fact.level):
            return fact
        if isinstance(fact, Definition):
            return fact if names(fact.body) else None
        return None if isinstance(fact, Condition) and {fact.left, fact.right} in pairs else fact

    return scope.changing(touched & scope.facts.keys(), kept)
