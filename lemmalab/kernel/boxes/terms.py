"""Smooth expressions, with their derivatives. A term is its place in a table.

Nothing is simplified, so a term is defined only where all its parts are.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from lemmalab.kernel.statement import Node

FUNCTIONS = ("exp", "log", "sin", "cos", "atan", "asin", "erfc", "lgamma", "digamma")


class Terms:
    """The operations are "add" and "mul" of any number of terms, `FUNCTIONS`, and these.

    "var" and "const" have a value, and "pi" has none. Term i is variable i.
    "pow" raises to a rational value. Unless that is whole, the base must not be negative.
    "zeta" is the sum over whole k >= 0 of (x + k)^-value, for x > 0 and a whole value from 2.
    """

    def __init__(self, variables: int) -> None:
        self.nodes: list[Node] = []
        self._places: dict[Node, int] = {}
        self.variables = range(variables)
        self.parts, self.derivative = cache(self._parts), cache(self._derivative)
        for number in self.variables:
            self.make("var", value=Fraction(number))

    def make(self, op: str, *args: int, value: Fraction | None = None) -> int:
        node = Node(op, args, value)
        if node not in self._places:
            self._places[node] = len(self.nodes)
            self.nodes.append(node)
        return self._places[node]

    def const(self, value: int | Fraction) -> int:
        return self.make("const", value=Fraction(value))

    def add(self, *terms: int) -> int:
        return self.make("add", *terms)

    def mul(self, *terms: int) -> int:
        return self.make("mul", *terms)

    def times(self, factor: int | Fraction, term: int) -> int:
        return self.mul(self.const(factor), term)

    def sub(self, left: int, right: int) -> int:
        return self.add(left, self.times(-1, right))

    def pow(self, base: int, exponent: int | Fraction) -> int:
        return self.make("pow", base, value=Fraction(exponent))

    def _parts(self, term: int) -> frozenset[int]:
        return frozenset({term}).union(*map(self.parts, self.nodes[term].args))

    def substitution(self, variable: int, replacement: int) -> Callable[[int], int]:
        @cache
        def replaced(term: int) -> int:
            op, args, value = self.nodes[term]
            return (
                replacement
                if term == variable
                else self.make(op, *map(replaced, args), value=value)
            )

        return replaced

    def _derivative(self, term: int, variable: int) -> int:
        """Where both it and `term` are defined, this is the derivative of `term`."""
        op, args, _ = self.nodes[term]
        if term == variable:
            return self.const(1)
        summands = []
        for k, part in enumerate(args):
            if variable in self.parts(part):
                others = args[:k] + args[k + 1 :]
                outer = () if op == "add" else others if op == "mul" else (self._outer(term),)
                summands.append(self.mul(*outer, self.derivative(part, variable)))
        return self.add(*summands)

    def _outer(self, term: int) -> int:
        op, (x,), value = self.nodes[term]
        one, square, half = self.const(1), self.pow(x, 2), Fraction(-1, 2)
        if value is not None and op == "pow":
            return self.times(value, self.pow(x, value - 1 if value else 0))
        if value is not None:
            return self.times(-value, self.make("zeta", x, value=value + 1))
        bell = self.mul(self.make("exp", self.times(-1, square)), self.pow(self.make("pi"), half))
        return {
            "exp": term,
            "log": self.pow(x, -1),
            "sin": self.make("cos", x),
            "cos": self.times(-1, self.make("sin", x)),
            "atan": self.pow(self.add(one, square), -1),
            "asin": self.pow(self.sub(one, square), half),
            "erfc": self.times(-2, bell),
            "lgamma": self.make("digamma", x),
            "digamma": self.make("zeta", x, value=Fraction(2)),
        }[op]
