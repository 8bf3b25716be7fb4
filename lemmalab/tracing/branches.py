"""Runs a lemma and its preconditions on symbols, once for each way through the code."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from lemmalab.declaring.comparison import Sides, unpack
from lemmalab.declaring.failures import shortened
from lemmalab.kernel.statement import Relation
from lemmalab.tracing import hooks
from lemmalab.tracing.balls import enclose
from lemmalab.tracing.graph import Graph, Untraceable, current, recording
from lemmalab.tracing.library import Excluded, Ordered
from lemmalab.tracing.symbols import array, symbol

Requires = Mapping[str, Callable[..., Any]]


class Branch(NamedTuple):
    """The nodes of the flattened sides where `path` holds. They are empty if the lemma raises."""

    path: tuple[Relation, ...]
    lhs: tuple[int, ...] = ()
    rhs: tuple[int, ...] = ()
    error: tuple[int, ...] = ()
    trivial: int = 0


@contextmanager
def tracing(graph: Graph) -> Iterator[Graph]:
    """Record in `graph`. Whatever goes wrong meanwhile is a reason why there is no trace."""
    try:
        with recording(graph), np.errstate(all="ignore"):
            yield graph
    except Untraceable:
        raise
    except Exception as error:  # the author's code may raise anything
        message = shortened(f"{type(error).__name__}: {error}")[:200]
        raise Untraceable(f"its code runs on numbers only, not on unknowns ({message})") from error


def call(function: Callable[..., Any], inputs: Mapping[str, Any]) -> Any:
    """Call with the inputs that `function` names."""
    named = _parameters(function)
    return hooks.callee(function)(
        **{k: v for k, v in inputs.items() if named is None or k in named}
    )


def _parameters(function: Callable[..., Any]) -> set[str] | None:
    """Return the names that a function takes, or None if it takes any."""
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return None if takes_all else set(parameters)


def _copy(value: Any) -> Any:
    if type(value) is np.ndarray and value.flags.writeable:
        return value.copy()
    return value


def branches(
    function: Callable[..., Any],
    requires: Requires,
    inputs: Mapping[str, Any],
    loewner: Callable[[Ordered], Sides],
) -> list[Branch]:
    """List the branches on which the preconditions hold. `loewner` gives that order's sides."""
    graph, found = current(), []
    hooks.share([each for each in inputs.values() if not isinstance(each, np.ndarray)])
    for _ in graph.paths():
        try:
            own = {name: _copy(value) for name, value in inputs.items()}  # they may be changed
            if all(call(predicate, own) for predicate in requires.values()):
                returned = call(function, own)
                sides = loewner(returned) if isinstance(returned, Ordered) else unpack(returned)
                nodes = _nodes(sides)
                found.append(Branch(tuple(graph.path), *nodes))
        except Excluded:
            continue
        except hooks.Raised:
            found.append(Branch(tuple(graph.path)))
    return found


def _nodes(sides: Sides) -> tuple[Any, ...]:
    arrays = array(sides.lhs), array(sides.rhs), array(sides.error)
    spread = np.broadcast_arrays(*arrays)
    if not spread[0].size or spread[0].shape not in (arrays[0].shape, arrays[1].shape):
        raise Untraceable("its sides are empty or differ in shape")
    flat = [tuple(entry.node for entry in each.flat) for each in spread]
    return *flat, symbol(sides.trivial).node


def require_exact(graph: Graph, places: list[int]) -> None:
    """Refuse a trace with a constant that may have been rounded, or with a step in floats."""
    if graph.is_rough:
        raise Untraceable("it uses a constant that was computed in floats beforehand")
    require_known(graph, places)


def require_known(graph: Graph, places: list[int], *, in_balls: bool = False) -> None:
    """Refuse a trace in which one of these nodes is a step that no prover knows, or no ball."""
    for op, _, value in (graph.nodes[place] for place in places):
        if op == "opaque" and not (in_balls and graph.opaque[int(value or 0)].balls):
            name = graph.opaque[int(value or 0)].name
            raise Untraceable(_BEYOND.get(name, f"no prover knows the special function {name}"))


_BEYOND = {
    "eigenvalues": "it needs the eigenvalues of a matrix larger than 2 by 2",
    "singular values": "it needs the singular values of a matrix larger than 2 by 2",
    "determinant": "it needs the determinant of a matrix larger than 6 by 6",
    "linear system": "it inverts a matrix larger than 6 by 6",
}


def integer_steps(graph: Graph) -> list[int]:
    return sorted(place for place in graph.machine if graph.is_whole(place))


def may_wrap(graph: Graph, known: dict[int, arb]) -> bool:
    """Say whether int64 may overflow, for variables in the balls `known`."""
    places = integer_steps(graph)
    balls = enclose(graph, places, known)
    return not all(abs(balls[place]) < 2**63 for place in places)
