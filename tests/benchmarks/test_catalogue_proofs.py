"""Each general statement of the two papers is proved, and is not once it has been made false."""

import importlib
import pkgutil
from dataclasses import replace
from fractions import Fraction

import pytest

import theory
from lemmalab import Check
from lemmalab.kernel.certificates import accepted, seal, typed_statements
from lemmalab.proving import prove
from lemmalab.statements import records
from lemmalab.statements.terms import const

pytestmark = pytest.mark.accuracy

MODULES = [m.name for m in pkgutil.walk_packages(theory.__path__, "theory.")]
MODULES = [name for name in MODULES if name.endswith(("_proof", "_b1", "cor4_1", "k_eigenvalue"))]
CHECKS = {
    each.id: each
    for name in MODULES
    for each in vars(importlib.import_module(name)).values()
    if isinstance(each, Check) and each.function.__module__ == name
    if name.endswith("_proof") or each.as_read.statement
}
# Every other statement can be an equation, if only where all its terms vanish.
ROOM = {"determinants-are-positive": Fraction(26, 100)}
# These cannot, or are strict, so they are turned round.
LOOSE = ("multitask/thm", "multitask/lemma3.1", "pareto/claimD1")


def falsified(statement, id):
    goal = statement.goal
    left, right = goal.terms[:: -1 if id.startswith(LOOSE) else 1]
    step = const(ROOM.get(id.rpartition("/")[2], Fraction(1, 10**12)))
    return replace(statement, goal=replace(goal, left=left + step, right=right))


@pytest.mark.parametrize("id", CHECKS)
def test_its_false_twin_is_proved_neither_by_its_proof_nor_by_its_steps(id):
    check = CHECKS[id].as_read
    certificate = prove(check).proof["certificate"]
    for place, statement in enumerate(typed_statements(certificate)):
        stored = certificate["cases"][0]["proofs"][place]
        stored["statement"] = records.record(falsified(statement, id))
        certificate["seal"] = seal(certificate)
        with pytest.raises(ValueError, match=r".+"):
            accepted(certificate, certificate["check"], check.method.kind)
        stored["statement"] = records.record(statement)
    if check.statement:
        assert not prove(replace(check, statement=falsified(check.statement, id))).proof
