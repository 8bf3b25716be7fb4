"""Checks that can fail, for the statements of two papers and for lemmas of your own."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmalab.tables import front
    from theory.checking import (
        Claim,
        Sides,
        Skipped,
        check,
        experiment,
        identity,
        inequality,
        probability,
        rate,
        run,
        spaces,
    )

__all__ = [
    "Claim",
    "Sides",
    "Skipped",
    "check",
    "experiment",
    "front",
    "identity",
    "inequality",
    "probability",
    "rate",
    "run",
    "spaces",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `lemmalab --help` loads no numerical library."""
    if name not in __all__:
        raise AttributeError(f"module 'lemmalab' has no attribute {name!r}")
    home = "lemmalab.tables" if name == "front" else "theory.checking"
    return getattr(importlib.import_module(home), name)
