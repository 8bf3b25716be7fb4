"""What one trace has met so far, and the branches that it has still to take."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from flint import arb

from lemmalab.declaring.failures import shortened
from lemmalab.evaluating.balls import NAN, ball, enclosed
from lemmalab.kernel.statement import Variable
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, var, walk

TERM_LIMIT, STEP_LIMIT = 5_000, 200_000
PATH_LIMIT, DECISION_LIMIT = 128, 64
KEEP_WHOLE = ("add", "sub", "mul", "pow", "neg", "abs", "min", "max", "floor", "where")

Reading = Literal["meant", "binary"]
"""Whether a float such as 0.1 or np.pi is the number that it rounds, or its own binary value."""


class Untraceable(Exception):
    """A lemma cannot be turned into an exact expression. The message is one line, and says why."""


class NeedsValues(Untraceable):
    """Whole variables are used to count or to index, so they must be given one value at a time."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(f"it counts or indexes with {', '.join(names)}")
        self.names = names


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Untraceable(reason)


class Trace:
    """places: each term that was made, with its place in the order of making.
    ranges: of the variables that are numbers.
    names: those that an index of a sum must not have.
    readings: for each float that was taken for another number, that number as text.
    is_rough: a float came in whose intended value could not be told.
    only_proposes: nothing is concluded from this trace, so it may guess the type of an array.
    machine: the terms that NumPy may have computed in int64.
    slacks: the right sides of `isclose`.
    taken_as_finite: the terms that were compared with infinity.
    """

    folds_floats, only_proposes, step_limit = True, False, STEP_LIMIT

    def __init__(self, limit: int = TERM_LIMIT, reading: Reading = "meant") -> None:
        self.places: dict[Term, int] = {}
        self.ranges: dict[Term, Variable] = {}
        self.reading, self.is_rough, self.limit, self.steps = reading, False, limit, 0
        self.readings: dict[float, str] = {}
        self.machine, self.slacks, self.taken_as_finite = set[Term](), set[Term](), set[Term]()
        self.names = set[str]()
        self.shared: dict[int, Any] = {}
        self.path: list[Relation] = []
        self._whole: dict[Term, bool] = {}
        self._script: list[bool] = []
        self._answers: dict[tuple[Term, Term], bool] = {}
        self._pending: list[list[bool]] = []

    def variable(self, variable: Variable) -> Term:
        self.ranges[term := var(variable.name)] = variable
        return self.add(term)

    def add(self, term: Term) -> Term:
        self.steps += 1
        place = self.places.setdefault(term, len(self.places))
        if place >= self.limit or self.steps > self.step_limit:
            require(place >= self.limit, f"it takes more than {self.step_limit:,} steps")
            raise Untraceable(f"it has more than {self.limit:,} operations")
        return term

    def step(self) -> None:
        self.steps += 1
        if self.steps > self.step_limit:
            raise Untraceable(f"it takes more than {self.step_limit:,} steps")

    def key(self, place: Any) -> Any:
        """Return a symbol as an index."""
        return place.__index__()

    def uncertain(self, term: Term, share: Fraction) -> Term:
        """Return the term for a constant that may have been rounded by this share of its size."""
        self.is_rough = True
        return term

    def is_whole(self, term: Term) -> bool:
        """Say whether a term is made of whole numbers, by steps that keep NumPy in integers."""
        for each in walk(term, known=self._whole):
            if each.op in KEEP_WHOLE:
                parts = each.args[each.op == "where" :]
                self._whole[each] = each.op == "floor" or all(self._whole[a] for a in parts)
            elif each.op == "const":
                self._whole[each] = each.value.denominator == 1
            else:
                self._whole[each] = each in self.ranges and self.ranges[each].integer
        return self._whole[term]

    def whole(self, term: Term) -> int:
        """Return a term that is no constant as a Python integer, or say what that would take."""
        used = {each for each in walk(term) if each.op == "var"}
        if used and all(map(self.is_whole, used)):
            raise NeedsValues([v.value.partition("[")[0] for v in self.ranges if v in used])
        raise Untraceable("it counts or indexes with a real number")

    def balls(self) -> dict[Term, arb]:
        """Return a ball round the range of each variable."""
        return {
            term: NAN if low is None or high is None else ball(low).union(ball(high))
            for term, (_, low, high, _) in self.ranges.items()
        }

    def integer_steps(self) -> list[Term]:
        return [term for term in self.machine if self.is_whole(term)]

    def may_wrap(self) -> bool:
        """Say whether int64 may overflow anywhere in the variables' ranges."""
        terms = self.integer_steps()
        known = enclosed(terms, self.balls()) if terms else {}
        return not all(abs(known[term]) < 2**63 for term in terms)

    def paths(self) -> Iterator[None]:
        """Yield once for each way through the code; the caller runs it each time."""
        self._pending = [[]]
        for _ in range(PATH_LIMIT):
            self._script, self._answers, self.path = self._pending.pop(), {}, []
            yield
            if not self._pending:
                return
        raise Untraceable(f"it has more than {PATH_LIMIT} branches")

    def is_less(self, left: Term, right: Term) -> bool:
        """Answer for this path. A new question gets yes, and a later path will take the no."""
        if self._answers.get((right, left)):
            return False
        if (left, right) not in self._answers:
            depth = len(self._answers)
            require(
                depth < DECISION_LIMIT, f"it branches more than {DECISION_LIMIT} times in a row"
            )
            if depth == len(self._script):
                self._pending.append([*self._script, False])
                self._script.append(True)
            self._answers[left, right] = self._script[depth]
            if self._script[depth]:
                self.path.append(Relation(left, "<", right))
            elif (opposite := Relation(left, "<=", right)) in self.path:
                self.path[self.path.index(opposite)] = Relation(left, "==", right)
            else:
                self.path.append(Relation(right, "<=", left))
        return self._answers[left, right]


def sides_of(relations: Iterable[Relation]) -> list[Term]:
    return [side for each in relations for side in each.terms]


def require_known(terms: Iterable[Term], *, in_balls: bool = False) -> None:
    """Refuse these terms if one is a step that no prover knows, or that has no ball."""
    for term in terms:
        if term.op == "opaque" and not (in_balls and term.value.has_balls):
            name = term.value.name
            raise Untraceable(_BEYOND.get(name, f"no prover knows the special function {name}"))


_BEYOND = {
    "eigenvalues": "it needs the eigenvalues of a matrix larger than 2 by 2",
    "singular values": "it needs the singular values of a matrix larger than 2 by 2",
    "determinant": "it needs the determinant of a matrix larger than 6 by 6",
    "linear system": "it inverts a matrix larger than 6 by 6",
    **{name: f"it rounds to {name}" for name in ("float32", "float16")},
}

# An author's code does arithmetic where no argument of ours can reach.
_TRACE: ContextVar[Trace] = ContextVar("trace")
current = _TRACE.get


@contextmanager
def tracing(trace: Trace) -> Iterator[Trace]:
    """Record in `trace`. Whatever goes wrong meanwhile is a reason why there is no trace."""
    token = _TRACE.set(trace)
    try:
        with np.errstate(all="ignore"):
            yield trace
    except Untraceable:
        raise
    except Exception as error:  # the author's code may raise anything
        # NumPy's products go on after an error, and end in another.
        require(len(trace.places) <= trace.limit, f"it has more than {trace.limit:,} operations")
        message = shortened(f"{type(error).__name__}: {error}")[:200]
        raise Untraceable(f"its code runs on numbers only, not on unknowns ({message})") from error
    finally:
        _TRACE.reset(token)
