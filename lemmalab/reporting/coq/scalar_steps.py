"""What is left of a typed proof that Coq cannot be shown whole: each of its scalar steps."""

import re
from collections.abc import Mapping
from typing import Any

from lemmalab.evaluating.typeset import latex
from lemmalab.kernel.certificates import CHECKERS
from lemmalab.kernel.typed import Checker, Leaf
from lemmalab.reporting.coq import theorems
from lemmalab.reporting.coq.syntax import identifiers, remark
from lemmalab.statements import records


def written(name: str, proof: Mapping[str, Any]) -> str:
    """Return a theorem for each step, or nothing if there is none."""
    statement, checker = records.parse(proof["statement"]), Checker(CHECKERS)
    checker.check(statement, proof["steps"])
    heading = f"(* The statement, which Coq does not check: {remark(_plain(latex(statement)))} *)\n"
    steps = [_step(f"{name}_step_{k}", e) for k, e in enumerate(checker.leaves, start=1)]
    return "\n".join([heading, *steps]) if steps else ""


def _plain(formula: str) -> str:
    formula = re.sub(r"\\left(?![a-z])|\\right(?![a-z])|\\[,;]", "", formula)
    return formula.replace("*", r"\ast ").replace("#", "i")


def _step(name: str, leaf: Leaf) -> str:
    statement = leaf.lowering.statement
    names = identifiers(each.name for each in statement.variables)
    notes = [f"This step gives {_plain(latex(leaf.goal))}."]
    atoms = zip(names, leaf.lowering.atoms, strict=True)
    notes += [
        f"{word} stands for {_plain(latex(atom))}" for word, atom in atoms if atom.op != "var"
    ]
    comment = "\n   ".join(map(remark, notes))
    return f"(* {comment} *)\n{theorems.proved(name, statement, leaf.checker, leaf.steps)}"
