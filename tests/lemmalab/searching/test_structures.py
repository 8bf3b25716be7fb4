"""Violations that only a structured array of some size shows."""

import numpy as np
import pytest

from lemmalab import check, inequality, run, spaces
from lemmalab.declaring.progress import latest_progress


def judge(function, space, effort=1):
    declared = check(effort=effort)(inequality(a=space)(function))
    return run(declared, profile="quick", proofs=False)


@pytest.mark.parametrize(("growth", "verdict"), [(1, "holds"), (0.99, "refuted")])
def test_a_matrix_is_found_that_nothing_slopes_towards(growth, verdict):
    signs = np.sign(np.subtract.outer(np.arange(10), np.arange(10)) + 0.5)

    def agreement(a):
        return float((np.sign(a) == signs).all()), growth

    assert judge(agreement, spaces.matrix(10, 10, -1, 1)).verdict == verdict


@pytest.mark.parametrize(
    ("space", "is_member"),
    [
        (spaces.matrix(7, 9, 1, 3), lambda a: a.min() >= 1 and a.max() <= 3),
        (spaces.vector(50, 0, np.inf), lambda a: a.min() >= 0),
        (spaces.simplex(40), lambda a: a.min() >= 0 and np.isclose(a.sum(), 1)),
        (spaces.ball(40, 2), lambda a: a @ a <= 4 + 1e-12),
        (spaces.stack(8, spaces.ball(5)), lambda a: (a * a).sum(axis=1).max() <= 1 + 1e-12),
        (spaces.stack(7, spaces.sphere(7)), lambda a: np.allclose((a * a).sum(axis=1), 1)),
        (
            spaces.stack(3, spaces.covariance(4, 1, 2)),
            lambda a: np.allclose(a, a.mT) and abs(np.linalg.eigvalsh(a) - 1.5).max() < 0.5 + 1e-9,
        ),
    ],
)
def test_structured_instances_are_members_of_their_space(space, is_member):
    outcome = judge(lambda a: (1.0 - is_member(a), 0.5), space, effort=0.3)
    assert outcome.verdict == "holds", outcome.reason
    assert latest_progress().done > 0.3 * 7500  # the structures have a budget of their own
