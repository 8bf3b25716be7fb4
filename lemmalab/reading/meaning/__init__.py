"""From the syntax of a relation, in the scope where it stands, to a typed statement."""
