"""Which multiples of the hypotheses and which squares may add up to a target.

The target is linear in inner products and function values, with coefficients that are polynomials
in a few parameters, such as L and mu. So each multiplier is a polynomial in those alone. Units
prune the choice: whatever rescaling leaves the hypotheses unchanged must leave a proof so too.
"""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving.cones import Block
from lemmalab.proving.problems import Problem, exponents, variables

MAX_MONOMIALS, MAX_PRODUCTS = 130, 60


class Multipliers:
    """vectors: for each Gram matrix, variables whose products reduce to its entries."""

    def __init__(
        self, problem: Problem, parameters: Sequence[str], vectors: Sequence[Sequence[Polynomial]]
    ) -> None:
        self.problem, self.vectors = problem, vectors
        self.context = problem.target.context()
        self.columns = [self.context.variable_to_index(name) for name in parameters]
        given = problem.inequalities
        self.conditions = [k for k, each in enumerate(given) if variables(each) <= {*parameters}]
        self.facts = [k for k in range(len(given)) if k not in self.conditions]
        sums = [given[a] + given[b] for a, b in itertools.combinations(self.conditions, 2)]
        self.extreme = [k for k in self.conditions if given[k] not in sums]
        self._measures = [self._measure(each) for each in given]

    @cached_property
    def _units(self) -> Any:
        """One column for each way of rescaling the variables."""
        rows = [exponents(each) - exponents(each)[0] for each in self.problem.polynomials]
        values, vectors = np.linalg.eigh(sum(each.T @ each for each in rows))
        return vectors[:, values < 1e-8]

    def _measure(self, polynomial: Polynomial) -> Any:
        """Its degree in the parameters, and then its units."""
        powers = exponents(polynomial)
        return np.r_[powers[:, self.columns].sum(axis=1).max(), powers[0] @ self._units]

    @cached_property
    def _monomials(self) -> tuple[list[Polynomial], Any]:
        gens = [self.context.gen(column) for column in self.columns]
        top = max(n for n in range(6) if math.comb(len(gens) + n, n) <= MAX_MONOMIALS or not n)
        products = (itertools.combinations_with_replacement(gens, n) for n in range(top + 1))
        found = [
            math.prod(each, start=self.context.constant(1)) for each in itertools.chain(*products)
        ]
        return found, np.array([*map(self._measure, found)])

    @cached_property
    def _products(self) -> list[tuple[int, ...]]:
        found: list[tuple[int, ...]] = []
        for count in range(4):
            layer = [*itertools.combinations(self.extreme, count)]
            found += layer if count < 2 or len(found) + len(layer) <= MAX_PRODUCTS else []
        return found

    def blocks(self, scale: Sequence[int], slack: int, facts: Sequence[int]) -> list[Block]:
        """List the terms that may make up the target times the conditions at `scale`."""
        goal = self._measure(self.problem.target) + sum(self._measures[k] for k in scale)
        goal[0] = max(goal[0], *(self._measures[k][0] for k in facts), 0) + slack
        (monomials, sizes), one = self._monomials, [self.context.constant(1)]
        squared = [(k, one) for k in (None, *facts)] + [(None, each) for each in self.vectors]
        sized = [(k, [(v, 2 * (sizes + self._measure(v))) for v in each]) for k, each in squared]
        found = []
        for product, (fact, parts) in itertools.product(self._products, sized):
            factors = product if fact is None else (fact, *product)
            room = goal - sum(self._measures[k] for k in factors)
            basis = [
                vector * monomials[row]
                for vector, own in parts
                for row in np.flatnonzero(
                    (own[:, 0] <= room[0]) & (abs(own - room)[:, 1:] < 1e-6).all(axis=1)
                )
            ]
            if basis:
                weight = math.prod((self.problem.inequalities[k] for k in factors), start=one[0])
                found.append(Block(factors, weight, basis))
        return found

    def scales(self, allowed: Sequence[int], facts: Sequence[int]) -> list[tuple[int, ...]]:
        """List ever longer products of conditions, from the first that lets the most take part."""

        def reach(scale: tuple[int, ...]) -> int:
            blocks = self.blocks(scale, 1, facts)
            vectors = {name for block in blocks for each in block.basis for name in variables(each)}
            vectors &= {str(each) for group in self.vectors for each in group}
            return len({k for block in blocks for k in block.factors if k in facts}) + len(vectors)

        most = len(facts) + sum(map(len, self.vectors))
        path, scores = [tuple[int, ...]()], [reach(())]
        while allowed and len(path) < 5:
            options = [(*path[-1], k) for k in sorted(allowed, key=path[-1].count)[:4]]
            is_full = scores[-1] == most
            rated = [(most if is_full else reach(each), each) for each in options]
            score, best = max(rated, key=lambda pair: pair[0])
            path, scores = [*path, best], [*scores, score]
        return path[scores.index(max(scores)) :]
