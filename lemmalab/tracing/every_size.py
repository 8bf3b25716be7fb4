"""Writes a lemma as typed statements, whose sizes are symbols. See docs/proofs.md."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.claims import Check
from lemmalab.declaring.comparison import unpack
from lemmalab.declaring.domain import Domain, Point
from lemmalab.declaring.spaces.space import Dimension, Size
from lemmalab.statements import terms
from lemmalab.statements.statement import Numbers, Relation, Statement, Variable
from lemmalab.statements.terms import Term, const, walk
from lemmalab.tracing.arrays import ONE, Symbolic, is_symbolic, symbolic, term_of, unused
from lemmalab.tracing.batches import Batch, agreements, stating
from lemmalab.tracing.branches import ABSURD, Requires, call, outcomes
from lemmalab.tracing.classes import FUNCTIONS
from lemmalab.tracing.each_size import size_labels
from lemmalab.tracing.hooks import Raised
from lemmalab.tracing.library import Excluded, Ordered
from lemmalab.tracing.traces import NeedsValues, require, require_known, tracing
from lemmalab.tracing.variables import Arrays, innermost

MAX_CASES, INSTANCES = 12, 8


class Use(NamedTuple):
    """A step that takes another lemma, with these terms for its variables."""

    check: Check
    values: Mapping[str, Term]


class Goal(NamedTuple):
    """steps: what the lemma's author proposes to prove on the way."""

    statement: Statement
    steps: tuple[Relation | Use, ...]


class Case(NamedTuple):
    """The lemma is true at these choices if all the statements are.

    readings: as a trace has them. hinges: some are of the lemma's own floats, not of its ranges.
    """

    fixed: Mapping[str, Any]
    goals: Sequence[Goal]
    readings: Mapping[float, str]
    hinges: bool


def readings(check: Check, *, in_numbers: bool = False) -> Iterator[list[Case]]:
    """Yield ways to cover a lemma's domain with typed statements, from the most general.

    The first frees each length from its range. The next keeps fixed sizes and least sizes, and the
    last takes the height of each stack one value at a time. A lemma without arrays or
    functions is read only if it has steps, or `in_numbers`.
    """
    domain = check.domain
    spaces = [(space, *innermost(space)) for space in domain.spaces.values()]
    inner = [
        n
        for space, depth, own in spaces
        if own.name not in ("dimension", "simplex")
        for n in space.sizes[depth:]
    ]
    has_functions = any(own.name in FUNCTIONS for _, _, own in spaces)
    if domain.strategies:
        return
    in_numbers = in_numbers or bool(check.options.steps)
    constant = [n for n in inner[:1] if not isinstance(n, Dimension)]
    stacked = [n for space, depth, own in spaces if own.sizes for n in space.sizes[:depth]]
    lengths = [space.sizes[-1] for space, depth, own in spaces if depth and own.sizes]
    heights = [n for n in domain.dimensions if n in stacked and n not in lengths]
    is_read = in_numbers or constant or domain.dimensions or has_functions
    ways = [_Lemma(check, domain, constant, False)] if is_read else []
    is_spectral = any(own.name == "covariance" for _, _, own in spaces)
    if (constant and is_spectral) or any(n.low > 1 for n in domain.dimensions):
        ways.append(_Lemma(check, domain, [], True))
    plans: list[tuple[_Lemma, list[Any]]] = [(each, domain.choices) for each in ways]
    plans += [(each, [*domain.choices, *heights]) for each in ways[:1] if heights]
    for lemma, listed in plans:
        with suppress(Exception):  # whatever stops this reading, the next may do
            yield lemma.cases(listed)


@dataclass(frozen=True)
class _Lemma:
    """freed: a fixed length that is read as any length. keeps_least: no size is lowered to 1."""

    check: Check
    domain: Domain
    freed: Sequence[Size]
    keeps_least: bool

    def cases(self, listed: Sequence[Any]) -> list[Case]:
        levels = [*map(self._levels, listed)]
        require(math.prod(map(len, levels)) <= MAX_CASES, "it has too many cases")
        try:
            return [self._case(dict(zip(listed, v, strict=True))) for v in product(*levels)]
        except NeedsValues as need:
            sizes = {v.name: n for n, v in self._sizes({}).items() if isinstance(v, Variable)}
            more = [sizes.get(name, name) for name in dict.fromkeys(need.names)]
            listed_sizes = {*more, *listed} & {*sizes.values()}
            require(len(listed_sizes) < max(len(sizes), 1), "it counts entries")
            return self.cases([*listed, *more])

    def _levels(self, key: Any) -> Sequence[Any]:
        if isinstance(key, Dimension):
            require(not key.at_most, "a size depends on another")
            return range(key.low, key.high + 1)
        require(isinstance(key, str), "it counts entries")
        given = self.domain.spaces[key].arguments
        if "options" in given:
            return given["options"]
        require(type(given["low"]) is type(given["high"]) is int, f"{key} has too many values")
        return range(given["low"], min(given["high"], given["low"] + MAX_CASES) + 1)

    def _sizes(self, fixed: Mapping[Any, Any]) -> dict[Size, Variable | int]:
        named = {
            s.sizes[0]: name for name, s in self.domain.spaces.items() if s.name == "dimension"
        }
        found: dict[Size, Variable | int] = {}
        lengths = [s.sizes[-1] for s in self.domain.spaces.values() if len(s.sizes) > 1][:1]
        sizes = (*self.freed, *self.domain.dimensions)
        for size in sorted(sizes, key=lambda n: n not in lengths):
            named.setdefault(size, unused("dnm", {*self.domain.spaces, *named.values()}))
        for size in sizes:
            above = found.get(getattr(size, "at_most", None))  # type: ignore[arg-type]
            high = above.term if isinstance(above, Variable) else above and const(above)
            low = const(size.low) if self.keeps_least and isinstance(size, Dimension) else ONE
            domain = Numbers(low, high or None, whole=True)
            found[size] = fixed.get(size) or Variable(named[size], (), domain)
        return found

    def _case(self, chosen: Mapping[Any, Any]) -> Case:
        sizes, requires = self._sizes(chosen), self.check.options.requires
        fixed = {name: value for name, value in chosen.items() if isinstance(name, str)}
        goals, ends, own, agreed = self._traced(sizes, fixed, requires)
        if agreed < 3 and requires:
            # Random points seldom meet the preconditions, so the function is compared alone.
            self._traced(sizes, fixed, {})
        require(goals, "no instance meets its preconditions")
        require_known(walk(*(term for each in goals for term in each.statement.terms)))
        labels = size_labels(self.domain)
        named = {labels.get(key, key): value for key, value in chosen.items()}
        return Case(named, goals, ends | own, bool(own))

    def _traced(
        self, sizes: Mapping[Size, Variable | int], fixed: Mapping[str, Any], requires: Requires
    ) -> tuple[list[Goal], dict[float, str], dict[float, str], int]:
        """Also return the readings of the spaces and of the lemma, and a count of `agreements`."""
        names = {size: each.name for size, each in sizes.items() if isinstance(each, Variable)}
        trace, options = Symbolic(self.domain.spaces, names.values()), self.check.options
        op = "==" if self.check.method.kind == "identity" else "<" if options.strict else "<="
        with tracing(trace):
            variables, paths = Arrays(self.domain, sizes, fixed), []
            ends, trace.readings = trace.readings, {}
            for returned in outcomes(self.check.function, requires, variables.values):
                wanted = _relations(returned, op) if returned else []
                steps = _steps(options.steps, variables.values) if returned else ()
                paths.append((tuple(map(_meant, trace.path)), wanted, steps))
            require(not trace.may_wrap(), "its integers may wrap")
            require(not trace.taken_as_finite, "it compares a number with infinity")
        declared = tuple(trace.normal.variables.values())
        goals = [
            Goal(Statement(declared, (*variables.hypotheses, *given), goal), steps)
            for given, wanted, steps in paths
            for goal in dict.fromkeys(wanted or [ABSURD])
        ]
        batch, agreed = Batch([stating(given, wanted) for given, wanted, _ in paths], {}), 0

        def known(point: Point) -> Any:
            values = {name: point.layout.chosen.get(n, n) for n, name in names.items()}  # type: ignore[arg-type]
            values |= {**point.inputs(), **fixed}
            for name, recipe in variables.recipes.items():
                values[name] = recipe(values)
            return batch.known(values)

        for point in self._drawn(sizes):
            inputs = [{**point.inputs(), **fixed}]
            agreed += agreements(batch, partial(known, point), self.check, requires, inputs)
        return goals, ends, trace.readings, agreed

    def _drawn(self, sizes: Mapping[Size, Any]) -> Iterator[Point]:
        """Yield random instances, each of small sizes of its own."""
        rng, dimensions = np.random.default_rng(0), self.domain.dimensions
        for _ in range(INSTANCES):
            drawn = {n: int(rng.integers(n.low, min(n.high, n.low + 3) + 1)) for n in dimensions}
            asked = (sizes[n] if type(sizes[n]) is int else k for n, k in drawn.items())
            layout = self.domain.layout(tuple(asked))
            yield Point(layout, layout.from_unit(rng.random(len(layout.low))), {})


def _meant(answer: Relation) -> Relation:
    """An answer about all entries of an array becomes a relation of arrays."""
    meant = symbolic().meanings.get(answer.right)
    is_meant = meant and answer.left == const(0) and answer.op == meant.op.replace("==", "<=")
    return meant if meant and is_meant else answer


def _steps(steps: Any, values: Mapping[str, Any]) -> tuple[Relation | Use, ...]:
    """Steps only guide the prover: where one assumes something false, the lemma is still owed."""
    with suppress(Excluded, Raised):
        pairs = call(steps, values) if steps else ()
        return tuple(step for pair in pairs for step in _proposed(pair))
    return ()


def _proposed(pair: Any) -> Sequence[Relation | Use]:
    if isinstance(pair, tuple) and isinstance(pair[0], Check):
        return [Use(pair[0], {name: term_of(value) for name, value in pair[1].items()})]
    return _relations(pair, "<=")


def _relations(returned: Any, op: Any) -> list[Relation]:
    """A short list of sides gives a relation for each place."""
    if isinstance(returned, Ordered):
        require(op == "<=", "the Loewner order is strict")
        require(is_symbolic(returned.a, returned.b), "it compares matrices of known entries")
        pair: list[Any] = [term_of(returned.a), term_of(returned.b)]
        unit = terms.identity(max((side.shape for side in pair), key=len)[0])
        left, right = (side if side.shape else side * unit for side in pair)
        return [Relation(left, "<<", right)]
    sides = unpack(returned)
    pair = [each[()] if isinstance(each, np.ndarray) else each for each in (sides.lhs, sides.rhs)]
    counts = {len(each) for each in pair if isinstance(each, list | tuple | np.ndarray)}
    if not counts:
        return [Relation(term_of(pair[0]), op, term_of(pair[1]))]
    ranks = {_rank(each) for each in pair}
    require(len(counts) == len(ranks - {0}) == 1, "its sides differ in shape")
    rows = zip(*(each if _rank(each) else [each] * max(counts) for each in pair), strict=True)
    return [relation for row in rows for relation in _relations(row, op)]


def _rank(side: Any) -> int:
    if isinstance(side, np.ndarray):
        return side.ndim
    return 1 + _rank(side[0]) if isinstance(side, list | tuple) else len(term_of(side).shape)
