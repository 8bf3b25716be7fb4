"""The spaces and preconditions through which a search reaches a typed statement's instances.

A statement allows every size, and a search needs a largest one. So these spaces may be a part of
the statement's domain: whatever they hold meets its hypotheses, and `is_whole` says if that is all.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lemmalab.declaring import bounds, spaces
from lemmalab.declaring.loewner import loewner
from lemmalab.evaluating.floats import TESTS, evaluate_all
from lemmalab.evaluating.typeset import latex
from lemmalab.statements import terms
from lemmalab.statements.statement import (
    Functions,
    Hypothesis,
    Minimises,
    Norms,
    Numbers,
    Relation,
    Statement,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import INDEXED, Term, const, substitute, walk

LARGEST_SIZES = (24, 24, 6, 4)
"""By how many indices a term has at once, the most that a size or a count is searched up to."""

FURTHEST_SIZES = (3072, 3072, 48, 16)
"""The same for the few regular instances that are tried when a search has found nothing."""

REACH_BESIDE_FUNCTIONS = 8
"""The functions that are searched have their kinks near the unit ball."""


@dataclass(frozen=True, eq=False)
class Formula:
    """A relation, whose methods serve a check as its function and as its preconditions.

    They take the variables by name. The other stages read the relation itself, by `formula_of`.

    minimisers: for a variable that is a function's minimiser, that function.
    noted: for each named bound in it, what the bound's symbols stand for.
    """

    relation: Relation
    minimisers: Mapping[str, str]
    noted: Mapping[bounds.Key, Mapping[str, Term]] = field(default_factory=dict)

    @cached_property
    def entrywise(self) -> Relation:
        """The same, without the Loewner order."""
        if (given := self.relation).op != "<<":
            return given
        return Relation(const(0), "<=", terms.of_matrix("eigmin", given.right - given.left))

    def _values(self, wanted: tuple[Term, ...], values: dict[str, Any]) -> list[Any]:
        for point, function in self.minimisers.items():
            values[point] = values[function].minimiser
        return evaluate_all(wanted, values)

    def sides(self, /, **values: Any) -> Any:
        for key, symbols in self.noted.items():
            found = self._values(tuple(symbols.values()), values)
            bounds.note(key, dict(zip(symbols, found, strict=True)))
        left, right = self._values(self.relation.terms, values)
        return loewner(left, right) if self.relation.op == "<<" else (left, right)

    def holds(self, /, **values: Any) -> Any:
        met = TESTS[op := self.entrywise.op](*self._values(self.entrywise.terms, values))
        return met if not met.ndim else met.any() if op == "!=" else met.all()


def formula_of(function: Any) -> Formula | None:
    return owner if isinstance(owner := getattr(function, "__self__", None), Formula) else None


@dataclass(frozen=True)
class Searched:
    """spaces: for each variable but the random ones, the constants and those in `minimisers`.
    minimisers: for a variable that is a function's minimiser, that function.
    """

    spaces: dict[str, Any]
    hypotheses: tuple[Relation, ...]
    minimisers: dict[str, str]
    is_whole: bool

    @property
    def requires(self) -> dict[str, Callable[..., Any]]:
        return {f"${latex(e)}$": Formula(e, self.minimisers).holds for e in self.hypotheses}

    def sides(self, relation: Relation) -> Callable[..., Any]:
        return Formula(relation, self.minimisers).sides


def searched(statement: Statement, *, far: bool = False) -> Searched:
    """Raise ValueError, with the reason, if some variable cannot be searched."""
    hypotheses = list(statement.hypotheses)
    pairs = {_minimiser(each) for each in hypotheses if isinstance(each, Minimises)}
    if len(minimisers := dict(sorted(pairs))) < len(pairs):
        raise ValueError("a point that minimises several functions cannot be searched")
    relations = [each for each in hypotheses if isinstance(each, Relation)]
    every = [*statement.terms, *(t for each in statement.variables for t in each.parameters)]
    counts = _counts(every) | {n for v in statement.variables for s in _sizes(v) for n in s.free}
    indices = min(max(map(_indices, walk(*every))), len(LARGEST_SIZES) - 1)
    has_functions = any(isinstance(each.domain, Functions) for each in statement.variables)
    largest = min(LARGEST_SIZES[indices], 3 if has_functions else 8 if len(counts) > 1 else 24)
    if far:
        largest = FURTHEST_SIZES[-1 if has_functions else indices]
    # An integral that floats cannot be sure of is NaN, and such an instance is passed over.
    integrals = [t for t in statement.goal.terms if any(e.op == "integral" for e in walk(t))]
    relations += [Relation(each, "<=", each) for each in integrals]
    reach = REACH_BESIDE_FUNCTIONS if has_functions or integrals else math.inf
    found: dict[str, Any] = {}
    for variable in statement.variables:
        name, domain = variable.name, variable.domain
        if isinstance(domain, Functions):
            if domain.count and name in minimisers.values():
                raise ValueError("a minimiser in a family of functions cannot be searched")
            space = _functions(variable, domain, found)
            found[name] = spaces.stack(_size(domain.count, found), space) if domain.count else space
        elif isinstance(domain, Numbers | Symmetric):
            low, high, rest = _ends(variable, domain, is_searched=name not in minimisers)
            relations += rest
            if name in counts and not variable.shape:
                found[name] = _count(variable, low, high, largest)
            elif name not in minimisers:
                low, high = max(low, min(-reach, high - 1)), min(high, max(reach, low + 1))
                found[name] = _numbers(variable, low, high, found, relations)
    return Searched(found, tuple(relations), minimisers, not (counts or has_functions or integrals))


def with_definitions_substituted(statement: Statement) -> Statement:
    """Replace each variable that a hypothesis equates to a term, which no draw would ever meet."""
    for hypothesis in statement.hypotheses:
        if isinstance(hypothesis, Relation) and hypothesis.op == "==":
            for defined, value in (hypothesis.terms, hypothesis.terms[::-1]):
                if shorter := _without(statement, hypothesis, defined, value):
                    return with_definitions_substituted(shorter)
    return statement


def _without(statement: Statement, used: Relation, defined: Term, value: Term) -> Statement | None:
    name = defined.value
    if defined.op != "var" or name in value.free or defined.shape != value.shape:
        return None
    [variable] = [each for each in statement.variables if each.name == name]
    needed = [t for each in statement.variables for t in each.parameters]
    needed += [each.point for each in statement.hypotheses if isinstance(each, Minimises)]
    domain = variable.domain
    if not isinstance(domain, Numbers) or domain.whole or any(name in t.free for t in needed):
        return None

    def put(relation: Any) -> Any:
        if isinstance(relation, Minimises):
            return relation
        left, right = (substitute(side, {name: value}) for side in relation.terms)
        return replace(relation, left=left, right=right)

    kept: list[Hypothesis] = [each for each in statement.hypotheses if each is not used]
    kept += _ends(variable, domain, is_searched=False)[2]
    variables = tuple(each for each in statement.variables if each is not variable)
    return Statement(variables, tuple(map(put, kept)), put(statement.goal))


def _minimiser(hypothesis: Minimises) -> tuple[str, str]:
    if hypothesis.point.op != "var":
        raise ValueError("a minimiser that is given by a formula cannot be searched")
    return hypothesis.point.value, hypothesis.function


def _sizes(variable: Variable) -> tuple[Term, ...]:
    count = variable.domain.count if isinstance(variable.domain, Functions) else None
    return (*variable.shape, count) if count else variable.shape


def _counts(roots: list[Term]) -> set[str]:
    """Name the variables that end a sum, or that index an array."""
    places = {"entry": slice(1, 2), "identity": slice(1), **dict.fromkeys(INDEXED, slice(1, 3))}
    counting = [arg for term in walk(*roots) for arg in term.args[places.get(term.op, slice(0))]]
    free = {name for root in roots for name in root.free}
    return {name for term in counting for name in term.free} & free


def _indices(term: Term) -> int:
    if term.op not in INDEXED:
        return len(term.shape)
    index, *_, body = term.args
    inner = [
        _indices(each) for each in walk(body) if each.op in INDEXED or index.value in each.free
    ]
    return 1 + max([len(body.shape), *inner])


def _ends(
    variable: Variable, domain: Numbers | Symmetric, *, is_searched: bool
) -> tuple[Any, Any, list[Relation]]:
    """Return the ends that a space can take, and the hypotheses that say the rest."""
    ends, rest = [], []
    sides = (domain.low, domain.open_low, -1), (domain.high, domain.open_high, 1)
    for end, is_open, sign in sides:
        is_constant = is_searched and end is not None and end.op == "const"
        ends.append(_outwards(end.value, sign) if end and is_constant else sign * math.inf)
        if end and (is_open or not is_constant or ends[-1] != end.value):
            for bounded in _bounded(variable, domain, sign):
                left, right = (end, bounded)[::-sign]
                rest.append(Relation(left, "<" if is_open else "<=", right))
    return ends[0], ends[1], rest


def _outwards(value: Any, sign: int) -> float:
    """A range ends at a whole number, or at a float just outside the fraction."""
    if value.denominator == 1:
        return int(value)
    return float(value) if float(value) == value else math.nextafter(float(value), sign * math.inf)


def _bounded(variable: Variable, domain: Numbers | Symmetric, sign: int) -> Iterator[Term]:
    if isinstance(domain, Numbers):
        yield variable.term
        return
    if len(variable.shape) > 3:
        raise ValueError(f"{variable.name} has too many indices to be searched")
    index, op = terms.var("index'"), "eigmax" if sign > 0 else "eigmin"
    if len(variable.shape) == 2:
        yield terms.of_matrix(op, variable.term)
    else:
        each = terms.of_matrix(op, terms.entry(variable.term, index))
        yield terms.over("stack", index, const(1), variable.shape[0], each)


def _count(variable: Variable, low: Any, high: Any, largest: int) -> Any:
    if not (isinstance(variable.domain, Numbers) and variable.domain.whole):
        raise ValueError(f"{variable.name} counts or indexes, but is not known to be whole")
    first = math.ceil(low) if low > -math.inf else -2
    last = math.floor(min(high, max(first, 1) + largest - 1))
    return spaces.dimension(first, last) if first >= 1 else spaces.integer(first, last)


def _size(size: Term, found: dict[str, Any]) -> Any:
    if size.op == "const":
        return int(size.value)
    if size.op == "var" and isinstance(found.get(size.value), spaces.Dimension):
        return found[size.value]
    raise ValueError(f"the size ${latex(size)}$ cannot be searched")


def _numbers(
    variable: Variable, low: Any, high: Any, found: dict[str, Any], relations: list[Relation]
) -> Any:
    """Take from `relations` an equation that the space meets by itself."""
    sizes, domain = [_size(size, found) for size in variable.shape], variable.domain
    if isinstance(domain, Symmetric):
        space, sizes = spaces.symmetric(sizes[-1], low, high), sizes[:-2]
    elif isinstance(domain, Numbers) and domain.whole:
        whole = [
            end if math.isinf(end) else math.ceil(end * s) * s for end, s in ((low, 1), (high, -1))
        ]
        space = spaces.integer(*whole)
    elif len(sizes) == 1 and low == 0 and high >= 1 and _taken(relations, variable, _is_total):
        space = spaces.simplex(sizes.pop())
    elif len(sizes) == 1 and low <= -1 <= 1 <= high and _taken(relations, variable, _is_length):
        space = spaces.sphere(sizes.pop())
    else:
        space = spaces.vector(sizes.pop(), low, high) if sizes else spaces.real(low, high)
    for size in reversed(sizes):
        space = spaces.stack(size, space)
    return space


def _taken(relations: list[Relation], variable: Variable, fits: Callable[..., bool]) -> bool:
    for each in relations:
        for side, other in (each.terms, each.terms[::-1]):
            if each.op == "==" and other == const(1) and fits(side, variable.term):
                relations.remove(each)
                return True
    return False


def _is_total(term: Term, vector: Term) -> bool:
    whole = (const(1), vector.shape[0])
    is_sum = term.op == "sum" and term.args[1:] == (*whole, terms.entry(vector, term.args[0]))
    return is_sum or term == terms.norm(vector, const(1))


def _is_length(term: Term, vector: Term) -> bool:
    length = terms.norm(vector, const(2))
    return term in (length, terms.apply("pow", length, const(2)), terms.dot(vector, vector))


def _functions(variable: Variable, domain: Functions, found: dict[str, Any]) -> Any:
    def constant(term: Term | None) -> Any:
        if term is None or term.op == "const":
            return math.inf if term is None else float(term.value)
        if term.op == "var" and term.value in found and not term.shape:
            return found[term.value]
        raise ValueError(f"a function with the constant ${latex(term)}$ cannot be searched")

    if len(variable.shape) > 1:
        raise ValueError("a function of a matrix cannot be searched")
    size = _size(variable.shape[0], found) if variable.shape else None
    if isinstance(domain, Norms):
        return spaces.norm(size, monotone=domain.monotone)
    smoothness, lipschitz = constant(domain.smoothness), constant(domain.lipschitz)
    if domain.lipschitz and (domain.smoothness or domain.modulus not in (None, const(0))):
        raise ValueError(
            "a Lipschitz function that is smooth or strongly convex cannot be searched"
        )
    if domain.modulus is None and domain.lipschitz:
        return spaces.lipschitz(size, lipschitz)
    if domain.modulus is None:
        return spaces.smooth(size, smoothness if domain.smoothness else 4)
    if domain.modulus == const(0):
        return spaces.convex(size, smoothness, lipschitz=lipschitz)
    if domain.smoothness and domain.smoothness.op == "var":
        # No function has a modulus above its smoothness.
        declared = found[domain.smoothness.value].arguments
        if declared["low"] > 0 or declared["high"] < REACH_BESIDE_FUNCTIONS:
            raise ValueError("a smoothness that has both a range and a modulus cannot be searched")
        above = spaces.real(constant(domain.modulus), REACH_BESIDE_FUNCTIONS)
        smoothness = found[domain.smoothness.value] = above
    return spaces.strongly_convex(size, constant(domain.modulus), smoothness)
