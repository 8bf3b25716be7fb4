import json
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from lemmalab.cli import main

HEADER = """\
import os, time
from pathlib import Path
import numpy as np
from lemmalab import check, inequality, probability, rate, spaces
"""

MIXED = """
@check(effort=0.1)
@inequality(t=spaces.real(0, 2))
def too_small(t):
    return t, 1

@check(effort=0.1)
@inequality(x=spaces.ball(2))
def bounded(x):
    return x[0], 2

@rate(over="n", grid=[16, 64, 256], exponent=-0.5, memory=lambda n: 8 * n)
def mean(n, rng, *, power=0.5):
    return n**-power * abs(rng.standard_normal())

@probability(at_most=0.05)
def tail(rng):
    return rng.standard_normal() > 2
"""


@dataclass(frozen=True)
class Call:
    status: int
    out: str
    err: str

    def refused(self, *words):
        """Whether this was a wrong call: status 2, and one line that holds the words."""
        one_line = len(self.err.splitlines()) == 1
        return self.status == 2 and one_line and all(word in self.err for word in words)


@pytest.fixture
def lemmalab(tmp_path, monkeypatch, capsys):
    """Call the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(line):
        capsys.readouterr()
        return Call(main(line.split()), *capsys.readouterr())

    return call


@pytest.fixture
def claims(tmp_path):
    """Write a file of claims, by default one of each kind. Its own lines start at 6."""

    def write(body=MIXED, name="mine.py", *, plus=""):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(HEADER + textwrap.dedent(body) + textwrap.dedent(plus))

    return write


@pytest.fixture
def stored(tmp_path):
    """Read a run's checks by id, without what may differ between equal runs."""

    def read(out="reports/latest"):
        results = json.loads((tmp_path / Path(out) / "results.json").read_bytes())
        checks = [check for claim in results["claims"] for check in claim["checks"]]
        return {check["id"]: check | {"seconds": None} for check in checks}

    return read
