"""From the tokens of a formula to its syntax: chains of relations between trees."""
