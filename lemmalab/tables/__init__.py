"""The Pareto paper's two estimators on a user's own table."""

from lemmalab.tables.analysis import front
from lemmalab.tables.result import Front

__all__ = ["Front", "front"]
