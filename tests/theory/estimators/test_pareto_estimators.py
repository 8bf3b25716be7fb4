import tracemalloc

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from theory.estimators import Fit, direct, group_lasso, lasso, two_stage

WEIGHTS = np.array([[1, 0], [0.3, 0.7], [0, 1]])


def sample(d, sizes=(12, 17)):
    rng = np.random.default_rng(d)
    designs = [rng.normal(size=(n, d)) for n in sizes]
    return [(X, 2 * X[:, k] + 0.5 * rng.normal(size=len(X))) for k, X in enumerate(designs)]


def minimise(objective):
    problem = cp.Problem(cp.Minimize(objective))
    problem.solve(solver=cp.CLARABEL)
    assert problem.status == cp.OPTIMAL
    return problem.value


def test_two_stage_worked_example():
    # The betas are 3 - 1/2 and (-8 + 2)/4. The second moments are (1 + 1 + 16)/3 = 6 and 4.
    labeled = [([[1], [1]], [2, 4]), ([[2]], [-4])]
    fit = two_stage(labeled, [[[4]], []], [[0.25, 0.75]], [1, 4])
    assert_allclose(fit.betas, [[2.5], [-1.5]])
    assert_allclose(fit.solution(), [[(1.5 * 2.5 - 3 * 1.5) / 4.5]])


@pytest.mark.parametrize(("stage_one", "beta"), [("lasso", 2.75), ("group_lasso", 2.5)])
def test_two_stage_with_one_objective(stage_one, beta):
    fit = two_stage([([[1], [1]], [2, 4])], None, [[1]], 0.5, stage_one=stage_one)
    assert_allclose(fit.solution(), [[beta]])


@pytest.mark.parametrize("d", [5, 30, 90])
def test_two_stage_against_least_squares_on_the_rows(d):
    labeled, unlabeled = sample(d), [X for X, _ in sample(d + 1, (8, 3))]
    unlabeled = [X[:, 1:] for X in unlabeled]
    betas = [lasso(X, y, 0.4).coef for X, y in labeled]
    assert all(beta.any() for beta in betas)
    rows = [np.vstack([X, more]) for (X, _), more in zip(labeled, unlabeled, strict=True)]
    points = two_stage(labeled, unlabeled, WEIGHTS, 0.4).solution()
    for weight, point in zip(WEIGHTS, points, strict=True):
        parts = [np.sqrt(weight[k] / len(rows[k])) * rows[k] for k in range(2)]
        targets = np.concatenate([parts[k] @ betas[k] for k in range(2)])
        assert_allclose(point, np.linalg.lstsq(np.vstack(parts), targets)[0], atol=1e-9)


@pytest.mark.parametrize("nothing", [[], [[], []], [None, np.empty((0, 4))], np.empty((2, 0, 4))])
def test_unlabelled_rows_may_be_absent(nothing):
    expected = two_stage(sample(4), None, WEIGHTS, 0.2).coef
    assert_array_equal(two_stage(sample(4), nothing, WEIGHTS, 0.2).coef, expected)


@pytest.mark.parametrize(
    "estimate",
    [
        lambda labeled: two_stage(labeled, None, WEIGHTS, 0.5),
        lambda labeled: direct(labeled, WEIGHTS, 0.5),
    ],
)
def test_few_wide_rows_need_no_square_matrix(estimate):
    labeled = sample(3000)
    estimate(labeled)
    tracemalloc.start()
    assert estimate(labeled).solution().any()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 3000**2 / 10


def test_group_lasso_as_stage_one():
    labeled = sample(8, (15, 15))
    expected = group_lasso(*zip(*labeled, strict=True), 0.2).solution().T
    assert expected.any()
    assert_allclose(two_stage(labeled, None, WEIGHTS, 0.2, stage_one="group_lasso").betas, expected)


def test_group_lasso_stage_with_unequal_sample_sizes():
    labeled, betas = sample(8), cp.Variable((2, 8))
    loss = sum(cp.sum_squares(X @ betas[k] - y) / (2 * len(y)) for k, (X, y) in enumerate(labeled))
    minimise(loss + 0.4 * cp.sum(cp.norm(betas, axis=0)))
    fit = two_stage(labeled, None, WEIGHTS, 0.2, stage_one="group_lasso")
    assert fit.betas.any()
    assert_allclose(fit.betas, betas.value, atol=1e-4)


def test_any_stage_one():
    def shrunk_least_squares(labeled, penalty):
        return [np.linalg.lstsq(X, y)[0] / penalty for X, y in labeled]

    fit = two_stage(sample(4), None, WEIGHTS, 3, stage_one=shrunk_least_squares)
    assert_allclose(fit.solution()[[0, 2]], shrunk_least_squares(sample(4), 3))


def test_an_unfinished_solve_is_passed_on():
    labeled, unfinished = sample(6), Fit(np.zeros((2, 6)), 3.0, False)
    for fit in (
        two_stage(labeled, None, WEIGHTS, [100, 0.1], max_iterations=0),
        two_stage(labeled, None, WEIGHTS, 0.1, stage_one="group_lasso", max_iterations=0),
        two_stage(labeled, None, WEIGHTS, 0.1, stage_one=lambda *_: unfinished),
        direct(labeled, WEIGHTS, 0.1, max_iterations=0),
    ):
        assert not fit.converged
        assert fit.gap > 0.1


@pytest.mark.parametrize("d", [6, 50])
@pytest.mark.parametrize(("penalty", "ridge"), [(0.3, 0), (0, 0.4), (0.3, 0.4), (0, 0)])
def test_direct_against_cvxpy(d, penalty, ridge):
    labeled, coef = sample(d), cp.Variable(d)
    losses = cp.hstack([cp.sum_squares(X @ coef - y) / len(y) for X, y in labeled])
    points = direct(labeled, WEIGHTS, penalty, ridge=ridge).solution()
    for weight, point in zip(WEIGHTS, points, strict=True):
        assert point.any()
        objective = weight @ losses + penalty * cp.norm1(coef) + ridge * cp.sum_squares(coef)
        least = minimise(objective)
        coef.value = point
        assert objective.value == pytest.approx(least, abs=1e-6)


@pytest.mark.parametrize("d", [1, 9])
@pytest.mark.parametrize(("penalty", "ridge"), [(0, 0), (3, 0), (3, 0.5)])
def test_direct_worked_example(d, penalty, ridge):
    # The weighted moments are 0.25 * 5 + 0.75 * 4 and 0.25 * 7 + 0.75 * 8.
    labeled = [(np.eye(1, d) * [[1], [3]], [2, 4]), (2 * np.eye(1, d), [4])]
    coef = direct(labeled, [[0.25, 0.75]], penalty, ridge=ridge).solution()
    assert_allclose(coef, np.eye(1, d) * (7.75 - penalty / 2) / (4.25 + ridge))


def test_direct_without_a_penalty_does_not_square_the_condition_number():
    labeled = [([[1, 1], [1, 1 + 2.0**-30]], [0, 2.0**-30])]
    assert_allclose(direct(labeled, [[1]], 0).solution(), [[-1, 1]], rtol=1e-5)


def test_a_regulariser_may_hold_constant_matrices():
    # With X'X/n = I the least-squares point (3, 4) is soft-thresholded by (1, 2).
    labeled, scaling = [([[1, 1], [1, -1]], [7, -1])], np.diag([1, -2])
    fit = direct(labeled, [[1]], 2, regulariser=lambda b: cp.norm1(scaling @ b))
    assert_allclose(fit.solution(), [[2, 2]], atol=1e-3)


def test_direct_with_a_penalty_for_each_weight():
    labeled = sample(6)
    points = direct(labeled, WEIGHTS, [0.2, 100, 0.7]).solution()
    assert_allclose(points[0], lasso(*labeled[0], 0.2).coef, atol=1e-9)
    assert not points[1].any()
    assert_allclose(points[2], lasso(*labeled[1], 0.7).coef, atol=1e-9)


@pytest.mark.parametrize("unit", [1, 1e-4])
def test_the_cvxpy_route_agrees_with_the_compiled_one(unit):
    labeled = [(unit * X, unit * y) for X, y in sample(6)]
    options = {"penalty": 0.3 * unit**2, "ridge": 0.2 * unit**2}
    points = direct(labeled, WEIGHTS, regulariser=cp.norm1, **options).solution()
    assert_allclose(points, direct(labeled, WEIGHTS, **options).coef, atol=1e-5)


def test_a_euclidean_penalty_shortens_the_estimate():
    # With X'X/n = I the least-squares point (3, 4) is shortened by penalty/2 = 1.
    labeled = [([[1, 1], [1, -1]], [7, -1])]
    assert_allclose(direct(labeled, [[1]], 2, regulariser=cp.norm2).coef, [[2.4, 3.2]], atol=1e-3)


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
def test_an_inaccurate_cvxpy_solve_has_not_converged():
    assert not direct(sample(6), WEIGHTS, 0.3, regulariser=cp.norm1, max_iterations=2).converged


@pytest.mark.parametrize(
    "regulariser",
    [
        lambda b: -cp.norm2(b),
        lambda b: cp.square(b[0]) - cp.square(b[1]),
        lambda b: cp.quad_form(b, np.diag([1, -1])),
        lambda b: cp.quad_form(b, cp.psd_wrap(np.diag([1, -1]))),
        lambda b: cp.norm1(b) + cp.quad_form(b, np.diag([1, -1]), assume_PSD=True),
    ],
)
def test_a_non_convex_penalty_is_refused(regulariser):
    with pytest.raises(ValueError, match=r"regulariser.* must be (convex|positive semidefinite)"):
        direct(sample(2), WEIGHTS, 0.1, regulariser=regulariser)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labeled": []}, "labeled must hold"),
        ({"labeled": [np.ones((3, 4))]}, "labeled must be a list of pairs"),
        ({"labeled": [sample(4)[0], sample(5)[1]]}, r"X of labeled\[1\] must have"),
        ({"labeled": [([[1]], [np.nan])]}, r"y of labeled\[0\] contains NaN"),
        ({"weights": [[1, 0, 0]]}, "weights must have one entry per objective"),
        ({"weights": [[0.4, 0.4]]}, "weights must be non-negative and sum to 1"),
        ({"penalty": -1}, "penalty must be"),
        ({"penalty": [1] * 5}, "penalty must be one number, or one per"),
    ],
)
def test_bad_input_to_either(change, message):
    arguments = {"labeled": sample(4), "weights": WEIGHTS, "penalty": 0.1} | change
    with pytest.raises(ValueError, match=message):
        direct(**arguments)
    with pytest.raises(ValueError, match=message):
        two_stage(unlabeled=None, **arguments)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"unlabeled": [np.ones((3, 4))]}, "unlabeled must have one array per objective"),
        ({"unlabeled": [[], np.ones((3, 5))]}, r"unlabeled\[1\] must have 4 columns"),
        ({"unlabeled": [np.full((1, 4), np.inf), []]}, r"unlabeled\[0\] contains NaN"),
        ({"stage_one": "ridge"}, "stage_one must be"),
        ({"stage_one": lambda *_: np.ones((4, 2))}, "the result of stage_one must be"),
    ],
)
def test_bad_input_to_two_stage(change, message):
    arguments = {"labeled": sample(4), "unlabeled": None, "weights": WEIGHTS, "penalty": 0.1}
    with pytest.raises(ValueError, match=message):
        two_stage(**arguments | change)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ridge": -1}, "ridge must be"),
        ({"regulariser": "l1"}, "regulariser must map"),
        ({"regulariser": cp.abs}, "regulariser must map"),
        ({"regulariser": cp.sum}, "regulariser leaves no minimiser"),
    ],
)
def test_bad_input_to_direct(options, message):
    with pytest.raises(ValueError, match=message):
        direct(sample(40), WEIGHTS, 0.1, **options)


@pytest.mark.parametrize("y_unit", [1e-12, 1e-6, 1, 1e6, 1e9, 1e15])
@pytest.mark.parametrize("x_unit", [1e-8, 1, 1e8])
def test_any_penalty_in_any_units(x_unit, y_unit):
    designs, targets = np.array([np.eye(2), [[1, 1], [0, 1]]]), np.array([[3, 1], [2, -1]])
    labeled = list(zip(x_unit * designs, y_unit * targets, strict=True))
    fit = direct(labeled, [[0.5, 0.5]], 0.5 * x_unit * y_unit, regulariser=cp.norm1)
    assert_allclose(fit.solution() * x_unit / y_unit, [[2, 0]], atol=1e-3)


@pytest.mark.parametrize("unit", [1e-8, 1e8])
def test_a_penalty_of_mixed_degrees_in_any_units(unit):
    labeled = [(X, unit * y) for X, y in sample(6)]
    fit = direct(
        labeled, WEIGHTS, 1, regulariser=lambda b: 0.3 * unit * cp.norm1(b) + cp.sum_squares(b)
    )
    assert_allclose(
        fit.solution(), direct(labeled, WEIGHTS, 0.3 * unit, ridge=1).coef, atol=1e-4 * unit
    )


def test_masked_entries_are_refused():
    X = np.ma.array(np.eye(2), mask=[[0, 1], [0, 0]])
    for rows in (X, list(X)):
        with pytest.raises(ValueError, match=r"X of labeled\[0\] has masked entries"):
            direct([(rows, [1, 2])], [[1]], 0.1)
    assert_allclose(direct([(np.ma.array(np.eye(2)), [1, 2])], [[1]], 0).coef, [[1, 2]])


@pytest.mark.parametrize(
    ("error", "converged"),
    [([0, 0], True), ([1e-5, 0], True), ([0.02, 0.02], False), ([-0.02, -0.02], False)],
)
@pytest.mark.parametrize("unit", [1, 1e6])
def test_the_solvers_word_is_tested(error, converged, unit, monkeypatch):
    labeled = [(np.eye(2), unit * np.array([1.0, -1]))]
    misreport(monkeypatch, np.array([0.75, -0.75]) + error)
    fit = direct(labeled, [[1]], 0.25 * unit, regulariser=cp.norm1)
    assert fit.converged == converged


@pytest.mark.parametrize(("length", "converged"), [(0.75, True), (0.77, False), (0.73, False)])
@pytest.mark.parametrize("unit", [1, 1e6])
def test_it_is_tested_along_a_kink_that_no_axis_follows(length, converged, unit, monkeypatch):
    misreport(monkeypatch, np.full(2, length))
    fit = direct(
        [(np.eye(2), [unit, unit])],
        [[1]],
        0.25 * unit,
        regulariser=lambda b: cp.norm1(b) + 10 * cp.abs(b[0] - b[1]),
    )
    assert fit.converged == converged


def misreport(monkeypatch, solution):
    """Make the solver call `solution` optimal, in units where the minimiser has entries of 3/4."""
    solve = cp.Problem.solve

    def wrongly(problem, *arguments, **options):
        solve(problem, *arguments, **options)
        [variable] = problem.variables()
        variable.value = solution * abs(variable.value[0]) / 0.75

    monkeypatch.setattr(cp.Problem, "solve", wrongly)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e6, 1), (1, 1e-8), (1e-8, 1e8)])
@pytest.mark.parametrize("strength", [1e-4, 1, 1e6])
def test_a_cube_and_a_logarithm_are_solved_at_any_scale(x_unit, y_unit, strength):
    """Each entry minimises (z - c)^2 + strength h(z), which is a quadratic equation."""
    c, unit = np.array([1.0, 2.0]), y_unit / x_unit
    labeled = [(np.sqrt(2) * x_unit * np.eye(2), np.sqrt(2) * y_unit * c)]
    for degree, regulariser, minimiser in (
        (3, lambda b: cp.sum(cp.abs(b) ** 3), 2 * c / (1 + np.sqrt(1 + 6 * strength * c))),
        (0, lambda b: -cp.sum(cp.log(b)), (c + np.sqrt(c**2 + 2 * strength)) / 2),
    ):
        fit = direct(labeled, [[1]], strength * y_unit**2 / unit**degree, regulariser=regulariser)
        assert_allclose(fit.solution()[0] / unit, minimiser, rtol=1e-3, atol=1e-5)


def test_any_penalty_on_data_that_are_all_zero():
    fit = direct([(np.zeros((3, 2)), np.zeros(3))], [[1]], 0, ridge=1, regulariser=cp.norm1)
    assert_allclose(fit.solution(), 0, atol=1e-6)
