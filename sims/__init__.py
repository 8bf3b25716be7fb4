"""What happens on random data: samplers, sweeps, experiments and data sets."""
