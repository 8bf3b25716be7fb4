"""Statistical evidence: the kinds of check that draw random numbers."""
