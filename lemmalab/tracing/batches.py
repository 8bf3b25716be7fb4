"""Evaluates a trace in floats at many points at once."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.claims import Check, by_name
from lemmalab.declaring.comparison import Sides, unpack
from lemmalab.declaring.domain import Layout, Point
from lemmalab.kernel.statement import Variable
from lemmalab.tracing import arrays
from lemmalab.tracing.branches import Branch, Requires, branches, integer_steps, tracing
from lemmalab.tracing.graph import Graph, Untraceable, reached
from lemmalab.tracing.library import Ordered
from lemmalab.tracing.linear_algebra import eigenvalues
from lemmalab.tracing.symbols import FLOAT, PYTHON, Symbol, array

CROSS_CHECKS = 12
DISAGREE = "its code and its exact formula disagree by more than rounding explains"
ORDERS = {"<": np.less, "<=": np.less_equal, "==": np.equal}
_NUMPY = {"sub": "subtract", "mul": "multiply", "div": "divide", "pow": "power", "neg": "negative"}
_NUMPY |= {"min": "minimum", "max": "maximum"}
_SPECIAL = {"lgamma": "gammaln", **{name: name for name in ("erf", "erfc", "gamma", "digamma")}}


class Values(NamedTuple):
    """One row for each point. The sides and their allowed error have a column for each entry."""

    lhs: Array
    rhs: Array
    admitted: Any
    error: Array
    trivial: Any


class Batch:
    """A lemma at one choice of sizes, as a function of what `Layout.batch` returns.

    `inputs` holds the node of each entry of each variable. `cost` counts NumPy's calls.
    `more` are further nodes for `nodes` to evaluate.
    """

    def __init__(
        self,
        graph: Graph,
        inputs: Mapping[str, Any],
        found: Sequence[Branch],
        more: Sequence[int] = (),
    ) -> None:
        self.inputs, self.branches, self._count = inputs, found, len(graph.nodes)
        widths = {len(branch.lhs) for branch in found} - {0}
        self._width = max(widths, default=1)
        roots = [n for b in found for n in (*b.lhs, *b.rhs, *b.error, b.trivial) if b.lhs]
        roots += [side for b in found for left, _, right in b.path for side in (left, right)]
        self._tested = sorted({side for b in found for rel in b.path for side in rel[::2]})
        self._integers = integer_steps(graph)
        roots += [*self._integers, *more]
        self._steps = [
            (place, _function(graph, place), graph.nodes[place].args)
            for place in reached(graph.nodes, roots)
            if place >= len(graph.variables)
        ]
        self.cost = len(self._steps)

    def __call__(self, values: Mapping[str, Any]) -> Values:
        """A side is NaN where it is undefined, or where only the lemma itself can tell."""
        return self.sides(*self.nodes(values))

    def nodes(self, values: Mapping[str, Any]) -> tuple[list[Any], int]:
        known: list[Any] = [None] * self._count
        rows = max(map(len, values.values()), default=1)
        for name, places in self.inputs.items():
            columns = np.asarray(values[name], float).reshape(rows, -1).T.copy()
            for place, column in zip(places.flat, columns, strict=True):
                known[place] = column
        with np.errstate(all="ignore"):
            for place, function, args in self._steps:
                known[place] = function(*[known[each] for each in args])
        return known, rows

    def sides(self, known: list[Any], rows: int) -> Values:
        lhs, rhs, error = np.full((3, rows, self._width), np.nan)
        admitted, trivial = np.zeros((2, rows), bool)
        for branch in self.branches:
            taken = _taken(branch, known, rows)
            admitted |= taken
            for side, places in ((lhs, branch.lhs), (rhs, branch.rhs), (error, branch.error)):
                for column in range(self._width if places else 0):
                    place = places[min(column, len(places) - 1)]
                    np.copyto(side[:, column], known[place], where=taken)
            if branch.lhs:
                trivial |= taken & (known[branch.trivial] != 0)
        strange = np.zeros(rows, bool)
        for place in self._tested:
            strange |= np.isnan(known[place])
        for place in self._integers:
            strange |= np.abs(known[place]) >= 2.0**63
        lhs[strange] = np.nan
        return Values(lhs, rhs, admitted | strange, error, trivial)


def _taken(branch: Branch, known: list[Any], rows: int) -> Any:
    tests = (ORDERS[op](known[left], known[right]) for left, op, right in branch.path)
    return functools.reduce(np.logical_and, tests, np.ones(rows, bool))


def _function(graph: Graph, place: int) -> Callable[..., Any]:
    op, args, value = graph.nodes[place]
    if op in ("const", "pi"):
        number = np.float64(np.pi if value is None else value)
        return lambda: number
    if op == "opaque":
        return graph.opaque[int(value or 0)].floats
    if op == "near":
        return lambda number: number
    if op == "item":
        column = int(value or 0)
        return lambda whole: whole[:, column]
    if op == "where":
        return lambda test, yes, no: np.where(test > 0, yes, np.where(test <= 0, no, np.nan))
    if op in _SPECIAL:
        from scipy import special

        return getattr(special, _SPECIAL[op])
    if op == "pow" and graph.nodes[args[1]].value == 2:
        return lambda base, _: base * base
    return getattr(np, _NUMPY.get(op, op))


def spectral_sides(order: Ordered) -> Sides:
    """The sides that `loewner` returns."""
    spectra = [eigenvalues(m) for m in (order.a, order.b, order.a - order.b)]
    norm = arrays.largest(abs(array([spectrum[k] for spectrum in spectra[:2] for k in (0, -1)])))
    return Sides(norm + spectra[2][-1], norm, error=order.tolerance * norm)


def batched(
    check: Check, layout: Layout, requires: Requires | None = None, node_limit: int = 5_000
) -> Batch:
    """Trace a lemma for evaluation in floats. Steps that only floats can take are allowed."""
    requires = check.options.requires if requires is None else requires
    if check.method.domain.strategies:  # type: ignore[attr-defined]
        raise Untraceable("a variable comes from a Hypothesis strategy")
    with tracing(Graph(node_limit)) as graph:
        inputs, places = Point(layout, layout.origin, {}).inputs(), {}
        for name, space, _, _ in layout.parts:
            options = np.array(space.arguments.get("options", inputs[name]))
            is_mixed = len({*map(type, space.arguments.get("options", ()))}) > 1
            if options.dtype not in (np.int64, np.float64) or (
                space.name == "choice" and options.ndim > 1
            ):
                raise Untraceable(f"{name} is not made of real numbers")
            if space.name != "dimension":
                shape = np.shape(inputs[name])
                entry = Variable(name, None, None, options.dtype.kind != "f")
                form = PYTHON if entry.integer or is_mixed else FLOAT
                made = [graph.variable(entry) for _ in np.ndindex(shape)]
                places[name] = np.reshape(made, shape)
                inputs[name] = np.array([Symbol(p, form) for p in made], object).reshape(shape)[()]
        batch = Batch(graph, places, branches(check.function, requires, inputs, spectral_sides))
    cross_check(batch, check, requires, layout, {})
    return batch


def cross_check(
    batch: Batch,
    check: Check,
    requires: Requires,
    layout: Layout,
    fixed: Mapping[str, Any],
) -> int:
    """Count the random points at which the trace and the function agree. Raise if at any not."""
    units = np.random.default_rng(0).random((CROSS_CHECKS, len(layout.low)))
    points = [Point(layout, layout.from_unit(unit), {}) for unit in units]
    drawn = [point.inputs() for point in points]
    known, rows = batch.nodes({name: [each[name] for each in drawn] for name in drawn[0]})
    traced = batch.sides(known, rows)
    # Rounding is relative to the largest step on the way, not to a side that has cancelled.
    sizes = [np.abs(each) for each in known if np.shape(each) == (rows,)]
    noise = 1e-11 * np.nan_to_num([np.zeros(rows), *sizes], posinf=0).max(axis=0)
    predicates = [by_name(predicate) for predicate in requires.values()]
    agreed = 0
    for row, point in enumerate(points[:rows]):
        try:
            with np.errstate(all="ignore"):
                if not all(holds({**point.inputs(), **fixed}) for holds in predicates):
                    continue  # a trace that admits more points only has more to prove
                sides = unpack(check.function(**{**point.inputs(), **fixed}))
        except Exception:  # the search reports an author's error, with its place
            continue
        actual = np.array(np.broadcast_arrays(sides.lhs, sides.rhs), float).reshape(2, -1)
        found = np.array([traced.lhs[row], traced.rhs[row]])[:, : actual.shape[1]]
        if found.shape != actual.shape or not np.all(
            np.isclose(found, actual, 1e-7, noise[row]) | ~np.isfinite(actual)
        ):
            raise Untraceable(DISAGREE)
        agreed += 1
    return agreed
