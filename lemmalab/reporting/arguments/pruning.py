"""Finds the part of a typed certificate on which its conclusion rests.

A prover offers each scalar step many facts, and the certificate keeps them all. A reader should
see only those that the step's contradiction is traced back to.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lemmalab.kernel.algebra import Branch, Steps
from lemmalab.kernel.atoms import Signs
from lemmalab.kernel.polynomials import Meter, Polynomial
from lemmalab.kernel.statement import Statement
from lemmalab.kernel.typed.facts import Fact
from lemmalab.kernel.typed.lowering import Lowering
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term

Json = Mapping[str, Any]


class _Traced(Branch):
    """seen: the steps on which the one at hand has drawn. needed: those on which a goal rests."""

    def __init__(self, statement: Statement) -> None:
        self.steps: dict[int, Any] = {}
        self.origins: dict[int | str, tuple[Polynomial | None, frozenset[int]]] = {}
        self.seen, self.needed = set[int](), set[int]()
        super().__init__(statement, Meter())

    def follow(self, steps: Steps) -> None:
        """Leave in `seen`, which all cases share, what closed this case."""
        for step in steps:
            if not self.absurd:
                self.steps[id(step)] = step
                self.seen.clear()
                self.seen.add(id(step))
                getattr(self, step[0])(*step[1:])
                self.needed.update({id(step), *self.seen} if step[0] == "goal" else ())

    def normal(self, polynomial: Polynomial) -> tuple[Polynomial, int]:
        parts = [polynomial]
        for name, numerator, denominator in self.solved:
            if any(self.ring.uses(each, name) for each in parts):
                parts += [numerator, denominator]
                self.seen.update(
                    self.origins.setdefault(id(numerator), (numerator, frozenset(self.seen)))[1]
                )
        return super().normal(polynomial)

    def signs(self, polynomial: Polynomial) -> Signs:
        monic, _ = self.normal(polynomial)
        self.seen.update(*(self.origins[id(fact)][1] for fact, _ in self.facts if fact == monic))
        return super().signs(polynomial)

    def learn(self, polynomial: Polynomial, signs: Signs) -> None:
        """A substitution learns each earlier fact again, and those must not be mixed up."""
        if self.absurd:
            return
        for _, numerator, _ in self.solved[-1:]:
            self.origins.setdefault(id(numerator), (numerator, frozenset(self.seen)))
        before, count = {*self.seen}, len(self.facts)
        self.seen.update(self.origins.get(id(polynomial), (None, ()))[1])
        super().learn(polynomial, signs)
        for fact, _ in self.facts[count:]:
            self.origins[id(fact)] = fact, frozenset(self.seen)
        if not self.absurd:
            self.seen.intersection_update(before)

    def solve(self, name: str, text: str) -> None:
        super().solve(name, text)
        self.origins.setdefault(id(self.solved[-1][1]), (self.solved[-1][1], frozenset(self.seen)))

    def split(self, text: str, written: str, otherwise: Steps) -> None:
        own = {*self.seen}
        super().split(text, written, otherwise)
        if self.facts and not self.absurd:
            fact, origin = self.origins[id(self.facts[-1][0])]
            self.origins[id(fact)] = fact, origin | own
        self.seen.update(own)


def _needed(statement: Statement, steps: Steps) -> dict[int, Any]:
    """Return the steps, at any depth, that the goal rests on, each by its `id`."""
    branch = _Traced(statement)
    branch.follow(steps)
    needed = branch.needed | (branch.seen if branch.absurd else set())
    return {key: step for key, step in branch.steps.items() if key in needed}


class Step(NamedTuple):
    """facts: the names of those of its conclusions that are used. premises: None if left out."""

    rule: str
    of: Any
    args: Sequence[Term]
    scope: Scope
    facts: Sequence[str]
    premises: Sequence["Proof"] | None


class Proof(NamedTuple):
    """outer, scope: before it, and at its end. needed: its scalar steps that count, if known."""

    outer: Scope
    scope: Scope
    goal: Relation
    steps: Sequence[Step]
    uses: Sequence[str]
    stored: Json
    lowering: Lowering
    needed: Mapping[int, Any] | None


@dataclass
class Pruner:
    """known: the checker's work, which is kept for when the proof is told again more briefly."""

    table: Mapping[int, Term]
    known: dict[int, Any] = field(default_factory=dict)

    def proof(
        self, outer: Scope, fact: Fact, stored: Json, depth: int, before: Sequence[Any] = ()
    ) -> tuple[Proof, set[str]]:
        """Return what is to be told, and the facts from outside that it uses.

        depth: how many levels of premises to follow. before: steps to take first.
        """
        if id(stored) not in self.known:
            self.known[id(stored)] = self._followed(outer, fact, stored, before)
        proof, taken = self.known[id(stored)]
        wanted, steps = {*proof.uses}, []
        for (name, rule, of, _, proofs), args, earlier, later, premises in reversed(taken):
            own = sorted(each for each in wanted if each.rpartition(".")[0] == name)
            if not own and len(later.normal.variables) == len(earlier.normal.variables):
                continue
            wanted = wanted.difference(own).union([of] * (rule == "at"))
            told = [
                (premise, each)
                for premise, each in zip(premises, proofs, strict=True)
                if own and each and premise.goal.left != premise.goal.right and rule != "given"
            ]
            found = [self.proof(earlier, *each, depth - 1) for each in told if depth]
            wanted.update(*(uses for _, uses in found))
            given = [each for each, _ in found] if len(found) == len(told) else None
            steps.append(Step(rule, of, args, later, own, given))
        return proof._replace(steps=steps[::-1]), wanted

    def _followed(
        self, outer: Scope, fact: Fact, stored: Json, before: Sequence[Any]
    ) -> tuple[Proof, list[Any]]:
        offered, taken = offered_facts([*before, *stored["steps"]], stored["uses"]), []

        def following(scope: Scope, steps: Sequence[Any]) -> Scope:
            for step in steps:
                name, rule, of, places, _ = step
                is_witness = isinstance(of, str) and rule not in ("at", "have", "cases")
                if name in offered or is_witness or rule == "define":
                    args = [self.table[place] for place in places]
                    later, premises = scope.after(name, rule, of, args)
                    taken.append((step, args, scope, later, premises))
                    scope = later
            return scope

        outer = following(outer, before)
        scope, goal = outer.entered(fact)
        scope, uses, needed = following(scope, stored["steps"]), stored["uses"], None
        lowering = scope.lowered(uses, goal, stored["roots"], stored["opaque"])
        if stored["checker"] == "algebra":
            needed = _needed(lowering.statement, stored["proof"])
            facts, grams = (
                [u for u in uses if isinstance(scope.known[u], k)] for k in (Fact, list)
            )
            kept = {facts[given[0]] for rule, *given in needed.values() if rule == "assume"}
            kept |= {grams[given[0]] for rule, *given in needed.values() if rule == "cholesky"}
            kept |= {
                grams[k] for rule, *given in needed.values() if rule == "form" for k in given[0]
            }
            uses = [each for each in uses if each in kept]
        return Proof(outer, scope, goal, (), uses, stored, lowering, needed), taken


def offered_facts(steps: Sequence[Any], uses: Sequence[str]) -> set[str]:
    """Name the steps, at any depth, whose conclusions the certificate says that it uses."""
    names = {each.rpartition(".")[0] for each in uses}
    for name, rule, of, _, proofs in reversed(steps):
        if name in names:
            names.update([of.rpartition(".")[0]] if rule == "at" else ())
            names.update(*(offered_facts(each["steps"], each["uses"]) for each in proofs if each))
    return names
