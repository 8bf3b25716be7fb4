"""The expression graph that one trace builds, and the branches that it has still to take."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from lemmalab.kernel.statement import Node, Relation, Variable

STEP_LIMIT = 200_000
PATH_LIMIT = 128
DECISION_LIMIT = 64
KEEP_WHOLE = ("add", "sub", "mul", "pow", "neg", "abs", "min", "max", "floor", "where")


class Untraceable(Exception):
    """A lemma cannot be turned into an exact expression. The message is one line, and says why."""


class NeedsValues(Untraceable):
    """Whole variables are used to count or to index, so they must be given one value at a time."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(f"it counts or indexes with {', '.join(names)}")
        self.names = names


Reading = Literal["meant", "binary"]
"""Whether a float such as 0.1 or np.pi is the number that it rounds, or its own binary value."""


class Opaque(NamedTuple):
    """A step that no prover knows. `balls` maps a list of balls to one, and may be missing."""

    name: str
    floats: Callable[..., Any]
    balls: Callable[..., Any] | None


class Graph:
    """Nodes as in a `Statement`, and three more kinds.

    "opaque" applies `self.opaque[value]` to its arguments, and "item" picks from its result.
    "near" is a number within the share `value` of its argument.

    readings: for each float that was taken for another number, that number as text.
    is_rough: a float came in whose intended value could not be told.
    only_proposes: nothing is concluded from this trace, so it may guess the type of an array.
    machine: the nodes that NumPy may have computed in int64.
    slacks: the right sides of `isclose`.
    taken_as_finite: the nodes that were compared with infinity.
    """

    folds_floats, only_proposes, step_limit = True, False, STEP_LIMIT

    def __init__(self, node_limit: int, reading: Reading = "meant") -> None:
        self.variables: list[Variable] = []
        self.nodes: list[Node] = []
        self.opaque: list[Opaque] = []
        self.reading, self.is_rough = reading, False
        self.readings: dict[float, str] = {}
        self.machine: set[int] = set()
        self.slacks: set[int] = set()
        self.taken_as_finite: set[int] = set()
        self.shared: dict[int, Any] = {}
        self.path: list[Relation] = []
        self._node_limit, self.steps = node_limit, 0
        self._whole: list[bool] = []
        self._places: dict[tuple[Any, ...], int] = {}
        self._script: list[bool] = []
        self._answers: dict[Relation, bool] = {}
        self._pending: list[list[bool]] = []

    def variable(self, variable: Variable) -> int:
        self.variables.append(variable)
        self.nodes.append(Node("var"))
        return len(self.nodes) - 1

    def add(self, op: str, args: tuple[int, ...] = (), value: Fraction | None = None) -> int:
        self.step()
        key = (op, args) if value is None else (op, args, *value.as_integer_ratio())  # a quick hash
        place = self._places.setdefault(key, len(self.nodes))
        if place == len(self.nodes):
            if place >= self._node_limit:
                raise Untraceable(f"it has more than {self._node_limit:,} operations")
            self.nodes.append(Node(op, args, value))
        return place

    def step(self) -> None:
        self.steps += 1
        if self.steps > self.step_limit:
            raise Untraceable(f"it takes more than {self.step_limit:,} steps")

    def library(self, function: Any, known: Callable[..., Any]) -> Callable[..., Any]:
        """Return what to call for a library's function, of which `known` is the exact version."""
        return known

    def key(self, place: Any) -> Any:
        """Return a symbol as an index."""
        return place.__index__()

    def uncertain(self, place: int, share: Fraction) -> int:
        """Return the node for a constant that may have been rounded by this share of its size."""
        self.is_rough = True
        return place

    def is_whole(self, place: int) -> bool:
        """Say whether a node is made of whole numbers, by steps that keep NumPy in integers."""
        for op, args, value in self.nodes[len(self._whole) : place + 1]:
            if op == "var":
                is_whole = self.variables[len(self._whole)].integer
            elif op == "const":
                is_whole = value is not None and value.denominator == 1
            else:
                inherits = op in KEEP_WHOLE and all(self._whole[a] for a in args[op == "where" :])
                is_whole = inherits or op == "floor"
            self._whole.append(is_whole)
        return self._whole[place]

    def paths(self) -> Iterator[None]:
        """Yield once for each way through the code; the caller runs it each time."""
        self._pending = [[]]
        for _ in range(PATH_LIMIT):
            self._script, self._answers, self.path = self._pending.pop(), {}, []
            yield
            if not self._pending:
                return
        raise Untraceable(f"it has more than {PATH_LIMIT} branches")

    @property
    def is_branched(self) -> bool:
        return bool(self._answers)

    def whole(self, place: int) -> int:
        """Return a node that is no constant as a Python integer, or say what that would take."""
        variables = [self.variables[p] for p in reached(self.nodes, [place]) if self.is_variable(p)]
        if variables and all(variable.integer for variable in variables):
            raise NeedsValues([variable.name.partition("[")[0] for variable in variables])
        raise Untraceable("it counts or indexes with a real number")

    def is_variable(self, place: int) -> bool:
        return place < len(self.variables)

    def is_less(self, left: int, right: int) -> bool:
        """Answer for this path. A new question gets yes, and a later path will take the no."""
        question = Relation(left, "<", right)
        if self._answers.get(Relation(right, "<", left)):
            return False
        if question not in self._answers:
            depth = len(self._answers)
            if depth >= DECISION_LIMIT:
                raise Untraceable(f"it branches more than {DECISION_LIMIT} times in a row")
            if depth == len(self._script):
                self._pending.append([*self._script, False])
                self._script.append(True)
            self._answers[question] = self._script[depth]
            if self._script[depth]:
                self.path.append(question)
            elif (opposite := Relation(left, "<=", right)) in self.path:
                self.path[self.path.index(opposite)] = Relation(left, "==", right)
            else:
                self.path.append(Relation(right, "<=", left))
        return self._answers[question]


def reached(nodes: Sequence[Node], roots: Iterable[int], known: Container[int] = ()) -> list[int]:
    """List, in order, `roots` and the nodes on which they depend, short of those `known`."""
    found, pending = set(), list(roots)
    while pending:
        if (place := pending.pop()) not in found and place not in known:
            found.add(place)
            pending += nodes[place].args
    return sorted(found)


# An author's code does arithmetic where no argument of ours can reach.
_GRAPH: ContextVar[Graph] = ContextVar("graph")
current = _GRAPH.get


@contextmanager
def recording(graph: Graph) -> Iterator[Graph]:
    token = _GRAPH.set(graph)
    try:
        yield graph
    finally:
        _GRAPH.reset(token)
