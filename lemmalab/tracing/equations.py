"""Solves the equations among a lemma's preconditions, which no draw would ever meet."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab.declaring.domain import Domain, Layout
from lemmalab.declaring.stated import formula_of
from lemmalab.evaluating.balls import is_square
from lemmalab.evaluating.floats import TESTS
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, walk
from lemmalab.tracing import hooks
from lemmalab.tracing.batches import Batch
from lemmalab.tracing.branches import Requires, call
from lemmalab.tracing.library import Excluded
from lemmalab.tracing.lowering import lowered
from lemmalab.tracing.members import RANGES
from lemmalab.tracing.scalars import sign
from lemmalab.tracing.symbols import FLOAT, Symbol, apply, constant, floating, typed
from lemmalab.tracing.traces import Trace, Untraceable, current, require_known, sides_of, tracing
from lemmalab.tracing.variables import Entries

STEP_LIMIT = 40_000
TINY = Fraction(1, 10**6)
"""`abs(a - b) < c` is an equation for a constant up to this."""


@dataclass(frozen=True, eq=False)
class Substitution:
    """The values that some entries of the variables must take, given the others.

    names: the preconditions that it stands for.
    inputs: the term of each entry of each variable.
    solutions: for each entry that is solved for, its value.
    ranges, conditions: what the spaces, and those preconditions, ask of the solutions besides.
    residuals: the equations at the solutions, whose sides differ if there is none.
    """

    names: tuple[str, ...]
    inputs: Mapping[str, Any]
    solutions: Mapping[Term, Term]
    ranges: Sequence[Relation]
    conditions: Sequence[Relation]
    residuals: Sequence[Relation]

    @functools.cached_property
    def _solved(self) -> dict[str, Any]:
        """The terms of the variables that change."""
        put = np.vectorize(lambda term: self.solutions.get(term, term), [object])
        changes = {n: t for n, t in self.inputs.items() if self.solutions.keys() & set(t.flat)}
        return {name: put(terms) for name, terms in changes.items()}

    @functools.cached_property
    def _roots(self) -> list[Term]:
        return [t for terms in self._solved.values() for t in terms.flat] + sides_of(self.ranges)

    @functools.cached_property
    def _batch(self) -> Batch:
        sides = sides_of([*self.conditions, *self.residuals])
        return Batch([], self.inputs, more=self._roots + sides)

    def in_floats(self, values: Mapping[str, Any]) -> dict[str, Any] | None:
        """Return the variables that change, or None if the solution does not qualify."""
        known = self._batch.known(values)
        if not _are_met([*self.ranges, *self.conditions], known):
            return None
        pairs = [(known[each.left], known[each.right]) for each in self.residuals]
        if not all(abs(a - b) < 1e-7 * (1 + abs(a)) for a, b in pairs):
            return None
        changed = {}
        for name, terms in self._solved.items():
            value = np.reshape([known[term].item() for term in terms.flat], terms.shape)[()]
            changed[name] = int(value) if isinstance(values[name], int) else value
        return changed

    def applied(self, values: Mapping[str, Any]) -> tuple[dict[str, Any], dict[Term, Symbol]]:
        """On symbols: return the solved variables, and the value of each term on the way."""
        given: dict[Term, Symbol] = {}
        for name, terms in self.inputs.items():
            given.update(zip(terms.flat, floating(values[name]).flat, strict=True))
        new, solved = lowered(self._roots, given), dict(values)
        for name, terms in self._solved.items():
            solved[name] = np.array([new[t] for t in terms.flat], object).reshape(terms.shape)[()]
        return solved, new

    def corrected(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """At one instance: take out the rounding with which floats solved the equations."""
        solved, new = self.applied(values)
        try:
            moves = ((new[before], new[after]) for before, after in self.solutions.items())
            if any(abs(after - before) > TINY * (1 + abs(before)) for before, after in moves):
                return dict(values)  # it is another solution, such as x = 0 in x * y == 0
        except Untraceable:
            return dict(values)
        if not _are_met(self.ranges, new):
            raise Excluded
        return solved


def _are_met(relations: Iterable[Relation], known: Mapping[Term, Any]) -> bool:
    return all(TESTS[each.op](known[each.left], known[each.right]) for each in relations)


def substitution(
    domain: Domain, layout: Layout, fixed: Mapping[str, Any], requires: Requires
) -> Substitution | None:
    """Solve what can be solved at these sizes. `fixed` holds the choices."""
    if all(each and each.relation.op != "==" for each in map(formula_of, requires.values())):
        return None  # a statement writes its equations as such
    try:
        with tracing(Trace()) as trace:
            trace.step_limit = STEP_LIMIT
            return _solved(Entries.of(domain, layout.chosen, fixed), requires)
    except Untraceable:
        return None


def _only_path(predicate: Any, values: Mapping[str, Any]) -> Sequence[Relation]:
    """Return what makes a precondition true, if there is one way for it to be."""
    try:
        accepted = (tuple(current().path) for _ in current().paths() if call(predicate, values))
        paths = list(itertools.islice(accepted, 2))
        require_known(walk(*(side for path in paths for side in sides_of(path))))
    except (Untraceable, Excluded, hooks.Raised, TypeError, ValueError):
        return ()
    return paths[0] if len(paths) == 1 else ()


def _as_equation(relation: Relation) -> Relation | None:
    """`abs(x) < 1e-6` is none, but a small range, all of which is meant."""
    left, right = relation.terms
    if relation.op == "==":
        return relation
    is_tiny = right in current().slacks or (right.op == "const" and 0 < right.value <= TINY)
    is_gap = is_tiny and left.op == "abs" and left.args[0].op == "sub"
    return Relation(left.args[0].args[0], "==", left.args[0].args[1]) if is_gap else None


def _is_free(space: Any) -> bool:
    while space.name == "stack":
        space = space.arguments["space"]
    is_few = space.discrete and space.levels is not None and len(space.levels) <= 100
    return space.name in (*RANGES, "ball") and not is_few


def _solved(variables: Entries, requires: Requires) -> Substitution | None:
    free = {
        term
        for name, terms in variables.terms.items()
        for term in terms.flat
        if _is_free(variables.domain.spaces[name]) and not (terms.ndim and current().is_whole(term))
    }
    paths = {name: _only_path(each, variables.values) for name, each in requires.items()}
    relations = (relation for path in paths.values() for relation in path)
    equations = {each: equation for each in relations if (equation := _as_equation(each))}
    solutions: dict[Term, Symbol] = {}
    chosen = _in_turn(dict(equations), free)
    for _, unknown, value in chosen:
        solutions[unknown] = lowered([value], solutions)[value]
    if not solutions:
        return None

    def put(relations: Iterable[Relation]) -> list[Relation]:
        new = lowered(sides_of(relations := list(relations)), solutions)
        return [Relation(new[e.left].term, e.op, new[e.right].term) for e in relations]

    used = [relation for relation, _, _ in chosen]
    names = tuple(name for name, path in paths.items() if {*used} & {*path})
    return Substitution(
        names,
        variables.terms,
        {unknown: value.term for unknown, value in solutions.items()},
        put(_ranges(variables, solutions)),
        put(each for name in names for each in paths[name] if each not in used),
        put(equations[each] for each in used),
    )


def _ranges(variables: Entries, solved: Mapping[Term, Any]) -> Iterator[Relation]:
    for term in solved:
        _, low, high, is_whole = current().ranges[term]
        if low is not None:
            yield Relation(constant(low).term, "<=", term)
        if high is not None:
            yield Relation(term, "<=", constant(high).term)
        if is_whole:
            yield Relation(term, "==", apply("floor", Symbol(term)).term)
    yield from (each for each in variables.hypotheses if solved.keys() & walk(*each.terms))


def _in_turn(
    equations: dict[Relation, Relation], free: set[Term]
) -> list[tuple[Relation, Term, Term]]:
    """Give each equation a variable that none before it has, and that variable's value."""
    mentions = {key: free.intersection(walk(*each.terms)) for key, each in equations.items()}
    trace, chosen = current(), list[tuple[Relation, Term, Term]]()

    def rank(key: Relation, unknown: Term) -> tuple[bool, bool, int]:
        """The best is a real variable that stands alone, and among those the last one declared."""
        return trace.is_whole(unknown), unknown not in equations[key].terms, -trace.places[unknown]

    while options := [
        (each, term)
        for each in equations
        for term in mentions[each]
        if not any(term in mentions[other] for other in equations if other is not each)
    ]:
        options.sort(key=lambda option: rank(*option))
        values = ((each, term, _value(term, *equations[each].terms)) for each, term in options)
        if not (best := next((each for each in values if each[2] is not None), None)):
            break
        chosen.insert(0, (best[0], best[1], best[2].term))  # type: ignore[union-attr]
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


def _value(unknown: Term, left: Term, right: Term) -> Symbol | None:
    """Undo one step after another, until the unknown is alone or what is left is affine in it."""
    degrees = _degrees(unknown, left, right)
    left, right = (left, right) if degrees[left] else (right, left)
    value = Symbol(right, FLOAT)
    if degrees[right]:
        left, value = (Symbol(left) - value).term, constant(0)
        degrees = _degrees(unknown, left)
    while left != unknown:
        sides = [k for k, each in enumerate(left.args) if degrees[each]]
        others = [Symbol(each, FLOAT) for each in left.args if not degrees[each]]
        if is_square(left):  # the value that was drawn picks the root
            value = sign(Symbol(left.args[0], FLOAT)) * apply("sqrt", value)
        elif len(sides) == 1 and (left.op, sides[0]) in _INVERSES:
            value = _INVERSES[left.op, sides[0]](value, *others)
        elif degrees[left] == 1:
            low, high = (lowered([left], {unknown: typed(k, FLOAT)})[left] for k in (0, 1))
            return (value - low) / (high - low)
        else:
            return None
        left = left.args[sides[0]]
    return value


def _degrees(unknown: Term, *roots: Term) -> dict[Term, int]:
    """Give each term 0 if it is free of the unknown, 1 if it is affine in it, and else more."""
    degrees: dict[Term, int] = {}
    for term in walk(*roots):
        op, own = term.op, [degrees[each] for each in term.args] or [int(term == unknown)]
        is_linear = op in ("var", "add", "sub", "neg") or (op == "div" and not own[1])
        degrees[term] = min(2, max(own) if is_linear else sum(own) * (1 if op == "mul" else 2))
    return degrees
