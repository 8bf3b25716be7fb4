"""Checks the proof of a typed statement, which speaks of every size and every function of a class.

Steps derive facts by the theorems of rules.py. A proof ends when some of its facts give its goal
as a scalar statement, which the checker writes itself and hands to a scalar checker.

    whole   {"lemmas": [[statement, whole]], "terms": table, "steps": [step], "proofs": [proof]}
            or {"lemmas": [...], "chain": true}, where the lemmas lead from one side to the other
    step    [name, rule, of, [places in the table], [a proof of each premise]]
    proof   {"steps": [step], "uses": [names of facts], "roots", "opaque": as `Lowering` has,
            "checker": name, "proof": its steps}, or null, where the goal is evident
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lemmalab.kernel.polynomials import Meter, require
from lemmalab.kernel.typed.facts import Fact
from lemmalab.kernel.typed.lowering import Lowering
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.statements import records
from lemmalab.statements.statement import Relation, Statement
from lemmalab.statements.terms import Term

Json = Mapping[str, Any]
_ORDERED = {"==", "<=", "<"}


class Leaf(NamedTuple):
    """A scalar statement that was accepted, with the goal and the facts that it stands for."""

    lowering: Lowering
    goal: Relation
    uses: Mapping[str, Any]
    checker: str
    steps: Any


@dataclass
class Checker:
    """scalar: the checkers of scalar statements, by name. The rest is what it has accepted."""

    scalar: Mapping[str, Callable[..., None]]
    meter: Meter = field(default_factory=Meter)
    rules: set[str] = field(default_factory=set)
    leaves: list[Leaf] = field(default_factory=list)
    lemmas: list[Any] = field(default_factory=list)

    def check(self, statement: Statement, whole: Json) -> None:
        """Raise an exception unless this proves the statement."""
        lemmas = [records.parse(stated) for stated, _ in whole["lemmas"]]
        for lemma, stored in zip(lemmas, whole["lemmas"], strict=True):
            if stored not in self.lemmas:
                self.check(lemma, stored[1])
                self.lemmas.append(stored)
        if whole.get("chain"):
            self.rules.add("chain")
            require(is_chain(statement, lemmas), "the links do not give the statement")
            return
        table, start = records.parse_terms(whole["terms"]), Scope.of(statement, lemmas, self.meter)
        self._prove(
            self._follow(start, whole["steps"], table), start.goals(), whole["proofs"], table
        )

    def _follow(self, scope: Scope, steps: Sequence[Any], table: Mapping[int, Term]) -> Scope:
        for name, rule, of, places, proofs in steps:
            after, premises = scope.after(name, rule, of, [table[place] for place in places])
            self._prove(scope, premises, proofs, table)
            self.rules.add(rule)
            scope = after
        return scope

    def _prove(
        self, scope: Scope, facts: Sequence[Fact], proofs: Sequence[Any], table: Mapping[int, Term]
    ) -> None:
        require(len(facts) == len(proofs), "a premise has no proof")
        for fact, proof in zip(facts, proofs, strict=True):
            inside, goal = scope.entered(fact)
            if proof is None:
                require(inside.is_evident(goal), "a premise is not evident")
                continue
            inside = self._follow(inside, proof["steps"], table)
            lowering = inside.lowered(proof["uses"], goal, proof["roots"], proof["opaque"])
            self.scalar[proof["checker"]](lowering.statement, proof["proof"])
            uses = {name: inside.known[name] for name in proof["uses"]}
            self.leaves.append(Leaf(lowering, goal, uses, proof["checker"], proof["proof"]))


def is_chain(statement: Statement, links: Sequence[Statement]) -> bool:
    """Say whether links that assume no more than the statement lead from its left to its right."""
    goal, side = statement.goal, statement.goal.left
    for link in links:
        given = {*statement.variables, *statement.hypotheses}
        left, right = link.goal.terms[
            :: -1 if link.goal.op == "==" and side != link.goal.left else 1
        ]
        if not given >= {*link.variables, *link.hypotheses} or left != side:
            return False
        side = right
    ops = {link.goal.op for link in links}
    allowed = {"==": {"=="}, "<<": {"==", "<<"}, "<=": _ORDERED, "<": _ORDERED}.get(goal.op, set())
    is_even = all(each.shape == side.shape for link in links for each in link.goal.terms)
    is_strict = goal.op != "<" or "<" in ops
    return bool(ops) and side == goal.right and ops <= allowed and is_even and is_strict
