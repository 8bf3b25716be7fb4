"""Bounds that hold with probability at least 1 - delta, up to an unnamed constant.

At each point the least constant is the (1 - delta) quantile of error/rate. Its interval covers the
noise of that estimate, and not the bias of short chains.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.claims import Check, Outcome, by_name
from lemmalab.declaring.domain import Domain
from lemmalab.declaring.figures import Plot, Series
from lemmalab.declaring.spaces import Space
from lemmalab.declaring.spaces.laws import for_tails
from lemmalab.sampling import big_o
from lemmalab.sampling.arguments import explained, is_finite, require
from lemmalab.sampling.draws import Draws, Sampler, pair
from lemmalab.sampling.meter import Usage
from lemmalab.sampling.quantified import declare
from lemmalab.sampling.rare import scanning, splitting
from lemmalab.sampling.rare.trials import Trial, Unreachable
from lemmalab.sampling.sites import Site
from lemmalab.sampling.tallies import Ledger, Tally

LEAST_DELTA, _FURTHEST_DELTA = 1e-100, 1e-21
"""The least that may be declared, and the least that a range is widened to."""

_CALLS_A_RUN = 100
"""Past the declared ranges, a call must be so much cheaper than one of `big_o`."""

Delta = Callable[[Mapping[str, Any]], float]


@explained
def high_probability(*, delta: Any, **variables: Any) -> Callable[[Callable[..., Any]], Check]:
    """Claim that one C has P(error > C rate) <= delta for all values of the variables.

    The function takes the variables and `rng`, and returns one draw of (error, rate); with a
    parameter `size`, that many draws at once. Ranges stand for what they do in `big_o`.

    delta: a space, and then a variable like the others; or a number; or a function that takes any
        of the variables by name.
    """
    if isinstance(delta, Space):
        return with_delta(lambda values: values["delta"], {**variables, "delta": delta})
    is_chance = callable(delta) or (is_finite(delta) and LEAST_DELTA <= delta < 1)
    require("delta", delta, is_chance, "a space, a function of the variables, or between 0 and 1")
    return with_delta(by_name(delta) if callable(delta) else lambda values: delta, variables)


def with_delta(delta: Delta, variables: Mapping[str, Any]) -> Callable[[Callable[..., Any]], Check]:
    spaces = {name: for_tails(space) for name, space in variables.items()}
    return declare("high_probability", _judge, spaces, partial(_Quantiles, delta))


class _Quantiles(Sampler):
    """One draw is an estimate of the least constant at a site: a quantile of error/rate."""

    ratio_label = "quantile of error / rate"
    thoroughness = 0.15

    def __init__(self, delta: Delta, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.delta = delta

    def first(self, site: Site, count: int) -> Draws:
        return self.draw(site, 2, 0.0)

    def usage(self, site: Site) -> Usage | None:
        usage = super().usage(site)
        if usage is None or self.delta(site.inputs) < _FURTHEST_DELTA:
            return None
        return usage._replace(numbers=usage.numbers * _CALLS_A_RUN)

    def draw(self, site: Site, count: int, cost: float) -> Draws:
        self.watch.clear()
        with self.blaming(site), self.watch.watching():
            if not (delta := float(self.delta(site.inputs))) >= LEAST_DELTA:
                raise ValueError(f"delta is {delta:.3g}, and the least allowed is {LEAST_DELTA:g}")
            if delta >= 1:
                return Draws(np.full(count, -np.inf), np.ones(count), 1.0, True, None)
            try:
                trial = Trial(partial(self._sides, site), _ratios, self.batched, self.rng)
            except Unreachable as limit:
                raise ValueError(f"{limit}; draw a sufficient statistic instead") from None
            if not (trial.dimension or trial.is_closed):
                raise ValueError("it must draw from `rng` alone, by the methods of the usual laws")
            is_computed = trial.dimension <= 1 and trial.is_closed
            found = self._estimates(trial, delta, count, is_computed)
        self.note(trial.work)
        is_infinite = found == np.inf
        return Draws(
            np.where(is_infinite, 1.0, np.maximum(found, 0.0)),
            np.where(is_infinite, 0.0, 1.0),
            cost=(trial.work + trial.count * site.burden) / count,
            fixed=is_computed,
            undefined=self.watch.complaint if self.watch.compared else None,
        )

    def _sides(self, site: Site, rng: Any, size: int | None) -> Any:
        batch = {} if size is None else {"size": size}
        return self.watch.hooked(**self.arguments(site, rng), **batch)

    def _estimates(self, trial: Trial, delta: float, count: int, is_computed: bool) -> Array:
        if is_computed:
            return np.full(count, scanning.quantile(trial, delta))
        dimension = trial.dimension
        chains = 48 if trial.is_batched and dimension < 50 else 16
        most = splitting.most_populations(dimension, chains)
        counts = [min(most, count - start) for start in range(0, count, most)]
        runs = [splitting.quantiles(trial, dimension, chains, delta, k, self.rng) for k in counts]
        return np.concatenate(runs)


def _ratios(returned: Any, rows: int) -> Any:
    error, rate = pair(returned)
    if isinstance(error, float) and isinstance(rate, float) and rate > 0 and error == error:
        return error / rate
    error, rate = np.asarray(error, float), np.asarray(rate, float)
    if any(side.shape not in ((), (rows or 1,)) for side in (error, rate)):
        raise ValueError(f"each side must be one number a draw, got {error.shape}, {rate.shape}")
    if np.isnan(error).any() or np.isnan(rate).any():
        raise ValueError("the error or the rate is NaN")
    return np.where(rate > 0, error / np.where(rate > 0, rate, 1), np.where(error > 0, np.inf, 0))


def _judge(domain: Domain, ledger: Ledger, rng: np.random.Generator, effort: float) -> Outcome:
    outcome = big_o.judge(domain, ledger, rng, effort)
    usable = [t for t in ledger.tallies.values() if t.right > 0 and not t.infinite]
    if not (outcome.evidence and usable):
        return outcome
    worst = max(usable, key=lambda tally: tally.left - 2 * tally.error(1, 0)).site
    names = [name for name, space in domain.spaces.items() if space.name.startswith("log_")]
    lines = {name: line for name in names[-4:] if len(line := _line(ledger, worst, name)) > 2}
    figures = [_constants(name, line) for name, line in lines.items()]
    sampler: Any = ledger.sampler
    for line in lines.values():
        if len({sampler.delta(tally.site.inputs) for tally in line}) == len(line):
            figures.append(_tail(line, sampler, float(outcome.evidence["constant"]), outcome))
            break
    figures = outcome.evidence.get("figures", []) + [each.as_json() for each in figures]
    return replace(outcome, evidence=outcome.evidence | {"figures": figures})


def _line(ledger: Ledger, site: Site, name: str) -> list[Tally]:
    tallies = filter(None, (ledger.visit(site.having(name, u)) for u in np.linspace(0, 1, 7)))
    return [t for t in dict.fromkeys(tallies) if t.left > 0 and t.right > 0 and not t.infinite]


def _constants(name: str, line: list[Tally]) -> Plot:
    x, y = [tally.site.inputs[name] for tally in line], np.array([tally.left for tally in line])
    spread = np.exp([2 * tally.error(1 / tally.left, 0) for tally in line])
    series = [Series("least constant", x, y, "marked", y / spread, y * spread)]
    caption = f"The least constant along {name}, with the other variables where it is largest."
    return Plot(f"The constant over {name}", name, "constant", series, caption, True, True)


def _tail(line: list[Tally], sampler: _Quantiles, constant: float, outcome: Outcome) -> Plot:
    """Where no constant serves, show the one that fits the largest delta."""
    line = sorted(line, key=lambda tally: -sampler.delta(tally.site.inputs))
    deltas = [sampler.delta(tally.site.inputs) for tally in line]
    rates = np.array([np.median(Sampler.draw(sampler, t.site, 9, 0.0).right) for t in line])
    constant = constant if outcome.verdict == "holds" and math.isfinite(constant) else line[0].left
    series = [
        Series("measured", rates * [tally.left for tally in line], deltas, "marked"),
        Series(f"claimed, with C = {constant:.3g}", constant * rates, deltas, "dashed"),
    ]
    caption = "The chance that the error passes a value. The claim fails where it is to the right."
    return Plot("The tail", "error", "probability", series, caption, log_y=True)
