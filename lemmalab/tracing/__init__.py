"""Turns a lemma written for NumPy into exact expressions. See docs/tracing.md."""

from lemmalab.tracing.batches import DISAGREE, Batch, batched
from lemmalab.tracing.equations import Substitution, substitution
from lemmalab.tracing.graph import Reading, Untraceable
from lemmalab.tracing.points import Settled, settle
from lemmalab.tracing.regions import Region
from lemmalab.tracing.rounding import rounding_explains
from lemmalab.tracing.statements import Case, cases

__all__ = [
    "DISAGREE",
    "Batch",
    "Case",
    "Reading",
    "Region",
    "Settled",
    "Substitution",
    "Untraceable",
    "batched",
    "cases",
    "rounding_explains",
    "settle",
    "substitution",
]
