"""A check of a typed statement, such as one that was read from LaTeX."""

from dataclasses import replace
from typing import Any

from lemmalab.declaring.claims import Check, check
from lemmalab.declaring.stated import searched, with_definitions_substituted
from lemmalab.judging.inequalities import identity, inequality
from lemmalab.sampling.stated import sampled
from lemmalab.statements.statement import Constant, Law, Relation, Statement
from lemmalab.statements.terms import apply, const


def stated(statement: Statement, **options: Any) -> Check:
    """Return a check with the options of `@check`, or raise ValueError saying why there is none."""
    if any(isinstance(each.domain, Law | Constant) for each in statement.variables):
        return sampled(statement, **options)
    reduced = with_definitions_substituted(statement)
    reach, goal = searched(reduced), reduced.goal
    if goal.op == "!=":
        if goal.left.shape or goal.right.shape:
            raise ValueError("that two arrays differ is not checked")
        goal = Relation(const(0), "<", apply("abs", apply("sub", *goal.terms)))
    kind: Any = identity if goal.op == "==" else inequality
    declared = kind(**reach.spaces)(reach.sides(goal))
    return replace(
        check(requires=reach.requires, strict=goal.op == "<", **options)(declared),
        statement=statement,
    )
