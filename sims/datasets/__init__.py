"""The four data sets of the Pareto paper's Figure 4: reading, validating and downloading."""

from sims.datasets.store import load
from sims.datasets.table import DamagedData, Table

__all__ = ["DamagedData", "Table", "load"]
