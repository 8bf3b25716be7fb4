"""Measures the ratio along a path on fresh draws, and further out until its shape is known."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from lemmalab.declaring.budgets import ERROR_LEVEL
from lemmalab.declaring.failures import CheckFailure
from lemmalab.sampling.ends import End
from lemmalab.sampling.paths import Path, Survey
from lemmalab.sampling.ratios import Climber, Ratio
from lemmalab.sampling.tallies import Tally
from lemmalab.sampling.trends import CREEPING, SLOW, Estimate, Shape, Trend
from lemmalab.sampling.widening import Widener

FIRST_LOOKS, LOOKS = 4, 10
FIRST_LOOK = 48
"""The work at each point of a path, which doubles at every look."""

PRECISE = 0.004
"""A standard error under this is less than the search's own error, so draws would add nothing."""

SHORTEST = math.log(25)
"""Growth over a shorter range than this is no reason for doubt."""

SURE = -NormalDist().inv_cdf(ERROR_LEVEL / 2)
_SURE_OF_GROWTH = -NormalDist().inv_cdf(ERROR_LEVEL / LOOKS / 8)


@dataclass
class Course:
    """A path and its continuation. `depths` has the logarithm of the size at each tally.

    moving: the variables that move along with the leading one, each as a power of it.
    """

    path: Path
    climber: Climber
    tallies: list[Tally]
    depths: list[float]
    moving: dict[str, float]
    shape: Shape = "unclear"

    @property
    def trend(self) -> Trend:
        ratios = [guarded(tally, self.climber) for tally in self.tallies]

        def rise(first: int, last: int) -> Estimate:
            near, far = ratios[first], ratios[last]
            change = -99.0 if far.log == -math.inf else min(far.log - near.log, 999.0)
            return Estimate(change, math.hypot(near.error, far.error))

        # Two points past the range were found in the same way, so without noise they compare best.
        beyond = self.tallies[len(self.path.tallies) :]
        is_sharp = len(beyond) > 1 and all(tally.fixed for tally in beyond)
        return Trend(self.depths, rise, apart=1.1) if is_sharp else Trend(self.depths, rise)

    def read(self, is_last: bool) -> Shape | None:
        """Double the draws until the shape is known, or the ratio is known to rise."""
        looks, shape = LOOKS if is_last else FIRST_LOOKS, None
        for look in range(looks):
            for index in range(len(self.tallies)):
                sharpen(self.tallies[index], self.climber, look * (index >= len(self.tallies) - 4))
            trend = self.trend
            is_precise = all(
                self.tallies[k].fixed or (look > 1 and 0 < trend.rise(k, k).error < 1.5 * PRECISE)
                for k in trend.points
            )
            is_sharp = is_precise or look >= looks - 3 or trend.late.above(CREEPING, 8)
            shape = trend.shape(_SURE_OF_GROWTH, is_last and is_sharp)
            if shape in ("grows", "settles") or is_precise:
                break
            if not is_last and trend.late.above(SLOW, 3):
                break
        return shape


def follow(path: Path, survey: Survey, ends: list[End]) -> Course:
    """Widen the range for as long as the ratio is not seen to level off."""
    climber = survey.climber
    course = _afresh(path, climber)
    if course.read(is_last=False) == "settles":
        course.shape = "settles"
        return course
    widener, declared = Widener(climber, ends, path.lead, course.tallies), course.depths[-1]
    course.moving = widener.moving
    while found := widener.further(course.depths[-1], declared, course.trend.late.value):
        course.tallies.append(found[0])
        course.depths.append(course.depths[-1] + found[1])
        course.moving = widener.moving
        if _read_beyond(course, declared, is_last=False) == "settles":
            course.shape = "settles"
            return course
        if course.tallies[-1] is not found[0]:
            break
    shape = _read_beyond(course, declared, is_last=True)
    if shape != "settles" and course.depths[-1] < 1.4 * declared and course.trend.late.below(1, -2):
        # Slow growth may be the search's fault: a site that is not quite the worst bends the path.
        again, count = _afresh(survey.refined(path), climber), len(path.tallies)
        course.path, course.tallies[:count] = again.path, again.tallies
        course.depths[:count] = again.depths
        is_same = again.tallies[-1].site.key == path.tallies[-1].site.key
        if not is_same:  # the points further out continue another ridge
            del course.tallies[count:], course.depths[count:]
        declared = again.depths[-1]
        shape = _read_beyond(course, declared, is_last=True)
    if shape == "settles" and course.moving and _has_soared(course):
        shape = "grows"
    is_short = path.span + course.depths[-1] - declared < SHORTEST
    course.shape = "unclear" if shape is None or (shape == "grows" and is_short) else shape
    return course


def _has_soared(course: Course) -> bool:
    """Far out, the variables that move along fall behind the ridge, which looks like a limit."""
    trend, declared = course.trend, len(course.path.tallies) - 1
    rise = trend.rise(declared, len(course.tallies) - 1)
    return trend.late.above(SLOW, 3) and rise.above(SHORTEST, 3)


def _afresh(path: Path, climber: Climber) -> Course:
    tallies = [Tally(tally.site, tally.cost) for tally in path.tallies]
    return Course(path, climber, tallies, list(path.depths), {})


def _read_beyond(course: Course, declared: float, is_last: bool) -> Shape | None:
    """Give up the last point if the function fails there, past its declared range."""
    while course.depths[-1] > declared:
        try:
            shape = course.read(is_last)
            if not course.tallies[-1].undefined:
                return shape
        except CheckFailure:
            pass
        del course.tallies[-1], course.depths[-1]
    return course.read(is_last)


def sharpen(tally: Tally, climber: Climber, look: int) -> None:
    """Draw more, unless the ratio is already as precise as this look aims for."""
    if tally.fixed and tally.count:
        return
    aim = max(0.02 * 2 ** (-look / 2), 0.9 * PRECISE)
    if tally.count < 6 or not 2e-9 < climber.ratio(tally).error < aim:
        work = FIRST_LOOK * climber.effort * 2**look
        wanted = min(6 * climber.effort * 2 ** (0.75 * look), 40_000 * climber.effort / tally.cost)
        climber.ledger.fill(tally, work, max(12, round(wanted)))


def guarded(tally: Tally, climber: Climber) -> Ratio:
    """Widen the error where it rests on few draws, or is large, as with a skewed law."""
    ratio = climber.ratio(tally)
    return ratio._replace(error=ratio.error * (1 + 6 / tally.count + 2 * ratio.error))
