"""Writes into arrays of symbols, with the conversion that the array's type would make."""

from typing import Any

import numpy as np

from lemmalab.tracing.graph import Untraceable, current, reached
from lemmalab.tracing.scalars import truncate
from lemmalab.tracing.symbols import Condition, Symbol, array, floating, has_floats


class Target:
    """An array as it is before a write, since `a[k] += b` may change it before it stores."""

    def __init__(self, entries: Any) -> None:
        self.entries, self.before = entries, entries.copy()

    def __getitem__(self, key: Any) -> Any:
        return self.entries[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.entries[key] = converted(array(value), self.before)[()]


def converted(values: Any, like: Any) -> Any:
    """Return what an array of the type of `like` holds once it is given `values`, or give up."""
    if has_floats(like) or not like.size:
        return floating(values)
    if all(isinstance(each, Condition) for each in like.flat):
        if not all(isinstance(each, Condition) for each in values.flat):
            raise Untraceable("it stores a number in an array of truth values")
        return values
    if not all(map(_is_whole, values.flat)):
        if current().only_proposes:
            return array(np.frompyfunc(truncate, 1, 1)(values))
        raise Untraceable("it stores a fraction in an array of integers, which NumPy truncates")
    return array(np.frompyfunc(lambda each: Symbol(each.node), 1, 1)(values))


def _is_whole(number: Symbol) -> bool:
    graph = current()
    nodes = [graph.nodes[place] for place in reached(graph.nodes, [number.node])]
    exponents = [graph.nodes[args[1]].value for op, args, _ in nodes if op == "pow"]
    return graph.is_whole(number.node) and all(k is not None and k >= 0 for k in exponents)
