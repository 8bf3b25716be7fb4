"""Evaluates a lemma's terms in floats at many points at once, and compares them with its code."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.claims import Check, by_name
from lemmalab.declaring.comparison import unpack
from lemmalab.declaring.domain import Layout, Point
from lemmalab.declaring.loewner import in_order
from lemmalab.declaring.stated import formula_of
from lemmalab.evaluating.floats import TESTS, in_floats
from lemmalab.evaluating.programs import Program
from lemmalab.kernel.statement import Variable
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, const
from lemmalab.tracing.branches import Branch, Requires, branches
from lemmalab.tracing.symbols import FLOAT, PYTHON, Symbol, terms_of
from lemmalab.tracing.traces import TERM_LIMIT, Trace, require, tracing

CROSS_CHECKS = 12
DISAGREE = "its code and its exact formula disagree by more than rounding explains"
Known = Mapping[Term, Any]


class Values(NamedTuple):
    """One row for each point. The sides and their allowed error have a column for each entry."""

    lhs: Array
    rhs: Array
    admitted: Any
    error: Array
    trivial: Any


def stating(path: Sequence[Relation], goals: Sequence[Relation]) -> Branch:
    """Return the branch of typed relations, whose sides may be arrays."""
    sides = [
        in_order(*each.terms) if each.op == "<<" else (*each.terms, const(0)) for each in goals
    ]
    return Branch(tuple(path), *zip(*sides, strict=True))  # type: ignore[arg-type]


class Batch:
    """A lemma as a function of what `Layout.batch` returns. `cost` counts NumPy's calls.

    entries: for each variable that was traced entry by entry, the terms of those entries.
    integers: the terms that NumPy computes in int64. more: further terms for `known` to hold.
    """

    def __init__(
        self,
        found: Sequence[Branch],
        entries: Mapping[str, Any],
        integers: Sequence[Term] = (),
        more: Sequence[Term] = (),
    ) -> None:
        self.branches, self._entries, self._integers = found, entries, integers
        roots = [term for each in found for term in (*each.terms, *each.error, each.trivial)]
        self._program = Program((*roots, *integers, *more), in_floats)
        self.cost = len(self._program.steps)

    def known(self, values: Mapping[str, Any]) -> Known:
        """Return the value of every term. Those of `entries` have one axis more, for the rows."""
        given = dict(values)
        for name, terms in self._entries.items():
            columns = np.asarray(values[name], float).reshape(-1, terms.size).T.copy()
            given.update(zip((each.value for each in terms.flat), columns, strict=True))
        with np.errstate(all="ignore"):
            return self._program.known(given)

    def __call__(self, values: Mapping[str, Any]) -> Values:
        """A side is NaN where it is undefined, or where only the lemma itself can tell."""
        rows = max(map(len, values.values()), default=1)
        try:
            known = self.known(values)
        except (ValueError, IndexError, OverflowError):  # a count or a size that some row refuses
            nothing = np.full((rows, 1), np.nan)
            return Values(nothing, nothing, np.ones(rows, bool), nothing, np.zeros(rows, bool))
        admitted, trivial, strange = np.zeros((3, rows), bool)
        shown = np.full((3, rows, 1), np.nan)
        for branch in self.branches:
            taken = np.ones(rows, bool)
            for relation in branch.path:
                left, right = _columns(known, relation.terms)
                met = TESTS[relation.op](left, right)
                taken &= met.any(axis=1) if relation.op == "!=" else met.all(axis=1)
                strange |= (np.isnan(left) | np.isnan(right)).any(axis=1)
            admitted |= taken
            if branch.lhs:
                shown = _merged(taken, _sides(branch, known, rows), shown)
                trivial |= taken & (known[branch.trivial] != 0)
        for term in self._integers:
            strange |= np.abs(known[term]) >= 2.0**63
        shown[0, strange] = np.nan
        return Values(shown[0], shown[1], admitted | strange, shown[2], trivial)

    def candidates(self, known: Known, rows: int) -> Iterator[tuple[Any, Array]]:
        """Yield each branch's sides, with the rows that take it as far as floats can tell."""
        for branch in (each for each in self.branches if each.lhs):
            taken = np.ones(rows, bool)
            for relation in branch.path:
                left, right = _columns(known, relation.terms)
                excess = abs(left - right) if relation.op == "==" else left - right
                taken &= ~(excess > 1e-9 * (abs(left) + abs(right))).any(axis=1)
            yield taken, _sides(branch, known, rows)[:2]


def _columns(known: Known, terms: Iterable[Term]) -> list[Array]:
    """Give each term's value a row for each point, or one for all, and a column for each entry."""
    found = []
    for term in terms:
        lead = (value := known[term]).ndim - len(term.shape)
        found.append(value.reshape(len(value) if lead else 1, math.prod(value.shape[lead:])))
    return found


def _sides(branch: Branch, known: Known, rows: int) -> Array:
    """Return the left sides, the right sides and the errors, each as rows of entries."""
    parts = [_columns(known, t) for t in zip(branch.lhs, branch.rhs, branch.error, strict=True)]
    widths = [np.broadcast(*part).shape[1] for part in parts]
    sides, start = np.empty((3, rows, sum(widths))), 0
    for part, width in zip(parts, widths, strict=True):
        for side, values in zip(sides, part, strict=True):
            side[:, start : start + width] = values
        start += width
    return sides


def _merged(taken: Any, new: Array, old: Array) -> Array:
    """Branches may differ in their numbers of entries. The narrower repeats its last."""
    columns = np.arange(max(new.shape[2], old.shape[2]))
    if taken.all() and new.shape[2] == len(columns):
        return new
    return np.where(taken[:, None], *(np.take(e, columns, 2, mode="clip") for e in (new, old)))


def batched(
    check: Check, layout: Layout, requires: Requires | None = None, node_limit: int = TERM_LIMIT
) -> Batch:
    """Compile a statement, or else trace a lemma. Steps that only floats can take are allowed."""
    requires = check.options.requires if requires is None else requires
    require(not check.domain.strategies, "a variable comes from a Hypothesis strategy")
    with tracing(Trace(node_limit)) as trace:
        inputs, entries = Point(layout, layout.origin, {}).inputs(), {}
        for name, space, _, _ in layout.parts:
            options = np.array(space.arguments.get("options", inputs[name]))
            is_flat = space.name != "choice" or options.ndim == 1
            is_real = is_flat and options.dtype in (np.int64, np.float64)
            require(is_real, f"{name} is not made of real numbers")
            if space.name != "dimension":
                entries[name] = options.dtype.kind != "f"
        goal, *given = map(formula_of, (check.function, *requires.values()))
        if goal and all(given):
            path = [each.entrywise for each in given if each]
            batch = Batch([stating(path, [goal.relation])], {})
            batch.cost = 2 * batch.cost + layout.entries
            return batch
        for name, is_whole in entries.items():
            options = check.domain.spaces[name].arguments.get("options", ())
            form = PYTHON if is_whole or len({*map(type, options)}) > 1 else FLOAT
            names = (f"{name}{list(index)}" for index in np.ndindex(np.shape(inputs[name])))
            made = [Symbol(trace.variable(Variable(n, None, None, is_whole)), form) for n in names]
            inputs[name] = np.array(made, object).reshape(np.shape(inputs[name]))[()]
        entries = {name: terms_of(inputs[name]) for name in entries}
        batch = Batch(branches(check.function, requires, inputs), entries, trace.integer_steps())
    cross_check(batch, check, requires, layout, {})
    return batch


def cross_check(
    batch: Batch, check: Check, requires: Requires, layout: Layout, fixed: Mapping[str, Any]
) -> int:
    """Compare a trace at one choice of sizes with its function, at random points."""
    coordinates = layout.from_unit(np.random.default_rng(0).random((CROSS_CHECKS, len(layout.low))))
    drawn = [{**each, **fixed} for each in layout.instances(coordinates, {})]
    known = batch.known({name: [each[name] for each in drawn] for name in drawn[0]})
    return agreements(batch, lambda: known, check, requires, drawn)


@np.errstate(all="ignore")
def agreements(
    batch: Batch, known: Callable[[], Known], check: Check, requires: Requires, instances: list[Any]
) -> int:
    """Count the instances at which terms and function agree, and raise if at one they do not."""
    predicates, actual = [by_name(predicate) for predicate in requires.values()], {}
    for row, inputs in enumerate(instances):
        with suppress(Exception):  # the search reports an author's error, with its place
            # A trace that admits more points only has more to prove.
            if all(holds(inputs) for holds in predicates):
                sides = unpack(check.function(**inputs))
                both = np.broadcast_arrays(sides.lhs, sides.rhs)
                actual[row] = np.array(both, float).reshape(2, -1)
    values = known() if actual else {}
    candidates = [*batch.candidates(values, len(instances))] if actual else []
    noise = cache(lambda: _noise(values, len(instances)))
    for row, pair in actual.items():
        found = [each[:, row] for taken, each in candidates if taken[row]]
        require(_are_close(found, pair, 0) or _are_close(found, pair, noise()[row]), DISAGREE)
    return len(actual)


def _are_close(candidates: Sequence[Array], actual: Array, noise: float) -> bool:
    slack, is_void = 1e-7 * abs(actual) + noise, ~np.isfinite(actual)
    fitting = (each for each in candidates if each.shape == actual.shape)
    return any(((abs(each - actual) <= slack) | is_void).all() for each in fitting) or (
        not candidates and bool(is_void.all())
    )


def _noise(known: Known, rows: int) -> Array:
    """Rounding is relative to the largest step on the way, not to a side that has cancelled."""
    terms = [term for term in known if term.args or term.op == "var"]
    sizes = (np.nan_to_num(abs(each), posinf=0) for each in _columns(known, terms))
    return 1e-11 * np.max([np.zeros(rows) + each.max(axis=1, initial=0) for each in sizes], axis=0)
