"""The wall time of whole commands beside an earlier checkout, which LEMMALAB_RELEASE names."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TEN_LINES = """
from lemmalab import inequality, spaces

@inequality(a=spaces.real(-5, 5), b=spaces.real(-5, 5))
def young(a, b):
    return 2 * a * b, a * a + b * b

@inequality(x=spaces.real(0, 1))
def square(x):
    return x * x, x
"""
COMMANDS = {"ten lines": "ten.py", "quick": "--profile=quick", "standard": "--profile=standard"}


def seconds(version, argument, folder, out):
    settings = os.environ | {"PYTHONPATH": str(version), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-m", "lemmalab", "verify", argument, "--out", out]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return time.perf_counter() - started


@pytest.mark.skipif("LEMMALAB_RELEASE" not in os.environ, reason="set LEMMALAB_RELEASE to a folder")
@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_beside_the_release(name, tmp_path, capsys):
    (tmp_path / "ten.py").write_text(TEN_LINES)
    turns = range(4 if name == "ten lines" else 1)
    before, now = (
        min(seconds(version, COMMANDS[name], tmp_path, f"{label}{turn}") for turn in turns)
        for label, version in (("before", os.environ["LEMMALAB_RELEASE"]), ("now", ROOT))
    )
    again = seconds(ROOT, COMMANDS[name], tmp_path, "now0")
    with capsys.disabled():
        print(f"\n{name}: {now:.1f} s, {now / before:.2f} of {before:.1f} s; again {again:.1f} s")
