"""Least squares with any convex penalty that cvxpy can express.

Clarabel's tolerances are partly absolute, and a cube or a logarithm gives it unknowns of its own.
So the problem is rewritten, exactly, until every one of those has a size near 1.
"""

import math
import warnings
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any

import cvxpy as cp
import numpy as np
from cvxpy.atoms.affine.binary_operators import DivExpression
from scipy import sparse

from theory.arrays import Array
from theory.estimators.fit import Fit
from theory.estimators.linear import require_semidefinite

MAX_RESCALINGS = 6

_JOINTLY_HOMOGENEOUS = (
    *(cp.AddExpression, cp.abs, cp.norm1, cp.norm_inf, cp.Pnorm),
    *(cp.max, cp.min, cp.maximum, cp.minimum),
)


def minimise(
    X: Array,
    y: Array,
    strength: float,
    ridge: float,
    regulariser: Callable[[Any], Any],
    max_iterations: int,
) -> Fit:
    """Minimise |X b - y|^2 / n + strength regulariser(b) + ridge |b|^2."""
    coef = cp.Variable(X.shape[1])
    term = regulariser(coef) if callable(regulariser) else None
    if not isinstance(term, cp.Expression) or not term.is_scalar():
        raise ValueError("regulariser must map a cvxpy variable to a scalar cvxpy expression")
    if not term.is_convex():
        raise ValueError("regulariser must be convex, by cvxpy's rules of composition")
    _check_wrapped_matrices(term)
    loss_at_zero = float(y @ y) / len(y) or 1.0
    column = float(np.linalg.norm(X, axis=0).max()) or 1.0
    size = math.sqrt(loss_at_zero * len(y)) / column  # of a coefficient that explains y
    objective = column**2 / len(y) * cp.sum_squares((X / column) @ coef - y / column)
    objective += strength * term + (ridge * cp.sum_squares(coef) if ridge else 0)
    objective /= loss_at_zero
    # A penalty may have a scale of its own, or be so large that it sets the scale.
    units, fit = [size, 1.0, min(size, loss_at_zero / (strength or 1.0))], None
    for _ in range(MAX_RESCALINGS):
        if not units:
            break
        unit = units.pop(0)
        solution, is_optimal = _solve_in_units_of(unit, objective, coef, max_iterations)
        if solution is None:
            continue
        reached = float(np.abs(solution).max())
        is_sound = is_optimal and reached < 30 * unit
        if is_sound and not _improvable(objective, coef, solution, max(size, reached)):
            return Fit(solution, np.nan, True)
        fit = fit or Fit(solution, np.nan, False)
        if reached and not unit / 30 < reached < 30 * unit:
            units.insert(0, reached)
    if fit is None:
        raise ValueError("regulariser leaves no minimiser that Clarabel can find")
    return fit


def _check_wrapped_matrices(expression: Any) -> None:
    """Check the matrices that `psd_wrap` makes cvxpy take on trust."""
    if isinstance(expression, cp.psd_wrap) and expression.is_constant():
        matrix = sparse.csr_array(expression.args[0].value, dtype=float).toarray()
        require_semidefinite("a matrix that regulariser wraps", matrix)
    for argument in expression.args:
        _check_wrapped_matrices(argument)


def _solve_in_units_of(
    unit: float, objective: Any, coef: Any, max_iterations: int
) -> tuple[Array | None, bool]:
    problem = cp.Problem(cp.Minimize(_factored(objective, unit)[1]))
    with suppress(cp.SolverError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the status says whether the answer is accurate
        problem.solve(cp.CLARABEL, max_iter=min(max_iterations, 500))
        if coef.value is not None:
            return unit * np.array(coef.value), problem.status == cp.OPTIMAL
    return None, False


def _factored(expression: Any, unit: float) -> tuple[float, Any]:
    """Return c and g, of a size near 1, such that expression(unit z) = c g(z)."""
    if expression.is_constant():
        factor = _largest(expression)
        return factor, expression / (factor or 1.0)
    if isinstance(expression, cp.Variable):
        return unit, expression
    factors, parts = zip(*(_factored(each, unit) for each in expression.args), strict=True)
    first = factors[0] or 1.0
    if isinstance(expression, cp.MulExpression):
        return math.prod(factors), expression.copy(list(parts))
    if isinstance(expression, cp.Power):
        return first ** float(expression.p.value), expression.copy(list(parts))
    if type(expression) is cp.log:
        return 1.0, cp.log(parts[0]) + math.log(first)
    if isinstance(expression, cp.entr):
        return first, cp.entr(parts[0]) - math.log(first) * parts[0]
    if isinstance(expression, cp.quad_over_lin):
        return first**2 / factors[1], expression.copy(list(parts))
    if isinstance(expression, DivExpression):
        return first / factors[1], expression.copy(list(parts))
    is_linear = len(parts) == 1 and expression.is_atom_affine()
    common = max(factors) or 1.0 if is_linear or isinstance(expression, _JOINTLY_HOMOGENEOUS) else 1
    scaled = [
        given if common == 1 and given.is_constant() else factor / common * part
        for given, factor, part in zip(expression.args, factors, parts, strict=True)
    ]
    return common, expression.copy(scaled)


def _largest(constant: Any) -> float:
    value = constant.value
    return float(abs(value).max() if sparse.issparse(value) else np.abs(value).max())


def _improvable(objective: Any, coef: Any, solution: Array, size: float) -> bool:
    """Test the solver's word: no move along an axis or towards zero may lower the objective."""
    coef.value = solution
    with np.errstate(all="ignore"):
        least = objective.value - 1e-6 * max(1, abs(objective.value))
        axes = (step * size * axis for axis in np.eye(len(solution)) for step in (-0.01, 0.01))
        for move in chain(axes, (-0.01 * solution, 0.01 * solution)):
            coef.value = solution + move
            inside = all(limit.value(0) for limit in objective.domain)
            if inside and objective.value < least:
                return True
    return False
