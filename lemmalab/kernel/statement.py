"""The statement about numbers to which terms are lowered, for provers and for certificates.

A statement says: at every point of the variables' ranges, either some assumption is defined and
false, or every goal is defined and true. So a proof must show that a goal's divisions, roots and
logarithms are defined, and may lean on an assumption only where that is defined.

An expression is a number: its place in `nodes`. Node i is variable i, for each variable, and a
node's arguments come before it. Values are real numbers. A node is defined where its arguments
are and its operation is, and these operations need a word:

    where(c, a, b)   a if c > 0, else b. The one not chosen need not be defined.
    div(a, b)        needs b != 0.
    pow(a, b)        needs a > 0, or a = 0 and b >= 0 (0^0 is 1), or a < 0 and a whole b.
    gamma, lgamma and digamma need a positive argument.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from lemmalab.statements import statement as typed
from lemmalab.statements.terms import FUNCTIONS, Term, var, walk

ARITY = {
    **dict.fromkeys(("var", "const", "pi"), 0),
    **dict.fromkeys(("neg", "abs", "floor", *FUNCTIONS), 1),
    **dict.fromkeys(("add", "sub", "mul", "div", "pow", "min", "max"), 2),
    "where": 3,
}


class Variable(NamedTuple):
    """A real or whole number in [low, high]. An end that is None is infinite."""

    name: str
    low: Fraction | None
    high: Fraction | None
    integer: bool = False


class Node(NamedTuple):
    """An operation on earlier nodes. Only "const" has a value."""

    op: str
    args: tuple[int, ...] = ()
    value: Fraction | None = None


class Relation(NamedTuple):
    """Two nodes, with "<=" or "==" between them, or in an assumption also "<"."""

    left: int
    op: str
    right: int


Matrix = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Statement:
    """One branch of a lemma at one choice of sizes.

    The symmetric matrices in `semidefinite` are assumed to be positive semidefinite.
    """

    variables: tuple[Variable, ...]
    nodes: tuple[Node, ...]
    assumptions: tuple[Relation, ...]
    goals: tuple[Relation, ...]
    semidefinite: tuple[Matrix, ...] = ()

    def __post_init__(self) -> None:
        _require(len(self.nodes) >= len(self.variables), "a variable has no node")
        for _, low, high, _ in self.variables:
            _require(low is None or high is None or low <= high, "a range is empty")
        for place, (op, args, value) in enumerate(self.nodes):
            _require(ARITY.get(op) == len(args), f"node {place} is no known operation")
            _require(_are_below(args, place), f"node {place} uses one that is not before it")
            _require((op == "var") == (place < len(self.variables)), "variables must come first")
            _require((op == "const") == isinstance(value, Fraction), "a constant is misplaced")
        for left, op, right in self.assumptions + self.goals:
            _require(op in ("<=", "<", "=="), f"{op!r} is no relation")
            _require(_are_below((left, right), len(self.nodes)), "a relation uses no node")
        _require(all(goal.op != "<" for goal in self.goals), "a goal is strict")
        for rows in self.semidefinite:
            _require(rows == tuple(zip(*rows, strict=True)), "a matrix is not symmetric")
            _require(all(_are_below(row, len(self.nodes)) for row in rows), "an entry is no node")

    def terms(self) -> list[Term]:
        """Return each node as a term."""
        terms = [var(each.name) for each in self.variables]
        for op, args, value in self.nodes[len(terms) :]:
            terms.append(Term(op, tuple(terms[place] for place in args), value))
        return terms

    def content(self) -> tuple[Any, ...]:
        """Return all that it says, in terms, so that the numbers of its nodes play no part."""
        terms = self.terms()
        given, goals = (
            frozenset((terms[left], op, terms[right]) for left, op, right in relations)
            for relations in (self.assumptions, self.goals)
        )
        rows = (tuple(tuple(terms[k] for k in row) for row in each) for each in self.semidefinite)
        return self.variables, given, goals, frozenset(rows)

    def record(self) -> dict[str, Any]:
        """Return the statement as JSON, with every rational a string."""
        return {
            "variables": [
                [name, _text(low), _text(high), integer]
                for name, low, high, integer in self.variables
            ],
            "nodes": [
                [op, *args] if value is None else [op, str(value)] for op, args, value in self.nodes
            ],
            "assumptions": [list(relation) for relation in self.assumptions],
            "goals": [list(relation) for relation in self.goals],
            "semidefinite": [[list(row) for row in rows] for rows in self.semidefinite],
        }


def of_terms(
    variables: Sequence[Variable],
    assumptions: Sequence[typed.Relation],
    goals: Sequence[typed.Relation],
    semidefinite: Sequence[Sequence[Sequence[Term]]] = (),
    order: Callable[[Term], int] | None = None,
) -> Statement:
    """Number the parts of terms of numbers. `order` must put a term after its arguments."""
    places = {var(each.name): place for place, each in enumerate(variables)}
    roots = [side for each in (*assumptions, *goals) for side in each.terms]
    roots += [entry for rows in semidefinite for row in rows for entry in row]
    rest, nodes = [*walk(*roots, known=places)], [Node("var")] * len(variables)
    for term in sorted(rest, key=order) if order else rest:
        places[term] = len(nodes)
        nodes.append(Node(term.op, tuple(places[each] for each in term.args), term.value))
    given, wanted = (
        tuple(Relation(places[each.left], each.op, places[each.right]) for each in relations)
        for relations in (assumptions, goals)
    )
    matrices = (tuple(tuple(places[each] for each in row) for row in rows) for rows in semidefinite)
    return Statement(tuple(variables), tuple(nodes), given, wanted, tuple(matrices))


def reached(nodes: Sequence[Node], roots: Iterable[int]) -> list[int]:
    """List, in order, `roots` and the nodes on which they depend."""
    found, pending = set(), list(roots)
    while pending:
        if (place := pending.pop()) not in found:
            found.add(place)
            pending += nodes[place].args
    return sorted(found)


def parse(record: Mapping[str, Any]) -> Statement:
    """Read what `Statement.record` wrote, and raise ValueError for anything else."""
    try:
        return Statement(
            tuple(
                Variable(str(name), _end(low), _end(high), integer is True)
                for name, low, high, integer in record["variables"]
            ),
            tuple(
                Node(op, (), rational(*rest)) if op == "const" else Node(op, tuple(rest))
                for op, *rest in record["nodes"]
            ),
            tuple(Relation(*relation) for relation in record["assumptions"]),
            tuple(Relation(*relation) for relation in record["goals"]),
            tuple(tuple(map(tuple, rows)) for rows in record["semidefinite"]),
        )
    except (KeyError, TypeError) as error:
        raise ValueError(f"the statement is malformed: {error!r}") from None


def without_floors(statement: Statement) -> Statement:
    """Return a statement that implies this one: each floor(a) is a - r, for any r in [0, 1).

    The new variables come last, in the order of the floors, and so do their assumptions.
    """
    count, floors = len(statement.variables), sum(node.op == "floor" for node in statement.nodes)
    rests = iter(range(count, count + floors))

    def moved(place: int) -> int:
        return place if place < count else place + floors

    nodes = [Node("var")] * (count + floors)
    for op, args, value in statement.nodes[count:]:
        node = Node(op, tuple(map(moved, args)), value)
        nodes.append(Node("sub", (*node.args, next(rests))) if op == "floor" else node)
    assumptions, goals = (
        tuple(Relation(moved(left), op, moved(right)) for left, op, right in relations)
        for relations in (statement.assumptions, statement.goals)
    )
    new = (Variable(f"r[{k + 1}]", Fraction(0), Fraction(1)) for k in range(floors))
    return replace(
        statement,
        variables=(*statement.variables, *new),
        nodes=(*nodes, Node("const", (), Fraction(1))),
        assumptions=(*assumptions, *(Relation(count + k, "<", len(nodes)) for k in range(floors))),
        goals=goals,
        semidefinite=(),
    )


def rational(text: Any) -> Fraction:
    """Read "3" or "-3/4". A JSON number is refused, since it may have been rounded."""
    _require(isinstance(text, str), f"{text!r} is not a rational in a string")
    numerator, _, denominator = text.partition("/")
    _require(int(denominator or 1) > 0, f"{text!r} has no positive denominator")
    return Fraction(int(numerator), int(denominator or 1))


def _end(text: Any) -> Fraction | None:
    return None if text is None else rational(text)


def _text(value: Fraction | None) -> str | None:
    return None if value is None else str(value)


def _are_below(places: Iterable[Any], end: int) -> bool:
    return all(type(place) is int and 0 <= place < end for place in places)


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(f"the statement is malformed: {fault}")
