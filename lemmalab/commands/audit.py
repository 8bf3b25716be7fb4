"""The `audit` command."""

from pathlib import Path
from typing import Annotated

import typer


def audit(
    path: Annotated[Path, typer.Argument(metavar="RESULTS.json", help="What `verify` wrote.")],
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE.py | FOLDER ...]",
            help="The lemmas' code, to confirm that the certificates are about it. It is run.",
        ),
    ] = None,
) -> int:
    """Check every stored certificate again. The status is 1 if one fails."""
    from lemmalab.running import auditing
    from lemmalab.storing import results

    stored = results.parse(results.read(path))
    reports = list(auditing.audited(stored, auditing.lemmas(stored, sources or [])))
    for each in reports:
        line = f"{'FAILED' if each.failed else 'ok':6}  {each.subject}: {each.text}"
        print(line if line.isprintable() else ascii(line))
    failed = sum(each.failed for each in reports)
    accepted = len(reports) - failed
    print(f"{accepted} accepted, {failed} failed." if reports else f"{path} holds no certificate.")
    if alone := sum(not (each.failed or each.compared) for each in reports):
        print(
            f"{alone} of them were checked against the statements that they hold, and not against "
            "the lemmas' code. Name a file or folder of lemmas after the results to do that too."
        )
    return int(failed > 0)
