"""The papers' estimators. Each returns a frozen result that says whether it converged."""

from theory.estimators.fit import Fit
from theory.estimators.multi_task import group_lasso
from theory.estimators.plug_in import two_stage
from theory.estimators.regularised import direct
from theory.estimators.single_task import lasso, lasso_gram, lasso_gram_path, lasso_path
from theory.estimators.warming import compile_kernels as compile_kernels

__all__ = [
    "Fit",
    "direct",
    "group_lasso",
    "lasso",
    "lasso_gram",
    "lasso_gram_path",
    "lasso_path",
    "two_stage",
]
