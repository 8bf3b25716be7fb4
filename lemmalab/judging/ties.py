"""Refutes a strict inequality by proving that its sides are equal at a point such as e."""

from dataclasses import replace
from typing import Any

import numpy as np

from lemmalab import proving
from lemmalab.declaring.claims import Check, Options
from lemmalab.declaring.domain import Domain, Point
from lemmalab.searching.lemma import Trial
from lemmalab.searching.trials import Trials
from lemmalab.tracing.members import RANGES

ALLOWANCE, MOST_POINTS = 100, 3


def magnitude(point: Point) -> float:
    values = [np.asarray(value) for value in point.inputs().values()]
    return sum(float(abs(each).sum()) for each in values if each.dtype.kind in "if")


def proved_tie(trials: Trials) -> tuple[Trial, str] | None:
    """Return the counterexample, and a sentence on the numbers that its floats stand for.

    A proof reads the float nearest to e as e. Only in a plain range is that sure to be a member.
    """
    lemma, exact = trials.lemma, trials.exact
    is_plain = not lemma.domain.strategies and all(
        space.name in (*RANGES, "dimension", "choice") and not space.needs
        for space in lemma.domain.spaces.values()
    )
    if not is_plain or exact.is_hopeless or exact.contested:
        return None
    points = {magnitude(each): each for each in (exact.tie, *exact.touching) if each}
    method = replace(lemma.check.method, kind="identity", domain=Domain({}))  # type: ignore[type-var]
    function, tests = lemma.check.function, [*lemma.preconditions.values()]

    def at(inputs: dict[str, Any]) -> Any:
        return lambda: function(**inputs) if all(holds(inputs) for holds in tests) else (0, 1)

    for _, point in sorted(points.items())[:MOST_POINTS]:
        attempt = proving.prove(Check(at(point.inputs()), method, Options()), allowance=ALLOWANCE)
        if attempt.proof and attempt.is_complete:
            found = lemma.compare(function(**point.inputs()))
            side = min(found.lhs, found.rhs, key=lambda each: len(repr(each)))
            result = found._replace(lhs=side, rhs=side, excess=0.0, violated=True)
            readings = attempt.proof["certificate"].get("readings", {})
            said = ", ".join(f"{value} stands for {text}" for value, text in readings.items())
            trial = Trial(point, result._replace(exact_sides=(f"{side:.12g}",) * 2))
            return trial, f" Here {said}." if said else ""
    return None
