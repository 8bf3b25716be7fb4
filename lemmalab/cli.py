"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import io
import sys
from collections.abc import Sequence

import typer

from lemmalab.commands.browse import list_claims, show
from lemmalab.commands.fetch import fetch
from lemmalab.commands.front import front
from lemmalab.commands.report import report
from lemmalab.commands.sweep import sweep
from lemmalab.commands.verify import verify

app = typer.Typer(
    help="Checks that can fail, for the statements of two papers and for lemmas of your own.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(verify)
app.command("list")(list_claims)
app.command()(show)
app.command(context_settings={"allow_extra_args": True})(sweep)
app.command()(report)
app.command()(fetch)
app.command()(front)


def main(arguments: Sequence[str] | None = None) -> int:
    """Return 0 if nothing regressed, 1 if a check did, and 2 for a wrong call or bad input."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows has no code for ≤
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return app(list(arguments) or ["--help"], "lemmalab", standalone_mode=False) or 0
    except (typer.TyperException, ValueError, OSError) as error:
        message = error.format_message() if hasattr(error, "format_message") else str(error)
        print(f"lemmalab: {' '.join(message.splitlines())}", file=sys.stderr)
        return 2
