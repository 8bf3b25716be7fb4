"""What every tactic uses: proving a sign, taking cases, and solving equations."""

import itertools
import math
from collections.abc import Callable

from flint import fmpq

from lemmalab.kernel.atoms import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Signs,
)
from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving import positivity
from lemmalab.proving.derivation import Derivation
from lemmalab.proving.probing import probe
from lemmalab.proving.problems import Definition, added, definition, degree, variables

MAX_TERMS = 800


def show(case: Derivation, polynomial: Polynomial, signs: Signs = NONNEGATIVE) -> bool:
    """Prove that a polynomial is >= 0, > 0, <= 0 or < 0. On failure the case is unchanged."""
    if case.closed or case.knows(polynomial, signs):
        return True
    other = case.fork(polynomial, ANY - signs)
    target = case.normal(polynomial if 1 in signs else -polynomial)
    if (refute if 0 in signs else refute_zero_too)(other, target):
        case.split(case.normal(polynomial), signs, other)
        return True
    return False


def sign(case: Derivation, polynomial: Polynomial, strict: bool = False) -> int:
    """Prove a sign and return it, or return 0."""
    options = {1: POSITIVE, -1: NEGATIVE} if strict else {1: NONNEGATIVE, -1: NONPOSITIVE}
    known = (side for side, signs in options.items() if case.knows(polynomial, signs))
    shown = (side for side, signs in options.items() if show(case, polynomial, signs))
    return next(itertools.chain(known, shown), 0)


def plain_sign(case: Derivation, polynomial: Polynomial, strict: bool = False) -> int:
    """Like `sign`, where there may well be none, and so little work is to be spent."""
    with case.effort.limited(40):
        return sign(case, polynomial, strict)
    return 0


def in_cases(
    case: Derivation, polynomial: Polynomial, signs: Signs, finish: Callable[..., bool]
) -> bool:
    """Finish the case in which a polynomial has one of `signs`, and the other."""
    other = case.fork(polynomial, ANY - signs)
    other.note(polynomial, ANY - signs)
    if not (other.closed or finish(other)):
        return False
    case.split(case.normal(polynomial), signs, other)
    case.note(polynomial, signs)
    return case.closed or finish(case)


def open_atom(case: Derivation, name: str) -> None:
    args = case.branch.translation.atoms[name].args
    facts = case.branch.translation.facts(name, case.branch.signs(args[0]) if args else ANY)
    case.do("open", name)
    for fact, signs in facts:
        case.note(fact, signs, name)


def refute(case: Derivation, target: Polynomial) -> bool:
    """Close a case in which the checker knows that `target < 0`."""
    target = reduced(case, target)
    if case.closed or len(target) > MAX_TERMS:
        return case.closed
    if positivity.by_expansion(case, target):
        return True
    problem = case.problem(target)
    key = "failed", case.effort.level, case.unsplit, case.factored, problem.key
    if key in case.effort.memory:
        return False
    found = probe(problem, case.effort)
    if found.is_empty and case.tried(is_empty):
        return True
    # Most tactics are for targets that look true. The others bring in what the probe lacks.
    for tactic in case.tactics.where_false if found.violation else case.tactics.where_true:
        if case.tried(tactic, target):
            return True
    case.effort.memory[key] = True
    return False


def refute_zero_too(case: Derivation, target: Polynomial) -> bool:
    """Close a case in which the checker knows only that `target <= 0`."""
    target = reduced(case, target)
    if case.closed or case.tried(positivity.by_expansion, target):
        return True
    problem = case.problem(target)
    if probe(problem, case.effort).violation:
        return case.tried(case.tactics.factorise, target, refute_zero_too)
    if case.tried(by_factors, target, True):
        return True
    strict = [problem.inequalities[place] for place in sorted(problem.strict, reverse=True)]
    least = probe(problem, case.effort).least
    margin = fmpq(2) ** math.floor(math.log2(min(least, 1) / 4)) if least > 1e-100 else 0
    floors = [margin + 0 * target] * bool(margin) + [each / 1024 for each in strict[:4]]
    for floor in floors:
        trial = case.fork()
        trial.sum([(1, [target]), (-1, [floor])])
        if refute(trial, target - floor):
            return case.adopt(trial)
    return False


def is_empty(case: Derivation) -> bool:
    """Close a case that no point reaches, by disproving one of its conditions from the others."""
    conditions = [each for each in case.hypotheses if each.kind != "range" and each.atom is None]
    if case.emptying:
        return False
    for each in sorted(conditions[:-7:-1], key=lambda each: not each.strict)[:3]:
        others = case.fork()
        others.hypotheses = tuple(other for other in case.hypotheses if other is not each)
        others.emptying = True
        close = refute if each.strict else refute_zero_too
        sides = (1, -1) if each.kind == "equation" else (-1,)
        with case.effort.limited(150):
            if any(others.tried(close, side * each.polynomial) for side in sides):
                return case.adopt(others)
    return False


def eliminate(case: Derivation) -> None:
    """Solve the equations that are linear in a variable, with a slope that is never zero."""
    for each in case.hypotheses:
        if each.kind != "equation" or case.closed or _root(case, each.atom, each.polynomial):
            continue
        equation = each.polynomial
        names = [each.atom] if each.atom else [n for n in case.branch.ring.places if n[0] != "l"]
        present = variables(equation)
        linear = [name for name in names if name in present and degree(equation, name) == 1]
        for name in sorted(linear, key=lambda name: equation.derivative(name).total_degree())[:2]:
            hypotheses = case.hypotheses
            case.hypotheses = tuple(other for other in hypotheses if other is not each)
            side = sign(case, equation.derivative(name), strict=True)
            case.hypotheses = hypotheses
            if side:
                case.solve(name, side * equation)
                return eliminate(case)


def _root(case: Derivation, name: str | None, equation: Polynomial) -> Definition | None:
    """Read the equation of an atom that is a root."""
    atom = case.branch.translation.atoms.get(name or "")
    if name is None or atom is None or atom.kind != "root":
        return None
    return definition(equation, case.branch.ring.places[name])


def root_equations(case: Derivation, target: Polynomial) -> list[tuple[str, Definition]]:
    """List the roots in the target, outermost first."""
    present = variables(target)
    found = [
        (each.atom, solved)
        for each in case.hypotheses
        if each.kind == "equation" and each.atom and each.atom in present
        if (solved := _root(case, each.atom, each.polynomial))
    ]
    return sorted(found, key=lambda pair: pair[1].place)


def reduced(case: Derivation, target: Polynomial) -> Polynomial:
    """Lower the powers of roots. The checker learns that the result has the target's signs."""
    target = case.normal(target)
    case.effort.spend(0.5 + len(target) / 50)
    for name, (_, order, scale, value) in root_equations(case, target):
        if (times := degree(target, name) // order) > 0:
            side = sign(case, scale, strict=True)
            if not side:
                continue
            ring, scale, value = case.branch.ring, side * scale, side * value
            v = ring.variable(name)
            rest = added(
                ring.product(
                    part, v ** (k % order), value ** (k // order), scale ** (times - k // order)
                )
                for k, part in enumerate(ring.coefficients(target, name))
            )
            equation = scale * v**order - value
            quotient = (rest - target * scale**times) / equation
            case.sum([(1, [target, *[scale] * times]), (1, [quotient, equation])])
            return reduced(case, rest)
    return target


def by_factors(case: Derivation, target: Polynomial, strict: bool = False) -> bool:
    """Settle the factors that keep one sign, and then the product of the others."""
    case.effort.spend(0.5 + len(target) / 20)
    constant, factors = target.factor()
    if sum(power for _, power in factors) < 2:
        return False
    settled: list[Polynomial] = []
    rest, odd = 0 * target + constant, [f for f, power in factors if power % 2]
    for factor, power in sorted(factors, key=lambda pair: len(pair[0])):
        is_last = factor is max(odd, key=len, default=None) and not strict
        side = sign(case, factor, strict) if strict or (power % 2 and not is_last) else 0
        if strict and not side:
            return False
        settled += [factor] * (power - power % 2) + [side * factor] * (power % 2) * abs(side)
        rest *= (side or factor) ** (power % 2)
    if not settled or not show(case, rest, POSITIVE if strict else NONNEGATIVE):
        return False
    case.sum([(1, [rest, *settled])])
    return case.closed
