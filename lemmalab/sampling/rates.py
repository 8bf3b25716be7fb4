"""Rates: a mean that should scale as a power of some size."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

import numpy as np

from lemmalab.declaring.arrays import Array
from lemmalab.declaring.budgets import ERROR_LEVEL, Context, Task
from lemmalab.declaring.claims import Check, Outcome, Plan, Verdict
from lemmalab.evidence.measures import RateEvidence
from lemmalab.sampling.arguments import (
    MAX_GRID,
    MAX_LOOKS,
    MAX_REPETITIONS,
    explained,
    is_finite,
    require,
    require_count,
    require_function,
)
from lemmalab.sampling.extension import Finding, Sweep, extended
from lemmalab.sampling.intervals import mean_interval
from lemmalab.sampling.replicates import Block, doublings, draw_block, extend
from lemmalab.sampling.slopes import Slope, bend, fit_slope

BAND = 0.05
AGREEMENT = 5e-4
"""A slope that is off by less than this agrees with the exponent in all the digits shown."""

MOST_BYTES = 2e8
"""A size past the grid is not tried if `memory` says that it needs more."""

MAX_REPLICATES = 10 * MAX_REPETITIONS
"""Over the whole grid, since all are kept in memory."""


@dataclass(frozen=True, kw_only=True)
class Rate:
    """The method behind `@rate`. `overrides` replaces keyword defaults of the function."""

    kind = "rate"
    over: str
    grid: tuple[float, ...]
    exponent: float
    against: str
    regressor: Callable[..., float] | None
    bound: Literal["upper", "lower"] | None
    repetitions: int | None
    looks: int | None
    shared_draws: bool
    quantity: str
    chart: str | None
    memory: Callable[..., float] | None
    overrides: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        grid = list(self.grid)
        if len(grid) > MAX_GRID:
            raise ValueError(f"grid has more points than the limit of {MAX_GRID:,}")
        is_positive = all(is_finite(value) and value > 0 for value in grid)
        require("grid", grid, is_positive, "positive and finite numbers")
        require("grid", grid, len(set(grid)) >= 3, "at least three distinct points")
        require("exponent", self.exponent, is_finite(self.exponent), "a finite number")
        is_side = self.bound in ("upper", "lower", None)
        require("bound", self.bound, is_side, "'upper', 'lower' or None")
        for name in ("over", "against", "quantity"):
            require(name, getattr(self, name), isinstance(getattr(self, name), str), "a string")
        require("chart", self.chart, isinstance(self.chart, str | None), "a string")
        require_function("regressor", self.regressor)
        require_function("memory", self.memory)
        most = min(MAX_REPETITIONS, MAX_REPLICATES // len(grid))
        require_count("repetitions", self.repetitions, 1, most)
        require_count("looks", self.looks, 1, MAX_LOOKS)

    def settings(self, check: Check) -> dict[str, Any]:
        """Return the regime: the function's keyword defaults, with the overrides."""
        _, _, *rest = inspect.signature(check.function).parameters.values()
        return {p.name: p.default for p in rest if p.default is not p.empty} | {**self.overrides}

    def at_size(self, check: Check, function: Callable[..., float]) -> Callable[[Any], float]:
        """Turn a function of the swept variable and the settings into one of the size."""
        swept = next(iter(inspect.signature(check.function).parameters))
        parameters = inspect.signature(function).parameters
        takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        names = tuple(name for name in {self.over, swept} if takes_all or name in parameters)
        settings = {k: v for k, v in self.settings(check).items() if takes_all or k in parameters}
        return lambda size: function(**{**settings, **{name: size for name in names}})  # noqa: C420

    def along_grid(self, check: Check, function: Callable[..., float]) -> Array:
        return np.array(list(map(self.at_size(check, function), self.grid)), float)

    def peak_memory(self, check: Check) -> float:
        """Return the bytes that a replicate needs at the costliest point, or 0 if undeclared."""
        try:
            return float(self.along_grid(check, self.memory).max()) if self.memory else 0.0
        except OverflowError:
            return math.inf

    def regressor_values(self, check: Check) -> Array:
        if self.regressor is None:
            return np.array(self.grid, float)
        values = self.along_grid(check, self.regressor)
        if not (np.isfinite(values).all() and values.min() > 0 and len(set(values)) >= 3):
            raise ValueError(f"{self.against} must take three or more positive values on the grid")
        return values

    def work(self, check: Check, context: Context, task: Task) -> Block | Finding:
        if task.point == len(self.grid):
            with np.errstate(all="ignore"):
                return extended(self._sweep(check, context, task.start * 1e-6))
        rng = context.stream(check.id, 0 if self.shared_draws else task.point, task.start)
        size = self.grid[task.point]

        def replicate() -> float:
            state = rng.bit_generator.state if self.repetitions == 1 else None
            value = float(check.function(size, rng, **self.overrides))
            if not 0 <= value < math.inf:
                raise ValueError(f"returned {value} at {self.over} = {size}, not a finite size")
            if state is not None and (
                state != rng.bit_generator.state
                or (task.point == 0 and value != check.function(size, rng, **self.overrides))
            ):
                raise ValueError("repetitions=1 is for a computed quantity, but this one is random")
            return value

        return draw_block(check, task.size, replicate)

    def plan(self, check: Check, context: Context) -> Plan:
        self.peak_memory(check)  # a fault in that formula is this check's error
        regressor = self.regressor_values(check)
        band = BAND if check.options.tolerance is None else check.options.tolerance
        first, looks = self._schedule(context)
        columns: list[list[float]] = [[] for _ in self.grid]
        for drawn, wanted in doublings(first, looks, MAX_REPLICATES // len(self.grid)):
            yield from extend(columns, drawn, wanted, smallest=256)
            samples = np.array(columns).T
            fit = Slope(math.nan, math.nan, -math.inf, math.inf)
            if samples.any(axis=0).all():
                rng = context.stream(check.id, "bootstrap", wanted)
                fit = fit_slope(regressor, samples, ERROR_LEVEL / looks, rng)
            verdict = self._verdict(fit, band)
            if verdict != "inconclusive":
                break
        tight = abs(fit.slope - self.exponent) <= band
        reason = self._reason(verdict, fit, band, tight)
        if verdict == "holds" and (halves := bend(regressor, samples, 2 * band, rng)):
            reason += " The points bend: the slope goes from {:.2f} to {:.2f}.".format(*halves)
        finding, is_outside = None, verdict == "refuted"
        # A slope with two sides is a claim about the grid. One side is a bound up to a constant.
        if (off := self._off(fit, check)) and (self.bound or not is_outside):
            [finding] = yield [Task(len(self.grid), round(off * 1e6))]
            verdict, reason = self._after_widening(fit, finding, is_outside)
        means = samples.mean(axis=0)
        ends = (means, means) if len(samples) == 1 else mean_interval(samples, 0.05)
        is_transient = is_outside and verdict == "holds"
        evidence = RateEvidence(
            over=self.over,
            against=self.against,
            quantity=self.quantity,
            grid=list(self.grid),
            regressor=regressor.tolist(),
            means=means.tolist(),
            mean_intervals=np.column_stack(ends).tolist(),
            repetitions=len(samples),
            slope=fit.slope,
            intercept=fit.intercept,
            interval=(fit.low, fit.high),
            exponent=self.exponent,
            tolerance=band,
            bound=self.bound,
            tight=tight,
            settings=self.settings(check),
            chart=self.chart,
            widened=finding.stretches if finding else None,
            warning="The slope on the grid is a transient." if is_transient else None,
        )
        return Outcome(verdict, reason, evidence.record())

    def _off(self, fit: Slope, check: Check) -> float:
        """Return by how much the slope is off, if its interval excludes what is claimed.

        A tolerance that the author gave is part of the claim, and the default band is not.
        """
        slack = max(check.options.tolerance or 0.0, AGREEMENT)
        if self.bound != "lower" and fit.low > self.exponent + slack:
            return fit.slope - self.exponent
        if self.bound != "upper" and fit.high < self.exponent - slack:
            return fit.slope - self.exponent
        return 0.0

    def _sweep(self, check: Check, context: Context, off: float) -> Sweep:
        """The grid is followed away from 1, or in its own order if it lies on both sides."""
        grid, function, overrides = self.grid, check.function, dict(self.overrides)
        grows = min(grid) >= 1 or (max(grid) > 1 and grid[-1] > grid[0])
        memory = self.at_size(check, self.memory) if self.memory else lambda size: 0
        sign, slack = (1 if off > 0 else -1), check.options.tolerance or 0.0

        def rng(point: int, start: int) -> np.random.Generator:
            return context.stream(check.id, "widened", 0 if self.shared_draws else point, start)

        return Sweep(
            draw=lambda size, rng: function(size, rng, **overrides),
            regressor=self.at_size(check, self.regressor) if self.regressor else lambda size: size,
            fits=lambda size: memory(size) <= max(MOST_BYTES, self.peak_memory(check)),
            rng=rng,
            sizes=sorted(set(grid), reverse=not grows),
            exponent=self.exponent + sign * slack,
            sign=sign,
            off=abs(off) - slack,
            is_fixed=self.repetitions == 1,
            effort=check.options.effort * context.budget.sampling_effort,
        )

    def _after_widening(self, fit: Slope, found: Finding, is_outside: bool) -> tuple[Verdict, str]:
        denial = ", so it is not flat" if self.exponent == 0 and found.shape != "settles" else ""
        start = f"{self._measured(fit)} excludes {self.exponent:.3g} on the grid{denial}."
        if found.powers:
            forms = (f"{self.over}^{{:.2f}}", f"(log {self.over})^{{:.1f}}", "(log log)^{:.1f}")
            factor = (f.format(float(p)) for f, p in zip(forms, found.powers, strict=True) if p)
            return (
                "refuted",
                f"{start} By an exact limit, it is off by a factor {' '.join(factor)}.",
            )
        last = found.stretches[-1]
        later = (
            f"From {self.over} = {last.sizes[0]:.4g} to {last.sizes[1]:.4g} the slope is "
            f"{last.slope:.3f} [{last.interval[0]:.3f}, {last.interval[1]:.3f}]"
        )
        if found.shape == "settles":
            return (
                "holds",
                f"{start} That is a transient, which a constant covers, as in big_o. {later}.",
            )
        if found.shape == "grows" or is_outside:
            end = "It could be followed no further, and may yet be a transient."
            return "doubted", f"{start} {later}. {end}"
        return "inconclusive", f"{start} {later}, which does not show whether that lasts."

    def _measured(self, fit: Slope) -> str:
        return f"Slope {fit.slope:.3f} [{fit.low:.3f}, {fit.high:.3f}] against {self.against}"

    def _schedule(self, context: Context) -> tuple[int, int]:
        """Return the replicates at the first look, and the number of looks."""
        if self.repetitions == 1:
            return 1, 1
        # Few replicates miss rare, large values. Nothing is known of the noise unless
        # `repetitions` says so, and the default therefore starts three doublings later.
        late = 0 if self.repetitions else 3
        first = (self.repetitions or 32 << late) * context.budget.first_look_factor
        return first, self.looks or context.budget.rate_looks - late

    def _verdict(self, fit: Slope, band: float) -> Verdict:
        least = -math.inf if self.bound == "upper" else self.exponent - band
        most = math.inf if self.bound == "lower" else self.exponent + band
        if least <= fit.low and fit.high <= most:
            return "holds"
        return "refuted" if fit.high < least or fit.low > most else "inconclusive"

    def _reason(self, verdict: Verdict, fit: Slope, band: float, tight: bool) -> str:
        if math.isnan(fit.slope):
            return f"The mean is zero at some {self.over}, so no slope exists."
        measured = self._measured(fit)
        claimed = {
            None: f"{self.exponent:.3g} ± {band:g}",
            "upper": f"at most {self.exponent:.3g} + {band:g}",
            "lower": f"at least {self.exponent:.3g} - {band:g}",
        }[self.bound]
        if verdict == "inconclusive":
            return f"{measured} is too uncertain to compare with the claim ({claimed})."
        if verdict == "refuted":
            return f"{measured} lies wholly outside the claim ({claimed})."
        return f"{measured} meets the claim ({claimed}){'' if tight else ': holds, not tight'}."


@explained
def rate(
    *,
    over: str,
    grid: Iterable[float],
    exponent: float,
    against: str | None = None,
    regressor: Callable[..., float] | None = None,
    bound: Literal["upper", "lower"] | None = None,
    repetitions: int | None = None,
    looks: int | None = None,
    shared_draws: bool = False,
    quantity: str = "error",
    chart: str | None = None,
    memory: Callable[..., float] | None = None,
) -> Callable[[Callable[..., Any]], Check]:
    """Claim that the mean of `function(size, rng)` scales as `size ** exponent` over `grid`.

    over: the name of the swept size. The function's keyword defaults are the sweep's settings.
    against, regressor: the name and formula of what to regress on, if not the size itself.
    bound: "upper" claims only that the slope is at most the exponent, "lower" at least.
    repetitions: replicates at the first look (default 256), or 1 for a
        quantity that is not random.
    looks: how often at most to look, doubling the replicates each time.
    shared_draws: give every grid point the same random stream.
    quantity, chart: the axis label, and the title of a figure shared with other rates.
    memory: the bytes that one replicate needs. Like `regressor`, it takes the swept size and any
        settings by name.
    """
    if against not in (None, over) and regressor is None:
        raise ValueError(f"against={against!r} needs a regressor that computes it")
    is_list = isinstance(grid, Iterable) and not isinstance(grid, str)
    require("grid", grid, is_list, "a list of sizes")
    method = Rate(
        over=over,
        grid=tuple(
            v.item() if isinstance(v, np.generic) else v for v in islice(grid, MAX_GRID + 1)
        ),
        exponent=exponent,
        against=against or over,
        regressor=regressor,
        bound=bound,
        repetitions=repetitions,
        looks=looks,
        shared_draws=shared_draws,
        quantity=quantity,
        chart=chart,
        memory=memory,
    )

    def declare(function: Callable[..., Any]) -> Check:
        declared = Check(function, method)
        if len(inspect.signature(function).parameters) < 2:
            raise TypeError(f"a rate's function takes ({over}, rng)")
        return declared

    return declare
