"""Evaluates terms on symbols, which writes them out in numbers at the sizes of their values."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from typing import Any

from lemmalab.declaring.bounds import Key, term_in_force
from lemmalab.declaring.stated import Formula
from lemmalab.evaluating import programs
from lemmalab.evaluating.floats import TESTS
from lemmalab.evaluating.programs import Values, compiled
from lemmalab.evaluating.rationals import BIT_LIMIT
from lemmalab.statements.terms import ENTRYWISE, INDEXED, Term
from lemmalab.tracing import scalars
from lemmalab.tracing.arrays import Array, entrywise
from lemmalab.tracing.library import NUMPY, ordered
from lemmalab.tracing.linear_algebra import LINALG, eigenvalues
from lemmalab.tracing.symbols import FLOAT, Symbol, apply, array, floating, number, symbol, typed
from lemmalab.tracing.traces import Untraceable


def _binomial(n: Symbol, k: Symbol) -> Symbol:
    count, top = operator.index(k), n.value
    if top is not None and top.denominator == 1 and 0 <= count <= (whole := int(top)):
        if min(whole, min(count, whole - count) * whole.bit_length()) < BIT_LIMIT:
            return typed(math.comb(whole, count), FLOAT)
        return apply("gamma", n + 1) / apply("gamma", k + 1) / apply("gamma", n - k + 1)
    result = typed(int(count >= 0), FLOAT)
    for taken in range(count):
        result = result * (n - taken) / (taken + 1)
    return result


def _entry(entries: Any, index: Symbol) -> Any:
    place = operator.index(index)
    return entries[place - 1] if 1 <= place <= len(entries) else entries[0] * apply("log", -1)


_ENTRYWISE: scalars.Table = {
    **{op: partial(apply, op) for op in ENTRYWISE},
    **{"ceil": scalars.NUMPY["ceil"], "sign": scalars.sign, "binomial": _binomial},
    "factorial": lambda n: apply("gamma", n + 1),
}
_OPERATIONS: scalars.Table = {
    **{op: partial(entrywise, function) for op, function in _ENTRYWISE.items()},
    **{op: NUMPY[op] for op in ("outer", "transpose", "trace", "identity")},
    **{"det": LINALG["det"], "inverse": LINALG["inv"], "frobenius": LINALG["norm"]},
    **{"operator": partial(LINALG["norm"], ord=2), "nuclear": partial(LINALG["norm"], ord="nuc")},
    **{"entry": _entry, "pi": partial(apply, "pi")},
    "dot": lambda a, b: (a**2).sum() if a is b and a.ndim == 1 else a @ b,
    "norm": lambda vector, order=float("inf"): LINALG["norm"](vector, order),
    "eigmax": lambda matrix: eigenvalues((matrix + matrix.T) / 2)[-1],
    "eigmin": lambda matrix: eigenvalues((matrix + matrix.T) / 2)[0],
}
_FOLDS = {"sum": "add", "product": "mul", "maximum": "max", "minimum": "min"}
_BEYOND = {
    **dict.fromkeys(("call", "gradient"), "it uses any function"),
    "root": "it needs eigenvectors",
    "opaque": "it uses a function that only floats can compute",
}


def _on_symbols(term: Term) -> Callable[..., Any]:
    if term.op == "var":  # one that is given no value stands for itself
        return lambda given=None: number(term) if given is None else _floats(given)
    if term.op == "const":
        return partial(symbol, term.value)
    if term.op in INDEXED:
        return partial(_combined, term, programs.body(term, _on_symbols))
    if term.op not in _OPERATIONS:
        raise Untraceable(_BEYOND.get(term.op, f"no prover knows {term.op}"))
    return _OPERATIONS[term.op]


def _floats(given: Any) -> Any:
    if isinstance(given, Symbol | Array):
        return Array(given.term) if isinstance(given, Array) else typed(given, FLOAT)
    return floating(given)[()]


def _combined(term: Term, body: Any, low: Symbol, high: Symbol, *given: Any) -> Any:
    indices = programs.require_few(term, operator.index(low), operator.index(high))
    items = [body(typed(k, FLOAT), *given)[0] for k in indices]
    if term.op == "stack":
        return array(items)
    if items or term.op not in ("sum", "product"):
        return reduce(_OPERATIONS[_FOLDS[term.op]], items or [apply("log", -1)])
    known = dict(zip(programs.operands(term)[2:], given, strict=True))
    return NUMPY["full"]([known[size] for size in term.shape], float(term.op == "product"))[()]


def lowered(roots: Iterable[Term], known: Mapping[Term, Any]) -> dict[Term, Any]:
    """Build terms again in the current trace, with these symbols for some of their parts."""
    return programs.take(programs.steps(roots, _on_symbols, known), dict(known))


def sides(formula: Formula, /, **values: Any) -> Any:
    """What `Formula.sides` is on symbols."""
    left, right = compiled(formula.relation.terms, _on_symbols)(values)
    return ordered(left, right) if formula.relation.op == "<<" else (left, right)


def holds(formula: Formula, /, **values: Any) -> Any:
    """What `Formula.holds` is on symbols."""
    relation = formula.entrywise
    met = entrywise(TESTS[relation.op], *compiled(relation.terms, _on_symbols)(values))
    return NUMPY["any" if relation.op == "!=" else "all"](met)


def bound(key: Key, formula: Any, values: Values, replaceable: bool = True) -> Any:
    """What `bounds.evaluate` is on symbols."""
    return compiled((term_in_force(key, formula, values, replaceable),), _on_symbols)(values)[0]
