"""What a typed term or fact means in Coq. Each operation is copied, and nothing is simplified."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lemmalab.kernel.typed.facts import Fact
from lemmalab.kernel.typed.forms import Form
from lemmalab.reporting.coq.statement import conditions, in_coq
from lemmalab.reporting.coq.syntax import ONE, ZERO, Unexportable, is_polynomial, make
from lemmalab.reporting.coq.typed import forms, trees
from lemmalab.reporting.coq.typed.context import Declared, index_of, type_of
from lemmalab.reporting.coq.typed.trees import array, at, binding, fun, nat
from lemmalab.statements.statement import Numbers
from lemmalab.statements.terms import ENTRYWISE, INDEXED, Term, const, var

MAX_INDEX = 1000
"""Coq writes natural numbers in unary."""

_PRODUCTS = {(1, 1): "dot", (2, 1): "matvec", (1, 2): "vecmat", (2, 2): "matmul"}


def gradient_of(function: str) -> str:
    return f"#{function}"


@dataclass(frozen=True)
class Meaning:
    """variables: each name's declaration. Asking for one may add a step to the proof."""

    variables: Mapping[str, Callable[[], Declared]] = field(default_factory=dict)
    depth: int = 0
    _known: dict[Term, Term] = field(default_factory=dict)

    def declaring(self, name: str, declared: Callable[[], Declared]) -> "Meaning":
        return Meaning({**self.variables, name: declared}, self.depth)

    def _bound(self, name: str, axes: int | None) -> tuple["Meaning", str]:
        new = f"i{self.depth}" if axes is None else f"y{axes}_{self.depth}"
        declared = Declared(new, "nat" if axes is None else type_of(axes))
        return replace(self.declaring(name, lambda: declared), depth=self.depth + 1), new

    def index(self, term: Term) -> Term:
        def leaf(part: Term) -> Form | None:
            if part.op == "var" and (declared := self.variables[part.value]()).type == "nat":
                return forms.unknown(var(declared.name))
            if not is_polynomial(part):
                raise Unexportable("an index or a size is not made of natural numbers")
            return None

        form = forms.expanded(term, leaf)
        if any(value.denominator > 1 or abs(value) > MAX_INDEX for value in form.values()):
            raise Unexportable("an index or a size is no small natural number")
        return index_of(form)

    def sizes(self, term: Term) -> list[Term]:
        return [self.index(size) for size in term.shape]

    def fact(self, fact: Fact) -> Term:
        [claim] = self._claims(fact, is_about_terms=False)
        return claim

    def definedness(self, fact: Fact) -> list[Term]:
        """Say what a fact of `facts.definedness` is there to show."""
        return self._claims(fact, is_about_terms=fact.goal.left == fact.goal.right)

    def _claims(self, fact: Fact, is_about_terms: bool) -> list[Term]:
        if not fact.variables:
            given = [make(each.op, *map(self, each.terms)) for each in fact.hypotheses]
            goals = [make(fact.goal.op, *map(self, fact.goal.terms))]
            if is_about_terms:
                inner = conditions(*map(self, fact.goal.left.args))
                goals = [trees.required(e) for e in conditions(goals[0].args[0]) if e not in inner]
            return [trees.implied(given, goal) for goal in goals]
        first, *others = fact.variables
        is_index = isinstance(first.domain, Numbers) and first.domain.whole
        if not is_index and first.domain != Numbers():
            raise Unexportable("the library for Coq has no integral")
        inside, name = self._bound(first.name, None if is_index else len(first.shape))
        claims = inside._claims(fact._replace(variables=tuple(others)), is_about_terms)
        if is_index:
            return [
                make("each", *map(self.index, first.parameters), binding(name, e)) for e in claims
            ]
        return [trees.for_all(type_of(len(first.shape)), [name], each) for each in claims]

    def surface(self, *sides: Term) -> list[Term]:
        """List what makes the operations on numbers defined, from the sides down."""
        deeper: dict[Term, Term] = {}

        def copied(term: Term) -> Term:
            if term.op in ENTRYWISE and not term.shape:
                return _operation(term.op, *map(copied, term.args))
            return term if term.op == "const" else deeper.setdefault(term, var(f"x{len(deeper)}"))

        found = conditions(*(copied(side) for side in sides if not any(e.shape for e in sides)))
        values = {unknown.value: self(term) for term, unknown in deeper.items()}
        return [trees.put(trees.required(each), values) for each in found]

    def __call__(self, term: Term) -> Term:
        if term not in self._known:
            self._known[term] = self._tree(term)
        return self._known[term]

    def _tree(self, term: Term) -> Term:
        match term.op, term.args:
            case "const" | "pi", _:
                return term
            case "var", _:
                declared = self.variables[term.value]()
                own = var(declared.name)
                return make("INR", nat(own)) if declared.type == "nat" else own
            case op, args if op in ENTRYWISE:
                parts = [(self(each), bool(each.shape)) for each in args]
                return entrywise(len(term.shape), parts, lambda *each: _operation(op, *each))
            case "entry", (source, place):
                return at(self(source), self.index(place))
            case op, (index, low, high, body) if op in INDEXED:
                inside, name = self._bound(index.value, None)
                if op == "stack":
                    return fun(name, inside(body))
                ends = self.index(low), self.index(high)
                parts = [(inside(body), True)]
                return entrywise(
                    len(term.shape), parts, lambda e: make(op.title(), *ends, fun(name, e))
                )
            case "dot", (Term("dot", (u, a)), v) if u.shape == v.shape == a.shape[1:]:
                return make("form", *self.sizes(v), self(a), self(u), self(v))
            case "dot", (left, right):
                op = _PRODUCTS[len(left.shape), len(right.shape)]
                return make(op, self.index(right.shape[0]), self(left), self(right))
            case "identity", _:
                return make("Id")
            case "transpose" | "outer", args:
                return make(term.op, *map(self, args))
            case "trace" | "eigmax" | "eigmin" | "det" | "inverse", (matrix,):
                return make(term.op, self.index(matrix.shape[0]), self(matrix))
            case "frobenius" | "operator" | "nuclear", (matrix,):
                return make(term.op, *self.sizes(matrix), self(matrix))
            case "norm", (vector, *order):
                given = *self.sizes(vector), self(vector)
                op = {(): "norm_max", (ONE,): "norm_1", (const(2),): "norm"}.get(tuple(order), "")
                return make(op, *given) if op else make("norm_p", self(*order), *given)
            case "call" | "gradient", (point, *member):
                name = term.value if term.op == "call" else gradient_of(term.value)
                args = var(self.variables[name]().name), *map(self.index, member), self(point)
                return Term("apply", args, len(point.shape))
        raise Unexportable(f"the library for Coq has no {term.op}")


def entrywise(axes: int, parts: Sequence[tuple[Term, bool]], join: Callable[..., Term]) -> Term:
    """Join corresponding entries. Each part comes with whether it is an array."""
    if not axes:
        return join(*(part for part, _ in parts))

    def entry(place: Term) -> Term:
        rows = [(at(part, place) if is_array else part, is_array) for part, is_array in parts]
        return entrywise(axes - 1, rows, join)

    return array(entry, *(part for part, _ in parts))


def _operation(op: str, *args: Term) -> Term:
    match op, args:
        case "ceil", (x,):
            return -make("floor", -x)
        case "sign", (x,):
            return make("where", x, ONE, make("where", -x, const(-1), ZERO))
    return in_coq(make(op, *args))
