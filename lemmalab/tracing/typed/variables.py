"""Turns spaces into typed variables, with the hypotheses that their domains cannot hold."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from lemmalab.declaring.domain import Domain
from lemmalab.declaring.spaces.arguments import is_reference
from lemmalab.declaring.spaces.ranges import is_open
from lemmalab.declaring.spaces.space import Dimension, Size, Space
from lemmalab.evaluating.floats import evaluate
from lemmalab.statements import terms
from lemmalab.statements.statement import (
    Functions,
    Minimises,
    Numbers,
    Relation,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import Shape, Term, const
from lemmalab.tracing.graph import Untraceable
from lemmalab.tracing.library import Traced
from lemmalab.tracing.members import referred
from lemmalab.tracing.symbols import is_infinite, note_reading, read
from lemmalab.tracing.typed.arrays import ONE, Unknown, at, built, folded, term_of, wrapped
from lemmalab.tracing.typed.graph import graph, require, scalar
from lemmalab.tracing.variables import new_variable

ZERO = const(0)
SCALARS = ("real", "log_real", "integer", "log_integer")
FAMILIES = {"convex_family": "moduli", "smooth_family": "smoothness"}
"""Each with the attribute that holds its constants."""

FUNCTIONS = ("convex", "strongly_convex", "smooth", "lipschitz", *FAMILIES)


def innermost(space: Space) -> tuple[int, Space]:
    """Return how many stacks lie round a space, and that space."""
    if space.name not in ("stack", "sequence"):
        return 0, space
    depth, inner = innermost(space.arguments["space"])
    return depth + 1, inner


class Function(Unknown):
    """A function of a class, or with a `count` a family of them, which gives a row for each."""

    def __init__(self, variable: Variable, known: Functions) -> None:
        self.name, self.shape, self.known = variable.name, variable.shape, known
        self.minimisers: dict[Term | None, Term] = {}

    def _read(self, reading: Callable[..., Term], points: Any) -> Any:
        term = term_of(points)
        outer = term.shape[: len(term.shape) - len(self.shape)]
        require(term.shape == outer + self.shape, f"{self.name} is given a point of another size")
        if self.known.count:
            require(not outer, f"{self.name} is given several points")
            return wrapped(built((self.known.count,), lambda k: reading(self.name, term, k), term))
        return wrapped(built(outer, lambda *k: reading(self.name, at(term, *k)), term))

    def __call__(self, points: Any) -> Any:
        return self._read(terms.call, points)

    def _minimiser(self, weights: Any = None) -> Any:
        key, name = None if weights is None else term_of(weights), self.name
        if key not in self.minimisers:
            point = graph().declare(Variable(graph().new_name(f"{name}_minimiser"), self.shape))
            graph().hypotheses.append(Minimises(name, point, key))
            graph().recipes[point.value] = lambda values: (
                values[name].minimiser(evaluate(key, values)) if key else values[name].minimiser
            )
            self.minimisers[key] = point
        return wrapped(self.minimisers[key])

    def attribute(self, name: str) -> Any:
        if name in ("gradient", "grad", "derivative"):
            return Traced(lambda points: self._read(terms.gradient, points))
        if name in ("minimiser", "minimizer"):
            return Traced(self._minimiser) if self.known.count else self._minimiser()
        constants = {"moduli": self.known.modulus, "smoothness": self.known.smoothness}.get(name)
        if constants and self.known.count:
            return wrapped(constants)
        require(name == "minimum", f"it reads the attribute {name} of a function")
        return self(self._minimiser())


class Variables:
    """sizes: the term for each size that varies. fixed: the variables that have one value."""

    def __init__(
        self, domain: Domain, sizes: Mapping[Size, Variable | int], fixed: Mapping[str, Any]
    ) -> None:
        self.domain, self.values = domain, dict(fixed)
        self.sizes: dict[Size, Any] = {}
        self.lengths: dict[Size, Term] = {}
        for key, given in sizes.items():
            if isinstance(given, Variable):
                low = getattr(given.domain, "low", ONE).value
                self.sizes[key] = new_variable(given.name, low, math.inf, True)
                graph().sizes.add(graph().declare(given).value)
            else:
                self.sizes[key] = given
        for name, space in domain.spaces.items():
            if space.name == "dimension":
                self.values[name] = self.sizes[space.sizes[0]]
            elif space.name in SCALARS and name not in fixed:
                ends = space.arguments["low"], space.arguments["high"]
                self.values[name] = new_variable(name, *ends, "integer" in space.name)
        for name in domain.in_order():
            if name not in fixed and domain.spaces[name].name != "dimension":
                self._declare(name, domain.spaces[name])

    def _end(self, space: Space, name: str) -> Term | None:
        given = space.arguments.get(name, math.inf)
        if is_reference(given):
            given = referred(given, self.domain, self.values, self.sizes)
            require(not graph().is_branched, "the range of a variable branches")
            return None if is_infinite(given) else scalar(given)
        if isinstance(given, float) and not is_infinite(given):
            note_reading(given, read(given)[0])
        return None if is_infinite(given) else const(read(given)[0])

    def _declare(self, name: str, space: Space) -> None:
        depth, inner = innermost(space)
        free = math.inf if inner.name == "simplex" else depth  # where a fixed length may be freed
        shape = tuple(
            scalar(self.sizes.get(n, n) if isinstance(n, Dimension) or axis >= free else n)
            for axis, n in enumerate(space.sizes[: len(space.sizes) - (inner.name == "sparse")])
        )
        if inner.name in FUNCTIONS and not depth:
            self.values[name] = self._function(name, inner, shape)
            return
        require("integer" not in inner.name or not depth, "it computes with an array of integers")
        shape += shape[-1:] * (inner.name in ("covariance", "orthogonal"))
        term = graph().declare(Variable(name, shape, self._domain(inner)))
        if shape:
            self.values[name] = wrapped(term)
            self._constrain(term, inner, shape[:depth])

    def _domain(self, space: Space) -> Numbers | Symmetric:
        if space.name in ("ball", "sparse", "sphere", "orthogonal", "simplex"):
            return Numbers(ZERO) if space.name == "simplex" else Numbers()
        if space.name not in (*SCALARS, "vector", "matrix", "covariance"):
            raise Untraceable(f"the space {space.name} has no exact description")
        low, high = self._end(space, "low"), self._end(space, "high")
        opened = [is_open(space.arguments.get("open"), side) for side in ("low", "high")]
        if space.name == "covariance":
            return Symmetric(low, high, *opened)
        return Numbers(low, high, *opened, whole="integer" in space.name)  # type: ignore[misc]

    def _constrain(self, term: Term, space: Space, outer: Shape) -> None:
        """The order of a sequence and the sparsity of a vector are not assumed."""

        def each(make: Callable[[Term], Term]) -> Term:
            return built(outer, lambda *k: make(at(term, *k)), term)

        found = graph().hypotheses
        if space.name == "simplex":
            found.append(Relation(each(lambda x: folded("sum", x)), "==", ONE))
        elif space.name == "sphere":
            found.append(Relation(each(lambda x: x @ x), "==", ONE))
        elif space.name in ("ball", "sparse") and (radius := self._end(space, "radius")):
            square = const(radius.value**2) if radius.op == "const" else radius**2
            found.append(Relation(each(lambda x: x @ x), "<=", square))
        elif space.name == "orthogonal" and not outer:
            pairs = (terms.transpose(term), term), (term, terms.transpose(term))
            found += [Relation(a @ b, "==", terms.identity(term.shape[0])) for a, b in pairs]

    def _function(self, name: str, space: Space, shape: Shape) -> Function:
        if kind := FAMILIES.get(space.name):
            own = graph().declare(
                Variable(graph().new_name(f"{name}_{kind}"), shape[:1], Numbers(ZERO))
            )
            graph().recipes[own.value] = lambda values: getattr(values[name], kind)
            modulus, smoothness = (own, None) if kind == "moduli" else (None, own)
            known, shape = Functions(modulus, smoothness, None, True, shape[0]), shape[1:]
        else:
            modulus = ZERO if space.name == "convex" else self._end(space, "modulus")
            steepness = self._end(space, "constant" if space.name == "lipschitz" else "lipschitz")
            known = Functions(modulus, self._end(space, "smoothness"), steepness)
        graph().declare(variable := Variable(name, shape, known))
        return Function(variable, known)
