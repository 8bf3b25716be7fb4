"""Expectations: E[left] <= E[right] at every point of a domain.

A few hundred points are raced against each other on ever more draws. Up to five finalists are then
measured on fresh draws, which alone decide.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lemmalab.declaring.budgets import ERROR_LEVEL
from lemmalab.declaring.claims import Check, Outcome, Verdict
from lemmalab.declaring.domain import Domain
from lemmalab.declaring.figures import Plot, Series
from lemmalab.declaring.spaces.laws import for_tails
from lemmalab.evidence.measures import ExpectationEvidence
from lemmalab.sampling.arguments import explained
from lemmalab.sampling.draws import describe
from lemmalab.sampling.finalists import Finalist
from lemmalab.sampling.intervals import DOUBTFUL, TIGHT
from lemmalab.sampling.quantified import NOWHERE, declare
from lemmalab.sampling.racing import WORK, Race, as_event, standing
from lemmalab.sampling.rare.events import tail_picture
from lemmalab.sampling.sites import random_site
from lemmalab.sampling.tails import SMALL, Measured, Tails
from lemmalab.sampling.tallies import Ledger, Tally

ATTEMPTS = (1, 3)
LEVEL = ERROR_LEVEL / (len(ATTEMPTS) + 1)
"""The share of each attempt, and of the search among rare events."""

FIRST_LOOK = 2_000
FIELDS = (5, 3, 2, 1, 1, 1, 1)
"""How many finalists go on at each look. The last looks are only for one that seems to fail."""

SUSPECT = 1.3
"""Standard errors above the bound at which the last looks are taken."""

RIPE_LOOK, RIPE_COUNT = 4, 2**18
"""A mean may owe its sign to rare draws, so it is not judged before one of these is reached."""


@explained
def expectation(**variables: Any) -> Callable[[Callable[..., Any]], Check]:
    """Claim that E[left] <= E[right] for all values of the variables.

    Each keyword names a variable and gives its space. The function takes the variables and `rng`,
    and returns one draw of (left, right); with a parameter `size`, that many draws at once. Either
    side may be a constant, and a boolean side is an event.
    """
    return declare("expectation", _judge, variables)


def _judge(domain: Domain, ledger: Ledger, rng: np.random.Generator, effort: float) -> Outcome:
    """An attempt that ends undecided is followed by one with three times the draws."""
    domain, ledger = _with_rare_laws(domain, ledger, rng)
    race = Race(domain, ledger, rng)
    tails = Tails(race, effort)
    for factor in ATTEMPTS:
        ledger.sampler.planned += 2 * WORK * effort * factor
        outcome = _attempt(race, effort * factor)
        if factor == ATTEMPTS[0] and outcome.verdict in ("holds", "inconclusive"):
            tails.search()
            measured = tails.confirm(LEVEL, at_least_one=outcome.verdict == "inconclusive")
            for each in measured:
                verdict = each.chance.verdict(each.bound)
                if verdict == "refuted" or (verdict == "holds" and _is_all_rare(ledger)):
                    return _rare_outcome(each, tails)
        if outcome.verdict != "inconclusive" or not outcome.evidence:
            break
    return _with_tails(outcome, tails, measured) if tails.sightings else outcome


def _with_rare_laws(
    domain: Domain, ledger: Ledger, rng: np.random.Generator
) -> tuple[Domain, Ledger]:
    """The chance of an event, unlike a mean, can be judged under a law with very rare values."""
    spaces = {name: for_tails(space) for name, space in domain.spaces.items()}
    if all(spaces[name] is space for name, space in domain.spaces.items()):
        return domain, ledger
    tallies = (ledger.visit(random_site(domain, rng)) for _ in range(1000))
    is_event = (first := next(filter(None, tallies), None)) and as_event(first)
    return Domain(spaces) if is_event else domain, Ledger(ledger.sampler)


def _is_all_rare(ledger: Ledger) -> bool:
    events = map(as_event, ledger.tallies.values())
    return all(
        event and (event.bound >= 1 or (event.bound < SMALL and event.hits < 3)) for event in events
    )


def _rare_outcome(found: Measured, tails: Tails) -> Outcome:
    tally, bound, chance, trials = found
    verdict, ledger = chance.verdict(bound), tails.race.ledger
    tight = verdict == "holds" and chance.high > bound
    picture = tails.picture(tally.site) or tail_picture(chance, bound)
    evidence = ExpectationEvidence(
        worst=tally.site.inputs,
        lhs=chance.estimate if tally.events[0] else tally.left,
        rhs=bound if tally.events[0] else 1 - chance.estimate,
        interval=(chance.low - bound, chance.high - bound),
        tight=tight,
        resolution=chance.high - bound if tight else None,
        event=True,
        points=len(ledger.tallies),
        draws=trials,
        figures=[picture.as_json()],
    )
    where = f"At {describe(tally.site)}, the" if tally.site.parts else "The"
    reason = (
        f"{where} {'event' if tally.events[0] else 'opposite event'} has the chance "
        f"{chance.estimate:.3g} [{chance.low:.3g}, {chance.high:.3g}] by {chance.method}, against "
        f"a bound of {bound:.3g}.{' No point came closer to failing.' * (verdict == 'holds')}"
    )
    return Outcome(verdict, reason, evidence.record())


def _with_tails(outcome: Outcome, tails: Tails, measured: list[Measured]) -> Outcome:
    """A statement does not hold on the strength of its common events alone."""
    if outcome.verdict != "holds":
        return outcome
    for each in measured:
        if each.chance.verdict(each.bound) != "holds" and each.chance.estimate > 1.5 * each.bound:
            return _rare_outcome(each, tails)
    if tails.is_blind:
        reason = (
            "The event could not be reached where its bound is too small for counting; write it "
            f"as a comparison of numbers that vary with the draws. Elsewhere: {outcome.reason}"
        )
        return Outcome("inconclusive", reason, outcome.evidence)
    least = min((each.bound for each in tails.sightings if each.reached), default=None)
    picture = tails.picture(tails.sightings[0].tally.site) if least is not None else None
    if picture is None:
        return outcome
    figures = [*outcome.evidence["figures"], picture.as_json()]
    reason = f"{outcome.reason} Steered draws found none at bounds down to {least:.1g}."
    return replace(outcome, reason=reason, evidence=outcome.evidence | {"figures": figures})


def _attempt(race: Race, effort: float) -> Outcome:
    ledger = race.ledger
    field = race.run(effort)
    if not ledger.tallies:
        return NOWHERE
    finalists = [Finalist(tally, race) for tally in _candidates(race, field)]
    undefined = [tally for tally in ledger.tallies.values() if tally.undefined]
    if finalists:
        _confirm(finalists, effort)
    undefined += [each.tally for each in finalists if each.tally.undefined]
    refuted = [each for each in finalists if each.violated]
    if undefined and not refuted and not _are_degenerate(undefined, ledger):
        return Outcome("error", f"{undefined[0].undefined} (at {describe(undefined[0].site)})")
    if not finalists:
        return Outcome("inconclusive", "The bound was trivially true at every point tried.")
    verdict, worst, remark = _verdict(finalists)
    if undefined and not refuted:
        remark += f" NaN arose at {len(undefined)} points on the boundary, which were left out."
    is_open = verdict == "holds" and worst.tight
    tight = is_open and worst.closeness > -1.5 * TIGHT
    evidence = ExpectationEvidence(
        worst=worst.tally.site.inputs,
        lhs=worst.tally.left,
        rhs=worst.tally.right,
        interval=worst.interval,
        tight=tight,
        resolution=max(worst.interval[1], 0.0) if is_open else None,
        event=as_event(worst.tally) is not None,
        points=len(ledger.tallies),
        draws=worst.tally.count,
        replay=_replay(worst.tally, ledger),
        figures=[_picture(worst, ledger).as_json()],
    )
    return Outcome(verdict, _reason(verdict, worst, evidence) + remark, evidence.record())


def _candidates(race: Race, field: list[Tally]) -> list[Tally]:
    """The leaders, and the site whose noise leaves the most room for a violation."""
    tallies = list(race.ledger.tallies.values())
    leaders = race.leaders(field, FIELDS[0] - 1, apart=0.002) or race.leaders(tallies, 1)
    if not leaders:
        # No event was ever seen, or the sides were always equal. The largest bound can be tested.
        usable = [t for t in tallies if not (t.infinite or t.undefined)]
        rated = [(event.bound if (event := as_event(t)) else 0.0, t) for t in usable]
        return [t for bound, t in sorted(rated, key=lambda each: -each[0]) if bound < 1][:1]
    means = [t for t in tallies if not as_event(t) and standing(t, race.tolerance)]
    return list(dict.fromkeys(leaders + sorted(means, key=_noise)[-1:]))


def _noise(tally: Tally) -> float:
    """The spread of one draw of the left side, against the size of the sides."""
    size = abs(tally.right) + abs(tally.left) / 10
    return tally.error(1, 0) * math.sqrt(tally.count) / (size or math.inf)


def _confirm(finalists: list[Finalist], effort: float) -> None:
    """Look at fresh draws. The error level is split over every look that a finalist may get."""
    level = LEVEL / len(FIELDS) / len(finalists)
    running, ripe = finalists, set()
    for look, size in enumerate(FIELDS):
        running = sorted(running, key=lambda each: (-each.violated, -each.promise))[:size]
        if look > RIPE_LOOK and running[0].score < SUSPECT:
            break
        for each in running:
            each.look(max(64, round(FIRST_LOOK * effort / each.tally.cost)) << look, level)
            if each.exact or look >= RIPE_LOOK or each.tally.count >= RIPE_COUNT:
                ripe.add(each)
        if any(each.violated for each in ripe):
            break
        running = [each for each in running if each not in ripe or each.is_open]
        if not running:
            break
    for each in finalists:
        each.violated &= each in ripe


def _are_degenerate(undefined: list[Tally], ledger: Ledger) -> bool:
    """Say whether NaN arose only at the very end of some real range, like 0/0 at p = 0."""
    on_faces = all(
        np.isin(each.site.unit[each.site.layout.continuous], (0, 1)).any() for each in undefined
    )
    return on_faces and 2 * len(undefined) < len(ledger.tallies)


def _verdict(finalists: list[Finalist]) -> tuple[Verdict, Finalist, str]:
    ranked = sorted(finalists, key=lambda each: (-each.violated, -each.score))
    first = ranked[0]
    if first.violated:
        return "refuted", first, ""
    if first.score > DOUBTFUL:
        return "inconclusive", first, f" The left side seems larger, but {first.obstacle}."
    for each in ranked:
        if each.unbounded:
            return "inconclusive", each, " The tail is too heavy for draws to bound the mean."
    resolved = [each for each in ranked if each.tight or each.interval[1] <= 0]
    if not resolved:
        return "inconclusive", first, " The draws are too few for so small a bound, or too noisy."
    return "holds", max(resolved, key=lambda each: (each.tight, each.closeness)), ""


def _reason(verdict: Verdict, worst: Finalist, evidence: ExpectationEvidence) -> str:
    tally, (low, high) = worst.tally, worst.interval
    where = f"at {describe(tally.site)}" if tally.site.parts else "here"
    measured = (
        f"the left side is {tally.left:.5g} and the right side {tally.right:.5g}; "
        f"{tally.count:,} fresh draws put their difference in [{low:.3g}, {high:.3g}]."
    )
    if verdict != "holds":
        return f"{where[0].upper()}{where[1:]}, {measured}"
    tight = f" The bound is tight, to within {evidence.resolution:.2g}." if evidence.tight else ""
    points = f"{evidence.points:,} point{'s' * (evidence.points != 1)}"
    return f"No violation at {points}. It is closest {where}, where {measured}{tight}"


def _replay(tally: Tally, ledger: Ledger) -> str:
    """A call that draws at the worst point, given the evidence's `worst`."""
    size = f", size={min(tally.count, 10**5)}" if ledger.sampler.batched else ""
    name = ledger.sampler.check.function.__name__
    return f"{name}(**worst, rng=numpy.random.default_rng(){size})"


def _picture(worst: Finalist, ledger: Ledger) -> Plot:
    """Left against right at the best-measured points: a violation lies above the diagonal."""
    usable = [t for t in ledger.tallies.values() if not (t.infinite or t.undefined)]
    usable = [t for t in usable if not (event := as_event(t)) or event.bound <= 1] or [worst.tally]
    shown = sorted(usable, key=lambda tally: -tally.count)[:150]
    left, right = worst.tally.left, worst.tally.right
    positive = [tally for tally in shown if min(tally.left, tally.right) > 0]
    rights = [tally.right for tally in positive] + [right]
    logarithmic = min(left, right) > 0 and max(rights) > 100 * min(rights)
    if logarithmic:
        shown = [tally for tally in positive if tally.right > 1e-9 * max(rights)]
    x, y = [tally.right for tally in shown], [tally.left for tally in shown]
    ends = [min([*x, right]), max([*x, right])]
    low, high = (right + end if math.isfinite(end) else left for end in worst.interval)
    series = [
        Series("points of the search", x, y, "points"),
        Series("equality", ends, ends, "dashed"),
        Series("worst point, on fresh draws", [right], [left], "points", [low], [high]),
    ]
    caption = (
        "A violation lies above the diagonal. The search's points are noisy, and were picked for "
        "lying high; only the fresh draws decide."
    )
    labels = "Both sides", "mean of the right side", "mean of the left side"
    return Plot(*labels, series, caption, log_x=logarithmic, log_y=logarithmic)
