"""A statement's expressions as polynomials, and what is true of the parts that are not.

Node i that is no polynomial in its arguments brings an atom: a variable `x{i}` for its value, or
`w{i}` for a reciprocal. Equal operations on equal polynomials share one atom. Where an atom is
not defined it has some value, of which nothing is known.
"""

from typing import NamedTuple

from lemmalab.kernel.polynomials import Polynomial, Ring, require
from lemmalab.kernel.statement import Node, Statement

Signs = frozenset[int]
"""The signs that a value may have."""

ANY, ZERO, NONZERO = frozenset({-1, 0, 1}), frozenset({0}), frozenset({-1, 1})
POSITIVE, NONNEGATIVE = frozenset({1}), frozenset({0, 1})
NEGATIVE, NONPOSITIVE = frozenset({-1}), frozenset({-1, 0})

MAX_ROOT = 64
POLYNOMIAL = ("const", "add", "sub", "neg", "mul")
WITH_RECIPROCAL = ("div", "pow", "exp", "expm1", "sinh", "cosh", "tanh")
DEFINED_FOR = {
    **dict.fromkeys(("abs", "where", "floor", "pi", "exp", "sin", "cos"), ANY),
    **dict.fromkeys(("atan", "erf", "erfc"), ANY),
    **dict.fromkeys(("log", "pow", "gamma", "lgamma", "digamma"), POSITIVE),
    "root": NONNEGATIVE,
    "inverse": NONZERO,
}
"""Signs of the first argument that make an atom defined."""


class Atom(NamedTuple):
    kind: str
    args: tuple[Polynomial, ...]
    order: int = 1


def names(statement: Statement) -> list[str]:
    """List the variables that a statement can need, each before those that it depends on."""
    return [
        f"{letter}{place}"
        for place, node in reversed(list(enumerate(statement.nodes)))
        for letter in ("wx" if node.op in WITH_RECIPROCAL else "x")
        if node.op not in POLYNOMIAL
    ]


class Translation:
    """values: each node's polynomial. needs: the atoms that its own operation needs defined."""

    def __init__(self, statement: Statement, ring: Ring) -> None:
        self.ring = ring
        self.atoms: dict[str, Atom] = {}
        self.values: list[Polynomial] = []
        self.needs: list[list[str]] = []
        for node in statement.nodes:
            self.needs.append([])
            self.values.append(self._value(node, *(self.values[arg] for arg in node.args)))
            ring.size(self.values[-1])

    def _atom(self, kind: str, *args: Polynomial, order: int = 1) -> Polynomial:
        atom = Atom(kind, args, order)
        fresh = f"{'w' if kind == 'inverse' else 'x'}{len(self.values)}"
        name = next((name for name, known in self.atoms.items() if known == atom), fresh)
        self.atoms[name] = atom
        self.needs[-1].append(name)
        return self.ring.variable(name)

    def _abs(self, a: Polynomial) -> Polynomial:
        return self._atom("abs", -a if a.leading_coefficient() < 0 else a)

    def _inverse(self, a: Polynomial) -> Polynomial:
        if a.is_constant() and not a.is_zero():
            return self.ring.constant(1) / a.leading_coefficient()
        return self._atom("inverse", a)

    def _exp(self, a: Polynomial) -> Polynomial:
        if a.leading_coefficient() < 0:
            return self._inverse(self._atom("exp", -a))
        return self._atom("exp", a)

    def _power(self, a: Polynomial, b: Polynomial) -> Polynomial:
        exponent = b.leading_coefficient()
        if not b.is_constant() or exponent.q > MAX_ROOT or abs(exponent.p) > 4 * MAX_ROOT:
            return self._atom("pow", a, b)
        base = a if exponent.q == 1 else self._atom("root", a, order=int(exponent.q))
        base = self._inverse(base) if exponent < 0 else base
        return self.ring.product(*[base] * abs(int(exponent.p)))

    def _value(self, node: Node, *args: Polynomial) -> Polynomial:
        match node.op, args:
            case "var", _:
                return self.ring.variable(f"x{len(self.values)}")
            case "const", _ if node.value is not None:
                return self.ring.constant(node.value)
            case "add", (a, b):
                return a + b
            case "sub", (a, b):
                return a - b
            case "neg", (a,):
                return -a
            case "mul", (a, b):
                return self.ring.product(a, b)
            case "div", (a, b):
                return self.ring.product(a, self._inverse(b))
            case "pow", (a, b):
                return self._power(a, b)
            case "sqrt", (a,):
                return self._atom("root", a, order=2)
            case "abs", (a,):
                return self._abs(a)
            case "max", (a, b):
                return (a + b + self._abs(a - b)) / 2
            case "min", (a, b):
                return (a + b - self._abs(a - b)) / 2
            case "exp", (a,):
                return self._exp(a)
            case "expm1", (a,):
                return self._exp(a) - 1
            case "sinh", (a,):
                return (self._exp(a) - self._exp(-a)) / 2
            case "cosh", (a,):
                return (self._exp(a) + self._exp(-a)) / 2
            case "tanh", (a,):
                side = -1 if a.leading_coefficient() < 0 else 1
                return side * (1 - 2 * self._inverse(self._exp(side * a) ** 2 + 1))
            case "log1p", (a,):
                return self._atom("log", a + 1)
        return self._atom(node.op, *args)

    def with_logarithm(self, name: str) -> tuple[Polynomial, Polynomial]:
        """Return the positive number and its logarithm that an `exp` or a `log` relates."""
        (kind, args, _), v = self.atoms[name], self.ring.variable(name)
        require(kind in ("exp", "log"), f"{kind} relates no number to its logarithm")
        return (v, args[0]) if kind == "exp" else (args[0], v)

    def facts(self, name: str, signs: Signs) -> list[tuple[Polynomial, Signs]]:
        """Return what is true of an atom whose first argument has one of `signs`."""
        (kind, args, order), v, times = (
            self.atoms[name],
            self.ring.variable(name),
            self.ring.product,
        )
        require(signs <= DEFINED_FOR.get(kind, frozenset()), f"{kind} is not shown to be defined")
        match kind, args:
            case "inverse", (a,):
                return [(v * a - 1, ZERO)]
            case "root", (a,):
                return [(v**order - a, ZERO), (v, NONNEGATIVE)]
            case "abs", (a,) if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
                return [(v - a if signs <= NONNEGATIVE else v + a, ZERO), *self.facts(name, ANY)]
            case "abs", (a,):
                return [(v * v - times(a, a), ZERO), *((p, NONNEGATIVE) for p in (v, v - a, v + a))]
            case "where", (_, a, b) if signs <= POSITIVE or signs <= NONPOSITIVE:
                return [(v - (a if signs <= POSITIVE else b), ZERO)]
            case "floor", (a,):
                return [(a - v, NONNEGATIVE), (v + 1 - a, POSITIVE)]
            case "pi", _:
                return [(113 * v - 355, NEGATIVE), (106 * v - 333, POSITIVE)]
            case "exp", (a,):
                return [(v, POSITIVE), (v - 1 - a, NONNEGATIVE), (1 - v + v * a, NONNEGATIVE)]
            case "log", (a,):
                return [(a - 1 - v, NONNEGATIVE), (a * v - a + 1, NONNEGATIVE)]
            case "sin" | "cos", _:
                partner = Atom("cos" if kind == "sin" else "sin", args)
                others = [
                    self.ring.variable(n) for n, atom in self.atoms.items() if atom == partner
                ]
                circle = [(v * v + other * other - 1, ZERO) for other in others]
                return [(1 - v, NONNEGATIVE), (1 + v, NONNEGATIVE), *circle]
            case "pow" | "gamma", _:
                return [(v, POSITIVE)]
        return []
