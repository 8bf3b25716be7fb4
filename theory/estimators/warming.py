"""Compiles every solver ahead of its first use."""

import numpy as np

from theory.estimators.hypernetwork import two_stage_hypernetwork
from theory.estimators.multi_task import group_lasso
from theory.estimators.single_task import lasso


def compile_kernels() -> None:
    """Fill numba's cache, so that workers started afterwards only load it."""
    lasso([[1.0]], [1.0], 1.0)
    group_lasso([[[1.0]]], [[1.0]], 1.0)
    two_stage_hypernetwork([[[1.0]]], [[1.0]], np.random.default_rng(0), steps=1)([[1.0]])
