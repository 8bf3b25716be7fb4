"""Tactics for a target that is a polynomial in variables that are tied by hypotheses."""

import itertools
from typing import Any

from lemmalab.kernel.atoms import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
)
from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving import expansions, positivity
from lemmalab.proving.derivation import Derivation, Hypothesis
from lemmalab.proving.problems import added, bound, degree, variables
from lemmalab.proving.tactics.core import (
    eliminate,
    in_cases,
    plain_sign,
    reduced,
    refute,
    root_equations,
    show,
)


def by_squares(case: Derivation, target: Polynomial) -> bool:
    return positivity.by_squares(case, target, case.effort.level)


def by_small_squares(case: Derivation, target: Polynomial) -> bool:
    """A small semidefinite program costs less than starting all the cases again at level 1."""
    names = variables(target).union(*(each.names for each in case.relevant(target)))
    is_small = len(names) <= 3 and target.total_degree() <= 4
    return case.effort.level == 0 and is_small and positivity.by_squares(case, target, 1)


def by_orderings(case: Derivation, target: Polynomial) -> bool:
    """Take each order of the variables in turn."""
    case.effort.spend(2)
    found = expansions.orderings(case.problem(target, ("sign",)).narrowed())
    context = case.branch.ring.context

    def finish(piece: Derivation, options: Any) -> bool:
        if len(options) == 1:
            return positivity.conclude(piece, options[0][1])
        a, b = next(
            (a, b)
            for a, b in itertools.pairwise(options[0][0])
            if any(order.index(a) > order.index(b) for order, _ in options)
        )
        gap = (b - a).project_to_context(context)
        return in_cases(piece, gap, NONNEGATIVE, lambda part: finish(part, [
            each for each in options
            if (each[0].index(a) < each[0].index(b)) == part.knows(gap, NONNEGATIVE)
        ]))  # fmt: skip

    return found is not None and finish(case, found)


def by_ends(case: Derivation, target: Polynomial) -> bool:
    """A target that is concave in a variable is least at an end of its range."""
    problem, ring = case.problem(target), case.branch.ring
    ends = expansions.tightest(problem)
    tied = [variables(each) for each in problem.polynomials[1:] if len(variables(each)) > 1]
    for name in sorted(variables(target).difference(*tied), key=lambda n: (degree(target, n), n)):
        low, high, v = ends.get((name, 1)), ends.get((name, -1)), ring.variable(name)
        if low is None or high is None or low == high or degree(target, name) > 2:
            continue
        at_low, at_high = target.subs({name: low}), target.subs({name: high})
        bend = -target.derivative(name).derivative(name) / 2
        if show(case, bend):
            if not (show(case, at_low) and show(case, at_high)):
                return False
            chord = [(1 / (high - low), part) for part in ([at_low, high - v], [at_high, v - low])]
            case.sum([*chord, (1, [bend, v - low, high - v])])
            return case.closed
    return False


def by_multiplying(case: Derivation, target: Polynomial) -> bool:
    """A positive multiple of the target may be a sum of squares when the target is not."""
    if case.effort.level < 2 or target.total_degree() < 2:
        return False
    gens = [case.branch.ring.variable(name) for name in sorted(variables(target))]
    signed = [v for v in gens if case.knows(v, NONNEGATIVE)]
    base = added(signed) if len(signed) == len(gens) else added(v * v for v in gens)
    is_form = len({sum(powers) for powers in target.monoms()}) == 1

    def finish(piece: Derivation, multiplier: Polynomial) -> bool:
        piece.sum([(1, [target, multiplier])])
        return positivity.by_squares(piece, target * multiplier, 1)

    if is_form:
        # Where the multiplier is zero, so is every variable.
        origin = case.fork(base, NONPOSITIVE)
        origin.note(base, NONPOSITIVE)
        for v in gens:
            others = [(-1, [w] if len(signed) == len(gens) else [w, w]) for w in gens if w != v]
            origin.sum([(1, [base]), *others])
            nonzero = origin.fork(v, ANY - ZERO)
            nonzero.sum([(1, [v, v])])
            origin.split(v, ZERO, nonzero)
            origin.solve(str(v), v)
        case.split(base, POSITIVE, origin)
        return finish(case, base)
    return show(case, base + 1, POSITIVE) and finish(case, base + 1)


def by_parts(case: Derivation, target: Polynomial) -> bool:
    """Prove separately the parts of a sum that have no variable or hypothesis in common."""
    context, groups = case.branch.ring.context, list[set[str]]()
    terms = [context.term(value, powers) for powers, value in target.terms()]
    for names in map(variables, [*terms, *case.problem(target).polynomials[1:]]):
        touched = [group for group in groups if group & names]
        groups = [group for group in groups if group not in touched] + [names.union(*touched)]
    if len(groups) < 2 or set() in groups:
        return False
    parts = [added(term for term in terms if variables(term) <= group) for group in groups]
    if not all(show(case, part) for part in parts):
        return False
    case.sum((1, [part]) for part in parts)
    return case.closed


def by_chaining(case: Derivation, target: Polynomial) -> bool:
    """Replace a variable in which the target is monotone by a hypothesis's bound on it."""
    relations = [each for each in case.relevant(target) if each.kind == "relation"]
    own = [each for each in relations if each.atom is None and not bound(each.polynomial)]
    if len(own) > 2 and case.tried(positivity.by_pairs, target):
        return True
    present = sorted(variables(target), key=case.branch.ring.places.__getitem__)
    linear = [name for name in present if degree(target, name) == 1]
    options = [
        (each, name)
        for each in reversed(own)
        for name in linear
        if name in each.names and degree(each.polynomial, name) == 1
    ]
    options.sort(key=lambda option: option[0].polynomial.derivative(option[1]).total_degree())
    for each, name in options[:8]:
        with case.effort.limited(case.effort.left / 2):
            if case.tried(_chained, target, each, name):
                return True
    return False


def _chained(case: Derivation, target: Polynomial, used: Hypothesis, name: str) -> bool:
    slope, scale = target.derivative(name), used.polynomial.derivative(name)
    case.forget(lambda each: each is used)
    side = plain_sign(case, scale, strict=True)
    if not side or plain_sign(case, slope) != side:
        return False
    slope, scale = side * slope, side * scale
    case.sum([(1, [scale, target]), (-1, [slope, used.polynomial])])
    return refute(case, scale * target - slope * used.polynomial)


def by_both_bounds(case: Derivation, target: Polynomial) -> bool:
    """A target that is linear in a variable is least at one of the two relations that bound it."""
    relations = [each for each in case.relevant(target, ("relation",)) if each.atom is None]
    for name in sorted(name for name in variables(target) if degree(target, name) == 1):
        own = [each for each in relations if name in each.names]
        scales = [each.polynomial.derivative(name) for each in own]
        if len(own) == 2 and scales[0].is_constant() and scales[0] == -scales[1]:
            break
    else:
        return False
    slope = target.derivative(name) / scales[0]
    first, second = (each.polynomial for each in own)
    ends = {1: (target - slope * first, first), -1: (target + slope * second, second)}
    case.forget(own.__contains__)

    def finish(piece: Derivation) -> bool:
        side = 1 if piece.knows(slope, NONNEGATIVE) else -1
        end, gap = ends[side]
        piece.sum([(1, [end]), (side, [slope, gap])])
        return piece.closed

    is_shown = all(show(case, end) for end, _ in ends.values())
    return is_shown and in_cases(case, slope, NONNEGATIVE, finish)


def by_cancelling(case: Derivation, target: Polynomial) -> bool:
    """A hypothesis is a factor times the target: cancel the factor, unless it is zero."""
    relations = [each.polynomial for each in case.relevant(target, ("relation",)) if not each.atom]
    factors = [each // target for each in relations if (each % target).is_zero()]
    for name, _ in root_equations(case, target) if relations else ():
        v = case.branch.ring.variable(name)
        if case.knows(reduced(case.fork(), v * target), NONNEGATIVE):
            factors.append(v)
    for factor in factors:
        if factor.total_degree() == 1 and plain_sign(case, factor) > 0:
            zero = case.fork(factor, NONPOSITIVE)
            zero.note(factor, ZERO)
            eliminate(zero)
            if refute(zero, target):
                case.split(factor, POSITIVE, zero)
                case.sum([(1, [factor, target])])
                return refute(case, factor * target)
    return False
