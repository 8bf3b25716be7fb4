"""A statement as plain data: typed terms, variables with domains, hypotheses and a goal."""
