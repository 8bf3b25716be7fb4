"""Numbers whose arithmetic adds nodes to the current graph, and how a float becomes one."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np

from lemmalab.tracing.graph import KEEP_WHOLE, Untraceable, current

BIT_LIMIT = 20_000
NUMBERS = (int, float, Fraction, np.integer, np.floating, np.bool_)

PYTHON, MACHINE, FLOAT = range(3)
"""The type that a symbol stands for. Arithmetic on two gives the later one, as in NumPy.

FLOAT is certain. The others are Python's integers and NumPy's, or whatever may be one.
"""

COMPUTED = Fraction(1, 2**44)
"""How far, in proportion, a float from outside may be from what it was meant to be."""


def read(value: Any) -> tuple[Fraction, bool]:
    """Return the rational that a float stands for, and whether that could be told.

    It is the short decimal, or else the fraction with a denominator up to 10,000, that rounds to
    the float. Failing both, it is the float's own binary value. A decimal is short if it has up to
    9 digits, or up to 13 with four zeros or nines in a row, which few computed floats have.
    """
    if isinstance(value, int | np.integer | np.bool_ | Fraction):
        return Fraction(value if isinstance(value, Fraction) else int(value)), True
    if not math.isfinite(value := float(value)):
        raise Untraceable(f"it computes with {value}")
    digits = f"{value:.12e}"
    if float(digits) == value and ("0000" in digits or "9999" in digits):
        return Fraction(digits), True
    if abs(value) < 1e4 and float(simple := Fraction(value).limit_denominator(10_000)) == value:
        return simple, True
    return Fraction(value), False


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def constant(value: int | Fraction) -> "Symbol":
    value = Fraction(value)
    if _bits(value) > BIT_LIMIT:
        raise Untraceable(f"a constant has more than {BIT_LIMIT:,} bits")
    return Symbol(current().add("const", (), value), PYTHON if value.denominator == 1 else FLOAT)


def typed(value: Any, form: int) -> "Symbol":
    return Symbol(symbol(value).node, form)


def require_wide(dtype: Any) -> None:
    """Only float64 stands for real arithmetic, and only int64 is watched for overflow."""
    if dtype.kind in "fiu" and dtype not in (np.float64, np.int64):
        raise Untraceable(f"it computes in {dtype}, which rounds or wraps early")


def symbol(value: Any) -> "Symbol":
    if isinstance(value, Symbol):
        return value
    if type(value) is int:
        return constant(value)
    if isinstance(value, bool | np.bool_):
        return Condition("given", bool(value))
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return symbol(value[()])
    if not isinstance(value, NUMBERS):
        raise Untraceable(f"it computes with a {type(value).__name__}")
    if isinstance(value, np.generic):
        require_wide(value.dtype)
    if isinstance(value, int | np.integer):
        return typed(int(value), MACHINE if isinstance(value, np.integer) else PYTHON)
    return typed(constant(value) if isinstance(value, Fraction) else _float(float(value)), FLOAT)


def _float(value: float) -> "Symbol":
    graph, (number, is_told) = current(), read(value)
    if graph.reading == "binary":
        return constant(Fraction(value))
    if is_told:
        note_reading(value, number)
        return constant(number)
    if (known := _irrational(abs(value))) is None:
        return Symbol(graph.uncertain(constant(number).node, COMPUTED))
    graph.readings[abs(value)] = known[1]
    return -known[0] if value < 0 else known[0]


def note_reading(value: float, number: Fraction) -> None:
    if number != value:
        is_long = number.denominator > 10**6 or number.denominator == 1
        text = "that decimal" if is_long else str(abs(number))
        current().readings[abs(float(value))] = text


def literal(text: str) -> Any:
    """Read a float in the source. One with all 16 digits was most likely copied from a result."""
    graph, value = current(), float(text)
    if math.isinf(value):
        return value
    if graph.reading == "binary":
        return typed(constant(Fraction(value)), FLOAT)
    note_reading(value, number := Fraction(text))
    place = constant(number).node
    is_copied = len(text.partition("e")[0].replace(".", "").strip("0")) >= 16 and value < 2**50
    return Symbol(graph.uncertain(place, Fraction(1, 2**52)) if is_copied else place, FLOAT)


def _irrational(value: float) -> "tuple[Symbol, str] | None":
    """Return the well-known number that a positive float rounds, with its name."""
    if value == math.e:
        return apply("exp", 1), "e"
    if value >= 100:
        return None
    turns = Fraction(value / math.pi).limit_denominator(12)
    if value == math.pi * turns.numerator / turns.denominator:
        return apply("pi") * turns, f"{turns} pi".removeprefix("1 ")
    if value == math.sqrt(square := round(value * value)):
        return apply("sqrt", square), f"sqrt({square})"
    return (apply("log", 2), "log(2)") if value == math.log(2) else None


def decimal(value: Any) -> "Symbol":
    """Return the decimal that a float prints as."""
    return typed(constant(Fraction(repr(float(value)))), FLOAT)


_RATIONAL: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{"div": operator.truediv, "min": min, "max": max, "floor": math.floor},
}
_NEUTRAL = {"add": 0, "sub": 0, "mul": 1, "div": 1, "pow": 1}


def rational_value(op: str, values: list[Fraction]) -> Fraction | None:
    """Apply an operation to rationals, if the result is defined and plainly a rational."""
    if op in _RATIONAL:
        return None if op == "div" and values[1] == 0 else Fraction(_RATIONAL[op](*values))
    if op == "pow" and values[1].denominator == 1 and (values[0] != 0 or values[1] >= 0):
        is_small = (_bits(values[0]) - 1) * abs(values[1]) < BIT_LIMIT / 2
        return values[0] ** int(values[1]) if is_small else None
    if op == "sqrt" and values[0] >= 0:
        root = Fraction(math.isqrt(values[0].numerator), math.isqrt(values[0].denominator))
        return root if root * root == values[0] else None
    return None


def apply(op: str, *arguments: Any) -> "Symbol":
    """Add a node. Nothing is cancelled, since 0 * log(x) still needs x > 0."""
    graph, nodes, forms = current(), [], []
    for argument in arguments:
        part = symbol(argument)
        nodes.append(part.node)
        forms.append(part.form)
    values = [
        each.value if each.op == "const" else None for each in (graph.nodes[n] for n in nodes)
    ]
    form = max(forms[op == "where" :]) if op in KEEP_WHOLE else FLOAT
    if op == "pow" and (values[1] or 0) < 0:
        form = FLOAT
    known = [value for value in values if value is not None]
    folds = len(known) == len(values) and (graph.folds_floats or form != FLOAT)
    if folds and (value := rational_value(op, known)) is not None and _bits(value) <= BIT_LIMIT:
        place = graph.add("const", (), value)
    elif op in _NEUTRAL and values[1] == _NEUTRAL[op]:
        place = nodes[0]
    elif op in ("add", "mul") and values[0] == _NEUTRAL[op]:
        place = nodes[1]
    elif op == "where" and values[0] is not None:
        place = nodes[1 if values[0] > 0 else 2]
    else:
        place = graph.add(op, tuple(sorted(nodes) if op in _COMMUTING else nodes))
    if form == MACHINE and op in ("add", "sub", "mul", "pow"):
        graph.machine.add(place)
    return Symbol(place, form)


_COMMUTING = ("add", "mul", "min", "max")


def _binary(operation: Callable[..., Any] | str, swap: bool = False) -> Callable[..., Any]:
    def method(self: "Symbol", other: Any) -> Any:
        if not isinstance(other, (Symbol, *NUMBERS)):
            return NotImplemented
        pair = (other, self) if swap else (self, other)
        return apply(operation, *pair) if isinstance(operation, str) else operation(*pair)

    return method


def less(left: Any, right: Any) -> "Condition":
    if is_infinite(left) or is_infinite(right):
        current().taken_as_finite |= {e.node for e in (left, right) if isinstance(e, Symbol)}
        ends = [value if is_infinite(value) else 0 for value in (left, right)]
        return Condition("given", bool(ends[0] < ends[1]))
    return Condition("less", symbol(left), symbol(right))


def _differ(left: Any, right: Any) -> "Condition":
    return ~Condition("and", ~less(left, right), ~less(right, left))


def is_infinite(value: Any) -> bool:
    return isinstance(value, float) and math.isinf(value)


def condition(value: Any) -> "Condition":
    return value if isinstance(value, Condition) else symbol(value) != 0


def _floor_divide(left: Any, right: Any) -> "Symbol":
    whole = apply("floor", apply("div", left, right))
    return typed(whole, max(symbol(left).form, symbol(right).form))


def _remainder(left: Any, right: Any) -> "Symbol":
    return left - right * _floor_divide(left, right)


def _refuse(what: str) -> Callable[..., NoReturn]:
    def method(*_: Any) -> NoReturn:
        raise Untraceable(f"it turns a variable into {what}")

    return method


class Symbol:
    """A real number: a node of the current graph."""

    form = PYTHON

    def __init__(self, node: int, form: int = PYTHON) -> None:
        self._node, self.form = node, form

    @property
    def node(self) -> int:
        return self._node

    @property
    def value(self) -> Fraction | None:
        op, _, value = current().nodes[self.node]
        return value if op == "const" else None

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        if (value := self.value) is not None and value.denominator == 1:
            return value.numerator
        return current().whole(self.node)

    def __neg__(self) -> "Symbol":
        return apply("neg", self)

    def __pos__(self) -> "Symbol":
        return self

    def __abs__(self) -> "Symbol":
        return apply("abs", self)

    def conjugate(self) -> "Symbol":
        return self

    __add__, __radd__ = _binary("add"), _binary("add", True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", True)
    __pow__, __rpow__ = _binary("pow"), _binary("pow", True)
    __floordiv__, __rfloordiv__ = _binary(_floor_divide), _binary(_floor_divide, True)
    __mod__, __rmod__ = _binary(_remainder), _binary(_remainder, True)
    __lt__, __gt__ = _binary(less), _binary(less, True)
    __le__, __ge__ = _binary(lambda a, b: ~less(b, a)), _binary(lambda a, b: ~less(a, b))
    __ne__, __eq__ = _binary(_differ), _binary(lambda a, b: ~_differ(a, b))
    __float__, __int__ = _refuse("a float"), _refuse("an int")
    __hash__ = _refuse("a key")
    __repr__ = __str__ = __format__ = _refuse("text")


class Abstract:
    """An array whose entries are not known. It does its own arithmetic."""

    def attribute(self, name: str) -> Any:
        raise NotImplementedError


class Condition(Symbol):
    """A truth value: "given", "less", "not" or "and". In arithmetic it counts as 0 or 1."""

    def __init__(self, kind: str, *parts: Any) -> None:
        self.kind, self.parts = kind, parts

    @property
    def node(self) -> int:
        return self.select(constant(1), constant(0)).node

    def select(self, yes: Any, no: Any) -> Symbol:
        """Choose between two numbers without branching."""
        first, last = self.parts[0], self.parts[-1]
        if self.kind == "given":
            return symbol(yes if first else no)
        if self.kind == "less":
            return apply("where", last - first, yes, no)
        if self.kind == "not":
            return first.select(no, yes)
        return first.select(last.select(yes, no), no)

    def __bool__(self) -> bool:
        first, last = self.parts[0], self.parts[-1]
        if self.kind == "less":
            low, high = _ends(first), _ends(last)
            if low[1] < high[0] or high[1] <= low[0]:
                return low[1] < high[0]
            return current().is_less(first.node, last.node)
        return not first if self.kind == "not" else bool(first) and bool(last)

    def __abs__(self) -> "Condition":
        return self

    def __invert__(self) -> "Condition":
        return Condition("not", self)

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Condition | bool | np.bool_):
            raise Untraceable("it adds truth values, which Python and NumPy do differently")
        return super().__add__(other)

    __radd__ = __add__

    def __mul__(self, other: Any) -> Any:
        return self & other if isinstance(other, Condition) else super().__mul__(other)

    __and__ = __rand__ = _binary(lambda a, b: Condition("and", _truth(a), _truth(b)))
    __or__ = __ror__ = _binary(lambda a, b: ~(~_truth(a) & ~_truth(b)))


def _truth(value: Any) -> Condition:
    if not isinstance(value := symbol(value), Condition):
        raise Untraceable("it applies & or | to a number")
    return value


def _ends(number: Symbol) -> tuple[Any, Any]:
    """Bound a constant or a variable, so that a branch that cannot be taken is not."""
    variables = current().variables
    is_variable = number.node < len(variables)
    low, high = variables[number.node][1:3] if is_variable else (number.value, number.value)
    return -math.inf if low is None else low, math.inf if high is None else high


def array(value: Any) -> Any:
    """Return a new array of symbols. No array of machine numbers is ever computed with."""
    if isinstance(value, np.ndarray) and type(value) is not np.ndarray:
        raise Untraceable(f"it computes with a {type(value).__name__}")
    if isinstance(value, Abstract):
        raise Untraceable("it needs the entries of an array one by one")
    if isinstance(value, np.ndarray | np.generic):
        require_wide(value.dtype)
    entries = np.array(value, dtype=object)  # it keeps the order in memory, on which views depend
    flat = [*map(symbol, entries.flat)]
    form = max([MACHINE, *(each.form for each in flat)])
    flat = [e if e.form == form or isinstance(e, Condition) else typed(e, form) for e in flat]
    entries[...] = np.fromiter(flat, object, len(flat)).reshape(entries.shape)
    return entries


def floating(value: Any) -> Any:
    """Return a new array of symbols that stand for floats."""
    entries = array(value)
    entries[...] = np.frompyfunc(typed, 2, 1)(entries, FLOAT)
    return entries


def has_floats(values: Any) -> bool:
    return any(isinstance(each, Symbol) and each.form == FLOAT for each in values.flat)


def entrywise(function: Callable[..., Any], *arguments: Any) -> Any:
    if not any(isinstance(each, np.ndarray | list | tuple | range) for each in arguments):
        return function(*arguments)
    arrays = [np.array(each, dtype=object) for each in arguments]
    return np.frompyfunc(function, len(arguments), 1)(*arrays)
