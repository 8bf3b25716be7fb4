"""From a paper's LaTeX source to its outline and its statements."""
