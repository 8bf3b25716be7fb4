"""The `list` and `show` commands."""

import textwrap
from typing import Annotated

import typer

from lemmalab.commands.options import Hints


def list_claims(
    selectors: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PAPER.tex | SOURCE.tar.gz | FILE.py | FOLDER | ID]..."),
    ] = None,
    hints: Hints = None,
) -> None:
    """List every claim, and for LaTeX what was read of its statement. Nothing is checked."""
    from lemmalab.evaluating.typeset import latex
    from lemmalab.running.selection import select

    catalogue = select(selectors or [], hints)
    width = max(map(len, catalogue.claims))
    for id, listed in catalogue.claims.items():
        count = len(catalogue.checks_of(id))
        checks = f"{count} check{'s' * (count > 1)}" if count else "unchecked"
        if not listed.read:
            print(f"{id:{width}}  {listed.claim.title} ({checks})")
            continue
        lines = [f"{listed.source}: {id}  {listed.claim.title}"]
        steps = [link for link in listed.read.links if link.role == "step"]
        for link in (link for link in listed.read.links if link.role == "printed"):
            lines += [f"    read: {latex(each)}" for each in link.readings]
            lead = "cannot be refuted" if link.readings else "unread"
            lines += [f"    {lead}: {link.obstacle}"] * bool(link.obstacle)
            lines += [f"    a hint would help: {link.hint}"] * bool(link.hint)
        read = sum(bool(link.readings) for link in steps)
        lines += [f"    proof: {read} of {len(steps)} steps read"] * bool(steps)
        lines += [f"    uses: {', '.join(listed.claim.uses)}"] * bool(listed.claim.uses)
        print(*(" ".join(line.splitlines()) for line in lines), sep="\n")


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
