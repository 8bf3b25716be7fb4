"""Claims, the decorators that declare checks, and how each kind of check reaches its verdict."""

from theory.checking import spaces
from theory.checking.balls import precision
from theory.checking.claims import Check, Claim, Outcome, Skipped, check, regressed
from theory.checking.comparison import Sides
from theory.checking.experiments import experiment
from theory.checking.figures import HeatMap, Plot, Series
from theory.checking.inequalities import identity, inequality
from theory.checking.probabilities import probability
from theory.checking.rates import rate
from theory.checking.running import run

__all__ = [
    "Check",
    "Claim",
    "HeatMap",
    "Outcome",
    "Plot",
    "Series",
    "Sides",
    "Skipped",
    "check",
    "experiment",
    "identity",
    "inequality",
    "precision",
    "probability",
    "rate",
    "regressed",
    "run",
    "spaces",
]
