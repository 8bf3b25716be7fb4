"""What a space is, and how large one may be."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array

MAX_SIZE = 100_000
MAX_ENTRIES = 1_000_000
MAX_COORDINATES = 20_000
ENUMERATION_LIMIT = 5_000


class EmptyRange(ValueError):
    """An open range whose ends are equal. If other variables made it so, there is no instance."""


@dataclass(frozen=True, eq=False)
class Dimension:
    """A size that is drawn once per instance. Spaces given the same object share it."""

    low: int
    high: int
    at_most: "Dimension | None" = None

    def __repr__(self) -> str:
        return f"dimension({self.low}, {self.at_most or self.high})"


Size = int | Dimension
Box = Sequence[tuple[float, float]]
Indices = Sequence[int | None]


@dataclass(frozen=True)
class Space:
    """`box(*sizes)` bounds the coordinates, and `build(coordinates, *sizes)` makes the value.

    levels: every value of the only coordinate, if they can be listed.
    discrete: the space rounds its coordinates.
    logarithmic: its only coordinate is the decimal logarithm of its value.
    name, arguments: the call that made it, with the defaults filled in.
    batch: `build` for coordinates with leading axes, which the result keeps.
    drop: maps `(coordinates, sizes, indices)` to the coordinates of the value without the entry
        `indices[k]` along each size k. An index is None where that size stays.
    entries: how many numbers a value holds, if that is not the product of its sizes.
    searched: the finite range that stands in for one with an infinite end.
    needs, given: the other variables that its range depends on, and the ordinary space that their
        values give. `box` is then a stand-in, which `value` stretches onto that space's own.
    """

    sizes: tuple[Size, ...]
    box: Callable[..., Box]
    build: Callable[..., Any]
    levels: Sequence[float] | None = None
    discrete: bool = False
    logarithmic: bool = False
    name: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict, compare=False)
    batch: Callable[..., Any] | None = None
    drop: Callable[[Array, Sequence[int], Indices], Array] | None = None
    entries: Callable[..., int] | None = None
    searched: tuple[float, float] | None = None
    needs: tuple["Need", ...] = ()
    given: Callable[[Callable[["Need"], Any]], "Space"] | None = None

    def __repr__(self) -> str:
        texts = [describe(value) for name, value in self.arguments.items() if name != "open"]
        texts += [f"open={ends!r}"] if (ends := self.arguments.get("open")) else []
        return f"{self.name}({', '.join(texts)})"

    def value(self, x: Array, sizes: Sequence[int], look_up: Callable[["Need"], Any]) -> Any:
        """Build a value, where `look_up` gives the other variables of the instance.

        It is NaN if they leave an open range empty, and the search then passes the instance over.
        """
        if self.given is None:
            return self.build(x, *sizes)
        try:
            actual = self.given(look_up)
        except EmptyRange:
            return self.build(x, *sizes) * math.nan
        (start, stop), (low, high) = (np.array(s.box(*sizes), float).T for s in (self, actual))
        share = (x - start) / np.where(stop > start, stop - start, 1)
        return actual.build(np.clip(low * (1 - share) + high * share, low, high), *sizes)

    def count_entries(self, *sizes: int) -> int:
        return self.entries(*sizes) if self.entries else math.prod(sizes)

    def count_coordinates(self) -> int:
        """Count the coordinates at the largest sizes, and refuse a space that is too large."""
        sizes = [size.high if isinstance(size, Dimension) else int(size) for size in self.sizes]
        if (count := self.count_entries(*sizes)) > MAX_ENTRIES:
            raise ValueError(f"a value has {count:,} entries, and the limit is {MAX_ENTRIES:,}")
        return require_searchable(len(self.box(*sizes)))


Need = str | Dimension | Space


def require_searchable(coordinates: int) -> int:
    if coordinates > MAX_COORDINATES:
        raise ValueError(
            f"an instance has {coordinates:,} coordinates to search, and the limit is "
            f"{MAX_COORDINATES:,}; use smaller sizes"
        )
    return coordinates


def describe(argument: Any) -> str:
    """Return a short text for a message, the same in every run."""
    if isinstance(argument, int) and argument.bit_length() > 200:
        return "an integer of over 60 digits"
    text = getattr(argument, "__name__", None) or repr(argument)
    return text if len(text) <= 80 else text[:77] + "..."
