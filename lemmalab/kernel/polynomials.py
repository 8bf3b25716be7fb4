"""Polynomials with rational coefficients, and a cap on the work that a certificate can ask for."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from lemmalab.kernel.statement import rational

Polynomial = fmpq_mpoly

MAX_VARIABLES = 1500
MAX_DEGREE = 400
MAX_BITS = 60_000
MAX_WORK = 300_000_000
"""Roughly, machine words multiplied."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def number(text: str) -> fmpq:
    return fmpq(*rational(text).as_integer_ratio())


class Meter:
    """Counts the work done on one certificate."""

    def __init__(self) -> None:
        self.work = 0

    def charge(self, work: int) -> None:
        self.work += work
        require(self.work <= MAX_WORK, "the certificate is too large to check")


class Ring:
    """The polynomials in the variables `names`."""

    def __init__(self, names: Sequence[str], meter: Meter) -> None:
        require(len(names) <= MAX_VARIABLES, "the certificate has too many variables")
        self.context = fmpq_mpoly_ctx.get(tuple(names), "lex")
        self.places = {name: place for place, name in enumerate(names)}
        self.meter = meter

    def variable(self, name: str) -> Polynomial:
        return self.context.gen(self.places[name])

    def constant(self, value: Fraction | int) -> Polynomial:
        return self.context.constant(fmpq(value.numerator, value.denominator))

    def read(self, text: str) -> Polynomial:
        """Read a sum of terms, such as "3/4*x0^2*x1 - x2 + 1"."""
        terms = text.replace(" - ", " + -").split(" + ")
        self.meter.charge(len(terms) * (100 + len(self.places)))
        coefficients: dict[tuple[int, ...], fmpq] = {}
        for term in terms:
            exponents, value = [0] * len(self.places), fmpq(-1 if term.startswith("-") else 1)
            for factor in term.removeprefix("-").split("*"):
                name, _, power = factor.partition("^")
                if name in self.places:
                    exponents[self.places[name]] += int(power or 1)
                else:
                    value *= number(factor)
            require(min(exponents) >= 0 and sum(exponents) <= MAX_DEGREE, "a degree is not allowed")
            coefficients[tuple(exponents)] = coefficients.get(tuple(exponents), 0) + value
        return self.context.from_dict(coefficients)

    def uses(self, polynomial: Polynomial, name: str) -> bool:
        return not polynomial.derivative(self.places[name]).is_zero()

    def size(self, polynomial: Polynomial) -> int:
        """Return about how many words it fills, and charge for looking at it."""
        self.meter.charge(200 + 30 * len(polynomial))
        bits = max((value.height_bits() for value in polynomial.coeffs()), default=0)
        require(bits <= MAX_BITS, "a number is too long")
        require(polynomial.total_degree() <= MAX_DEGREE, "a degree is too high")
        return len(polynomial) * (1 + bits // 512 + len(self.places) // 64)

    def product(self, *factors: Polynomial) -> Polynomial:
        result, *others = factors or [self.constant(1)]
        for factor in others:
            self.meter.charge(10 * self.size(result) * self.size(factor))
            result = result * factor
        return result

    def dot(self, left: Sequence[Polynomial], right: Sequence[Polynomial]) -> Polynomial:
        return sum((self.product(a, b) for a, b in zip(left, right, strict=True)), self.constant(0))

    def coefficients(self, polynomial: Polynomial, name: str) -> list[Polynomial]:
        """Return the coefficients of the powers of one variable, the constant first."""
        variable, coefficients = self.variable(name), []
        while not polynomial.is_zero():
            polynomial, remainder = divmod(polynomial, variable)
            coefficients.append(remainder)
        return coefficients
