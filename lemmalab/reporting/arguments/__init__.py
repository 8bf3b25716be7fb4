"""A stored proof as an argument in words and formulas, which an author could paste."""

from lemmalab.reporting.arguments.certificates import argument

__all__ = ["argument"]
