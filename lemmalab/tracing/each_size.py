"""Writes a lemma as statements about numbers: one for each choice of sizes and each branch."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lemmalab.declaring.claims import Check
from lemmalab.declaring.comparison import Sides
from lemmalab.declaring.domain import Domain, Layout
from lemmalab.kernel.statement import Statement, of_terms
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, walk
from lemmalab.tracing.batches import Batch, cross_check
from lemmalab.tracing.branches import ABSURD, Branch, Requires, branches
from lemmalab.tracing.library import Ordered
from lemmalab.tracing.traces import (
    NeedsValues,
    Trace,
    Untraceable,
    require,
    require_known,
    sides_of,
    tracing,
)
from lemmalab.tracing.variables import Entries

_TOTAL = (
    *("var", "const", "pi", "add", "sub", "mul", "neg", "abs", "min", "max", "where", "floor"),
    *("exp", "expm1", "sin", "cos", "atan", "sinh", "cosh", "tanh", "erf", "erfc"),
)


@dataclass(frozen=True)
class Case:
    """The lemma at one choice of sizes. It is true there if all its statements are.

    fixed: the sizes, the choices, and the whole numbers that it counts with, by name.
    sizes: as `Domain.layout` takes them.
    inputs: for each other variable, the terms of its entries.
    readings: as a trace has them. hinges: some are of the lemma's own floats, not of its ranges.
    """

    statements: tuple[Statement, ...]
    fixed: Mapping[str, Any]
    sizes: tuple[int, ...]
    inputs: Mapping[str, Any]
    readings: Mapping[float, str]
    hinges: bool


class _NeedsDirection(Untraceable):
    """The lemma compares matrices of this size, which takes a vector of further variables."""


def cases(
    check: Check, requires: Requires | None = None, listed: Sequence[str] = ()
) -> Iterator[Case]:
    """Yield cases, smallest first, which together cover the domain if the end is reached.

    `Untraceable` may come at any point, and the cases before it stand. The whole variables in
    `listed` take one value at a time, as do those that the lemma counts with.
    """
    lemma = _Lemma(check, check.options.requires if requires is None else requires)
    for sizes in lemma.domain.all_sizes():
        yield from lemma.listing(lemma.domain.layout(sizes), {}, [*lemma.domain.choices, *listed])


def case_at(check: Check, sizes: Sequence[int], inputs: Mapping[str, Any]) -> Case:
    """Return the one case that an instance of these sizes belongs to."""
    lemma = _Lemma(check, check.options.requires, instance=inputs)
    return next(lemma.listing(lemma.domain.layout(tuple(sizes)), {}, lemma.domain.choices))


@dataclass(frozen=True)
class _Lemma:
    check: Check
    requires: Requires
    instance: Mapping[str, Any] | None = None

    @property
    def domain(self) -> Domain:
        require(not self.check.domain.strategies, "a variable comes from a Hypothesis strategy")
        return self.check.domain

    def listing(
        self, layout: Layout, fixed: dict[str, Any], names: Sequence[str]
    ) -> Iterator[Case]:
        if names := [name for name in names if name not in fixed]:
            for value in self._levels(layout, fixed, names[0]):
                yield from self.listing(layout, fixed | {names[0]: value}, names[1:])
            return
        try:
            try:
                case = self._case(layout, fixed, 0)
            except _NeedsDirection as need:
                case = self._case(layout, fixed, need.args[0])
        except NeedsValues as need:
            names = [name for name in self.domain.in_order() if name in need.names]
        else:
            yield case
            return
        yield from self.listing(layout, fixed, names)

    def _levels(self, layout: Layout, fixed: Mapping[str, Any], name: str) -> Any:
        space = self.domain.spaces[name]
        if self.instance and space.name in ("choice", "integer", "log_integer"):
            return [self.instance[name]]
        if space.name == "choice":
            return space.arguments["options"]
        require("integer" in space.name, f"it counts or indexes with the entries of {name}")
        with tracing(Trace()) as trace:
            variable = Entries.of(self.domain, layout.chosen, fixed).values[name]
        _, low, high, _ = trace.ranges[variable.term]
        if low is None:
            raise Untraceable(f"it counts or indexes with {name}, which has no least value")
        first = math.ceil(low)
        return itertools.count(first) if high is None else range(first, math.floor(high) + 1)

    def _case(self, layout: Layout, fixed: Mapping[str, Any], extra: int) -> Case:
        def quadratic_forms(order: Ordered) -> Sides:
            require(not check.options.strict, "the Loewner order is strict")
            if len(order.a) != extra:
                raise _NeedsDirection(len(order.a))
            direction = variables.direction
            return Sides(direction @ order.a @ direction, direction @ order.b @ direction)

        def agreements(found: Sequence[Branch], requires: Requires) -> int:
            batch = Batch(found, variables.terms, trace.integer_steps())
            return cross_check(batch, check, requires, layout, fixed)

        check, requires = self.check, self.requires
        with tracing(Trace()) as trace:
            variables = Entries.of(self.domain, layout.chosen, fixed, extra)
            ends, trace.readings = trace.readings, {}
            found = branches(check.function, requires, variables.values, quadratic_forms)
            statements = tuple(s for each in found for s in _written(check, trace, variables, each))
            require(not trace.may_wrap(), "NumPy's integers may overflow in it")
            is_total = all(map(_is_total, walk(*trace.taken_as_finite)))
            require(is_total, "it compares infinity with a value that may be infinite or undefined")
            if extra:
                found = branches(check.function, requires, variables.values)
            readings = dict(trace.readings)
            if agreements(found, requires) < 3 and requires:
                # Random points seldom meet the preconditions, so the function is compared alone.
                found = []
                with suppress(Exception):  # it may need them to run at all
                    found = branches(check.function, {}, variables.values)
                if found:
                    agreements(found, {})
            inputs = variables.terms
        labels = {label: layout.chosen[n] for n, label in size_labels(self.domain).items()}
        sizes = tuple(layout.chosen.values())
        return Case(statements, {**labels, **fixed}, sizes, inputs, ends | readings, bool(readings))


def size_labels(domain: Domain) -> dict[Any, str]:
    """Name each size after its variable, or else after the first array that has it."""
    labels = {size: f"size {number}" for number, size in enumerate(domain.dimensions, start=1)}
    spaces = sorted(domain.spaces.items(), key=lambda each: each[1].name != "dimension")
    for name, space in reversed(spaces):
        for axis, size in reversed([*enumerate(space.sizes)]):
            label = f"{name}.shape[{axis}]" if axis else f"len({name})"
            if size in labels:
                labels[size] = name if space.name == "dimension" else label
    return labels


def _written(check: Check, trace: Trace, variables: Entries, branch: Branch) -> Iterator[Statement]:
    """A strict left < right is: wherever right <= left is not defined and false, 1 <= 0."""
    op: Any = "==" if check.method.kind == "identity" else "<="
    pairs = dict.fromkeys(zip(branch.lhs, branch.rhs, strict=True))
    given, goals = [*variables.hypotheses, *branch.path], [Relation(a, op, b) for a, b in pairs]
    ways = [(given, goals or [ABSURD])]
    if check.options.strict:
        ways = [([*given, Relation(each.right, "<=", each.left)], [ABSURD]) for each in ways[0][1]]
    for term in ABSURD.terms:
        trace.add(term)
    matrices = variables.semidefinite
    require_known(walk(*sides_of(given + goals), *(e for each in matrices for e in each.flat)))
    for way in ways:
        yield of_terms([*trace.ranges.values()], *way, matrices, trace.places.__getitem__)


def _is_total(term: Term) -> bool:
    """Say whether a term is plainly defined wherever its arguments are."""
    if term.op in ("div", "pow") and (last := term.args[1]).op == "const":
        return last.value != 0 if term.op == "div" else last.value >= 0 == last.value % 1
    return term.op in _TOTAL
