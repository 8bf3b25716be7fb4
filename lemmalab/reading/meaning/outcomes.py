"""A statement about an unknown distribution, as one about every distribution on m outcomes."""

from dataclasses import replace

from lemmalab.reading.meaning.algebra import ONE, ZERO
from lemmalab.reading.meaning.chances import NeedsOtherwise
from lemmalab.reading.meaning.context import Context
from lemmalab.reading.meaning.events import happens
from lemmalab.reading.meaning.randomness import is_parameter
from lemmalab.statements.statement import Numbers, Relation, Statement, Symmetric, Variable
from lemmalab.statements.terms import IllTyped, Term, entry, over, rebuilt, var, walk

_AVERAGES = ("mean", "chance")
_MOST_TERMS = 40
_COUNT = Variable("|\\Omega_{0}|", (), Numbers(ONE, whole=True))
_WEIGHTS = Variable("\\mathrm{weight}", (_COUNT.term,), Numbers(ZERO, open_low=True))


def finite(cx: Context, statement: Statement) -> Statement:
    """What stands outside every expectation is fixed. The rest has a value for each outcome."""
    goal = statement.goal
    ops = [each.op for each in walk(*goal.terms)]
    # A line with a sum over a sample mostly needs its independence, and is slow to search.
    if len(ops) > _MOST_TERMS or set(ops).isdisjoint(_AVERAGES) or set(ops) & {"sum", "product"}:
        raise NeedsOtherwise
    outside = _exposed(goal.left) | _exposed(goal.right)
    outside = outside.union(*(t.free for each in statement.variables for t in each.parameters))
    averaged = {n for t in walk(*statement.terms) if t.op in _AVERAGES for n in t.free}
    random: dict[str, Variable] = {}
    for each in statement.variables:
        head = cx.origins[each.name].head
        is_said = head is not None and "random" in cx.traits(head)
        if is_said and each.name in outside:
            raise NeedsOtherwise
        if head and head.kids and each.name in averaged & outside and "*" not in each.name:
            cx.granted.setdefault(f"${each.name}$ is not random", [])
        is_counter = not head and not each.shape and each.name in cx.whole
        may_vary = each.name in averaged - outside and isinstance(each.domain, Numbers | Symmetric)
        if may_vary and not is_counter and (is_said or not (head and is_parameter(cx, head))):
            random[each.name] = replace(each, shape=(_COUNT.term, *each.shape))

    def at(term: Term, outcome: Term) -> Term:
        """Expectations inside it have been worked out, and hold the arrays already."""
        if term.free.isdisjoint(random):
            return term
        if term.op == "var":
            whole = random[term.value].term
            return term if term == whole else entry(whole, outcome)
        return rebuilt(term.op, tuple(at(each, outcome) for each in term.args), term.value)

    def written_out(term: Term, depth: int = 1) -> Term:
        if not any(each.op in _AVERAGES for each in walk(term)):
            return term
        args = tuple(written_out(each, depth + (term.op in _AVERAGES)) for each in term.args)
        if term.op not in _AVERAGES:
            return rebuilt(term.op, args, term.value)
        body = args[0] if term.op == "mean" else happens(rebuilt("chance", args, term.value))
        outcome = var(f"\\omega_{{({depth})}}")
        weight = entry(_WEIGHTS.term, outcome)
        total = over("sum", outcome, ONE, _COUNT.term, weight * at(body, outcome))
        return total / over("sum", outcome, ONE, _COUNT.term, weight)

    def relation(old: Relation) -> Relation:
        outcome = var("\\omega_{(0)}")
        sides = [at(written_out(each), outcome) for each in old.terms]
        if any(outcome.value in each.free for each in sides):
            sides = [
                over("stack", outcome, ONE, _COUNT.term, each)
                if outcome.value in each.free or each.shape
                else each
                for each in sides
            ]
        return Relation(sides[0], old.op, sides[1])

    if not random:
        raise NeedsOtherwise
    try:
        return Statement(
            (_COUNT, _WEIGHTS, *(random.get(each.name, each) for each in statement.variables)),
            tuple(relation(h) if isinstance(h, Relation) else h for h in statement.hypotheses),
            relation(goal),
        )
    except IllTyped:
        raise NeedsOtherwise from None


def _exposed(term: Term) -> frozenset[str]:
    """The variables that it has outside its expectations."""
    if term.op in _AVERAGES:
        return frozenset()
    if term.op in ("maximum", "minimum"):
        return _exposed(term.args[3]) | term.args[2].free
    return term.free if term.op == "var" else frozenset[str]().union(*map(_exposed, term.args))
