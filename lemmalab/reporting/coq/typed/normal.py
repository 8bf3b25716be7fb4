"""Brings a real number's tree to a polynomial in atoms, and proves that the two are equal.

This does the work of kernel/typed/normal.py, and owes it nothing: both sides of an equation are
brought to the form here, and Coq checks each step. Polynomial identities go to its own tactics,
over variables that stand for the atoms.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from lemmalab.kernel.atoms import Signs
from lemmalab.kernel.typed.forms import Form
from lemmalab.reporting.coq.script import Sign, chained
from lemmalab.reporting.coq.syntax import is_polynomial, make, text
from lemmalab.reporting.coq.typed import forms
from lemmalab.reporting.coq.typed.context import Context
from lemmalab.statements.terms import Term, var

Step = tuple[Term, str | None]
"""An equal tree, and the proof. That is None where Coq sees the two as one."""


class Normal(NamedTuple):
    form: Form
    tree: Term
    proof: str | None


class Algebra(Context, ABC):
    """The normal form and the signs of trees need each other. plain.py joins them."""

    @abstractmethod
    def rewritten(self, tree: Term) -> Step:
        """Take one step from a part that is no polynomial. An atom stays as it is."""

    @abstractmethod
    def sign(self, tree: Term, wanted: Signs) -> Sign:
        """Show what is plain of its sign. Any subset of `wanted` is enough."""

    def is_root(self, tree: Term) -> bool:
        """Say whether its square is something simpler."""
        if tree.op == "root" and tree.value == 2:
            return -1 not in self.sign(tree.args[0], frozenset({0, 1})).signs
        return tree.op in ("abs", "norm", "frobenius")

    def normal(self, tree: Term) -> Normal:
        return self.remembered("normal", tree, lambda here: here._normal(tree))

    def _normal(self, tree: Term) -> Normal:
        if self._is_leaf(tree):
            other, proof = self.rewritten(tree)
            if other == tree:
                return Normal(forms.unknown(tree), tree, None)
        else:
            leaves: dict[Term, Normal] = {}
            form = self._expanded(tree, leaves)
            other = forms.written(form, self.is_root)
            proof = self.ring(tree, other, leaves)
            if not self._has_squares(form):
                return Normal(form, other, self._stated(tree, other, proof))
        last = self.normal(other)
        whole = self._stated(tree, last.tree, chained(proof, last.proof)) if proof else last.proof
        return last._replace(proof=whole)

    def _stated(self, left: Term, right: Term, proof: str | None) -> str | None:
        return proof and self.lemma(make("==", left, right), f"exact {proof}")

    def _is_leaf(self, tree: Term) -> bool:
        is_square = tree.op == "raise" and tree.value == 2 and self.is_root(tree.args[0])
        return is_square or not is_polynomial(tree)

    def _has_squares(self, form: Form) -> bool:
        return any(power > 1 and self.is_root(atom) for each in form for atom, power in each)

    def _expanded(self, tree: Term, leaves: dict[Term, Normal]) -> Form:
        def leaf(part: Term) -> Form | None:
            if part not in leaves and self._is_leaf(part):
                leaves[part] = self.normal(part)
            return leaves[part].form if part in leaves else None

        return forms.expanded(tree, leaf)

    def equal(self, left: Term, right: Term) -> str | None:
        """Prove that the trees are equal, if they have one normal form."""
        claim = make("==", left, right)
        return self.remembered("equal", claim, lambda here: here._equal(left, right))

    def _equal(self, left: Term, right: Term) -> str | None:
        leaves: dict[Term, Normal] = {}
        difference = make("sub", left, right)
        if left == right:
            proof = None
        elif not (form := self._expanded(difference, leaves)):
            proof = self.ring(left, right, leaves, on_both=True)
        elif self._has_squares(form) and not (found := self.normal(difference)).form:
            proof = f"(Rminus_diag_uniq {self.text(left, right)} {found.proof})"
        else:
            return None
        return self._stated(left, right, proof) or f"(eq_refl {self.text(left)})"

    def ring(
        self, left: Term, right: Term, leaves: Mapping[Term, Normal] = {}, on_both: bool = False
    ) -> str | None:
        """Prove an identity of polynomials, with the `leaves` on the left in their normal forms."""
        atoms, equations = dict[Term, Term](), dict[Term, Term]()

        @cache
        def general(tree: Term, is_given: bool) -> Term:
            if is_given and tree in leaves:
                if leaves[tree].proof is None:
                    return general(leaves[tree].tree, False)
                return equations.setdefault(tree, var(f"e{len(equations)}"))
            if not is_polynomial(tree):
                return atoms.setdefault(tree, var(f"x{len(atoms)}"))
            return Term(tree.op, tuple(general(each, is_given) for each in tree.args), tree.value)

        sides = general(left, True), general(right, on_both)
        if sides[0] == sides[1]:
            return None
        found = [leaves[each] for each in equations]
        values = [general(each.tree, False) for each in found]
        if sides == (var("e0"), *values):
            return found[0].proof
        pairs = [*zip(equations.values(), values, strict=True), sides]
        names = " ".join(each.value for each in (*atoms.values(), *equations.values()))
        claim = " -> ".join(f"{text(a)} = {text(b)}" for a, b in pairs)
        tactic = f"intros{' ->' * len(found)}. identity"
        lemma = self.sheet.proved(f" ({names} : R)" * bool(names) + f" : {claim}", tactic)
        given = [*map(self.text, atoms), *"_" * len(found), *(str(each.proof) for each in found)]
        return f"({' '.join([lemma, *given])})"

    def proof(self, step: Normal | Step) -> str:
        """A step's proof, for where one must be written."""
        tree, proof = step[-2:]
        return proof or f"(eq_refl {self.text(tree)})"
