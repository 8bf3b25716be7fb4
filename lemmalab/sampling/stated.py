"""A check of a typed statement that has random variables, or a constant that it does not name."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from lemmalab.declaring import spaces
from lemmalab.declaring.claims import Check, check
from lemmalab.declaring.stated import Searched, searched, with_definitions_substituted
from lemmalab.evaluating.floats import evaluate
from lemmalab.sampling import batches, populations
from lemmalab.sampling.big_o import big_o
from lemmalab.sampling.expectations import expectation
from lemmalab.sampling.high_probability import with_delta
from lemmalab.statements.statement import Constant, Law, Numbers, Relation, Statement, Variable
from lemmalab.statements.terms import Term, apply, const, substitute, walk

_AVERAGES = ("mean", "chance")
_LARGEST_SIZES = (200, 200, 24, 8)
"""By the most axes of a random array, how far a size is searched before its range is widened."""

_LEAST_DELTA = 1e-9


def sampled(statement: Statement, **options: Any) -> Check:
    """Return a check with the options of `@check`, or raise ValueError saying why there is none."""
    reduced = with_definitions_substituted(_two_sided(statement))
    goal, variables = reduced.goal, reduced.variables
    constants = {each.name for each in variables if isinstance(each.domain, Constant)}
    laws = {each: each.domain for each in variables if isinstance(each.domain, Law)}
    random = {each.name for each in laws}
    conditions = [term for each in reduced.hypotheses for term in each.terms]
    if any(term.free & random for term in conditions):
        raise ValueError("a hypothesis on a random variable is not checked")
    if any(t.free & constants for t in conditions + [t for v in variables for t in v.parameters]):
        raise ValueError("a hypothesis with an unnamed constant is not checked")
    if goal.op not in ("<=", "<") or goal.left.shape or goal.right.shape:
        raise ValueError("with chance or an unnamed constant, only a bound on a number is checked")
    constants &= goal.left.free | goal.right.free
    sides = [batches.rewritten(side, lambda term: _known_mean(term, laws)) for side in goal.terms]
    left, right = _with_chance_alone(*sides)
    delta = right if constants and left.op == "chance" and not right.free & constants else None
    reach = _reach(reduced, laws, bool(constants), delta)
    if delta is not None:
        _require_fixed(delta, random)
        rate, error = left.args
        function = _drawing(laws, *_without_constants(error, rate, constants))
        declared = with_delta(lambda values: evaluate(delta, values), reach.spaces)(function)
    elif constants:
        if any(term.op == "chance" for term in walk(left, right)):
            raise ValueError("an unnamed constant in the bound on a probability is not checked")
        left, right = (
            _one_draw(side, random) for side in _without_constants(left, right, constants)
        )
        function = _drawing(laws, left, right) if laws else reach.sides(Relation(left, "<=", right))
        declared = big_o(**reach.spaces)(function)
    else:
        sides = [s if s.op == "chance" else _one_draw(s, random) for s in (left, right)]
        declared = expectation(**reach.spaces)(_drawing(laws, *sides))
    return replace(check(requires=reach.requires, **options)(declared), statement=statement)


def _two_sided(statement: Statement) -> Statement:
    """An equation of means holds if each side is at most the other."""
    left, right = statement.goal.terms
    if statement.goal.op != "==" or not statement.is_random or left.shape or right.shape:
        return statement
    side = Variable("\\mathrm{side}", (), Numbers(const(0), const(1), whole=True))
    sign = 2 * side.term - 1
    goal = Relation(sign * left, "<=", sign * right)
    return Statement((side, *statement.variables), statement.hypotheses, goal)


def _known_mean(term: Term, laws: dict[Variable, Law]) -> Term | None:
    """Inside another mean, as in a variance, that of a variable itself is a number."""
    if term.op not in _AVERAGES:
        return None

    def inner(part: Term) -> Term | None:
        drawn = part.args[0] if part.op == "mean" and not part.shape else None
        drawn = drawn.args[0] if drawn and drawn.op == "entry" else drawn
        law = next((law for variable, law in laws.items() if variable.term == drawn), None)
        mean = populations.known_mean(law) if law else None
        return None if mean is None or mean.shape else mean

    return replace(term, args=tuple(batches.rewritten(each, inner) for each in term.args))


def _with_chance_alone(left: Term, right: Term) -> tuple[Term, Term]:
    """Turn a lower bound on a probability into an upper bound on that of the opposite event."""
    if right.op != "chance" or any(term.op in _AVERAGES for term in walk(left)):
        return left, right
    opposite = replace(right, args=right.args[::-1], value="<" if right.value == "<=" else "<=")
    return opposite, left.args[1] if left.op == "sub" and left.args[0] == const(1) else 1 - left


def _require_fixed(term: Term, random: set[str]) -> None:
    if term.free & random or any(each.op in _AVERAGES for each in walk(term)):
        raise ValueError("the bound on a probability is itself random, or a mean")


def _one_draw(term: Term, random: set[str]) -> Term:
    """Return a random term whose mean is `term`."""
    is_random = [bool(each.free & random) for each in term.args]
    if term.op in _AVERAGES:
        if any(each.op in _AVERAGES for each in walk(*term.args)):
            raise ValueError("a mean inside a mean is not checked")
        if term.op == "mean":
            return term.args[0]
        small, large = term.args
        gap, values = (large - small, (1, 0)) if term.value == "<" else (small - large, (0, 1))
        return apply("where", gap, *map(const, values))
    if not term.free & random:
        return term
    if not any(each.op in _AVERAGES for each in walk(term)):
        raise ValueError("a random variable stands outside every mean and probability")
    is_scaled = sum(is_random) == 1 and (
        term.op in ("mul", "dot") or (term.op == "div" and is_random[0])
    )
    if not (is_scaled or term.op in ("add", "sub", "neg", "sum", "entry", "trace")):
        raise ValueError("only sums and multiples of means and probabilities are checked")
    return replace(term, args=tuple(_one_draw(each, random) for each in term.args))


def _summands(term: Term, sign: int, constants: set[str]) -> Iterator[tuple[int, Term]]:
    if term.op in ("add", "sub", "neg") and term.free & constants:
        yield from _summands(term.args[0], -sign if term.op == "neg" else sign, constants)
        for other in term.args[1:]:
            yield from _summands(other, -sign if term.op == "sub" else sign, constants)
    else:
        yield sign, term


def _degree(term: Term, name: str) -> Any:
    """Return k if multiplying the constant by t multiplies the term by t^k."""
    if name not in term.free or term.op == "var":
        return int(name in term.free)
    degrees = [_degree(each, name) for each in term.args]
    if term.op in ("mul", "div"):
        return degrees[0] + degrees[1] * (1 if term.op == "mul" else -1)
    if term.op == "sqrt" or (term.op == "pow" and term.args[1].op == "const"):
        return degrees[0] * (0.5 if term.op == "sqrt" else term.args[1].value)
    if term.op in ("add", "sub", "min", "max", "abs", "mean") and len(set(degrees)) == 1:
        return degrees[0]
    raise ValueError(f"the constant {name} is no factor of a term of the bound")


def _without_constants(left: Term, right: Term, constants: set[str]) -> tuple[Term, Term]:
    """Return two sides such that the claim is that their ratio is bounded."""
    parts = [*_summands(left, 1, constants), *_summands(right, -1, constants)]
    scaled = [(sign, term) for sign, term in parts if term.free & constants]
    for name in constants:
        degrees = [_degree(term, name) for _, term in scaled if name in term.free]
        if not (min(degrees) > 0 or max(degrees) < 0):
            raise ValueError(f"the bound does not weaken steadily as the constant {name} changes")
    ones = dict.fromkeys(constants, const(1))
    if len({sign for sign, _ in scaled}) > 1:
        if len(parts) > 2 or left.free & right.free & constants:
            raise ValueError("unnamed constants on both sides are not checked")
        return substitute(left, ones), substitute(right, ones)
    side = scaled[0][0]
    bound = sum((substitute(term, ones) for _, term in scaled[1:]), substitute(scaled[0][1], ones))
    free = [term if sign != side else -term for sign, term in parts if not term.free & constants]
    rest = sum(free[1:], free[0]) if free else const(0)
    return (bound, rest) if side > 0 else (rest, bound)


def _reach(
    statement: Statement, laws: dict[Variable, Law], has_constants: bool, delta: Term | None
) -> Searched:
    """A size or a positive number gets a logarithmic range, which stands for all its values."""
    reach = searched(statement)
    found, hypotheses = dict(reach.spaces), list(reach.hypotheses)
    fixed = [each for each in statement.variables if each.name in reach.spaces]
    tied = {name for each in fixed for size in each.shape for name in size.free}
    if reach.minimisers or (tied and has_constants):
        raise ValueError("a constant that must serve arrays of every size is not checked")
    largest = _LARGEST_SIZES[min(max((len(each.shape) for each in laws), default=0), 3)]
    for variable in fixed:
        name, domain = variable.name, variable.domain
        if variable.shape or name in tied or not isinstance(domain, Numbers):
            continue
        low, high = (
            float(end.value) if end and end.op == "const" else math.inf
            for end in (domain.low, domain.high)
        )
        is_count = isinstance(found[name], spaces.Dimension)
        if domain.whole and high == math.inf and (is_count or 1 <= low < math.inf):
            first = found[name].low if is_count else math.ceil(low)
            found[name] = spaces.log_integer(first, max(largest if is_count else 10**4, 10 * first))
        elif not domain.whole and low == 0 and (high <= 1 or high == math.inf):
            found[name] = _positive(variable, high, delta)
            implied = Relation(const(0), "<", variable.term)
            hypotheses = [each for each in hypotheses if each != implied]
    for variable, law in laws.items():
        found |= populations.member_spaces(variable, law)
    return replace(reach, spaces=found, hypotheses=tuple(hypotheses))


def _positive(variable: Variable, high: float, delta: Term | None) -> spaces.Space:
    """A paper's delta is small, and a range ends where the delta that it gives gets too small."""
    sets_delta = delta is not None and delta.free == {variable.name}
    if high <= 1:
        return spaces.log_real(
            *((_LEAST_DELTA * high, high / 2) if sets_delta else (1e-4 * high, high))
        )
    tops = [100.0, 30.0, 20.0, 10.0, 6.0, 4.0, 2.0]
    if delta is not None and sets_delta:
        tops = [t for t in tops if evaluate(delta, {variable.name: t}) >= 1e-12] or [1.0]
    return spaces.log_real(0.01, tops[0])


def _drawing(laws: dict[Variable, Law], left: Term, right: Term) -> Callable[..., Any]:
    """Return a function that draws both sides, in batches. A side that is a chance is an event."""
    shapes = {each: batches.program(*each.shape) for each in laws}
    parameters = {each: batches.program(*law.parameters) for each, law in laws.items()}
    operands = [side.args if side.op == "chance" else (side,) for side in (left, right)]
    if any(term.op in _AVERAGES for term in walk(*operands[0], *operands[1])):
        raise ValueError("a mean inside a probability is not checked")
    program = batches.program(*operands[0], *operands[1])

    def sides(rng: Any, size: int, **given: Any) -> Any:
        values = {name: v[..., None] if np.ndim(v) else v for name, v in given.items()}
        for variable, law in laws.items():
            shape = (*map(int, shapes[variable](values)), size)
            member = [values[n] for n in [populations.member_name(variable)] if n in values]
            draw = populations.DRAWS[law.name]
            values[variable.name] = draw(rng, shape, *parameters[variable](values), *member)
        numbers = [np.squeeze(each)[()] for each in program(values)]
        found = []
        for side in (left, right):
            first = numbers.pop(0)
            if side.op == "chance":
                second = numbers.pop(0)
                first = first < second if side.value == "<" else first <= second
            found.append(first)
        return found[0], found[1]

    return sides
