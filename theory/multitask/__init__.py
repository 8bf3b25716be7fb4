"""Lounici, Pontil, Tsybakov and van de Geer (2009): the model, then one module per statement."""

from theory.multitask.designs import (
    for_tasks,
    kerdock_design,
    orthogonal_design,
    simplex_design,
)
from theory.multitask.eigenvalue import restricted_eigenvalue
from theory.multitask.selection import averaged_signs, plain_lasso, thresholded_support

__all__ = [
    "averaged_signs",
    "for_tasks",
    "kerdock_design",
    "orthogonal_design",
    "plain_lasso",
    "restricted_eigenvalue",
    "simplex_design",
    "thresholded_support",
]
