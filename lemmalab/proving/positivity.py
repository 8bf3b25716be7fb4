"""Writes a polynomial as a sum of squares times hypotheses, trying the cheapest forms first."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving import expansions, programs
from lemmalab.proving.cones import blocks
from lemmalab.proving.derivation import Derivation, Kind
from lemmalab.proving.effort import Effort
from lemmalab.proving.probing import probe
from lemmalab.proving.problems import Problem, Term, added, bound

# Ranges are the author's choice of where to search, and a proof without them is usually simpler.
RELAXATIONS: Sequence[Sequence[Kind] | None] = (
    ("equation",),
    ("equation", "sign"),
    ("sign", "relation"),
    ("equation", "sign", "relation"),
    None,
)
# For each level: a program, the most factors in a product, the most products, and the slack.
PLANS: Sequence[Sequence[tuple[Any, int, int, int | None]]] = (
    [(programs.determined, 0, 1, None), (programs.linear, 6, 1200, None)],
    [(programs.semidefinite, 1, 60, None), (programs.semidefinite, 4, 130, None)],
    [
        (programs.semidefinite, 3, 100, 0),
        (programs.semidefinite, 2, 60, 1),
        (programs.linear, 6, 1500, 1),
        (programs.semidefinite, 2, 60, 2),
    ],
)
SHORT = 24
"""The digits up to which a square's coefficients are written out, instead of its Gram matrix."""


class Frame(NamedTuple):
    """A problem in convenient variables, and the way back to those of the derivation."""

    problem: Problem
    back: Any
    is_moved: bool = False


def relaxations(case: Derivation, target: Polynomial) -> Iterator[Problem]:
    """Yield the problem with ever more of the hypotheses, once they are enough to make it true."""
    problems = {each.key: each for each in (case.problem(target, kinds) for kinds in RELAXATIONS)}
    return (each for each in problems.values() if not probe(each, case.effort).violation)


def conclude(case: Derivation, terms: Sequence[Term]) -> bool:
    """Add up terms that were found in a narrower ring."""
    context = case.branch.ring.context
    case.sum((value, [f.project_to_context(context) for f in factors]) for value, factors in terms)
    return case.closed


def by_expansion(case: Derivation, target: Polynomial) -> bool:
    problem = case.problem(target).narrowed()
    for expand in (expansions.from_corners, expansions.bernstein):
        if terms := next(expand(problem, case.effort), None):
            return conclude(case, terms)
    return False


def by_squares(case: Derivation, target: Polynomial, level: int) -> bool:
    """Use no more than the programs of `level`, as `Effort` counts them."""
    for problem in relaxations(case, target):
        for stage in range(level + 1):
            key = "squares", stage, problem.key
            if key not in case.effort.memory:
                case.effort.memory[key] = next(_solutions(problem, stage, case.effort), None)
            if found := case.effort.memory[key]:
                return write(case, *found)
    return False


def by_pairs(case: Derivation, target: Polynomial) -> bool:
    """Add up hypotheses and products of two, as a short argument by hand does."""
    found = products(case.problem(target, ("sign", "relation")), 2, case.effort)
    return found is not None and write(case, *found)


def products(
    problem: Problem, most_factors: int, effort: Effort
) -> tuple[Frame, programs.Solution] | None:
    """Look for the target among the sums of products of hypotheses, with no squares."""
    frame = _frames(problem, effort, moving=False)[0]
    offered = blocks(frame.problem, most_factors, 250 * most_factors, None, effort, squares=False)
    solution = programs.linear(frame.problem, offered, effort)
    return None if solution is None else (frame, solution)


def _solutions(problem: Problem, level: int, effort: Effort) -> Iterator[Any]:
    frames = _frames(problem, effort)
    seen = set()
    for program, most_factors, most_products, slack in PLANS[level]:
        for number, frame in enumerate(frames):
            if program is programs.linear and frame.is_moved and number:
                continue
            effort.spend(1 + len(frame.problem.inequalities) * most_factors / 10)
            offered = blocks(frame.problem, most_factors, most_products, slack, effort)
            shape = program, number, tuple((each.factors, len(each.basis)) for each in offered)
            if shape not in seen and (solution := program(frame.problem, offered, effort)):
                yield frame, solution
            seen.add(shape)


def _frames(problem: Problem, effort: Effort, moving: bool = True) -> list[Frame]:
    """Drop the bounds that others imply. Offer also the linear hypotheses as the variables."""
    context, problem = problem.target.context(), problem.narrowed()
    ends = {(*key, value) for key, value in expansions.tightest(problem).items()}
    needed = [each for each in problem.inequalities if bound(each) in (None, *ends)]
    signs = [each for each in problem.inequalities if len(each) == 1 and each not in needed]
    problem = Problem(problem.target, (*needed,), problem.equations)
    frames = [Frame(problem, lambda each: each.project_to_context(context))]
    forms = _natural_forms(problem) if moving else []
    if any(len(f) > 1 for f in forms) and expansions.expanded_size(problem.target) < 5000:
        effort.spend(1)
        change = expansions.Coordinates(forms + signs, problem.target)
        moved = problem.mapped(change.into)
        gens = problem.target.context().gens()
        nonnegative = [
            v for v in gens if any(bound(g) == (str(v), 1, 0) for g in moved.inequalities)
        ]
        kept = [
            each / abs(each.leading_coefficient())
            for each in moved.inequalities
            if len(each) == 1 or not expansions.termwise(each, gens, nonnegative)
        ]
        moved = Problem(moved.target, (*kept,), moved.equations)
        frame = Frame(moved, lambda each: change.back(each).project_to_context(context), True)
        is_simpler = len(kept) < len(needed) and not problem.equations
        frames.insert(0 if is_simpler else 1, frame)
    return frames


def _natural_forms(problem: Problem) -> list[Polynomial]:
    """The linear relations, newest first, and each range as one that runs from 0 to 1."""
    forms = [g for g in reversed(problem.inequalities) if g.total_degree() == 1 and not bound(g)]
    ends = expansions.tightest(problem)
    for v in problem.target.context().gens():
        low, high = ends.get((str(v), 1)), ends.get((str(v), -1))
        if low is not None:
            forms.append((v - low) / ((high - low or 1) if high is not None else 1))
        elif high is not None:
            forms.append(high - v)
    return forms


def write(case: Derivation, frame: Frame, solution: programs.Solution) -> bool:
    terms: list[Term] = []
    rest = frame.problem.target
    for block, gram in solution:
        factors = [frame.back(frame.problem.inequalities[place]) for place in block.factors]
        squares = [
            (weight, added(a * b for a, b in zip(vector, block.basis, strict=True)))
            for weight, vector in programs.squares(gram) or ()
        ]
        total = added(weight * root * root for weight, root in squares)
        rest = rest - block.weight * total
        if len(gram) < 3 or all(len(str(weight)) <= SHORT for weight, _ in squares):
            terms += [(weight, [*factors, *[frame.back(root)] * 2]) for weight, root in squares]
            continue
        if len(squares) < len(gram):
            basis = [root for _, root in squares]
            rows = [" ".join(["0"] * k + [str(weight)]) for k, (weight, _) in enumerate(squares)]
        else:
            basis, rows = block.basis, [" ".join(map(str, r[: k + 1])) for k, r in enumerate(gram)]
        case.do("squares", [str(frame.back(each)) for each in basis], rows)
        terms.append((1, [*factors, frame.back(total)]))
    terms += [(1, [*map(frame.back, factors)]) for _, factors in frame.problem.divided(rest)[1]]
    case.sum(terms)
    return case.closed
