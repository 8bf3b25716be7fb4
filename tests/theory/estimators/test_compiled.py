import subprocess
import sys

from theory.estimators import compile_kernels

SCRIPT = """
import sys
from theory.estimators.compiled import kernel
assert "numba" not in sys.modules
for name in ("lasso", "group"):
    stats = kernel(name).solve.stats
    print(len(stats.cache_hits), len(stats.cache_misses))
"""


def test_a_worker_only_loads_the_cache():
    compile_kernels()
    worker = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert worker.stdout.splitlines() == ["1 0", "1 0"], worker.stderr
