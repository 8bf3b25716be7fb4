"""What the draws at one site add up to."""

import math
from collections.abc import Hashable

import numpy as np

from lemmalab.sampling.draws import Draws, Sampler
from lemmalab.sampling.sites import Site


class Tally:
    """The means of both sides and their covariance, kept in units of `scale` against underflow.

    infinite: a side was infinite, so that the statement is true here.
    """

    def __init__(self, site: Site, cost: float = 0.0) -> None:
        self.site, self.cost = site, cost
        self.count = 0
        self.left = self.right = self.scale = 0.0
        self.fixed, self.infinite = True, False
        self.undefined: str | None = None
        self.events = self.varies = (False, False)
        self._first: tuple[float, float] | None = None
        self._squares = np.zeros((2, 2))

    def add(self, draws: Draws) -> None:
        count, total = len(draws.left), self.count + len(draws.left)
        self.cost, self.fixed = draws.cost, self.fixed and draws.fixed
        self.undefined = self.undefined or draws.undefined
        self.events = draws.left.dtype == bool, draws.right.dtype == bool
        sides = np.array([draws.left, draws.right], float)
        lows, highs = sides.min(axis=1).tolist(), sides.max(axis=1).tolist()
        first = self._first = self._first or (lows[0], lows[1])
        left, right = (self.varies[k] or not lows[k] == highs[k] == first[k] for k in (0, 1))
        self.varies = left, right
        scale = max(self.scale, *map(abs, lows + highs), 1e-300)
        if scale == math.inf:
            self.count, self.infinite = total, True
            return
        if left or right:
            sides /= scale
            means = sides.sum(axis=1) / count
            shift = means - (self.left / scale, self.right / scale)
            sides -= means[:, None]
            self._squares *= (self.scale / scale) ** 2
            weight = count * self.count / total
            self._squares += sides @ sides.T + shift[:, None] * shift * weight
        self.left = self.left + float(shift[0]) * count / total * scale if left else first[0]
        self.right = self.right + float(shift[1]) * count / total * scale if right else first[1]
        self.count, self.scale = total, scale

    def error(self, left: float, right: float) -> float:
        """Return the standard error of a weighted sum of the two means."""
        (aa, ab), (_, bb) = self._squares.tolist()
        left, right = left * self.scale * self.varies[0], right * self.scale * self.varies[1]
        size = max(abs(left), abs(right))
        if size == 0 or self.count < 2:
            return 0.0
        left, right = left / size, right / size
        squares = max(left * left * aa + 2 * left * right * ab + right * right * bb, 0)
        return size * math.sqrt(squares / (self.count * (self.count - 1)))


class Ledger:
    """The tallies of a search, one for each distinct site that meets the preconditions."""

    def __init__(self, sampler: Sampler) -> None:
        self.sampler = sampler
        self.tallies: dict[Hashable, Tally] = {}

    def visit(self, site: Site, least: int = 3) -> Tally | None:
        """Return the site's tally with its first draws, or None if a precondition fails."""
        if self.sampler.preconditions and not self.sampler.admits(site):
            return None
        if site.key not in self.tallies:
            self.tallies[site.key] = Tally(site)
            self.tallies[site.key].add(self.sampler.first(site, least))
        return self.tallies[site.key]

    def fill(self, tally: Tally, work: float, least: int = 0) -> None:
        """Draw until the tally has had `work`, and at least `least` draws."""
        least = math.ceil(least * self.sampler.thoroughness**0.4)
        missing = max(least, round(work / tally.cost)) - tally.count
        if missing > 0 and not (tally.infinite or (tally.fixed and tally.count)):
            tally.add(self.sampler.draw(tally.site, missing, tally.cost))
