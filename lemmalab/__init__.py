"""Checks that can fail, for the statements of a paper and for lemmas of your own."""

import importlib
from importlib import metadata
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmalab.declaring import spaces
    from lemmalab.declaring.budgets import ERROR_LEVEL
    from lemmalab.declaring.claims import Check, Claim, Outcome, Skipped, check, regressed
    from lemmalab.declaring.comparison import Sides
    from lemmalab.declaring.figures import HeatMap, Plot, Series
    from lemmalab.declaring.loewner import loewner
    from lemmalab.declaring.papers import Paper
    from lemmalab.evaluating.balls import precision
    from lemmalab.judging.inequalities import identity, inequality, witness
    from lemmalab.judging.written import from_latex
    from lemmalab.reporting.drawing import draw
    from lemmalab.running.plans import run
    from lemmalab.sampling.big_o import big_o
    from lemmalab.sampling.expectations import expectation
    from lemmalab.sampling.experiments import experiment
    from lemmalab.sampling.high_probability import high_probability
    from lemmalab.sampling.intervals import mean_interval
    from lemmalab.sampling.probabilities import probability
    from lemmalab.sampling.rates import rate
    from lemmalab.storing.files import prepare_folder, write_all

    front: Any

_HOMES = {
    "declaring.budgets": ["ERROR_LEVEL"],
    "declaring.claims": ["Check", "Claim", "Outcome", "Skipped", "check", "regressed"],
    "declaring.figures": ["HeatMap", "Plot", "Series"],
    "declaring.loewner": ["loewner"],
    "declaring.papers": ["Paper"],
    "sampling.big_o": ["big_o"],
    "sampling.high_probability": ["high_probability"],
    "sampling.expectations": ["expectation"],
    "sampling.experiments": ["experiment"],
    "judging.inequalities": ["identity", "inequality", "witness"],
    "judging.written": ["from_latex"],
    "sampling.probabilities": ["probability"],
    "sampling.rates": ["rate"],
    "sampling.intervals": ["mean_interval"],
    "reporting.drawing": ["draw"],
    "running.plans": ["run"],
    "evaluating.balls": ["precision"],
    "declaring.comparison": ["Sides"],
    "storing.files": ["prepare_folder", "write_all"],
}

__all__ = [
    "ERROR_LEVEL",
    "Check",
    "Claim",
    "HeatMap",
    "Outcome",
    "Paper",
    "Plot",
    "Series",
    "Sides",
    "Skipped",
    "big_o",
    "check",
    "draw",
    "expectation",
    "experiment",
    "from_latex",
    "front",
    "high_probability",
    "identity",
    "inequality",
    "loewner",
    "mean_interval",
    "precision",
    "prepare_folder",
    "probability",
    "rate",
    "regressed",
    "run",
    "spaces",
    "witness",
    "write_all",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `lemmalab --help` loads no numerical library."""
    if name == "spaces":
        return importlib.import_module("lemmalab.declaring.spaces")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"lemmalab.{home}"), name)
    if name in __all__:  # it comes with a paper, as `front` does
        for point in metadata.entry_points(group="lemmalab.names", name=name):
            return point.load()
    raise AttributeError(f"module 'lemmalab' has no attribute {name!r}")
