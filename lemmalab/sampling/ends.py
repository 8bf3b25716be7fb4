"""The ends of a domain towards which a ratio might diverge."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.spaces.space import Dimension, Space
from lemmalab.sampling.ratios import Region
from lemmalab.sampling.sites import Site

SCALARS = ("real", "log_real", "integer", "log_integer")

_LEVELS = np.linspace(0, 1, 33)
_NEAREST = 1e-4
"""How near a path comes to a finite end. Nearer still, it would measure rounding."""


@dataclass(frozen=True, eq=False)
class End:
    """The way from the middle of a variable's range, at level 0, to one end, at level 1.

    units, depths: at evenly spaced levels, the unit coordinate and the logarithm of the size.
    The size is the variable if it `grows`, and else 1 over its distance from `limit`.
    logarithmic: it is an end of `log_real` or `log_integer`.
    """

    name: str
    units: Array
    depths: Array
    grows: bool
    logarithmic: bool = False
    limit: float = 0.0

    def unit(self, level: float) -> float:
        return float(np.interp(level, _LEVELS, self.units))

    def depth(self, level: float) -> float:
        return float(np.interp(level, _LEVELS, self.depths))

    def level(self, site: Site) -> float:
        sign = np.sign(self.units[-1] - self.units[0])
        unit = site.unit[site.parts[self.name].start]
        return float(np.interp(sign * unit, sign * self.units, _LEVELS))

    def distance(self, site: Site) -> float:
        return max(abs(float(site.inputs[self.name]) - self.limit), 1e-300)

    def slice(self, level: float, width: float) -> Region:
        low, high = sorted((self.unit(level - width), self.unit(level)))
        return {self.name: (low, high)}

    @property
    def variable(self) -> str:
        """What `distance` measures, in words."""
        return f"|{self.name} - {self.limit:g}|" if self.limit else self.name


def open_ends(site: Site) -> list[End]:
    """The ends that stand for all values beyond them: logarithmic ones, and infinite ones."""
    ends: list[End] = []
    for name, space, part, *_ in site.layout.parts:
        box = site.layout.low[part], site.layout.high[part]
        if space.logarithmic:
            ends += _logarithmic(name, float(box[0][0]), float(box[1][0]))
        elif space.name in ("log_real", "log_integer"):
            ends += _dependent(name, space)
        elif space.name in ("real", "integer") and space.searched and not space.needs:
            ends += _infinite(name, space, float(box[0][0]), float(box[1][0]))
    return ends


def ends_of(
    site: Site, name: str, values: Mapping[str, Any], ends: list[End], call: Callable[..., Any]
) -> tuple[Any, Any]:
    """The least and the largest value that a scalar variable stands for, given the others."""
    found = []
    for side, beyond in (("low", 0), ("high", math.inf)):
        end = site.domain.spaces[name].arguments[side]
        if any(e.name == name and e.logarithmic and e.grows == bool(beyond) for e in ends):
            end = beyond
        elif isinstance(end, Dimension):
            end = site.layout.chosen[end]
        elif isinstance(end, str | Space):
            end = values[site.layout.names[end]]
        elif callable(end):
            parameters = inspect.signature(end).parameters.values()
            end = call(end, {p.name: values[p.name] for p in parameters if p.default is p.empty})
        found.append(end)
    return found[0], found[1]


def faces(site: Site) -> Iterator[tuple[Site, End]]:
    """Yield `site` moved to each end of a finite `real` range, and the way there."""
    for name, space, part, *_ in site.layout.parts:
        if space.name != "real" or space.needs or space.searched:
            continue
        low, high = float(site.layout.low[part.start]), float(site.layout.high[part.start])
        if low < high:
            distances = min(high - low, 1) / 2 * _NEAREST**_LEVELS
            for face, limit in ((0.0, low), (1.0, high)):
                units = abs(face - distances / (high - low))
                yield (
                    site.having(name, face),
                    End(name, units, -np.log(distances), False, limit=limit),
                )


def _logarithmic(name: str, low: float, high: float) -> Iterator[End]:
    inner = min(max(0.0, low), high)
    for outer in (high, low):
        if outer != inner:
            logs = np.linspace(inner, outer, len(_LEVELS))
            units = (logs - low) / (high - low)
            yield End(name, units, abs(logs) * math.log(10), outer > inner, logarithmic=True)


def _dependent(name: str, space: Space) -> Iterator[End]:
    """Of log_integer("d", 10**6), the end that is a number. The other moves with its variable."""
    for side, grows in (("high", True), ("low", False)):
        end = space.arguments[side]
        if isinstance(end, Real) and (float(end) > 1 if grows else float(end) < 1):
            depths = abs(math.log(1e6 if end == math.inf else end)) * _LEVELS
            yield End(name, _LEVELS if grows else 1 - _LEVELS, depths, grows, logarithmic=True)


def _infinite(name: str, space: Space, low: float, high: float) -> Iterator[End]:
    units = np.linspace(0, 1, 2001)
    values = np.array([space.build(np.array([low + unit * (high - low)])) for unit in units], float)
    for side, order in (("high", 1), ("low", -1)):
        if math.isinf(space.arguments[side]):
            sizes = order * values[::order]
            wanted = np.geomspace(max(sizes[0], 1), sizes[-1], len(_LEVELS))
            yield End(name, np.interp(wanted, sizes, units[::order]), np.log(wanted), True)
