"""A look in floats, which spares the provers most of the false goals that a strategy proposes."""

from typing import Any

import numpy as np

from lemmalab.evaluating.floats import FLOATS
from lemmalab.kernel.statement import Statement, Variable

POINTS = 400


def is_false(statement: Statement) -> bool:
    """Say whether the goal fails clearly at some random point that meets the assumptions."""
    if statement.semidefinite or any(op == "==" for _, op, _ in statement.assumptions):
        return False
    rng = np.random.default_rng(0)
    values = [_drawn(variable, rng) for variable in statement.variables]
    with np.errstate(all="ignore"):
        for op, args, value in statement.nodes[len(values) :]:
            given = [value] if op == "const" else [values[each] for each in args]
            values.append(FLOATS[op](*given) + np.zeros(POINTS))
        noise = 1e-7 * np.abs(values).max(axis=0)
        [(left, op, right)] = statement.goals
        excess = values[left] - values[right]
        fails = (abs(excess) if op == "==" else excess) > noise
        for left, _, right in statement.assumptions:
            fails &= values[left] + noise < values[right]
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
