"""Solves the equations among a lemma's preconditions, which no draw would ever meet."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab.declaring.domain import Domain, Layout
from lemmalab.kernel.statement import Relation
from lemmalab.tracing import hooks
from lemmalab.tracing.batches import ORDERS, Batch
from lemmalab.tracing.branches import Requires, call, require_known, tracing
from lemmalab.tracing.graph import Graph, Untraceable, reached
from lemmalab.tracing.library import Excluded
from lemmalab.tracing.members import RANGES
from lemmalab.tracing.scalars import sign
from lemmalab.tracing.symbols import FLOAT, Symbol, apply, array, constant, typed
from lemmalab.tracing.variables import Variables

NODE_LIMIT, STEP_LIMIT = 5_000, 40_000
TINY = Fraction(1, 10**6)
"""`abs(a - b) < c` is an equation for a constant up to this."""

Equation = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Substitution:
    """The values that some entries of the variables must take, given the others.

    names: the preconditions that it stands for.
    inputs: the node of each entry of each variable.
    solutions: for each entry that is solved for, the node of its value.
    ranges, conditions: what the spaces, and those preconditions, ask of the solutions besides.
    residuals: the sides of the equations at the solutions, which differ if there is none.
    """

    graph: Graph
    names: tuple[str, ...]
    inputs: Mapping[str, Any]
    solutions: Mapping[int, int]
    ranges: Sequence[Relation]
    conditions: Sequence[Relation]
    residuals: Sequence[Equation]

    @functools.cached_property
    def _batch(self) -> Batch:
        sides = [side for each in (*self.ranges, *self.conditions) for side in each[::2]]
        more = [*self.solutions.values(), *sides, *np.ravel(self.residuals).tolist()]
        return Batch(self.graph, self.inputs, [], more)

    def in_floats(self, values: Mapping[str, Any]) -> dict[str, Any] | None:
        """Return the variables that change, or None if the solution does not qualify."""
        known, _ = self._batch.nodes({name: [values[name]] for name in self.inputs})
        tests = (*self.ranges, *self.conditions)
        if not all(ORDERS[op](known[left], known[right]) for left, op, right in tests):
            return None
        pairs = [(known[left], known[right]) for left, right in self.residuals]
        if not all(abs(a - b) < 1e-7 * (1 + abs(a)) for a, b in pairs):
            return None
        changed = {}
        for name, places in self.inputs.items():
            if any(place in self.solutions for place in places.flat):
                entries = [known[self.solutions.get(p, p)].item() for p in places.flat]
                value = np.reshape(entries, places.shape)[()]
                changed[name] = int(value) if isinstance(values[name], int) else value
        return changed

    def applied(self, values: Mapping[str, Any]) -> tuple[dict[str, Any], list[Any]]:
        """On symbols: return the solved variables, and the sides of what their spaces ask."""
        given = self._entries(values)
        roots = [*self.solutions.values(), *(side for each in self.ranges for side in each[::2])]
        new = replayed(self.graph, roots, given)
        solved = dict(values)
        for name, places in self.inputs.items():
            if any(place in self.solutions for place in places.flat):
                entries = [new[self.solutions.get(place, place)] for place in places.flat]
                solved[name] = np.array(entries, object).reshape(places.shape)[()]
        return solved, [(new[left], op, new[right]) for left, op, right in self.ranges]

    def corrected(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """At one instance: take out the rounding with which floats solved the equations."""
        solved, ranges = self.applied(values)
        before, after = self._entries(values), self._entries(solved)
        try:
            if any(abs(after[p] - before[p]) > TINY * (1 + abs(before[p])) for p in self.solutions):
                return dict(values)  # it is another solution, such as x = 0 in x * y == 0
        except Untraceable:
            return dict(values)
        for left, op, right in ranges:
            if not (left < right if op == "<" else left <= right if op == "<=" else left == right):
                raise Excluded
        return solved

    def _entries(self, values: Mapping[str, Any]) -> dict[int, Symbol]:
        return {
            int(place): entry
            for name, places in self.inputs.items()
            for place, entry in zip(places.flat, array(values[name]).flat, strict=True)
        }


def replayed(graph: Graph, roots: Iterable[int], given: Mapping[int, Symbol]) -> dict[int, Symbol]:
    """Build the nodes of `graph` again in the current one, with other values for its variables."""
    new = dict(given)
    for place in reached(graph.nodes, roots, given):
        op, args, value = graph.nodes[place]
        if op == "var":
            new[place] = Symbol(place, FLOAT)
        else:
            made = apply(op, *(new[each] for each in args)) if value is None else constant(value)
            new[place] = typed(made, FLOAT)
    return new


def substitution(
    domain: Domain, layout: Layout, fixed: Mapping[str, Any], requires: Requires
) -> Substitution | None:
    """Solve what can be solved at these sizes. `fixed` holds the choices."""
    try:
        with tracing(Graph(NODE_LIMIT)) as graph:
            graph.step_limit = STEP_LIMIT
            variables = Variables(domain, layout, fixed)
            for name in domain.spaces:
                variables.declare(name)
            for name in domain.in_order():
                variables.constrain(name)
            return _solved(graph, variables, requires)
    except Untraceable:
        return None


def _only_path(graph: Graph, predicate: Any, values: Mapping[str, Any]) -> Sequence[Relation]:
    """Return what makes a precondition true, if there is one way for it to be."""
    try:
        accepted = (tuple(graph.path) for _ in graph.paths() if call(predicate, values))
        paths = list(itertools.islice(accepted, 2))
        sides = [side for path in paths for each in path for side in each[::2]]
        require_known(graph, reached(graph.nodes, sides))
    except (Untraceable, Excluded, hooks.Raised, TypeError, ValueError):
        return ()
    return paths[0] if len(paths) == 1 else ()


def _as_equation(graph: Graph, relation: Relation) -> Equation | None:
    left, op, right = relation
    if op == "==":
        return left, right
    is_tiny = right in graph.slacks or 0 <= (graph.nodes[right].value or 1) <= TINY
    if graph.nodes[left].op != "abs" or not is_tiny:
        return None
    [gap] = graph.nodes[left].args
    if graph.nodes[gap].op == "sub":
        return graph.nodes[gap].args[0], graph.nodes[gap].args[1]
    return None  # `abs(x) < 1e-6` is a small range, all of which is meant


def _is_free(space: Any) -> bool:
    while space.name == "stack":
        space = space.arguments["space"]
    is_few = space.discrete and space.levels is not None and len(space.levels) <= 100
    return space.name in (*RANGES, "ball") and not is_few


def _solved(graph: Graph, variables: Variables, requires: Requires) -> Substitution | None:
    inputs = {
        name: np.vectorize(lambda entry: entry.node)(array(value))
        for name, value in variables.values.items()
        if name not in variables.fixed and isinstance(value, Symbol | np.ndarray)
    }
    free = {
        int(place)
        for name, places in inputs.items()
        for place in places.flat
        if _is_free(variables.domain.spaces[name])
        and not (places.ndim and graph.variables[place].integer)
    }
    paths = {name: _only_path(graph, each, variables.values) for name, each in requires.items()}
    equations = {
        relation: equation
        for path in paths.values()
        for relation in path
        if (equation := _as_equation(graph, relation))
    }
    solutions: dict[int, Symbol] = {}
    chosen = _in_turn(graph, dict(equations), free)
    for _, place, value in chosen:
        solutions[place] = replayed(graph, [value], solutions)[value]
    if not solutions:
        return None

    def put(relations: Iterable[Relation]) -> Iterator[Relation]:
        for left, op, right in relations:
            new = replayed(graph, [left, right], solutions)
            yield Relation(new[left].node, op, new[right].node)

    used = {relation for relation, _, _ in chosen}
    names = tuple(name for name, path in paths.items() if used & set(path))
    residuals = put(Relation(equations[each][0], "==", equations[each][1]) for each, _, _ in chosen)
    return Substitution(
        graph,
        names,
        inputs,
        {place: value.node for place, value in solutions.items()},
        list(put(_ranges(graph, variables, solutions))),
        list(put(each for name in names for each in paths[name] if each not in used)),
        [(left, right) for left, _, right in residuals],
    )


def _ranges(graph: Graph, variables: Variables, solved: Iterable[int]) -> Iterator[Relation]:
    for place in solved:
        _, low, high, is_whole = graph.variables[place]
        if low is not None:
            yield Relation(constant(low).node, "<=", place)
        if high is not None:
            yield Relation(place, "<=", constant(high).node)
        if is_whole:
            yield Relation(place, "==", apply("floor", Symbol(place)).node)
    for each in variables.assumptions:
        if set(solved) & set(reached(graph.nodes, each[::2])):
            yield each


def _in_turn(
    graph: Graph, equations: dict[Relation, Equation], free: set[int]
) -> list[tuple[Relation, int, int]]:
    """Give each equation a variable that none before it has, and that variable's value."""
    mentions = {each: free & set(reached(graph.nodes, sides)) for each, sides in equations.items()}
    chosen: list[tuple[Relation, int, int]] = []
    while options := [
        (each, place)
        for each in equations
        for place in mentions[each]
        if not any(place in mentions[other] for other in equations if other != each)
    ]:
        # The best is a real variable that stands alone, and among those the last one declared.
        options.sort(
            key=lambda o: (graph.variables[o[1]].integer, o[1] not in equations[o[0]], -o[1])
        )
        values = ((each, place, _value(graph, place, *equations[each])) for each, place in options)
        if not (best := next((each for each in values if each[2] is not None), None)):
            break
        chosen.insert(0, (best[0], best[1], best[2].node))  # type: ignore[union-attr]
        del equations[best[0]]
    return chosen


_INVERSES: dict[tuple[str, int], Any] = {
    **{("add", side): lambda value, other: value - other for side in (0, 1)},
    **{("mul", side): lambda value, other: value / other for side in (0, 1)},
    **{("sub", 0): lambda value, other: value + other, ("sub", 1): lambda v, other: other - v},
    **{("div", 0): lambda value, other: value * other, ("div", 1): lambda v, other: other / v},
    **{("neg", 0): lambda value: -value, ("sqrt", 0): lambda value: value * value},
    **{("exp", 0): functools.partial(apply, "log"), ("log", 0): functools.partial(apply, "exp")},
}


def _value(graph: Graph, unknown: int, left: int, right: int) -> Symbol | None:
    """Undo one step after another, until the unknown is alone or what is left is affine in it."""
    degrees = _degrees(graph, unknown, [left, right])
    left, right = (left, right) if degrees[left] else (right, left)
    value = Symbol(right, FLOAT)
    if degrees[right]:
        left, value = (Symbol(left) - value).node, constant(0)
        degrees = _degrees(graph, unknown, [left])
    while left != unknown:
        op, args, _ = graph.nodes[left]
        sides = [k for k, each in enumerate(args) if degrees[each]]
        others = [Symbol(each, FLOAT) for each in args if not degrees[each]]
        is_square = len(args) == 2 and (
            (op == "mul" and args[0] == args[1]) or (op == "pow" and Symbol(args[1]).value == 2)
        )
        if is_square:  # the value that was drawn picks the root
            value = sign(Symbol(args[0], FLOAT)) * apply("sqrt", value)
        elif len(sides) == 1 and (op, sides[0]) in _INVERSES:
            value = _INVERSES[op, sides[0]](value, *others)
        elif degrees[left] == 1:
            low, high = (replayed(graph, [left], {unknown: constant(k)})[left] for k in (0, 1))
            return (value - low) / (high - low)
        else:
            return None
        left = args[sides[0]]
    return value


def _degrees(graph: Graph, unknown: int, roots: list[int]) -> dict[int, int]:
    """Give each node 0 if it is free of the unknown, 1 if it is affine in it, and else more."""
    degrees: dict[int, int] = {}
    for place in reached(graph.nodes, roots):
        op, args, _ = graph.nodes[place]
        own = [degrees[each] for each in args] or [int(place == unknown)]
        is_linear = op in ("var", "add", "sub", "neg") or (op == "div" and not own[1])
        degrees[place] = min(2, max(own) if is_linear else sum(own) * (1 if op == "mul" else 2))
    return degrees
