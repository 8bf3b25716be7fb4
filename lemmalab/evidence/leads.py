"""What a failed attempt at a proof hands on to the search."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Leads:
    """Sizes are as `Domain.layout` takes them.

    covered: the sizes at which the lemma is proved.
    has_readings: the proof takes a float of the lemma for another number, as 0.1 for 1/10.
    sizes, fixed: the case at which the proof stopped, with its choices and whole numbers.
    places: points of that case, by labels such as "x[0]": the middle of a box that intervals could
        not close, or where a polynomial came lowest. They may lie outside the domain.
    """

    covered: frozenset[tuple[int, ...]] = frozenset()
    has_readings: bool = False
    sizes: tuple[int, ...] | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)
    places: tuple[Mapping[str, float], ...] = ()
