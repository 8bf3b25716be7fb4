"""The two solvers in floats, HiGHS and Clarabel. Nothing that they return is trusted.

They are called directly, since a modelling layer takes longer than these small programs do.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np


class Sparse(NamedTuple):
    """A matrix by its cells, which are listed column by column."""

    values: Any
    rows: Any
    columns: Any
    shape: tuple[int, int]

    def dense(self) -> Any:
        matrix = np.zeros(self.shape)
        matrix[self.rows, self.columns] = self.values
        return matrix


def cheapest(costs: Sequence[float], matrix: Sparse, right: Any) -> Any:
    """Return the x >= 0 with `matrix @ x == right` that costs least, or None."""
    import highspy

    program, solver, count = highspy.HighsLp(), highspy.Highs(), len(costs)
    program.num_row_, program.num_col_ = matrix.shape
    program.col_cost_ = np.array(costs, float)
    program.col_lower_, program.col_upper_ = np.zeros(count), np.full(count, np.inf)
    program.row_lower_ = program.row_upper_ = right
    program.a_matrix_.start_ = np.searchsorted(matrix.columns, np.arange(count + 1)).tolist()
    program.a_matrix_.index_, program.a_matrix_.value_ = matrix.rows, matrix.values
    solver.silent()
    solver.setOptionValue("simplex_iteration_limit", 3000)
    solver.passModel(program)
    solver.run()
    is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return np.array(solver.getSolution().col_value) if is_solved else None


class Optimum(NamedTuple):
    """prices: the dual values of the equations. is_sure: the solver met its tolerance."""

    point: Any
    prices: Any
    is_sure: bool


def least(
    costs: Any, equal: Any, below: Any, orders: Sequence[int], tolerance: float
) -> Optimum | None:
    """Minimise `costs @ x`, where x begins with the lower triangles of semidefinite matrices.

    A row (a, b) of `equal` says that a @ x == b, and one of `below` that a @ x <= b.
    """
    import clarabel
    from scipy import sparse

    scales = [1 if i == j else 2**0.5 for n in orders for i in range(n) for j in range(i + 1)]
    rows, count = np.vstack([equal, below]), len(costs)
    triangles = sparse.diags_array(-np.array(scales, float), shape=(len(scales), count))
    matrix = sparse.csc_matrix(sparse.vstack([sparse.coo_array(rows[:, :-1]), triangles]))
    cones = [clarabel.ZeroConeT(len(equal)), clarabel.NonnegativeConeT(len(below))]
    cones += [
        (clarabel.PSDTriangleConeT if n > 1 else clarabel.NonnegativeConeT)(n) for n in orders
    ]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 50, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = tolerance
    right, flat = np.pad(rows[:, -1], (0, len(scales))), sparse.csc_matrix((count, count))
    try:
        found = clarabel.DefaultSolver(flat, costs, matrix, right, cones, settings).solve()
    except BaseException as error:  # a panic in the solver's Rust is no Exception
        if type(error).__name__ != "PanicException":
            raise
        return None
    status = str(found.status)
    if "Infeasible" in status or status == "NumericalError":
        return None
    return Optimum(np.array(found.x), np.array(found.z[: len(equal)]), status.endswith("Solved"))
