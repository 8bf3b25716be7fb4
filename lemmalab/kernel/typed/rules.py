"""The theorems that a proof may use without proving them. Each holds for every size.

A rule takes terms, and gives the premises that must be proved and the conclusions that follow.
Every size is at least 1. An eigenvalue is one of the symmetric part, and `<<` compares quadratic
forms. tests/lemmalab/proving/test_rules.py tries each rule on random numbers.
"""

from collections.abc import Callable
from typing import Any

from lemmalab.kernel.polynomials import require
from lemmalab.kernel.typed.facts import (
    ZERO,
    Fact,
    Instance,
    at_most,
    for_all,
    for_each,
    positivity,
    symmetry,
)
from lemmalab.kernel.typed.integrals import converges, integrals
from lemmalab.kernel.typed.normal import NORMS, ONE, fresh, inner
from lemmalab.statements import terms
from lemmalab.statements.statement import Functions, Minimises, Norms, Numbers, Relation, Variable
from lemmalab.statements.terms import Term, apply, const, of_matrix, over, substitute, transpose


def equal(left: Term, right: Term) -> Relation:
    return Relation(left, "==", right)


def positive(term: Term) -> Relation:
    return Relation(ZERO, "<", term)


def square(array: Term) -> Term:
    return inner(array, array)


def length_of(array: Term) -> Term:
    if len(array.shape) == 1:
        return terms.norm(array, const(2))
    return of_matrix("frobenius", array) if array.shape else abs(array)


def _of(matrix: Term, ops: str) -> list[Term]:
    return [of_matrix(op, matrix) for op in ops.split()]


# Logic


def have(op: Any, left: Term, right: Term) -> Instance:
    return Instance([Relation(left, op, right)], [Relation(left, op, right)])


def cases(op: Any, left: Term, right: Term, test: Term) -> Instance:
    require(not (left.shape or right.shape or test.shape) and op != "<<", "cases need numbers")
    goal = Relation(left, op, right)
    return Instance([Fact(goal, (), (h,)) for h in (positive(test), at_most(test, ZERO))], [goal])


def congruence(first: Term, second: Term) -> Instance:
    """Equal arrays have equal norms, determinants, eigenvalues and values of a function."""
    (x, *rest), (y, *same) = first.args, second.args
    is_one = (first.op, first.value, rest, x.shape) == (second.op, second.value, same, y.shape)
    require(is_one and first.op in (*NORMS, *terms.OF_SQUARE_MATRIX, "call"), "the terms differ")
    return Instance([equal(x, y)], [equal(first, second)])


def candidates(term: Term, op: str = "max") -> list[Term]:
    """List the terms of which this is the largest, or with "min" the least."""
    if term.op == op:
        return [each for part in term.args for each in candidates(part, op)]
    return [term.args[0], -term.args[0]] if (term.op, op) == ("abs", "max") else [term]


def parts(low: Term, high: Term) -> Instance:
    premises = [at_most(a, b) for a in candidates(low) for b in candidates(high, "min")]
    return Instance(premises, [at_most(low, high)])


def squared(number: Term) -> Term:
    """As a sum of one term it is off the surface, so that the square of a length is expanded."""
    require(not number.shape, "the rule needs numbers")
    return over("sum", fresh(number), ONE, ONE, number * number)


def to_squares(low: Term, high: Term) -> Instance:
    return Instance(
        [at_most(ZERO, low), at_most(low, high)], [at_most(squared(low), squared(high))]
    )


def from_squares(low: Term, high: Term) -> Instance:
    return Instance(
        [at_most(ZERO, high), at_most(squared(low), squared(high))], [at_most(low, high)]
    )


def power(base: Term, exponent: Term) -> Instance:
    require(not (base.shape or exponent.shape), "the rule needs numbers")
    return Instance([], [equal(base ** (exponent + 1), base**exponent * base)])


# Inner products and norms


def gram(*arrays: Term) -> Instance:
    return Instance([], [[[inner(u, v) for v in arrays] for u in arrays]])


def weighted_gram(matrix: Term, *vectors: Term) -> Instance:
    require(all(len(each.shape) == 1 for each in vectors), "a quadratic form takes vectors")
    rows = [[(u @ matrix @ v + v @ matrix @ u) / 2 for v in vectors] for u in vectors]
    return Instance([positivity(matrix)], [rows])


def holder(first: Term, second: Term) -> Instance:
    """Two dual norms bound the inner product."""
    premises = [at_most(ONE, order) for each in (first, second) for order in each.args[1:]]
    if first.op == second.op == "norm":
        premises.append(equal(sum((1 / each.right for each in premises), ZERO), ONE))
    else:
        require({first.op, second.op} in ({"frobenius"}, {"operator", "nuclear"}), "no dual norms")
    product = inner(first.args[0], second.args[0])
    return Instance(premises, [at_most(side * product, first * second) for side in (1, -1)])


def triangle(first: Term, second: Term) -> Instance:
    (x, *order), (y, *same) = first.args, second.args
    is_one = first.op == second.op and first.op in NORMS and order == same and x.shape == y.shape
    require(is_one, "the norms differ")
    total = terms.rebuilt(first.op, (x + y, *order))
    return Instance([at_most(ONE, p) for p in order], [at_most(total, first + second)])


# Sums, products and maxima. A claim about each index comes as the term of a sum, which is >= 0.


def _parts(term: Term, *ops: str) -> tuple[Term, Term, Term, Term]:
    require(term.op in ops and not term.shape, f"the rule needs a {ops[0]} of numbers")
    index, (bound, low, high, body) = fresh(term), term.args
    return index, low, high, substitute(body, {bound.value: index})


def termwise(total: Term) -> Instance:
    k, low, high, body = _parts(total, "sum")
    each = [for_each(k, low, high, Fact(at_most(*pair))) for pair in ((ZERO, body), (body, total))]
    return Instance(each[:1], [at_most(ZERO, total), each[1]])


def cauchy(first: Term, second: Term, mixed: Term) -> Instance:
    require(first.args[1:3] == second.args[1:3] == mixed.args[1:3], "the ranges differ")
    k, sums = fresh(first, second, mixed), (first, second, mixed)
    a, b, c = (substitute(p[3], {p[0].value: k}) for p in (_parts(s, "sum") for s in sums))
    claims = at_most(ZERO, a), at_most(ZERO, b), at_most(c * c, a * b)
    premises = [for_each(k, first.args[1], first.args[2], Fact(each)) for each in claims]
    return Instance(premises, [at_most(mixed * mixed, first * second)])


def peel(total: Term) -> Instance:
    """Take off the last term, or the first."""
    k, low, high, body = _parts(total, "sum", "product")
    op, splits = (
        "add" if total.op == "sum" else "mul",
        ((low, high - 1, high), (low + 1, high, low)),
    )
    pairs = [(over(total.op, k, a, b, body), substitute(body, {k.value: c})) for a, b, c in splits]
    return Instance([at_most(low, high)], [equal(total, apply(op, *pair)) for pair in pairs])


def induction(total: Term) -> Instance:
    k, low, high, body = _parts(total, "sum")
    first, this, then = (at_most(ZERO, substitute(body, {k.value: n})) for n in (low, k, k + 1))
    base = Fact(first, (), (at_most(low, high),))
    step = for_each(k, low, high - 1, Fact(then, (), (this,)))
    return Instance([base, step], [for_each(k, low, high, Fact(this))])


def extreme(name: str, term: Term) -> Instance:
    """A maximum bounds each term, and equals one."""
    k, low, high, body = _parts(term, "maximum", "minimum")
    bound = at_most(body, term) if term.op == "maximum" else at_most(term, body)
    place = Variable(name, (), Numbers(low, high, whole=True))
    attained = equal(term, substitute(body, {k.value: place.term}))
    return Instance([at_most(low, high)], [for_each(k, low, high, Fact(bound)), attained], place)


def logarithms(product: Term) -> Instance:
    k, low, high, body = _parts(product, "product")
    total = over("sum", k, low, high, apply("log", body))
    conclusions = positive(product), equal(product, apply("exp", total))
    return Instance([for_each(k, low, high, Fact(positive(body)))], conclusions)


# Matrices


def eigenvalue(name: str, a: Term) -> Instance:
    (top, trace), size = _of(a, "eigmax trace"), a.shape[0]
    witness = Variable(name, (size,))
    v, below = witness.term, Relation(a, "<<", top * terms.identity(size))
    attained = equal(v @ v, ONE), equal(v @ a @ v, top), equal((a + transpose(a)) @ v, 2 * top * v)
    return Instance([], [below, at_most(trace, size * top), *attained], witness)


def operator_norm(name: str, a: Term) -> Instance:
    (norm, frobenius, nuclear), witness = (
        _of(a, "operator frobenius nuclear"),
        Variable(name, a.shape[1:]),
    )
    x, u, products = Variable("@x", a.shape[1:]), witness.term, transpose(a) @ a
    conclusions: list[Relation | Fact] = [
        for_all(x, Fact(at_most(length_of(a @ x.term), norm * length_of(x.term)))),
        Relation(products, "<<", norm**2 * terms.identity(a.shape[1])),
        equal(norm**2, of_matrix("eigmax", products)),
        equal(norm, of_matrix("operator", transpose(a))),
        *(at_most(norm, frobenius), at_most(frobenius, nuclear)),
        *(at_most(square(a), size * norm**2) for size in a.shape),
        *(equal(length_of(u), ONE), equal(length_of(a @ u), norm)),
    ]
    if a.shape[0] == a.shape[1]:
        conclusions += [at_most(of_matrix("eigmax", side), norm) for side in (a, -a)]
    return Instance([], conclusions, witness)


def product(a: Term, b: Term) -> Instance:
    (p, f), (q, g), (r, h) = (_of(each, "operator frobenius") for each in (a, b, a @ b))
    conclusions = [at_most(r, p * q), at_most(h, p * g), at_most(h, f * q)]
    if len({*a.shape, *b.shape}) == 1:
        conclusions.append(
            equal(of_matrix("det", a @ b), of_matrix("det", a) * of_matrix("det", b))
        )
    return Instance([], conclusions)


def symmetric(a: Term) -> Instance:
    norm, top, bottom = _of(a, "operator eigmax eigmin")
    between = Relation(a @ a + top * bottom * terms.identity(a.shape[0]), "<<", (top + bottom) * a)
    return Instance([symmetry(a)], [equal(norm, apply("max", top, -bottom)), between])


def semidefinite(a: Term) -> Instance:
    norm, nuclear, top, bottom, trace = _of(a, "operator nuclear eigmax eigmin trace")
    conclusions = [equal(norm, top), equal(nuclear, trace), at_most(ZERO, bottom)]
    conclusions += [at_most(top, trace), Relation(a @ a, "<<", top * a)]
    return Instance([symmetry(a), positivity(a)], conclusions)


def root(a: Term) -> Instance:
    half = of_matrix("root", a)
    return Instance([symmetry(a), positivity(a)], [equal(half @ half, a), positivity(half)])


def trace_of_product(a: Term, b: Term) -> Instance:
    premises = symmetry(a), positivity(a), positivity(b)
    return Instance(premises, [at_most(ZERO, of_matrix("trace", a @ b))])


def determinant(a: Term) -> Instance:
    """The geometric mean of the eigenvalues lies between the least and the arithmetic mean."""
    (det, bottom, trace), size = _of(a, "det eigmin trace"), a.shape[0]
    mean = det ** (1 / size)
    conclusions = [at_most(ZERO, det), at_most(bottom, mean), at_most(size * mean, trace)]
    conclusions += [at_most(bottom**size, det), at_most(det, (trace / size) ** size)]
    conclusions += [at_most(apply("log", det), trace - size)]
    return Instance([symmetry(a), positivity(a)], conclusions)


def minkowski(a: Term, b: Term) -> Instance:
    p, q, total = (of_matrix("det", each) for each in (a, b, a + b))
    share, premises = 1 / a.shape[0], [rule(m) for m in (a, b) for rule in (symmetry, positivity)]
    return Instance(premises, [at_most(p + q, total), at_most(p**share + q**share, total**share)])


def rank_two(matrix: Term, u: Term, v: Term, x: Term, y: Term) -> Instance:
    """Sylvester's identity, for the identity plus u v' + x y'."""
    parts = terms.identity(matrix.shape[0]) + terms.outer(u, v) + terms.outer(x, y)
    small = (1 + u @ v) * (1 + x @ y) - (u @ y) * (x @ v)
    return Instance([equal(matrix, parts)], [equal(of_matrix("det", matrix), small)])


def inverse(a: Term) -> Instance:
    (det, other), unit = _of(a, "det inverse"), terms.identity(a.shape[0])
    return Instance([Relation(det, "!=", ZERO)], [equal(a @ other, unit), equal(other @ a, unit)])


def definite(a: Term) -> Instance:
    det, other, top, bottom = _of(a, "det inverse eigmax eigmin")
    ends = zip(_of(other, "eigmin eigmax"), (top, bottom), strict=True)
    conclusions = [positive(det), positivity(other), *(equal(x * y, ONE) for x, y in ends)]
    return Instance([symmetry(a), positive(bottom)], conclusions)


# Functions. A point comes as the function's value there.


def interpolation(known: Functions, first: Term, second: Term) -> Instance:
    """What a class says of two points (Taylor, Hendrickx and Glineur, 2017).

    A function with an L-Lipschitz gradient has the modulus -L, if it has no other.
    """
    is_one = first.op == second.op == "call" and first.value == second.value
    require(is_one and first.args[1:] == second.args[1:], "the functions differ")
    member = first.args[1:]
    mu, smooth, steep = (
        terms.entry(each, member[0]) if each and each.shape else each
        for each in (known.modulus, known.smoothness, known.lipschitz)
    )
    slope, other = (terms.gradient(first.value, *each.args) for each in (first, second))
    step, change = first.args[0] - second.args[0], slope - other
    rise, found = first - second - inner(other, step), list[Relation]()
    if mu := mu or (smooth and -smooth):
        found += [at_most(mu * square(step) / 2, rise)]
    if mu and smooth:
        curved = square(change) + mu * smooth * square(step)
        found += [at_most(curved - 2 * mu * inner(change, step), 2 * (smooth - mu) * rise)]
        found += [at_most(curved, (smooth + mu) * inner(change, step))]
        found += [at_most(rise, smooth * square(step) / 2), at_most(mu, smooth)]
        found += [at_most(square(change), smooth**2 * square(step)), at_most(ZERO, smooth)]
    if steep:
        found += [at_most(first - second, steep * length_of(step)), at_most(ZERO, steep)]
        found += [at_most(square(slope), steep**2)] * bool(mu or known.differentiable)
    if isinstance(known, Norms):
        found += [equal(first, inner(slope, first.args[0])), at_most(ZERO, first)]
        found += [at_most(side * inner(other, first.args[0]), first) for side in (1, -1)]
    premises = [at_most(*pair) for k in member for pair in ((ONE, k), (k, known.count or ZERO))]
    return Instance(premises, found)


def monotone(known: Functions, first: Term, second: Term) -> Instance:
    is_one = first.op == second.op == "call" and first.value == second.value
    require(is_one and isinstance(known, Norms) and known.monotone, "no norm is monotone")
    require(not known.count, "the rule needs one norm")
    (x,), (y,) = first.args, second.args
    return Instance([at_most(ZERO, x), at_most(x, y)], [at_most(first, second)])


def minimiser(known: Functions, least: Minimises) -> list[Relation | Fact]:
    """What follows from the hypothesis that a point is a minimiser."""
    name, point, weights = least.function, least.point, least.weights
    require((weights and weights.shape) == (known.count and (known.count,)), "weights are amiss")
    y, k = Variable("@y", point.shape), terms.var("@k")

    def mixed(reading: Callable[..., Term], x: Term) -> Term:
        if not weights:
            return reading(name, x)
        return over("sum", k, ONE, weights.shape[0], terms.entry(weights, k) * reading(name, x, k))

    gap = mixed(terms.call, y.term) - mixed(terms.call, point)
    bounds = [at_most(ZERO, gap)]
    if known.modulus and not weights:
        bounds.append(at_most(known.modulus * square(y.term - point) / 2, gap))
    if known.smoothness and not weights:
        bounds.append(at_most(square(mixed(terms.gradient, y.term)), 2 * known.smoothness * gap))
    found: list[Relation | Fact] = [for_all(y, Fact(bound)) for bound in bounds]
    is_flat = known.differentiable or known.smoothness
    return found + [equal(mixed(terms.gradient, point), ZERO)] * bool(is_flat)


def _named(*rules: Callable[..., Instance]) -> dict[str, Callable[..., Instance]]:
    return {rule.__name__: rule for rule in rules}


KINDS = {
    "": _named(have, cases, congruence, parts, to_squares, from_squares, power),
    "interpolation inequalities": _named(interpolation, monotone),
    "calculus": _named(integrals, converges),
    "induction": _named(induction),
    "termwise sums": _named(termwise, cauchy, peel, extreme, logarithms),
    "spectral facts": _named(eigenvalue, operator_norm, product, symmetric, semidefinite, root)
    | _named(trace_of_product, determinant, minkowski, rank_two, inverse, definite),
    "norm inequalities": _named(holder, triangle),
    "Gram matrix": _named(gram, weighted_gram),
}
RULES = {name: rule for rules in KINDS.values() for name, rule in rules.items()}
