"""Says in words and in a picture how a ratio grows along a path."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from lemmalab.declaring.figures import Plot, Series
from lemmalab.evidence.measures import PathPoint
from lemmalab.sampling.courses import Course
from lemmalab.sampling.ends import End


def phrase(end: End, powers: Sequence[float], moving: Mapping[str, float]) -> str:
    """Describe size^p (log size)^q (log log size)^r, as in "like (log d)^0.5 as d grows"."""
    name = end.variable
    size, change = (name, f"{name} grows") if end.grows else (f"(1/{name})", f"{name} falls")
    forms = (f"{size}^{{:.2f}}", f"(log {size})^{{:.1f}}", f"(log log {size})^{{:.1f}}")
    factors = [form.format(float(p)) for form, p in zip(forms, powers, strict=False) if p]
    how = f"like {' '.join(factors)}" if powers[0] < 100 else f"faster than a power of {size}"
    along = " and ".join(f"{other} like {name}^{rate:.1f}" for other, rate in moving.items())
    return f"{how} as {change}{f', with {along}' if along else ''}"


def in_words(course: Course) -> str:
    """For example "like (d/n)^0.50 as d/n grows"."""
    end, trend, x = course.path.lead, course.trend, course.depths
    first, middle, last = trend.points
    early, late = trend.slope(first, middle).value, trend.slope(middle, last).value
    if late > 3 and late > 1.3 * early:
        return phrase(end, [math.inf], course.moving)
    slows = late < early * ((x[first] + x[middle]) / (x[middle] + x[last])) ** 0.5
    if slows and trend.late.value < 3.5:
        return phrase(end, [0, trend.power(first, last).value], course.moving)
    spaces = course.tallies[0].site.domain.spaces
    others = [name for name in spaces if name != end.name and spaces[name].logarithmic]
    for other in others if end.grows and not course.moving else ():
        if abs(_elasticity(course, other) + late) < 0.45 * late:
            return f"like ({end.name}/{other})^{late:.2f} as {end.name}/{other} grows"
    return phrase(end, [late], course.moving)


def _elasticity(course: Course, name: str) -> float:
    """The exponent of one variable at the end of the declared ranges, the rest held still."""
    climber, last = course.climber, course.tallies[len(course.path.tallies) - 1]
    part = last.site.parts[name]
    width = float((last.site.layout.high - last.site.layout.low)[part.start]) or 1.0
    moved = climber.visit(last.site.having(name, last.site.unit[part] + 0.6 / width))
    if moved is None or moved.site.inputs[name] == last.site.inputs[name]:
        return 0.0
    climber.best([moved])
    change = math.log(moved.site.inputs[name] / last.site.inputs[name])
    return (climber.ratio(moved).log - climber.ratio(last).log) / change


def picture(end: End, points: list[PathPoint], growth: str | None, ratio: str) -> Plot:
    shown = [point for point in points if point.ratio > 0]
    x = [abs(float(point.inputs[end.name]) - end.limit) for point in shown]
    low, high = np.array([point.interval for point in shown]).reshape(-1, 2).T
    series = Series("worst ratio", x, [point.ratio for point in shown], "marked", low, high)
    caption = (
        f"The constant that is needed as {end.name} nears an end and the other variables are at "
        f"their worst.{f' It grows {growth}.' if growth else ''}"
    )
    return Plot("The constant needed", end.variable, ratio, [series], caption, True, True)
