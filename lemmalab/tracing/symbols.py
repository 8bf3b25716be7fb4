"""Numbers whose arithmetic builds terms in the current trace, and how a float becomes one."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from lemmalab.evaluating.rationals import BIT_LIMIT, bits, rational_value
from lemmalab.statements.terms import Term, const
from lemmalab.tracing.traces import KEEP_WHOLE, Untraceable, current, require

NUMBERS = (int, float, np.integer, np.floating, np.bool_, Fraction)

PYTHON, MACHINE, FLOAT = range(3)
"""The type that a symbol stands for. Arithmetic on two gives the later one, as in NumPy.

FLOAT is certain. The others are Python's integers and NumPy's, or whatever may be one.
"""

COMPUTED = Fraction(1, 2**44)
"""How far, in proportion, a float from outside may be from what it was meant to be."""


@lru_cache(maxsize=4096)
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


def constant(value: int | Fraction) -> "Symbol":
    top, bottom = value.as_integer_ratio()
    return Symbol(current().add(_rational(top, bottom)), PYTHON if bottom == 1 else FLOAT)


@lru_cache(maxsize=4096)
def _rational(top: int, bottom: int) -> Term:
    if bits(value := Fraction(top, bottom)) > BIT_LIMIT:
        raise Untraceable(f"a constant has more than {BIT_LIMIT:,} bits")
    return const(value)


def number(term: Term, form: int = FLOAT) -> "Symbol":
    return Symbol(current().add(term), form)


def typed(value: Any, form: int) -> "Symbol":
    return Symbol(symbol(value).term, form)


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
        raise Untraceable(getattr(value, "refusal", f"it computes with a {type(value).__name__}"))
    if isinstance(value, np.generic):
        require_wide(value.dtype)
    if isinstance(value, int | np.integer):
        return typed(int(value), MACHINE if isinstance(value, np.integer) else PYTHON)
    return typed(constant(value) if isinstance(value, Fraction) else _float(float(value)), FLOAT)


def _float(value: float) -> "Symbol":
    trace, (meant, is_told) = current(), read(value)
    if trace.reading == "binary":
        return constant(Fraction(value))
    if is_told:
        return constant(noted(value))
    if (known := _irrational(abs(value))) is None:
        return Symbol(trace.uncertain(constant(meant).term, COMPUTED))
    trace.readings[abs(value)] = known[1]
    return -known[0] if value < 0 else known[0]


def noted(value: Any, meant: Fraction | None = None) -> Fraction:
    """Return the rational that a number stands for, and have the trace note a float's reading."""
    meant = read(value)[0] if meant is None else meant
    if isinstance(value, float) and meant.as_integer_ratio() != value.as_integer_ratio():
        is_long = meant.denominator > 10**6 or meant.denominator == 1
        current().readings[abs(float(value))] = "that decimal" if is_long else str(abs(meant))
    return meant


def literal(text: str) -> Any:
    """Read a float in the source. One with all 16 digits was most likely copied from a result."""
    trace, value = current(), float(text)
    if math.isinf(value):
        return value
    if trace.reading == "binary":
        return typed(constant(Fraction(value)), FLOAT)
    term = constant(noted(value, _decimal(text))).term
    is_copied = len(text.partition("e")[0].replace(".", "").strip("0")) >= 16 and value < 2**50
    return Symbol(trace.uncertain(term, Fraction(1, 2**52)) if is_copied else term, FLOAT)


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
    return typed(constant(_decimal(repr(float(value)))), FLOAT)


@lru_cache(maxsize=4096)
def _decimal(text: str) -> Fraction:
    return Fraction(*Decimal(text).as_integer_ratio())


_NEUTRAL = {"add": const(0), "sub": const(0), "mul": const(1), "div": const(1), "pow": const(1)}


def apply(op: str, *arguments: Any) -> "Symbol":
    """Make a term. Nothing is cancelled, since 0 * log(x) still needs x > 0."""
    args: list[Term] = []
    trace, known, form = current(), [], PYTHON
    for argument in arguments:
        part = argument if type(argument) is Symbol else symbol(argument)
        if part.form > form and (args or op != "where"):
            form = part.form
        args.append(term := part.term)
        if term.op == "const":
            known.append(term.value)
    if op not in KEEP_WHOLE or (op == "pow" and args[1].op == "const" and args[1].value < 0):
        form = FLOAT
    folds = len(known) == len(args) and (trace.folds_floats or form != FLOAT)
    if folds and (value := rational_value(op, known)) is not None and bits(value) <= BIT_LIMIT:
        term = trace.add(Term("const", (), value))
    elif op in _NEUTRAL and args[1] is _NEUTRAL[op]:
        term = args[0]
    elif op in ("add", "mul") and args[0] is _NEUTRAL[op]:
        term = args[1]
    elif op == "where" and args[0].op == "const":
        term = args[1 if args[0].value > 0 else 2]
    else:
        if op in ("add", "mul", "min", "max"):
            args.sort(key=trace.places.__getitem__)
        term = trace.add(Term(op, tuple(args)))
    if form == MACHINE and op in ("add", "sub", "mul", "pow"):
        trace.machine.add(term)
    return Symbol(term, form)


def _binary(operation: Callable[..., Any] | str, swap: bool = False) -> Callable[..., Any]:
    def method(self: "Symbol", other: Any) -> Any:
        if not isinstance(other, Symbol) and not isinstance(other, NUMBERS):
            return NotImplemented
        pair = (other, self) if swap else (self, other)
        return apply(operation, *pair) if isinstance(operation, str) else operation(*pair)

    return method


def less(left: Any, right: Any) -> "Condition":
    if is_infinite(left) or is_infinite(right):
        current().taken_as_finite |= {e.term for e in (left, right) if isinstance(e, Symbol)}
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
    """A real number: a term of the current trace."""

    __slots__ = ("form", "term")

    def __init__(self, term: Term, form: int = PYTHON) -> None:
        self.term, self.form = term, form

    @property
    def value(self) -> Fraction | None:
        return self.term.value if self.term.op == "const" else None

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        if (value := self.value) is not None and value.denominator == 1:
            return value.numerator
        return current().whole(self.term)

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
    """What is neither a number nor an array of known entries. It does its own arithmetic."""

    def __bool__(self, *_: Any, **__: Any) -> NoReturn:
        """Without these, NumPy would take it for one number, and Python for true."""
        raise Untraceable(self.refusal)

    refusal = "it needs the entries of an array one by one"
    __array_ufunc__ = None
    __eq__ = __ne__ = __array__ = __bool__


@dataclass(frozen=True)
class Traced:
    """A method of a symbol or of an array of them."""

    call: Callable[..., Any]


class Condition(Symbol):
    """A truth value: "given", "less", "not" or "and". In arithmetic it counts as 0 or 1."""

    def __init__(self, kind: str, *parts: Any) -> None:
        self.kind, self.parts, self.form = kind, parts, PYTHON

    @property
    def term(self) -> Term:  # type: ignore[override]
        return self.select(constant(1), constant(0)).term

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
            return current().is_less(first.term, last.term)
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
    require(isinstance(value := symbol(value), Condition), "it applies & or | to a number")
    return value


def _ends(number: Symbol) -> tuple[Any, Any]:
    """Bound a constant or a variable, so that a branch that cannot be taken is not."""
    variable = current().ranges.get(number.term)
    low, high = variable[1:3] if variable else (number.value, number.value)
    return -math.inf if low is None else low, math.inf if high is None else high


def array(value: Any) -> Any:
    """Return a new array of symbols. No array of machine numbers is ever computed with."""
    if isinstance(value, np.ndarray) and type(value) is not np.ndarray:
        raise Untraceable(f"it computes with a {type(value).__name__}")
    if isinstance(value, np.ndarray | np.generic):
        require_wide(value.dtype)
    entries = np.array(value, dtype=object)  # it keeps the order in memory, on which views depend
    if all(type(each) is Symbol and each.form == FLOAT for each in entries.flat):
        return entries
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


def terms_of(value: Any) -> Any:
    """Return an array of the terms of the entries."""
    return np.array([each.term for each in array(value).flat], object).reshape(np.shape(value))
