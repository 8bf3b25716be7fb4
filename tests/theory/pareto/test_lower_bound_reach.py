import numpy as np
import pytest

from theory.pareto import pareto_set
from theory.pareto.lower_bound_reach import two_point_risk


def test_the_two_point_risk_is_that_of_the_best_test():
    covariances, weights = np.array([[[4, 1], [1, 2]], np.eye(2)]), np.array([0.3, 0.7])
    noise, risks = np.random.default_rng(0).standard_normal(10**6), []
    for unit, variance in zip(np.eye(2), (4, 2), strict=True):
        height = (9 * variance) ** -0.5  # one standard error of least squares on 9 rows
        point = pareto_set(covariances, [height * unit, 0 * unit], [weights])[0]
        risks.append(2 * np.linalg.norm(point) * np.mean(height + height * noise < 0))
    assert two_point_risk(covariances, weights, 9) == pytest.approx(max(risks), rel=0.01)
