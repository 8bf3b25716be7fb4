"""Bounds with an unnamed constant: one C has E[left] <= C E[right] everywhere."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from lemmalab.declaring.budgets import ERROR_LEVEL
from lemmalab.declaring.claims import Check, Outcome
from lemmalab.declaring.domain import Domain
from lemmalab.evidence.measures import BigOEvidence, PathPoint
from lemmalab.sampling import growth
from lemmalab.sampling.arguments import explained
from lemmalab.sampling.draws import describe
from lemmalab.sampling.intervals import least_mean
from lemmalab.sampling.paths import Path, Survey
from lemmalab.sampling.quantified import NOWHERE, declare
from lemmalab.sampling.ratios import Climber, Ratio
from lemmalab.sampling.tallies import Ledger, Tally
from lemmalab.sampling.trends import Shape, Trend

FIRST_LOOKS, LOOKS, LAST_LOOKS = 3, 10, 3
"""A path that the first looks leave unclear is searched again, and then read afresh."""

FIRST_LOOK = 48
"""The work at each point of a path, which doubles at every look."""

PRECISE = 0.004
"""A standard error under this is less than the search's own error, so draws would add nothing."""

VAGUE = 0.25
"""With a standard error above this in its logarithm, a constant is not known at all."""

_SURE = -float(special.ndtri(ERROR_LEVEL / 2))


class Reading(NamedTuple):
    """A path measured again on fresh draws."""

    path: Path
    trend: Trend
    shape: Shape

    @property
    def is_rising(self) -> bool:
        return self.trend.ratios[2].log > -math.inf and self.trend.power(2, 4).above(0.05, 3)


@explained
def big_o(**variables: Any) -> Callable[[Callable[..., Any]], Check]:
    """Claim that one constant C has E[left] <= C E[right] for all values of the variables.

    The function is as for `expectation`, with `rng` optional. A range of `log_real` or
    `log_integer` stands for all values further from 1; any other space means just its range.
    """
    return declare("big_o", _judge, variables)


def _judge(domain: Domain, ledger: Ledger, rng: np.random.Generator, effort: float) -> Outcome:
    climber = Climber(ledger, rng, effort)
    survey = Survey(domain, climber)
    ledger.sampler.planned = 400 * survey.steps + 20_000 * effort * ledger.sampler.random
    if not survey.explore():
        return NOWHERE
    usual = float(np.quantile([abs(tally.left) for tally in ledger.tallies.values()], 0.9))
    worst = survey.worst()
    if _is_rounding(worst, usual, climber):
        climber.floor = 1e-12 * usual
        worst = survey.worst()
    paths = survey.paths(worst)
    if impossible := _without_any_constant(ledger, 1e-12 * usual):
        return impossible
    readings: list[Reading] = []
    for path in paths:
        level = ERROR_LEVEL / (FIRST_LOOKS + LOOKS) / len(paths)
        reading = _read(path, climber, level, final=False)
        if reading.shape == "unclear":
            reading = _read(survey.refined(path), climber, level, final=True)
        readings.append(reading)
        if readings[-1].shape == "diverges" and _leads(readings[-1], worst, climber):
            return _refuted(readings[-1], survey)
    if undefined := next((tally for tally in ledger.tallies.values() if tally.undefined), None):
        return Outcome("error", f"{undefined.undefined} (at {describe(undefined.site)})")
    return _unrefuted(readings, survey)


def _is_rounding(worst: Tally, usual: float, climber: Climber) -> bool:
    """Say whether the worst ratio is that of rounding error to a bound that is smaller still."""
    logs = [climber.ratio(t).log for t in climber.ledger.tallies.values() if t.left > 1e-12 * usual]
    return worst.left < 1e-12 * usual and climber.ratio(worst).log > max(logs, default=0) + 14


def _without_any_constant(ledger: Ledger, floor: float) -> Outcome | None:
    """Refute the statement at a site where the right side is not positive and the left one is."""
    tallies = ledger.tallies.values()
    if any(tally.varies[1] for tally in tallies):
        return None
    suspects = [t for t in tallies if t.right <= 0 and t.left > floor and not t.infinite]
    if not suspects:
        return None
    suspect = max(suspects, key=lambda tally: tally.left / (tally.error(1, 0) + floor + 1e-300))
    count = 2 if suspect.fixed else max(64, round(2000 / suspect.cost))
    draws = ledger.sampler.draw(suspect.site, count, suspect.cost)
    left = draws.left.astype(float)
    if draws.right.max() > 0 or draws.undefined or least_mean(left, ERROR_LEVEL) <= floor:
        return None
    evidence = BigOEvidence(
        constant=math.inf,
        interval=(math.inf, math.inf),
        worst=suspect.site.inputs,
        points=len(tallies),
        path=[PathPoint(inputs=suspect.site.inputs, ratio=math.inf, interval=(math.inf, math.inf))],
        growth="without bound, since the right side is not positive",
    )
    reason = (
        f"No constant will do at {describe(suspect.site)}, where the left side is "
        f"{left.mean():.4g} and the right side {suspect.right:.4g}."
    )
    return Outcome("refuted", reason, evidence.record())


def _read(path: Path, climber: Climber, level: float, final: bool) -> Reading:
    """Double the fresh draws along a path until its shape is known."""
    path = replace(path, tallies=[Tally(tally.site, tally.cost) for tally in path.tallies])
    for look in range(LOOKS if final else FIRST_LOOKS):
        for index, tally in enumerate(path.tallies):
            _sharpen(tally, climber, look if index else look // 2)
        trend = Trend([_guarded(tally, climber) for tally in path.tallies], path.depths, path.span)
        is_precise = all(
            tally.fixed or (look > 1 and ratio.log > -math.inf and ratio.error < PRECISE)
            for tally, ratio in zip(path.tallies[1:], trend.ratios[1:], strict=True)
        )
        shape = trend.shape(level, last=final and (is_precise or look >= LOOKS - LAST_LOOKS))
        if shape in ("diverges", "settles") or is_precise:
            break
    return Reading(path, trend, shape or "unclear")


def _sharpen(tally: Tally, climber: Climber, look: int) -> None:
    """Draw more, unless the ratio is already as precise as this look aims for."""
    if tally.fixed and tally.count:
        return
    aim = max(0.02 * 2 ** (-look / 2), 0.9 * PRECISE)
    if tally.count < 16 or not 2e-9 < climber.ratio(tally).error < aim:
        least = max(12, round(6 * climber.effort * 2 ** (0.75 * look)))
        climber.ledger.fill(tally, FIRST_LOOK * climber.effort * 2**look, least)


def _guarded(tally: Tally, climber: Climber) -> Ratio:
    """Widen the error where it rests on few draws, or is large, as with a skewed law."""
    ratio = climber.ratio(tally)
    return ratio._replace(error=ratio.error * (1 + 6 / tally.count + 2 * ratio.error))


def _leads(reading: Reading, worst: Tally, climber: Climber) -> bool:
    """Growth that stays under the ratio elsewhere may be a transient that the constant covers.

    It counts only at overwhelming odds.
    """
    if reading.trend.odds > 1000:
        return True
    end, elsewhere = reading.trend.ratios[-1], climber.ratio(worst)
    return end.log + 2 * end.error > elsewhere.log - 3 * elsewhere.error - 0.1


def _point(tally: Tally, climber: Climber) -> PathPoint:
    log, error = _guarded(tally, climber)
    low, ratio, high = np.exp([log - _SURE * error, log, log + _SURE * error]).tolist()
    return PathPoint(inputs=tally.site.inputs, ratio=ratio, interval=(low, high))


def _evidence(
    worst: Tally, shown: Reading | None, climber: Climber, words: str | None = None
) -> BigOEvidence:
    point = _point(worst, climber)
    points = [_point(tally, climber) for tally in shown.path.tallies] if shown else []
    return BigOEvidence(
        constant=point.ratio,
        interval=point.interval,
        worst=point.inputs,
        points=len(climber.ledger.tallies),
        path=points if words else None,
        growth=words,
        figures=[growth.picture(shown.path, points, words).as_json()] if shown else None,
    )


def _refuted(reading: Reading, survey: Survey) -> Outcome:
    for tally in reading.path.tallies[1:]:
        _sharpen(tally, survey.climber, 4)  # the words need more precision than the verdict
    ratios = [_guarded(tally, survey.climber) for tally in reading.path.tallies]
    reading = reading._replace(trend=replace(reading.trend, ratios=ratios))
    words = growth.in_words(reading.path, reading.trend, survey.ends, survey.climber)
    first, last = reading.path.tallies[1], reading.path.tallies[-1]
    evidence = _evidence(last, reading, survey.climber, words)
    reason = (
        f"The ratio of the sides grows {words}: from {_point(first, survey.climber).ratio:.3g} at "
        f"{describe(first.site)} to {evidence.constant:.3g} at {describe(last.site)}, and it does "
        "not level off within these ranges."
    )
    return Outcome("refuted", reason, evidence.record())


def _unrefuted(readings: list[Reading], survey: Survey) -> Outcome:
    climber = survey.climber
    searched = climber.best(climber.ledger.tallies.values(), 8)
    worst = Tally(searched.site, searched.cost)
    for look in range(5):
        _sharpen(worst, climber, look)
    unclear = [reading for reading in readings if reading.shape != "settles"]
    shown = next(iter(unclear or readings), None)
    ends = [tally for reading in readings for tally in reading.path.tallies]
    worst = max([worst, *ends], key=lambda tally: _point(tally, climber).interval[0])
    evidence = _evidence(worst, shown, climber)
    low, high = evidence.interval
    interval = "" if worst.fixed else f" [{low:.3g}, {high:.3g}]"
    needed = f"{evidence.constant:.3g}{interval}, needed at {describe(worst.site)}"
    if unclear:
        names = list(dict.fromkeys(growth.leading_end(each.path).name for each in unclear))
        noisy = unclear[0].trend.power(2, 4).error > 0.03
        reason = (
            f"The ratio of the sides may still be rising at the end of the range of "
            f"{' and '.join(names)}; widen it{', or raise the effort' * noisy}. "
            f"So far the constant is {needed}."
        )
        return Outcome("inconclusive", reason, replace(evidence, widen=names).record())
    if names := list(dict.fromkeys(survey.lost)):
        reason = (
            f"The preconditions leave no path to the end of the range of {' and '.join(names)}; "
            f"put them into the spaces. So far the constant is {needed}."
        )
        return Outcome("inconclusive", reason, replace(evidence, widen=names).record())
    if climber.ratio(searched).log == -math.inf:
        reason = "The left side was never positive where the right side was, so nothing could fail."
        return Outcome("inconclusive", reason, evidence.record())
    if climber.ratio(worst).error > VAGUE or evidence.constant == 0:
        reason = f"The draws are too noisy where the ratio is largest: the constant is {needed}."
        return Outcome("inconclusive", reason, evidence.record())
    reason = f"The ratio of the sides stays bounded at {evidence.points:,} points. The constant is "
    rising = [each for each in readings if each.is_rising]
    if rising:
        names = list(dict.fromkeys(growth.leading_end(each.path).name for each in rising))
        needed += (
            f". It still rises, ever more slowly, at the end of the range of "
            f"{' and '.join(names)}, so all values need a larger one"
        )
    return Outcome("holds", f"{reason}{needed}.", evidence.record())
