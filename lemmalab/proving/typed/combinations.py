"""Proves a scalar goal as a combination of its assumptions and of quadratic forms.

This is the dual of a performance estimation problem, found by a linear or a semidefinite program
and made exact. It takes statements with far more variables than the general prover can, as long
as only a few of them multiply the others.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from flint import fmpq_mpoly_ctx

from lemmalab.kernel.algebra import SIGNS, Branch
from lemmalab.kernel.atoms import ANY, DEFINED_FOR, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO
from lemmalab.kernel.polynomials import Meter, Polynomial
from lemmalab.kernel.statement import Statement, reached
from lemmalab.proving import programs
from lemmalab.proving.cones import Block
from lemmalab.proving.derivation import Derivation
from lemmalab.proving.effort import Effort
from lemmalab.proving.problems import Problem, Term, added, variables
from lemmalab.proving.tactics import TACTICS, core, roots
from lemmalab.proving.typed.multipliers import Multipliers

Level = Literal["sum", "products", "squares"]
"""Add up assumptions as they stand; or clear denominators, and multiply them; or add squares."""

FEW_PARAMETERS, MAX_PARAMETERS = 4, 12


class Charged(Meter):
    """Passes the checker's count of its work on to the attempt's."""

    def __init__(self, effort: Effort) -> None:
        self.effort = effort

    def charge(self, work: int) -> None:
        self.effort.spend(work / 40_000)


class Found(NamedTuple):
    """assumptions, matrices: the places of those that the proof seems to need."""

    steps: list[Any]
    assumptions: set[int]
    matrices: set[int]


def prove(statement: Statement, effort: Effort, level: Level) -> Found | None:
    effort.spend(1 + len(statement.nodes) / 100)
    case = Derivation(Branch(statement, Charged(effort)), effort, TACTICS)
    case.note_ranges()
    search, values = _Search(level), case.branch.values
    gaps = [values[right] - values[left] for left, _, right in statement.assumptions]
    entries = {str(values[each]) for rows in statement.semidefinite for row in rows for each in row}
    for place in sorted(range(len(gaps)), key=lambda k: len(gaps[k])):
        left, op, right = statement.assumptions[place]
        if _opened(case, (left, right), level):
            case.do("assume", place)
            search.given[place] = gaps[place]
            if len(gaps[place]) < 4 and op != "==" and not variables(gaps[place]) & entries:
                case.note(gaps[place], SIGNS[op])
                search.used |= {place} if case.branch.translation.atoms else set()
    [(left, op, right)] = statement.goals
    if not _opened(case, (left, right), level, search):
        return None
    if case.closed:
        return Found(case.steps, set(search.given), set())
    gap = values[right] - values[left]
    false = case.fork(gap, ANY - SIGNS[op])

    def refute(side: Derivation) -> bool:
        return search.refute(side, gap if side.knows(gap, NEGATIVE) else -gap)

    if false.closed:
        search.used |= {k for k, each in search.given.items() if _is_multiple(case, each, gap)}
    elif not (refute(false) if op == "<=" else _in_cases(false, gap, NONNEGATIVE, refute, refute)):
        return None
    return Found([*case.steps, ["goal", 0, false.steps]], search.used, search.matrices)


def _is_multiple(case: Derivation, first: Polynomial, second: Polynomial) -> bool:
    return bool(case.branch.normal(first)[0] == case.branch.normal(second)[0])


def _in_cases(
    case: Derivation, polynomial: Polynomial, signs: Any, then: Any, otherwise: Any
) -> bool:
    other = case.fork(polynomial, ANY - signs)
    if not (other.closed or otherwise(other)):
        return False
    case.split(case.normal(polynomial), signs, other)
    return bool(case.closed or then(case))


def _opened(
    case: Derivation, places: Sequence[int], level: Level, search: "_Search | None" = None
) -> bool:
    """Show that the nodes are defined, by the short assumptions or else by a search."""
    branch = case.branch
    for place in reached(branch.statement.nodes, places) if branch.translation.atoms else ():
        for name in branch.translation.needs[place]:
            if name in case.branch.opened or case.closed:
                continue
            kind, args, _ = branch.translation.atoms[name]
            needed, is_defined = DEFINED_FOR.get(kind), False
            if needed is None or kind == "where":
                return False
            with case.effort.limited(25):
                if needed == NONZERO:
                    is_defined = bool(core.sign(case, args[0], strict=True))
                else:
                    if kind == "root" and level == "sum":  # it may be divided by
                        core.show(case, args[0], POSITIVE)
                    is_defined = needed == ANY or core.show(case, args[0], needed)
            sides = (1, -1) if needed == NONZERO else (1,)
            if not (
                is_defined
                or (search and any(search.show(case, s * args[0], 0 in needed) for s in sides))
            ):
                return False
            if search and args:
                search.used |= {
                    k for k, e in search.given.items() if _is_multiple(case, e, args[0])
                }
            core.open_atom(case, name)
            roots.note_positive(case, name)
            if level != "sum":
                core.eliminate(case)
    return True


@dataclass
class _Search:
    """given: each assumption's slack. used, matrices: what the proof has taken so far."""

    level: Level
    given: dict[int, Polynomial] = field(default_factory=dict)
    used: set[int] = field(default_factory=set)
    matrices: set[int] = field(default_factory=set)

    def show(self, case: Derivation, polynomial: Polynomial, may_vanish: bool) -> bool:
        """Prove it positive, or not negative. If it is at most 0, then so is something positive."""
        signs = NONNEGATIVE if may_vanish else POSITIVE
        other = case.fork(polynomial, ANY - signs)
        other.note(polynomial, ANY - signs)
        strict = [each for each in self.given.values() if case.knows(each, POSITIVE)]
        targets = [polynomial] if may_vanish else [-each for each in (polynomial**0, *strict[:2])]
        if not any(other.tried(self.refute, target) for target in targets):
            return False
        case.split(case.normal(polynomial), signs, other)
        case.note(polynomial, signs)
        return True

    def refute(self, case: Derivation, target: Polynomial, depth: int = 0) -> bool:
        """Close a case in which the checker knows that `target < 0`."""
        target = _stripped(case, target)
        known = [(k, _stripped(case, each)) for k, each in self.given.items()]
        known += [(-1, each.polynomial) for each in case.hypotheses if each.kind != "range"]
        ranges = [(-1, each.polynomial) for each in case.hypotheses if each.kind == "range"]
        # Most ranges only say where to search, and spoil the units. One up to 1 or 2 is meant.
        shares = [each for each in ranges if abs(each[1].coeffs()[-1]) in (1, 2)]
        for offered in [known + shares, known + ranges][: 1 + (len(shares) < len(ranges))]:
            if case.closed or self._combine(case, target, offered, depth):
                return True
        return False

    def _combine(
        self,
        case: Derivation,
        target: Polynomial,
        known: Sequence[tuple[int, Polynomial]],
        depth: int,
    ) -> bool:
        known = [(k, each) for k, each in known if not each.is_constant()]
        equations = _echelon(case, [each for _, each in known if case.knows(each, ZERO)])
        plain = Problem(target, (), equations)
        needed = {k for k, each in known if case.knows(each, ZERO)}
        if case.closed or plain.divided(target)[0].is_zero():
            self.used |= needed - {-1}
            case.sum([(-1, [target]), *plain.divided(target)[1]])
            return case.closed
        grams = _grams(case)
        squares = [rows[i][i] for rows in grams.values() for i in range(len(rows))]
        sources = {str(e): (k, e) for k, e in known[::-1] if not case.knows(e, ZERO)}
        facts = [
            e for _, e in sources.values() if e not in squares and not plain.divided(e)[0].is_zero()
        ]
        reduced = [plain.divided(each)[0] for each in (target, *facts, -target)]
        parameters = _parameters(case, reduced, grams)
        parameters = parameters if len(parameters) <= MAX_PARAMETERS and self.level != "sum" else []
        problem, vectors = _lifted(Problem(reduced[0], (*reduced[1:],), equations), grams)
        choices = Multipliers(problem, parameters, [*vectors.values()], case.effort)
        for program, scale, blocks in self._plans(case, choices, facts, depth):
            scaled = math.prod((problem.inequalities[k] for k in scale), start=problem.target)
            solution = program(replace(problem, target=scaled), blocks, case.effort)
            if solution is None:
                continue
            places = {k for block, _ in solution for k in block.factors if k < len(facts)}
            self.used |= (needed | {sources[str(facts[k])][0] for k in {*places, *scale}}) - {-1}
            for k in {k for k in scale if not case.knows(facts[k], POSITIVE)}:
                zero = case.fork(facts[k], ANY - POSITIVE)
                if not (zero.closed or self.refute(zero, target, depth + 1)):
                    return False
                case.split(facts[k], POSITIVE, zero)
            terms = [*self._terms(case, solution, [*facts, -target], vectors)]
            terms.append((1, [-target, *(facts[k] for k in scale)]))
            total = added(weight * math.prod(factors, start=target**0) for weight, factors in terms)
            case.sum([*terms, *((-1, factors) for _, factors in plain.divided(total)[1])])
            return case.closed
        return False

    def _plans(
        self, case: Derivation, choices: Multipliers, facts: Sequence[Polynomial], depth: int
    ) -> Iterator[tuple[Any, tuple[int, ...], list[Block]]]:
        """Yield a program, the conditions that multiply the target, and the terms to add up.

        The last fact is that the target is negative, which lets the program choose a multiplier.
        """

        def plan(program: Any, scale: tuple[int, ...], slack: int, offered: list[int]) -> Any:
            return program, scale, choices.blocks(scale, slack, offered)

        last, given = len(facts), choices.problem.inequalities
        choices.extreme = [k for k in choices.extreme if k != last]
        others = [k for k in choices.facts if k != last]
        places = {str(given[k]): k for k in choices.conditions}
        for k in range(last):
            quotient, rest = divmod(given[k], choices.problem.target)
            if rest.is_zero() and len(quotient) == 1 and variables(quotient) <= places.keys():
                scale = [places[str(v)] for v, power in quotient.factor()[1] for _ in range(power)]
                yield programs.linear, tuple(scale), [Block((k,), given[k], [quotient**0])]
        if self.level == "sum":
            yield plan(programs.linear, (), 0, others)
            return
        is_crowded = not 0 < len(choices.columns) <= FEW_PARAMETERS
        strict = [k for k in choices.conditions if k != last and case.knows(facts[k], POSITIVE)]
        first, *later = choices.scales([] if is_crowded else strict, others)
        yield programs.linear, (), choices.matched(range(last))
        if choices.columns:
            yield plan(programs.linear, first, int(not is_crowded), others)
        if later and not first:
            yield plan(programs.linear, later[0], 1, [*others, last])
        if self.level != "squares":
            return
        yield plan(programs.determined, first, 1, [])
        yield plan(programs.semidefinite, first, int(not is_crowded), others)
        if len(choices.extreme) > 1 and depth < 2 and not is_crowded:
            for scale in choices.scales(choices.extreme, others)[:4]:  # type: ignore[assignment]
                yield plan(programs.semidefinite, tuple(scale), 2, [*others, last])

    def _terms(
        self,
        case: Derivation,
        solution: programs.Solution,
        facts: Sequence[Polynomial],
        vectors: Any,
    ) -> Iterator[Term]:
        """Write each square. One of a combination of vectors is a quadratic form."""
        context = case.branch.ring.context
        for block, gram in solution:
            factors = [facts[k] for k in block.factors]
            for weight, row in programs.squares(gram) or ():
                root = added(a * b for a, b in zip(row, block.basis, strict=True))
                owners = [k for k in vectors if variables(root) & set(map(str, vectors[k]))]
                if not owners:
                    yield weight, [*factors, *[root.project_to_context(context)] * 2]
                    continue
                [place], rows = owners, case.branch.matrix(owners[0])
                names = [f"u{place}_{i}" for i in range(len(rows))]
                v = [root.derivative(name).project_to_context(context) for name in names]
                case.do("form", [place], [*map(str, v)])
                self.matrices.add(place)
                image = [case.branch.ring.dot(line, v) for line in rows]
                yield weight, [*factors, case.branch.ring.dot(v, image)]


def _stripped(case: Derivation, polynomial: Polynomial) -> Polynomial:
    """Clear denominators, but leave no more of them than that takes. The checker follows."""
    whole = rest = case.normal(polynomial)
    removed: list[Any] = []
    for _, _, divisor in case.branch.solved:
        while not (divisor.is_constant() or rest.is_constant()) and (rest % divisor).is_zero():
            rest, removed = rest / divisor, [*removed, divisor]
    signs = case.branch.signs(whole)
    if not removed or signs == ANY or case.closed:
        return whole
    trial = case.fork()
    for sign in sorted(ANY - signs):
        other = trial.fork(rest, frozenset({sign}))
        other.sum([(1, [rest, *removed])])
        if not other.closed:
            return whole
        trial.split(rest, ANY - {sign}, other)
    case.adopt(trial)
    return rest


def _echelon(case: Derivation, equations: Sequence[Polynomial]) -> tuple[Polynomial, ...]:
    """Reduce each equation by those before it, so that no two have one leading term."""
    found: list[Polynomial] = []
    for equation in sorted(equations, key=lambda each: (each.total_degree(), len(each))):
        rest, multiples = Problem(equation, (), tuple(found)).divided(equation)
        if multiples and not rest.is_zero():
            case.sum([(1, [equation]), *((-1, factors) for _, factors in multiples)])
        if not rest.is_constant():
            found = sorted([*found, rest], key=lambda each: each.monomial(0), reverse=True)
    return tuple(found)


def _grams(case: Derivation) -> dict[int, list[list[Polynomial]]]:
    branch, found = case.branch, {}
    for place, rows in enumerate(branch.statement.semidefinite):
        below = reached(branch.statement.nodes, [each for row in rows for each in row])
        if not any(branch.translation.needs[each] for each in below):
            found[place] = branch.matrix(place)
    return found


def _parameters(case: Derivation, polynomials: Sequence[Polynomial], grams: Any) -> list[str]:
    """Choose few variables, such that the polynomials are linear in the others."""
    names = case.branch.ring.context.names()
    atoms = {f"x{k}" for k, v in enumerate(case.branch.statement.variables) if "[" in v.name}
    entries = {str(each) for rows in grams.values() for row in rows for each in row}
    products = {m for each in polynomials for m in each.monoms() if sum(m) > 1}
    chosen = set[str]()
    for monomial in sorted(products):
        factors = [names[k] for k, power in enumerate(monomial) for _ in range(power)]
        chosen |= {name for name in factors if name not in atoms}
        if len(left := [name for name in factors if name not in chosen]) > 1:
            plain = [name for name in left if name not in entries]
            chosen |= set(plain if len(left) - len(plain) < 2 else left)
    return [name for name in names if name in chosen]


def _lifted(problem: Problem, grams: Any) -> tuple[Problem, dict[int, list[Polynomial]]]:
    """Give each vector a variable, with equations that turn their products into inner products."""
    entries = [each for rows in grams.values() for row in rows for each in row]
    used = set().union(*map(variables, (*problem.polynomials, *entries)))
    new = [f"u{place}_{i}" for place, rows in grams.items() for i in range(len(rows))]
    old = [name for name in problem.target.context().names() if name in used]
    context = fmpq_mpoly_ctx.get((*new, *old) or ("x",), "lex")
    moved = problem.mapped(lambda each: each.project_to_context(context))
    vectors, products = {}, []
    for place, rows in grams.items():
        kept = [i for i in range(len(rows)) if not problem.divided(rows[i][i])[0].is_zero()]
        u = {i: context.gen(new.index(f"u{place}_{i}")) for i in kept}
        vectors[place] = [*u.values()]
        for i, j in itertools.combinations_with_replacement(kept, 2):
            products.append(u[i] * u[j] - rows[i][j].project_to_context(context))
    return Problem(moved.target, moved.inequalities, (*products, *moved.equations)), vectors
