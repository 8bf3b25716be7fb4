"""A typed statement's proof: whole if it is about numbers and inner products, else in steps."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from lemmalab.evaluating.typeset import latex
from lemmalab.kernel.certificates import CHECKERS
from lemmalab.kernel.typed import Checker, Leaf
from lemmalab.reporting.coq import theorems, vectors
from lemmalab.reporting.coq.syntax import Unexportable, identifiers, remark
from lemmalab.statements import records
from lemmalab.statements.statement import Statement

ALLOWANCE = 1500


class Part(NamedTuple):
    """rules: those of the typed checker that Coq is not shown, or None if it checks everything."""

    text: str
    rules: frozenset[str] | None


def written(name: str, proof: Mapping[str, Any], lemmas: dict[str, str]) -> Part:
    statement, checker = records.parse(proof["statement"]), Checker(CHECKERS)
    checker.check(statement, proof["steps"])
    leaves, rules = checker.leaves, frozenset(checker.rules - {"given", "define"})
    is_scalar = all(atom.op == "var" for leaf in leaves for atom in leaf.lowering.atoms)
    is_scalar &= not any(each.shape for each in statement.variables)
    if is_scalar and not rules and leaves and leaves[-1].goal == statement.goal:
        last = leaves[-1]
        return Part(
            theorems.proved(name, last.lowering.statement, last.checker, last.steps, lemmas), None
        )
    with suppress(Unexportable):
        return Part(_whole(name, statement, lemmas), None)
    if not leaves:
        raise Unexportable("it rests on the typed checker's rules alone, which Coq is not shown")
    heading = f"(* The statement, which Coq does not check: {remark(_plain(latex(statement)))} *)\n"
    steps = [_step(f"{name}_step_{k}", leaf, lemmas) for k, leaf in enumerate(leaves, start=1)]
    return Part("\n".join([heading, *steps]), rules)


def _whole(name: str, statement: Statement, lemmas: dict[str, str]) -> str:
    """Prove the statement anew from its Gram matrix, which takes the scalar provers alone."""
    from lemmalab.proving import boxes, scalars
    from lemmalab.proving.effort import Effort

    scalar, products = vectors.lowered(statement)
    try:
        found = scalars.proof(scalar, Effort(ALLOWANCE), boxes.Budget(boxes.WORK // 4))
    except scalars.Unproved as error:
        raise Unexportable(str(error)) from None
    text = theorems.proved(name, scalar, found["checker"], found["steps"], lemmas)
    return (
        f"{text}\n{theorems.for_vectors(name, scalar, products)}" if scalar.semidefinite else text
    )


def _plain(formula: str) -> str:
    return (
        re.sub(r"\\left(?![a-z])|\\right(?![a-z])|\\[,;]", "", formula)
        .replace("*", r"\ast ")
        .replace("#", "i")
    )


def _step(name: str, leaf: Leaf, lemmas: dict[str, str]) -> str:
    statement = leaf.lowering.statement
    names = identifiers(each.name for each in statement.variables)
    notes = [f"This step gives {_plain(latex(leaf.goal))}."]
    atoms = zip(names, leaf.lowering.atoms, strict=True)
    notes += [
        f"{word} stands for {_plain(latex(atom))}" for word, atom in atoms if atom.op != "var"
    ]
    comment = "\n   ".join(map(remark, notes))
    return f"(* {comment} *)\n{theorems.proved(name, statement, leaf.checker, leaf.steps, lemmas)}"
