"""A count of the work that one attempt at a proof may do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any


class Exhausted(Exception):
    """The attempt has used its allowance."""


@dataclass
class Effort:
    """left: units of work, counted from the sizes of problems. One takes about a millisecond.

    level: 0 allows linear programs, 1 also semidefinite ones, and 2 those of a raised degree.
    was_cut: whether more work might have ended a search differently.
    memory: answers to questions that come up again at the next level.
    lowest: the points, by the numbers of their variables, at which probes came lowest.
    """

    left: float
    level: int = 0
    was_cut: bool = False
    memory: dict[Any, Any] = field(default_factory=dict)
    lowest: list[dict[int, float]] = field(default_factory=list)

    def spend(self, units: float) -> None:
        self.left -= units
        if self.left < 0:
            self.was_cut = True
            raise Exhausted

    @contextmanager
    def limited(self, units: float) -> Iterator[None]:
        """Leave the block quietly once it has spent `units`."""
        reserve = max(self.left - units, 0)
        self.left -= reserve
        with suppress(Exhausted):
            try:
                yield
            finally:
                self.left += reserve
        self.spend(0)

    def in_turn(self, attempt: Callable[[], bool]) -> bool:
        """Try at each level until one succeeds, keeping some work for the later ones."""
        try:
            for level in range(3):
                self.level = level
                with self.limited(self.left * (1 if level == 2 else 0.6)):
                    if attempt():
                        return True
            return False
        finally:
            self.level = 0
