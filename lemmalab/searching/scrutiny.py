"""The last stage of a search: no tolerance and no rounding, where the lemma can be traced."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import ctx

from lemmalab import tracing
from lemmalab.declaring.domain import Layout, Point, pinned
from lemmalab.evidence.leads import Leads
from lemmalab.searching.exact import in_floats
from lemmalab.searching.hunting import Hunt, Over
from lemmalab.searching.newton import BITS
from lemmalab.searching.trials import Sighting, Trials

MOST_SIZES = 64


def glance(trials: Trials) -> None:
    """Decide a few instances exactly, which may spare a proof or show the trace to be wrong."""
    if not trials.lemma.check.options.tolerance:
        sample = trials.sample[:: len(trials.sample) // 2 + 1]
        _examine(trials, [*_closest(trials.notable, 3), *sample])


def scrutinise(trials: Trials, leads: Leads, *, is_proved: bool, hunts: bool = True) -> None:
    """Decide the closest calls and a sample of the rest exactly, and hunt round them.

    A proved lemma is only tried with its floats read in binary.
    """
    exact, budget = trials.exact, trials.lemma.budget
    if trials.lemma.check.options.tolerance:
        return
    if hunts and not (is_proved or exact.is_hopeless):
        _try_landmarks(trials, leads)
    if not is_proved:
        _examine(trials, _calls(trials, leads), 2 * budget + 4_000)
    if hunts and not (trials.confirmed or exact.is_hopeless) and (trials.notable or trials.sample):
        if not is_proved:
            _hunt(trials, leads, "meant")
        is_open = "meant" in exact.contested or leads.has_readings
        if is_open and not trials.confirmed and "binary" not in exact.contested:
            _hunt(trials, leads, "binary")
    if len(exact.contested) == 2 and not trials.confirmed:  # false however its floats are read
        trials.confirmed.append(exact.contested["meant"])


def _examine(trials: Trials, sightings: Any, steps: float = np.inf) -> None:
    until, seen = trials.exact.spent + steps, set()
    for sighting in sightings:
        is_over = trials.exact.is_hopeless and not trials.lemma.strict
        if trials.confirmed or is_over or trials.exact.spent > until:
            return
        if id(sighting) not in seen and (trial := trials.trial(sighting)):
            seen.add(id(sighting))
            trials.decide(trial.point, trial.result)


def _closest(among: Sequence[Sighting], count: int) -> list[Sighting]:
    """Take turns between the largest relative excess and the largest excess, without repeats."""
    rankings = [
        {
            each.point.coordinates.tobytes(): each
            for each in sorted(among, key=key)[::-1][: 5 * count]
        }
        for key in (lambda each: each.relative, lambda each: each.excess)
    ]
    turns = itertools.zip_longest(*(ranking.values() for ranking in rankings))
    return list({id(each): each for pair in turns for each in pair if each}.values())[:count]


def _sizes(point: Point) -> tuple[int, ...]:
    return tuple(point.layout.chosen.values())


def _calls(trials: Trials, leads: Leads) -> Iterator[Sighting]:
    """The instances to decide exactly, in order. Sizes that a proof covers are left out."""
    notable = [each for each in trials.notable if _sizes(each.point) not in leads.covered]
    yield from _closest(notable, 10)
    yield from trials.sample[::4]
    groups: dict[tuple[int, ...], list[Sighting]] = {}
    for each in notable:
        groups.setdefault(_sizes(each.point), []).append(each)
    for sizes in sorted(groups, reverse=True)[:MOST_SIZES]:
        yield from _closest(groups[sizes], 1)
    yield from trials.sample
    yield from trials.close


def landmarks(layout: Layout) -> Any:
    """The corners and centres at which inequalities are most often tight."""
    odd, first = np.arange(len(layout.low)) % 2 == 1, np.arange(len(layout.low)) == 0
    rows = [
        layout.origin,
        (layout.low + layout.high) / 2,
        np.ones(len(odd)),
        layout.low,
        layout.high,
    ]
    rows += [np.where(odd, layout.low, layout.high), np.where(first, layout.high, layout.origin)]
    return np.clip(rows, layout.low, layout.high)


def _try_landmarks(trials: Trials, leads: Leads) -> None:
    domain = trials.lemma.domain
    if domain.strategies or trials.confirmed:
        return
    rest = [s for s in itertools.islice(domain.all_sizes(), 10_000) if s not in leads.covered]
    for sizes in rest[::-1][:MOST_SIZES]:
        layout = domain.layout(sizes)
        if layout.entries <= 1_000:
            trials.record(layout, landmarks(layout), {}, ties=3)
    trials.review(6)


def _hunt(trials: Trials, leads: Leads, reading: tracing.Reading) -> None:
    """Give each task its share of the work."""
    lemma, exact = trials.lemma, trials.exact
    hunts: list[tuple[tuple[int, ...], Hunt | None]] = []
    left = 5.0 * lemma.budget + 20_000

    def hunt_at(point: Point) -> Hunt | None:
        nonlocal left
        inputs, sizes = point.inputs(), _sizes(point)
        for own, hunt in hunts:
            held = hunt.region.held if hunt else {}
            if own == sizes and all(_same(inputs[name], value) for name, value in held.items()):
                return hunt

        def offer(found: dict[str, Any]) -> bool:
            in_floats_already = all(np.asarray(value).dtype != object for value in found.values())
            trials.propose(
                pinned(point.layout, found), is_member=region.is_box and in_floats_already
            )
            return bool(trials.confirmed) or reading in exact.contested

        hunts.append((sizes, None))
        try:
            solved, layout = lemma.substitution(sizes, inputs), lemma.domain.layout(sizes)
            region = tracing.Region(lemma.check, layout, inputs, lemma.requires, reading, solved)
        except tracing.Untraceable:
            left -= 10_000
            return None
        left -= 6 * region.trace.steps
        hunts[-1] = sizes, Hunt(region, offer, lemma.strict, trials.rng)
        return hunts[-1][1]

    tasks = list(_tasks(trials, leads))
    with ctx.workprec(BITS):
        for done, (point, share, task) in enumerate(tasks):
            if left <= 0 or trials.confirmed or exact.is_wrong or reading in exact.contested:
                break
            if (hunt := hunt_at(point)) and hunt.region.variables:
                hunt.left = given = left * min(1, 2 * share / sum(s for _, s, _ in tasks[done:]))
                with suppress(Over, tracing.Untraceable):
                    task(hunt, hunt.region.start(point.inputs()))
                left -= given - hunt.left
                exact.touching += [in_floats(pinned(point.layout, at)) for at in hunt.touching]
                exact.beyond = exact.beyond or hunt.beyond * (reading == "meant")


def _same(one: Any, other: Any) -> bool:
    return one is other or (
        isinstance(one, int | float | np.ndarray) and np.array_equal(one, other)
    )


Task = tuple[Point, float, Callable[[Hunt, list[Fraction]], None]]
"""An instance, a share of the work, and what to do from there."""


def _tasks(trials: Trials, leads: Leads) -> Iterator[Task]:
    def uncovered(among: list[Sighting]) -> list[Sighting]:
        return [each for each in among if _sizes(each.point) not in leads.covered] or among

    closest = [each.point for each in _closest(uncovered(trials.notable or trials.sample), 4)]
    usual = [each.point for each in uncovered(trials.sample or trials.notable)]
    stopped = next((each for each in usual + closest if _sizes(each) == leads.sizes), None)
    if stopped:
        yield from ((stopped, 1, partial(_climb_from, place)) for place in leads.places)
    yield stopped or usual[0], 4, lambda hunt, start: hunt.visit_delicate(hunt.at(start))
    for point, relative in zip(closest, itertools.cycle((True, False)), strict=False):
        yield point, 1, lambda hunt, start, by=relative: hunt.climb(hunt.at(start), relative=by)  # type: ignore[misc]
    # A summit beside a ridge of equality is hidden from floats by the noise on that ridge.
    for point in usual[:2]:
        yield point, 1, lambda hunt, start: hunt.climb(hunt.at(start), relative=True)
    for row in landmarks(closest[0].layout)[:5]:
        yield closest[0].moved(row), 1, lambda hunt, start: hunt.surround(hunt.at(start))
    yield usual[0], 1, lambda hunt, start: hunt.go_to_ends(hunt.at(start))
    for point in closest[: 1 + trials.lemma.strict]:  # a kink may touch where the excess is largest
        yield point, 3, lambda hunt, start: hunt.visit_delicate(hunt.at(start))


def _climb_from(place: Mapping[str, float], hunt: Hunt, start: list[Fraction]) -> None:
    """Start from the point at which a prover gave up."""
    led = list(start)
    for k in hunt.real:
        if np.isfinite(value := place.get(hunt.region.variables[k].name, np.nan)):
            led[k] = Fraction(value)
    hunt.climb(hunt.at(led), relative=False)
