"""Tactics for semidefinite matrices, such as the Gram matrix of some vectors."""

import itertools
import math
from collections.abc import Callable, Sequence

from flint import fmpq

from lemmalab.kernel.atoms import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
)
from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving import positivity
from lemmalab.proving.derivation import Derivation
from lemmalab.proving.probing import probe
from lemmalab.proving.problems import added, variables
from lemmalab.proving.tactics.core import (
    eliminate,
    refute,
    root_equations,
    show,
    sign,
)
from lemmalab.proving.tactics.roots import by_raising


def by_cholesky_alone(case: Derivation, target: Polynomial) -> bool:
    """Try first without the other hypotheses, which would bring in more of the vectors."""
    relations = [each for each in case.relevant(target, ("relation", "equation")) if not each.atom]
    if case.factored or not relations or not case.branch.statement.semidefinite:
        return False
    case.forget(lambda each: each.kind == "relation" and each in relations and not each.strict)
    with case.effort.limited(150):
        return by_cholesky(case, target)
    return False


def by_cholesky(case: Derivation, target: Polynomial, then: Callable[..., bool] = refute) -> bool:
    """Write the part of each matrix that matters as a triangular factor times its transpose."""
    before = case.factored
    for place, rows in enumerate(case.branch.statement.semidefinite):
        if place in case.factored or any(
            map(case.branch.translation.atoms.get, _names(case, rows))
        ):
            continue
        if not (indices := _used(case, target, rows)):
            continue
        case.factored |= {place}
        known = len(case.branch.facts)
        case.do("cholesky", place, indices)
        for fact in case.branch.facts[known:]:
            case.note(*fact)
        eliminate(case)
        if not probe(case.problem(case.normal(target)), case.effort).violation:
            break
    if case.factored == before:
        return False
    for each in case.hypotheses:
        if each.kind == "equation" and each.atom:
            take_root(case, each.atom)
    return then(case, target)


def by_forms(case: Derivation, target: Polynomial) -> bool:
    """Combine quadratic forms of a matrix's distances to both ends of its spectrum."""
    matrices, ring = case.branch.statement.semidefinite, case.branch.ring
    pairs = [
        (a, b)
        for a, b in itertools.combinations(range(len(matrices)), 2)
        if variables(target) & _names(case, matrices[a]) & _names(case, matrices[b])
    ]
    if case.factored or not pairs or target.total_degree() > 8:
        return False
    arrays: dict[str, list[Polynomial]] = {}
    for value, variable in zip(case.branch.values, case.branch.statement.variables, strict=False):
        if "[" in variable.name and "," not in variable.name:
            arrays.setdefault(variable.name.partition("[")[0], []).append(value)
    forms, inside = [], set[str]()
    for a, b in pairs:
        size = len(matrices[a])
        own = [
            v for v in arrays.values() if len(v) == size and variables(added(v)) & variables(target)
        ]
        inside |= _names(case, matrices[a]).union(*(variables(added(v)) for v in own))
        mixed = [
            [x + side * y for x, y in zip(*pair, strict=True)]
            for pair in itertools.combinations(own, 2)
            for side in (1, -1)
        ]
        units = [[ring.constant(int(i == j)) for j in range(size)] for i in range(size)]
        for vector in own + mixed or units:
            for places in ([], [a], [b], [a, a], [a, b], [b, b]):
                image = vector
                for place in places:
                    image = [ring.dot(row, image) for row in case.branch.matrix(place)]
                forms.append((ring.dot(vector, image), places, [*map(str, vector)]))
    case.forget(lambda each: each.kind in ("sign", "range") and each.names & inside)
    for form, _, _ in forms:
        case.note(form, NONNEGATIVE)
    if (found := positivity.products(case.problem(target), 4, case.effort)) is None:
        return False
    frame, solution = found
    used = [
        frame.back(frame.problem.inequalities[k]) for block, _ in solution for k in block.factors
    ]
    for form, places, texts in forms:
        if case.normal(form) in used:
            case.do("form", places, texts)
    return positivity.write(case, frame, solution)


def by_lengths_first(case: Derivation, target: Polynomial) -> bool:
    """Square away a length such as |Ax|, so that `by_forms` sees a polynomial."""
    if case.factored or len(case.branch.statement.semidefinite) < 2:
        return False
    roots = root_equations(case, target)
    return bool(roots) and by_raising(case, target, *roots[0])


def _names(case: Derivation, rows: Sequence[Sequence[int]]) -> set[str]:
    return set().union(*(variables(case.branch.values[entry]) for row in rows for entry in row))


def _used(case: Derivation, target: Polynomial, rows: Sequence[Sequence[int]]) -> list[int]:
    """List the rows with an entry in the target or in a hypothesis that bears on it."""
    target = case.normal(target)
    hypotheses = case.relevant(target)
    used = variables(target).union(*(each.names for each in hypotheses))
    return [
        i
        for i, row in enumerate(rows)
        if any(
            variables(value := case.branch.values[entry]) & used
            or (not value.is_constant() and case.normal(value).is_constant())
            for entry in row
        )
    ]


def take_root(case: Derivation, name: str) -> None:
    """Solve for the square root of a square, such as the length of the first vector."""
    kind, args, order = case.branch.translation.atoms[name]
    if (kind, order) != ("root", 2):
        return
    v = case.branch.ring.variable(name)
    factors = [factor for factor, _ in case.normal(v * v - args[0]).factor()[1]]
    if [factor.derivative(name).total_degree() for factor in factors] != [0, 0]:
        return
    low, high = (factor / factor.derivative(name) for factor in factors)
    if low + high == 2 * v and (side := sign(case, high - v)):
        low, high = (low, high)[::side]
        for signs, terms in (
            (NONNEGATIVE, [(-1, [low]), (2, [v])]),
            (NONPOSITIVE, [(1, [low]), (2, [high - v])]),
        ):
            other = case.fork(low, ANY - signs)
            other.sum(terms)
            other.sum([(1, [low, high])])
            case.split(low, signs, other)
        case.solve(name, low)


def by_cauchy_schwarz(case: Derivation, target: Polynomial) -> bool:
    """Where products of lengths occur, keep of the lengths only that they bound inner products."""
    matrices = case.branch.statement.semidefinite
    if len(matrices) != 1 or case.factored:
        return False
    gram = [[case.normal(case.branch.values[entry]) for entry in row] for row in matrices[0]]
    vectors = {
        name: vector
        for name, root in root_equations(case, target)
        if root.order == 2 and root.scale.is_constant()
        if (vector := _vector(root.value / root.scale, gram))
    }
    roots = [root for root in root_equations(case, target) if root[0] in vectors]
    if len(roots) > 3 and all(
        len(variables(target.derivative(n)) & {*vectors}) == 0 for n in vectors
    ):
        lone = [root for root in roots if target.derivative(root[0]).leading_coefficient() < 0]
        return len(lone) == 1 and by_raising(case, target, *lone[0])
    pairs = [
        (a, b) for a, b in itertools.combinations(vectors, 2) if target.derivative(a).derivative(b)
    ]
    if len(pairs) < 2:
        return False
    for a, b in pairs:
        lengths = case.branch.ring.variable(a) * case.branch.ring.variable(b)
        inner = sum(
            x * entry * y
            for x, row in zip(vectors[a], gram, strict=True)
            for entry, y in zip(row, vectors[b], strict=True)
        )
        for gap in (lengths - inner, lengths + inner):
            if show(case, gap):
                case.note(gap, NONNEGATIVE)
    case.factored |= {0}
    case.forget(lambda each: each.atom in vectors and each.kind == "equation")
    return refute(case, target)


def by_polar_form(case: Derivation, target: Polynomial) -> bool:
    """Two vectors are their lengths r and s, and an inner product between -r s and r s."""
    matrices, branch = case.branch.statement.semidefinite, case.branch
    if len(matrices) != 1 or case.factored or len(used := _used(case, target, matrices[0])) != 2:
        return False
    (first, inner), (_, second) = ([branch.values[matrices[0][i][j]] for j in used] for i in used)
    names = [
        name
        for square in (first, second)
        for name, atom in branch.translation.atoms.items()
        if atom == ("root", (square,), 2) and name in branch.opened
    ]
    if len(names) != 2 or any(case.normal(square) != square for square in (first, second)):
        return False
    r, s = map(branch.ring.variable, names)
    for gap in (r * s - inner, r * s + inner):
        other = case.fork(gap, NEGATIVE)
        other.forget(lambda each: each.kind != "sign" and each.atom not in names)
        if not (other.closed or by_cholesky(other, gap)):
            return False
        case.split(gap, NONNEGATIVE, other)
        case.note(gap, NONNEGATIVE)
    case.factored |= {0}
    for square, length in ((first, r), (second, s)):
        case.solve(str(square), square - length**2)
    return refute(case, target)


def _vector(square: Polynomial, gram: list[list[Polynomial]]) -> list[Polynomial] | None:
    """Guess the combination of the vectors whose squared length this is."""
    names = square.context().names()
    for i, row in enumerate(gram):
        if all(str(entry) in names for entry in row) and (part := square.derivative(str(row[i]))):
            constant, factors = part.factor_squarefree()
            lead = math.prod((factor ** (power // 2) for factor, power in factors), start=part**0)
            lead *= fmpq(math.isqrt(abs(constant.p)) or 1, math.isqrt(constant.q))
            return [
                lead if j == i else square.derivative(str(entry)) // (2 * lead)
                for j, entry in enumerate(row)
            ]
    return None
