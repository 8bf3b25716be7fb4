"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import gc
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from importlib import metadata
from typing import Annotated, Any, TextIO

import typer

from lemmalab.commands.audit import audit
from lemmalab.commands.browse import list_claims, show
from lemmalab.commands.diff import diff
from lemmalab.commands.export import export
from lemmalab.commands.new import new
from lemmalab.commands.report import report
from lemmalab.commands.sweep import sweep
from lemmalab.commands.verify import verify
from lemmalab.declaring.papers import installed

_COMMANDS: dict[str, Callable[..., Any]] = {
    "verify": verify,
    "new": new,
    "list": list_claims,
    "show": show,
    "sweep": sweep,
    "report": report,
    "audit": audit,
    "export": export,
    "diff": diff,
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lemmalab {metadata.version('lemmalab')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def _app(command: str) -> typer.Typer:
    """Build the program. The papers' own commands are looked up only if they may be meant."""
    app = typer.Typer(
        help="Checks that can fail, for the statements of a paper and for lemmas of your own.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_options)
    papers = [] if command in (*_COMMANDS, "--version") else installed()
    more = {each.__name__: each for paper in papers for each in paper.commands}
    for name, function in (_COMMANDS | more | _COMMANDS).items():
        app.command(name, context_settings={"allow_extra_args": function is sweep})(function)
    return app


class _Unbreakable:
    """Output that goes nowhere once its reader has left, as `head` does, while the work goes on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            written = self._stream.write(text)
            self._stream.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            return len(text)
        return written


def main(arguments: Sequence[str] | None = None) -> int:
    """Return 0 if nothing regressed, 1 if a check did, and 2 for a wrong call or bad input."""
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    gc.set_threshold(50_000)  # reading a paper makes many small objects, and keeps them
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows has no code for ≤
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with redirect_stdout(_Unbreakable(sys.stdout)):
            return _app(arguments[0])(arguments, "lemmalab", standalone_mode=False) or 0
    except (typer.TyperException, ValueError, OSError) as error:
        message = error.format_message() if hasattr(error, "format_message") else str(error)
        # An editor finds a place in a paper only at the start of a line.
        placed = re.match(r"([^:\n]+\.(?!py:)\w+:\d+): (.*)", message, re.DOTALL)
        message = f"{placed[1]}: error: {placed[2]}" if placed else f"lemmalab: {message}"
        print(" ".join(message.splitlines()), file=sys.stderr)
        return 2
