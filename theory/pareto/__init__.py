"""Wegel et al. (2025), on learning Pareto sets: its models, then one module per statement."""

from theory.estimators.stage_two import pareto_set
from theory.pareto.claim_d1 import adversarial_instance
from theory.pareto.scalarisation import chebyshev, excess_loss, linear, norm_scalarisation
from theory.pareto.volume import hypervolume

__all__ = [
    "adversarial_instance",
    "chebyshev",
    "excess_loss",
    "hypervolume",
    "linear",
    "norm_scalarisation",
    "pareto_set",
]
