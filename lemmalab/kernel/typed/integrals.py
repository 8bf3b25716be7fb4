"""The theorems about integrals. A function comes as the body of an integral with the same ends."""

from lemmalab.kernel.polynomials import require
from lemmalab.kernel.typed import calculus, facts
from lemmalab.kernel.typed.facts import ZERO, Fact, Instance, at_most, for_all
from lemmalab.kernel.typed.normal import fresh
from lemmalab.statements import terms
from lemmalab.statements.statement import Numbers, Relation, Variable
from lemmalab.statements.terms import Term, substitute


def integrals(primitive: Term, rate: Term, *weighted: Term) -> Instance:
    """A combination of integrals is at most the rise of a function whose derivative is larger.

    weighted: each integral, after its weight. Up to infinity the function must come near 0 again
    and again, as (1 + |t|) times an integrand does. So in the end it is at most `rate` times that.
    """
    pairs, (low, high) = [*zip(weighted[::2], weighted[1::2], strict=True)], primitive.args[1:3]
    require(all(each.args[1:3] == (low, high) for _, each in pairs), "the ends differ")
    require(not any(each.shape for each in (rate, *weighted)), "the rule needs numbers")
    s = fresh(primitive)
    slope = calculus.derivative(calculus.integrand(primitive, s), s.value)

    def mixed(t: Term) -> Term:
        return sum((weight * calculus.integrand(each, t) for weight, each in pairs), ZERO)

    def below(t: Term, side: int) -> Relation:
        return at_most(*(mixed(t), substitute(slope, {s.value: t}))[::side])

    premises = [fact for _, each in pairs for fact in facts.existence(each)]
    premises += facts.continuity(primitive) + facts.between(primitive, below, inside=True)
    if is_endless := high == terms.INFINITY:
        fades = at_most(calculus.integrand(primitive, s), rate * (1 + abs(s)) * abs(mixed(s)))
        premises.append(for_all(Variable(s.value, (), Numbers(low + 1)), Fact(fades)))
    rise = ZERO if is_endless else calculus.integrand(primitive, high)
    total = sum((weight * each for weight, each in pairs), ZERO)
    return Instance(premises, [at_most(total, rise - calculus.integrand(primitive, low))])


def converges(primitive: Term, integral: Term) -> Instance:
    """An integrand is integrable up to infinity below the derivative of a negative function."""
    require(primitive.args[1:3] == integral.args[1:3], "the ends differ")
    require(integral.args[2] == terms.INFINITY, "the integral has an end")
    s = fresh(primitive, integral)
    function, size = calculus.integrand(primitive, s), abs(calculus.integrand(integral, s))
    premises = facts.continuity(primitive) + facts.continuity(integral)
    beyond = Variable(s.value, (), Numbers(integral.args[1], open_low=True))
    for claim in (at_most(size, calculus.derivative(function, s.value)), at_most(function, ZERO)):
        premises.append(for_all(beyond, Fact(claim)))
    return Instance(premises, [Relation(ZERO, "<", calculus.mass(integral, s))])
