"""What a link takes on trust, in the form in which a search can best use it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import NamedTuple

from lemmalab.reading.meaning import trials
from lemmalab.reading.meaning.algebra import ZERO, Monomials, expanded, latex
from lemmalab.reading.meaning.tidying import free
from lemmalab.statements.statement import Hypothesis, Numbers, Relation, Statement
from lemmalab.statements.terms import LONGEST, Term, const, dot, rebuilt, walk


def fewest(
    statement: Statement, trusted: Collection[Hypothesis], needs: Collection[Hypothesis]
) -> tuple[Statement, set[Hypothesis]] | None:
    """The statement under those of `trusted` that seem to be enough, and the others.

    `needs` are its side conditions, which stay only if their variables do.
    """
    bounds = [e for e in statement.hypotheses if e in trusted and isinstance(e, Relation)]
    equations = [each for each in bounds if each.op == "=="]
    for unused in dict.fromkeys((frozenset(equations), frozenset())):
        loose = _without(statement, unused.union(b for b in bounds if b.op != "=="))
        points = trials.instances(loose)
        failing = [each for each in points if trials.fails(statement.goal, each)]
        against = {
            each: {k for k, point in enumerate(failing) if not trials.meets(each, point)}
            for each in bounds
            if each.op != "=="
        }
        waiting, spare = set(range(len(failing))), {*unused, *against}
        if points and waiting <= set().union(*against.values()):
            while waiting:
                best = max(against, key=lambda each: len(against[each] & waiting))
                waiting -= against[best]
                spare.remove(best)
            # A premise may be needed only where others are tight, which few points showed.
            for dropped in dict.fromkeys((frozenset(spare), unused)):
                narrow = _connected(_without(statement, dropped), needs)
                if trials.instances(narrow) and not trials.breaks(narrow):
                    return narrow, set(statement.hypotheses) - set(narrow.hypotheses)
    return None


def binding(statement: Statement) -> Statement:
    """If no instance meets all the hypotheses of an equation, the mere bounds are left out."""
    if statement.goal.op != "==" or trials.instances(statement):
        return statement
    return _without(statement, [h for h in statement.hypotheses if getattr(h, "op", "==") != "=="])


def _without(statement: Statement, dropped: Collection[Hypothesis]) -> Statement:
    return replace(statement, hypotheses=tuple(h for h in statement.hypotheses if h not in dropped))


def _connected(statement: Statement, needs: Collection[Hypothesis]) -> Statement:
    used = set(free(statement.goal)).union(
        *(free(h) for h in statement.hypotheses if h not in needs)
    )
    for variable in reversed(statement.variables):
        if variable.name in used:
            used.update(*(each.free for each in variable.parameters))
    return Statement(
        tuple(each for each in statement.variables if each.name in used),
        tuple(each for each in statement.hypotheses if free(each) <= used),
        statement.goal,
    )


class Solved(NamedTuple):
    """is_same: it says just what the statement did. If not, it implies the statement.

    emptied: how the equations leave nothing to check, as a misprinted one can.
    """

    statement: Statement
    is_same: bool
    emptied: tuple[str, ...]


def solved(statement: Statement, trusted: Collection[Hypothesis]) -> Solved:
    """No search meets an equation by chance. So each trusted one is solved, or used to rewrite."""
    waiting = [h for h in statement.hypotheses if h in trusted and getattr(h, "op", "") == "=="]
    goal, kept = statement.goal, [each for each in statement.hypotheses if each not in waiting]
    fixed = {name for v in statement.variables for each in v.parameters for name in each.free}
    fixed |= {name for each in kept if not isinstance(each, Relation) for name in free(each)}
    reals = {
        each.term
        for each in statement.variables
        if isinstance(each.domain, Numbers) and not each.domain.whole and each.name not in fixed
    }
    solutions, is_same, emptied = [], True, []
    while waiting:
        equation = waiting.pop(0)
        if trials.is_identity(Statement(statement.variables, (), equation)):  # type: ignore[arg-type]
            continue
        if _agree(statement, *equation.terms):  # solving it would divide zero by zero
            is_same = False
            continue
        ways, parts = dict(_solutions(equation)), set(walk(*goal.terms))
        wanted = [e for e in ways if e in reals] + [e for e in ways if e in parts and e.args]
        put = [_put(e, old, ways[old]) for old in wanted[:1] for e in (goal, *waiting, *kept)]
        if any(side.length > LONGEST for each in put for side in each.terms):
            is_same = False
            continue
        is_same = is_same and bool(wanted) and wanted[0] in reals
        for old, new, need in islice(_projections(ways, reals), 0 if wanted else 1):
            goal, *waiting = (_put(each, old, new) for each in (goal, *waiting))  # type: ignore[assignment]
            kept = [*(_put(each, old, new) for each in kept), need]
        for old in wanted[:1]:
            is_said = not all(each.free for each in equation.terms)
            if not is_said and _vanishes(statement, ways[old]):
                emptied.append(f"an equation that forces ${latex(old)}$ to be zero")
            (goal, *waiting), kept = put[: 1 + len(waiting)], put[1 + len(waiting) :]  # type: ignore[assignment]
            solutions += [Relation(old, "==", ways[old])] * (old in reals)
    may_be_empty = solutions and all(each.free for each in statement.goal.terms)
    if may_be_empty and all(_vanishes(statement, each) for each in goal.terms):
        emptied.append("an equation that makes both sides zero")
    result = Statement(statement.variables, (*solutions, *kept), goal)
    return Solved(result, is_same, tuple(emptied))


def _agree(statement: Statement, left: Term, right: Term) -> bool:
    """Whether they seem equal for all values of its variables. Two points tell most apart."""
    claim = Statement(statement.variables, (), Relation(left, "==", right))
    tries = (trials.instances(claim, count) for count in (2, trials.FEW))
    return all(points and all(trials.meets(claim.goal, e) for e in points) for points in tries)


def _vanishes(statement: Statement, term: Term) -> bool:
    return not expanded(term) or _agree(statement, term, ZERO * term)


def _solutions(equation: Hypothesis) -> Iterator[tuple[Term, Term]]:
    """Each term in which it is linear, with its value."""
    left, right = equation.terms
    parts = expanded(left - right)
    for old in dict.fromkeys(each for key in parts for each in key):
        own = {key: count for key, count in parts.items() if old in key}
        others = {key: -count for key, count in parts.items() if old not in key}
        slope = {tuple(e for e in key if e != old): count for key, count in own.items()}
        beside = [each for key in (*slope, *others) for each in key]
        is_linear = all(key.count(old) == 1 for key in own) and old not in walk(*beside)
        if is_linear and not any(each.shape for key in slope for each in key):
            if set(slope) == {()}:
                value = _total({key: count / slope[()] for key, count in others.items()})
            else:
                value = _total(others) / _total(slope)
            if value.shape == old.shape or (not others and old.op != "var"):
                yield old, value if value.shape == old.shape else ZERO * old


def _projections(ways: dict[Term, Term], reals: set[Term]) -> Iterator[tuple[Term, Term, Relation]]:
    """The vectors u with <u, w> = c are the projections of all vectors onto that plane."""
    for old, value in ways.items():
        for one, other in (old.args, old.args[::-1]) if old.op == "dot" and not old.shape else ():
            if one in reals and one.value not in other.free | value.free:
                length = dot(other, other)
                yield one, one + (value - old) / length * other, Relation(ZERO, "<", length)


def _total(parts: Monomials) -> Term:
    def product(key: tuple[Term, ...], count: Fraction) -> Term:
        return reduce(Term.__mul__, key if key and count == 1 else (const(count), *key))

    total = None
    for key, count in sorted(parts.items(), key=lambda pair: pair[1] < 0):
        term = product(key, abs(count) if total else count)
        total = term if not total else total + term if count > 0 else total - term
    return total or ZERO


def _put(hypothesis: Hypothesis, old: Term, new: Term) -> Hypothesis:
    if not isinstance(hypothesis, Relation):
        return hypothesis
    done = {old: new}
    for term in walk(*hypothesis.terms):
        if term != old:
            args = tuple(done[each] for each in term.args)
            done[term] = (
                term if args == term.args else rebuilt(term.op, args, term.value, term.shape)
            )
    return replace(hypothesis, left=done[hypothesis.left], right=done[hypothesis.right])
