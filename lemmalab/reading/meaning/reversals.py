"""Evidence that an inequality points the wrong way, whatever else the paper may assume.

If the opposite inequality is true under what was read, then no further condition can make the
printed one true, except one that makes its sides equal. An author who knew that would write "=".
"""

from dataclasses import replace

from lemmalab.reading.meaning import slips
from lemmalab.reading.meaning.algebra import ZERO
from lemmalab.statements.statement import Constant, Law, Numbers, Relation, Statement, Variable
from lemmalab.statements.terms import Term, walk

_POSITIVE = {"\\eta", "\\epsilon", "\\varepsilon", "\\sigma", *"LNTdkmn"}


def opposite(statement: Statement, *, in_chain: bool) -> Statement | None:
    """None where its truth would show too little. `in_chain`: the link does not stand alone."""
    goal = statement.goal
    if goal.op not in ("<=", "<", "<<") or (goal.op != "<<" and any(t.shape for t in goal.terms)):
        return None
    if any(isinstance(each.domain, Law | Constant) for each in statement.variables):
        return None
    terms = list(walk(*goal.terms))
    if any(map(_may_mean_otherwise, terms)) or _drops_a_term(goal, in_chain):
        return None
    ops = {each.op for each in terms}
    if ops & (slips.PIECEWISE - {"abs", "sqrt"}):
        return None  # "max(a, b) <= a" is true on half of its domain
    if ops & {"abs", "sqrt"} and not slips.never_agree(statement):
        return None
    sizes = {name for each in statement.variables for size in each.shape for name in size.free}
    grows = ops & {"log", "exp"} or any(
        arg.op == "var" and arg.value in sizes
        for each in terms
        if each.op in ("add", "sub", "mul", "div", "pow", "sqrt")
        for arg in each.args
    )
    if grows and not slips.touch(statement):
        return None  # it may come true beyond the reach of the search, as "for large n"
    turned = Relation(goal.right, "<<" if goal.op == "<<" else "<=", goal.left)
    return Statement(tuple(map(_conventional, statement.variables)), statement.hypotheses, turned)


def _may_mean_otherwise(term: Term) -> bool:
    """|A + B| of sets and the p-norm for p < 1 are at least the sum of their parts."""
    if term.op == "norm":
        return any(each.free for each in term.args[1:])
    return term.op == "abs" and any(len(n) == 1 and n.isupper() for n in term.free)


def _drops_a_term(goal: Relation, in_chain: bool) -> bool:
    """A term that is known to vanish may well be dropped under an inequality sign."""
    if ZERO in goal.terms:
        return not in_chain
    left, right = map(_summands, goal.terms)
    return left < right or right < left


def _summands(term: Term) -> set[Term]:
    if term.op in ("add", "sub"):
        return set().union(*map(_summands, term.args))
    return {term}


def _conventional(variable: Variable) -> Variable:
    domain = variable.domain
    is_usual = variable.name in _POSITIVE and not variable.shape
    if is_usual and isinstance(domain, Numbers) and not (domain.low or domain.high):
        return replace(variable, domain=replace(domain, low=ZERO, open_low=True))
    return variable
