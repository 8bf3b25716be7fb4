"""Writes a term as a quotient of polynomials in atoms, to tell when it is exactly zero.

Wherever a term is defined, its form has the same value and a denominator that is not zero. An
atom is itself a term: a variable, pi, or a function of a term that was made from a form.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from lemmalab.kernel.boxes.terms import Terms

Polynomial = Any
Form = tuple[Polynomial, Polynomial]

ATOM_LIMIT, TERM_LIMIT, DEGREE_LIMIT = 96, 5_000, 58
STEPS = 120
"""exp(x) is a power of the atom exp(x / STEPS), and so is exp(x / 2). The same goes for roots."""

_RING = fmpq_mpoly_ctx.get(("a", ATOM_LIMIT), "lex")
_GENERATORS = _RING.gens()
_ZERO, _ONE = _RING.constant(0), _RING.constant(1)


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _number(value: int | Fraction) -> Form:
    return _RING.constant(fmpq(value.numerator, value.denominator)), _ONE


def _bulk(exponent: Fraction) -> Fraction:
    """Return the even part of a large exponent that is not multiplied out."""
    return Fraction(math.trunc(exponent / DEGREE_LIMIT) * DEGREE_LIMIT)


class Forms:
    """A later atom leads in the order of monomials, so a remainder lowers its degree."""

    def __init__(self, terms: Terms) -> None:
        self.terms, self.form = terms, cache(self._form)
        self._atoms: dict[int, Polynomial] = {}
        self._relations: list[Polynomial] = []  # polynomials that are zero
        self._exponents: dict[str, tuple[Fraction, Form]] = {}  # the atom is exp(c * form)
        self._logarithms: dict[str, Polynomial] = {}  # the form is log |polynomial|
        self._roots: dict[str, tuple[Polynomial, Polynomial]] = {}  # atom^STEPS = |polynomial|
        self._pi = self._atom(terms.make("pi"))

    def is_zero(self, term: int, sign: Callable[[int], int]) -> bool:
        """`sign` gives 1 for a term that is not negative, -1 if it is not positive, or else 0."""
        rest = self.form(term)[0]
        for atom, base in reversed(list(self._roots.values())):
            if rest % atom**STEPS != rest:
                known = sign(self.term(base))
                rest %= atom**STEPS - known * base if known else atom ** (2 * STEPS) - base**2
        return bool(self._reduced(rest, _ONE)[0].is_zero())

    def term(self, top: Polynomial, bottom: Polynomial = _ONE) -> int:
        t, atoms = self.terms, list(self._atoms)
        if bottom != 1:
            return t.mul(self.term(top), t.pow(self.term(bottom), -1))
        monomials = []
        for powers, coefficient in top.terms():
            factors = [t.pow(a, int(k)) for a, k in zip(atoms, powers[::-1], strict=False) if k]
            monomials.append(t.mul(t.const(_fraction(coefficient)), *factors))
        return t.add(*monomials)

    def _atom(self, term: int) -> Polynomial:
        if term not in self._atoms:
            if len(self._atoms) == ATOM_LIMIT:
                raise ValueError(f"there are more than {ATOM_LIMIT} atoms")
            self._atoms[term] = _GENERATORS[-1 - len(self._atoms)]
        return self._atoms[term]

    def _reduced(self, top: Polynomial, bottom: Polynomial) -> Form:
        if not bottom.is_constant():
            for atom, base in self._roots.values():  # move the roots of numbers to the top
                if base.is_constant() and (bottom % atom).is_zero():
                    spare = atom**STEPS / bottom.term_content().gcd(atom**STEPS)
                    top, bottom = top * spare, bottom * spare
        for relation in self._relations:
            top, bottom = top % relation, bottom % relation
        if bottom.is_zero() or len(top) + len(bottom) > TERM_LIMIT:
            raise ValueError("a term divides by zero, or is too large")
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return top / common, bottom / common

    def _add(self, a: Form, b: Form) -> Form:
        return self._reduced(a[0] * b[1] + b[0] * a[1], a[1] * b[1])

    def _mul(self, a: Form, b: Form) -> Form:
        return self._reduced(a[0] * b[0], a[1] * b[1])

    def _power(self, a: Form, exponent: int) -> Form:
        top, bottom = a if exponent >= 0 else a[::-1]
        if len(top) == len(bottom) == 1:
            return self._reduced(top ** abs(exponent), bottom ** abs(exponent))
        return reduce(self._mul, [(top, bottom)] * abs(exponent), _number(1))

    def _form(self, term: int) -> Form:
        op, args, value = self.terms.nodes[term]
        parts = [self.form(part) for part in args]
        if op in ("add", "mul"):
            return reduce(getattr(self, f"_{op}"), parts, _number(int(op == "mul")))
        if op in ("var", "pi"):
            return self._atom(term), _ONE
        if op == "const" and value is not None:
            return _number(value)
        [x] = parts
        if op == "pow" and value is not None:
            if x[0].is_zero():
                return _number(int(value == 0))
            # x^value is x^whole |x|^rest, since `rest` is even or x is not negative.
            rest = value if value.denominator > 1 else _bulk(value)
            logs = self._logs(x) if rest else ()
            powers = [self._exp(self._mul(_number(rest), each)) for each in logs]
            return reduce(self._mul, powers, self._power(x, int(value - rest)))
        if op == "log":
            return reduce(self._add, self._logs(x), _number(0))
        if op == "exp":
            return self._exp(x)
        if op in ("cos", "sin"):
            return self._turn(x)[op == "sin"]
        return self._other(op, x, value)

    def _summands(self, x: Form) -> Iterator[tuple[Fraction, Form]]:
        for top, bottom in zip(divmod(x[0], x[1]), (_ONE, x[1]), strict=True):
            for powers, coefficient in top.terms():
                yield _fraction(coefficient), self._reduced(_RING.term(fmpq(1), powers), bottom)

    def _logs(self, x: Form) -> Iterator[Form]:
        """Yield log |factor| for factors whose product is `x`."""
        for polynomial, side in zip(x, (1, -1), strict=True):
            if polynomial.is_zero():
                raise ValueError("a term takes the logarithm of zero")
            content = polynomial.term_content()
            rest = polynomial / content
            strides = [
                math.gcd(int(stride), STEPS) if stride and str(atom) in self._exponents else 1
                for atom, stride in zip(_GENERATORS, rest.deflation()[1], strict=True)
            ]
            scale, found = rest.deflate(strides).factor()
            factors = [(each.inflate(strides), k) for each, k in found] + content.factor()[1]
            for whole, sign in ((abs(scale.p), 1), (scale.q, -1)):
                primes = fmpz(whole).factor() if whole < 2**64 else [(whole, 1)]
                factors += [(_RING.constant(prime), sign * k) for prime, k in primes]
            for factor, k in factors:
                if str(factor) not in self._exponents:
                    square = self.terms.pow(self.term(factor), 2)
                    atom = self._atom(
                        self.terms.times(Fraction(1, 2), self.terms.make("log", square))
                    )
                    self._logarithms[str(atom)] = factor
                    yield self._mul(_number(side * int(k)), (atom, _ONE))
                else:
                    share, exponent = self._exponents[str(factor)]
                    yield self._mul(_number(side * int(k) * share), exponent)

    def _exp(self, x: Form) -> Form:
        result = _number(1)
        for c, unit in self._summands(x):
            bulk = _bulk(c)
            odd = c % 1 if (c * STEPS).denominator > 1 else Fraction(0)
            steps = int((c - bulk - odd) * STEPS)
            for share, count in ((Fraction(1, STEPS), steps), (bulk, 1), (odd, 1)):
                if share and count:
                    atom = self._exponential(abs(share), unit)
                    result = self._mul(result, self._power(atom, count if share > 0 else -count))
        return result

    def _exponential(self, share: Fraction, unit: Form) -> Form:
        """Return exp(share * unit). If `unit` is log |base|, it is a root, and defined at zero."""
        t, base = self.terms, self._logarithms.get(str(unit[0])) if unit[1] == 1 else None
        if base is None:
            atom = self._atom(t.make("exp", t.times(share, self.term(*unit))))
        else:
            atom = self._atom(t.pow(t.pow(self.term(base), 2), share / 2))
            if share * STEPS == 1 and str(atom) not in self._roots:
                self._roots[str(atom)] = atom, base
                if self._is_plainly_not_negative(base):
                    self._relations.append(atom**STEPS - base)
        self._exponents[str(atom)] = share, unit
        return atom, _ONE

    def _is_plainly_not_negative(self, polynomial: Polynomial) -> bool:
        signed = [str(a) not in self._exponents and a != self._pi for a in self._atoms.values()]
        return all(
            c > 0 and not any(k % 2 and s for k, s in zip(powers[::-1], signed, strict=False))
            for powers, c in polynomial.terms()
        )

    def _turn(self, x: Form) -> tuple[Form, Form]:
        """Return the cosine and the sine, by the addition formulas."""
        t, cos, sin = self.terms, _number(1), _number(0)
        for c, unit in self._summands(x):
            if unit == (self._pi, _ONE) and (12 * c).denominator == 1:
                count, (six, two) = (
                    int(12 * c) % 24,
                    (t.pow(t.const(k), Fraction(1, 2)) for k in (6, 2)),
                )
                step = [self.form(t.times(Fraction(1, 4), f(six, two))) for f in (t.add, t.sub)]
            else:
                count = int(2 * abs(c)) if (2 * c).denominator == 1 and abs(c) <= 8 else 1
                angle = t.times(abs(c) / count, self.term(*unit))
                a, b = self._atom(t.make("cos", angle)), self._atom(t.make("sin", angle))
                if a**2 + b**2 - 1 not in self._relations:
                    self._relations.append(a**2 + b**2 - 1)
                step = [(a, _ONE), (b if c > 0 else -b, _ONE)]
            for _ in range(count):
                cos, sin = (
                    self._add(self._mul(cos, step[0]), self._mul((-sin[0], sin[1]), step[1])),
                    self._add(self._mul(sin, step[0]), self._mul(cos, step[1])),
                )
        return cos, sin

    def _other(self, op: str, x: Form, value: Fraction | None) -> Form:
        if op in ("atan", "asin", "erfc") and x[0].leading_coefficient() < 0:
            top, bottom = self._other(op, (-x[0], x[1]), value)
            return (2 * bottom if op == "erfc" else 0) - top, bottom
        if op in ("atan", "asin", "erfc") and x[0].is_zero():
            return _number(int(op == "erfc"))
        if op in ("atan", "asin") and x == (_ONE, _ONE):
            return self._pi / (4 if op == "atan" else 2), _ONE
        if op == "lgamma" and x in (_number(1), _number(2)):
            return _number(0)
        return self._atom(self.terms.make(op, self.term(*x), value=value)), _ONE
