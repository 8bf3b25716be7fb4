"""Runs a lemma and its preconditions on symbols, once for each way through the code."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.comparison import Sides, unpack
from lemmalab.declaring.failures import shortened
from lemmalab.kernel.statement import Relation
from lemmalab.tracing import hooks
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
        raise Untraceable(f"on symbols it raises {message}") from error


def call(function: Callable[..., Any], inputs: Mapping[str, Any]) -> Any:
    """Call with the inputs that `function` names. It gets copies, which it may change."""
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    named = {name: _copy(each) for name, each in inputs.items() if takes_all or name in parameters}
    return hooks.callee(function)(**named)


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
            if all(call(predicate, inputs) for predicate in requires.values()):
                returned = call(function, inputs)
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
    """Refuse a trace in which any of these nodes rests on a step in floats."""
    if graph.rounded is not None:
        raise Untraceable(f"it uses {graph.rounded!r}, which was computed in floats beforehand")
    for op, _, value in (graph.nodes[place] for place in places):
        if op == "opaque":
            raise Untraceable(f"only floats can compute its {graph.opaque[int(value or 0)][0]}")
