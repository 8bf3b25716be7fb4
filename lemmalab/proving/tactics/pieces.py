"""Tactics for absolute values, and so for minima and maxima."""

from lemmalab.kernel.atoms import NONNEGATIVE, ZERO
from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving import positivity
from lemmalab.proving.derivation import Derivation
from lemmalab.proving.probing import probe
from lemmalab.proving.problems import added, variables
from lemmalab.proving.tactics.core import (
    eliminate,
    in_cases,
    open_atom,
    plain_sign,
    refute,
    root_equations,
)
from lemmalab.proving.tactics.roots import by_raising


def by_pieces(case: Derivation, target: Polynomial) -> bool:
    """Remove an absolute value, by the sign of its argument or by both cases.

    One that raises the target seldom needs cases, since `|a| >= a` and `|a| >= -a` say enough.
    """
    atoms, present = case.branch.translation.atoms, variables(target)
    used = {each.atom for each in case.relevant(target)} - case.unsplit
    pending = [name for name, atom in atoms.items() if atom.kind == "abs" and name in used]
    if not pending:
        return False
    lowering = [n for n in pending if n in present and min(target.derivative(n).coeffs()) < 0]
    if len(pending) > 2 and not case.splitting:
        roots = root_equations(case, target)
        if roots and case.tried(by_raising, target, *roots[0]):
            return True
        if not roots and case.tried(_unsplit, target, pending, bool(lowering)):
            return True
        case.splitting = bool(roots) or not lowering
    name = lowering[-1] if lowering and len(pending) > 2 and not case.splitting else pending[0]

    def finish(piece: Derivation) -> bool:
        open_atom(piece, name)
        eliminate(piece)
        return refute(piece, target)

    side = plain_sign(case, atoms[name].args[0])
    return finish(case) if side else in_cases(case, atoms[name].args[0], NONNEGATIVE, finish)


def _unsplit(case: Derivation, target: Polynomial, pending: list[str], lowering: bool) -> bool:
    """Treat absolute values as variables, since the cases double with each."""
    ring, before = case.branch.ring, target
    for name in pending:
        argument = case.normal(case.branch.translation.atoms[name].args[0])
        equation = argument**2 - ring.variable(name) ** 2
        if str(argument) in ring.places and case.knows(equation, ZERO):
            parts = ring.coefficients(target, str(argument))
            if len(parts) > 1 and all(part.is_zero() for part in parts[1::2]):
                even = added(part * ring.variable(name) ** k for k, part in enumerate(parts))
                case.sum([(1, [target]), (1, [(even - target) / equation, equation])])
                target = even
    if lowering and target == before and target.total_degree() == 1:
        return False
    case.unsplit |= set(pending)
    case.forget(lambda each: each.atom in pending and each.kind == "equation")
    if probe(case.problem(target), case.effort).violation:
        return False
    with case.effort.limited(case.effort.left / 3):
        return case.tried(refute, target) or (
            len(pending) > 4 and not lowering and positivity.by_squares(case, target, 1)
        )
    return False
