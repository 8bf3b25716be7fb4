"""A proof of a typed statement under construction."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lemmalab.kernel.typed.facts import Fact
from lemmalab.kernel.typed.normal import Normaliser
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.proving import boxes, scalars
from lemmalab.proving.effort import Effort
from lemmalab.proving.typed import combinations
from lemmalab.statements import records
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term

WITH_WITNESS = ("extreme", "eigenvalue", "operator_norm")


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


Solver = Callable[["Draft", Relation], Proof | None]


@dataclass
class Draft:
    """solve: what proves a premise. reach: how many more broad strategies may be nested.

    taken: the facts that each step gave, or None where it failed.
    cones: matrices that are known to be positive semidefinite.
    claims: the facts that were given or claimed, as opposed to those that rules brought in.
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
    counter: Iterator[int] = field(default_factory=itertools.count)

    @property
    def normal(self) -> Normaliser:
        return self.scope.normal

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

    def have(self, claim: Relation, reach: int, work: float) -> list[str] | None:
        return self.add("have", *claim.terms, of=claim.op, reach=reach, work=work)

    def by_combination(
        self, goal: Relation, uses: Sequence[str], *, with_solver: bool
    ) -> Proof | None:
        """Having found which facts it takes, prove it from those alone."""
        found = self._combination(goal, uses, with_solver)
        if found is None:
            return None
        relations = [name for name in uses if isinstance(self.scope.known[name], Fact)]
        grams = [name for name in uses if name not in relations]
        fewer = [relations[k] for k in sorted(found.assumptions)]
        fewer += [grams[k] for k in sorted(found.matrices)]
        if len(fewer) < len(uses):
            with self.effort.limited(self.effort.left / 2):
                if again := self._combination(goal, fewer, with_solver):
                    found, uses = again, fewer
        return self._finished(Proof((), tuple(uses), False, "algebra", found.steps))

    def _combination(self, goal: Relation, uses: Sequence[str], with_solver: bool) -> Any:
        statement = self.scope.lowered(uses, goal, False).statement
        return combinations.prove(statement, self.effort, with_solver=with_solver)

    def by_scalars(
        self, goal: Relation, uses: Sequence[str], work: float, *, roots: bool = False
    ) -> Proof | None:
        """Hand the goal to the general provers."""
        statement = self.scope.lowered(uses, goal, roots).statement
        if ("unproved", statement) in self.effort.memory and work <= self.effort.memory[
            "unproved", statement
        ]:
            return None
        work, rate = min(work, self.effort.left), boxes.WORK / scalars.ALLOWANCE
        effort, intervals = Effort(work), boxes.Budget(int(work * rate))
        try:
            found = scalars.proof(statement, effort, intervals)
        except scalars.Unproved:
            found, self.effort.memory["unproved", statement] = None, work
        self.effort.was_cut |= effort.was_cut
        spent = max(work - effort.left, work - intervals.left / rate)
        self.effort.spend(min(spent, self.effort.left) if found else spent)
        return found and self._finished(
            Proof((), tuple(uses), roots, found["checker"], found["steps"])
        )  # type: ignore[return-value]

    def _finished(self, proof: Proof) -> Proof:
        return proof._replace(steps=needed(self.steps, [proof]))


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
        ending = {"roots": each.roots, "checker": each.checker, "proof": each.scalar}
        written = {"steps": [*map(step, each.steps)], "uses": [*each.uses], **ending}
        return written if each.checker else None

    parts = {"steps": [*map(step, steps)], "proofs": [*map(proof, proofs)]}
    return {"lemmas": [lemmas[k] for k in cited], "terms": table, **parts}
