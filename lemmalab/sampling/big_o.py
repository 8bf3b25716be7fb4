"""Bounds with an unnamed constant: one C has E[left] <= C E[right] everywhere.

Each variable moves towards its end, with the others at their worst. An infinite end is followed,
and so is a finite one at which the right side is zero. A ratio that still rises is followed past
the range, but one that is flat there is not, unless it has an exact limit. So cheap draws buy
range: a Gaussian regression needs only X'X and X'y, and the largest of d draws is a quantile.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lemmalab.declaring.budgets import ERROR_LEVEL
from lemmalab.declaring.claims import Check, Outcome
from lemmalab.declaring.domain import Domain
from lemmalab.evidence.measures import BigOEvidence, PathPoint
from lemmalab.sampling import growth, rays
from lemmalab.sampling.arguments import explained
from lemmalab.sampling.courses import SURE, Course, follow, guarded, sharpen
from lemmalab.sampling.draws import describe
from lemmalab.sampling.ends import End
from lemmalab.sampling.intervals import least_mean
from lemmalab.sampling.limits import is_traceable
from lemmalab.sampling.paths import Survey
from lemmalab.sampling.quantified import NOWHERE, declare
from lemmalab.sampling.ratios import Climber
from lemmalab.sampling.tallies import Ledger, Tally
from lemmalab.sampling.trends import CREEPING

VAGUE = 0.25
"""With a standard error above this in its logarithm, a constant is not known at all."""


@explained
def big_o(**variables: Any) -> Callable[[Callable[..., Any]], Check]:
    """Claim that one constant C has E[left] <= C E[right] for all values of the variables.

    The function is as for `expectation`, with `rng` optional. A range of `log_real` or
    `log_integer` stands for all values further from 1; any other space means just its range.
    """
    return declare("big_o", judge, variables)


def judge(domain: Domain, ledger: Ledger, rng: np.random.Generator, effort: float) -> Outcome:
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
    ends = survey.all_ends(worst)
    is_exact = not ledger.sampler.random and is_traceable(ledger.sampler.check, worst.site)
    if impossible := _without_any_constant(ledger, 1e-12 * usual):
        return impossible
    for lead, ray in rays.plain_rays(worst.site, ends) if is_exact else ():
        if found := rays.divergence(lead, ray, ends, climber):
            return _refuted(found, worst, climber)
    paths = survey.paths(worst, ends)
    if impossible := _without_any_constant(ledger, 1e-12 * usual):
        return impossible
    courses = []
    for path in paths:
        courses.append(course := follow(path, survey, ends))
        if is_exact and course.shape != "settles":
            ray = rays.ray_along(path.tallies[-1].site, path.lead, course.moving)
            if found := rays.divergence(path.lead, ray, ends, climber):
                return _refuted(found, worst, climber)
            if not course.moving and rays.order_along(ray, ends, climber) is not None:
                course.shape = "settles"  # further out than floats can follow
        if course.shape == "grows" and _leads(course, worst):
            return _doubted(course)
    if undefined := next((tally for tally in ledger.tallies.values() if tally.undefined), None):
        return Outcome("error", f"{undefined.undefined} (at {describe(undefined.site)})")
    return _unrejected(courses, survey)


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


def _leads(course: Course, worst: Tally) -> bool:
    """Slow growth that stays under the ratio elsewhere may be covered by the constant."""
    end, elsewhere = guarded(course.tallies[-1], course.climber), course.climber.ratio(worst)
    is_above = end.log + 2 * end.error > elsewhere.log - 3 * elsewhere.error - 0.1
    return is_above or course.trend.late.above(CREEPING, 3)


def _point(tally: Tally, climber: Climber) -> PathPoint:
    log, error = guarded(tally, climber)
    low, ratio, high = np.exp([log - SURE * error, log, log + SURE * error]).tolist()
    return PathPoint(inputs=tally.site.inputs, ratio=ratio, interval=(low, high))


def _evidence(
    worst: Tally, climber: Climber, lead: End | None, path: Sequence[Tally], words: str | None
) -> BigOEvidence:
    point, points = _point(worst, climber), [_point(tally, climber) for tally in path]
    label = climber.ledger.sampler.ratio_label
    return BigOEvidence(
        constant=point.ratio,
        interval=point.interval,
        worst=point.inputs,
        points=len(climber.ledger.tallies),
        path=points if words else None,
        growth=words,
        figures=[growth.picture(lead, points, words, label).as_json()] if lead else None,
    )


def _from_to(first: Tally, last: Tally, climber: Climber) -> str:
    ends = (f"{_point(t, climber).ratio:.3g} at {describe(t.site)}" for t in (first, last))
    return "from {} to {}".format(*ends)


def _refuted(found: rays.Divergence, worst: Tally, climber: Climber) -> Outcome:
    words, path = growth.phrase(found.lead, found.powers, found.moving), found.tallies or [worst]
    reason = (
        f"No constant will do: by an exact limit, the ratio of the sides grows {words}. "
        f"It goes {_from_to(path[0], path[-1], climber)}."
    )
    return Outcome(
        "refuted", reason, _evidence(path[-1], climber, found.lead, path, words).record()
    )


def _doubted(course: Course) -> Outcome:
    climber, path, words = course.climber, course.tallies, growth.in_words(course)
    reason = (
        f"The constant that is needed grows {words}: {_from_to(path[1], path[-1], climber)}, "
        "which is as far as it could be followed. It may yet level off further out."
    )
    evidence = _evidence(path[-1], climber, course.path.lead, path, words)
    return Outcome("doubted", reason, evidence.record())


def _unrejected(courses: list[Course], survey: Survey) -> Outcome:
    climber = survey.climber
    searched = climber.best(climber.ledger.tallies.values(), 8)
    worst = Tally(searched.site, searched.cost)
    for look in range(5):
        sharpen(worst, climber, look)
    unclear = [course for course in courses if course.shape != "settles"]
    shown = next(iter(unclear or courses), None)
    ends = [tally for course in courses for tally in course.tallies]
    worst = max([worst, *ends], key=lambda tally: _point(tally, climber).interval[0])
    lead, path = (shown.path.lead, shown.tallies) if shown else (None, [])
    evidence = _evidence(worst, climber, lead, path, None)
    low, high = evidence.interval
    interval = "" if worst.fixed else f" [{low:.3g}, {high:.3g}]"
    needed = f"{evidence.constant:.3g}{interval}, needed at {describe(worst.site)}"
    if names := _leading(unclear):
        reason = (
            f"The ratio of the sides may still be rising where {' and '.join(names)} could be "
            f"followed no further; make a draw cheaper, widen the range or raise the effort. "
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
    if names := _leading([course for course in courses if course.trend.late.above(0.05, 3)]):
        needed += (
            f". It still rises where {' and '.join(names)} was followed no further, so all values "
            "need a larger one"
        )
    return Outcome("holds", f"{reason}{needed}.", evidence.record())


def _leading(courses: list[Course]) -> list[str]:
    return list(dict.fromkeys(course.path.lead.name for course in courses))
