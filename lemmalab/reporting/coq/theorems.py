"""A scalar certificate as a Coq theorem."""

from dataclasses import replace
from typing import Any

from lemmalab.kernel.statement import Statement
from lemmalab.reporting.coq import algebra, analysis
from lemmalab.reporting.coq.statement import Theorem
from lemmalab.reporting.coq.syntax import Unexportable


def proved(
    name: str, statement: Statement, checker: str, steps: Any, lemmas: dict[str, str]
) -> str:
    """Return the theorem with its proof, and add the lemmas that must come before it."""
    return f"Theorem {name}{_stated_and_proved(statement, checker, steps, lemmas)}\n"


def lemma(statement: Statement, checker: str, steps: Any, lemmas: dict[str, str]) -> str:
    """Return all that follows a lemma's name. It is the same for statements that are alike."""
    variables = (each._replace(name=f"x{k}") for k, each in enumerate(statement.variables))
    return _stated_and_proved(replace(statement, variables=(*variables,)), checker, steps, lemmas)


def _stated_and_proved(
    statement: Statement, checker: str, steps: Any, lemmas: dict[str, str]
) -> str:
    stated = Theorem.of(statement).written()
    if checker == "algebra":
        tactics = algebra.replay(statement, steps, lemmas)
    elif checker == "intervals":
        tactics = analysis.replay(statement, steps)
    else:
        raise Unexportable(f"the checker {checker} has no counterpart in Coq yet")
    return f" :\n{stated}.\nProof.\n{tactics}Qed."
