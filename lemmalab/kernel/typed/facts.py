"""Facts: relations between two numbers, for all values of some variables.

A fact that is known is true wherever the operations on its surface are defined, the surface being
the operations on numbers that lead down from its sides. A fact that is proved is also defined
there. Whatever lies deeper, inside an array or a sum, has its value from normal.py.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from lemmalab.kernel.polynomials import require
from lemmalab.kernel.typed import calculus
from lemmalab.kernel.typed.normal import ONE, Normaliser, fresh, inner
from lemmalab.statements import terms
from lemmalab.statements.statement import Functions, Numbers, Relation, Symmetric, Variable
from lemmalab.statements.terms import Term, const, entry, of_matrix, substitute, var

ZERO = const(0)
_TOTAL = (
    *("add", "sub", "mul", "neg", "abs", "min", "max", "where", "floor", "ceil", "sign"),
    *("exp", "expm1", "sin", "cos", "atan", "sinh", "cosh", "tanh", "erf", "erfc"),
)


class Fact(NamedTuple):
    """Its variables are named @0, @1 and so on, from the last. No other name starts so."""

    goal: Relation
    variables: tuple[Variable, ...] = ()
    hypotheses: tuple[Relation, ...] = ()

    def substituted(self, values: Mapping[str, Term]) -> "Fact":
        return Fact(
            put(self.goal, values),
            tuple(moved(each, values) for each in self.variables if each.name not in values),
            tuple(put(each, values) for each in self.hypotheses),
        )


Gram = list[list[Term]]
"""A symmetric matrix of numbers that is positive semidefinite."""


class Instance(NamedTuple):
    """witness: a new variable, for some value of which the conclusions hold."""

    premises: Sequence[Relation | Fact]
    conclusions: Sequence[Relation | Fact | Gram]
    witness: Variable | None = None


def put(relation: Relation, values: Mapping[str, Term]) -> Relation:
    left, right = (substitute(side, values) for side in relation.terms)
    return Relation(left, relation.op, right)


def moved(variable: Variable, values: Mapping[str, Term]) -> Variable:
    """Substitute in a variable's shape and domain."""
    parts = {k: substitute(v, values) for k, v in vars(variable.domain).items() if type(v) is Term}
    shape = tuple(substitute(size, values) for size in variable.shape)
    return Variable(variable.name, shape, replace(variable.domain, **parts))  # type: ignore[arg-type]


def at_most(left: Term, right: Term) -> Relation:
    return Relation(left, "<=", right)


def for_all(variable: Variable, fact: Fact) -> Fact:
    bound = replace(variable, name=f"@{len(fact.variables)}")
    goal, variables, hypotheses = fact.substituted({variable.name: bound.term})
    return Fact(goal, (bound, *variables), hypotheses)


def for_each(index: Term, low: Term, high: Term, fact: Fact) -> Fact:
    return for_all(Variable(index.value, (), Numbers(low, high, whole=True)), fact)


def in_numbers(relation: Relation) -> Fact:
    """Say the same of numbers: of entries, of a quadratic form, or of a distance."""
    left, op, right = relation.left, relation.op, relation.right
    if not (shape := left.shape or right.shape):
        return Fact(relation)
    if op == "<<":
        v = Variable("@v", shape[:1])
        return for_all(v, Fact(at_most(v.term @ left @ v.term, v.term @ right @ v.term)))
    if op == "!=":
        return Fact(Relation(ZERO, "<", inner(left - right, left - right)))
    index = var(f"@i{len(shape)}")
    left, right = (entry(side, index) if side.shape else side for side in relation.terms)
    return for_each(index, ONE, shape[0], in_numbers(Relation(left, op, right)))


def consequences(known: Relation | Fact) -> list[Fact]:
    """Equal arrays also have equal inner products with any other."""
    if isinstance(known, Fact):
        return [known]
    gap = known.right - known.left
    if known.op != "==" or not gap.shape:
        return [in_numbers(known)]
    other = Variable("@w", gap.shape)
    return [in_numbers(known), for_all(other, Fact(Relation(inner(other.term, gap), "==", ZERO)))]


def membership(term: Term, domain: object) -> list[Fact]:
    """What it means to lie in a domain, apart from being whole or symmetric."""
    if isinstance(domain, Symmetric) and len(term.shape) > 2:
        index = var(f"@i{len(term.shape)}")
        facts = membership(entry(term, index), domain)
        return [for_each(index, ONE, term.shape[0], each) for each in facts]
    if not isinstance(domain, Numbers | Symmetric):
        return []
    least = most = term
    if isinstance(domain, Symmetric):
        least, most = of_matrix("eigmin", term), of_matrix("eigmax", term)
    ends = (domain.low, domain.open_low, least), (most, domain.open_high, domain.high)
    found = [Relation(a, "<" if strict else "<=", b) for a, strict, b in ends if a and b]
    if isinstance(domain, Symmetric):
        low, high = (
            end and end * terms.identity(term.shape[0]) for end in (domain.low, domain.high)
        )
        found += [Relation(a, "<<", b) for a, b in ((low, term), (term, high)) if a and b]
    return [in_numbers(each) for each in found]


def definedness(normal: Normaliser, *sides: Term, surface: bool = False) -> list[Fact]:
    """List facts whose proof shows that the terms are defined, but for their `surface`."""
    found: dict[tuple[Term, bool], list[Fact]] = {}

    def visit(term: Term, on_surface: bool) -> list[Fact]:
        if (term, on_surface) not in found:
            normal.meter.charge(1000)
            found[term, on_surface] = [*dict.fromkeys(needs(term, on_surface))]
        return found[term, on_surface]

    def needs(term: Term, on_surface: bool) -> Iterator[Fact]:
        if term.op == "integral":
            yield from (fact for end in term.args[1:3] for fact in visit(end, False))
            yield from visit(calculus.integrand(term, fresh(term)), True)
            yield from existence(term)
            return
        on_surface = on_surface and term.op in terms.ENTRYWISE and not term.shape
        for place, part in enumerate(term.args):
            if is_body := term.op in terms.BINDERS and place == 3:
                part = substitute(part, {term.args[0].value: fresh(term)})
            for fact in visit(part, on_surface):
                if is_body:
                    yield for_each(fresh(term), term.args[1], term.args[2], fact)
                elif term.op == "where" and place and not term.shape:
                    chosen = Relation(ZERO, "<", term.args[0]), at_most(term.args[0], ZERO)
                    yield fact._replace(hypotheses=(chosen[place - 1], *fact.hypotheses))
                else:
                    yield fact
        if term.op in terms.ENTRYWISE:
            partial = 1 / term.args[1] if term.op == "div" else term
            yield from () if on_surface or is_total(term) else [_computable(partial)]
        elif term.op in terms.INDEXED:
            require(all(map(normal.is_whole, term.args[1:3])), "a range may not be whole")
            if term.op not in ("sum", "product"):
                yield Fact(at_most(*term.args[1:3]))
        else:
            yield from map(in_numbers, _conditions(normal, term))

    return [*dict.fromkeys(fact for side in sides for fact in visit(side, surface))]


def between(integral: Term, claim: Callable[[Term, int], Relation], *, inside: bool) -> list[Fact]:
    """Claim something at each point between its ends, which are in order or, with -1, reversed."""
    (low, high), t = integral.args[1:3], fresh(integral)
    op, end = "<" if inside else "<=", None if high == terms.INFINITY else high
    found = [for_all(Variable(t.value, (), Numbers(low, end, inside, inside)), Fact(claim(t, 1)))]
    given = Relation(high, "<", low), Relation(high, op, t), Relation(t, op, low)  # type: ignore[arg-type]
    return found + [for_all(Variable(t.value), Fact(claim(t, -1), (), given))] * bool(end)


def continuity(integral: Term) -> list[Fact]:
    def is_defined(t: Term, _: int) -> Relation:
        return Relation(calculus.guarded(integral, t), "==", calculus.guarded(integral, t))

    return between(integral, is_defined, inside=False)


def existence(integral: Term) -> list[Fact]:
    if integral.args[2] != terms.INFINITY:
        return continuity(integral)
    mass = calculus.mass(integral, fresh(integral))
    return [*continuity(integral), Fact(Relation(ZERO, "<", mass))]


def is_total(term: Term) -> bool:
    """Say whether an entrywise operation is plainly defined wherever its arguments are."""
    if term.op in ("div", "pow") and (last := term.args[1]).op == "const":
        return last.value != 0 if term.op == "div" else last.value >= 0 and last.value % 1 == 0
    return term.op in _TOTAL


@lru_cache(maxsize=2**12)
def has_total_surface(term: Term) -> bool:
    is_deeper = term.op not in terms.ENTRYWISE
    return is_deeper or (is_total(term) and all(map(has_total_surface, term.args)))


def is_size(term: Term, normal: Normaliser) -> bool:
    """Say whether no entry is negative, by the way it is written: expanding would hide a square."""
    if term.op in ("sum", "stack"):
        return is_size(substitute(term.args[3], {term.args[0].value: fresh(term)}), normal)
    if term.op in ("add", "mul", "div", "dot", "where", "entry"):
        parts = term.args[term.op == "where" : 1 if term.op == "entry" else None]
        return all(is_size(each, normal) for each in parts)
    is_square = term.op == "pow" and term.args[1] == const(2)
    return is_square or (not term.shape and normal.sign(term) >= 0)


def _computable(term: Term) -> Fact:
    """Each entry equals itself, which takes the operation to be defined."""
    if not term.shape:
        return Fact(Relation(term, "==", term))
    index = var(f"@i{len(term.shape)}")
    parts = (entry(each, index) if each.shape else each for each in term.args)
    return for_each(index, ONE, term.shape[0], _computable(terms.apply(term.op, *parts)))


def _conditions(normal: Normaliser, term: Term) -> list[Relation]:
    def within(index: Term, size: Term | None) -> list[Relation]:
        require(normal.is_whole(index), "an index may not be whole")
        return [at_most(ONE, index), at_most(index, size or index)]

    require(term.op not in ("mean", "chance", "opaque"), f"no rule speaks of {term.op}")
    match term.op, term.args:
        case "entry", (array, index):
            return within(index, array.shape[0])
        case "identity", (size,):
            return within(size, None)
        case "norm", (_, order):
            return [Relation(ZERO, "<", order)]
        case "inverse", (matrix,):
            return [Relation(of_matrix("det", matrix), "!=", ZERO)]
        case "root", (matrix,):
            return [symmetry(matrix), positivity(matrix)]
        case "call" | "gradient", (_, *member):
            known = normal.variables[term.value].domain
            assert isinstance(known, Functions)
            has_slope = known.differentiable or known.smoothness or known.modulus
            require(term.op == "call" or has_slope, f"{term.value} may have no gradient")
            return within(member[0], known.count) if member else []
    return []


def symmetry(matrix: Term) -> Relation:
    return Relation(matrix, "==", terms.transpose(matrix))


def positivity(matrix: Term) -> Relation:
    return Relation(0 * matrix, "<<", matrix)
