"""A look in floats, which spares the provers most of the false goals that a strategy proposes."""

from contextlib import suppress
from typing import Any

import numpy as np

from lemmalab.declaring.domain import Domain, Point
from lemmalab.declaring.stated import searched
from lemmalab.evaluating.floats import FLOATS
from lemmalab.kernel.statement import Statement, Variable
from lemmalab.statements import statement as typed

POINTS, INSTANCES = 400, 24


def fails_somewhere(statement: typed.Statement) -> bool:
    """A lemma about one size is first tried for every size, where it is often plainly false."""
    rng = np.random.default_rng(0)
    with suppress(Exception), np.errstate(all="ignore"):  # some statements cannot be drawn
        reach = searched(statement)
        domain, sides, requires = Domain(reach.spaces), reach.sides(statement.goal), reach.requires
        for count in range(INSTANCES if statement.goal.op != "<<" else 0):
            sizes = (min(n.low + (0, 1, 4, 11)[count % 4], n.high) for n in domain.dimensions)
            layout = domain.layout(tuple(sizes))
            values = Point(layout, layout.from_unit(rng.random(len(layout.low))), {}).inputs()
            if all(holds(**values) for holds in requires.values()):
                left, right = sides(**values)
                scale = max(np.max(np.abs(each)) for each in values.values() if not callable(each))
                if scale < 100 and np.any(left - right > 1e-3 * (1 + abs(left) + abs(right))):
                    return True
    return False


def is_false(statement: Statement) -> bool:
    """Say whether the goal fails clearly at some random point that meets the assumptions."""
    if statement.semidefinite:
        return False
    rng = np.random.default_rng(0)
    values = [_drawn(variable, rng) for variable in statement.variables]
    for left, _, right in (each for each in statement.assumptions if each.op == "=="):
        if left >= len(values) or (value := statement.nodes[right].value) is None:
            return False
        values[left] = np.full(POINTS, float(value))
    with np.errstate(all="ignore"):
        for op, args, value in statement.nodes[len(values) :]:
            given = [value] if op == "const" else [values[each] for each in args]
            values.append(FLOATS[op](*given) + np.zeros(POINTS))
        noise = 1e-7 * np.abs(values).max(axis=0)
        [(left, op, right)] = statement.goals
        excess = values[left] - values[right]
        fails = (abs(excess) if op == "==" else excess) > noise
        for left, op, right in statement.assumptions:
            gap = values[right] - values[left]
            fails &= gap == 0 if op == "==" else gap > noise
    return bool(fails.any())


def _drawn(variable: Variable, rng: np.random.Generator) -> Any:
    _, low, high, is_whole = variable
    sizes = 10 ** rng.uniform(-1.5, 1.5, POINTS)
    if low is not None and high is not None:
        values = float(low) + float(high - low) * rng.random(POINTS)
    elif low is not None or high is not None:
        values = float(low) + sizes if low is not None else float(high or 0) - sizes
    else:
        values = sizes * rng.choice([-1, 1], POINTS)
    if not is_whole:
        return values
    least = -np.inf if low is None else float(-(-low // 1))
    return np.clip(np.rint(values), least, np.inf if high is None else float(high // 1))
