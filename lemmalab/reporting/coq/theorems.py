"""A scalar certificate as a Coq theorem, and what one about a Gram matrix says of vectors."""

from collections.abc import Mapping, Sequence
from typing import Any

from lemmalab.kernel.statement import Statement
from lemmalab.reporting.coq import algebra, analysis
from lemmalab.reporting.coq.statement import Theorem
from lemmalab.reporting.coq.syntax import Unexportable, make, substituted, text
from lemmalab.reporting.coq.vectors import Product
from lemmalab.statements.terms import Term, var


def proved(
    name: str, statement: Statement, checker: str, steps: Any, lemmas: dict[str, str]
) -> str:
    """Return the theorem with its proof, and add the lemmas that must come before it."""
    stated = Theorem.of(statement).written()
    if checker == "algebra":
        tactics = algebra.replay(statement, steps, lemmas)
    elif checker == "intervals":
        tactics = analysis.replay(statement, steps)
    else:
        raise Unexportable(f"the checker {checker} has no counterpart in Coq yet")
    return f"Theorem {name} :\n{stated}.\nProof.\n{tactics}Qed.\n"


def for_vectors(name: str, statement: Statement, inner: Sequence[Product] = ()) -> str:
    """Apply the theorem to the inner products of vectors of any length."""
    theorem = Theorem.of(statement)
    products, order = theorem.products, len(theorem.semidefinite[0])
    places = range(len(theorem.variables))
    numbers = [f"x{place}" for place in places if place not in products]
    values = [
        "(dot d y{} y{})".format(*products[place]) if place in products else f"x{place}"
        for place in places
    ]
    ranges = {
        k: "(dot_square _ _)" if k in products else f"B{k}" for k in places if theorem.ends[k]
    }
    given = [*ranges.values(), *(f"W{place}" for place in theorem.wholes)]
    introduced = " ".join(each for each in given if not each.startswith("("))
    mixture = " + ".join(f"v{k} * y{k} d" for k in range(order))
    stated = {each.expanded: each.stated for each in inner}
    gram = {
        var(f"x{k}"): make("dot", var("d"), var(f"y{i}"), var(f"y{j}"))
        for k, (i, j) in products.items()
    }
    expansions = _expansions(inner, gram)
    return (
        f"Corollary {name}_in_every_dimension :\n{theorem.written('vectors', stated)}.\nProof.\n"
        f"  intros d {' '.join([*(f'y{k}' for k in range(order)), *numbers])}; cbv zeta.\n"
        + expansions
        + f"  intros {introduced}.\n" * bool(introduced)
        + f"  refine ({' '.join([name, *values, *given])} _).\n"
        f"  clear. intros {' '.join(f'v{k}' for k in range(order))}. unfold dot.\n"
        f"  induction d; cbn [total]; [|pose proof (pow2_ge_0 ({mixture}))]; lra.\nQed.\n"
    )


def _expansions(products: Sequence[Product], gram: Mapping[Term, Term]) -> str:
    """Multiply out each inner product, the outermost first.

    Coefficients may depend on d, so the induction runs on another length, n.
    """
    lemmas, rewrites = "", ""
    for k, (expanded, stated, general) in enumerate(products):
        expanded = substituted(expanded, {each.expanded: each.stated for each in products[:k]})
        sides = make("dot", var("n"), *stated.args[1:]), general, stated, expanded
        a, b, c, d = (text(substituted(each, gram)) for each in sides)
        known = ", ".join(f"?E{j}" for j in range(k, -1, -1))
        lemmas += f"  assert (E{k} : forall n, {a} = {b}).\n"
        lemmas += "  { induction n; rewrite ?dot_next, ?IHn, ?dot_none; unfold Rdiv; ring. }\n"
        step = f"  assert (F{k} : {c} = {d}) by (rewrite {known}; unfold Rdiv; ring).\n"
        rewrites = f"{step}  rewrite ?F{k}.\n{rewrites}"
    return lemmas + rewrites
