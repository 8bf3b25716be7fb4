"""Tactics for whole variables and floors. A whole polynomial is at most 0 or at least 1."""

import itertools
import math
from collections.abc import Callable, Iterator

from flint import fmpq

from lemmalab.kernel.atoms import NEGATIVE, NONNEGATIVE, NONPOSITIVE, ZERO
from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving.derivation import Derivation
from lemmalab.proving.probing import probe
from lemmalab.proving.problems import Term, added, relations, variables
from lemmalab.proving.tactics.core import refute, refute_zero_too

MAX_VALUES = 8


def _cut(case: Derivation, whole: Polynomial, below: Callable[[Derivation], object]) -> bool:
    """Finish the case in which a whole polynomial is at most 0, and go on with the other."""
    case.effort.spend(5)
    other = case.fork(whole, NONPOSITIVE)
    other.note(whole, NONPOSITIVE)
    if not (other.closed or below(other) or other.closed):
        return False
    case.steps.append(["integer", str(whole), other.steps])
    case.branch.learn(whole - 1, NONNEGATIVE)
    case.note(whole - 1, NONNEGATIVE)
    return True


def by_whole_numbers(case: Derivation, target: Polynomial) -> bool:
    """Cut out a violation at which a whole variable or a floor has a fraction."""
    point = probe(case.problem(target), case.effort).violation or {}
    for name in sorted(case.branch.wholes, key=lambda name: (name not in _floors(case), name)):
        value = point.get(name, 0.0)
        if abs(value - round(value)) > 1e-9:
            case.effort.spend(15)
            excess = case.branch.ring.variable(name) - math.floor(value)
            return _cut(case, excess, lambda below: refute(below, target)) and refute(case, target)
    return False


def _floors(case: Derivation) -> dict[str, Polynomial]:
    atoms = case.branch.translation.atoms.items()
    return {
        n: atom.args[0] for n, atom in atoms if atom.kind == "floor" and n in case.branch.wholes
    }


def _rounded(case: Derivation, polynomial: Polynomial, strict: bool) -> Polynomial | None:
    """From a polynomial that is >= 0, or > 0, learn a new whole one that is >= 1, and return it."""
    constant = polynomial[(0,) * polynomial.context().nvars()]
    if polynomial.is_constant() or not variables(polynomial) <= case.branch.wholes:
        return None
    values = (polynomial - constant).coeffs()
    scale = fmpq(math.lcm(*(int(c.q) for c in values)), math.gcd(*(int(c.p) for c in values)))
    whole = (polynomial - constant) * scale + (constant * scale).ceil()
    if case.knows(whole - 1, NONNEGATIVE) or not (strict or (constant * scale).q > 1):
        return None
    is_cut = _cut(case, whole, lambda below: below.sum([(scale, [polynomial]), (-1, [whole])]))
    return whole if is_cut else None


def _round_hypotheses(case: Derivation) -> bool:
    own = [each for each in case.hypotheses if each.kind == "relation"]
    return sum(_rounded(case, each.polynomial, each.strict) is not None for each in own) > 0


def _clash(case: Derivation) -> None:
    """Add up any two hypotheses whose sum is a number that is not positive."""
    for a, b in itertools.combinations([each.polynomial for each in case.hypotheses], 2):
        total = a / abs(a.leading_coefficient()) + b / abs(b.leading_coefficient())
        if total.is_constant() and total.leading_coefficient() <= 0:
            case.sum([(1 / abs(each.leading_coefficient()), [each]) for each in (a, b)])


def by_rounding(case: Derivation, target: Polynomial) -> bool:
    """Round each hypothesis about whole numbers, and then the target, to the next whole number."""
    if not case.branch.wholes:
        return False
    if (_round_hypotheses(case) and case.tried(refute, target)) or case.closed:
        return True
    if not case.knows(target, NEGATIVE) or (whole := _rounded(case, -target, True)) is None:
        return False
    case.forget(lambda each: each.polynomial == case.normal(whole - 1))
    return refute_zero_too(case, 1 - whole)


def _bounded(case: Derivation) -> Iterator[tuple[Polynomial, list[list[Term]]]]:
    """Yield whole combinations of floors whose arguments cancel, with sums that bound them."""
    floors, ring = _floors(case), case.branch.ring
    names = sorted(case.branch.wholes, key=lambda name: (name in floors, name))
    values = [floors.get(name, ring.variable(name)) for name in names]
    for _, *row in relations([ring.constant(1), *values]) if floors else ():
        row = [k // math.gcd(*row) for k in row]
        used = [
            (k, ring.variable(n), floors[n])
            for k, n in zip(row, names, strict=True)
            if k and n in floors
        ]
        sums: list[list[Term]] = [
            [(abs(k), [a - v if k * side < 0 else v + 1 - a]) for k, v, a in used]
            for side in (1, -1)
        ]
        yield added(k * ring.variable(name) for k, name in zip(row, names, strict=True)), sums


def by_remainders(case: Derivation, target: Polynomial) -> bool:
    """Take each value of a combination of floors, such as floor(2x) - 2 floor(x)."""
    for whole, sums in _bounded(case):
        above, below = (added(k * part for k, [part] in terms) for terms in sums)
        low, high = (each.leading_coefficient() for each in (whole - above, whole + below))
        if str(whole) not in case.unsplit and high - low <= MAX_VALUES:
            break
    else:
        return False
    case.unsplit |= {str(whole)}
    for terms in sums:
        case.sum(terms)

    def at_most(piece: Derivation, value: int) -> bool:
        if value < low:
            piece.sum([(1, [above]), (-1, [whole - value])])
        equation = piece.normal(whole - value)
        piece.note(equation, ZERO)
        slopes = {name: equation.derivative(name) for name in sorted(variables(equation))}
        if slopes and not piece.closed and all(each.is_constant() for each in slopes.values()):
            # Solving for the least coefficient leaves the others whole.
            name = min(slopes, key=lambda name: abs(slopes[name].leading_coefficient()))
            piece.solve(name, equation / slopes[name])
        _round_hypotheses(piece)
        _clash(piece)
        return piece.closed or refute(piece, target)

    for value in range(int(low.ceil()) - 1, int(high.floor()) + 1):
        if not case.closed and not _cut(case, whole - value, lambda p, v=value: at_most(p, v)):  # type: ignore[misc]
            return False
    case.sum([(1, [below]), (1, [whole - high.floor() - 1])])
    return case.closed


def by_floors(case: Derivation, target: Polynomial) -> bool:
    """A floor lies in a thin strip, where a search in floats may well miss a violation."""
    tactics = (by_remainders, by_rounding) if _floors(case) else ()
    return any(case.tried(tactic, target) for tactic in tactics)
