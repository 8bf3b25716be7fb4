"""Each statement in LaTeX has a false variant, which the same check refutes."""

import importlib
import runpy
from pathlib import Path

import pytest

from lemmalab import run

VARIANTS = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/false_variants.py"))


@pytest.mark.parametrize("name", VARIANTS["EDITS"])
def test_the_variant_is_refuted(name):
    assert run(VARIANTS["variant"](name), proofs=False).verdict == "refuted"


def test_no_statement_lacks_one():
    written = {
        check.id
        for path in Path(importlib.import_module("theory").__file__).parent.glob("[mp]*/*.py")
        for check in vars(
            importlib.import_module(f"theory.{path.parent.name}.{path.stem}")
        ).values()
        if hasattr(getattr(check, "method", None), "text") and check.options.role != "control"
    }
    assert written == {VARIANTS["original"](name).id for name in VARIANTS["EDITS"]}
