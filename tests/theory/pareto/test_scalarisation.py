import numpy as np
import pytest
from numpy.testing import assert_allclose

from theory.pareto import chebyshev, excess_loss, linear, norm_scalarisation

WEIGHTS, VALUES = [0.25, 0.75], [12, 16 / 3]  # weighted: 3 and 4


@pytest.mark.parametrize(
    ("scalarisation", "expected"),
    [
        (linear, 7),
        (chebyshev, 4),
        (norm_scalarisation(1), 7),
        (norm_scalarisation(2), 5),
        (norm_scalarisation(3), 91 ** (1 / 3)),
        (norm_scalarisation(np.inf), 4),
        (norm_scalarisation(lambda x: abs(x[0]) + 10 * abs(x[1])), 43),
    ],
)
def test_worked_values_alone_and_in_rows(scalarisation, expected):
    assert scalarisation(WEIGHTS, VALUES) == pytest.approx(expected)
    assert_allclose(scalarisation([WEIGHTS, [1, 0], [1, 0]], VALUES), [expected, 12, 12])
    assert_allclose(scalarisation(WEIGHTS, [VALUES, [0, 0], [8, 0]]), [expected, 0, 2])


def test_excess_loss():
    assert excess_loss(WEIGHTS, VALUES, [6, 4]) == pytest.approx(2.5)
    assert excess_loss(WEIGHTS, VALUES, [6, 4], chebyshev) == pytest.approx(1)


@pytest.mark.parametrize(
    ("weights", "values", "name"),
    [
        ([0.5, 0.6], VALUES, "weights"),
        ([1], VALUES, "weights"),
        ([WEIGHTS] * 2, [VALUES] * 3, "weights"),
        ([[1, 0], [1]], VALUES, "weights"),
        (WEIGHTS, [1, np.nan], "values"),
        (WEIGHTS, [[1, 2], [3]], "values"),
        (WEIGHTS, 3.0, "values"),
    ],
)
def test_bad_input_is_named(weights, values, name):
    with pytest.raises(ValueError, match=f"^{name} "):
        linear(weights, values)


@pytest.mark.parametrize("order", [0.5, np.nan])
def test_an_order_that_gives_no_norm_is_refused(order):
    with pytest.raises(ValueError, match="norm must be"):
        norm_scalarisation(order)


@pytest.mark.parametrize(("norm", "value"), [(1, 7), (2, 5), (np.linalg.norm, 5)])
def test_a_norm_runs_over_the_last_axis_only(norm, value):
    scales = np.array([[1, 2, 3], [4, 5, 6]])
    result = norm_scalarisation(norm)(WEIGHTS, scales[..., None] * VALUES)
    assert_allclose(result, scales * value)
