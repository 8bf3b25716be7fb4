"""The `export` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    coq = "coq"


def export(
    path: Annotated[Path, typer.Argument(metavar="RESULTS.json", help="What `verify` wrote.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write. Default: coq, beside the file."),
    ] = None,
    format: Annotated[Format, typer.Option(help="The proof assistant.")] = Format.coq,
) -> int:
    """Write each proof and exact counterexample for Coq. The status is 1 if one is damaged."""
    from lemmalab.reporting.coq.files import OPENING, STEPS_ONLY, exports
    from lemmalab.storing import results
    from lemmalab.storing.files import prepare_folder, write_all

    stored, out = results.parse(results.read(path)), out or path.parent / format
    prepare_folder(out)
    found = list(exports(stored))
    files = {out / each.name: each.source for each in found if each.source}
    for target in files:
        if target.exists() and not target.read_bytes().startswith(OPENING.encode()):
            raise ValueError(f"{target} is not from an export; move it, or choose another --out")
    write_all(files)
    for each in found:
        state = "FAILED" if each.is_damaged else "written" if each.source else "left out"
        line = f"{state:8}  {each.name if each.source else each.check}: {each.words}"[:400]
        print(line if line.isprintable() else ascii(line))
    counts = [
        f"{sum(bool(each.source) for each in of_kind)} of {len(of_kind)} {kind}s"
        for kind in ("proof", "counterexample")
        if (of_kind := [each for each in found if each.kind == kind])
    ]
    if not found:
        print(f"{path} holds no proof and no exact counterexample.")
    else:
        print(f"Exported {' and '.join(counts)} to {out}.")
    if count := sum(each.words.startswith(STEPS_ONLY) for each in found):
        print(f"Of {count} of those proofs, Coq gets only the scalar steps, and not the statement.")
    if files:
        print(
            "Coq has not run yet: give each file to `coqc`. Its first lines say what that checks."
        )
    return int(any(each.is_damaged for each in found))
