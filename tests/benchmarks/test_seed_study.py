"""The whole catalogue on many seeds. It is slow, so it runs only on request."""

import json
import os
from collections import Counter, defaultdict

import pytest

from lemmalab.cli import main

pytestmark = pytest.mark.accuracy


@pytest.mark.skipif(
    "LEMMALAB_SEEDS" not in os.environ, reason="set LEMMALAB_SEEDS, or run tox -e seeds"
)
def test_no_verdict_depends_on_the_seed(tmp_path, capsys):
    verdicts, statuses = defaultdict(Counter), []
    for seed in range(int(os.environ["LEMMALAB_SEEDS"])):
        statuses.append(main(["verify", "--seed", str(seed), "--out", str(tmp_path)]))
        results = json.loads((tmp_path / "results.json").read_bytes())
        checks = [check for claim in results["claims"] for check in claim["checks"]]
        for check in checks:
            verdicts[check["id"]][check["verdict"]] += 1
        odd = [c["id"] for c in checks if c["verdict"] not in (c["expected"], "skipped")]
        capsys.readouterr()
        with capsys.disabled():
            seconds = results["environment"]["seconds"]
            line = f"\nseed {seed}: {len(checks)} checks in {seconds} s, unexpected: {odd}"
            print(line, end="", flush=True)
    assert {id: dict(count) for id, count in verdicts.items() if len(count) > 1} == {}
    assert not any(statuses)
