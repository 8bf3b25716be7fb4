"""`lemmalab front` on a million rows of 50 columns, whose budget is a minute and 2 GB."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

# A process of its own, so that the peak memory and the imports are those of one run.
RUN = """
import resource, sys, time, lemmalab
lemmalab.front(sys.argv[1], target="y", group="g").save(sys.argv[2])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(time.process_time(), peak * (1 if sys.platform == "darwin" else 1024) / 1e9)
"""


def write_table(path, digits):
    """43 numeric columns with 1% missing, 5 of ten categories, a group and a 70% known target."""
    rng = np.random.default_rng(0)
    n = 20_000
    group = rng.integers(2, size=n)
    X = rng.normal(size=(n, 43)) + 0.2 * group[:, None]
    table = pd.DataFrame(X).mask(rng.random(X.shape) < 0.01).add_prefix("x")
    for j in range(5):
        table[f"c{j}"] = rng.choice([f"level {k}" for k in range(10)], n)
    table["g"] = group
    table["y"] = np.where(rng.random(n) < 0.7, X[:, :5].sum(axis=1) + rng.normal(size=n), np.nan)
    header, rows = table.to_csv(index=False, float_format=f"%.{digits}g").split("\n", 1)
    with path.open("w", newline="") as file:
        file.writelines([header + "\n", *[rows] * 50])


@pytest.mark.parametrize("digits", [6, 17])
def test_a_million_rows(benchmark, tmp_path, digits):
    pytest.importorskip("resource")
    path = tmp_path / "million.csv"
    write_table(path, digits)
    command = [sys.executable, "-c", RUN, path, tmp_path]
    seconds, peak = benchmark.pedantic(subprocess.check_output, (command,), rounds=1).split()
    benchmark.extra_info.update(
        cpu_seconds=float(seconds), peak_gb=float(peak), file_gb=path.stat().st_size / 1e9
    )
    path.unlink()
    print(benchmark.extra_info)
    assert pd.read_csv(tmp_path / "front.csv").risk[0] < 1.2  # the noise has variance 1
