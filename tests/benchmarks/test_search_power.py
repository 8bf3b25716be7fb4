"""How many false claims the search refutes, beside plain Hypothesis given more time."""

import runpy
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, assume, given, seed, settings, target
from hypothesis import strategies as st

from lemmalab import run
from lemmalab.declaring.claims import by_name
from lemmalab.declaring.domain import Point

pytestmark = pytest.mark.accuracy

SEEDS = range(2)
RIVALS_SECONDS = 3.0
CASES = [
    case
    for name in ("lemmas.py", "held_out.py")
    for case in runpy.run_path(str(Path(__file__).with_name(name)))["CASES"]
]


class Over(BaseException):
    """Ends a Hypothesis run without its shrinking."""


def point_strategy(domain):
    """Return the Hypothesis strategy for the points of `domain`."""
    sizes = st.tuples(*(st.integers(size.low, size.high) for size in domain.dimensions))
    fixed = st.fixed_dictionaries(domain.strategies)
    boxes = {}

    @st.composite
    def points(draw):
        layout = domain.layout(draw(sizes))
        if layout not in boxes:
            ends = zip(layout.low.tolist(), layout.high.tolist(), strict=True)
            boxes[layout] = st.tuples(*(st.floats(low, high) for low, high in ends))
        coordinates = np.array(draw(boxes[layout]), float)
        # Hypothesis is fond of numbers like 1e-300, whose squares test underflow, not the lemma.
        negligible = np.abs(coordinates) < 1e-20 * (layout.high - layout.low)
        return Point(layout, np.where(negligible, layout.origin, coordinates), draw(fixed))

    return points()


def plain_hypothesis(case, seconds, number, *, targeted):
    """Say whether an ordinary property test on the same spaces, with the same tolerance, fails."""
    requires = [by_name(predicate) for predicate in case.check.options.requires.values()]
    deadline, failed = time.process_time() + seconds, []

    # Hypothesis starts targeting after half its examples, so it runs in rounds that fit the time.
    @settings(
        settings.get_profile("default"),
        max_examples=400,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.target],
        suppress_health_check=list(HealthCheck),
    )
    @given(point_strategy(case.check.method.domain))
    def holds(point):
        if time.process_time() > deadline:
            raise Over
        inputs = point.inputs()
        assume(all(met(inputs) for met in requires))
        lhs, rhs = (np.asarray(side, float) for side in case.check(**inputs))
        margin = np.nan_to_num((lhs - rhs) / (np.maximum(abs(lhs), abs(rhs)) + 1e-300), nan=-1)
        if margin.max() > 1e-9:
            failed.append(point)
            raise Over
        if targeted:
            target(float(margin.max()))

    try:
        with np.errstate(all="ignore"):
            for attempt in range(1000):
                seed(1000 * number + attempt)(holds)()
    except Over:
        pass
    return bool(failed)


def test_search_power(capsys):
    run(CASES[0].check, profile="quick")  # imports are no part of the search
    ours, seconds = {}, []
    for number in SEEDS:
        for case in CASES:
            started = time.process_time()
            ours[case, number] = run(case.check, seed=number, proofs=False).verdict
            seconds.append(time.process_time() - started)
    rows = {"lemmalab": {key: verdict == "refuted" for key, verdict in ours.items()}}
    for name, targeted in (("Hypothesis", False), ("Hypothesis with `target`", True)):
        rows[name] = {
            (case, 0): plain_hypothesis(case, RIVALS_SECONDS, 0, targeted=targeted)
            for case in CASES
        }

    with capsys.disabled():
        print(f"\n\nCPU seconds a claim: mean {np.mean(seconds):.2f}, most {max(seconds):.2f}.\n")
        print("| Search | False claims refuted | True claims accused |\n|---|---|---|")
        for name, refuted in rows.items():
            cells = [
                [found for (case, _), found in refuted.items() if case.true == true]
                for true in (False, True)
            ]
            print(f"| {name} | " + " | ".join(f"{sum(c)} of {len(c)}" for c in cells) + " |")
    wrong = [
        (case.name, number, verdict)
        for (case, number), verdict in ours.items()
        if verdict != ("holds" if case.true else "refuted")
    ]
    assert not wrong


@pytest.mark.parametrize(("group", "least"), [("TUNED", 5), ("UNSEEN", 4)])
def test_structured_counterexamples(group, least, capsys):
    cases = runpy.run_path(str(Path(__file__).with_name("structured.py")))[group]
    verdicts = {case: run(case.check, proofs=False).verdict for case in cases}
    for case in cases:
        if not case.true:
            lhs, rhs = case.check(a=case.witness)
            assert lhs > rhs, case.name
    missed = [case.name for case in cases if not case.true and verdicts[case] != "refuted"]
    with capsys.disabled():
        print(f"\n{group}: {len(cases) // 2 - len(missed)} of {len(cases) // 2} refuted; {missed=}")
    assert all(verdicts[case] == "holds" for case in cases if case.true)
    assert len(cases) // 2 - len(missed) >= least
