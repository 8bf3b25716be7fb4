"""Go through a paper in its order, carrying the scope, and read each claim where it stands."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from lemmalab.reading import calculations, caveats, chains, claims
from lemmalab.reading.background import background
from lemmalab.reading.chains import Lines
from lemmalab.reading.claims import Cited, Stated
from lemmalab.reading.document import Document, document
from lemmalab.reading.expansion import Expansion
from lemmalab.reading.facts import (
    EVERYTHING,
    RANGE,
    Condition,
    Definition,
    Doubt,
    Fact,
    Kind,
    Level,
    Scope,
)
from lemmalab.reading.formulas.nodes import Node
from lemmalab.reading.hints import Hint, hint
from lemmalab.reading.meaning import ranks
from lemmalab.reading.meaning.inference import inferred
from lemmalab.reading.outline import Link
from lemmalab.reading.owners import is_sketch
from lemmalab.reading.passages import Passage, Piece
from lemmalab.reading.prose.reaches import REWORKING
from lemmalab.reading.prose.sentences import Sentence, quoted, sentences
from lemmalab.reading.roles import asserted, role
from lemmalab.reading.steps import proof_links
from lemmalab.reading.superscripts import lowered
from lemmalab.reading.telling import lapsed, softened
from lemmalab.reading.tokens import Token

Part = Sentence | Passage | Token


class Walk:
    """extra: the hints of a side file, by their passage. steps: whether proofs are to be read."""

    def __init__(
        self,
        paper: Document,
        owners: Mapping[Passage, Passage],
        expansion: Expansion,
        extra: Mapping[Passage, Sequence[Token]],
        *,
        steps: bool,
    ) -> None:
        self.paper, self.expansion, self.extra = paper, expansion, extra
        passages = [paper.body, *paper.body.inside()]
        self.parts: dict[Passage, list[Part]] = lowered(
            {each: sentences(asserted(each)) for each in passages}
        )
        self.owners, self.steps = owners, steps
        self.numbered = {f"{p.title} {p.number}".lower(): p for p in passages if p.number}
        self.equations = {
            label: formula
            for passage in passages
            for sentence in self._sentences(passage)
            for formula in reversed(sentence.formulas)
            if formula.signs
            for label in formula.labels
        }
        self.afterwords = {
            one: list(caveats.afterword(other))
            for parts in self.parts.values()
            for one, other in pairwise(parts)
            if isinstance(one, Passage) and isinstance(other, Sentence) and other.after != "section"
        }
        self.said = cache(self._said)
        self.above: dict[Passage, Passage | None] = {}
        self.current = paper.body
        self.statements: dict[Passage, Stated] = {}
        self.lines: dict[Passage, Lines] = {}

    def links(self) -> dict[Passage, list[Link]]:
        body = self.paper.body
        everything = [part for part in self.parts[body] if not isinstance(part, Token)]
        scope = Scope(
            later=Scope()
            .adding(
                _distant(fact)
                for each in everything
                for fact in self.said(each)
                if not (isinstance(fact, Doubt) and fact.remark)
            )
            .facts
        )
        for token in (*self.extra.get(body, ()), *body.hints):
            scope = hint(token, self.expansion, Level.TEXT).applied(scope)
        for part in self.parts[body]:
            if isinstance(part, Token):
                scope = hint(part, self.expansion, Level.TEXT).applied(scope)
                continue
            if isinstance(part, Sentence) and part.after == "section":
                scope = scope.changing(list(scope.facts), lapsed)
            if isinstance(part, Passage):
                self._passage(part, scope)
            elif calculations.calculates(part):
                self._calculations([part], scope, body)
            leaves = (
                caveats.on_rules(part, scope)
                if isinstance(part, Sentence)
                else self._left_behind(part, scope)
            )
            scope = scope.adding([*self.said(part), *leaves])
        return {
            passage: [each for each in lines.links if self.steps or each.role == "printed"]
            for passage, lines in self.lines.items()
        }

    def _calculations(self, own: Sequence[Sentence], scope: Scope, home: Passage) -> None:
        if self.steps and own:
            lines = self.lines.setdefault(home, Lines({}))
            prior = lines.prior
            calculations.read(own, scope, lines, self._cite)
            lines.prior = prior

    def _sentences(self, passage: Passage) -> list[Sentence]:
        return [each for each in self.parts[passage] if isinstance(each, Sentence)]

    def _said(self, part: Sentence | Passage) -> tuple[Fact, ...]:
        """What a sentence of the text, an assumption, a definition or an algorithm says."""
        if isinstance(part, Sentence):
            return tuple(background(part))
        if part.kind == "proof" or (part.kind == "result" and role(part) == "claim"):
            return tuple(
                f for each in part.inside() if each.kind == "algorithm" for f in self.said(each)
            )
        is_assumption = role(part) == "premise" and "defin" not in part.title.lower()
        kind = (
            "algorithm" if part.kind == "algorithm" else "assumption" if is_assumption else "text"
        )
        facts: list[Fact] = []
        branched = False
        for sentence in self._sentences(part):
            branched = branched or (kind == "algorithm" and "if" in sentence.items)
            for fact in background(sentence, kind):
                if isinstance(fact, Definition) and (branched or role(part) == "aside"):
                    fact = replace(fact, unsure="is defined under a condition, or in an aside")
                facts.append(fact)
            if kind == "algorithm" and REWORKING.intersection(sentence.everything):
                earlier = (e.head.text for e in facts if isinstance(e, Definition))
                names = frozenset({*sentence.names, *earlier})
                phrase = quoted(sentence.items)
                facts.append(Doubt(names, phrase, standing=True, where=sentence.where))
        return tuple(facts)

    def _left_behind(self, part: Passage, scope: Scope) -> Iterator[Fact]:
        """A later result may go on with the symbols of this one, without declaring them again."""
        if not (statement := self.statements.get(part)):
            return
        own = {name for fact in statement.facts for name in fact.names} - {EVERYTHING}
        new = frozenset(
            name for name in own if all(isinstance(f, Doubt) for f in scope.facts.get(name, ()))
        )
        for fact in statement.facts:
            if (
                isinstance(fact, Definition)
                and fact.names <= new
                and not (
                    len(fact.head.text) == 1 and fact.head.text.islower() and not fact.head.kids
                )
            ):
                yield replace(fact, level=Level.TEXT, unsure="is defined in an earlier result")
        where = f"{part.start.file}:{part.start.line}"
        yield Doubt(
            new,
            f"whether the setting of {part.title} {part.number} still holds",
            inherited=True,
            where=where,
        )

    def _cite(self, label: str) -> Cited | None:
        passage = self.paper.labels.get(label) or self.numbered.get(label)
        is_corollary = self.current.title.lower().startswith("cor")
        if label == claims.ABOVE or (label == claims.SOURCE and is_corollary):
            passage = self.above.get(self.current)
        if formula := self.equations.get(label):
            lines = chains.conditions(formula)
            stated = (line for each in self.statements.values() for line in each.conclusions)
            return Cited(conclusions=[each for each in stated if each in lines] or lines)
        if passage in self.statements:
            statement = self.statements[passage]
            is_single = sum(bool(told.claims) for _, _, told in statement.parts) == 1
            facts = statement.facts if is_single else [softened(each) for each in statement.facts]
            return Cited(facts, statement.conclusions)
        if (
            not passage
            or passage.kind not in ("result", "algorithm")
            or (passage.kind == "result" and role(passage) == "claim")
        ):
            return None
        firm = [
            replace(f, level=Level.STATEMENT, soft=f.soft and not f.standing)
            for f in self.said(passage)
        ]
        return Cited(firm)

    def _titled(self, passage: Passage) -> Iterator[Doubt]:
        """A title such as "The case p < 1" may hold a condition, or else the claim itself."""
        for title in self.paper.titles.get(passage, ()):
            pieces: list[Piece] = []
            with suppress(ValueError):  # a heading that runs on into the text may be cut short
                pieces = document(title).body.pieces
            for said in (each for each in sentences(pieces) if isinstance(each, Sentence)):
                phrase, words = f"the title {quoted(said.items)}", set(said.items)
                if words & caveats.FAULTY and not words & {"discovery", "positive", "alarm"}:
                    yield Doubt(frozenset({EVERYTHING}), phrase, firm=True, where=said.where)
                if any(each.signs for each in said.formulas) or words & {"small", "large"}:
                    yield Doubt(
                        said.names, phrase, level=Level.STATEMENT, standing=True, where=said.where
                    )

    def _passage(self, passage: Passage, scope: Scope) -> None:
        if passage.kind == "result" and role(passage) == "claim":
            self.above[passage], self.current = next(reversed(self.statements), None), passage
            around = [*self._titled(passage), *self.afterwords.get(passage, ())]
            statement = claims.stated(self._sentences(passage), scope.adding(around), self._cite)
            self.statements[passage] = statement
            self.lines[passage] = lines = Lines(self._ranks(passage, statement.scope), self.steps)
            claims.statement_links(statement, lines, partial(self._hinted, passage))
            for inner in passage.pieces:
                if isinstance(inner, Passage):
                    self._passage(inner, statement.scope)
        elif passage.kind == "result" and role(passage) == "aside":
            if any(map(calculations.calculates, own := self._sentences(passage))):
                self._calculations(own, scope, passage)
        elif passage.kind == "proof":
            self._proof(passage, scope)

    def _proof(self, proof: Passage, scope: Scope) -> None:
        owner = self.owners.get(proof)
        steps = [each for each in self.parts[proof] if not isinstance(each, Token)]
        inner = [each for each in steps if isinstance(each, Passage)]
        if owner is None or role(owner) != "claim" or is_sketch(proof):
            # Its hypotheses are not known, or it does not mean its lines to the letter.
            setting = self.statements[owner].scope if owner in self.statements else scope
            if owner is None or role(owner) == "claim":
                self._calculations(self._sentences(proof), setting, owner or self.paper.body)
            for each in inner:
                self._passage(each, scope)
            return
        if not self.steps:  # a result inside the proof needs what was said before it
            steps = steps[: steps.index(inner[-1]) + 1] if inner else []
            if not steps:
                return
        # The statement is told again, since notation may have come between it and its proof.
        self.current = owner
        statement = claims.stated(self._sentences(owner), self._since(owner, scope), self._cite)
        lines = self.lines.get(owner) or Lines(self._ranks(owner, statement.scope), self.steps)
        self.lines[owner] = lines
        lines.earlier.clear()
        statement.scope = self._hinted(owner, statement.scope.adding(self._titled(proof)))
        proof_links(steps, statement, lines, self._cite, self._passage)

    def _since(self, owner: Passage, scope: Scope) -> Scope:
        """The scope at a proof, with the paper's symbols as they were at its statement."""
        if owner not in self.statements:
            return scope
        before = self.statements[owner].outer
        return replace(
            scope,
            facts={
                **scope.facts,
                **before.facts,
                **{n: before.about(n) for n in self.statements[owner].names},
            },
        )

    def _hinted(self, claim: Passage, scope: Scope) -> Scope:
        for each in self._hints(claim):
            scope = each.applied(scope)
        return scope

    def _hints(self, claim: Passage) -> list[Hint]:
        proofs = [proof for proof, owner in self.owners.items() if owner is claim]
        tokens = [*self.extra.get(claim, ()), *(t for each in (claim, *proofs) for t in each.hints)]
        return [hint(each, self.expansion, Level.PROOF) for each in tokens]

    def _ranks(self, claim: Passage, scope: Scope) -> dict[ranks.Key, int]:
        proofs = [proof for proof, owner in self.owners.items() if owner is claim]
        formulas = [
            f for each in (claim, *proofs) for s in self._sentences(each) for f in s.formulas
        ]
        nodes = [
            Node("relation", " ".join(each.signs), each.sides)
            for each in formulas
            if "\\in" not in each.signs
        ]
        return inferred(nodes, self._hinted(claim, scope), {})


def _distant(fact: Fact) -> Fact:
    """What the paper says only later may be about something else."""
    if isinstance(fact, Definition):
        return replace(fact, unsure=fact.unsure or "is defined only later")
    if isinstance(fact, Kind | Condition):
        return Doubt(fact.names, "what is said later", where=fact.where, reach=RANGE)
    if isinstance(fact, Doubt) and not fact.standing:
        return lapsed(fact.at_most(RANGE))
    return fact
