"""Read the statement of a claim: what it gives its proof, and its links."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from lemmalab.reading import caveats, chains
from lemmalab.reading.chains import Lines
from lemmalab.reading.facts import (
    ANYTHING,
    EVERYTHING,
    NOTHING,
    RANGE,
    Condition,
    Definition,
    Doubt,
    Fact,
    Force,
    Level,
    Scope,
)
from lemmalab.reading.formulas.nodes import names, number
from lemmalab.reading.meaning.assembly import Goal
from lemmalab.reading.passages import Reference
from lemmalab.reading.prose import reaches
from lemmalab.reading.prose.clauses import GIVING, Clause, clauses
from lemmalab.reading.prose.conventions import conventions, is_convention
from lemmalab.reading.prose.declarations import defined
from lemmalab.reading.prose.descriptions import described
from lemmalab.reading.prose.lexicon import COPULAS, NEUTRAL
from lemmalab.reading.prose.sentences import Sentence, quoted
from lemmalab.reading.telling import Told, doubted, softened, tell

_ZERO = number(0)
ABOVE, SOURCE = " above", " source"
"""Labels of the statement before the one that is being read: any such, and that of a corollary."""

_CONTINUING = {"above", "before", "same", "previous", "preceding", "moreover", "addition"}
_CONTINUING |= {"additionally", "furthermore", "further"}
_ADDING = {"moreover", "furthermore", "consequently"}
_OF_ITS_CLAIM = ("equation", "induction", "property")


@dataclass(frozen=True)
class Cited:
    """What a reference brings: facts to stand on, and conclusions to lean on."""

    facts: Sequence[Fact] = ()
    conclusions: Sequence[Condition] = ()


Cite = Callable[[str], Cited | None]


@dataclass
class Stated:
    """A statement, as told. outer: the scope in which it stands. scope: for its proof."""

    outer: Scope
    scope: Scope
    names: frozenset[str]
    facts: list[Fact] = field(default_factory=list)
    parts: list[tuple[Sentence, list[Clause], Told]] = field(default_factory=list)

    @property
    def conclusions(self) -> list[Condition]:
        sure = [told for _, _, told in self.parts if not told.obstacle and not told.chance]
        return [
            replace(line, provided=chains.provided(line, told.scope, Level.STATEMENT))
            for told in sure
            for _, formula in told.claims
            for line in chains.conditions(formula)
        ]


def stated(sentences: Sequence[Sentence], scope: Scope, cite: Cite) -> Stated:
    """The conditions of a sentence that claims something may or may not hold for the next."""
    result = Stated(scope, scope, frozenset[str]().union(*(each.names for each in sentences)))
    default, claimed, lasting = "claim", False, 0
    for place, sentence in enumerate(sentences):
        scope = scope.adding(replace(each, where=sentence.where) for each in conventions(sentence))
        if is_convention(sentence) or (place == 0 < len(sentences) - 1 and _is_title(sentence)):
            continue
        awaited = any(each.items[:1] == ("then",) for each in sentences[place + 1 :])
        listed = default == "suppose" and sentence.after == "item"
        default = "suppose" if listed or (awaited and not claimed and result.parts) else "claim"
        if claimed and (sentence.after == "item" or sentence.items[:1] == ("if",)):
            # The condition of one case is not granted to the next.
            scope = _softening(scope, result.facts[lasting:] if sentence.after == "item" else [])
            scope = _past_cases(scope, result)
        elif sentence.after == "item" and not listed:
            lasting = len(result.facts)
        for part in clauses(sentence, "claim" if sentence.items[:1] == ("then",) else default):
            for clause in part:
                # A statement gives no reasons, so "using the rule x = ..." is part of its setting.
                is_setting = clause.role == "since" and clause.formulas
                clause.role = "with" if is_setting else clause.role
            borrowed = list(_borrowed(sentence, part, cite))
            label = ABOVE if _CONTINUING.intersection(sentence.items) else "" if place else SOURCE
            if label and not claimed and (last := cite(label)):
                borrowed += (softened(each) for each in last.facts if each.names & result.names)
                doubt = Doubt(result.names, "what it takes over", reach=NOTHING, standing=True)
                borrowed.append(replace(doubt, where=sentence.where))
            told = tell(
                sentence,
                part,
                scope.adding(borrowed),
                Level.STATEMENT,
                again=claimed,
            )
            # If the last sentence starts with "moreover", the one before it concludes too.
            goes_on = place == len(sentences) - 2 and not _ADDING.isdisjoint(
                sentences[-1].items[:1]
            )
            is_last = goes_on or (place == len(sentences) - 1 and not claimed)
            told.facts += (doubts := list(_in_words(sentence, part, told, is_last=is_last)))
            told.scope = told.scope.adding(doubts)
            result.parts.append((sentence, part, told))
            result.facts += borrowed + told.facts
            if (
                told.obstacle
                and not told.established
                and (told.claims or "goal" in told.signals or not is_last)
            ):
                # "The following are equivalent: ..." reaches past its own sentence.
                heads_list = bool({"following", "equivalent", ":"}.intersection(sentence.items))
                told.scope = told.scope.adding(
                    [
                        Doubt(
                            result.names,
                            quoted(sentence.items),
                            heads_list or any(each.after == "item" for each in sentences),
                            level=Level.STATEMENT,
                            where=sentence.where,
                        )
                    ]
                )
            scope = _softening(told.scope, told.facts) if told.claims else told.scope
            claimed = claimed or bool(told.claims)
            waits = part and part[-1].role in GIVING and not told.claims
            default = "suppose" if waits and (listed or _announces(part)) else "claim"
    claiming = [told for _, _, told in result.parts if told.claims]
    for place, (_, _, told) in enumerate(result.parts):
        bounded = {name for f in told.facts if isinstance(f, Condition) for name in f.names}
        later = [f for _, _, other in result.parts[place + 1 :] for f in _backward(other, bounded)]
        told.scope = told.scope.adding(each for each in later if each not in told.facts)
    if not claiming:
        # What it claims has been taken for a hypothesis, on which its proof must not lean.
        taken = [
            f for _, _, told in result.parts[-1:] for f in told.facts if isinstance(f, Condition)
        ]
        is_wordy = any(
            e.role == "claim" and e.has_odd_words for _, p, _ in result.parts[-1:] for e in p
        )
        taken = [] if is_wordy else taken
        doubt = Doubt(
            result.names,
            "the statement",
            level=Level.STATEMENT,
            where=sentences[0].where if sentences else "",
            reach=ANYTHING
            if any(each.sign == "=" for each in taken[-1:])
            else RANGE
            if taken
            else NOTHING,
        )
        result.scope = scope.changing(
            result.names, lambda f: None if f in taken[-1:] else f
        ).adding([doubt])
    elif len(claiming) == 1:
        result.scope = claiming[0].scope
    else:
        first = next(
            (p for p, (_, _, told) in enumerate(result.parts) if told.claims), len(result.parts)
        )
        parts = [fact for _, _, told in result.parts[first:] for fact in told.facts]
        cases = [softened(each) for each in parts if isinstance(each, Condition)]
        result.scope = _softening(scope, parts).adding(cases)
    for told in claiming:
        # Its proof may suppose either side of an "iff", and works in the regime that it names.
        said = {kind: words for kind, words in told.signals.items() if kind not in _OF_ITS_CLAIM}
        if not (blocked := caveats.obstacle(said, [])):
            continue
        doubt = Doubt(
            result.names,
            f"the statement, where {blocked.reason},",
            level=Level.STATEMENT,
            where=sentences[0].where,
            reach=ANYTHING if blocked.force == Force.BINDS or not blocked.narrows else RANGE,
        )
        result.scope = result.scope.adding([doubt])
    return result


def _past_cases(scope: Scope, statement: Stated) -> Scope:
    parts = (told for _, part, told in statement.parts if any(e.role == "if" for e in part))
    cases = [
        softened(f) for told in parts if told.claims for f in told.facts if isinstance(f, Condition)
    ]
    about = {name for each in cases for name in each.names}
    return scope.changing(about, lambda fact: doubted(fact) if fact in cases else fact)


def _is_title(sentence: Sentence) -> bool:
    [[first, *rest]] = clauses(sentence)[:1] if sentence.items else [[Clause()]]
    plain = not (rest or first.cue or sentence.formulas or COPULAS.intersection(first.words))
    return plain and len(sentence.items) < 5


def _in_words(
    sentence: Sentence, part: list[Clause], told: Told, *, is_last: bool
) -> Iterator[Doubt]:
    """What a statement seems to claim in words may be a hypothesis, or may qualify the rest.

    is_last: it ends a statement that has claimed nothing yet, and so is its conclusion.
    """
    for clause in part:
        is_wordy = clause.role == "claim" and clause.has_odd_words and not clause.relations
        if is_wordy and not told.claims:
            # A conclusion that denies something is no hypothesis either.
            is_conclusion = is_last or any(each.cue in ("then", "hence") for each in part)
            is_conclusion = is_conclusion and "goal" not in told.signals
            firm = not (told.established or is_conclusion)
            about = clause.names if clause.names and not firm else frozenset({EVERYTHING})
            doubt = Doubt(about, quoted(clause.items), firm, reach=reaches.stated(clause.items))
            doubt = replace(doubt, level=Level.STATEMENT, where=sentence.where)
            yield doubt.at_most(NOTHING) if is_conclusion else doubt


def _announces(part: list[Clause]) -> bool:
    """Whether it is like "Suppose that the following hold"."""
    supposes = any(each.role in ("suppose", "if", "such") for each in part)
    return supposes and not part[-1].relations and part[-1].role not in ("all", "for")


def _backward(told: Told, bounded: set[str]) -> Iterator[Fact]:
    """What a later sentence of the statement may say of an earlier claim."""
    for fact in told.facts:
        if isinstance(fact, Condition):
            if not (told.claims and fact.names <= bounded):
                yield softened(fact)
        elif not told.claims or isinstance(fact, Doubt):
            yield fact
    for _, formula in told.claims if not told.established else ():
        yield from map(doubted, chains.conditions(formula))  # as in "this requires x < 1"


def _softening(scope: Scope, facts: Sequence[Fact]) -> Scope:
    conditions = [each for each in facts if isinstance(each, Condition)]
    touched = {name for each in conditions for name in each.names}
    return scope.changing(touched, lambda fact: softened(fact) if fact in conditions else fact)


def _borrowed(sentence: Sentence, part: list[Clause], cite: Cite) -> Iterator[Fact]:
    """The assumptions, the algorithm or the setting that a statement refers to."""
    for clause in (each for each in part if "without" not in each.items and each.role != "idle"):
        for label in (each.label for each in clause.items if isinstance(each, Reference)):
            if found := cite(label):
                yield from found.facts
                if clause.role in GIVING and not found.facts:
                    yield from map(_assumed, found.conclusions)
            elif label and (clause.role in GIVING or clause.relations):
                phrase = f"the reference to {label}"
                yield Doubt(
                    sentence.names or frozenset({EVERYTHING}),
                    phrase,
                    reach=reaches.of_reference([*clause.words, *label.split()]),
                    level=Level.STATEMENT,
                    where=sentence.where,
                )


def _assumed(line: Condition) -> Fact:
    if line.sign == "=" and (head := defined(line.left)) and line.left not in line.right.walk():
        return Definition(*head, line.right, level=Level.STATEMENT, where=line.where)
    line = replace(line, soft=False, granted=False, provided=None)
    return replace(line, generic=True, level=Level.STATEMENT)


def statement_links(statement: Stated, lines: Lines, hinted: Callable[[Scope], Scope]) -> None:
    """A part of the statement that is claimed in words alone is a link too, and is unread."""
    sentences, declared = [sentence for sentence, _, _ in statement.parts], set[str]()
    for sentence, part, told in statement.parts:
        scope, caveat = hinted(told.scope), told.obstacle
        if caveat and told.claims and not told.established:
            # Its formulas may hold, and still not be all that it claims, as in "A iff B".
            lines.unread(sentence.start, caveat.reason)
        for clause in part:
            is_unmarked = clause.role in ("for", "with") and clause.cue in ("", "since")
            is_unmarked = is_unmarked and bool(clause.relations and told.claims)
            if is_unmarked and clause.names <= declared and _trails(clause, part):
                lines.unread(
                    sentence.start, f"{quoted(clause.items)} may be a condition or a claim"
                )
            if clause.role == "rider":
                lines.unread(sentence.start, f"{quoted(clause.items)} is not checked")
            if clause.role != "claim" or not clause.has_odd_words:
                continue
            reason = f"{quoted(clause.items)} was not understood"
            if not clause.relations and not _leads_on(clause, part):
                lines.unread(sentence.start, reason)
            elif not _only_names(clause):
                words = [each for each in clause.items if each not in clause.relations]
                doubt = Doubt(frozenset({EVERYTHING}), quoted(words), reach=reaches.stated(words))
                scope = scope.adding([replace(doubt, level=Level.PROOF, where=sentence.where)])
        declared |= told.scope.declared
        typed = (f for e in part if e.role == "all" for f in e.relations if f.signs == ("\\in",))
        scope = replace(
            scope,
            local=frozenset(n for f in typed for n in names(f.sides[0]) if "mathbb{R}" in str(f)),
        )
        for _, formula in told.claims:
            marked = chains.definitions(formula, scope, statement.names, in_proof=False)
            scope = scope.adding(replace(each, level=Level.STATEMENT) for each in marked.values())
            goal = Goal(_ZERO, "=", _ZERO, scope, chance=told.chance, caveat=caveat)
            outright = caveats.is_outright(formula, sentence, sentences)
            lines.read(formula, replace(goal, is_outright=outright and told.established), marked)
    if statement.parts and not lines.links:
        lines.unread(statement.parts[0][0].start, "no relation was found that it claims")


def _trails(clause: Clause, part: list[Clause]) -> bool:
    before = takewhile(lambda each: each is not clause, part)
    return any(each.role == "claim" and each.relations for each in before)


def _only_names(clause: Clause) -> bool:
    """Whether it is like "the iterates", which says nothing of them."""
    description = described([each for each in clause.items if each not in NEUTRAL])
    return description is not None and description.traits <= {"number", "function"}


def _leads_on(clause: Clause, part: list[Clause]) -> bool:
    after = part[next(place for place, each in enumerate(part) if each is clause) + 1 :]
    return any(
        each.role == "claim" and each.relations and each.joint in ("", ",") for each in after
    )
