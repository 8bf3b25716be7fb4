"""Looks for a ray on which the ratio of the sides has the limit infinity."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from lemmalab.declaring.failures import CheckFailure
from lemmalab.sampling import series
from lemmalab.sampling.ends import End
from lemmalab.sampling.limits import Ray, order_of_ratio
from lemmalab.sampling.ratios import Climber
from lemmalab.sampling.sites import Site
from lemmalab.sampling.tallies import Tally
from lemmalab.sampling.widening import whole_size

_MOST_RAYS = 60


class Divergence(NamedTuple):
    """powers: of the leading size, its log and its log log. moving: as in `Course`."""

    lead: End
    powers: tuple[float, ...]
    moving: dict[str, float]
    tallies: list[Tally]


def plain_rays(site: Site, ends: list[End]) -> Iterator[tuple[End, Ray]]:
    """Yield rays towards each end, towards each pair of ends, and towards all at once."""
    sets = [{end: 1} for end in ends]
    pairs = [(a, b) for a, b in combinations(ends, 2) if a.name != b.name]
    sets += [{a: 1, b: 1} for a, b in pairs]
    sets += [dict.fromkeys([end for end in ends if end.grows], 1)] * (len(pairs) > 1)
    sets += [{a: k, b: 3 - k} for k in (1, 2) for a, b in pairs]
    for each in islice(filter(None, sets), _MOST_RAYS):
        speeds = {end.name: k if end.grows else -k for end, k in each.items()}
        yield next(iter(each)), Ray(site, speeds, {end.name: end.limit for end in each})


def ray_along(site: Site, lead: End, moving: Mapping[str, float]) -> Ray:
    """Round the powers that a path showed to twelfths."""
    speed = (12 if moving else 1) * (1 if lead.grows else -1)
    speeds = {name: k for name, rate in moving.items() if (k := round(rate * speed))}
    divisor = math.gcd(speed, *speeds.values())
    speeds = {name: k // divisor for name, k in ({lead.name: speed} | speeds).items()}
    return Ray(site, speeds, {lead.name: lead.limit})


def order_along(ray: Ray, ends: list[End], climber: Climber) -> series.Order | None:
    sampler, spaces = climber.ledger.sampler, ray.site.domain.spaces
    if any(speed < 0 and spaces[name].discrete for name, speed in ray.speeds.items()):
        return None
    return order_of_ratio(sampler.check, sampler.requires, ray, ends)


def divergence(lead: End, ray: Ray, ends: list[End], climber: Climber) -> Divergence | None:
    if (order := order_along(ray, ends, climber)) is None:
        order = order_along(ray := ray._replace(is_bare=True), ends, climber)
    if order is None or order <= series.ONE:
        return None
    speed = ray.speeds[lead.name]
    moving = {name: k / speed for name, k in ray.speeds.items() if name != lead.name}
    return Divergence(lead, (order[0] / abs(speed), *order[1:]), moving, _shown(ray, climber))


def _shown(ray: Ray, climber: Climber) -> list[Tally]:
    """Some points of the ray in floats, up to where the growth is plain or the floats give out."""
    tallies: list[Tally] = []
    spaces, sampler = ray.site.domain.spaces, climber.ledger.sampler
    fastest = max(map(abs, ray.speeds.values()))
    for digits in (0, 1, 2, 4, 6, 9, 14, 21, 32, 48):
        values = ray.at(float(round(10 ** (digits / fastest))), ray.site.inputs)
        beyond = {n: whole_size(values[n]) if spaces[n].discrete else values[n] for n in ray.speeds}
        tally = Tally(replace(ray.site, beyond={**ray.site.beyond, **beyond}))
        try:
            if not sampler.admits(tally.site):
                continue
            tally.add(sampler.first(tally.site, 1))
        except CheckFailure:
            break
        if climber.ratio(tally).log > -math.inf:
            tallies.append(tally)
        if len(tallies) > 4 and climber.ratio(tallies[-1]).log > climber.ratio(tallies[0]).log + 1:
            break
    return tallies
