"""Slope intervals and rate verdicts on processes whose exponent is known."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from lemmalab import rate, run
from lemmalab.sampling.slopes import fit_slope

pytestmark = pytest.mark.accuracy

GRID = np.array([32.0, 64, 128, 256, 512, 1024])
LEVELS = (0.05, 0.01, 1e-4)
FITS, RUNS = 2000, 100

NOISES = {
    "half-normal": lambda rng, size: np.abs(rng.standard_normal(size)),
    "chi-square, 1 degree": lambda rng, size: rng.standard_normal(size) ** 2,
    "log-normal": lambda rng, size: rng.lognormal(size=size),
    "half-normal, shared by the grid": lambda rng, size: np.abs(
        rng.standard_normal(size) + 2 * rng.standard_normal((size[0], 1))
    ),
}


def test_intervals_cover_at_their_level(capsys):
    rng, rows = np.random.default_rng(0), {}
    for name, noise in NOISES.items():
        misses = np.zeros(len(LEVELS), int)
        for _ in range(FITS):
            samples = noise(rng, (32, len(GRID))) / np.sqrt(GRID)
            fits = [fit_slope(GRID, samples, level, rng) for level in LEVELS]
            misses += [not fit.low <= -0.5 <= fit.high for fit in fits]
        rows[name] = misses
    with capsys.disabled():
        print(
            f"\n\n| Misses in {FITS:,} fits of 32 replicates | "
            + " | ".join(f"level {level:g}" for level in LEVELS)
            + " |"
        )
        print("|---" * (1 + len(LEVELS)) + "|")
        for name, misses in rows.items():
            print(f"| {name} | " + " | ".join(map(str, misses)) + " |")
    for misses in rows.values():
        assert (misses <= stats.binom.isf(1e-3, FITS, LEVELS)).all()


def verdicts(slope, spread):
    @rate(over="n", grid=GRID, exponent=-0.5)
    def error(n, rng):
        return n**slope * (rng.lognormal(sigma=spread) if spread else abs(rng.standard_normal()))

    return Counter(run(error, seed=seed).verdict for seed in range(RUNS))


def test_verdicts_on_known_slopes(capsys):
    cases = {
        "-0.5, half-normal noise": (-0.5, None, "holds"),
        "-0.4, half-normal noise": (-0.4, None, "refuted"),
        "-0.47, log-normal noise of shape 0.1": (-0.47, 0.1, "doubted"),
        "-0.6, half-normal noise": (-0.6, None, "refuted"),
        "-0.5, log-normal noise of shape 2.5": (-0.5, 2.5, "inconclusive"),
    }
    counts = {name: verdicts(slope, spread) for name, (slope, spread, _) in cases.items()}
    with capsys.disabled():
        print(f"\n\nVerdicts on {RUNS} seeds, for a claimed slope of -0.5")
        for name, count in counts.items():
            print(f"{name}: {dict(count)}")
    assert all(counts[name][right] == RUNS for name, (_, _, right) in cases.items())
