"""Writes a lemma as exact statements: one for each choice of sizes and each branch."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab.declaring.claims import Check
from lemmalab.declaring.comparison import Sides
from lemmalab.declaring.domain import Domain, Layout
from lemmalab.kernel.statement import Node, Relation, Statement
from lemmalab.tracing.balls import ranges
from lemmalab.tracing.batches import Batch, cross_check, spectral_sides
from lemmalab.tracing.branches import (
    Branch,
    Requires,
    branches,
    may_wrap,
    require_known,
    tracing,
)
from lemmalab.tracing.graph import Graph, NeedsValues, Untraceable, reached
from lemmalab.tracing.library import Ordered
from lemmalab.tracing.symbols import Symbol, array, constant
from lemmalab.tracing.variables import Variables, new_variable

NODE_LIMIT = 5_000
_TOTAL = (
    *("var", "const", "pi", "add", "sub", "mul", "neg", "abs", "min", "max", "where", "floor"),
    *("exp", "expm1", "sin", "cos", "atan", "sinh", "cosh", "tanh", "erf", "erfc"),
)


@dataclass(frozen=True)
class Case:
    """The lemma at one choice of sizes. It is true there if all its statements are.

    fixed: the sizes, the choices, and the whole numbers that it counts with, by name.
    sizes: as `Domain.layout` takes them.
    inputs: for each other variable, the nodes of its entries.
    readings: as a graph has them. hinges: some are of the lemma's own floats, not of its ranges.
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
        yield from lemma.listing(lemma.domain.layout(sizes), {}, [*lemma.choices, *listed])


def case_at(check: Check, sizes: Sequence[int], inputs: Mapping[str, Any]) -> Case:
    """Return the one case that an instance of these sizes belongs to."""
    lemma = _Lemma(check, check.options.requires, instance=inputs)
    return next(lemma.listing(lemma.domain.layout(tuple(sizes)), {}, lemma.choices))


@dataclass(frozen=True)
class _Lemma:
    check: Check
    requires: Requires
    instance: Mapping[str, Any] | None = None

    @property
    def domain(self) -> Domain:
        domain: Domain = self.check.method.domain  # type: ignore[attr-defined]
        if domain.strategies:
            raise Untraceable("a variable comes from a Hypothesis strategy")
        return domain

    @property
    def choices(self) -> list[str]:
        return [name for name, space in self.domain.spaces.items() if space.name == "choice"]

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
        if space.name not in ("integer", "log_integer"):
            raise Untraceable(f"it counts or indexes with the entries of {name}")
        with tracing(Graph(NODE_LIMIT)) as graph:
            _, low, high, _ = graph.variables[self._variables(layout, fixed, 0).values[name].node]
        if low is None:
            raise Untraceable(f"it counts or indexes with {name}, which has no least value")
        first = math.ceil(low)
        return itertools.count(first) if high is None else range(first, math.floor(high) + 1)

    def _variables(self, layout: Layout, fixed: Mapping[str, Any], extra: int) -> Variables:
        variables = Variables(self.domain, layout, fixed)
        for name in self.domain.spaces:
            variables.declare(name)
        variables.direction = [new_variable(f"_v[{k}]", -1, 1) for k in range(extra)]
        for name in self.domain.in_order():
            variables.constrain(name)
        return variables

    def _case(self, layout: Layout, fixed: Mapping[str, Any], extra: int) -> Case:
        def quadratic_forms(order: Ordered) -> Sides:
            if self.check.options.strict:
                raise Untraceable("the Loewner order is strict")
            if len(order.a) != extra:
                raise _NeedsDirection(len(order.a))
            direction = array(variables.direction)
            return Sides(direction @ order.a @ direction, direction @ order.b @ direction)

        check, requires = self.check, self.requires
        with tracing(Graph(NODE_LIMIT)) as graph:
            variables = self._variables(layout, fixed, extra)
            ends, graph.readings = graph.readings, {}
            found = branches(check.function, requires, variables.values, quadratic_forms)
            statements = _written(graph, variables, found, check.method.kind == "identity")
            if check.options.strict:
                statements = tuple(each for weak in statements for each in _strict(weak))
            inputs = {
                name: np.vectorize(lambda entry: entry.node)(array(value))
                for name, value in variables.values.items()
                if name not in fixed and isinstance(value, Symbol | np.ndarray)
            }
            if extra:
                found = branches(check.function, requires, variables.values, spectral_sides)
            batch = Batch(graph, inputs, found)
            readings = dict(graph.readings)
            if cross_check(batch, check, requires, layout, fixed) < 3 and requires:
                # Random points seldom meet the preconditions, so the function is compared alone.
                found = []
                with suppress(Exception):  # it may need them to run at all
                    found = branches(check.function, {}, variables.values, spectral_sides)
                if found:
                    cross_check(Batch(graph, inputs, found), check, {}, layout, fixed)
        labels = {label: layout.chosen[n] for n, label in size_labels(self.domain).items()}
        sizes = tuple(layout.chosen.values())
        return Case(statements, {**labels, **fixed}, sizes, inputs, ends | readings, bool(readings))


def size_labels(domain: Domain) -> dict[Any, str]:
    """Name each size after its variable, or else after the first array that has it."""
    labels = {}
    spaces = sorted(domain.spaces.items(), key=lambda each: each[1].name != "dimension")
    for number, size in enumerate(domain.dimensions):
        names = (
            name
            if space.name == "dimension"
            else f"{name}.shape[{axis}]"
            if axis
            else f"len({name})"
            for name, space in spaces
            for axis, each in enumerate(space.sizes)
            if each is size
        )
        labels[size] = next(names, f"size {number + 1}")
    return labels


def _written(
    graph: Graph, variables: Variables, found: Sequence[Branch], equal: bool
) -> tuple[Statement, ...]:
    """Write each branch with only the nodes that it needs."""
    statements = []
    for branch in found:
        pairs = zip(branch.lhs, branch.rhs, strict=True)
        goals = [Relation(left, "==" if equal else "<=", right) for left, right in pairs]
        # A branch on which the lemma raises must be shown never to be taken.
        goals = list(dict.fromkeys(goals)) or [Relation(constant(1).node, "<=", constant(0).node)]
        assumptions = [*variables.assumptions, *branch.path]
        roots = [side for left, _, right in assumptions + goals for side in (left, right)]
        roots += [entry for rows in variables.semidefinite for row in rows for entry in row]
        kept = reached(graph.nodes, [*range(len(graph.variables)), *roots])
        require_known(graph, kept)
        new = {old: place for place, old in enumerate(kept)}
        nodes = [graph.nodes[old] for old in kept]
        statements.append(
            Statement(
                tuple(graph.variables),
                tuple(node._replace(args=tuple(new[a] for a in node.args)) for node in nodes),
                tuple(Relation(new[left], op, new[right]) for left, op, right in assumptions),
                tuple(Relation(new[left], op, new[right]) for left, op, right in goals),
                tuple(
                    tuple(tuple(new[entry] for entry in row) for row in rows)
                    for rows in variables.semidefinite
                ),
            )
        )
    if may_wrap(graph, ranges(graph)):
        raise Untraceable("NumPy's integers may overflow in it")
    if not all(_is_total(graph, place) for place in reached(graph.nodes, graph.taken_as_finite)):
        raise Untraceable("it compares infinity with a value that may be infinite or undefined")
    return tuple(statements)


def _strict(weak: Statement) -> Iterator[Statement]:
    """Write left < right as: wherever right <= left is not defined and false, 1 <= 0."""
    nodes = (*weak.nodes, Node("const", (), Fraction(1)), Node("const", (), Fraction(0)))
    absurd = Relation(len(nodes) - 2, "<=", len(nodes) - 1)
    for left, _, right in weak.goals:
        assumptions = (*weak.assumptions, Relation(right, "<=", left))
        yield replace(weak, nodes=nodes, assumptions=assumptions, goals=(absurd,))


def _is_total(graph: Graph, place: int) -> bool:
    """Say whether a node is plainly defined wherever its arguments are."""
    op, args, _ = graph.nodes[place]
    if op in ("div", "pow") and (last := graph.nodes[args[1]].value) is not None:
        return last != 0 if op == "div" else last >= 0 and last.denominator == 1
    return op in _TOTAL
