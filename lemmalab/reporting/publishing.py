"""Puts a run's results and report into an output folder."""

import re
from pathlib import Path

from lemmalab.reporting.pages import render
from lemmalab.storing import results as results_file
from lemmalab.storing.files import prepare_folder, write_all

_OUR_OPENINGS = {"README.md": rb"# lemmalab report", "index.html": rb"(?s).*<title>lemmalab report"}


def prepare(out: Path) -> None:
    """Make sure that a report can go to `out`, replacing only what we wrote and can read."""
    prepare_folder(out)
    advice = "move it, or choose another --out"
    for name, opening in _OUR_OPENINGS.items():
        if _has_content(path := out / name) and not re.match(opening, path.read_bytes()):
            raise ValueError(f"{path} is not from a report; {advice}")
    if _has_content(path := out / "results.json"):
        try:
            results_file.read(path)
        except ValueError as error:
            raise ValueError(f"{error}. It is not overwritten: {advice}") from error


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def save(results: results_file.Record, out: Path) -> None:
    write_all({out / "results.json": results_file.dumps(results)})


def publish(results: results_file.Record, out: Path) -> None:
    """Write the results and the report, or leave the earlier ones as they were."""
    pages = render(
        results, lambda name: (out / name).read_bytes() if (out / name).is_file() else b""
    )
    files = {"results.json": results_file.dumps(results).encode(), **pages}
    twin = out / "README.md"
    earlier = re.findall(rb"\((figures/[\w.-]+)\)", twin.read_bytes()) if twin.exists() else []
    write_all({out / name: data for name, data in files.items()})
    for name in {name.decode() for name in earlier} - set(files):
        (out / name).unlink(missing_ok=True)
