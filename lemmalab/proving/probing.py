"""A quick search in floats, which spares the provers the problems that are false."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from lemmalab.kernel.polynomials import Polynomial
from lemmalab.proving.effort import Effort
from lemmalab.proving.problems import Problem, bound, exponents

POINTS, SURVIVORS, ROUNDS = 160, 10, 4


class Probe(NamedTuple):
    """A point where the target is negative, if one was found, and the least value seen."""

    violation: dict[str, float] | None
    least: float
    is_empty: bool = False


def probe(problem: Problem, effort: Effort) -> Probe:
    key = "probe", problem.key
    if key not in effort.memory:
        with np.errstate(all="ignore"):
            effort.memory[key] = _search(problem.narrowed(), effort)
    return effort.memory[key]


def _evaluator(polynomials: Sequence[Polynomial]) -> Callable[[Any, Any], tuple[Any, Any]]:
    """Map points, one a row, and their entries' sizes, to each polynomial's value and size.

    A size is what rounding error is proportional to.
    """
    powers = np.vstack([exponents(each) for each in polynomials if len(each)])
    weights, row = np.zeros((len(powers), len(polynomials))), 0
    for column, each in enumerate(polynomials):
        weights[row : row + len(each), column] = [float(value) for value in each.coeffs()]
        row += len(each)
    # Row k lists each term's k-th factor. The last place stands for the number 1.
    factors = powers.cumsum(axis=1) <= np.arange(max(1, powers.sum(axis=1).max()))[:, None, None]
    factors = factors.sum(axis=2)

    def evaluate(points: Any, sizes: Any) -> tuple[Any, Any]:
        table = np.ones((points.shape[1] + 1, 2 * len(points)))
        table[:-1] = np.vstack([points, sizes]).T
        terms = table[factors[0]]
        for places in factors[1:]:
            terms *= table[places]
        values, scales = np.split(terms.T, 2)
        return values @ weights, scales @ abs(weights) + 1e-300

    return evaluate


def _search(problem: Problem, effort: Effort) -> Probe:
    if problem.definitions is None or problem.target.is_zero():
        return Probe(None, np.inf)
    names, rng = problem.target.context().names(), np.random.default_rng(0)
    low, high = np.full(len(names), -np.inf), np.full(len(names), np.inf)
    for name, side, value in filter(None, map(bound, problem.inequalities)):
        ends, place = (low if side > 0 else high), names.index(name)
        ends[place] = side * max(side * ends[place], side * float(value))
    evaluate = _evaluator([problem.target, *problem.inequalities])
    solved = [(each, _evaluator([each.scale, each.value])) for each in problem.definitions]
    slack = np.array([-1 if k in problem.strict else 1 for k in range(len(problem.inequalities))])
    points, least = _draw(low, high, rng), np.inf
    effort.spend(1 + len(problem.polynomials) / 15)
    for _ in range(ROUNDS + len(names)):
        effort.spend(
            0.3
            + len(solved) / 8
            + sum(len(p) * int(p.total_degree()) for p in problem.polynomials) / 800
        )
        sizes = abs(points)
        for (place, order, _, _), parts in solved:
            (scale, value), (_, size) = (each.T for each in parts(points, sizes))
            sign = np.where(points[:, place] < 0, -1, 1) if order % 2 == 0 else 1
            root = value / scale if order == 1 else sign * (value / scale) ** (1 / order)
            size = size / abs(scale)
            slope = np.maximum(abs(root), (1e-16 * size) ** (1 / order)) ** (order - 1)
            points[:, place], sizes[:, place] = root, size / slope
        values, sizes = evaluate(points, sizes)
        relative = values / sizes
        short = np.maximum(-relative[:, 1:] - 1e-13 * slack, 0).sum(axis=1)
        score = np.nan_to_num(np.where(short == 0, relative[:, 0], 2 + short), nan=np.inf)
        least = min(least, values[score < 2, 0].min(initial=np.inf))
        best = points[np.argsort(score, kind="stable")[:SURVIVORS]]
        if score.min() < -1e-10:
            _note(effort, names, best[0])
            return Probe(dict(zip(names, best[0].tolist(), strict=True)), least)
        points = np.tile(best, (POINTS // SURVIVORS, 1))
        reach = abs(points) + np.minimum(high - low, 1) * rng.random((POINTS, 1)) ** 4
        steps = rng.normal(size=points.shape) * (rng.random(points.shape) < 0.6)
        steps *= reach * 10 ** rng.uniform(-2, 0, (POINTS, 1))
        steps[:SURVIVORS] = 0
        points = np.clip(points + steps, low, high)
    _note(effort, names, best[0])
    return Probe(None, least, is_empty=least == np.inf)


def _note(effort: Effort, names: Sequence[str], point: Any) -> None:
    """A statement's node k, and so its variable k, has the name xk in a polynomial."""
    pairs = zip(names, point.tolist(), strict=True)
    effort.lowest.append({int(n[1:]): x for n, x in pairs if n[0] == "x" and n[1:].isdigit()})


def _draw(low: Any, high: Any, rng: np.random.Generator) -> Any:
    """Draw across each range, near zero at many scales, and at the ends."""
    shape = 2 * POINTS, len(low)
    scaled = 10 ** (
        rng.normal(size=shape) * rng.random((shape[0], 1)) + rng.normal(size=(shape[0], 1))
    )
    signs = np.where(low >= 0, 1, np.where(high <= 0, -1, rng.choice([-1, 1], shape)))
    across = low + (high - low) * rng.uniform(-0.15, 1.15, shape)
    is_across = np.isfinite(across) & (rng.random((shape[0], 1)) < 0.6)
    return np.clip(np.where(is_across, across, signs * scaled + np.clip(0, low, high)), low, high)
