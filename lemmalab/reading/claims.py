"""Read one claim: the links of its statement, and then those of its proof."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from lemmalab.reading import caveats, chains, leaning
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
from lemmalab.reading.formulas.nodes import Node, names, number
from lemmalab.reading.meaning.assembly import Goal
from lemmalab.reading.meaning.context import worst
from lemmalab.reading.meaning.symbols import COUNTERS
from lemmalab.reading.passages import Passage, Reference
from lemmalab.reading.prose import reaches
from lemmalab.reading.prose.clauses import GIVING, Clause, clauses, is_heading
from lemmalab.reading.prose.conventions import conventions, is_convention
from lemmalab.reading.prose.declarations import defined
from lemmalab.reading.prose.descriptions import described
from lemmalab.reading.prose.lexicon import COPULAS, NEUTRAL
from lemmalab.reading.prose.sentences import Sentence, quoted
from lemmalab.reading.telling import Told, doubted, softened, tell

_ZERO = number(0)
ABOVE = " above"
"""The label of the statement before the one that is being read."""

_CONTINUING = {"above", "before", "same", "previous", "preceding", "moreover", "addition"}
_CONTINUING |= {"additionally", "furthermore", "further"}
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
            c for told in sure for _, formula in told.claims for c in chains.conditions(formula)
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
            if not claimed and _CONTINUING.intersection(sentence.items) and (last := cite(ABOVE)):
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
            is_last = place == len(sentences) - 1 and not claimed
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
    return replace(line, soft=False, generic=True, level=Level.STATEMENT)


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
            is_unmarked = is_unmarked and clause.relations and told.claims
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


def proof_links(
    steps: Sequence[Sentence | Passage],
    statement: Stated,
    lines: Lines,
    cite: Cite,
    inner: Callable[[Passage, Scope], None],
) -> None:
    """`inner` reads a passage that stands inside the proof, in the scope at that place."""
    # A proof may not lean on its own statement, nor on a line that is still to come.
    formulas = [f for each in steps if isinstance(each, Sentence) for f in each.formulas]
    own_lines = {c.where for f in formulas if f.signs for c in chains.conditions(f)}
    own_lines |= {each.where for each in statement.conclusions}
    scope, settled = _calmed(statement.scope, statement.names | {EVERYTHING}), statement.names
    scope = scope.adding(_in_passing(statement))
    sentences = [each for each in steps if isinstance(each, Sentence)]
    hypotheses: list[Condition] = []
    for sentence in steps:
        if isinstance(sentence, Passage):
            inner(sentence, scope)
            continue
        references = [each.label for each in sentence.everything if isinstance(each, Reference)]
        cited = [
            each
            for one in filter(None, map(cite, references))
            for each in one.conclusions
            if each.where not in own_lines or each in lines.earlier
        ]
        is_read = all((e := cite(label)) and (e.conclusions or e.facts) for label in references)
        others = (each.names for each in sentences if each is not sentence)
        local = frozenset(
            n for n in sentence.names.difference(settled, *others) if _is_new(scope, n)
        )
        for part in clauses(sentence, "if" if is_heading(sentence) else "claim"):
            told = tell(sentence, part, scope, Level.PROOF, settled=settled)
            scope = told.scope.adding(told.facts)
            if (
                "induction" in told.signals
                and not hypotheses
                and sentence.names <= settled | COUNTERS
            ):
                hypotheses = statement.conclusions
                scope = scope.adding(doubts := _of_induction(statement, sentence))
                told.scope = told.scope.adding(doubts)
            every = {n for each in part if each.role == "all" for n in each.names} - settled
            own = replace(told.scope, local=local | every if settled else frozenset())
            # A reason comes before what it supports, wherever it is written.
            reasons = [c for e, f in told.claims if e.role == "since" for c in chains.conditions(f)]
            for clause, formula in told.claims:
                marked = chains.definitions(formula, own, settled)
                if not formula.display and clause.has_odd_words:
                    marked = {k: replace(e, soft=not names(e.body)) for k, e in marked.items()}
                said = [
                    replace(e, level=Level.PROOF, where=sentence.where) for e in marked.values()
                ]
                facts = [*said, *chains.asides(formula, settled, sentence.where)]
                own, scope = own.adding(facts), scope.adding(facts)
                caveat = told.obstacle
                if all(each.role != "chance" for each in part):
                    caveat = caveats.of_step(told.signals, part, clause, formula, sentence)
                caveat = worst(
                    [
                        *filter(
                            None,
                            [
                                caveat,
                                caveats.after(sentence, sentences),
                                caveats.of_citing(formula, is_read=is_read) if references else None,
                            ],
                        )
                    ]
                )
                whole = Node("relation", "", formula.sides)
                its = own.adding(leaning.reasons(sentence, whole, own))
                goal = Goal(_ZERO, "=", _ZERO, its, True, told.chance, caveat=caveat)
                outright = told.established and caveats.is_outright(formula, sentence, sentences)
                solved = caveats.is_solved(sentence, sentences)
                goal = replace(goal, is_outright=outright, is_solved=solved)
                used = cited if clause.role == "since" else reasons + cited
                used = [*used, *leaning.inductive(hypotheses, whole)]
                plain = lines.read(formula, goal, marked, used)
                is_sure = told.established and (formula.display or not clause.has_odd_words)
                lines.earlier += chains.conditions(formula) if is_sure and not plain else []
            if not sentence.names and any(each.has_odd_words for each in part):
                scope = scope.adding([caveats.in_words(sentence)])
            scope = _calmed(_afterwards(scope, told, part, settled), sentence.names)


def _in_passing(statement: Stated) -> Iterator[Definition]:
    """What it defines on the way to its claim, as in "then the map G(x) = ... is a contraction"."""
    for sentence, _, told in statement.parts:
        for clause, formula in told.claims:
            after = clause.items[clause.items.index(formula) + 1 :]
            head = defined(formula.sides[0]) if formula.signs == ("=",) else None
            if head and after and after[0] in COPULAS:
                yield Definition(
                    *head, formula.sides[1], level=Level.STATEMENT, where=sentence.where
                )


def _of_induction(statement: Stated, sentence: Sentence) -> list[Doubt]:
    """Its hypothesis is the statement, which may be an equation for some of its symbols."""
    bounds = statement.conclusions and all(each.sign != "=" for each in statement.conclusions)
    about, phrase = (
        statement.names - COUNTERS,
        f"the induction hypothesis of {quoted(sentence.items)}",
    )
    doubt = Doubt(about, phrase, reach=RANGE if bounds else ANYTHING)
    counted = replace(doubt, names=statement.names & COUNTERS, reach=RANGE)
    return [replace(each, level=Level.PROOF, where=sentence.where) for each in (doubt, counted)]


def _calmed(scope: Scope, about: frozenset[str]) -> Scope:
    """Past its own sentence, "there is an x" or "A iff B" is one more condition, and no denial."""

    def calm(fact: Fact) -> Fact:
        is_supposed = fact.level == Level.PROOF and EVERYTHING in fact.names
        if isinstance(fact, Doubt) and fact.firm and not is_supposed:
            return replace(fact, firm=False)
        return fact

    return scope.changing(about & scope.facts.keys(), calm)


def _is_new(scope: Scope, name: str) -> bool:
    return all(isinstance(f, Doubt) and f.reach == NOTHING for f in scope.facts.get(name, ()))


def _afterwards(scope: Scope, told: Told, part: list[Clause], settled: frozenset[str]) -> Scope:
    """A supposition, or a choice for one of the statement's symbols, may end at any time."""
    supposes = any(each.role in ("suppose", "if", "for") for each in part)
    cases = {
        f.names for each in part if each.role in ("suppose", "if", "for") for f in each.relations
    }

    bound = {name for each in part if each.role == "all" for name in each.names} & settled

    def later(fact: Fact) -> Fact | None:
        if fact in told.facts and fact.names <= bound and told.claims:
            return None
        passing = supposes or fact.names & settled or (told.claims and isinstance(fact, Condition))
        if (
            fact in told.facts
            and isinstance(fact, Condition | Definition)
            and passing
            and not (
                isinstance(fact, Definition)
                and fact.names - settled
                and not any(fact.names <= each for each in cases)
            )
        ):
            return replace(fact, soft=True)
        return fact

    return scope.changing({name for each in told.facts for name in each.names}, later)
