"""The `list` and `show` commands."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lemmalab.commands.options import Hints

if TYPE_CHECKING:
    from lemmalab.reading.outline import Result


def list_claims(
    selectors: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PAPER.tex | SOURCE.tar.gz | FILE.py | FOLDER | ID]..."),
    ] = None,
    hints: Hints = None,
    steps: Annotated[
        bool, typer.Option("--steps", help="Also show what was read of each step of a proof.")
    ] = False,
) -> None:
    """List every claim, and for LaTeX what was read of its statement. Nothing is checked."""
    from lemmalab.reading.sources import folder_of, is_source

    paths = [Path(each) for each in selectors or ()]
    if paths and all(is_source(each) or _holds_only_latex(each) for each in paths):
        from lemmalab.reading.paper import read  # so the checking engine need not be loaded

        for path in paths:
            outline = read(path, hints, steps=steps)
            for result in outline.results:
                place = f"{folder_of(path) / result.file}:{result.line}"
                _print_read(result, place, outline.stem, steps)
            _say(outline.note)
        return
    from lemmalab.running.selection import select

    catalogue = select(selectors or [], hints)
    width = max(map(len, catalogue.claims))
    for id, listed in catalogue.claims.items():
        count = len(catalogue.checks_of(id))
        checks = f"{count} check{'s' * (count > 1)}" if count else "unchecked"
        if listed.read:
            _print_read(listed.read, listed.source, id.partition("/")[0], steps)
        else:
            print(f"{id:{width}}  {listed.claim.title} ({checks})")


def _holds_only_latex(path: Path) -> bool:
    return path.is_dir() and any(path.glob("*.tex")) and not any(path.rglob("*.py"))


def _print_read(result: "Result", place: str, stem: str, steps: bool) -> None:
    from lemmalab.evaluating.typeset import latex

    _say(f"{place}: {stem}/{result.name}  {result.title}")
    for link in (each for each in result.links if steps or each.role == "printed"):
        lead = "    " + f"step at {link.file}:{link.line}, " * (link.role == "step")
        for each in link.readings:
            _say(f"{lead}read: {latex(each)}")
        if link.obstacle:
            _say(f"{lead}{'cannot be refuted' if link.readings else 'unread'}: {link.obstacle}")
    for hint in dict.fromkeys(e.hint for e in result.links if e.hint and e.role == "printed"):
        _say(f"    a hint would help: {hint}")
    if result.uses:
        _say(f"    uses: {', '.join(f'{stem}/{name}' for name in result.uses)}")


def _say(line: str) -> None:
    """A paper's text cannot move the cursor or recolour the screen."""
    if line:
        print("".join(each if each.isprintable() else " " for each in line))


def show(selectors: Annotated[list[str], typer.Argument(metavar="ID")]) -> None:
    """Show a claim's statement, assumptions, checks and source file."""
    from lemmalab.running.assembly import statement
    from lemmalab.running.selection import select
    from lemmalab.sampling.rates import Rate

    catalogue = select(selectors)
    for listed in catalogue.claims.values():
        claim, entries = listed.claim, catalogue.checks_of(listed.claim.id)
        print(f"{claim.id}: {claim.title}\n\n{_wrapped(statement(claim), '')}\n")
        for heading, items in (
            ("Assumptions", claim.assumptions),
            ("Bounds", [f"{name} = {formula}" for name, formula in claim.bounds.items()]),
            ("Its proof uses", claim.uses),
            *((f"Its {part} also uses", uses) for part, uses in claim.part_uses.items()),
            ("Taken on trust", claim.assumed),
            ("Not checked", claim.unchecked),
        ):
            if items:
                print(f"{heading}:", *(_wrapped(item, "  - ") for item in items), sep="\n")
        print(f"Source: {listed.source}\n\nChecks:{'' if entries else ' none'}")
        for entry in entries:
            check, method = entry.check, entry.check.method
            finding = f", finding: {check.options.finding}" if check.options.finding else ""
            role = " of the ".join(filter(None, [check.options.role, check.options.part]))
            print(f"  {check.id} ({entry.source})")
            print(f"    {method.kind}, {role}, expected: {check.expected}{finding}")
            print(_wrapped(check.description.partition("\n\n")[0], "    "))
            for step in check.options.assumed:
                print(_wrapped(f"Taken on trust: {step}", "    "))
            if check.options.argument:
                print(
                    _wrapped(f"In words, checked by no machine: {check.options.argument}", "    ")
                )
            if isinstance(method, Rate):
                regime = {method.over: list(method.grid), **method.settings(check)}
                print(_wrapped(", ".join(f"{k}={v}" for k, v in regime.items()), "    "))
        print()


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(
        " ".join(text.split()), 100, initial_indent=indent, subsequent_indent=" " * len(indent)
    )
