"""Checks a proof that reasons about the signs of polynomials.

Fix a point of the statement's ranges at which no assumption is defined and false. A proof is a
list of steps, each of which learns something about that point. It is finished when every goal is
established, or what is known contradicts itself. A step is `[rule, *arguments]`, and the rules
are the methods of `Branch` that are named in `RULES`.

The variables `x` and `w` are those of atoms.py. `l{n}_{i}_{j}` is any number at all, until the rule
`cholesky` makes it an entry of a factor of semidefinite matrix n.
"""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from lemmalab.kernel import atoms
from lemmalab.kernel.atoms import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Signs,
)
from lemmalab.kernel.polynomials import MAX_DEGREE, Meter, Polynomial, Ring, number, require
from lemmalab.kernel.statement import Relation, Statement, rational

RULES = (
    "open",
    "assume",
    "goal",
    "split",
    "whole",
    "integer",
    "sum",
    "squares",
    "solve",
    "cholesky",
    "form",
    "logs",
)
SIGNS = {"<=": NONNEGATIVE, "<": POSITIVE, "==": ZERO}
Steps = Sequence[Sequence[Any]]


class Branch:
    """What is known in one case of a proof."""

    def __init__(self, statement: Statement, meter: Meter) -> None:
        factors = [
            f"l{n}_{i}_{j}"
            for n, rows in enumerate(statement.semidefinite)
            for i in range(len(rows))
            for j in range(i + 1)
        ]
        self.statement = statement
        self.ring = Ring(atoms.names(statement) + factors + ["unused"], meter)
        self.translation = atoms.Translation(statement, self.ring)
        self.values = self.translation.values
        self.facts: tuple[tuple[Polynomial, Signs], ...] = ()
        self.solved: tuple[tuple[str, Polynomial, Polynomial], ...] = ()
        self.opened: frozenset[str] = frozenset()
        self.waiting = frozenset(range(len(statement.goals)))
        self.absurd = False
        for value, (_, low, high, _) in zip(self.values, statement.variables, strict=False):
            if low is not None:
                self.learn(value - self.ring.constant(low), NONNEGATIVE)
                self.learn(value, ANY if low < 0 else POSITIVE if low else NONNEGATIVE)
            if high is not None:
                self.learn(value - self.ring.constant(high), NONPOSITIVE)
                self.learn(value, ANY if high > 0 else NEGATIVE if high else NONPOSITIVE)

    def follow(self, steps: Steps) -> None:
        """Take the steps, and raise ValueError unless they finish this case."""
        for rule, *arguments in steps:
            require(rule in RULES, "a step names no rule")
            if not self.absurd:
                getattr(self, rule)(*arguments)
        require(self.absurd or not self.waiting, "a case of the proof is left open")

    @property
    def wholes(self) -> set[str]:
        """The whole variables, and the floors that are opened."""
        floors = {name for name in self.opened if self.translation.atoms[name].kind == "floor"}
        return floors | {f"x{k}" for k, each in enumerate(self.statement.variables) if each.integer}

    def given(self, polynomial: Polynomial, signs: Signs) -> "Branch":
        case = copy.copy(self)
        case.learn(polynomial, signs)
        return case

    def normal(self, polynomial: Polynomial) -> tuple[Polynomial, int]:
        """Return a monic polynomial without the solved variables, and its sign relative to this."""
        for name, numerator, denominator in self.solved:
            if self.ring.uses(polynomial, name):
                *lower, polynomial = self.ring.coefficients(polynomial, name)
                scale = denominator
                for coefficient in reversed(lower):
                    polynomial = self.ring.product(polynomial, numerator)
                    polynomial = polynomial + self.ring.product(coefficient, scale)
                    scale = self.ring.product(scale, denominator)
        self.ring.meter.charge(self.ring.size(polynomial) + 10 * len(self.facts))
        leading = polynomial.leading_coefficient()
        return (polynomial / leading, 1 if leading > 0 else -1) if leading else (polynomial, 0)

    def signs(self, polynomial: Polynomial) -> Signs:
        monic, sign = self.normal(polynomial)
        if monic.is_constant():
            return frozenset({sign})
        known = ANY.intersection(*(signs for fact, signs in self.facts if fact == monic))
        return frozenset(sign * each for each in known)

    def learn(self, polynomial: Polynomial, signs: Signs) -> None:
        monic, sign = self.normal(polynomial)
        self.absurd = self.absurd or not signs & self.signs(sign * monic)
        if signs != ANY and not monic.is_constant():
            self.facts += ((monic, frozenset(sign * each for each in signs)),)

    def require_defined(self, *places: int) -> None:
        waiting, seen = list(places), set()
        while waiting:
            if (place := waiting.pop()) not in seen:
                seen.add(place)
                self.ring.meter.charge(30)
                op, args, _ = self.statement.nodes[place]
                require(
                    self.opened.issuperset(self.translation.needs[place]), f"{op} is not opened"
                )
                signs = self.signs(self.values[args[0]]) if op == "where" else ANY
                if signs <= POSITIVE or signs <= NONPOSITIVE:
                    args = args[0], args[1 if signs <= POSITIVE else 2]
                waiting += args

    def _difference(self, relation: Relation) -> tuple[Polynomial, Signs]:
        self.require_defined(relation.left, relation.right)
        return self.values[relation.right] - self.values[relation.left], SIGNS[relation.op]

    def matrix(self, place: int) -> list[list[Polynomial]]:
        rows = self.statement.semidefinite[place]
        self.require_defined(*(entry for row in rows for entry in row))
        return [[self.values[entry] for entry in row] for row in rows]

    def open(self, name: str) -> None:
        """An atom is defined, by the sign of its argument, and so has its properties."""
        args = self.translation.atoms[name].args
        for fact in self.translation.facts(name, self.signs(args[0]) if args else ANY):
            self.learn(*fact)
        self.opened |= {name}

    def assume(self, place: int) -> None:
        """An assumption is defined, and so true."""
        self.learn(*self._difference(self.statement.assumptions[place]))

    def goal(self, place: int, otherwise: Steps) -> None:
        """A goal is defined, and `otherwise` finishes the case in which it is false."""
        require(type(place) is int and place in self.waiting, "a step names no open goal")
        difference, signs = self._difference(self.statement.goals[place])
        self.given(difference, ANY - signs).follow(otherwise)
        self.waiting -= {place}
        self.learn(difference, signs)

    def split(self, text: str, written: str, otherwise: Steps) -> None:
        """A polynomial has one of the signs `written`, as "+0"; `otherwise` finishes the rest."""
        polynomial, signs = self.ring.read(text), frozenset("-0+".index(s) - 1 for s in written)
        self.given(polynomial, ANY - signs).follow(otherwise)
        self.learn(polynomial, signs)

    def whole(self, place: int, text: str, otherwise: Steps) -> None:
        """A whole variable is above a whole number; `otherwise` finishes the other case."""
        require(place >= 0 and self.statement.variables[place].integer, "a variable is not whole")
        require(rational(text).denominator == 1, "a number is not whole")
        self.integer(str(self.values[place] - self.ring.constant(rational(text))), otherwise)

    def integer(self, text: str, otherwise: Steps) -> None:
        """A whole polynomial in whole numbers is at least 1; `otherwise` finishes the rest."""
        whole = self.ring.read(text)
        others = self.ring.places.keys() - self.wholes
        require(others <= set(whole.unused_gens()), "a variable is not whole")
        require(all(value.q == 1 for value in whole.coeffs()), "a number is not whole")
        self.given(whole, NONPOSITIVE).follow(otherwise)
        self.learn(whole - 1, NONNEGATIVE)

    def sum(self, texts: Sequence[str], terms: Sequence[str]) -> None:
        """A sum of products has the signs that its factors allow.

        A term is a coefficient followed by places in `texts`: "1/2 0 0 1" is half the square of the
        first times the second.
        """
        factors = [self.ring.read(text) for text in texts]
        known = [self.signs(factor) for factor in factors]
        total, total_signs = self.ring.constant(0), ZERO
        for text, *words in map(str.split, terms):
            coefficient, places = self.ring.constant(rational(text)), [*map(int, words)]
            signs = self.signs(coefficient)
            for place in set(places):
                power = places.count(place)
                signs = frozenset(a * b**power for a in signs for b in known[place])
            total = total + self.ring.product(*(factors[place] for place in places), coefficient)
            self.ring.meter.charge(len(total))
            pairs = [(a, b) for a in total_signs for b in signs]
            require(all(a * b >= 0 for a, b in pairs), "a sum has terms of opposite signs")
            total_signs = frozenset(a or b for a, b in pairs)
        self.learn(total, total_signs)

    def squares(self, texts: Sequence[str], rows: Sequence[str]) -> None:
        """v' Q v is not negative, if eliminating Q, given by its lower triangle, shows it."""
        vector, total = [self.ring.read(text) for text in texts], self.ring.constant(0)
        matrix = [[number(text) for text in row.split()] for row in rows]
        require([*map(len, matrix)] == [*range(1, len(vector) + 1)], "a matrix has the wrong shape")
        for i, row in enumerate(matrix):
            mixed = sum(2 * row[j] * vector[j] for j in range(i)) + row[i] * vector[i]
            total = total + self.ring.product(vector[i], mixed)
        while matrix:
            *last, pivot = matrix.pop()
            require(pivot > 0, "a matrix is not positive definite")
            self.ring.meter.charge(len(last) ** 2 * (10 + pivot.height_bits()))
            matrix = [
                [entry - last[i] * last[j] / pivot for j, entry in enumerate(row)]
                for i, row in enumerate(matrix)
            ]
        self.learn(total, NONNEGATIVE)

    def solve(self, name: str, text: str) -> None:
        """A polynomial `d v - n` is zero and d is positive, so n / d replaces the variable v.

        Multiplying by a power of d keeps every sign, and leaves polynomials.
        """
        equation = self.ring.read(text)
        constant, slope = self.ring.coefficients(equation, name)
        require(self.signs(equation) <= ZERO, "an equation is not known")
        require(self.signs(slope) <= POSITIVE, "a divisor is not known to be positive")
        self.solved += ((name, -constant, slope),)
        facts = self.facts
        self.ring.meter.charge(len(facts) * len(self.ring.places))
        self.facts = tuple(fact for fact in facts if not self.ring.uses(fact[0], name))
        for fact in facts:
            if self.ring.uses(fact[0], name):
                self.learn(*fact)

    def cholesky(self, place: int, indices: Sequence[int]) -> None:
        """Part of a semidefinite matrix is L L', with L lower triangular and its diagonal >= 0."""

        def factor(i: int, j: int) -> Polynomial:
            return self.ring.variable(f"l{place}_{i}_{j}")

        rows = self.matrix(place)
        known = [fact for fact, _ in self.facts] + [p for _, *pair in self.solved for p in pair]
        fresh = {name for name in self.ring.places if name.startswith(f"l{place}_")}
        require(all(fresh <= set(each.unused_gens()) for each in known), "a factor is not new")
        require(fresh.isdisjoint(name for name, _, _ in self.solved), "a factor is not new")
        for i, index in enumerate(indices):
            self.learn(factor(i, i), NONNEGATIVE)
            for j in range(i + 1):
                product = sum(factor(i, k) * factor(j, k) for k in range(j + 1))
                self.learn(rows[index][indices[j]] - product, ZERO)

    def form(self, places: Sequence[int], texts: Sequence[str]) -> None:
        """v' M N v is not negative for semidefinite M and N that commute. Both are optional."""
        vector = image = [self.ring.read(text) for text in texts]
        matrices = [self.matrix(place) for place in places]
        require(len(matrices) <= 2, "a form has too many matrices")
        if len(matrices) == 2:
            product = [[self.ring.dot(a, b) for b in matrices[1]] for a in matrices[0]]
            is_symmetric = product == [list(column) for column in zip(*product, strict=True)]
            require(is_symmetric, "two matrices do not commute")
        for rows in matrices:
            image = [self.ring.dot(row, image) for row in rows]
        self.learn(self.ring.dot(vector, image), NONNEGATIVE)

    def logs(self, powers: Mapping[str, int]) -> None:
        """Each atom pairs a number with its logarithm. Whole multiples of the logarithms add up to
        something of the sign of the numbers' product, to those powers, minus 1."""
        total, above, below = self.ring.constant(0), list[Polynomial](), list[Polynomial]()
        for name, power in powers.items():
            require(name in self.opened, "an atom is not opened")
            require(type(power) is int and abs(power) <= MAX_DEGREE, "a power is not allowed")
            value, logarithm = self.translation.with_logarithm(name)
            total = total + power * logarithm
            (above if power > 0 else below).extend([value] * abs(power))
        excess = self.ring.product(*above) - self.ring.product(*below)
        self.learn(total, self.signs(excess))
        self.learn(excess, self.signs(total))


def check(statement: Statement, steps: Steps) -> None:
    """Raise an exception unless the steps prove the statement."""
    Branch(statement, Meter()).follow(steps)
