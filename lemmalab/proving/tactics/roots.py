"""Tactics that remove roots."""

from lemmalab.kernel.atoms import NONNEGATIVE, NONPOSITIVE, POSITIVE
from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving.derivation import Derivation
from lemmalab.proving.problems import Definition, degree, variables
from lemmalab.proving.tactics.core import MAX_TERMS, in_cases, refute, root_equations, show, sign


def note_positive(case: Derivation, name: str) -> None:
    """The root of a positive number is positive."""
    kind, args, order = case.branch.translation.atoms[name]
    if kind == "root" and case.knows(args[0], POSITIVE):
        v = case.branch.ring.variable(name)
        zero = case.fork(v, NONPOSITIVE)
        zero.sum([(1, [v] * order), (-1, [v**order - args[0]])])
        case.split(v, POSITIVE, zero)
        case.note(v, POSITIVE, name)


def by_roots(case: Derivation, target: Polynomial) -> bool:
    roots = root_equations(case, target)
    if len(roots) == len(target) == 2 and case.tried(by_raising, target, *roots[0]):
        return True  # one length against another
    return case.tried(_substitute, target) or any(
        case.tried(by_raising, target, *root) for root in roots[:2]
    )


def _substitute(case: Derivation, target: Polynomial) -> bool:
    """Where a root's argument is linear in a variable, make the root the variable instead."""
    for name, (_, order, scale, value) in sorted(
        root_equations(case, target), key=lambda root: len(root[1].value)
    ):
        equation = value - scale * case.branch.ring.variable(name) ** order
        plain = variables(value) - set(case.branch.translation.atoms)
        for other in sorted(plain, key=lambda other: (degree(target, other), other)):
            if degree(equation, other) == 1 and equation.derivative(other).is_constant():
                case.solve(other, equation / equation.derivative(other))
                return refute(case, target)
    return False


def by_raising(case: Derivation, target: Polynomial, name: str, root: Definition) -> bool:
    """Put a root alone on one side, and raise both sides to the power that removes it."""
    ring = case.branch.ring
    plain, *parts = ring.coefficients(target, name)
    if sum(not part.is_zero() for part in parts) != 1 or len(target) ** root.order > 40 * MAX_TERMS:
        return False
    radical, order = [parts[-1], *[ring.variable(name)] * len(parts)], root.order

    def finish(piece: Derivation) -> bool:
        is_added = piece.knows(parts[-1], NONNEGATIVE)
        piece.sum([(1, radical)])
        low, high = (target - plain, -plain) if is_added else (plain, plain - target)
        if not show(piece, low):
            return False
        piece.sum([(-1, [target]), (1, [low])])
        if is_added:
            piece.note(high, POSITIVE)
        piece.sum((1, [target, *[low] * k, *[high] * (order - 1 - k)]) for k in range(order))
        return refute(piece, ring.product(*[low] * order) - ring.product(*[high] * order))

    return finish(case) if sign(case, parts[-1]) else in_cases(case, parts[-1], NONNEGATIVE, finish)


def by_means(case: Derivation, target: Polynomial) -> bool:
    """Bound each of several square roots of products by the mean of its two factors."""
    roots, bounded = root_equations(case, target), []
    for name, (_, order, scale, value) in roots if len(roots) > 2 else ():
        constant, factors = value.factor()
        if order == 2 and scale.is_constant() and [power for _, power in factors] == [1, 1]:
            first, second = (sign(case, factor) * factor for factor, _ in factors)
            gap = first * abs(constant / scale.leading_coefficient()) + second
            gap -= 2 * case.branch.ring.variable(name)
            if show(case, gap):
                case.note(gap, NONNEGATIVE, name)
                bounded.append(name)
    case.forget(lambda each: each.atom in bounded and each.kind == "equation")
    return bool(bounded) and refute(case, target)
