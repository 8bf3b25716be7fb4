"""Events too rare to count: the author's draws are steered towards them."""
