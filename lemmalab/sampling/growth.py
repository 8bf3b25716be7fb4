"""Says in words and in a picture how a ratio grows along a path."""

import math

import numpy as np

from lemmalab.declaring.figures import Plot, Series
from lemmalab.evidence.measures import PathPoint
from lemmalab.sampling.ends import End
from lemmalab.sampling.paths import Path
from lemmalab.sampling.ratios import Climber
from lemmalab.sampling.trends import Trend


def leading_end(path: Path) -> End:
    """The end whose variable moves furthest along the path."""
    return max(path.ends, key=lambda end: abs(_travel(path, end)))


def _travel(path: Path, end: End) -> float:
    first, last = (end.distance(path.tallies[index].site) for index in (1, -1))
    return math.log(last) - math.log(first)


def in_words(path: Path, trend: Trend, ends: list[End], climber: Climber) -> str:
    """For example "like (d/n)^0.50 as d/n grows", or "like (log d)^0.5 as d grows"."""
    end = leading_end(path)
    name, travel = end.variable, _travel(path, end) or 1.0
    size, change = (name, f"{name} grows") if end.grows else (f"(1/{name})", f"{name} falls")
    others = {each.name: _travel(path, each) / travel for each in ends if each.name != end.name}
    moving = [
        f"{other} like {name}^{rate:.1f}"
        for other, rate in others.items()
        if abs(rate) > 0.15 and _matters(path, other, climber)
    ]
    along = f", with {' and '.join(moving)}" if moving else ""
    if trend.soars and trend.slope(3, 4).value > 1.3 * trend.slope(2, 3).value:
        return f"faster than a power of {size} as {change}{along}"
    if trend.is_logarithmic:
        return f"like (log {size})^{trend.power(1, 4).value:.1f} as {change}{along}"
    exponent = trend.exponent * (path.depths[-1] - path.depths[1]) / abs(travel)
    for other in others if end.grows and not moving else ():
        if abs(_elasticity(path, other, climber) + exponent) < 0.3 * exponent:
            return f"like ({name}/{other})^{exponent:.2f} as {name}/{other} grows"
    return f"like {size}^{exponent:.2f} as {change}{along}"


def _matters(path: Path, name: str, climber: Climber) -> bool:
    """Whether much of the growth is lost when the variable stays where the path began."""
    first, last = path.tallies[1], path.tallies[-1]
    held = climber.visit(last.site.having(name, first.site.unit[first.site.parts[name]]))
    if held is None:
        return True
    start, end, without = (climber.ratio(t) for t in (first, last, climber.best([held])))
    return abs(end.log - without.log) > 0.3 * (end.log - start.log) + 2 * without.error


def _elasticity(path: Path, name: str, climber: Climber) -> float:
    """The exponent of one variable at the path's end, the rest held still."""
    last = path.tallies[-1]
    part = last.site.parts[name]
    width = float((last.site.layout.high - last.site.layout.low)[part.start])
    moved = climber.visit(last.site.having(name, last.site.unit[part] + 0.6 / width))
    if moved is None or moved.site.inputs[name] == last.site.inputs[name]:
        return 0.0
    climber.best([moved])
    change = math.log(moved.site.inputs[name] / last.site.inputs[name])
    return (climber.ratio(moved).log - climber.ratio(last).log) / change


def picture(path: Path, points: list[PathPoint], growth: str | None) -> Plot:
    end = leading_end(path)
    shown = [(depth, p) for depth, p in zip(path.depths, points, strict=True) if p.ratio > 0]
    if len(path.ends) == 1 or _travel(path, end):
        x = [abs(point.inputs[end.name] - end.limit) for _, point in shown]
        label = end.variable
    else:
        x, label = [math.exp(depth) for depth, _ in shown], "size of the box"
    low, high = np.array([point.interval for _, point in shown]).reshape(-1, 2).T
    series = Series("worst ratio", x, [point.ratio for _, point in shown], "marked", low, high)
    caption = (
        f"The ratio of the sides, on fresh draws, as {end.name} nears an end and the other "
        f"variables are at their worst.{f' It grows {growth}.' if growth else ''}"
    )
    return Plot("The constant needed", label, "E[left] / right", [series], caption, True, True)
