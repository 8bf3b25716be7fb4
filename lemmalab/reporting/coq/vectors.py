"""A typed statement about numbers and inner products, as a scalar one about a Gram matrix.

The typed checker's rules have no counterparts in Coq. But in this fragment none is needed: Coq
itself expands each inner product, by induction on the length.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations_with_replacement
from typing import NamedTuple

from lemmalab.declaring.stated import with_definitions_substituted
from lemmalab.kernel import statement as scalar
from lemmalab.reporting.coq.statement import read_nodes
from lemmalab.reporting.coq.syntax import Unexportable, make, substituted
from lemmalab.statements.statement import Numbers, Relation, Statement, Variable
from lemmalab.statements.terms import Term, const, var


class Product(NamedTuple):
    """An inner product: `expanded` in the Gram matrix, and `stated` with vectors y0, y1, ...

    `general` is `expanded` for the length n, with its coefficients as they are stated.
    """

    expanded: Term
    stated: Term
    general: Term


def lowered(statement: Statement) -> tuple[scalar.Statement, list[Product]]:
    """Return a statement that implies this one, and its inner products, the innermost first."""
    statement = with_definitions_substituted(statement)
    sizes = {size for each in statement.variables for size in each.shape}
    is_plain = all(isinstance(v.domain, Numbers) and len(v.shape) < 2 for v in statement.variables)
    if not is_plain or len(sizes) > 1:
        raise Unexportable("it has more than numbers and vectors of one length")
    numbers = [v for v in statement.variables if not v.shape and v.term not in sizes]
    graph = _Graph(numbers, [each.name for each in statement.variables if each.shape])
    given = [bound for each in numbers for bound in _bounds(each)] + list(statement.hypotheses)
    goal = statement.goal
    if goal.op == "!=":
        goal = Relation(const(0), "<", abs(goal.left - goal.right))
    if goal.op == "<":
        given, goal = (
            [*given, Relation(goal.right, "<=", goal.left)],
            Relation(const(1), "<=", const(0)),
        )
    assumptions, goals = (tuple(map(graph.relation, each)) for each in (given, [goal]))
    order = range(len(graph.vectors))
    gram = tuple(tuple(graph.gram[min(i, j), max(i, j)] for j in order) for i in order)
    nodes, matrices = tuple(graph.nodes), (gram,) if gram else ()
    return scalar.Statement(graph.variables, nodes, assumptions, goals, matrices), graph.products()


def _end(term: Term | None) -> Fraction | None:
    return term.value if term and term.op == "const" else None


def _bounds(variable: Variable) -> list[Relation]:
    """The ends of its range that are open, or are no constants."""
    domain, term = variable.domain, variable.term
    assert isinstance(domain, Numbers)
    ends = (domain.low, domain.open_low, term), (term, domain.open_high, domain.high)
    return [
        Relation(a, "<" if is_open else "<=", b)
        for a, is_open, b in ends
        if a and b and (is_open or "const" not in (a.op, b.op))
    ]


class _Graph:
    def __init__(self, numbers: Sequence[Variable], vectors: Sequence[str]) -> None:
        pairs = list(combinations_with_replacement(range(len(vectors)), 2))
        own = [(v.name, v.domain) for v in numbers if isinstance(v.domain, Numbers)]
        self.variables = (
            *(scalar.Variable(name, _end(d.low), _end(d.high), d.whole) for name, d in own),
            *(
                scalar.Variable(
                    f"<{vectors[i]},{vectors[j]}>", Fraction(0) if i == j else None, None
                )
                for i, j in pairs
            ),
        )
        self.names, self.vectors = [name for name, _ in own], list(vectors)
        self.gram = {pair: len(own) + place for place, pair in enumerate(pairs)}
        self.nodes = [scalar.Node("var")] * len(self.variables)
        self.inner: dict[tuple[Term, Term], int] = {}
        self.node, self.number = cache(self._node), cache(self._number)

    def _node(self, op: str, *args: int, value: Fraction | None = None) -> int:
        self.nodes.append(scalar.Node(op, args, value))
        return len(self.nodes) - 1

    def relation(self, relation: object) -> scalar.Relation:
        if isinstance(relation, Relation) and relation.op == "!=":
            relation = Relation(const(0), "<", abs(relation.left - relation.right))
        if not isinstance(relation, Relation) or relation.op not in ("<=", "<", "=="):
            raise Unexportable("a relation is none of <=, < and ==")
        return scalar.Relation(self.number(relation.left), relation.op, self.number(relation.right))

    def _number(self, term: Term) -> int:
        is_length = term.op == "norm" and term.args[1:] == (const(2),)
        match term.op, term.args:
            case _ if term.shape:
                pass
            case "var", _ if term.value in self.names:
                return self.names.index(term.value)
            case "dot", (left, right):
                return self._product(left, right)
            case "norm", (vector, _) if is_length:
                return self.node("sqrt", self._product(vector, vector))
            case "pow", (Term("norm", (vector, order)), power) if order == power == const(2):
                return self._product(vector, vector)
            case op, args if op in scalar.ARITY and op != "var":
                return self.node(op, *map(self.number, args), value=term.value)
        raise Unexportable(f"it uses {term.op}")

    def _linear(self, vector: Term) -> list[tuple[int, int]]:
        """Return a vector as the nodes of coefficients, each with a vector among the variables."""
        scalars = [each for each in vector.args if not each.shape]
        parts = [self._linear(each) for each in vector.args if each.shape]
        match vector.op, parts, scalars:
            case "var", _, _:
                return [(self.number(const(1)), self.vectors.index(vector.value))]
            case "add" | "sub" | "neg", [*first, last], []:
                signed = last if vector.op == "add" else [(self.node("neg", c), k) for c, k in last]
                return [*(first[0] if first else ()), *signed]
            case "mul" | "div", [part], [factor] if vector.op == "mul" or vector.args[0].shape:
                return [(self.node(vector.op, c, self.number(factor)), k) for c, k in part]
        raise Unexportable(f"it uses {vector.op} on vectors")

    def _expansion(self, left: Term, right: Term) -> list[tuple[int, int, tuple[int, int]]]:
        return [
            (a, b, (min(i, j), max(i, j)))
            for a, i in self._linear(left)
            for b, j in self._linear(right)
        ]

    def _product(self, left: Term, right: Term) -> int:
        terms = (
            self.node("mul", self.node("mul", a, b), self.gram[pair])
            for a, b, pair in self._expansion(left, right)
        )
        return self.inner.setdefault(
            (left, right), reduce(lambda a, b: self.node("add", a, b), terms)
        )

    def products(self) -> list[Product]:
        terms, found = read_nodes(self.nodes), dict[Term, Product]()

        def stated(place: int) -> Term:
            return substituted(terms[place], {key: each.stated for key, each in found.items()})

        def entry(vector: Term) -> Term:
            if vector.op == "var":
                return make("at", var(f"y{self.vectors.index(vector.value)}"), var("i"))
            parts = (entry(e) if e.shape else stated(self.number(e)) for e in vector.args)
            return make(vector.op, *parts)

        for (left, right), place in self.inner.items():
            if terms[place].op != "var" and terms[place] not in found:
                vectors = [entry(each) for each in (left, right)]
                vectors = [e.args[0] if e.op == "at" else make("fun", var("i"), e) for e in vectors]
                parts = (
                    make(
                        "mul",
                        make("mul", stated(a), stated(b)),
                        make("dot", var("n"), *(var(f"y{k}") for k in pair)),
                    )
                    for a, b, pair in self._expansion(left, right)
                )
                general = reduce(lambda a, b: make("add", a, b), parts)
                found[terms[place]] = Product(
                    terms[place], make("dot", var("d"), *vectors), general
                )
        return list(found.values())
