"""Turns a finished search into a verdict, with its reason and its evidence."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from lemmalab.declaring.claims import Check, Outcome
from lemmalab.declaring.plain import plain
from lemmalab.evidence.measures import Instance, SearchEvidence
from lemmalab.judging.ties import magnitude
from lemmalab.searching.lemma import Trial, place
from lemmalab.searching.search import Coverage
from lemmalab.searching.trials import Sighting, Trials
from lemmalab.tracing.refutations import refutation

Proof = dict[str, Any]


def _instance(trial: Trial) -> Instance:
    point, result = trial
    details = plain(result.details) if result.details else None
    return Instance(inputs=plain(point.inputs()), lhs=result.lhs, rhs=result.rhs, details=details)


def _evidence(trials: Trials, coverage: Coverage) -> SearchEvidence:
    return SearchEvidence(
        instances=trials.instances,
        nontrivial=trials.instances - trials.trivial,
        exhaustive=coverage.exhaustive,
        dismissed=trials.dismissed,
        undefined=plain(undefined.inputs()) if (undefined := trials.referee.undefined) else None,
    )


def _statement(check: Check, trial: Trial) -> dict[str, Any]:
    return refutation(check, [*trial.point.layout.chosen.values()], trial.point.inputs())


def refuted(trials: Trials, coverage: Coverage, stores: bool) -> Outcome:
    simplest = trials.confirmed[0]
    finite = [each for each in trials.confirmed if math.isfinite(each.result.excess)]
    worst = max(finite or trials.confirmed, key=lambda trial: trial.result.excess)
    ratios = [trial.result.ratio for trial in trials.confirmed if trial.result.ratio is not None]
    exact_sides = simplest.result.exact_sides
    evidence = replace(
        _evidence(trials, coverage),
        worst_margin=-worst.result.excess,
        worst_ratio=max(ratios, default=None),
        worst=_instance(worst),
        counterexample=replace(
            _instance(simplest),
            exact=exact_sides is not None,
            exact_sides=exact_sides,
            refutes=_statement(trials.lemma.check, simplest) if stores and exact_sides else None,
        ),
    )
    lhs, rhs = simplest.result.lhs, simplest.result.rhs
    digits = next((k for k in range(4, 17) if f"{lhs:.{k}g}" != f"{rhs:.{k}g}"), 17) + 1
    left, right = f"{lhs:.{digits}g}", f"{rhs:.{digits}g}"
    if exact_sides and (
        digits > 15 or not math.isfinite(lhs + rhs)
    ):  # floats cannot tell them apart
        left, right = (side.lstrip("[").partition(" +/-")[0] or side for side in exact_sides)
    is_tie = trials.lemma.strict and exact_sides and exact_sides[0] == exact_sides[1]
    sides = f"both sides {left}" if is_tie else f"left side {left} and right side {right}"
    if left == right and not exact_sides:
        sides += f", which differ by {simplest.result.excess:.3g}"
    reason = (
        f"A counterexample {'to the strict inequality ' * bool(is_tie)}has {sides}"
        f"{', confirmed in exact arithmetic' if exact_sides else ''}."
    )
    return Outcome("refuted", reason, evidence.record())


def unrefuted(trials: Trials, coverage: Coverage, proof: Proof | None, why_not: str) -> Outcome:
    evidence, tightness = replace(_evidence(trials, coverage), unproved=why_not or None), ""
    is_proved = bool(proof and proof["complete"])
    if closest := next(_passing(trials, lambda sighting: sighting.excess), None):
        tightest = closest if trials.lemma.equal else _tightest(trials, coverage)
        evidence = replace(
            evidence,
            worst_margin=0.0 - closest.result.excess,
            worst_ratio=tightest.result.ratio if tightest else None,
            worst=_instance(tightest or closest),
        )
        if tightest and not trials.lemma.equal:
            tightness = f"; the largest ratio of the sides is {tightest.result.ratio:.6g}"
    if trials.lemma.unconverged is not None and not is_proved:
        reason = f"An integral may diverge, since its quadrature failed{trials.lemma.unconverged}."
        return Outcome("inconclusive", reason, evidence.record())
    if not (coverage.suffices or is_proved):
        reason = (
            f"Only {coverage.informative:,} of {coverage.drawn:,} independent draws met the "
            "preconditions and could have failed, which is too few to judge."
        )
        if trials.lemma.domain.strategies:
            reason += " A strategy's `filter` and an `assume` count as preconditions."
        return Outcome("inconclusive", reason, evidence.record())
    if trials.exact.beyond and not is_proved:
        reason = f"It fails at {trials.exact.beyond}, which no float can hold."
        return Outcome("doubted", reason, evidence.record())
    if trials.exact.touching and not is_proved:
        where = place(min(trials.exact.touching, key=magnitude))
        reason = f"The inequality is strict, and its sides seem to touch{where}."
        return Outcome("doubted", reason, evidence.record())
    if trials.exact.tie and not is_proved:
        where = place(trials.exact.tie)
        reason = f"The inequality is strict, and its sides cannot be told apart{where}."
        return Outcome("inconclusive", reason, evidence.record())
    count = f"{trials.instances:,} instance{'s' * (trials.instances != 1)}"
    sentences = [f"No violation in {count}{tightness}.", *_remarks(trials), *_on_proof(proof)]
    return Outcome("holds", " ".join(sentences), evidence.record(), proof)


def _remarks(trials: Trials) -> Iterator[str]:
    if trials.dismissed:
        yield "Apparent violations were traced to rounding."
    if trials.on_edge:
        yield "Instances within rounding of where a side is undefined were passed over."
    if trials.in_balls:
        yield "Where floats overflow or give no number, the sides were evaluated exactly."
    if trials.too_large:
        yield "Instances too large to evaluate were passed over."
    if trials.referee.undefined:
        where = place(trials.referee.undefined)
        yield f"A side is undefined at isolated instances, which were passed over{where}."
    for reading, trial in trials.exact.contested.items():
        taken = "their binary values" if reading == "binary" else "the numbers that they round"
        yield (
            f"It fails only if its floats are taken for {taken}{place(trial.point)}; "
            "write exact constants as fractions, such as 1 / 10."
        )


def _on_proof(proof: Proof | None) -> Iterator[str]:
    if proof:
        yield "Proved." if proof["complete"] else f"Proved only for {proof['scope']}."
        if readings := proof["certificate"].get("readings"):
            pairs = [f"{value} as {text}" for value, text in readings.items()]
            yield f"The proof reads the float{'s' * (len(pairs) > 1)} {', '.join(pairs)}."


def _passing(
    trials: Trials, key: Callable[[Sighting], float | None], above: float = -math.inf
) -> Iterator[Trial]:
    """Yield the instances that pass with a right side of at least `above`, the highest first."""
    rated = [each for each in trials.notable if key(each) is not None and each.rhs >= above]
    for sighting in sorted(rated, key=lambda each: -(key(each) or 0)):
        if (trial := trials.trial(sighting)) and not trial.result.violated:
            yield trial


def _tightest(trials: Trials, coverage: Coverage) -> Trial | None:
    """Return the instance of largest ratio, passing over small sides that are mere noise."""
    above = -math.inf
    while True:
        rated = _passing(trials, lambda sighting: sighting.ratio, above)
        if not (best := next((each for each in rated if each.result.ratio is not None), None)):
            return None
        is_small = best.result.rhs < 1e-3 * trials.referee.usual and not coverage.exhaustive
        if not (is_small and trials.referee.is_noisy(best, 1e-6 * best.result.rhs)):
            return best
        above = 100 * max(best.result.rhs, above, 1e-30 * trials.referee.usual)
