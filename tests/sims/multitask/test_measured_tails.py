import numpy as np
import pytest

from sims.multitask.tails import DESIGN, prediction_errors
from theory.multitask.instances import Instance, certify


@pytest.mark.parametrize("strength", [0, 3, 100])
def test_the_closed_form_is_the_group_lasso(strength):
    noises, level = np.random.default_rng(0).standard_t(3, (5, 3, 4)), 0.3
    setting, truth = certify(np.tile(DESIGN, (3, 1, 1)), 1), np.zeros((4, 3))
    truth[0] = strength * level
    cases = [Instance(setting, truth, noise, 2 * level / np.sqrt(3)) for noise in noises]
    errors = level**2 * prediction_errors(noises, strength, level)
    assert errors.any()
    assert errors == pytest.approx([case.prediction_error for case in cases])
