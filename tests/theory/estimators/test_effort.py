"""The work that the solvers do, counted in calls. A fault here costs only time or memory."""

import tracemalloc

import numpy as np
import pytest

from theory.estimators import (
    direct,
    group_lasso,
    lasso,
    lasso_gram,
    lasso_path,
    multi_task,
    regularised,
    single_task,
    stage_two,
)

CORRELATED = np.array([[1, 0.99], [0.99, 1]])


def solve_gram(kernel, gram, correlation, coef, budget, tolerance=0.0):
    return kernel.solve(gram, kernel.GRAM, correlation, 0.001, coef, tolerance, budget)


@pytest.mark.parametrize(
    ("n", "support", "wanted"), [(20, 0, 8), (72, 0, 15), (99, 0, 16), (1, 21, 10)]
)
def test_the_lassos_working_set_grows_with_the_rows_and_the_support(
    interpreted, spy, n, support, wanted
):
    kernel = interpreted("lasso")
    enlarge, coef = spy(kernel, "enlarge"), np.array([1.0] * support + [0] * 2)
    kernel.solve(np.ones((n, len(coef))), kernel.ROWS, np.full(n, 50.0), 1.0, coef, 0.0, 1)
    (call,) = enlarge.call_args_list
    assert (call.args[1], call.args[-1]) == (support, wanted)
    assert isinstance(call.args[-1], int | np.integer)


def test_a_working_set_grows_by_a_quarter_even_if_its_support_has_gone(interpreted, spy):
    kernel = interpreted("lasso")
    enlarge = spy(kernel, "enlarge")
    # The first round only clears the start. The last column is found to be needed after that.
    gram, coef = np.eye(71), np.append(np.full(70, 0.01), 0)
    gram[70, 0] = gram[0, 70] = 0.5
    assert solve_gram(kernel, gram, np.append(np.zeros(70), 0.005), coef, 99)[0]
    assert [call.args[-1] for call in enlarge.call_args_list] == [35, 17]


@pytest.mark.parametrize(("support", "wanted"), [(3, 16), (19, 19)])
def test_the_group_lassos_working_set_doubles(interpreted, spy, support, wanted):
    kernel = interpreted("group")
    enlarge, coef = spy(kernel, "enlarge"), np.array([[0.5]] * support + [[0]] * 2)
    kernel.solve(np.ones((1, 1, len(coef))), np.array([[50.0]]), 1.0, coef, 0.0, 1)
    (call,) = enlarge.call_args_list
    assert (call.args[1], call.args[-1]) == (support, wanted)


@pytest.mark.parametrize(
    ("budget", "sweeps", "steps"), [(2, 2, []), (3, 3, []), (4, 3, [1]), (9, 3, [6])]
)
def test_newton_steps_get_the_budget_that_three_sweeps_leave(
    interpreted, spy, budget, sweeps, steps
):
    kernel = interpreted("lasso")
    sweep, newton, restrict = (spy(kernel, name) for name in ("sweep", "active_set", "restrict"))
    optimal = solve_gram(kernel, CORRELATED, np.ones(2), np.zeros(2), budget)[0]
    assert (sweep.call_count, [call.args[5] for call in newton.call_args_list]) == (sweeps, steps)
    assert (optimal, restrict.call_count) == (budget == 9, 1)


def test_sweeps_that_finish_need_no_newton_step(interpreted, spy):
    kernel = interpreted("lasso")
    newton = spy(kernel, "active_set")
    assert solve_gram(kernel, np.eye(2), np.ones(2), np.zeros(2), 50)[0]
    assert not newton.called


def test_a_stalled_lasso_stops_after_its_rounds_and_forms_one_gram_matrix(
    interpreted, spy, monkeypatch
):
    kernel = interpreted("lasso")
    monkeypatch.setattr(kernel, "MAX_ROUNDS", 5)
    monkeypatch.setattr(kernel, "sweep", lambda *_: True)
    enlarge, restrict = spy(kernel, "enlarge"), spy(kernel, "restrict")
    assert not solve_gram(kernel, CORRELATED, np.ones(2), np.zeros(2), 50)[0]
    assert (enlarge.call_count, restrict.call_count) == (5, 1)


def test_a_round_of_block_descent_has_fifty_sweeps(interpreted, spy):
    kernel = interpreted("group")
    descend = spy(kernel, "descend")
    kernel.solve(CORRELATED[None], np.array([[1.0, 2]]), 1e-6, np.zeros((2, 1)), 0.0, 53)
    assert [call.args[5] for call in descend.call_args_list] == [50, 3]


@pytest.mark.parametrize("tolerance", [0.0, 1e-14, 1e-3])
@pytest.mark.parametrize(("name", "inner"), [("lasso", "sweep"), ("group", "descend")])
def test_the_inner_loop_allows_half_of_what_the_certificate_does(
    interpreted, spy, name, inner, tolerance
):
    # Rounding is 10 epsilons of the terms in the slope: |x| |y| = 12, and the penalty's 5.
    kernel = interpreted(name)
    loop = spy(kernel, inner)
    if name == "lasso":
        kernel.solve(
            np.full((4, 1), 4.0), kernel.ROWS, np.full(4, 3.0), 5.0, np.zeros(1), tolerance, 1
        )
    else:
        X, y = np.full((1, 3, 1), 4.0), np.full((1, 3), 3.0)
        kernel.solve(X, y, 5.0, np.zeros((1, 1)), tolerance, 1)
    assert loop.call_args.args[4][0] / (5 * tolerance + 170 * 2.0**-52) == pytest.approx(0.5)


@pytest.mark.parametrize(("iterations", "polishes"), [(4, 0), (5, 1)])
def test_the_group_lasso_is_polished_only_if_a_sweep_remains(
    spy, monkeypatch, iterations, polishes
):
    monkeypatch.setattr(multi_task, "SWEEPS", 4)
    polish = spy(multi_task, "polish")
    group_lasso([CORRELATED], [[1, 2]], 1e-6, max_iterations=iterations)
    assert polish.call_count == polishes


def test_a_path_descends_from_the_largest_penalty(spy):
    solver = spy(single_task, "solve_rows")
    lasso_path([[1]], [1], [0.2, 3, 0.5, 0.2])
    assert [call.args[2] for call in solver.call_args_list] == [3, 0.5, 0.2]


@pytest.mark.parametrize("order", "CF")
def test_the_kernel_gets_a_row_major_view_of_the_callers_matrix(interpreted, spy, order):
    solver, matrix = spy(interpreted("lasso"), "solve"), np.array(CORRELATED, order=order)
    lasso(matrix, [1, 2], 9)
    lasso_gram(matrix, [1, 2], 9)
    given = [call.args[0] for call in solver.call_args_list]
    assert [view.flags.c_contiguous and np.shares_memory(view, matrix) for view in given] == [
        True
    ] * 2


@pytest.mark.parametrize(
    "solve", [lasso, lambda X, y, penalty: group_lasso(X[None], y[None], penalty)]
)
def test_no_mask_of_the_design_is_made(solve):
    X, y = np.ones((200, 200)), np.ones(200)
    solve(X, y, 9)
    tracemalloc.start()
    solve(X, y, 9)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.size


@pytest.mark.parametrize(("d", "grams"), [(3, 1), (4, 0)])
def test_direct_forms_gram_matrices_unless_the_rows_are_fewer_than_the_columns(spy, d, grams):
    solver = spy(regularised, "solve_gram")
    direct([(np.eye(3, d), [1, 2, 3])], [[1]], 0.1)
    assert solver.call_count == grams


@pytest.mark.parametrize(("count", "separate"), [(9, 9), (10, 2)])
def test_many_weights_share_one_decomposition_except_at_the_corners(spy, count, separate):
    one_point, shares = spy(stage_two, "one_point"), np.linspace(0, 1, count)
    covariances = 1e-9 * np.array([CORRELATED, np.eye(2)])
    stage_two.pareto_set(covariances, np.eye(2), np.column_stack([shares, 1 - shares]))
    assert one_point.call_count == separate
