"""Points of a domain for a search under noise: how they are drawn, and how they move."""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.domain import Domain, Layout, Point


@dataclass(frozen=True, eq=False)
class Site:
    """A choice of the domain's sizes, and a point of the unit cube that stands for their box.

    beyond: values that replace those of the box, past the declared ranges.
    burden: the work of a draw there, apart from the call and its random numbers.
    """

    domain: Domain
    sizes: tuple[int, ...]
    unit: Array
    beyond: Mapping[str, Any] = field(default_factory=dict)
    burden: float = 0.0

    @cached_property
    def layout(self) -> Layout:
        return self.domain.layout(self.sizes)

    @cached_property
    def parts(self) -> dict[str, slice]:
        return {name: part for name, _, part, *_ in self.layout.parts}

    @cached_property
    def inputs(self) -> dict[str, Any]:
        return {**Point(self.layout, self.layout.from_unit(self.unit), {}).inputs(), **self.beyond}

    @cached_property
    def key(self) -> Hashable:
        """Equal for sites whose coordinates round to the same numbers."""
        return self.sizes, *(
            value if isinstance(value, int | float | str) else self.unit[self.parts[name]].tobytes()
            for name, value in self.inputs.items()
        )

    def at(self, unit: Array) -> "Site":
        return Site(self.domain, self.sizes, np.minimum(np.maximum(unit, 0), 1))

    def having(self, name: str, unit: Array | float) -> "Site":
        moved = self.unit.copy()
        moved[self.parts[name]] = unit
        return self.at(moved)

    def distance(self, other: "Site") -> float:
        if self.sizes != other.sizes:
            return 1.0
        return float(np.abs(self.unit - other.unit).max(initial=0))


def corners(domain: Domain, most: int) -> Iterator[Site]:
    """Yield the corners of the smallest box, if it has at most `most`."""
    sizes = tuple(size.low for size in domain.dimensions)
    count = len(domain.layout(sizes).low)
    if count < most.bit_length():
        for unit in itertools.product((0.0, 1.0), repeat=count):
            yield Site(domain, sizes, np.array(unit))


def random_site(domain: Domain, rng: np.random.Generator) -> Site:
    """Draw uniformly, but with a random share of the variables where bounds tend to be tight."""
    share = rng.choice((0.0, 0.4, 0.8))
    sizes = tuple(
        (size.low, size.high)[rng.integers(2)]
        if rng.random() < share
        else int(rng.integers(size.low, size.high + 1))
        for size in domain.dimensions
    )
    site = Site(domain, sizes, rng.random(len(domain.layout(sizes).low)))
    for part in site.parts.values():
        if rng.random() < share:
            site.unit[part] = _special(site, part, rng)
    return site


def _special(site: Site, part: slice, rng: np.random.Generator) -> Array:
    """Put a variable on or near a face, at zero or the centre, or with its entries equal."""
    unit, kind = site.unit[part], rng.random()
    if len(unit) > 1 and kind < 0.5:
        zero = site.layout.to_unit(site.layout.origin)[part]
        level = (rng.random(), 1.0)[rng.integers(2)]
        return np.where(rng.random(len(unit)) < 1.5 * rng.random(), level, zero)
    kind = rng.random()
    face = (rng.random(len(unit)) < 0.4).astype(float)
    if kind < 0.5:
        return face
    if kind < 0.85:
        return face + (1 - 2 * face) * 10 ** rng.uniform(-2.5, -0.5)
    return site.layout.to_unit(site.layout.origin)[part] if kind < 0.92 else np.full(len(unit), 0.5)


def neighbour(site: Site, others: Sequence[Site], rng: np.random.Generator, reach: float) -> Site:
    """Move `site` at random by up to about `reach`, or else towards or along `others`."""
    count, kind = len(site.unit), rng.random()
    if site.sizes and (count == 0 or rng.random() < 0.15):
        return _resized(site, rng)
    if count == 0:
        return site
    chosen = rng.random(count) < rng.random()
    chosen[rng.integers(count)] = True
    step = reach * 10 ** -rng.random()
    if kind < 0.3:
        return site.at(site.unit + chosen * step * rng.standard_normal(count))
    if kind < 0.45:
        # Equal steps in the coordinates keep a product or a ratio of logarithmic variables.
        widths = np.maximum(site.layout.high - site.layout.low, 1e-300)
        signs = rng.choice((-1, 1), count if rng.random() < 0.4 else 1)
        return site.at(site.unit + chosen * signs * step * np.median(widths) / widths)
    if kind < 0.65:
        face = site.unit.round()
        factor = np.exp(3 * step**0.5 * rng.standard_normal(count))
        return site.at(np.where(chosen, face + (site.unit - face) * factor, site.unit))
    first, second = (others[index] for index in rng.integers(len(others), size=2))
    if kind < 0.8 and first is not second and first.sizes == second.sizes == site.sizes:
        return site.at(site.unit + rng.uniform(0.3, 1.2) * (first.unit - second.unit))
    name = list(site.parts)[rng.integers(len(site.parts))]
    return site.having(name, _special(site, site.parts[name], rng))


def _resized(site: Site, rng: np.random.Generator) -> Site:
    sizes, index = list(site.sizes), rng.integers(len(site.sizes))
    size = site.domain.dimensions[index]
    options = (size.low, size.high, sizes[index] - 1, sizes[index] + 1)
    sizes[index] = min(max(options[rng.integers(4)], size.low), size.high)
    resized = Site(site.domain, tuple(sizes), np.zeros(len(site.domain.layout(tuple(sizes)).low)))
    for name, part in resized.parts.items():
        resized.unit[part] = np.resize(site.unit[site.parts[name]], part.stop - part.start)
    return resized
