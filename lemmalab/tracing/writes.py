"""Writes into arrays of symbols, with the conversion that the array's type would make."""

from typing import Any

import numpy as np

from lemmalab.statements.terms import walk
from lemmalab.tracing.scalars import truncate
from lemmalab.tracing.symbols import Condition, Symbol, array, floating, has_floats
from lemmalab.tracing.traces import Untraceable, current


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
    return array(np.frompyfunc(lambda each: Symbol(each.term), 1, 1)(values))


def _is_whole(number: Symbol) -> bool:
    exponents = [each.args[1] for each in walk(number.term) if each.op == "pow"]
    return current().is_whole(number.term) and all(
        each.op == "const" and each.value >= 0 for each in exponents
    )
