"""What one sentence of a statement or a proof adds to the scope, and what it claims there."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lemmalab.reading.facts import (
    EVERYTHING,
    Condition,
    Definition,
    Doubt,
    Fact,
    Kind,
    Level,
    Scope,
)
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, names
from lemmalab.reading.meaning.context import Obstacle
from lemmalab.reading.prose.clauses import GIVING, Clause
from lemmalab.reading.prose.givens import Given, givens, quantified
from lemmalab.reading.prose.lexicon import COPULAS, NEUTRAL, SIGNALS
from lemmalab.reading.prose.sentences import Sentence, quoted

_SUPPOSING = ("suppose", "if")
_NOT_CLAIMED = {
    "denial": "it may be denied, or only hoped for",
    "goal": "it may be a goal, shown before it is proved",
    "equation": "it may be an equation to solve",
    "contradiction": "it may rest on a supposition that is to be contradicted",
    "symmetry": "it holds only without loss of generality",
    "regime": "it may hold only in some case or regime",
    "passing": "it may rest on an induction, a limit or an example",
    "otherwise": "it holds only in the remaining case",
}
_FIRM = ("denial", "goal", "equation", "contradiction")
_OPPOSITE = {"\\le": "<", "<": "\\le"}


@dataclass
class Told:
    """One part of a sentence.

    scope: for its claims. facts: what it gives. obstacle: why its formulas may be no claims.
    chance: the probability with which they are claimed.
    """

    scope: Scope
    facts: list[Fact] = field(default_factory=list)
    claims: list[tuple[Clause, Formula]] = field(default_factory=list)
    obstacle: Obstacle | None = None
    chance: Node | None = None


def softened(fact: Fact) -> Fact:
    return replace(fact, soft=True) if isinstance(fact, Condition) and not fact.soft else fact


def declaring(scope: Scope, declared: set[str], level: Level, *, again: bool) -> Scope:
    """A symbol that is introduced sheds what the text said of it in passing.

    again: it sheds too what this statement or proof said of it before.
    """

    def shed(fact: Fact) -> Fact | None:
        if fact.level > Level.TEXT and not (again and fact.level == level):
            return fact
        if isinstance(fact, Kind | Definition) and fact.head.kids and not fact.level:
            return fact
        if isinstance(fact, Definition):
            return replace(fact, soft=True) if not fact.level and fact.arguments is None else None
        if isinstance(fact, Condition):
            lone = "symbol" in (fact.left.kind, fact.right.kind)
            return softened(fact) if fact.level or fact.standing or lone else None
        return fact if fact.standing or fact.level else None

    # An iterate that a statement mentions is still the paper's iterate.
    kept = {
        n
        for n in declared
        if any(f.head.kids and not (f.level or f.unsure) for f in scope.of(Definition, n))
    }
    return scope.changing(declared - kept, shed)


def tell(
    sentence: Sentence,
    part: list[Clause],
    scope: Scope,
    level: Level,
    *,
    settled: frozenset[str],
    again: bool,
) -> Told:
    """settled: in a proof, the symbols that its statement has."""
    function = next((n for n in reversed(scope.facts) if _is_function(scope, n)), "")
    giving = [each for each in part if each.role in GIVING]
    found = quantified(givens(giving, function))
    signals = SIGNALS.within([item for each in part for item in _unread(each, found)])
    if (
        "symmetry" in signals
        and found
        and all(each.understood or not each.clause.formulas for each in found)
    ) and any(each.clause.relations for each in found):
        del signals["symmetry"]
    facts = [fact for given in found for fact in _given(given, part, scope, level, settled)]
    if "denial" in signals and ("or" in sentence.items or "unless" in sentence.items):
        doubted = frozenset[str]().union(*(each.names for each in giving))
        facts = [each for each in facts if isinstance(each, Kind | Doubt)] + [
            Doubt(doubted, quoted(sentence.items))
        ]
    facts += _remarks(part, level, settled, scope)
    if "otherwise" in signals and (opposite := _opposite(scope)):
        facts.append(opposite)
        del signals["otherwise"]
    facts = [replace(each, level=level, where=sentence.where) for each in facts]

    fresh = {name for given in found if not given.clause.inner for name in given.declared} - settled
    scope = declaring(scope, fresh, level, again=again)
    scope = _superseding(scope, facts)
    introduced = {
        kind.head.text
        for given in found
        if given.clause.role != "since" and not given.clause.inner
        for kind in given.facts
        if isinstance(kind, Kind)
        and (given.clause.role in ("let", "all", "for") or kind.head.text in given.declared)
    }
    scope = scope.changing(introduced, lambda f: None if getattr(f, "inherited", False) else f)
    scope = replace(scope.adding(facts), declared=scope.declared | introduced | fresh)
    told = Told(scope, facts)
    told.claims = [
        (c, formula) for c in part if c.role in ("claim", "since") for formula in c.relations
    ]
    for name, reason in _NOT_CLAIMED.items():
        if name in signals and not told.obstacle:
            told.obstacle = Obstacle(f'after "{signals[name]}", {reason}', firm=name in _FIRM)
    for clause in part:
        if clause.role == "chance" and clause.cue:
            told.chance = clause.formulas[0].sides[-1] if clause.formulas else None
            if not told.chance or len(clause.items) > 1:
                told.obstacle = Obstacle(
                    f"{quoted([*clause.said, *clause.items])} was not understood", firm=True
                )
                told.claims += [(clause, each) for each in clause.relations if each.display]
    if level == Level.PROOF:
        told.facts += _lasting(sentence, part, signals)
    return told


def _is_function(scope: Scope, name: str) -> bool:
    return any("function" in each.traits and each.level for each in scope.of(Kind, name))


def _unread(clause: Clause, found: list[Given]) -> list:  # type: ignore[type-arg]
    """Its items, unless they were all understood."""
    is_read = any(each.clause is clause and each.understood and each.facts for each in found)
    return [*(() if clause.cue == "chance" else clause.said), *([] if is_read else clause.items)]


def _given(
    given: Given, part: list[Clause], scope: Scope, level: Level, settled: frozenset[str]
) -> Iterator[Fact]:
    clause = given.clause
    if clause.inner:
        return
    before = part[: next(place for place, each in enumerate(part) if each is clause)]
    follows_claim = any(each.role == "claim" and each.relations for each in before)
    supposed = any(each.role in _SUPPOSING for each in before) and not any(
        e.role == "claim" for e in before
    )
    exists = (clause.role == "exists" and not supposed) or (clause.role == "some" and follows_claim)
    is_constant = any(
        isinstance(e, Kind) and e.traits & {"constant", "absolute"} for e in given.facts
    )
    cites = (
        any(each.role == "since" and each.cue for each in before[-2:])
        and clause.role == "with"
        and not follows_claim
    )
    generic = level < Level.PROOF or clause.role not in _SUPPOSING
    for fact in given.facts:
        if isinstance(fact, Doubt) and EVERYTHING in fact.names and level == Level.PROOF:
            if clause.role not in _SUPPOSING or (
                NEUTRAL.issuperset(set(clause.words) - {"holds", "true", "hold"})
                and not _is_hypothesis(clause)
            ):
                continue
        elif (
            isinstance(fact, Kind)
            and is_constant
            and (exists or "absolute" in fact.traits or (follows_claim and clause.role == "with"))
        ):
            dependent = (
                {"dependent"}
                if scope.declared
                or scope.facts.keys() & _names(part) - {fact.head.text}
                or not exists
                else set()
            )
            fact = replace(fact, traits=fact.traits | {"unnamed"} | dependent)
        elif isinstance(fact, Condition):
            fact = replace(
                fact, generic=generic or bool(fact.universal) or any(e.inner for e in part)
            )
        elif isinstance(fact, Definition):
            older = [
                e
                for e in scope.of(Definition, fact.head.text)
                if e.level == level and e.head == fact.head and e.arguments is None
            ]
            if (
                older
                and level == Level.STATEMENT
                and clause.role in ("suppose", "such")
                and fact.arguments is None
            ):
                fact = Condition(fact.head, "=", fact.body)
            elif cites:
                fact = replace(fact, soft=True)
        yield fact
    if exists and not is_constant:
        yield Doubt(
            clause.names or frozenset({EVERYTHING}),
            quoted([*clause.said, *clause.items]),
            firm=True,
        )


def _is_hypothesis(clause: Clause) -> bool:
    return bool(
        {"holds", "true", "hold", "statement", "result", "hypothesis", "inequality", "bound"}
        & set(clause.words)
    )


def _names(part: list[Clause]) -> frozenset[str]:
    return frozenset[str]().union(*(each.names for each in part))


def _remarks(
    part: list[Clause], level: Level, settled: frozenset[str], scope: Scope
) -> Iterator[Fact]:
    """A proof cannot narrow the symbols of its statement in passing, but it can explain its own."""
    for clause in part:
        if clause.role not in ("claim", "since") or (
            NEUTRAL.issuperset(set(clause.words) - COPULAS)
            and not (COPULAS & set(clause.words) and not clause.relations)
        ):
            continue
        mentioned = frozenset[str]().union(
            *(each.names for each in clause.formulas if not each.signs)
        )
        doubted = mentioned - settled if level == Level.PROOF else mentioned
        if doubted and (level == Level.PROOF or clause.role == "since" or clause.relations):
            yield Doubt(doubted, quoted([*clause.said, *clause.items]))


def _opposite(scope: Scope) -> Condition | None:
    """After "if x > 0 ...", "otherwise" means x <= 0."""
    supposed = [
        f
        for facts in scope.facts.values()
        for f in facts
        if isinstance(f, Condition) and f.level and f.soft
    ]
    lines = [int(each.where.rpartition(":")[2]) for each in supposed]
    last = list(
        dict.fromkeys(f for f, line in zip(supposed, lines, strict=True) if line == max(lines))
    )
    if len(last) != 1 or last[0].sign not in _OPPOSITE:
        return None
    return Condition(last[0].right, _OPPOSITE[last[0].sign], last[0].left)


def _superseding(scope: Scope, facts: list[Fact]) -> Scope:
    """A new case replaces an earlier one that compared the same things, or that fixed a value."""
    new = [each for each in facts if isinstance(each, Condition | Definition)]
    pairs = [{e.left, e.right} for e in new if isinstance(e, Condition)]
    touched = {name for each in new for name in each.names}

    def kept(fact: Fact) -> Fact | None:
        if not (fact.soft and fact.level):
            return fact
        if isinstance(fact, Definition):
            return None if not names(fact.body) else fact
        return None if isinstance(fact, Condition) and {fact.left, fact.right} in pairs else fact

    return scope.changing(touched & scope.facts.keys(), kept)


def _lasting(sentence: Sentence, part: list[Clause], signals: dict[str, str]) -> Iterator[Doubt]:
    """Some words cast a doubt on the rest of the proof, and not on their own sentence alone."""
    unread_case = (
        any(each.said[-1:] == ("case",) and not each.relations for each in part)
        and not sentence.names
    )
    for name in ("contradiction", "symmetry", "regime", "otherwise", "equation"):
        if name not in signals and not (name == "regime" and unread_case):
            continue
        broad = name != "equation" or not sentence.names
        if (
            name == "equation"
            and not any(each.signs[:1] == ("=",) for each in sentence.formulas)
            and sentence.names
        ):
            continue
        doubted = frozenset({EVERYTHING}) if broad else sentence.names
        firm = name == "contradiction"
        yield Doubt(doubted, quoted(sentence.items), firm, level=Level.PROOF, where=sentence.where)
