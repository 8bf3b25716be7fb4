"""Read the links of a proof, sentence by sentence, carrying what it has said so far."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from lemmalab.reading import caveats, chains, leaning
from lemmalab.reading.chains import Lines
from lemmalab.reading.claims import Cite, Stated
from lemmalab.reading.facts import (
    ANYTHING,
    EVERYTHING,
    NOTHING,
    RANGE,
    Condition,
    Definition,
    Doubt,
    Fact,
    Level,
    Scope,
)
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, names
from lemmalab.reading.meaning.assembly import Goal
from lemmalab.reading.meaning.context import worst
from lemmalab.reading.meaning.symbols import COUNTERS
from lemmalab.reading.passages import Passage, Reference
from lemmalab.reading.prose.clauses import Clause, clauses, is_heading
from lemmalab.reading.prose.declarations import DEFINING, defined
from lemmalab.reading.prose.lexicon import COPULAS
from lemmalab.reading.prose.sentences import Sentence, quoted
from lemmalab.reading.telling import Told, tell

_REUSING = {"reuse", "redefine", "rename", "overload", "recycle", "reusing", "redefining"}


def proof_links(
    steps: Sequence[Sentence | Passage],
    statement: Stated,
    lines: Lines,
    cite: Cite,
    inner: Callable[[Passage, Scope], None],
) -> None:
    """`inner` reads a passage that stands inside the proof, in the scope at that place."""
    scope = _calmed(statement.scope, statement.names | {EVERYTHING}).adding(_in_passing(statement))
    sentences = [each for each in steps if isinstance(each, Sentence)]
    proof = _Proof(sentences, statement, lines, cite, scope)
    for each in steps:
        if isinstance(each, Passage):
            inner(each, proof.scope)
            continue
        for part in clauses(each, "if" if is_heading(each) else "claim"):
            proof.read(each, part)


@dataclass
class _Proof:
    """hypotheses: those of its induction, once it has announced one."""

    sentences: list[Sentence]
    statement: Stated
    lines: Lines
    cite: Cite
    scope: Scope
    hypotheses: Sequence[Condition] = ()

    def read(self, sentence: Sentence, part: list[Clause]) -> None:
        settled = self.statement.names
        told = tell(sentence, part, self.scope, Level.PROOF, settled=settled)
        self.scope = told.scope.adding(told.facts)
        own = replace(told.scope, local=self._local(sentence, part))
        if (
            "induction" in told.signals
            and not self.hypotheses
            and sentence.names <= settled | COUNTERS
        ):
            self.hypotheses = self.statement.conclusions
            doubts = _of_induction(self.statement, sentence)
            own, self.scope = own.adding(doubts), self.scope.adding(doubts)
        leaners: list[Condition] = []
        for clause, formula in told.claims:
            marked = chains.definitions(formula, own, settled)
            if not formula.display and clause.has_odd_words:
                marked = {k: replace(e, soft=not names(e.body)) for k, e in marked.items()}
            given = (e for e in marked.values() if e.body.kind != "list")  # "t = 1, ..., T" is none
            said = [replace(each, level=Level.PROOF, where=sentence.where) for each in given]
            facts = [*said, *chains.asides(formula, settled, sentence.where)]
            own, self.scope = own.adding(facts), self.scope.adding(facts)
            goal, used = self._goal(sentence, part, told, own, clause, formula)
            count = len(self.lines.links)
            barred = leaners if clause.role == "since" else []
            is_identity = self.lines.read(formula, goal, marked, used, barred)
            if (
                told.established
                and not is_identity
                and (formula.display or not clause.has_odd_words)
            ):
                shown = [
                    replace(each, provided=chains.provided(each, own, Level.PROOF) or None)
                    for each in chains.conditions(formula)
                ]
                self.lines.earlier += shown
                if clause.role != "since" and any(e.fails for e in self.lines.links[count:]):
                    leaners += shown
        if _REUSING.intersection(sentence.items):
            self.scope = _forgetting(self.scope, sentence, told)
        if not sentence.names and any(each.has_odd_words for each in part):
            self.scope = self.scope.adding([caveats.in_words(sentence)])
        self.scope = _calmed(_afterwards(self.scope, told, part, settled), sentence.names)

    def _local(self, sentence: Sentence, part: list[Clause]) -> frozenset[str]:
        settled = self.statement.names
        others = (each.names for each in self.sentences if each is not sentence)
        new = {n for n in sentence.names.difference(settled, *others) if _is_new(self.scope, n)}
        every = {name for each in part if each.role == "all" for name in each.names} - settled
        return frozenset(new | every if settled else ())

    def _goal(
        self,
        sentence: Sentence,
        part: list[Clause],
        told: Told,
        scope: Scope,
        clause: Clause,
        formula: Formula,
    ) -> tuple[Goal, list[Condition]]:
        """The setting of a chain, and the lines that its sentence calls on."""
        found = [self.cite(e.label) for e in sentence.everything if isinstance(e, Reference)]
        cited = [each for one in found if one for each in one.conclusions if self._may_cite(each)]
        # A reason comes before what it supports, wherever it is written.
        reasons = [c for e, f in told.claims if e.role == "since" for c in chains.conditions(f)]
        obstacles = [told.obstacle, caveats.after(sentence, self.sentences)]
        if all(each.role != "chance" for each in part):
            obstacles[0] = caveats.of_step(told.signals, part, clause, formula, sentence)
        if found:
            is_read = all(each and (each.conclusions or each.facts) for each in found)
            obstacles.append(caveats.of_citing(formula, is_read=is_read))
        whole = Node("relation", "", formula.sides)
        assumed = [each for one in found if one for each in one.facts if each.standing]
        scope = scope.changing(
            {name for each in assumed for name in each.names} & scope.facts.keys(),
            lambda f: replace(f, granted=True) if f.where in (e.where for e in assumed) else f,
        )
        goal = Goal(
            whole,
            "=",
            whole,
            scope.adding(leaning.reasons(sentence, whole, scope)),
            is_step=True,
            chance=told.chance,
            caveat=worst(filter(None, obstacles)),
            is_outright=told.established and caveats.is_outright(formula, sentence, self.sentences),
            is_solved=caveats.is_solved(sentence, self.sentences),
        )
        used = cited if clause.role == "since" else reasons + cited
        return goal, [*used, *leaning.inductive(self.hypotheses, whole)]

    def _may_cite(self, line: Condition) -> bool:
        """A proof may not lean on its own statement, nor on a line that is still to come."""
        formulas = (f for each in self.sentences for f in each.formulas if f.signs)
        own = [*self.statement.conclusions, *(c for f in formulas for c in chains.conditions(f))]
        return line in self.lines.earlier or all(each.where != line.where for each in own)


def _forgetting(scope: Scope, sentence: Sentence, told: Told) -> Scope:
    """After "we reuse z for the sum", its old definition is gone and its new one is unread."""
    about = frozenset(n for each in sentence.formulas if not each.signs for n in each.names)
    about -= {name for each in told.facts if isinstance(each, Definition) for name in each.names}
    scope = scope.changing(about, lambda each: None if isinstance(each, Definition) else each)
    return scope.adding(
        [Doubt(about, quoted(sentence.items), level=Level.PROOF, where=sentence.where)]
    )


def _in_passing(statement: Stated) -> Iterator[Definition]:
    """What it defines on the way to its claim, as in "then the map G(x) = ... is a contraction"."""
    for sentence, _, told in statement.parts:
        for clause, formula in told.claims:
            after = clause.items[clause.items.index(formula) + 1 :]
            head = defined(formula.sides[0]) if formula.signs[0] in DEFINING else None
            # So is the B of "A <= B, B = ...", if it has no type of its own.
            first = told.claims[0][1]
            is_beside = head and formula is not first and formula.display and "=" not in first.signs
            is_beside = (
                is_beside and head and head[0].text in first.names - statement.scope.declared
            )
            if head and (formula.signs[0] != "=" or is_beside or (after and after[0] in COPULAS)):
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
