"""Which multiples of the hypotheses and which squares may add up to a target.

The target is linear in inner products and function values, with coefficients that are polynomials
in a few parameters, such as L and mu. So each multiplier is a polynomial in those alone. Units
prune the choice: whatever rescaling leaves the hypotheses unchanged must leave a proof so too.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving.cones import Block
from lemmalab.proving.effort import Effort
from lemmalab.proving.problems import Problem, exponents, variables

MAX_MONOMIALS, MAX_PRODUCTS, MAX_SQUARES = 130, 100, 700


class Multipliers:
    """vectors: for each Gram matrix, variables whose products reduce to its entries.

    conditions: the places of the inequalities in the parameters alone. facts: those of the others.
    extreme: the conditions that are no sum of two others.
    """

    def __init__(
        self,
        problem: Problem,
        parameters: Sequence[str],
        vectors: Sequence[Sequence[Polynomial]],
        effort: Effort,
    ) -> None:
        self.problem, self.vectors, self.effort = problem, vectors, effort
        self.context = problem.target.context()
        self.columns = [self.context.variable_to_index(name) for name in parameters]
        given = problem.inequalities
        self.conditions = [k for k, each in enumerate(given) if variables(each) <= {*parameters}]
        self.facts = [k for k in range(len(given)) if k not in self.conditions]
        sums = {str(given[a] + given[b]) for a, b in itertools.combinations(self.conditions, 2)}
        self.extreme = [k for k in self.conditions if str(given[k]) not in sums]
        effort.spend(0.5 + sum(map(len, problem.polynomials)) * self.context.nvars() / 3000)
        powers = [*map(exponents, problem.polynomials)]
        gaps = np.vstack([each - each[0] for each in powers])
        values, directions = np.linalg.eigh(gaps.T @ gaps)
        # One column for each way of rescaling the variables, and one number for all of them.
        units = directions[:, values < 1e-8]
        self._units = units @ np.sqrt(np.arange(units.shape[1]) + np.pi)
        self._target, *self._measures = map(self._measure, powers)

    def _measure(self, powers: Any) -> Any:
        """A polynomial's degree in the parameters, and its unit."""
        return np.array([powers[:, self.columns].sum(axis=1).max(), powers[0] @ self._units])

    @cached_property
    def _monomials(self) -> tuple[list[tuple[int, ...]], Any]:
        """Their factors, by column, and the measures of their squares."""
        count = len(self.columns)
        top = max(n for n in range(6) if math.comb(count + n, n) <= MAX_MONOMIALS or not n)
        layers = (itertools.combinations_with_replacement(self.columns, n) for n in range(top + 1))
        found = [*itertools.chain(*layers)]
        return found, 2 * np.array([[len(each), self._units[[*each]].sum()] for each in found])

    @cached_property
    def _products(self) -> list[tuple[int, ...]]:
        found: list[tuple[int, ...]] = []
        for count in range(4):
            is_few = len(found) + math.comb(len(self.extreme), count) <= MAX_PRODUCTS
            if count < 2 or is_few:
                found += itertools.combinations(self.extreme, count)
            elif count == 2:
                signs = [k for k in self.extreme if len(self.problem.inequalities[k]) == 1]
                found += (p for p in itertools.combinations(self.extreme, 2) if {*p} & {*signs})
        return found

    def _fitting(self, scale: Sequence[int], slack: int, facts: Sequence[int]) -> Any:
        """Say what fits, by product of conditions, by fact or vector, and by monomial."""
        goal = self._target + sum(self._measures[k] for k in scale)
        goal[0] = max(goal[0], *(self._measures[k][0] for k in facts), 0) + slack
        squares = (2 * self._measure(exponents(v)) for group in self.vectors for v in group)
        parts = np.array([np.zeros(2), *(self._measures[k] for k in facts), *squares])
        products = np.array(
            [sum((self._measures[k] for k in p), np.zeros(2)) for p in self._products]
        )
        room = goal - products[:, None, None] - parts[:, None] - self._monomials[1]
        self.effort.spend(0.2 + room.size / 100_000)
        return (room[..., 0] >= 0) & (abs(room[..., 1]) < 1e-7)

    def blocks(self, scale: Sequence[int], slack: int, facts: Sequence[int]) -> list[Block]:
        """List the terms that may make up the target times the conditions at `scale`."""
        fits, one = self._fitting(scale, slack, facts), self.context.constant(1)
        # Where they are too many, keep those with the fewest factors.
        degrees = np.array([*map(len, self._products)])[:, None, None] + self._monomials[1][:, 0]
        degrees = degrees + (np.arange(fits.shape[1]) > 0)[:, None]
        fits &= degrees <= max(
            n for n in range(1, 16) if (fits & (degrees <= n)).sum() <= MAX_SQUARES or n == 1
        )
        self.effort.spend(fits.sum() / 50)
        parts = [((), -1, one), *(((k,), -1, one) for k in facts)]
        parts += [((), number, v) for number, group in enumerate(self.vectors) for v in group]
        bases = defaultdict(list)
        for product, part, monomial in np.argwhere(fits).tolist():
            fact, group, vector = parts[part]
            factors = map(self.context.gen, self._monomials[0][monomial])
            bases[(*fact, *self._products[product]), group].append(math.prod(factors, start=vector))
        given = self.problem.inequalities
        return [
            Block(places, math.prod((given[k] for k in places), start=one), basis)
            for (places, _), basis in bases.items()
        ]

    def matched(self, facts: Sequence[int]) -> list[Block]:
        """Multiply each fact by the monomials that make one of its terms meet one that is wanted.

        This needs no choice of parameters. The target's terms are wanted, and then the products'.
        """
        given, nothing = self.problem.inequalities, (0,) * self.context.nvars()
        signs = {
            given[k].monomial(0).index(1): k
            for k in facts
            if len(given[k]) == given[k].total_degree() == 1 and given[k].leading_coefficient() > 0
        }
        own = {(k,): given[k].monoms() for k in facts if len(given[k]) > 1} | {(): [nothing]}
        wanted, found = self.problem.target.monoms(), dict[Any, Block]()
        for _ in range(3):
            self.effort.spend(len(wanted) * sum(map(len, own.values())) / 300)
            ends, new = np.array(wanted, int), []
            for fact, monomials in own.items():
                gaps = (ends[:, None] - np.array(monomials, int)).reshape(-1, len(nothing))
                for gap in gaps[(gaps >= 0).all(axis=1)].tolist():
                    odd = [column for column, power in enumerate(gap) if power % 2]
                    if (key := (fact, *gap)) not in found and signs.keys() >= set(odd):
                        places = *fact, *(signs[column] for column in odd)
                        weight = math.prod(
                            (given[k] for k in places), start=self.context.constant(1)
                        )
                        root = self.context.term(exp_vec=tuple(power // 2 for power in gap))
                        found[key] = Block(places, weight, [root])
                        new += (weight * root * root).monoms()
            wanted = [*dict.fromkeys(new)][:MAX_PRODUCTS]
            if not wanted or len(found) > MAX_MONOMIALS:
                break
        return [*found.values()]

    def scales(self, allowed: Sequence[int], facts: Sequence[int]) -> list[tuple[int, ...]]:
        """List ever longer products of conditions, from the first that lets the most take part."""

        def reach(scale: tuple[int, ...]) -> int:
            return int(self._fitting(scale, 1, facts)[:, 1:].any(axis=(0, 2)).sum())

        path = [tuple[int, ...]()]
        while allowed and len(path) < 5:
            options = [(*path[-1], k) for k in sorted(allowed, key=path[-1].count)[:3]]
            path.append(max(options, key=reach) if len(options) > 1 else options[0])
        return path[path.index(max(path, key=reach)) :]
