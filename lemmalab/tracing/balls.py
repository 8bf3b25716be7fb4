"""Encloses the nodes of a graph in balls. A ball that is not finite may be undefined."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence

from flint import arb, fmpq

from lemmalab.kernel.statement import FUNCTIONS, Node
from lemmalab.tracing.graph import reached

_NAN = arb("nan")


def _power(base: arb, exponent: arb) -> arb:
    if exponent.is_integer() and abs(exponent) < 2**62:
        return base ** int(exponent.fmpz())
    if base.is_zero() and exponent > 0:
        return base
    return base**exponent if base > 0 else _NAN


def _on_positives(method: Callable[[arb], arb]) -> Callable[[arb], arb]:
    return lambda x: method(x) if x > 0 else _NAN


_OPERATIONS: dict[str, Callable[..., arb]] = {
    **{name: getattr(arb, name) for name in (*FUNCTIONS, "floor", "min", "max", "pi")},
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{name: _on_positives(getattr(arb, name)) for name in ("gamma", "lgamma", "digamma")},
    **{"div": operator.truediv, "pow": _power},
}


def enclose(
    nodes: Sequence[Node], roots: Iterable[int], known: dict[int, arb]
) -> Mapping[int, arb]:
    """Add to `known`, which holds the variables, the roots and all that they depend on."""
    for place in reached(nodes, roots, known):
        op, args, value = nodes[place]
        balls = [known[each] for each in args]
        if op == "const" and value is not None:
            known[place] = arb(fmpq(value.numerator, value.denominator))
        elif op == "where" and balls[0].is_finite():
            test, yes, no = balls
            known[place] = yes if test > 0 else no if test <= 0 else yes.union(no)
        elif op in _OPERATIONS and all(each.is_finite() for each in balls):
            known[place] = _OPERATIONS[op](*balls)
        else:
            known[place] = _NAN
    return known
