"""All the variables of a lemma together, as one box of coordinates per choice of sizes."""

import copy
import inspect
import itertools
import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.failures import CheckFailure
from lemmalab.declaring.spaces.space import (
    ENUMERATION_LIMIT,
    Dimension,
    Need,
    Space,
    describe,
    require_searchable,
)

_UNBUILT = object()
_NONE = np.zeros(0)
_MAKERS = ("lemmalab.", "hypothesis.")


@dataclass(frozen=True, eq=False)
class Layout:
    """The box for one choice of sizes, and the coordinates that belong to each variable.

    chosen: the size that each dimension takes.
    names: the variable that each need of a dependent space stands for.
    solve: puts the solutions of the lemma's equations into an instance of this layout.
    """

    low: Array
    high: Array
    parts: list[tuple[str, Space, slice, list[int]]]
    chosen: Mapping[Dimension, int] = field(default_factory=dict)
    names: Mapping[Need, str] = field(default_factory=dict)
    solve: "Solver | None" = None

    @cached_property
    def origin(self) -> Array:
        """The simplest coordinates: those nearest to zero."""
        return np.clip(0, self.low, self.high)

    @cached_property
    def continuous(self) -> NDArray[np.bool_]:
        """Which coordinates are not those of an integer or a choice."""
        mask = np.ones(len(self.low), bool)
        for _, space, part, _ in self.parts:
            mask[part] = not space.discrete
        return mask

    @cached_property
    def entries(self) -> int:
        """How many numbers an instance holds."""
        return sum(space.count_entries(*sizes) for _, space, _, sizes in self.parts)

    def from_unit(self, unit: Array) -> Array:
        """Map the unit cube onto the box, corner to corner without rounding."""
        return np.minimum(np.maximum(self.low * (1 - unit) + self.high * unit, self.low), self.high)

    def to_unit(self, coordinates: Array) -> Array:
        return (coordinates - self.low) / np.where(self.high > self.low, self.high - self.low, 1)

    def batch(self, coordinates: Array, fixed: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Build the spaces' variables for each row of `coordinates`, along a leading axis.

        Integers come as floats, which cannot wrap round, and a choice or a function as objects.
        `fixed` matters only to a range that depends on a strategy's variable.
        """
        values: dict[str, Any] = {}
        instances: list[dict[str, Any]] = []
        for name, space, part, sizes in self.parts:
            if space.batch:
                values[name] = space.batch(coordinates[:, part], *sizes)
                continue
            if space.needs:
                instances = instances or [Point(self, x, fixed or {}).inputs() for x in coordinates]
                rows = [instance[name] for instance in instances]
            else:
                rows = [space.build(x[part], *sizes) for x in coordinates]
            if space.name == "choice":
                values[name] = np.fromiter(rows, object, len(rows))
            else:
                array = np.array(rows)
                values[name] = array.astype(float) if array.dtype.kind in "iu" else array
        return values

    def instances(self, coordinates: Array, fixed: Mapping[str, Any]) -> list[dict[str, Any]]:
        """Build what `Point.inputs` would for each row, a whole variable at a time."""
        is_dependent = any(space.needs for _, space, _, _ in self.parts)
        if fixed or self.solve or not self.parts or is_dependent:
            return [Point(self, x, fixed).inputs() for x in coordinates]
        columns = [
            space.batch(coordinates[:, part].copy(), *sizes)
            if space.batch and not space.discrete and part.start < part.stop
            else [space.build(x, *sizes) for x in coordinates[:, part]]
            for _, space, part, sizes in self.parts
        ]
        names = [name for name, *_ in self.parts]
        return [dict(zip(names, row, strict=False)) for row in zip(*columns, strict=True)]


Solver = Callable[[Layout, dict[str, Any]], dict[str, Any]]


class Point(NamedTuple):
    """An instance: its coordinates, and the values drawn from plain Hypothesis strategies."""

    layout: Layout
    coordinates: Array
    fixed: Mapping[str, Any]

    def inputs(self) -> dict[str, Any]:
        """Build the variables afresh, so that a lemma may change its arguments in place."""
        values = copy.deepcopy(dict(self.fixed)) if self.fixed else {}
        for name, space, part, sizes in self.layout.parts:
            values[name] = _UNBUILT if space.needs else space.build(self.coordinates[part], *sizes)
        for name, space, _, _ in self.layout.parts:
            if space.needs:
                self._look_up(name, values)
        return self.layout.solve(self.layout, values) if self.layout.solve else values

    @property
    def is_pinned(self) -> bool:
        return bool(self.fixed) and self.layout.low is _NONE

    def _look_up(self, need: Need, values: dict[str, Any]) -> Any:
        """Return a variable or a size, and first build it if its range depends on others."""
        if isinstance(need, Dimension):
            return self.layout.chosen[need]
        name = self.layout.names.get(need, str(need))
        if values[name] is _UNBUILT:
            _, space, part, sizes = next(each for each in self.layout.parts if each[0] == name)
            known = {other: self._look_up(other, values) for other in space.needs}
            try:
                values[name] = space.value(self.coordinates[part], sizes, known.__getitem__)
            except Exception as error:  # the author's lambda may raise anything
                at = ", ".join(f"{self.layout.names.get(k, k)} = {v}" for k, v in known.items())
                raise CheckFailure(f"{name} has no value where {at[:200]}: {error}") from error
        return values[name]

    def moved(self, coordinates: Array) -> "Point":
        return Point(self.layout, coordinates, self.fixed)


def pinned(layout: Layout, inputs: Mapping[str, Any]) -> Point:
    """Return an instance of these sizes that is given by its values, and so cannot be moved."""
    return Point(Layout(_NONE, _NONE, [], layout.chosen), _NONE, inputs)


class Domain:
    """The keywords of `@inequality` or `@identity`, sorted into spaces and plain strategies."""

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.spaces: dict[str, Space] = {}
        self.strategies: dict[str, Any] = {}
        for name, variable in variables.items():
            if isinstance(variable, Dimension):
                self.spaces[name] = _as_variable(variable)
            elif isinstance(variable, Space):
                self.spaces[name] = variable
            elif _is_strategy(variable):
                self.strategies[name] = variable
            elif inspect.isfunction(variable) and variable.__module__.startswith(_MAKERS):
                raise TypeError(f"{name} is {describe(variable)} itself; call it to get its values")
            else:
                raise TypeError(
                    f"{name} must be a space or a Hypothesis strategy, got {describe(variable)}; "
                    "options go in @check(...) above"
                )
        require_searchable(sum(space.count_coordinates() for space in self.spaces.values()))
        sizes = (size for space in self.spaces.values() for size in space.sizes + space.needs)
        self.dimensions = list(dict.fromkeys(each for size in sizes for each in _chain(size)))
        self._names, self._order = _dependencies(self.spaces, variables)
        self._layouts: dict[tuple[int, ...], Layout] = {}
        self._solve: Solver | None = None

    def solving(self, solve: Solver) -> "Domain":
        """Return the same domain, with each instance passed through `solve`."""
        domain = copy.copy(self)
        domain._layouts, domain._solve = {}, solve
        return domain

    def layout(self, sizes: tuple[int, ...]) -> Layout:
        """Return the layout in which `self.dimensions` take the values `sizes`.

        A dimension that would exceed the one that bounds it is lowered to that one.
        """
        if sizes not in self._layouts:
            asked = dict(zip(self.dimensions, sizes, strict=True))
            chosen = {size: min(asked[each] for each in _chain(size)) for size in asked}
            if chosen != asked:
                return self.layout(tuple(chosen.values()))
            box: list[tuple[float, float]] = []
            parts = []
            for name, space in self.spaces.items():
                own = [chosen[s] if isinstance(s, Dimension) else s for s in space.sizes]
                start = len(box)
                box += space.box(*own)
                parts.append((name, space, slice(start, len(box)), own))
            low, high = np.array(box, float).reshape(-1, 2).T
            self._layouts[sizes] = Layout(
                low.copy(), high.copy(), parts, chosen, self._names, self._solve
            )
        return self._layouts[sizes]

    @property
    def choices(self) -> list[str]:
        return [name for name, space in self.spaces.items() if space.name == "choice"]

    def in_order(self) -> list[str]:
        """List the spaces' variables so that a range depends only on earlier ones."""
        return sorted(self.spaces, key=self._order.__getitem__)

    def all_sizes(self) -> Iterator[tuple[int, ...]]:
        """Yield every choice of sizes for `self.dimensions`, smallest first."""
        for sizes in itertools.product(*(range(s.low, s.high + 1) for s in self.dimensions)):
            chosen = dict(zip(self.dimensions, sizes, strict=True))
            if all(chosen[size] <= chosen[size.at_most] for size in chosen if size.at_most):
                yield sizes

    def all_points(self, limit: int = ENUMERATION_LIMIT) -> list[Point] | None:
        """List every instance, simplest first, or return None if there are more than `limit`."""
        choices = math.prod(size.high - size.low + 1 for size in self.dimensions)
        if self.strategies or self.unbounded or choices > limit:
            return None
        points: list[Point] = []
        for sizes in self.all_sizes():
            layout = self.layout(sizes)
            listed = [Point(layout, layout.low, {})]
            for _, space, part, _ in sorted(layout.parts, key=lambda p: self._order[p[0]]):
                if part.start == part.stop:
                    continue
                extended: list[Point] = []
                for point in listed:
                    room = limit - len(points) - len(extended)
                    if (levels := _levels(point, space, room)) is None:
                        return None
                    for level in levels:
                        extended.append(point.moved(point.coordinates.copy()))
                        extended[-1].coordinates[part] = level
                listed = extended
            points += listed
        return points

    @property
    def unbounded(self) -> dict[str, tuple[float, float]]:
        """The range searched for each variable with an infinite end; infinite if it varies."""
        return {name: space.searched for name, space in self.spaces.items() if space.searched}

    def smaller(self, point: Point) -> Iterator[Point]:
        """Yield the instances with one dimension one less: one for each index that can go."""
        for size, value in point.layout.chosen.items():
            if value > size.low:
                for index in reversed(range(value)):
                    yield self.without(point, size, index)

    def without(self, point: Point, size: Dimension, index: int) -> Point:
        """Return the instance without entry `index` along `size`, in all spaces that share it."""
        before = point.layout
        after = self.layout(tuple(n - (each is size) for each, n in before.chosen.items()))
        coordinates = np.empty(len(after.low))
        pairs = zip(before.parts, after.parts, strict=True)
        for (_, space, old, sizes), (_, _, new, fewer) in pairs:
            indices = [min(index, m) if m < n else None for n, m in zip(sizes, fewer, strict=True)]
            x = point.coordinates[old]
            coordinates[new] = space.drop(x, sizes, indices) if space.drop and sizes != fewer else x
        return Point(after, coordinates.clip(after.low, after.high), point.fixed)


def _as_variable(size: Dimension) -> Space:
    return Space(
        (size,),
        lambda size: [],
        lambda x, size: size,
        name="dimension",
        arguments={"low": size.low, "high": size.high},
        batch=lambda x, size: np.full(x.shape[:-1], float(size)),
    )


def _chain(size: Any) -> list[Dimension]:
    """Return a dimension and those that bound it, or nothing for any other size."""
    return [*_chain(size.at_most), size] if isinstance(size, Dimension) else []


def _dependencies(
    spaces: Mapping[str, Space], variables: Mapping[str, Any]
) -> tuple[dict[Need, str], dict[str, int]]:
    """Find the variable behind each need, and rank the variables so that needs come first."""
    names: dict[Need, str] = {}
    for name, space in spaces.items():
        for need in space.needs:
            matches = [key for key, each in variables.items() if each is need or key == need]
            if len(matches) == 1:
                names[need] = matches[0]
            elif not isinstance(need, Dimension):
                raise ValueError(
                    f"the range of {name} depends on {need!r}, which must be exactly one of the "
                    f"variables; give one of these names: {', '.join(variables)}"
                )
    graph = {name: [names[n] for n in space.needs if n in names] for name, space in spaces.items()}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        cycle = " -> ".join(error.args[1])
        raise ValueError(f"the ranges depend on each other in a circle: {cycle}") from None
    return names, {name: rank for rank, name in enumerate(order)}


def _levels(point: Point, space: Space, most: int) -> Sequence[float] | None:
    """List the values of a variable's only coordinate, if there are no more than `most`."""
    actual = space
    if space.given and space.discrete:
        values = point.inputs()
        actual = space.given(lambda need: point._look_up(need, values))
    if actual.levels is None or next(itertools.islice(actual.levels, most, None), None) is not None:
        return None
    if actual is space:
        return sorted(space.levels or (), key=abs)
    [(low, high)] = actual.box()
    return [(level - low) / (high - low or 1) for level in actual.levels]


def _is_strategy(variable: Any) -> bool:
    """Whoever made a strategy has imported Hypothesis, which is slow to load."""
    strategies = sys.modules.get("hypothesis.strategies")
    return strategies is not None and isinstance(variable, strategies.SearchStrategy)
