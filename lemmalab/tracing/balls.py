"""Encloses the nodes of a graph in balls. A ball that is not finite may be undefined."""

import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from lemmalab.kernel.statement import FUNCTIONS
from lemmalab.tracing.graph import Graph, reached

NAN = arb("nan")
Step = tuple[int, Callable[..., Any], tuple[int, ...]]


def ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def ranges(graph: Graph) -> dict[int, arb]:
    """Return a ball round the range of each variable."""
    return {
        place: NAN if low is None or high is None else ball(low).union(ball(high))
        for place, (_, low, high, _) in enumerate(graph.variables)
    }


def _power(base: arb, exponent: arb) -> arb:
    if not (base.is_finite() and exponent.is_finite()):
        return NAN
    if base.is_zero():
        return base if exponent > 0 else arb(1) if exponent.is_zero() else NAN
    if not (exponent.is_integer() and abs(exponent) < 2**62):
        return base**exponent if base > 0 else NAN
    count = int(exponent.fmpz())
    if count <= 0 or not base.contains(0):
        return base**count if count else arb(1)
    reach = base.abs_upper() ** count  # Arb gives NaN for a power of a ball round zero
    return reach.union(-reach) if count % 2 else reach.union(0).nonnegative_part()


def _where(test: arb, yes: arb, no: arb) -> arb:
    return yes if test > 0 else no if test <= 0 else yes.union(no) if test.is_finite() else NAN


def _on_finite(function: Callable[..., arb]) -> Callable[..., arb]:
    """Arb takes the sine of what is not finite for [-1, 1], and so would hide what is undefined."""
    return lambda *balls: function(*balls) if all(map(arb.is_finite, balls)) else NAN


_OPERATIONS: dict[str, Callable[..., arb]] = {
    **{name: _on_finite(getattr(arb, name)) for name in (*FUNCTIONS, "floor", "min", "max")},
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{"div": lambda a, b: a / b if b.is_finite() else NAN, "pow": _power, "where": _where},
    "lgamma": lambda x: x.lgamma() if x > 0 else NAN,
    "pi": arb.pi,
}


def _is_sum_of_squares(graph: Graph, place: int) -> bool:
    waiting = [place]
    for _ in range(len(graph.nodes)):
        op, args, _ = graph.nodes[waiting.pop()]
        is_square = op == "pow" and graph.nodes[args[1]].value == 2
        if op == "add":
            waiting += args
        elif not (is_square or op == "abs" or (op == "mul" and args[0] == args[1])):
            return False
        if not waiting:
            return True
    return False


def _function(graph: Graph, place: int) -> Callable[..., Any]:
    op, args, value = graph.nodes[place]
    if value is None:
        if op == "sqrt" and _is_sum_of_squares(graph, args[0]):
            return _on_finite(lambda x: x.nonnegative_part().sqrt())
        return _OPERATIONS[op]
    if op == "const":
        number = ball(value)
        return lambda: number
    if op == "near":
        return lambda number: number * arb(1, ball(value))
    if op == "item":
        return lambda whole: whole[int(value)] if whole else NAN
    enclosure = graph.opaque[int(value)].balls
    return lambda *balls: enclosure(balls) if enclosure and all(map(arb.is_finite, balls)) else []


def steps(graph: Graph, roots: Iterable[int], known: Any) -> list[Step]:
    """List the steps from the nodes `known` to the roots, at the present precision."""
    places = reached(graph.nodes, roots, known)
    return [(place, _function(graph, place), graph.nodes[place].args) for place in places]


def take(program: Iterable[Step], known: dict[int, Any]) -> dict[int, Any]:
    for place, function, args in program:
        known[place] = function(*[known[each] for each in args])
    return known


def enclose(graph: Graph, roots: Iterable[int], known: dict[int, arb]) -> Mapping[int, arb]:
    """Add to `known`, which holds the variables, the roots and all that they depend on."""
    return take(steps(graph, roots, known), known)
