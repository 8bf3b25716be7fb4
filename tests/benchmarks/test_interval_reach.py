"""How much the interval prover proves by itself, and that it proves nothing false."""

import json
import runpy
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from statistics import median

import pytest

from lemmalab import Check, tracing
from lemmalab.kernel import boxes as kernel
from lemmalab.kernel.statement import Node
from lemmalab.proving import boxes

pytestmark = pytest.mark.accuracy

SETS = ("transcendental", "transcendental_further", "transcendental_held_out")
LOOSE = ("mills_ratio", "compound_interest")


def lemmas(name):
    found = runpy.run_path(str(Path(__file__).with_name(f"{name}.py")))
    return {name: each for name, each in found.items() if isinstance(each, Check)}


def statements(lemma):
    return [statement for case in tracing.cases(lemma) for statement in case.statements]


def certified(statements):
    """Return the length of the certificates, if the checker accepts one for each statement."""
    budget, length = boxes.Budget(boxes.WORK), 0
    for statement in statements:
        text = json.dumps(boxes.prove(statement, budget))
        try:
            kernel.check(statement, json.loads(text))
        except ValueError:
            return None
        length += len(text)
    return length


@pytest.mark.parametrize("name", SETS)
def test_most_are_proved(name):
    sizes, seconds = {}, {}
    for key, lemma in lemmas(name).items():
        start = time.process_time()
        sizes[key] = certified(statements(lemma))
        seconds[key] = time.process_time() - start
    proved = [key for key in sizes if sizes[key]]
    print(f"\n{name}: {len(proved)} of {len(sizes)}; not {[k for k in sizes if k not in proved]}")
    print(f"CPU s: median {median(seconds.values()):.2f}, most {max(seconds.values()):.2f}")
    print(
        f"characters: median {median(map(sizes.get, proved))}, most {max(map(sizes.get, proved))}"
    )
    assert len(proved) >= 0.85 * len(sizes)


def nudged(statement):
    count, [goal] = len(statement.nodes), statement.goals
    nodes = Node("const", (), Fraction(1, 10**12)), Node("add", (goal.left, count))
    return replace(statement, nodes=statement.nodes + nodes, goals=(goal._replace(left=count + 1),))


@pytest.mark.parametrize("name", [name for name in lemmas(SETS[0]) if name not in LOOSE])
def test_no_tight_one_is_proved_once_nudged_false(name):
    assert certified(map(nudged, statements(lemmas(SETS[0])[name]))) is None
