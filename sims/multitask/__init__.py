"""Rate sweeps for Lounici et al. (2009)."""
