"""The `list` and `show` commands."""

import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from lemmalab.catalogue import Entry


def _by_claim(selectors: list[str]) -> list[list["Entry"]]:
    from lemmalab.catalogue import select

    claims: dict[str, list[Entry]] = {}
    for entry in select(selectors):
        claims.setdefault(entry.check.claim.id, []).append(entry)
    return list(claims.values())


def list_claims(
    selectors: Annotated[
        list[str] | None, typer.Argument(metavar="[ID-PREFIX | FILE.py]...")
    ] = None,
) -> None:
    """List every claim, a line each."""
    claims = _by_claim(selectors or [])
    width = max(len(entries[0].check.claim.id) for entries in claims)
    for entries in claims:
        claim, count = entries[0].check.claim, len(entries)
        print(f"{claim.id:{width}}  {claim.title} ({count} check{'s' * (count > 1)})")


def show(selectors: Annotated[list[str], typer.Argument(metavar="ID")]) -> None:
    """Show a claim's statement, assumptions, checks and source file."""
    from theory.checking.rates import Rate

    for entries in _by_claim(selectors):
        claim = entries[0].check.claim
        print(f"{claim.id}: {claim.title}\n\n{_wrapped(claim.statement, '')}\n")
        for heading, items in (
            ("Assumptions", claim.assumptions),
            ("Its proof uses", claim.uses),
            ("Not checked", claim.unchecked),
        ):
            if items:
                print(f"{heading}:", *(_wrapped(item, "  - ") for item in items), sep="\n")
        print(f"Source: {entries[0].claim_source}\n\nChecks:")
        for entry in entries:
            check, method = entry.check, entry.check.method
            finding = f", finding: {check.options.finding}" if check.options.finding else ""
            print(f"  {check.id} ({entry.source})")
            print(f"    {method.kind}, {check.options.role}, expected: {check.expected}{finding}")
            print(_wrapped(check.description.partition("\n\n")[0], "    "))
            if isinstance(method, Rate):
                regime = {method.over: list(method.grid), **method.settings(check)}
                print(_wrapped(", ".join(f"{k}={v}" for k, v in regime.items()), "    "))
        print()


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(
        " ".join(text.split()), 100, initial_indent=indent, subsequent_indent=" " * len(indent)
    )
