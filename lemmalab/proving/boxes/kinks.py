"""Reads a statement's nodes as smooth expressions, by deciding each abs, min, max and where."""

from fractions import Fraction
from functools import cache

from lemmalab.kernel.statement import Relation, Statement
from lemmalab.proving.boxes.expressions import HALF, ONE, PI, ZERO, Expr, exp, function, log, number
from lemmalab.proving.boxes.factoring import roots
from lemmalab.proving.boxes.places import Place, slopes
from lemmalab.proving.boxes.tactics import Proof, Prover, Reach, Stuck

_DERIVED = {
    "add": Expr.__add__,
    "sub": Expr.__sub__,
    "mul": Expr.__mul__,
    "neg": Expr.__neg__,
    "pi": lambda: PI,
    "expm1": lambda e: exp(e) - 1,
    "acos": lambda e: PI * HALF - function("asin", e),
    "sinh": lambda e: (exp(e) - exp(-e)) * HALF,
    "cosh": lambda e: (exp(e) + exp(-e)) * HALF,
    "tanh": lambda e: ONE - (exp(e * 2) + 1) ** -1 * 2,
}


class Fork(Exception):
    """The proof must go on separately where `test` is positive and where it is not."""

    def __init__(self, test: Expr) -> None:
        self.test = test


class Reader:
    """`steps` and `place` grow by what it takes to show that the nodes are defined."""

    def __init__(self, statement: Statement, prover: Prover, place: Place, reach: Reach) -> None:
        self.nodes, self.prover, self.place, self.reach = statement.nodes, prover, place, reach
        self.steps: Proof = []
        self.read, self.size = cache(self._read), cache(self._size)

    def slack(self, relation: Relation) -> Expr:
        left, right = self._all((relation.left, relation.right))
        return right - left

    def state(self, e: Expr, strict: bool) -> None:
        self._need(e, ">" if strict else ">=")

    def _need(self, e: Expr, relation: str) -> Expr:
        steps, self.place = self.prover.define([(e, relation)], self.place, self.reach, always=True)
        self.steps += steps
        return e

    def _size(self, place: int) -> int:
        return 1 + sum(map(self.size, self.nodes[place].args))

    def _all(self, places: tuple[int, ...]) -> list[Expr]:
        """Read the smallest first, since its cases often decide those of the others."""
        for place in sorted(places, key=self.size):
            self.read(place)
        return [*map(self.read, places)]

    def _is_above(self, test: Expr, strict: bool) -> bool:
        """Say whether `test` is above zero throughout. If not, it is nowhere positive."""
        self.place.enclose(test)
        options = [(test, strict, True), (-test, False, False)]
        known = [option for option in options if self.place.shows(*option[:2])]
        if not known:
            seen = self.place.seen(test)
            if seen and -1 not in seen and not (strict and 0 in seen):
                known = options[:1]
            elif seen and 1 not in seen:
                known = options[1:]
            elif seen == {0, 1}:
                known = [(test, False, None)]  # type: ignore[list-item]
        for e, is_strict, answer in known[:1]:
            try:
                self.state(e, is_strict)
            except Stuck:
                break
            if answer is not None:
                return answer
        if not test.variables or (test.monic in self.place.signs and not strict):
            raise Stuck
        raise Fork(self._plainest(test))

    def _plainest(self, test: Expr) -> Expr:
        """Prefer a linear test that seems to split the points alike: it makes a better fact."""
        samples = self.place.samples
        for x in sorted(test.variables) if not slopes(test) else ():
            for root in roots(test, x):
                linear = self.prover.variables[x] - root
                if slopes(linear) and linear.monic not in self.place.signs:
                    agreement = samples.signs(linear) * samples.signs(test)
                    if (agreement >= 0).all() or (agreement <= 0).all():
                        return linear
        return test

    def _power(self, base: Expr, exponent: Expr, is_constant: bool) -> Expr:
        low, high, _ = self.place.enclose(exponent)
        if is_constant or (low == high and low.is_integer()):
            k = Fraction(exponent.lead if is_constant else int(low.fmpz()))
            if k < 0 or k.denominator > 1:
                self._need(base, "!=" if k.denominator == 1 else ">" if k < 0 else ">=")
            return base**k
        self.state(base, False)
        if self._is_above(base, True):
            return exp(exponent * log(base))
        self.state(exponent, False)
        return ZERO if self._is_above(exponent, True) else ONE

    def _read(self, place: int) -> Expr:
        op, args, value = self.nodes[place]
        self.place.budget.spend(8)
        if op == "var":
            return self.prover.variables[place]
        if value is not None:
            return number(value)
        if op == "where":
            return self.read(args[1 if self._is_above(self.read(args[0]), True) else 2])
        parts = self._all(args)
        if op in _DERIVED:
            return _DERIVED[op](*parts)  # type: ignore[operator]
        first, last = parts[0], parts[-1]
        if op == "abs":
            return first if self._is_above(first, False) else -first
        if op in ("max", "min"):
            return first if self._is_above(first - last, False) == (op == "max") else last
        if op == "div":
            return first / self._need(last, "!=")
        if op == "tan":
            return function("sin", first) / self._need(function("cos", first), "!=")
        if op == "pow":
            return self._power(first, last, self.nodes[args[1]].op == "const")
        if op == "sqrt":
            return self._need(first, ">=") ** HALF
        if op in ("log", "log1p"):
            return log(self._need(first + int(op == "log1p"), ">"))
        if op in ("erf", "erfc"):
            # Near 2, erfc has lost the digits of its tail.
            is_low = bool(first.terms) and self.place.shows(-first, False)
            tail = ONE * 2 - function("erfc", -first) if is_low else function("erfc", first)
            return tail if op == "erfc" else ONE - tail
        if op in ("gamma", "lgamma", "digamma"):
            self._need(first, ">")
        return exp(function("lgamma", first)) if op == "gamma" else function(op, first)
