"""A function of a class, as a lemma sees it in a trace."""

from collections.abc import Callable
from typing import Any

from lemmalab.declaring.spaces.space import Space
from lemmalab.evaluating.floats import evaluate
from lemmalab.statements import terms
from lemmalab.statements.statement import Functions, Minimises, Norms, Numbers, Variable
from lemmalab.statements.terms import Shape, Term, const
from lemmalab.tracing.arrays import at, built, symbolic, term_of, unused, wrapped
from lemmalab.tracing.symbols import Abstract, Traced
from lemmalab.tracing.traces import require

FAMILIES = {"convex_family": "moduli", "smooth_family": "smoothness"}
"""Each with the attribute that holds its constants."""

FUNCTIONS = ("convex", "strongly_convex", "smooth", "lipschitz", "norm", *FAMILIES)


class Function(Abstract):
    """With a `count` it is a family, which gives a row for each. It declares itself in `home`."""

    def __init__(self, name: str, space: Space, shape: Shape, home: Any) -> None:
        self.name, self.shape, self.home = name, shape, home
        self.minimisers: dict[Term | None, Term] = {}
        if kind := FAMILIES.get(space.name):
            own = self._declare(kind, shape[:1], Numbers(const(0)), lambda f, _: getattr(f, kind))
            modulus, smoothness = (own, None) if kind == "moduli" else (None, own)
            self.known, self.shape = Functions(modulus, smoothness, None, True, shape[0]), shape[1:]
        elif space.name == "norm":
            self.known = Norms(const(0), monotone=bool(space.arguments.get("monotone")))
        else:
            modulus = const(0) if space.name == "convex" else home.end(space, "modulus")
            steepness = home.end(space, "constant" if space.name == "lipschitz" else "lipschitz")
            self.known = Functions(modulus, home.end(space, "smoothness"), steepness)
        home.declare(Variable(name, self.shape, self.known))

    def _declare(self, what: str, shape: Shape, domain: Numbers, recipe: Any) -> Term:
        """`recipe` takes the function's value and those of all variables."""
        symbolic().names.add(name := unused([f"{self.name}_{what}"], symbolic().names))
        self.home.recipes[name] = lambda values: recipe(values[self.name], values)
        return self.home.declare(Variable(name, shape, domain))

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
        key = None if weights is None else term_of(weights)

        def recipe(function: Any, values: Any) -> Any:
            return function.minimiser(evaluate(key, values)) if key else function.minimiser

        if key not in self.minimisers:
            self.minimisers[key] = self._declare("minimiser", self.shape, Numbers(), recipe)
            self.home.hypotheses.append(Minimises(self.name, self.minimisers[key], key))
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
