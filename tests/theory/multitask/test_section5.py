import math
from itertools import product

import numpy as np
import pytest
from scipy.linalg import hadamard

from theory.estimators import group_lasso
from theory.multitask import model, thm3_1
from theory.multitask.instances import Instance, certify
from theory.multitask.thm5_1 import design_constant, largest_score_law
from theory.multitask.thm5_many_tasks import paired_excess
from theory.multitask.thm5_readings import breaking_error, jump_height, too_many_rows


@pytest.mark.parametrize(("width", "blocks"), [(4, 1), (4, 3), (64, 2), (128, 1)])
def test_the_solver_breaks_a_bound_at_the_stated_jump_and_not_below(width, blocks):
    n, T, penalty = width * blocks, 3, 0.7
    X = np.tile(math.sqrt(blocks) * np.kron(np.eye(blocks), hadamard(width)), (T, 1, 1))
    assert design_constant(X) == pytest.approx(blocks)
    setting, height = certify(X, 1), jump_height(breaking_error(width), width, n, T, penalty)

    def breaks(jump):
        noise = np.zeros((T, n))
        noise[1, -1] = -jump
        case = Instance(setting, np.zeros((n, T)), noise, penalty)
        sides = [thm3_1.sides(name, case) for name in thm3_1.CLAIM.bounds]
        return any(side.lhs > side.rhs + 1e-9 for side in sides)

    assert breaks(1.001 * height)
    assert not breaks(0.999 * height)


def test_the_chance_of_too_many_rows_matches_the_solver():
    rng, X, penalty = np.random.default_rng(0), np.tile(hadamard(128, float), (2, 1, 1)), 0.051
    fits = [group_lasso(X, rng.standard_normal((2, 128)), penalty) for _ in range(200)]
    share = np.mean([model.support_size(fit.solution()) > 64 for fit in fits])
    assert 0.2 < share < 0.8
    assert too_many_rows(128, 2, penalty) == pytest.approx(share, abs=0.12)


@pytest.mark.parametrize(("groups", "tasks"), [(2, 2), (1, 4), (3, 1)])
@pytest.mark.parametrize("chance", [0.05, 0.6, 1])
def test_the_largest_row_matches_every_outcome_of_the_noise(groups, tasks, chance):
    patterns = np.repeat(np.array(list(product([1.0, -1], repeat=groups))).T, tasks, axis=0)
    X = np.stack([np.ones_like(patterns), patterns], axis=1)
    values, weights = largest_score_law(X, chance)
    moment = 2 * groups * tasks * weights @ values**2
    assert 1 + paired_excess(tasks, chance) == pytest.approx(moment)
