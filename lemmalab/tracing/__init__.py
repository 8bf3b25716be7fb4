"""Turns a lemma written for NumPy into terms. See docs/tracing.md."""

from lemmalab.tracing.batches import DISAGREE, Batch, batched
from lemmalab.tracing.each_size import Case, cases
from lemmalab.tracing.equations import Substitution, substitution
from lemmalab.tracing.every_size import Goal, Use, readings
from lemmalab.tracing.points import Settled, settle
from lemmalab.tracing.regions import Region
from lemmalab.tracing.rounding import rounding_explains
from lemmalab.tracing.traces import Reading, Untraceable

__all__ = [
    "DISAGREE",
    "Batch",
    "Case",
    "Goal",
    "Reading",
    "Region",
    "Settled",
    "Substitution",
    "Untraceable",
    "Use",
    "batched",
    "cases",
    "readings",
    "rounding_explains",
    "settle",
    "substitution",
]
