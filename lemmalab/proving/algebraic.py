"""Proves a statement by the signs of polynomials: from its expressions down to the core."""

from collections.abc import Sequence
from typing import Any

from lemmalab.kernel.algebra import SIGNS, Branch
from lemmalab.kernel.atoms import (
    ANY,
    DEFINED_FOR,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
)
from lemmalab.kernel.polynomials import Meter, Polynomial
from lemmalab.kernel.statement import Statement
from lemmalab.proving.derivation import Derivation
from lemmalab.proving.effort import Effort, Exhausted
from lemmalab.proving.tactics import TACTICS, core, logarithms, matrices, roots

MAX_STEP = 300_000
"""The most work in one operation: about 10,000 terms, or 30,000 products of terms."""

MAX_SQUARES = 200
MAX_CHAIN = 6
"""Up to this many goals may be steps of one argument, each a hypothesis for the next."""


class _Charged(Meter):
    """Passes the checker's count of its work on to the attempt's."""

    def __init__(self, effort: Effort) -> None:
        self.effort = effort

    def charge(self, work: int) -> None:
        self.effort.spend(work / 25_000)
        if work > MAX_STEP:
            raise Exhausted


def prove(statement: Statement, effort: Effort) -> list[Any] | None:
    """Return steps for `kernel.algebra.check`."""
    effort.spend(3 + len(statement.nodes) / 10)
    case = Derivation(Branch(statement, _Charged(effort)), effort, TACTICS)
    case.note_ranges()
    return case.steps if _finish(case, range(len(statement.assumptions))) else None


def _next_need(case: Derivation, places: Sequence[int]) -> str | Polynomial | None:
    """Return the first atom to open, or the first condition to decide, on the way to `places`."""
    branch, waiting, reached = case.branch, list(places), set()
    undecided = set()
    while waiting:
        if (place := waiting.pop()) not in reached:
            reached.add(place)
            op, args, _ = branch.statement.nodes[place]
            if op == "where":
                signs = branch.signs(branch.values[args[0]])
                if not (signs <= POSITIVE or signs <= NONPOSITIVE):
                    undecided.add(place)
                args = args[:1] if place in undecided else (args[0], args[1 if 1 in signs else 2])
            waiting += args
    case.effort.spend(len(reached) / 500)
    for place in sorted(reached):
        if place in undecided:
            return branch.values[branch.statement.nodes[place].args[0]]
        for name in branch.translation.needs[place]:
            if name not in branch.opened:
                return name
    return None


def _open(case: Derivation, name: str) -> bool:
    """Show that an atom is defined, and learn what it is."""
    kind, args, _ = case.branch.translation.atoms[name]
    needed = DEFINED_FOR.get(kind)

    def show() -> bool:
        if needed == NONZERO:
            return bool(core.sign(case, args[0], strict=True)) or case.knows(args[0], NONZERO)
        return needed == ANY or (needed is not None and core.show(case, args[0], needed))

    if kind == "root":
        _add_squares(case, name)
    is_defined = False
    with case.effort.limited(case.effort.left / 3):
        is_defined = case.effort.in_turn(show)
    if is_defined and not case.closed:
        core.open_atom(case, name)
        roots.note_positive(case, name)
        matrices.take_root(case, name)
        core.eliminate(case)
    return is_defined


def _add_squares(case: Derivation, name: str) -> None:
    """Under a root, as in a norm, a sum of squares is seen best before it is expanded."""
    nodes, values = case.branch.statement.nodes, case.branch.values
    waiting, squared = [nodes[int(name[1:])].args[0]], list[Polynomial]()
    while waiting and len(waiting) + len(squared) < MAX_SQUARES:
        op, args, _ = nodes[waiting.pop()]
        if op == "add":
            waiting += args
        elif (op == "pow" and nodes[args[1]].value == 2) or (op == "mul" and args[0] == args[1]):
            squared.append(values[args[0]])
        else:
            return
    case.sum((1, [root, root]) for root in squared)


def _assume(case: Derivation, number: int) -> None:
    """Learn an assumption. A bound on a maximum, minimum or size is kept as one on each part."""
    nodes, values = case.branch.statement.nodes, case.branch.values
    left, op, right = case.branch.statement.assumptions[number]

    def parts(place: int, kind: str) -> list[Polynomial]:
        if nodes[place].op == kind:
            return [part for each in nodes[place].args for part in parts(each, kind)]
        if (nodes[place].op, kind) == ("abs", "max"):
            return [side * values[nodes[place].args[0]] for side in (1, -1)]
        return [values[place]]

    case.do("assume", number)
    whole, trial = values[right] - values[left], case.fork()
    gaps = [high - low for high in parts(right, "min") for low in parts(left, "max")]
    trial.note(whole, SIGNS[op])
    if op != "==" and len(gaps) > 1 and all(core.show(trial, gap, SIGNS[op]) for gap in gaps):
        case.adopt(trial)
    else:
        gaps = [whole]
    for gap in gaps:
        case.note(core.reduced(case, gap), SIGNS[op])
    core.eliminate(case)


def _finish(case: Derivation, assumptions: Sequence[int]) -> bool:
    """Take the assumptions that can be shown to be defined, then establish the goals."""
    statement, values = case.branch.statement, case.branch.values
    goals = [(None, statement.goals[number], number) for number in sorted(case.branch.waiting)]
    tasks = [(k, statement.assumptions[number], number) for k, number in enumerate(assumptions)]
    for position, (left, op, right), number in [*tasks, *goals]:
        while not case.closed and (need := _next_need(case, (left, right))) is not None:
            if not isinstance(need, str):
                rest = assumptions[position:] if position is not None else ()
                with case.effort.limited(40):
                    _ = core.show(case, need, POSITIVE) or core.show(case, need, NONPOSITIVE)
                if not (case.knows(need, POSITIVE) or case.knows(need, NONPOSITIVE)):
                    return core.in_cases(case, need, POSITIVE, lambda c, r=rest: _finish(c, r))
            elif not _open(case, need):
                break
        difference = values[right] - values[left]
        if case.closed:
            return True
        if position is not None and need is None:
            _assume(case, number)
        elif position is None and (need is not None or not _goal(case, number, difference, op)):
            return core.is_empty(case)
    return True


def _goal(case: Derivation, number: int, difference: Polynomial, op: str) -> bool:
    logarithms.relate(case)
    false = case.fork(difference, ANY - SIGNS[op])
    close = _refute_nonzero if op == "==" else core.refute
    if not (false.closed or case.effort.in_turn(lambda: false.tried(close, difference))):
        return False
    case.steps.append(["goal", number, false.steps])
    case.branch.waiting -= {number}
    case.branch.learn(difference, SIGNS[op])
    if case.branch.waiting and op == "<=" and len(case.branch.statement.goals) <= MAX_CHAIN:
        case.note(core.reduced(case, difference), NONNEGATIVE)
    return True


def _refute_nonzero(case: Derivation, difference: Polynomial) -> bool:
    """Simplify by the equations, and if that leaves something, prove both inequalities."""
    difference = core.reduced(case, difference)
    if case.closed:
        return True
    rest, multiples = case.problem(difference, ("equation",)).divided(difference)
    if rest.is_zero():
        case.sum(multiples)
        return case.closed
    return core.in_cases(case, difference, NONNEGATIVE, _one_side(difference))


def _one_side(difference: Polynomial) -> Any:
    def finish(case: Derivation) -> bool:
        case.hypotheses = case.hypotheses[:-1]
        return core.refute(case, difference if case.knows(difference, NEGATIVE) else -difference)

    return finish
