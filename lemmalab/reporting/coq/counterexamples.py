"""Proves that a statement is false, by working it out at one point."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce

from flint import ctx

from lemmalab.kernel.atoms import ANY, NONNEGATIVE, Signs
from lemmalab.reporting.coq import matrices
from lemmalab.reporting.coq.kinks import Reader
from lemmalab.reporting.coq.regions import Empty, Region
from lemmalab.reporting.coq.script import Script, Sign, named, number
from lemmalab.reporting.coq.smooth import Guide
from lemmalab.reporting.coq.statement import (
    RELATIONS,
    Matrix,
    Relation,
    Theorem,
    conditions,
    conjunction,
    quadratic,
)
from lemmalab.reporting.coq.syntax import Unexportable, substituted, text
from lemmalab.statements.terms import Term, var

MAX_CHARACTERS = 150_000
PRECISION = 1000
"""A little less than the most that the library asks of Coq's intervals."""


def written(theorem: Theorem, point: Sequence[Term]) -> str:
    """State that the hypotheses hold and a goal fails, all being defined, and so the negation."""
    with _working_out(point) as at:
        failing, proof = at.refuted(theorem)
    unknowns = [f"x{place}" for place in range(len(point))]
    tactics = at.closed(f"{'exists ' + ', '.join(unknowns) + '. ' if point else ''}exact {proof}.")
    taken = f"as ({' & '.join([*unknowns, 'C'])}). specialize (S {' '.join(unknowns)})"
    taken = f"destruct counterexample {taken}" if point else "pose proof counterexample as C"
    stated = replace(theorem, goals=(failing,)).written(is_denied=True)
    return (
        f"Theorem counterexample :\n{stated}.\nProof.\n{tactics}Qed.\n\n"
        f"Corollary refutation : ~ (\n{theorem.written()}).\nProof.\n"
        f"  intro S. {taken}. cbv zeta in *. tauto.\nQed.\n"
    )


def signed(term: Term, wanted: Signs) -> tuple[Signs, str, str]:
    """Work out the sign of a term without variables. Return it, as a claim too, and the tactics."""
    with _working_out(()) as at:
        sign = at.signed(term, wanted)
    return sign.signs, f"sign {named(sign.signs)} ({text(term)})", at.closed(f"exact {sign.proof}.")


@contextmanager
def _working_out(point: Sequence[Term]) -> Iterator["_Point"]:
    with ctx.workprec(PRECISION):
        try:
            yield _Point(point)
        except Empty:
            raise Unexportable("its sides could not be worked out") from None


class _Point:
    def __init__(self, point: Sequence[Term]) -> None:
        self.script = Script()
        self.values = {var(f"x{place}"): value for place, value in enumerate(point)}
        self.reader = Reader(Region(self.script, Guide(0)))
        for unknown, value in self.values.items():
            self.script.do(f"pose ({text(unknown)} := {text(value)}).")

    def closed(self, last: str) -> str:
        """Return all the tactics."""
        self.script.do(last)
        if len(tactics := self.script.written()) > MAX_CHARACTERS:
            raise Unexportable("working it out would take Coq minutes")
        return tactics

    def signed(self, term: Term, wanted: Signs) -> Sign:
        return self.reader.signed(substituted(term, self.values), wanted)

    def refuted(self, theorem: Theorem) -> tuple[Relation, str]:
        """Return a goal that fails, and a proof of that and of every hypothesis."""
        proofs = [conjunction([*map(self._holds, ends)]) for ends in theorem.ends if ends]
        for place in theorem.wholes:
            value, equation = self.reader.folded(self.values[var(f"x{place}")])
            proofs.append(f"(ex_intro _ ({value.value})%Z {equation or 'eq_refl'})")
        proofs += map(self._semidefinite, theorem.semidefinite)
        proofs += map(self._holds, theorem.assumptions)
        for goal in theorem.goals:
            sign = self.signed(goal.slack, ANY - goal.signs)
            if not sign.signs & goal.signs:
                both = f"(both (of_{RELATIONS[goal.op][1]} G) {sign.proof})"
                absurd = f"(fun G => never {both} eq_refl)"
                return goal, conjunction([*proofs, conjunction([*goal.definedness(self), absurd])])
        raise Unexportable("its sides could not be told apart")

    def _holds(self, relation: Relation) -> str:
        return relation.shown(self.signed(relation.slack, relation.signs).of(relation.signs), self)

    def _semidefinite(self, rows: Matrix) -> str:
        read = [[self.reader.folded(substituted(e, self.values)) for e in row] for row in rows]
        if any(value.op != "const" for row in read for value, _ in row):
            raise Unexportable("a semidefinite matrix has an irrational entry")
        terms = [Sign(NONNEGATIVE, "(Rle_refl 0 : sign NonNeg 0)")]
        for weight, row in matrices.exact_squares([[e.value for e, _ in row] for row in read]):
            form = " + ".join(f"({value}) * v{k}" for k, value in row.items())
            terms.append(number(weight).times(Sign(ANY, f"(any ({form}))").raised(2)))
        vector = [f"v{k}" for k in range(len(rows))]
        equations = [[e or f"(eq_refl {text(value, 0)})" for value, e in row] for row in read]
        same = f"(eq_trans {matrices.congruent_form(equations, vector)} _)"
        total = reduce(Sign.plus, terms).of(NONNEGATIVE)
        claim = f"forall {' '.join(vector)}, 0 <= {text(quadratic(rows, [*map(var, vector)]))}"
        tactic = f"intros {' '.join(vector)}; refine (moved {same} {total}); identity"
        proof = self.script.have(claim, tactic)
        defined = [each.proof(self) for each in conditions(*(e for row in rows for e in row))]
        return conjunction([*defined, proof])
