"""The `report` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer


class Format(StrEnum):
    html = "html"
    latex = "latex"


def report(
    path: Annotated[Path, typer.Argument(metavar="RESULTS.json", help="What `verify` wrote.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write. Default: beside the file.")
    ] = None,
    format: Annotated[
        Format, typer.Option(help="The web page and README.md, or findings.tex for a review.")
    ] = Format.html,
) -> None:
    """Render the report again from stored results, computing nothing."""
    from lemmalab.reporting import publishing
    from lemmalab.storing import results

    record = results.read(path)
    out = out or path.parent
    target = out / ("findings.tex" if format is Format.latex else "index.html")
    if format is Format.latex:
        _prepare_section(target)
    else:
        stored = out / "results.json"
        if out.resolve() == path.parent.resolve() and stored.exists() and not stored.samefile(path):
            raise ValueError(f"{stored} belongs to another run; choose a folder with --out")
        publishing.prepare(out)
    try:
        if format is Format.latex:
            _write_section(record, target)
        else:
            publishing.publish(record, out)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise ValueError(f"{path} is damaged: its evidence cannot be shown ({cause})") from error
    print(f"Report: {target}")


def _prepare_section(target: Path) -> None:
    from lemmalab.reporting.review import OPENING
    from lemmalab.storing.files import prepare_folder

    prepare_folder(target.parent)
    earlier = target.read_bytes() if target.exists() else b""
    if earlier and not earlier.startswith(OPENING.encode()):
        raise ValueError(f"{target} is not from a report; move it, or choose another --out")


def _write_section(record: dict[str, Any], target: Path) -> None:
    from lemmalab.reporting.review import latex
    from lemmalab.storing.files import write_all

    write_all({target: latex(record)})
