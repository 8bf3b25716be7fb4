import os
import subprocess
import sys

import pytest

from theory.estimators import compile_kernels

SCRIPT = """
import sys
import theory.estimators
assert "numba" not in sys.modules
from theory.estimators import group_kernel, lasso_kernel
for kernel in (lasso_kernel, group_kernel):
    stats = kernel.solve.stats
    print(len(stats.cache_hits), len(stats.cache_misses))
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """In a checkout, `python -c` would import that and not the installed package."""
    monkeypatch.chdir(tmp_path)


def test_a_worker_only_loads_the_cache():
    compile_kernels()
    worker = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert worker.stdout.splitlines() == ["1 0", "1 0"], worker.stderr


def test_compiling_covers_the_hypernetwork():
    # A new process, because in this one any earlier test may have compiled these already.
    script = """
from theory.estimators import compile_kernels
from theory.estimators.hypernetwork_kernels import adam, layers
compile_kernels()
print(bool(adam.signatures), bool(layers.signatures))
"""
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert process.stdout.split() == ["True", "True"], process.stderr


def test_kernels_run_where_no_cache_can_be_written():
    script = """
from theory.estimators.hypernetwork_kernels import layers
import numpy as np
print(len(layers(np.zeros(4), 1, 1)), layers.stats.cache_path)
"""
    # This locator finds a folder only for the cells of a notebook.
    settings = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    command = [sys.executable, "-c", script]
    process = subprocess.run(command, capture_output=True, text=True, env=settings)
    assert process.stdout.split() == ["4", "None"], process.stderr
