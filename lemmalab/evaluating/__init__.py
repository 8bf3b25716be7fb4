"""What a term is worth in floats, rationals and balls, and how it is typeset."""
