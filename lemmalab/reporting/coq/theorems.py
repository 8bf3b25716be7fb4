"""A scalar certificate as a Coq theorem."""

import re
from dataclasses import replace
from typing import Any

from lemmalab.kernel.statement import Statement
from lemmalab.reporting.coq import algebra, analysis
from lemmalab.reporting.coq.statement import Relation, Theorem
from lemmalab.reporting.coq.syntax import ZERO

TRIVIAL = Relation(ZERO, "<=", ZERO)
_REPLAYS = {"algebra": algebra.replay, "intervals": analysis.replay}


def proved(name: str, statement: Statement, checker: str, steps: Any) -> str:
    stated, tactics = Theorem.of(statement).written(), _REPLAYS[checker](statement, steps)
    return f"Theorem {name} :\n{stated}.\nProof.\n{tactics}Qed.\n"


def lemma(statement: Statement, checker: str, steps: Any) -> tuple[Theorem, str]:
    """Return what is proved, and all that follows the lemma's name.

    A hypothesis that the proof never mentions becomes `TRIVIAL`, and such a matrix empty.
    """
    theorem, tactics = Theorem.of(statement), _REPLAYS[checker](statement, steps)
    used = set(re.findall(r"\b[AS]\d+\b", re.sub(r"(?m)^  intros .*$", "", tactics)))
    theorem = replace(
        theorem,
        variables=tuple(e._replace(name=f"x{k}") for k, e in enumerate(theorem.variables)),
        assumptions=tuple(
            each if f"A{k}" in used else TRIVIAL for k, each in enumerate(theorem.assumptions)
        ),
        semidefinite=tuple(
            e if f"S{k}" in used else () for k, e in enumerate(theorem.semidefinite)
        ),
    )
    return theorem, f" :\n{theorem.written()}.\nProof.\n{tactics}Qed."
