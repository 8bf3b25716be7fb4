"""A statement: for all values of the variables that meet the hypotheses, the goal is true."""

from dataclasses import dataclass
from typing import Literal

from lemmalab.statements.terms import IllTyped, Shape, Term, var, walk


@dataclass(frozen=True)
class Numbers:
    """Each entry lies between two ends. An end that is None is infinite."""

    low: Term | None = None
    high: Term | None = None
    open_low: bool = False
    open_high: bool = False
    whole: bool = False


@dataclass(frozen=True)
class Symmetric:
    """A symmetric matrix, or a stack of them, whose eigenvalues lie between two ends."""

    low: Term | None = None
    high: Term | None = None
    open_low: bool = False
    open_high: bool = False


@dataclass(frozen=True)
class Functions:
    """Functions with real values, on all arguments of the variable's shape.

    modulus: of strong convexity. It is 0 for a convex function, and None if nothing is said.
    smoothness, lipschitz: Lipschitz constants, of the gradient and of the function.
    differentiable: there is no kink. A smooth function has none in any case.
    count: the variable is a family of so many functions, and a constant may be a vector.
    A minimiser is a variable with the hypothesis `Minimises`.
    """

    modulus: Term | None = None
    smoothness: Term | None = None
    lipschitz: Term | None = None
    differentiable: bool = False
    count: Term | None = None


@dataclass(frozen=True)
class Norms(Functions):
    """Norms, whose modulus is 0. monotone: of two vectors 0 <= x <= y, x has no larger norm."""

    monotone: bool = False


@dataclass(frozen=True)
class Law:
    """A random variable, independent of all others, whose entries are independent too.

    name, parameters: one of
        normal (mean, variance), uniform (low, high), bernoulli (p), rademacher (),
        binomial (n, p), poisson (mean), exponential (rate), chi_square (k), student (k),
        or a class of laws, for all of which the statement is claimed:
        moments (mean, variance), bounded (low, high, mean), sub_gaussian (mean, variance proxy).
    """

    name: str
    parameters: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Constant:
    """A positive number that the statement does not name. One value must serve everywhere."""


Domain = Numbers | Symmetric | Functions | Norms | Law | Constant


@dataclass(frozen=True)
class Variable:
    """The name is LaTeX where it comes from a paper, and an identifier where from Python."""

    name: str
    shape: Shape = ()
    domain: Domain = Numbers()

    @property
    def term(self) -> Term:
        return var(self.name, *self.shape)

    @property
    def parameters(self) -> tuple[Term, ...]:
        """The terms in its shape and in its domain."""
        given = (
            self.domain.parameters if isinstance(self.domain, Law) else vars(self.domain).values()
        )
        return (*self.shape, *(each for each in given if isinstance(each, Term)))


@dataclass(frozen=True)
class Relation:
    """Arrays are compared entry by entry, and a number stands for all entries.

    "<<" is the Loewner order: right - left has a quadratic form that is never negative.
    """

    left: Term
    op: Literal["<=", "<", "==", "!=", "<<"]
    right: Term

    def __post_init__(self) -> None:
        shapes = {self.left.shape, self.right.shape}
        if self.op == "<<":
            if len(shapes) > 1 or len(self.left.shape) != 2 or len(set(self.left.shape)) > 1:
                raise IllTyped("the Loewner order compares square matrices of one size")
        elif len(shapes - {()}) > 1:
            raise IllTyped("the sides differ in shape")

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.left, self.right


@dataclass(frozen=True)
class Minimises:
    """The point is a global minimiser of the function of this name, or of a family's sum."""

    function: str
    point: Term
    weights: Term | None = None

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.point, self.weights) if self.weights else (self.point,)


Hypothesis = Relation | Minimises


@dataclass(frozen=True)
class Statement:
    """Wherever no hypothesis is defined and false, the goal is defined and true.

    A variable's shape and domain may use the variables before it. A size is a whole variable
    that is at least 1, or a constant.
    """

    variables: tuple[Variable, ...]
    hypotheses: tuple[Hypothesis, ...]
    goal: Relation

    def __post_init__(self) -> None:
        known: set[str] = set()
        for variable in self.variables:
            if variable.name in known:
                raise IllTyped(f"{variable.name} is declared twice")
            _require_declared(variable.parameters, known)
            known.add(variable.name)
        _require_declared(self.terms, known)
        functions = {each.name for each in self.variables if isinstance(each.domain, Functions)}
        for term in walk(*self.terms) if functions else ():
            if term.op == "var" and term.value in functions:
                raise IllTyped(f"${term.value}$ is used both as a function and as a value")

    @property
    def terms(self) -> tuple[Term, ...]:
        """The sides of the hypotheses and of the goal."""
        return tuple(term for each in (*self.hypotheses, self.goal) for term in each.terms)

    @property
    def is_random(self) -> bool:
        return any(isinstance(each.domain, Law) for each in self.variables)


def _require_declared(terms: tuple[Term, ...], known: set[str]) -> None:
    if unknown := sorted({name for term in terms for name in term.free} - known):
        raise IllTyped(f"{unknown[0]} is used before it is declared")
