"""Sums of products of powers of atoms, with like terms collected and nothing multiplied out.

The prover may simplify hopefully: the checker decides whether a step was right.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from flint import fmpz

Number = Any
"""An int or a Fraction."""

HALF = Fraction(1, 2)
TERM_LIMIT = 300


class Hopeless(ArithmeticError):
    """An expression is undefined, or too large to be worth following."""


class _Keyed:
    key: str

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: Any) -> bool:
        return type(self) is type(other) and self.key == other.key

    def __repr__(self) -> str:
        return self.key


class Atom(_Keyed):
    """A "var" or a "prime" with its `value`, "pi", a function of `inner`, or "group": `inner`."""

    def __init__(self, op: str, inner: "Expr | None" = None, value: int = 0, plus: bool = False):
        self.op, self.value, self._inner = op, value, inner
        self.key = f"{op}{value}{'+' * plus}" + (f"({inner.key})" if inner else "")
        self.variables: frozenset[int] = frozenset([value] if op == "var" else [])
        self.size: int = 1 + (inner.size if inner else 0)
        self.is_plus: bool = plus or op in ("pi", "prime", "exp", "erfc", "zeta")
        if inner:
            self.variables = inner.variables
            self.is_plus |= op == "group" and inner.is_plus

    @property
    def inner(self) -> "Expr":
        assert self._inner
        return self._inner

    @property
    def is_leaf(self) -> bool:
        return self._inner is None

    @cached_property
    def expr(self) -> "Expr":
        return term(1, {self: 1})


Monomial = tuple[tuple[Atom, Number], ...]


class Expr(_Keyed):
    """`terms` maps monomials to their coefficients, with the constant first."""

    def __init__(self, terms: Mapping[Monomial, Number]) -> None:
        named = {"*".join(f"{a.key}^{k}" for a, k in m): m for m, c in terms.items() if c}
        self.terms = {named[name]: terms[named[name]] for name in sorted(named)}
        self.key = " + ".join(f"{terms[named[name]]} {name}" for name in sorted(named))
        self.atoms = list(dict.fromkeys(atom for monomial in self.terms for atom, _ in monomial))
        self.variables = frozenset[int]().union(*(atom.variables for atom in self.atoms))
        self.size: int = sum(1 + sum(atom.size for atom, _ in each) for each in self.terms)
        self.lead: Number = next(iter(self.terms.values()), 0)
        if self.size > 10 * TERM_LIMIT:
            raise Hopeless

    @property
    def value(self) -> Number | None:
        return None if self.atoms else self.lead

    @property
    def is_plus(self) -> bool:
        """Say whether its shape alone keeps it from being negative."""
        return all(
            c > 0 and all(atom.is_plus or k % 2 != 1 for atom, k in monomial)
            for monomial, c in self.terms.items()
        )

    @cached_property
    def monic(self) -> "Expr":
        return self.scaled(1 / Fraction(self.lead or 1))

    def scaled(self, factor: Number) -> "Expr":
        return self if factor == 1 else Expr({m: c * factor for m, c in self.terms.items()})

    def summands(self) -> list["Expr"]:
        return [Expr({monomial: c}) for monomial, c in self.terms.items()]

    def __add__(self, other: "Expr | Number") -> "Expr":
        return total([self, _expr(other)])

    def __neg__(self) -> "Expr":
        return self.scaled(-1)

    def __sub__(self, other: "Expr | Number") -> "Expr":
        return self + -_expr(other)

    def __mul__(self, other: "Expr | Number") -> "Expr":
        return product([self, other]) if isinstance(other, Expr) else self.scaled(other)

    def __truediv__(self, other: "Expr") -> "Expr":
        return self * other**-1

    def __pow__(self, k: Number) -> "Expr":
        if not self.terms and k < 0:
            raise Hopeless
        if not self.terms or k in (0, 1):
            return self if k else ONE
        c, powers = self.as_term()
        if k.denominator == 1:
            if abs(k) > 1000 and abs(c) != 1:
                return term(1, {Atom("group", self): k})
            return term(Fraction(c) ** int(k), {atom: j * k for atom, j in powers.items()})
        positive, rest = _positive_part(self)
        powers = {atom: j * k for atom, j in positive.items()}
        return term(1, powers if rest == ONE else powers | {Atom("group", rest): k})

    def as_term(self) -> tuple[Number, dict[Atom, Number]]:
        if len(self.terms) > 1:
            return self.lead, {Atom("group", self.monic): 1}
        return self.lead, dict(next(iter(self.terms), ()))


def number(value: Number) -> Expr:
    return Expr({(): value})


def _expr(value: Expr | Number) -> Expr:
    return value if isinstance(value, Expr) else number(value)


def total(parts: Iterable[Expr]) -> Expr:
    terms: dict[Monomial, Number] = {}
    for part in parts:
        for monomial, c in part.terms.items():
            terms[monomial] = terms.get(monomial, 0) + c
    return Expr(terms)


def product(parts: Iterable[Expr]) -> Expr:
    coefficient: Number = 1
    powers: dict[Atom, Number] = {}
    for c, own in (part.as_term() for part in parts):
        coefficient *= c
        for atom, k in own.items():
            powers[atom] = powers.get(atom, 0) + k
    return term(coefficient, powers)


def term(c: Number, powers: Mapping[Atom, Number]) -> Expr:
    kept, opened = [], []
    for atom, k in powers.items():
        k = int(k) if k.denominator == 1 else k
        if atom.op == "prime":
            if abs(k) > 10_000:
                raise Hopeless
            c, k = c * Fraction(atom.value) ** (k // 1), k % 1
        is_whole = atom.op == "group" and k.denominator == 1 and abs(k) <= 1000
        if k and is_whole and (len(atom.inner.terms) == 1 or atom.inner.lead != 1):
            opened.append(atom.inner**k)
        elif k:
            kept.append((atom, k))
    if len(kept) == 1 and kept[0][0].op == "group" and kept[0][1] == 1:
        result = kept[0][0].inner.scaled(c)
    else:
        result = Expr({tuple(sorted(kept, key=lambda each: each[0].key)): c})
    return product([result, *opened]) if opened else result


def _positive_part(e: Expr) -> tuple[dict[Atom, Number], Expr]:
    """Split `e` into powers of atoms that are not negative, and the rest."""
    c, powers = e.as_term()
    positive = {atom: k for atom, k in powers.items() if atom.is_plus or k.denominator > 1}
    rest = term(1 if c > 0 else -1, {a: k for a, k in powers.items() if a not in positive})
    if rest.value == -1:
        raise Hopeless
    if max(abs(c.numerator), c.denominator) >= 2**64:
        return positive, rest * abs(c)
    for whole, side in ((abs(c.numerator), 1), (c.denominator, -1)):
        for prime, count in fmpz(whole).factor():
            atom = Atom("prime", value=int(prime))
            positive[atom] = positive.get(atom, 0) + side * count
    return positive, rest


ZERO, ONE, PI = number(0), number(1), Atom("pi").expr


def exp(e: Expr) -> Expr:
    parts = []
    for summand in e.summands():
        has_log = any(atom.op == "log" for atom in summand.atoms)
        for monomial, c in (_distributed(summand) if has_log else summand).terms.items():
            is_log = len(monomial) == 1 and monomial[0][0].op == "log" and monomial[0][1] == 1
            is_log &= abs(c) <= 50  # the checker leaves a higher power as it is written
            base = monomial[0][0].inner if is_log else Atom("exp", Expr({monomial: 1})).expr
            parts.append(base**c)
    return product(parts)


def _distributed(e: Expr) -> Expr:
    c, powers = e.as_term()
    for atom in (a for a, k in powers.items() if a.op == "group" and k == 1):
        rest = term(c, powers | {atom: 0})
        return total(_distributed(rest * each) for each in atom.inner.summands())
    return e


def log(e: Expr) -> Expr:
    if not e.terms:
        raise Hopeless
    positive, rest = _positive_part(e)
    parts = [] if rest == ONE else [Atom("log", rest).expr]
    sign, powers = rest.as_term()
    if len(powers) == 1 and abs(sign) == 1 and set(powers.values()) == {-1}:
        parts = [-log(rest**-1)]
    for atom, k in positive.items():
        parts.append((atom.inner if atom.op == "exp" else Atom("log", atom.expr).expr) * k)
    return total(parts)


def function(op: str, e: Expr, order: int = 0) -> Expr:
    if op in ("exp", "log"):
        return exp(e) if op == "exp" else log(e)
    if e.lead < 0 and op in ("sin", "cos", "atan", "asin") and len(e.terms) == 1:
        return function(op, -e) * (1 if op == "cos" else -1)
    if op in ("sin", "cos") and (not e.terms or e.monic == PI) and (2 * e.lead).denominator == 1:
        return number((0, 1, 0, -1)[(int(2 * e.lead) + (op == "cos")) % 4])
    if op in ("atan", "asin", "erfc") and not e.terms:
        return number(int(op == "erfc"))
    if op in ("atan", "asin") and e == ONE:
        return PI * Fraction(1, 4 if op == "atan" else 2)
    return ZERO if op == "lgamma" and e.value in (1, 2) else Atom(op, e, order).expr


@lru_cache(maxsize=4096)
def derivative(e: Expr, x: int) -> Expr:
    parts = []
    for monomial, c in e.terms.items():
        for atom, k in monomial:
            if x in atom.variables:
                rest = term(c * k, dict(monomial) | {atom: k - 1})
                chain = [] if atom.is_leaf else [_outer(atom), derivative(atom.inner, x)]
                parts.append(product([rest, *chain]))
    return total(parts)


def _outer(atom: Atom) -> Expr:
    e = atom.inner
    rules = {
        "group": lambda: ONE,
        "exp": lambda: atom.expr,
        "log": lambda: e**-1,
        "sin": lambda: function("cos", e),
        "cos": lambda: -function("sin", e),
        "atan": lambda: (e**2 + 1) ** -1,
        "asin": lambda: (ONE - e**2) ** -HALF,
        "erfc": lambda: exp(-(e**2)) * PI**-HALF * -2,
        "lgamma": lambda: function("digamma", e),
        "digamma": lambda: function("zeta", e, 2),
        "zeta": lambda: function("zeta", e, atom.value + 1) * -atom.value,
    }
    return rules[atom.op]()


@lru_cache(maxsize=4096)
def substitute(e: Expr, x: int, new: Expr) -> Expr:
    def power(atom: Atom, k: Number) -> Expr:
        if x not in atom.variables:
            return term(1, {atom: k})
        inner = new if atom.is_leaf else substitute(atom.inner, x, new)
        return (inner if atom.op in ("var", "group") else function(atom.op, inner, atom.value)) ** k

    if x not in e.variables:
        return e
    return total(product(power(*each) for each in m) * c for m, c in e.terms.items())


def requirements(e: Expr, moving: int | None = None) -> list[tuple[Expr, str]]:
    """List what must be ">", ">=" or "!=" zero for `e` to be defined, inner parts first.

    With `moving`, add what its derivative in that variable needs.
    """
    found = []
    for atom, k in (each for monomial in e.terms for each in monomial):
        moves = moving in atom.variables
        if not atom.is_leaf:
            found += requirements(atom.inner, moving)
        if atom.op in ("log", "lgamma", "digamma", "zeta"):
            found.append((atom.inner, ">"))
        if atom.op == "asin" and moves:
            found.append((ONE - atom.inner**2, ">"))
        if atom.op != "exp" and k.denominator > 1:
            found.append((atom.expr, ">" if k < moves else ">="))
        elif atom.op != "exp" and k < 0:
            found.append((atom.expr, "!="))
    return list(dict.fromkeys(found))
