"""Follows a typed certificate, as kernel/typed/scopes.py does, and writes the tactics for it.

A step is written only when something asks for one of its conclusions.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import chain
from typing import Any

from lemmalab.kernel.statement import Variable
from lemmalab.kernel.typed.facts import Fact
from lemmalab.kernel.typed.forms import rank
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.reporting.coq import theorems
from lemmalab.reporting.coq.statement import Relation, conditions, conjunction, quadratic
from lemmalab.reporting.coq.syntax import ZERO, make
from lemmalab.reporting.coq.typed import trees
from lemmalab.reporting.coq.typed.context import Declared
from lemmalab.reporting.coq.typed.meaning import Meaning
from lemmalab.reporting.coq.typed.plain import Known, Prover, needed
from lemmalab.reporting.coq.typed.stating import Stated, declare
from lemmalab.reporting.coq.typed.trees import at, implied, nat, put, required
from lemmalab.statements.terms import Term, const, var, walk

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Frame:
    """What is known at one place in a proof.

    lines: the tactics of the innermost goal. after: takes a step. cited: states an earlier lemma.
    """

    scope: Scope
    here: Prover
    meaning: Meaning
    stated: Stated
    facts: Mapping[str, Callable[[], Known]]
    after: Callable[["Frame", Sequence[Any]], "Frame"]
    cited: Callable[[int], tuple[Stated, str]]
    table: Mapping[int, Term]
    lines: list[str] = field(default_factory=list)

    def have(self, claim: Term, proof: str) -> Known:
        if proof.isidentifier():
            return claim, proof
        name, text = self.here.sheet.fresh("H"), self.here.sheet.text(claim, 200)
        self.lines.append(f"assert ({name} : {text}) by exact {proof}.")
        return claim, name

    def applied(self, lemma: str, given: Sequence[str], claims: Sequence[Term]) -> list[Known]:
        """Apply a lemma that concludes all of these claims."""
        rest, found = self.here.sheet.fresh("H"), []
        self.lines.append(f"pose proof ({' '.join([lemma, *given])}) as {rest}.")
        for claim in claims[:-1]:
            found.append((claim, f"(proj1 {rest})"))
            rest = f"(proj2 {rest})"
        return [*found, (claims[-1], rest)]

    def following(self, steps: Sequence[Any]) -> "Frame":
        return reduce(self.after, steps, self)

    def prove(self, fact: Fact, proof: Json | None, claims: Sequence[Term]) -> list[str]:
        """Prove claims that have the fact's variables and hypotheses, from the fact's proof."""
        if proof is None:
            return [needed(self.here.evident(claim), "an evident step") for claim in claims]
        if fact.variables or fact.hypotheses:
            return [self._generally(fact, proof, claim) for claim in claims]
        scope, goal = self.scope.entered(fact)
        return replace(self, scope=scope)._concluded(goal, proof, claims)

    def _generally(self, fact: Fact, proof: Json, whole: Term) -> str:
        (scope, goal), sheet = self.scope.entered(fact), self.here.sheet
        meaning, facts, claim, introduced = self.meaning, dict(self.facts), whole, []
        for name in [*scope.normal.variables][len(self.scope.normal.variables) :]:
            claim = trees.opened(claim)
            parts = ("nat", *claim.args[:2]) if claim.op == "each" else (claim.value,)
            declared = declare(sheet, name, lambda new: Declared(new, *parts))  # noqa: B023
            meaning = meaning.declaring(name, partial(sheet.declared.get, declared.name))  # type: ignore[arg-type]
            introduced += [declared.name, *declared.hypotheses(str)]
            own = var(declared.name)
            claim = at(claim.args[-1], nat(own) if declared.low else own)
        for place in range(len(fact.hypotheses)):
            introduced.append(name := sheet.fresh("H"))
            facts[f"if{scope.depth}.{place}"] = partial(tuple, (claim.args[0], name))  # type: ignore[assignment]
            claim = claim.args[1]
        inside = replace(self, scope=scope, meaning=meaning, facts=facts, lines=[])
        [last] = inside._concluded(goal, proof, [claim])
        name = sheet.fresh("H")
        self.lines.append(f"assert ({name} : {sheet.text(whole, 200)}).")
        self.lines.append(f"{{ intros {' '.join(introduced)}.")
        self.lines.extend([*(f"  {line}" for line in inside.lines), f"  exact {last}. }}"])
        return name

    def known(self, name: str) -> Known:
        """Return a fact by the kernel's name. The ends of an index follow from its range."""
        if name in self.facts:
            return self.facts[name]()
        claim = self.meaning.fact(self.scope.known[name])  # type: ignore[arg-type]
        return claim, needed(self.here.evident(claim), "the range of an index")

    def _concluded(self, goal: Any, proof: Json, claims: Sequence[Term]) -> list[str]:
        @cache
        def results() -> tuple[Prover, list[Known]]:
            inside = self.following(proof["steps"])
            lengths = inside._lengths(goal, proof) if proof["roots"] else ()
            here = replace(self.here, lengths=lengths)
            return here, replace(inside, here=here)._leaf(goal, proof)

        is_about_terms = [goal.left == goal.right or c is not claims[-1] for c in claims]
        return [
            (is_plain and self.here.evident(claim, 0))
            or needed(Prover.among(*results(), claim), "a scalar step's conclusion")
            for claim, is_plain in zip(claims, is_about_terms, strict=True)
        ]

    def _lengths(self, goal: Any, proof: Json) -> tuple[Term, ...]:
        """List the Euclidean norms that the scalar step may have written as roots."""
        normal, used = self.scope.normal, [self.scope.known[name] for name in proof["uses"]]
        sides = [goal.terms, *(e.goal.terms if isinstance(e, Fact) else chain(*e) for e in used)]

        def is_number(term: Term) -> bool:
            return not term.shape and term.free <= normal.variables.keys()

        every = walk(*(side for each in sides for side in each))
        parts = [e for e in every if is_number(e) and e.op in ("norm", "frobenius")]
        atoms = (atom for each in parts for monomial in normal.value(each) for atom, _ in monomial)
        found = {self.meaning(each) for each in atoms if each.op in ("norm", "frobenius")}
        return tuple(sorted(found, key=rank))

    def _leaf(self, goal: Any, proof: Json) -> list[Known]:
        """Apply the scalar theorem to the atoms, and return what it concludes."""
        lowering = self.scope.lowered(proof["uses"], goal, proof["roots"], proof["opaque"])
        here = self.here
        theorem, lemma = theorems.lemma(lowering.statement, proof["checker"], proof["proof"])
        relations = [*theorem.assumptions, *theorem.goals]
        entries = [entry for rows in theorem.semidefinite for row in rows for entry in row]
        parts = [*entries, *(side for each in relations for side in (each.left, each.right))]
        shown = frozenset[str]().union(*(each.free for each in parts))
        values = {
            each.name: self.meaning(atom) if each.name in shown else _plain_value(each)
            for atom, each in zip(lowering.atoms, theorem.variables, strict=True)
        }

        def claim(relation: Relation) -> Term:
            return put(make(relation.op, relation.left, relation.right), values)

        def needs(*sides: Term) -> list[Term]:
            return [put(required(each), values) for each in conditions(*sides)]

        def plain(wanted: Term) -> str:
            return needed(here.evident(wanted), "the range of an atom")

        given = [here.text(each) for each in values.values()]
        given += [conjunction([plain(claim(end)) for end in ends]) for ends in theorem.ends if ends]
        given += [plain(make("whole", values[f"x{place}"])) for place in theorem.wholes]
        wanted = [
            implied(needs(*chain(*rows)), put(_semidefinite(rows), values)) if rows else None
            for rows in theorem.semidefinite
        ]
        wanted += [
            implied(needs(each.left, each.right), claim(each)) if each != theorems.TRIVIAL else None
            for each in theorem.assumptions
        ]
        uses = sorted(proof["uses"], key=lambda name: isinstance(self.scope.known[name], Fact))
        for name, each in zip(uses, wanted, strict=True):
            found = (
                here.carried(_as_given(here, self.known(name)), each) if each else "(Rle_refl 0)"
            )
            given.append(needed(found, "a fact in its normal form"))
        [last], lemma = theorem.goals, here.sheet.named("Lemma", lemma)
        *results, (_, rest) = self.applied(
            lemma, given, [*needs(last.left, last.right), claim(last)]
        )
        if goal.op in ("<=", "=="):
            return [(claim(last), rest), *results]
        gap = put(last.right.args[1], values)
        apart = needed(here.among(results[::-1], make("!=", gap, ZERO)), "a strict step")
        if goal.op == "<":
            return [(make("<", ZERO, gap), f"(strictly {apart} {rest})"), *results]
        return [(make("!=", ZERO, gap), f"(not_eq_sym {apart})"), *results]


def _plain_value(variable: Variable) -> Term:
    """Any number in its range will do for a variable that the lemma does not use."""
    value = next((end for end in (variable.low, variable.high) if end is not None), Fraction(0))
    rounded = math.ceil if variable.low is not None else math.floor
    return const(rounded(value) if variable.integer else value)


def _as_given(here: Prover, known: Known) -> Known:
    """The scalar checkers have no relation !=."""
    claim, proof = known
    if claim.op == "implies":
        name = here.sheet.fresh("G")
        rest, inner = _as_given(here, (claim.args[1], f"({proof} {name})"))
        if rest == claim.args[1]:
            return known
        return implied(claim.args[:1], rest), f"(fun {name} => {inner})"
    if claim.op != "!=":
        return known
    gap = trees.slack(claim)
    return make("<", ZERO, make("where", gap, gap, -gap)), f"(apart {proof})"


def _semidefinite(rows: Any) -> Term:
    names = [f"y0_{k}" for k in range(len(rows))]
    return trees.for_all("R", names, make("<=", ZERO, quadratic(rows, [*map(var, names)])))
