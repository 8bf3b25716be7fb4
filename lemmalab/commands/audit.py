"""The `audit` command."""

from pathlib import Path
from typing import Annotated

import typer

from lemmalab.commands.options import Hints


def audit(
    path: Annotated[Path, typer.Argument(metavar="RESULTS.json", help="What `verify` wrote.")],
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PAPER.tex | FILE.py | FOLDER]...",
            help="The sources, to confirm that the certificates are about them. Python is run.",
        ),
    ] = None,
    hints: Hints = None,
) -> int:
    """Check every stored certificate again. The status is 1 if one fails."""
    from lemmalab.running import auditing
    from lemmalab.storing import results

    stored = results.parse(results.read(path))
    reports = list(auditing.audited(stored, auditing.lemmas(stored, sources or [], hints)))
    for each in reports:
        lines = [f"{'FAILED' if each.failed else 'ok':6}  {each.subject}: {each.text}"]
        lines += [f"        proves: {statement}" for statement in each.proves[: auditing.SHOWN]]
        lines += ["        and more"] * (len(each.proves) > auditing.SHOWN)
        print(*(line if line.isprintable() else ascii(line) for line in lines), sep="\n")
    failed = sum(each.failed for each in reports)
    accepted = len(reports) - failed
    print(f"{accepted} accepted, {failed} failed." if reports else f"{path} holds no certificate.")
    if alone := sum(not (each.failed or each.compared) for each in reports):
        print(
            f"{alone} of them prove the statements written out above. To have those compared with "
            "the lemmas, name their source after the results."
        )
    return int(failed > 0)
