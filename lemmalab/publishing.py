"""Puts a run's results and report into an output folder."""

import re
from pathlib import Path

from lemmalab import results as results_file
from lemmalab.files import prepare_folder, write_all


def prepare(out: Path) -> None:
    """Make sure that a report can go to `out` without overwriting someone else's pages."""
    prepare_folder(out)
    if not (out / "results.json").exists():
        for name in ("README.md", "index.html"):
            if (out / name).exists():
                raise ValueError(f"{out / name} is not from a report; choose another --out")


def publish(results: results_file.Record, out: Path) -> None:
    """Write the results and the report, or leave the earlier ones as they were."""
    from lemmalab.report import render

    files = {"results.json": results_file.dumps(results).encode(), **render(results)}
    twin = out / "README.md"
    earlier = re.findall(rb"\((figures/[\w.-]+)\)", twin.read_bytes()) if twin.exists() else []
    write_all({out / name: data for name, data in files.items()})
    for name in {name.decode() for name in earlier} - set(files):
        (out / name).unlink(missing_ok=True)
