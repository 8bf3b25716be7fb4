"""Every entry of a term as a polynomial in atoms, in a way that is right for every size.

Products of arrays are written out as sums over indices, and sums are distributed over addition.
What remains is an atom: a term such as the sum of x_i A_ij y_j, an eigenvalue or a function's
value, with its arguments in this same form and its indices named #0, #1, and so on.

Here every term has a value. An operation gives 0 where it is undefined, and an array has an entry
at every index: a variable repeats its own, and a formula goes on applying. facts.py says what it
takes for a term to be defined, and then none of these values is read.
"""

import copy
import itertools
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce

from lemmalab.kernel.polynomials import Meter, require
from lemmalab.kernel.typed.calculus import integrand
from lemmalab.kernel.typed.forms import (
    UNIT,
    Form,
    Monomial,
    combined,
    factors,
    monic,
    number,
    ordered,
    rank,
    written,
)
from lemmalab.statements import terms
from lemmalab.statements.statement import Numbers, Symmetric, Variable
from lemmalab.statements.terms import Term, const, entry, over, substitute, var

Ranges = Mapping[Term, tuple[Term, Term]]

ONE = const(1)
NORMS = ("norm", *terms.MATRIX_NORMS)
WRITTEN_OUT = 12
"""A sum of up to this many terms, or a power up to this one, is expanded."""

_ONE = Fraction(1)
_PAIRWISE = {"sum": "add", "product": "mul", "maximum": "max", "minimum": "min"}


def fresh(*around: Term) -> Term:
    """An index that is free in none of these terms."""
    taken = frozenset[str]().union(*(term.free for term in around))
    return var(next(f"#{n}" for n in itertools.count() if f"#{n}" not in taken))


def picked(array: Term, *indices: Term) -> Term:
    return reduce(entry, indices, array)


def inner(left: Term, right: Term) -> Term:
    """The sum of the products of corresponding entries."""
    require(left.shape == right.shape, "an inner product needs arrays of one shape")
    if len(left.shape) < 2:
        return left @ right if left.shape else left * right
    index = fresh(left, right)
    return over("sum", index, ONE, left.shape[0], inner(entry(left, index), entry(right, index)))


class Normaliser:
    """definitions: terms that stand for variables. No defined variable occurs in any of them."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.variables: dict[str, Variable] = {}
        self.definitions: dict[str, Term] = {}
        self._known: dict[object, Form] = {}
        self._before: tuple[str, Normaliser] | None = None
        self._after: dict[Variable, Normaliser] = {}

    def declaring(self, variable: Variable) -> "Normaliser":
        """A term without the new variable keeps its form, which is then worked out only once."""
        if variable not in self._after:
            other = self._after[variable] = copy.copy(self)
            other.variables = self.variables | {variable.name: variable}
            other._known, other._before, other._after = {}, (variable.name, self), {}
        return self._after[variable]

    def defining(self, name: str, term: Term) -> "Normaliser":
        other, term = copy.copy(self), substitute(term, self.definitions)
        require(name not in {*term.free, *self.definitions}, "a definition is circular")
        earlier = {key: substitute(each, {name: term}) for key, each in self.definitions.items()}
        other.definitions = earlier | {name: term}
        other._known, other._before, other._after = {}, None, {}
        return other

    def domain(self, atom: Term) -> Numbers:
        """What is declared of a variable or of its entry. A bound index is whole."""
        while atom.op == "entry":
            atom = atom.args[0]
        if atom.op == "var" and atom.value in self.variables:
            declared = self.variables[atom.value].domain
            return declared if isinstance(declared, Numbers) else Numbers()
        return Numbers(whole=atom.op in ("var", "floor", "ceil"))

    def is_whole(self, term: Term) -> bool:
        return all(
            coefficient.denominator == 1 and all(self.domain(atom).whole for atom, _ in monomial)
            for monomial, coefficient in self.value(term).items()
        )

    def is_evident(self, slack: Term, depth: int = 3) -> bool:
        """Say whether the ranges of the whole variables plainly make this non-negative."""
        form = self.value(slack)
        if all(self.domain(atom).whole and atom.op == "var" for m in form for atom, _ in m):
            for monomial, coefficient in ordered(form):
                if [power for _, power in monomial] == [1] and depth > 0:
                    [(atom, _)] = monomial
                    end = self.domain(atom).low if coefficient > 0 else self.domain(atom).high
                    if end and self.is_evident(slack + coefficient * (end - atom), depth - 1):
                        return True
        return self.sign(slack) >= 0

    def sign(self, term: Term, counting: frozenset[Term] = frozenset()) -> int:
        """Return 1 if its form makes it positive, 0 if not negative, and otherwise -1.

        counting: the bound indices that are positive.
        """

        def of(atom: Term) -> int:
            if atom.op in _PAIRWISE:
                index, low, high, body = atom.args
                inside = counting | {index} if self.sign(low, counting) > 0 else counting - {index}
                return min(self.sign(body, inside), int(self.is_evident(high - low)))
            if atom.op in ("div", "sqrt", "abs"):
                return max(self.sign(atom.args[-1], counting), -(atom.op == "div"))
            if atom.op in ("pow", "max", "min", "where"):
                signs = [self.sign(each, counting) for each in atom.args]
                return {"pow": signs[0], "max": max(signs)}.get(atom.op, min(signs[-2:]))
            domain = self.domain(atom)
            if domain.low and domain.low.op == "const" and domain.low.value >= 0:
                return int(domain.low.value > 0 or domain.open_low)
            return 1 if atom.op == "exp" or atom in counting else -(atom.op not in NORMS)

        signs = [
            min((max(of(a), -(p % 2)) for a, p in monomial), default=1) if coefficient > 0 else -1
            for monomial, coefficient in self.value(term).items()
        ]
        return -1 if -1 in signs else max(signs, default=0)

    def times(self, *forms: Form) -> Form:
        total = {UNIT: Fraction(1)}
        for form in forms:
            self.meter.charge(300 * len(total) * len(form))
            pairs = itertools.product(total.items(), form.items())
            total = combined(*((a * b, self._joined(m, n)) for (m, a), (n, b) in pairs))
        return total

    def _joined(self, left: Monomial, right: Monomial) -> Form:
        powers = dict(left)
        for atom, power in right:
            powers[atom] = powers.get(atom, 0) + power
        for atom, power in powers.items():
            is_root = power > 1 and atom.op == "sqrt" and self.sign(atom.args[0]) >= 0
            if is_root or (power > 1 and atom.op in ("abs", "norm", "frobenius")):
                rest = frozenset((a, p) for a, p in (powers | {atom: power - 2}).items() if p)
                square = atom.args[0] if is_root else inner(atom.args[0], atom.args[0])
                return self.times({rest: Fraction(1)}, self.value(square))
        return {frozenset(powers.items()): _ONE}

    def value(self, term: Term, *at: Term) -> Form:
        """Return the entry at these indices, one for each axis."""
        if (form := self._known.get((term, at))) is None:
            if (owner := self._owner(term, *at)) is not self:
                form = owner.value(term, *at)
            else:
                self.meter.charge(1500)
                require(len(at) == len(term.shape), "an array stands where a number must")
                form = (self._entrywise if term.op in terms.ENTRYWISE else self._other)(term, at)
            self._known[term, at] = form
        return form

    def _owner(self, *parts: Term) -> "Normaliser":
        """The earliest normaliser that has all the variables of these terms."""
        owner, names = self, frozenset[str]().union(*(part.free for part in parts))
        while owner._before and owner._before[0] not in names:
            owner = owner._before[1]
        return owner

    def _atom(self, term: Term) -> Form:
        return self._owner(term)._known.setdefault((term, ()), {frozenset({(term, 1)}): _ONE})

    def _entrywise(self, term: Term, at: tuple[Term, ...]) -> Form:
        forms = [self.value(each, *at[: len(each.shape)]) for each in term.args]
        first, exponent = forms[0], number(forms[-1])
        match term.op:
            case "add" | "sub":
                return combined((1, first), (1 if term.op == "add" else -1, forms[1]))
            case "neg":
                return combined((-1, first))
            case "mul":
                return self.times(*forms)
            case "div":
                return self.times(first, self._multiplicative("div", forms[1]))
            case "abs":
                return self._multiplicative("abs", first)
            case "pow" if exponent in range(-WRITTEN_OUT, WRITTEN_OUT + 1) and exponent is not None:
                base = first if exponent >= 0 else self._multiplicative("div", first)
                return self.times(*[base] * abs(int(exponent)))
            case "pow" if exponent == Fraction(1, 2):
                return self._atom(terms.apply("sqrt", written(first)))
            case "where" if (condition := number(first)) is not None:
                return forms[1 if condition > 0 else 2]
        return self._atom(terms.apply(term.op, *map(written, forms)))

    def _multiplicative(self, op: str, form: Form) -> Form:
        """An absolute value or a reciprocal, factor by factor."""
        if not form:
            return form
        leading, form = monic(form)
        parts = [{UNIT: abs(leading) if op == "abs" else 1 / leading}]
        for part, power in factors(*form) if len(form) == 1 else [(written(form), 1)]:
            if op == "div":
                whole = self.value(part.args[1]) if part.op == "div" else self._atom(1 / part)
            else:
                whole = self._atom(part if part.op in ("abs", *NORMS) else abs(part))
            parts += [whole] * power
        return self.times(*parts)

    def _other(self, term: Term, at: tuple[Term, ...]) -> Form:
        op, args, index = term.op, term.args, fresh(term, *at)
        match op, args:
            case "const", _:
                return combined((term.value, {UNIT: Fraction(1)}))
            case "var", _ if term.value in self.definitions:
                return self.value(self.definitions[term.value], *at)
            case "var" | "pi", _:
                declared = self.variables.get(term.value)
                if declared and isinstance(declared.domain, Symmetric):
                    at = (*at[:-2], *sorted(at[-2:], key=rank))
                return self._atom(picked(term, *at))
            case "entry", (array, place):
                return self.value(array, written(self.value(place)), *at)
            case "identity", _:
                if (gap := number(self.value(at[0] - at[1]))) is not None:
                    return self.value(const(gap == 0))
                return self._atom(picked(terms.identity(ONE), *sorted(at, key=rank)))  # of any size
            case "transpose", (matrix,):
                return self.value(matrix, *at[::-1])
            case "outer", (left, right):
                return self.value(entry(left, at[0]) * entry(right, at[1]))
            case "dot", (left, right):
                rows = len(left.shape) - 1
                product = picked(left, *at[:rows], index) * picked(right, index, *at[rows:])
                return self._folded("sum", index, ONE, right.shape[0], product)
            case "trace", (matrix,):
                diagonal = picked(matrix, index, index)
                return self._folded("sum", index, ONE, matrix.shape[0], diagonal)
            case "stack", (bound, _, _, body):
                return self.value(substitute(body, {bound.value: at[0]}), *at[1:])
            case _, (bound, low, high, body) if op in _PAIRWISE:
                body = picked(substitute(body, {bound.value: index}), *at)
                return self._folded(op, index, low, high, body)
            case "integral", (_, low, high, _):
                low, body = (written(self.value(each)) for each in (low, integrand(term, index)))
                high = high if high == terms.INFINITY else written(self.value(high))
                return self._atom(over(op, index, low, high, body))
            case "norm", (vector, *order) if not order or number(self.value(*order)) != 2:
                size, part = vector.shape[0], abs(entry(vector, index))
                if not order:
                    return self._folded("maximum", index, ONE, size, part)
                return self.value(over("sum", index, ONE, size, part ** order[0]) ** (1 / order[0]))
            case "eigmin", (matrix,):
                return self.value(-terms.of_matrix("eigmax", -matrix))
            case "eigmax", (matrix,):
                scale, matrix = self.scaled((matrix + terms.transpose(matrix)) / 2, signed=False)
                return combined((scale, self._atom(terms.of_matrix(op, matrix))))
            case _, (array, *order) if op in NORMS:
                scale, array = self.scaled(array, signed=True)
                atom = terms.rebuilt(op, (array, *(const(2) for _ in order)))
                return combined((abs(scale), self._atom(atom)))
            case "det" | "inverse" | "root" | "call" | "gradient", _:
                whole = terms.rebuilt(op, tuple(map(self.array, args)), term.value)
                if op in ("inverse", "root") and self.is_symmetric(args[0]):
                    at = tuple(sorted(at, key=rank))
                return self._atom(picked(whole, *at))
        raise ValueError(f"no rule speaks of {op}")

    def is_symmetric(self, matrix: Term) -> bool:
        return not self.entries(matrix - terms.transpose(matrix))[1]

    def entries(self, array: Term) -> tuple[list[Term], Form]:
        """Return new indices, and the entry at them."""
        indices: list[Term] = []
        for _ in array.shape:
            indices.append(fresh(array, *indices))
        return indices, self.value(array, *indices)

    def array(self, term: Term) -> Term:
        """Return an equal term, which is the same for arrays with the same entries."""
        indices, form = self.entries(term)
        body = written(form)
        for index, size in reversed([*zip(indices, term.shape, strict=True)]):
            is_bare = body.op == "entry" and body.args[1] == index and body.args[0].shape[0] == size
            is_bare = is_bare and index.value not in body.args[0].free
            body = body.args[0] if is_bare else over("stack", index, ONE, size, body)
        return body

    def scaled(self, array: Term, *, signed: bool) -> tuple[Fraction, Term]:
        """Take out a rational factor, which is 0 for a zero array."""
        if not (form := self.entries(array)[1]):
            return Fraction(0), array
        leading = monic(form)[0] if signed else abs(monic(form)[0])
        return leading, self.array(array / leading)

    def _folded(self, op: str, index: Term, low: Term, high: Term, body: Term) -> Form:
        require(self.is_whole(low) and self.is_whole(high), f"an end of a {op} may not be whole")
        low, high, last = *(written(self.value(e)) for e in (low, high)), self.value(high - low)
        if (count := number(last)) is not None and count < WRITTEN_OUT:
            parts = [substitute(body, {index.value: low + k}) for k in range(int(count) + 1)]
            whole = reduce(lambda a, b: terms.apply(_PAIRWISE[op], a, b), parts) if parts else None
            return self.value(whole or const(op == "product"))
        if op == "sum":
            return self._summed({index: (low, high)}, self.value(body))
        return self._atom(over(op, index, low, high, written(self.value(body))))

    def _summed(self, ranges: Ranges, form: Form) -> Form:
        """Sum over indices whose ranges do not depend on each other."""
        names, parts = {index.value for index in ranges}, []
        for monomial, coefficient in form.items():
            inside = frozenset(factor for factor in monomial if factor[0].free & names)
            owner = self._owner(*itertools.chain(*ranges.values()), *dict(inside))
            if (key := (frozenset(ranges.items()), inside)) not in owner._known:
                owner._known[key] = owner._contracted(ranges, inside)
            parts.append((1, self.times({monomial - inside: coefficient}, owner._known[key])))
        return combined(*parts)

    def _contracted(self, ranges: Ranges, monomial: Monomial) -> Form:
        require(len(ranges) <= 9, "a sum has too many indices")
        names, body = {index.value for index in ranges}, written({monomial: Fraction(1)})
        ends = [end for pair in ranges.values() for end in pair]
        for index, (low, high) in ranges.items():
            if index.value not in body.free:
                count = high - low + 1
                count = count if self.is_evident(count) else terms.apply("max", count, const(0))
                return self._summed(_without(ranges, index), self.value(count * body))
        for atom, power in factors(monomial):
            if atom.op == "sum" and not (atom.args[1].free | atom.args[2].free) & names:
                (bound, low, high, inside), index = atom.args, fresh(body, *ranges, *ends)
                rest = written({monomial - {(atom, power)}: Fraction(1)}) * atom ** (power - 1)
                opened = self.value(rest * substitute(inside, {bound.value: index}))
                return self._summed({**ranges, index: (low, high)}, opened)
            for index, other in _equated(atom):
                if index in ranges and self._runs_within(other, ranges[index], ranges):
                    merged = self.value(substitute(body, {index.value: other}))
                    return self._summed(_without(ranges, index), merged)
        if not ranges:
            return {monomial: Fraction(1)}
        return self._renamed(ranges, body, [*ends, *map(var, body.free - names)])

    def _runs_within(self, place: Term, ends: tuple[Term, Term], ranges: Ranges) -> bool:
        if place not in ranges and any(index.value in place.free for index in ranges):
            return False
        low, high = ranges.get(place, (place, place))
        is_inside = self.is_evident(low - ends[0]) and self.is_evident(ends[1] - high)
        return is_inside and self.is_whole(place)

    def _renamed(self, ranges: Ranges, body: Term, around: list[Term]) -> Form:
        """Make the atom, with the indices in an order that does not depend on their names."""

        def role(index: Term) -> tuple[str, ...]:
            marks = {each.value: var("#this" if each == index else "#that") for each in ranges}
            return *map(rank, ranges[index]), rank(written(self.value(substitute(body, marks))))

        roles = {index: role(index) if len(ranges) > 1 else () for index in ranges}
        groups = [[i for i in ranges if roles[i] == each] for each in sorted(set(roles.values()))]
        names: list[Term] = []
        for _ in ranges:
            names.append(fresh(*around, *names))
        require(math.prod(math.factorial(len(g)) for g in groups) <= 720, "a sum is too symmetric")
        candidates = []
        for order in itertools.product(*map(itertools.permutations, groups)):
            self.meter.charge(10_000 * len(ranges))
            pairs = [*zip(itertools.chain(*order), names, strict=True)]
            scale, form = monic(self.value(substitute(body, {i.value: new for i, new in pairs})))
            atom = written(form)
            for index, new in reversed(pairs):
                atom = over("sum", new, *ranges[index], atom)
            candidates.append((scale, atom))
        scale, atom = min(candidates, key=lambda pair: rank(pair[1]))
        return combined((scale, self._atom(atom)))


def _without(ranges: Ranges, index: Term) -> Ranges:
    return {each: ends for each, ends in ranges.items() if each != index}


def _equated(atom: Term) -> Iterable[tuple[Term, ...]]:
    """An entry of the identity is 0 unless its indices are equal."""
    is_unit = atom.op == atom.args[0].op == "entry" if atom.args else False
    if is_unit and atom.args[0].args[0].op == "identity":
        return itertools.permutations((atom.args[0].args[1], atom.args[1]))
    return ()
