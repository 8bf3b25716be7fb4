"""Reads `--bound NAME=FORMULA`. The text is parsed and rebuilt piece by piece, never run."""

import ast
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import sympy

from lemmalab.declaring.bounds import Expression, Key
from lemmalab.declaring.claims import Claim

MAX_LENGTH = 500
_MAX_BITS = 1000  # of any number in a formula, so that 9^9^9 is refused and not computed

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_OF_ONE = {"sqrt": sympy.sqrt, "log": sympy.log, "exp": sympy.exp}
_OF_SEVERAL = {"min": sympy.Min, "max": sympy.Max, "Min": sympy.Min, "Max": sympy.Max}
_CONSTANTS = {"E": sympy.E, "pi": sympy.pi}


def replacements(
    options: Sequence[str], claims: Iterable[Claim]
) -> tuple[tuple[Key, Expression], ...]:
    """Return the formula that each option gives to each of the claims with a bound of its name."""
    bounded = [claim for claim in claims if claim.bounds]
    replaced: dict[Key, Expression] = {}
    for option in options:
        name, equals, text = (part.strip() for part in option.partition("="))
        shown = f"--bound {option[:80]}{'...' * (len(option) > 80)}"
        if not (name and equals and text):
            raise ValueError(f"{shown}: use NAME=FORMULA, as in error=2*original")
        owners = [claim for claim in bounded if name in claim.bounds]
        if not owners:
            known = ", ".join(dict.fromkeys(each for claim in bounded for each in claim.bounds))
            raise ValueError(
                f"{shown}: no selected claim has a bound {name!r}; "
                + (f"their bounds are {known}" if known else "they have no named bounds")
            )
        for claim in owners:
            if (claim.id, name) in replaced:
                raise ValueError(f"{shown}: the bound {name} is replaced twice")
            names = {str(s): s for each in claim.bounds.values() for s in each.free_symbols}
            try:
                replaced[claim.id, name] = parse(text, names | {"original": claim.bounds[name]})
            except ValueError as error:
                raise ValueError(f"{shown}: for {claim.id}, {error}") from None
    return tuple(replaced.items())


def parse(text: str, names: Mapping[str, Expression]) -> Expression:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"the formula is longer than {MAX_LENGTH} characters")
    try:
        return _build(ast.parse(text.replace("^", "**"), mode="eval").body, names)
    except SyntaxError as error:
        raise ValueError(f"the formula's syntax is wrong ({error.msg})") from None
    except RecursionError:
        raise ValueError("the formula is nested too deeply") from None


def _build(node: ast.expr, names: Mapping[str, Expression]) -> Expression:
    value = _unchecked(node, names)
    if value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I) or value.is_real is False:
        raise ValueError(f"{ast.unparse(node)} is not a finite real number")
    if _bits(value) > _MAX_BITS or (value.is_number and abs(value.evalf()) > 2**_MAX_BITS):
        raise ValueError(f"{ast.unparse(node)} is too large a number")
    return value


def _unchecked(node: ast.expr, names: Mapping[str, Expression]) -> Expression:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return sympy.oo if number == float("inf") else sympy.Rational(repr(number))
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.Name(id=name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.Name(id=name):
            raise ValueError(f"{name!r} is unknown; a formula may use {', '.join(sorted(names))}")
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_build(operand, names))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_build(left, names), _build(right, names))
        case ast.BinOp(left, ast.Pow(), right):
            base, exponent = _build(left, names), _build(right, names)
            size = max((abs(number) for number in exponent.atoms(sympy.Rational)), default=0)
            if size * max(1, _bits(base)) > 2 * _MAX_BITS:
                raise ValueError(f"the power {ast.unparse(node)} is too large")
            return base**exponent
        case ast.Call(ast.Name(id=name), arguments, []) if name in _OF_ONE | _OF_SEVERAL:
            if (len(arguments) == 1) != (name in _OF_ONE) or not arguments:
                wanted = "one argument" if name in _OF_ONE else "two or more arguments"
                raise ValueError(f"{name} takes {wanted}")
            return (_OF_ONE | _OF_SEVERAL)[name](*(_build(each, names) for each in arguments))
    raise ValueError(
        f"{ast.unparse(node)} is not allowed; a formula has variables, original, numbers, "
        "+ - * / ** ^, sqrt, log, exp, min and max"
    )


def _bits(value: Expression) -> int:
    numbers = value.atoms(sympy.Rational)
    return max((max(abs(number.p), number.q).bit_length() for number in numbers), default=0)
