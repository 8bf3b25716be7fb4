"""Lets plain `pytest my_lemmas.py` run an author's checks. pytest loads it by its entry point."""

import os
import sys
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lemmalab")
    group.addoption("--lemmalab-seed", type=int, default=0, help="seed of the checks (default 0)")
    group.addoption(
        "--lemmalab-profile",
        choices=["quick", "standard", "full"],
        default="standard",
        help="how hard to check an author's claims (default standard)",
    )


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> Any:
    # Most projects' tests have no checks, and should not pay for importing the core.
    if "lemmalab.declaring.claims" not in sys.modules:
        return None
    from lemmalab.declaring.claims import Check
    from lemmalab.running.claims_file import declared, is_installed

    module = collector.getparent(pytest.Module)
    own = {module.obj.__name__.partition(".")[0]} if module else set()

    return [
        CheckItem.from_parent(collector, name=name if each is obj else each.id, check=each)
        for each in declared([obj], Check)
        if not is_installed(each, own)
    ] or None


class CheckItem(pytest.Item):
    """Passes on the expected verdict, is skipped without a verdict, and otherwise fails."""

    def __init__(self, *, check: Any, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.check = check
        self.own_markers.extend(check.pytestmark)
        self.keywords.update({mark.name: mark for mark in check.pytestmark})

    def runtest(self) -> None:
        from lemmalab.declaring.budgets import Context
        from lemmalab.running.assembly import Call
        from lemmalab.running.plans import run

        if self.get_closest_marker("parametrize"):
            pytest.fail("a check takes its values from spaces, not parametrize", pytrace=False)
        seed, profile = (self.config.getoption(f"lemmalab_{name}") for name in ("seed", "profile"))
        folder = os.environ.get("LEMMALAB_DATA_DIR")
        data_dir = Path(folder) if folder else None
        outcome = run(self.check, seed=seed, profile=profile, data_dir=data_dir)
        if outcome.verdict == self.check.expected_beside(outcome.verdict):
            return
        lines = [f"{outcome.verdict} (expected: {self.check.expected}). {outcome.reason}"]
        if outcome.verdict in ("skipped", "inconclusive"):
            pytest.skip(lines[0])
        if self.check.method.kind in ("inequality", "identity") and outcome.verdict == "refuted":
            for heading, key in (("Simplest", "counterexample"), ("Worst", "worst")):
                instance = outcome.evidence[key]
                lines.append("{}: {lhs} against {rhs} at {inputs}".format(heading, **instance))
        replay = Call([os.path.relpath(self.path), self.check.id], Context(seed, profile))
        pytest.fail("\n".join([*lines, f"Replay: {replay}"]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        path, line = self.check.location
        return path, line - 1, self.name
