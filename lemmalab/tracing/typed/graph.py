"""A graph whose numbers may be typed terms, such as an inner product of vectors of any length."""

import itertools
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from lemmalab.kernel.polynomials import Meter
from lemmalab.kernel.typed.forms import written
from lemmalab.kernel.typed.normal import Normaliser
from lemmalab.statements import terms
from lemmalab.statements.statement import Hypothesis, Relation, Variable
from lemmalab.statements.terms import Term, const, var
from lemmalab.tracing.branches import require_known
from lemmalab.tracing.graph import Graph, Untraceable, current, reached
from lemmalab.tracing.symbols import FLOAT, Symbol, constant, symbol

NODE_LIMIT = 5_000


class TypedGraph(Graph):
    """A node "term" stands for `self.parts[value]`.

    versions, member: what a library's function and an attribute are, for such arrays.
    names: those that are taken. sizes: those of the variables that are sizes.
    ends: the readings of the floats in the spaces.
    hypotheses: what the spaces say beyond the variables' domains.
    recipes: for each variable that is no argument of the lemma, how an instance gives its value.
    meanings: for the least entry of a difference, the comparison of arrays that it decides.
    """

    def __init__(
        self, versions: Callable[..., Any], member: Callable[..., Any], names: set[str]
    ) -> None:
        super().__init__(NODE_LIMIT)
        self.versions, self.names, self.normal = versions, names, Normaliser(Meter())
        self.member, self.sizes = member, set[str]()
        self.ends: dict[float, str] = {}
        self.parts: dict[Term, int] = {}
        self.hypotheses: list[Hypothesis] = []
        self.recipes: dict[str, Callable[[dict[str, Any]], Any]] = {}
        self.meanings: dict[Term, Relation] = {}
        self._terms: dict[int, Term] = {}

    def library(self, function: Any, known: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *arguments, **options: self.versions(function, known, arguments, options)

    def key(self, place: Symbol) -> Any:
        return place if place.value is None and self.is_whole(place.node) else place.__index__()

    def declare(self, variable: Variable) -> Term:
        self.normal = self.normal.declaring(variable)
        return variable.term

    def new_name(self, *wanted: str) -> str:
        primed = (name + "'" * count for count in itertools.count() for name in wanted)
        self.names.add(name := next(each for each in primed if each not in self.names))
        return name

    def term(self, place: int) -> Term:
        require_known(self, places := reached(self.nodes, [place], self._terms))
        for each in places:
            op, args, value = self.nodes[each]
            if op == "var":
                self._terms[each] = var(self.variables[each].name)
            else:
                self._terms[each] = terms.rebuilt(op, tuple(self._terms[a] for a in args), value)
        return self._terms[place]

    def number(self, term: Term, form: int = FLOAT) -> Symbol:
        names = [each.name for each in self.variables]
        if term.op == "const":
            return Symbol(constant(term.value).node, form)
        if term.op == "var" and term.value in names:
            return Symbol(names.index(term.value), form)
        place = self.add("term", (), Fraction(self.parts.setdefault(term, len(self.parts))))
        self._terms[place] = term
        return Symbol(place, form)


def graph() -> TypedGraph:
    found = current()
    assert isinstance(found, TypedGraph)
    return found


def scalar(value: Any) -> Term:
    return graph().term(symbol(value).node)


def index(*around: Term) -> Term:
    taken = graph().names.union(*(term.free for term in around))
    primed = (name + "'" * count for count in itertools.count() for name in "ijkl")
    return var(next(name for name in primed if name not in taken))


def size(count: Term) -> Term:
    """Write a length in the one way that equal lengths share."""
    normal = graph().normal
    require(normal.is_whole(count) and normal.is_evident(count), "a length may be negative")
    form = normal.value(count)
    offset = form.get(frozenset(), Fraction(0))
    rest = written({monomial: each for monomial, each in form.items() if monomial})
    if rest.op == "const" or not offset:
        return written(form)
    return rest + const(offset) if offset > 0 else rest - const(-offset)


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Untraceable(reason)
