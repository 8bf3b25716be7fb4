"""A cold start, and that cached kernels give the same bits as freshly compiled ones."""

import os
import subprocess
import sys

SCRIPT = """
import hashlib, time
import numpy as np
from theory.estimators import compile_kernels, group_lasso, lasso_gram_path, lasso_path

start = time.process_time()
compile_kernels()
print(time.process_time() - start)
rng = np.random.default_rng(0)
X, y = rng.normal(size=(3, 60, 150)) + rng.normal(size=(3, 60, 1)), rng.normal(size=(3, 60))
penalties = np.geomspace(0.3, 0.001, 8)
fits = [
    lasso_path(X[0], y[0], penalties),
    lasso_path(np.asfortranarray(X[0]), y[0], penalties),
    lasso_gram_path(X[0].T @ X[0] / 60, y[0] @ X[0] / 60, penalties),
    group_lasso(X, y, 0.02),
]
print(hashlib.sha256(np.hstack([[*fit.solution().flat, fit.gap] for fit in fits])).hexdigest())
"""


def test_cached_kernels_give_the_same_bits(tmp_path, capsys):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    (cold, fresh), (warm, cached) = (
        subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, text=True).split()
        for _ in range(2)
    )
    assert any(tmp_path.rglob("*.nbc"))
    assert fresh == cached
    with capsys.disabled():
        print(f"\nkernels: {float(cold):.1f} s to compile, {float(warm):.1f} s to load")
