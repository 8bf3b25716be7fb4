"""A proof under construction: its steps, what the checker knows after them, and the hypotheses."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from lemmalab.kernel.algebra import Branch
from lemmalab.kernel.atoms import ANY, NONNEGATIVE, NONPOSITIVE, ZERO, Signs
from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving.effort import Effort
from lemmalab.proving.problems import Problem, Term, bound, variables

Kind = Literal["sign", "relation", "range", "equation"]


class Hypothesis(NamedTuple):
    """A polynomial that is 0 for an equation, and otherwise >= 0.

    atom: the variable that it describes, if it matters only where that does.
    """

    polynomial: Polynomial
    kind: Kind
    strict: bool = False
    atom: str | None = None
    names: frozenset[str] = frozenset()


class Tactics(NamedTuple):
    """What to try on a target, in order, by whether the hypotheses at hand seem to imply it."""

    where_true: Sequence[Callable[..., bool]]
    where_false: Sequence[Callable[..., bool]]
    factorise: Callable[..., bool]


class Derivation:
    """unsplit: the absolute values that stay variables. splitting: keeping them has failed.

    factored: the semidefinite matrices that need no more attention.
    emptying: the aim is to show that the hypotheses contradict each other.
    """

    def __init__(self, branch: Branch, effort: Effort, tactics: Tactics) -> None:
        self.branch, self.effort, self.tactics = branch, effort, tactics
        self.steps: list[list[Any]] = []
        self.hypotheses: tuple[Hypothesis, ...] = ()
        self.unsplit: frozenset[str] = frozenset()
        self.factored: frozenset[int] = frozenset()
        self.splitting = self.emptying = False

    @property
    def closed(self) -> bool:
        return self.branch.absurd

    def normal(self, polynomial: Polynomial) -> Polynomial:
        """Return a polynomial of the same sign, without the variables that are solved for."""
        monic, sign = self.branch.normal(polynomial)
        return sign * monic

    def knows(self, polynomial: Polynomial, signs: Signs) -> bool:
        return self.branch.signs(polynomial) <= signs

    def do(self, rule: str, *arguments: Any) -> None:
        self.effort.spend(0.3)
        if not self.closed:
            getattr(self.branch, rule)(*arguments)
            self.steps.append([rule, *arguments])

    def note(self, polynomial: Polynomial, signs: Signs, atom: str | None = None) -> None:
        """Offer the provers something that the checker knows."""
        if signs == ZERO:
            self._add(Hypothesis(polynomial, "equation", False, atom))
        elif signs <= NONNEGATIVE or signs <= NONPOSITIVE:
            polynomial = polynomial if signs <= NONNEGATIVE else -polynomial
            self._add(Hypothesis(polynomial, "relation", 0 not in signs, atom))

    def note_ranges(self) -> None:
        for fact, signs in self.branch.facts:
            polynomial = fact if signs <= NONNEGATIVE else -fact
            self._add(Hypothesis(polynomial, "range", 0 not in signs))

    def _add(self, new: Hypothesis) -> None:
        polynomial = self.normal(new.polynomial)
        if polynomial.is_constant():
            return
        is_sign = new.kind != "equation" and len(polynomial) == 1 and bound(polynomial)
        kind = "sign" if is_sign else "relation" if new.kind == "sign" else new.kind
        new = new._replace(polynomial=polynomial, kind=kind, names=frozenset(variables(polynomial)))
        if kind != "equation" and not new.strict and _is_sum_of_even_powers(polynomial):
            return
        for old in self.hypotheses:
            if old.polynomial == polynomial and (old.kind == "equation") == (kind == "equation"):
                atom = new.atom if old.atom == new.atom else None
                new = old._replace(strict=old.strict or new.strict, atom=atom)
                self.hypotheses = tuple(each for each in self.hypotheses if each is not old)
        self.hypotheses += (new,)

    def forget(self, unwanted: Callable[[Hypothesis], object]) -> None:
        self.hypotheses = tuple(each for each in self.hypotheses if not unwanted(each))

    def solve(self, name: str, equation: Polynomial) -> None:
        self.do("solve", name, str(equation))
        self.effort.spend(len(self.branch.facts) / 15)
        old = self.hypotheses
        self.hypotheses = tuple(each for each in old if name not in each.names)
        for each in old:
            if name in each.names:
                self._add(each._replace(atom=None) if each.atom == name else each)

    def sum(self, terms: Iterable[Term]) -> None:
        """Tell the checker the sign of a sum of products."""
        texts: dict[str, int] = {}
        written = []
        for coefficient, factors in terms:
            places = [texts.setdefault(str(f), len(texts)) for f in factors if not f.is_one()]
            written.append(" ".join(map(str, (coefficient, *places))))
        self.effort.spend(len(written) / 8)
        self.do("sum", list(texts), written)

    def fork(self, polynomial: Polynomial | None = None, signs: Signs = ANY) -> "Derivation":
        """Start a list of steps from here, in the case that a polynomial has one of `signs`."""
        other = copy.copy(self)
        other.steps = []
        other.branch = copy.copy(self.branch)
        if polynomial is not None:
            other.branch.learn(polynomial, signs)
        return other

    def tried(self, tactic: Callable[..., Any], *arguments: Any) -> bool:
        """Keep the steps of a tactic only if it succeeds."""
        trial = self.fork()
        if not (tactic(trial, *arguments) or trial.closed):
            return False
        self.branch, self.hypotheses = trial.branch, trial.hypotheses
        self.steps += trial.steps
        return True

    def adopt(self, trial: "Derivation") -> bool:
        """Take over the steps of a fork that has closed."""
        self.branch, self.steps = trial.branch, self.steps + trial.steps
        return self.closed

    def split(self, polynomial: Polynomial, signs: Signs, otherwise: "Derivation") -> None:
        """Go on with `signs`, the fork `otherwise` having finished the other case."""
        written = "".join("-0+"[sign + 1] for sign in sorted(signs))
        self.steps.append(["split", str(polynomial), written, otherwise.steps])
        self.branch.learn(polynomial, signs)

    def relevant(self, target: Polynomial, kinds: Sequence[Kind] | None = None) -> list[Hypothesis]:
        """List the hypotheses that a chain of shared variables ties to the target."""
        names, chosen = variables(target), set[int]()
        offered = [
            (place, each.atom, each.names)
            for place, each in enumerate(self.hypotheses)
            if kinds is None or each.kind in kinds
        ]
        inside: dict[str | None, frozenset[str]] = {}
        for each in self.hypotheses:
            inside[each.atom] = each.names.union(
                inside.get(each.atom, ()), *(inside.get(name, ()) for name in each.names)
            )
        reach = {place: own.union(*(inside.get(n, ()) for n in own)) for place, _, own in offered}
        self.effort.spend(len(offered) / 100)
        while new := [
            (place, own)
            for place, atom, own in offered
            if place not in chosen
            and (atom in names if atom else reach[place] & names or not names)
        ]:
            chosen.update(place for place, _ in new)
            names = names.union(*(own for _, own in new))
        return [self.hypotheses[place] for place in sorted(chosen)]

    def problem(self, target: Polynomial, kinds: Sequence[Kind] | None = None) -> Problem:
        hypotheses = self.relevant(target, kinds)
        inequalities = [each for each in hypotheses if each.kind != "equation"]
        equations = [each.polynomial for each in hypotheses if each.kind == "equation"]
        return Problem(
            target,
            tuple(each.polynomial for each in inequalities),
            tuple(sorted(equations, key=lambda each: each.monomial(0), reverse=True)),
            frozenset(place for place, each in enumerate(inequalities) if each.strict),
        )


def _is_sum_of_even_powers(polynomial: Polynomial) -> bool:
    return all(
        value > 0 and not any(power % 2 for power in powers) for powers, value in polynomial.terms()
    )
