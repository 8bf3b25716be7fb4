"""A proof of a typed statement under construction."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lemmalab.kernel.statement import Statement
from lemmalab.kernel.typed.facts import Fact
from lemmalab.kernel.typed.normal import Normaliser
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.proving import boxes, scalars
from lemmalab.proving.effort import Effort
from lemmalab.proving.typed import atoms, combinations, screening
from lemmalab.proving.typed.combinations import Level
from lemmalab.statements import records
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term

WITH_WITNESS = ("extreme", "eigenvalue", "operator_norm")
RATE = 200
"""The interval prover's operations for each unit of work that a leaf is given."""

_OPAQUE = {"sum": ("where", "sqrt"), "products": ("where",), "squares": ("where",)}
"""What a combination takes for a variable, since it would only have to show it defined."""


class Step(NamedTuple):
    name: str
    rule: str
    of: Any
    terms: tuple[Term, ...]
    proofs: tuple["Proof", ...]


class Proof(NamedTuple):
    """One without a checker stands for a goal that is evident."""

    steps: tuple[Step, ...] = ()
    uses: tuple[str, ...] = ()
    roots: bool = False
    checker: str = ""
    scalar: Any = None
    opaque: tuple[str, ...] = ()


Solver = Callable[["Draft", Relation], Proof | None]


@dataclass
class Draft:
    """solve: what proves a premise. reach: how many more broad strategies may be nested.

    taken: the facts that each step gave, or None where it failed.
    cones: matrices that are known to be positive semidefinite.
    claims: the facts that were given or claimed, as opposed to those that rules brought in.
    parts: the atoms of each term that was looked at.
    spare: facts that add next to nothing to the others, and would only slow a program down.
    """

    scope: Scope
    effort: Effort
    solve: Solver
    reach: int = 3
    steps: list[Step] = field(default_factory=list)
    taken: dict[Any, list[str] | None] = field(default_factory=dict)
    proved: dict[Fact, Proof] = field(default_factory=dict)
    cones: list[Term] = field(default_factory=list)
    claims: list[str] = field(default_factory=list)
    spare: set[str] = field(default_factory=set)
    parts: dict[Term, list[Term]] = field(default_factory=dict)
    counter: Iterator[int] = field(default_factory=itertools.count)

    @property
    def normal(self) -> Normaliser:
        return self.scope.normal

    @property
    def has_arrays(self) -> bool:
        return any(each.shape for each in self.normal.variables.values())

    def leaves(self, *roots: Term) -> list[Term]:
        for root in roots:
            if root not in self.parts:
                self.parts[root] = atoms.leaves(self.normal, root)
        return [*dict.fromkeys(atom for root in roots for atom in self.parts[root])]

    def prove(self, fact: Fact, reach: int, solve: Solver | None = None) -> Proof | None:
        if fact not in self.proved:
            scope, goal = self.scope.entered(fact)
            inner = replace(self, scope=scope, reach=reach, steps=[], proved={})
            inner.taken, inner.cones = dict(self.taken), list(self.cones)
            inner.claims = self.claims + [
                n for n in scope.known if n.startswith(f"if{scope.depth}")
            ]
            if not (
                proof := Proof() if scope.is_evident(goal) else (solve or self.solve)(inner, goal)
            ):
                return None
            self.proved[fact] = proof
        return self.proved[fact]

    def add(
        self,
        rule: str,
        *terms: Term,
        of: Any = None,
        reach: int = 0,
        work: float = 150,
        solve: Solver | None = None,
    ) -> list[str] | None:
        """Take a step if its premises can be proved, and name the facts that it gives."""
        if (key := (rule, of, terms)) in self.taken and (self.taken[key] is not None or not reach):
            return self.taken[key]
        self.taken[key] = None
        names = (f"u_{{{n}}}" for n in self.counter)
        name = next(each for each in names if each not in self.normal.variables)
        of = name if rule in WITH_WITNESS else of
        with self.effort.limited(work), suppress(ValueError):
            after, premises = self.scope.after(name, rule, of, terms)
            proofs = [*itertools.takewhile(bool, (self.prove(p, reach, solve) for p in premises))]
            if len(proofs) == len(premises):
                self.scope = after
                self.steps.append(Step(name, rule, of, terms, tuple(filter(None, proofs))))
                self.taken[key] = [each for each in after.known if each.startswith(f"{name}.")]
        return self.taken[key]

    def witness(self, facts: Sequence[str]) -> Term:
        """The variable that a step brought in bears the step's name."""
        return self.normal.variables[facts[0].rpartition(".")[0]].term

    def have(self, claim: Relation, reach: int, work: float) -> list[str] | None:
        return self.add("have", *claim.terms, of=claim.op, reach=reach, work=work)

    def by_combination(
        self, goal: Relation, uses: Sequence[str], level: Level = "products"
    ) -> Proof | None:
        """Having found which facts it takes, prove it from those alone."""
        found = self._combination(goal, uses, level)
        if found is None:
            return None
        relations = [name for name in uses if isinstance(self.scope.known[name], Fact)]
        grams = [name for name in uses if name not in relations]
        fewer = [relations[k] for k in sorted(found.assumptions)]
        fewer += [grams[k] for k in sorted(found.matrices)]
        if len(fewer) < len(uses):
            with self.effort.limited(self.effort.left / 2):
                if again := self._combination(goal, fewer, level):
                    found, uses = again, fewer
        return self._finished(Proof((), tuple(uses), False, "algebra", found.steps, _OPAQUE[level]))

    def _combination(self, goal: Relation, uses: Sequence[str], level: Level) -> Any:
        statement = self.scope.lowered(uses, goal, False, _OPAQUE[level]).statement
        if self._is_false(statement):
            return None
        if (key := (statement, level)) not in self.effort.memory:
            self.effort.memory[key] = combinations.prove(statement, self.effort, level)
        return self.effort.memory[key]

    def by_scalars(
        self, goal: Relation, uses: Sequence[str], work: float, *, roots: bool = False
    ) -> Proof | None:
        """Hand the goal to the general provers."""
        statement = self.scope.lowered(uses, goal, roots, ()).statement
        found, tried = self.effort.memory.get(statement, (None, 0))
        work = min(work, self.effort.left)
        if not found and work > 1.5 * tried and not self._is_false(statement):
            # Branch and bound is slow to give up, and on smooth polynomials it seldom helps.
            is_curved = boxes.is_transcendental(statement)
            is_apt = (is_first := scalars.prefers_intervals(statement)) or not self.has_arrays
            granted = min(int(work * RATE), boxes.WORK // (1 if is_first else 5)) * is_apt
            effort = Effort(min(work, 500) if is_curved else work)
            intervals, before = boxes.Budget(granted), effort.left
            with suppress(scalars.Unproved):
                found = scalars.proof(statement, effort, intervals)
            self.effort.memory[statement] = found, work if effort.was_cut else math.inf
            self.effort.was_cut |= effort.was_cut
            spent = before - effort.left + (granted - intervals.left) / scalars.OPERATIONS
            self.effort.spend(min(spent, self.effort.left))
        if not found:
            return None
        return self._finished(Proof((), tuple(uses), roots, found["checker"], found["steps"]))

    def seems_false(self, goal: Relation, uses: Sequence[str]) -> bool:
        return self._is_false(self.scope.lowered(uses, goal, False, ()).statement)

    def _is_false(self, statement: Statement) -> bool:
        self.effort.spend(0.3 + len(statement.nodes) / 200)
        return screening.is_false(statement)

    def _finished(self, proof: Proof) -> Proof:
        return proof._replace(steps=needed(self.steps, [proof]))


def by_combination_of(names: Sequence[str]) -> Solver:
    return lambda draft, goal: draft.by_combination(goal, names)


def by_scalars_from(names: Sequence[str]) -> Solver:
    def solve(draft: Draft, goal: Relation) -> Proof | None:
        proof = draft.by_combination(goal, names, "sum") or draft.by_combination(goal, names)
        return proof or draft.by_scalars(goal, names, draft.effort.left)

    return solve


def needed(steps: Sequence[Step], proofs: Sequence[Proof]) -> tuple[Step, ...]:
    """Keep the steps on which the proofs rest."""
    wanted, kept = set().union(*map(_mentioned, proofs)), list[Step]()
    for step in reversed(steps):
        if step.name in wanted or step.rule == "define":
            kept.insert(0, step)
            wanted |= _mentioned(Proof((step,)))
    return tuple(kept)


def _mentioned(proof: Proof) -> set[str]:
    facts = [*proof.uses, *(step.of for step in proof.steps if step.rule == "at")]
    names = {re.sub(r"[.:]\d+$", "", name) for name in facts}
    for step in proof.steps:
        names = names.union(*(term.free for term in step.terms), *map(_mentioned, step.proofs))
    return names


def steps_within(steps: Sequence[Step], proofs: Sequence[Proof]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from steps_within((), step.proofs)
    for proof in proofs:
        yield from steps_within(proof.steps, ())


def recorded(
    steps: Sequence[Step], proofs: Sequence[Proof], lemmas: Sequence[Any]
) -> dict[str, Any]:
    """Write the proof as `kernel.typed` reads it, with those of the lemmas that it cites."""
    every = [*steps_within(steps, proofs)]
    table, places = records.record_terms(term for step in every for term in step.terms)
    cited = sorted({step.of for step in every if step.rule == "cite"})

    def step(each: Step) -> list[Any]:
        of = cited.index(each.of) if each.rule == "cite" else each.of
        return [
            each.name,
            each.rule,
            of,
            [places[t] for t in each.terms],
            [*map(proof, each.proofs)],
        ]

    def proof(each: Proof) -> dict[str, Any] | None:
        ending = {
            "roots": each.roots,
            "opaque": [*each.opaque],
            "checker": each.checker,
            "proof": each.scalar,
        }
        written = {"steps": [*map(step, each.steps)], "uses": [*each.uses], **ending}
        return written if each.checker else None

    parts = {"steps": [*map(step, steps)], "proofs": [*map(proof, proofs)]}
    return {"lemmas": [lemmas[k] for k in cited], "terms": table, **parts}
