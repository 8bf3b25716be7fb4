"""Runs a lemma and its preconditions on symbols, once for each way through the code."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.comparison import Sides, unpack
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, const
from lemmalab.tracing import hooks
from lemmalab.tracing.functions import widened
from lemmalab.tracing.library import Excluded, Ordered
from lemmalab.tracing.linear_algebra import eigenvalues
from lemmalab.tracing.reductions import largest
from lemmalab.tracing.symbols import array, symbol, terms_of
from lemmalab.tracing.traces import current, require, sides_of

Requires = Mapping[str, Callable[..., Any]]
ABSURD = Relation(const(1), "<=", const(0))
"""The goal of a branch on which the lemma raises, which must be shown never to be taken."""


class Branch(NamedTuple):
    """The sides, entry by entry, where `path` holds. They are empty if the lemma raises."""

    path: tuple[Relation, ...]
    lhs: tuple[Term, ...] = ()
    rhs: tuple[Term, ...] = ()
    error: tuple[Term, ...] = ()
    trivial: Term = const(0)

    @property
    def terms(self) -> list[Term]:
        return [*self.lhs, *self.rhs, *sides_of(self.path)]


def call(function: Callable[..., Any], inputs: Mapping[str, Any]) -> Any:
    """Call with the inputs that `function` names."""
    named = _parameters(function)
    given = inputs if named is None else {k: v for k, v in inputs.items() if k in named}
    return hooks.callee(function)(**given)


@lru_cache(maxsize=1024)
def _parameters(function: Callable[..., Any]) -> set[str] | None:
    """Return the names that a function takes, or None if it takes any."""
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return None if takes_all else set(parameters)


def outcomes(
    function: Callable[..., Any], requires: Requires, inputs: Mapping[str, Any]
) -> Iterator[Any]:
    """For each branch that meets the preconditions, yield what the lemma returns there.

    That is None if it raises. The current trace has the branch's path meanwhile.
    """
    hooks.share([each for each in inputs.values() if not isinstance(each, np.ndarray)])
    for _ in current().paths():
        own = {
            name: value.copy() if type(value) is np.ndarray and value.flags.writeable else value
            for name, value in inputs.items()
        }
        try:
            if all(call(predicate, own) for predicate in requires.values()):
                returned = call(function, own)
                yield returned if isinstance(returned, Ordered) else unpack(returned)
        except Excluded:
            continue
        except hooks.Raised:
            yield None


def spectral_sides(order: Ordered) -> Sides:
    """The sides that `loewner` returns."""
    spectra = [eigenvalues(m) for m in (order.a, order.b, order.a - order.b)]
    norm = largest(abs(array([spectrum[k] for spectrum in spectra[:2] for k in (0, -1)])))
    return Sides(norm + spectra[2][-1], norm, error=order.tolerance * norm)


def branches(
    function: Callable[..., Any],
    requires: Requires,
    inputs: Mapping[str, Any],
    loewner: Callable[[Ordered], Sides] = spectral_sides,
) -> list[Branch]:
    """List the branches on which the preconditions hold. `loewner` gives that order's sides."""
    found = []
    for returned in outcomes(function, requires, inputs):
        sides = loewner(returned) if isinstance(returned, Ordered) else returned
        flat = _flat(sides) if sides else ()
        found.append(Branch(tuple(current().path), *flat))
    return found


def _flat(sides: Sides) -> tuple[Any, ...]:
    arrays = [terms_of(widened(each)) for each in (sides.lhs, sides.rhs, sides.error)]
    spread = np.broadcast_arrays(*arrays)
    is_even = spread[0].shape in (arrays[0].shape, arrays[1].shape)
    require(spread[0].size and is_even, "its sides are empty or differ in shape")
    return *(tuple(each.flat) for each in spread), symbol(sides.trivial).term
