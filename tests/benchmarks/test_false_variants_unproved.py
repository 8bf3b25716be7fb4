"""The steps that prove each statement in LaTeX do not prove its false variant."""

import runpy
from pathlib import Path

import pytest

from lemmalab.proving import prove

VARIANTS = runpy.run_path(str(Path(__file__).with_name("false_variants.py")))


@pytest.mark.accuracy
@pytest.mark.parametrize("name", VARIANTS["EDITS"])
def test_only_the_true_one_is_proved(name):
    assert prove(VARIANTS["original"](name)).is_complete
    assert not prove(VARIANTS["variant"](name)).is_complete
