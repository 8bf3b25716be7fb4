"""Draws the two sides of a statement at a site, and counts what that costs."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.claims import Check, Skipped, by_name
from lemmalab.declaring.failures import CheckFailure, explain
from lemmalab.declaring.plain import plain
from lemmalab.declaring.progress import note_progress
from lemmalab.sampling.meter import (
    DRAWS_A_CALL,
    NUMBERS_A_CALL,
    Usage,
    counting_generator,
    metered,
    numbers_drawn,
)
from lemmalab.sampling.sites import Site
from lemmalab.sampling.undefined import Watch

LARGEST_BATCH = 2**14
_NUMBERS_A_BATCH = 2**20
_FIRST_BATCH = 16
_REPEATED = 24
"""At so many sites, a function without `rng` is called twice to see that it repeats."""


class Draws(NamedTuple):
    """Draws of both sides at one site. A side that is an event is boolean.

    cost: of one draw. fixed: the function used no random number, so one draw says all.
    undefined: says where NaN arose on the way to an event.
    """

    left: Array
    right: Array
    cost: float
    fixed: bool
    undefined: str | None


class Sampler:
    """Calls a check's function, always on fresh random numbers.

    planned: about how much work the whole search will be, for the display of its progress.
    """

    ratio_label = "E[left] / right"
    thoroughness = 1.0
    """Under 1 where a draw is costly and precise: a search visits fewer sites, and draws less."""

    def __init__(
        self, check: Check, requires: Mapping[str, Callable[..., Any]], rng: np.random.Generator
    ) -> None:
        self.check, self.requires = check, requires
        self.preconditions = [by_name(predicate) for predicate in requires.values()]
        parameters = inspect.signature(check.function).parameters
        self.random, self.batched = "rng" in parameters, "size" in parameters
        self.batched &= "size" not in check.domain.spaces
        self.metered_batch = 4 * self.batched
        self.rng = counting_generator(rng.integers(2**63))
        self.watch = Watch(check)
        self._visits = 0
        self._work = self.planned = 0.0

    def admits(self, site: Site) -> bool:
        with self.blaming(site):
            return all(holds(site.inputs) for holds in self.preconditions)

    def towards(self, inside: Site, site: Site) -> Site:
        """Return `site`, or else the last site on the way there that meets the preconditions.

        Bounds tend to be worst on that boundary, which random moves would rarely hit.
        """
        if not self.preconditions or site.sizes != inside.sizes or self.admits(site):
            return site
        for _ in range(7):
            middle = site.at((inside.unit + site.unit) / 2)
            inside, site = (middle, site) if self.admits(middle) else (inside, middle)
        return inside

    def first(self, site: Site, count: int) -> Draws:
        """Draw at a new site, whose cost is not known: `count` times, or one small batch."""
        self._visits += 1
        if not self.random:
            count = 2 if self._visits <= _REPEATED else 1
        elif self.batched:
            count = _FIRST_BATCH
        return self.draw(site, count, site.burden)

    def usage(self, site: Site) -> Usage | None:
        """Meter one call. None means that the function fails there."""
        size = {"size": self.metered_batch} if self.batched else {}

        def call(rng: np.random.Generator) -> None:
            _require_defined(
                *map(_numbers, self.check.function(**self.arguments(site, rng), **size))
            )

        return metered(call)

    def arguments(self, site: Site, rng: np.random.Generator) -> dict[str, Any]:
        """The function may change what it is given."""
        inputs = {
            name: value.copy() if type(value) in (np.ndarray, list) else value
            for name, value in site.inputs.items()
        }
        return inputs | {"rng": rng} if self.random else inputs

    def draw(self, site: Site, count: int, cost: float) -> Draws:
        """Draw `count` times, in batches that fit in memory at the `cost` found earlier."""
        before = numbers_drawn(self.rng)
        self.watch.clear()
        with self.blaming(site), self.watch.watching():
            if self.batched:
                most = min(LARGEST_BATCH, 1 + int(_NUMBERS_A_BATCH / (1 + cost * NUMBERS_A_CALL)))
                sizes = [min(most, count - start) for start in range(0, count, most)]
                pairs = [_batch(self._call(site, size=size), size) for size in sizes]
                left, right = (np.concatenate(side) for side in zip(*pairs, strict=True))
            else:
                left, right = _singles([self._call(site) for _ in range(count)])
            used = numbers_drawn(self.rng) - before
            self._work += used / NUMBERS_A_CALL
            _require_defined(left, right)
            if used == 0 and count > 2 - (not self.random) and (_varies(left) or _varies(right)):
                raise ValueError(
                    "one input gave two results, though `rng` was not used; take a parameter "
                    "`rng` and draw from it alone, so that a run can be repeated"
                )
        is_event = bool in (left.dtype, right.dtype) or self.watch.compared
        own = (1 / DRAWS_A_CALL if self.batched else 1) + site.burden
        return Draws(
            left,
            right,
            cost=own + used / count / NUMBERS_A_CALL,
            fixed=used == 0 and not (_varies(left) or _varies(right)),
            undefined=self.watch.complaint if is_event and self.watch.place else None,
        )

    def note(self, work: float) -> None:
        note_progress(int(self._work), int(max(self.planned, self._work + 1)))
        self._work += work

    def _call(self, site: Site, **size: int) -> Any:
        self.note(size["size"] / DRAWS_A_CALL if size else 1)
        return self.watch.hooked(**self.arguments(site, self.rng), **size)

    @contextmanager
    def blaming(self, site: Site) -> Iterator[None]:
        try:
            yield
        except (Skipped, CheckFailure):
            raise
        except (Exception, SystemExit) as error:
            where = f" (at {describe(site)})" if site.parts else ""
            raise CheckFailure(explain(error, *self.check.location) + where) from error


def describe(site: Site) -> str:
    text = ", ".join(f"{name} = {value}" for name, value in plain(site.inputs, 4).items())
    return text[:200] + "..." * (len(text) > 200)


def _varies(side: Array) -> bool:
    return bool((side != side[0]).any())


def pair(returned: Any) -> tuple[Any, Any]:
    if not (isinstance(returned, tuple | list) and len(returned) == 2):
        raise TypeError(f"must return the pair (left, right), got {type(returned).__name__}")
    return returned[0], returned[1]


def _numbers(side: Any) -> Array:
    values = np.asarray(side)
    if values.dtype.kind not in "biufO" or np.ma.is_masked(side):
        raise TypeError(f"each side must be a real number or an event, got {values.dtype}")
    return values if values.dtype == bool else values.astype(float, copy=False)


def _singles(returned: list[Any]) -> tuple[Array, Array]:
    left, right = (_numbers(side) for side in zip(*map(pair, returned), strict=True))
    if not left.size == right.size == len(returned):
        raise ValueError(
            "each side must be one number; take a parameter `size` to return many draws at once"
        )
    return left.ravel(), right.ravel()


def _batch(returned: Any, size: int) -> tuple[Array, Array]:
    sides = left, right = tuple(map(_numbers, pair(returned)))
    if any(side.shape not in ((), (size,)) for side in sides):
        raise ValueError(
            f"each side must be a constant or {size} draws, got shapes {left.shape}, {right.shape}"
        )
    return np.full(size, left), np.full(size, right)


def _require_defined(left: Array, right: Array) -> None:
    """An infinite side is allowed only where it makes the statement true."""
    for name, largest in (("left", left.max()), ("right", -float(right.min()))):
        if not largest < math.inf:
            raise ValueError(f"the {name} side is {'NaN' if math.isnan(largest) else 'infinite'}")
