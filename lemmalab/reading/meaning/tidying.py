"""Hypotheses in the form that a search and a prover can best use."""

from fractions import Fraction

from lemmalab.reading.formulas.nodes import Unread
from lemmalab.reading.meaning import domains
from lemmalab.reading.meaning.algebra import ONE, ZERO, expanded, linear, number, sign, total
from lemmalab.statements.statement import (
    Hypothesis,
    Law,
    Minimises,
    Numbers,
    Relation,
    Statement,
    Variable,
)
from lemmalab.statements.terms import Term, apply, const, over, var


def free(hypothesis: Hypothesis) -> frozenset[str]:
    own = {hypothesis.function} if isinstance(hypothesis, Minimises) else set()
    return frozenset(own).union(*(each.free for each in hypothesis.terms))


def simplified(
    found: list[Hypothesis], variables: list[Variable], needs: set[Hypothesis]
) -> list[Hypothesis]:
    """Drop the side conditions that are plainly met, and solve linear equations."""
    known = domains.signs(variables)
    random = {each.name for each in variables if isinstance(each.domain, Law)}
    for each in found:
        if isinstance(each, Relation) and each not in needs and each.op in ("<", "<="):
            level = max(sign(each.left, known), 0) and (
                2 if each.op == "<" else sign(each.left, known)
            )
            if level and each.right.op == "var" and not each.right.shape:
                known[each.right] = max(level, known.get(each.right, 0))
    kept: list[Hypothesis] = []
    for each in found:
        if isinstance(each, Minimises):
            kept.append(each)
        elif not each.left.shape and (gap := number(each.right - each.left)) is not None:
            if not {"<": gap > 0, "<=": gap >= 0, "==": gap == 0, "!=": gap != 0}.get(each.op):
                raise Unread("a hypothesis that can never hold")
        elif each in needs and (_is_plain(each, known, variables) or random & free(each)):
            continue
        else:
            kept.append(_solved(each, variables) if each.op == "==" else each)
    return list(dict.fromkeys(kept))


def rewritten(
    found: dict[Hypothesis, str], variables: list[Variable]
) -> tuple[dict[Hypothesis, str], set[str]]:
    """The words of each trusted equation as it is solved, and of those that force a zero."""
    equations = (h for h in found if found[h] and isinstance(h, Relation) and h.op == "==")
    solved = {each: _solved(each, variables) for each in equations}
    forcing = (h for h, new in solved.items() if new.right == ZERO and h.left.free and h.right.free)
    return {new: found[old] for old, new in solved.items()}, {found[each] for each in forcing}


def _is_plain(relation: Relation, known: dict[Term, int], variables: list[Variable]) -> bool:
    left, op, right = relation.left, relation.op, relation.right
    if op == "!=":
        return right == ZERO and (
            number(left) not in (None, 0) or _is_plain(Relation(ZERO, "<", left), known, variables)
        )
    if left == ZERO and sign(right, known) >= (2 if op == "<" else 1):
        return True
    lows = {
        v.name: v.domain.low for v in variables if isinstance(v.domain, Numbers) and not v.shape
    }
    form = None if left.shape or right.shape or op not in ("<", "<=") else linear(right - left)
    if not form or not all(count > 0 and lows.get(name) for name, count in form[0].items()):
        return False
    least = form[1] + sum(count * lows[name].value for name, count in form[0].items())  # type: ignore[union-attr]
    is_open = any(getattr(v.domain, "open_low", False) for v in variables if v.name in form[0])
    return least > 0 or (least == 0 and (op == "<=" or is_open))


def _solved(relation: Relation, variables: list[Variable]) -> Relation:
    """Write a + b = 1 as b = 1 - a, since no search would hit the equation by chance."""
    for side, other in (relation.terms, relation.terms[::-1]):
        if (
            side.op == "stack"
            and side.args[3].args[1:] == side.args[:1]
            and side.args[3].op == "entry"
        ):
            array = side.args[3].args[0]
            if (
                array.op == "var"
                and array.shape == side.shape
                and len(other.shape) in (0, len(side.shape))
            ):
                for size in reversed(() if other.shape else array.shape):
                    other = over("stack", var("\\jmath"), ONE, size, other)
                return Relation(array, "==", other)
    if "var" in (relation.left.op, relation.right.op):
        return relation
    for variable in reversed(variables):
        domain, own = variable.domain, variable.term
        if not isinstance(domain, Numbers) or domain.whole or own.shape != relation.left.shape:
            continue
        for side, other in (relation.terms, relation.terms[::-1]):
            is_square = side == own**2 if not own.shape else False
            if (
                is_square
                and variable.name not in other.free
                and domain.low == ZERO
                and sign(other, {})
            ):
                return Relation(own, "==", apply("sqrt", other))
        parts = expanded(relation.left - relation.right)
        with_it = [key for key in parts if any(variable.name in each.free for each in key)]
        for factor, target in ((own, lambda rest: rest), (ONE / own, lambda rest: 1 / rest)):
            if with_it == [(factor,)] and not (own.shape and factor != own):
                rest = total({k: -v / parts[(factor,)] for k, v in parts.items() if k != (factor,)})
                if rest.shape == own.shape:
                    return Relation(own, "==", target(rest))
        if len(with_it) == 1 and with_it[0].count(own) == 1 and not own.shape and len(parts) == 2:
            others = tuple(each for each in with_it[0] if each != own)
            if () in parts and not any(variable.name in each.free for each in others):
                return Relation(
                    own, "==", const(-parts[()] / parts[with_it[0]]) / total({others: Fraction(1)})
                )
    return relation


def minimal(statement: Statement) -> Statement:
    """Without the variables and the hypotheses that its goal does not reach."""
    used = set(free(statement.goal))
    for variable in reversed(statement.variables):
        if variable.name in used:
            used.update(*(each.free for each in variable.parameters))
    variables = tuple(each for each in statement.variables if each.name in used)
    hypotheses = tuple(each for each in statement.hypotheses if free(each) <= used)
    return Statement(variables, hypotheses, statement.goal)
