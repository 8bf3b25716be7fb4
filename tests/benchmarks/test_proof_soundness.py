"""Nothing false is proved: not by the provers, and not by steps that were meant for a true twin."""

import copy
import random
import re
import runpy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from lemmalab import Check
from lemmalab.kernel.certificates import CHECKERS
from lemmalab.kernel.statement import Node, parse
from lemmalab.proving import prove

pytestmark = pytest.mark.accuracy

HERE = Path(__file__).parent
FALSE = [
    case
    for name in ("lemmas.py", "held_out.py")
    for case in runpy.run_path(str(HERE / name))["CASES"]
    if not case.true
]
# Each has equality somewhere, in every dimension.
TIGHT = {
    name: each
    for name, each in runpy.run_path(str(HERE / "algebraic.py")).items()
    if isinstance(each, Check)
}
nudged = runpy.run_path(str(HERE.parent / "lemmalab" / "proving" / "lemmas.py"))["nudged"]
MUTATIONS = 20


@pytest.mark.parametrize("case", FALSE, ids=lambda case: case.name)
def test_no_false_lemma_of_the_power_study_is_proved(case):
    proof, reason, *_ = prove(case.check)
    assert not (proof and proof["complete"])
    assert not reason.startswith("a prover failed")


@pytest.mark.parametrize("name", TIGHT)
def test_no_tight_lemma_is_proved_once_nudged_false(name):
    assert prove(nudged(TIGHT[name])).proof is None


def raised(statement):
    """Add 1e-12 to the left side of each goal."""
    count, goals = len(statement.nodes), statement.goals
    nodes = [Node("const", (), Fraction(1, 10**12)), *(Node("add", (g.left, count)) for g in goals)]
    goals = [goal._replace(left=count + 1 + k) for k, goal in enumerate(goals)]
    return replace(statement, nodes=(*statement.nodes, *nodes), goals=tuple(goals))


def altered(steps, rng):
    """Drop, repeat or move one entry, or change one number or sign in it."""
    steps = copy.deepcopy(steps)
    lists = [steps] if isinstance(steps, list) else list(steps.values())
    for each in lists:
        lists += [entry for entry in each if isinstance(entry, list) and entry]
    chosen = rng.choice(lists)
    entry = chosen.pop(place := rng.randrange(len(chosen)))
    if isinstance(entry, str) and (marks := list(re.finditer(r"\d+|[-+]", entry))):
        mark = rng.choice(marks)
        new = {"+": "-", "-": "+"}.get(mark[0]) or str(int(mark[0]) + rng.choice([-1, 1]))
        chosen.insert(place, entry[: mark.start()] + new + entry[mark.end() :])
    else:
        for _ in range(rng.randrange(3)):
            chosen.insert(rng.randrange(len(chosen) + 1), entry)
    return steps


@pytest.mark.parametrize("name", TIGHT)
def test_no_alteration_of_its_proof_proves_the_nudged_lemma(name):
    if (proof := prove(TIGHT[name]).proof) is None:
        pytest.skip("it has no proof to alter")
    [stored] = proof["certificate"]["cases"][0]["proofs"]
    false, rng = raised(parse(stored["statement"])), random.Random(0)
    for steps in [stored["steps"], *(altered(stored["steps"], rng) for _ in range(MUTATIONS))]:
        with pytest.raises((ValueError, TypeError, LookupError, AttributeError)):
            CHECKERS[stored["checker"]](false, steps)
