"""Tactics that use how exponentials and logarithms turn sums into products."""

from lemmalab.kernel.atoms import ZERO
from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving.derivation import Derivation
from lemmalab.proving.problems import added, degree, relations
from lemmalab.proving.tactics.core import eliminate, refute
from lemmalab.proving.tactics.pieces import by_pieces

MAX_PAIRS = 20


def _pairs(case: Derivation) -> dict[str, tuple[Polynomial, Polynomial]]:
    translation = case.branch.translation
    return {
        name: translation.with_logarithm(name)
        for name, atom in translation.atoms.items()
        if atom.kind in ("exp", "log") and name in case.branch.opened
    }


def _excess(case: Derivation, powers: dict[str, int]) -> Polynomial:
    pairs, product = _pairs(case), case.branch.ring.product
    above, below = (
        product(*(pairs[name][0] for name, power in powers.items() for _ in range(side * power)))
        for side in (1, -1)
    )
    return above - below


def relate(case: Derivation) -> None:
    """Learn the equations between exponentials, and those between logarithms."""
    pairs, ring = _pairs(case), case.branch.ring
    if not 1 < len(pairs) < MAX_PAIRS:
        return
    # A product is 1 if the powers of its irreducible factors cancel. Tags stand for those factors.
    tags: dict[str, Polynomial] = {}

    def factorised(value: Polynomial) -> Polynomial:
        total = 0 * value
        for side, part in zip((1, -1), _fraction(case, value), strict=True):
            constant, factors = part.factor()
            primes = [
                *constant.p.factor_smooth(),
                *((p, -k) for p, k in constant.q.factor_smooth()),
            ]
            for factor, power in [*factors, *primes]:
                tag = tags.setdefault(str(factor), ring.variable("unused") ** len(tags))
                total += side * int(power) * tag
        return total

    for kind in (0, 1):
        sides = [pair[1] if kind else factorised(pair[0]) for pair in pairs.values()]
        for row in relations(sides):
            powers = {name: power for name, power in zip(pairs, row, strict=True) if power}
            total = added(power * pairs[name][1] for name, power in powers.items())
            new = _excess(case, powers) if kind else total
            if not case.knows(new, ZERO):
                case.do("logs", powers)
                if case.knows(new, ZERO):
                    case.note(new, ZERO)
    eliminate(case)


def _fraction(case: Derivation, value: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Return a numerator and a denominator without the variables that are solved for."""
    ring, below = case.branch.ring, value**0
    for name, numerator, denominator in case.branch.solved:
        if order := max(degree(value, name), degree(below, name)):
            value, below = (
                added(
                    ring.product(part, numerator**k, denominator ** (order - k))
                    for k, part in enumerate(ring.coefficients(each, name))
                )
                for each in (value, below)
            )
    return value, below


def by_exponentiating(case: Derivation, target: Polynomial) -> bool:
    """A target that is a combination of logarithms has the sign of a product minus 1."""
    if not 0 < len(pairs := _pairs(case)) < MAX_PAIRS:
        return False
    logarithms = [_fraction(case, logarithm) for _, logarithm in pairs.values()]
    if any(not below.is_constant() for _, below in logarithms):
        return False
    for *row, last in relations([*(above / below for above, below in logarithms), target]):
        if last:
            side = -1 if last > 0 else 1
            powers = {name: side * power for name, power in zip(pairs, row, strict=True) if power}
            case.do("logs", powers)
            excess = _excess(case, powers)
            return case.normal(excess) != target and refute(case, excess)
    return False


def by_pieces_first(case: Derivation, target: Polynomial) -> bool:
    """A linear target may be a combination of logarithms in each case of a maximum."""
    return target.total_degree() == 1 and len(_pairs(case)) > 1 and by_pieces(case, target)
