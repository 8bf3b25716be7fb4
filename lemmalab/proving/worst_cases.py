"""The worst function of a class for a lemma, by performance estimation in floats.

At fixed numbers, the lemma and the interpolation inequalities are linear in the function's values
and in the Gram matrix of its points and gradients. So the largest ratio of the sides is the value
of a semidefinite program, and its solution is interpolated by an explicit function.
"""

import itertools
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, cast

import numpy as np

from lemmalab.declaring.claims import Check
from lemmalab.declaring.domain import Domain, Point, pinned
from lemmalab.declaring.spaces.envelopes import through
from lemmalab.declaring.stated import with_definitions_substituted
from lemmalab.evaluating.floats import evaluate, evaluate_all
from lemmalab.kernel.polynomials import Meter, require
from lemmalab.kernel.typed import rules
from lemmalab.kernel.typed.facts import in_numbers, membership
from lemmalab.kernel.typed.forms import written
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.proving import solvers
from lemmalab.proving.typed.atoms import closed
from lemmalab.statements import terms
from lemmalab.statements.statement import Functions, Minimises, Relation, Statement
from lemmalab.statements.terms import Term
from lemmalab.tracing import readings

MAX_POINTS, SETTINGS, KINK = 8, 3, 1000.0
"""A function with kinks is sought among those whose smoothness is `KINK` times the modulus or 1."""

_SPACES = ("vector", "ball", "real", "log_real", "integer", "dimension", "convex", "smooth")


class WorstCase(NamedTuple):
    """ratio: the largest of the left side to the right, where that has one. at: the numbers.

    point: an instance of the lemma that should fail, if the program found one.
    """

    ratio: float | None
    at: dict[str, float]
    point: Point | None


def worst_case(check: Check) -> WorstCase | None:
    """Solve at a few settings of the numbers, for an inequality about one function of vectors."""
    domain = check.domain
    names = {space.name for space in domain.spaces.values()}
    if not names & {"convex", "strongly_convex", "smooth"} or not names <= {
        *_SPACES,
        "strongly_convex",
    }:
        return None
    found = []
    with suppress(Exception):  # a lemma of another form simply has no such program
        if check.statement:
            statement = with_definitions_substituted(check.statement)
        else:
            [case] = next(readings(check))
            [statement] = [goal.statement for goal in case.goals]
        for numbers in _settings(statement, domain):
            with suppress(Exception):
                program = _Program(statement, numbers)
                worst = program.solved(domain)
                # With kinks only a subclass was searched, so its ratio is not the class's.
                found.append(worst if program.known.smoothness else worst._replace(ratio=None))
            if found and found[-1].point:
                break
    return max(found, key=lambda each: (bool(each.point), round(each.ratio or 0, 5)), default=None)


def _settings(statement: Statement, domain: Domain) -> list[dict[str, Any]]:
    """List values of the numbers that meet the hypotheses, starting near 1."""
    layout, rng = domain.layout(tuple(n.low for n in domain.dimensions)), np.random.default_rng(0)
    plain = np.ones(len(layout.low))
    for _, space, part, _ in layout.parts:
        plain[part] = 0 if space.logarithmic else 0.5 if space.needs else 1
    drawn = (layout.from_unit(rng.random(len(plain))) for _ in range(30))
    names = {
        v.name for v in statement.variables if not v.shape and not isinstance(v.domain, Functions)
    }
    names &= {name for name, space in domain.spaces.items() if space.name != "dimension"}
    found: list[dict[str, Any]] = []
    for coordinates in (plain.clip(layout.low, layout.high), *drawn):
        inputs = Point(layout, coordinates, {}).inputs()
        numbers = {name: inputs[name] for name in sorted(names)}
        is_moderate = all(not x or 0.01 < abs(x) < 100 for x in numbers.values())
        if is_moderate and numbers not in found and _is_instance(statement, numbers):
            found.append(numbers)
    return found[: SETTINGS if len(names) > 1 else 1]


def _is_instance(statement: Statement, values: Mapping[str, Any]) -> bool:
    """Say whether the values meet the domains and the hypotheses that speak of them alone."""
    given = [in_numbers(h) for h in statement.hypotheses if isinstance(h, Relation)]
    given += [fact for v in statement.variables for fact in membership(v.term, v.domain)]
    for goal, variables, _ in given:
        ends = [each.domain.high for each in variables]  # type: ignore[union-attr]
        if all(side.free - {v.name for v in variables} <= values.keys() for side in goal.terms):
            for place in itertools.product(*(range(1, int(evaluate(e, values)) + 1) for e in ends)):  # type: ignore[arg-type]
                at = dict(zip((v.name for v in variables), place, strict=True))
                left, right = evaluate_all(goal.terms, {**values, **at})
                if not {"<": left < right, "==": left == right}.get(goal.op, left <= right):
                    return False
    return True


class _Program:
    """Its unknowns are the Gram matrix of `vectors`, and the function's values at `points`."""

    def __init__(self, statement: Statement, numbers: Mapping[str, Any]) -> None:
        self.statement, self.numbers = statement, numbers
        self.normal = normal = Scope.of(statement, (), Meter()).normal
        [self.function] = [v for v in statement.variables if isinstance(v.domain, Functions)]
        self.known = cast(Functions, self.function.domain)
        self.least = [h.point for h in statement.hypotheses if isinstance(h, Minimises)]
        readings = closed(normal, statement.terms, "call", "gradient")
        self.points = [
            *dict.fromkeys(map(normal.array, self.least + [each.args[0] for each in readings]))
        ]
        self.slopes = [terms.gradient(self.function.name, each) for each in self.points]
        self.given = [v.term for v in statement.variables if v.shape and v != self.function]
        self.vectors = self.given + self.slopes
        is_plain = len(self.function.shape) == 1 and not (self.known.lipschitz or self.known.count)
        require(is_plain and len(self.points) <= MAX_POINTS and len(self.least) <= 1, "too wide")
        require(
            statement.goal.op in ("<=", "<") and (self.known.modulus or not self.least), "no form"
        )
        modulus, smoothness = (
            None if end is None else float(evaluate(end, numbers))
            for end in (self.known.modulus, self.known.smoothness)
        )
        self.smoothness = smoothness or KINK * (modulus or 1)
        self.modulus = -self.smoothness if modulus is None else modulus

    def _linear(self, term: Term, unknowns: Mapping[Term, Any]) -> Any:
        total: Any = 0.0
        for monomial, coefficient in self.normal.value(term).items():
            fixed = frozenset(f for f in monomial if f[0].free <= self.numbers.keys())
            weight = float(evaluate(written({fixed: coefficient}), self.numbers))
            total = total + weight * unknowns[written({monomial - fixed: coefficient**0})]
        return total

    def _sides(self, relation: Relation, unknowns: Mapping[Term, Any]) -> tuple[Any, Any, int]:
        """Square the sides if they are lengths, and say to which power they were raised."""
        with suppress(KeyError):
            return self._linear(relation.left, unknowns), self._linear(relation.right, unknowns), 1
        left, right = (self._linear(side * side, unknowns) for side in relation.terms)
        return left, right, 2

    def solved(self, domain: Domain) -> WorstCase:
        size, count = len(self.vectors), len(self.points)
        cells = size * (size + 1) // 2
        basis, square = np.eye(cells + count + 1), np.zeros((size, size), int)
        square[np.tril_indices(size)] = range(cells)
        square = np.maximum(square, square.T)
        unknowns = {terms.const(1): basis[-1]}
        for (i, u), (j, v) in itertools.product(enumerate(self.vectors), repeat=2):
            unknowns[written(self.normal.value(u @ v))] = basis[square[i, j]]
        calls = [terms.call(self.function.name, each) for each in self.points]
        unknowns |= {each: basis[cells + k] for k, each in enumerate(calls)}
        self.numbers = {**self.numbers, "%mu": self.modulus, "%L": self.smoothness}
        known = Functions(terms.var("%mu"), terms.var("%L"))
        given = [
            rules.interpolation(known, *pair).conclusions[1]
            for pair in itertools.permutations(calls, 2)
        ]
        given += [h for h in self.statement.hypotheses if isinstance(h, Relation)]
        gaps = [(r.op, *self._sides(r, unknowns)[:2]) for r in given]  # type: ignore[arg-type, union-attr]
        rows = np.array([right - left + 0 * basis[0] for _, left, right in gaps]).reshape(
            -1, len(basis)
        )
        vanishing = basis[[cells, *(square[len(self.given)] if self.least else ())]]
        *pair, power = self._sides(self.statement.goal, unknowns)
        left, right = (side + 0 * basis[0] for side in pair)

        def best(objective: Any, *more: Any) -> Any:
            """Maximise, keeping these terms non-negative too. Without a solution all is NaN."""
            below = np.vstack([rows, *more]) * (2 * basis[-1] - 1)
            found = solvers.least(-objective[:-1], vanishing, below, [size], 1e-8)
            return np.append(found.point, 1) if found and found.is_sure else np.nan * basis[0]

        is_fixed = not right[:-1].any()
        is_scaled = not (rows[:, -1].any() or left[-1] or right[-1])
        top = np.nan
        if (
            right[-1] > 0
            if is_fixed
            else is_scaled and right[:cells].any() + (not left[cells:].any())
        ):
            limit = max(right[-1], not is_fixed) * basis[-1]
            top = left @ best(left, limit - right) / (right[-1] or 1)
        ratio = top ** (1 / power) if 0 < top < 1e4 else None
        at = {name: float(x) for name, x in self.numbers.items() if name[0] != "%"}
        if ratio and ratio < 1 + 1e-7:
            return WorstCase(ratio, at, None)
        # Of the solutions that fail nearly as much, a short one has few dimensions.
        excess, extent, one = left - right, basis[square.diagonal()].sum(axis=0), basis[-1]
        most = (top - 1) * (right[-1] or 1) if ratio else excess @ best(excess, one - extent)
        if not most > 1e-7:
            return WorstCase(ratio, at, None)
        scaled = [(right[-1] or 1) * one - right] * bool(ratio)
        if np.isnan(short := best(-extent, excess - 0.9 * most * one, *scaled)).any():
            return WorstCase(ratio, at, None)
        return WorstCase(ratio, at, self._instance(domain, at, short[square], short[cells:-1]))

    def _instance(
        self, domain: Domain, at: Mapping[str, Any], gram: Any, values: Any
    ) -> Point | None:
        """Shrink the solution until it lies in the lemma's ranges, if it can."""
        [length], (spectrum, turn) = domain.dimensions or [None], np.linalg.eigh(gram)  # type: ignore[list-item]
        rank = max(1, int((spectrum > 1e-6 * spectrum[-1]).sum()))
        if length is None:
            size = next(space.sizes[0] for space in domain.spaces.values() if space.sizes)
        else:
            size = max(length.low, min(rank, length.high))
        factor = np.pad((turn * np.sqrt(spectrum.clip(0)))[:, ::-1][:, :rank], [(0, 0), (0, size)])[
            :, :size
        ]
        for scale in 0.5 ** np.arange(12):
            point = self._scaled(scale * factor, scale**2 * values, at, size)
            if _is_instance(self.statement, point):
                inputs = {name: point.get(name, size) for name in domain.spaces}
                return pinned(domain.layout((size,) * bool(length)), inputs)
        return None

    def _scaled(self, factor: Any, values: Any, at: Mapping[str, Any], size: int) -> dict[str, Any]:
        found = {**at, **{each.value: row for each, row in zip(self.given, factor, strict=False)}}
        found |= dict.fromkeys(self.function.shape[0].free, size)
        slopes = factor[len(self.given) :]
        slopes[0] *= not self.least
        # Each point is a combination of the given vectors and of the gradients at the others.
        points = np.array([self._combination(each) @ factor for each in self.points])
        found[self.function.name] = through(points, slopes, values, self.modulus, self.smoothness)
        return found

    def _combination(self, point: Term) -> Any:
        index = terms.var("#0")
        units = zip(self.vectors, np.eye(len(self.vectors)), strict=True)
        unknowns = {written(self.normal.value(vector, index)): unit for vector, unit in units}
        return self._linear(terms.entry(point, index), unknowns) + np.zeros(len(self.vectors))
