"""The Pareto paper's two estimators on a user's own table.

For fairness, two-stage uses equation 13 without its 1/n, with the sample covariance of all rows.
For groups it uses equation 12.

How a table is read:
- Empty rows, and a title within the first 50 lines, are passed over.
- Decimal commas and thousands marks are read if the first rows settle which is which.
- `North`, `north ` and `NORTH.` are one level, and column names match in the same way.
- Among the names of more than two groups, `NA` is a group.
- Text that differs in most rows is an error, which asks for that column to be dropped.
- A row counter, a constant column and a row with no group are left out, as the summary says.
- Values like `12%` or `2024-01-31` are categories, with a warning.
"""

from sims.tables.analysis import front
from sims.tables.result import Front

__all__ = ["Front", "front"]
