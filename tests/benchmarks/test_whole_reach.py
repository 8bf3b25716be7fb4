"""How many lemmas are proved for every size, and that none is once it has been made false."""

import runpy
import statistics
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from lemmalab import Check
from lemmalab.kernel.certificates import accepted, seal, typed_statements
from lemmalab.proving import prove
from lemmalab.proving.effort import Effort
from lemmalab.proving.whole import of_statement
from lemmalab.statements import records
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import const, identity

pytestmark = pytest.mark.accuracy

HERE = Path(__file__).parent
SETS = {
    "every size": (HERE.parent / "lemmalab" / "proving" / "every_size.py", 52),
    "further": (HERE / "whole_further.py", 24),
    "in LaTeX": (HERE / "proofs_in_latex.py", 30),
    "varied": (HERE / "proofs_varied.py", 19),
    "hard": (HERE / "proofs_hard.py", 8),
}
# These hold with room to spare on their ranges. Each of the others can be an equation.
LOOSE = {"inverse_reverses_the_order", "telescope", "logarithmic_telescope", "determinant_grows"}
LOOSE |= {"geometric", "harmonic", "sum_of_roots", "series", "gaussian_integral"}
TINY = const(Fraction(1, 10**12))


@pytest.fixture(scope="module", params=SETS)
def study(request):
    path, expected = SETS[request.param]
    lemmas = [each for each in runpy.run_path(str(path)).values() if isinstance(each, Check)]
    proved, seconds = [], []
    for lemma in lemmas:
        start, proof = time.process_time(), prove(lemma).proof
        if proof and typed_statements(proof["certificate"]):
            proved.append((lemma, proof["certificate"]))
            seconds.append(time.process_time() - start)
    print(f"{request.param}: {len(proved)} of {len(lemmas)}, {statistics.median(seconds):.2f} s")
    return proved, expected


def test_as_many_are_proved_as_the_manual_says(study):
    proved, expected = study
    assert len(proved) >= expected


def falsified(goal, is_loose):
    """Raise the left side by 1e-12, after exchanging the sides if that would leave it true."""
    left, right = goal.terms[:: -1 if is_loose else 1]
    step = TINY * identity(left.shape[0]) if goal.op == "<<" else TINY
    return Relation(left + step, goal.op, right)


def test_no_false_twin_is_proved_afresh_or_by_the_proof_of_the_true_one(study):
    proved, seconds = [], []
    for lemma, certificate in study[0]:
        statement, name = typed_statements(certificate)[0], lemma.function.__name__
        twin = replace(statement, goal=falsified(statement.goal, name in LOOSE))
        start = time.process_time()
        proved += [name] * bool(of_statement(twin, lemma.id, Effort(1333)))
        seconds.append(time.process_time() - start)
        certificate["cases"][0]["proofs"][0]["statement"] = records.record(twin)
        certificate["seal"] = seal(certificate)
        with pytest.raises(ValueError, match=r".+"):
            accepted(certificate, lemma.id, lemma.method.kind)
    print(f"a failure: median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s")
    assert not proved
