"""Compiles a term into a list of steps. An `Arithmetic` says what each operation does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from typing import Any

from lemmalab.statements.terms import INDEXED, Term

MAX_TERMS = 100_000
"""Of one indexed sum or product."""

Values = Mapping[str, Any]
Program = Callable[[Values], Any]

_FOLDS = {"sum": "add", "product": "mul", "maximum": "max", "minimum": "min"}


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """operations: by the names that terms give them. "whole" turns a value into a Python integer,
    "undefined" gives a value that is no number, and "stack" makes an array of a list.
    """

    name: str
    operations: Mapping[str, Callable[..., Any]]

    def __getitem__(self, op: str) -> Callable[..., Any]:
        if op not in self.operations:
            raise ValueError(f"{op} cannot be evaluated in {self.name}")
        return self.operations[op]


@lru_cache(maxsize=4096)
def compiled(terms: tuple[Term, ...], arithmetic: Arithmetic) -> Callable[[Values], list[Any]]:
    """Return a function from the variables' values to those of `terms`, which share their work."""
    places: dict[Term, int] = {}
    steps: list[tuple[Callable[..., Any], list[int]]] = []

    def place(term: Term) -> int:
        if term not in places:
            if term.op in ("var", "call", "gradient", *INDEXED):
                step, first = _reading_values(term, arithmetic), [0]
            else:
                step, first = _operation(term, arithmetic), []
            steps.append((step, first + [place(each) for each in _operands(term)]))
            places[term] = len(steps)
        return places[term]

    wanted = [place(term) for term in terms]

    def run(values: Values) -> list[Any]:
        results: list[Any] = [values]
        for step, arguments in steps:
            results.append(step(*[results[each] for each in arguments]))
        return [results[each] for each in wanted]

    return run


def _operands(term: Term) -> tuple[Term, ...]:
    return (*term.args[1:3], *term.args[3].shape) if term.op in INDEXED else term.args


def _operation(term: Term, arithmetic: Arithmetic) -> Callable[..., Any]:
    if term.op in ("const", "opaque"):
        return partial(arithmetic[term.op], term.value)
    if term.op == "entry":
        return partial(_entry, arithmetic)
    if term.op == "identity":
        return lambda size: arithmetic["identity"](arithmetic["whole"](size))
    return arithmetic[term.op]


def _entry(arithmetic: Arithmetic, array: Any, index: Any) -> Any:
    place = arithmetic["whole"](index)
    return array[place - 1] if 1 <= place <= len(array) else array[0] * arithmetic["undefined"]()


def _reading_values(term: Term, arithmetic: Arithmetic) -> Callable[..., Any]:
    """The step of a term that looks up a variable, or that evaluates its body again and again."""
    operation = arithmetic[_FOLDS.get(term.op, term.op)]
    if term.op not in INDEXED:
        return lambda values, *point: operation(values[term.value], *point)
    name, body, whole = term.args[0].value, compiled(term.args[3:], arithmetic), arithmetic["whole"]

    def combine(values: Values, low: Any, high: Any, *shape: Any) -> Any:
        indices = range(whole(low), whole(high) + 1)
        if len(indices) > MAX_TERMS:
            raise OverflowError(f"a {term.op} has more than {MAX_TERMS:,} terms")
        items = [body({**values, name: index})[0] for index in indices]
        if items:
            return operation(items) if term.op == "stack" else reduce(operation, items)
        if term.op not in ("sum", "product"):
            return arithmetic["undefined"]()
        empty = arithmetic["const"](int(term.op == "product"))
        for size in reversed(shape):
            empty = arithmetic["stack"]([empty] * whole(size))
        return empty

    return combine
