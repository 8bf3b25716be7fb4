"""Rate sweeps and experiments for Wegel et al. (2025)."""
